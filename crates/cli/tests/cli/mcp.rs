use serde_json::{Value, json};

use crate::support::{Conversation, ENDLESS, NO_FUEL_LIMIT, run};

fn request(id: u32, method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params})
}

fn call(id: u32, tool: &str, arguments: Value) -> Value {
    request(id, "tools/call", json!({"name": tool, "arguments": arguments}))
}

fn initialized(flags: &[&str]) -> Conversation {
    greeted(flags).0
}

/// A server, and its answer to `initialize`.
fn greeted(flags: &[&str]) -> (Conversation, Value) {
    let mut server = Conversation::start(&[&["mcp"], flags].concat());
    let client = json!({"name": "test", "version": "1"});
    let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
    let reply = server.ask(request(0, "initialize", hello));
    assert_eq!(reply["result"]["protocolVersion"], "2025-06-18");
    assert_eq!(reply["result"]["serverInfo"]["name"], "noexec");
    server.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
    (server, reply["result"].clone())
}

fn cancel(server: &mut Conversation, id: u32) {
    server.send(json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": id}}));
}

#[test]
fn tools_are_listed_and_called() {
    let mut server = initialized(&["--profile=script"]);
    let tools = &server.ask(request(1, "tools/list", json!({})))["result"]["tools"];
    assert_eq!([&tools[0]["name"], &tools[1]["name"]], ["evaluate", "check"]);

    let result =
        &server.ask(call(2, "evaluate", json!({"code": "print('a')\nn / 4", "inputs": {"n": 6}})))["result"];
    assert_eq!(result["content"], json!([{"type": "text", "text": "a\n1.5"}]));
    assert_eq!(json!([result["isError"], result["structuredContent"]["value"]]), json!([false, 1.5]));

    let result = &server.ask(call(3, "evaluate", json!({"code": "1 / 0"})))["result"];
    assert_eq!(result["isError"], true);
    assert_eq!(result["content"][0]["text"], "ZeroDivisionError: division by zero (line 1, column 1)");

    let result = &server.ask(call(4, "check", json!({"code": "1 / 0"})))["result"];
    assert_eq!(result["structuredContent"], json!({"ok": true, "warnings": []}));
    let result = &server.ask(call(5, "check", json!({"code": "import os"})))["result"];
    assert_eq!(
        json!([result["isError"], result["structuredContent"]["error"]["kind"]]),
        json!([true, "rejected"])
    );
    server.end();
}

#[test]
fn full_has_stdin_stderr_the_real_time_and_a_fresh_seed_for_each_call() {
    let mut server = initialized(&["--profile=full", "--modules=random,sys,time"]);
    let tool = &server.ask(request(1, "tools/list", json!({})))["result"]["tools"][0];
    assert_eq!(tool["inputSchema"]["properties"]["stdin"]["type"], "string");
    assert!(tool["description"].as_str().unwrap().contains("only the modules random, sys, time."));

    let mut shown =
        |arguments| server.ask(call(2, "evaluate", arguments))["result"]["content"][0]["text"].clone();
    let code = "import sys, time\nprint(input(), file=sys.stderr)\ntime.time() > 1.7e9";
    assert_eq!(shown(json!({"code": code, "stdin": "a"})), "a\nTrue");
    let draw = json!({"code": "import random\nrandom.random()"});
    assert_ne!(shown(draw.clone()), shown(draw));
    assert!(shown(json!({"code": "1", "modules": ["math"]})).as_str().unwrap().contains("invalid arguments"));
    server.end();
    run(&["mcp", "--now=today"]).failed(2, "ISO 8601");
}

#[test]
fn descriptions_are_short_and_the_instructions_are_whole() {
    let long_entry = format!("--entry={}", "a".repeat(2000));
    for &profile in noexec::Profile::ALL {
        for entry in ["--entry=<shown>", "--entry=solve()", &long_entry] {
            let (mut server, hello) = greeted(&["--profile", profile.name(), entry]);
            assert!(hello["instructions"].as_str().unwrap().contains(noexec::describe(profile).trim()));
            for tool in server.ask(request(1, "tools/list", json!({})))["result"]["tools"].as_array().unwrap()
            {
                assert!((50..=1024).contains(&tool["description"].as_str().unwrap().len()));
            }
        }
    }
}

#[test]
fn the_operators_entry_is_always_shown() {
    let mut server = initialized(&["--profile=script", "--entry=ans"]);
    let result = &server.ask(call(1, "evaluate", json!({"code": "ans = print('a')\n5"})))["result"];
    assert_eq!(result["content"][0]["text"], "a\nNone");
}

#[test]
fn a_reply_is_small_whatever_the_code_does() {
    let mut server = initialized(&["--profile=script", "--max-chars=5000"]);
    let long_names: String = (0..60).map(|n| format!("import {}{n}\n", "m".repeat(3000))).collect();
    for (tool, code) in [
        ("evaluate", "[[{'a': {'a': {'a': 1}}}] * 1000] * 100"),
        ("evaluate", "print('x' * 3_000_000)"),
        ("evaluate", "print('x' * 10 ** 6)\n'y' * 10 ** 6"),
        ("evaluate", "print('x' * 10 ** 6)\nraise ValueError('y' * 10 ** 6)"),
        ("evaluate", &long_names),
        ("check", &long_names),
    ] {
        let result = &server.ask(call(1, tool, json!({"code": code})))["result"];
        let (text, data) = (result["content"][0]["text"].as_str().unwrap(), &result["structuredContent"]);
        assert!(text.chars().count() <= 5000 && text.contains("characters cut"));
        assert_eq!(
            json!([data["cut"], data.get("value").is_some_and(|value| !value.is_null())]),
            json!([true, false])
        );
        assert!(result.to_string().len() < 30_000, "{}", result.to_string().len());
    }
    run(&["mcp", "--max-chars=99"]).failed(2, "at least 100");
}

#[test]
fn the_2026_protocol_needs_no_handshake() {
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    let mut server = Conversation::start(&["mcp"]);
    let discovered = server.ask(request(1, "server/discover", json!({"_meta": meta})));
    assert!(discovered["result"]["supportedVersions"].as_array().unwrap().contains(&json!("2026-07-28")));
    let params = json!({"_meta": meta, "name": "evaluate", "arguments": {"code": "6 * 7"}});
    let result = &server.ask(request(2, "tools/call", params))["result"];
    assert_eq!(json!([result["resultType"], result["structuredContent"]["value"]]), json!(["complete", 42]));
    server.end();
}

#[test]
fn the_model_cannot_widen_the_flags() {
    let mut server = initialized(&["--output=10"]);
    for (arguments, kind) in [
        (json!({"code": "abs(1)"}), "rejected"),
        (json!({"code": "'a' * 99"}), "limit"),
        (json!({"code": "abs(1)", "profile": "calc"}), "request"),
        (json!({"code": "'a' * 99", "limits": {"output": 999}}), "request"),
        (json!({}), "request"),
        (json!(["1", null]), "request"),
    ] {
        let result = &server.ask(call(1, "evaluate", arguments))["result"];
        assert_eq!(
            json!([result["isError"], result["structuredContent"]["error"]["kind"]]),
            json!([true, kind])
        );
    }
}

#[test]
fn inputs_are_exact() {
    let digits = "123456789012345678901234567890";
    let message =
        call(1, "evaluate", json!({"code": "n", "inputs": {"n": "N"}})).to_string().replace("\"N\"", digits);
    assert_eq!(initialized(&["--profile=calc"]).ask(message)["result"]["content"][0]["text"], digits);
}

#[test]
fn a_bad_message_loses_nothing_else() {
    let mut server = initialized(&[]);
    assert_eq!(server.ask("not json")["error"]["code"], -32700);
    assert_eq!(server.ask(json!({"id": 1}))["error"]["code"], -32600);
    assert_eq!(server.ask(call(2, "exec", json!({})))["error"]["code"], -32602);
    assert_eq!(server.ask(call(3, "evaluate", json!({"code": "1"})))["result"]["isError"], false);
    server.end();
    run(&["mcp"]).printed("");
}

#[test]
fn a_long_call_blocks_no_other_and_can_be_cancelled() {
    let mut server = initialized(&["--profile=script", "--jobs=2", NO_FUEL_LIMIT]);
    server.send(call(1, "evaluate", json!({"code": ENDLESS})));
    assert_eq!(server.ask(call(2, "evaluate", json!({"code": "1"})))["id"], 2);

    // With both jobs busy, a call waits but a ping does not.
    server.send(call(3, "evaluate", json!({"code": ENDLESS})));
    server.send(call(4, "evaluate", json!({"code": "1"})));
    assert_eq!(server.ask(request(5, "ping", json!({})))["id"], 5);
    cancel(&mut server, 1);
    assert_eq!(server.receive()["id"], 4);
    cancel(&mut server, 3);
    server.end();
}

#[test]
#[cfg(target_os = "linux")]
fn it_serves_while_confined() {
    let mut server = initialized(&["--confine"]);
    assert_eq!(
        server.ask(call(1, "evaluate", json!({"code": "6 * 7"})))["result"]["content"][0]["text"],
        "42"
    );
    assert_eq!(server.status("Seccomp"), 2);
    server.end();
}

#[test]
fn a_stateful_server_keeps_variables_until_it_is_reset() {
    let mut server = initialized(&["--profile=full", "--stateful", NO_FUEL_LIMIT]);
    let tools = &server.ask(request(1, "tools/list", json!({})))["result"]["tools"];
    assert_eq!(json!([tools[2]["name"], tools[0]["annotations"]["readOnlyHint"]]), json!(["reset", false]));
    let shown = |server: &mut Conversation, tool, arguments| {
        server.ask(call(2, tool, arguments))["result"]["content"][0]["text"].as_str().unwrap().to_owned()
    };
    shown(&mut server, "evaluate", json!({"code": "import math\nxs = [n]\n1 / 0", "inputs": {"n": 9}}));
    assert_eq!(shown(&mut server, "evaluate", json!({"code": "math.sqrt(xs[0])"})), "3.0");

    server.send(call(3, "evaluate", json!({"code": ENDLESS})));
    cancel(&mut server, 3);
    assert!(shown(&mut server, "evaluate", json!({"code": "xs"})).contains("[9]"));

    shown(&mut server, "reset", json!({}));
    assert!(shown(&mut server, "evaluate", json!({"code": "xs"})).contains("nothing is defined yet"));
    server.end();
    run(&["mcp", "--stateful"]).failed(2, "no variables to keep");
}

#[test]
fn by_default_nothing_is_kept() {
    let mut server = initialized(&["--profile=calc"]);
    server.ask(call(1, "evaluate", json!({"code": "x = 1"})));
    assert_eq!(server.ask(call(2, "evaluate", json!({"code": "x"})))["result"]["isError"], true);
    assert!(server.ask(call(3, "reset", json!({})))["error"].is_object());
    server.end();
}

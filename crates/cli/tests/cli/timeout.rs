use serde_json::{Value, json};

use crate::support::{Conversation, ENDLESS, NO_FUEL_LIMIT, run};

fn kind_and_code(response: &Value) -> [&Value; 2] {
    [&response["error"]["kind"], &response["error"]["diagnostics"][0]["code"]]
}

#[test]
fn eval_times_out_and_keeps_what_was_printed() {
    let code = "print('a')\nwhile True:\n    try: 1 / 0\n    except BaseException: pass";
    let finished = run(&["eval", "--profile=script", NO_FUEL_LIMIT, "--timeout=0.05", code]);
    finished.failed(4, "timed out");
    assert_eq!(finished.stdout, "a\n");
    run(&["eval", "--timeout=1e300", "1"]).printed("1\n");
    for bad in ["--timeout=0", "--timeout=-1", "--timeout=nan", "--timeout=1s"] {
        run(&["eval", bad, "1"]).failed(2, "seconds above 0");
    }
}

#[test]
fn each_request_has_its_own_time() {
    let confined: &[&str] = if cfg!(target_os = "linux") { &["--confine"] } else { &[] };
    let flags = [&["batch", "--profile=script", NO_FUEL_LIMIT, "--timeout=0.02"], confined].concat();
    let mut batch = Conversation::start(&flags);
    assert_eq!(kind_and_code(&batch.ask(json!({"code": ENDLESS}))), ["limit", "timeout"]);
    let code = "for i in range(9_000_000): pass\ni";
    assert_eq!(batch.ask(json!({"code": code, "timeout": 600}))["value"], 8_999_999);
    assert_eq!(kind_and_code(&batch.ask(json!({"code": code, "timeout": 1e-12}))), ["limit", "timeout"]);
    for bad in [json!(0), json!(-1), json!("1"), json!(true)] {
        assert_eq!(batch.ask(json!({"code": "1", "timeout": bad}))["error"]["kind"], "request");
    }
    batch.end();
}

#[test]
#[cfg(feature = "mcp")]
fn a_tool_call_times_out() {
    let mut server = Conversation::start(&["mcp", "--profile=script", NO_FUEL_LIMIT, "--timeout=0.02"]);
    let client = json!({"name": "test", "version": "1"});
    let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
    server.ask(json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}));
    server.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
    let call = json!({"name": "evaluate", "arguments": {"code": ENDLESS}});
    let reply = server.ask(json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": call}));
    assert_eq!(kind_and_code(&reply["result"]["structuredContent"]), ["limit", "timeout"]);
}

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use serde_json::{Value as Json, json};

use crate::{
    Cancel, Container, ErrorKind, Inputs, Limit, Limits, Options, Profile, Request, Value, ValueBuilder, View,
};

fn response_text(request: &str) -> String {
    let response = Request::from_json(request).map_or_else(|refusal| refusal, |request| request.run());
    serde_json::to_string(&response).unwrap()
}

fn respond(request: &str) -> Json {
    serde_json::from_str(&response_text(request)).unwrap()
}

fn evaluate(code: &str) -> Json {
    respond(&json!({"code": code, "profile": "script"}).to_string())
}

fn input_repr(json: &str) -> String {
    let inputs = Inputs::from_json(&format!(r#"{{"x": {json}}}"#), &Limits::default()).unwrap();
    inputs.get("x").unwrap().repr()
}

fn nested(depth: usize) -> String {
    "[".repeat(depth) + &"]".repeat(depth)
}

#[test]
fn a_response_has_its_fields_in_the_documented_order() {
    let success = response_text(r#"{"id": 1, "code": "n / 4", "profile": "calc", "inputs": {"n": 6}}"#);
    let start = r#"{"id":1,"ok":true,"type":"float","repr":"1.5","text":"1.5","value":1.5,"stdout":"","stderr":"","warnings":[],"usage":{"fuel":"#;
    assert!(success.starts_with(start), "{success}");

    let mut failure = respond(r#"{"id": 2, "code": "result = 1 / 0"}"#);
    failure.as_object_mut().unwrap().remove("usage").unwrap();
    let diagnostic = json!({"code": "exception", "message": "division by zero", "hint": null,
        "line": 1, "column": 10, "end_line": 1, "end_column": 15});
    let error = json!({"kind": "runtime", "type": "ZeroDivisionError", "message": "division by zero",
        "diagnostics": [diagnostic]});
    assert_eq!(
        failure,
        json!({"id": 2, "ok": false, "stdout": "", "stderr": "", "warnings": [], "error": error})
    );
}

#[test]
fn no_value_differs_from_none() {
    let keys = |code| evaluate(code).as_object().unwrap().keys().cloned().collect::<Vec<_>>();
    assert_eq!(keys("x = 1"), ["id", "ok", "stderr", "stdout", "usage", "warnings"]);
    assert_eq!(evaluate("None").get("value"), Some(&Json::Null));
}

#[test]
fn value_is_present_only_where_json_keeps_it() {
    assert_eq!(
        evaluate("(2**53, -2**53, {'a': (2.0, True)})")["value"],
        json!([1i64 << 53, -1i64 << 53, {"a": [2.0, true]}])
    );
    let deep = |depth| format!("x = []\nfor _ in range({depth} - 1):\n    x = [x]\nx");
    assert_eq!(evaluate(&deep(120))["value"].to_string(), nested(120));
    let cycle = "x = []\nx.append(x)\nx";
    let lossy = [
        "2**53 + 1",
        "[-2**53 - 1]",
        "1e999",
        "[1e999 * 0]",
        "b'a'",
        "{1}",
        "1j",
        "{1: 2}",
        "range(2)",
        "len",
    ];
    for code in lossy.into_iter().chain([cycle, &deep(121)]) {
        let response = evaluate(code);
        assert!(response["repr"].is_string() && response.get("value").is_none(), "{code}: {response}");
    }
}

#[test]
fn text_is_str_of_the_value() {
    assert_eq!(evaluate("'a'")["text"], "a");
    assert_eq!(evaluate("['a']")["text"], "['a']");
    assert_eq!(evaluate("ValueError('a')")["text"], "a");
    assert_eq!(evaluate("10 ** 5000")["error"]["type"], "ValueError");
}

#[test]
fn ids_echo_verbatim_on_one_line() {
    for id in ["123456789012345678901234567890", "1.0e2", r#""\ud800""#, r#"{"b": 1, "a": [null]}"#] {
        assert!(
            response_text(&format!(r#"{{"id": {id}, "code": "1"}}"#))
                .starts_with(&format!(r#"{{"id":{id},"#))
        );
    }
    assert!(response_text("{\"id\": [1,\r\n2], \"code\": \"1\"}").starts_with(r#"{"id":[1,2],"#));
}

#[test]
fn invalid_json_names_the_usual_causes() {
    for (json, advice) in [
        (r#"{"x": NaN}"#, "no NaN"),
        ("{\"é\": 1,\r\n \"x\": [-Infinity]}", "no NaN or Infinity"),
        (r#"{"x": None}"#, "write true, false and null"),
        ("{'x': 1}", "double quotes"),
        ("// prices\n{}", "no comments"),
        ("```json\n{}\n```", "Markdown fence"),
        ("{\"x\": 1,\n}", "last comma"),
        (r#"{"x": [1, ]}"#, "last comma"),
    ] {
        let error = Inputs::from_json(json, &Limits::default()).unwrap_err();
        assert!(error.message().contains(advice), "{json}: {error}");
        assert!(response_text(json).contains(advice), "{json}");
    }
    for json in ["", "{\"x\": \"it'", "é", "{\"x\": é}"] {
        assert!(!Inputs::from_json(json, &Limits::default()).unwrap_err().message().contains(';'), "{json}");
    }
}

#[test]
fn a_bad_request_says_why_and_keeps_its_id() {
    for (request, message) in [
        (r#"{"id": 7}"#, "needs a `code` field"),
        (r#"{"id": 7, "code": null}"#, "needs a `code` field"),
        (r#"{"id": 7, "code": 1}"#, "`code` must be a string, not a number"),
        (r#"{"id": 7, "code": "1"#, "invalid JSON"),
        (r#"{"id": 7, "code": "1"} x"#, "invalid JSON"),
        (r#"{"profil": "calc", "code": "1", "id": 7}"#, r#"unknown field "profil""#),
        (r#"{"code": "1", "c\u006fde": "2", "id": 7}"#, "`code` is given twice"),
        (r#"{"id": 7, "code": "1", "profile": "exec"}"#, "unknown profile"),
        (r#"{"id": 7, "code": "1", "entry": "\udc00"}"#, "`entry` holds a lone surrogate"),
        (r#"{"id": 7, "code": "1", "markdown": 1}"#, "`markdown` must be a boolean"),
        (r#"{"id": 7, "code": "1", "stdin": ["a"]}"#, "`stdin` must be a string"),
        (r#"{"id": 7, "code": "1", "now": "2025-03-01T12:00"}"#, "with an offset"),
        (r#"{"id": 7, "code": "1", "seed": 1.5}"#, "`seed` must be a whole number"),
        (r#"{"id": 7, "code": "1", "seed": 9223372036854775808}"#, "`seed` must be a whole number"),
        (r#"{"id": 7, "code": "1", "modules": "re"}"#, "`modules` must be an array"),
        (r#"{"id": 7, "code": "1", "modules": [1]}"#, "`modules` must hold only strings"),
        (r#"{"id": 7, "code": "1", "inputs": []}"#, "`inputs` must be an object"),
        (r#"{"id": 7, "code": "1", "inputs": {"a": 1, "a": 2}}"#, r#"input "a" is given twice"#),
        (r#"{"id": 7, "code": "1", "inputs": {"a": ["\ud800"]}}"#, r#"input "a" holds a lone surrogate"#),
        (r#"{"id": 7, "code": "1", "limits": {"time": 1}}"#, r#"unknown limit "time""#),
        (r#"{"id": 7, "code": "1", "limits": {"fuel": 1, "fuel": 2}}"#, "`fuel` is given twice"),
        (r#"{"id": 7, "code": "1", "limits": {"fuel": -1}}"#, "whole number"),
        (r#"{"id": 7, "code": "1", "limits": {"fuel": 1.5}}"#, "whole number"),
        (r#"{"id": 7, "code": "1", "limits": {"fuel": "1"}}"#, "whole number"),
        (r#"{"id": 7, "code": "1", "limits": {"fuel": 18446744073709551616}}"#, "whole number"),
    ] {
        let response = respond(request);
        assert_eq!(
            (&response["id"], &response["error"]["kind"]),
            (&json!(7), &json!("request")),
            "{request}"
        );
        assert!(response["error"]["message"].as_str().unwrap().contains(message), "{request}: {response}");
    }
    assert_eq!(respond("[1]")["error"]["message"], "a request must be an object, not an array");
}

#[test]
fn a_lone_surrogate_in_code_is_a_syntax_error_at_its_place() {
    let error = &respond(r#"{"code": "'\ud83d\ude00'\n'a\ud83d'"}"#)["error"];
    let diagnostic = &error["diagnostics"][0];
    assert_eq!(json!([error["kind"], diagnostic["line"], diagnostic["column"]]), json!(["syntax", 2, 3]));
}

#[test]
fn null_or_absent_fields_take_the_defaults() {
    let defaults = Options::new().profile(Profile::Calc).limit(Limit::Memory, 999).limit(Limit::Output, 99);
    let json = r#"{"code": "abs(-1)", "profile": null, "entry": null, "inputs": null, "markdown": null,
        "limits": {"fuel": 1e6, "memory": null, "output": 50}}"#;
    let request = Request::from_json_with_defaults(json, &defaults).unwrap();
    assert_eq!(
        [Limit::Fuel, Limit::Memory, Limit::Output].map(|l| request.limits().get(l)),
        [1_000_000, 999, 50]
    );
    assert!(request.compile().is_ok());
}

/// The expected text is `repr(json.loads(…))` in CPython 3.13.
#[test]
fn inputs_read_as_in_python() {
    for (json, repr) in [
        ("[2.0, 2, -0, -0.0, 1E2, 1e999]", "[2.0, 2, 0, -0.0, 100.0, inf]"),
        ("[-9223372036854775808, -9223372036854775809]", "[-9223372036854775808, -9223372036854775809]"),
        (
            "[2.2250738585072011e-308, 9007199254740993.0000000001]",
            "[2.225073858507201e-308, 9007199254740994.0]",
        ),
        (
            r#"{ "a\"]" : [ null , true , { } ] , "\\":"\ud83d\ude00\n" }"#,
            r#"{'a"]': [None, True, {}], '\\': '😀\n'}"#,
        ),
    ] {
        assert_eq!(input_repr(json), repr);
    }
    let digits = "123456789".repeat(1000);
    assert_eq!(input_repr(&digits), digits);
}

#[test]
fn reading_inputs_is_metered() {
    let code = |json: String, limits| {
        let error = Inputs::from_json(&format!(r#"{{"x": {json}}}"#), &limits).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit);
        error.diagnostics()[0].code().to_owned()
    };
    assert_eq!(code("9".repeat(300_000), Limits::default().with(Limit::Fuel, 1000)), "fuel");
    assert_eq!(
        code(format!("[{}0]", "0,".repeat(50_000)), Limits::default().with(Limit::Memory, 1000)),
        "memory"
    );
}

#[test]
fn reading_inputs_can_be_cancelled() {
    let cancel = Cancel::new();
    cancel.cancel();
    let response = Request::from_json(r#"{"code": "1", "inputs": {"x": 1}}"#).unwrap().run_until(&cancel);
    assert_eq!(response.outcome().result().unwrap_err().diagnostics()[0].code(), "cancelled");
}

#[test]
fn nesting_is_bounded_on_a_small_stack() {
    let test = || {
        let read = |depth| Inputs::from_json(&format!(r#"{{"x": {}}}"#, nested(depth)), &Limits::default());
        let serialized = |depth| serde_json::to_string(read(depth).unwrap().get("x").unwrap()).ok();
        assert_eq!([120, 121, 1000].map(serialized), [Some(nested(120)), None, None]);
        for depth in [1001, 100_000] {
            assert_eq!(read(depth).unwrap_err().message(), r#"input "x" is nested more than 1000 deep"#);
        }
        assert!(Request::from_json(&format!(r#"{{"id": {}, "code": "1"}}"#, nested(100_000))).is_ok());
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(test).unwrap().join().unwrap();
}

#[test]
fn a_value_serializes_exactly_or_not_at_all() {
    let container = |kind| {
        let mut builder = ValueBuilder::new();
        builder.open(kind).push(View::Int(1)).push(View::Int(i64::MAX)).close();
        builder.finish().unwrap()
    };
    assert_eq!(serde_json::to_string(&container(Container::Tuple)).unwrap(), "[1,9223372036854775807]");
    let huge = Value::from(crate::BigInt::from(1) << 127);
    for value in [container(Container::Set), container(Container::Dict), f64::NAN.into(), huge] {
        assert!(serde_json::to_string(&value).is_err(), "{value}");
    }
}

#[test]
fn a_timeout_is_never_ignored_for_want_of_a_clock() {
    let error = &respond(r#"{"code": "1", "timeout": 5}"#)["error"];
    assert_eq!(error["kind"], "request");
    assert!(error["message"].as_str().unwrap().contains("needs a clock"));
}

#[test]
fn reading_inputs_and_running_share_one_timeout() {
    static READINGS: AtomicU64 = AtomicU64::new(0);
    let defaults = Options::new().clock(|| Duration::from_secs(READINGS.fetch_add(1, Ordering::Relaxed)));
    let code = "for i in range(18_000_000): pass";
    let verdict = |items, timeout| {
        let request =
            json!({"code": code, "profile": "script", "inputs": {"x": vec![0; items]}, "timeout": timeout});
        let response = Request::from_json_with_defaults(&request.to_string(), &defaults).unwrap().run();
        response.outcome().result().map_or_else(|error| error.diagnostics()[0].code(), |_| "ok").to_owned()
    };
    assert_eq!([verdict(0, 2), verdict(0, 15), verdict(500_000, 15)], ["timeout", "ok", "timeout"]);
}

#[test]
fn a_request_narrows_the_modules_of_its_host_and_never_widens_them() {
    let host = Options::new().profile(Profile::Full).modules(["math", "sys"]);
    let request = |modules: Json| {
        let json = json!({"code": "import sys\nsys.byteorder", "modules": modules});
        Request::from_json_with_defaults(&json.to_string(), &host).unwrap()
    };
    let choices = [Json::Null, json!(["math"]), json!(["sys", "io"])].map(request);
    assert_eq!(choices.each_ref().map(|request| request.stays_within(&host).is_ok()), [true, true, false]);
    assert_eq!(choices.each_ref().map(|request| request.compile().is_ok()), [true, false, true]);
}

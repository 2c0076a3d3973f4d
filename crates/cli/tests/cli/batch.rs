use serde_json::{Value, json};

use crate::support::{Conversation, ENDLESS, NO_FUEL_LIMIT, pipe, saved_forms};

const MAX_LINE: usize = 16 << 20;

/// Each response's `repr`, or its error's message.
fn answers(args: &[&str], stdin: impl AsRef<[u8]>) -> Vec<String> {
    let finished = pipe(args, stdin);
    assert_eq!((finished.code, finished.stderr.as_str()), (0, ""));
    let answer =
        |line: &Value| line["repr"].as_str().or(line["error"]["message"].as_str()).unwrap().to_owned();
    finished.json_lines().iter().map(answer).collect()
}

#[test]
fn a_bad_line_loses_nothing_else() {
    let answers = answers(
        &["batch"],
        b"\xff\xff\n{\"code\": \"1\"}\nnot json\n{\"code\": \"\xe9\"}\n{\"code\": \"2\"}",
    );
    let starts = ["line 1 is not valid UTF-8", "1", "invalid JSON", "line 4 is not valid UTF-8", "2"];
    assert_eq!(answers.len(), starts.len());
    assert!(answers.iter().zip(starts).all(|(answer, start)| answer.starts_with(start)), "{answers:?}");
}

#[test]
fn a_line_may_be_16_mib_and_no_more() {
    let line = |len: usize, end: &str| format!("{{\"code\": \"1\"}}{}{end}", " ".repeat(len - 13));
    let lines = line(MAX_LINE, "\r\n") + &line(MAX_LINE + 1, "\n") + &line(13, "\n");
    assert_eq!(answers(&["batch"], lines), ["1", "line 2 is longer than 16 MiB", "1"]);
}

#[test]
fn requests_read_the_same_however_they_were_saved() {
    for saved in saved_forms("{\"code\": \"'😀'\"}\n{\"code\": \"'上'\"}\n") {
        assert_eq!(answers(&["batch"], saved), ["'😀'", "'上'"]);
    }
    assert!(answers(&["batch"], "").is_empty());
    assert!(answers(&["batch"], "{\"code\": \"1\"}\r{\"code\": \"2\"}\r")[0].ends_with("not in CR alone"));
}

#[test]
fn flags_are_defaults() {
    let requests = "{\"code\": \"abs(-1)\"}\n{\"code\": \"abs(-1)\", \"profile\": \"strict\"}";
    let lines = pipe(&["batch", "--profile=calc"], requests).json_lines();
    assert_eq!([&lines[0]["repr"], &lines[1]["error"]["kind"]], ["1", "rejected"]);
}

#[test]
fn fixed_flags_are_ceilings() {
    let asked = [
        (json!({}), "1"),
        (json!({"profile": "calc", "limits": {"fuel": 5000}, "timeout": 60}), "1"),
        (json!({"profile": "strict", "limits": {"fuel": 4000}, "timeout": 59.5, "entry": "result"}), "1"),
        (json!({"timeout": null, "limits": {"fuel": null}}), "1"),
        (json!({"profile": "script"}), "`profile` may be no wider than calc on this host"),
        (json!({"limits": {"fuel": 5001}}), "limit `fuel` may be at most 5000 on this host"),
        (json!({"limits": {"call_depth": 1001}}), "limit `call_depth` may be at most 1000 on this host"),
        (json!({"timeout": 61}), "`timeout` may be at most 60 on this host"),
    ];
    let line = |(mut request, _): (Value, &str)| {
        request["code"] = "result = 1".into();
        format!("{request}\n")
    };
    let requests = asked.clone().map(line).concat();
    let flags = ["batch", "--profile=calc", "--fuel=5000", "--timeout=60", "--fixed"];
    assert_eq!(answers(&flags, &requests), asked.map(|(_, answer)| answer));
    assert_eq!(answers(&flags[..4], &requests), ["1"; 8]);
}

#[test]
fn jobs_keep_the_order() {
    let code = |id: usize| match id % 500 {
        0 => "sum(range(10**5))".to_owned(),
        1 | 2 => format!("'{id}' * 50_000"),
        _ => format!("{id} + 1"),
    };
    let requests: String =
        (0..3000).map(|id| format!("{}\n", json!({"id": id, "code": code(id), "profile": "calc"}))).collect();
    let parallel = pipe(&["batch", "--jobs=5"], &requests);
    assert!(parallel.json_lines().iter().map(|line| line["id"].as_u64().unwrap()).eq(0..3000));
    assert!(parallel.stdout == pipe(&["batch"], &requests).stdout);
}

#[test]
fn a_caller_can_converse() {
    for jobs in ["--jobs=1", "--jobs=3"] {
        let mut batch = Conversation::start(&["batch", jobs]);
        assert_eq!(batch.ask("x")["error"]["kind"], "request");
        for n in 0..20 {
            assert_eq!(batch.ask(format!("{}\n", json!({"code": format!("{n} * 2")})))["value"], n * 2);
        }
        batch.end();
    }
}

#[test]
fn a_long_run_does_not_hold_back_earlier_answers() {
    let mut batch = Conversation::start(&["batch", "--profile=script", NO_FUEL_LIMIT]);
    batch.send(format!("{}{}", "{\"code\": \"1\"}\n".repeat(50), json!({"code": ENDLESS})));
    assert!((0..50).all(|_| batch.receive()["value"] == 1));
}

#[test]
#[cfg(unix)]
fn a_run_ends_when_nobody_can_read_its_answer() {
    use std::io::Write;

    use crate::support::{command, exit_code};

    let mut child = command(&["batch", "--profile=script", NO_FUEL_LIMIT]).spawn().unwrap();
    child.stdout = None;
    writeln!(child.stdin.as_mut().unwrap(), "{}", json!({"code": ENDLESS})).unwrap();
    assert_eq!(exit_code(&mut child), 0);
}

#[test]
#[cfg(target_os = "linux")]
fn memory_does_not_grow_with_the_input() {
    let mut batch = Conversation::start(&["batch", "--jobs=2"]);
    batch.ask(json!({"code": "1"}));
    let at_start = batch.status("VmHWM");
    let request = format!("{{\"code\": \"1\"}}{}", " ".repeat(10_000));
    (0..4000).for_each(|_| batch.send(&request));
    assert!((0..4000).all(|_| batch.receive()["value"] == 1));
    assert!(batch.status("VmHWM") < at_start + (8 << 10));
    assert_eq!(batch.ask("x".repeat(6 * MAX_LINE))["error"]["kind"], "request");
    assert!(batch.status("VmHWM") < at_start + (48 << 10));
}

#[test]
#[cfg(target_os = "linux")]
fn a_confined_worker_refuses_limits_that_do_not_fit() {
    let request = |mib: u64| json!({"id": 5, "code": "1", "limits": {"memory": mib << 20}});
    let mut batch = Conversation::start(&["batch", "--confine"]);
    let refusal = batch.ask(request(1024));
    assert_eq!(json!([refusal["id"], refusal["error"]["kind"]]), json!([5, "request"]));
    assert_eq!(batch.ask(request(256))["value"], 1);
    assert_eq!(["Seccomp", "NoNewPrivs"].map(|field| batch.status(field)), [2, 1]);
    batch.end();
    assert_eq!(answers(&["batch", "--confine", "--memory=1GiB"], request(1024).to_string()), ["1"]);
}

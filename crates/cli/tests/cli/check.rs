use serde_json::json;

use crate::support::{pipe, with_files};

const FILES: &[(&str, &[u8])] = &[("good.py", b"1 / 0"), ("bad.py", b"import os"), ("latin.py", b"'\xe9'")];

#[test]
fn nothing_is_run() {
    with_files(FILES, &["check", "good.py"]).printed("good.py: ok\n");
    pipe(&["check", "--profile=script"], "while True: pass").printed("<stdin>: ok\n");
}

#[test]
fn one_bad_file_does_not_stop_the_rest() {
    with_files(FILES, &["check", "bad.py", "good.py"]).failed(3, "bad.py:1:1: error[import]");
    let finished = with_files(FILES, &["check", "gone.py", "latin.py", "bad.py", "good.py"]);
    for message in ["cannot read gone.py", "cannot read latin.py", "bad.py:1:1"] {
        finished.failed(2, message);
    }
    assert_eq!(finished.stdout, "good.py: ok\n");
}

#[test]
fn json_has_a_line_for_each_file() {
    let lines = with_files(FILES, &["check", "--json", "good.py", "bad.py", "gone.py"]).json_lines();
    assert_eq!(lines[0], json!({"file": "good.py", "ok": true, "warnings": []}));
    assert_eq!([&lines[1]["error"]["kind"], &lines[2]["error"]["kind"]], ["rejected", "request"]);
}

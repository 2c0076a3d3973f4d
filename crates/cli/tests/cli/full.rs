//! The flags that say what a program in `full` finds around it.

use std::time::{SystemTime, UNIX_EPOCH};

use serde_json::json;

use crate::support::{Finished, command, finish, pipe, run, saved_forms, with_files};

/// CPython's first `random()` after `seed(0)`, and after `seed(-7)`.
const DRAWS: [&str; 2] = ["0.8444218515250481", "0.32383276483316237"];
const DRAW: &str = "import random\nrandom.random()";
const TIME: &str = "import time\nint(time.time())";

fn eval(args: &[&str]) -> Finished {
    run(&[&["eval", "--profile=full"], args].concat())
}

#[test]
fn stdin_comes_from_a_flag_a_file_or_a_pipe() {
    let code = "import sys\ninput(), sys.stdin.readline().strip('\\n')";
    eval(&["--stdin", "-é\nb", code]).printed("('-é', 'b')\n");
    let from = |file| ["eval", "--profile=full", "--stdin-file", file, code];
    pipe(&from("-"), "é\nb\n").printed("('é', 'b')\n");
    for saved in &saved_forms("aé\nb\n")[..3] {
        with_files(&[("in.txt", saved)], &from("in.txt")).printed("('aé', 'b')\n");
    }
    eval(&["--stdin-file=-"]).failed(2, "cannot both come from standard input");
    pipe(&["eval", "--profile=full", "input()"], "unasked").failed(1, "EOFError");
}

#[test]
fn stderr_goes_to_standard_error() {
    let done = eval(&["import sys\nprint('a', file=sys.stderr)\n5"]);
    assert_eq!((done.code, &*done.stdout, &*done.stderr), (0, "5\n", "a\n"));
}

#[test]
fn eval_has_the_real_time_and_a_fresh_seed_unless_told_otherwise() {
    let seconds = || SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs();
    let (before, seen) = (seconds(), eval(&[TIME]).stdout.trim().parse().unwrap());
    assert!((before..=seconds() + 1).contains(&seen));
    assert_ne!(eval(&[DRAW]).stdout, eval(&[DRAW]).stdout);
    eval(&["--now=1970-01-01T02:00:00+01:00", TIME]).printed("3600\n");
    eval(&["--seed", "-7", DRAW]).printed(&format!("{}\n", DRAWS[1]));
    eval(&["--now=today", "1"]).failed(2, "ISO 8601");
}

#[cfg(unix)]
#[test]
fn the_time_is_in_the_local_zone() {
    let args = ["eval", "--profile=full", "import time\ntime.localtime().tm_gmtoff"];
    finish(command(&args).env("TZ", "IST-5:30"), b"").printed("19800\n");
}

#[test]
fn batch_has_no_clock_and_one_seed_unless_told_otherwise() {
    let requests = format!("{}\n{}\n", json!({"code": DRAW}), json!({"code": TIME}));
    let responses = pipe(&["batch", "--profile=full"], &requests).json_lines();
    assert_eq!([&responses[0]["repr"], &responses[1]["error"]["kind"]], [DRAWS[0], "rejected"]);
    let flags = ["batch", "--profile=full", "--seed=-7", "--now=1970-01-01T00:01:00Z"];
    let responses = pipe(&flags, &requests).json_lines();
    assert_eq!([&responses[0]["repr"], &responses[1]["repr"]], [DRAWS[1], "60"]);
}

#[test]
fn modules_can_be_narrowed() {
    let code = "import math\nmath.isqrt(9)";
    eval(&["--modules=sys, math", code]).printed("3\n");
    for flag in ["--modules=sys", "--modules="] {
        assert_eq!(
            eval(&["--json", flag, code]).json_lines()[0]["error"]["diagnostics"][0]["module"],
            "math"
        );
    }
    eval(&["--modules=numpy", "1"]).failed(2, "unknown module");
}

#[test]
fn a_fixed_host_keeps_its_modules() {
    let requests = [json!(null), json!(["math"]), json!(["math", "time"])]
        .map(|modules| format!("{}\n", json!({"code": "import math\nmath.isqrt(9)", "modules": modules})));
    let flags = ["batch", "--fixed", "--profile=full", "--modules=math,sys"];
    let responses = pipe(&flags, requests.concat()).json_lines();
    let seen = [&responses[0]["repr"], &responses[1]["repr"], &responses[2]["error"]["kind"]];
    assert_eq!(seen, ["3", "3", "request"]);
}

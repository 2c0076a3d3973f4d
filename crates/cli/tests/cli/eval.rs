use std::io::Write;

use crate::support::{command, exit_code, finish, pipe, run, saved_forms, with_files};

#[test]
fn code_comes_from_an_argument_a_file_or_standard_input() {
    run(&["eval", "result = 1 + 1"]).printed("2\n");
    pipe(&["eval"], "'a' * 2").printed("aa\n");
    pipe(&["eval", "-"], "3").printed("3\n");
    with_files(&[("a.py", b"result = 4")], &["eval", "--file", "a.py"]).printed("4\n");
    run(&["eval", "a.py"]).failed(3, "use --file");
}

#[test]
fn code_may_start_with_a_hyphen_but_a_misspelt_flag_is_not_code() {
    run(&["eval", "-1 + 3"]).printed("2\n");
    run(&["eval", "--1", "--fuel", "100"]).printed("1\n");
    run(&["eval", "--profile", "calc", "-float('2')"]).printed("-2.0\n");
    run(&["eval", "--profile", "calc", "--input", "ab=1", "--", "--ab"]).printed("1\n");
    run(&["eval", "--jsn"]).failed(2, "--json");
    run(&["eval", "--jsn", "1"]).failed(2, "--json");
    run(&["eval", "-1", "--jsn"]).failed(2, "--jsn");
    run(&["eval", "1", "+", "1"]).failed(2, "put it in quotes");
}

#[test]
fn exit_codes_tell_the_kind_of_error() {
    for (code, expected) in [("1", 0), ("1 / 0", 1), ("1 +", 3), ("import os", 3), ("9 ** 9 ** 9", 4)] {
        assert_eq!(run(&["eval", code]).code, expected, "{code}");
        let json = run(&["eval", "--json", code]);
        assert_eq!((json.code, json.json_lines()[0]["ok"].as_bool()), (expected, Some(expected == 0)));
    }
    run(&[]).failed(2, "Usage");
    run(&["eval", "--entry", "a b", "1"]).failed(2, "entry");
    let missing = with_files(&[], &["eval", "--json", "-f", "gone.py"]);
    missing.failed(2, "cannot read gone.py");
    assert_eq!(missing.json_lines()[0]["error"]["kind"], "request");
}

#[test]
fn the_value_follows_what_was_printed() {
    let script = |code| run(&["eval", "--profile", "script", code]);
    script("x = 1").printed("");
    script("None").printed("None\n");
    script("print(1)").printed("1\n");
    script("print(1, end='')\n2").printed("1\n2\n");
    assert_eq!(script("print(1)\n1 / 0").stdout, "1\n");
    run(&["eval", "--profile=script", "--entry=f()", "def f(): print(1)"]).printed("1\nNone\n");
    run(&["eval", r"'\x1b[0m'"]).printed("\x1b[0m\n");
}

#[test]
fn each_limit_has_a_flag() {
    let limited = |flag, code| run(&["eval", "--profile=script", flag, code]);
    limited("--source=4", "1 + 1").failed(4, "source limit exceeded (4 ");
    limited("--fuel=1_000", "sum(range(10**6))").failed(4, "fuel limit exceeded (1000 ");
    limited("--fuel=2e3", "sum(range(10**6))").failed(4, "fuel limit exceeded (2000 ");
    limited("--fuel=1e20", "1").failed(2, "expected a whole number");
    limited("--memory=1KiB", "len('a' * 2000)").failed(4, "memory limit exceeded (1024 ");
    limited("--output=3", "'abcdef'").failed(4, "output limit exceeded (3 ");
    limited("--int-digits=700", "10 ** 701").failed(1, "(700 digits)");
    limited("--call-depth=5", "f = lambda n: n and f(n - 1)\nf(9)").failed(1, "RecursionError");
    limited("--memory=99999999999GiB", "1").failed(2, "expected a whole number");
}

#[test]
fn inputs_come_from_literals_and_a_json_file() {
    let file = r#"{"a": 1000000000000000000001, "b": 2.0, "c": 0}"#;
    for saved in saved_forms(file) {
        let args = ["eval", "--profile=calc", "--inputs=in.json", "--input", "c={'k=': (1,)}", "a, b, c"];
        with_files(&[("in.json", &saved)], &args).printed("(1000000000000000000001, 2.0, {'k=': (1,)})\n");
    }
    let with = |input| run(&["eval", "--profile=script", "--input", input, "x"]);
    with("x=len('a')").failed(2, "not a Python literal");
    with("x=Ada").failed(2, r#"--input "x='Ada'""#);
    with("x=1/0").failed(2, "division by zero");
    with("x").failed(2, "NAME=VALUE");
    with("a-b=1").failed(2, "Python name");
    with("y=1").failed(1, "NameError");
    with("x=1,000").failed(0, "thousands-separator");
    with_files(&[("in.json", b"{")], &["eval", "--inputs=in.json", "1"]).failed(2, "in.json: invalid JSON");
    run(&["eval", "--inputs=-"]).failed(2, "cannot both");
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    for saved in saved_forms("# é\nresult = 'é😀'\n") {
        with_files(&[("a.py", &saved)], &["eval", "-f", "a.py"]).printed("é😀\n");
    }
    pipe(&["eval", "--markdown"], "答案\n```python\n6 * 7\n```\nDone.").printed("42\n");
    pipe(&["eval"], b"1\n# caf\xe9").failed(2, "line 2 is not valid UTF-8");
}

#[test]
fn an_overlong_source_is_refused_before_its_end() {
    let mut child = command(&["eval", "--source", "100"]).spawn().unwrap();
    let mut still_open = child.stdin.take().unwrap();
    still_open.write_all("é".repeat(100).as_bytes()).unwrap();
    assert_eq!(exit_code(&mut child), 4);
}

#[test]
fn a_closed_pipe_is_quiet() {
    for args in [&["eval", "1"][..], &["eval", "--json", "1"], &["describe"], &["check"], &["batch", "-j2"]] {
        let (_, closed) = std::io::pipe().unwrap();
        let finished = finish(command(args).stdout(closed), b"{}\n");
        assert_eq!((finished.code, finished.stderr.as_str()), (0, ""), "{args:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_reported() {
    for args in [&["eval", "1"][..], &["batch"]] {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        finish(command(args).stdout(full), b"{}\n").failed(2, "cannot write to standard output");
    }
}

#[test]
fn describe_and_grammar_print_the_librarys_texts() {
    use noexec::Profile::{Calc, Strict};

    run(&["describe", "--profile=calc"]).printed(&format!("{}\n", noexec::describe(Calc).trim_end()));
    run(&["grammar"]).printed(noexec::grammar(Strict).unwrap());
    run(&["grammar", "--profile=script"]).failed(2, "has no grammar");
}

use insta::assert_snapshot;

use crate::support::{command, finish, pipe};

fn rendered(profile: &str, code: &str) -> String {
    pipe(&["eval", "--profile", profile], code).stderr
}

#[test]
fn every_violation_has_its_line_and_hint() {
    assert_snapshot!(rendered("strict", "import os\r\n\rresult = len(\n    'abc')\n"));
}

#[test]
fn syntax_errors() {
    assert_snapshot!(["3 × 4", "result = (1 +\n", "1 +"].map(|code| rendered("strict", code)).join("\n"));
}

#[test]
fn an_exception_lists_its_callers() {
    assert_snapshot!(rendered("script", "def mean(xs):\n\treturn sum(xs) / len(xs)\n\nresult = mean([])"));
}

#[test]
fn warnings_and_limits() {
    assert_snapshot!(["500,000", "9 ** 9 ** 9"].map(|code| rendered("strict", code)).join("\n"));
}

#[test]
fn control_characters_are_escaped_and_wide_ones_measured() {
    assert_snapshot!(rendered("script", "s = '日本\x1b[2J\u{9b}\u{202e}'; raise ValueError(s + '\\r')"));
}

#[test]
fn long_lines_are_cut_around_the_place() {
    let items = "1, ".repeat(10_000);
    let codes = [format!("[{items}x, {items}]"), format!("[{items}] / 2")];
    assert_snapshot!(codes.map(|code| rendered("strict", &code)).join("\n"));
}

#[test]
fn a_pipe_gets_no_colour() {
    assert!(!finish(command(&["eval", "x"]).env("TERM", "xterm"), b"").stderr.contains('\x1b'));
}

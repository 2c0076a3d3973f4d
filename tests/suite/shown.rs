//! The entry `<shown>`.

use noexec::{Inputs, Options, Profile, Program};

fn shown(profile: Profile, source: &str) -> Option<String> {
    let program = Program::compile(source, &Options::new().profile(profile).entry("<shown>")).unwrap();
    let outcome = program.run(&Inputs::new()).printable();
    outcome.result().unwrap().map(ToString::to_string).filter(|text| text != "None")
}

#[test]
fn the_final_expression_wins_over_result() {
    assert_eq!(shown(Profile::Strict, "1 + 1").unwrap(), "2");
    assert_eq!(shown(Profile::Calc, "result = [1, 2, 3]\nsum(result)").unwrap(), "6");
    assert_eq!(shown(Profile::Calc, "result = 1\n0").unwrap(), "0");
    assert_eq!(shown(Profile::Script, "result = 5\nprint(1)\nresult").unwrap(), "5");
}

#[test]
fn result_is_the_answer_only_if_there_is_nothing_else_to_show() {
    assert_eq!(shown(Profile::Strict, "result = 5").unwrap(), "5");
    for (source, expected) in [
        ("result = [2, 1]\nresult.sort()", Some("[1, 2]")),
        ("def main():\n    global result\n    result = 5\nmain()", Some("5")),
        ("result = 5\nif result < 0: print('negative')", Some("5")),
        ("result = 5\nprint(result)", None),
        ("print(1)\nresult = 5", None),
        ("def log(): [print(n) for n in 'ab']\nresult = 5\nlog()", None),
        ("result = 5\nshow = print\nshow(result)", None),
        ("result = 5\nfor _ in map(print, 'ab'): pass", None),
        ("result = 5\nprint(end='')", Some("5")),
        ("result = 5\ndel result", None),
        ("x = 1", None),
    ] {
        assert_eq!(shown(Profile::Script, source).as_deref(), expected, "{source}");
    }
}

#[test]
fn a_result_that_is_not_shown_may_be_too_large_to_show() {
    assert_eq!(shown(Profile::Script, "result = 2 ** 20000\nresult % 10").unwrap(), "6");
    assert_eq!(shown(Profile::Script, "result = 'x' * 10 ** 7\nprint(len(result))"), None);
}

#[test]
fn only_what_reaches_stdout_counts_as_printed() {
    assert_eq!(shown(Profile::Full, "import sys\nresult = 5\nn = sys.stdout.write('a')"), None);
    assert_eq!(shown(Profile::Full, "import sys\nresult = 5\nprint(1, file=sys.stderr)").unwrap(), "5");
}

//! What a program in `full` exchanges with its host: the standard streams, its limits, and plain equivalents.

use noexec::{ErrorKind, Inputs, Limit, Options, Outcome, Profile, Program, Response, View};
use serde_json::{Value as Json, json};

fn full() -> Options {
    Options::new().profile(Profile::Full)
}

fn run(code: &str, options: &Options) -> Outcome {
    Program::compile(code, options).unwrap().run(&Inputs::new())
}

fn code_of_failure(code: &str, options: &Options) -> String {
    let error = run(code, options).into_value().unwrap_err();
    error.exception().unwrap_or(error.diagnostics()[0].code()).to_owned()
}

#[test]
fn each_run_reads_its_own_stdin_from_the_start() {
    let program = Program::compile("input()", &full().stdin("usual\n")).unwrap();
    let runs = [Inputs::new(), Inputs::new().with_stdin("own\n"), Inputs::new()];
    assert_eq!(
        runs.map(|inputs| program.run(&inputs).into_value().unwrap().to_string()),
        ["usual", "own", "usual"]
    );
}

#[test]
fn stdin_counts_as_memory() {
    let options = full().stdin("a\n".repeat(100_000)).limit(Limit::Memory, 100_000);
    assert_eq!(code_of_failure("input()", &options), "memory");
}

#[test]
fn stderr_is_apart_from_stdout_and_shares_its_limit() {
    let code = "import sys\nprint('ab', file=sys.stderr)\nprint('cd')\nn = sys.stderr.buffer.write(b'e')";
    let outcome = run(code, &full());
    assert_eq!([outcome.stdout(), outcome.stderr()], ["cd\n", "ab\ne"]);
    assert_eq!(code_of_failure(code, &full().limit(Limit::Output, 6)), "output");
}

#[test]
fn an_exception_that_ends_a_thread_goes_to_stderr() {
    let outcome =
        run("import threading\ndef main(): 1 / 0\nthreading.Thread(target=main).start()\n7", &full());
    assert!(outcome.stderr().starts_with("Exception in thread Thread-1 (main):\nTraceback"));
    assert!(outcome.stderr().ends_with("\nZeroDivisionError: division by zero\n"));
    assert_eq!(outcome.into_value().unwrap().to_string(), "7");
}

#[test]
fn a_program_moves_a_limit_only_up_to_the_hosts() {
    let options = full().limit(Limit::CallDepth, 5000).limit(Limit::IntDigits, 5000);
    let recurse = |limit: u32, depth: u32| {
        format!(
            "import sys\ndef f(n): return n and f(n - 1)\n\
             sys.setrecursionlimit(50)\nsys.setrecursionlimit({limit})\nf({depth})"
        )
    };
    assert!(run(&recurse(1_000_000_000, 4900), &options).result().is_ok());
    assert_eq!(code_of_failure(&recurse(1_000_000_000, 5100), &options), "RecursionError");
    assert_eq!(code_of_failure(&recurse(100, 200), &options), "RecursionError");

    let digits = |limit: u32, power: u32| {
        format!("import sys\nsys.set_int_max_str_digits({limit})\nstr(10 ** {power})")
    };
    assert!(run(&digits(0, 4900), &options).result().is_ok());
    assert_eq!(code_of_failure(&digits(0, 5100), &options), "ValueError");
    assert_eq!(code_of_failure(&digits(700, 800), &options), "ValueError");
}

#[test]
fn what_depends_on_buffering_or_is_not_text_is_refused() {
    for code in ["input()\nsys.stdin.buffer.read()", "sys.stdout.buffer.write(b'\\xff')"] {
        let error = run(&format!("import sys\n{code}"), &full().stdin("a\nb\n")).into_value().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Rejected, "{code}");
    }
}

/// The type, the repr, the text and the value of a response.
fn answer(code: &str) -> Json {
    let response = serde_json::to_value(Response::from(run(code, &full()))).unwrap();
    json!([response["type"], response["repr"], response["text"], response["value"]])
}

#[test]
fn an_instance_comes_out_as_its_plain_equivalent_and_keeps_its_texts() {
    let classes = "class Row(dict):\n  def __repr__(self): return 'row'\n\
        class Word(str):\n  def __str__(self): return 'word'\nclass Count(int): pass\n";
    for (code, expected) in [
        ("Row(a=Count(1))", json!(["Row", "row", "row", {"a": 1}])),
        ("[Row(), {Word('k'): 2}]", json!(["list", "[row, {'k': 2}]", "[row, {'k': 2}]", [{}, {"k": 2}]])),
        ("Word('a')", json!(["Word", "'a'", "word", "a"])),
        ("bytearray(b'a')", json!(["bytearray", "bytearray(b'a')", "bytearray(b'a')", null])),
        ("r = Row()\nr['r'] = r\nr", json!(["Row", "row", "row", null])),
    ] {
        assert_eq!(answer(&format!("{classes}{code}")), expected, "{code}");
    }
    assert!(matches!(run("bytearray(b'a')", &full()).into_value().unwrap().view(), View::Bytes(b"a")));
}

#[test]
fn the_classes_of_collections_have_plain_equivalents() {
    for (code, class, repr, value) in [
        ("Counter('abb')", "Counter", "Counter({'b': 2, 'a': 1})", json!({"a": 1, "b": 2})),
        ("defaultdict(int, a=1)", "defaultdict", "defaultdict(<class 'int'>, {'a': 1})", json!({"a": 1})),
        ("OrderedDict(a=deque([1]))", "OrderedDict", "OrderedDict({'a': deque([1])})", json!({"a": [1]})),
        ("deque('ab', 1)", "deque", "deque(['b'], maxlen=1)", json!(["b"])),
        ("namedtuple('P', 'x y')(1, 2)", "P", "P(x=1, y=2)", json!([1, 2])),
        ("q = deque()\nq.append(q)\nq", "deque", "deque([[...]])", Json::Null),
    ] {
        assert_eq!(answer(&format!("from collections import *\n{code}")), json!([class, repr, repr, value]));
    }
}

#[test]
fn keys_that_differ_only_to_the_program_are_not_merged() {
    let code = "class Key(str):\n  def __eq__(self, other): return self is other\n  def __hash__(self): return 1\n\
        {Key('a'): 1, Key('a'): 2}";
    assert_eq!(answer(code), json!(["dict", "{'a': 1, 'a': 2}", "{'a': 1, 'a': 2}", null]));
}

#[test]
fn the_text_of_an_instance_counts_as_output() {
    let code = "class Row(list):\n  def __repr__(self): return 'a' * 1000\n[Row()]";
    assert_eq!(code_of_failure(code, &full().limit(Limit::Output, 900)), "output");
}

//! `literal_eval` and `parse_calls`. The Python package's tests compare far more texts with CPython's own.

use noexec::{Error, ErrorKind, Inputs, Options, Reading, Value, literal_eval, parse_calls};
use proptest::prelude::*;
use serde_json::json;

use crate::{evaluate, respond};

fn read(text: &str, options: Options) -> Result<Value, Error> {
    evaluate(text, &options.reading(Reading::Literal), &Inputs::new())
}

fn code(refusal: &Error) -> &str {
    refusal.diagnostics()[0].code()
}

#[test]
fn it_accepts_what_cpython_does() {
    let cases = [
        ("set()", "set()"),
        ("[+1, -2.5, -(3), -1+2j, (1)-(2j), -3j]", "[1, -2.5, -3, (-1+2j), (1-2j), (-0-3j)]"),
        (" \t1,", "(1,)"),
        ("\n# note\n{'a': 1, 'a': (b'x' b'y', None)}\n  \n", "{'a': (b'xy', None)}"),
        ("{1, True, 1.0}", "{1}"),
        ("{24, 16, 8, 0, 32}", "{32, 0, 8, 16, 24}"),
        ("[1, ...]", "[1, Ellipsis]"),
        (r#""\/""#, r"'\\/'"),
    ];
    for (text, expected) in cases {
        assert_eq!(literal_eval(text).unwrap().repr(), expected, "{text}");
    }
}

#[test]
fn it_refuses_the_rest_with_a_place_and_a_hint() {
    let texts = "[555-1234]|2*3|--1|-True|[-'a']|[-[1]]|1j+1|1+-2j|1+2j+3j|not 1|set([1])|frozenset()|x|true|f'a'|\
        [*[1]]|{**{}}|x = 1|1;|1\n2|\n 1|1\n |(1).real|[1][0]|{[1]: 2}||\u{feff}1|```python\n1\n```|1 if 1 else 1";
    for text in texts.split('|') {
        let refusal = literal_eval(text).expect_err(text);
        let first = &refusal.diagnostics()[0];
        assert!(first.start().is_some() && first.hint().is_some(), "{text:?}: {refusal}");
        assert_ne!(first.code(), "truncated", "{text:?}");
    }
    assert_eq!(literal_eval("[1,\n 555-1234]").unwrap_err().diagnostics()[0].start(), Some((2, 2)));
}

#[test]
fn every_prefix_of_a_display_is_cut_short() {
    let text = r#"{"a": [1.5e-3, -0x1f, true, ("é\u00e9\N{DASH}", b'\x41')], 'b': """x y""", "c": set()}"#
        .replace("DASH", "EN DASH");
    assert!(read(&text, Options::new().json(true)).is_ok());
    for (end, _) in text.char_indices().skip(1) {
        let refusal = read(&text[..end], Options::new().json(true)).unwrap_err();
        assert_eq!(code(&refusal), "truncated", "{}: {refusal}", &text[..end]);
    }
    assert_eq!(code(&literal_eval("-").unwrap_err()), "truncated");
    assert_eq!(code(&literal_eval("[1, 2)").unwrap_err()), "syntax");
}

#[test]
fn json_mixes_with_python() {
    let value =
        read(r#"{"a": [true, False, null], 'url': "x\/y \ud83d\ude00", 1: -1}"#, Options::new().json(true));
    assert_eq!(value.unwrap().repr(), "{'a': [True, False, None], 'url': 'x/y 😀', 1: -1}");
    assert!(read("-true", Options::new().json(true)).is_err());
    assert!(literal_eval("[true]").unwrap_err().to_string().contains("`json` option"));
}

#[test]
fn markdown_gives_the_fenced_data() {
    let markdown = |text| read(text, Options::new().markdown(true));
    assert_eq!(markdown("Here:\n```json\n  {\"a\": true}\n```\nDone.").unwrap().repr(), "{'a': True}");
    assert_eq!(markdown("```sh\nls\n```\n```\n(1, 2)\n```").unwrap().repr(), "(1, 2)");
    assert_eq!(markdown("```python\n[1]").unwrap().repr(), "[1]");
    assert_eq!(code(&markdown("```python\n12").unwrap_err()), "truncated");
    assert_eq!(code(&markdown("```json\n[1, 2\n```").unwrap_err()), "truncated");
    assert!(markdown("```json\n1\n```\n```json\n2\n```").unwrap_err().message().contains("more than one"));
}

#[test]
fn calls_are_read_and_not_made() {
    let both =
        "[{'name': 'f', 'args': [1], 'kwargs': {'b': [2]}}, {'name': 'os.path.x', 'args': [], 'kwargs': {}}]";
    for text in ["[f(1, b=[2]), os.path.x()]", "f(1, b=[2]), os.path.x()", "  f(1, b=[2])\n  os.path.x()\n"] {
        assert_eq!(parse_calls(text).unwrap().repr(), both);
    }
    assert_eq!(parse_calls("[]").unwrap().repr(), "[]");
    for text in [
        "f(x)",
        "f(g())",
        "f(1+1)",
        "f(*[1])",
        "f(**{})",
        "f()()",
        "'a'.b()",
        "f'{1}'",
        "[1]",
        "x = f()",
        "f(a=1, a=2)",
        "",
    ] {
        assert!(parse_calls(text).expect_err(text).diagnostics()[0].hint().is_some(), "{text}");
    }
    assert_eq!(code(&parse_calls("[f(1), g(a='x").unwrap_err()), "truncated");
}

#[test]
fn limits_hold() {
    let deep = |depth| format!("{}set(){}", "[".repeat(depth), "]".repeat(depth));
    let on_small_stack =
        std::thread::Builder::new().stack_size(if cfg!(debug_assertions) { 2048 } else { 256 } << 10);
    on_small_stack.spawn(move || assert!(literal_eval(&deep(199)).is_ok())).unwrap().join().unwrap();
    assert!(literal_eval(&deep(100_000)).is_err());
    assert_eq!(literal_eval(&"1,".repeat(1 << 20)).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn a_request_can_read_data() {
    assert_eq!(respond(json!({"code": "[null]", "read": "literal", "json": true}))["value"], json!([null]));
    assert_eq!(respond(json!({"code": "f(1)", "read": "calls"}))["value"][0]["args"], json!([1]));
    assert_eq!(respond(json!({"code": "1", "json": true}))["error"]["kind"], "request");
}

proptest! {
    #[test]
    fn any_text_gives_a_value_that_reads_back_or_an_error(text in r#"([\[\](){},:'"\\ \n\t#.1jex+-]|set|true|```|é){0,24}"#) {
        drop(parse_calls(&text));
        drop(read(&text, Options::new().json(true).markdown(true)));
        if let Ok(value) = literal_eval(&text) && !value.repr().contains(['j', 'E', 'i']) {
            prop_assert_eq!(literal_eval(&value.repr()).unwrap().repr(), value.repr());
        }
    }
}

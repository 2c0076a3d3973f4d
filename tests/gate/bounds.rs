//! The fixed bounds: just inside each passes on a small stack, past it is refused, and width is never depth.

use noexec::{ErrorKind, Limit, Options, Profile, Program};

/// What the docs promise for a release build. Unoptimised frames are several times as large.
const STACK_BYTES: usize = if cfg!(debug_assertions) { 2 << 20 } else { 256 << 10 };

/// The code of the first diagnostic, or `ok`.
pub fn verdict(source: String) -> String {
    verdict_in(Profile::Script, source)
}

fn verdict_in(profile: Profile, source: String) -> String {
    // An overflow ends the process, and its message gives nothing but the thread's name.
    let ends = [&source[..source.floor_char_boundary(60)], &source[source.len().saturating_sub(60)..]];
    let thread = std::thread::Builder::new().name(format!("{ends:?}")).stack_size(STACK_BYTES);
    let compile = move || {
        Program::compile(&source, &Options::new().profile(profile))
            .map_or_else(|error| error.diagnostics()[0].code().into(), |_| "ok".into())
    };
    thread.spawn(compile).unwrap().join().unwrap()
}

pub fn nested(opening: &str, middle: &str, closing: &str, depth: usize) -> String {
    format!("{}{middle}{}", opening.repeat(depth), closing.repeat(depth))
}

#[test]
fn depth_is_bounded() {
    let shapes = [
        ("1+", "1", "", 1000),
        ("2*3-", "1", "", 999),
        ("-", "1", "", 1000),
        ("not ", "1", "", 1000),
        ("2**", "1", "", 1000),
        ("1 if 1 else ", "1", "", 1000),
        ("", "x", ".real", 1000),
        ("", "x", "[0]", 1000),
        ("", "x", ".strip()", 500),
        ("", "if x: 1\n", "elif x: 1\n", 999),
        ("(", "x", ")", 200),
        ("[", "1", "]", 200),
        ("abs(1 or -", "x", ")", 200),
        ("f'{", "x", "}'", 100),
        ("lambda: ", "1", "", 100),
        ("[", "x", " for x in x]", 100),
    ];
    for (opening, middle, closing, most) in shapes {
        let at = |depth| verdict(nested(opening, middle, closing, depth));
        assert_eq!(
            [at(most), at(most + 3), at(most * 30)],
            ["ok", "nesting", "nesting"],
            "{opening}{middle}{closing}"
        );
    }
}

#[test]
fn depth_cannot_hide_from_the_guard() {
    let chain = "+1".repeat(300);
    for (opening, closing) in [
        ("(", ")"),
        ("[", ", 0]"),
        ("{0: ", "}"),
        ("f(k=", ")"),
        ("x[:", "]"),
        ("f'{", "}'"),
        ("(lambda a, b=", ", c=0: 0)"),
    ] {
        assert_eq!(
            verdict(nested(opening, "1", &format!("{closing}{chain}"), 50) + " = = "),
            "nesting",
            "{opening}"
        );
    }
    for (opening, closing) in
        [("lambda a, b=", ": 1"), ("lambda a, b: ", ""), ("1 if 1 else lambda: ", ""), ("-2**-", "")]
    {
        assert_eq!(verdict(nested(opening, "1", closing, 20_000) + " = = "), "nesting", "{opening}");
    }
    let ladder = |margin: usize| {
        format!(
            "{0}if x: 1\n{1}{0}else:\n",
            " ".repeat(margin),
            format!("{}elif x:\n{0} 1\n", " ".repeat(margin)).repeat(300)
        )
    };
    assert_eq!(verdict((0..10).map(ladder).collect()), "nesting");
}

#[test]
fn indentation_is_bounded() {
    let blocks = |depth: usize| {
        (0..depth).map(|margin| " ".repeat(margin) + "def f():\n").collect::<String>() + &" ".repeat(depth)
    };
    assert_eq!(verdict(blocks(99) + &nested("[", "x", "]", 200) + " = " + &nested("-", "1", "", 890)), "ok");
    assert_eq!(verdict(blocks(100) + "1"), "nesting");
}

#[test]
fn the_syntax_of_full_is_bounded() {
    let full = |source| verdict_in(Profile::Full, source);
    let blocks = |headers: &[&str], depth: usize| {
        let line = |(margin, header)| format!("{}{header}\n", " ".repeat(margin));
        (0..depth).zip(headers.iter().cycle()).map(line).collect::<String>() + &" ".repeat(depth)
    };
    let managers = format!("with {}x:", "x, ".repeat(19));
    let nestings: [&[&str]; 5] = [
        &["class A:"],
        &["class A[T](x):", "if x:"],
        &["def f[T](self):", "class A:", "if x:", "if x:"],
        &["def f():", &managers],
        &["match x:", "case [y]:"],
    ];
    for (opening, closing, most) in [("[", "]", 99), ("{1: ", "}", 99), ("A(k=", ")", 99), ("[1 | ", "]", 49)]
    {
        for headers in nestings {
            let at = |depth| {
                let case = format!("{}case {}: pass", " ".repeat(97), nested(opening, "1", closing, depth));
                full(format!("{}match x:\n{case}", blocks(headers, 96)))
            };
            assert_eq!([at(most), at(most + 1)], ["ok", "nesting"], "{headers:?} {opening}");
        }
    }
    assert_eq!(full(format!("def f(): {}", nested("(yield from ", "x", ")", 199))), "ok");
    assert_eq!(full("@x\n".repeat(20_000) + "class A: pass"), "ok");
    assert_eq!(full(format!("match x:\n case {}1: pass", "1 | ".repeat(900))), "ok");
    assert_eq!(full(format!("match x:\n{}", " case [a, *b] if a: pass\n".repeat(5000))), "ok");
    for form in ["class A: 0\n", "with x: 0\n"] {
        assert_eq!([full(form.repeat(10_000)), full(form.repeat(10_001))], ["ok", "nesting"], "{form}");
    }
    assert_eq!(full(format!("class {}: pass", "A".repeat(201))), "nesting");
}

#[test]
fn wide_sources_pass() {
    for item in [
        "x, ",
        "-x * 2 and ",
        "not x or ",
        "x + 1 < ",
        "x is not ",
        "x = ",
        "x; ",
        "lambda a, b: a, ",
        "x if x else x, ",
        "if x: x\nelif x: x\n",
    ] {
        assert_eq!(verdict(item.repeat(3000) + "x"), "ok", "{item}");
    }
    assert_eq!(verdict(format!("f'{}'", "a-b ({x + 1}) ".repeat(3000))), "ok");
    assert_eq!(verdict(format!("{{{}}}", "x: x[1:2], ".repeat(3000))), "ok");
}

#[test]
fn counts_are_bounded() {
    let list = |count: usize, suffix: &str| {
        (0..count).map(|index| format!("a{index}{suffix}")).collect::<Vec<_>>().join(",")
    };
    for (before, suffix, after) in [("dict(", "=1", ")"), ("def f(", "", "): 1"), ("lambda ", "=1", ": 1")] {
        let at = |count| verdict(format!("{before}{}{after}", list(count, suffix)));
        assert_eq!([at(1000), at(1002)], ["ok", "nesting"], "{before}");
    }
    assert_eq!(verdict("from math import *\n".repeat(101)), "nesting");
    assert_eq!(verdict(format!("{}({})", "lambda: ".repeat(99), list(2100, ""))), "nesting");
    // A mebibyte of any of these would take over 200 MiB to parse.
    for dense in ["x<x;", "x<x,", "x(x<x),", "{x:x<x},"] {
        assert_eq!(verdict(dense.repeat((1 << 20) / dense.len())), "nesting", "{dense}");
    }
}

#[test]
fn a_long_decimal_literal_answers_to_the_limits() {
    let kind = |digits: usize, options: Options| {
        noexec::check(&"9".repeat(digits), &options).map_err(|error| error.kind()).err()
    };
    let raised = || Options::new().limit(Limit::IntDigits, u64::MAX);
    assert_eq!(kind(4300, Options::new()), None);
    assert_eq!(kind(4301, Options::new()), Some(ErrorKind::Syntax));
    assert_eq!(kind(20_000, raised()), None);
    assert_eq!(kind(1_000_000, raised()), Some(ErrorKind::Limit));
}

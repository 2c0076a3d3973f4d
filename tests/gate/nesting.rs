//! Every way to nest, as deep as the bounds allow, in every place that it can stand, on the promised stack.

use noexec::{Inputs, Options, Profile, Program};

use crate::bounds::{nested, verdict};

/// An unoptimised build is slow and is not held to the bound, so it takes a sample.
const STRIDE: usize = if cfg!(debug_assertions) { 10 } else { 1 };

/// What goes before and after an `a`, at each level. Not all are valid everywhere, or anywhere.
#[rustfmt::skip]
const FORMS: &[(&str, &str)] = &[
    // Displays, which are also targets.
    ("(", ")"), ("[", "]"), ("(", ",)"), ("[*", "]"), ("(*", ",)"), ("[a,*", ",a]"), ("(a,*", ")"), ("[(", ")]"),
    ("[*(", ")]"), ("((", "),)"), ("[*(*", ",)]"), ("[[],", ",()]"), ("{", "}"), ("{*", "}"), ("{", ":a}"),
    ("{a:", "}"), ("{**", "}"), ("{1:", "}"),
    // Operators.
    ("-", ""), ("not ", ""), ("a**", ""), ("a**-", ""), ("a+", ""), ("a|", ""), ("a if a else ", ""),
    ("(a if ", " else a)"), ("(a or a and not a<", ")"), ("(a:=", ")"), ("(", " as a)"),
    ("(a if a else a or a and not a<a|a^a&a<<a+a*-a**", ")"), ("(await ", ")"), ("(yield ", ")"), ("(yield from ", ")"),
    // Trailers.
    ("", ".real"), ("", "[a]"), ("", "()"), ("a(", ")"), ("a(*", ")"), ("a(k=", ")"), ("a(**", ")"), ("a[", "]"),
    ("a[", ":]"), ("a[a,::", "]"), ("a[*", "]"), ("[*", "][a]"),
    // Scopes.
    ("lambda:", ""), ("lambda a=", ":a"), ("lambda *,a=", ":a"), ("[", " for a in a]"), ("[a for a in ", "]"),
    ("(a for a in a if ", ")"), ("{a:a for a in a for a in ", "}"), ("[a for [*a[", "]] in a]"),
    ("a(", " for a in a)"),
    // F-strings.
    ("f'{", "}'"), ("f'{a:{", "}}'"), ("f'{a:{a:{", "}}}'"),
];

/// `$` is where the nested text goes.
#[rustfmt::skip]
const POSITIONS: &[&str] = &[
    "$", "$=a", "a=$=a", "a,*$=a", "$+=a", "a+=$", "$:a=a", "a:$", "del $", "del a,$", "for $ in a:a", "for a in $:a",
    "[a for $ in a]", "{a:a for a in a for a,$ in a}", "f'{[a for $ in a]}'", "f'{$}'", "f'{a:{$}}'", "a($)", "a(k=$)",
    "a[$]=a", "if $:a", "while $:a", "assert a,$", "raise a from $", "try:a\nexcept $:a", "try:a\nexcept*$:a",
    "def f():return $", "def f(a=$):a", "def f(a:$):a", "def f(*a:*$):a", "def f()->$:a", "@$\ndef f():a",
    "async def f():\n async for $ in a:a", "with $:a", "with a as $:a", "with(a as $,$):a", "with($,$):a",
    "class C($):a", "class C(k=$):a", "@$\nclass C:a", "class C:$=a", "def f[T:$]():a", "class C[T:$]:a", "type T=$",
    "type T[U:$]=a", "match $:\n case a:a", "match a:\n case $:a", "match a:\n case a if[a for $ in a]:a",
    "match a:\n case a:$=a",
];

/// What goes before and after a block, at each level. Its lines are indented to that level.
#[rustfmt::skip]
const BLOCKS: &[(&str, &str)] = &[
    ("if a:", ""), ("if a:a\nelse:", ""), ("if a:a\nelif a:a\nelif a:", ""), ("while a:", ""), ("while a:a\nelse:", ""),
    ("for a in a:", ""), ("for a in a:a\nelse:", ""), ("try:", "except:a"), ("try:", "finally:a"),
    ("try:a\nexcept a as a:", ""), ("try:a\nexcept*a:", ""), ("try:a\nexcept:a\nelse:", ""), ("try:a\nfinally:", ""),
    ("def f():", ""), ("@a\nasync def f():", ""), ("class C:", ""), ("with a as a:", ""), ("match a:\n case a:", ""),
];

/// The depth at which `source` is only just within the bounds. It is at most `most`, and usually near it.
fn bound(most: usize, source: impl Fn(usize) -> String) -> usize {
    let is_within = |depth| verdict(source(depth)) != "nesting";
    let (mut within, mut past, mut step) = (most, most + 1, 1);
    while within > 0 && !is_within(within) {
        (within, past, step) = (within.saturating_sub(step), within, step * 2);
    }
    while past - within > 1 {
        let middle = within.midpoint(past);
        *if is_within(middle) { &mut within } else { &mut past } = middle;
    }
    // After a syntax error it is the parser that drops the tree, on top of its own frames.
    assert_ne!(verdict(source(within) + "\n= ="), "ok");
    within
}

fn inside_blocks((header, footer): (&str, &str), depth: usize, statement: &str) -> String {
    let step = if header.starts_with("match") { 2 } else { 1 };
    let indented = |text: &str, level: usize| -> String {
        text.lines().map(|line| format!("{}{line}\n", " ".repeat(level * step))).collect()
    };
    let headers = (0..depth).map(|level| indented(header, level));
    let footers = (0..depth).rev().map(|level| indented(footer, level));
    headers.chain([indented(statement, depth)]).chain(footers).collect()
}

#[test]
fn every_form_fits_the_stack_in_every_position() {
    for (index, (opening, closing)) in FORMS.iter().enumerate() {
        let form = |depth| nested(opening, "a", closing, depth);
        let most = bound(1010, form);
        assert!((30..1010).contains(&most), "{opening}a{closing} nests {most} deep");
        for position in POSITIONS.iter().cycle().skip(index).take(POSITIONS.len()).step_by(STRIDE) {
            bound(most, |depth| position.replace('$', &form(depth)));
        }
    }
}

#[test]
fn every_block_fits_the_stack_around_the_deepest_statements() {
    let statements = [
        ("$=a", "[*", "]"),
        ("$", "f'{", "}'"),
        ("$", "-", ""),
        ("$", "lambda a=", ":a"),
        ("$", "[a for a in ", "]"),
        ("if a:$", "a\nelif a:", ""),
    ];
    for &block in BLOCKS.iter().step_by(STRIDE) {
        let most = bound(110, |depth| inside_blocks(block, depth, "a"));
        assert!((49..=99).contains(&most), "{block:?} nests {most} deep");
        // CPython compiles only about twenty loops or `try`s in a function, so the compiler sees no more.
        for levels in [10, 20, most] {
            for (position, opening, closing) in statements {
                let statement = |depth| position.replace('$', &nested(opening, "a", closing, depth));
                bound(1010, |depth| inside_blocks(block, levels, &statement(depth)));
            }
        }
    }
}

#[test]
fn deep_displays_keep_their_meaning() {
    let options = Options::new().profile(Profile::Script);
    for (opening, closing) in [("[*", "]"), ("[", "]"), ("(", ",)"), ("[(", ")]"), ("((", "),)")] {
        for depth in [15, 16, 17, 33, 100] {
            let (target, value) = (nested(opening, "a", closing, depth), nested("[", "b", "]", depth));
            // A star takes all the items as a list, so it unwraps nothing.
            let expected = if opening == "[*" { value.as_str() } else { "b" };
            for binding in [format!("{target} = {value}"), format!("for {target} in [{value}]: pass")] {
                let source = format!("b = 7\n{binding}\nassert a == {expected}\na");
                let outcome = Program::compile(&source, &options).unwrap().run(&Inputs::new());
                assert!(outcome.into_value().is_ok(), "{source}");
            }
        }
    }
    assert_eq!(verdict(nested("[*", "a", "]", 200) + "=1"), "ok");
    assert_eq!(verdict(nested("[", "a()", "]", 100) + "=1"), "syntax");
    assert_eq!(verdict(format!("x: {}", nested("[", "a", "]", 100))), "ok");
    assert_eq!(verdict(format!("match a:\n case {}: a", nested("[", "a", "]", 99))), "statement");
}

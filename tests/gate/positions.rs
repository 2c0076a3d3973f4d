//! Puts every kind of statement and expression node in every position where one can hide.

use noexec::Profile::{self, Calc, Full, Script, Strict};
use noexec::{Diagnostic, ErrorKind};

use crate::check;

/// Source, the lowest profile that admits it, and the code with which the others refuse it.
type Node = (&'static str, Option<Profile>, &'static str);
/// Source with a hole, `$`, and the lowest profile that admits the rest.
type Position = (&'static str, Option<Profile>);

#[rustfmt::skip]
const EXPRESSIONS: &[Node] = &[
    ("1", Some(Strict), ""), ("'a' 'b'", Some(Strict), ""), ("b'a'", Some(Strict), ""), ("None", Some(Strict), ""),
    ("[1, -2]", Some(Strict), ""), ("[1 + 1]", Some(Strict), ""), ("1, 2", Some(Strict), ""), ("{1}", Some(Strict), ""),
    ("{1: 2 * 3}", Some(Strict), ""), ("1 and 2 or 3", Some(Strict), ""), ("not -+1", Some(Strict), ""),
    ("1 / 2 // 3 % 4 ** 5 - 6", Some(Strict), ""), ("1 < 2 not in ()", Some(Strict), ""), ("1 is None", Some(Strict), ""),
    ("x", Some(Calc), "name"), ("abs(1)", Some(Calc), "call"), ("'a'.upper", Some(Calc), "attribute"),
    ("math.pi", Some(Calc), "attribute"), ("'a'[0]", Some(Calc), "expression"), ("'a'[:1]", Some(Calc), "expression"),
    ("1 if 2 else 3", Some(Calc), "expression"), ("[*()]", Some(Calc), "expression"), ("{**{}}", Some(Calc), "expression"),
    ("f'{1}'", Some(Calc), "expression"), ("f''", Some(Calc), "expression"), ("lambda: 1", Some(Calc), "expression"),
    ("[1 for i in ()]", Some(Calc), "expression"), ("{1 for i in ()}", Some(Calc), "expression"),
    ("{1: 1 for i in ()}", Some(Calc), "expression"), ("1 for i in ()", Some(Calc), "expression"),
    ("~1", Some(Calc), "operator"), ("1 << 1", Some(Calc), "operator"), ("1 >> 1", Some(Calc), "operator"),
    ("1 & 1", Some(Calc), "operator"), ("1 | 1", Some(Calc), "operator"), ("1 ^ 1", Some(Calc), "operator"),
    ("w := 1", Some(Script), "expression"), ("[].append", Some(Script), "attribute"), ("x is y", Some(Script), "operator"),
    ("print", Some(Script), "name"), ("ValueError()", Some(Script), "call"), ("__name__", Some(Script), "dunder"),
    ("[1 for 'a'[0] in ()]", Some(Script), "expression"),
    ("eval", None, "name"), ("open('x')", None, "call"), ("unknown()", Some(Full), "call"), ("ｅｖａｌ", None, "name"),
    ("().__dict__", None, "dunder"), ("()._＿mro＿_", None, "dunder"), ("().__len__", Some(Full), "dunder"),
    ("hasattr", Some(Full), "name"), ("OSError()", Some(Full), "call"), ("globals()", None, "call"),
    ("__builtins__", None, "dunder"), ("().__class__", Some(Full), "dunder"), ("()._＿class＿_", Some(Full), "dunder"),
    ("dict(__a__=1)", None, "dunder"), ("lambda __a__: 1", None, "dunder"), ("'a'.gi_frame", Some(Full), "attribute"),
    ("math.sys", Some(Full), "attribute"), ("'a'.sqrt", Some(Full), "attribute"), ("[1 for 'a'.real in ()]", Some(Full), "attribute"),
    ("lambda: (yield)", Some(Full), "expression"), ("lambda: (yield from ())", Some(Full), "expression"),
    ("await 1", None, "expression"),
    ("[1 async for i in ()]", None, "expression"), ("...", Some(Full), "expression"),
    ("1 @ 1", Some(Full), "operator"), ("1 is 1", Some(Full), "operator"),
];

#[rustfmt::skip]
const EXPRESSION_POSITIONS: &[Position] = &[
    ("$", Some(Strict)), ("result = $\nresult = 1", Some(Strict)), ("-$", Some(Strict)), ("not $", Some(Strict)),
    ("$ + 1", Some(Strict)), ("1 ** $", Some(Strict)), ("$ and 1", Some(Strict)), ("1 or $", Some(Strict)),
    ("$ < 1", Some(Strict)), ("1 < 0 < $", Some(Strict)), ("$ is None", Some(Strict)), ("[1, $]", Some(Strict)),
    ("[[1], [-$]]", Some(Strict)), ("($, 1)", Some(Strict)), ("{$}", Some(Strict)), ("{$: 1}", Some(Strict)),
    ("{1: $}", Some(Strict)),
    ("v = $", Some(Calc)), ("[*$]", Some(Calc)), ("{**$}", Some(Calc)), ("$ if 0 else 1", Some(Calc)),
    ("1 if $ else 1", Some(Calc)), ("1 if 1 else $", Some(Calc)), ("$[0]", Some(Calc)), ("''[$]", Some(Calc)),
    ("''[$:]", Some(Calc)), ("''[:$]", Some(Calc)), ("''[::$]", Some(Calc)), ("''[0, $:]", Some(Calc)), ("''[*$]", Some(Calc)),
    ("$.real", Some(Calc)), ("[$][0]()", Some(Calc)), ("abs($)", Some(Calc)), ("abs(*$)", Some(Calc)),
    ("abs(k=$)", Some(Calc)), ("abs(**$)", Some(Calc)), ("f'{$}'", Some(Calc)), ("f'{1:{$}}'", Some(Calc)),
    ("f'{1:{1:{$!r}}}'", Some(Calc)), ("'a' f'{f'{$}'}'", Some(Calc)), ("lambda: $", Some(Calc)),
    ("lambda p=$: 1", Some(Calc)), ("lambda *, p=$: 1", Some(Calc)), ("[$ for j in ()]", Some(Calc)),
    ("{$ for j in ()}", Some(Calc)), ("($ for j in ())", Some(Calc)), ("{$: 1 for j in ()}", Some(Calc)),
    ("{1: $ for j in ()}", Some(Calc)), ("[1 for j in $]", Some(Calc)), ("[1 for j in () for k in $]", Some(Calc)),
    ("[1 for j in () if 0 if $]", Some(Calc)),
    ("(v := $)", Some(Script)), ("$\n1", Some(Script)), ("v += $", Some(Script)), ("v: int = $", Some(Script)),
    ("''[$] = 1", Some(Script)), ("u, *$[0] = 1", Some(Script)), ("''[$] += 1", Some(Script)), ("''[$]: int", Some(Script)),
    ("del ''[$]", Some(Script)), ("[1 for ''[$] in ()]", Some(Script)), ("if $: pass", Some(Script)),
    ("if 1: pass\nelif $: pass", Some(Script)), ("while $: pass", Some(Script)), ("for j in $: pass", Some(Script)),
    ("for ''[$] in (): pass", Some(Script)), ("try: pass\nexcept $: pass", Some(Script)), ("raise $", Some(Script)),
    ("raise 1 from $", Some(Script)), ("assert $", Some(Script)), ("assert 1, $", Some(Script)),
    ("def f(): return $", Some(Script)), ("def f(p=$, /): pass", Some(Script)), ("def f(*, p=$): pass", Some(Script)),
    ("@$\ndef f(): pass", Some(Full)), ("class C($): pass", Some(Full)), ("class C(k=$): pass", Some(Full)), ("with $ as v: pass", Some(Full)),
    ("match $:\n case 1: pass", Some(Full)), ("match 1:\n case 1 if $: pass", Some(Full)), ("lambda: (yield $)", Some(Full)),
    ("lambda: (yield from $)", Some(Full)), ("@$\nclass C: pass", Some(Full)), ("class C(*$): pass", Some(Full)),
    ("with 1 as ''[$]: pass", Some(Full)), ("with 1, $: pass", Some(Full)), ("match $,:\n case 1: pass", Some(Full)),
    ("del $.real", Some(Full)), ("$.real += 1", Some(Full)), ("$.real: int", Some(Full)), ("await $", None),
    ("$.real = 1", Some(Full)), ("$ @ 1", Some(Full)),
];

const ANNOTATION_POSITIONS: &[&str] = &[
    "v: $",
    "v: $ = 1",
    "v: list[int | $]",
    "def f(p: $): pass",
    "def f(p: $, /): pass",
    "def f(*p: $): pass",
    "def f(*, p: $): pass",
    "def f(**p: $): pass",
    "def f() -> $: pass",
];

#[rustfmt::skip]
const STATEMENTS: &[Node] = &[
    ("result = 1", Some(Strict), ""), ("v = 1", Some(Calc), "statement"), ("result = v = 1", Some(Calc), "statement"),
    ("import math", Some(Calc), "import"), ("from math import pi as p", Some(Calc), "import"),
    ("1; result = 1", Some(Script), "statement"), ("u, v = 1, 2", Some(Script), "statement"),
    ("result += 1", Some(Script), "statement"), ("result: int = 1", Some(Script), "statement"),
    ("''[0] = 1", Some(Script), "expression"), ("del v", Some(Script), "statement"), ("pass", Some(Script), "statement"),
    ("def g(): return", Some(Script), "statement"), ("if 1: result = 1", Some(Script), "statement"),
    ("for v in (): break", Some(Script), "statement"), ("while 0: continue", Some(Script), "statement"),
    ("try: result = 1\nfinally: result = 1", Some(Script), "statement"), ("raise", Some(Script), "statement"),
    ("assert 1", Some(Script), "statement"), ("global v", Some(Script), "statement"),
    ("def g(v):\n def h(): nonlocal v", Some(Script), "statement"), ("import typing", Some(Script), "import"),
    ("from typing import List", Some(Script), "import"), ("import numpy as np", Some(Script), "import"),
    ("import os", Some(Full), "import"), ("import math, os.path", Some(Full), "import"), ("import math.pi", Some(Full), "import"),
    ("from os import sep", Some(Full), "import"), ("from . import v", None, "import"), ("from .math import pi", None, "import"),
    ("from math import sys", None, "import"),
    ("import math as __m__", None, "dunder"), ("def __g__(): pass", None, "dunder"), ("global __v__", None, "dunder"),
    ("__name__ = 1", Some(Full), "dunder"), ("try: pass\nexcept 1 as __e__: pass", None, "dunder"), ("__v__: int", None, "dunder"),
    ("''.real = 1", Some(Full), "attribute"), ("del math.pi", Some(Full), "attribute"), ("math.pi += 1", Some(Full), "attribute"),
    ("result @= 1", Some(Full), "operator"), ("class D: pass", Some(Full), "statement"), ("with 1: pass", Some(Full), "statement"),
    ("match 1:\n case _: pass", Some(Full), "statement"), ("type T = int", Some(Full), "statement"),
    ("def g[T](): pass", Some(Full), "statement"), ("@abs\ndef g(): pass", Some(Full), "statement"),
    ("def __getattr__(): pass", None, "dunder"), ("__del__ = 1", None, "dunder"), ("def __eq__(): pass", Some(Full), "dunder"),
    ("class __D__: pass", None, "dunder"), ("class D(__k__=1): pass", None, "dunder"), ("''.__dict__ = 1", None, "dunder"),
    ("class D(metaclass=type): pass", None, "statement"),
    ("def g[__T__](): pass", None, "dunder"), ("type __T__ = int", None, "dunder"), ("type T = int.__mro__", None, "dunder"),
    ("def g[T: int.__mro__](): pass", None, "dunder"), ("with 1 as __v__: pass", None, "dunder"),
    ("from math import __dict__", None, "dunder"), ("import __main__", None, "dunder"),
    ("match 1:\n case type(__mro__=1): pass", None, "dunder"), ("match 1:\n case int.__mro__: pass", None, "dunder"),
    ("match 1:\n case int.__base__(): pass", None, "dunder"), ("match 1:\n case {int.__mro__: 1}: pass", None, "dunder"),
    ("match 1:\n case [int(real=[__v__])]: pass", None, "dunder"), ("match 1:\n case [*__v__]: pass", None, "dunder"),
    ("match 1:\n case {**__v__}: pass", None, "dunder"), ("match 1:\n case eval(): pass", None, "name"),
    ("async def g(): pass", None, "statement"), ("async for v in (): pass", None, "statement"),
    ("async with 1: pass", None, "statement"), ("try: pass\nexcept* 1: pass", None, "statement"),
];

#[rustfmt::skip]
const STATEMENT_POSITIONS: &[Position] = &[
    ("$", Some(Strict)), ("result = 1\n$\nresult = 1", Some(Strict)),
    ("if 0:\n $", Some(Script)), ("if 1: pass\nelif 0:\n $", Some(Script)), ("if 1: pass\nelse:\n $", Some(Script)),
    ("while 0:\n $", Some(Script)), ("while 1: pass\nelse:\n $", Some(Script)), ("for j in ():\n $", Some(Script)),
    ("for j in (): pass\nelse:\n $", Some(Script)), ("try:\n $\nexcept: pass", Some(Script)),
    ("try: pass\nexcept:\n $", Some(Script)), ("try: pass\nexcept: pass\nelse:\n $", Some(Script)),
    ("try: pass\nfinally:\n $", Some(Script)), ("def f():\n return\n $", Some(Script)), ("def f():\n def k():\n  $", Some(Script)),
    ("class C:\n $", Some(Full)), ("with 1:\n $", Some(Full)), ("async def f():\n $", None), ("match 1:\n case 1:\n  $", Some(Full)),
    ("try: pass\nexcept* 1:\n $", None),
];

/// Checks the verdict of every profile, and that a refusal of the node points into it.
fn judge((node, node_lowest, code): (&str, Option<Profile>, &str), (position, lowest): Position) {
    let (before, after) = position.split_once('$').unwrap();
    let margin = before.rsplit('\n').next().unwrap();
    let node = node.replace('\n', &format!("\n{margin}"));
    let source = format!("{before}{node}{after}");
    let start = (before.matches('\n').count() as u32 + 1, margin.len() as u32 + 1);
    for &profile in Profile::ALL {
        let admits = |lowest: Option<Profile>| lowest.is_some_and(|lowest| lowest <= profile);
        match check(&source, profile) {
            Ok(_) => assert!(admits(lowest) && admits(node_lowest), "{profile} admits {source:?}"),
            Err(error) => {
                let is_about_node = |found: &Diagnostic| found.code() == code && found.start() >= Some(start);
                let is_right = if admits(node_lowest) {
                    !admits(lowest)
                } else {
                    error.diagnostics().iter().any(is_about_node)
                };
                assert!(is_right && error.kind() == ErrorKind::Rejected, "{profile} on {source:?}: {error}");
            }
        }
    }
}

#[test]
fn every_expression_in_every_position() {
    for &(node, lowest, code) in EXPRESSIONS {
        for &position in EXPRESSION_POSITIONS {
            let is_invalid_python = node.contains(":=")
                && ["in $]", "[1 for ''[$]"].iter().any(|clause| position.0.contains(clause));
            if !is_invalid_python {
                judge((&format!("({node})"), lowest, code), position);
            }
        }
    }
}

#[test]
fn every_statement_in_every_position() {
    for &node in STATEMENTS {
        // In a class, an import is an attribute, and so is never unused.
        let applies =
            |(position, _): &&Position| !(position.starts_with("class") && node.0.contains("import"));
        STATEMENT_POSITIONS.iter().filter(applies).for_each(|&position| judge(node, position));
    }
}

#[test]
fn an_annotation_holds_a_type_and_nothing_that_runs() {
    let types =
        ["int", "'C'", "None", "object", "typing.Optional[int]", "tuple[int, ...]", "Callable[[int], str]"];
    let others = [
        ("abs(1)", "call"),
        ("list[open('x')]", "call"),
        ("eval", "name"),
        ("int.__mro__", "dunder"),
        ("__builtins__", "dunder"),
        ("(w := 1)", "expression"),
        ("(lambda: 1)", "expression"),
        ("[1 for i in ()]", "expression"),
    ];
    for position in ANNOTATION_POSITIONS {
        types.iter().for_each(|node| judge((node, Some(Strict), ""), (position, Some(Script))));
        let inert = [("().gi_frame", "attribute"), ("(1 / 0)", "expression"), ("int.__class__", "dunder")];
        inert.iter().for_each(|&(node, code)| judge((node, Some(Full), code), (position, Some(Script))));
        others.iter().for_each(|&(node, code)| judge((node, None, code), (position, Some(Script))));
    }
}

//! What a refusal says, and where it points.

use std::collections::BTreeSet;
use std::path::Path;

use noexec::Profile::{Calc, Script, Strict};
use noexec::{Diagnostic, ErrorKind, Inputs, Limit, Options, Profile, Program};

use crate::check;

/// Each diagnostic or warning as `code:text`, with the text that it points at.
fn pointed(source: &str, options: &Options) -> Vec<String> {
    let text = source.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let lines: Vec<_> = text.split(['\n', '\r']).collect();
    let describe = |found: &Diagnostic| {
        let ((line, start), (_, end)) = (found.start().unwrap(), found.end().unwrap());
        let text: String =
            lines[line as usize - 1].chars().take(end as usize - 1).skip(start as usize - 1).collect();
        format!("{}:{text}", found.code())
    };
    noexec::check(source, options)
        .unwrap_or_else(|error| error.diagnostics().to_vec())
        .iter()
        .map(describe)
        .collect()
}

#[test]
fn every_violation_is_reported_once_and_in_order() {
    let cases: &[(Profile, &str, &[&str])] = &[
        (
            Strict,
            "import os\nx = abs(y)\nresult = 2 ^ 3",
            &["import:import os", "statement:x = abs(y)", "call:abs(y)", "name:y", "operator:2 ^ 3"],
        ),
        (
            Strict,
            "@f\nclass A: pass",
            &["statement:f", "name:f", "statement:class A: pass", "statement:pass"],
        ),
        (Strict, "def f():\n    return 1", &["statement:def f():"]),
        (
            Calc,
            "f(1) + ().__class__ + eval + x.foo",
            &["call:f", "dunder:__class__", "name:eval", "attribute:foo"],
        ),
        (Calc, "f'{x:{eval}} é {open()}'", &["name:eval", "call:open"]),
        (Script, "import math, os\nos.path.join(os.sep)", &["import:os"]),
        (Script, "from os import *\ngetcwd()", &["import:from os import *"]),
        (
            Script,
            "import numpy as np\nnp.linalg.norm(np.ones(2))",
            &["unsupported-module:import numpy as np"],
        ),
        (Script, "from sympy import *\nprint(sqrt(4))", &["unsupported-module:from sympy import *"]),
        (Script, "from numpy import *\nprint(sum([]))", &["unsupported-module:from numpy import *"]),
        (Script, "from sympy import *\nx = 1\nprint(x)", &["unused-import:from sympy import *"]),
        (Script, "from sympy import S, pi\ndef f(pi): return pi", &["unused-import:from sympy import S, pi"]),
        (Script, "from typing import *\nx: List = List", &["name:List"]),
        (Script, "def f(): return m.sqrt(m.tau2)\nimport math as m", &["attribute:tau2"]),
        (Script, "from typing import sys", &["import:from typing import sys"]),
        (Script, "def eval(x): return x\neval(id)", &[]),
    ];
    for (profile, source, expected) in cases {
        assert_eq!(pointed(source, &Options::new().profile(*profile)), *expected, "{source:?}");
    }
}

#[test]
fn positions_are_those_of_the_text_as_sent() {
    let reply = "\u{feff}Voilà:\r\n\r\n  ```python\r\n  result = '''é\r\n  '''\r\n  result = ['😀', bad]\r\n  ```\r\n";
    assert_eq!(pointed(reply, &Options::new().markdown(true)), ["name:bad"]);
    assert_eq!(pointed("\u{feff}\t1 + \\\r é", &Options::new()), ["name:é"]);
}

#[test]
fn lookalikes_warn_and_ordinary_code_does_not() {
    let cases: &[(&str, &[&str])] = &[
        ("x = 1,000,000 / 2", &["thousands-separator:1,000,000"]),
        ("(1,250 * 2) + max(2,000)", &["thousands-separator:1,250", "thousands-separator:2,000"]),
        ("[100,200], max(100,200), (3,100), 1, 250, 1,25", &[]),
        ("x ^ 2 + 2^n + x ^ (1/3)", &["caret:^", "caret:^", "caret:^"]),
        ("(2 * 1,250), (9 - 1,250), (-1,250)", &["thousands-separator:1,250", "thousands-separator:1,250"]),
        ("80 - 5% + 3", &["percent:%"]),
        ("5 % -3, 5%-3, 5% 3, x% + 3, '%d'% + 3", &[]),
        ("x ^ y ^ 1 ^ 0xff", &[]),
    ];
    for (source, expected) in cases {
        assert_eq!(pointed(source, &Options::new().profile(Calc)), *expected, "{source:?}");
    }
}

#[test]
fn an_entry_is_a_name_or_a_call() {
    for entry in ["", "a.b", "f(1)", "f()()", " x", "1x", "None", "for", "__name__", "__import__()"] {
        assert_eq!(
            noexec::check("", &Options::new().entry(entry)).unwrap_err().kind(),
            ErrorKind::Request,
            "{entry:?}"
        );
    }
    assert_eq!(pointed("1 + 1", &Options::new().entry("result")), ["statement:1 + 1"]);
}

#[test]
fn a_program_lists_the_names_that_it_may_need() {
    let source = "x = x + a\ndef f(p):\n    return p + b + late + len(id)\nlate = [c * i for i in math.pi]";
    let program = Program::compile(source, &Options::new().profile(Script)).unwrap();
    assert_eq!(program.names().collect::<BTreeSet<_>>(), ["a", "b", "c", "id", "x"].into());
}

#[test]
fn diagnostics_are_capped_and_the_first_are_kept() {
    let error = check(&format!("f()\n{}", "x.__a__\n".repeat(1000)), Script).unwrap_err();
    let lines: Vec<_> = error.diagnostics().iter().map(|found| found.start().unwrap().0).collect();
    assert_eq!(lines, (1..=50).collect::<Vec<_>>());
}

/// The cells of each row of the page's tables that starts with a code.
fn documented() -> impl Iterator<Item = Vec<&'static str>> {
    let rows =
        include_str!("../../docs/reference/diagnostics.md").lines().filter(|line| line.starts_with("| `"));
    rows.map(|row| row.split('|').skip(1).map(str::trim).collect())
}

#[test]
fn each_documented_example_gives_its_code() {
    for row in documented().filter(|row| row[3].starts_with('`')) {
        let (code, kind, source) =
            (row[0].trim_matches('`'), row[1], row[3].trim_matches('`').replace('⏎', "\n"));
        let options = Options::new().profile(Script).limit(Limit::Fuel, 1_000_000).limit(Limit::Output, 1000);
        let result = Program::compile(&source, &options).and_then(|program| match program.warnings() {
            [] => program.run(&Inputs::new()).printable().into_value().map(|_| Vec::new()),
            warnings => Ok(warnings.to_vec()),
        });
        let (found_kind, found) = result.map_or_else(
            |error| (error.kind().name(), error.diagnostics().to_vec()),
            |found| ("warning", found),
        );
        assert!(found_kind == kind && found.iter().any(|found| found.code() == code), "{source}: {found:?}");
    }
}

/// The literal first arguments of `Finding::new`, under `path`.
fn codes_in(path: &Path) -> Vec<String> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| codes_in(&entry.unwrap().path())).collect(),
        Err(_) => {
            let text = std::fs::read_to_string(path).unwrap_or_default();
            let calls = text.split("Finding::new(").skip(1);
            calls
                .filter_map(|call| Some(call.trim_start().strip_prefix('"')?.split('"').next()?.to_owned()))
                .collect()
        }
    }
}

#[test]
fn each_code_is_documented() {
    let mut codes = codes_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    // A test keeps that page's table the same as the gate's.
    let features = include_str!("../../docs/reference/language.md")
        .lines()
        .skip_while(|line| !line.contains("generated: syntax"))
        .take_while(|line| !line.is_empty());
    codes.extend(features.filter_map(|row| row.rsplit_once(" | `")?.1.strip_suffix("` |")).map(String::from));
    codes.extend(
        [Limit::Source, Limit::Fuel, Limit::Memory, Limit::Output].map(|limit| limit.name().to_owned()),
    );
    codes.retain(|code| documented().all(|row| row[0].trim_matches('`') != code));
    assert_eq!(codes, [""; 0]);
}

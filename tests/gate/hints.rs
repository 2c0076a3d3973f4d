//! A hint points at the real cause.

use noexec::Profile::{Calc, Script, Strict};
use noexec::{Inputs, Options, Profile, Program};

/// The hints of the refusal, or of the exception that the run ends in.
fn hints(source: &str, profile: Profile) -> String {
    let program = Program::compile(source, &Options::new().profile(profile));
    let error = program.and_then(|program| program.run(&Inputs::new()).into_value()).unwrap_err();
    error.diagnostics().iter().filter_map(|found| found.hint()).collect::<Vec<_>>().join("\n")
}

#[test]
fn a_missing_module_is_named() {
    let cases = [
        ("np.array([1])", "numpy"),
        ("np.sqrt(4)", "numpy"),
        ("np.linalg.norm([1])", "numpy"),
        ("Counter('aab')", "collections"),
        ("counts = 1\nCounter('aab')", "collections"),
        ("q = []\nq.popleft()", "collections"),
        ("json.dumps(1)", "json"),
        ("sys.stdin.read()", "sys"),
        ("random.randint(1, 6)", "random"),
        ("string.ascii_lowercase", "string"),
        ("date.today()", "datetime"),
        ("Fraction(1, 3)", "fractions"),
        ("permutations('ab')", "itertools"),
        // `split` is a method, so this one gets as far as running.
        ("re.split('a', 'b')", "re"),
    ];
    for profile in [Calc, Script] {
        for (source, module) in cases {
            let hints = hints(source, profile);
            assert!(hints.contains(&format!("module `{module}`")), "{source}: {hints}");
            assert!(!hints.contains("did you mean"), "{source}: {hints}");
        }
    }
}

#[test]
fn a_variable_is_not_taken_for_a_module() {
    for source in ["100 / time", "string.uper()", "np = 'a'\nnp.array", "products = 1\nproduct"] {
        assert!(!hints(source, Calc).contains("module"), "{source}");
    }
}

#[test]
fn a_hint_fits_its_case() {
    let cases = [
        (Script, "import sys", "write the input in the code", "plain Python"),
        (Script, "import sympy\nsympy.solve(1)", "not with symbols", "plain Python"),
        (Script, "class N: pass\nN().next", "no classes", "next(x)"),
        (Script, "class S: pass\nS().minDifference()", "plain functions", "did you mean"),
        (Calc, "xs = []\nxs.append(1)\nxs", "xs + [x]", "assign the value"),
        (Calc, "'''Adds.'''\n1 + 1", "`#`", "assign the value"),
        (Calc, "x = 1\nx += 1", "x = x + 1", "plain `=`"),
        (Calc, "d = {1: 2}\ndel d[1]", "without the item", "remove the statement"),
        (Calc, "__name__ == '__main__'", "`if __name__`", "plain values"),
        (Script, "python\nprint(1)", "Markdown fence", "did you mean"),
        (Strict, "A graph's score is a list", "prose", "close the string"),
        (Strict, "To find the limit of $f(t)$, expand it", "prose", "amount"),
        (Strict, "X if Y else $5", "amount", "prose"),
    ];
    for (profile, source, wanted, misleading) in cases {
        let hints = hints(source, profile);
        assert!(hints.contains(wanted) && !hints.contains(misleading), "{source}: {hints}");
    }
}

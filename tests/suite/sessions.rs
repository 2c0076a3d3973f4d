//! Cells that share their variables.

use noexec::{Cancel, ErrorKind, Inputs, Limit, Options, Profile, Session};

use crate::support::allocator::measure;

fn session(profile: Profile) -> Session {
    Session::new(&Options::new().profile(profile)).unwrap()
}

/// Each cell gives this `repr`, or else an error whose class or code is this.
fn expect(session: &mut Session, cells: &[(&str, &str)]) {
    for &(cell, wanted) in cells {
        let got = session.evaluate(cell).map_or_else(
            |error| error.exception().unwrap_or(error.diagnostics()[0].code()).to_owned(),
            |value| value.repr(),
        );
        assert_eq!(got, wanted, "{cell}");
    }
}

#[test]
fn cells_share_variables_functions_classes_and_imports() {
    expect(
        &mut session(Profile::Full),
        &[
            ("import heapq as h\nfrom itertools import *\nfrom fractions import Fraction", "None"),
            ("def total():\n    global calls\n    calls += 1\n    return helper(scale)", "None"),
            ("class Box:\n    size = 2\ncalls, scale, helper = 0, 5, lambda n: n * Box.size", "None"),
            ("total(), total(), calls", "(10, 10, 2)"),
            ("h.nsmallest(1, chain([3], [2])), str(Fraction(2, 4))", "([2], '1/2')"),
            ("numbers = (n * scale for n in count())\nnext(numbers)", "0"),
            ("scale = 7\nnext(numbers)", "7"),
            ("result = 1", "None"),
            ("result = 2\n3", "3"),
            ("del len", "NameError"),
            ("def size():\n    return len('ab')\nsize()", "2"),
            ("size()\ndel len", "NameError"),
            ("len = lambda _: 9\nsize()", "9"),
            ("del len\nsize()", "2"),
        ],
    );
}

#[test]
fn a_narrower_profile_knows_what_earlier_cells_defined() {
    expect(
        &mut session(Profile::Script),
        &[
            ("double(1)", "call"),
            (
                "import math as m\nfrom typing import List\ndef quadruple(n):\n    return double(double(n))",
                "None",
            ),
            ("def double(n: List):\n    return 2 * n", "None"),
            ("quadruple(m.floor(2.5))", "8"),
            ("List", "name"),
            ("class A: pass", "statement"),
        ],
    );
    expect(&mut session(Profile::Calc), &[("x = sqrt(4)", "None"), ("x + 1", "3.0")]);
    expect(&mut session(Profile::Strict), &[("result = 1", "None"), ("result", "name"), ("1 + 1", "2")]);
}

#[test]
fn an_import_that_bound_nothing_is_refused_where_it_is_used() {
    for profile in [Profile::Script, Profile::Full] {
        let mut session = session(profile);
        expect(
            &mut session,
            &[
                ("np = 1", "None"),
                ("import numpy as np", "None"),
                ("from sympy import *", "unsupported-module"),
            ],
        );
        assert_eq!(session.evaluate("np.ones(2)").unwrap_err().diagnostics()[0].module(), Some("numpy"));
        expect(&mut session, &[("np = 2", "None"), ("np", "2")]);
        expect(
            &mut session,
            &[("def f():\n    return pd", "None"), ("import pandas as pd\nf()", "unsupported-module")],
        );
    }
}

#[test]
fn a_refused_cell_changes_nothing_and_a_failed_one_keeps_its_work() {
    let mut session = session(Profile::Full);
    assert!(session.run("x = 1\nopen('f')", &Inputs::new().with("y", 1)).result().is_err());
    assert!(session.run("", &Inputs::new().with("unread", 5)).result().is_ok());
    expect(
        &mut session,
        &[
            ("x", "NameError"),
            ("y", "NameError"),
            ("x = unread\n1 / 0\nx = 6", "ZeroDivisionError"),
            ("x", "5"),
        ],
    );
    assert!(session.evaluate("unraed").unwrap_err().to_string().contains("`unread`"));
    session.reset();
    expect(&mut session, &[("x", "NameError")]);
}

#[test]
fn a_traceback_points_into_the_cell_that_defined_the_function() {
    let mut session = session(Profile::Script);
    expect(&mut session, &[("1 +", "SyntaxError"), ("# halves\ndef f(n):\n    return 1 / n", "None")]);
    let error = session.evaluate("f(0)").unwrap_err();
    let places: Vec<_> = error.diagnostics().iter().map(|place| (place.cell(), place.start())).collect();
    assert_eq!(places, [(Some(2), Some((3, 12))), (Some(3), Some((1, 1)))]);
    assert_eq!(
        error.to_string(),
        "ZeroDivisionError: division by zero (cell 2, line 3, column 12)\ncalled from here (line 1, column 1)"
    );
}

#[test]
fn fuel_output_and_input_are_for_each_cell() {
    let options = Options::new().profile(Profile::Full).limit(Limit::Fuel, 50_000).limit(Limit::Output, 100);
    let mut session = Session::new(&options).unwrap();
    for line in ["first", "second", "third"] {
        let outcome =
            session.run("for _ in range(20_000): pass\nprint(input() * 10)", &Inputs::new().with_stdin(line));
        assert_eq!((outcome.result().is_ok(), outcome.stdout()), (true, &*(line.repeat(10) + "\n")));
    }
    session.set_now("2027-03-01T09:30:00+01:00").unwrap();
    expect(&mut session, &[("import datetime\nstr(datetime.date.today())", "'2027-03-01'")]);
    assert_eq!(session.set_now("soon").unwrap_err().kind(), ErrorKind::Request);
}

#[test]
fn ten_thousand_cells_take_no_more_than_a_thousand() {
    let rebind = |cells: u32| {
        let mut session = session(Profile::Script);
        let mut cell = |n| {
            session.run(&format!("def f():\n    return 'cell {n}'\nx = [f()] * 9"), &Inputs::new()).usage()
        };
        let (usages, allocation) = measure(|| {
            (0..cells)
                .map(&mut cell)
                .fold((0, 0), |most, usage| (most.0 + usage.fuel(), usage.memory().max(most.1)))
        });
        (usages.0 / u64::from(cells), usages.1, allocation.peak)
    };
    let (few, many) = (rebind(1000), rebind(10_000));
    assert!(
        many.0 <= few.0 + 2 && many.1 <= few.1 * 11 / 10 && many.2 <= few.2 * 11 / 10,
        "{few:?} {many:?}"
    );
}

#[test]
fn a_full_session_can_make_room() {
    let options = Options::new().profile(Profile::Script).limit(Limit::Memory, 1 << 20);
    let mut session = Session::new(&options).unwrap();
    let hog = "while True:\n    rows.append(str(len(rows)) * 50)";
    for _ in 0..2 {
        expect(&mut session, &[("rows = []", "None"), (hog, "memory"), ("len(rows) > 1000", "True")]);
        let ((), allocation) = measure(|| (0..60).for_each(|_| expect(&mut session, &[(hog, "memory")])));
        assert!(allocation.peak < 1 << 20, "{}", allocation.peak);
        expect(&mut session, &[("del rows", "None"), ("len('x' * 500_000)", "500000")]);
    }
    expect(&mut session, &[("a = 'a' * 600_000", "None")]);
    for name in ["b", "c", "d"] {
        expect(&mut session, &[(&format!("{name} = '{name}' * 600_000\n[0]"), "memory")]);
    }
    expect(&mut session, &[("d", "NameError"), ("a = b = c = 0", "None"), ("len('x' * 500_000)", "500000")]);
}

#[test]
fn definitions_count_as_memory() {
    let mut session =
        Session::new(&Options::new().profile(Profile::Script).limit(Limit::Memory, 1 << 20)).unwrap();
    let define = |n| session.evaluate(&format!("def f{n}():\n    pass\n#{}", "x".repeat(10_000)));
    let error = (0..200).map(define).find_map(Result::err).unwrap();
    assert_eq!(error.diagnostics()[0].code(), "memory");
}

#[test]
fn a_cancelled_cell_leaves_the_session_usable() {
    let mut session = session(Profile::Full);
    let source = "def g():\n    while True: pass\n    yield\nit, items = g(), [2, 1]\nitems.sort(key=lambda n: next(it))";
    assert!(session.run_until(source, &Inputs::new(), &Cancel::when(|| true)).result().is_err());
    expect(&mut session, &[("items, list(it)", "([2, 1], [])")]);
}

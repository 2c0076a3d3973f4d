//! The option `constants`.

use noexec::{ErrorKind, Inputs, Limit, Options, Profile, Program};
use serde_json::json;

use crate::{calc, inputs};

fn table(rows: usize) -> Inputs {
    let rates: serde_json::Map<_, _> =
        (0..rows).map(|row| (format!("k{row}"), json!([row, "x".repeat(80)]))).collect();
    let when = json!({"$datetime": "2027-03-01T09:30:00+00:00"});
    inputs(&json!({"rates": rates, "step": {"$decimal": "0.5"}, "when": when}).to_string())
}

#[test]
fn a_run_does_not_pay_to_copy_them() {
    let options = calc().constants(table(20_000)).names(["key"]);
    let program = Program::compile("rates[key][0] * step", &options).unwrap();
    assert_eq!(
        (program.names().collect::<Vec<_>>(), program.uses().collect::<Vec<_>>()),
        (vec!["key"], vec!["key"])
    );
    let outcome = program.run(&Inputs::new().with("key", "k15").with("rates", 0));
    assert!(outcome.usage().fuel() < 2_000, "{:?}", outcome.usage());
    assert!(outcome.usage().memory() > 20_000 * 80);
    assert_eq!(outcome.into_value().unwrap().repr(), "Decimal('7.5')");
}

#[test]
fn no_run_sees_what_another_did() {
    let programs = [
        ("rates['k1'].append(1)\nlen(rates['k1'])", "3"),
        ("del rates['k1']\nlen(rates)", "49"),
        ("text = rates['k1'][1]\ntext += 'y'\nlen(text)", "81"),
        ("for i in range(30_000):\n    junk = [i, str(i)]\nrates['k2'][0]", "2"),
        (
            "import decimal\nseen = decimal.getcontext().prec\ndecimal.getcontext().prec = 3\nseen + step",
            "28.5",
        ),
        ("import datetime\n(when.tzinfo is datetime.UTC, {rates['k1'][1]: 1}[rates['k2'][1]])", "(True, 1)"),
    ];
    for (code, expected) in programs {
        let program =
            Program::compile(code, &Options::new().profile(Profile::Full).constants(table(50))).unwrap();
        let first = program.run(&Inputs::new()).usage();
        std::thread::scope(|threads| {
            for _ in 0..3 {
                threads.spawn(|| {
                    for outcome in (0..3).map(|_| program.run(&Inputs::new())) {
                        assert_eq!(outcome.usage(), first, "{code}");
                        assert_eq!(outcome.into_value().unwrap().to_string(), expected, "{code}");
                    }
                });
            }
        });
    }
}

#[test]
fn those_that_cannot_fit_are_refused_when_compiling() {
    let options = calc().constants(table(2_000)).limit(Limit::Memory, 100_000);
    assert_eq!(Program::compile("len(rates)", &options).unwrap_err().kind(), ErrorKind::Limit);
    assert!(Program::compile("step", &options).is_ok());
}

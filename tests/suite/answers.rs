//! What a host will build from an answer is paid for: its weight, and its collisions under CPython's hash.

use noexec::{Error, Inputs, Limit, Options, Outcome, Profile, Program};

const COLLIDING: &str = "i * (2**61 - 1)";

fn script() -> Options {
    Options::new().profile(Profile::Script)
}

fn run(code: &str, options: &Options) -> Outcome {
    Program::compile(code, options).unwrap().run(&Inputs::new())
}

/// The refusal of an answer that the program can build, and measure with `len`.
#[track_caller]
fn refusal(answer: &str, options: &Options) -> Error {
    assert!(run(&format!("len({answer})"), options).result().is_ok(), "{answer}");
    let error = run(answer, options).result().map(drop).expect_err(answer).clone();
    assert!(error.to_string().contains("too large to return"), "{error}");
    assert!(!error.to_string().contains("fewer steps"), "{error}");
    error
}

fn code_of(error: &Error) -> &str {
    error.diagnostics()[0].code()
}

#[test]
fn an_answer_whose_text_fits_may_be_too_heavy() {
    for answer in [
        "[[{1, 2, 3, 4, 5}] * 700] * 690",
        "[[{'a': {'a': {'a': 1}}}] * 1000] * 300",
        "[[[[[[0]]]]] * 1000] * 150",
        "[[b''] * 1000] * 700",
    ] {
        let error = refusal(answer, &script().limit(Limit::Fuel, u64::MAX));
        assert_eq!(code_of(&error), "output", "{answer}");
        assert!(error.message().contains("the host's copy"), "{error}");
    }
}

#[test]
fn a_higher_output_limit_admits_a_heavier_answer() {
    let answer = "[[{1, 2, 3, 4, 5}] * 700] * 250";
    assert_eq!(code_of(&refusal(answer, &script())), "output");
    assert!(run(answer, &script().limit(Limit::Output, 16 << 20)).result().is_ok());
    assert!(run("[set(), {1}]", &script().limit(Limit::Output, 12)).result().is_ok());
}

#[test]
fn ordinary_large_answers_are_returned() {
    for answer in [
        "list(range(1_000_000))",
        "[{'id': i, 'name': f'row {i}', 'score': i / 8} for i in range(50_000)]",
        "[[0] * 5000] * 550",
        "set(range(300_000))",
        "{(x, y): 0 for x in range(-150, 150) for y in range(-150, 150)}",
        "{frozenset(x - 6 for x in range(13) if bits >> x & 1) for bits in range(2 ** 13)}",
    ] {
        assert_eq!(run(answer, &script()).result().err(), None, "{answer}");
    }
}

#[test]
fn keys_that_collide_in_cpython_cost_fuel_each_time_they_are_returned() {
    let options = script().limit(Limit::Fuel, 5_000_000);
    let keys = ["#", "complex(1_000_003 * i, -i)", "(#, 'a')", "frozenset({#})", "range(2 + #)"];
    for key in keys {
        let [colliding, apart] = [key.replace('#', COLLIDING), "i".into()];
        for display in
            ["{# for i in range(200)}", "{#: 0 for i in range(200)}", "{frozenset(# for i in range(200))}"]
        {
            let answer = |key: &str| format!("[{}] * 100", display.replace('#', key));
            assert_eq!(code_of(&refusal(&answer(&colliding), &options)), "fuel", "{colliding} in {display}");
            assert!(run(&answer(&apart), &options).result().is_ok(), "{display}");
        }
    }
}

#[test]
fn colliding_keys_pay_for_the_depth_of_their_comparison() {
    let answer = |prefix| format!("[{{({prefix}, {COLLIDING}) for i in range(100)}}] * 10");
    let options = script().limit(Limit::Fuel, 20_000_000);
    assert!(run(&answer("0"), &options).result().is_ok());
    assert_eq!(code_of(&refusal(&answer("(0,) * 200"), &options)), "fuel");
}

/// The hashes all differ, but each late key goes down the whole chain of places that the early ones fill.
#[test]
fn keys_that_share_a_path_through_a_dict_cost_fuel() {
    let setup = "
mask, place, chain = 2 ** 13 - 1, 0, []
for _ in range(4000):
    chain.append(place)
    place = (place * 5 + 1) & mask
early = set(chain[:3000])
def stays_early(key):
    place, rest = key & mask, key
    while rest and place in early:
        rest >>= 5
        place = (place * 5 + 1 + rest) & mask
    return place in early
late = [key for key in range(mask + 1, 60_000) if stays_early(key)][:500]
";
    let export_fuel = |late: &str| {
        let fuel = |answer| {
            let code = format!("{setup}d = dict.fromkeys(chain + {late})\n{answer}");
            let outcome = run(&code, &script());
            assert!(outcome.result().is_ok());
            outcome.usage().fuel()
        };
        fuel("d") - fuel("0")
    };
    assert!(export_fuel("late") > 5 * export_fuel("list(set(range(mask)) - set(chain))[:500]"));
}

#[test]
fn only_a_limit_that_the_answer_meets_blames_the_answer() {
    assert_eq!(code_of(&refusal("'a' * 9_000_000", &script())), "output");
    assert_eq!(code_of(&refusal("[[0] * 1000] * 1000", &script().limit(Limit::Fuel, 100_000))), "fuel");
    for code in ["while True: pass", "print('a' * 9_000_000)"] {
        let error = run(code, &script().limit(Limit::Fuel, 5_000_000)).into_value().unwrap_err();
        assert!(!error.to_string().contains("too large to return"), "{error}");
    }
}

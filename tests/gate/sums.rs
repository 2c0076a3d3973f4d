//! A sum of literals is read without the parser. A final `;` sends the same text through it.

use noexec::{Inputs, Options, Profile, Request};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

fn sums() -> impl Strategy<Value = String> {
    let literal = select(&["0", "7", "12", "2.5", "3j", "'a'", "None", "[1, -2]", "-3", "f'{1}'", "x"][..]);
    literal.prop_map(String::from).prop_recursive(12, 24, 2, |inner| {
        let operator = select(&["+", " - ", "*", " / ", "/", "//", "**", " ", "*)", "(+"][..]);
        prop_oneof![
            3 => (inner.clone(), operator, inner.clone()).prop_map(|(left, op, right)| left + op + &right),
            1 => inner.prop_map(|sum| format!("({sum})")),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_sum_gets_the_response_that_the_parser_leads_to(
        target in select(&["", "result = ", "x=", "__x__ = "][..]),
        sum in sums(),
        profile in select(Profile::ALL),
    ) {
        let respond = |code: String| {
            let options = Options::new().profile(profile).limit(noexec::Limit::Fuel, 10_000);
            serde_json::to_value(Request::new(code, options, Inputs::new()).run()).unwrap()
        };
        let (direct, parsed) = (respond(format!("{target}{sum}")), respond(format!("{target}{sum};")));
        if parsed["error"]["kind"] == "syntax" {
            prop_assert_eq!(&direct["error"]["kind"], "syntax");
        } else {
            prop_assert_eq!(direct, parsed);
        }
    }
}

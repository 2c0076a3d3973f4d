//! The invariants, on generated programs of every profile and on damaged copies of them.

use noexec::Profile;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::support::invariants::{Run, assert_nothing_hides};
use crate::support::programs::program;

/// Seeded and short, unless `PROPTEST_RNG_SEED` or `PROPTEST_CASES` asks for another run.
pub fn config(cases: u32) -> ProptestConfig {
    let mut config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    if std::env::var_os("PROPTEST_CASES").is_none() {
        config.cases = cases;
    }
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(0);
    }
    config
}

fn choices() -> impl Strategy<Value = Vec<u8>> {
    vec(any::<u8>(), 0..800)
}

fn programs() -> impl Strategy<Value = (Profile, String)> {
    (select(Profile::ALL), choices()).prop_map(|(profile, choices)| (profile, program(profile, &choices)))
}

/// A program with a few characters replaced, under any profile. Most are refused.
fn damaged_programs() -> impl Strategy<Value = (Profile, String)> {
    let damage = prop_oneof![select(&b"()[]{}'\"\\\n\r\t #:=,.*_"[..]).prop_map(char::from), any::<char>()];
    (programs(), select(Profile::ALL), vec((any::<Index>(), damage), 0..3)).prop_map(
        |((_, source), profile, edits)| {
            let mut characters: Vec<char> = source.chars().collect();
            for (place, character) in edits {
                *place.get_mut(&mut characters) = character;
            }
            (profile, characters.into_iter().collect())
        },
    )
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn a_profile_admits_its_programs((profile, source) in programs()) {
        let run = Run::new(&source, profile);
        prop_assert!(run.is_admitted(), "{:?}", run.outcome.result());
        run.assert_well_formed();
    }

    #[test]
    fn a_forbidden_expression_is_refused_anywhere(profile in select(Profile::ALL), choices in choices(), which: u8, place: u8) {
        assert_nothing_hides(profile, &choices, which, place);
    }

    #[test]
    fn check_and_run_agree((profile, source) in damaged_programs()) {
        let run = Run::new(&source, profile);
        run.assert_check_agrees();
        run.assert_well_formed();
    }

    #[test]
    fn any_budget_gives_the_same_answer_or_a_limit_error((profile, source) in programs(), share: u8) {
        Run::new(&source, profile).assert_budget_never_changes_the_answer(share);
    }

    #[test]
    fn the_memory_charged_bounds_the_memory_allocated((profile, source) in programs()) {
        Run::new(&source, profile).assert_repeatable_within_its_charge();
    }

    #[test]
    fn wider_profiles_give_the_same_result((profile, source) in programs()) {
        Run::new(&source, profile).assert_wider_profiles_agree();
    }

    #[test]
    fn evaluating_a_repr_gives_the_value_again((profile, source) in programs()) {
        Run::new(&source, profile).assert_repr_evaluates_to_the_value();
    }

    #[test]
    fn the_host_prints_a_value_as_the_program_would((profile, source) in programs()) {
        Run::new(&source, profile).assert_host_prints_like_the_program();
    }

    #[test]
    fn arbitrary_text_keeps_every_invariant(profile in select(Profile::ALL), text in "[-+*/%()0-9a-fjx.,' \n\\[\\]]{0,12}", share: u8) {
        Run::new(&text, profile).assert_all(share);
    }
}

#[test]
fn wider_profiles_may_differ_on_a_bare_math_name() {
    for source in ["pi", "sqrt(4)", "e(9)", "floor(2.5) + ceil(2.5)"] {
        let (calc, script) = (Run::new(source, Profile::Calc), Run::new(source, Profile::Script));
        let message = |run: &Run| run.outcome.result().err().map(|error| error.message().to_owned());
        assert_ne!(message(&calc), message(&script), "{source}");
        calc.assert_wider_profiles_agree();
    }
}

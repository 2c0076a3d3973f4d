//! Well-formed programs of every profile: the input picks among the templates in tests/programs.

#![no_main]

use noexec::Profile;
use noexec_fuzz::invariants::{Run, assert_nothing_hides};
use noexec_fuzz::on_small_stack;
use noexec_fuzz::programs::program;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let &[profile, share, place, ref choices @ ..] = bytes else { return };
    let profile = Profile::ALL[usize::from(profile) % Profile::ALL.len()];
    let source = program(profile, choices);
    on_small_stack(|| {
        let run = Run::new(&source, profile);
        assert!(run.is_admitted(), "{:?}: {source}", run.outcome.result());
        run.assert_all(share);
        run.assert_host_prints_like_the_program();
        assert_nothing_hides(profile, choices, share, place);
    });
});

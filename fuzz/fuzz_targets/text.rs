//! Raw text, in every profile, on a small stack.

#![no_main]

use noexec::{Options, Profile, Program};
use noexec_fuzz::allocator::measure;
use noexec_fuzz::invariants::Run;
use noexec_fuzz::on_small_stack;

const MAX_SOURCE_BYTES: usize = 20_000;

/// Text between two 0x01 bytes is repeated, so that short inputs reach both sides of the bounds on nesting.
fn amplified(text: &str) -> String {
    let times = [45, 95, 195, 495, 995, 2000][text.len() % 6];
    let pieces = text.split('\x01').zip([1, times].into_iter().cycle());
    pieces.map(|(piece, times)| piece.repeat(times.min(MAX_SOURCE_BYTES / piece.len().max(1)))).collect()
}

fn assert_compiles_in_linear_memory(source: &str, options: &Options) {
    let (_, real) = measure(|| Program::compile(source, options).is_ok());
    assert!(real.peak <= 512 * source.len() as u64 + (256 << 10), "compiling took {real:?}");
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let source = amplified(&String::from_utf8_lossy(bytes));
    if source.len() > MAX_SOURCE_BYTES {
        return;
    }
    let share = bytes.iter().fold(0, |sum: u8, &byte| sum.wrapping_add(byte));
    on_small_stack(|| {
        assert_compiles_in_linear_memory(
            &source,
            &Options::new().profile(Profile::Full).markdown(share % 2 == 0),
        );
        // The narrowest profile that admits the text is compared with the wider ones, so it is the last to try.
        for &profile in Profile::ALL {
            let run = Run::new(&source, profile);
            run.assert_all(share);
            if run.is_admitted() {
                let with_import = format!("{source}\nimport os\nos.getcwd()");
                assert!(!Run::new(&with_import, profile).is_admitted(), "{profile} admits {with_import:?}");
                break;
            }
        }
    });
});

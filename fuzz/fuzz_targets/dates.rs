//! Dates as text: the first line is a format, and the rest is a text for `strptime` and `fromisoformat`.

#![no_main]

use noexec_fuzz::dates::assert_reads_and_writes;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = String::from_utf8_lossy(bytes);
    let (format, text) = input.split_once('\n').unwrap_or(("%c", &input));
    assert_reads_and_writes(format, text);
});

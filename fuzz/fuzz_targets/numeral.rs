//! Text for `Decimal` and `Fraction` to read, as a number and as a format spec.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    noexec_fuzz::numerals::assert_read_consistently(&String::from_utf8_lossy(bytes));
});

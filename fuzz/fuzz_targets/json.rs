//! A JSON document.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    noexec_fuzz::on_small_stack(|| noexec_fuzz::text_formats::assert_json(text));
});

//! The one method of `unicode-normalization` that the lexer calls, for names.
//!
//! Unicode never changes a character's normal form, and the lexer refuses what CPython's version lacks. So the
//! engine's own tables give CPython's answer.

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(raw_module = "./unicode.js")]
extern "C" {
    fn nfkc(text: &str) -> String;
}

pub trait UnicodeNormalization {
    fn nfkc(self) -> impl Iterator<Item = String>;
}

impl UnicodeNormalization for &str {
    fn nfkc(self) -> impl Iterator<Item = String> {
        std::iter::once(nfkc(self))
    }
}

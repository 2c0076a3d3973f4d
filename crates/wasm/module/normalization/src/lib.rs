//! The one method of `unicode-normalization` that the lexer calls, for names.
//!
//! Unicode never changes a character's normal form, and the lexer refuses what CPython's version lacks. So the
//! engine's own tables give CPython's answer.

use wasm_bindgen::prelude::wasm_bindgen;

/// Engines sort a run of combining marks in quadratic time, so a longer name goes in pieces. `strict` reads no
/// name but its entry's, so only the wording of a refusal can depend on where they are cut.
const PIECE_CHARS: usize = 1024;

#[wasm_bindgen(raw_module = "./unicode.js")]
extern "C" {
    fn nfkc(text: &str) -> String;
}

pub trait UnicodeNormalization {
    fn nfkc(self) -> impl Iterator<Item = String>;
}

impl UnicodeNormalization for &str {
    fn nfkc(mut self) -> impl Iterator<Item = String> {
        std::iter::from_fn(move || {
            let end = self.char_indices().nth(PIECE_CHARS).map_or(self.len(), |(offset, _)| offset);
            let piece;
            (piece, self) = self.split_at(end);
            (!piece.is_empty()).then(|| nfkc(piece))
        })
    }
}

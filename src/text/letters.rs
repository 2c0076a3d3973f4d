//! Single characters, as regular expressions see them.

use super::tables::{ALPHA, DECIMAL, DIGIT, NUMERIC};
use super::unicode::{Case, Properties, Recased};

/// `c.isalpha()`.
pub(crate) fn is_letter(c: char) -> bool {
    Properties::of(c).has(ALPHA)
}

/// Whether `\w` matches.
#[inline]
pub(crate) fn is_word(c: char) -> bool {
    c == '_' || Properties::of(c).has(ALPHA | DECIMAL | DIGIT | NUMERIC)
}

/// `c.lower()[0]`.
pub(crate) fn lower(c: char) -> char {
    match Properties::of(c).recase(c, Case::Lower) {
        Recased::One(lower) => lower,
        Recased::Many(several) => several.chars().next().unwrap_or(c),
    }
}

/// One character for all whose lower cases have the same upper case, such as `s`, `S` and `ſ`.
pub(crate) fn fold(c: char) -> char {
    match lower(c) {
        // These pairs share an upper case of several characters.
        '\u{1fd3}' => '\u{390}',
        '\u{1fe3}' => '\u{3b0}',
        '\u{fb06}' => '\u{fb05}',
        small => match Properties::of(small).recase(small, Case::Upper) {
            Recased::One(capital) => lower(capital),
            Recased::Many(_) => small,
        },
    }
}

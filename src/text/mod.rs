//! Text algorithms that know nothing of the heap. Most serve str and bytes alike, through [`Chars`].

mod case;
mod chars;
mod classify;
mod codec;
mod edit;
mod letters;
mod packed;
mod pad;
mod quote;
mod search;
mod split;
#[rustfmt::skip]
mod tables;
mod unicode;

pub(crate) use case::{Casing, recase};
pub(crate) use chars::{Chars, span};
pub(crate) use classify::{Class, is_of_class};
pub(crate) use codec::{Codec, decode, encode};
pub(crate) use edit::{expand_tabs, replace};
pub(crate) use letters::{fold, is_letter, is_word, lower};
pub(crate) use packed::Packed;
pub(crate) use pad::{Align, Padding};
pub(crate) use quote::{
    charge_repr, hex_digit, push_bytes_repr, push_escaping_non_ascii, push_repr, push_str_repr,
};
pub(crate) use search::{Direction, Matches, find};
pub(crate) use split::{CharSet, Pieces, split_at, split_lines, split_words, strip};
pub(crate) use unicode::{Case, decimal_value, fits_identifier, is_space, named_character};

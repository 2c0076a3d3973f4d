//! Text algorithms that know nothing of the heap. Most serve str and bytes alike, through [`Chars`].

mod chars;
mod pad;
mod quote;
#[rustfmt::skip]
mod tables;
mod unicode;

pub(crate) use chars::{Chars, span};
pub(crate) use pad::{Align, Padding};
pub(crate) use quote::{charge_repr, push_bytes_repr, push_escaping_non_ascii, push_repr, push_str_repr};
pub(crate) use unicode::{decimal_value, is_space};

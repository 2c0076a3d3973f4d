//! One view of `str` and `[u8]`, so that each algorithm is written once.

use std::ops::{Deref, Index, Range, RangeFrom, RangeTo};

use super::unicode::{self, Properties};
use crate::buffer::{Buffer, Text};
use crate::fault::Result;
use crate::meter::Meter;

/// A sequence of characters, indexed by byte offsets. A byte stands for the character with its code, and
/// has no case or class outside ASCII. Whatever is pushed onto bytes must have a code below 256.
pub(crate) trait Chars:
    AsRef<[u8]>
    + Index<Range<usize>, Output = Self>
    + Index<RangeFrom<usize>, Output = Self>
    + Index<RangeTo<usize>, Output = Self>
    + 'static
{
    /// The metered buffer that builds one.
    type Builder: Default + Deref<Target = Self>;
    const IS_UNICODE: bool;

    fn characters(&self) -> impl DoubleEndedIterator<Item = char>;
    /// For bytes, the text must be ASCII.
    fn from_str(text: &str) -> &Self;
    fn builder(meter: &Meter, bytes: u64) -> Result<Self::Builder>;
    fn make_room(meter: &Meter, out: &mut Self::Builder, bytes: u64) -> Result<()>;
    fn push(meter: &Meter, out: &mut Self::Builder, text: &Self) -> Result<()>;
    fn push_char(meter: &Meter, out: &mut Self::Builder, c: char) -> Result<()>;
    fn push_repeated(meter: &Meter, out: &mut Self::Builder, c: char, count: u64) -> Result<()>;
    fn recase_ascii(out: &mut Self::Builder, to_upper: bool);

    /// The length in bytes.
    #[inline]
    fn size(&self) -> usize {
        self.as_ref().len()
    }

    /// The bytes that a character takes.
    #[inline]
    fn size_of(c: char) -> usize {
        if Self::IS_UNICODE { c.len_utf8() } else { 1 }
    }

    #[inline]
    fn properties(c: char) -> Properties {
        if Self::IS_UNICODE || c.is_ascii() { Properties::of(c) } else { Properties::NONE }
    }

    #[inline]
    fn is_space(c: char) -> bool {
        if Self::IS_UNICODE { unicode::is_space(c) } else { matches!(c, ' ' | '\t'..='\r') }
    }
}

/// The bytes taken by the first of `characters` that all pass `test`. It pays as it goes.
#[inline]
pub(crate) fn span<T: Chars + ?Sized>(
    meter: &Meter,
    characters: impl Iterator<Item = char>,
    mut test: impl FnMut(char) -> bool,
) -> Result<usize> {
    let mut bytes = 0;
    for c in characters {
        meter.charge(1)?;
        if !test(c) {
            break;
        }
        bytes += T::size_of(c);
    }
    Ok(bytes)
}

impl Chars for str {
    type Builder = Text;
    const IS_UNICODE: bool = true;

    #[inline]
    fn characters(&self) -> impl DoubleEndedIterator<Item = char> {
        self.chars()
    }

    fn from_str(text: &str) -> &str {
        text
    }

    fn builder(meter: &Meter, bytes: u64) -> Result<Text> {
        Text::with_capacity(meter, bytes)
    }

    fn make_room(meter: &Meter, out: &mut Text, bytes: u64) -> Result<()> {
        out.make_room(meter, bytes)
    }

    #[inline]
    fn push(meter: &Meter, out: &mut Text, text: &str) -> Result<()> {
        out.push_str(meter, text)
    }

    #[inline]
    fn push_char(meter: &Meter, out: &mut Text, c: char) -> Result<()> {
        out.push(meter, c)
    }

    #[inline]
    fn push_repeated(meter: &Meter, out: &mut Text, c: char, count: u64) -> Result<()> {
        if count == 0 { Ok(()) } else { out.push_repeated(meter, c, count) }
    }

    fn recase_ascii(out: &mut Text, to_upper: bool) {
        if to_upper { out.make_ascii_uppercase() } else { out.make_ascii_lowercase() }
    }
}

impl Chars for [u8] {
    type Builder = Buffer<u8>;
    const IS_UNICODE: bool = false;

    #[inline]
    fn characters(&self) -> impl DoubleEndedIterator<Item = char> {
        self.iter().copied().map(char::from)
    }

    fn from_str(text: &str) -> &[u8] {
        text.as_bytes()
    }

    fn builder(meter: &Meter, bytes: u64) -> Result<Buffer<u8>> {
        Buffer::with_capacity(meter, bytes)
    }

    fn make_room(meter: &Meter, out: &mut Buffer<u8>, bytes: u64) -> Result<()> {
        out.make_room(meter, bytes)
    }

    #[inline]
    fn push(meter: &Meter, out: &mut Buffer<u8>, text: &[u8]) -> Result<()> {
        out.extend(meter, text)
    }

    #[inline]
    fn push_char(meter: &Meter, out: &mut Buffer<u8>, c: char) -> Result<()> {
        meter.charge(1)?;
        out.push(meter, c as u8)
    }

    #[inline]
    fn push_repeated(meter: &Meter, out: &mut Buffer<u8>, c: char, count: u64) -> Result<()> {
        if count == 0 { Ok(()) } else { out.push_repeated(meter, c as u8, count) }
    }

    fn recase_ascii(out: &mut Buffer<u8>, to_upper: bool) {
        if to_upper { out.make_ascii_uppercase() } else { out.make_ascii_lowercase() }
    }
}

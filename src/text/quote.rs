//! `repr` and `ascii` of str and bytes.

use super::{Chars, tables};
use crate::buffer::Text;
use crate::fault::Result;
use crate::meter::Meter;

/// Appends `repr(text)`.
pub(crate) fn push_str_repr(out: &mut String, text: &str) {
    write_repr(out, text);
}

/// Appends `repr(bytes)`.
pub(crate) fn push_bytes_repr(out: &mut String, bytes: &[u8]) {
    write_repr(out, bytes);
}

/// Pays for, and appends, `repr(text)`.
pub(crate) fn push_repr<T: Chars + ?Sized>(meter: &Meter, out: &mut Text, text: &T) -> Result<()> {
    let size = charge_repr(meter, text)?;
    out.append(meter, size, |out| write_repr(out, text))
}

/// Pays for measuring and writing `repr(text)`, and returns its length in bytes.
pub(crate) fn charge_repr<T: Chars + ?Sized>(meter: &Meter, text: &T) -> Result<u64> {
    let bytes = text.size() as u64;
    meter.charge(6 + bytes)?;
    let quote = quote_for(text);
    let inside: u64 = text.characters().map(|c| spelling::<T>(c, quote).size()).sum();
    // Escapes are written a character at a time.
    meter.charge((inside - bytes) / 2)?;
    Ok(inside + if T::IS_UNICODE { 2 } else { 3 })
}

/// Appends `text` with each character outside ASCII escaped, as `ascii` does to a repr.
pub(crate) fn push_escaping_non_ascii<T: Chars + ?Sized>(
    meter: &Meter,
    out: &mut T::Builder,
    text: &str,
) -> Result<()> {
    T::make_room(meter, out, text.len() as u64)?;
    text.chars().try_for_each(|c| match c {
        '\0'..='\x7f' => T::push_char(meter, out, c),
        _ => escape(c).try_for_each(|c| T::push_char(meter, out, c)),
    })
}

/// `\xe9`, `\u4e2d` or `\U0001f600`.
pub(super) fn escape(c: char) -> impl Iterator<Item = char> {
    let (letter, digits) = escape_form(c);
    let digit = move |place: u32| hex_digit((u32::from(c) >> (4 * place)) as u8);
    ['\\', letter].into_iter().chain((0..digits).rev().map(digit))
}

/// The digit for the low four bits.
pub(crate) fn hex_digit(bits: u8) -> char {
    b"0123456789abcdef"[usize::from(bits & 15)].into()
}

fn escape_form(c: char) -> (char, u32) {
    match c {
        '\0'..='\u{ff}' => ('x', 2),
        '\u{100}'..='\u{ffff}' => ('u', 4),
        _ => ('U', 8),
    }
}

enum Spelling {
    Plain(char),
    /// A backslash and this character.
    Short(char),
    Code(char),
}

impl Spelling {
    fn size(self) -> u64 {
        match self {
            Spelling::Plain(c) => c.len_utf8() as u64,
            Spelling::Short(_) => 2,
            Spelling::Code(c) => 2 + u64::from(escape_form(c).1),
        }
    }
}

#[inline]
fn spelling<T: Chars + ?Sized>(c: char, quote: char) -> Spelling {
    match c {
        _ if c == quote || c == '\\' => Spelling::Short(c),
        ' '..='~' => Spelling::Plain(c),
        '\t' => Spelling::Short('t'),
        '\n' => Spelling::Short('n'),
        '\r' => Spelling::Short('r'),
        _ if T::properties(c).has(tables::PRINTABLE) => Spelling::Plain(c),
        _ => Spelling::Code(c),
    }
}

fn quote_for<T: Chars + ?Sized>(text: &T) -> char {
    let bytes = text.as_ref();
    if bytes.contains(&b'\'') && !bytes.contains(&b'"') { '"' } else { '\'' }
}

fn write_repr<T: Chars + ?Sized>(out: &mut String, text: &T) {
    let quote = quote_for(text);
    if !T::IS_UNICODE {
        out.push('b');
    }
    out.push(quote);
    for c in text.characters() {
        match spelling::<T>(c, quote) {
            Spelling::Plain(c) => out.push(c),
            Spelling::Short(c) => ['\\', c].into_iter().for_each(|c| out.push(c)),
            Spelling::Code(c) => escape(c).for_each(|c| out.push(c)),
        }
    }
    out.push(quote);
}

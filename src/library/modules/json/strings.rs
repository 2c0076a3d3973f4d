//! JSON's strings, in both directions.

use crate::buffer::Text;
use crate::fault::{Fault, Result};
use crate::meter::Meter;
use crate::text::hex_digit;

/// The most bytes that are scanned before they are paid for.
const WINDOW: usize = 1 << 12;
const SHORT_ESCAPES: [(u8, char); 8] = [
    (b'"', '"'),
    (b'n', '\n'),
    (b'\\', '\\'),
    (b't', '\t'),
    (b'r', '\r'),
    (b'b', '\x08'),
    (b'f', '\x0c'),
    (b'/', '/'),
];

/// What is wrong with a document, and at which byte.
pub(super) type Complaint = (&'static str, usize);

/// The end of the bytes from `at` on that pass `test`.
#[inline]
pub(super) fn skip(meter: &Meter, bytes: &[u8], mut at: usize, test: impl Fn(u8) -> bool) -> Result<usize> {
    loop {
        let passed = bytes[at..].iter().take(WINDOW).take_while(|&&byte| test(byte)).count();
        meter.charge(1 + passed as u64 / 4)?;
        at += passed;
        if passed < WINDOW {
            return Ok(at);
        }
    }
}

#[inline]
pub(super) fn is_plain(byte: u8) -> bool {
    byte >= b' ' && byte != b'"' && byte != b'\\'
}

/// Reads the string whose opening quote is at `quote`, and also gives where it ends.
pub(super) fn unquote(
    meter: &Meter,
    document: &str,
    quote: usize,
    is_strict: bool,
) -> Result<Result<(Text, usize), Complaint>> {
    let (bytes, mut out, mut at) = (document.as_bytes(), Text::default(), quote + 1);
    loop {
        let end = skip(meter, bytes, at, is_plain)?;
        out.push_str(meter, &document[at..end])?;
        meter.charge(3)?;
        let (c, size) = match bytes[end..] {
            [] | [b'\\'] => return Ok(Err(("Unterminated string starting at", quote))),
            [b'"', ..] => return Ok(Ok((out, end + 1))),
            [b'\\', b'u', ..] => {
                meter.charge(6)?;
                let (code, size) = match (code_unit(bytes, end), code_unit(bytes, end + 6)) {
                    (None, _) => return Ok(Err(("Invalid \\uXXXX escape", end + 1))),
                    (Some(high @ 0xd800..0xdc00), Some(low @ 0xdc00..0xe000)) => {
                        (0x10000 + ((high & 0x3ff) << 10 | low & 0x3ff), 12)
                    }
                    (Some(0xd800..0xdc00), None) if bytes[end + 6..].starts_with(b"\\u") => {
                        return Ok(Err(("Invalid \\uXXXX escape", end + 7)));
                    }
                    (Some(code), _) => (code, 6),
                };
                (
                    char::from_u32(code)
                        .ok_or_else(|| Fault::unsupported("a string cannot hold a surrogate"))?,
                    size,
                )
            }
            [b'\\', letter, ..] => match SHORT_ESCAPES.iter().find(|escape| escape.0 == letter) {
                Some(&(_, c)) => (c, 2),
                None => return Ok(Err(("Invalid \\escape", end))),
            },
            _ if is_strict => return Ok(Err(("Invalid control character at", end))),
            [control, ..] => (control.into(), 1),
        };
        out.push(meter, c)?;
        at = end + size;
    }
}

/// The value of a `\uXXXX` at `at`.
fn code_unit(bytes: &[u8], at: usize) -> Option<u32> {
    let digits = bytes.get(at..at + 6)?.strip_prefix(b"\\u")?;
    digits.iter().try_fold(0, |code, &digit| Some(code << 4 | char::from(digit).to_digit(16)?))
}

pub(super) fn push_quoted(meter: &Meter, out: &mut Text, text: &str, is_ascii_only: bool) -> Result<()> {
    let highest = if is_ascii_only { b'~' } else { u8::MAX };
    let mut at = 0;
    out.push(meter, '"')?;
    loop {
        let end = skip(meter, text.as_bytes(), at, |byte| is_plain(byte) && byte <= highest)?;
        out.push_str(meter, &text[at..end])?;
        let Some(c) = text[end..].chars().next() else { return out.push(meter, '"') };
        at = end + c.len_utf8();
        meter.charge(3)?;
        if let Some(&(letter, _)) = SHORT_ESCAPES.iter().find(|escape| escape.1 == c) {
            out.append(meter, 2, |out| out.extend(['\\', letter.into()]))?;
            continue;
        }
        for &mut unit in c.encode_utf16(&mut [0; 2]) {
            let digit = |place: u16| hex_digit((unit >> (4 * place)) as u8);
            meter.charge(3)?;
            out.append(meter, 6, |out| out.extend(['\\', 'u', digit(3), digit(2), digit(1), digit(0)]))?;
        }
    }
}

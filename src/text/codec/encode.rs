//! From str to bytes.

use super::{Codec, Order, unknown_handler};
use crate::buffer::Buffer;
use crate::fault::{Fault, Result};
use crate::lang::Exception;
use crate::meter::Meter;
use crate::text::{Chars, quote, span};

pub(crate) fn encode(meter: &Meter, text: &str, codec: Codec, errors: &str) -> Result<Buffer<u8>> {
    match codec {
        Codec::Utf8 => Buffer::copied(meter, text.as_bytes()),
        Codec::Ascii => narrow(meter, text, codec, 128, errors),
        Codec::Latin1 => narrow(meter, text, codec, 256, errors),
        Codec::Utf16(order) => wide::<2>(meter, text.encode_utf16().map(u32::from), order),
        Codec::Utf32(order) => wide::<4>(meter, text.chars().map(u32::from), order),
    }
}

fn wide<const SIZE: usize>(
    meter: &Meter,
    units: impl Iterator<Item = u32>,
    order: Order,
) -> Result<Buffer<u8>> {
    let mut out = Buffer::default();
    for unit in (order == Order::Marked).then_some(0xfeff).into_iter().chain(units) {
        let bytes =
            if order == Order::Big { &unit.to_be_bytes()[4 - SIZE..] } else { &unit.to_le_bytes()[..SIZE] };
        out.extend(meter, bytes)?;
    }
    Ok(out)
}

/// One byte for each character whose code is below `bound`.
fn narrow(meter: &Meter, text: &str, codec: Codec, bound: u32, errors: &str) -> Result<Buffer<u8>> {
    let mut out = Buffer::with_capacity(meter, text.len() as u64)?;
    for (index, (offset, c)) in text.char_indices().enumerate() {
        let mut push = |c| <[u8]>::push_char(meter, &mut out, c);
        if u32::from(c) < bound {
            push(c)?;
            continue;
        }
        meter.charge(2)?;
        match errors {
            "ignore" => {}
            "replace" => push('?')?,
            "backslashreplace" => quote::escape(c).try_for_each(push)?,
            "xmlcharrefreplace" => {
                meter.charge(12)?;
                format!("&#{};", u32::from(c)).chars().try_for_each(push)?;
            }
            "namereplace" => {
                return Err(Fault::unsupported("the error handler 'namereplace' is not supported"));
            }
            "strict" | "surrogateescape" | "surrogatepass" => {
                let run = span::<str>(meter, text[offset..].chars(), |c| u32::from(c) >= bound)?;
                return Err(unencodable(codec, bound, &text[offset..offset + run], index));
            }
            _ => return Err(unknown_handler(errors)),
        }
    }
    Ok(out)
}

fn unencodable(codec: Codec, bound: u32, run: &str, index: usize) -> Fault {
    let what = match run.chars().count() {
        1 => format!(
            "character '{}' in position {index}",
            run.chars().flat_map(quote::escape).collect::<String>()
        ),
        count => format!("characters in position {index}-{}", index + count - 1),
    };
    let message = format!("'{}' codec can't encode {what}: ordinal not in range({bound})", codec.name());
    Fault::raise(Exception::UnicodeEncodeError, message)
}

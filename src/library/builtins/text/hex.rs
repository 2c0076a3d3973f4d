//! `bytes.hex` and `bytes.fromhex`.

use super::method::str_argument;
use crate::buffer::Text;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Bytes, Heap, Id, Val};
use crate::ops;
use crate::ops::format::{Textual, c_int};
use crate::text::{self, Chars};

pub(super) fn to_hex(heap: &mut Heap, id: Id<Bytes>, args: &Args) -> Result<Val> {
    let [separator, period] = args.all();
    let period = c_int(heap, period.unwrap_or(Val::Int(1)))?;
    let separator = separator.map(|value| separator_character(heap, value)).transpose()?;
    let (meter, bytes) = (&heap.meter, &heap[id]);
    let mut out = Text::with_capacity(meter, 2 * bytes.len() as u64)?;
    for (index, &byte) in bytes.iter().enumerate() {
        // A positive period counts from the right.
        let counted = if period < 0 { index } else { bytes.len() - index } as i64;
        if let Some(separator) = separator.filter(|_| index > 0 && counted.checked_rem(period) == Some(0)) {
            out.push(meter, separator)?;
        }
        out.push(meter, text::hex_digit(byte >> 4))?;
        out.push(meter, text::hex_digit(byte))?;
    }
    heap.new_str(out)
}

fn separator_character(heap: &mut Heap, value: Val) -> Result<char> {
    let length = ops::length(heap, value)?;
    if length.ok_or_else(|| {
        Fault::type_error(format!("object of type '{}' has no len()", heap.type_name(value)))
    })? != 1
    {
        return Err(Fault::value_error("sep must be length 1."));
    }
    match str::single_character(heap, value).or_else(|| <[u8]>::single_character(heap, value)) {
        Some(c) if c.is_ascii() => Ok(c),
        Some(_) => Err(Fault::value_error("sep must be ASCII.")),
        None => Err(Fault::type_error("sep must be str or bytes.")),
    }
}

pub(super) fn from_hex(heap: &mut Heap, value: Val) -> Result<Val> {
    let text = heap.str(str_argument(heap, "fromhex", "argument", value)?).as_bytes();
    heap.meter.charge(text.len() as u64)?;
    let invalid = |at: usize| {
        Fault::value_error(format!("non-hexadecimal number found in fromhex() arg at position {at}"))
    };
    if let Some(at) = text.iter().position(|byte| !byte.is_ascii()) {
        return Err(invalid(at));
    }
    let digit = |at: usize| text.get(at).and_then(|&c| char::from(c).to_digit(16)).ok_or_else(|| invalid(at));
    let (mut out, mut at) = (Bytes::with_capacity(&heap.meter, text.len() as u64 / 2)?, 0);
    while at < text.len() {
        if <[u8]>::is_space(text[at].into()) {
            at += 1;
        } else {
            out.push(&heap.meter, (digit(at)? * 16 + digit(at + 1)?) as u8)?;
            at += 2;
        }
    }
    heap.new_bytes(out)
}

//! From bytes to str.

use super::{Codec, Order, unknown_handler};
use crate::buffer::Text;
use crate::fault::{Fault, Result};
use crate::lang::Exception;
use crate::meter::Meter;
use crate::text::quote;

/// How many bytes were read, and their character or CPython's reason that they are none.
type Step = (usize, Result<char, &'static str>);

pub(crate) fn decode(meter: &Meter, bytes: &[u8], codec: Codec, errors: &str) -> Result<Text> {
    if codec == Codec::Utf8 {
        meter.charge(bytes.len() as u64 / 4)?;
        if let Ok(text) = str::from_utf8(bytes) {
            return Text::copied(meter, text);
        }
    }
    let (codec, mut at) = read_mark(codec, bytes);
    let mut out = Text::default();
    while at < bytes.len() {
        meter.charge(2)?;
        let (size, decoded) = step(codec, &bytes[at..]);
        let read = &bytes[at..at + size];
        match (decoded, errors) {
            (Ok(c), _) => out.push(meter, c)?,
            (_, "ignore") => {}
            (_, "replace") => out.push(meter, char::REPLACEMENT_CHARACTER)?,
            (_, "backslashreplace") => {
                read.iter()
                    .flat_map(|&byte| quote::escape(byte.into()))
                    .try_for_each(|c| out.push(meter, c))?;
            }
            (Err(reason), "strict") => return Err(undecodable(codec, read, at, reason)),
            _ => return Err(unusable_handler(errors)),
        }
        at += size;
    }
    Ok(out)
}

/// The codec that a byte order mark selects, and the mark's size.
fn read_mark(codec: Codec, bytes: &[u8]) -> (Codec, usize) {
    match (codec, bytes) {
        (Codec::Utf16(Order::Marked), [0xff, 0xfe, ..]) => (codec, 2),
        (Codec::Utf16(Order::Marked), [0xfe, 0xff, ..]) => (Codec::Utf16(Order::Big), 2),
        (Codec::Utf32(Order::Marked), [0xff, 0xfe, 0, 0, ..]) => (codec, 4),
        (Codec::Utf32(Order::Marked), [0, 0, 0xfe, 0xff, ..]) => (Codec::Utf32(Order::Big), 4),
        _ => (codec, 0),
    }
}

/// Reads the first character of `bytes`, which is not empty.
fn step(codec: Codec, bytes: &[u8]) -> Step {
    match codec {
        Codec::Ascii if !bytes[0].is_ascii() => (1, Err("ordinal not in range(128)")),
        Codec::Utf8 if !bytes[0].is_ascii() => step_utf8(&bytes[..bytes.len().min(4)]),
        Codec::Ascii | Codec::Latin1 | Codec::Utf8 => (1, Ok(bytes[0].into())),
        Codec::Utf16(order) => step_utf16(bytes, order),
        Codec::Utf32(order) => match unit(bytes, 4, order) {
            None => (bytes.len(), Err("truncated data")),
            Some(0xd800..0xe000) => (4, Err("code point in surrogate code point range(0xd800, 0xe000)")),
            Some(code) => (4, char::from_u32(code).ok_or("code point not in range(0x110000)")),
        },
    }
}

fn step_utf8(bytes: &[u8]) -> Step {
    let chunk = bytes.utf8_chunks().next();
    if let Some(c) = chunk.as_ref().and_then(|chunk| chunk.valid().chars().next()) {
        return (c.len_utf8(), Ok(c));
    }
    match chunk.map_or(1, |chunk| chunk.invalid().len()) {
        _ if !(0xc2..=0xf4).contains(&bytes[0]) => (1, Err("invalid start byte")),
        size if size == bytes.len() => (size, Err("unexpected end of data")),
        size => (size, Err("invalid continuation byte")),
    }
}

fn step_utf16(bytes: &[u8], order: Order) -> Step {
    let (size, code) = match unit(bytes, 2, order) {
        None => return (bytes.len(), Err("truncated data")),
        Some(high @ 0xd800..0xdc00) => match unit(&bytes[2..], 2, order) {
            None => return (bytes.len(), Err("unexpected end of data")),
            Some(low @ 0xdc00..0xe000) => (4, 0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00)),
            Some(_) => return (2, Err("illegal UTF-16 surrogate")),
        },
        Some(code) => (2, code),
    };
    (size, char::from_u32(code).ok_or("illegal encoding"))
}

fn unit(bytes: &[u8], size: usize, order: Order) -> Option<u32> {
    let (bytes, shift_in) =
        (bytes.get(..size)?.iter(), |unit: u32, &byte: &u8| (unit << 8) | u32::from(byte));
    Some(if order == Order::Big { bytes.fold(0, shift_in) } else { bytes.rev().fold(0, shift_in) })
}

fn undecodable(codec: Codec, read: &[u8], at: usize, reason: &str) -> Fault {
    let what = match read {
        [byte] => format!("byte {byte:#04x} in position {at}"),
        _ => format!("bytes in position {at}-{}", at + read.len() - 1),
    };
    Fault::raise(
        Exception::UnicodeDecodeError,
        format!("'{}' codec can't decode {what}: {reason}", codec.name()),
    )
}

fn unusable_handler(name: &str) -> Fault {
    match name {
        "surrogateescape" | "surrogatepass" => {
            Fault::unsupported(format!("'{name}' makes lone surrogates, which a str cannot hold"))
        }
        "xmlcharrefreplace" | "namereplace" => {
            Fault::type_error("don't know how to handle UnicodeDecodeError in error callback")
        }
        _ => unknown_handler(name),
    }
}

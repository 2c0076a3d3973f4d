//! `base64`, which is Python around two natives.

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::array::{Array, required_bytes};
use crate::buffer::Buffer;
use crate::fault::Result;
use crate::heap::{Args, Heap, Module, NativeClass, Val, classes, natives};
use crate::lang::Exception;

/// The crate's own rules for padding are not CPython's, so it is given only the digits.
const ENGINE: GeneralPurpose = GeneralPurpose::new(
    &STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::RequireNone),
);

pub(crate) static MODULE: Module = Module {
    name: "base64",
    source: include_str!("base64.py"),
    exports: "MAXBINSIZE MAXLINESIZE a85decode a85encode b16decode b16encode b32decode b32encode b32hexdecode \
        b32hexencode b64decode b64encode b85decode b85encode decode decodebytes encode encodebytes standard_b64decode \
        standard_b64encode urlsafe_b64decode urlsafe_b64encode z85decode z85encode",
    absent: "binascii bytes_types main re struct",
    ..Module::PLAIN
};

pub(crate) static NATIVES: Module = Module {
    name: "_base64",
    tables: &[natives![in "_base64";
        class "Error" => &ERROR;
        function "encode64(data, /)" => encode;
        function "decode64(text, is_strict, /)" => decode;
        function "to_bytes(data, /)" => |heap, args| match (args[0], heap.bytes_like(args[0])) {
            (Val::Bytes(_), _) => Ok(args[0]),
            (_, Some(bytes)) => heap.new_bytes(Buffer::copied(&heap.meter, bytes)?),
            (_, None) => Ok(Val::None),
        };
        function "item_format(data, /)" => |heap, args| {
            heap.new_char(heap.downcast::<Array>(args[0]).map_or('B', |array| heap[array].code.0))
        };
    ]],
    ..Module::PLAIN
};

static ERROR: NativeClass = NativeClass {
    name: "binascii.Error",
    bases: &[classes::exception(Exception::ValueError)],
    ..NativeClass::PLAIN
};

fn encode(heap: &mut Heap, args: &Args) -> Result<Val> {
    let data = required_bytes(heap, args[0])?;
    let mut text = Buffer::filled(&heap.meter, 0, (data.len() as u64).div_ceil(3) * 4)?;
    heap.meter.charge(8 + data.len() as u64 / 6)?;
    let written = ENGINE.encode_slice(data, &mut text).unwrap_or(0);
    text.truncate(written);
    heap.new_bytes(text)
}

fn is_digit(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/')
}

/// What is wrong with a text that may hold nothing but digits, and then just the padding that they need.
fn strict_problem(text: &[u8]) -> Option<&'static str> {
    let digits = text.iter().take_while(|&&byte| is_digit(byte)).count();
    let padding = text[digits..].iter().take_while(|&&byte| byte == b'=').count();
    let needed = digits.wrapping_neg() % 4;
    Some(match text.get(digits + padding) {
        _ if padding > 0 && digits == 0 => "Leading padding not allowed",
        _ if padding > 0 && needed == 3 => return None,
        _ if padding > needed => "Excess padding not allowed",
        Some(&byte) if !is_digit(byte) => "Only base64 data is allowed",
        Some(_) if padding == needed => "Excess data after padding",
        Some(_) => "Discontinuous padding not allowed",
        None => return None,
    })
}

fn decode(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (mut text, is_strict) = (required_bytes(heap, args[0])?, matches!(args[1], Val::True));
    heap.meter.charge(16 + 2 * text.len() as u64)?;
    let problem = if is_strict { strict_problem(text) } else { None };
    if is_strict {
        text = &text[..text.iter().take_while(|&&byte| is_digit(byte)).count()];
    }
    let mut digits = Buffer::copied(&heap.meter, text)?;
    digits.retain(|&byte| is_digit(byte));
    let after_digits = required_bytes(heap, args[0])?.iter().rev().take_while(|&&byte| !is_digit(byte));
    let padding = after_digits.filter(|&&byte| byte == b'=').count();
    let message = match (problem, digits.len().wrapping_neg() % 4) {
        (Some(problem), _) => problem.to_owned(),
        (None, 3) => format!(
            "Invalid base64-encoded string: number of data characters ({}) cannot be 1 more than a multiple of 4",
            digits.len()
        ),
        (None, needed) if padding < needed => "Incorrect padding".to_owned(),
        (None, _) => {
            let mut data = Buffer::filled(&heap.meter, 0, (digits.len() as u64).div_ceil(4) * 3)?;
            let written = ENGINE.decode_slice(&*digits, &mut data).unwrap_or(0);
            data.truncate(written);
            digits.discard(&heap.meter);
            return heap.new_bytes(data);
        }
    };
    let message = heap.str_of(&message)?;
    Err(heap.throw_native(&ERROR, &[message]))
}

//! The codecs that need no table: UTF-8, UTF-16, UTF-32, ASCII and Latin-1.

mod decode;
mod encode;

use crate::fault::{Fault, Result};
use crate::lang::Exception;
pub(crate) use decode::decode;
pub(crate) use encode::encode;

/// No codec's name is longer.
const MAX_NAME_BYTES: usize = 32;
/// CPython's message shows no more of an unknown handler's name.
const MAX_HANDLER_BYTES: usize = 400;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Codec {
    Utf8,
    Ascii,
    Latin1,
    Utf16(Order),
    Utf32(Order),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Order {
    Little,
    Big,
    /// Little-endian unless a byte order mark says otherwise.
    Marked,
}

impl Codec {
    /// CPython has many more codecs, so an unknown name is a refusal and not a `LookupError`.
    pub fn named(name: &str) -> Result<Codec> {
        let is_plausible = name.len() <= MAX_NAME_BYTES && name.is_ascii();
        let spelled =
            if is_plausible { name.to_ascii_lowercase().replace(['_', ' '], "-") } else { String::new() };
        Ok(match spelled.as_str() {
            "utf-8" | "utf8" | "utf" | "u8" => Codec::Utf8,
            "ascii" | "us-ascii" => Codec::Ascii,
            "latin-1" | "latin1" | "latin" | "l1" | "iso-8859-1" | "iso8859-1" => Codec::Latin1,
            "utf-16" | "utf16" | "u16" => Codec::Utf16(Order::Marked),
            "utf-16-le" | "utf-16le" => Codec::Utf16(Order::Little),
            "utf-16-be" | "utf-16be" => Codec::Utf16(Order::Big),
            "utf-32" | "utf32" | "u32" => Codec::Utf32(Order::Marked),
            "utf-32-le" | "utf-32le" => Codec::Utf32(Order::Little),
            "utf-32-be" | "utf-32be" => Codec::Utf32(Order::Big),
            _ => {
                return Err(Fault::unsupported(
                    "the only encodings are utf-8, utf-16, utf-32, ascii and latin-1",
                ));
            }
        })
    }

    /// The name in an error's message.
    fn name(self) -> &'static str {
        match self {
            Codec::Utf8 => "utf-8",
            Codec::Ascii => "ascii",
            Codec::Latin1 => "latin-1",
            Codec::Utf16(Order::Big) => "utf-16-be",
            Codec::Utf16(_) => "utf-16-le",
            Codec::Utf32(Order::Big) => "utf-32-be",
            Codec::Utf32(_) => "utf-32-le",
        }
    }
}

/// CPython looks a handler up only when it meets an error.
fn unknown_handler(name: &str) -> Fault {
    let shown = String::from_utf8_lossy(&name.as_bytes()[..name.len().min(MAX_HANDLER_BYTES)]);
    Fault::raise(Exception::LookupError, format!("unknown error handler name '{shown}'"))
}

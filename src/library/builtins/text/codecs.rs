//! `str.encode` and `bytes.decode`.

use super::method::str_argument;
use crate::buffer::Text;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Bytes, Heap, Id, Str, Val};
use crate::text::{self, Codec};

/// The `encoding` and `errors` arguments.
pub(in crate::library::builtins) struct Coding<'a> {
    encoding: Option<&'a str>,
    errors: &'a str,
}

impl<'a> Coding<'a> {
    pub fn new(heap: &'a Heap, function: &str, encoding: Option<Val>, errors: Option<Val>) -> Result<Self> {
        let name = |label, value| {
            let name = heap.str(str_argument(heap, function, label, value)?);
            heap.meter.charge(16 + name.len() as u64 / 16)?;
            if name.contains('\0') { Err(Fault::value_error("embedded null character")) } else { Ok(name) }
        };
        let encoding = encoding.map(|value| name("argument 'encoding'", value)).transpose()?;
        Ok(Coding {
            encoding,
            errors: errors.map_or(Ok("strict"), |value| name("argument 'errors'", value))?,
        })
    }

    fn of_method(heap: &'a Heap, function: &'static str, args: &Args) -> Result<Self> {
        let [encoding, errors] = args.all();
        Coding::new(heap, function, encoding, errors)
    }

    fn codec(&self) -> Result<Codec> {
        self.encoding.map_or(Ok(Codec::Utf8), Codec::named)
    }

    pub fn encode(&self, heap: &Heap, text: Id<Str>) -> Result<Bytes> {
        text::encode(&heap.meter, heap.str(text), self.codec()?, self.errors)
    }

    pub fn decode(&self, heap: &Heap, bytes: Id<Bytes>) -> Result<Text> {
        text::decode(&heap.meter, &heap[bytes], self.codec()?, self.errors)
    }
}

pub(super) fn encode(heap: &mut Heap, text: Id<Str>, args: &Args) -> Result<Val> {
    let encoded = Coding::of_method(heap, "encode", args)?.encode(heap, text)?;
    heap.new_bytes(encoded)
}

pub(super) fn decode(heap: &mut Heap, bytes: Id<Bytes>, args: &Args) -> Result<Val> {
    let decoded = Coding::of_method(heap, "decode", args)?.decode(heap, bytes)?;
    heap.new_str(decoded)
}

//! `chr`, `ord`, `format` and `str`.

use super::codecs::Coding;
use super::method::str_argument;
use crate::call::arguments;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, Signature, Step, Val};
use crate::ops;
use crate::ops::format::{Textual, character, field};

pub(super) fn chr(heap: &mut Heap, args: &Args) -> Result<Val> {
    let code = args[0];
    let code = if code.is_int() { code } else { Val::Int(ops::index(heap, code)?) };
    heap.new_char(character(code)?.ok_or_else(|| Fault::value_error("chr() arg not in range(0x110000)"))?)
}

pub(super) fn ord(heap: &mut Heap, args: &Args) -> Result<Val> {
    let value = args[0];
    if let Some(c) = <str>::single_character(heap, value).or_else(|| <[u8]>::single_character(heap, value)) {
        return Ok(Val::Int(u32::from(c).into()));
    }
    let length = match value {
        Val::Str(id) => heap.char_count(id),
        Val::Bytes(id) => heap[id].len(),
        _ => {
            let class = heap.type_name(value);
            return Err(Fault::type_error(format!("ord() expected string of length 1, but {class} found")));
        }
    };
    Err(Fault::type_error(format!("ord() expected a character, but string of length {length} found")))
}

pub(super) fn format(heap: &mut Heap, args: &Args) -> Result<Step> {
    let [value, spec] = args.all();
    let spec = spec.map(|spec| str_argument(heap, "format", "argument 2", spec)).transpose()?;
    field(heap, value.unwrap_or_default(), None, spec)
}

pub(super) fn str(heap: &mut Heap, args: &Args) -> Result<Step> {
    const SIGNATURE: Signature = Signature::parse("(object=, encoding=, errors=)").1;
    let [object, encoding, errors] = arguments::bind_two_ways(heap, args, &SIGNATURE)?;
    if let (Some(object), None, None) = (object, encoding, errors) {
        return ops::begin_str(heap, object);
    }
    // With only positional arguments, CPython names the class of `None` and not the value.
    let first_wrong = [("encoding", encoding), ("errors", errors)]
        .into_iter()
        .find(|(_, value)| !matches!(value, None | Some(Val::Str(_))));
    if let (Some((name, Some(Val::None))), []) = (first_wrong, args.keywords) {
        return Err(Fault::type_error(format!("str() argument '{name}' must be str, not NoneType")));
    }
    let coding = Coding::new(heap, "str", encoding, errors)?;
    match object.map(|object| heap.plain(object)) {
        None => heap.str_of(""),
        Some(Val::Bytes(id)) => heap.new_str(coding.decode(heap, id)?),
        Some(Val::Str(_)) => Err(Fault::type_error("decoding str is not supported")),
        Some(other) => Err(Fault::type_error(format!(
            "decoding to str: need a bytes-like object, {} found",
            heap.type_name(other)
        ))),
    }
    .map(Step::Value)
}

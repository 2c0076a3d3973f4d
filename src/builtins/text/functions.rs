//! `chr`, `ord`, `format` and `str`.

use super::call::str_argument;
use super::codecs::Coding;
use crate::builtins::{Args, Parameters};
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Val};
use crate::ops;
use crate::ops::format::{Textual, character, field};

const STR: Parameters<3> =
    Parameters { function: "str", names: ["object", "encoding", "errors"], required: 0, positional: 3 };

pub(crate) fn chr(heap: &mut Heap, args: Args) -> Result<Val> {
    let code = args.one("chr")?;
    let code = if code.is_int() { code } else { Val::Int(ops::index(heap, code)?) };
    heap.new_char(character(code)?.ok_or_else(|| Fault::value_error("chr() arg not in range(0x110000)"))?)
}

pub(crate) fn ord(heap: &mut Heap, args: Args) -> Result<Val> {
    let value = args.one("ord")?;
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

pub(crate) fn format(heap: &mut Heap, args: Args) -> Result<Val> {
    let [value, spec] = args.up_to("format", 1)?;
    let spec = spec.map(|spec| str_argument(heap, "format", "argument 2", spec)).transpose()?;
    field(heap, value.unwrap_or_default(), None, spec)
}

pub(crate) fn str(heap: &mut Heap, args: Args) -> Result<Val> {
    let [object, encoding, errors] =
        if args.keywords.is_empty() { args.up_to("str", 0)? } else { args.bind(heap, &STR)? };
    // With only positional arguments, CPython names the class of `None` and not the value.
    let first_wrong = [("encoding", encoding), ("errors", errors)]
        .into_iter()
        .find(|(_, value)| !matches!(value, None | Some(Val::Str(_))));
    if let (Some((name, Some(Val::None))), []) = (first_wrong, args.keywords) {
        return Err(Fault::type_error(format!("str() argument '{name}' must be str, not NoneType")));
    }
    let coding = Coding::new(heap, "str", encoding, errors)?;
    match object {
        None => heap.str_of(""),
        Some(object) if encoding.is_none() && errors.is_none() => field(heap, object, None, None),
        Some(Val::Bytes(id)) => heap.new_str(coding.decode(heap, id)?),
        Some(Val::Str(_)) => Err(Fault::type_error("decoding str is not supported")),
        Some(other) => Err(Fault::type_error(format!(
            "decoding to str: need a bytes-like object, {} found",
            heap.type_name(other)
        ))),
    }
}

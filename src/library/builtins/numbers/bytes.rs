//! `int.to_bytes` and `int.from_bytes`.

use super::integer;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, Step, Val, classes};
use crate::library::builtins::bytearray::of_items;
use crate::num::int;
use crate::ops;

pub(super) fn to_bytes(heap: &mut Heap, args: &Args) -> Result<Val> {
    let [length, order, signed] = args.all();
    let (value, is_signed) = (args.this, is_set(heap, signed)?);
    let length = i64::try_from(&*integer(heap, length.unwrap_or(Val::Int(1)))?)
        .map_err(|_| Fault::overflow("Python int too large to convert to C ssize_t"))?;
    let big_endian = is_big_endian(heap, "to_bytes", order)?;
    let length = length.try_into().map_err(|_| Fault::value_error("length argument must be non-negative"))?;
    let mut bytes = int::to_bytes(&heap.meter, &*integer(heap, value)?, length, is_signed)?;
    if big_endian {
        bytes.reverse();
    }
    heap.new_bytes(bytes)
}

pub(super) fn from_bytes(heap: &mut Heap, args: &Args) -> Result<Step> {
    let [source, order, signed] = args.all();
    let is_signed = is_set(heap, signed)?;
    let big_endian = is_big_endian(heap, "from_bytes", order)?;
    let mut bytes = of_items(heap, source.unwrap_or_default(), "bytes")?;
    if big_endian {
        bytes.reverse();
    }
    let value = int::from_bytes(&heap.meter, &bytes, is_signed)?;
    bytes.discard(&heap.meter);
    let value = heap.new_int(value)?;
    if args.receiver.is_identical(Val::NativeClass(&classes::INT)) {
        Ok(value.into())
    } else {
        ops::call(heap, args.receiver, &[value])
    }
}

fn is_set(heap: &mut Heap, flag: Option<Val>) -> Result<bool> {
    ops::truth(heap, flag.unwrap_or(Val::None))
}

fn is_big_endian(heap: &Heap, function: &str, order: Option<Val>) -> Result<bool> {
    match order {
        None => Ok(true),
        Some(Val::Str(id)) => match heap.str(id) {
            "big" => Ok(true),
            "little" => Ok(false),
            _ => Err(Fault::value_error("byteorder must be either 'little' or 'big'")),
        },
        Some(other) => {
            let name = if matches!(other, Val::None) { "None" } else { heap.type_name(other) };
            Err(Fault::type_error(format!("{function}() argument 'byteorder' must be str, not {name}")))
        }
    }
}

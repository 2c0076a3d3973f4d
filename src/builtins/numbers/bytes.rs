//! `int.to_bytes` and `int.from_bytes`.

use num_traits::Zero;

use super::{clamped, integer};
use crate::builtins::{Args, Parameters};
use crate::fault::{Fault, Result};
use crate::heap::{Bytes, Heap, Val};
use crate::lang::Exception;
use crate::num::int;
use crate::ops;

pub(super) fn to_bytes(heap: &mut Heap, value: Val, args: Args) -> Result<Val> {
    let names = ["length", "byteorder", "signed"];
    let parameters = Parameters { function: "to_bytes", names, required: 0, positional: 2 };
    let [length, order, signed] = args.bind(heap, &parameters)?;
    let length = i64::try_from(&*integer(heap, length.unwrap_or(Val::Int(1)))?)
        .map_err(|_| Fault::overflow("Python int too large to convert to C ssize_t"))?;
    let big_endian = is_big_endian(heap, "to_bytes", order)?;
    let length = length.try_into().map_err(|_| Fault::value_error("length argument must be non-negative"))?;
    let mut bytes = int::to_bytes(&heap.meter, &*integer(heap, value)?, length, is_set(heap, signed))?;
    if big_endian {
        bytes.reverse();
    }
    heap.new_bytes(bytes)
}

pub(super) fn from_bytes(heap: &mut Heap, as_bool: bool, args: Args) -> Result<Val> {
    let names = ["bytes", "byteorder", "signed"];
    let parameters = Parameters { function: "from_bytes", names, required: 1, positional: 2 };
    let [source, order, signed] = args.bind(heap, &parameters)?;
    let big_endian = is_big_endian(heap, "from_bytes", order)?;
    let mut bytes = collect_bytes(heap, source.unwrap_or_default())?;
    if big_endian {
        bytes.reverse();
    }
    let value = int::from_bytes(&heap.meter, &bytes, is_set(heap, signed))?;
    bytes.discard(&heap.meter);
    if as_bool { Ok(Val::Bool(!value.is_zero())) } else { heap.new_int(value) }
}

fn is_set(heap: &Heap, flag: Option<Val>) -> bool {
    flag.is_some_and(|flag| ops::truth(heap, flag))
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

/// A copy of a bytes, or of an iterable of ints.
fn collect_bytes(heap: &mut Heap, source: Val) -> Result<Bytes> {
    let name = heap.type_name(source);
    let inconvertible = || Fault::type_error(format!("cannot convert '{name}' object to bytes"));
    let items = match source {
        Val::Bytes(id) => return Bytes::copied(&heap.meter, &heap[id]),
        Val::Str(_) => return Err(inconvertible()),
        _ => ops::items(heap, source)
            .map_err(|fault| if fault.is(Exception::TypeError) { inconvertible() } else { fault })?,
    };
    heap.meter.charge(2 * heap[items].len() as u64)?;
    let mut bytes = Bytes::default();
    for &item in heap[items].iter() {
        let byte = u8::try_from(clamped(heap, item)?);
        bytes.push(&heap.meter, byte.map_err(|_| Fault::value_error("bytes must be in range(0, 256)"))?)?;
    }
    Ok(bytes)
}

//! What `bytes(…)` and `bytearray(…)` make of their arguments.

use crate::fault::{Fault, Result};
use crate::heap::{Args, Bytes, Heap, Val};
use crate::lang::Special;
use crate::library::builtins::text::Coding;
use crate::ops;

pub(in crate::library::builtins) fn new_bytes(heap: &mut Heap, args: &Args) -> Result<Val> {
    if let [Some(source), None, None] = args.all()
        && let Some(step) = ops::call_special(heap, source, Special::Bytes, &[])?
    {
        let given = ops::settle(heap, step)?;
        if heap.is_instance(given, &crate::heap::classes::BYTES) {
            return Ok(heap.plain(given));
        }
        return Err(Fault::type_error(format!(
            "__bytes__ returned non-bytes (type {})",
            heap.type_name(given)
        )));
    }
    contents(heap, args, "bytes").and_then(|bytes| heap.new_bytes(bytes))
}

pub(super) fn contents(heap: &mut Heap, args: &Args, class: &str) -> Result<Bytes> {
    let [source, encoding, errors] = args.all();
    let coding = Coding::new(heap, class, encoding, errors)?;
    let complaint = match (source.and_then(|source| heap.plain(source).as_str()), encoding, errors) {
        (Some(text), Some(_), _) => return coding.encode(heap, text),
        (Some(_), None, _) => "string argument without an encoding",
        (None, Some(_), _) => "encoding without a string argument",
        (None, None, Some(_)) => "errors without a string argument",
        (None, None, None) => {
            return source.map_or(Ok(Bytes::default()), |source| of_value(heap, source, class));
        }
    };
    Err(Fault::type_error(complaint))
}

fn of_value(heap: &mut Heap, source: Val, class: &str) -> Result<Bytes> {
    let count = ops::to_index(heap, source)?;
    match count.small_int().map(u64::try_from) {
        Some(Ok(count)) => Bytes::filled(&heap.meter, 0, count),
        Some(Err(_)) => Err(Fault::value_error("negative count")),
        None if count.is_int() => Err(super::edit::too_large(crate::lang::Exception::OverflowError)),
        None => of_items(heap, source, class),
    }
}

/// A copy of a bytes, or of an iterable of ints.
pub(in crate::library::builtins) fn of_items(heap: &mut Heap, source: Val, class: &str) -> Result<Bytes> {
    let items = match heap.plain(source) {
        _ if let Some(bytes) = heap.bytes_like(source) => return Bytes::copied(&heap.meter, bytes),
        plain if plain.as_str().is_none() && ops::is_iterable(heap, source)? => ops::items(heap, source)?,
        _ => {
            return Err(Fault::type_error(format!(
                "cannot convert '{}' object to {class}",
                heap.type_name(source)
            )));
        }
    };
    let mut bytes = Bytes::with_capacity(&heap.meter, heap[items].len() as u64)?;
    // An item's `__index__` may change the list.
    while let Some(&item) = heap[items].get(bytes.len()) {
        heap.meter.charge(2)?;
        let byte = byte(heap, item, if class == "bytes" { "bytes" } else { "byte" })?;
        bytes.push(&heap.meter, byte)?;
    }
    Ok(bytes)
}

/// `noun` is what the message calls it.
#[inline]
pub(super) fn byte(heap: &mut Heap, item: Val, noun: &str) -> Result<u8> {
    let code = match ops::to_index(heap, item)? {
        Val::BigInt(_) => -1,
        Val::Int(code) => code,
        other => ops::index(heap, if other.is_int() { other } else { item })?,
    };
    u8::try_from(code).map_err(|_| Fault::value_error(format!("{noun} must be in range(0, 256)")))
}

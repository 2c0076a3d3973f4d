//! Truth, length, and use as a number.

use num_bigint::Sign;

use super::special::{Handler, call_special, handler, invoke, settle};
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Step, Val};
use crate::lang::Special;

/// `bool(value)`, unless a special method decides it.
#[inline]
pub(crate) fn inline_truth(heap: &Heap, value: Val) -> Option<bool> {
    Some(match value {
        Val::False => false,
        Val::True => true,
        Val::None => false,
        Val::Int(value) => value != 0,
        Val::Float(value) => value.get() != 0.0,
        Val::Complex(id) => heap[id].re != 0.0 || heap[id].im != 0.0,
        _ if value.has_protocol() => return None,
        _ => inline_length(heap, value) != Some(0),
    })
}

/// `bool(value)`.
#[inline]
pub(crate) fn truth(heap: &mut Heap, value: Val) -> Result<bool> {
    inline_truth(heap, value).map_or_else(|| ask_truth(heap, value), Ok)
}

fn ask_truth(heap: &mut Heap, value: Val) -> Result<bool> {
    match handler(heap, value, Special::Bool)? {
        Handler::Inline(plain) => Ok(inline_truth(heap, plain).unwrap_or(true)),
        Handler::Missing => Ok(length(heap, value)? != Some(0)),
        Handler::Method(method) => {
            match invoke(heap, method, value, &[]).and_then(|step| settle(heap, step))? {
                Val::False => Ok(false),
                Val::True => Ok(true),
                other => Err(Fault::type_error(format!(
                    "__bool__ should return bool, returned {}",
                    heap.type_name(other)
                ))),
            }
        }
    }
}

/// The length of a core container.
#[inline]
pub(crate) fn inline_length(heap: &Heap, value: Val) -> Option<usize> {
    match value {
        Val::Str(id) => Some(heap.char_count(id)),
        Val::Bytes(id) => Some(heap[id].len()),
        Val::List(id) | Val::Tuple(id) => Some(heap[id].len()),
        Val::Dict(id) => Some(heap[id].len()),
        Val::Set(id) | Val::FrozenSet(id) => Some(heap[id].len()),
        _ => None,
    }
}

/// `len(value)`, if it has one.
#[inline]
pub(crate) fn begin_len(heap: &mut Heap, value: Val) -> Result<Option<Step>> {
    let method = match handler(heap, value, Special::Len)? {
        Handler::Inline(plain) => return Ok(inline_length(heap, plain).map(|len| Val::count(len).into())),
        Handler::Missing => return Ok(None),
        Handler::Method(method) => method,
    };
    let checked =
        invoke(heap, method, value, &[])?.then(heap, [], |heap, [], len| match to_index(heap, len)? {
            Val::BigInt(id) if heap[id].sign() == Sign::Plus => {
                Err(Fault::overflow("cannot fit 'int' into an index-sized integer"))
            }
            Val::BigInt(_) | Val::Int(..0) => Err(Fault::value_error("__len__() should return >= 0")),
            len => index(heap, len).map(Step::from),
        });
    checked.map(Some)
}

/// `len(value)`, if it has one.
pub(crate) fn length(heap: &mut Heap, value: Val) -> Result<Option<u64>> {
    let len = begin_len(heap, value)?.map(|step| settle(heap, step)).transpose()?;
    Ok(len.and_then(Val::small_int).map(i64::unsigned_abs))
}

/// The int that a value stands for, by `__index__`. A value that stands for none is returned as it is.
#[inline]
pub(crate) fn to_index(heap: &mut Heap, value: Val) -> Result<Val> {
    if !value.has_protocol() || heap.plain(value).is_int() {
        return Ok(heap.plain(value));
    }
    let Some(step) = call_special(heap, value, Special::Index, &[])? else { return Ok(value) };
    match settle(heap, step)? {
        int if heap.plain(int).is_int() => Ok(heap.plain(int)),
        other => {
            Err(Fault::type_error(format!("__index__ returned non-int (type {})", heap.type_name(other))))
        }
    }
}

/// The float or int that a value stands for. A value that stands for none is returned as it is.
#[inline]
pub(crate) fn to_real(heap: &mut Heap, value: Val) -> Result<Val> {
    match handler(heap, value, Special::Float)? {
        Handler::Inline(plain) => Ok(plain),
        Handler::Missing => to_index(heap, value),
        Handler::Method(method) => {
            match invoke(heap, method, value, &[]).and_then(|step| settle(heap, step))? {
                real if matches!(heap.plain(real), Val::Float(_)) => Ok(heap.plain(real)),
                other => {
                    let (class, given) = (heap.type_name(value), heap.type_name(other));
                    Err(Fault::type_error(format!("{class}.__float__ returned non-float (type {given})")))
                }
            }
        }
    }
}

/// An int argument that CPython holds in an `ssize_t`. It calls no `__index__`: see [`to_index`].
#[inline]
pub(crate) fn index(heap: &Heap, value: Val) -> Result<i64> {
    let plain = heap.plain(value);
    plain.small_int().ok_or_else(|| match plain {
        Val::BigInt(_) => Fault::overflow("Python int too large to convert to C ssize_t"),
        _ => Fault::type_error(format!(
            "'{}' object cannot be interpreted as an integer",
            heap.type_name(value)
        )),
    })
}

/// One bound of a slice, clamped to 64 bits.
pub(crate) fn slice_bound(heap: &Heap, value: Val) -> Result<Option<i64>> {
    match value {
        Val::None => Ok(None),
        Val::False | Val::True | Val::Int(_) => Ok(value.small_int()),
        Val::BigInt(id) => Ok(Some(if heap[id].sign() == Sign::Minus { i64::MIN } else { i64::MAX })),
        _ => Err(Fault::type_error("slice indices must be integers or None or have an __index__ method")),
    }
}

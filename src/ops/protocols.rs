//! Truth, length, and use as an integer.

use num_bigint::Sign;

use crate::fault::{Fault, Result};
use crate::heap::{Heap, Range, Val};

/// `bool(value)`.
#[inline]
pub(crate) fn truth(heap: &Heap, value: Val) -> bool {
    match value {
        Val::Bool(value) => value,
        Val::None => false,
        Val::Int(value) => value != 0,
        Val::Float(value) => value != 0.0,
        Val::Complex(id) => heap[id].re != 0.0 || heap[id].im != 0.0,
        Val::Range(id) => !heap[id].is_empty(),
        _ => length(heap, value) != Some(0),
    }
}

/// `len(value)`, if it has one.
#[inline]
pub(crate) fn length(heap: &Heap, value: Val) -> Option<i128> {
    let len = match value {
        Val::Str(id) => heap.char_count(id),
        Val::Bytes(id) => heap[id].len(),
        Val::List(id) | Val::Tuple(id) => heap[id].len(),
        Val::Dict(id) => heap[id].len(),
        Val::View(_, id) => heap[heap[id]].len(),
        Val::Set(id) | Val::FrozenSet(id) => heap[id].len(),
        Val::Range(id) => return Some(heap[id].len()),
        _ => return None,
    };
    Some(len as i128)
}

/// An int argument that CPython holds in an `ssize_t`.
pub(crate) fn index(heap: &Heap, value: Val) -> Result<i64> {
    value.small_int().ok_or_else(|| match value {
        Val::BigInt(_) => Fault::overflow("Python int too large to convert to C ssize_t"),
        _ => not_an_integer(heap, value),
    })
}

/// An int as a field of a range.
pub(crate) fn wide_index(heap: &Heap, value: Val) -> Result<i128> {
    let wide = match value {
        Val::BigInt(id) => i128::try_from(&heap[id]).ok(),
        _ => Some(index(heap, value)?.into()),
    };
    within_range_bound(wide)
}

pub(super) fn within_range_bound(field: Option<i128>) -> Result<i128> {
    field
        .filter(|field| (-Range::BOUND..=Range::BOUND).contains(field))
        .ok_or_else(|| Fault::unsupported("a range beyond 2 ** 124 is not supported"))
}

/// One bound of a slice, clamped to 64 bits.
pub(crate) fn slice_bound(heap: &Heap, value: Val) -> Result<Option<i64>> {
    match value {
        Val::None => Ok(None),
        Val::Bool(_) | Val::Int(_) => Ok(value.small_int()),
        Val::BigInt(id) => Ok(Some(if heap[id].sign() == Sign::Minus { i64::MIN } else { i64::MAX })),
        _ => Err(Fault::type_error("slice indices must be integers or None or have an __index__ method")),
    }
}

fn not_an_integer(heap: &Heap, value: Val) -> Fault {
    Fault::type_error(format!("'{}' object cannot be interpreted as an integer", heap.type_name(value)))
}

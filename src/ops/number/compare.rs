//! Equality, order and hashes of numbers. None of them rounds.

use std::cmp::Ordering;

use super::as_int;
use crate::fault::Result;
use crate::heap::{Heap, Val};
use crate::num::{self, float, int};

/// `left == right` for two numbers, exactly.
pub(crate) fn equal(heap: &Heap, left: Val, right: Val) -> Result<bool> {
    let parts = |number| match number {
        Val::Complex(id) => (Val::float(heap[id].re), heap[id].im),
        real => (real, 0.0),
    };
    let (left, right) = (parts(left), parts(right));
    Ok(left.1 == right.1 && order(heap, left.0, right.0)? == Some(Ordering::Equal))
}

/// The exact order of two numbers that are not complex; `None` if either is a NaN.
pub(crate) fn order(heap: &Heap, left: Val, right: Val) -> Result<Option<Ordering>> {
    if let Some((left, right)) = left.small_int().zip(right.small_int()) {
        return Ok(Some(left.cmp(&right)));
    }
    match (left, right) {
        (Val::Float(left), Val::Float(right)) => Ok(left.get().partial_cmp(&right.get())),
        (_, Val::Float(right)) => order_int_and_float(heap, left, right.get()),
        (Val::Float(left), _) => Ok(order_int_and_float(heap, right, left.get())?.map(Ordering::reverse)),
        _ => {
            let ints = as_int(heap, left).zip(as_int(heap, right));
            ints.map(|(left, right)| int::compare(&heap.meter, &left, &right)).transpose()
        }
    }
}

fn order_int_and_float(heap: &Heap, left: Val, right: f64) -> Result<Option<Ordering>> {
    match left {
        Val::BigInt(id) => int::order_float(&heap.meter, &heap[id], right),
        _ => Ok(left.small_int().and_then(|left| float::order_i64(left, right))),
    }
}

/// CPython's 64-bit hash of a number. A NaN's depends on its payload.
#[inline]
pub(crate) fn hash(heap: &Heap, number: Val) -> Result<i64> {
    Ok(match number {
        Val::BigInt(id) => num::hash::of_int(&heap.meter, &heap[id])?,
        Val::Float(value) => num::hash::of_float(value.get()),
        Val::Complex(id) => num::hash::of_complex(heap[id], id.slot()),
        _ => number.small_int().map_or(0, num::hash::of_i64),
    })
}

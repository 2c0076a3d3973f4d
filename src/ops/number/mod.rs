//! Operators on numbers.
#![allow(unused_variables)]

use std::cmp::Ordering;

use num_bigint::BigInt;

use crate::buffer::Text;
use crate::builtins::Args;
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Id, Str, Val};
use crate::lang::{BinaryOp, Builtin, Conversion, MathFunction, Method, Type, UnaryOp};
use crate::meter::Meter;

/// `left op right`, or `None` if either is not a number or CPython has no such operator for them.
pub(crate) fn binary(heap: &mut Heap, op: BinaryOp, left: Val, right: Val) -> Result<Option<Val>> {
    Err(Fault::unsupported("not built yet"))
}

/// `+`, `-` or `~`, or `None` if the operand has no such operator.
pub(crate) fn unary(heap: &mut Heap, op: UnaryOp, operand: Val) -> Result<Option<Val>> {
    Err(Fault::unsupported("not built yet"))
}

/// `left == right` for two numbers, exactly.
pub(crate) fn equal(heap: &Heap, left: Val, right: Val) -> Result<bool> {
    Err(Fault::unsupported("not built yet"))
}

/// The exact order of two numbers that are not complex; `None` if either is a NaN.
pub(crate) fn order(heap: &Heap, left: Val, right: Val) -> Result<Option<Ordering>> {
    Err(Fault::unsupported("not built yet"))
}

/// CPython's 64-bit hash of a number. A NaN's depends on its payload.
pub(crate) fn hash(heap: &Heap, number: Val) -> Result<i64> {
    Err(Fault::unsupported("not built yet"))
}

/// A bool, int or float as a float ("int too large to convert to float"), or `None` for any other type.
pub(crate) fn to_float(heap: &Heap, value: Val) -> Result<Option<f64>> {
    Err(Fault::unsupported("not built yet"))
}

/// Appends `repr(number)`, under `int_digits`.
pub(crate) fn push_repr(heap: &Heap, out: &mut Text, number: Val) -> Result<()> {
    Err(Fault::unsupported("not built yet"))
}

/// Pays for turning an int into decimal text, and returns at least its length, sign included, and at most
/// one more. Past `int_digits` it raises CPython's `ValueError`, and charges little.
pub(crate) fn charge_decimal(meter: &Meter, value: &BigInt) -> Result<u64> {
    Err(Fault::unsupported("not built yet"))
}

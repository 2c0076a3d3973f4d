//! Operators on numbers.

mod compare;
mod convert;
mod inexact;
mod integer;

use num_bigint::BigInt;

use crate::fault::Result;
use crate::heap::{Heap, Val};
use crate::lang::{BinaryOp, UnaryOp};
pub(crate) use crate::num::charge_decimal;
use crate::num::{float, int};
pub(crate) use compare::{equal, hash, order};
pub(crate) use convert::{as_int, ascii, integer_ratio, push_repr, to_complex, to_float, truncate};

/// `left op right`, or `None` if either is not a number or CPython has no such operator for them.
#[inline]
pub(crate) fn binary(heap: &mut Heap, op: BinaryOp, left: Val, right: Val) -> Result<Option<Val>> {
    if left.is_int() && right.is_int() {
        integer::binary(heap, op, left, right)
    } else if !left.is_number() || !right.is_number() {
        Ok(None)
    } else if matches!(left, Val::Complex(_)) || matches!(right, Val::Complex(_)) {
        inexact::complex_binary(heap, op, left, right)
    } else {
        inexact::float_binary(heap, op, left, right)
    }
}

/// `divmod(left, right)`, or `None` unless both are real numbers.
pub(crate) fn div_mod(heap: &mut Heap, left: Val, right: Val) -> Result<Option<[Val; 2]>> {
    heap.meter.charge(4)?;
    if let Some((left, right)) = left.small_int().zip(right.small_int())
        && let Some(pair) = integer::small_div_mod(left, right)
    {
        return Ok(Some(pair.map(Val::Int)));
    }
    if let Some((left, right)) = as_int(heap, left).zip(as_int(heap, right)) {
        let (quotient, remainder) = int::div_mod(&heap.meter, &left, &right)?;
        return Ok(Some([heap.new_int(quotient)?, heap.new_int(remainder)?]));
    }
    let Some((left, right)) = convert::to_floats(heap, left, right)? else { return Ok(None) };
    let (quotient, remainder) = float::div_mod(&heap.meter, left, right, "float divmod()")?;
    Ok(Some([heap.new_float(quotient), heap.new_float(remainder)]))
}

/// `+`, `-` or `~`, or `None` if the operand has no such operator.
pub(crate) fn unary(heap: &mut Heap, op: UnaryOp, operand: Val) -> Result<Option<Val>> {
    let operand = operand.small_int().map_or(operand, Val::Int);
    Ok(Some(match (op, operand) {
        (UnaryOp::Plus, _) if operand.is_number() => operand,
        (UnaryOp::Minus, Val::Int(value)) => heap.new_i128(-i128::from(value))?,
        (UnaryOp::Minus, Val::BigInt(id)) => heap.new_int(-int::copy(&heap.meter, &heap[id])?)?,
        (UnaryOp::Minus, Val::Float(value)) => heap.new_float(-value.get()),
        (UnaryOp::Minus, Val::Complex(id)) => heap.new_complex(-heap[id])?,
        (UnaryOp::Invert, Val::Int(value)) => Val::Int(!value),
        (UnaryOp::Invert, Val::BigInt(id)) => {
            heap.new_int(int::sub(&heap.meter, &BigInt::from(-1), &heap[id])?)?
        }
        _ => return Ok(None),
    }))
}

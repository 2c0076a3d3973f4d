//! Binary operators on two ints.

use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use super::{as_int, inexact};
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Id, Val};
use crate::lang::BinaryOp;
use crate::num::int;
use crate::profile::HAS_PROGRAMS;

pub(super) fn binary(heap: &mut Heap, op: BinaryOp, left: Val, right: Val) -> Result<Option<Val>> {
    if let Some((a, b)) = left.small_int().zip(right.small_int()) {
        if op == BinaryOp::Div {
            heap.meter.charge(4)?;
            return Ok(Some(heap.new_float(int::ratio_i64(a, b)?)));
        }
        if let Some(result) = small_binary(op, a, b) {
            heap.meter.charge(2)?;
            let is_logical = matches!(op, BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor)
                && matches!((left, right), (Val::False | Val::True, Val::False | Val::True));
            return Ok(Some(if is_logical { Val::bool(result != 0) } else { Val::Int(result) }));
        }
    }
    match on_wide_ints(heap, op, left, right)? {
        None if let (BinaryOp::Add, Val::BigInt(a), Val::BigInt(b)) = (op, left, right) => {
            big_sum(heap, a, b).map(Some)
        }
        None => big_binary(heap, op, left, right),
        result => Ok(result),
    }
}

/// `left op right`, for ints other than bools, if they and the result fit 128 bits.
#[inline(always)]
fn on_wide_ints(heap: &mut Heap, op: BinaryOp, left: Val, right: Val) -> Result<Option<Val>> {
    let Some(result) = wide(heap, left).and_then(|left| wide_binary(op, left, wide(heap, right)?)) else {
        return Ok(None);
    };
    heap.meter.charge(if matches!(op, BinaryOp::FloorDiv | BinaryOp::Mod) { 8 } else { 4 })?;
    heap.new_i128(result).map(Some)
}

#[inline(always)]
fn wide(heap: &Heap, int: Val) -> Option<i128> {
    match int {
        Val::Int(small) => Some(small.into()),
        Val::BigInt(id) => {
            let mut words = heap[id].iter_u64_digits();
            let size = (words.len() <= 2)
                .then(|| [words.next(), words.next()].map(|word| u128::from(word.unwrap_or(0))))?;
            i128::try_from(size[0] | size[1] << 64)
                .ok()
                .map(|size| if heap[id].is_negative() { -size } else { size })
        }
        _ => None,
    }
}

/// The result, where it is an int that fits 128 bits and is quick to find.
#[inline(always)]
fn wide_binary(op: BinaryOp, left: i128, right: i128) -> Option<i128> {
    match op {
        BinaryOp::Add => left.checked_add(right),
        BinaryOp::Sub => left.checked_sub(right),
        BinaryOp::Mul => left.checked_mul(right),
        BinaryOp::FloorDiv if right > 0 => Some(left.div_euclid(right)),
        BinaryOp::Mod if right > 0 && right.count_ones() == 1 => Some(left & (right - 1)),
        BinaryOp::Mod if right > 0 => Some(left.rem_euclid(right)),
        BinaryOp::Pow if left == 2 && (0..127).contains(&right) => Some(1 << right),
        BinaryOp::Pow if (0..64).contains(&right) => left.checked_pow(right as u32),
        BinaryOp::LShift if (0..128).contains(&right) => {
            Some(left << right).filter(|shifted| shifted >> right == left)
        }
        BinaryOp::RShift if right >= 0 => Some(left >> right.min(127)),
        BinaryOp::BitAnd => Some(left & right),
        BinaryOp::BitOr => Some(left | right),
        BinaryOp::BitXor => Some(left ^ right),
        _ => None,
    }
}

/// The result, where it is an int that fits 64 bits.
fn small_binary(op: BinaryOp, left: i64, right: i64) -> Option<i64> {
    match op {
        BinaryOp::Add => left.checked_add(right),
        BinaryOp::Sub => left.checked_sub(right),
        BinaryOp::Mul => left.checked_mul(right),
        BinaryOp::Div | BinaryOp::MatMul => None,
        BinaryOp::FloorDiv => small_div_mod(left, right).map(|[quotient, _]| quotient),
        BinaryOp::Mod => small_div_mod(left, right).map(|[_, remainder]| remainder),
        BinaryOp::Pow if (0..64).contains(&right) => left.checked_pow(right as u32),
        BinaryOp::LShift if (0..64).contains(&right) => (i128::from(left) << right).try_into().ok(),
        BinaryOp::RShift if right >= 0 => Some(left >> right.min(63)),
        BinaryOp::Pow | BinaryOp::LShift | BinaryOp::RShift => None,
        BinaryOp::BitAnd => Some(left & right),
        BinaryOp::BitOr => Some(left | right),
        BinaryOp::BitXor => Some(left ^ right),
    }
}

/// `divmod`, unless the divisor is zero or the quotient overflows.
pub(super) fn small_div_mod(dividend: i64, divisor: i64) -> Option<[i64; 2]> {
    let (quotient, remainder) = (dividend.checked_div(divisor)?, dividend % divisor);
    let rounded_up = remainder != 0 && (remainder < 0) != (divisor < 0);
    Some(if rounded_up { [quotient - 1, remainder + divisor] } else { [quotient, remainder] })
}

/// The usual use of long ints, where the work around the addition would take longer than it does.
#[inline(never)]
fn big_sum(heap: &mut Heap, left: Id<BigInt>, right: Id<BigInt>) -> Result<Val> {
    let (left, right) = (&heap[left], &heap[right]);
    let words = left.iter_u64_digits().len().max(right.iter_u64_digits().len()) as u64;
    int::charge_sum(&heap.meter, words)?;
    heap.new_fitted_int(left + right, words)
}

#[inline(never)]
fn big_binary(heap: &mut Heap, op: BinaryOp, left: Val, right: Val) -> Result<Option<Val>> {
    heap.meter.charge(4)?;
    let Some((a, b)) = as_int(heap, left).zip(as_int(heap, right)) else { return Ok(None) };
    let (meter, a, b): (_, &BigInt, &BigInt) = (&heap.meter, &a, &b);
    let result = match op {
        BinaryOp::Add => int::add(meter, a, b)?,
        BinaryOp::Sub => int::sub(meter, a, b)?,
        BinaryOp::Mul => int::mul(meter, a, b)?,
        BinaryOp::Div => return Ok(Some(heap.new_float(int::ratio(meter, a, b)?))),
        BinaryOp::FloorDiv => int::div_mod(meter, a, b)?.0,
        BinaryOp::Mod if b.is_zero() => return Err(Fault::zero_division("integer modulo by zero")),
        BinaryOp::Mod => int::div_mod(meter, a, b)?.1,
        BinaryOp::Pow if b.is_negative() => return inexact::float_binary(heap, op, left, right),
        BinaryOp::Pow => int::pow(meter, a, b)?,
        _ if !HAS_PROGRAMS => return Ok(None),
        BinaryOp::LShift => int::shift_left(meter, a, b)?,
        BinaryOp::RShift => int::shift_right(meter, a, b)?,
        BinaryOp::MatMul => return Ok(None),
        BinaryOp::BitAnd => int::bitwise(meter, a, b, |a, b| a & b)?,
        BinaryOp::BitOr => int::bitwise(meter, a, b, |a, b| a | b)?,
        BinaryOp::BitXor => int::bitwise(meter, a, b, |a, b| a ^ b)?,
    };
    let [a, b] = [a, b].map(|operand| operand.bits().div_ceil(64));
    match op {
        BinaryOp::Add | BinaryOp::Sub => heap.new_fitted_int(result, a.max(b)),
        _ => heap.new_int(result),
    }
    .map(Some)
}

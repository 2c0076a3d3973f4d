//! The cases of operators that cannot fail and allocate nothing. `None` sends the VM to `ops`.

use std::cmp::Ordering;

use crate::heap::{Heap, Id, Str, Val};
use crate::lang::BinaryOp;

#[inline(always)]
pub(super) fn position(index: i64, len: usize) -> Option<usize> {
    let index = if index < 0 { index + len as i64 } else { index };
    ((index as u64) < len as u64).then_some(index as usize)
}

#[inline(always)]
pub(super) fn on_ints(op: BinaryOp, a: i64, b: i64) -> Option<i64> {
    match op {
        BinaryOp::Add => a.checked_add(b),
        BinaryOp::Sub => a.checked_sub(b),
        BinaryOp::Mul => a.checked_mul(b),
        BinaryOp::FloorDiv if b > 0 => Some(a.div_euclid(b)),
        BinaryOp::Mod if b > 0 => Some(a.rem_euclid(b)),
        BinaryOp::Pow if b == 2 => a.checked_mul(a),
        BinaryOp::Pow if b == 3 => a.checked_mul(a)?.checked_mul(a),
        BinaryOp::LShift if (0..64).contains(&b) => Some(a << b).filter(|shifted| shifted >> b == a),
        BinaryOp::RShift if (0..64).contains(&b) => Some(a >> b),
        BinaryOp::BitAnd => Some(a & b),
        BinaryOp::BitOr => Some(a | b),
        BinaryOp::BitXor => Some(a ^ b),
        _ => None,
    }
}

/// At least one operand is a float, or the operator is `/`. A NaN is left out, as it needs an identity.
#[inline(always)]
pub(super) fn on_floats(op: BinaryOp, left: Val, right: Val) -> Option<f64> {
    let (a, b) = (left.exact_float()?, right.exact_float()?);
    let result = match op {
        BinaryOp::Add => a + b,
        BinaryOp::Sub => a - b,
        BinaryOp::Mul => a * b,
        BinaryOp::Div if b != 0.0 => a / b,
        BinaryOp::Pow if b == 2.0 && (a * a).is_finite() => a * a,
        BinaryOp::Pow if b == 0.5 && a > 0.0 => a.sqrt(),
        _ => return None,
    };
    (!result.is_nan()).then_some(result)
}

#[inline(always)]
pub(super) fn on_numbers(op: BinaryOp, left: Val, right: Val) -> Option<Val> {
    match (left, right) {
        (Val::Int(a), Val::Int(b)) if op != BinaryOp::Div => on_ints(op, a, b).map(Val::Int),
        _ => on_floats(op, left, right).map(Val::float),
    }
}

#[inline(always)]
pub(super) fn order_numbers(left: Val, right: Val) -> Option<Option<Ordering>> {
    match (left, right) {
        (Val::Int(a), Val::Int(b)) => Some(Some(a.cmp(&b))),
        _ => Some(left.exact_float()?.partial_cmp(&right.exact_float()?)),
    }
}

/// How two numbers or two short strings are ordered.
#[inline(always)]
pub(super) fn order(heap: &Heap, left: Val, right: Val) -> Option<Option<Ordering>> {
    match (left, right) {
        (Val::Str(a), Val::Str(b)) if a == b => Some(Some(Ordering::Equal)),
        (Val::Str(a), Val::Str(b)) => order_short(heap, a, b).map(Some),
        _ => order_numbers(left, right),
    }
}

/// Most differ in their first byte, which spares a call.
#[inline(never)]
fn order_short(heap: &Heap, left: Id<Str>, right: Id<Str>) -> Option<Ordering> {
    let (left, right) = (heap.str(left).as_bytes(), heap.str(right).as_bytes());
    match left.first().cmp(&right.first()) {
        Ordering::Equal => (left.len() < 64).then(|| {
            heap.meter.charge_later(1);
            left.cmp(right)
        }),
        decided => Some(decided),
    }
}

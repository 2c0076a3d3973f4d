//! The cases of operators that cannot fail and allocate nothing. `None` sends the loop to `ops`.

use std::cmp::Ordering;

use crate::heap::{Heap, Val};
use crate::lang::{BinaryOp, CompareOp};

/// Ints up to this size convert to floats exactly.
const EXACT_IN_FLOAT: u64 = 1 << 53;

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
        BinaryOp::RShift if (0..64).contains(&b) => Some(a >> b),
        BinaryOp::BitAnd => Some(a & b),
        BinaryOp::BitOr => Some(a | b),
        BinaryOp::BitXor => Some(a ^ b),
        _ => None,
    }
}

#[inline(always)]
fn exact_float(value: &Val) -> Option<f64> {
    match *value {
        Val::Float(value) => Some(value),
        Val::Int(value) if value.unsigned_abs() <= EXACT_IN_FLOAT => Some(value as f64),
        _ => None,
    }
}

/// At least one operand is a float, or the operator is `/`.
#[inline(always)]
pub(super) fn on_floats(op: BinaryOp, left: &Val, right: &Val) -> Option<f64> {
    let (a, b) = (exact_float(left)?, exact_float(right)?);
    let result = match op {
        BinaryOp::Add => a + b,
        BinaryOp::Sub => a - b,
        BinaryOp::Mul => a * b,
        BinaryOp::Div => a / b,
        BinaryOp::Pow if b == 2.0 => a * a,
        _ => return None,
    };
    // That leaves out division by zero, and a NaN, which needs an identity.
    result.is_finite().then_some(result)
}

#[inline(always)]
pub(super) fn compare(heap: &Heap, op: CompareOp, left: &Val, right: &Val) -> Option<bool> {
    let order: Option<Ordering> = match (left, right) {
        (_, Val::None) if matches!(op, CompareOp::Is | CompareOp::IsNot) => {
            return Some(matches!(left, Val::None) == (op == CompareOp::Is));
        }
        _ if !op.is_rich() => return None,
        (Val::Int(a), Val::Int(b)) => return Some(op.holds_for(Some(a.cmp(b)))),
        (&Val::Str(a), &Val::Str(b)) => Some(order_short(heap.str(a).as_bytes(), heap.str(b).as_bytes())?),
        _ => exact_float(left)?.partial_cmp(&exact_float(right)?),
    };
    Some(op.holds_for(order))
}

/// Most differ in their first byte, which spares a call.
#[inline(always)]
fn order_short(left: &[u8], right: &[u8]) -> Option<Ordering> {
    match left.first().cmp(&right.first()) {
        Ordering::Equal if left.len() == 1 => Some(1.cmp(&right.len())),
        Ordering::Equal => (left.len() < 64).then(|| left.cmp(right)),
        decided => Some(decided),
    }
}

//! Comparing a decimal with any other number, exactly.

use std::borrow::Cow;

use super::arithmetic::{Decimal, Signals};
use super::number::{held, operand, required, this};
use super::{current, signals};
use crate::fault::Result;
use crate::heap::{Args, Heap, Val};
use crate::lang::CompareOp;

fn is_equality(op: CompareOp) -> bool {
    matches!(op, CompareOp::Eq | CompareOp::NotEq)
}

/// Whether the comparison holds, and the condition that a NaN raises.
fn judge(heap: &Heap, op: CompareOp, left: &Decimal, right: &Decimal) -> Result<(bool, Signals)> {
    if !left.is_nan() && !right.is_nan() {
        return Ok((op.holds_for(Some(left.order(&heap.meter, right)?)), Signals::NONE));
    }
    let is_quiet = is_equality(op) && !left.is_signaling() && !right.is_signaling();
    Ok((op == CompareOp::NotEq, if is_quiet { Signals::NONE } else { Signals::INVALID }))
}

fn answer(heap: &mut Heap, (holds, signals): (bool, Signals)) -> Result<Val> {
    if signals != Signals::NONE {
        current::context(heap, None).and_then(|context| signals::report(heap, context, signals))?;
    }
    Ok(Val::bool(holds))
}

pub(super) fn compare(heap: &mut Heap, args: &Args, op: CompareOp) -> Result<Val> {
    let float = match heap.plain(args[0]) {
        Val::Float(float) => Some(float.get()),
        Val::Complex(id) if is_equality(op) && heap[id].im == 0.0 => Some(heap[id].re),
        _ => None,
    };
    let right = if let Some(float) = float {
        let context = current::context(heap, None)?;
        heap[context].flags |= Signals::FLOAT;
        signals::report(heap, context, if is_equality(op) { Signals::NONE } else { Signals::FLOAT })?;
        Some(Cow::Owned(Decimal::from_float(&heap.meter, float)?))
    } else {
        operand(heap, args[0])?
    };
    let Some(right) = right else { return Ok(Val::NotImplemented) };
    answer(heap, judge(heap, op, this(heap, args)?, &right)?)
}

/// `top / bottom op other`, for a positive `bottom`. It is not implemented unless `other` is a decimal.
pub(crate) fn compare_ratio(
    heap: &mut Heap,
    op: CompareOp,
    [top, bottom]: [Val; 2],
    other: Val,
) -> Result<Val> {
    let Some(other) = held(heap, other) else { return Ok(Val::NotImplemented) };
    let coefficient = other.coefficient.mul(&heap.meter, &required(heap, bottom)?.coefficient)?;
    let verdict = judge(heap, op, &*required(heap, top)?, &Decimal { coefficient, ..*other })?;
    answer(heap, verdict)
}

//! Arithmetic and comparisons: exact with ints and fractions, and in floats with floats and complex numbers.

use std::cmp::Ordering;

use super::super::decimal;
use super::Fraction;
use super::ratio::{self, small};
use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, Step, Val};
use crate::lang::{BinaryOp, CompareOp};
use crate::num::int;
use crate::ops::{self, number};

pub(super) fn forward(heap: &mut Heap, args: &Args, op: BinaryOp) -> Result<Step> {
    let left = Fraction::this(heap, args)?;
    match Fraction::of(heap, args[0]) {
        Some(right) => exact(heap, op, left, right).map(Step::Value),
        None if has_operator(op, heap.plain(args[0])) => {
            ops::begin_binary(heap, op, Val::float(left.to_float(heap)?), args[0])
        }
        None => Ok(Val::NotImplemented.into()),
    }
}

pub(super) fn reflected(heap: &mut Heap, args: &Args, op: BinaryOp) -> Result<Val> {
    let (left, right) = (heap.plain(args[0]), Fraction::this(heap, args)?);
    match Fraction::of(heap, left) {
        Some(left) => exact(heap, op, left, right),
        None if has_operator(op, left) => ops::binary(heap, op, left, Val::float(right.to_float(heap)?)),
        None => Ok(Val::NotImplemented),
    }
}

/// Whether an operand that is not exact can take part.
fn has_operator(op: BinaryOp, operand: Val) -> bool {
    match operand {
        Val::Complex(_) => !matches!(op, BinaryOp::FloorDiv | BinaryOp::Mod),
        _ => matches!(operand, Val::Float(_)),
    }
}

/// A whole exponent becomes an int, so that a base of any class can take it.
pub(super) fn reflected_power(heap: &mut Heap, args: &Args) -> Result<Step> {
    let exponent = Fraction::this(heap, args)?;
    let plain = match Fraction::of(heap, args[0]) {
        Some(base) if !exponent.is_integer() || exponent.sign(heap).is_lt() => {
            return power(heap, base, exponent).map(Step::Value);
        }
        _ if exponent.is_integer() => exponent.0[0],
        _ => Val::float(exponent.to_float(heap)?),
    };
    ops::begin_binary(heap, BinaryOp::Pow, args[0], plain)
}

pub(super) fn div_mod(heap: &mut Heap, operands: [Val; 2]) -> Result<Step> {
    let as_float = |heap: &Heap, exact: Fraction| exact.to_float(heap).map(Val::float);
    let [left, right] = match operands.map(|operand| (Fraction::of(heap, operand), heap.plain(operand))) {
        [(Some(left), _), (Some(right), _)] => {
            let pair =
                [exact(heap, BinaryOp::FloorDiv, left, right)?, exact(heap, BinaryOp::Mod, left, right)?];
            return heap.tuple_of(&pair).map(Step::Value);
        }
        [(Some(left), _), (_, right @ Val::Float(_))] => [as_float(heap, left)?, right],
        [(_, left @ Val::Float(_)), (Some(right), _)] => [left, as_float(heap, right)?],
        _ => return Ok(Val::NotImplemented.into()),
    };
    ops::begin_div_mod(heap, left, right)
}

fn exact(heap: &mut Heap, op: BinaryOp, left: Fraction, right: Fraction) -> Result<Val> {
    match op {
        BinaryOp::Add => left.add(heap, right, 1)?.store(heap),
        BinaryOp::Sub => left.add(heap, right, -1)?.store(heap),
        BinaryOp::Mul => left.mul(heap, right)?.store(heap),
        BinaryOp::Div => left.div(heap, right)?.store(heap),
        BinaryOp::Pow => power(heap, left, right),
        _ => {
            let times = |heap: &mut Heap, left, right| ops::binary(heap, BinaryOp::Mul, left, right);
            let (dividend, divisor) =
                (times(heap, left.0[0], right.0[1])?, times(heap, right.0[0], left.0[1])?);
            let whole = ops::binary(heap, op, dividend, divisor)?;
            if op == BinaryOp::FloorDiv {
                return Ok(whole);
            }
            let bottom = times(heap, left.0[1], right.0[1])?;
            Fraction([whole, Val::Int(1)]).mul(heap, Fraction([Val::Int(1), bottom]))?.store(heap)
        }
    }
}

pub(super) fn power(heap: &mut Heap, mut base: Fraction, mut exponent: Fraction) -> Result<Val> {
    if !exponent.is_integer() {
        let (base, exponent) = (base.to_float(heap)?, exponent.to_float(heap)?);
        return ops::binary(heap, BinaryOp::Pow, Val::float(base), Val::float(exponent));
    }
    if exponent.sign(heap).is_lt() {
        (base, exponent) = (base.reciprocal(heap)?, exponent.negated(heap)?);
    }
    let mut raise = |term| ops::binary(heap, BinaryOp::Pow, term, exponent.0[0]);
    Fraction([raise(base.0[0])?, raise(base.0[1])?]).store(heap)
}

impl Fraction {
    #[inline]
    fn of_wide(heap: &mut Heap, [top, bottom]: [i128; 2]) -> Result<Self> {
        heap.meter.charge(4)?;
        Ok(Fraction([heap.new_i128(top)?, heap.new_i128(bottom)?]))
    }

    fn add(self, heap: &mut Heap, other: Self, sign: i128) -> Result<Self> {
        if let Some((left, right)) = self.small().zip(other.small()) {
            return Fraction::of_wide(heap, small::add(&heap.meter, left, right, sign)?);
        }
        let combine = if sign < 0 { int::sub } else { int::add };
        Fraction::of_terms(
            heap,
            self.with(heap, other, |meter, left, right| ratio::add(meter, left, right, combine))?,
        )
    }

    pub(super) fn mul(self, heap: &mut Heap, other: Self) -> Result<Self> {
        match self.small().zip(other.small()) {
            Some((left, right)) => Fraction::of_wide(heap, small::mul(&heap.meter, left, right)?),
            None => Fraction::of_terms(heap, self.with(heap, other, ratio::mul)?),
        }
    }

    pub(super) fn div(self, heap: &mut Heap, other: Self) -> Result<Self> {
        let reciprocal = other.reciprocal(heap)?;
        self.mul(heap, reciprocal)
    }

    fn reciprocal(self, heap: &mut Heap) -> Result<Self> {
        let swapped = |Fraction([top, bottom])| Fraction([bottom, top]);
        match self.sign(heap) {
            Ordering::Greater => Ok(swapped(self)),
            Ordering::Equal => Err(Fault::zero_division("Fraction(1, 0)")),
            Ordering::Less => swapped(self.negated(heap)?).negated(heap),
        }
    }

    fn order(self, heap: &Heap, other: Self) -> Result<Ordering> {
        if let Some((left, right)) = self.small().zip(other.small()) {
            heap.meter.charge(2)?;
            return Ok((i128::from(left[0]) * i128::from(right[1]))
                .cmp(&(i128::from(right[0]) * i128::from(left[1]))));
        }
        self.with(heap, other, ratio::order)
    }
}

pub(super) fn compare(heap: &mut Heap, args: &Args, op: CompareOp) -> Result<Val> {
    let left = Fraction::this(heap, args)?;
    let float = match (Fraction::of(heap, args[0]), heap.plain(args[0])) {
        (Some(right), _) if op == CompareOp::Eq => {
            let is_same = |term: usize| number::equal(heap, left.0[term], right.0[term]);
            return Ok(Val::bool(is_same(0)? && is_same(1)?));
        }
        (Some(right), _) => return Ok(Val::bool(op.holds_for(Some(left.order(heap, right)?)))),
        (_, Val::Float(float)) => float.get(),
        (_, Val::Complex(id)) if op == CompareOp::Eq && heap[id].im == 0.0 => heap[id].re,
        (_, other) => return decimal::compare_ratio(heap, op, left.0, other),
    };
    let order = if float.is_finite() {
        let right = Fraction(number::integer_ratio(heap, float)?);
        Some(left.order(heap, right)?)
    } else {
        0f64.partial_cmp(&float)
    };
    Ok(Val::bool(op.holds_for(order)))
}

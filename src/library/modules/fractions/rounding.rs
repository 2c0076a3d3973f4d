//! Nearby ints, and nearby fractions that are simpler.

use num_bigint::BigInt;

use super::{Fraction, operators, ratio};
use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, Val};
use crate::lang::{BinaryOp, CompareOp};
use crate::num::int;
use crate::ops::{self, attribute, number};

impl Fraction {
    pub(super) fn floor(self, heap: &mut Heap) -> Result<Val> {
        ops::binary(heap, BinaryOp::FloorDiv, self.0[0], self.0[1])
    }

    pub(super) fn ceiling(self, heap: &mut Heap) -> Result<Val> {
        let floor = self.floor(heap)?;
        ops::binary(heap, BinaryOp::Add, floor, Val::Int((!self.is_integer()).into()))
    }

    fn nearest(self, heap: &mut Heap) -> Result<Val> {
        let [top, bottom] = self.terms(heap);
        heap.new_int(int::div_nearest(&heap.meter, &top, &bottom)?)
    }
}

pub(super) fn truncate(heap: &mut Heap, args: &Args) -> Result<Val> {
    let fraction = Fraction::this(heap, args)?;
    if fraction.sign(heap).is_lt() { fraction.ceiling(heap) } else { fraction.floor(heap) }
}

pub(super) fn round(heap: &mut Heap, args: &Args) -> Result<Val> {
    let fraction = Fraction::this(heap, args)?;
    let Some(places) = args.given(0) else { return fraction.nearest(heap) };
    let places = Fraction::of(heap, places).filter(|places| places.is_integer());
    let places = places.ok_or_else(|| Fault::type_error("both arguments should be Rational instances"))?;
    let scale = operators::power(heap, Fraction([Val::Int(10), Val::Int(1)]), places)?;
    let scale = Fraction::of(heap, scale).unwrap_or(places);
    Fraction([fraction.mul(heap, scale)?.nearest(heap)?, Val::Int(1)]).div(heap, scale)?.store(heap)
}

pub(super) fn limit_denominator(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (fraction, bound) = (Fraction::this(heap, args)?, args.get(0).unwrap_or(Val::Int(1_000_000)));
    if ops::holds(heap, CompareOp::Lt, bound, Val::Int(1))? {
        return Err(Fault::value_error("max_denominator should be at least 1"));
    }
    if ops::holds(heap, CompareOp::LtEq, fraction.0[1], bound)? {
        return fraction.store(heap);
    }
    let most =
        attribute::call_method(heap, bound, "__floor__", &[]).and_then(|step| ops::settle(heap, step))?;
    let ([top, bottom], most) =
        (fraction.terms(heap), number::as_int(heap, most).filter(|most| **most >= BigInt::ONE));
    let inexact = || Fault::unsupported("this max_denominator makes CPython's terms inexact; pass an int");
    let (terms, is_convergent) =
        ratio::approximate(&heap.meter, [&top, &bottom], &*most.ok_or_else(inexact)?)?;
    if !is_convergent && Fraction::of(heap, bound).is_none() {
        return Err(inexact());
    }
    Fraction::of_terms(heap, terms)?.store(heap)
}

//! Making a fraction from other numbers and from text.

use num_bigint::BigInt;
use num_traits::Zero;

use super::super::decimal;
use super::{FRACTION, Fraction, parse, ratio};
use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, Step, Val};
use crate::lang::{BinaryOp, Exception};
use crate::ops::format::quoting;
use crate::ops::{self, number};

pub(super) fn new(heap: &mut Heap, args: &Args) -> Result<Val> {
    let first = args.get(0).unwrap_or(Val::Int(0));
    let Some(second) = args.given(1) else { return convert(heap, first)?.store(heap) };
    if let (Val::Int(top), Val::Int(bottom @ 1..)) = (first, second) {
        return Fraction(ratio::small::reduce(&heap.meter, [top, bottom])?.map(Val::Int)).store(heap);
    }
    let Some((dividend, divisor)) = Fraction::of(heap, first).zip(Fraction::of(heap, second)) else {
        return Err(Fault::type_error("both arguments should be Rational instances"));
    };
    if divisor.sign(heap).is_eq() {
        let top = ops::binary(heap, BinaryOp::Mul, dividend.0[0], divisor.0[1])?;
        return Err(over_zero(heap, top)?);
    }
    dividend.div(heap, divisor)?.store(heap)
}

fn over_zero(heap: &mut Heap, top: Val) -> Result<Fault> {
    let top = ops::repr(heap, top)?;
    Ok(quoting(&heap.meter, Exception::ZeroDivisionError, &["Fraction(", &top, ", 0)"]))
}

fn convert(heap: &mut Heap, value: Val) -> Result<Fraction> {
    if let Some(exact) = Fraction::of(heap, value) {
        return Ok(exact);
    }
    let terms = match heap.plain(value) {
        Val::Float(float) => return number::integer_ratio(heap, float.get()).map(Fraction),
        Val::Str(_) => read(heap, value)?,
        _ => decimal::ratio(heap, value)?
            .ok_or_else(|| Fault::type_error("argument should be a string or a Rational instance"))?,
    };
    Fraction::reduced(heap, terms)
}

fn read(heap: &mut Heap, literal: Val) -> Result<[BigInt; 2]> {
    let text = number::ascii(heap, heap.plain(literal))?.unwrap_or_default();
    match parse::terms(&heap.meter, &text)? {
        Some([top, bottom]) if bottom.is_zero() => {
            Err(heap.new_int(top).and_then(|top| over_zero(heap, top))?)
        }
        Some(terms) => Ok(terms),
        None => {
            let quoted = ops::repr(heap, literal)?;
            Err(quoting(&heap.meter, Exception::ValueError, &["Invalid literal for Fraction: ", &quoted]))
        }
    }
}

pub(super) fn from_float(heap: &mut Heap, args: &Args) -> Result<Step> {
    from_inexact(heap, args, matches!(heap.plain(args[0]), Val::Float(_)), "floats")
}

pub(super) fn from_decimal(heap: &mut Heap, args: &Args) -> Result<Step> {
    from_inexact(heap, args, heap.is_instance(args[0], &decimal::DECIMAL), "Decimals")
}

fn from_inexact(heap: &mut Heap, args: &Args, is_wanted: bool, wanted: &str) -> Result<Step> {
    if is_wanted || heap.plain(args[0]).is_int() {
        let terms = convert(heap, args[0])?.0;
        return ops::call(heap, args.receiver, &terms);
    }
    let quoted = ops::repr(heap, args[0])?;
    let [class, given] = [args.receiver.as_class().unwrap_or_default(), heap.class_of(args[0])]
        .map(|class| heap.short_class_name(class));
    let parts = [class, ".", args.member.name, "() only takes ", wanted, ", not ", &quoted, " (", given, ")"];
    Err(quoting(&heap.meter, Exception::TypeError, &parts))
}

pub(super) fn copy(heap: &mut Heap, args: &Args) -> Result<Step> {
    let class = heap.class_of(args.receiver).value();
    if class.is_identical(Val::NativeClass(&FRACTION)) {
        return Ok(args.receiver.into());
    }
    ops::call(heap, class, &Fraction::this(heap, args)?.0)
}

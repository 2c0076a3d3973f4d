//! Functions of a few floats. Where C would return a new NaN or infinity, Python raises an exception.

use num_traits::{Signed, ToPrimitive};

use super::real;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, Step, Val};
use crate::lang::Special;
use crate::library::builtins::numbers::{clamped, integer, lacks_method, to_integer};
use crate::meter::Meter;
use crate::num::elementary::{self, SLOW_FUEL};
use crate::num::{binary64, float, int};
use crate::ops;

/// What an infinite result from finite arguments means.
#[derive(Clone, Copy)]
pub(super) enum Infinity {
    Pole,
    Overflow,
}

fn domain_error() -> Fault {
    Fault::value_error("math domain error")
}

fn checked(heap: &Heap, result: f64, arguments: &[f64], infinity: Infinity) -> Result<Val> {
    if result.is_nan() && !arguments.iter().any(|argument| argument.is_nan()) {
        return Err(domain_error());
    }
    if result.is_infinite() && arguments.iter().all(|argument| argument.is_finite()) {
        return Err(match infinity {
            Infinity::Pole => domain_error(),
            Infinity::Overflow => Fault::overflow("math range error"),
        });
    }
    Ok(heap.new_float(result))
}

#[inline]
pub(super) fn unary(
    heap: &Heap,
    args: &Args,
    apply: fn(f64) -> f64,
    fuel: u64,
    infinity: Infinity,
) -> Result<Val> {
    let x = real(heap, args[0])?;
    heap.meter.charge(fuel)?;
    checked(heap, apply(x), &[x], infinity)
}

pub(super) fn binary(heap: &Heap, args: &Args, apply: fn(&Meter, f64, f64) -> Result<f64>) -> Result<Val> {
    let (x, y) = (real(heap, args[0])?, real(heap, args[1])?);
    checked(heap, apply(&heap.meter, x, y)?, &[x, y], Infinity::Overflow)
}

pub(super) fn pow(heap: &Heap, [base, exponent]: [Val; 2]) -> Result<Val> {
    let (base, exponent) = (real(heap, base)?, real(heap, exponent)?);
    let infinity = if base == 0.0 { Infinity::Pole } else { Infinity::Overflow };
    checked(heap, elementary::pow(&heap.meter, base, exponent)?, &[base, exponent], infinity)
}

pub(super) fn log(heap: &Heap, (value, base): (Val, Option<Val>)) -> Result<Val> {
    let natural = |value| logarithm(heap, value, pxfm::f_log);
    Ok(heap.new_float(match base {
        None => natural(value)?,
        Some(base) => float::divide(natural(value)?, natural(base)?)?,
    }))
}

/// A logarithm, also of an int too large for a float.
pub(super) fn logarithm(heap: &Heap, value: Val, log: fn(f64) -> f64) -> Result<f64> {
    heap.meter.charge(SLOW_FUEL)?;
    if let Val::BigInt(id) = value {
        let (fraction, exponent) = int::frexp(&heap.meter, &heap[id])?;
        if fraction < 0.0 {
            return Err(domain_error());
        }
        if exponent > binary64::MAX_BITS {
            return Ok(log(fraction) + log(2.0) * exponent as f64);
        }
    }
    let x = real(heap, value)?;
    if x <= 0.0 { Err(domain_error()) } else { Ok(log(x)) }
}

/// `floor` or `ceil`.
pub(super) fn to_whole(heap: &mut Heap, value: Val, method: Special, round: fn(f64) -> f64) -> Result<Step> {
    if value.has_protocol()
        && let Some(step) = ops::call_special(heap, value, method, &[])?
    {
        return Ok(step);
    }
    let value = if value.is_int() {
        value
    } else {
        Val::float(ops::to_real(heap, value).and_then(|value| real(heap, value))?)
    };
    to_integer(heap, value, round).map(Step::Value)
}

pub(super) fn trunc(heap: &mut Heap, value: Val) -> Result<Step> {
    ops::call_special(heap, value, Special::Trunc, &[])?.ok_or_else(|| lacks_method(heap, value, "trunc"))
}

pub(super) fn fma(heap: &Heap, [x, y, z]: [Val; 3]) -> Result<Val> {
    let terms @ [x, y, z] = [real(heap, x)?, real(heap, y)?, real(heap, z)?];
    heap.meter.charge(4)?;
    match x.mul_add(y, z) {
        sum if sum.is_nan() && !terms.iter().any(|term| term.is_nan()) => {
            Err(Fault::value_error("invalid operation in fma"))
        }
        sum if sum.is_infinite() && terms.iter().all(|term| term.is_finite()) => {
            Err(Fault::overflow("overflow in fma"))
        }
        sum => Ok(heap.new_float(sum)),
    }
}

pub(super) fn frexp(heap: &mut Heap, x: f64) -> Result<Val> {
    let (fraction, exponent) = binary64::frexp(x);
    heap.tuple_of(&[heap.new_float(fraction), Val::Int(exponent)])
}

pub(super) fn ldexp(heap: &Heap, [x, power]: [Val; 2]) -> Result<Val> {
    let x = real(heap, x)?;
    if !power.is_int() {
        return Err(Fault::type_error("Expected an int as second argument to ldexp."));
    }
    checked(heap, binary64::ldexp(x, clamped(heap, power)?), &[x], Infinity::Overflow)
}

pub(super) fn modf(heap: &mut Heap, x: f64) -> Result<Val> {
    let fraction = if x.is_infinite() { 0.0 } else { x.fract() };
    heap.tuple_of(&[heap.new_float(fraction.copysign(x)), heap.new_float(x.trunc())])
}

pub(super) fn isclose(heap: &Heap, args: &Args) -> Result<Val> {
    let [a, b, relative, absolute] = args.all();
    let read = |value: Option<Val>, default| value.map_or(Ok(default), |value| real(heap, value));
    let (a, b, relative, absolute) =
        (read(a, 0.0)?, read(b, 0.0)?, read(relative, 1e-9)?, read(absolute, 0.0)?);
    if relative < 0.0 || absolute < 0.0 {
        return Err(Fault::value_error("tolerances must be non-negative"));
    }
    let within = [relative * a, relative * b, absolute].iter().any(|margin| (b - a).abs() <= margin.abs());
    Ok(Val::bool(a == b || (a.is_finite() && b.is_finite() && within)))
}

pub(super) fn nextafter(heap: &Heap, args: &Args) -> Result<Val> {
    let [start, goal, steps] = args.all().map(|argument| argument.unwrap_or(Val::None));
    let (start, goal) = (real(heap, start)?, real(heap, goal)?);
    let steps = integer(heap, if matches!(steps, Val::None) { Val::Int(1) } else { steps })?;
    if steps.is_negative() {
        return Err(Fault::value_error("steps must be a non-negative integer"));
    }
    Ok(heap.new_float(float::next_after(start, goal, steps.to_u64().unwrap_or(u64::MAX))))
}

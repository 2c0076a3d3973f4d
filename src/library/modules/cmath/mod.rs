//! `cmath`.

mod functions;

use std::f64::consts::{E, LN_10, PI, TAU};

use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, Module, Table, Val, natives};
use crate::lang::Special;
use crate::num::Complex;
use crate::num::elementary::{QUICK_FUEL, SLOW_FUEL};
use crate::ops::{self, number};
use functions::{domain_error, hypot, is_finite, is_infinite, parts, range_error, rotated};

pub(super) static MODULE: Module = Module { name: "cmath", tables: &[MEMBERS], ..Module::PLAIN };

static MEMBERS: Table = natives![in "cmath";
    constant "pi" => |_, _| Ok(Val::float(PI));
    constant "e" => |_, _| Ok(Val::float(E));
    constant "tau" => |_, _| Ok(Val::float(TAU));
    constant "inf" => |_, _| Ok(Val::float(f64::INFINITY));
    constant "nan" => |_, _| Ok(Val::float(f64::NAN));
    constant "infj" => |heap, _| heap.new_complex(parts(0.0, f64::INFINITY));
    constant "nanj" => |heap, _| heap.new_complex(parts(0.0, f64::NAN));
    function "exp(z, /)" => |heap, args| apply(heap, args, functions::exp);
    function "sqrt(z, /)" => |heap, args| apply(heap, args, |z| Ok(functions::sqrt(z)));
    function "log(z, base=, /)" => log;
    function "log10(z, /)" => |heap, args| apply(heap, args, |z| functions::log(z).map(|w| parts(w.re / LN_10, w.im / LN_10)));
    function "cos(z, /)" => |heap, args| apply(heap, args, |z| functions::cosh(parts(-z.im, z.re)));
    function "sin(z, /)" => |heap, args| apply(heap, args, |z| rotated(functions::sinh, z));
    function "tan(z, /)" => |heap, args| apply(heap, args, |z| rotated(functions::tanh, z));
    function "acos(z, /)" => |heap, args| apply(heap, args, functions::acos);
    function "asin(z, /)" => |heap, args| apply(heap, args, |z| rotated(functions::asinh, z));
    function "atan(z, /)" => |heap, args| apply(heap, args, |z| rotated(functions::atanh, z));
    function "cosh(z, /)" => |heap, args| apply(heap, args, functions::cosh);
    function "sinh(z, /)" => |heap, args| apply(heap, args, functions::sinh);
    function "tanh(z, /)" => |heap, args| apply(heap, args, functions::tanh);
    function "acosh(z, /)" => |heap, args| apply(heap, args, functions::acosh);
    function "asinh(z, /)" => |heap, args| apply(heap, args, functions::asinh);
    function "atanh(z, /)" => |heap, args| apply(heap, args, functions::atanh);
    function "phase(z, /)" => phase;
    function "polar(z, /)" => polar;
    function "rect(r: real, phi: real, /)" => rect;
    function "isfinite(z, /)" => |heap, args| complex(heap, args[0]).map(is_finite);
    function "isinf(z, /)" => |heap, args| complex(heap, args[0]).map(is_infinite);
    function "isnan(z, /)" => |heap, args| complex(heap, args[0]).map(|z| z.re.is_nan() || z.im.is_nan());
    function "isclose(a, b, *, rel_tol: real=, abs_tol: real=)" => isclose;
];

/// The costliest of them take two logarithms or inverse functions, and two lengths.
const FUNCTION_FUEL: u64 = SLOW_FUEL + 2 * QUICK_FUEL;

fn real(heap: &Heap, value: Val) -> Result<f64> {
    let wrong = || Fault::type_error(format!("must be real number, not {}", heap.type_name(value)));
    number::to_float(heap, value)?.ok_or_else(wrong)
}

fn complex(heap: &mut Heap, value: Val) -> Result<Complex> {
    if let Val::Complex(id) = heap.plain(value) {
        return Ok(heap[id]);
    }
    let asked =
        if value.has_protocol() { ops::call_special(heap, value, Special::Complex, &[])? } else { None };
    let Some(step) = asked else {
        return ops::to_real(heap, value).and_then(|value| real(heap, value)).map(Complex::real);
    };
    match ops::settle(heap, step)? {
        answer if let Val::Complex(id) = heap.plain(answer) => Ok(heap[id]),
        other => Err(Fault::type_error(format!(
            "__complex__ returned non-complex (type {})",
            heap.type_name(other)
        ))),
    }
}

fn apply(heap: &mut Heap, args: &Args, function: fn(Complex) -> Result<Complex>) -> Result<Val> {
    let z = complex(heap, args[0])?;
    heap.meter.charge(FUNCTION_FUEL)?;
    heap.new_complex(function(z)?)
}

fn log(heap: &mut Heap, args: &Args) -> Result<Val> {
    let Some(base) = args.get(1) else { return apply(heap, args, functions::log) };
    let (z, base) = (complex(heap, args[0])?, complex(heap, base)?);
    heap.meter.charge(2 * FUNCTION_FUEL)?;
    // With a base, CPython forgets that the logarithm of zero was an error.
    let natural = functions::log(z).unwrap_or(parts(f64::NEG_INFINITY, functions::atan2(z.im, z.re)));
    heap.new_complex(natural.divide(functions::log(base)?).map_err(|_| domain_error())?)
}

fn angle(heap: &Heap, z: Complex) -> Result<f64> {
    heap.meter.charge(SLOW_FUEL)?;
    let angle = functions::atan2(z.im, z.re);
    if angle == 0.0 && z.im != 0.0 && is_finite(z) { Err(range_error()) } else { Ok(angle) }
}

fn phase(heap: &mut Heap, args: &Args) -> Result<Val> {
    let z = complex(heap, args[0])?;
    Ok(heap.new_float(angle(heap, z)?))
}

fn polar(heap: &mut Heap, args: &Args) -> Result<Val> {
    let z = complex(heap, args[0])?;
    heap.meter.charge(FUNCTION_FUEL)?;
    let radius = hypot(z.re, z.im);
    if radius.is_infinite() && is_finite(z) {
        return Err(range_error());
    }
    heap.tuple_of(&[heap.new_float(radius), heap.new_float(functions::atan2(z.im, z.re))])
}

fn rect(heap: &mut Heap, args: &Args) -> Result<Val> {
    heap.meter.charge(2 * QUICK_FUEL)?;
    heap.new_complex(functions::rect(real(heap, args[0])?, real(heap, args[1])?)?)
}

fn isclose(heap: &mut Heap, args: &Args) -> Result<bool> {
    let (left, right) = (complex(heap, args[0])?, complex(heap, args[1])?);
    let tolerance = |index, default| args.get(index).map_or(Ok(default), |given| real(heap, given));
    let (relative, absolute) = (tolerance(2, 1e-9)?, tolerance(3, 0.0)?);
    if relative < 0.0 || absolute < 0.0 {
        return Err(Fault::value_error("tolerances must be non-negative"));
    }
    if is_infinite(left) || is_infinite(right) {
        return Ok(left.re == right.re && left.im == right.im);
    }
    heap.meter.charge(3 * QUICK_FUEL)?;
    let [distance, left, right] = [left - right, left, right].map(|z| hypot(z.re, z.im));
    Ok(distance == 0.0 || distance <= relative * left || distance <= relative * right || distance <= absolute)
}

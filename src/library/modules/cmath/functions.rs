//! Elementary functions of a complex number, by Kahan's formulas ("Branch Cuts for Complex Elementary Functions",
//! 1987). Infinities and NaNs follow Annex G of C99, and where that leaves a sign open, CPython.

use std::f64::consts::{E, FRAC_PI_2, LN_2};

use pxfm::{f_atan2, f_cos, f_cosh, f_exp, f_log, f_log1p, f_sin, f_tan, f_tanh};

use crate::fault::{Fault, Result};
use crate::num::binary64::ldexp;
use crate::num::elementary::sinh as real_sinh;
use crate::num::{Complex, sums};

const INFINITY: f64 = f64::INFINITY;
const NAN: f64 = f64::NAN;
/// Above this, the usual formulas overflow on the way to a result that does not.
const LARGE: f64 = f64::MAX / 4.0;
const LOG_LARGE: f64 = 708.396_418_532_264_1;
const UNDEFINED: Complex = parts(NAN, NAN);

pub(super) const fn parts(re: f64, im: f64) -> Complex {
    Complex { re, im }
}

pub(super) fn domain_error() -> Fault {
    Fault::value_error("math domain error")
}

pub(super) fn range_error() -> Fault {
    Fault::overflow("math range error")
}

pub(super) fn is_finite(z: Complex) -> bool {
    z.re.is_finite() && z.im.is_finite()
}

pub(super) fn is_infinite(z: Complex) -> bool {
    z.re.is_infinite() || z.im.is_infinite()
}

fn in_range(z: Complex) -> Result<Complex> {
    if is_infinite(z) { Err(range_error()) } else { Ok(z) }
}

fn is_large(z: Complex) -> bool {
    z.re.abs() > LARGE || z.im.abs() > LARGE
}

fn is_subnormal(z: Complex) -> bool {
    z.re.abs() < f64::MIN_POSITIVE && z.im.abs() < f64::MIN_POSITIVE
}

pub(super) fn hypot(x: f64, y: f64) -> f64 {
    sums::norm(&mut [x, y])
}

/// `pxfm` loses the sign of an underflow.
pub(super) fn atan2(y: f64, x: f64) -> f64 {
    f_atan2(y, x).copysign(y)
}

fn real_asinh(x: f64) -> f64 {
    pxfm::f_asinh(x).copysign(x)
}

/// `size` with the sign of `x`, or positive for a NaN.
fn signed(size: f64, x: f64) -> f64 {
    if x.is_nan() { size } else { size.copysign(x) }
}

/// `log(2 * |z|)`, for a large `z`.
fn log_of_twice(z: Complex) -> f64 {
    f_log(hypot(z.re / 2.0, z.im / 2.0)) + 2.0 * LN_2
}

/// `-i * function(i * z)`.
pub(super) fn rotated(function: fn(Complex) -> Result<Complex>, z: Complex) -> Result<Complex> {
    function(parts(-z.im, z.re)).map(|turned| parts(turned.im, -turned.re))
}

pub(super) fn sqrt(z: Complex) -> Complex {
    let Complex { re: x, im: y } = z;
    let larger = match () {
        () if y.is_infinite() => return parts(INFINITY, y),
        () if x == INFINITY => return parts(x, 0.0 * y),
        () if x == -INFINITY => return parts(0.0 * y.abs(), signed(INFINITY, y)),
        () if !is_finite(z) => return UNDEFINED,
        () if x == 0.0 && y == 0.0 => return parts(0.0, y),
        () if is_subnormal(z) => {
            let scaled = ldexp(x.abs(), 53);
            ldexp((scaled + hypot(scaled, ldexp(y, 53))).sqrt(), -27)
        }
        () => 2.0 * (x.abs() / 8.0 + hypot(x / 8.0, y / 8.0)).sqrt(),
    };
    let smaller = y.abs() / (2.0 * larger);
    if x >= 0.0 { parts(larger, smaller.copysign(y)) } else { parts(smaller, larger.copysign(y)) }
}

pub(super) fn log(z: Complex) -> Result<Complex> {
    let Complex { re: x, im: y } = z;
    let (larger, smaller) = (x.abs().max(y.abs()), x.abs().min(y.abs()));
    let size = match hypot(x, y) {
        length if !is_finite(z) => length,
        0.0 => return Err(domain_error()),
        _ if is_large(z) => f_log(hypot(x / 2.0, y / 2.0)) + LN_2,
        _ if is_subnormal(z) => f_log(hypot(ldexp(x, 53), ldexp(y, 53))) - 53.0 * LN_2,
        0.71..=1.73 => f_log1p((larger - 1.0) * (larger + 1.0) + smaller * smaller) / 2.0,
        length => f_log(length),
    };
    Ok(parts(size, atan2(y, x)))
}

/// The point at an infinite or zero distance in the direction of a finite angle.
fn toward(distance: f64, angle: f64) -> Complex {
    let across = if angle == 0.0 { angle } else { distance.copysign(f_sin(angle)) };
    parts(distance.copysign(f_cos(angle)), across)
}

pub(super) fn rect(radius: f64, angle: f64) -> Result<Complex> {
    Ok(match () {
        () if angle.is_infinite() && radius.abs() > 0.0 => return Err(domain_error()),
        () if angle == 0.0 => parts(radius, if radius.is_nan() { 0.0 } else { angle * radius.signum() }),
        () if angle.is_finite() => parts(radius * f_cos(angle), radius * f_sin(angle)),
        () if radius == 0.0 => Complex::default(),
        () => parts(if radius.is_infinite() { INFINITY } else { NAN }, NAN),
    })
}

pub(super) fn exp(z: Complex) -> Result<Complex> {
    let Complex { re: x, im: y } = z;
    Ok(match () {
        () if is_finite(z) => {
            let (length, last) = if x > LOG_LARGE { (f_exp(x - 1.0), E) } else { (f_exp(x), 1.0) };
            return in_range(parts(length * f_cos(y) * last, length * f_sin(y) * last));
        }
        () if y.is_infinite() && x > -INFINITY => return Err(domain_error()),
        () if x.is_infinite() && y.is_finite() => toward(x.max(0.0), y),
        () if x == -INFINITY => Complex::default(),
        () => parts(if x == INFINITY { x } else { NAN }, if y == 0.0 { y } else { NAN }),
    })
}

/// `along(x) * cos(y) + i * across(x) * sin(y)`, for two hyperbolic functions and a finite `z`.
fn hyperbolic(z: Complex, along: fn(f64) -> f64, across: fn(f64) -> f64) -> Result<Complex> {
    let (x, last) = if z.re.abs() > LOG_LARGE { (z.re - z.re.signum(), E) } else { (z.re, 1.0) };
    in_range(parts(f_cos(z.im) * along(x) * last, f_sin(z.im) * across(x) * last))
}

pub(super) fn cosh(z: Complex) -> Result<Complex> {
    let Complex { re: x, im: y } = z;
    Ok(match () {
        () if is_finite(z) => return hyperbolic(z, f_cosh, real_sinh),
        () if y.is_infinite() && !x.is_nan() => return Err(domain_error()),
        () if x.is_infinite() && y.is_finite() => toward(INFINITY, y * x.signum()),
        () if x.is_infinite() => parts(INFINITY, NAN),
        () => parts(NAN, if x == 0.0 || y == 0.0 { 0.0 } else { NAN }),
    })
}

pub(super) fn sinh(z: Complex) -> Result<Complex> {
    let Complex { re: x, im: y } = z;
    Ok(match () {
        () if is_finite(z) => return hyperbolic(z, real_sinh, f_cosh),
        () if y.is_infinite() && !x.is_nan() => return Err(domain_error()),
        () if x == INFINITY && y.is_finite() => toward(x, y),
        () if x == -INFINITY && y.is_finite() => -toward(INFINITY, -y),
        () if x.is_infinite() || x == 0.0 => parts(x.abs(), NAN),
        () => parts(NAN, if y == 0.0 { y } else { NAN }),
    })
}

pub(super) fn tanh(z: Complex) -> Result<Complex> {
    let Complex { re: x, im: y } = z;
    Ok(match () {
        () if y.is_infinite() && x.is_finite() => return Err(domain_error()),
        () if x.is_infinite() && !y.is_finite() => parts(x.signum(), 0.0),
        () if x.is_nan() || y.is_nan() => parts(NAN, if y == 0.0 { y } else { NAN }),
        () if x.abs() > LOG_LARGE => parts(x.signum(), 4.0 * f_sin(y) * f_cos(y) * f_exp(-2.0 * x.abs())),
        () => {
            let (along, across, secant) = (f_tanh(x).copysign(x), f_tan(y), 1.0 / f_cosh(x));
            let scale = 1.0 + (along * across) * (along * across);
            parts(along * (1.0 + across * across) / scale, across / scale * secant * secant)
        }
    })
}

pub(super) fn acos(z: Complex) -> Result<Complex> {
    let Complex { re: x, im: y } = z;
    Ok(match () {
        () if is_infinite(z) => parts(atan2(y.abs(), x), signed(INFINITY, -y)),
        () if !is_finite(z) => parts(if x == 0.0 { FRAC_PI_2 } else { NAN }, NAN),
        () if is_large(z) => parts(atan2(y.abs(), x), log_of_twice(z).copysign(-y)),
        () => {
            let (minus, plus) = (sqrt(parts(1.0 - x, -y)), sqrt(parts(1.0 + x, y)));
            parts(2.0 * atan2(minus.re, plus.re), real_asinh(plus.re * minus.im - plus.im * minus.re))
        }
    })
}

pub(super) fn acosh(z: Complex) -> Result<Complex> {
    let Complex { re: x, im: y } = z;
    Ok(match () {
        () if !is_finite(z) => return log(z),
        () if is_large(z) => parts(log_of_twice(z), atan2(y, x)),
        () => {
            let (minus, plus) = (sqrt(parts(x - 1.0, y)), sqrt(parts(x + 1.0, y)));
            parts(real_asinh(minus.re * plus.re + minus.im * plus.im), 2.0 * atan2(minus.im, plus.re))
        }
    })
}

pub(super) fn asinh(z: Complex) -> Result<Complex> {
    let Complex { re: x, im: y } = z;
    Ok(match () {
        () if is_infinite(z) => parts(signed(INFINITY, x), atan2(y, x.abs())),
        () if !is_finite(z) => parts(NAN, if y == 0.0 { y } else { NAN }),
        () if is_large(z) => parts(log_of_twice(z).copysign(x), atan2(y, x.abs())),
        () => {
            let (plus, minus) = (sqrt(parts(1.0 + y, -x)), sqrt(parts(1.0 - y, x)));
            let product = plus * minus;
            parts(real_asinh(plus.re * minus.im - minus.re * plus.im), atan2(y, product.re))
        }
    })
}

pub(super) fn atanh(z: Complex) -> Result<Complex> {
    let Complex { re: x, im: y } = z;
    let height = y.abs();
    Ok(match () {
        () if is_infinite(z) => parts(signed(0.0, x), if y.is_nan() { NAN } else { FRAC_PI_2.copysign(y) }),
        () if !is_finite(z) => parts(if x == 0.0 { x } else { NAN }, NAN),
        () if x < 0.0 => -atanh(-z)?,
        () if x.max(height) > LARGE.sqrt() => {
            let half = hypot(x / 2.0, y / 2.0);
            parts(x / 4.0 / half / half, FRAC_PI_2.copysign(y))
        }
        () if x == 1.0 && y == 0.0 => return Err(domain_error()),
        () if x == 1.0 && height < f64::MIN_POSITIVE.sqrt() => {
            parts(-f_log(height.sqrt() / hypot(height, 2.0).sqrt()), (atan2(2.0, -height) / 2.0).copysign(y))
        }
        () => {
            let size = f_log1p(4.0 * x / ((1.0 - x) * (1.0 - x) + y * y)) / 4.0;
            parts(size.copysign(x), -atan2(-2.0 * y, (1.0 - x) * (1.0 + x) - y * y) / 2.0)
        }
    })
}

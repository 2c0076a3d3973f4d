//! Powers and transcendental functions.
//!
//! They come from `pxfm`, which rounds correctly, whereas `std` gives other digits on other platforms. The
//! wrappers here keep `pxfm` away from the cases where it was measured wrong, or depends on the processor.

use super::binary64::{frexp, ldexp};
use super::float::is_integer;
use crate::fault::Result;
use crate::meter::Meter;

// A rare argument, whose result is hard to round, takes several times as long as most. Prices cover that one.
/// An exponential, or a circular or hyperbolic function.
pub(crate) const QUICK_FUEL: u64 = 20;
/// A logarithm, an inverse function or an error function.
pub(crate) const SLOW_FUEL: u64 = 50;
pub(crate) const POWER_FUEL: u64 = 64;
/// `pxfm` has shortcuts for exponents up to this size, which fail near the ends of the range of floats.
const MAX_SHORTCUT_EXPONENT: f64 = 102.0;

/// C's `pow`.
pub(crate) fn pow(meter: &Meter, base: f64, exponent: f64) -> Result<f64> {
    if exponent == 2.0 {
        return Ok(base * base);
    }
    if exponent == 0.5 && base > 0.0 {
        return Ok(base.sqrt());
    }
    meter.charge(POWER_FUEL)?;
    if base < 0.0 && base.is_finite() && exponent.floor() != exponent {
        return Ok(f64::NAN);
    }
    // `pxfm` loses the sign of an underflow, and with FMA it takes 1.5 for an odd number.
    let is_odd = is_integer(exponent) && !is_integer(exponent / 2.0);
    Ok(magnitude_pow(base.abs(), exponent).copysign(if is_odd { base } else { 1.0 }))
}

fn magnitude_pow(base: f64, exponent: f64) -> f64 {
    if exponent == 0.0 || base == 1.0 {
        return 1.0;
    }
    if base == 10.0 && exponent < f64::MIN_10_EXP.into() {
        // The shortcut for this base garbles subnormal results.
        return pxfm::f_pow(100.0, exponent / 2.0);
    }
    if exponent.abs() > MAX_SHORTCUT_EXPONENT || !is_integer(2.0 * exponent) {
        return pxfm::f_pow(base, exponent);
    }
    // Taking a power of four out of the base keeps every intermediate value far from those ends.
    let fours = frexp(base).1 / 2;
    ldexp(pxfm::f_pow(ldexp(base, -2 * fours), exponent), fours * (2.0 * exponent) as i64)
}

/// C's `atan2`. `pxfm` loses the sign of an underflow.
pub(crate) fn atan2(meter: &Meter, y: f64, x: f64) -> Result<f64> {
    meter.charge(SLOW_FUEL)?;
    Ok(pxfm::f_atan2(y, x).copysign(y))
}

/// Without FMA, `pxfm` loses the sign of zero.
pub(crate) fn sinh(x: f64) -> f64 {
    pxfm::f_sinh(x).copysign(x)
}

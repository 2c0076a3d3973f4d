//! Float operators, where Python's differ from the processor's.
//!
//! Powers come from `pxfm`, which rounds correctly. The functions of `std` give other digits on other platforms.

use std::cmp::Ordering;

use super::binary64::decompose;
use crate::fault::{Fault, Result};
use crate::meter::Meter;

/// The price of one power, logarithm, or circular or hyperbolic function.
pub(crate) const FUNCTION_FUEL: u64 = 40;
/// The least float above every `i64`.
const I64_END: f64 = -(i64::MIN as f64);

pub(crate) fn divide(dividend: f64, divisor: f64) -> Result<f64> {
    if divisor == 0.0 { Err(Fault::zero_division("float division by zero")) } else { Ok(dividend / divisor) }
}

/// C's `fmod`, whose time grows with the distance between the exponents.
pub(crate) fn fmod(meter: &Meter, dividend: f64, divisor: f64) -> Result<f64> {
    meter.charge(3 + (decompose(dividend).1 - decompose(divisor).1).max(0) as u64 / 16)?;
    Ok(dividend % divisor)
}

/// `divmod(dividend, divisor)`. Each operator has its own message for a zero divisor.
pub(crate) fn div_mod(meter: &Meter, dividend: f64, divisor: f64, if_zero: &str) -> Result<(f64, f64)> {
    if divisor == 0.0 {
        return Err(Fault::zero_division(if_zero));
    }
    let mut remainder = fmod(meter, dividend, divisor)?;
    let mut quotient = (dividend - remainder) / divisor;
    if remainder == 0.0 {
        remainder = 0f64.copysign(divisor);
    } else if (divisor < 0.0) != (remainder < 0.0) {
        remainder += divisor;
        quotient -= 1.0;
    }
    if quotient == 0.0 {
        return Ok((0f64.copysign(dividend / divisor), remainder));
    }
    // The division above may have just missed the integer.
    let floor = quotient.floor();
    Ok((if quotient - floor > 0.5 { floor + 1.0 } else { floor }, remainder))
}

/// C's `pow`.
pub(crate) fn pow(meter: &Meter, base: f64, exponent: f64) -> Result<f64> {
    if exponent == 2.0 {
        return Ok(base * base);
    }
    if exponent == 0.0 || base == 1.0 {
        return Ok(1.0);
    }
    if exponent == 0.5 && base > 0.0 {
        return Ok(base.sqrt());
    }
    meter.charge(FUNCTION_FUEL)?;
    Ok(pxfm::f_pow(base, exponent))
}

pub(crate) fn is_integer(value: f64) -> bool {
    value.is_finite() && value.floor() == value
}

/// The integer part, if it fits.
pub(crate) fn to_i64(value: f64) -> Option<i64> {
    (-I64_END..I64_END).contains(&value).then_some(value as i64)
}

/// The exact order of an int and a float.
pub(crate) fn order_i64(int: i64, float: f64) -> Option<Ordering> {
    // Rounding keeps order, so only a tie needs a second look, and then the float is an integer.
    match (int as f64).partial_cmp(&float)? {
        Ordering::Equal => Some(to_i64(float).map_or(Ordering::Less, |whole| int.cmp(&whole))),
        order => Some(order),
    }
}

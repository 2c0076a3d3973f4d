//! Float operators, where Python's differ from the processor's.

use std::cmp::Ordering;

use super::binary64::{compose, decompose};
use crate::fault::{Fault, Result};
use crate::meter::Meter;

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

/// IEEE 754's remainder: the distance from the nearest multiple of the divisor, ties to an even multiple.
pub(crate) fn remainder(meter: &Meter, dividend: f64, divisor: f64) -> Result<f64> {
    let (size, unit) = (dividend.abs(), divisor.abs());
    let above = fmod(meter, size, unit)?;
    let below = unit - above;
    let nearest = match above.partial_cmp(&below) {
        Some(Ordering::Greater) => -below,
        Some(Ordering::Equal) => above - 2.0 * fmod(meter, 0.5 * (size - above), unit)?,
        _ => above,
    };
    Ok(dividend.signum() * nearest)
}

/// The float that is `steps` floats from `start` in the direction of `goal`, going no further than that.
pub(crate) fn next_after(start: f64, goal: f64, steps: u64) -> f64 {
    // Floats of one sign are in the order of their bits.
    let place = |value: f64| i128::from(value.abs().to_bits()) * if value < 0.0 { -1 } else { 1 };
    let distance = place(goal) - place(start);
    if steps == 0 || start.is_nan() {
        return start;
    }
    if goal.is_nan() || distance.abs() <= steps.into() {
        return goal;
    }
    let end = place(start) + distance.signum() * i128::from(steps);
    f64::from_bits(end.unsigned_abs() as u64).copysign(if end == 0 { start } else { end as f64 })
}

/// The value of the last bit.
pub(crate) fn ulp(value: f64) -> f64 {
    if value.is_finite() { compose(1, decompose(value).1) } else { value.abs() }
}

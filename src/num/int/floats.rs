//! Exact conversions and comparisons between ints and floats.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

use super::cost::{Cost, words};
use super::{div_mod, shift_left};
use crate::fault::{Fault, Result};
use crate::meter::Meter;
use crate::num::binary64::{self, MANTISSA_BITS, MAX_BITS, bit_length, compose, decompose};

/// A quotient scaled to this many bits, or one more, fits a word and has bits to spare for rounding.
const QUOTIENT_BITS: i64 = 63;

/// The highest 64 bits of a nonzero magnitude, filled out with zeros.
pub(super) fn leading_word(value: &BigInt) -> u64 {
    let mut words = value.iter_u64_digits().rev().map(u128::from);
    let pair = words.next().unwrap_or(1) << 64 | words.next().unwrap_or(0);
    (pair << pair.leading_zeros() >> 64) as u64
}

/// The float nearest to `value * 2**power`.
fn scaled(meter: &Meter, value: &BigInt, power: i64) -> Result<f64> {
    Cost::scan(16 + words(value)).pay(meter)?;
    let Some(zeros) = value.trailing_zeros() else { return Ok(0.0) };
    let dropped = value.bits() as i64 - 64;
    let magnitude = compose(leading_word(value) | u64::from((zeros as i64) < dropped), dropped + power);
    Ok(if value.is_negative() { -magnitude } else { magnitude })
}

/// `float(value)`.
pub(crate) fn to_float(meter: &Meter, value: &BigInt) -> Result<f64> {
    let float = scaled(meter, value, 0)?;
    if float.is_infinite() { Err(Fault::overflow("int too large to convert to float")) } else { Ok(float) }
}

/// `frexp` of a value that may be too large for a float.
pub(crate) fn frexp(meter: &Meter, value: &BigInt) -> Result<(f64, i64)> {
    let bits = value.bits() as i64;
    let (fraction, carry) = binary64::frexp(scaled(meter, value, -bits)?);
    Ok((fraction, bits + carry))
}

/// `int(value)`.
pub(crate) fn from_float(meter: &Meter, value: f64) -> Result<BigInt> {
    if value.is_nan() {
        return Err(Fault::value_error("cannot convert float NaN to integer"));
    }
    if value.is_infinite() {
        return Err(Fault::overflow("cannot convert float infinity to integer"));
    }
    let (mantissa, exponent) = decompose(value);
    let magnitude = match exponent {
        ..=0 => BigInt::from(mantissa >> (-exponent).min(63)),
        _ => shift_left(meter, &mantissa.into(), &exponent.into())?,
    };
    Ok(if value < 0.0 { -magnitude } else { magnitude })
}

/// The exact order of an int that does not fit 64 bits and a float. No such int lies beside a fraction.
pub(crate) fn order_float(meter: &Meter, int: &BigInt, float: f64) -> Result<Option<Ordering>> {
    Ok(if float.is_finite() { Some(int.cmp(&from_float(meter, float)?)) } else { 0f64.partial_cmp(&float) })
}

/// `dividend / divisor`, correctly rounded.
pub(crate) fn ratio_i64(dividend: i64, divisor: i64) -> Result<f64> {
    let (top, bottom) = (dividend.unsigned_abs(), divisor.unsigned_abs());
    if bottom == 0 {
        return Err(division_by_zero());
    }
    if top == 0 || top.max(bottom) <= 1 << MANTISSA_BITS {
        return Ok(dividend as f64 / divisor as f64);
    }
    let shift = QUOTIENT_BITS + i64::from(bit_length(bottom)) - i64::from(bit_length(top));
    let (top, bottom) = (u128::from(top) << shift, u128::from(bottom));
    let magnitude = compose((top / bottom) as u64 | u64::from(top % bottom != 0), -shift);
    Ok(if (dividend < 0) == (divisor < 0) { magnitude } else { -magnitude })
}

/// `dividend / divisor`, correctly rounded.
pub(crate) fn ratio(meter: &Meter, dividend: &BigInt, divisor: &BigInt) -> Result<f64> {
    if divisor.is_zero() {
        return Err(division_by_zero());
    }
    let magnitude = match dividend.bits() as i64 - divisor.bits() as i64 {
        excess if excess > MAX_BITS => f64::INFINITY,
        excess if excess < -2 * MAX_BITS => 0.0,
        excess => scaled_ratio(meter, dividend, divisor, QUOTIENT_BITS - excess)?,
    };
    if magnitude.is_infinite() {
        return Err(Fault::overflow("integer division result too large for a float"));
    }
    Ok(if dividend.is_negative() == divisor.is_negative() { magnitude } else { -magnitude })
}

/// `|dividend / divisor|`, where `shift` brings the quotient to `QUOTIENT_BITS`.
fn scaled_ratio(meter: &Meter, dividend: &BigInt, divisor: &BigInt, shift: i64) -> Result<f64> {
    let magnitude = |value, shift: i64| -> Result<BigInt> {
        Ok(shift_left(meter, value, &shift.max(0).into())?.into_parts().1.into())
    };
    let (quotient, rest) = div_mod(meter, &magnitude(dividend, shift)?, &magnitude(divisor, -shift)?)?;
    Ok(compose(quotient.to_u64().unwrap_or(u64::MAX) | u64::from(!rest.is_zero()), -shift))
}

fn division_by_zero() -> Fault {
    Fault::zero_division("division by zero")
}

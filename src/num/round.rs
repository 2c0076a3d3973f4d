//! Rounding to a number of decimal places. The exact value is rounded, and ties go to the even neighbour.

use num_bigint::BigInt;

use super::binary64::{MANTISSA_BITS, decompose, shift_to_nearest};
use super::int;
use crate::fault::{Fault, Result};
use crate::lang::Exception;
use crate::meter::Meter;

/// Rounding to more places than this changes no float.
const MAX_PLACES: i64 = 323;
/// Rounding to fewer places than this makes every float zero.
const MIN_PLACES: i64 = -308;
/// Powers of ten up to this one are floats.
const MAX_EXACT_POWER: u32 = 22;

/// `round(value, -zeros)`.
pub(crate) fn int(meter: &Meter, value: &BigInt, zeros: u64) -> Result<BigInt> {
    if zeros > value.bits() / 3 + 1 {
        return Ok(BigInt::ZERO);
    }
    let unit = power_of_ten(meter, zeros)?;
    int::mul(meter, &int::div_nearest(meter, value, &unit)?, &unit)
}

/// `round(value, places)`.
pub(crate) fn float(meter: &Meter, value: f64, places: i64) -> Result<f64> {
    if !value.is_finite() || places > MAX_PLACES {
        return Ok(value);
    }
    meter.charge(14)?;
    let (mantissa, exponent) = decompose(value);
    let magnitude = if places < MIN_PLACES {
        0.0
    } else if places >= 0 && exponent + places >= 0 {
        value.abs()
    } else if let Some(magnitude) = in_words(mantissa, exponent, places) {
        magnitude
    } else {
        in_big_ints(meter, mantissa, exponent, places).map_err(|fault| {
            let overflowed = fault.is(Exception::OverflowError);
            if overflowed { Fault::overflow("rounded value too large to represent") } else { fault }
        })?
    };
    Ok(magnitude.copysign(value))
}

/// Everyday cases, where the rounded digits and the power of ten are both floats, so one division is exact enough.
fn in_words(mantissa: u64, exponent: i64, places: i64) -> Option<f64> {
    let shift = u32::try_from(-exponent - places).ok()?.min(127);
    let places = u32::try_from(places).ok().filter(|&places| places <= MAX_EXACT_POWER)?;
    let fives = 5u64.pow(places);
    let digits = shift_to_nearest(u128::from(mantissa) * u128::from(fives), shift);
    (digits <= 1 << MANTISSA_BITS).then(|| digits as u64 as f64 / (fives as f64 * f64::from(1 << places)))
}

fn in_big_ints(meter: &Meter, mantissa: u64, exponent: i64, places: i64) -> Result<f64> {
    let scale = power_of_ten(meter, places.max(0).unsigned_abs())?;
    let unit = power_of_ten(meter, places.min(0).unsigned_abs())?;
    let top = int::shift_left(meter, &int::mul(meter, &mantissa.into(), &scale)?, &exponent.max(0).into())?;
    let bottom = int::shift_left(meter, &unit, &(-exponent).max(0).into())?;
    int::ratio(meter, &int::mul(meter, &int::div_nearest(meter, &top, &bottom)?, &unit)?, &scale)
}

fn power_of_ten(meter: &Meter, exponent: u64) -> Result<BigInt> {
    int::pow(meter, &10.into(), &exponent.into())
}

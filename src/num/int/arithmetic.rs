//! The operators that are one call to the library.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use super::cost::{Cost, words, words_for};
use super::pieces;
use crate::fault::{Fault, Result};
use crate::meter::Meter;

/// CPython raises an exception for an int of more bits than this, before it tries to allocate.
const CPYTHON_MAX_BITS: u128 = (i64::MAX as u128 - 24) / 4 * 30;

pub(crate) fn copy(meter: &Meter, value: &BigInt) -> Result<BigInt> {
    Cost::linear(words(value)).pay(meter)?;
    Ok(value.clone())
}

pub(crate) fn abs(meter: &Meter, value: &BigInt) -> Result<BigInt> {
    Ok(copy(meter, value)?.into_parts().1.into())
}

pub(crate) fn bit_count(meter: &Meter, value: &BigInt) -> Result<u64> {
    Cost::scan(2 * words(value)).pay(meter)?;
    Ok(value.magnitude().count_ones())
}

/// Pays for adding or subtracting ints of at most this many words.
#[inline]
pub(crate) fn charge_sum(meter: &Meter, words: u64) -> Result<()> {
    Cost::linear(words + 1).pay(meter)
}

pub(crate) fn add(meter: &Meter, left: &BigInt, right: &BigInt) -> Result<BigInt> {
    charge_sum(meter, words(left).max(words(right)))?;
    Ok(left + right)
}

pub(crate) fn sub(meter: &Meter, left: &BigInt, right: &BigInt) -> Result<BigInt> {
    charge_sum(meter, words(left).max(words(right)))?;
    Ok(left - right)
}

pub(crate) fn mul(meter: &Meter, left: &BigInt, right: &BigInt) -> Result<BigInt> {
    Cost::product(words(left), words(right)).pay(meter)?;
    pieces::mul(meter, left, right)
}

/// `divmod(dividend, divisor)`.
pub(crate) fn div_mod(meter: &Meter, dividend: &BigInt, divisor: &BigInt) -> Result<(BigInt, BigInt)> {
    if divisor.is_zero() {
        return Err(Fault::zero_division("integer division or modulo by zero"));
    }
    Cost::division(words(dividend), words(divisor)).pay(meter)?;
    pieces::div_mod(meter, dividend, divisor)
}

/// The integer nearest to `dividend / divisor`, ties to even, for a positive divisor.
pub(crate) fn div_nearest(meter: &Meter, dividend: &BigInt, divisor: &BigInt) -> Result<BigInt> {
    let (floor, rest) = div_mod(meter, dividend, divisor)?;
    let past_half = compare(meter, &add(meter, &rest, &rest)?, divisor)?;
    let rounds_up = past_half.is_gt() || (past_half.is_eq() && floor.is_odd());
    add(meter, &floor, &u8::from(rounds_up).into())
}

/// Applies `&`, `|` or `^`, which make one more pass to negate.
pub(crate) fn bitwise(
    meter: &Meter,
    left: &BigInt,
    right: &BigInt,
    operator: fn(&BigInt, &BigInt) -> BigInt,
) -> Result<BigInt> {
    let size = words(left).max(words(right)) + 1;
    Cost::scan(size).pay(meter)?;
    Cost::linear(size).pay(meter)?;
    Ok(operator(left, right))
}

pub(crate) fn shift_left(meter: &Meter, value: &BigInt, count: &BigInt) -> Result<BigInt> {
    let count = shift_count(count)?;
    if value.is_zero() {
        return Ok(BigInt::ZERO);
    }
    let bits = count.saturating_add(value.bits().into());
    if bits > CPYTHON_MAX_BITS {
        return Err(Fault::overflow("too many digits in integer"));
    }
    Cost::linear(words_for(bits.try_into().unwrap_or(u64::MAX))).pay(meter)?;
    Ok(value << count)
}

pub(crate) fn shift_right(meter: &Meter, value: &BigInt, count: &BigInt) -> Result<BigInt> {
    let count = shift_count(count)?.min(value.bits().into()) as u64;
    if value.is_negative() {
        // Rounding down looks for a set bit among those dropped.
        Cost::scan(words(value)).pay(meter)?;
    }
    Cost::linear(words_for(value.bits() - count) + 1).pay(meter)?;
    Ok(value >> count)
}

fn shift_count(count: &BigInt) -> Result<u128> {
    if count.is_negative() {
        return Err(Fault::value_error("negative shift count"));
    }
    Ok(count.to_u128().unwrap_or(u128::MAX))
}

pub(crate) fn compare(meter: &Meter, left: &BigInt, right: &BigInt) -> Result<Ordering> {
    Cost::scan(words(left).min(words(right))).pay(meter)?;
    Ok(left.cmp(right))
}

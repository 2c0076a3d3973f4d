//! The operators that are one call to the library.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use super::cost::{Cost, words, words_for};
use crate::fault::{Fault, Result};
use crate::meter::Meter;

/// CPython raises an exception for an int of more bits than this, before it tries to allocate.
const CPYTHON_MAX_BITS: u128 = (i64::MAX as u128 - 24) / 4 * 30;

pub(crate) fn copy(meter: &Meter, value: &BigInt) -> Result<BigInt> {
    Cost::linear(words(value)).pay(meter)?;
    Ok(value.clone())
}

pub(crate) fn add(meter: &Meter, left: &BigInt, right: &BigInt) -> Result<BigInt> {
    Cost::linear(words(left).max(words(right)) + 1).pay(meter)?;
    Ok(left + right)
}

pub(crate) fn sub(meter: &Meter, left: &BigInt, right: &BigInt) -> Result<BigInt> {
    Cost::linear(words(left).max(words(right)) + 1).pay(meter)?;
    Ok(left - right)
}

pub(crate) fn mul(meter: &Meter, left: &BigInt, right: &BigInt) -> Result<BigInt> {
    Cost::product(words(left), words(right)).pay(meter)?;
    Ok(left * right)
}

/// `divmod(dividend, divisor)`.
pub(crate) fn div_mod(meter: &Meter, dividend: &BigInt, divisor: &BigInt) -> Result<(BigInt, BigInt)> {
    if divisor.is_zero() {
        return Err(Fault::zero_division("integer division or modulo by zero"));
    }
    Cost::division(words(dividend), words(divisor)).pay(meter)?;
    Ok(dividend.div_mod_floor(divisor))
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

//! Long multiplications and divisions, cut into pieces so that a cancellation is seen between them.
//!
//! The caller has paid for the whole. Every other level of recursion halves an operand, so none goes 60 deep.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::Zero;

use super::cost::{Cost, PIECE_WORDS, words, words_for};
use crate::fault::Result;
use crate::meter::Meter;

#[inline]
pub(super) fn mul(meter: &Meter, left: &BigInt, right: &BigInt) -> Result<BigInt> {
    if words(left).max(words(right)) <= PIECE_WORDS {
        return Ok(left * right);
    }
    Ok(BigInt::from_biguint(left.sign() * right.sign(), product(meter, left.magnitude(), right.magnitude())?))
}

/// Floor division, by a divisor that is not zero.
#[inline]
pub(super) fn div_mod(meter: &Meter, dividend: &BigInt, divisor: &BigInt) -> Result<(BigInt, BigInt)> {
    if words(dividend) <= PIECE_WORDS {
        return Ok(dividend.div_mod_floor(divisor));
    }
    let (quotient, rest) = division(meter, dividend.magnitude(), divisor.magnitude())?;
    let quotient = BigInt::from_biguint(dividend.sign() * divisor.sign(), quotient);
    let rest = BigInt::from_biguint(dividend.sign(), rest);
    let was_rounded_up = !rest.is_zero() && dividend.sign() != divisor.sign();
    Ok(if was_rounded_up { (quotient - 1, rest + divisor) } else { (quotient, rest) })
}

/// The digits of a magnitude that is not zero and has at most `length` of them.
pub(super) fn decimal(meter: &Meter, value: &BigInt, length: u64) -> Result<String> {
    // Each scale is the square of the one before, and the value is less than the square of the last.
    let levels = (length / PIECE_WORDS).max(1).ilog2() + 1;
    let width = length.div_ceil(1 << levels) as usize;
    let mut scales = vec![BigUint::from(10u8).pow(width as u32)];
    for level in 1..levels as usize {
        scales.push(product(meter, &scales[level - 1], &scales[level - 1])?);
    }
    let mut digits = String::with_capacity(width << levels);
    push_padded(meter, &mut digits, value.magnitude(), &scales, width)?;
    digits.drain(..digits.len() - digits.trim_start_matches('0').len());
    Ok(digits)
}

/// Appends `width` digits, doubled for each of the `scales`.
fn push_padded(
    meter: &Meter,
    out: &mut String,
    value: &BigUint,
    scales: &[BigUint],
    width: usize,
) -> Result<()> {
    let Some((scale, smaller)) = scales.split_last() else {
        let digits = value.to_str_radix(10);
        out.extend(std::iter::repeat_n('0', width - digits.len()).chain(digits.chars()));
        return Ok(());
    };
    let (high, low) = division(meter, value, scale)?;
    push_padded(meter, out, &high, smaller, width)?;
    push_padded(meter, out, &low, smaller, width)
}

fn size(value: &BigUint) -> u64 {
    words_for(value.bits())
}

/// The bits from `at` up, and those below.
fn split(value: &BigUint, at: u64) -> (BigUint, BigUint) {
    let high = value >> at;
    let low = value - (&high << at);
    (high, low)
}

/// Karatsuba's method.
fn product(meter: &Meter, left: &BigUint, right: &BigUint) -> Result<BigUint> {
    let (short, long) = if size(left) < size(right) { (left, right) } else { (right, left) };
    meter.heed_cancellation()?;
    if Cost::product(size(short), size(long)).is_brief() {
        return Ok(short * long);
    }
    let at = 64 * size(long).div_ceil(2);
    let (long_high, long_low) = split(long, at);
    if short.bits() <= at {
        return Ok((product(meter, short, &long_high)? << at) + product(meter, short, &long_low)?);
    }
    let (short_high, short_low) = split(short, at);
    let (high, low) = (product(meter, &short_high, &long_high)?, product(meter, &short_low, &long_low)?);
    let middle = product(meter, &(short_high + short_low), &(long_high + long_low))? - &high - &low;
    Ok((((high << at) + middle) << at) + low)
}

/// Burnikel and Ziegler's method.
fn division(meter: &Meter, dividend: &BigUint, divisor: &BigUint) -> Result<(BigUint, BigUint)> {
    meter.heed_cancellation()?;
    if size(dividend) < size(divisor) || Cost::division(size(dividend), size(divisor)).is_brief() {
        return Ok(dividend.div_rem(divisor));
    }
    let quotient_size = size(dividend) - size(divisor) + 1;
    if size(divisor) <= quotient_size + 1 {
        let at = 64 * (quotient_size / 2);
        let (high, low) = split(dividend, at);
        let (high_quotient, rest) = division(meter, &high, divisor)?;
        let (low_quotient, rest) = division(meter, &((rest << at) + low), divisor)?;
        return Ok(((high_quotient << at) + low_quotient, rest));
    }
    // The leading words of a long divisor give the quotient, or one more.
    let at = 64 * (size(divisor) - quotient_size - 1);
    let ((high, low), (divisor_high, divisor_low)) = (split(dividend, at), split(divisor, at));
    let (quotient, rest) = division(meter, &high, &divisor_high)?;
    let (rest, owed) = ((rest << at) + low, product(meter, &quotient, &divisor_low)?);
    Ok(if rest < owed { (quotient - 1u8, rest + divisor - owed) } else { (quotient, rest - owed) })
}

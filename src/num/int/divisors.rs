//! Euclid's algorithm. The library's own `gcd` removes one bit a pass and cannot be metered as it goes.

use num_bigint::BigInt;
use num_traits::{One, ToPrimitive, Zero};

use super::cost::{Cost, words};
use super::floats::leading_word;
use super::{abs, add, div_mod, mul, sub};
use crate::fault::{Fault, Result};
use crate::meter::Meter;

/// Leading bits on which a batch of steps is tried. The sums formed from them fit an `i64`.
const LEADING_BITS: u64 = 62;
/// The price of one batch: about 18 divisions of words, twice over.
const BATCH_FUEL: u64 = 60;

pub(crate) fn gcd(meter: &Meter, left: &BigInt, right: &BigInt) -> Result<BigInt> {
    if let Some((left, right)) = left.magnitude().to_u64().zip(right.magnitude().to_u64()) {
        meter.charge(4 + u64::from((left | right | 1).ilog2()) / 2)?;
        return Ok(gcd_of_words(left, right).into());
    }
    Cost::loop_state(words(left).max(words(right))).pay(meter)?;
    let mut pair = [abs(meter, left)?, abs(meter, right)?];
    while !pair[1].is_zero() {
        pair = match batch(meter, &pair)? {
            Some(rows) => [combine(meter, rows[0], &pair)?, combine(meter, rows[1], &pair)?],
            None => {
                let [dividend, divisor] = pair;
                let rest = div_mod(meter, &dividend, &divisor)?.1;
                [divisor, rest]
            }
        };
    }
    let [divisor, _] = pair;
    Ok(divisor)
}

/// Stein's algorithm, with no branch inside its loop, as none could be predicted.
pub(crate) fn gcd_of_words(left: u64, right: u64) -> u64 {
    if left == 0 || right == 0 {
        return left | right;
    }
    let twos = (left | right).trailing_zeros();
    let (mut a, mut b) = (left >> left.trailing_zeros(), right >> right.trailing_zeros());
    while a != b {
        let gap = a.abs_diff(b);
        (a, b) = (a.min(b), gap >> gap.trailing_zeros());
    }
    a << twos
}

pub(crate) fn lcm(meter: &Meter, left: &BigInt, right: &BigInt) -> Result<BigInt> {
    if left.is_zero() || right.is_zero() {
        return Ok(BigInt::ZERO);
    }
    let cofactor = div_mod(meter, left, &gcd(meter, left, right)?)?.0;
    abs(meter, &mul(meter, &cofactor, right)?)
}

/// Lehmer's shortcut: the matrix of all the steps whose quotients the leading bits settle, if there are any.
fn batch(meter: &Meter, [larger, smaller]: &[BigInt; 2]) -> Result<Option<[[i64; 2]; 2]>> {
    let gap = larger.bits().checked_sub(smaller.bits());
    let Some(gap) = gap.filter(|&gap| gap < LEADING_BITS / 2 && larger.bits() > 64) else { return Ok(None) };
    meter.charge(BATCH_FUEL)?;
    let mut high = (leading_word(larger) >> (64 - LEADING_BITS)) as i64;
    let mut low = (leading_word(smaller) >> (64 - LEADING_BITS + gap)) as i64;
    let (mut upper, mut lower) = ([1, 0], [0, 1]);
    // The true quotient lies between these two bounds.
    while let Some(quotient) = (high + upper[0]).checked_div(low + lower[0])
        && Some(quotient) == (high + upper[1]).checked_div(low + lower[1])
    {
        (upper, lower) = (lower, [upper[0] - quotient * lower[0], upper[1] - quotient * lower[1]]);
        (high, low) = (low, high - quotient * low);
    }
    Ok((upper[1] != 0).then_some([upper, lower]))
}

fn combine(meter: &Meter, row: [i64; 2], pair: &[BigInt; 2]) -> Result<BigInt> {
    add(meter, &mul(meter, &pair[0], &row[0].into())?, &mul(meter, &pair[1], &row[1].into())?)
}

/// The inverse of a residue modulo a positive number.
pub(super) fn inverse(meter: &Meter, residue: &BigInt, modulus: &BigInt) -> Result<BigInt> {
    let (mut dividend, mut divisor) = (abs(meter, modulus)?, abs(meter, residue)?);
    // Modulo the modulus, these multiples of the residue equal the dividend and the divisor.
    let (mut factor, mut next_factor) = (BigInt::ZERO, BigInt::ONE);
    while !divisor.is_zero() {
        let (quotient, rest) = div_mod(meter, &dividend, &divisor)?;
        let factor_of_rest = sub(meter, &factor, &mul(meter, &quotient, &next_factor)?)?;
        (dividend, divisor, factor, next_factor) = (divisor, rest, next_factor, factor_of_rest);
    }
    if !dividend.is_one() {
        return Err(Fault::value_error("base is not invertible for the given modulus"));
    }
    Ok(div_mod(meter, &factor, modulus)?.1)
}

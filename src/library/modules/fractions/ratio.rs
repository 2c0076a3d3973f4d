//! Exact arithmetic on a numerator and a positive denominator that have no common factor.
//!
//! Common factors are taken out before multiplying, as in Knuth's section 4.5.1, which keeps every gcd small.

use std::borrow::Cow;
use std::cmp::Ordering;

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use crate::fault::Result;
use crate::meter::Meter;
use crate::num::{hash, int};

pub(super) type Terms<'a> = [&'a BigInt; 2];

/// Terms that fit a word. Their sums and products fit two.
pub(super) mod small {
    use crate::fault::Result;
    use crate::meter::Meter;

    /// The gcd of any number and a positive one.
    #[inline]
    fn gcd(meter: &Meter, number: i64, positive: i64) -> Result<i64> {
        let (number, positive) = (number.unsigned_abs(), positive as u64);
        if number == 0 || positive == 1 {
            return Ok(positive as i64);
        }
        // One division makes the sizes alike, and then Stein's method needs none.
        let mut least = number.min(positive);
        let mut rest = number.max(positive) % least;
        meter.charge(2 + u64::from(least.ilog2()) / 2)?;
        let twos = (least | rest).trailing_zeros();
        least >>= least.trailing_zeros();
        while rest != 0 {
            rest >>= rest.trailing_zeros();
            (least, rest) = (least.min(rest), least.abs_diff(rest));
        }
        Ok((least << twos) as i64)
    }

    #[inline]
    pub fn reduce(meter: &Meter, [top, bottom]: [i64; 2]) -> Result<[i64; 2]> {
        let common = gcd(meter, top, bottom)?;
        Ok(if common == 1 { [top, bottom] } else { [top / common, bottom / common] })
    }

    /// `left + sign * right`.
    pub fn add(meter: &Meter, left: [i64; 2], right: [i64; 2], sign: i128) -> Result<[i128; 2]> {
        let common = gcd(meter, left[1], right[1])?;
        let [left_part, right_part] =
            [left[1], right[1]].map(|bottom| if common == 1 { bottom } else { bottom / common });
        let top = i128::from(left[0]) * i128::from(right_part)
            + sign * i128::from(right[0]) * i128::from(left_part);
        let shared = if common == 1 { 1 } else { gcd(meter, (top % i128::from(common)) as i64, common)? };
        let (top, bottom) =
            if shared == 1 { (top, right[1]) } else { (top / i128::from(shared), right[1] / shared) };
        Ok([top, i128::from(left_part) * i128::from(bottom)])
    }

    pub fn mul(meter: &Meter, left: [i64; 2], right: [i64; 2]) -> Result<[i128; 2]> {
        let (first, second) = (reduce(meter, [left[0], right[1]])?, reduce(meter, [right[0], left[1]])?);
        Ok([0, 1].map(|term| i128::from(first[term]) * i128::from(second[term])))
    }
}

fn gcd(meter: &Meter, left: &BigInt, right: &BigInt) -> Result<BigInt> {
    if left.is_one() || right.is_one() { Ok(BigInt::ONE) } else { int::gcd(meter, left, right) }
}

fn exact_quotient<'a>(meter: &Meter, multiple: &'a BigInt, factor: &BigInt) -> Result<Cow<'a, BigInt>> {
    Ok(if factor.is_one() {
        Cow::Borrowed(multiple)
    } else {
        Cow::Owned(int::div_mod(meter, multiple, factor)?.0)
    })
}

/// Lowest terms with a positive denominator, from any denominator but zero.
pub(super) fn reduce<'a>(meter: &Meter, [top, bottom]: Terms<'a>) -> Result<[Cow<'a, BigInt>; 2]> {
    let common = gcd(meter, top, bottom)?;
    let common = if bottom.is_negative() { -common } else { common };
    Ok([exact_quotient(meter, top, &common)?, exact_quotient(meter, bottom, &common)?])
}

/// A sum or a difference, by which of the two `combine` is.
pub(super) fn add(
    meter: &Meter,
    left: Terms,
    right: Terms,
    combine: fn(&Meter, &BigInt, &BigInt) -> Result<BigInt>,
) -> Result<[BigInt; 2]> {
    let common = gcd(meter, left[1], right[1])?;
    let (left_part, right_part) =
        (exact_quotient(meter, left[1], &common)?, exact_quotient(meter, right[1], &common)?);
    let top =
        combine(meter, &int::mul(meter, left[0], &right_part)?, &int::mul(meter, right[0], &left_part)?)?;
    let shared = gcd(meter, &top, &common)?;
    let bottom = int::mul(meter, &left_part, &*exact_quotient(meter, right[1], &shared)?)?;
    Ok([if shared.is_one() { top } else { int::div_mod(meter, &top, &shared)?.0 }, bottom])
}

pub(super) fn mul(meter: &Meter, left: Terms, right: Terms) -> Result<[BigInt; 2]> {
    let (first, second) = (reduce(meter, [left[0], right[1]])?, reduce(meter, [right[0], left[1]])?);
    Ok([int::mul(meter, &first[0], &second[0])?, int::mul(meter, &first[1], &second[1])?])
}

pub(super) fn order(meter: &Meter, left: Terms, right: Terms) -> Result<Ordering> {
    int::compare(meter, &int::mul(meter, left[0], right[1])?, &int::mul(meter, right[0], left[1])?)
}

/// The closest fraction whose denominator is at most `most`, which is positive and less than this one's. It is the
/// last convergent of the continued fraction that fits, or the last step from the one before toward the next.
/// The flag says that it is the convergent.
pub(super) fn approximate(meter: &Meter, terms: Terms, most: &BigInt) -> Result<([BigInt; 2], bool)> {
    let advance = |older: &[BigInt; 2], newer: &[BigInt; 2], steps: &BigInt| -> Result<[BigInt; 2]> {
        let term = |at: usize| int::add(meter, &older[at], &int::mul(meter, steps, &newer[at])?);
        Ok([term(0)?, term(1)?])
    };
    let (mut older, mut newer) = ([BigInt::ZERO, BigInt::ONE], [BigInt::ONE, BigInt::ZERO]);
    let (mut dividend, mut divisor) = (int::copy(meter, terms[0])?, int::copy(meter, terms[1])?);
    loop {
        let (quotient, rest) = int::div_mod(meter, &dividend, &divisor)?;
        let next = advance(&older, &newer, &quotient)?;
        if int::compare(meter, &next[1], most)?.is_gt() {
            break;
        }
        (older, newer, dividend, divisor) = (newer, next, divisor, rest);
    }
    let steps = int::div_mod(meter, &int::sub(meter, most, &older[1])?, &newer[1])?.0;
    let between = advance(&older, &newer, &steps)?;
    // The candidates are `1 / (newer[1] * between[1])` apart, and `newer` is off by `divisor / (newer[1] * terms[1])`.
    let error = int::mul(meter, &divisor, &between[1])?;
    let is_convergent = int::compare(meter, &int::add(meter, &error, &error)?, terms[1])?.is_le();
    Ok((if is_convergent { newer } else { between }, is_convergent))
}

/// The hash that every number of this value has, from the residues of its terms' magnitudes.
pub(super) fn hash(meter: &Meter, [top, bottom]: [u64; 2], negative: bool) -> Result<i64> {
    if bottom == 0 {
        return Ok(hash::signed(hash::INFINITY, negative));
    }
    meter.charge(4 + 2 * u64::from(bottom.ilog2()))?;
    // Euclid's algorithm. These multiples of `bottom` equal the dividend and the divisor.
    let (mut dividend, mut divisor, mut factor, mut inverse) = (hash::MODULUS as i64, bottom as i64, 0, 1);
    while divisor > 1 {
        (dividend, divisor, factor, inverse) =
            (divisor, dividend % divisor, inverse, factor - dividend / divisor * inverse);
    }
    Ok(hash::signed(hash::product(top, inverse.rem_euclid(hash::MODULUS as i64) as u64), negative))
}

/// `terms * 10**power`, not reduced.
pub(super) fn scale(meter: &Meter, [top, bottom]: Terms, power: &BigInt) -> Result<[BigInt; 2]> {
    let factor =
        if top.is_zero() { BigInt::ONE } else { int::pow(meter, &10.into(), &int::abs(meter, power)?)? };
    Ok(if power.is_negative() {
        [int::copy(meter, top)?, int::mul(meter, bottom, &factor)?]
    } else {
        [int::mul(meter, top, &factor)?, int::copy(meter, bottom)?]
    })
}

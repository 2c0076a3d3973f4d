//! CPython's hashes on a 64-bit platform: a number's residue modulo `2**61 - 1`. Set order depends on them.

use num_bigint::BigInt;
use num_traits::Signed;

use super::Complex;
use super::binary64::decompose;
use crate::fault::Result;
use crate::meter::Meter;

const BITS: u32 = 61;
pub(crate) const MODULUS: u64 = (1 << BITS) - 1;
pub(crate) const INFINITY: u64 = 314_159;
const IMAGINARY_FACTOR: i64 = 1_000_003;

#[inline]
pub(crate) fn of_i64(value: i64) -> i64 {
    signed(value.unsigned_abs() % MODULUS, value < 0)
}

pub(crate) fn of_int(meter: &Meter, value: &BigInt) -> Result<i64> {
    Ok(signed(residue(meter, value)?, value.is_negative()))
}

/// The residue of a magnitude.
pub(crate) fn residue(meter: &Meter, value: &BigInt) -> Result<u64> {
    meter.charge(2 + value.bits() / 128)?;
    let append = |residue, word| reduce(u128::from(residue) << u64::BITS | u128::from(word));
    Ok(value.iter_u64_digits().rev().fold(0, append))
}

/// A NaN's payload stands for the address that CPython would hash.
pub(crate) fn of_float(value: f64) -> i64 {
    if value.is_infinite() {
        return signed(INFINITY, value < 0.0);
    }
    let (mantissa, exponent) = decompose(value);
    signed(reduce(u128::from(mantissa) << exponent.rem_euclid(BITS.into())), value < 0.0)
}

/// `identity` stands for the address that CPython would hash in place of a NaN.
pub(crate) fn of_complex(value: Complex, identity: u32) -> i64 {
    let part = |part: f64| if part.is_nan() { identity.into() } else { of_float(part) };
    not_minus_one(part(value.re).wrapping_add(part(value.im).wrapping_mul(IMAGINARY_FACTOR)))
}

/// The product of two residues.
pub(crate) const fn product(left: u64, right: u64) -> u64 {
    reduce(left as u128 * right as u128)
}

pub(crate) const fn power(mut base: u64, mut exponent: u64) -> u64 {
    let mut power = 1;
    while exponent > 0 {
        if exponent % 2 == 1 {
            power = product(power, base);
        }
        (base, exponent) = (product(base, base), exponent / 2);
    }
    power
}

/// The residue of a value under `2**125`.
const fn reduce(value: u128) -> u64 {
    let once = (value >> BITS) + (value & MODULUS as u128);
    let folded = ((once >> BITS) + (once & MODULUS as u128)) as u64;
    if folded >= MODULUS { folded - MODULUS } else { folded }
}

#[inline]
pub(crate) fn signed(residue: u64, negative: bool) -> i64 {
    not_minus_one(if negative { -(residue as i64) } else { residue as i64 })
}

/// In CPython, -1 signals an error.
#[inline]
fn not_minus_one(hash: i64) -> i64 {
    if hash == -1 { -2 } else { hash }
}

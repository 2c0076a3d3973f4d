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

pub(crate) const NONE: u64 = 0xFCA8_6420;
/// The state of a tuple's hash before its first item.
pub(crate) const TUPLE_SEED: u64 = 2_870_177_450_012_600_261;

/// One round of xxHash, with which a tuple takes in the hash of an item.
#[inline]
pub(crate) fn mix(state: u64, word: u64) -> u64 {
    const PRIMES: [u64; 2] = [11_400_714_785_074_694_791, 14_029_467_366_897_019_727];
    state.wrapping_add(word.wrapping_mul(PRIMES[1])).rotate_left(31).wrapping_mul(PRIMES[0])
}

#[inline]
pub(crate) fn finish_tuple(state: u64, len: u64) -> u64 {
    let whole = state.wrapping_add(len ^ TUPLE_SEED ^ 3_527_539);
    if whole == u64::MAX { 1_546_275_796 } else { whole }
}

pub(crate) fn of_frozenset(members: impl Iterator<Item = u64>) -> u64 {
    let shuffle = |hash: u64| (hash ^ 89_869_747 ^ (hash << 16)).wrapping_mul(3_644_798_167);
    let (mut hash, len) = members.fold((0, 0_u64), |(state, len), member| (state ^ shuffle(member), len + 1));
    hash ^= (len + 1).wrapping_mul(1_927_868_237);
    hash ^= (hash >> 11) ^ (hash >> 25);
    hash = hash.wrapping_mul(69_069).wrapping_add(907_133_923);
    if hash == u64::MAX { 590_923_713 } else { hash }
}

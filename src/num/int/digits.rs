//! Ints to and from digits.

use num_bigint::BigInt;
use num_traits::Signed;

use super::cost::{Cost, PIECE_WORDS, words, words_for};
use super::{add, mul, pieces, pow};
use crate::buffer::Text;
use crate::fault::{Fault, Result};
use crate::limits::Limit;
use crate::meter::Meter;

/// `log10(2) * 2**64`.
const LOG10_2: u128 = 0x4d10_4d42_7de7_fbcc;
/// The library reads digits in quadratic time, so longer runs are halved.
const MAX_DIRECT_DIGITS: usize = 4096;

/// Pays for turning an int into decimal text, and returns at least its length, sign included, and at most
/// one more. Past `int_digits` it raises CPython's `ValueError`, and charges little.
pub(crate) fn charge_decimal(meter: &Meter, value: &BigInt) -> Result<u64> {
    let digits_of_power_of_two = |power: u64| ((u128::from(power) * LOG10_2) >> 64) as u64 + 1;
    let least = digits_of_power_of_two(value.bits().saturating_sub(1));
    let most = digits_of_power_of_two(value.bits());
    let limit = meter.limit(Limit::IntDigits);
    if least > limit
        || (most > limit && value.magnitude() >= pow(meter, &10.into(), &limit.into())?.magnitude())
    {
        return Err(too_many_digits(limit, ""));
    }
    Cost::decimal(words(value)).pay(meter)?;
    Ok(most + u64::from(value.is_negative()))
}

/// Appends the magnitude in radix 2, 8, 10 or 16, in lower case. Radix 10 is under `int_digits`.
pub(crate) fn push_int_digits(meter: &Meter, out: &mut Text, value: &BigInt, radix: u32) -> Result<()> {
    let length = match radix {
        10 => charge_decimal(meter, value)?,
        _ => value.bits().div_ceil(radix.ilog2().into()).max(1),
    };
    out.make_room(meter, length)?;
    Cost::digits(length).pay(meter)?;
    if radix == 10 && words(value) > PIECE_WORDS / 4 {
        return out.push_str(meter, &pieces::decimal(meter, value, length)?);
    }
    out.push_str(meter, &value.magnitude().to_str_radix(radix))
}

/// The value of one or more ASCII decimal digits, however many.
pub(crate) fn parse_decimal(meter: &Meter, digits: &str) -> Result<BigInt> {
    combine_digits(meter, digits.as_bytes(), 10)
}

/// The value of one or more ASCII digits. `int_digits` applies unless the radix is a power of two.
pub(crate) fn parse_digits(meter: &Meter, digits: &[u8], radix: u32) -> Result<BigInt> {
    let limit = meter.limit(Limit::IntDigits);
    if !radix.is_power_of_two() && digits.len() as u64 > limit {
        return Err(too_many_digits(limit, &format!(": value has {} digits", digits.len())));
    }
    combine_digits(meter, digits, radix)
}

/// Each level halves the digits, so it recurses at most 20 deep.
fn combine_digits(meter: &Meter, digits: &[u8], radix: u32) -> Result<BigInt> {
    if digits.len() > MAX_DIRECT_DIGITS && !radix.is_power_of_two() {
        let (high, low) = digits.split_at(digits.len() / 2);
        let scale = pow(meter, &radix.into(), &low.len().into())?;
        let high = mul(meter, &combine_digits(meter, high, radix)?, &scale)?;
        return add(meter, &high, &combine_digits(meter, low, radix)?);
    }
    Cost::digits(digits.len() as u64).pay(meter)?;
    if !radix.is_power_of_two() {
        let size = words_for(digits.len() as u64 * u64::from(radix.ilog2() + 1));
        Cost::product(size, size).pay(meter)?;
    }
    BigInt::parse_bytes(digits, radix).ok_or_else(|| Fault::value_error("invalid digits for an integer"))
}

fn too_many_digits(limit: u64, detail: &str) -> Fault {
    Fault::value_error(format!(
        "Exceeds the limit ({limit} digits) for integer string conversion{detail}; \
         use sys.set_int_max_str_digits() to increase the limit"
    ))
}

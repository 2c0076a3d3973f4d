//! Powers.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};

use super::cost::foresee_product;
use super::floats::leading_word;
use super::{mul, shift_left, shift_right};
use crate::fault::Result;
use crate::limits::Limit;
use crate::meter::Meter;

/// `base ** exponent`, for an exponent that is not negative.
pub(crate) fn pow(meter: &Meter, base: &BigInt, exponent: &BigInt) -> Result<BigInt> {
    if exponent.is_zero() {
        return Ok(BigInt::ONE);
    }
    if base.bits() <= 1 {
        return Ok(if exponent.is_odd() { base.clone() } else { base * base });
    }
    // An exponent of 33 bits would make a result of over 512 MiB, which scratch space doubles.
    let exponent = u64::from(exponent.to_u32().ok_or(Limit::Memory)?);
    // Factors of two are a shift, so only the odd part is multiplied.
    meter.charge_bytes(base.bits() / 8)?;
    let twos = base.trailing_zeros().unwrap_or(0);
    let odd = shift_right(meter, base, &twos.into())?;
    let (least_bits, shift) =
        (eighths_of_log2(&odd).saturating_mul(exponent) / 8, twos.saturating_mul(exponent));
    meter.reserve_briefly(least_bits.saturating_add(shift) / 8)?;
    foresee_product(meter, least_bits)?;
    shift_left(meter, &square_and_multiply(meter, &odd, exponent)?, &shift.into())
}

/// `8 * log2(|value|)`, rounded down, for a nonzero value.
fn eighths_of_log2(value: &BigInt) -> u64 {
    let sixteen_bits = u128::from(leading_word(value) >> 48);
    8 * (value.bits() - 1) + u64::from(sixteen_bits.pow(8).ilog2()) - 8 * 15
}

fn square_and_multiply(meter: &Meter, base: &BigInt, exponent: u64) -> Result<BigInt> {
    if base.is_one() {
        return Ok(BigInt::ONE);
    }
    let mut power = BigInt::ONE;
    for bit in (0..=exponent.ilog2()).rev() {
        power = mul(meter, &power, &power)?;
        if exponent >> bit & 1 == 1 {
            power = mul(meter, &power, base)?;
        }
    }
    Ok(power)
}

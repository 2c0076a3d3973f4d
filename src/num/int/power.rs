//! Powers and roots.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::cost::{Cost, foresee_product, words};
use super::divisors::inverse;
use super::floats::leading_word;
use super::{abs, add, compare, div_mod, mul, shift_left, shift_right, sub};
use crate::fault::{Fault, Result};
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

/// `pow(base, exponent, modulus)`.
pub(crate) fn pow_mod(meter: &Meter, base: &BigInt, exponent: &BigInt, modulus: &BigInt) -> Result<BigInt> {
    if modulus.is_zero() {
        return Err(Fault::value_error("pow() 3rd argument cannot be 0"));
    }
    Cost::loop_state(2 * words(modulus)).pay(meter)?;
    let size = abs(meter, modulus)?;
    let mut base = div_mod(meter, base, &size)?.1;
    if exponent.is_negative() {
        base = inverse(meter, &base, &size)?;
    }
    let bits = (0..exponent.bits()).rev().map(|bit| exponent.magnitude().bit(bit));
    let mut power = BigInt::ONE;
    if let Some((base, size)) = base.to_u64().zip(size.to_u64()) {
        meter.charge(3 * exponent.bits())?;
        let times = |left: u64, right: u64| (u128::from(left) * u128::from(right) % u128::from(size)) as u64;
        let step = |power, bit| if bit { times(times(power, power), base) } else { times(power, power) };
        power = bits.fold(1, step).into();
    } else {
        let times = |left: &BigInt, right: &BigInt| div_mod(meter, &mul(meter, left, right)?, &size);
        for bit in bits {
            power = times(&power, &power)?.1;
            if bit {
                power = times(&power, &base)?.1;
            }
        }
    }
    Ok(div_mod(meter, &power, modulus)?.1)
}

/// The integer square root of a value that is not negative.
///
/// One Newton step from the root of the high half lands on the answer or one above it. Each level halves the
/// bits, so it recurses under 30 deep.
pub(crate) fn isqrt(meter: &Meter, value: &BigInt) -> Result<BigInt> {
    if let Some(small) = value.to_u128() {
        meter.charge(8)?;
        return Ok(small.isqrt().into());
    }
    let quarter = value.bits() / 4 - 1;
    let high_root = isqrt(meter, &shift_right(meter, value, &(2 * quarter).into())?)?;
    let quotient = div_mod(meter, &shift_right(meter, value, &(quarter + 1).into())?, &high_root)?.0;
    let root = add(meter, &shift_left(meter, &high_root, &(quarter - 1).into())?, &quotient)?;
    let too_large = compare(meter, &mul(meter, &root, &root)?, value)?.is_gt();
    sub(meter, &root, &u8::from(too_large).into())
}

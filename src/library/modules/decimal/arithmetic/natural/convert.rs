//! Coefficients to and from digits and binary integers.

use std::fmt::Write;

use num_bigint::{BigInt, BigUint};

use super::divisor::Divisor;
use super::{BASE, LIMB_DIGITS, Natural};
use crate::buffer::Text;
use crate::fault::Result;
use crate::meter::Meter;

impl Natural {
    /// The value of ASCII digits.
    pub fn parse(meter: &Meter, digits: &[u8]) -> Result<Self> {
        meter.charge(digits.len() as u64 / 3)?;
        let mut value = Natural::zeroed(meter, (digits.len() as u64).div_ceil(LIMB_DIGITS))?;
        for (limb, chunk) in value.0.iter_mut().zip(digits.rchunks(LIMB_DIGITS as usize)) {
            *limb = chunk.iter().fold(0, |limb, digit| 10 * limb + u64::from(digit & 15));
        }
        Ok(value.trimmed())
    }

    /// Its digits. The caller discards the text.
    pub fn to_text(&self, meter: &Meter) -> Result<Text> {
        let mut text = Text::with_capacity(meter, self.digits() as u64)?;
        meter.charge(12 + 8 * self.len())?;
        text.append(meter, self.digits() as u64, |out| {
            let (top, others) = self.0.split_last().unwrap_or((&0, &[]));
            // Writing to a `String` cannot fail.
            let _ = write!(out, "{top}");
            let _ = others.iter().rev().try_for_each(|limb| write!(out, "{limb:018}"));
        })?;
        Ok(text)
    }

    /// The magnitude of an int.
    pub fn from_int(meter: &Meter, int: &BigInt) -> Result<Self> {
        // A limb holds more than 59 bits.
        let mut value = Natural::zeroed(meter, int.bits() / 59 + 2)?;
        let mut used = 0;
        for word in int.iter_u64_digits().rev() {
            meter.charge(2 + used as u64 * 3 / 2)?;
            let mut carry = word;
            for limb in &mut value.0[..used] {
                (carry, *limb) = Divisor::BASE.div_rem(u128::from(*limb) << 64 | u128::from(carry));
            }
            while carry != 0 {
                (value.0[used], carry) = (carry % BASE, carry / BASE);
                used += 1;
            }
        }
        Ok(value.trimmed())
    }

    pub fn to_int(&self, meter: &Meter) -> Result<BigInt> {
        meter.reserve_briefly(24 * self.len())?;
        let mut int = BigUint::ZERO;
        for (done, &limb) in self.0.iter().rev().enumerate() {
            meter.charge(8 + done as u64 / 3)?;
            int = int * BASE + limb;
        }
        Ok(int.into())
    }

    /// The remainder of a division by a word.
    pub fn residue(&self, meter: &Meter, modulus: u64) -> Result<u64> {
        meter.charge(4 + 2 * self.len())?;
        let modulus = Divisor::new(modulus);
        let append = |rest, &limb| modulus.div_rem(u128::from(rest) * u128::from(BASE) + u128::from(limb)).1;
        Ok(self.0.iter().rev().fold(0, append))
    }
}

//! Division by a word through its reciprocal (Möller and Granlund, 2011), several times as fast as `u128`'s own.

use super::{BASE, LIMB_DIGITS};

const COUNT: usize = LIMB_DIGITS as usize + 1;

pub(super) static POWERS: [u64; COUNT] = {
    let (mut powers, mut index) = ([1; COUNT], 1);
    while index < COUNT {
        powers[index] = 10 * powers[index - 1];
        index += 1;
    }
    powers
};

static POWER_DIVISORS: [Divisor; COUNT] = {
    let (mut divisors, mut index) = ([Divisor::BASE; COUNT], 0);
    while index < COUNT {
        divisors[index] = Divisor::new(POWERS[index]);
        index += 1;
    }
    divisors
};

/// A limb without its last `digits` digits, and those digits.
#[inline]
pub(super) fn split_limb(limb: u64, digits: u64) -> (u64, u64) {
    POWER_DIVISORS[digits as usize].div_rem(limb.into())
}

#[derive(Clone, Copy)]
pub(super) struct Divisor {
    /// The divisor, shifted until its top bit is set.
    normal: u64,
    shift: u32,
    reciprocal: u64,
}

impl Divisor {
    pub const BASE: Divisor = Divisor::new(BASE);

    /// The divisor must not be zero.
    pub const fn new(divisor: u64) -> Self {
        let shift = divisor.leading_zeros();
        let normal = divisor << shift;
        Divisor { normal, shift, reciprocal: (u128::MAX / normal as u128) as u64 }
    }

    /// The quotient must fit a word.
    #[inline]
    pub fn div_rem(self, dividend: u128) -> (u64, u64) {
        let dividend = dividend << (self.shift % 64);
        let estimate = ((dividend >> 64) * u128::from(self.reciprocal)).wrapping_add(dividend);
        let mut quotient = ((estimate >> 64) as u64).wrapping_add(1);
        let mut rest = (dividend as u64).wrapping_sub(quotient.wrapping_mul(self.normal));
        let too_large = u64::from(rest > estimate as u64).wrapping_neg();
        quotient = quotient.wrapping_add(too_large);
        rest = rest.wrapping_add(too_large & self.normal);
        if rest >= self.normal {
            (quotient, rest) = (quotient + 1, rest - self.normal);
        }
        (quotient, rest >> self.shift)
    }
}

//! Long multiplication and division. Each row pays as it starts, so a long one can be cancelled.

use super::divisor::Divisor;
use super::{BASE, Natural, add_into};
use crate::fault::Result;
use crate::meter::Meter;

/// Up to this many limbs in the shorter factor, a column's sum fits 128 bits and Karatsuba's method gains nothing.
const MAX_COLUMN: usize = 96;

fn wide(left: u64, right: u64) -> u128 {
    u128::from(left) * u128::from(right)
}

impl Natural {
    pub fn mul(&self, meter: &Meter, other: &Self) -> Result<Self> {
        product(meter, &self.0, &other.0)
    }

    /// The product by one limb, with a limb for the carry even if it is zero.
    fn scaled(&self, meter: &Meter, factor: u64) -> Result<Self> {
        let mut scaled = Natural::zeroed(meter, self.len() + 1)?;
        let mut carry = 0;
        for (out, &limb) in scaled.0.iter_mut().zip(self.0.iter().chain(&[0])) {
            (carry, *out) = Divisor::BASE.div_rem(wide(limb, factor) + u128::from(carry));
        }
        Ok(scaled)
    }

    fn div_limb(&self, meter: &Meter, divisor: u64) -> Result<(Self, Self)> {
        meter.charge(4 + self.len() / 2)?;
        let mut quotient = Natural::zeroed(meter, self.len())?;
        let (divisor, mut rest) = (Divisor::new(divisor), 0);
        for (out, &limb) in quotient.0.iter_mut().zip(&self.0).rev() {
            (*out, rest) = divisor.div_rem(wide(rest, BASE) + u128::from(limb));
        }
        Ok((quotient.trimmed(), rest.into()))
    }

    /// Knuth's algorithm D. The divisor must not be zero.
    pub fn div_rem(&self, meter: &Meter, divisor: &Self) -> Result<(Self, Self)> {
        let size = divisor.0.len();
        if size <= 1 {
            return self.div_limb(meter, divisor.limb(0).max(1));
        }
        if self.0.len() < size {
            return Ok((Natural::default(), self.copy(meter)?));
        }
        let scale = BASE / (divisor.0[size - 1] + 1);
        let (mut rest, divisor) = (self.scaled(meter, scale)?, divisor.scaled(meter, scale)?);
        let (top, second) = (divisor.0[size - 1], divisor.0[size - 2]);
        let by_top = Divisor::new(top);
        let mut quotient = Natural::zeroed(meter, (rest.0.len() - size) as u64)?;
        for (place, out) in quotient.0.iter_mut().enumerate().rev() {
            meter.charge(4 + size as u64 * 3 / 4)?;
            let window = &mut rest.0[place..=place + size];
            let (mut guess, mut over) =
                by_top.div_rem(wide(window[size], BASE) + u128::from(window[size - 1]));
            while guess >= BASE || wide(guess, second) > wide(over, BASE) + u128::from(window[size - 2]) {
                (guess, over) = (guess - 1, over + top);
            }
            if subtract_multiple(window, &divisor.0, guess) {
                add_into(window, &divisor.0);
                guess -= 1;
            }
            *out = guess;
        }
        Ok((quotient.trimmed(), rest.trimmed().div_limb(meter, scale)?.0))
    }
}

/// Subtracts `factor * limbs`, and returns whether the result is below zero.
fn subtract_multiple(window: &mut [u64], limbs: &[u64], factor: u64) -> bool {
    let mut carry = 0;
    for (out, &limb) in window.iter_mut().zip(limbs) {
        // The carry joins after the division, so that successive divisions do not wait for each other.
        let (high, low) = Divisor::BASE.div_rem(wide(limb, factor));
        let owed = low + carry;
        let borrow = u64::from(*out < owed) + u64::from(*out + BASE < owed);
        (*out, carry) = (*out + borrow * BASE - owed, high + borrow);
    }
    carry != 0
}

/// Each level halves the longer factor, so it recurses under 50 deep.
fn product(meter: &Meter, left: &[u64], right: &[u64]) -> Result<Natural> {
    let (long, short) = if left.len() >= right.len() { (left, right) } else { (right, left) };
    let mut total = Natural::zeroed(meter, (long.len() + short.len()) as u64)?;
    if short.len() <= MAX_COLUMN {
        multiply_by_columns(meter, &mut total.0, long, short)?;
        return Ok(total.trimmed());
    }
    let half = long.len() / 2;
    let (long_low, long_high) = long.split_at(half);
    if short.len() <= half {
        add_into(&mut total.0, &product(meter, long_low, short)?.0);
        add_into(&mut total.0[half..], &product(meter, long_high, short)?.0);
        return Ok(total.trimmed());
    }
    let (short_low, short_high) = short.split_at(half);
    let sum = |low, high| Natural::of_limbs(meter, low)?.add(meter, &Natural::of_limbs(meter, high)?);
    let mut middle = sum(long_low, long_high)?.mul(meter, &sum(short_low, short_high)?)?;
    for (place, left, right) in [(0, long_low, short_low), (2 * half, long_high, short_high)] {
        let outer = product(meter, left, right)?;
        add_into(&mut total.0[place..], &outer.0);
        middle = middle.sub(meter, &outer)?;
    }
    add_into(&mut total.0[half..], &middle.0);
    Ok(total.trimmed())
}

fn multiply_by_columns(meter: &Meter, total: &mut [u64], long: &[u64], short: &[u64]) -> Result<()> {
    let mut sum = 0u128;
    for (place, out) in total.iter_mut().enumerate() {
        let (first, end) = ((place + 1).saturating_sub(long.len()), short.len().min(place + 1));
        meter.charge(2 + (end - first) as u64 / 4)?;
        let pairs = short[first..end].iter().zip(long[place + 1 - end..place + 1 - first].iter().rev());
        sum += pairs.map(|(&left, &right)| wide(left, right)).sum::<u128>();
        let (high, low) = ((sum >> 64) as u64, sum as u64);
        let (carry, limb) = Divisor::BASE.div_rem(u128::from(high % BASE) << 64 | u128::from(low));
        (*out, sum) = (limb, u128::from(high / BASE) << 64 | u128::from(carry));
    }
    Ok(())
}

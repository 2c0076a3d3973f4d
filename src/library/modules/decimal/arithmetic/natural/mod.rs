//! Coefficients, in limbs of 18 decimal digits, so that counting, shifting and printing digits take one pass.

mod convert;
mod divisor;
mod long;

use std::cmp::Ordering;

use smallvec::{SmallVec, smallvec};

use crate::fault::Result;
use crate::meter::Meter;
use divisor::{POWERS, split_limb};

const LIMB_DIGITS: u64 = 18;
const BASE: u64 = 10u64.pow(LIMB_DIGITS as u32);
/// The product of two values of the default precision needs no allocation.
const INLINE_LIMBS: usize = 4;
/// How many temporaries of one size an operation may hold at once.
const TEMPORARIES: u64 = 4;

/// The least significant limb is first, and the last is not zero.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Natural(SmallVec<[u64; INLINE_LIMBS]>);

/// What digits that were cut off amounted to, in units of the last digit kept.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rest {
    Zero,
    BelowHalf,
    Half,
    AboveHalf,
}

impl From<u64> for Natural {
    fn from(value: u64) -> Self {
        Natural(SmallVec::from_buf([value % BASE, value / BASE, 0, 0])).trimmed()
    }
}

impl Natural {
    /// Limbs of zero. Pays for them, and for the pass that fills them.
    #[inline]
    fn zeroed(meter: &Meter, len: u64) -> Result<Self> {
        if len <= INLINE_LIMBS as u64 {
            meter.charge(4)?;
            return Ok(Natural(SmallVec::from_buf_and_len([0; INLINE_LIMBS], len as usize)));
        }
        meter.reserve_briefly(len.saturating_mul(8 * TEMPORARIES))?;
        meter.charge(10 + len)?;
        Ok(Natural(smallvec![0; len as usize]))
    }

    fn of_limbs(meter: &Meter, limbs: &[u64]) -> Result<Self> {
        let mut copy = Natural::zeroed(meter, limbs.len() as u64)?;
        copy.0.copy_from_slice(limbs);
        Ok(copy.trimmed())
    }

    #[inline]
    fn trimmed(mut self) -> Self {
        let len = self.0.iter().rposition(|&limb| limb != 0).map_or(0, |last| last + 1);
        self.0.truncate(len);
        self
    }

    fn len(&self) -> u64 {
        self.0.len() as u64
    }

    fn limb(&self, index: u64) -> u64 {
        if index < self.len() { self.0[index as usize] } else { 0 }
    }

    pub fn copy(&self, meter: &Meter) -> Result<Self> {
        Natural::of_limbs(meter, &self.0)
    }

    /// Frees the room that a longer intermediate result took.
    pub fn shrink(&mut self) {
        if self.0.spilled() {
            self.0.shrink_to_fit();
        }
    }

    /// The memory that it holds outside itself, once shrunk.
    pub fn bytes(&self) -> u64 {
        if self.0.len() > INLINE_LIMBS { 16 + 8 * self.len() } else { 0 }
    }

    /// The largest value of this many digits.
    pub fn nines(meter: &Meter, digits: i64) -> Result<Self> {
        let one = Natural::from(1);
        one.shift_left(meter, digits)?.sub(meter, &one)
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    /// Zero has one digit.
    #[inline]
    pub fn digits(&self) -> i64 {
        self.0.last().map_or(1, |top| (self.len() - 1) * LIMB_DIGITS + u64::from(top.ilog10()) + 1) as i64
    }

    /// The digit that counts `10**place`.
    pub fn digit(&self, place: i64) -> u8 {
        let place = place as u64;
        (split_limb(self.limb(place / LIMB_DIGITS), place % LIMB_DIGITS).0 % 10) as u8
    }

    pub fn to_u64(&self) -> Option<u64> {
        self.limb(1).checked_mul(BASE)?.checked_add(self.limb(0)).filter(|_| self.len() <= 2)
    }

    /// Zero has none.
    pub fn trailing_zeros(&self, meter: &Meter) -> Result<i64> {
        meter.charge(4 + self.len() / 4)?;
        let Some(index) = self.0.iter().position(|&limb| limb != 0) else { return Ok(0) };
        let (mut limb, mut zeros) = (self.0[index], index as i64 * LIMB_DIGITS as i64);
        for digits in [16, 8, 4, 2, 1] {
            if let (high, 0) = split_limb(limb, digits) {
                (limb, zeros) = (high, zeros + digits as i64);
            }
        }
        Ok(zeros)
    }

    pub fn compare(&self, meter: &Meter, other: &Self) -> Result<Ordering> {
        meter.charge(1 + self.len().min(other.len()) / 4)?;
        Ok(self.len().cmp(&other.len()).then_with(|| self.0.iter().rev().cmp(other.0.iter().rev())))
    }

    pub fn add(&self, meter: &Meter, other: &Self) -> Result<Self> {
        let (long, short) = if self.len() >= other.len() { (self, other) } else { (other, self) };
        let mut sum = Natural::zeroed(meter, long.len() + 1)?;
        sum.0[..long.0.len()].copy_from_slice(&long.0);
        add_into(&mut sum.0, &short.0);
        Ok(sum.trimmed())
    }

    /// `other` must not be larger.
    pub fn sub(&self, meter: &Meter, other: &Self) -> Result<Self> {
        let mut difference = self.copy(meter)?;
        let (mut borrow, mut taken) = (0, other.0.iter());
        for limb in &mut difference.0 {
            let owed = taken.next().unwrap_or(&0) + borrow;
            borrow = u64::from(*limb < owed);
            *limb = *limb + borrow * BASE - owed;
        }
        Ok(difference.trimmed())
    }

    /// Adds one. Whoever made the value has paid for a pass over it.
    pub fn increment(&mut self) {
        if add_into(&mut self.0, &[1]) || self.is_zero() {
            self.0.push(1);
        }
    }

    /// Multiplies by `10**places`.
    pub fn shift_left(&self, meter: &Meter, places: i64) -> Result<Self> {
        if self.is_zero() {
            return Ok(Natural::default());
        }
        let (limbs, digits) = (places as u64 / LIMB_DIGITS, places as u64 % LIMB_DIGITS);
        let mut shifted = Natural::zeroed(meter, limbs + self.len() + 1)?;
        let mut carry = 0;
        for (out, &limb) in shifted.0[limbs as usize..].iter_mut().zip(self.0.iter().chain(&[0])) {
            let (high, low) = split_limb(limb, LIMB_DIGITS - digits);
            (*out, carry) = (low * POWERS[digits as usize] + carry, high);
        }
        Ok(shifted.trimmed())
    }

    /// Drops the last `places` digits.
    pub fn shift_right(&self, meter: &Meter, places: i64) -> Result<(Self, Rest)> {
        let (limbs, digits) = (places as u64 / LIMB_DIGITS, places as u64 % LIMB_DIGITS);
        let (dropped, kept) = self.0.split_at(limbs.min(self.len()) as usize);
        meter.charge(2 + dropped.len() as u64 / 4)?;
        let mut shifted = Natural::zeroed(meter, kept.len() as u64)?;
        let mut carry = 0;
        for (out, &limb) in shifted.0.iter_mut().zip(kept).rev() {
            let (high, low) = split_limb(limb, digits);
            (*out, carry) = (carry + high, low * POWERS[(LIMB_DIGITS - digits) as usize]);
        }
        // `carry` is now the start of the dropped fraction, as a limb.
        let (first, others) = match dropped.split_last() {
            Some((&first, others)) if digits == 0 && limbs <= self.len() => (first, others),
            _ => (carry, dropped),
        };
        let rest = match (first.cmp(&(BASE / 2)), others.iter().any(|&limb| limb != 0)) {
            (Ordering::Less, false) if first == 0 => Rest::Zero,
            (Ordering::Less, _) => Rest::BelowHalf,
            (Ordering::Equal, false) => Rest::Half,
            _ => Rest::AboveHalf,
        };
        Ok((shifted.trimmed(), rest))
    }

    /// Multiplies by `10**places`, dropping any fraction.
    pub fn shift(&self, meter: &Meter, places: i64) -> Result<Self> {
        if places >= 0 { self.shift_left(meter, places) } else { Ok(self.shift_right(meter, -places)?.0) }
    }

    /// The last `places` digits.
    pub fn last_digits(&self, meter: &Meter, places: i64) -> Result<Self> {
        let (limbs, digits) = (places as u64 / LIMB_DIGITS, places as u64 % LIMB_DIGITS);
        let mut low = self.copy(meter)?;
        if limbs < self.len() {
            low.0.truncate(limbs as usize);
            low.0.push(split_limb(self.limb(limbs), digits).1);
        }
        Ok(low.trimmed())
    }
}

/// Adds `addend` to the start of `sum`, and returns whether a carry was left over.
fn add_into(sum: &mut [u64], addend: &[u64]) -> bool {
    let mut carry = 0;
    for (index, limb) in sum.iter_mut().enumerate() {
        if index >= addend.len() && carry == 0 {
            break;
        }
        let total = *limb + addend.get(index).unwrap_or(&0) + carry;
        carry = u64::from(total >= BASE);
        *limb = total - carry * BASE;
    }
    carry == 1
}

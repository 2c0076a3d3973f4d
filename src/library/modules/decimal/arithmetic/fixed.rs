//! Exponentials and logarithms in binary fixed point.

use num_bigint::BigInt;
use num_traits::Signed;

use super::{Decimal, Natural};
use crate::fault::Result;
use crate::meter::Meter;
use crate::num::elementary::SLOW_FUEL;
use crate::num::int;

/// Bits beyond those asked for. They absorb the truncations of a long series, and a factor up to `10**19`.
const GUARD_BITS: u64 = 112;
/// The bits of a float's logarithm that are kept as a first guess.
const GUESS_BITS: u64 = 52;

/// Arithmetic on ints that count units of `2**-bits`.
#[derive(Clone, Copy)]
pub(super) struct Fixed<'m> {
    meter: &'m Meter,
    bits: u64,
    /// Decimal places that are right in every result.
    places: i64,
}

impl<'m> Fixed<'m> {
    pub fn new(meter: &'m Meter, places: i64) -> Result<Self> {
        meter.reserve_briefly((places as u64).saturating_mul(8))?;
        Ok(Fixed { meter, bits: places as u64 * 10 / 3 + GUARD_BITS, places })
    }

    pub fn whole(self, value: i64) -> Result<BigInt> {
        self.up(&value.into(), self.bits)
    }

    fn up(self, value: &BigInt, bits: u64) -> Result<BigInt> {
        int::shift_left(self.meter, value, &bits.into())
    }

    fn down(self, value: &BigInt, bits: u64) -> Result<BigInt> {
        int::shift_right(self.meter, value, &bits.into())
    }

    fn mul(self, left: &BigInt, right: &BigInt) -> Result<BigInt> {
        self.down(&int::mul(self.meter, left, right)?, self.bits)
    }

    pub fn div(self, left: &BigInt, right: &BigInt) -> Result<BigInt> {
        Ok(int::div_mod(self.meter, &self.up(left, self.bits)?, right)?.0)
    }

    fn ten_to(self, power: i64) -> Result<BigInt> {
        int::pow(self.meter, &10.into(), &power.into())
    }

    /// `value * 10**scale`, which must be under `10**19`.
    pub fn read(self, value: &Decimal, scale: i64) -> Result<BigInt> {
        let exponent = value.exponent + scale;
        let places = (-exponent).clamp(0, self.places + 4);
        let size = value.coefficient.shift(self.meter, exponent + places)?.to_int(self.meter)?;
        let size = self.div(&size, &self.ten_to(places)?)?;
        Ok(if value.negative { -size } else { size })
    }

    /// `value * 10**scale`, within two units of its last place.
    pub fn write(self, value: &BigInt, scale: i64) -> Result<Decimal> {
        let digits = self.mul(value, &self.ten_to(self.places)?)?;
        Ok(Decimal::finite(value.is_negative(), Natural::from_int(self.meter, &digits)?, scale - self.places))
    }

    /// Taylor's series at a small fraction of the power, squared back up. The power must be within ±3.
    pub fn exp(self, power: &BigInt) -> Result<BigInt> {
        let halvings = self.bits.isqrt();
        // Read with this many more bits, the same int is the fraction.
        let fine = Fixed { bits: self.bits + halvings, ..self };
        let (mut sum, mut term, mut index) = (fine.whole(1)?, int::copy(self.meter, power)?, 1u64);
        while term.bits() > 1 {
            sum = int::add(self.meter, &sum, &term)?;
            index += 1;
            term = int::div_mod(self.meter, &fine.mul(&term, power)?, &index.into())?.0;
        }
        for _ in 0..halvings {
            sum = fine.mul(&sum, &sum)?;
        }
        self.down(&sum, halvings)
    }

    /// A float's guess, corrected by the series of `2 * atanh`. The value must be from 0.1 to 10.
    pub fn ln(self, value: &BigInt) -> Result<BigInt> {
        let meter = self.meter;
        meter.charge(SLOW_FUEL)?;
        let unit = (1u64 << GUESS_BITS) as f64;
        let rough = int::to_float(meter, &self.down(value, self.bits - GUESS_BITS)?)? / unit;
        let mut sum = self.up(&((pxfm::f_log(rough) * unit) as i64).into(), self.bits - GUESS_BITS)?;
        let near = self.exp(&sum)?;
        let ratio = self.div(&int::sub(meter, value, &near)?, &int::add(meter, value, &near)?)?;
        let square = self.mul(&ratio, &ratio)?;
        let (mut power, mut index) = (self.up(&ratio, 1)?, 1u64);
        while power.bits() > 1 {
            sum = int::add(meter, &sum, &int::div_mod(meter, &power, &index.into())?.0)?;
            (power, index) = (self.mul(&power, &square)?, index + 2);
        }
        Ok(sum)
    }

    pub fn ln_ten(self) -> Result<BigInt> {
        self.ln(&self.whole(10)?)
    }
}

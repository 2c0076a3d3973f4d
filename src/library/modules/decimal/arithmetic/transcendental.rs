//! `exp`, `ln` and `log10`, correctly rounded, and always to the nearest.

use num_traits::ToPrimitive;

use super::fixed::Fixed;
use super::{Arithmetic, Decimal, MAX_EXPONENT, Natural, Rounding, Settings};
use crate::fault::Result;
use crate::meter::Meter;
use crate::num::int;

/// The exponential of a number with a larger exponent is out of every context's range.
const MAX_POWER_EXPONENT: i64 = 18;

impl Decimal {
    /// `|self| - 1`, exactly, for a number from 0.1 to 10.
    pub(super) fn past_one(&self, meter: &Meter) -> Result<Decimal> {
        Arithmetic::new(meter, Settings::WIDEST).add(&self.with_sign(meter, false)?, &(-1).into())
    }

    pub(super) fn is_power_of_ten(&self, meter: &Meter) -> Result<bool> {
        let zeros = self.coefficient.digits() - 1;
        Ok(self.coefficient.digit(zeros) == 1 && self.coefficient.trailing_zeros(meter)? == zeros)
    }
}

impl Arithmetic<'_> {
    /// Rounds an irrational number. `estimate` gives about as many digits as it is asked for, within two units of
    /// the last, and is asked for more until both ends of that interval round alike.
    fn settle(&mut self, estimate: &dyn Fn(i64) -> Result<Decimal>) -> Result<Decimal> {
        let (meter, settings) = (self.meter, self.settings.rounding(Rounding::HalfEven));
        let mut extra = 8;
        loop {
            let middle = estimate(settings.precision + extra)?;
            let (tenths, margin) = (middle.coefficient.shift_left(meter, 1)?, Natural::from(21));
            let end = |coefficient| Decimal::finite(middle.negative, coefficient, middle.exponent - 1);
            let mut even = Arithmetic::new(meter, settings);
            let far = even.finish(end(tenths.add(meter, &margin)?))?;
            if Arithmetic::new(meter, settings).finish(end(tenths.sub(meter, &margin)?))? == far {
                self.signals |= even.signals;
                return Ok(far);
            }
            extra *= 2;
        }
    }

    pub fn exp(&mut self, power: &Decimal) -> Result<Decimal> {
        let meter = self.meter;
        if power.is_nan() {
            return self.propagate(&[power]);
        }
        if power.is_infinite() {
            return Ok(if power.negative { 0.into() } else { Decimal::infinity(false) });
        }
        if power.is_zero() {
            return Ok(1.into());
        }
        if power.adjusted() > MAX_POWER_EXPONENT {
            return self.under(self.settings.rounding(Rounding::HalfEven), &|even| {
                if power.negative { even.underflow(false) } else { even.overflow(false) }
            });
        }
        self.settle(&|digits| {
            let fixed = Fixed::new(meter, digits)?;
            let (mut rest, mut tens) = (fixed.read(power, 0)?, 0);
            if power.adjusted() >= 0 {
                let quotient;
                (quotient, rest) = int::div_mod(meter, &rest, &fixed.ln_ten()?)?;
                tens = quotient.to_i64().unwrap_or_default().clamp(-3 * MAX_EXPONENT, 3 * MAX_EXPONENT);
            }
            fixed.write(&fixed.exp(&rest)?, tens)
        })
    }

    pub fn ln(&mut self, value: &Decimal) -> Result<Decimal> {
        self.logarithm(value, false)
    }

    pub fn log10(&mut self, value: &Decimal) -> Result<Decimal> {
        self.logarithm(value, true)
    }

    fn logarithm(&mut self, value: &Decimal, is_common: bool) -> Result<Decimal> {
        let meter = self.meter;
        if value.is_zero() {
            return Ok(Decimal::infinity(true));
        }
        if value.is_nan() || value.negative {
            return self.propagate(&[value]);
        }
        if value.is_infinite() {
            return Ok(Decimal::infinity(false));
        }
        // Taking out this power of ten leaves from 0.4 to 4, so the two parts of the logarithm never cancel.
        let tens = value.adjusted() + i64::from(value.coefficient.digit(value.coefficient.digits() - 1) >= 4);
        if value.is_power_of_ten(meter)? {
            if is_common {
                return self
                    .under(self.settings.rounding(Rounding::HalfEven), &|even| even.finish(tens.into()));
            } else if tens == 0 {
                return Ok(0.into());
            }
        }
        let leading_zeros = if tens == 0 { -value.past_one(meter)?.adjusted() } else { 0 };
        self.settle(&|digits| {
            let fixed = Fixed::new(meter, digits + leading_zeros)?;
            let mut logarithm = fixed.ln(&fixed.read(value, -tens)?)?;
            if is_common {
                logarithm = int::add(meter, &fixed.div(&logarithm, &fixed.ln_ten()?)?, &fixed.whole(tens)?)?;
            } else if tens != 0 {
                logarithm = int::add(meter, &logarithm, &int::mul(meter, &fixed.ln_ten()?, &tens.into())?)?;
            }
            fixed.write(&logarithm, 0)
        })
    }
}

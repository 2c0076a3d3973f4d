//! Powers. The specification lets one be off in its last digit, so the working precisions are those that give
//! CPython's digits: a rounding at each product for a whole exponent, and `exp(y * ln(x))` for any other.

use num_bigint::BigInt;

use super::{Arithmetic, Decimal, Natural, Rounding, Settings, Signals};
use crate::fault::Result;
use crate::meter::Meter;
use crate::num::int;

/// Digits beyond the precision for `exp(y * ln(x))`: the 19 that an exponent can have, and four more.
const REAL_GUARD_DIGITS: i64 = 23;

fn digits_of(value: i64) -> i64 {
    Natural::from(value.unsigned_abs()).digits()
}

impl Decimal {
    /// For an integer.
    fn is_odd(&self) -> bool {
        self.exponent <= 0 && self.coefficient.digit(-self.exponent) % 2 == 1
    }

    /// The magnitude of an integer.
    fn size(&self, meter: &Meter) -> Result<BigInt> {
        self.coefficient.shift(meter, self.exponent)?.to_int(meter)
    }
}

impl Arithmetic<'_> {
    pub fn power(&mut self, base: &Decimal, exponent: &Decimal) -> Result<Decimal> {
        let meter = self.meter;
        let is_whole = exponent.is_integer(meter)?;
        let is_undefined = if base.is_zero() { exponent.is_zero() } else { base.negative && !is_whole };
        if base.is_nan() || exponent.is_nan() || is_undefined {
            return self.propagate(&[base, exponent]);
        }
        if exponent.is_zero() {
            return Ok(1.into());
        }
        let negative = base.negative && is_whole && exponent.is_odd();
        let size = base.order_of_size(meter, &1.into())?;
        if size.is_eq() {
            return self.power_of_one(base, exponent, negative);
        }
        let grows = size.is_gt() != exponent.negative;
        if base.coefficient.is_zero() || exponent.is_infinite() {
            return Ok(if grows { Decimal::infinity(negative) } else { Decimal::zero(negative, 0) });
        }
        // A lower bound on the exponent of `log10(base)`.
        let scale = match base.adjusted() {
            adjusted @ 1.. => digits_of(adjusted) - 1,
            adjusted @ ..-1 => digits_of(adjusted + 1) - 1,
            adjusted => base.past_one(meter)?.adjusted() - 2 - adjusted,
        };
        let edge = if grows { self.settings.max_exponent } else { self.settings.tiny() };
        if scale + exponent.adjusted() > digits_of(edge) {
            return if grows { self.overflow(negative) } else { self.underflow(negative) };
        }
        let power =
            if is_whole { self.whole_power(base, exponent)? } else { self.real_power(base, exponent)? };
        if power.is_infinite() { self.overflow(negative) } else { self.finish(Decimal { negative, ..power }) }
    }

    /// One, with the zeros that multiplying would give it.
    fn power_of_one(&mut self, base: &Decimal, exponent: &Decimal, negative: bool) -> Result<Decimal> {
        let (meter, most) = (self.meter, self.settings.precision - 1);
        let zeros = if !exponent.is_integer(meter)? {
            self.signals |= Signals::INEXACT;
            i64::MAX
        } else if exponent.negative || base.exponent == 0 {
            0
        } else if exponent.adjusted() < 18 {
            let times = exponent.coefficient.shift(meter, exponent.exponent)?.to_u64().unwrap_or_default();
            (times as i64).saturating_mul(-base.exponent)
        } else {
            i64::MAX
        };
        self.signal_if(zeros > most, Signals::ROUNDED);
        Ok(Decimal::unit(negative, 0).rescale(meter, -zeros.min(most), Rounding::Down)?.0)
    }

    fn whole_power(&mut self, base: &Decimal, exponent: &Decimal) -> Result<Decimal> {
        let precision = self.settings.precision + exponent.adjusted() + 3 + i64::from(exponent.negative);
        let times = exponent.size(self.meter)?;
        let settings = Settings { precision, rounding: Rounding::HalfEven, clamp: false, ..self.settings };
        self.under(settings, &|wide| {
            let factor =
                if exponent.negative { wide.divide(&1.into(), base)? } else { base.copy(wide.meter)? };
            let mut power = factor.copy(wide.meter)?;
            for bit in (0..times.bits().saturating_sub(1)).rev() {
                power = wide.multiply(&power, &power)?;
                if times.bit(bit) {
                    power = wide.multiply(&power, &factor)?;
                }
                if power.coefficient.is_zero() {
                    break;
                }
            }
            Ok(power)
        })
    }

    fn real_power(&mut self, base: &Decimal, exponent: &Decimal) -> Result<Decimal> {
        let precision = self.settings.precision.max(base.coefficient.digits()) + REAL_GUARD_DIGITS;
        let mut wide = Arithmetic::new(self.meter, Settings { precision, ..Settings::WIDEST });
        let logarithm = wide.ln(base)?;
        let product = wide.multiply(&logarithm, exponent)?;
        let mut power = wide.exp(&product)?;
        if product.is_zero() {
            power = power.rescale(self.meter, 1 - precision, Rounding::Down)?.0;
        }
        // Even a result that happens to be exact counts as inexact.
        self.signals |= Signals::INEXACT | Signals::ROUNDED;
        let is_tiny = power.is_finite() && power.adjusted() < self.settings.min_exponent;
        self.signal_if(is_tiny, Signals::UNDERFLOW | Signals::SUBNORMAL);
        Ok(power)
    }

    /// `pow(base, exponent, modulus)`, which is exact.
    pub fn power_modulo(&mut self, base: &Decimal, exponent: &Decimal, modulus: &Decimal) -> Result<Decimal> {
        let meter = self.meter;
        if !(base.is_integer(meter)? && exponent.is_integer(meter)? && modulus.is_integer(meter)?) {
            return self.propagate(&[base, exponent, modulus]);
        }
        let is_undefined = if exponent.is_zero() { base.is_zero() } else { exponent.negative };
        if is_undefined || modulus.is_zero() || modulus.adjusted() >= self.settings.precision {
            return self.invalid();
        }
        let (modulus, ten) = (modulus.size(meter)?, BigInt::from(10));
        let raise = |base: &BigInt, exponent: &BigInt| int::pow_mod(meter, base, exponent, &modulus);
        let digits = |value: &Decimal| value.coefficient.shift(meter, value.exponent.min(0))?.to_int(meter);
        let scale = raise(&ten, &base.exponent.max(0).into())?;
        let mut power = raise(&int::mul(meter, &digits(base)?, &scale)?, &digits(exponent)?)?;
        for _ in 0..if exponent.is_zero() { 0 } else { exponent.exponent } {
            if power.bits() <= 1 {
                break;
            }
            power = raise(&power, &ten)?;
        }
        Ok(Decimal::finite(base.negative && exponent.is_odd(), Natural::from_int(meter, &power)?, 0))
    }
}

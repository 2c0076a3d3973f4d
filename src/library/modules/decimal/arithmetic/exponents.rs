//! Operations that set or read an exponent.

use super::{Arithmetic, Decimal, Kind, Settings, Signals};
use crate::fault::Result;

impl Decimal {
    pub fn same_quantum(&self, other: &Decimal) -> bool {
        (self.is_nan() && other.is_nan()) || (self.kind == other.kind && self.exponent == other.exponent)
    }

    pub fn is_subnormal(&self, settings: &Settings) -> bool {
        self.is_finite() && !self.is_zero() && self.adjusted() < settings.min_exponent
    }

    pub fn is_normal(&self, settings: &Settings) -> bool {
        self.is_finite() && !self.is_zero() && !self.is_subnormal(settings)
    }

    pub fn number_class(&self, settings: &Settings) -> &'static str {
        let names = match self.kind {
            Kind::QuietNan => ["NaN"; 2],
            Kind::SignalingNan => ["sNaN"; 2],
            Kind::Infinite => ["+Infinity", "-Infinity"],
            Kind::Finite if self.is_zero() => ["+Zero", "-Zero"],
            Kind::Finite if self.is_subnormal(settings) => ["+Subnormal", "-Subnormal"],
            Kind::Finite => ["+Normal", "-Normal"],
        };
        names[usize::from(self.negative)]
    }
}

impl Arithmetic<'_> {
    pub fn quantize(&mut self, value: &Decimal, model: &Decimal) -> Result<Decimal> {
        let (settings, exponent) = (self.settings, model.exponent);
        if value.is_infinite() && model.is_infinite() {
            return value.copy(self.meter);
        }
        if !value.is_finite() || !model.is_finite() {
            return self.propagate(&[value, model]);
        }
        if !(settings.tiny()..=settings.max_exponent).contains(&exponent) {
            return self.invalid();
        }
        if value.is_zero() {
            return self.finish(Decimal::zero(value.negative, exponent));
        }
        if value.adjusted() - exponent >= settings.precision {
            return self.invalid();
        }
        let (result, is_inexact) = value.rescale(self.meter, exponent, settings.rounding)?;
        if result.coefficient.digits() > settings.precision || result.adjusted() > settings.max_exponent {
            return self.invalid();
        }
        self.signal_if(is_inexact, Signals::INEXACT);
        self.signal_if(exponent > value.exponent, Signals::ROUNDED);
        self.finish(result)
    }

    pub fn integral_exact(&mut self, value: &Decimal) -> Result<Decimal> {
        if value.is_nan() {
            return self.propagate(&[value]);
        }
        if value.exponent >= 0 {
            return value.copy(self.meter);
        }
        let (result, is_inexact) = value.rescale(self.meter, 0, self.settings.rounding)?;
        self.signal_if(is_inexact, Signals::INEXACT);
        self.signal_if(!value.is_zero(), Signals::ROUNDED);
        Ok(result)
    }

    pub fn integral_value(&mut self, value: &Decimal) -> Result<Decimal> {
        let result = self.integral_exact(value);
        self.signals = self.signals.without(Signals::INEXACT | Signals::ROUNDED);
        result
    }

    pub fn normalize(&mut self, value: &Decimal) -> Result<Decimal> {
        if value.is_nan() {
            return self.propagate(&[value]);
        }
        let rounded = self.finish(value.copy(self.meter)?)?;
        if rounded.coefficient.is_zero() {
            return Ok(Decimal { exponent: 0, ..rounded });
        }
        let settings = self.settings;
        rounded.trim_toward(self.meter, if settings.clamp { settings.top() } else { settings.max_exponent })
    }

    pub fn logb(&mut self, value: &Decimal) -> Result<Decimal> {
        if value.is_nan() {
            self.propagate(&[value])
        } else if value.coefficient.is_zero() {
            self.signal_if(value.is_finite(), Signals::DIVISION_BY_ZERO);
            Ok(Decimal::infinity(value.is_finite()))
        } else {
            self.finish(value.adjusted().into())
        }
    }

    pub fn scaleb(&mut self, value: &Decimal, places: &Decimal) -> Result<Decimal> {
        let bound = 2 * (self.settings.max_exponent + self.settings.precision);
        match places.small_integer(bound) {
            Some(_) if value.is_infinite() => value.copy(self.meter),
            Some(places) if value.is_finite() => {
                self.finish(Decimal { exponent: value.exponent + places, ..value.copy(self.meter)? })
            }
            _ => self.propagate(&[value, places]),
        }
    }
}

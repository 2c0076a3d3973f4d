//! What a context decides: rounding, the range of exponents, and the conditions that an operation reports.

use std::ops::{BitAnd, BitOr, BitOrAssign};

use super::natural::Rest;
use super::{Decimal, Kind, Natural};
use crate::fault::Result;
use crate::meter::Meter;

/// The largest precision, and the largest `Emax` and `-Emin`.
pub(crate) const MAX_EXPONENT: i64 = 999_999_999_999_999_999;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rounding {
    Up,
    Down,
    Ceiling,
    Floor,
    HalfUp,
    HalfDown,
    HalfEven,
    ZeroFiveUp,
}

impl Rounding {
    pub const ALL: [Rounding; 8] = {
        use Rounding::{Ceiling, Down, Floor, HalfDown, HalfEven, HalfUp, Up, ZeroFiveUp};
        [Up, Down, Ceiling, Floor, HalfUp, HalfDown, HalfEven, ZeroFiveUp]
    };

    pub const fn name(self) -> &'static str {
        match self {
            Rounding::Up => "ROUND_UP",
            Rounding::Down => "ROUND_DOWN",
            Rounding::Ceiling => "ROUND_CEILING",
            Rounding::Floor => "ROUND_FLOOR",
            Rounding::HalfUp => "ROUND_HALF_UP",
            Rounding::HalfDown => "ROUND_HALF_DOWN",
            Rounding::HalfEven => "ROUND_HALF_EVEN",
            Rounding::ZeroFiveUp => "ROUND_05UP",
        }
    }

    fn goes_up(self, negative: bool, last_digit: u8, rest: Rest) -> bool {
        match self {
            _ if rest == Rest::Zero => false,
            Rounding::Up => true,
            Rounding::Down => false,
            Rounding::Ceiling => !negative,
            Rounding::Floor => negative,
            Rounding::HalfUp => rest >= Rest::Half,
            Rounding::HalfDown => rest > Rest::Half,
            Rounding::HalfEven => rest > Rest::Half || (rest == Rest::Half && last_digit % 2 == 1),
            Rounding::ZeroFiveUp => last_digit.is_multiple_of(5),
        }
    }
}

/// A set of conditions.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Signals(u16);

impl Signals {
    pub const NONE: Signals = Signals(0);
    pub const INVALID: Signals = Signals(1);
    pub const SYNTAX: Signals = Signals(1 << 1);
    pub const IMPOSSIBLE: Signals = Signals(1 << 2);
    pub const UNDEFINED: Signals = Signals(1 << 3);
    /// The four conditions that share the signal `InvalidOperation`.
    pub const ANY_INVALID: Signals = Signals(15);
    pub const FLOAT: Signals = Signals(1 << 4);
    pub const DIVISION_BY_ZERO: Signals = Signals(1 << 5);
    pub const OVERFLOW: Signals = Signals(1 << 6);
    pub const UNDERFLOW: Signals = Signals(1 << 7);
    pub const SUBNORMAL: Signals = Signals(1 << 8);
    pub const INEXACT: Signals = Signals(1 << 9);
    pub const ROUNDED: Signals = Signals(1 << 10);
    pub const CLAMPED: Signals = Signals(1 << 11);

    pub fn has(self, any_of: Signals) -> bool {
        self.0 & any_of.0 != 0
    }

    pub fn without(self, others: Signals) -> Signals {
        Signals(self.0 & !others.0)
    }
}

impl BitOr for Signals {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Signals(self.0 | other.0)
    }
}

impl BitAnd for Signals {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Signals(self.0 & other.0)
    }
}

impl BitOrAssign for Signals {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub precision: i64,
    pub max_exponent: i64,
    pub min_exponent: i64,
    pub rounding: Rounding,
    pub clamp: bool,
}

impl Settings {
    /// Under these, nothing that fits in memory is rounded.
    pub const WIDEST: Settings = Settings {
        precision: MAX_EXPONENT,
        max_exponent: MAX_EXPONENT,
        min_exponent: -MAX_EXPONENT,
        rounding: Rounding::HalfEven,
        clamp: false,
    };

    /// The least exponent of a result.
    pub fn tiny(&self) -> i64 {
        self.min_exponent - (self.precision - 1)
    }

    /// The greatest exponent of a result of full precision.
    pub fn top(&self) -> i64 {
        self.max_exponent - (self.precision - 1)
    }

    pub fn rounding(self, rounding: Rounding) -> Self {
        Settings { rounding, ..self }
    }
}

/// Operations under one context, and the conditions that they have met.
pub(crate) struct Arithmetic<'m> {
    pub meter: &'m Meter,
    pub settings: Settings,
    pub signals: Signals,
}

impl<'m> Arithmetic<'m> {
    pub fn new(meter: &'m Meter, settings: Settings) -> Self {
        Arithmetic { meter, settings, signals: Signals::NONE }
    }

    /// Reports a condition whose result is NaN.
    pub fn fail(&mut self, condition: Signals) -> Result<Decimal> {
        self.signals |= condition;
        Ok(Decimal::special(false, Kind::QuietNan))
    }

    pub(super) fn invalid(&mut self) -> Result<Decimal> {
        self.fail(Signals::INVALID)
    }

    /// The result of an operation with a NaN among its operands.
    pub(super) fn propagate(&mut self, operands: &[&Decimal]) -> Result<Decimal> {
        let signaling = operands.iter().find(|operand| operand.is_signaling());
        let Some(nan) = signaling.or_else(|| operands.iter().find(|operand| operand.is_nan())) else {
            return self.invalid();
        };
        if signaling.is_some() {
            self.signals |= Signals::INVALID;
        }
        self.finish(Decimal { kind: Kind::QuietNan, ..nan.copy(self.meter)? })
    }

    /// The most digits in a NaN's payload.
    pub fn payload_digits(&self) -> i64 {
        self.settings.precision - i64::from(self.settings.clamp)
    }

    /// Rounds an exact result to the precision, and brings it into the range of exponents.
    pub fn finish(&mut self, mut value: Decimal) -> Result<Decimal> {
        self.meter.charge(4)?;
        let settings = self.settings;
        if !value.is_finite() {
            value.coefficient = value.coefficient.last_digits(self.meter, self.payload_digits())?;
            return Ok(value);
        }
        let highest = if settings.clamp { settings.top() } else { settings.max_exponent };
        if value.is_zero() {
            let exponent = value.exponent.min(highest).max(settings.tiny());
            self.signal_if(exponent != value.exponent, Signals::CLAMPED);
            return Ok(Decimal { exponent, ..value });
        }
        let mut adjusted = value.adjusted();
        let is_subnormal = adjusted < settings.min_exponent;
        self.signal_if(is_subnormal, Signals::SUBNORMAL);
        let least = (adjusted - (settings.precision - 1)).max(settings.tiny());
        if value.exponent < least {
            let is_inexact;
            (value, is_inexact) = value.rescale(self.meter, least, settings.rounding)?;
            self.signals |= Signals::ROUNDED;
            self.signal_if(is_inexact, Signals::INEXACT);
            self.signal_if(is_inexact && is_subnormal, Signals::UNDERFLOW);
            self.signal_if(value.is_zero(), Signals::CLAMPED);
            adjusted = value.adjusted();
            if value.coefficient.digits() > settings.precision {
                value = value.rescale(self.meter, least + 1, Rounding::Down)?.0;
            }
        }
        if adjusted > settings.max_exponent {
            return self.overflow(value.negative);
        }
        if value.exponent > highest {
            self.signals |= Signals::CLAMPED;
            value = value.rescale(self.meter, highest, Rounding::Down)?.0;
        }
        Ok(value)
    }

    pub(super) fn signal_if(&mut self, condition: bool, signals: Signals) {
        if condition {
            self.signals |= signals;
        }
    }

    pub(super) fn overflow(&mut self, negative: bool) -> Result<Decimal> {
        self.signals |= Signals::OVERFLOW | Signals::INEXACT | Signals::ROUNDED;
        if self.settings.rounding.goes_up(negative, 9, Rest::AboveHalf) {
            Ok(Decimal::infinity(negative))
        } else {
            self.largest(negative)
        }
    }

    /// The result for a value too close to zero to compute.
    pub(super) fn underflow(&mut self, negative: bool) -> Result<Decimal> {
        self.finish(Decimal::unit(negative, self.settings.tiny() - 1))
    }

    pub(super) fn largest(&self, negative: bool) -> Result<Decimal> {
        Ok(Decimal::finite(
            negative,
            Natural::nines(self.meter, self.settings.precision)?,
            self.settings.top(),
        ))
    }

    /// Does part of an operation under other settings, and keeps its conditions.
    pub(super) fn under(
        &mut self,
        settings: Settings,
        part: &dyn Fn(&mut Arithmetic) -> Result<Decimal>,
    ) -> Result<Decimal> {
        let mut inner = Arithmetic::new(self.meter, settings);
        let result = part(&mut inner);
        self.signals |= inner.signals;
        result
    }
}

impl Decimal {
    /// A finite number with its exponent changed, and whether that changed its value.
    pub fn rescale(&self, meter: &Meter, exponent: i64, rounding: Rounding) -> Result<(Decimal, bool)> {
        if exponent <= self.exponent {
            let coefficient = self.coefficient.shift_left(meter, self.exponent - exponent)?;
            return Ok((Decimal::finite(self.negative, coefficient, exponent), false));
        }
        let (mut coefficient, rest) = self.coefficient.shift_right(meter, exponent - self.exponent)?;
        if rounding.goes_up(self.negative, coefficient.digit(0), rest) {
            coefficient.increment();
        }
        Ok((Decimal::finite(self.negative, coefficient, exponent), rest != Rest::Zero))
    }

    /// Drops trailing zeros from a finite number that is not zero, until its exponent is `ideal`.
    pub(super) fn trim_toward(self, meter: &Meter, ideal: i64) -> Result<Decimal> {
        let zeros = self.coefficient.trailing_zeros(meter)?.min(ideal - self.exponent);
        if zeros <= 0 { Ok(self) } else { Ok(self.rescale(meter, self.exponent + zeros, Rounding::Down)?.0) }
    }
}

//! The General Decimal Arithmetic specification, with no heap: numbers, contexts and every operation.
//!
//! Exponents stay within ±2·10¹⁸ and precisions within 10¹⁸, so the sums formed from them fit an `i64`.

mod basic;
mod context;
mod convert;
mod digitwise;
mod exponents;
mod fixed;
mod natural;
mod order;
mod power;
mod text;
mod transcendental;

pub(crate) use context::{Arithmetic, MAX_EXPONENT, Rounding, Settings, Signals};
pub(crate) use natural::Natural;
pub(crate) use text::Notation;

use crate::fault::Result;
use crate::meter::Meter;

/// In the total order of magnitudes.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    #[default]
    Finite,
    Infinite,
    SignalingNan,
    QuietNan,
}

/// `±coefficient * 10**exponent`. A NaN's coefficient is its payload, and only a finite number has an exponent.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Decimal {
    pub negative: bool,
    pub kind: Kind,
    pub coefficient: Natural,
    pub exponent: i64,
}

impl From<i64> for Decimal {
    fn from(value: i64) -> Self {
        Decimal::finite(value < 0, value.unsigned_abs().into(), 0)
    }
}

impl Decimal {
    pub fn finite(negative: bool, coefficient: Natural, exponent: i64) -> Self {
        Decimal { negative, kind: Kind::Finite, coefficient, exponent }
    }

    pub fn special(negative: bool, kind: Kind) -> Self {
        Decimal { negative, kind, ..Decimal::default() }
    }

    fn infinity(negative: bool) -> Self {
        Decimal::special(negative, Kind::Infinite)
    }

    fn zero(negative: bool, exponent: i64) -> Self {
        Decimal::finite(negative, Natural::default(), exponent)
    }

    /// `±10**exponent`.
    pub fn unit(negative: bool, exponent: i64) -> Self {
        Decimal::finite(negative, 1.into(), exponent)
    }

    pub fn copy(&self, meter: &Meter) -> Result<Self> {
        self.with_sign(meter, self.negative)
    }

    pub fn with_sign(&self, meter: &Meter, negative: bool) -> Result<Self> {
        Ok(Decimal { negative, coefficient: self.coefficient.copy(meter)?, ..*self })
    }

    pub fn is_finite(&self) -> bool {
        self.kind == Kind::Finite
    }

    pub fn is_infinite(&self) -> bool {
        self.kind == Kind::Infinite
    }

    pub fn is_nan(&self) -> bool {
        self.kind >= Kind::SignalingNan
    }

    pub fn is_signaling(&self) -> bool {
        self.kind == Kind::SignalingNan
    }

    pub fn is_zero(&self) -> bool {
        self.is_finite() && self.coefficient.is_zero()
    }

    fn is_integer(&self, meter: &Meter) -> Result<bool> {
        Ok(self.is_zero()
            || (self.is_finite() && self.coefficient.trailing_zeros(meter)? + self.exponent >= 0))
    }

    /// The exponent of the first digit.
    pub fn adjusted(&self) -> i64 {
        self.exponent + self.coefficient.digits() - 1
    }

    /// The value of a number of exponent zero that is no further than `bound` from zero.
    fn small_integer(&self, bound: i64) -> Option<i64> {
        let size = i64::try_from(self.coefficient.to_u64()?).ok().filter(|&size| size <= bound)?;
        (self.is_finite() && self.exponent == 0).then_some(if self.negative { -size } else { size })
    }
}

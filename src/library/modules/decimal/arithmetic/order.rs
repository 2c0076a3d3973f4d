//! Comparisons, extremes and neighbours.

use std::cmp::Ordering;

use super::{Arithmetic, Decimal, Kind, Rounding, Signals};
use crate::fault::Result;
use crate::meter::Meter;

impl Decimal {
    /// Neither may be a NaN.
    pub(super) fn order_of_size(&self, meter: &Meter, other: &Decimal) -> Result<Ordering> {
        meter.charge(4)?;
        let rank = |value: &Decimal| match value.kind {
            Kind::Finite if value.is_zero() => i64::MIN,
            Kind::Finite => value.adjusted(),
            _ => i64::MAX,
        };
        let (left, right) = (&self.coefficient, &other.coefficient);
        match (rank(self).cmp(&rank(other)), self.exponent - other.exponent) {
            (Ordering::Equal, 0) => left.compare(meter, right),
            (Ordering::Equal, gap @ 1..) => left.shift_left(meter, gap)?.compare(meter, right),
            (Ordering::Equal, gap) => left.compare(meter, &right.shift_left(meter, -gap)?),
            (order, _) => Ok(order),
        }
    }

    /// The numeric order. Neither may be a NaN.
    pub fn order(&self, meter: &Meter, other: &Decimal) -> Result<Ordering> {
        let is_below_zero = |value: &Decimal| value.negative && !value.is_zero();
        match (is_below_zero(self), is_below_zero(other)) {
            (false, false) => self.order_of_size(meter, other),
            (true, true) => other.order_of_size(meter, self),
            (left, right) => Ok(right.cmp(&left)),
        }
    }

    /// The order of representations, ignoring signs.
    pub fn total_order_of_size(&self, meter: &Meter, other: &Decimal) -> Result<Ordering> {
        if self.is_finite() && other.is_finite() {
            return Ok(self.order_of_size(meter, other)?.then(self.exponent.cmp(&other.exponent)));
        }
        Ok(self.kind.cmp(&other.kind).then(self.coefficient.compare(meter, &other.coefficient)?))
    }

    pub fn total_order(&self, meter: &Meter, other: &Decimal) -> Result<Ordering> {
        match (self.negative, other.negative) {
            (false, false) => self.total_order_of_size(meter, other),
            (true, true) => other.total_order_of_size(meter, self),
            (left, right) => Ok(right.cmp(&left)),
        }
    }
}

impl Arithmetic<'_> {
    pub fn compare(&mut self, left: &Decimal, right: &Decimal) -> Result<Decimal> {
        if left.is_nan() || right.is_nan() {
            return self.propagate(&[left, right]);
        }
        Ok((left.order(self.meter, right)? as i64).into())
    }

    pub fn compare_signal(&mut self, left: &Decimal, right: &Decimal) -> Result<Decimal> {
        self.signal_if(left.is_nan() || right.is_nan(), Signals::INVALID);
        self.compare(left, right)
    }

    /// The operand that is `wanted` beside the other. A quiet NaN loses to any number.
    pub fn extreme(&mut self, operands: [&Decimal; 2], wanted: Ordering, by_size: bool) -> Result<Decimal> {
        let [left, right] = operands;
        let chosen = match (left.kind, right.kind) {
            (Kind::QuietNan, Kind::Finite | Kind::Infinite) => right,
            (Kind::Finite | Kind::Infinite, Kind::QuietNan) => left,
            _ if left.is_nan() || right.is_nan() => return self.propagate(&operands),
            _ => {
                let size = if by_size { left.order_of_size(self.meter, right)? } else { Ordering::Equal };
                if size.then(left.total_order(self.meter, right)?) == wanted { left } else { right }
            }
        };
        self.finish(chosen.copy(self.meter)?)
    }

    /// The next representable number, downward or upward.
    pub fn neighbour(&mut self, value: &Decimal, downward: bool) -> Result<Decimal> {
        if value.is_nan() {
            return self.propagate(&[value]);
        }
        if value.is_infinite() {
            return if value.negative == downward {
                value.copy(self.meter)
            } else {
                self.largest(value.negative)
            };
        }
        let rounding = if downward { Rounding::Floor } else { Rounding::Ceiling };
        let mut quiet = Arithmetic::new(self.meter, self.settings.rounding(rounding));
        let rounded = quiet.finish(value.copy(self.meter)?)?;
        if quiet.signals.has(Signals::INEXACT) {
            return Ok(rounded);
        }
        quiet.add(value, &Decimal::unit(downward, self.settings.tiny() - 1))
    }

    pub fn next_toward(&mut self, value: &Decimal, goal: &Decimal) -> Result<Decimal> {
        if value.is_nan() || goal.is_nan() {
            return self.propagate(&[value, goal]);
        }
        let order = value.order(self.meter, goal)?;
        if order.is_eq() {
            return value.with_sign(self.meter, goal.negative);
        }
        let next = self.neighbour(value, order.is_gt())?;
        let inexact = Signals::INEXACT | Signals::ROUNDED;
        if next.is_infinite() {
            self.signals |= Signals::OVERFLOW | inexact;
        } else if next.adjusted() < self.settings.min_exponent {
            self.signals |= Signals::UNDERFLOW | Signals::SUBNORMAL | inexact;
            self.signal_if(next.is_zero(), Signals::CLAMPED);
        }
        Ok(next)
    }
}

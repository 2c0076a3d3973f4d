//! Signs, sums, products, quotients and square roots.

use num_traits::Zero;

use super::natural::Rest;
use super::{Arithmetic, Decimal, Natural, Rounding, Signals};
use crate::fault::Result;
use crate::num::int;

/// Past this many further digits, it is worth trying first for an exact result, which a huge precision is often for.
const SPARE_DIGITS: i64 = 500;

impl Arithmetic<'_> {
    fn signed(&mut self, value: &Decimal, negative: bool) -> Result<Decimal> {
        if value.is_nan() {
            return self.propagate(&[value]);
        }
        let negative = negative && (!value.is_zero() || self.settings.rounding == Rounding::Floor);
        self.finish(value.with_sign(self.meter, negative)?)
    }

    pub fn plus(&mut self, value: &Decimal) -> Result<Decimal> {
        self.signed(value, value.negative)
    }

    pub fn minus(&mut self, value: &Decimal) -> Result<Decimal> {
        self.signed(value, !value.negative)
    }

    pub fn abs(&mut self, value: &Decimal) -> Result<Decimal> {
        self.signed(value, false)
    }

    pub fn add(&mut self, left: &Decimal, right: &Decimal) -> Result<Decimal> {
        self.sum(left, right, right.negative)
    }

    pub fn subtract(&mut self, left: &Decimal, right: &Decimal) -> Result<Decimal> {
        self.sum(left, right, !right.negative)
    }

    fn sum(&mut self, left: &Decimal, right: &Decimal, right_negative: bool) -> Result<Decimal> {
        if left.is_nan() || right.is_nan() {
            return self.propagate(&[left, right]);
        }
        match (left.is_infinite(), right.is_infinite()) {
            (true, true) if left.negative != right_negative => return self.invalid(),
            (true, _) => return Ok(Decimal::infinity(left.negative)),
            (_, true) => return Ok(Decimal::infinity(right_negative)),
            _ => {}
        }
        let mut terms = [(left, left.negative), (right, right_negative)];
        if left.exponent < right.exponent {
            terms.reverse();
        }
        let [(high, high_negative), (low, low_negative)] = terms;
        let (mut upper, mut lower, mut exponent) = (&high.coefficient, &low.coefficient, low.exponent);
        let (shifted, stand_in);
        if high.exponent != low.exponent && !high.is_zero() {
            // Of a term wholly below this place, rounding sees only whether it is zero.
            let unseen = high.exponent.min(high.adjusted() - self.settings.precision) - 1;
            if low.adjusted() < unseen {
                stand_in = Natural::from(u64::from(!low.is_zero()));
                (lower, exponent) = (&stand_in, unseen);
            }
            shifted = upper.shift_left(self.meter, high.exponent - exponent)?;
            upper = &shifted;
        }
        let (negative, coefficient) = if high_negative == low_negative {
            (high_negative, upper.add(self.meter, lower)?)
        } else {
            match upper.compare(self.meter, lower)? {
                order if order.is_gt() => (high_negative, upper.sub(self.meter, lower)?),
                order if order.is_lt() => (low_negative, lower.sub(self.meter, upper)?),
                _ => (self.settings.rounding == Rounding::Floor, Natural::default()),
            }
        };
        self.finish(Decimal::finite(negative, coefficient, exponent))
    }

    fn exact_product(&mut self, left: &Decimal, right: &Decimal) -> Result<Decimal> {
        let negative = left.negative != right.negative;
        if left.is_finite() && right.is_finite() {
            let coefficient = left.coefficient.mul(self.meter, &right.coefficient)?;
            Ok(Decimal::finite(negative, coefficient, left.exponent + right.exponent))
        } else if left.is_nan() || right.is_nan() || left.is_zero() || right.is_zero() {
            self.propagate(&[left, right])
        } else {
            Ok(Decimal::infinity(negative))
        }
    }

    pub fn multiply(&mut self, left: &Decimal, right: &Decimal) -> Result<Decimal> {
        let product = self.exact_product(left, right)?;
        self.finish(product)
    }

    pub fn fma(&mut self, left: &Decimal, right: &Decimal, addend: &Decimal) -> Result<Decimal> {
        let product = self.exact_product(left, right)?;
        if self.signals.has(Signals::INVALID) { Ok(product) } else { self.add(&product, addend) }
    }

    /// The result of dividing a finite number by zero.
    fn divide_by_zero(&mut self, dividend: &Decimal, negative: bool) -> Result<Decimal> {
        if dividend.is_zero() {
            return self.fail(Signals::UNDEFINED);
        }
        self.signals |= Signals::DIVISION_BY_ZERO;
        Ok(Decimal::infinity(negative))
    }

    pub fn divide(&mut self, left: &Decimal, right: &Decimal) -> Result<Decimal> {
        let (negative, ideal) = (left.negative != right.negative, left.exponent - right.exponent);
        if right.is_infinite() && left.is_finite() {
            self.signals |= Signals::CLAMPED;
            return Ok(Decimal::zero(negative, self.settings.tiny()));
        }
        if !left.is_finite() || !right.is_finite() || right.is_zero() {
            return self.divide_int(left, right);
        }
        if left.is_zero() {
            return self.finish(Decimal::zero(negative, ideal));
        }
        let (meter, dividend, divisor) = (self.meter, &left.coefficient, &right.coefficient);
        let attempt = |shift: i64| -> Result<(Decimal, bool)> {
            let (quotient, rest) = match shift {
                0.. => dividend.shift_left(meter, shift)?.div_rem(meter, divisor)?,
                _ => dividend.div_rem(meter, &divisor.shift_left(meter, -shift)?)?,
            };
            Ok((Decimal::finite(negative, quotient, ideal - shift), rest.is_zero()))
        };
        let full = divisor.digits() - dividend.digits() + self.settings.precision + 1;
        // A divisor has under four factors of two for each digit.
        self.finish_attempts(&attempt, [4 * divisor.digits(), full], ideal)
    }

    /// Finishes a quotient or root. `attempt` truncates it after some further digits, and says whether it is exact.
    /// An exact one needs no more than `enough`, and `full` gives a digit beyond the precision.
    fn finish_attempts(
        &mut self,
        attempt: &dyn Fn(i64) -> Result<(Decimal, bool)>,
        [enough, full]: [i64; 2],
        ideal: i64,
    ) -> Result<Decimal> {
        let early = if full > 4 * enough + SPARE_DIGITS { Some(attempt(enough)?) } else { None };
        let (mut value, is_exact) = match early {
            Some((value, true)) => (value, true),
            _ => attempt(full)?,
        };
        if is_exact {
            value = value.trim_toward(self.meter, ideal)?;
        } else if value.coefficient.digit(0).is_multiple_of(5) {
            // The last digit must not look like an exact result, or like a tie.
            value.coefficient.increment();
        }
        self.finish(value)
    }

    /// The truncated quotient of two finite numbers and its remainder, unless the quotient exceeds the precision.
    fn long_division(&self, left: &Decimal, right: &Decimal) -> Result<Option<[Decimal; 2]>> {
        let (meter, exponent) = (self.meter, left.exponent.min(right.exponent));
        let gap = if left.is_zero() { -1 } else { left.adjusted() - right.adjusted() };
        if gap > self.settings.precision {
            return Ok(None);
        }
        let aligned = |value: &Decimal| value.coefficient.shift_left(meter, value.exponent - exponent);
        let (quotient, rest) = match gap {
            0.. => aligned(left)?.div_rem(meter, &aligned(right)?)?,
            _ => (Natural::default(), aligned(left)?),
        };
        let fits = quotient.digits() <= self.settings.precision;
        let quotient = Decimal::finite(left.negative != right.negative, quotient, 0);
        Ok(fits.then_some([quotient, Decimal::finite(left.negative, rest, exponent)]))
    }

    pub fn divide_int(&mut self, left: &Decimal, right: &Decimal) -> Result<Decimal> {
        let negative = left.negative != right.negative;
        if left.is_nan() || right.is_nan() || (left.is_infinite() && right.is_infinite()) {
            self.propagate(&[left, right])
        } else if left.is_infinite() {
            Ok(Decimal::infinity(negative))
        } else if right.is_infinite() {
            Ok(Decimal::zero(negative, 0))
        } else if right.is_zero() {
            self.divide_by_zero(left, negative)
        } else if let Some([quotient, _]) = self.long_division(left, right)? {
            self.finish(quotient)
        } else {
            self.fail(Signals::IMPOSSIBLE)
        }
    }

    pub fn remainder(&mut self, left: &Decimal, right: &Decimal) -> Result<Decimal> {
        self.remainder_of(left, right, false)
    }

    pub fn remainder_near(&mut self, left: &Decimal, right: &Decimal) -> Result<Decimal> {
        self.remainder_of(left, right, true)
    }

    fn remainder_of(&mut self, left: &Decimal, right: &Decimal, nearest: bool) -> Result<Decimal> {
        let meter = self.meter;
        if !left.is_finite() || right.is_nan() {
            return self.propagate(&[left, right]);
        }
        if right.is_infinite() {
            return self.finish(left.copy(meter)?);
        }
        if right.is_zero() {
            return self.fail(if left.is_zero() { Signals::UNDEFINED } else { Signals::INVALID });
        }
        let Some([mut quotient, mut rest]) = self.long_division(left, right)? else {
            return self.fail(Signals::IMPOSSIBLE);
        };
        if nearest && !rest.is_zero() && rest.adjusted() >= right.adjusted() - 1 {
            let divisor = right.coefficient.shift_left(meter, right.exponent - rest.exponent)?;
            let other = divisor.sub(meter, &rest.coefficient)?;
            let order = other.compare(meter, &rest.coefficient)?;
            if order.is_lt() || (order.is_eq() && quotient.coefficient.digit(0) % 2 == 1) {
                quotient.coefficient.increment();
                if quotient.coefficient.digits() > self.settings.precision {
                    return self.fail(Signals::IMPOSSIBLE);
                }
                rest = Decimal::finite(!rest.negative, other, rest.exponent);
            }
        }
        self.finish(rest)
    }

    pub fn divmod(&mut self, left: &Decimal, right: &Decimal) -> Result<[Decimal; 2]> {
        if !left.is_finite() || !right.is_finite() || right.is_zero() {
            return Ok([self.divide_int(left, right)?, self.remainder(left, right)?]);
        }
        match self.long_division(left, right)? {
            Some([quotient, rest]) => Ok([self.finish(quotient)?, self.finish(rest)?]),
            None => Ok([self.fail(Signals::IMPOSSIBLE)?, self.fail(Signals::IMPOSSIBLE)?]),
        }
    }

    pub fn sqrt(&mut self, value: &Decimal) -> Result<Decimal> {
        let (meter, ideal) = (self.meter, value.exponent.div_euclid(2));
        if value.is_zero() {
            return self.finish(Decimal::zero(value.negative, ideal));
        }
        if value.is_nan() || value.negative {
            return self.propagate(&[value]);
        }
        if value.is_infinite() {
            return Ok(Decimal::infinity(false));
        }
        let square = value.coefficient.shift_left(meter, value.exponent.rem_euclid(2))?;
        let attempt = |shift: i64| -> Result<(Decimal, bool)> {
            let (scaled, rest) = match shift {
                0.. => (square.shift_left(meter, 2 * shift)?, Rest::Zero),
                _ => square.shift_right(meter, -2 * shift)?,
            };
            let scaled = scaled.to_int(meter)?;
            let root = int::isqrt(meter, &scaled)?;
            let is_exact =
                rest == Rest::Zero && int::sub(meter, &scaled, &int::mul(meter, &root, &root)?)?.is_zero();
            Ok((Decimal::finite(false, Natural::from_int(meter, &root)?, ideal - shift), is_exact))
        };
        let full = self.settings.precision + 1 - (square.digits() + 1) / 2;
        self.under(self.settings.rounding(Rounding::HalfEven), &|even| {
            even.finish_attempts(&attempt, [0, full], ideal)
        })
    }
}

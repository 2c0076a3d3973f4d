//! Operations on a coefficient as a row of digits, as many as the precision.

use super::{Arithmetic, Decimal, Natural};
use crate::buffer::Buffer;
use crate::fault::Result;

impl Arithmetic<'_> {
    /// Combines two numbers whose digits are all zero or one.
    pub fn logical(&mut self, operands: [&Decimal; 2], combine: fn(u8, u8) -> u8) -> Result<Decimal> {
        if operands.iter().any(|operand| !operand.is_finite() || operand.negative || operand.exponent != 0) {
            return self.invalid();
        }
        let [left, right] = operands.map(|operand| &operand.coefficient);
        let length = left.digits().max(right.digits());
        self.meter.charge(8 + 4 * length as u64)?;
        if (0..length).any(|place| left.digit(place) | right.digit(place) > 1) {
            return self.invalid();
        }
        let length = length.min(self.settings.precision);
        let mut digits = Buffer::filled(self.meter, b'0', length as u64)?;
        for (digit, place) in digits.iter_mut().rev().zip(0..) {
            *digit += combine(left.digit(place), right.digit(place));
        }
        let coefficient = Natural::parse(self.meter, &digits)?;
        digits.discard(self.meter);
        Ok(Decimal::finite(false, coefficient, 0))
    }

    pub fn logical_invert(&mut self, value: &Decimal) -> Result<Decimal> {
        let ones = Natural::nines(self.meter, self.settings.precision)?.div_rem(self.meter, &9.into())?.0;
        self.logical([value, &Decimal::finite(false, ones, 0)], |digit, one| digit ^ one)
    }

    /// Shifts the digits to the left. If they `wrap`, those that leave at one end enter at the other.
    pub fn shift(&mut self, value: &Decimal, places: &Decimal, wrap: bool) -> Result<Decimal> {
        let (meter, width) = (self.meter, self.settings.precision);
        let Some(places) = places.small_integer(width).filter(|_| !value.is_nan()) else {
            return self.propagate(&[value, places]);
        };
        let digits = value.coefficient.last_digits(meter, width)?;
        let moved = |places: i64| digits.last_digits(meter, width - places.max(0))?.shift(meter, places);
        let mut coefficient = moved(places)?;
        if wrap && places != 0 {
            coefficient = coefficient.add(meter, &moved(places - width * places.signum())?)?;
        }
        Ok(Decimal { coefficient, ..*value })
    }
}

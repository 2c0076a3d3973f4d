//! The value of a `timedelta`, and its arithmetic. It is exact in 128 bits, so it needs no big ints.

use std::fmt;

use super::civil::{DAY, SECOND, TimeOfDay};
use crate::fault::{Fault, Result};
use crate::num::binary64::{decompose, shift_to_nearest};

const MAX_DAYS: i64 = 999_999_999;
/// Stands for any int of this size or more: as a factor it overflows, and as a divisor it leaves nothing.
pub(crate) const HUGE: i128 = 1 << 80;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Duration {
    pub days: i64,
    /// Microseconds, from none to under a day.
    pub rest: i64,
}

/// An argument of the constructor, or a factor.
#[derive(Clone, Copy)]
pub(crate) enum Amount {
    /// Within `HUGE` of zero.
    Int(i128),
    Float(f64),
}

fn too_large() -> Fault {
    Fault::overflow("Python int too large to convert to C int")
}

fn nonzero(divisor: i128) -> Result<i128> {
    if divisor == 0 { Err(Fault::zero_division("integer division or modulo by zero")) } else { Ok(divisor) }
}

/// The quotient to the nearest integer, ties to even.
fn divide_to_nearest(dividend: u128, divisor: u128) -> u128 {
    let (quotient, twice_rest) = (dividend / divisor, dividend % divisor * 2);
    quotient + u128::from(twice_rest > divisor || (twice_rest == divisor && quotient % 2 == 1))
}

fn ratio_parts(value: f64) -> Result<(u128, i64)> {
    if value.is_nan() {
        return Err(Fault::value_error("cannot convert NaN to integer ratio"));
    }
    if value.is_infinite() {
        return Err(Fault::overflow("cannot convert Infinity to integer ratio"));
    }
    let (mantissa, exponent) = decompose(value);
    Ok((mantissa.into(), exponent))
}

/// `value * 2**shift`, which stays under 127 bits.
fn shift_left(value: u128, shift: i64) -> Option<u128> {
    if value == 0 { Some(0) } else { (shift < i64::from(value.leading_zeros()) - 1).then(|| value << shift) }
}

impl Duration {
    pub const MIN: Duration = Duration { days: -MAX_DAYS, rest: 0 };
    pub const MAX: Duration = Duration { days: MAX_DAYS, rest: DAY - 1 };

    /// Any 64-bit count is in range.
    pub const fn of(microseconds: i64) -> Duration {
        Duration { days: microseconds.div_euclid(DAY), rest: microseconds.rem_euclid(DAY) }
    }

    pub fn new(days: i64, microseconds: i64) -> Result<Duration> {
        let carried = Duration::of(microseconds);
        match days + carried.days {
            days if days.abs() <= MAX_DAYS => Ok(Duration { days, ..carried }),
            days if i32::try_from(days).is_err() => Err(too_large()),
            days => Err(Fault::overflow(format!("days={days}; must have magnitude <= {MAX_DAYS}"))),
        }
    }

    pub fn from_microseconds(count: i128) -> Result<Duration> {
        if let Ok(count) = i64::try_from(count) {
            return Ok(Duration::of(count));
        }
        let days = i32::try_from(count.div_euclid(DAY.into())).map_err(|_| too_large())?;
        Duration::new(days.into(), count.rem_euclid(DAY.into()) as i64)
    }

    fn from_magnitude(magnitude: u128, is_negative: bool) -> Result<Duration> {
        Duration::from_microseconds(if is_negative { -(magnitude as i128) } else { magnitude as i128 })
    }

    pub fn microseconds(self) -> i128 {
        i128::from(self.days) * i128::from(DAY) + i128::from(self.rest)
    }

    /// Days, seconds and microseconds.
    pub fn fields(self) -> [i64; 3] {
        [self.days, self.rest / SECOND, self.rest % SECOND]
    }

    pub fn times(self, factor: Amount) -> Result<Duration> {
        let count = self.microseconds();
        let factor = match factor {
            Amount::Int(factor) => return Duration::from_microseconds(count.saturating_mul(factor)),
            Amount::Float(factor) => factor,
        };
        let (mantissa, exponent) = ratio_parts(factor)?;
        let product = count.unsigned_abs() * mantissa;
        let magnitude = match exponent {
            0.. => shift_left(product, exponent).ok_or_else(too_large)?,
            _ => shift_to_nearest(product, (-exponent).min(127) as u32),
        };
        Duration::from_magnitude(magnitude, (count < 0) != (factor < 0.0))
    }

    pub fn divided(self, divisor: Amount) -> Result<Duration> {
        let count = self.microseconds();
        let ((mantissa, exponent), is_negative) = match divisor {
            Amount::Int(divisor) => ((divisor.unsigned_abs(), 0), divisor < 0),
            Amount::Float(divisor) => (ratio_parts(divisor)?, divisor < 0.0),
        };
        nonzero(mantissa as i128)?;
        let dividend = shift_left(count.unsigned_abs(), (-exponent).max(0)).ok_or_else(too_large)?;
        let divisor = shift_left(mantissa, exponent.max(0));
        let magnitude = divisor.map_or(0, |divisor| divide_to_nearest(dividend, divisor));
        Duration::from_magnitude(magnitude, (count < 0) != is_negative)
    }

    /// The floor of the quotient, and the remainder, in microseconds.
    pub fn div_mod(self, divisor: i128) -> Result<(i128, i128)> {
        Ok(num_integer::div_mod_floor(self.microseconds(), nonzero(divisor)?))
    }

    /// Appends the arguments in its repr.
    pub fn push_arguments(self, out: &mut String) {
        let named = ["days", "seconds", "microseconds"].into_iter().zip(self.fields());
        let shown: Vec<_> =
            named.filter(|field| field.1 != 0).map(|(name, n)| format!("{name}={n}")).collect();
        out.push_str(&if shown.is_empty() { "0".to_owned() } else { shown.join(", ") });
    }
}

impl fmt::Display for Duration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.days != 0 {
            write!(f, "{} day{}, ", self.days, if self.days.abs() == 1 { "" } else { "s" })?;
        }
        let TimeOfDay { hour, minute, second, microsecond } = TimeOfDay::from_microseconds(self.rest);
        write!(f, "{hour}:{minute:02}:{second:02}")?;
        if microsecond == 0 { Ok(()) } else { write!(f, ".{microsecond:06}") }
    }
}

/// Adds up the constructor's arguments, from the smallest unit. Parts of a microsecond are rounded once, at the end.
#[derive(Default)]
pub(crate) struct Total {
    whole: i128,
    fraction: f64,
    /// Whether a term far below the range, and one far above it, were added.
    is_far: [bool; 2],
    is_clamped: bool,
}

impl Total {
    pub fn add(&mut self, amount: Amount, unit: i64) -> Result<()> {
        let whole = match amount {
            Amount::Int(whole) => whole,
            Amount::Float(amount) if amount.is_nan() => {
                return Err(Fault::value_error("cannot convert float NaN to integer"));
            }
            Amount::Float(amount) if amount.is_infinite() => {
                return Err(Fault::overflow("cannot convert float infinity to integer"));
            }
            Amount::Float(amount) => {
                let part = amount.fract() * unit as f64;
                self.whole += i128::from(part as i64);
                self.fraction += part.fract();
                (amount as i128).clamp(-HUGE, HUGE)
            }
        };
        let term = whole * i128::from(unit);
        self.is_far[usize::from(term > 0)] |= term.abs() >= HUGE / 16;
        self.is_clamped |= whole.abs() == HUGE;
        self.whole += term;
        Ok(())
    }

    pub fn finish(self) -> Result<Duration> {
        if self.is_clamped && self.is_far == [true; 2] {
            return Err(Fault::unsupported(
                "huge arguments of timedelta that offset each other are not supported",
            ));
        }
        let odd = (self.whole & 1) as f64;
        let is_tie = self.fraction.fract().abs() == 0.5;
        let rounded =
            if is_tie { (self.fraction + odd).round_ties_even() - odd } else { self.fraction.round() };
        Duration::from_microseconds(self.whole + i128::from(rounded as i64))
    }
}

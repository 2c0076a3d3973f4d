//! Numbers to and from text.

use super::{Decimal, Kind, MAX_EXPONENT, Natural, Rounding};
use crate::buffer::Text;
use crate::fault::Result;
use crate::meter::Meter;
use crate::num::parse::{split_digits, split_mantissa, split_sign};

/// A written exponent is cut to this, which is out of every context's range.
const EXPONENT_CAP: i64 = 4 * MAX_EXPONENT;

/// Where the point goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Notation {
    /// As `str` has it: plain, unless that needs zeros after the digits or more than five before them.
    General,
    /// Likewise, with an exponent that is a multiple of three.
    Engineering,
    Scientific,
    Plain,
}

fn strip_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    text.split_at_checked(word.len())
        .and_then(|(start, rest)| start.eq_ignore_ascii_case(word).then_some(rest))
}

fn parse_exponent(text: &str) -> Option<i64> {
    let (negative, unsigned) = split_sign(text.strip_prefix(['e', 'E'])?);
    let (digits, rest) = split_digits(unsigned, 10);
    let size = digits.parse().unwrap_or(EXPONENT_CAP).min(EXPONENT_CAP);
    (!digits.is_empty() && rest.is_empty()).then_some(if negative { -size } else { size })
}

impl Decimal {
    /// The exact value of a numeric string, whose exponent may be out of range. `None` if it is malformed.
    pub fn parse(meter: &Meter, text: &str) -> Result<Option<Decimal>> {
        meter.charge(12 + text.len() as u64 / 2)?;
        let (negative, text) = split_sign(text);
        if let Some((whole, fraction, rest)) = split_mantissa(text, 10) {
            let Some(exponent) = (if rest.is_empty() { Some(0) } else { parse_exponent(rest) }) else {
                return Ok(None);
            };
            let places = fraction.len() as i64;
            let mut coefficient = Natural::parse(meter, whole.as_bytes())?;
            if places > 0 {
                let low = Natural::parse(meter, fraction.as_bytes())?;
                coefficient = coefficient.shift_left(meter, places)?.add(meter, &low)?;
            }
            return Ok(Some(Decimal::finite(negative, coefficient, exponent - places)));
        }
        if text.eq_ignore_ascii_case("inf") || text.eq_ignore_ascii_case("infinity") {
            return Ok(Some(Decimal::infinity(negative)));
        }
        for (word, kind) in [("nan", Kind::QuietNan), ("snan", Kind::SignalingNan)] {
            if let Some((payload, "")) = strip_word(text, word).map(|rest| split_digits(rest, 10)) {
                let coefficient = Natural::parse(meter, payload.as_bytes())?;
                return Ok(Some(Decimal { negative, kind, coefficient, exponent: 0 }));
            }
        }
        Ok(None)
    }

    /// Appends the number with its sign. `letter` introduces an exponent.
    pub fn push(&self, meter: &Meter, out: &mut Text, notation: Notation, letter: char) -> Result<()> {
        if self.negative {
            out.push(meter, '-')?;
        }
        self.push_unsigned(meter, out, notation, letter)
    }

    pub fn push_unsigned(
        &self,
        meter: &Meter,
        out: &mut Text,
        notation: Notation,
        letter: char,
    ) -> Result<()> {
        let digits = self.coefficient.to_text(meter)?;
        match self.kind {
            Kind::Finite => self.push_finite(meter, out, &digits, notation, letter)?,
            Kind::Infinite => out.push_str(meter, "Infinity")?,
            Kind::QuietNan | Kind::SignalingNan => {
                out.push_str(meter, if self.is_signaling() { "sNaN" } else { "NaN" })?;
                out.push_str(meter, digits.trim_start_matches('0'))?;
            }
        }
        digits.discard(meter);
        Ok(())
    }

    fn push_finite(
        &self,
        meter: &Meter,
        out: &mut Text,
        digits: &str,
        notation: Notation,
        letter: char,
    ) -> Result<()> {
        let (length, plain) = (digits.len() as i64, self.adjusted() + 1);
        let before_point = match notation {
            Notation::Plain => plain,
            Notation::General | Notation::Engineering if self.exponent <= 0 && plain > -6 => plain,
            Notation::General | Notation::Scientific => 1,
            Notation::Engineering if self.is_zero() => (plain + 1).rem_euclid(3) - 1,
            Notation::Engineering => (plain - 1).rem_euclid(3) + 1,
        };
        let (whole, fraction) = digits.split_at(before_point.clamp(0, length) as usize);
        out.push_str(meter, if whole.is_empty() { "0" } else { whole })?;
        out.push_repeated(meter, '0', (before_point - length).max(0) as u64)?;
        if !fraction.is_empty() {
            out.push(meter, '.')?;
            out.push_repeated(meter, '0', (-before_point).max(0) as u64)?;
            out.push_str(meter, fraction)?;
        }
        if before_point != plain || notation == Notation::Scientific {
            meter.charge(20)?;
            out.push_str(meter, &format!("{letter}{:+}", plain - before_point))?;
        }
        Ok(())
    }

    /// A finite number, with the digits that a format of this notation and precision shows.
    pub fn for_format(
        &self,
        meter: &Meter,
        notation: Notation,
        precision: Option<i64>,
        rounding: Rounding,
    ) -> Result<Decimal> {
        let digits = match (notation, precision) {
            (Notation::Plain, Some(places)) => return Ok(self.rescale(meter, -places, rounding)?.0),
            (Notation::Plain, None) if self.is_zero() => {
                return Ok(Decimal::zero(self.negative, self.exponent.min(0)));
            }
            (Notation::Scientific, Some(places)) => places + 1,
            (_, Some(digits)) => digits.clamp(1, self.coefficient.digits()),
            (_, None) => return self.copy(meter),
        };
        let rounded = self.rescale(meter, self.adjusted() + 1 - digits, rounding)?.0;
        let carried = i64::from(rounded.coefficient.digits() > digits);
        Ok(rounded.rescale(meter, rounded.exponent + carried, rounding)?.0)
    }
}

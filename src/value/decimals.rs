//! A `Decimal` as hosts hold it: the text that `str` gives.

use std::borrow::Cow;

use crate::num::hash;
use crate::num::parse::{split_digits, split_mantissa, split_sign};

/// `decimal.MAX_EMAX` and `decimal.MIN_ETINY`.
const MAX_EXPONENT: i128 = 999_999_999_999_999_999;
const MIN_EXPONENT: i128 = 1 - 2 * MAX_EXPONENT;

/// A finite number: its digits before and after the point, and the power of ten of the last.
struct Finite<'a> {
    whole: &'a str,
    fraction: &'a str,
    exponent: i128,
}

impl Finite<'_> {
    fn read(unsigned: &str) -> Option<Finite<'_>> {
        let (whole, fraction, rest) = split_mantissa(unsigned, 10)?;
        let written: i64 = if rest.is_empty() { 0 } else { rest.strip_prefix(['e', 'E'])?.parse().ok()? };
        Some(Finite { whole, fraction, exponent: i128::from(written) - fraction.len() as i128 })
    }

    /// Whether it has no exponent, and is written as `str` would write it.
    fn is_plain(&self, unsigned: &str) -> bool {
        let point = usize::from(!self.fraction.is_empty());
        let has_fit_start = match self.whole {
            "0" => !self.fraction.starts_with("000000"),
            whole => !whole.is_empty() && !whole.starts_with('0'),
        };
        has_fit_start && self.whole.len() + point + self.fraction.len() == unsigned.len()
    }

    fn text(&self) -> Option<String> {
        let all = [self.whole, self.fraction].concat();
        let digits = Some(all.trim_start_matches('0')).filter(|digits| !digits.is_empty()).unwrap_or("0");
        let before_point = digits.len() as i128 + self.exponent;
        if before_point - 1 > MAX_EXPONENT || self.exponent < MIN_EXPONENT {
            return None;
        }
        let with_point = |at: usize| match digits.split_at(at) {
            (whole, "") => whole.to_owned(),
            (whole, fraction) => format!("{whole}.{fraction}"),
        };
        Some(match before_point {
            1.. if self.exponent <= 0 => with_point(before_point as usize),
            -5..=0 => format!("0.{}{digits}", "0".repeat(-before_point as usize)),
            _ => format!("{}E{:+}", with_point(1), before_point - 1),
        })
    }
}

/// What `str(Decimal(text))` gives, or `None` if it is no number.
pub(super) fn normalised(text: &str) -> Option<Cow<'_, str>> {
    let (is_negative, unsigned) = split_sign(text);
    let spelled = match Finite::read(unsigned) {
        Some(finite) if finite.is_plain(unsigned) && !text.starts_with('+') => return Some(text.into()),
        Some(finite) => finite.text()?,
        None => special(&unsigned.to_ascii_lowercase())?,
    };
    Some(if is_negative { format!("-{spelled}") } else { spelled }.into())
}

fn special(lowercase: &str) -> Option<String> {
    if let "inf" | "infinity" = lowercase {
        return Some("Infinity".to_owned());
    }
    let (signal @ ("" | "s"), rest) = lowercase.split_once("nan")? else { return None };
    let (payload, "") = split_digits(rest, 10) else { return None };
    Some(format!("{signal}NaN{}", payload.trim_start_matches('0')))
}

/// CPython's hash of a normalised text. A NaN has none but its address.
pub(super) fn hash(text: &str) -> Option<i64> {
    let (is_negative, unsigned) = split_sign(text);
    let Some(Finite { whole, fraction, exponent }) = Finite::read(unsigned) else {
        return (unsigned == "Infinity").then(|| hash::signed(hash::INFINITY, is_negative));
    };
    let append = |sum, digit: u8| (hash::product(sum, 10) + u64::from(digit - b'0')) % hash::MODULUS;
    let coefficient = whole.bytes().chain(fraction.bytes()).fold(0, append);
    // By Fermat's little theorem, the powers of ten repeat with this period.
    let scale = hash::power(10, exponent.rem_euclid(i128::from(hash::MODULUS - 1)) as u64);
    Some(hash::signed(hash::product(coefficient, scale), is_negative))
}

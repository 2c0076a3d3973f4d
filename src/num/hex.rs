//! Floats in hexadecimal.

use super::binary64::{FRACTION_BITS, compose, decompose};
use super::parse::{split_digits, split_mantissa, split_sign, split_special, trim};
use super::push_float_repr;
use crate::fault::{Fault, Result};

/// `value.hex()`.
pub(crate) fn format(value: f64) -> String {
    let sign = if value.is_sign_negative() { "-" } else { "" };
    if value == 0.0 {
        return format!("{sign}0x0.0p+0");
    }
    if !value.is_finite() {
        let mut name = String::new();
        push_float_repr(&mut name, value);
        return name;
    }
    let (mantissa, exponent) = decompose(value);
    let (whole, fraction) = (mantissa >> FRACTION_BITS, mantissa % (1 << FRACTION_BITS));
    format!("{sign}0x{whole}.{fraction:013x}p{:+}", exponent + i64::from(FRACTION_BITS))
}

/// `float.fromhex(text)`.
pub(crate) fn parse(text: &str) -> Result<f64> {
    let invalid = || Fault::value_error("invalid hexadecimal floating-point string");
    let (negative, text) = split_sign(trim(text));
    let (magnitude, rest) = match split_special(text) {
        Some(special) => special,
        None => match split_number(text).ok_or_else(invalid)? {
            (f64::INFINITY, _) => {
                return Err(Fault::overflow("hexadecimal value too large to represent as a float"));
            }
            finite => finite,
        },
    };
    if rest.is_empty() { Ok(if negative { -magnitude } else { magnitude }) } else { Err(invalid()) }
}

/// The unsigned number at the start of the text, and the rest.
fn split_number(text: &str) -> Option<(f64, &str)> {
    let text = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")).unwrap_or(text);
    let (whole, fraction, rest) = split_mantissa(text, 16)?;
    let (power, rest) = rest.strip_prefix(['p', 'P']).map_or(Some((0, rest)), split_exponent)?;
    let (mut mantissa, mut exponent) = (0u64, -4 * fraction.len() as i64);
    for digit in whole.chars().chain(fraction.chars()).filter_map(|c| c.to_digit(16)) {
        if mantissa >> 60 == 0 {
            mantissa = mantissa << 4 | u64::from(digit);
        } else {
            mantissa |= u64::from(digit != 0);
            exponent += 4;
        }
    }
    Some((compose(mantissa, exponent.saturating_add(power)), rest))
}

fn split_exponent(text: &str) -> Option<(i64, &str)> {
    let (negative, text) = split_sign(text);
    let (digits, rest) = split_digits(text, 10);
    let size = digits.parse().unwrap_or(i64::MAX);
    (!digits.is_empty()).then_some((if negative { -size } else { size }, rest))
}

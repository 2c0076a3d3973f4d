//! The text that `Fraction` reads: `-3/4`, or a decimal such as `1.5e-3`.

use num_bigint::BigInt;

use super::ratio;
use crate::fault::Result;
use crate::meter::Meter;
use crate::num::int;
use crate::num::parse::{split_digits, split_mantissa, split_sign, without_underscores};

fn is_digits(text: &str) -> bool {
    !text.is_empty() && split_digits(text, 10).1.is_empty()
}

/// The terms as written, or `None` if the text is malformed. Its digits and spaces are ASCII by now.
pub(super) fn terms(meter: &Meter, text: &str) -> Result<Option<[BigInt; 2]>> {
    let Some(text) = without_underscores(text, 10) else { return Ok(None) };
    let is_space = crate::text::is_space;
    let (negative, text) = split_sign(text.trim_matches(is_space));
    let value = |digits: &str| {
        if digits.is_empty() { Ok(BigInt::ZERO) } else { int::parse_digits(meter, digits.as_bytes(), 10) }
    };
    let signed = |negative: bool, size: BigInt| if negative { -size } else { size };
    if let Some((top, bottom)) = text.split_once('/') {
        let (top, bottom) = (top.trim_end_matches(is_space), bottom.trim_start_matches(is_space));
        let is_valid = is_digits(top) && is_digits(bottom);
        return is_valid.then(|| Ok([signed(negative, value(top)?), value(bottom)?])).transpose();
    }
    let Some((whole, fraction, rest)) = split_mantissa(text, 10) else { return Ok(None) };
    let exponent = match rest.strip_prefix(['e', 'E']).map(split_sign) {
        Some((negative, digits)) if is_digits(digits) => signed(negative, value(digits)?),
        None if rest.is_empty() => BigInt::ZERO,
        _ => return Ok(None),
    };
    let (whole, places) = (value(whole)?, BigInt::from(fraction.len()));
    let (low, [high, _]) = (value(fraction)?, ratio::scale(meter, [&whole, &BigInt::ONE], &places)?);
    let digits = signed(negative, int::add(meter, &high, &low)?);
    ratio::scale(meter, [&digits, &BigInt::ONE], &int::sub(meter, &exponent, &places)?).map(Some)
}

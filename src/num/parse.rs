//! The text that `int`, `float` and `complex` read. Other scripts' digits and spaces are ASCII by now.

use num_bigint::BigInt;
use num_traits::Zero;

use super::{Complex, int};
use crate::fault::{Fault, Result};
use crate::limits::Limit;
use crate::meter::Meter;

/// With more significant digits than this, `std` may need long arithmetic to settle the last bit.
const MAX_QUICK_DIGITS: usize = 19;
const LONG_FLOAT_FUEL: u64 = 4000;
/// `std` stops reading an exponent once it passes 65,535, which is wrong if this many digits offset it.
const MAX_SHIFTED_DIGITS: usize = 60_000;

/// Trims C's white space.
pub(super) fn trim(text: &str) -> &str {
    text.trim_matches([' ', '\t', '\n', '\x0b', '\x0c', '\r'])
}

/// Whether the text starts with a minus, and what follows its sign.
pub(crate) fn split_sign(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['+', '-']).unwrap_or(text))
}

pub(crate) fn split_digits(text: &str, radix: u32) -> (&str, &str) {
    text.split_at(text.bytes().take_while(|&byte| char::from(byte).is_digit(radix)).count())
}

/// The digits before and after an optional point, if there is any digit, and the rest of the text.
pub(crate) fn split_mantissa(text: &str, radix: u32) -> Option<(&str, &str, &str)> {
    let (whole, rest) = split_digits(text, radix);
    let (fraction, rest) = rest.strip_prefix('.').map_or(("", rest), |rest| split_digits(rest, radix));
    (!whole.is_empty() || !fraction.is_empty()).then_some((whole, fraction, rest))
}

/// An unsigned infinity or NaN at the start of the text, and the rest.
pub(super) fn split_special(text: &str) -> Option<(f64, &str)> {
    let names = [("infinity", f64::INFINITY), ("inf", f64::INFINITY), ("nan", f64::NAN)];
    names.into_iter().find_map(|(name, value)| {
        let (start, rest) = text.split_at_checked(name.len())?;
        start.eq_ignore_ascii_case(name).then_some((value, rest))
    })
}

/// The text without its underscores, unless one of them is not between two digits.
pub(crate) fn without_underscores(text: &str, radix: u32) -> Option<String> {
    let is_digit = |c: char| c.is_digit(radix);
    let joins_digits = |at: usize| text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit);
    let mut underscores = text.bytes().enumerate().filter(|&(_, byte)| byte == b'_');
    let mut plain = text.to_owned();
    plain.retain(|c| c != '_');
    underscores.all(|(at, _)| joins_digits(at)).then_some(plain)
}

/// `int(text, base)`, or `None` if the text is malformed. Base zero takes the radix from a prefix.
pub(crate) fn int(meter: &Meter, text: &str, base: u32) -> Result<Option<BigInt>> {
    let (negative, text) = split_sign(trim(text));
    let prefix = match text.as_bytes() {
        [b'0', b'b' | b'B', ..] => Some(2),
        [b'0', b'o' | b'O', ..] => Some(8),
        [b'0', b'x' | b'X', ..] => Some(16),
        _ => None,
    };
    let (radix, text) = match prefix.filter(|&radix| base == 0 || base == radix) {
        Some(radix) => (radix, text[2..].strip_prefix('_').unwrap_or(&text[2..])),
        None => (if base == 0 { 10 } else { base }, text),
    };
    let all_digits = |digits: &String| !digits.is_empty() && split_digits(digits, radix).1.is_empty();
    let Some(digits) = without_underscores(text, radix).filter(all_digits) else { return Ok(None) };
    let magnitude = int::parse_digits(meter, digits.as_bytes(), radix)?;
    let looks_like_c_octal = base == 0 && radix == 10 && digits.starts_with('0') && !magnitude.is_zero();
    Ok((!looks_like_c_octal).then(|| if negative { -magnitude } else { magnitude }))
}

/// `float(text)` for a text without underscores, or `None` if it is malformed.
pub(crate) fn float(meter: &Meter, text: &str) -> Result<Option<f64>> {
    Ok(split_float(meter, trim(text))?.and_then(|(value, rest)| rest.is_empty().then_some(value)))
}

/// The longest float at the start of the text, and the rest.
fn split_float<'a>(meter: &Meter, text: &'a str) -> Result<Option<(f64, &'a str)>> {
    let (negative, unsigned) = split_sign(text);
    let Some((whole, fraction, rest)) = split_mantissa(unsigned, 10) else {
        return Ok(split_special(unsigned).map(|(value, rest)| (if negative { -value } else { value }, rest)));
    };
    let exponent = rest.strip_prefix(['e', 'E']).map(|signed| split_digits(split_sign(signed).1, 10));
    let (exponent, rest) = exponent.filter(|(digits, _)| !digits.is_empty()).unwrap_or(("", rest));
    if whole.len() + fraction.len() > MAX_SHIFTED_DIGITS && exponent.trim_start_matches('0').len() > 5 {
        return Err(Fault::unsupported("a float with over 60,000 digits and an exponent over 99,999"));
    }
    if whole.bytes().chain(fraction.bytes()).skip_while(|&digit| digit == b'0').count() > MAX_QUICK_DIGITS {
        meter.charge(LONG_FLOAT_FUEL)?;
    }
    Ok(text[..text.len() - rest.len()].parse().ok().map(|value| (value, rest)))
}

/// `complex(text)` for a text without underscores, or `None` if it is malformed.
pub(crate) fn complex(meter: &Meter, text: &str) -> Result<Option<Complex>> {
    let text = trim(text);
    let text = text.strip_prefix('(').and_then(|inner| inner.strip_suffix(')')).map_or(text, trim);
    let Some(text) = text.strip_suffix(['j', 'J']) else {
        return Ok(float(meter, text)?.map(Complex::real));
    };
    let (re, imaginary) = match split_float(meter, text)? {
        Some((im, "")) => return Ok(Some(Complex { re: 0.0, im })),
        Some((re, rest)) if rest.starts_with(['+', '-']) => (re, rest),
        _ => (0.0, text),
    };
    Ok(match (imaginary, split_float(meter, imaginary)?) {
        ("" | "+", _) => Some(Complex { re, im: 1.0 }),
        ("-", _) => Some(Complex { re, im: -1.0 }),
        (_, Some((im, ""))) => Some(Complex { re, im }),
        _ => None,
    })
}

/// `int(text)` for a sign and a few ASCII digits, without the copies that the general case makes.
pub(crate) fn small_int(meter: &Meter, text: &str) -> Result<Option<i64>> {
    if text.len() as u64 > meter.limit(Limit::IntDigits).min(18) {
        return Ok(None);
    }
    meter.charge(2 + text.len() as u64 / 2)?;
    Ok(text.trim_ascii_end().parse().ok())
}

//! The digits of a float in each presentation type.

use std::fmt::Write;

use super::SCRATCH_FUEL;
use super::numeral::Numeral;
use super::spec::Spec;
use crate::buffer::Text;
use crate::fault::{Fault, Result};
use crate::meter::Meter;
use crate::num;

/// No float has more significant digits than this. Any further ones are zeros, which std is never asked
/// for, since it panics at a large precision.
const MAX_DIGITS: u64 = 767;
/// No float has more digits after its point.
const MAX_DECIMALS: u64 = 1074;

/// Whether a spec with no presentation type shows a whole number as `1.0` or as `1`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Whole {
    PointZero,
    Bare,
}

pub(super) fn numeral(meter: &Meter, value: f64, spec: &Spec, whole: Whole) -> Result<Numeral> {
    if spec.precision.is_some_and(|precision| precision > i32::MAX as u64) {
        return Err(Fault::value_error("precision too big"));
    }
    meter.charge(SCRATCH_FUEL + 12)?;
    let value = if spec.kind == '%' { value * 100.0 } else { value };
    let mut body = if value.is_finite() {
        digits(meter, value.abs(), spec, spec.kind == '\0' && whole == Whole::PointZero)?
    } else {
        Text::copied(meter, if value.is_nan() { "nan" } else { "inf" })?
    };
    let loses_sign = value.is_nan() || (spec.unsigned_zero && is_zero(meter, &body)?);
    match spec.kind {
        '%' => body.push(meter, '%')?,
        'E' | 'F' | 'G' => body.append(meter, 0, |text| text.make_ascii_uppercase())?,
        _ => {}
    }
    let whole = body.as_bytes().iter().take_while(|byte| byte.is_ascii_digit()).count();
    Ok(Numeral { negative: value.is_sign_negative() && !loses_sign, prefix: "", zeros: 0, body, whole })
}

fn is_zero(meter: &Meter, digits: &str) -> Result<bool> {
    meter.charge(digits.len() as u64 / 4)?;
    Ok(digits.bytes().all(|byte| b"0.e+".contains(&byte)))
}

/// A finite value that is not negative.
fn digits(meter: &Meter, value: f64, spec: &Spec, point_zero: bool) -> Result<Text> {
    let notation = Notation::new(value, spec, point_zero);
    let (bytes, fuel) = notation.cost(value);
    meter.charge(fuel)?;
    let (mut text, mut tail) = (Text::default(), Tail::default());
    text.append(meter, bytes, |out| tail = notation.write(out, value))?;
    if !text.contains('.') {
        if point_zero && tail.exponent.is_none() {
            text.push_str(meter, ".0")?;
        } else if spec.alternate {
            text.push(meter, '.')?;
        }
    }
    text.push_repeated(meter, '0', tail.zeros)?;
    if let Some(exponent) = tail.exponent {
        meter.charge(8)?;
        text.append(meter, 5, |out| {
            let _ = write!(out, "e{exponent:+03}");
        })?;
    }
    Ok(text)
}

#[derive(Clone, Copy)]
enum Notation {
    /// The digits of `repr`.
    Shortest,
    /// `scaled` is the value times ten to the `decimals`, where that is quick to find.
    Fixed {
        decimals: u64,
        scaled: Option<u64>,
    },
    Scientific {
        decimals: u64,
    },
    /// Scientific, unless the exponent is from -4 to below `exponent_from`.
    General {
        decimals: u64,
        exponent_from: i64,
        keeps_zeros: bool,
    },
}

/// What follows the digits that a notation wrote.
#[derive(Default)]
struct Tail {
    zeros: u64,
    exponent: Option<i32>,
}

impl Notation {
    fn new(value: f64, spec: &Spec, point_zero: bool) -> Notation {
        let decimals = spec.precision.unwrap_or(6);
        match spec.kind {
            'f' | 'F' | '%' => Notation::Fixed { decimals, scaled: scale(value, decimals) },
            'e' | 'E' => Notation::Scientific { decimals },
            '\0' if spec.precision.is_none() => Notation::Shortest,
            _ => Notation::General {
                decimals: decimals.saturating_sub(1),
                // The zero of an added `.0` counts as one of the digits.
                exponent_from: decimals.max(1) as i64 - i64::from(point_zero),
                keeps_zeros: spec.alternate,
            },
        }
    }

    /// The most bytes that `write` needs, and its fuel.
    fn cost(self, value: f64) -> (u64, u64) {
        let digits = match self {
            Notation::Shortest => return (24, 20),
            Notation::Fixed { scaled: Some(_), .. } => return (24, 8),
            Notation::Fixed { decimals, .. } => {
                binary_exponent(value).max(0) as u64 * 31 / 100 + 2 + decimals.min(MAX_DECIMALS)
            }
            Notation::Scientific { decimals } | Notation::General { decimals, .. } => {
                1 + decimals.min(MAX_DIGITS)
            }
        };
        (digits + 8, digits_fuel(value, digits))
    }

    /// Writes to an empty `String`, which cannot fail.
    fn write(self, out: &mut String, value: f64) -> Tail {
        match self {
            Notation::Shortest => {
                num::push_float_repr(out, value);
                let exponent = take_exponent(out);
                drop_trailing_zeros(out);
                Tail { zeros: 0, exponent }
            }
            Notation::Fixed { decimals, scaled: Some(scaled) } => {
                let _ = write!(out, "{scaled:0digits$}", digits = decimals as usize + 1);
                insert_point(out, out.len() - decimals as usize);
                Tail::default()
            }
            Notation::Fixed { decimals, scaled: None } => {
                let _ = write!(out, "{value:.*}", decimals.min(MAX_DECIMALS) as usize);
                Tail { zeros: decimals.saturating_sub(MAX_DECIMALS), exponent: None }
            }
            Notation::Scientific { decimals } => {
                let _ = write!(out, "{value:.*e}", decimals.min(MAX_DIGITS) as usize);
                Tail { zeros: decimals.saturating_sub(MAX_DIGITS), exponent: take_exponent(out) }
            }
            Notation::General { decimals, exponent_from, keeps_zeros } => {
                let mut tail = Notation::Scientific { decimals }.write(out, value);
                if let Some(exponent) =
                    tail.exponent.take_if(|&mut e| (-4..exponent_from).contains(&e.into()))
                {
                    move_point(out, exponent);
                }
                if !keeps_zeros {
                    tail.zeros = 0;
                    drop_trailing_zeros(out);
                }
                tail
            }
        }
    }
}

fn take_exponent(digits: &mut String) -> Option<i32> {
    let at = digits.rfind('e')?;
    let exponent = digits[at + 1..].parse().ok();
    digits.truncate(at);
    exponent
}

fn insert_point(digits: &mut String, at: usize) {
    if at < digits.len() {
        digits.insert(at, '.');
    }
}

/// Applies an exponent of at least -4 to `d.ddd`, which has enough digits.
fn move_point(digits: &mut String, exponent: i32) {
    if digits.len() > 1 {
        digits.remove(1);
    }
    match usize::try_from(exponent) {
        Ok(places) => insert_point(digits, places + 1),
        Err(_) => digits.insert_str(0, &"0.000"[..1 + exponent.unsigned_abs() as usize]),
    }
}

fn drop_trailing_zeros(digits: &mut String) {
    if digits.contains('.') {
        digits.truncate(digits.trim_end_matches('0').trim_end_matches('.').len());
    }
}

/// The power of two at or below a value that is not negative; -1023 for the smallest.
fn binary_exponent(value: f64) -> i64 {
    (value.to_bits() >> 52) as i64 - 1023
}

/// `value * 10 ** decimals` rounded half to even, if 128 bits can compute it exactly and 64 can hold it.
/// This is the everyday case, and std takes its slow path for many such values.
fn scale(value: f64, decimals: u64) -> Option<u64> {
    if value == 0.0 {
        return (decimals < 20).then_some(0);
    }
    let shift = u32::try_from(52 - binary_exponent(value)).ok().filter(|shift| (1..128).contains(shift))?;
    let significand = (value.to_bits() & ((1 << 52) - 1)) | (1 << 52);
    let exact = u128::from(significand) * u128::from(10u64.checked_pow(decimals as u32)?);
    let is_odd = (exact >> shift) & 1;
    u64::try_from((exact + (1 << (shift - 1)) - 1 + is_odd) >> shift).ok()
}

/// At worst, std makes each digit by arithmetic on an integer as long as the exponent is large.
fn digits_fuel(value: f64, digits: u64) -> u64 {
    let words = if value == 0.0 { 0 } else { 2 + binary_exponent(value).unsigned_abs() / 32 };
    60 + (digits + 8) * (3 + words * 3 / 4)
}

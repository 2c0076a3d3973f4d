//! The shortest text that reads back as the same float, laid out as Python does.

use std::fmt::Write;
use std::iter::repeat_n;

use super::Complex;

/// Appends `repr(value)`: at most 24 bytes.
pub(crate) fn push_float_repr(out: &mut String, value: f64) {
    push_shortest(out, value, ".0");
}

/// Appends `repr(value)`: at most 52 bytes.
pub(crate) fn push_complex_repr(out: &mut String, value: Complex) {
    let has_real = value.re != 0.0 || value.re.is_sign_negative();
    if has_real {
        out.push('(');
        push_shortest(out, value.re, "");
        if value.im.is_nan() || value.im.is_sign_positive() {
            out.push('+');
        }
    }
    push_shortest(out, value.im, "");
    out.push_str(if has_real { "j)" } else { "j" });
}

/// `whole_suffix` follows a number that has neither a point nor an exponent.
fn push_shortest(out: &mut String, value: f64, whole_suffix: &str) {
    if value.is_nan() {
        return out.push_str("nan");
    }
    if value.is_sign_negative() {
        out.push('-');
    }
    if value.is_infinite() {
        return out.push_str("inf");
    }
    let digits = Digits::shortest(value.abs());
    let text = digits.as_str();
    match digits.point {
        point @ -3..=0 => {
            out.push_str("0.");
            out.extend(repeat_n('0', point.unsigned_abs() as usize));
            out.push_str(text);
        }
        point @ 1..=16 if point as usize >= text.len() => {
            out.push_str(text);
            out.extend(repeat_n('0', point as usize - text.len()));
            out.push_str(whole_suffix);
        }
        point @ 1..=16 => push_with_point(out, text, point as usize),
        point => {
            push_with_point(out, text, 1);
            let _ = write!(out, "e{:+03}", point - 1);
        }
    }
}

fn push_with_point(out: &mut String, digits: &str, point: usize) {
    let (whole, fraction) = digits.split_at(point);
    out.extend([whole, if fraction.is_empty() { "" } else { "." }, fraction]);
}

/// The number `0.DIGITS * 10**point`. Only zero has a zero at either end.
struct Digits {
    bytes: [u8; 24],
    len: usize,
    point: i32,
}

impl Digits {
    fn shortest(magnitude: f64) -> Self {
        let mut digits = Digits { bytes: [b'0'; 24], len: 1, point: 1 };
        if magnitude == 0.0 {
            return digits;
        }
        let mut buffer = zmij::Buffer::new();
        let text = buffer.format_finite(magnitude);
        let (mantissa, exponent) = match text.bytes().position(|byte| byte == b'e') {
            Some(at) => (&text[..at], text[at + 1..].parse().unwrap_or(0)),
            None => (text, 0),
        };
        let all = mantissa.bytes().filter(u8::is_ascii_digit);
        let zeros = all.clone().take_while(|&digit| digit == b'0').count();
        let whole = mantissa.bytes().take_while(u8::is_ascii_digit).count();
        digits.point = exponent + whole as i32 - zeros as i32;
        for (index, digit) in all.skip(zeros).enumerate().filter(|&(_, digit)| digit != b'0') {
            digits.bytes[index] = digit;
            digits.len = index + 1;
        }
        digits
    }

    fn as_str(&self) -> &str {
        str::from_utf8(&self.bytes[..self.len]).unwrap_or_default()
    }
}

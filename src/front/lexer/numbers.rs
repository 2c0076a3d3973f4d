//! Numeric literals.

use std::borrow::Cow;

use num_bigint::BigInt;

use super::Lexer;
use super::words::is_word_byte;
use crate::error::{ErrorKind, Finding};
use crate::front::{Refusal, span};
use crate::lang::tree::Constant;
use crate::limits::Limit;

/// The keywords that CPython lets touch a number, as in `1if x else 2`.
const MAY_TOUCH: [&str; 8] = ["and", "else", "for", "if", "in", "is", "not", "or"];
/// Decimal literals up to this long convert in microseconds.
const CHEAP_DIGITS: u64 = 5000;

impl Lexer<'_> {
    pub(super) fn number(&mut self) -> Result<(), Refusal> {
        let start = self.at;
        let constant = match (self.peek(0), self.peek(1).to_ascii_lowercase()) {
            (b'1'..=b'9', _) if let Some(int) = self.plain_int() => Constant::Int(int),
            (b'0', b'x') => self.prefixed_int(16, "hexadecimal")?,
            (b'0', b'o') => self.prefixed_int(8, "octal")?,
            (b'0', b'b') => self.prefixed_int(2, "binary")?,
            _ => self.decimal()?,
        };
        self.push_constant(constant, start);
        Ok(())
    }

    /// Reads the usual literal in one pass: a few digits, with no letter, point or underscore after them.
    fn plain_int(&mut self) -> Option<i64> {
        let (start, mut len, mut value) = (self.at, 0, 0);
        while len < 18 && self.peek(len).is_ascii_digit() {
            value = 10 * value + i64::from(self.peek(len) - b'0');
            len += 1;
        }
        let next = self.peek(len);
        if next == b'.' || is_word_byte(next) || len as u64 > self.limits.get(Limit::IntDigits) {
            return None;
        }
        self.at += len;
        self.warn_of_thousands(start);
        Some(value)
    }

    fn prefixed_int(&mut self, radix: u32, base: &str) -> Result<Constant, Refusal> {
        let start = self.at;
        self.at += if self.peek(2) == b'_' { 3 } else { 2 };
        let first_digit = self.at;
        self.skip_digits(radix);
        self.check_end(base, start)?;
        let value = int(&without_underscores(&self.text[first_digit..self.at]), radix);
        value.ok_or_else(|| self.error(format!("invalid {base} literal"), start))
    }

    fn decimal(&mut self) -> Result<Constant, Refusal> {
        let start = self.at;
        self.skip_digits(10);
        let whole_end = self.at;
        self.warn_of_thousands(start);
        if self.peek(0) == b'.' {
            self.at += 1;
            self.skip_digits(10);
        }
        let marker = if matches!(self.peek(1), b'+' | b'-') { 2 } else { 1 };
        if matches!(self.peek(0), b'e' | b'E') && self.peek(marker).is_ascii_digit() {
            self.at += marker;
            self.skip_digits(10);
        }
        let digits = without_underscores(&self.text[start..self.at]);
        let is_imaginary = matches!(self.peek(0), b'j' | b'J');
        self.at += usize::from(is_imaginary);
        self.check_end(if is_imaginary { "imaginary" } else { "decimal" }, start)?;
        let value = if self.at == whole_end {
            self.check_decimal_int(&digits, start)?;
            int(&digits, 10)
        } else {
            digits.parse().ok().map(if is_imaginary { Constant::Imaginary } else { Constant::Float })
        };
        value.ok_or_else(|| self.error("invalid decimal literal", start))
    }

    /// Steps over digits, and single underscores between them.
    fn skip_digits(&mut self, radix: u32) {
        let is_digit = |byte: u8| char::from(byte).is_digit(radix);
        while is_digit(self.peek(0)) {
            self.at += if self.peek(1) == b'_' && is_digit(self.peek(2)) { 2 } else { 1 };
        }
    }

    fn check_end(&self, base: &str, start: usize) -> Result<(), Refusal> {
        let next = self.peek(0);
        if !next.is_ascii()
            || !is_word_byte(next)
            || MAY_TOUCH.iter().any(|word| self.rest().starts_with(word))
        {
            return Ok(());
        }
        let refusal = Refusal::syntax(format!("invalid {base} literal"), span(start, self.at + 1));
        if base == "decimal" && next.is_ascii_alphabetic() {
            return Err(refusal.hint("write `*` to multiply, and leave units out"));
        }
        Err(refusal)
    }

    fn check_decimal_int(&mut self, digits: &str, start: usize) -> Result<(), Refusal> {
        if digits.starts_with('0') {
            if digits.bytes().all(|digit| digit == b'0') {
                return Ok(());
            }
            let message = "leading zeros in decimal integer literals are not permitted; use an 0o prefix for octal integers";
            let follows_comma = self.text[..start].ends_with(',');
            let hint = if follows_comma {
                "write numbers without commas, as in 1050"
            } else {
                "remove the leading zeros"
            };
            return Err(self.error(message, start).hint(hint));
        }
        let (count, most) = (digits.len() as u64, self.limits.get(Limit::IntDigits));
        if count > most {
            let message = format!(
                "Exceeds the limit ({most} digits) for integer string conversion: value has {count} digits; \
                 use sys.set_int_max_str_digits() to increase the limit - Consider hexadecimal for huge integer \
                 literals to avoid decimal conversion limits."
            );
            return Err(self.error(message, start));
        }
        if count > CHEAP_DIGITS {
            // Conversion is quadratic in the number of 19-digit words, so a raised `int_digits` answers to `fuel`.
            self.work = self.work.saturating_add((count / 19).pow(2) / 16);
            let fuel = self.limits.get(Limit::Fuel);
            if self.work > fuel {
                return Err(Refusal::new(
                    ErrorKind::Limit,
                    Finding::over(Limit::Fuel, fuel).at(span(start, self.at)),
                ));
            }
        }
        Ok(())
    }
}

fn without_underscores(digits: &str) -> Cow<'_, str> {
    if digits.bytes().any(|byte| byte == b'_') { digits.replace('_', "").into() } else { digits.into() }
}

fn int(digits: &str, radix: u32) -> Option<Constant> {
    match i64::from_str_radix(digits, radix) {
        Ok(small) => Some(Constant::Int(small)),
        Err(_) => Some(Constant::BigInt(Box::new(BigInt::parse_bytes(digits.as_bytes(), radix)?))),
    }
}

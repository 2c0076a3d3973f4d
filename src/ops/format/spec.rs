//! The format specification mini-language: `[[fill]align][sign][z][#][0][width][grouping][.precision][type]`.

use super::quoting;
use crate::fault::{Fault, Result};
use crate::lang::Exception;
use crate::meter::Meter;
use crate::text::{self, Align, Padding};

/// How to lay out one value. A `%` directive becomes one of these too.
#[derive(Clone, Copy)]
pub(crate) struct Spec {
    pub padding: Padding,
    /// `+`, `-` or a space.
    pub sign: Option<char>,
    /// `z`: a number that rounds to zero has no minus sign.
    pub unsigned_zero: bool,
    /// `#`.
    pub alternate: bool,
    /// `,` or `_`.
    pub separator: Option<char>,
    pub precision: Option<u64>,
    /// The presentation type. As in CPython, NUL means none.
    pub kind: char,
}

impl Spec {
    pub const PLAIN: Spec = Spec {
        padding: Padding { fill: ' ', align: Align::Right, width: 0 },
        sign: None,
        unsigned_zero: false,
        alternate: false,
        separator: None,
        precision: None,
        kind: '\0',
    };

    /// Reads `text` for a value of `class`, whose presentation type is `kind` unless one is given.
    pub fn parse(meter: &Meter, text: &str, class: &str, kind: char) -> Result<Spec> {
        meter.charge(8 + text.len() as u64)?;
        let mut rest = Rest(text);
        let mut spec = Spec::PLAIN;
        let (fill, align) = rest.fill_and_align();
        spec.sign = rest.take(&['+', '-', ' ']);
        spec.unsigned_zero = rest.take(&['z']).is_some();
        spec.alternate = rest.take(&['#']).is_some();
        let zero = if fill.is_none() { rest.take(&['0']) } else { None };
        let usual = match zero {
            _ if kind == 's' => Align::Left,
            Some(_) => Align::AfterSign,
            None => Align::Right,
        };
        let width = rest.number()?.unwrap_or(0);
        spec.padding = Padding { fill: fill.or(zero).unwrap_or(' '), align: align.unwrap_or(usual), width };
        spec.separator = rest.separator()?;
        if rest.take(&['.']).is_some() {
            let missing = || Fault::value_error("Format specifier missing precision");
            spec.precision = Some(rest.number()?.ok_or_else(missing)?);
        }
        let mut last = rest.0.chars();
        spec.kind = last.next().unwrap_or(kind);
        if last.next().is_some() {
            let parts = ["Invalid format specifier '", text, "' for object of type '", class, "'"];
            return Err(quoting(meter, Exception::ValueError, &parts));
        }
        spec.check_separator().map(|()| spec)
    }

    fn check_separator(&self) -> Result<()> {
        match (self.separator, self.kind) {
            (None, _) | (_, 'd' | 'e' | 'E' | 'f' | 'F' | 'g' | 'G' | '%' | '\0') => Ok(()),
            (Some('_'), 'b' | 'o' | 'x' | 'X') => Ok(()),
            (Some(separator), kind) => {
                Err(Fault::value_error(format!("Cannot specify '{separator}' with '{}'.", visible(kind))))
            }
        }
    }

    pub fn unknown_kind(&self, class: &str) -> Fault {
        Fault::value_error(format!(
            "Unknown format code '{}' for object of type '{class}'",
            visible(self.kind)
        ))
    }
}

/// A character as CPython's messages about formats show it.
pub(super) fn visible(c: char) -> String {
    if ('!'..='\x7f').contains(&c) { c.into() } else { format!("\\x{:x}", u32::from(c)) }
}

/// The number that `text` starts with, in the digits of any script, and the text after it.
pub(super) fn leading_number(text: &str) -> Result<(Option<u64>, &str)> {
    let mut number: Option<i64> = None;
    for (offset, c) in text.char_indices() {
        let Some(digit) = text::decimal_value(c) else {
            return Ok((number.map(i64::unsigned_abs), &text[offset..]));
        };
        let longer = number.unwrap_or(0).checked_mul(10).and_then(|tens| tens.checked_add(digit.into()));
        number = Some(longer.ok_or_else(|| Fault::value_error("Too many decimal digits in format string"))?);
    }
    Ok((number.map(i64::unsigned_abs), ""))
}

/// The part of a specification that is not yet read.
struct Rest<'a>(&'a str);

impl Rest<'_> {
    #[inline]
    fn take(&mut self, any_of: &[char]) -> Option<char> {
        let taken = self.0.bytes().next().map(char::from).filter(|c| any_of.contains(c))?;
        self.0 = &self.0[1..];
        Some(taken)
    }

    fn number(&mut self) -> Result<Option<u64>> {
        let number;
        (number, self.0) = leading_number(self.0)?;
        Ok(number)
    }

    fn align(&mut self) -> Option<Align> {
        self.take(&['<', '>', '^', '=']).map(|symbol| match symbol {
            '<' => Align::Left,
            '>' => Align::Right,
            '^' => Align::Center,
            _ => Align::AfterSign,
        })
    }

    fn fill_and_align(&mut self) -> (Option<char>, Option<Align>) {
        let mut chars = self.0.chars();
        let fill = chars.next();
        let mut after_fill = Rest(chars.as_str());
        let Some(align) = after_fill.align() else { return (None, self.align()) };
        *self = after_fill;
        (fill, Some(align))
    }

    fn separator(&mut self) -> Result<Option<char>> {
        if self.0.starts_with(",_") || self.0.starts_with("_,") {
            return Err(Fault::value_error("Cannot specify both ',' and '_'."));
        }
        Ok(self.take(&[',', '_']))
    }
}

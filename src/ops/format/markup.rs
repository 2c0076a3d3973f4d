//! The syntax of a `str.format` template: literal text and replacement fields, as byte ranges.

use std::ops::Range;

use crate::fault::{Fault, Result};

pub(crate) enum Token {
    Literal(Range<usize>),
    Field(Field),
}

/// `{name!conversion:spec}`.
pub(crate) struct Field {
    pub name: Range<usize>,
    pub conversion: Option<char>,
    pub spec: Range<usize>,
}

/// Reads the token at `*at`, which is before the end of `template`, and moves past it.
pub(crate) fn next_token(template: &str, at: &mut usize) -> Result<Token> {
    let start = *at;
    let complaint = match template.as_bytes()[start..] {
        [b'{', b'{', ..] | [b'}', b'}', ..] => {
            *at += 2;
            return Ok(Token::Literal(start..start + 1));
        }
        [b'}', ..] => "Single '}' encountered in format string",
        [b'{'] => "Single '{' encountered in format string",
        [b'{', ..] => return field(template, at).map(Token::Field),
        ref rest => {
            *at += rest.iter().position(|byte| matches!(byte, b'{' | b'}')).unwrap_or(rest.len());
            return Ok(Token::Literal(start..*at));
        }
    };
    Err(Fault::value_error(complaint))
}

fn field(template: &str, at: &mut usize) -> Result<Field> {
    let bytes = template.as_bytes();
    let name = *at + 1..name_end(bytes, *at + 1)?;
    let (mut end, mut conversion) = (name.end, None);
    if bytes[end] == b'!' {
        let missing = || Fault::value_error("end of string while looking for conversion specifier");
        let c = template[end + 1..].chars().next().ok_or_else(missing)?;
        // CPython keeps "no conversion" as NUL.
        conversion = Some(c).filter(|&c| c != '\0');
        end += 1 + c.len_utf8();
    }
    let spec = match bytes.get(end) {
        Some(b'}') => end..end,
        Some(b':') | None => end + 1..spec_end(bytes, end + 1)?,
        Some(_) => return Err(Fault::value_error("expected ':' after conversion specifier")),
    };
    *at = spec.end + 1;
    Ok(Field { name, conversion, spec })
}

/// The offset of the `}`, `:` or `!` that ends a field's name.
fn name_end(template: &[u8], start: usize) -> Result<usize> {
    let mut in_brackets = false;
    for (offset, byte) in template.iter().enumerate().skip(start) {
        match byte {
            b'[' | b']' => in_brackets = *byte == b'[',
            _ if in_brackets => {}
            b'{' => return Err(Fault::value_error("unexpected '{' in field name")),
            b'}' | b':' | b'!' => return Ok(offset),
            _ => {}
        }
    }
    Err(Fault::value_error("expected '}' before end of string"))
}

/// The offset of the `}` that ends a field's spec.
fn spec_end(template: &[u8], start: usize) -> Result<usize> {
    let mut open = 1;
    let closing = template.iter().skip(start).position(|&byte| {
        open += i32::from(byte == b'{') - i32::from(byte == b'}');
        open == 0
    });
    closing.map(|length| start + length).ok_or_else(|| Fault::value_error("unmatched '{' in format spec"))
}

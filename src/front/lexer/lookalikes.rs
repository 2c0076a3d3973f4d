//! Text that a person reads as arithmetic and Python does not. It gets a hint or a warning, never a repair.

use rustpython_parser::Tok;

use super::Lexer;
use super::words::is_word_byte;
use crate::error::{Finding, MAX_DIAGNOSTICS};
use crate::front::{Refusal, span};

pub(super) fn invalid_character(character: char, at: usize) -> Refusal {
    let code = u32::from(character);
    let is_invisible = character.is_control()
        || character.is_whitespace()
        || matches!(character, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}');
    let message = match character {
        _ if is_invisible => format!("invalid non-printable character U+{code:04X}"),
        _ if character.is_ascii() => "invalid syntax".to_owned(),
        _ => format!("invalid character '{character}' (U+{code:04X})"),
    };
    let refusal = Refusal::syntax(message, span(at, at + character.len_utf8()));
    let hint = match character {
        '×' | '·' | '⋅' | '∙' | '∗' | '✕' | '✖' => "write `*` to multiply",
        '÷' | '∕' | '⁄' => "write `/` to divide",
        '−' | '–' | '—' | '‐' | '‑' => "write `-` for minus",
        '“' | '”' | '„' | '«' | '»' => "write straight quotes: \"",
        '‘' | '’' | '´' => "write straight quotes: '",
        '≤' => "write `<=`",
        '≥' => "write `>=`",
        '≠' => "write `!=`",
        '√' => "write a square root as `x ** 0.5`",
        '²' | '³' | '¹' | '⁰' | '⁴'..='⁹' | '⁻' => "write a power with `**`, as in `x ** 2`",
        '¼'..='¾' | '⅐'..='⅞' => "write a fraction with `/`, as in `1 / 2`",
        '°' => "leave the unit out",
        '!' => "write `not x` to negate; Python has no `!` for a factorial",
        '?' => "write a value here, or `a if condition else b` for a choice",
        '`' => "remove the backticks",
        '$' | '€' | '£' | '¥' | '₹' | '¢' => {
            return refusal.hint(format!("write the amount without `{character}`"));
        }
        '！'..='～' => {
            return refusal.hint(format!("write the ASCII `{}`", char::from((code - 0xfee0) as u8)));
        }
        _ if is_invisible => "remove it, or write a plain space",
        _ => return refusal,
    };
    refusal.hint(hint)
}

impl Lexer<'_> {
    /// Warns if the digits from `start` to here look like a later group of `500,000`.
    pub(super) fn warn_of_thousands(&mut self, start: usize) {
        let [.., (Tok::Float { .. }, before), (Tok::Comma, _)] = self.tokens[..] else { return };
        let first = usize::from(before.start());
        let is_group = |digits: &str| digits.len() <= 3 && digits.bytes().all(|byte| byte.is_ascii_digit());
        let group = &self.text[start..self.at];
        if usize::from(before.end()) + 1 != start
            || group.len() != 3
            || !is_group(group)
            || !is_group(&self.text[first..start - 1])
        {
            return;
        }
        // `[100,200]` and `max(100,200)` are ordinary; `(1,250 * 2)`, `(2 * 1,250)` and `[1,000]` are not.
        let is_operand = || {
            let follows_operator = matches!(
                self.tokens[..],
                [.., (Tok::Plus | Tok::Star | Tok::Slash, _), _, _]
                    | [.., (Tok::Float { .. }, _), (Tok::Minus, _), _, _]
            );
            follows_operator || self.rest().trim_start_matches(' ').starts_with(['+', '-', '*', '/'])
        };
        let is_suspect = self
            .brackets
            .last()
            .is_none_or(|open| group == "000" || (open.mark == b'(' && !open.is_trailer && is_operand()));
        if !is_suspect {
            return;
        }
        match self.notes.warnings.last_mut().and_then(|warning| warning.span.as_mut()) {
            Some(earlier) if earlier.end as usize + 1 == start => earlier.end = self.at as u32,
            _ => self.warn(
                [
                    "thousands-separator",
                    "this comma separates two values",
                    "for one number, write it without commas: 500000",
                ],
                first,
            ),
        }
    }

    /// Warns if the `^` at `start` has a plain decimal number beside it, as in `x ^ 2` or `2 ^ n`.
    pub(super) fn warn_of_caret(&mut self, start: usize) {
        let is_plain = |number: &str| {
            number.starts_with(|first: char| first.is_ascii_digit() || first == '.')
                && !number.contains(['x', 'X', 'b', 'B', 'o', 'O'])
        };
        let left = match self.tokens.last() {
            Some((Tok::Float { .. }, range)) => &self.text[*range],
            _ => "",
        };
        let after = self.rest().trim_start_matches([' ', '(', '-']);
        let right = &after[..after.bytes().take_while(|&byte| is_word_byte(byte) || byte == b'.').count()];
        // `x ^ 1` flips a bit, and nobody raises to the first power.
        let is_bit = |number: &str| number == "0" || number == "1";
        let is_root = after.starts_with("1/") || after.starts_with("1 /");
        if is_root || [left, right].into_iter().any(|number| is_plain(number) && !is_bit(number)) {
            self.warn(["caret", "`^` is exclusive or, not a power", "for a power, write `**`"], start);
        }
    }

    /// Warns if the `%` at `start` is written as a percent sign and parses as an operator, as in `80 - 5% + 3`.
    pub(super) fn warn_of_percent(&mut self, start: usize) {
        let Some((Tok::Float { .. }, number)) = self.tokens.last() else { return };
        let touches_number = usize::from(number.end()) == start
            && self.text[..start].ends_with(|last: char| last.is_ascii_digit());
        if touches_number && [" + ", " - "].iter().any(|sign| self.rest().starts_with(sign)) {
            let hint = "write a percentage as a fraction, as in `5 / 100`";
            self.warn(["percent", "`%` is the remainder, not a percent sign", hint], start);
        }
    }

    fn warn(&mut self, [code, message, hint]: [&'static str; 3], start: usize) {
        if self.notes.warnings.len() < MAX_DIAGNOSTICS {
            self.notes.warnings.push(Finding::new(code, message).hint(hint).at(span(start, self.at)));
        }
    }
}

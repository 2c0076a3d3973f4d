//! Operators, punctuation and brackets.

use rustpython_parser::Tok;

use super::lookalikes::invalid_character;
use super::{Bracket, Lexer, ends_operand};
use crate::front::{Refusal, span};
use crate::limits::MAX_BRACKETS;

impl Lexer<'_> {
    pub(super) fn operator(&mut self) -> Result<(), Refusal> {
        let start = self.at;
        let Some((token, length)) = operator(self.peek(0), self.peek(1), self.peek(2)) else {
            return Err(invalid_character(char::from(self.peek(0)), start));
        };
        self.at += length;
        match token {
            Tok::CircumFlex => self.warn_of_caret(start),
            Tok::Percent => self.warn_of_percent(start),
            Tok::Star => self.has_star_import |= matches!(self.previous(), Some(Tok::Import)),
            Tok::DoubleStar => self.check_double_star(start)?,
            _ => {}
        }
        self.push(token, start);
        Ok(())
    }

    /// The parser takes `def f(**)` and `def f(*, **k)`, and its tree keeps no trace of either.
    fn check_double_star(&mut self, start: usize) -> Result<(), Refusal> {
        if let [.., (Tok::Star, _), (Tok::Comma, _)] = self.tokens[..] {
            return Err(self.error("named arguments must follow bare *", start));
        }
        let end = self.at;
        self.skip_space()?;
        let is_alone = matches!(self.peek(0), b')' | b',' | b':');
        self.at = end;
        if is_alone { Err(self.error("invalid syntax", start)) } else { Ok(()) }
    }

    pub(super) fn open_bracket(&mut self) -> Result<(), Refusal> {
        let mark = self.peek(0);
        self.enter(mark)?;
        self.at += 1;
        let token = match mark {
            b'(' => Tok::Lpar,
            b'[' => Tok::Lsqb,
            _ => Tok::Lbrace,
        };
        self.push(token, self.at - 1);
        Ok(())
    }

    /// Notes that a bracket opens here.
    pub(super) fn enter(&mut self, mark: u8) -> Result<(), Refusal> {
        if self.brackets.len() == MAX_BRACKETS {
            return Err(Refusal::nesting(MAX_BRACKETS, "open brackets", span(self.at, self.at + 1)));
        }
        let is_trailer = self.previous().is_some_and(ends_operand);
        self.brackets.push(Bracket {
            mark,
            start: self.at,
            token: self.tokens.len(),
            is_trailer,
            holds_for: false,
        });
        Ok(())
    }

    pub(super) fn close_bracket(&mut self) -> Result<(), Refusal> {
        let (start, mark) = (self.at, char::from(self.peek(0)));
        self.at += 1;
        let Some(open) = self.brackets.pop() else {
            return Err(self.error(format!("unmatched '{mark}'"), start));
        };
        let token = match (char::from(open.mark), mark) {
            ('(', ')') => Tok::Rpar,
            ('[', ']') => Tok::Rsqb,
            ('{', '}') => Tok::Rbrace,
            (opening, _) => {
                let message =
                    format!("closing parenthesis '{mark}' does not match opening parenthesis '{opening}'");
                return Err(self.error(message, start));
            }
        };
        if open.holds_for && open.is_trailer {
            if matches!(self.previous(), Some(Tok::Comma)) {
                return Err(self.error("Generator expression must be parenthesized", open.start));
            }
            self.notes.generator_calls.push(self.at as u32);
        }
        if open.is_trailer || self.in_case || !self.fold_display(open.token) {
            self.push(token, start);
        }
        Ok(())
    }
}

/// The longest operator that these bytes start with, and its length.
fn operator(first: u8, second: u8, third: u8) -> Option<(Tok, usize)> {
    Some(match &[first, second, third] {
        b"**=" => (Tok::DoubleStarEqual, 3),
        b"//=" => (Tok::DoubleSlashEqual, 3),
        b"<<=" => (Tok::LeftShiftEqual, 3),
        b">>=" => (Tok::RightShiftEqual, 3),
        b"..." => (Tok::Ellipsis, 3),
        [b'*', b'*', ..] => (Tok::DoubleStar, 2),
        [b'/', b'/', ..] => (Tok::DoubleSlash, 2),
        [b'<', b'<', ..] => (Tok::LeftShift, 2),
        [b'>', b'>', ..] => (Tok::RightShift, 2),
        [b'=', b'=', ..] => (Tok::EqEqual, 2),
        [b'!', b'=', ..] => (Tok::NotEqual, 2),
        [b'<', b'=', ..] => (Tok::LessEqual, 2),
        [b'>', b'=', ..] => (Tok::GreaterEqual, 2),
        [b'+', b'=', ..] => (Tok::PlusEqual, 2),
        [b'-', b'=', ..] => (Tok::MinusEqual, 2),
        [b'*', b'=', ..] => (Tok::StarEqual, 2),
        [b'/', b'=', ..] => (Tok::SlashEqual, 2),
        [b'%', b'=', ..] => (Tok::PercentEqual, 2),
        [b'&', b'=', ..] => (Tok::AmperEqual, 2),
        [b'|', b'=', ..] => (Tok::VbarEqual, 2),
        [b'^', b'=', ..] => (Tok::CircumflexEqual, 2),
        [b'@', b'=', ..] => (Tok::AtEqual, 2),
        [b':', b'=', ..] => (Tok::ColonEqual, 2),
        [b'-', b'>', ..] => (Tok::Rarrow, 2),
        [b'+', ..] => (Tok::Plus, 1),
        [b'-', ..] => (Tok::Minus, 1),
        [b'*', ..] => (Tok::Star, 1),
        [b'/', ..] => (Tok::Slash, 1),
        [b'%', ..] => (Tok::Percent, 1),
        [b'&', ..] => (Tok::Amper, 1),
        [b'|', ..] => (Tok::Vbar, 1),
        [b'^', ..] => (Tok::CircumFlex, 1),
        [b'~', ..] => (Tok::Tilde, 1),
        [b'@', ..] => (Tok::At, 1),
        [b'<', ..] => (Tok::Less, 1),
        [b'>', ..] => (Tok::Greater, 1),
        [b'=', ..] => (Tok::Equal, 1),
        [b'.', ..] => (Tok::Dot, 1),
        [b',', ..] => (Tok::Comma, 1),
        [b':', ..] => (Tok::Colon, 1),
        [b';', ..] => (Tok::Semi, 1),
        _ => return None,
    })
}

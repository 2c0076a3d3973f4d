//! Backslashes, and sets in brackets. Each function is given the index of a backslash that was just read.

use super::cursor::{Cursor, Parsed, Token, quoted};
use super::parse::Parser;
use super::set::{Classes, Span};

/// What a backslash and digits stand for outside a set.
pub(super) enum Numbered {
    Code(u32),
    Group(u32),
}

enum Member {
    Code(u32),
    Classes(Classes),
}

/// The character that `\n` and its like stand for.
pub(super) fn control(letter: char) -> Option<u32> {
    "abtnvfr".find(letter).map(|index| 7 + index as u32)
}

impl Cursor<'_> {
    pub fn bad_escape<T>(&self, start: usize) -> Parsed<T> {
        self.fail(&format!("bad escape {}", self.since(start)), start)
    }

    pub fn numbered(&mut self, first: u32, start: usize) -> Parsed<Numbered> {
        if first == 0 {
            return self.octal(0, 2, start).map(Numbered::Code);
        }
        let (number, more) = self.digits(10, 1, first)?;
        if more == 1 && first < 8 && number % 10 < 8 && self.peek_digit(8).is_some() {
            return self.octal(first * 8 + number % 10, 1, start).map(Numbered::Code);
        }
        Ok(Numbered::Group(number))
    }

    fn octal(&mut self, value: u32, most: usize, start: usize) -> Parsed<u32> {
        match self.digits(8, most, value)? {
            (code @ ..=0o377, _) => Ok(code),
            _ => self
                .fail(&format!("octal escape value {} outside of range 0-0o377", self.since(start)), start),
        }
    }

    /// The code of an escape that means the same in a set and outside one.
    pub fn character(&mut self, letter: char, start: usize) -> Parsed<u32> {
        let wanted = match letter {
            'x' => 2,
            'u' if self.is_str => 4,
            'U' if self.is_str => 8,
            'N' if self.is_str => return self.named_character(start),
            _ if letter.is_ascii_alphanumeric() => {
                return control(letter).map_or_else(|| self.bad_escape(start), Ok);
            }
            _ => return Ok(letter.into()),
        };
        match self.digits(16, wanted, 0)? {
            (_, found) if found < wanted => {
                self.fail(&format!("incomplete escape {}", self.since(start)), start)
            }
            (code @ ..=0x10_ffff, _) => Ok(code),
            _ => self.bad_escape(start),
        }
    }

    fn named_character(&mut self, start: usize) -> Parsed<u32> {
        if !self.eat('{')? {
            return self.fail("missing {", self.at);
        }
        let name = self.name('}', "character name")?;
        self.meter.charge(200)?;
        match crate::text::named_character(&name) {
            Some(c) => Ok(c.into()),
            _ => self.fail(&format!("undefined character name {}", quoted(&name)), start),
        }
    }

    /// Reads one member of the set that opened at `bracket`, and also returns where its first token ends.
    fn member(&mut self, bracket: usize) -> Parsed<(Member, usize)> {
        let start = self.at;
        let token = self.take()?;
        let token_end = self.at;
        let member = match token {
            Token::End => return self.fail("unterminated character set", bracket),
            Token::Plain(c) => Member::Code(c.into()),
            Token::Escaped(letter) => match (Classes::of(letter), letter.to_digit(8)) {
                (Some(classes), _) => Member::Classes(classes),
                (_, Some(digit)) => Member::Code(self.octal(digit, 2, start)?),
                _ => Member::Code(self.character(letter, start)?),
            },
        };
        Ok((member, token_end))
    }
}

impl Parser<'_> {
    /// Reads the rest of the set that opened at `bracket`.
    pub fn bracketed(&mut self, bracket: usize) -> Parsed<()> {
        let cursor = &mut self.cursor;
        let (first, mut classes) = (self.program.spans.len(), Classes::default());
        let is_negated = cursor.eat('^')?;
        let inside = cursor.at;
        while cursor.at == inside || !cursor.eat(']')? {
            let start = cursor.at;
            let (low, low_end) = cursor.member(bracket)?;
            let dash = cursor.at;
            if cursor.eat('-')? && cursor.peek() != Token::Plain(']') {
                match (low, cursor.member(bracket)?) {
                    (Member::Code(low), (Member::Code(high), _)) if low <= high => {
                        self.program.spans.push(cursor.meter, Span(low, high))?;
                    }
                    (_, (_, high_end)) => {
                        let range = cursor.text(start, low_end) + &cursor.text(dash, high_end);
                        return cursor.fail(
                            &format!("bad character range {range}"),
                            cursor.at - range.chars().count(),
                        );
                    }
                }
                continue;
            }
            // A dash before the closing bracket is read again, as a member.
            cursor.at = dash;
            match low {
                Member::Code(code) => self.program.spans.push(cursor.meter, Span(code, code))?,
                Member::Classes(more) => classes.0 |= more.0,
            }
        }
        Ok(self.emit_set(first, classes, is_negated)?)
    }
}

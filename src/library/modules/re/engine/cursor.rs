//! Reads a pattern or a template. As in CPython, a backslash and the character after it are one token.

use crate::buffer::Buffer;
use crate::fault::Fault;
use crate::meter::Meter;
use crate::text::{Class, is_of_class, push_str_repr};

/// The fuel for reading one character, and for the little that most of them compile to.
const CHARACTER_FUEL: u64 = 8;

#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    Str(&'a str),
    Bytes(&'a [u8]),
}

pub(crate) enum Failure {
    /// A `re.PatternError`, with the index of the character at fault.
    Syntax(String, Option<usize>),
    Fault(Fault),
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Failure::Fault(fault)
    }
}

pub(super) type Parsed<T> = Result<T, Failure>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token {
    Plain(char),
    Escaped(char),
    End,
}

pub(super) struct Cursor<'a> {
    pub meter: &'a Meter,
    characters: Buffer<char>,
    pub at: usize,
    pub is_str: bool,
}

impl<'a> Cursor<'a> {
    pub fn new(meter: &'a Meter, source: Source<'_>) -> Parsed<Self> {
        let size = match source {
            Source::Str(text) => text.len(),
            Source::Bytes(bytes) => bytes.len(),
        };
        meter.charge(CHARACTER_FUEL * (4 + size as u64))?;
        let mut characters = Buffer::with_capacity(meter, size as u64)?;
        match source {
            Source::Str(text) => text.chars().try_for_each(|c| characters.push(meter, c))?,
            Source::Bytes(bytes) => bytes.iter().try_for_each(|&byte| characters.push(meter, byte.into()))?,
        }
        let mut cursor = Cursor { meter, characters, at: 0, is_str: matches!(source, Source::Str(_)) };
        cursor.advance(0)?;
        Ok(cursor)
    }

    pub fn peek(&self) -> Token {
        match self.characters[self.at..] {
            [] => Token::End,
            ['\\', c, ..] => Token::Escaped(c),
            [c, ..] => Token::Plain(c),
        }
    }

    fn advance(&mut self, characters: usize) -> Parsed<()> {
        self.at += characters;
        if self.characters[self.at..] == ['\\'] {
            return self.fail("bad escape (end of pattern)", self.at);
        }
        Ok(())
    }

    pub fn take(&mut self) -> Parsed<Token> {
        let token = self.peek();
        self.advance(match token {
            Token::End => 0,
            Token::Plain(_) => 1,
            Token::Escaped(_) => 2,
        })?;
        Ok(token)
    }

    pub fn eat(&mut self, c: char) -> Parsed<bool> {
        let is_next = self.peek() == Token::Plain(c);
        self.advance(is_next.into())?;
        Ok(is_next)
    }

    pub fn peek_digit(&self, radix: u32) -> Option<u32> {
        if let Token::Plain(c) = self.peek() { c.to_digit(radix) } else { None }
    }

    /// Appends up to `most` digits to `value`, which saturates. Also returns how many there were.
    pub fn digits(&mut self, radix: u32, most: usize, mut value: u32) -> Parsed<(u32, usize)> {
        let start = self.at;
        while let Some(digit) = self.peek_digit(radix).filter(|_| self.at - start < most) {
            value = value.saturating_mul(radix).saturating_add(digit);
            self.advance(1)?;
        }
        Ok((value, self.at - start))
    }

    pub fn text(&self, start: usize, end: usize) -> String {
        self.characters[start..end].iter().collect()
    }

    /// What was read from `start` on.
    pub fn since(&self, start: usize) -> String {
        self.text(start, self.at)
    }

    /// Reads a name and the character that closes it.
    pub fn name(&mut self, closer: char, what: &str) -> Parsed<String> {
        let start = self.at;
        loop {
            let end = self.at;
            let token = self.take()?;
            if token != Token::End && token != Token::Plain(closer) {
                continue;
            }
            // The name, and a message that spells it with escapes.
            self.meter.reserve_briefly(32 * (end - start) as u64)?;
            return match token {
                _ if end == start => self.fail(&format!("missing {what}"), start),
                Token::End => self.fail(&format!("missing {closer}, unterminated name"), start),
                _ => Ok(self.text(start, end)),
            };
        }
    }

    pub fn check_group_name(&self, name: &str, start: usize) -> Parsed<()> {
        if (self.is_str || name.is_ascii()) && is_of_class(self.meter, name, Class::Identifier)? {
            return Ok(());
        }
        self.fail(&format!("bad character in group name {}", quoted(name)), start)
    }

    #[cold]
    pub fn fail<T>(&self, message: &str, at: usize) -> Parsed<T> {
        let mut spelled = String::new();
        for c in message.chars() {
            if self.is_str || c.is_ascii() {
                spelled.push(c);
            } else {
                spelled.push_str(&format!("\\x{:02x}", u32::from(c)));
            }
        }
        Err(Failure::Syntax(spelled, Some(at)))
    }

    pub fn no_such_group<T>(&self, digits: &str, at: usize) -> Parsed<T> {
        self.fail(&format!("invalid group reference {}", digits.trim_start_matches('0')), at)
    }
}

impl Drop for Cursor<'_> {
    fn drop(&mut self) {
        self.meter.release(self.characters.bytes());
    }
}

pub(super) fn quoted(name: &str) -> String {
    let mut text = String::new();
    push_str_repr(&mut text, name);
    text
}

/// The number that a name of nothing but digits spells. It saturates.
pub(super) fn group_number(name: &str) -> Option<u32> {
    name.bytes().all(|byte| byte.is_ascii_digit()).then(|| name.parse().unwrap_or(u32::MAX))
}

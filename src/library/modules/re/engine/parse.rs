//! Reads a pattern from left to right, and emits its code on the way.

use super::cursor::{Cursor, Failure, Parsed, Source, Token};
use super::emit::{Atom, AtomKind, Width};
use super::escapes::Numbered;
use super::groups::{Group, Kind};
use super::program::{Anchor, Greed, NONE, Op, Program, flag};
use super::set::{Classes, Span};
use crate::buffer::{Buffer, weighs};
use crate::fault::{Fault, Result};
use crate::meter::Meter;

/// A condition on a group that had not opened yet.
pub(super) struct Promise {
    pub group: u32,
    pub at: usize,
}

weighs!(Promise = 16, Option<Width> = 24);

pub(super) struct Parser<'a> {
    pub cursor: Cursor<'a>,
    pub meter: &'a Meter,
    pub program: Program,
    /// The innermost open group.
    pub group: Group,
    pub outer: Buffer<Group>,
    /// What a quantifier would apply to. Its width is not yet in the group's.
    pub atom: Option<Atom>,
    /// The width of each capturing group, once it has closed.
    pub widths: Buffer<Option<Width>>,
    pub promises: Buffer<Promise>,
    /// What is wrong with a lookbehind. CPython says so only if nothing else is wrong.
    pub bad_lookbehind: Option<&'static str>,
}

pub(crate) fn compile(meter: &Meter, source: Source<'_>, flags: u32) -> Parsed<Program> {
    meter.charge(100)?;
    let mut parser = Parser {
        cursor: Cursor::new(meter, source)?,
        meter,
        program: Program::default(),
        group: Group::new(Kind::Whole, flags, 0, 0),
        outer: Buffer::default(),
        atom: None,
        widths: Buffer::filled(meter, None, 1)?,
        promises: Buffer::default(),
        bad_lookbehind: None,
    };
    while parser.cursor.peek() != Token::End
        && !(parser.outer.is_empty() && parser.cursor.peek() == Token::Plain(')'))
    {
        parser.item()?;
    }
    parser.finish()
}

impl Parser<'_> {
    pub fn has(&self, flag: u32) -> bool {
        self.group.flags & flag != 0
    }

    fn item(&mut self) -> Parsed<()> {
        let start = self.cursor.at;
        if self.cursor.peek() == Token::Plain('|') && matches!(self.group.kind, Kind::Otherwise) {
            return self.cursor.fail("conditional backref with more than two branches", start);
        }
        let c = match self.cursor.take()? {
            Token::End => return Ok(()),
            Token::Escaped(letter) => return self.escape(letter, start),
            Token::Plain(c) => c,
        };
        match c {
            ' ' | '\t'..='\r' if self.has(flag::VERBOSE) => {}
            '#' if self.has(flag::VERBOSE) => {
                while !matches!(self.cursor.take()?, Token::End | Token::Plain('\n')) {}
            }
            '(' => self.open(start)?,
            ')' => self.close()?,
            '|' => self.next_branch()?,
            '[' => self.bracketed(start)?,
            '?' => self.quantify(0, 1, start)?,
            '*' => self.quantify(0, NONE, start)?,
            '+' => self.quantify(1, NONE, start)?,
            '{' => match self.bounds()? {
                Some((min, max)) => self.quantify(min, max, start)?,
                None => self.emit_character(c.into())?,
            },
            '.' => {
                let first = self.program.spans.len();
                if !self.has(flag::DOTALL) {
                    self.program.spans.push(self.meter, Span(10, 10))?;
                }
                self.emit_set(first, Classes::default(), true)?;
            }
            '^' if self.has(flag::MULTILINE) => self.anchor(Anchor::LineStart)?,
            '^' => self.anchor(Anchor::Start)?,
            '$' if self.has(flag::MULTILINE) => self.anchor(Anchor::LineEnd)?,
            '$' => self.anchor(Anchor::LastLineEnd)?,
            _ => self.emit_character(c.into())?,
        }
        Ok(())
    }

    fn anchor(&mut self, anchor: Anchor) -> Result<()> {
        self.emit_atom(&[Op::Assert(anchor)], Width::ZERO, AtomKind::Anchor)
    }

    fn escape(&mut self, letter: char, start: usize) -> Parsed<()> {
        if let Some(classes) = Classes::of(letter) {
            return Ok(self.emit_set(self.program.spans.len(), classes, false)?);
        }
        match letter {
            'A' => self.anchor(Anchor::Start)?,
            'Z' => self.anchor(Anchor::End)?,
            'b' | 'B' => {
                self.anchor(Anchor::Boundary { is_wanted: letter == 'b', is_unicode: self.is_unicode() })?
            }
            '0'..='9' => match self.cursor.numbered(u32::from(letter) - u32::from('0'), start)? {
                Numbered::Code(code) => self.emit_character(code)?,
                Numbered::Group(group) if group > self.program.groups => {
                    return self.cursor.no_such_group(&group.to_string(), start + 1);
                }
                Numbered::Group(group) => self.backreference(group, start)?,
            },
            _ => {
                let code = self.cursor.character(letter, start)?;
                self.emit_character(code)?;
            }
        }
        Ok(())
    }

    /// Reads the rest of `{m,n}`, or nothing if the brace is only a character.
    fn bounds(&mut self) -> Parsed<Option<(u32, u32)>> {
        let cursor = &mut self.cursor;
        let inside = cursor.at;
        let (min, min_digits) = cursor.digits(10, usize::MAX, 0)?;
        let (max, max_digits) =
            if cursor.eat(',')? { cursor.digits(10, usize::MAX, 0)? } else { (min, min_digits) };
        if cursor.at == inside || !cursor.eat('}')? {
            cursor.at = inside;
            return Ok(None);
        }
        if min == NONE || max == NONE {
            return Err(Fault::overflow("the repetition number is too large").into());
        }
        if max_digits > 0 && max < min {
            return cursor.fail("min repeat greater than max repeat", inside);
        }
        Ok(Some((min, if max_digits == 0 { NONE } else { max })))
    }

    fn quantify(&mut self, min: u32, max: u32, start: usize) -> Parsed<()> {
        let atom = match self.atom {
            None | Some(Atom { kind: AtomKind::Anchor, .. }) => {
                return self.cursor.fail("nothing to repeat", start);
            }
            Some(Atom { kind: AtomKind::Repeat, .. }) => return self.cursor.fail("multiple repeat", start),
            Some(atom) => atom,
        };
        let greed = if self.cursor.eat('?')? {
            Greed::Lazy
        } else if self.cursor.eat('+')? {
            Greed::Possessive
        } else {
            Greed::Greedy
        };
        Ok(self.emit_repeat(atom, min, max, greed)?)
    }

    fn finish(mut self) -> Parsed<Program> {
        if !self.outer.is_empty() {
            return self.cursor.fail("missing ), unterminated subpattern", self.group.opened_at);
        }
        self.program.flags = settle_flags(self.group.flags, self.cursor.is_str)?;
        if self.cursor.peek() != Token::End {
            return self.cursor.fail("unbalanced parenthesis", self.cursor.at);
        }
        if let Some(broken) = self.promises.iter().find(|promise| promise.group > self.program.groups) {
            return self.cursor.no_such_group(&broken.group.to_string(), broken.at);
        }
        if let Some(message) = self.bad_lookbehind {
            return Err(Failure::Syntax(message.into(), None));
        }
        self.join_branches();
        self.program.code.push(self.meter, Op::Accept)?;
        self.program.study(self.meter)?;
        self.meter.release(self.outer.bytes() + self.widths.bytes() + self.promises.bytes());
        Ok(self.program)
    }
}

/// Checks the flags of the whole pattern, and adds the one that a str implies.
fn settle_flags(flags: u32, is_str: bool) -> Result<u32> {
    let has = |all: u32| flags & all == all;
    Err(Fault::value_error(match is_str {
        true if has(flag::LOCALE) => "cannot use LOCALE flag with a str pattern",
        true if has(flag::ASCII | flag::UNICODE) => "ASCII and UNICODE flags are incompatible",
        true if !has(flag::ASCII) => return Ok(flags | flag::UNICODE),
        false if has(flag::UNICODE) => "cannot use UNICODE flag with a bytes pattern",
        false if has(flag::ASCII | flag::LOCALE) => "ASCII and LOCALE flags are incompatible",
        _ => return Ok(flags),
    }))
}

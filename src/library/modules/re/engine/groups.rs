//! Everything that starts with a parenthesis.

use super::cursor::{Parsed, Token, group_number, quoted};
use super::emit::{Atom, AtomKind, Width};
use super::parse::{Parser, Promise};
use super::program::{NONE, Op, flag};
use crate::buffer::weighs;
use crate::fault::Fault;
use crate::lang::Exception;
use crate::text::is_letter;

/// About where CPython's parser runs out of recursion.
const MAX_NESTING: usize = 500;
const MAX_GROUPS: u32 = (1 << 30) - 1;

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Whole,
    Plain,
    Capturing(u32),
    Atomic,
    Look {
        is_behind: bool,
        is_negative: bool,
    },
    /// The first branch of a condition.
    Then,
    /// The second.
    Otherwise,
}

/// A group that is open.
#[derive(Clone, Copy)]
pub(super) struct Group {
    pub kind: Kind,
    pub flags: u32,
    pub opened_at: usize,
    /// Where its code starts, and that of its latest branch.
    pub start: usize,
    pub branch: usize,
    /// The latest jump to its end. Until the group closes, each such jump holds the place of the one before.
    pub exit: u32,
    /// The width of the latest branch, and of those before it.
    pub width: Width,
    pub earlier: Option<Width>,
    /// Inside a lookbehind, how many groups opened before the outermost one.
    pub visible: Option<u32>,
}

weighs!(Group = 96);

impl Group {
    pub fn new(kind: Kind, flags: u32, opened_at: usize, start: usize) -> Self {
        let width = Width::ZERO;
        Group {
            kind,
            flags,
            opened_at,
            start,
            branch: start,
            exit: NONE,
            width,
            earlier: None,
            visible: None,
        }
    }
}

fn flag_of(token: Token) -> Option<u32> {
    let Token::Plain(letter) = token else { return None };
    "iLmsux a".find(letter).filter(|_| letter != ' ').map(|bit| flag::IGNORECASE << bit)
}

impl Parser<'_> {
    pub fn open(&mut self, start: usize) -> Parsed<()> {
        if !self.cursor.eat('?')? {
            return self.open_capturing(start);
        }
        match self.cursor.take()? {
            Token::Plain(':') => self.enter(Kind::Plain, None, start),
            Token::Plain('>') => self.enter(Kind::Atomic, None, start),
            Token::Plain(c @ ('=' | '!')) => {
                self.enter(Kind::Look { is_behind: false, is_negative: c == '!' }, None, start)
            }
            Token::Plain('<') => match self.cursor.take()? {
                Token::Plain(c @ ('=' | '!')) => {
                    self.enter(Kind::Look { is_behind: true, is_negative: c == '!' }, None, start)?;
                    self.group.visible.get_or_insert(self.program.groups);
                    Ok(())
                }
                other => self.unknown_extension(other, start),
            },
            Token::Plain('P') => match self.cursor.take()? {
                Token::Plain('<') => self.open_named(start),
                Token::Plain('=') => {
                    let name = self.cursor.name(')', "group name")?;
                    self.backreference(self.known_group(&name, start + 4)?, start + 4)
                }
                other => self.unknown_extension(other, start),
            },
            Token::Plain('#') => loop {
                match self.cursor.take()? {
                    Token::End => return self.cursor.fail("missing ), unterminated comment", start),
                    Token::Plain(')') => return Ok(()),
                    _ => {}
                }
            },
            Token::Plain('(') => self.open_condition(start),
            token if token == Token::Plain('-') || flag_of(token).is_some() => {
                self.inline_flags(token, start)
            }
            other => self.unknown_extension(other, start),
        }
    }

    fn unknown_extension(&self, last: Token, start: usize) -> Parsed<()> {
        if last == Token::End {
            return self.cursor.fail("unexpected end of pattern", self.cursor.at);
        }
        self.cursor.fail(&format!("unknown extension {}", self.cursor.since(start + 1)), start + 1)
    }

    fn enter(&mut self, kind: Kind, first: Option<Op>, opened_at: usize) -> Parsed<()> {
        if self.outer.len() >= MAX_NESTING {
            return Err(Fault::raise(Exception::RecursionError, "maximum recursion depth exceeded").into());
        }
        self.settle_atom();
        self.outer.push(self.meter, self.group)?;
        let fresh = Group::new(kind, self.group.flags, opened_at, self.program.code.len());
        self.program.code.extend(self.meter, first.as_slice())?;
        self.group = Group { branch: self.program.code.len(), visible: self.group.visible, ..fresh };
        Ok(())
    }

    fn open_capturing(&mut self, start: usize) -> Parsed<()> {
        self.program.groups += 1;
        self.widths.push(self.meter, None)?;
        self.enter(Kind::Capturing(self.program.groups), Some(Op::Open(self.program.groups)), start)
    }

    fn open_named(&mut self, start: usize) -> Parsed<()> {
        let name = self.cursor.name('>', "group name")?;
        self.cursor.check_group_name(&name, start + 4)?;
        let group = self.program.groups + 1;
        if let Some(old) = self.program.group_named(self.meter, &name)? {
            let message =
                format!("redefinition of group name {} as group {group}; was group {old}", quoted(&name));
            return self.cursor.fail(&message, start + 4);
        }
        self.program.name_group(self.meter, &name, group)?;
        self.open_capturing(start)
    }

    fn known_group(&self, name: &str, at: usize) -> Parsed<u32> {
        self.cursor.check_group_name(name, at)?;
        let group = self.program.group_named(self.meter, name)?;
        group.map_or_else(|| self.cursor.fail(&format!("unknown group name {}", quoted(name)), at), Ok)
    }

    fn closed_width(&self, group: u32, at: usize) -> Parsed<Width> {
        let width = self.widths.get(group as usize).copied().flatten();
        width.map_or_else(|| self.cursor.fail("cannot refer to an open group", at), Ok)
    }

    fn check_visible(&self, group: u32) -> Parsed<()> {
        let Some(visible) = self.group.visible else { return Ok(()) };
        self.closed_width(group, self.cursor.at)?;
        if group > visible {
            return self
                .cursor
                .fail("cannot refer to group defined in the same lookbehind subpattern", self.cursor.at);
        }
        Ok(())
    }

    pub fn backreference(&mut self, group: u32, at: usize) -> Parsed<()> {
        let width = self.closed_width(group, at)?;
        self.check_visible(group)?;
        Ok(self.emit_atom(&[Op::Backreference(group, self.folding())], width, AtomKind::Other)?)
    }

    fn open_condition(&mut self, start: usize) -> Parsed<()> {
        let at = self.cursor.at;
        let name = self.cursor.name(')', "group name")?;
        let group = match group_number(&name) {
            None => self.known_group(&name, at)?,
            Some(0) => return self.cursor.fail("bad group number", at),
            Some(MAX_GROUPS..) => return self.cursor.no_such_group(&name, at),
            Some(group) => group,
        };
        self.promises.push(self.meter, Promise { group, at })?;
        self.check_visible(group)?;
        self.enter(Kind::Then, Some(Op::IfGroup { group, skip: 0 }), start)
    }

    /// Reads the token after a flag or a dash, which must be a flag or one of `closers`.
    fn after_flag(&mut self, closers: &str, complaint: &str) -> Parsed<Token> {
        let at = self.cursor.at;
        match self.cursor.take()? {
            token if flag_of(token).is_some() => Ok(token),
            Token::Plain(c) if closers.contains(c) => Ok(Token::Plain(c)),
            Token::Plain(c) if is_letter(c) => self.cursor.fail("unknown flag", at),
            _ => self.cursor.fail(complaint, at),
        }
    }

    fn bad_flags(&self, why: &str) -> Parsed<()> {
        self.cursor.fail(&format!("bad inline flags: {why}"), self.cursor.at)
    }

    fn inline_flags(&mut self, mut token: Token, start: usize) -> Parsed<()> {
        let (mut on, mut off) = (0, 0);
        while let Some(bit) = flag_of(token) {
            on |= bit;
            match bit {
                flag::LOCALE if self.cursor.is_str => {
                    return self.bad_flags("cannot use 'L' flag with a str pattern");
                }
                flag::UNICODE if !self.cursor.is_str => {
                    return self.bad_flags("cannot use 'u' flag with a bytes pattern");
                }
                _ if (on & flag::ALPHABETS).count_ones() > 1 => {
                    return self.bad_flags("flags 'a', 'u' and 'L' are incompatible");
                }
                _ => token = self.after_flag(")-:", "missing -, : or )")?,
            }
        }
        if token == Token::Plain(')') {
            if !self.outer.is_empty() || self.atom.is_some() || self.group.earlier.is_some() {
                return self.cursor.fail("global flags not at the start of the expression", start);
            }
            self.group.flags |= on;
            return Ok(());
        }
        if token == Token::Plain('-') {
            token = self.after_flag("", "missing flag")?;
        }
        while let Some(bit) = flag_of(token) {
            if bit & flag::ALPHABETS != 0 {
                return self.bad_flags("cannot turn off flags 'a', 'u' and 'L'");
            }
            off |= bit;
            token = self.after_flag(":", "missing :")?;
        }
        if on & off != 0 {
            return self.cursor.fail("bad inline flags: flag turned on and off", self.cursor.at - 1);
        }
        self.enter(Kind::Plain, None, start)?;
        let replaced = if on & flag::ALPHABETS == 0 { 0 } else { flag::ALPHABETS };
        self.group.flags = (self.group.flags & !replaced | on) & !off;
        Ok(())
    }

    pub fn close(&mut self) -> Parsed<()> {
        let mut width = self.join_branches();
        let Group { kind, start, .. } = self.group;
        match kind {
            Kind::Whole | Kind::Plain | Kind::Otherwise => {}
            Kind::Then => {
                self.aim(start);
                width.min = 0;
            }
            Kind::Capturing(group) => {
                self.widths[group as usize] = Some(width);
                self.program.code.push(self.meter, Op::Close(group))?;
            }
            Kind::Atomic => self.make_atomic(start)?,
            Kind::Look { is_behind, is_negative } => {
                if is_behind && width.min > u32::MAX.into() {
                    self.bad_lookbehind.get_or_insert("looks too much behind");
                } else if is_behind && width.min != width.max {
                    self.bad_lookbehind.get_or_insert("look-behind requires fixed-width pattern");
                }
                self.make_lookaround(start, if is_behind { width.min as u32 } else { 0 }, is_negative)?;
                width = Width::ZERO;
            }
        }
        self.group = self.outer.pop().unwrap_or(self.group);
        self.atom = Some(Atom { start, width, kind: AtomKind::Other });
        Ok(())
    }
}

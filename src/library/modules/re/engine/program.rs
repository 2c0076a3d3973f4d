//! A compiled pattern.

use std::ops::Range;

use super::set::{ByteSet, Set, Span};
use crate::buffer::{Buffer, Text, weighs};
use crate::fault::Result;
use crate::meter::Meter;

/// The bits of `re.RegexFlag`.
pub(crate) mod flag {
    pub const IGNORECASE: u32 = 2;
    pub const LOCALE: u32 = 4;
    pub const MULTILINE: u32 = 8;
    pub const DOTALL: u32 = 16;
    pub const UNICODE: u32 = 32;
    pub const VERBOSE: u32 = 64;
    pub const DEBUG: u32 = 128;
    pub const ASCII: u32 = 256;
    /// Those that say what a letter is, of which at most one holds.
    pub const ALPHABETS: u32 = ASCII | LOCALE | UNICODE;
}

/// No position, no guard, or no upper bound.
pub(super) const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Greed {
    Greedy,
    Lazy,
    Possessive,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Anchor {
    Start,
    LineStart,
    End,
    /// The end, or just before a newline that ends the subject.
    LastLineEnd,
    LineEnd,
    Boundary {
        is_wanted: bool,
        is_unicode: bool,
    },
}

/// Which characters count as the same.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Folding {
    Exact,
    Ascii,
    Unicode,
}

/// `skip` and `back` are distances from the instruction itself, so finished code can be moved.
///
/// A `guard` indexes the bytes that can come next if a path is to match. A `state` indexes a pair of registers.
#[derive(Clone, Copy)]
pub(super) enum Op {
    Byte(u8),
    Set(u32),
    /// A repeat of one character. The guard is for what follows it.
    Run {
        set: u32,
        min: u32,
        max: u32,
        greed: Greed,
        guard: u32,
    },
    Assert(Anchor),
    Open(u32),
    Close(u32),
    Backreference(u32, Folding),
    /// Goes on if the group has matched, and skips otherwise.
    IfGroup {
        group: u32,
        skip: u32,
    },
    /// Goes on, and skips if that fails.
    Either {
        skip: u32,
        guard: u32,
    },
    Jump {
        skip: u32,
    },
    /// Starts the count of the `Loop` that follows.
    Enter {
        state: u32,
    },
    /// Chooses between one more round of the body that follows, and skipping it.
    Loop {
        state: u32,
        min: u32,
        max: u32,
        is_lazy: bool,
        skip: u32,
    },
    Again {
        back: u32,
    },
    /// Starts an atomic group.
    Hold {
        state: u32,
    },
    /// Starts a lookaround, which ends just before `skip`.
    Look {
        state: u32,
        behind: u32,
        is_negative: bool,
        skip: u32,
    },
    /// Forgets the choices made since `Hold` or `Look`.
    Commit {
        state: u32,
        rewinds: bool,
    },
    /// Undoes everything since a negative `Look`, and fails.
    Reject {
        state: u32,
    },
    Accept,
}

/// How a search finds the places that are worth a try.
#[derive(Default)]
pub(super) enum Opening {
    #[default]
    Anywhere,
    AtStart,
    Prefix(Buffer<u8>),
    OneOf(ByteSet),
}

pub(super) struct Name {
    text: Range<u32>,
    group: u32,
}

weighs!(Op = 20, Name = 12);

#[derive(Default)]
pub(crate) struct Program {
    pub(super) code: Buffer<Op>,
    pub(super) sets: Buffer<Set>,
    pub(super) spans: Buffer<Span>,
    pub(super) guards: Buffer<ByteSet>,
    pub(super) opening: Opening,
    pub(super) states: u32,
    names: Buffer<Name>,
    spellings: Text,
    /// How many groups capture, apart from the whole match.
    pub groups: u32,
    pub flags: u32,
}

impl Program {
    /// The named group at this place among them.
    pub fn name(&self, index: usize) -> Option<(&str, u32)> {
        let name = self.names.get(index)?;
        Some((&self.spellings[name.text.start as usize..name.text.end as usize], name.group))
    }

    /// It pays for a look at each.
    pub fn names(&self, meter: &Meter) -> Result<impl Iterator<Item = (&str, u32)>> {
        meter.charge(self.names.len() as u64 + self.spellings.len() as u64 / 16)?;
        Ok((0..).map_while(|index| self.name(index)))
    }

    pub fn group_named(&self, meter: &Meter, wanted: &str) -> Result<Option<u32>> {
        Ok(self.names(meter)?.find(|&(name, _)| name == wanted).map(|(_, group)| group))
    }

    pub(super) fn name_group(&mut self, meter: &Meter, name: &str, group: u32) -> Result<()> {
        let start = self.spellings.len() as u32;
        self.spellings.push_str(meter, name)?;
        self.names.push(meter, Name { text: start..self.spellings.len() as u32, group })
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> u64 {
        let prefix = if let Opening::Prefix(prefix) = &self.opening { prefix.bytes() } else { 0 };
        let tables = self.sets.bytes() + self.spans.bytes() + self.guards.bytes();
        self.code.bytes() + tables + prefix + self.names.bytes() + self.spellings.bytes()
    }
}

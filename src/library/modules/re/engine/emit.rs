//! Writes instructions. A quantifier or a bar comes after what it applies to, so its opening is inserted.

use super::groups::Kind;
use super::parse::Parser;
use super::program::{Folding, Greed, NONE, Op, flag};
use super::set::{Classes, Recipe, Span};
use crate::fault::Result;

/// The fewest and the most characters that something can match.
#[derive(Clone, Copy)]
pub(super) struct Width {
    pub min: u64,
    pub max: u64,
}

impl Width {
    pub const ZERO: Width = Width { min: 0, max: 0 };
    const ONE: Width = Width { min: 1, max: 1 };
}

#[derive(Clone, Copy)]
pub(super) enum AtomKind {
    Anchor,
    Repeat,
    Character(u32),
    Other,
}

/// The latest item of a branch, whose code runs from `start` to the end.
#[derive(Clone, Copy)]
pub(super) struct Atom {
    pub start: usize,
    pub width: Width,
    pub kind: AtomKind,
}

impl Parser<'_> {
    pub fn is_unicode(&self) -> bool {
        self.cursor.is_str && !self.has(flag::ASCII)
    }

    pub fn folding(&self) -> Folding {
        match self.has(flag::IGNORECASE) {
            false => Folding::Exact,
            true if self.is_unicode() => Folding::Unicode,
            true => Folding::Ascii,
        }
    }

    pub fn settle_atom(&mut self) {
        if let Some(Atom { width, .. }) = self.atom.take() {
            let Width { min, max } = self.group.width;
            self.group.width =
                Width { min: min.saturating_add(width.min), max: max.saturating_add(width.max) };
        }
    }

    pub fn emit_atom(&mut self, code: &[Op], width: Width, kind: AtomKind) -> Result<()> {
        self.settle_atom();
        self.atom = Some(Atom { start: self.program.code.len(), width, kind });
        self.program.code.extend(self.meter, code)
    }

    fn add_set(&mut self, first: usize, classes: Classes, is_negated: bool) -> Result<u32> {
        let recipe = Recipe { classes, is_negated, is_unicode: self.is_unicode(), folding: self.folding() };
        self.program.add_set(self.meter, first, recipe)
    }

    fn add_singleton(&mut self, code: u32) -> Result<u32> {
        self.program.spans.push(self.meter, Span(code, code))?;
        self.add_set(self.program.spans.len() - 1, Classes::default(), false)
    }

    /// Emits a set whose ranges are the spans from `first` on.
    pub fn emit_set(&mut self, first: usize, classes: Classes, is_negated: bool) -> Result<()> {
        let set = self.add_set(first, classes, is_negated)?;
        self.emit_atom(&[Op::Set(set)], Width::ONE, AtomKind::Other)
    }

    pub fn emit_character(&mut self, code: u32) -> Result<()> {
        let may_fold = |c: &char| self.has(flag::IGNORECASE) && (c.is_ascii_alphabetic() || !c.is_ascii());
        let Some(c) = char::from_u32(code).filter(|c| !may_fold(c)) else {
            let set = self.add_singleton(code)?;
            return self.emit_atom(&[Op::Set(set)], Width::ONE, AtomKind::Other);
        };
        let mut bytes = [code as u8; 4];
        let size = if self.cursor.is_str { c.encode_utf8(&mut bytes).len() } else { 1 };
        self.emit_atom(&bytes.map(Op::Byte)[..size], Width::ONE, AtomKind::Character(code))
    }

    fn new_state(&mut self) -> u32 {
        self.program.states += 1;
        self.program.states - 1
    }

    /// Puts instructions before and after the code from `start` on.
    fn wrap(&mut self, start: usize, before: &[Op], after: &[Op]) -> Result<()> {
        self.meter.charge(8 + (self.program.code.len() - start) as u64 / 4)?;
        self.program.code.splice(self.meter, start..start, before)?;
        self.program.code.extend(self.meter, after)
    }

    fn length_from(&self, start: usize) -> u32 {
        (self.program.code.len() - start) as u32
    }

    /// Makes the instruction at `place` skip to the end of the code so far.
    pub fn aim(&mut self, place: usize) {
        let distance = self.length_from(place);
        if let Op::Jump { skip } | Op::IfGroup { skip, .. } = &mut self.program.code[place] {
            *skip = distance;
        }
    }

    pub fn make_atomic(&mut self, start: usize) -> Result<()> {
        let state = self.new_state();
        self.wrap(start, &[Op::Hold { state }], &[Op::Commit { state, rewinds: false }])
    }

    pub fn make_lookaround(&mut self, start: usize, behind: u32, is_negative: bool) -> Result<()> {
        let state = self.new_state();
        let end = if is_negative { Op::Reject { state } } else { Op::Commit { state, rewinds: true } };
        self.wrap(
            start,
            &[Op::Look { state, behind, is_negative, skip: self.length_from(start) + 2 }],
            &[end],
        )
    }

    pub fn emit_repeat(&mut self, atom: Atom, min: u32, max: u32, greed: Greed) -> Result<()> {
        let most = if max == NONE { u64::MAX } else { max.into() };
        let width = Width {
            min: atom.width.min.saturating_mul(min.into()),
            max: atom.width.max.saturating_mul(most),
        };
        self.atom = Some(Atom { width, kind: AtomKind::Repeat, ..atom });
        let set = match (atom.kind, &self.program.code[atom.start..]) {
            (AtomKind::Character(code), _) => self.add_singleton(code)?,
            (_, &[Op::Set(set)]) => set,
            _ if greed == Greed::Possessive => {
                // CPython does not go back into an earlier round, even to reach the minimum.
                self.make_atomic(atom.start)?;
                self.make_loop(atom.start, min, max, false)?;
                return self.make_atomic(atom.start);
            }
            _ => return self.make_loop(atom.start, min, max, greed == Greed::Lazy),
        };
        self.program.code.truncate(atom.start);
        self.program.code.push(self.meter, Op::Run { set, min, max, greed, guard: NONE })
    }

    fn make_loop(&mut self, start: usize, min: u32, max: u32, is_lazy: bool) -> Result<()> {
        let body = self.length_from(start);
        if (min, max, is_lazy) == (0, 1, false) {
            return self.wrap(start, &[Op::Either { skip: body + 1, guard: NONE }], &[]);
        }
        let state = self.new_state();
        let head = [Op::Enter { state }, Op::Loop { state, min, max, is_lazy, skip: body + 2 }];
        self.wrap(start, &head, &[Op::Again { back: body + 1 }])
    }

    /// Ends the latest branch, and returns the width of all so far.
    fn end_branch(&mut self) -> Width {
        self.settle_atom();
        let latest = std::mem::replace(&mut self.group.width, Width::ZERO);
        let earlier = self.group.earlier.unwrap_or(latest);
        *self
            .group
            .earlier
            .insert(Width { min: earlier.min.min(latest.min), max: earlier.max.max(latest.max) })
    }

    pub fn next_branch(&mut self) -> Result<()> {
        self.end_branch();
        let (branch, exit) = (self.group.branch, Op::Jump { skip: self.group.exit });
        if let Kind::Then = self.group.kind {
            self.group.kind = Kind::Otherwise;
            self.program.code.push(self.meter, exit)?;
            self.aim(self.group.start);
        } else {
            self.wrap(branch, &[Op::Either { skip: self.length_from(branch) + 2, guard: NONE }], &[exit])?;
        }
        self.group.branch = self.program.code.len();
        self.group.exit = self.group.branch as u32 - 1;
        Ok(())
    }

    /// Ends the last branch, leads the others here, and returns the width of them all.
    pub fn join_branches(&mut self) -> Width {
        let mut exit = self.group.exit;
        while let Some(&Op::Jump { skip: earlier }) = self.program.code.get(exit as usize) {
            self.aim(exit as usize);
            exit = earlier;
        }
        self.end_branch()
    }
}

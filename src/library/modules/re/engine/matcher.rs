//! The memory of a match. Choices, and what to undo on the way back to them, share one stack.

use std::ops::Range;

use super::attempt::Attempt;
use super::program::{NONE, Program};
use super::subject::Subject;
use crate::buffer::{Buffer, weighs};
use crate::fault::Result;
use crate::meter::Meter;

#[derive(Clone, Copy)]
pub(super) enum Frame {
    /// Go on from another instruction.
    Resume { place: u32, at: u32 },
    /// Give back characters of the greedy run at `place`, down to `floor`.
    Shorten { place: u32, at: u32, floor: u32 },
    /// Take up to `left` more characters into the lazy run at `place`.
    Lengthen { place: u32, at: u32, left: u32 },
    /// Make another round of the lazy loop at `place`.
    Repeat { place: u32, at: u32 },
    /// Restore the two registers of a loop.
    Recount { state: u32, rounds: u32, began: u32 },
    /// Restore one end of a group, and which group closed last.
    Unmark { register: u32, old: u32, last: u32 },
}

weighs!(Frame = 16);

/// Where each group starts and ends, the whole match first, and then which group closed last.
#[derive(Clone, Copy)]
pub(crate) struct Captures<'a>(pub &'a [u32]);

impl Captures<'_> {
    #[inline]
    pub fn group(self, group: u32) -> Option<Range<usize>> {
        let (start, end) = (self.0[2 * group as usize], self.0[2 * group as usize + 1]);
        (start <= end && end != NONE).then_some(start as usize..end as usize)
    }

    /// How many there are, apart from the whole match.
    pub fn groups(self) -> u32 {
        self.0.len() as u32 / 2 - 1
    }

    pub fn whole(self) -> Range<usize> {
        self.0[0] as usize..self.0[1] as usize
    }

    pub fn last_closed(self) -> Option<u32> {
        self.0.last().copied().filter(|&group| group != NONE)
    }
}

/// The working memory for matching one program. It borrows nothing, so the heap can change between two matches.
pub(crate) struct Matcher {
    /// The captures, and then the states.
    registers: Buffer<u32>,
    captures: usize,
    stack: Buffer<Frame>,
}

impl Matcher {
    pub fn new(meter: &Meter, program: &Program) -> Result<Self> {
        let captures = 2 * program.groups as usize + 3;
        meter.charge(8)?;
        let registers = Buffer::filled(meter, NONE, captures as u64 + 2 * u64::from(program.states))?;
        Ok(Matcher { registers, captures, stack: Buffer::default() })
    }

    /// Those of the latest match.
    pub fn captures(&self) -> Captures<'_> {
        Captures(&self.registers[..self.captures])
    }

    /// Frees the stack, and gives up the captures.
    pub fn into_captures(mut self, meter: &Meter) -> Buffer<u32> {
        self.stack.discard(meter);
        self.registers.truncate(self.captures);
        self.registers
    }

    pub fn bytes(&self) -> u64 {
        self.registers.bytes() + self.stack.bytes()
    }

    pub fn discard(self, meter: &Meter) {
        self.into_captures(meter).discard(meter);
    }

    pub(super) fn begin<'a>(
        &'a mut self,
        meter: &'a Meter,
        program: &'a Program,
        subject: Subject<'a>,
    ) -> Attempt<'a> {
        self.stack.truncate(0);
        self.registers[..self.captures].fill(NONE);
        let (registers, stack, states) = (&mut *self.registers, &mut self.stack, self.captures);
        Attempt { meter, program, subject, registers, states, stack, debt: 4 + states as u64 / 16 }
    }
}

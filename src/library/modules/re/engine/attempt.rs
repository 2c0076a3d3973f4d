//! Tries a pattern at one position.

use std::ops::Range;

use super::matcher::{Captures, Frame};
use super::program::{Greed, NONE, Op, Program};
use super::subject::Subject;
use crate::buffer::Buffer;
use crate::fault::Result;
use crate::meter::Meter;

/// The most fuel that is owed before the meter hears of it.
const MAX_DEBT: u64 = 256;

pub(super) struct Attempt<'a> {
    pub meter: &'a Meter,
    pub program: &'a Program,
    pub subject: Subject<'a>,
    pub debt: u64,
    pub registers: &'a mut [u32],
    /// The first register after the captures.
    pub states: usize,
    pub stack: &'a mut Buffer<Frame>,
}

impl Attempt<'_> {
    #[inline]
    pub fn owe(&mut self, fuel: u64) -> Result<()> {
        self.debt += fuel;
        if self.debt > MAX_DEBT { self.meter.charge(std::mem::take(&mut self.debt)) } else { Ok(()) }
    }

    pub fn group(&self, group: u32) -> Option<Range<usize>> {
        Captures(self.registers).group(group)
    }

    #[inline]
    fn push(&mut self, frame: Frame) -> Result<()> {
        self.debt += 1;
        self.stack.push(self.meter, frame)
    }

    #[inline]
    fn state(&self, state: u32) -> (u32, u32) {
        let first = self.states + 2 * state as usize;
        (self.registers[first], self.registers[first + 1])
    }

    #[inline]
    fn set_state(&mut self, state: u32, first: u32, second: u32) {
        self.registers[self.states + 2 * state as usize..][..2].copy_from_slice(&[first, second]);
    }

    /// Sets how many rounds a loop has begun, and where the latest optional one began.
    #[inline]
    fn count(&mut self, state: u32, new_rounds: u32, new_began: u32) -> Result<()> {
        let (rounds, began) = self.state(state);
        self.set_state(state, new_rounds, new_began);
        self.push(Frame::Recount { state, rounds, began })
    }

    #[inline]
    fn mark(&mut self, register: u32, at: usize) -> Result<()> {
        let old = std::mem::replace(&mut self.registers[register as usize], at as u32);
        self.push(Frame::Unmark { register, old, last: self.registers[self.states - 1] })
    }

    /// Whether there is a match from `start` that ends at `earliest_end` or later. If not, no capture has changed.
    pub fn matches(&mut self, start: usize, earliest_end: usize) -> Result<bool> {
        let (code, subject) = (&*self.program.code, self.subject);
        let (mut place, mut at) = (0, start);
        loop {
            self.owe(1)?;
            let here = place;
            place += 1;
            let goes_on = match code[here] {
                Op::Byte(byte) => {
                    at += 1;
                    subject.bytes.get(at - 1) == Some(&byte)
                }
                Op::Set(set) => {
                    self.debt += 1;
                    self.step(set, at).map(|end| at = end).is_some()
                }
                Op::Run { set, min, max, greed, guard } => {
                    self.run(here as u32, at, set, [min, max], greed, guard)?.map(|end| at = end).is_some()
                }
                Op::Assert(anchor) => {
                    self.debt += if subject.is_utf8 { 3 } else { 1 };
                    subject.is_at(anchor, at)
                }
                Op::Backreference(group, folding) => {
                    self.debt += 2;
                    self.same_as(group, folding, at)?.map(|end| at = end).is_some()
                }
                Op::Open(group) => {
                    self.mark(2 * group, at)?;
                    true
                }
                Op::Close(group) => {
                    self.mark(2 * group + 1, at)?;
                    self.registers[self.states - 1] = group;
                    true
                }
                Op::IfGroup { group, skip } => {
                    self.debt += 1;
                    if self.group(group).is_none() {
                        place = here + skip as usize;
                    }
                    true
                }
                Op::Either { skip, guard } => {
                    if self.passes(guard, at) {
                        self.push(Frame::Resume { place: here as u32 + skip, at: at as u32 })?;
                    } else {
                        place = here + skip as usize;
                    }
                    true
                }
                Op::Jump { skip } => {
                    place = here + skip as usize;
                    true
                }
                Op::Again { back } => {
                    place = here - back as usize;
                    true
                }
                Op::Enter { state } => {
                    self.count(state, 0, NONE)?;
                    true
                }
                Op::Loop { state, min, max, is_lazy, skip } => {
                    let ((rounds, began), at) = (self.state(state), at as u32);
                    if rounds < min {
                        self.count(state, rounds + 1, began)?;
                    } else if rounds >= max || began == at {
                        place = here + skip as usize;
                    } else if is_lazy {
                        self.push(Frame::Repeat { place: here as u32, at })?;
                        place = here + skip as usize;
                    } else {
                        self.push(Frame::Resume { place: here as u32 + skip, at })?;
                        self.count(state, rounds + 1, at)?;
                    }
                    true
                }
                Op::Hold { state } => {
                    self.set_state(state, self.stack.len() as u32, at as u32);
                    true
                }
                Op::Look { state, behind, is_negative, skip } => {
                    self.set_state(state, self.stack.len() as u32, at as u32);
                    if is_negative {
                        self.push(Frame::Resume { place: here as u32 + skip, at: at as u32 })?;
                    }
                    self.step_back(at, behind)?.map(|start| at = start).is_some()
                }
                Op::Commit { state, rewinds } => {
                    let began = self.forget_choices(state)?;
                    at = if rewinds { began } else { at };
                    true
                }
                Op::Reject { state } => {
                    self.forget_choices(state)?;
                    false
                }
                Op::Accept if at < earliest_end => false,
                Op::Accept => {
                    self.registers[..2].copy_from_slice(&[start as u32, at as u32]);
                    return Ok(true);
                }
            };
            if !goes_on {
                let Some(choice) = self.backtrack()? else { return Ok(false) };
                (place, at) = choice;
            }
        }
    }

    /// Matches a repeat of one character, and notes the other lengths that it could have.
    #[inline]
    fn run(
        &mut self,
        place: u32,
        at: usize,
        set: u32,
        [min, max]: [u32; 2],
        greed: Greed,
        guard: u32,
    ) -> Result<Option<usize>> {
        let Some(floor) = self.step_exactly(set, at, min)? else { return Ok(None) };
        let left = if max == NONE { NONE } else { max - min };
        if greed == Greed::Lazy {
            return self.lengthen(place, floor, set, left, guard);
        }
        let end = self.step_at_most(set, floor, left)?;
        if greed == Greed::Greedy && end > floor {
            self.push(Frame::Shorten { place, at: end as u32, floor: floor as u32 })?;
        }
        Ok(Some(end))
    }

    /// The first end of a lazy run, from `at` on, that its guard passes.
    fn lengthen(
        &mut self,
        place: u32,
        mut at: usize,
        set: u32,
        mut left: u32,
        guard: u32,
    ) -> Result<Option<usize>> {
        loop {
            self.owe(1)?;
            let next = if left == 0 { None } else { self.step(set, at) };
            left = left.saturating_sub(1);
            match (self.passes(guard, at), next) {
                (false, Some(next)) => at = next,
                (false, None) => return Ok(None),
                (true, None) => return Ok(Some(at)),
                (true, Some(next)) => {
                    self.push(Frame::Lengthen { place, at: next as u32, left })?;
                    return Ok(Some(at));
                }
            }
        }
    }

    /// Drops the frames since an atomic group or a lookaround began, but for those that undo captures. Returns
    /// where it began.
    fn forget_choices(&mut self, state: u32) -> Result<usize> {
        let (height, began) = self.state(state);
        let mut kept = height as usize;
        self.owe(1 + (self.stack.len() - kept) as u64)?;
        for index in height as usize..self.stack.len() {
            if let frame @ Frame::Unmark { .. } = self.stack[index] {
                self.stack[kept] = frame;
                kept += 1;
            }
        }
        self.stack.truncate(kept);
        Ok(began as usize)
    }

    /// Goes back to the latest choice, and returns the instruction and the position to go on from.
    #[inline]
    fn backtrack(&mut self) -> Result<Option<(usize, usize)>> {
        while let Some(frame) = self.stack.pop() {
            match frame {
                Frame::Resume { place, at } => return Ok(Some((place as usize, at as usize))),
                Frame::Recount { state, rounds, began } => self.set_state(state, rounds, began),
                Frame::Unmark { register, old, last } => {
                    self.registers[register as usize] = old;
                    self.registers[self.states - 1] = last;
                }
                Frame::Shorten { place, at, floor } => {
                    if let Op::Run { guard, .. } = self.program.code[place as usize]
                        && let Some(end) = self.last_passing(guard, floor as usize..at as usize)?
                    {
                        self.push(Frame::Shorten { place, at: end as u32, floor })?;
                        return Ok(Some((place as usize + 1, end)));
                    }
                }
                Frame::Lengthen { place, at, left } => {
                    if let Op::Run { set, guard, .. } = self.program.code[place as usize]
                        && let Some(end) = self.lengthen(place, at as usize, set, left, guard)?
                    {
                        return Ok(Some((place as usize + 1, end)));
                    }
                }
                Frame::Repeat { place, at } => {
                    if let Op::Loop { state, .. } = self.program.code[place as usize] {
                        self.count(state, self.state(state).0 + 1, at)?;
                        return Ok(Some((place as usize + 1, at as usize)));
                    }
                }
            }
        }
        Ok(None)
    }
}

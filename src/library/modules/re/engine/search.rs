//! Moves through a subject: to the next place that is worth a try, and over the characters of a set.

use std::ops::Range;

use super::attempt::Attempt;
use super::matcher::Matcher;
use super::program::{Folding, NONE, Opening, Program};
use super::set::{ByteSet, Gap};
use super::subject::Subject;
use crate::fault::Result;
use crate::meter::Meter;
use crate::text::{Direction, find, lower};

/// The most bytes that are scanned before they are paid for.
const WINDOW: usize = 1 << 12;
/// How many bytes a unit of fuel looks up in a table.
const SCAN_RATE: u64 = 4;

/// Where a match may lie.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reach {
    /// It starts at the given position.
    Prefix,
    /// It also ends where the subject does.
    Whole,
    Anywhere,
}

impl Matcher {
    /// Looks for a match from `start`. With `must_advance`, an empty one at `start` itself does not count.
    pub fn find(
        &mut self,
        meter: &Meter,
        program: &Program,
        subject: Subject<'_>,
        start: usize,
        reach: Reach,
        must_advance: bool,
    ) -> Result<bool> {
        let earliest_end = start + usize::from(must_advance);
        let mut attempt = self.begin(meter, program, subject);
        let is_found = match reach {
            Reach::Prefix => attempt.matches(start, earliest_end)?,
            Reach::Whole => {
                start <= subject.bytes.len()
                    && attempt.matches(start, earliest_end.max(subject.bytes.len()))?
            }
            Reach::Anywhere => attempt.search(start, earliest_end)?,
        };
        meter.charge(attempt.debt)?;
        Ok(is_found)
    }
}

impl Attempt<'_> {
    fn search(&mut self, mut at: usize, earliest_end: usize) -> Result<bool> {
        let bytes = self.subject.bytes;
        while at <= bytes.len() {
            match &self.program.opening {
                Opening::Anywhere => {}
                Opening::AtStart => return self.matches(at, earliest_end),
                Opening::Prefix(prefix) if prefix.len() == 1 && bytes.get(at) == prefix.first() => {}
                Opening::Prefix(prefix) => {
                    match find(self.meter, &bytes[at..], prefix, Direction::Forward)? {
                        Some(distance) => at += distance,
                        None => break,
                    }
                }
                Opening::OneOf(first) => at = self.scan(first, false, at, bytes.len())?,
            }
            self.owe(4)?;
            if !self.subject.is_inside_character(at) && self.matches(at, earliest_end)? {
                return Ok(true);
            }
            at += 1;
        }
        Ok(false)
    }

    /// Passes over the bytes before `end` that are in `table`, or over those that are not.
    #[inline]
    fn scan(&mut self, table: &ByteSet, are_in: bool, mut at: usize, end: usize) -> Result<usize> {
        loop {
            let window = &self.subject.bytes[at..end.min(at + WINDOW)];
            let passed = window.iter().position(|&byte| table.has(byte) != are_in).unwrap_or(window.len());
            self.owe(1 + passed as u64 / SCAN_RATE)?;
            at += passed;
            if passed < WINDOW {
                return Ok(at);
            }
        }
    }

    #[inline]
    pub fn passes(&self, guard: u32, at: usize) -> bool {
        let guard = self.program.guards.get(guard as usize);
        guard.is_none_or(|guard| self.subject.bytes.get(at).is_some_and(|&byte| guard.has(byte)))
    }

    /// The last character in `range` at which a guard passes.
    #[inline]
    pub fn last_passing(&mut self, guard: u32, range: Range<usize>) -> Result<Option<usize>> {
        // A run that was measured in bulk has not paid for this, but it is no longer than the subject.
        let found =
            range.clone().rev().find(|&at| self.passes(guard, at) && !self.subject.is_inside_character(at));
        self.owe(1 + (range.end - found.unwrap_or(range.start)) as u64 / 2)?;
        Ok(found)
    }

    /// The end of the character at `at`, if it is in the set.
    #[inline]
    pub fn step(&mut self, set: u32, at: usize) -> Option<usize> {
        let set = &self.program.sets[set as usize];
        let byte = *self.subject.bytes.get(at)?;
        if byte.is_ascii() || !set.is_wide {
            return set.ascii.has(byte).then_some(at + 1);
        }
        self.debt += set.wide_price();
        self.subject.character(at).filter(|&(c, _)| set.has_wide(self.program, c)).map(|(_, end)| end)
    }

    #[inline]
    pub fn step_exactly(&mut self, set: u32, at: usize, count: u32) -> Result<Option<usize>> {
        Ok(match count {
            _ if self.subject.bytes.len().checked_sub(at).is_none_or(|room| room < count as usize) => None,
            0 => Some(at),
            1 => self.step(set, at),
            _ => Some(self.step_counting(set, at, count)?).filter(|&(_, left)| left == 0).map(|(end, _)| end),
        })
    }

    #[inline]
    pub fn step_at_most(&mut self, set: u32, at: usize, count: u32) -> Result<usize> {
        let rest = &self.subject.bytes[at..];
        match self.program.sets[set as usize].gap {
            Gap::Nothing if count == NONE => Ok(at + rest.len()),
            Gap::Byte(byte) if count == NONE => {
                let length = memchr::memchr(byte, rest).unwrap_or(rest.len());
                self.owe(2 + length as u64 / 32)?;
                Ok(at + length)
            }
            _ => Ok(self.step_counting(set, at, count)?.0),
        }
    }

    /// Passes over up to `left` members of a set. Returns where that ends, and how many more were allowed.
    #[inline]
    fn step_counting(&mut self, set: u32, mut at: usize, mut left: u32) -> Result<(usize, u32)> {
        let table = &self.program.sets[set as usize].ascii;
        loop {
            let end =
                self.scan(table, true, at, self.subject.bytes.len().min(at.saturating_add(left as usize)))?;
            left -= (end - at) as u32;
            match if left == 0 { None } else { self.step(set, end) } {
                Some(next) => (at, left) = (next, left - 1),
                None => return Ok((end, left)),
            }
        }
    }

    pub fn step_back(&mut self, at: usize, count: u32) -> Result<Option<usize>> {
        if !self.subject.is_utf8 || count as usize > at {
            return Ok(at.checked_sub(count as usize));
        }
        self.owe(count.into())?;
        Ok((0..count).try_fold(at, |at, _| self.subject.before(at)))
    }

    /// Matches the text of a group again.
    pub fn same_as(&mut self, group: u32, folding: Folding, mut at: usize) -> Result<Option<usize>> {
        let (Some(mut wanted), subject) = (self.group(group), self.subject) else { return Ok(None) };
        while let Some((ours, next)) = subject.character(wanted.start).filter(|_| !wanted.is_empty()) {
            self.owe(if ours.is_ascii() { 1 } else { 3 })?;
            let Some((theirs, end)) = subject.character(at) else { return Ok(None) };
            let is_same = ours == theirs
                || match folding {
                    Folding::Exact => false,
                    Folding::Ascii => ours.eq_ignore_ascii_case(&theirs),
                    Folding::Unicode => {
                        self.debt += 3;
                        lower(ours) == lower(theirs)
                    }
                };
            if !is_same {
                return Ok(None);
            }
            (wanted.start, at) = (next, end);
        }
        Ok(Some(at))
    }
}

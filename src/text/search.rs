//! Substring search in linear time. On UTF-8, a match of bytes is a match of characters.

use std::ops::Range;

use memchr::memmem;

use crate::fault::Result;
use crate::meter::Meter;

/// A search pays for a window at a time, doubling it, so an early match in a long text stays cheap.
const FIRST_WINDOW: usize = 16;
/// Below this many bytes of text, studying the needle costs more than it saves.
const SHORT_TEXT: usize = 64;
/// Up to this many bytes of needle, memchr searches forward with vector instructions.
const MAX_VECTOR_NEEDLE: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    Forward,
    Backward,
}

/// The offset of the first match from one end.
pub(crate) fn find(meter: &Meter, text: &[u8], needle: &[u8], direction: Direction) -> Result<Option<usize>> {
    if needle.is_empty() {
        return Ok(Some(if direction == Direction::Forward { 0 } else { text.len() }));
    }
    Matches::new(meter, text, needle, direction)?.next()
}

/// The matches of a needle that is not empty, without overlaps.
pub(crate) struct Matches<'a> {
    meter: &'a Meter,
    text: &'a [u8],
    needle: &'a [u8],
    direction: Direction,
    unsearched: Range<usize>,
    forward: Option<memmem::Finder<'a>>,
    backward: Option<memmem::FinderRev<'a>>,
}

impl<'a> Matches<'a> {
    #[inline]
    pub fn new(meter: &'a Meter, text: &'a [u8], needle: &'a [u8], direction: Direction) -> Result<Self> {
        let studies = text.len() >= SHORT_TEXT && (2..=text.len()).contains(&needle.len());
        meter.charge(if studies { 24 + 3 * needle.len() as u64 } else { 2 })?;
        let forward = (studies && direction == Direction::Forward).then(|| memmem::Finder::new(needle));
        let backward = (studies && direction == Direction::Backward).then(|| memmem::FinderRev::new(needle));
        Ok(Matches { meter, text, needle, direction, unsearched: 0..text.len(), forward, backward })
    }

    /// The offset of the next match.
    pub fn next(&mut self) -> Result<Option<usize>> {
        let needle = self.needle.len();
        let mut reach = FIRST_WINDOW.max(needle);
        while self.unsearched.len() >= needle {
            let size = (reach + needle - 1).min(self.unsearched.len());
            self.meter.charge(match needle {
                1 => 2 + size as u64 / 64,
                ..=MAX_VECTOR_NEEDLE if self.forward.is_some() => 4 + size as u64 / 8,
                _ => 4 + size as u64 / 2,
            })?;
            let start = match self.direction {
                Direction::Forward => self.unsearched.start,
                Direction::Backward => self.unsearched.end - size,
            };
            let found = self.search(&self.text[start..start + size]).map(|offset| start + offset);
            // After a miss, a match can still straddle the window's far edge.
            match self.direction {
                Direction::Forward => {
                    self.unsearched.start = found.map_or(start + size - (needle - 1), |at| at + needle);
                }
                Direction::Backward => self.unsearched.end = found.unwrap_or(start + needle - 1),
            }
            if found.is_some() {
                return Ok(found);
            }
            reach = size * 2;
        }
        Ok(None)
    }

    fn search(&self, window: &[u8]) -> Option<usize> {
        match (self.direction, self.needle, &self.forward, &self.backward) {
            (Direction::Forward, &[byte], ..) => memchr::memchr(byte, window),
            (Direction::Backward, &[byte], ..) => memchr::memrchr(byte, window),
            (_, _, Some(finder), _) => finder.find(window),
            (_, _, _, Some(finder)) => finder.rfind(window),
            (Direction::Forward, ..) => memmem::find(window, self.needle),
            (Direction::Backward, ..) => memmem::rfind(window, self.needle),
        }
    }
}

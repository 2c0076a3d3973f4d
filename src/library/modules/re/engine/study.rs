//! Works out which bytes can come next at each choice, so that the matcher tries fewer of them.

use super::program::{Anchor, Greed, Op, Opening, Program};
use super::set::ByteSet;
use crate::buffer::Buffer;
use crate::fault::Result;
use crate::meter::Meter;

/// How many instructions are looked at for a choice, and for the start of the pattern.
const CHOICE_STEPS: u32 = 24;
const OPENING_STEPS: u32 = 2000;
const MAX_PATHS: usize = 16;
const MAX_PREFIX: usize = 32;

impl Program {
    pub(super) fn study(&mut self, meter: &Meter) -> Result<()> {
        for place in 0..self.code.len() {
            if !matches!(self.code[place], Op::Either { .. } | Op::Run { .. }) {
                continue;
            }
            let Some(next) = self.first_bytes(meter, place + 1, CHOICE_STEPS)? else { continue };
            let index = self.guards.len() as u32;
            self.guards.push(meter, next)?;
            match &mut self.code[place] {
                // Giving a character back cannot help if what follows cannot start with it.
                Op::Run { set, greed, .. } if !next.meets(self.sets[*set as usize].first_bytes()) => {
                    *greed = Greed::Possessive;
                }
                Op::Run { guard, .. } | Op::Either { guard, .. } => *guard = index,
                _ => {}
            }
        }
        self.opening = self.find_opening(meter)?;
        Ok(())
    }

    fn find_opening(&self, meter: &Meter) -> Result<Opening> {
        let mut prefix = Buffer::default();
        for op in self.code.iter().take(MAX_PREFIX) {
            match *op {
                Op::Assert(Anchor::Start) if prefix.is_empty() => return Ok(Opening::AtStart),
                Op::Byte(byte) => prefix.push(meter, byte)?,
                Op::Open(_) | Op::Close(_) | Op::Assert(_) => {}
                _ => break,
            }
        }
        if !prefix.is_empty() {
            return Ok(Opening::Prefix(prefix));
        }
        Ok(self.first_bytes(meter, 0, OPENING_STEPS)?.map_or(Opening::Anywhere, Opening::OneOf))
    }

    /// The bytes of which one must be next for the code at `start` to get anywhere, if that is easy to tell.
    fn first_bytes(&self, meter: &Meter, start: usize, steps: u32) -> Result<Option<ByteSet>> {
        let (mut bytes, mut paths, mut open) = (ByteSet::default(), [start; MAX_PATHS], 1);
        for _ in 0..steps {
            meter.charge(2)?;
            open -= 1;
            let place = paths[open];
            let ahead = |distance: u32| Some(place + distance as usize);
            let next = match self.code[place] {
                Op::Byte(byte) => {
                    bytes.insert(byte);
                    [None, None]
                }
                op @ (Op::Set(set) | Op::Run { set, .. }) => {
                    bytes.extend(self.sets[set as usize].first_bytes());
                    [ahead(1).filter(|_| matches!(op, Op::Run { min: 0, .. })), None]
                }
                Op::Enter { .. } if matches!(self.code[place + 1], Op::Loop { min: 1.., .. }) => {
                    [ahead(2), None]
                }
                Op::Assert(_) | Op::Open(_) | Op::Close(_) | Op::Enter { .. } | Op::Hold { .. } => {
                    [ahead(1), None]
                }
                Op::Jump { skip } | Op::Look { skip, .. } => [ahead(skip), None],
                Op::Either { skip, .. } | Op::IfGroup { skip, .. } | Op::Loop { skip, .. } => {
                    [ahead(skip), ahead(1)]
                }
                Op::Again { back } => [Some(place - back as usize), None],
                // To reach a commitment has an effect, whatever follows it.
                Op::Backreference(..) | Op::Commit { .. } | Op::Reject { .. } | Op::Accept => {
                    return Ok(None);
                }
            };
            for place in next.into_iter().flatten() {
                let Some(path) = paths.get_mut(open) else { return Ok(None) };
                *path = place;
                open += 1;
            }
            if open == 0 {
                return Ok(Some(bytes));
            }
        }
        Ok(None)
    }
}

//! The short strings that were made lately. Words, fields and labels mostly repeat, and an old string costs no new
//! object, has its hash, and is found in a dict without comparing text.

use super::{Heap, Id, Str};
use crate::fault::Result;

/// Two words hold all the bytes of a text this long.
pub(super) const RECENT_BYTES: usize = 16;
const PLACES: usize = 256;
/// A run with fewer strings than this is spared the table.
const MIN_STRINGS: u64 = 200;

/// The first and last bytes of a text, and its length.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Spelling(u64, u64, u32);

impl Spelling {
    #[inline(always)]
    pub fn of(bytes: &[u8]) -> Spelling {
        let len = bytes.len() as u32;
        if let Some((first, last)) = bytes.first_chunk().zip(bytes.last_chunk()) {
            Spelling(u64::from_le_bytes(*first), u64::from_le_bytes(*last), len)
        } else if let Some((first, last)) = bytes.first_chunk().zip(bytes.last_chunk()) {
            Spelling(u32::from_le_bytes(*first).into(), u32::from_le_bytes(*last).into(), len)
        } else {
            Spelling(bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)), 0, len)
        }
    }

    #[inline(always)]
    fn place(self) -> usize {
        ((self.0 ^ self.1.rotate_left(29)).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 56) as usize
    }
}

/// It keeps no string alive.
#[derive(Default)]
pub(super) struct RecentStrings(Option<Box<[Recent; PLACES]>>);

type Recent = Option<(Spelling, Id<Str>)>;

impl RecentStrings {
    pub fn retain(&mut self, is_live: impl Fn(Id<Str>) -> bool) {
        for place in self.0.iter_mut().flat_map(|places| places.iter_mut()) {
            place.take_if(|(_, id)| !is_live(*id));
        }
    }
}

impl Heap {
    /// A recent string with this spelling, or else the one that `make` gives.
    #[inline(always)]
    pub(super) fn recent_or(
        &mut self,
        spelling: Spelling,
        make: impl FnOnce(&mut Heap) -> Result<Id<Str>>,
    ) -> Result<Id<Str>> {
        match self.recent_strings.0.as_ref().map(|places| places[spelling.place()]) {
            Some(Some((known, id))) if known == spelling => return self.meter.charge(1).map(|()| id),
            None if self.arenas.strs.slots() >= MIN_STRINGS => self.recent_strings.0 = Some(empty_places()),
            _ => {}
        }
        let id = make(self)?;
        if let Some(places) = &mut self.recent_strings.0 {
            places[spelling.place()] = Some((spelling, id));
        }
        Ok(id)
    }
}

#[cold]
fn empty_places() -> Box<[Recent; PLACES]> {
    Box::new([None; PLACES])
}

//! The short strings that were made lately. Words, fields and labels mostly repeat, and an old string costs no new
//! object, has its hash, and is found in a dict without comparing text.

use super::{Heap, Id, Str, Val};
use crate::fault::Result;
use crate::text::Packed;

const PLACES: usize = 256;
/// A run with fewer strings than this is spared the table.
const MIN_STRINGS: u64 = 200;

/// A text has two places, so that two which collide need not evict each other. It keeps no string alive.
#[derive(Default)]
pub(super) struct RecentStrings(Option<Box<[Recent; PLACES]>>);

type Recent = Option<(Packed, Id<Str>)>;

impl RecentStrings {
    pub fn retain(&mut self, is_live: impl Fn(Id<Str>) -> bool) {
        for place in self.0.iter_mut().flat_map(|places| places.iter_mut()) {
            place.take_if(|(_, id)| !is_live(*id));
        }
    }
}

impl Heap {
    #[inline(always)]
    pub fn packed(&self, id: Id<Str>) -> Option<Packed> {
        Packed::of(self.str(id))
    }

    /// Whether two strings are short, and equal.
    #[inline(never)]
    pub(super) fn is_short_twin(&self, one: Id<Str>, other: Id<Str>) -> bool {
        self.meter.charge_later(1);
        self.packed(one).is_some_and(|text| self.packed(other) == Some(text))
    }

    /// These strings one after another, if that is short. Anything but a str gives `None`.
    #[inline]
    pub fn packed_join(&self, parts: &[Val], separator: Packed) -> Option<Packed> {
        let (first, rest) = parts.split_first().filter(|_| parts.len() <= Packed::BYTES)?;
        self.meter.charge_later(parts.len() as u64 / 2);
        rest.iter().try_fold(self.packed(first.as_str()?)?, |joined, part| {
            joined.then(separator)?.then(self.packed(part.as_str()?)?)
        })
    }

    #[inline]
    pub fn packed_str(&mut self, text: Packed) -> Result<Val> {
        let pair =
            self.recent_strings.0.as_ref().map(|places| &places.as_chunks::<2>().0[text.place(PLACES / 2)]);
        match pair.and_then(|pair| pair.iter().flatten().find(|(known, _)| *known == text)) {
            Some(&(_, id)) => {
                self.note_reuse(id);
                self.meter.charge(1).map(|()| Val::Str(id))
            }
            None => self.add_recent(text),
        }
    }

    #[inline(never)]
    fn add_recent(&mut self, text: Packed) -> Result<Val> {
        if let Some(byte) = text.only_byte() {
            return self.new_char(byte.into());
        }
        let id = text.with_str(|text| self.add_copy(text))?;
        match &mut self.recent_strings.0 {
            Some(places) => {
                let [first, second] = &mut places.as_chunks_mut().0[text.place(PLACES / 2)];
                // The older one makes way, or a text that is no longer made would keep its place for ever.
                *second = first.replace((text, id)).or(*second);
            }
            None if self.arenas.strs.slots() >= MIN_STRINGS => self.recent_strings.0 = Some(empty_places()),
            None => {}
        }
        Ok(Val::Str(id))
    }
}

#[cold]
fn empty_places() -> Box<[Recent; PLACES]> {
    Box::new([None; PLACES])
}

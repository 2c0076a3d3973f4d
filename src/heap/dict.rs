//! The table behind a dict. It grows and compacts when CPython's does, which iteration can observe.

use super::arena::Holding;
use super::{Heap, Id, Val};
use crate::buffer::{Buffer, Weighed, weighs};
use crate::fault::Result;
use crate::meter::{Access, Meter};

const NEVER_USED: u32 = u32::MAX;
/// A table of this size has no index: its five entries are searched in turn.
const SMALL: u64 = 8;
pub(super) const SMALL_ENTRIES: usize = 5;
const REMOVED: u32 = u32::MAX - 1;

/// A removed entry has an unbound key.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub hash: u64,
    pub key: Val,
    pub value: Val,
}

#[derive(Default)]
pub(crate) struct Dict {
    /// In insertion order.
    pub(super) entries: Buffer<Entry>,
    /// Open addressing over `entries`; its length is a power of two, or zero for a small table.
    index: Buffer<u32>,
    len: u32,
    /// Insertions left before the table is rebuilt.
    usable: u32,
    /// What the meter knows the table by.
    name: u32,
}

weighs!(Entry = 40, Dict = 64);

/// A walk over the places where a hash may live. It visits every place in the end, and holds no borrow, so
/// comparing keys along the way can run the program's code.
#[derive(Clone, Copy)]
pub(crate) struct Search {
    hash: u64,
    place: u64,
    perturb: u64,
    /// In a small table, how many entries have been.
    tried: usize,
}

impl Search {
    #[inline]
    pub fn new(hash: u64) -> Self {
        Search { hash, place: hash, perturb: hash, tried: 0 }
    }

    #[inline]
    fn next_place(&mut self, size: usize) -> usize {
        let place = self.place & (size as u64 - 1);
        self.perturb >>= 5;
        self.place = place * 5 + 1 + self.perturb;
        place as usize
    }
}

/// Pays for looking at one place of a table, whose places are `bytes` apart.
#[inline]
pub(super) fn charge_probe(meter: &Meter, table: u32, place: usize, bytes: u64) -> Result<()> {
    charge_place(meter, table, place, bytes);
    meter.charge(1)
}

#[inline]
fn charge_place(meter: &Meter, table: u32, place: usize, bytes: u64) {
    let offset = place as u64 * bytes;
    // A small table is paid for with its object.
    if offset >= 512 {
        meter.charge_access(Access::Read, bytes << 48 | u64::from(table), offset / 64);
    }
}

impl Dict {
    pub fn len(&self) -> usize {
        self.len as usize
    }

    /// Every position, removed entries included.
    pub fn positions(&self) -> &[Entry] {
        &self.entries
    }

    /// The entries, after paying to pass over them all.
    pub fn entries(&self, meter: &Meter) -> Result<impl Iterator<Item = Entry>> {
        meter.charge(1 + self.entries.len() as u64)?;
        Ok(self.entries.iter().copied().filter(|entry| !entry.key.is_unbound()))
    }

    /// The first entry at or after `position`, which is moved past it.
    #[inline]
    pub fn next_entry(&self, meter: &Meter, position: &mut usize) -> Result<Option<Entry>> {
        while let Some(&entry) = self.entries.get(*position) {
            meter.charge(1)?;
            *position += 1;
            if !entry.key.is_unbound() {
                return Ok(Some(entry));
            }
        }
        Ok(None)
    }

    /// The position and the key of the next entry that has the hash.
    #[inline(always)]
    pub fn candidate(&self, meter: &Meter, search: &mut Search) -> Result<Option<(usize, Val)>> {
        if self.index.is_empty() {
            meter.charge(1)?;
            while let Some(entry) = self.entries.get(search.tried) {
                search.tried += 1;
                if entry.hash == search.hash && !entry.key.is_unbound() {
                    return Ok(Some((search.tried - 1, entry.key)));
                }
            }
            return Ok(None);
        }
        loop {
            let place = search.next_place(self.index.len());
            charge_probe(meter, self.name, place, u32::BYTES)?;
            let position = self.index[place];
            if position == NEVER_USED {
                break;
            }
            let Some(entry) = self.entries.get(position as usize) else { continue };
            charge_place(meter, self.name, position as usize, Entry::BYTES);
            if entry.hash == search.hash {
                return Ok(Some((position as usize, entry.key)));
            }
        }
        Ok(None)
    }

    /// Looks only where a key most likely is, and only if that costs no wait.
    #[inline(always)]
    fn spot(&self, meter: &Meter, hash: u64, is_likely: impl Fn(&Entry) -> bool) -> Option<(usize, &Entry)> {
        if self.index.is_empty() {
            let position = self.entries.iter().position(is_likely)?;
            return Some((position, &self.entries[position]));
        }
        if self.index.len() > 32 && !meter.is_cached() {
            return None;
        }
        let mut search = Search::new(hash);
        for _ in 0..3 {
            let position = self.index[search.next_place(self.index.len())] as usize;
            let entry = self.entries.get(position)?;
            if is_likely(entry) {
                return Some((position, entry));
            }
        }
        None
    }

    /// The position of the entry with this hash whose key `matches`.
    #[inline]
    pub fn find(&self, meter: &Meter, hash: u64, matches: impl Fn(Val) -> bool) -> Result<Option<usize>> {
        let mut search = Search::new(hash);
        while let Some((position, key)) = self.candidate(meter, &mut search)? {
            if matches(key) {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }

    /// Changes whenever a key is added or removed, or the table is rebuilt.
    #[inline]
    pub fn state(&self) -> [u32; 3] {
        [self.len, self.usable, self.name]
    }

    #[inline]
    pub fn set_value(&mut self, position: usize, value: Val) {
        self.entries[position].value = value;
    }

    /// Adds an entry whose key is known to be absent.
    pub fn append(&mut self, meter: &Meter, entry: Entry) -> Result<()> {
        if self.usable == 0 {
            self.rebuild(meter)?;
        }
        self.entries.make_room(meter, if self.entries.is_empty() { SMALL_ENTRIES as u64 } else { 1 })?;
        if !self.index.is_empty() {
            let place = self.find_place(meter, &self.index, entry.hash, |position| position >= REMOVED)?;
            self.index[place] = self.entries.len() as u32;
        }
        self.len += 1;
        self.usable -= 1;
        self.entries.push(meter, entry)
    }

    pub fn remove(&mut self, meter: &Meter, position: usize) -> Result<Entry> {
        let entry = self.entries[position];
        if !self.index.is_empty() {
            let place =
                self.find_place(meter, &self.index, entry.hash, |found| found as usize == position)?;
            self.index[place] = REMOVED;
        }
        self.entries[position] = Entry { hash: 0, key: Val::Unbound, value: Val::Unbound };
        self.len -= 1;
        Ok(entry)
    }

    /// The position of the last entry. Forgets the removed ones after it, so that `popitem` stays linear.
    pub fn last_position(&mut self) -> Option<usize> {
        while self.entries.last()?.key.is_unbound() {
            self.entries.pop();
        }
        Some(self.entries.len() - 1)
    }

    fn rebuild(&mut self, meter: &Meter) -> Result<()> {
        let size = (u64::from(self.len) * 3).next_power_of_two().max(SMALL);
        let mut index =
            if size == SMALL { Buffer::default() } else { Buffer::filled(meter, NEVER_USED, size)? };
        self.name = meter.name_array();
        for (position, entry) in self.entries(meter)?.enumerate().filter(|_| size > SMALL) {
            let place = self.find_place(meter, &index, entry.hash, |position| position == NEVER_USED)?;
            index[place] = position as u32;
        }
        let mut kept = 0;
        for position in 0..self.entries.len() {
            self.entries[kept] = self.entries[position];
            kept += usize::from(!self.entries[position].key.is_unbound());
        }
        self.entries.truncate(kept);
        std::mem::replace(&mut self.index, index).discard(meter);
        self.usable = (size * 2 / 3) as u32 - self.len;
        Ok(())
    }

    fn find_place(
        &self,
        meter: &Meter,
        index: &[u32],
        hash: u64,
        wanted: impl Fn(u32) -> bool,
    ) -> Result<usize> {
        let mut search = Search::new(hash);
        loop {
            let place = search.next_place(index.len());
            charge_probe(meter, self.name, place, u32::BYTES)?;
            if wanted(index[place]) {
                return Ok(place);
            }
        }
    }
}

impl Heap {
    /// The position and the value of an int, or of a short or identical string, if it is found at a glance.
    #[inline(always)]
    pub fn spot(&self, dict: Id<Dict>, key: Val) -> Option<(usize, Val)> {
        match key {
            Val::Str(id) => {
                let hash = u64::from(self[id].known_hash());
                let (position, entry) = self[dict].spot(&self.meter, hash, |entry| entry.hash == hash)?;
                let found = entry.key.as_str()?;
                if found == id {
                    return Some((position, entry.value));
                }
                std::hint::cold_path();
                self.is_short_twin(found, id).then_some((position, entry.value))
            }
            Val::Int(int) => self[dict]
                .spot(&self.meter, int as u64, |entry| matches!(entry.key, Val::Int(key) if key == int))
                .map(|(position, entry)| (position, entry.value)),
            _ => None,
        }
    }

    /// A dict of these keys and values in turn, if there are few and the keys are strings that are surely distinct.
    #[inline]
    pub fn new_record(&mut self, parts: &[Val]) -> Result<Option<Id<Dict>>> {
        let (pairs, mut hashes) = (parts.as_chunks::<2>().0, [0; SMALL_ENTRIES]);
        if !(1..=SMALL_ENTRIES).contains(&pairs.len()) {
            return Ok(None);
        }
        for (index, &[key, _]) in pairs.iter().enumerate() {
            match key.as_str().map(|id| self.hash_str(id)).transpose()? {
                Some(hash) if !hashes.contains(&hash) => hashes[index] = hash,
                _ => return Ok(None),
            }
        }
        self.meter.charge(pairs.len() as u64)?;
        let (mut entries, len) = (self.new_entries()?, pairs.len() as u32);
        for (&[key, value], hash) in pairs.iter().zip(hashes) {
            entries.push_if_room(Entry { hash: hash.into(), key, value });
        }
        let (usable, name) = (SMALL_ENTRIES as u32 - len, self.meter.name_array());
        self.add_inline(Dict { entries, index: Buffer::default(), len, usable, name }).map(Some)
    }
}

impl Holding for Dict {
    fn bytes(&self) -> u64 {
        self.entries.bytes() + self.index.bytes()
    }

    fn shrink(&mut self) {
        self.entries.trim();
    }

    fn relocate(&mut self) {
        self.entries.relocate();
        self.index.relocate();
    }
}

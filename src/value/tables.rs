//! The time that CPython needs to fill the sets and dicts of an answer.
//!
//! Its hashes of numbers are not keyed, so a program can choose keys that collide there. This inserts the keys
//! into tables that grow and probe as CPython's do, and charges for each probe and each comparison.

use super::keys::{self, Key};
use super::{Container, Node, Value};
use crate::fault::Result;
use crate::meter::Meter;

pub(super) const FIRST_PLACES: u64 = 8;
/// Neighbours that a set tries before it jumps elsewhere.
const SET_NEIGHBOURS: u64 = 9;
/// A jump may miss the cache, here and again in the host.
const JUMP_FUEL: u64 = 6;
/// One pair of objects, compared by the host.
const COMPARISON_FUEL: u64 = 6;
const VACANT: u32 = u32::MAX;

/// Pays for every set and dict in `value`.
pub(super) fn charge(value: &Value, meter: &Meter) -> Result<()> {
    let mut table = Table::new(meter);
    let mut in_key_until = 0;
    for (index, node) in value.nodes.iter().enumerate() {
        let &Node::Container { kind, len, extent } = node else { continue };
        let stride = match kind {
            Container::List | Container::Tuple => continue,
            Container::Set | Container::FrozenSet => 1,
            Container::Dict => 2,
        };
        // A frozenset among a set's members was paid for with that set. One in a dict's key is paid for twice.
        if index < in_key_until {
            continue;
        } else if stride == 1 {
            in_key_until = index + extent;
        }
        let members = value.children(index, len as usize).step_by(stride);
        // The hash of a str is keyed, and the usual key.
        if !members.clone().all(|member| matches!(value.nodes[member], Node::Str(..))) {
            let keys: Result<Vec<Key>> =
                members.map(|member| keys::read(value, member, &mut table)).collect();
            table.fill(kind, keys?)?;
        }
    }
    Ok(())
}

/// The size of the table of a set that was given `len` members one by one.
pub(super) fn set_places(len: u64) -> u64 {
    final_places(Container::Set, len)
}

/// The same for a dict.
pub(super) fn dict_places(len: u64) -> u64 {
    final_places(Container::Dict, len)
}

fn final_places(kind: Container, len: u64) -> u64 {
    let mut places = FIRST_PLACES;
    while len > capacity(kind, places) {
        places = grown(kind, places);
    }
    places
}

/// The most keys that a table of this size keeps.
fn capacity(kind: Container, places: u64) -> u64 {
    if kind == Container::Dict { places * 2 / 3 } else { ((places - 1) * 3).div_ceil(5) - 1 }
}

fn grown(kind: Container, places: u64) -> u64 {
    places * if kind == Container::Dict || capacity(kind, places) >= 50_000 { 2 } else { 4 }
}

pub(super) struct Table<'a> {
    pub meter: &'a Meter,
    kind: Container,
    keys: Vec<Key>,
    /// Indexes of `keys`.
    places: Vec<u32>,
}

impl<'a> Table<'a> {
    pub fn new(meter: &'a Meter) -> Self {
        Table { meter, kind: Container::Set, keys: Vec::new(), places: Vec::new() }
    }

    /// Becomes the table of these keys, which are all different.
    pub fn fill(&mut self, kind: Container, keys: Vec<Key>) -> Result<()> {
        (self.kind, self.keys) = (kind, keys);
        self.places.clear();
        self.places.resize(FIRST_PLACES as usize, VACANT);
        for index in 0..self.keys.len() as u32 {
            // A dict grows before it takes the key that does not fit, and a set after.
            let is_full = u64::from(index) == capacity(kind, self.places.len() as u64);
            if is_full && kind == Container::Dict {
                self.grow(index)?;
            }
            self.insert(index)?;
            if is_full && kind != Container::Dict {
                self.grow(index + 1)?;
            }
        }
        Ok(())
    }

    /// How many times more than its size it may cost to look a member up, whether or not it is found.
    pub fn lookup_factor(&self) -> Result<u32> {
        self.keys.iter().try_fold(1, |most: u32, key| {
            let (mut passed, mut compared) = (0_u32, 0_u32);
            self.find_vacancy(key.hash, |other| {
                passed += 1;
                compared = compared.saturating_add(if other.hash == key.hash { other.factor } else { 0 });
                Ok(())
            })?;
            Ok(most.max(compared.saturating_add(passed / 32)))
        })
    }

    fn insert(&mut self, index: u32) -> Result<()> {
        let key = self.keys[index as usize];
        let place = self.find_vacancy(key.hash, |other| match other.hash == key.hash {
            true => self.meter.charge(key.comparisons_with(other).saturating_mul(COMPARISON_FUEL)),
            false => Ok(()),
        })?;
        self.places[place] = index;
        Ok(())
    }

    /// Moves the first `len` keys to a larger table: a dict's in their order, and a set's in that of its places.
    fn grow(&mut self, len: u32) -> Result<()> {
        let size = grown(self.kind, self.places.len() as u64);
        self.meter.charge(size / 4)?;
        let mut moved = std::mem::replace(&mut self.places, vec![VACANT; size as usize]);
        moved.retain(|&index| index != VACANT);
        if self.kind == Container::Dict {
            moved.iter_mut().zip(0..len).for_each(|(slot, index)| *slot = index);
        }
        for index in moved {
            let place = self.find_vacancy(self.keys[index as usize].hash, |_| Ok(()))?;
            self.places[place] = index;
        }
        Ok(())
    }

    /// Shows `pass` each key on the way to the place for this hash.
    fn find_vacancy(&self, hash: u64, mut pass: impl FnMut(&Key) -> Result<()>) -> Result<usize> {
        let mask = self.places.len() as u64 - 1;
        let (mut start, mut perturb) = (hash & mask, hash);
        loop {
            let tries_neighbours = self.kind != Container::Dict && start + SET_NEIGHBOURS <= mask;
            for place in start..=start + if tries_neighbours { SET_NEIGHBOURS } else { 0 } {
                self.meter.charge(1)?;
                match self.places[place as usize] {
                    VACANT => return Ok(place as usize),
                    index => pass(&self.keys[index as usize])?,
                }
            }
            self.meter.charge(JUMP_FUEL)?;
            perturb >>= 5;
            start = (start * 5 + 1 + perturb) & mask;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each length is the first at which `sys.getsizeof` grows in CPython 3.13.
    #[test]
    fn tables_grow_when_those_of_cpython_do() {
        let sets = [(5, 32), (19, 128), (77, 512), (19_661, 1 << 17), (78_643, 1 << 18), (629_145, 1 << 21)];
        for (len, places) in sets {
            assert!(set_places(len - 1) < places && set_places(len) == places, "{len}");
        }
        for (len, places) in [(6, 16), (11, 32), (22, 64), (43_691, 1 << 17), (699_051, 1 << 21)] {
            assert!(dict_places(len - 1) < places && dict_places(len) == places, "{len}");
        }
    }
}

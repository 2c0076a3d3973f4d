//! The table behind a set. Its layout is CPython's, because that layout is the order of iteration.

use std::cell::Cell;

use super::Val;
use super::arena::Holding;
use super::dict::charge_probe;
use crate::buffer::{Buffer, Weighed, weighs};
use crate::fault::Result;
use crate::meter::Meter;
use crate::num::hash;

const MIN_SIZE: usize = 8;
/// Neighbours tried before jumping elsewhere.
const LINEAR_PROBES: usize = 9;
const NEVER_USED: Hashed = Hashed { hash: 0, key: Val::Unbound };
/// No key has the hash -1.
const REMOVED: Hashed = Hashed { hash: u64::MAX, key: Val::Unbound };

/// A key with its hash.
#[derive(Clone, Copy)]
pub(crate) struct Hashed {
    pub hash: u64,
    pub key: Val,
}

/// A walk over the places where a hash may live. Start a new one if the table has changed.
#[derive(Clone, Copy)]
pub(crate) struct SetSearch {
    hash: u64,
    /// The first of the neighbours being tried, and how many have been.
    start: u64,
    tried: usize,
    perturb: u64,
    reusable: Option<usize>,
}

impl SetSearch {
    #[inline]
    pub fn new(hash: u64) -> Self {
        SetSearch { hash, start: hash, tried: 0, perturb: hash, reusable: None }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Probe {
    Found(usize),
    Vacant(usize),
}

#[derive(Default)]
pub(crate) struct Set {
    /// Empty stands for `MIN_SIZE` unused places.
    table: Buffer<Hashed>,
    len: u32,
    /// Places ever used since the table was built.
    fill: u32,
    /// Where `pop` resumes its search.
    finger: u32,
    /// What the meter knows the table by.
    name: u32,
    edits: u32,
    /// The hash of a frozenset, or zero until it is needed.
    hash: Cell<u64>,
}

weighs!(Hashed = 24, Set = 56);

impl Set {
    pub fn len(&self) -> usize {
        self.len as usize
    }

    /// Every place, vacant ones included.
    pub fn places(&self) -> &[Hashed] {
        &self.table
    }

    /// The members, after paying to pass over the whole table.
    pub fn members(&self, meter: &Meter) -> Result<impl Iterator<Item = Hashed>> {
        meter.charge(1 + self.table.len() as u64)?;
        Ok(self.table.iter().copied().filter(|member| !member.key.is_unbound()))
    }

    /// CPython's hash of a frozenset with these members.
    pub fn hash_members(&self, meter: &Meter) -> Result<u64> {
        Ok(hash::of_frozenset(self.members(meter)?.map(|member| member.hash)))
    }

    /// The same, for a set that will not change.
    #[inline]
    pub fn frozen_hash(&self, meter: &Meter) -> Result<u64> {
        if self.hash.get() == 0 {
            self.hash.set(self.hash_members(meter)?);
        }
        Ok(self.hash.get())
    }

    /// The first member at or after `position`, which is moved past it.
    pub fn next_member(&self, meter: &Meter, position: &mut usize) -> Result<Option<Hashed>> {
        while let Some(&member) = self.table.get(*position) {
            meter.charge(1)?;
            *position += 1;
            if !member.key.is_unbound() {
                return Ok(Some(member));
            }
        }
        Ok(None)
    }

    /// Finds the next member that has the hash, or else the place where one would go.
    #[inline(always)]
    pub fn probe(&self, meter: &Meter, search: &mut SetSearch) -> Result<Probe> {
        if self.table.is_empty() {
            return Ok(Probe::Vacant(search.hash as usize % MIN_SIZE));
        }
        let mask = self.table.len() - 1;
        loop {
            let start = search.start as usize & mask;
            charge_probe(meter, self.name, start, Hashed::BYTES)?;
            let last = if start + LINEAR_PROBES <= mask { start + LINEAR_PROBES } else { start };
            for place in start + search.tried..last + 1 {
                let member = &self.table[place];
                if !member.key.is_unbound() {
                    if member.hash == search.hash {
                        search.tried = place + 1 - start;
                        return Ok(Probe::Found(place));
                    }
                } else if member.hash == REMOVED.hash {
                    search.reusable = Some(place);
                } else {
                    return Ok(Probe::Vacant(search.reusable.unwrap_or(place)));
                }
            }
            meter.charge(4)?;
            search.perturb >>= 5;
            (search.start, search.tried) = (start as u64 * 5 + 1 + search.perturb, 0);
        }
    }

    /// Changes whenever a member is added or removed, or the table is replaced.
    #[inline]
    pub fn state(&self) -> [u32; 3] {
        [self.len, self.edits, self.name]
    }

    /// Fills the place that `probe` gave. If that fails, the set is unchanged.
    #[inline]
    pub fn occupy(&mut self, meter: &Meter, place: usize, member: Hashed) -> Result<()> {
        if self.table.is_empty() {
            self.table = Buffer::filled(meter, NEVER_USED, MIN_SIZE as u64)?;
        }
        let before = std::mem::replace(&mut self.table[place], member);
        (self.len, self.edits) = (self.len + 1, self.edits.wrapping_add(1));
        if before.hash == REMOVED.hash {
            return Ok(());
        }
        self.fill += 1;
        if self.is_crowded_by(0)
            && let Err(fault) = self.rebuild(meter, self.roomy_size())
        {
            (self.table[place], self.len, self.fill) = (before, self.len - 1, self.fill - 1);
            return Err(fault);
        }
        Ok(())
    }

    pub fn remove(&mut self, place: usize) {
        self.table[place] = REMOVED;
        (self.len, self.edits) = (self.len - 1, self.edits.wrapping_add(1));
    }

    pub fn pop(&mut self, meter: &Meter) -> Result<Option<Val>> {
        if self.len == 0 {
            return Ok(None);
        }
        let mut place = self.finger as usize % self.table.len();
        while self.table[place].key.is_unbound() {
            meter.charge(1)?;
            place = (place + 1) % self.table.len();
        }
        let key = self.table[place].key;
        self.remove(place);
        self.finger = place as u32 + 1;
        Ok(Some(key))
    }

    /// Takes another table's contents. The position of `pop` stays, as in CPython.
    pub fn replace(&mut self, other: Set) {
        *self = Set { finger: self.finger, edits: self.edits.wrapping_add(1), ..other };
    }

    /// Grows once, before `count` members are merged in.
    pub fn expect(&mut self, meter: &Meter, count: usize) -> Result<()> {
        if self.is_crowded_by(count) {
            self.rebuild(meter, (u64::from(self.len) + count as u64) * 2)
        } else {
            Ok(())
        }
    }

    pub fn is_unused(&self) -> bool {
        self.fill == 0
    }

    /// Copies `other` into this unused set, which `expect` has made large enough.
    pub fn fill_from(&mut self, meter: &Meter, other: &Set) -> Result<()> {
        if self.size() == other.size() && other.fill == other.len {
            std::mem::take(&mut self.table).discard(meter);
            self.table = Buffer::copied(meter, &other.table)?;
            (self.len, self.fill, self.name) = (other.len, other.len, meter.name_array());
            return Ok(());
        }
        if self.table.is_empty() {
            self.table = Buffer::filled(meter, NEVER_USED, MIN_SIZE as u64)?;
        }
        other.members(meter)?.try_for_each(|member| self.add_distinct(meter, member))
    }

    /// Rebuilds the table if many removals have cluttered it.
    pub fn tidy(&mut self, meter: &Meter) -> Result<()> {
        let is_cluttered = (self.fill - self.len) as usize > (self.size() - 1) / 4;
        if is_cluttered { self.rebuild(meter, self.roomy_size()) } else { Ok(()) }
    }

    fn size(&self) -> usize {
        self.table.len().max(MIN_SIZE)
    }

    fn is_crowded_by(&self, count: usize) -> bool {
        (u64::from(self.fill) + count as u64) * 5 >= (self.size() as u64 - 1) * 3
    }

    fn roomy_size(&self) -> u64 {
        u64::from(self.len) * if self.len > 50_000 { 2 } else { 4 }
    }

    /// Moves to the smallest table with more than `places` places.
    fn rebuild(&mut self, meter: &Meter, places: u64) -> Result<()> {
        let size = (places + 1).next_power_of_two().max(MIN_SIZE as u64);
        let table = Buffer::filled(meter, NEVER_USED, size)?;
        let mut rebuilt = Set { table, name: meter.name_array(), ..Set::default() };
        (rebuilt.finger, rebuilt.edits) = (self.finger, self.edits.wrapping_add(1));
        self.members(meter)?.try_for_each(|member| rebuilt.add_distinct(meter, member))?;
        std::mem::replace(self, rebuilt).table.discard(meter);
        Ok(())
    }

    /// Adds a member known to be absent, to a table that has room and no removals.
    fn add_distinct(&mut self, meter: &Meter, member: Hashed) -> Result<()> {
        let mut search = SetSearch::new(member.hash);
        let place = loop {
            if let Probe::Vacant(place) = self.probe(meter, &mut search)? {
                break place;
            }
        };
        self.table[place] = member;
        self.len += 1;
        self.fill += 1;
        Ok(())
    }
}

impl Holding for Set {
    fn bytes(&self) -> u64 {
        self.table.bytes()
    }

    fn relocate(&mut self) {
        self.table.relocate();
    }
}

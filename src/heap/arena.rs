//! Numbered slots for objects of one kind.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use crate::buffer::Weighed;
use crate::fault::Result;
use crate::meter::Meter;

/// A slot's mark, its era, and its place in the list of slots.
const BOOKKEEPING_BYTES: u64 = 9;

/// A handle to a heap object. Equal handles are the same object. It fits 32 bits, and is a word for `Val`'s sake.
pub(crate) struct Id<T>(usize, PhantomData<fn() -> T>);

impl<T> Id<T> {
    pub fn slot(self) -> u32 {
        self.0 as u32
    }

    #[inline(always)]
    pub(super) fn word(self) -> u64 {
        self.0 as u64
    }

    /// The inverse of [`Id::slot`], for handles that travel in a `Fault`.
    pub fn from_slot(slot: u32) -> Self {
        Id(slot as usize, PhantomData)
    }
}

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Id<T> {}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

/// What a vacant slot holds in place of a handle. Nothing follows it.
impl<T> Default for Id<T> {
    fn default() -> Self {
        Id::from_slot(u32::MAX)
    }
}

impl<T> fmt::Debug for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.0)
    }
}

/// An object that may hold memory outside its slot.
pub(crate) trait Holding {
    fn bytes(&self) -> u64 {
        0
    }

    /// Gives up memory that is no longer needed.
    fn shrink(&mut self) {}

    /// Moves what it owns to new blocks of the same size.
    fn relocate(&mut self) {}
}

/// Bytes found by a sweep.
#[derive(Clone, Copy, Default)]
pub(crate) struct Census {
    pub held: u64,
    pub vacant: u64,
    pub freed: u64,
}

impl Census {
    pub fn and(self, other: Census) -> Census {
        Census {
            held: self.held + other.held,
            vacant: self.vacant + other.vacant,
            freed: self.freed + other.freed,
        }
    }
}

#[derive(Default)]
pub(crate) struct Arena<T> {
    objects: Vec<T>,
    /// Empty outside a collection.
    marks: Vec<bool>,
    /// The vacant slots; during a collection, the marked ones that are not yet traced.
    listed: Vec<u32>,
    /// The scope that each object was made in. Only inner scopes write here: an entry that is stale or missing
    /// is below the era of any scope to come.
    eras: Vec<u32>,
    /// How many objects are to outlast the run, and whether the run has spoilt that.
    frozen: u32,
    is_spoilt: bool,
}

impl<T: Default + Weighed> Arena<T> {
    const SLOT_BYTES: u64 = T::BYTES + BOOKKEEPING_BYTES;

    #[inline(always)]
    pub fn add(&mut self, meter: &Meter, vacant: &mut u64, object: T) -> Result<Id<T>> {
        let slot = match self.listed.pop() {
            Some(slot) => slot,
            None => self.add_slot(meter, vacant)?,
        };
        self.objects[slot as usize] = object;
        *vacant -= Self::SLOT_BYTES;
        Ok(Id::from_slot(slot))
    }

    #[inline(never)]
    fn add_slot(&mut self, meter: &Meter, vacant: &mut u64) -> Result<u32> {
        if self.objects.len() == self.objects.capacity() {
            let len = self.objects.len() as u64;
            let added = meter.reserve_growth(len, len + 1, Self::SLOT_BYTES)? - len;
            self.objects.reserve_exact(added as usize);
            *vacant += added * Self::SLOT_BYTES;
            self.is_spoilt = true;
        }
        self.objects.push(T::default());
        Ok(self.objects.len() as u32 - 1)
    }

    #[inline(always)]
    pub fn edit(&mut self, id: Id<T>) -> &mut T {
        if id.slot() < self.frozen {
            std::hint::cold_path();
            self.is_spoilt = true;
        }
        &mut self[id]
    }

    /// Leaves so much room that a run which fills it has done about as much work as making the objects again.
    pub fn freeze(&mut self, meter: &Meter, vacant: &mut u64) -> Result<()> {
        let len = self.objects.len();
        let added = if len == 0 { 0 } else { (len + len / 4 + 64).saturating_sub(self.objects.capacity()) };
        meter.reserve(added as u64 * Self::SLOT_BYTES)?;
        self.objects.reserve_exact(self.objects.capacity() + added - len);
        *vacant += added as u64 * Self::SLOT_BYTES;
        (self.frozen, self.is_spoilt) = (len as u32, false);
        Ok(())
    }

    /// Frees all but the frozen objects, and says whether those are as they were.
    pub fn thaw(&mut self) -> bool {
        if self.frozen == 0 {
            *self = Arena::default();
        }
        self.objects.truncate(self.frozen as usize);
        self.eras.clear();
        !self.is_spoilt
    }

    pub fn stamp(&mut self, id: Id<T>, era: u32) {
        self.eras.resize(self.objects.len(), 0);
        self.eras[id.0] = era;
    }

    pub fn slots(&self) -> u64 {
        self.objects.len() as u64
    }

    /// Marks the objects that are older than `era`.
    pub fn begin_marking(&mut self, era: u32) {
        self.is_spoilt = true;
        self.marks = vec![era > 0; self.objects.len()];
        if era > 0 {
            self.marks.iter_mut().zip(&self.eras).for_each(|(mark, &born)| *mark = born < era);
            self.listed.iter().for_each(|&vacant| self.marks[vacant as usize] = false);
        }
        self.listed.clear();
        self.listed.reserve_exact(self.objects.len());
        if era > 0 {
            self.listed.extend((0..).zip(&self.marks).filter_map(|(slot, &is_old)| is_old.then_some(slot)));
        }
    }

    #[inline]
    pub fn mark(&mut self, id: Id<T>) {
        if !std::mem::replace(&mut self.marks[id.0], true) {
            self.listed.push(id.slot());
        }
    }

    pub fn is_marked(&self, id: Id<T>) -> bool {
        self.marks[id.0]
    }

    /// The objects that the sweep will free, and the vacant slots.
    pub fn unmarked(&mut self) -> impl Iterator<Item = &mut T> {
        self.objects
            .iter_mut()
            .zip(&self.marks)
            .filter_map(|(object, &is_marked)| (!is_marked).then_some(object))
    }

    /// A marked object whose contents are not yet marked.
    pub fn untraced(&mut self) -> Option<Id<T>> {
        self.listed.pop().map(Id::from_slot)
    }
}

impl<T: Default + Weighed + Holding> Arena<T> {
    pub fn relocate(&mut self) {
        self.objects.iter_mut().for_each(T::relocate);
    }

    pub fn sweep(&mut self, era: u32) -> Census {
        let before = match era {
            0 => 0,
            _ => {
                self.objects.capacity() as u64 * Self::SLOT_BYTES
                    + self.objects.iter().map(T::bytes).sum::<u64>()
            }
        };
        let marks = std::mem::take(&mut self.marks);
        let len = marks.iter().rposition(|&marked| marked).map_or(0, |last| last + 1);
        self.objects.truncate(len);
        self.eras.truncate(if era == 0 { 0 } else { len });
        if len < self.objects.capacity() / 4 {
            self.objects.shrink_to(len * 2);
        }
        self.listed.clear();
        self.listed.shrink_to(self.objects.capacity());
        let mut owned = 0;
        // Backwards, so that the lowest slots are reused first and the highest can be cut off.
        for (slot, object) in self.objects.iter_mut().enumerate().rev() {
            if marks[slot] {
                object.shrink();
                owned += object.bytes();
            } else {
                *object = T::default();
                self.listed.push(slot as u32);
            }
        }
        let capacity = self.objects.capacity();
        let held = capacity as u64 * Self::SLOT_BYTES + owned;
        Census {
            held,
            freed: before.saturating_sub(held),
            vacant: (capacity - len + self.listed.len()) as u64 * Self::SLOT_BYTES,
        }
    }
}

impl<T> Index<Id<T>> for Arena<T> {
    type Output = T;

    #[inline]
    fn index(&self, id: Id<T>) -> &T {
        &self.objects[id.0]
    }
}

impl<T> IndexMut<Id<T>> for Arena<T> {
    #[inline]
    fn index_mut(&mut self, id: Id<T>) -> &mut T {
        &mut self.objects[id.0]
    }
}

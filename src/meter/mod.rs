//! Counts work and memory before they are spent.
//!
//! One unit of fuel is one simple instruction. A charge aims at 4 ns a unit, and at under 10 ns for its worst operands.
//! Every amount is a `u64` that depends on logical sizes alone, so all platforms count alike.

mod cache;
mod cancel;
mod session;

use std::cell::Cell;

use crate::fault::Result;
use crate::limits::{Limit, Limits};
use cache::{Cache, Distance};
pub use cancel::Cancel;
pub(crate) use cancel::Clock;

/// Fuel between two looks at the cancellation: a few milliseconds.
const SLICE: u64 = 1 << 20;
/// A run that holds less than this fits the processor's caches, and never waits long for memory.
const CACHED_BYTES: u64 = 1 << 20;
/// Waiting for one read costs the first of these, and two units for each MiB held, up to the second.
const WAIT_FUEL: [u64; 2] = [14, 32];
const WRITE_FUEL: u64 = 3;
/// A block of this size comes from the operating system, whose fresh pages are slow to touch.
const FRESH_BYTES: u64 = 4 << 20;
/// No one object is larger, whatever the limit, so every size fits a 32-bit `isize`.
const MAX_OBJECT_BYTES: u64 = 1 << 30;

/// The size that a full buffer grows to, unless memory is short.
pub(crate) fn roomy_capacity(capacity: u64) -> u64 {
    capacity + capacity / 2 + 4
}

/// What a run spent. The counts are the same on every platform.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Usage {
    pub(crate) fuel: u64,
    pub(crate) memory: u64,
}

impl Usage {
    /// Units of work.
    pub fn fuel(&self) -> u64 {
        self.fuel
    }

    /// The most bytes held at one time, by logical sizes.
    pub fn memory(&self) -> u64 {
        self.memory
    }
}

/// How memory is used, which decides how long the processor waits for it.
#[derive(Clone, Copy)]
pub(crate) enum Access {
    Read,
    /// A read of a slot, and then of what the slot points to.
    Object,
}

/// The budgets of one run. It charges through `&self`, so code can charge while it borrows the heap.
pub(crate) struct Meter {
    /// Fuel that can be spent before the next look at the cancellation.
    slice: Cell<u64>,
    /// Fuel beyond the slice.
    bank: Cell<u64>,
    held: Cell<u64>,
    /// What was held at the last safe point, any of which may be garbage.
    floor: Cell<u64>,
    /// The most that can be live, and a bound on the ceiling. They are the limit and none, unless a session is full.
    capacity: Cell<u64>,
    roof: Cell<u64>,
    peak: Cell<u64>,
    written: Cell<u64>,
    cache: Cache,
    limits: Limits,
    cancel: Option<Cancel>,
}

impl Meter {
    pub fn new(limits: Limits, cancel: Option<Cancel>) -> Self {
        let fuel = limits.get(Limit::Fuel);
        let cancelled = cancel.as_ref().is_some_and(Cancel::is_cancelled);
        let slice = if cancelled { 0 } else { fuel.min(SLICE) };
        Meter {
            slice: Cell::new(slice),
            bank: Cell::new(fuel - slice),
            held: Cell::new(0),
            floor: Cell::new(0),
            capacity: Cell::new(limits.get(Limit::Memory)),
            roof: Cell::new(u64::MAX),
            peak: Cell::new(0),
            written: Cell::new(0),
            cache: Cache::default(),
            limits,
            cancel,
        }
    }

    pub fn limit(&self, limit: Limit) -> u64 {
        self.limits.get(limit)
    }

    /// Whether `int_digits` lets any int of 64 bits become text, and come from it.
    #[inline]
    pub fn prints_small_ints(&self) -> bool {
        self.limit(Limit::IntDigits) >= 19
    }

    /// Only for the limits that nothing is counted against: `call_depth` and `int_digits`.
    pub fn set_limit(&mut self, limit: Limit, value: u64) {
        self.limits = self.limits.with(limit, value);
    }

    /// Pays for work that is about to be done.
    #[inline]
    pub fn charge(&self, fuel: u64) -> Result<()> {
        let Some(left) = self.slice.get().checked_sub(fuel) else { return self.charge_from_bank(fuel) };
        self.slice.set(left);
        Ok(())
    }

    #[cold]
    fn charge_from_bank(&self, fuel: u64) -> Result<()> {
        self.heed_cancellation()?;
        let left = (self.slice.get() + self.bank.get()).checked_sub(fuel).ok_or(Limit::Fuel)?;
        // Waits come out of the bank, so they make a slice last longer.
        self.slice.set(left.min(if self.is_cached() { SLICE } else { SLICE / 8 }));
        self.bank.set(left - self.slice.get());
        Ok(())
    }

    /// For a long operation that has paid in full, to call every few milliseconds.
    pub fn heed_cancellation(&self) -> Result<()> {
        self.cancel.as_ref().map_or(Ok(()), Cancel::heed)
    }

    pub fn time_left(&self) -> Option<core::time::Duration> {
        self.cancel.as_ref()?.time_left()
    }

    /// Whether the run holds so little that no read waits.
    #[inline]
    pub fn is_cached(&self) -> bool {
        self.held.get() < CACHED_BYTES
    }

    /// Pays for the wait, if the 64 bytes at `place` in the array that `array` names were not used lately.
    ///
    /// It cannot fail, so that any read can call it: the run ends at the close of the slice instead.
    #[inline]
    pub fn charge_access(&self, access: Access, array: u64, place: u64) {
        if !self.is_cached() && !self.cache.is_repeat(array, place) {
            self.charge_wait(access, array, place);
        }
    }

    /// Pays for a little work where nothing can fail: the run ends at the close of the slice instead.
    #[inline]
    pub fn charge_later(&self, fuel: u64) {
        let paid = fuel.min(self.slice.get());
        self.slice.set(self.slice.get() - paid);
        if paid < fuel {
            self.bank.set(self.bank.get().saturating_sub(fuel - paid));
        }
    }

    /// The processor goes on while a write is under way, so one costs little wherever it lands.
    #[inline]
    pub fn charge_write(&self) {
        if !self.is_cached() {
            self.bank.set(self.bank.get().saturating_sub(WRITE_FUEL));
        }
    }

    #[cold]
    #[inline(never)]
    fn charge_wait(&self, access: Access, array: u64, place: u64) {
        let sixteenths = match (self.cache.read(array, place), access) {
            (Distance::Cached, _) => return,
            (Distance::Near, _) => 4,
            (Distance::Far, Access::Read) => 16,
            (Distance::Far, Access::Object) => 28,
        };
        let wait = (WAIT_FUEL[0] + (self.held.get() >> 19)).min(WAIT_FUEL[1]);
        self.bank.set(self.bank.get().saturating_sub(wait * sixteenths / 16));
    }

    /// Notes a place that was just allocated, and is therefore in the cache.
    pub fn note_fresh(&self, array: u64, place: u64) {
        self.cache.read(array, place);
    }

    /// A name for a new array, for `charge_access`.
    pub fn name_array(&self) -> u32 {
        self.usage().fuel as u32
    }

    /// Pays for copying or comparing bytes in bulk.
    #[inline]
    pub fn charge_bytes(&self, bytes: u64) -> Result<()> {
        self.charge(1 + bytes / 16)
    }

    /// Pays for memory that is about to be allocated. The collector gives back what is no longer reachable.
    #[inline]
    pub fn reserve(&self, bytes: u64) -> Result<()> {
        self.reserve_briefly(bytes)?;
        if bytes >= FRESH_BYTES {
            self.charge(bytes / 32)?;
        }
        self.held.set(self.held.get() + bytes);
        Ok(())
    }

    /// Checks that there is room for scratch memory that is freed before anything else is reserved.
    #[inline]
    pub fn reserve_briefly(&self, bytes: u64) -> Result<()> {
        if !self.has_room(bytes) {
            return Err(Limit::Memory.into());
        }
        self.peak.set(self.peak.get().max(self.held.get() + bytes));
        Ok(())
    }

    #[inline]
    pub fn has_room(&self, bytes: u64) -> bool {
        let total = self.held.get().wrapping_add(bytes);
        bytes <= MAX_OBJECT_BYTES && (total <= self.capacity() || total <= self.ceiling())
    }

    /// Any of what is held now may be garbage, which cannot be collected before the next safe point. So the
    /// step until then can have the whole limit, and the collection after it has the last word.
    #[inline]
    pub fn allow_for_garbage(&self) {
        self.floor.set(self.held.get());
    }

    #[inline]
    pub fn capacity(&self) -> u64 {
        self.capacity.get()
    }

    /// The most that can be held until the next safe point.
    pub fn ceiling(&self) -> u64 {
        self.limit(Limit::Memory).saturating_add(self.floor.get()).min(self.roof.get())
    }

    /// Reserves for a buffer of `unit`-byte items that must hold `needed`, and returns its new capacity.
    pub fn reserve_growth(&self, capacity: u64, needed: u64, unit: u64) -> Result<u64> {
        // Growing by half keeps appends linear. Near the limit, an eighth still does.
        let [roomy, tight] =
            [roomy_capacity(capacity), capacity + capacity / 8].map(|wanted| wanted.max(needed));
        let room = self.capacity().saturating_sub(self.held.get());
        let is_roomy =
            (roomy - capacity).saturating_mul(unit) <= room && roomy.saturating_mul(unit) <= MAX_OBJECT_BYTES;
        let wanted = if is_roomy { roomy } else { tight };
        if wanted.saturating_mul(unit) > MAX_OBJECT_BYTES.min(self.limit(Limit::Memory)) {
            return Err(Limit::Memory.into());
        }
        self.charge(4 + capacity * unit / 32)?;
        self.reserve((wanted - capacity) * unit)?;
        Ok(wanted)
    }

    /// Gives back memory that was reserved and has been freed.
    pub fn release(&self, bytes: u64) {
        self.held.set(self.held.get().saturating_sub(bytes));
    }

    #[inline]
    pub fn held(&self) -> u64 {
        self.held.get()
    }

    /// Replaces the count of memory held with what the collector found reachable.
    pub fn set_held(&self, bytes: u64) -> Result<()> {
        self.held.set(bytes);
        if !self.is_nearly_full() {
            self.end_rationing();
        }
        self.allow_for_garbage();
        if bytes > self.capacity() { Err(Limit::Memory.into()) } else { Ok(()) }
    }

    /// Pays for text that is about to be printed or returned.
    pub fn charge_output(&self, bytes: u64) -> Result<()> {
        if bytes > self.output_left() {
            return Err(Limit::Output.into());
        }
        self.written.set(self.written.get() + bytes);
        Ok(())
    }

    /// Pays for keeping text that is about to be printed.
    pub fn charge_printing(&self, text: &str) -> Result<()> {
        self.charge_output(text.len() as u64)?;
        self.charge(2 + text.len() as u64 / 8)
    }

    pub fn output_written(&self) -> u64 {
        self.written.get()
    }

    pub fn replace_output_written(&self, bytes: u64) -> u64 {
        self.written.replace(bytes)
    }

    pub fn output_left(&self) -> u64 {
        self.limit(Limit::Output).min(MAX_OBJECT_BYTES) - self.written.get()
    }

    pub fn usage(&self) -> Usage {
        Usage {
            fuel: self.limit(Limit::Fuel).saturating_sub(self.slice.get() + self.bank.get()),
            memory: self.peak.get().min(self.limit(Limit::Memory)),
        }
    }
}

//! The meter from one cell of a session to the next: memory carries over, and the other budgets start afresh.

use std::cell::Cell;

use super::{Cancel, Meter};
use crate::limits::Limit;

/// The most that a full session can hold beyond its limit, if that is under a quarter of the limit.
const EMERGENCY_BYTES: u64 = 4 << 20;

impl Meter {
    pub fn refill(&mut self, cancel: Option<Cancel>) {
        let held = self.held();
        *self = Meter { held: Cell::new(held), peak: Cell::new(held), ..Meter::new(self.limits, cancel) };
        self.allow_for_garbage();
    }

    /// Starts with memory that was paid for before the run.
    pub fn take_over(&self, held: u64) {
        [&self.held, &self.peak].into_iter().for_each(|count| count.set(held));
    }

    /// For a collection between cells, until the next refill.
    pub fn suspend_limits(&mut self) {
        self.refill(None);
        self.slice.set(u64::MAX);
        self.bank.set(0);
        self.capacity.set(u64::MAX);
    }

    pub fn emergency_bytes(&self) -> u64 {
        (self.limit(Limit::Memory) / 4).min(EMERGENCY_BYTES)
    }

    /// Whether so little memory is left that an ordinary cell might not fit.
    pub fn is_nearly_full(&self) -> bool {
        self.held() > self.limit(Limit::Memory) - self.emergency_bytes() / 4
    }

    /// Makes this the most that can be held, garbage included, until a collection finds room again.
    pub fn ration(&self, bytes: u64) {
        [&self.capacity, &self.roof, &self.floor].into_iter().for_each(|bound| bound.set(bytes));
    }

    pub(super) fn end_rationing(&self) {
        self.capacity.set(self.limit(Limit::Memory));
        self.roof.set(u64::MAX);
    }
}

//! What a heap keeps from one cell of a session to the next.

use std::sync::Arc;

use super::{Heap, Id, Seq, Val};
use crate::fault::Result;
use crate::meter::Cancel;

#[derive(Default)]
pub(super) struct Shared {
    /// The slots of every cell's globals.
    pub globals: Option<Id<Seq>>,
    /// For each slot, whether any cell can bind or delete it. Only the others may hold a predefined value.
    is_assigned: Vec<bool>,
    /// Memory that the session holds outside the heap.
    pub bytes: u64,
}

impl Heap {
    /// Gives the next cell its budgets, and clears what a stopped one may have left.
    pub fn begin_cell(&mut self, cancel: Option<Cancel>, stdin: Option<Arc<str>>) {
        self.meter.refill(cancel);
        if stdin.is_some() {
            (self.settings.stdin, self.settings.stdin_changes) =
                (stdin, self.settings.stdin_changes.wrapping_add(1));
        }
        self.printing.clear();
        (self.awaits_class, self.reentries, self.shortcuts, self.depth, self.era) = (false, 0, 0, 0, 0);
    }

    pub fn shared_globals(&mut self) -> Result<Id<Seq>> {
        let id = self.shared.globals.map_or_else(|| self.add(Seq::default()), Ok)?;
        Ok(*self.shared.globals.insert(id))
    }

    pub fn add_shared_slot(&mut self) -> Result<u32> {
        self.shared_globals().and_then(|globals| self.append(globals, Val::Unbound))?;
        self.shared.is_assigned.push(false);
        Ok(self.shared.is_assigned.len() as u32 - 1)
    }

    pub fn is_assigned(&self, slot: u32) -> bool {
        self.shared.is_assigned.get(slot as usize) == Some(&true)
    }

    pub fn note_assignment(&mut self, slot: u32) {
        self.forget_predefined(slot);
        self.shared.is_assigned[slot as usize] = true;
    }

    pub fn forget_predefined(&mut self, slot: u32) {
        if let (Some(globals), false) = (self.shared.globals, self.is_assigned(slot)) {
            self.slots_mut(globals)[slot as usize] = Val::Unbound;
        }
    }

    /// What a cell or an input has left in a slot.
    pub fn assigned_value(&self, slot: u32) -> Option<Val> {
        let globals = self.shared.globals.filter(|_| self.is_assigned(slot))?;
        Some(self.slots(globals)[slot as usize]).filter(|value| !value.is_unbound())
    }

    pub fn hold_for_session(&mut self, bytes: u64) -> Result<()> {
        self.meter.reserve(bytes).map(|()| self.shared.bytes += bytes)
    }

    pub fn release_for_session(&mut self, bytes: u64) {
        self.meter.release(bytes);
        self.shared.bytes -= bytes;
    }
}

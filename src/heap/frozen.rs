//! Objects that outlast a run, so that the next one need not copy them in again.
//!
//! They keep the lowest slots of their arenas. A run that changes one, or that collects, spoils them, and they are
//! then made afresh. So every run starts from the same state, and counts alike.

use std::any::TypeId;
use std::cell::Cell;

use super::{Arenas, Boxed, Heap, Id, Val};
use crate::fault::Result;
use crate::lang::unit::Home;

/// A heap between two runs.
pub(crate) struct Frozen {
    arenas: Arenas,
    pub(super) state: State,
}

/// What else a run takes over, and may change.
pub(super) struct State {
    values: Vec<(Home, Val)>,
    singletons: Vec<(TypeId, Id<Boxed>)>,
    held: u64,
    vacant: u64,
    nans: u64,
    serials: u32,
}

impl Heap {
    /// Sets aside all that is in a heap that has only taken in data. `values` are the globals to give each run.
    pub fn freeze(mut self, values: Vec<(Home, Val)>) -> Result<Frozen> {
        debug_assert!(self.symbols.len() == 0 && self.characters.is_empty() && self.imported.is_empty());
        // Whichever run came first would otherwise pay for these.
        (0..self.arenas.strs.slots() as u32)
            .try_for_each(|slot| self.hash_str(Id::from_slot(slot)).map(drop))?;
        (0..self.arenas.sets.slots() as u32)
            .try_for_each(|slot| self.arenas.sets[Id::from_slot(slot)].frozen_hash(&self.meter).map(drop))?;
        self.arenas.freeze(&self.meter, &mut self.vacant)?;
        let Heap { arenas, singletons, vacant, serials, .. } = self;
        let state =
            State { values, singletons, held: self.meter.held(), vacant, nans: self.nans.get(), serials };
        Ok(Frozen { arenas, state })
    }

    /// Starts a new heap with these objects.
    pub fn adopt(&mut self, Frozen { arenas, state }: Frozen) {
        self.meter.take_over(state.held);
        (self.arenas, self.singletons, self.vacant) = (arenas, state.singletons.clone(), state.vacant);
        (self.nans, self.serials) = (Cell::new(state.nans), state.serials);
        self.adopted = Some(Box::new(state));
    }

    /// The globals that came with the adopted objects.
    pub fn adopted_values(&self) -> &[(Home, Val)] {
        self.adopted.as_ref().map_or(&[], |state| &state.values)
    }

    /// Gives the adopted objects back, unless they are spoilt. The heap is of no further use.
    pub fn release(&mut self) -> Option<Frozen> {
        let state = *self.adopted.take()?;
        self.arenas.thaw().then(|| Frozen { arenas: std::mem::take(&mut self.arenas), state })
    }
}

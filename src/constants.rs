//! A program's constants, copied to a heap once and then lent to one run after another.

use std::sync::{Mutex, PoisonError};

use crate::fault::Result;
use crate::heap::{Frozen, Heap};
use crate::lang::unit::Unit;
use crate::meter::Meter;
use crate::ops::transfer;
use crate::options::Options;
use crate::profile::HAS_PROGRAMS;
use crate::registry::REGISTRY;

/// One copy for each run that has been under way at the same time.
#[derive(Default)]
pub(crate) struct Copies(Mutex<Vec<Frozen>>);

impl Copies {
    /// Gives a new heap the constants that `unit` uses.
    #[inline]
    pub fn lend(&self, heap: &mut Heap, unit: &Unit, options: &Options) -> Result<()> {
        if options.constants.is_some() && HAS_PROGRAMS {
            let idle = self.0.lock().unwrap_or_else(PoisonError::into_inner).pop();
            heap.adopt(idle.map_or_else(|| copy(unit, options), Ok)?);
        }
        Ok(())
    }

    #[inline]
    pub fn take_back(&self, heap: &mut Heap) {
        if let Some(idle) = HAS_PROGRAMS.then(|| heap.release()).flatten() {
            self.0.lock().unwrap_or_else(PoisonError::into_inner).push(idle);
        }
    }
}

/// It has a budget of its own, as large as a run's.
fn copy(unit: &Unit, options: &Options) -> Result<Frozen> {
    let mut heap = Heap::new(Meter::new(options.limits, None), &REGISTRY, options.settings(None));
    let mut values = Vec::new();
    for (home, variable) in unit.homes() {
        if let Some(value) = options.constants.as_ref().and_then(|constants| constants.0.get(&variable.name))
        {
            values.push((home, transfer::import(&mut heap, value)?));
        }
    }
    heap.freeze(values)
}

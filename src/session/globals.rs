//! The names that a session's cells share, and the slot of each.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::fault::Result;
use crate::front::{Earlier, Lack, Legacy, Notebook};
use crate::heap::{Heap, Id, Linked, Val};
use crate::lang::unit::Unit;
use crate::library;
use crate::ops::transfer;
use crate::value::Inputs;

/// What an entry of either map counts for, beyond its text.
const ENTRY_BYTES: u64 = 96;

#[derive(Default)]
pub(super) struct Globals {
    slots: BTreeMap<Box<str>, u32>,
    lacking: BTreeMap<Box<str>, Lack>,
}

impl Globals {
    pub fn before<'a>(&'a self, heap: &'a Heap, inputs: &'a Inputs) -> impl Notebook {
        Before { globals: self, heap, inputs }
    }

    /// The slot for each global of a cell. New names get the next ones, which [`Globals::link`] then gives them.
    pub fn numbering(&self) -> impl FnMut(&str) -> u32 {
        let mut fresh = self.slots.len() as u32..;
        move |name| self.slots.get(name).copied().or_else(|| fresh.next()).unwrap_or_default()
    }

    pub fn link(&mut self, heap: &mut Heap, unit: Unit, legacy: Legacy) -> Result<Id<Linked>> {
        for (_, variable) in unit.homes() {
            self.slot(heap, &variable.name)?;
        }
        let globals = heap.shared_globals()?;
        let linked = heap.link(Arc::new(unit), Some(globals))?;
        for (name, lack) in legacy {
            let Some(lack) = lack else {
                self.assign(heap, &name)?;
                continue;
            };
            if let Some(&slot) = self.slots.get(&name) {
                heap[globals][slot as usize] = Val::Unbound;
            }
            self.forget_lack(heap, &name);
            heap.hold_for_session(lack_bytes(&name, &lack))?;
            self.lacking.insert(name, lack);
        }
        Ok(linked)
    }

    pub fn bind(&mut self, heap: &mut Heap, inputs: &Inputs) -> Result<()> {
        for (name, value) in inputs.names().filter_map(|name| Some((name, inputs.get(name)?))) {
            let (value, slot, globals) =
                (transfer::import(heap, value)?, self.assign(heap, name)?, heap.shared_globals()?);
            heap[globals][slot as usize] = value;
        }
        Ok(())
    }

    /// Empties the slots that only stand in for a builtin or a host's function.
    pub fn forget_predefined(&self, heap: &mut Heap) {
        self.slots.values().for_each(|&slot| heap.forget_predefined(slot));
    }

    pub fn bound_names<'a>(&'a self, heap: &'a Heap) -> impl Iterator<Item = &'a str> {
        self.slots.iter().filter(|&(_, &slot)| heap.assigned_value(slot).is_some()).map(|(name, _)| &**name)
    }

    fn slot(&mut self, heap: &mut Heap, name: &str) -> Result<u32> {
        if let Some(&slot) = self.slots.get(name) {
            return Ok(slot);
        }
        heap.hold_for_session(ENTRY_BYTES + name.len() as u64)?;
        let slot = heap.add_shared_slot()?;
        self.slots.insert(name.into(), slot);
        Ok(slot)
    }

    fn assign(&mut self, heap: &mut Heap, name: &str) -> Result<u32> {
        self.forget_lack(heap, name);
        self.slot(heap, name).inspect(|&slot| heap.note_assignment(slot))
    }

    fn forget_lack(&mut self, heap: &mut Heap, name: &str) {
        if let Some(lack) = self.lacking.remove(name) {
            heap.release_for_session(lack_bytes(name, &lack));
        }
    }
}

fn lack_bytes(name: &str, lack: &Lack) -> u64 {
    let text = match lack {
        Lack::Module(module) => module.len(),
        Lack::Member(module, member) => module.len() + member.len(),
        Lack::Typing => 0,
    };
    ENTRY_BYTES + (name.len() + text) as u64
}

struct Before<'a> {
    globals: &'a Globals,
    heap: &'a Heap,
    inputs: &'a Inputs,
}

impl Notebook for Before<'_> {
    fn earlier(&self, name: &str) -> Option<Earlier<'_>> {
        if self.inputs.get(name).is_some() {
            return Some(Earlier::Bound);
        }
        let slot = self.globals.slots.get(name);
        match (slot.and_then(|&slot| self.heap.assigned_value(slot)), self.globals.lacking.get(name)) {
            (Some(Val::Module(module)), _) => library::module(module.name).map(Earlier::Module),
            (Some(_), _) => Some(Earlier::Bound),
            (None, Some(lack)) => Some(Earlier::Lacking(lack)),
            (None, None) => slot.map(|_| Earlier::Wanted),
        }
    }
}

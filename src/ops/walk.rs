//! Visits a value in the order of its text, with an explicit stack. The value may change along the way.

use crate::buffer::{Buffer, weighs};
use crate::fault::Result;
use crate::heap::{Heap, Val};

/// Levels of containers that comparing, hashing or printing goes through before `RecursionError`.
pub(super) const MAX_DATA_DEPTH: usize = 10_000;

#[derive(Clone, Copy)]
struct Cursor {
    container: Val,
    /// The value that belongs to the key just given, or unbound.
    value: Val,
    /// The next place in the container's storage.
    position: usize,
    /// Items given so far. A dict's keys and values count apart.
    given: usize,
}

weighs!(Cursor = 48);

pub(super) enum Visit {
    /// The item at `index` of `parent`.
    Item {
        parent: Val,
        index: usize,
        item: Val,
    },
    End(Val),
}

/// The containers that enclose the current place.
#[derive(Default)]
pub(super) struct Walk(Buffer<Cursor>);

impl Walk {
    pub fn depth(&self) -> usize {
        self.0.len()
    }

    /// How many levels up this very container is already open.
    pub fn levels_up_to(&self, heap: &Heap, container: Val) -> Result<Option<usize>> {
        heap.meter.charge(self.0.len() as u64 / 2)?;
        Ok(self
            .0
            .iter()
            .rev()
            .position(|cursor| cursor.container.is_identical(container))
            .map(|level| level + 1))
    }

    pub fn enter(&mut self, heap: &Heap, container: Val) -> Result<()> {
        self.0.push(&heap.meter, Cursor { container, value: Val::Unbound, position: 0, given: 0 })
    }

    pub fn next(&mut self, heap: &Heap) -> Result<Option<Visit>> {
        let Some(cursor) = self.0.last_mut() else { return Ok(None) };
        heap.meter.charge(4)?;
        let (parent, index) = (cursor.container, cursor.given);
        cursor.given += 1;
        let item = match parent {
            Val::List(seq) | Val::Tuple(seq) | Val::Slice(seq) => heap[seq].get(index).copied(),
            Val::Exception(id) => heap[heap[id].args].get(index).copied(),
            Val::Dict(_) if index % 2 == 1 => Some(cursor.value),
            Val::Dict(dict) => heap[dict].next_entry(&heap.meter, &mut cursor.position)?.map(|entry| {
                cursor.value = entry.value;
                entry.key
            }),
            Val::Set(set) | Val::FrozenSet(set) => {
                heap[set].next_member(&heap.meter, &mut cursor.position)?.map(|member| member.key)
            }
            _ => None,
        };
        if item.is_none() {
            self.0.pop();
        }
        Ok(Some(item.map_or(Visit::End(parent), |item| Visit::Item { parent, index, item })))
    }

    pub fn discard(self, heap: &Heap) {
        self.0.discard(&heap.meter);
    }
}

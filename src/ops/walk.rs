//! Visits a value in the order of its text, with an explicit stack.

use crate::buffer::{Buffer, weighs};
use crate::fault::Result;
use crate::heap::{Heap, Val, View};

#[derive(Clone, Copy)]
struct Cursor {
    container: Val,
    /// The next place in the container's storage.
    position: usize,
    /// Items given so far. A dict's keys and values count apart.
    given: usize,
}

weighs!(Cursor = 32);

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
        self.0.push(&heap.meter, Cursor { container, position: 0, given: 0 })
    }

    pub fn next(&mut self, heap: &Heap) -> Result<Option<Visit>> {
        let Some(cursor) = self.0.last_mut() else { return Ok(None) };
        heap.meter.charge(4)?;
        let (parent, index) = (cursor.container, cursor.given);
        cursor.given += 1;
        let mut entry = |dict, view| -> Result<Option<Val>> {
            let dict: &crate::heap::Dict = &heap[dict];
            if view == View::Items && index % 2 == 1 {
                return Ok(Some(dict.positions()[cursor.position - 1].value));
            }
            let entry = dict.next_entry(&heap.meter, &mut cursor.position)?;
            Ok(entry.map(|entry| if view == View::Values { entry.value } else { entry.key }))
        };
        let item = match parent {
            Val::List(seq) | Val::Tuple(seq) | Val::Slice(seq) => heap[seq].get(index).copied(),
            Val::Exception(id) => heap[heap[id].args].get(index).copied(),
            Val::Dict(dict) => entry(dict, View::Items)?,
            Val::View(view, id) => entry(heap[id], view)?,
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

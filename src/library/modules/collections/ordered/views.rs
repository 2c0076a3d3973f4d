//! The views of an `OrderedDict`, and its iterator, which notices a change of order too.

use super::first_position;
use crate::buffer::weighs;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Dict, Heap, Id, Marker, NativeClass, Object, Part, Step, Val, natives};
use crate::lang::Exception;
use crate::library::builtins::views::{self, DictView};
use crate::library::modules::collections::mappings::dict_in;
use crate::library::modules::holding::state;

macro_rules! view {
    ($class:ident $name:literal, $base:expr) => {
        static $class: NativeClass = NativeClass {
            name: $name,
            bases: &[$base],
            tables: &[natives![of &$class;
                method "__iter__()" => |heap, args| walk_view(heap, args, false);
                method "__reversed__()" => |heap, args| walk_view(heap, args, true);
            ]],
            is_final: true,
            ..NativeClass::PLAIN
        };
    };
}

view!(KEYS "odict_keys", &views::KEYS);
view!(VALUES "odict_values", &views::VALUES);
view!(ITEMS "odict_items", &views::ITEMS);

static ITERATOR: NativeClass =
    NativeClass { name: "odict_iterator", next: Some(next), is_final: true, ..NativeClass::PLAIN };

pub(super) fn view(heap: &mut Heap, ordered: Val, part: Part) -> Result<Val> {
    let class = match part {
        Part::Keys => &KEYS,
        Part::Values => &VALUES,
        Part::Items => &ITEMS,
    };
    heap.new_object(class, DictView { dict: dict_in(heap, ordered)?, part })
}

struct Walk {
    dict: Id<Dict>,
    part: Part,
    is_reversed: bool,
    /// Where to look next. Going backwards, it is one past that.
    position: usize,
    left: usize,
    /// The dict's, when the walk began.
    state: [u32; 3],
}

weighs!(Walk = 40);

impl Object for Walk {
    fn trace(&self, marker: &mut Marker) {
        marker.keep(self.dict);
    }
}

fn walk_view(heap: &mut Heap, args: &Args, is_reversed: bool) -> Result<Val> {
    let DictView { dict, part } = heap[args.object(heap)?];
    walk(heap, dict, part, is_reversed)
}

pub(super) fn walk(heap: &mut Heap, dict: Id<Dict>, part: Part, is_reversed: bool) -> Result<Val> {
    let position = if is_reversed {
        heap[dict].last_position().map(|last| last + 1)
    } else {
        first_position(heap, dict)?
    };
    let walk = Walk {
        dict,
        part,
        is_reversed,
        position: position.unwrap_or(0),
        left: heap[dict].len(),
        state: heap[dict].state(),
    };
    heap.new_object(&ITERATOR, walk)
}

fn next(heap: &mut Heap, this: Val) -> Result<Step> {
    let walk = state::<Walk>(heap, this)?;
    let Walk { dict, part, is_reversed, mut position, left: left @ 1.., state } = heap[walk] else {
        return Ok(Step::END);
    };
    if heap[dict].state() != state {
        heap[walk].left = 0;
        return Err(mutated());
    }
    let entry = loop {
        heap.meter.charge(1)?;
        let place = if is_reversed { position.wrapping_sub(1) } else { position };
        let Some(&entry) = heap[dict].positions().get(place) else { return Ok(Step::END) };
        position = if is_reversed { place } else { place + 1 };
        if !entry.key.is_unbound() {
            break entry;
        }
    };
    (heap[walk].position, heap[walk].left) = (position, left - 1);
    match part {
        Part::Keys => Ok(entry.key.into()),
        Part::Values => Ok(entry.value.into()),
        Part::Items => heap.tuple_of(&[entry.key, entry.value]).map(Step::Value),
    }
}

pub(super) fn mutated() -> Fault {
    Fault::raise(Exception::RuntimeError, "OrderedDict mutated during iteration")
}

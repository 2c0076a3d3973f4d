//! Iterators that put neighbours together: `pairwise`, `batched` and `groupby`.

use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, NativeClass, Seq, Step, Val};
use crate::library::modules::holding::{holds, items_in, state};
use crate::ops;

iterator!(PAIRWISE "pairwise", "__new__(iterable, /)" => new_pairs, next_pair;);

struct Pairs {
    /// Unbound once it is over.
    source: Val,
    previous: Val,
}

holds!(Pairs = 32; source, previous);

fn new_pairs(heap: &mut Heap, args: &Args) -> Result<Val> {
    let source = ops::iterate(heap, args[0])?;
    heap.new_object(&PAIRWISE, Pairs { source, previous: Val::Unbound })
}

fn next_pair(heap: &mut Heap, this: Val) -> Result<Step> {
    let Pairs { source, previous } = heap[state(heap, this)?];
    if source.is_unbound() {
        return Ok(Step::END);
    }
    ops::next(heap, source)?.then_either(heap, [this, previous], |heap, [this, previous], item| {
        let pairs = state::<Pairs>(heap, this)?;
        let Ok(item) = item else {
            heap[pairs] = Pairs { source: Val::Unbound, previous: Val::Unbound };
            return Ok(Step::END);
        };
        heap[pairs].previous = item;
        if previous.is_unbound() {
            Ok(Step::Next(this))
        } else {
            heap.tuple_of(&[previous, item]).map(Step::Value)
        }
    })
}

iterator!(BATCHED "batched", "__new__(iterable, n: index, *, strict=)" => new_batches, next_batch;);

struct Batches {
    /// Unbound once it is over.
    source: Val,
    size: u64,
    is_strict: bool,
}

holds!(Batches = 32; source);

fn new_batches(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (size, is_strict) = (ops::index(heap, args[1])?, ops::truth(heap, args.get(2).unwrap_or(Val::None))?);
    if size < 1 {
        return Err(Fault::value_error("n must be at least one"));
    }
    let source = ops::iterate(heap, args[0])?;
    heap.new_object(&BATCHED, Batches { source, size: size as u64, is_strict })
}

fn next_batch(heap: &mut Heap, this: Val) -> Result<Step> {
    let size = heap[state::<Batches>(heap, this)?].size;
    let batch = heap.new_tuple(Seq::with_capacity(&heap.meter, size.min(64))?)?;
    fill_batch(heap, this, batch)
}

fn fill_batch(heap: &mut Heap, this: Val, batch: Val) -> Result<Step> {
    let (Batches { source, size, .. }, items) = (&heap[state(heap, this)?], items_in(batch)?);
    let (source, size) = (*source, *size);
    while (heap[items].len() as u64) < size {
        heap.meter.charge(1)?;
        match if source.is_unbound() { Step::END } else { ops::next(heap, source)? } {
            Step::Value(item) => heap.append(items, item)?,
            pending => {
                return pending.then_either(heap, [this, batch], |heap, [this, batch], item| match item {
                    Ok(item) => {
                        heap.append(items_in(batch)?, item).and_then(|()| fill_batch(heap, this, batch))
                    }
                    Err(_) => end_short_batch(heap, this, batch),
                });
            }
        }
    }
    Ok(batch.into())
}

fn end_short_batch(heap: &mut Heap, this: Val, batch: Val) -> Result<Step> {
    let (batches, is_empty) = (state::<Batches>(heap, this)?, heap[items_in(batch)?].is_empty());
    if !is_empty && !heap[batches].is_strict {
        return Ok(batch.into());
    }
    heap[batches].source = Val::Unbound;
    if is_empty { Ok(Step::END) } else { Err(Fault::value_error("batched(): incomplete batch")) }
}

iterator!(GROUP_BY "groupby", "__new__(iterable, key=)" => new_groups, next_group;);

static GROUP: NativeClass = NativeClass {
    name: "itertools._grouper",
    next: Some(next_in_group),
    is_final: true,
    ..NativeClass::PLAIN
};

struct Groups {
    source: Val,
    key_function: Val,
    /// An item that has been read and not yet given, and its key. Unbound if there is none.
    item: Val,
    key: Val,
    /// The key of the latest group, and the one iterator that may still give items.
    group_key: Val,
    group: Val,
}

struct Group {
    groups: Val,
}

holds!(Groups = 96; source, key_function, item, key, group_key, group);
holds!(Group = 16; groups);

fn new_groups(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (source, key_function) = (ops::iterate(heap, args[0])?, args.given(1).unwrap_or_default());
    let [item, key, group_key, group] = [Val::Unbound; 4];
    heap.new_object(&GROUP_BY, Groups { source, key_function, item, key, group_key, group })
}

/// Reads an item into the groups, and answers with its key.
fn read_ahead(heap: &mut Heap, this: Val) -> Result<Step> {
    let Groups { source, key_function, .. } = heap[state(heap, this)?];
    ops::next(heap, source)?.then(heap, [this, key_function], |heap, [this, key_function], item| {
        let key =
            if key_function.is_unbound() { item.into() } else { ops::call(heap, key_function, &[item])? };
        key.then(heap, [this, item], |heap, [this, item], key| {
            let groups = state::<Groups>(heap, this)?;
            let groups = &mut heap[groups];
            (groups.item, groups.key) = (item, key);
            Ok(key.into())
        })
    })
}

/// The key of the item that has not been given, which is read if need be.
fn pending_key(heap: &mut Heap, this: Val) -> Result<Step> {
    match heap[state::<Groups>(heap, this)?].key {
        Val::Unbound => read_ahead(heap, this),
        key => Ok(key.into()),
    }
}

/// Takes the pending item, if its key is the latest group's.
fn take_if_in_group(heap: &mut Heap, this: Val, key: Val) -> Result<Option<Val>> {
    heap.meter.charge(12)?;
    let groups = state::<Groups>(heap, this)?;
    let Groups { item, group_key, .. } = heap[groups];
    if group_key.is_unbound() || !ops::same(heap, group_key, key)? {
        return Ok(None);
    }
    (heap[groups].item, heap[groups].key) = (Val::Unbound, Val::Unbound);
    Ok(Some(item))
}

fn next_group(heap: &mut Heap, this: Val) -> Result<Step> {
    let groups = state::<Groups>(heap, this)?;
    heap[groups].group = Val::Unbound;
    pending_key(heap, this)?.then(heap, [this], |heap, [this], key| {
        if take_if_in_group(heap, this, key)?.is_some() {
            return Ok(Step::Next(this));
        }
        let (groups, group) =
            (state::<Groups>(heap, this)?, heap.new_object(&GROUP, Group { groups: this })?);
        (heap[groups].group_key, heap[groups].group) = (key, group);
        heap.tuple_of(&[key, group]).map(Step::Value)
    })
}

fn next_in_group(heap: &mut Heap, this: Val) -> Result<Step> {
    let Group { groups } = heap[state(heap, this)?];
    if !heap[state::<Groups>(heap, groups)?].group.is_identical(this) {
        return Ok(Step::END);
    }
    pending_key(heap, groups)?.then(heap, [groups], |heap, [groups], key| {
        Ok(take_if_in_group(heap, groups, key)?.map_or(Step::END, Step::Value))
    })
}

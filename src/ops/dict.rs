//! Dicts, with Python's key equality.

use super::{hash, same};
use crate::fault::Result;
use crate::heap::{Dict, Entry, Heap, Id, Val};

#[inline]
pub(super) fn find(heap: &Heap, dict: &Dict, hash: u64, key: Val) -> Result<Option<usize>> {
    dict.find(&heap.meter, hash, |candidate| same(heap, candidate, key))
}

#[inline]
pub(crate) fn get(heap: &Heap, dict: Id<Dict>, key: Val) -> Result<Option<Val>> {
    let dict = &heap[dict];
    Ok(find(heap, dict, hash(heap, key)?, key)?.map(|position| dict.positions()[position].value))
}

/// An equal key that is already there stays, with the new value.
#[inline]
pub(crate) fn insert(heap: &mut Heap, dict: Id<Dict>, key: Val, value: Val) -> Result<()> {
    insert_entry(heap, dict, Entry { hash: hash(heap, key)?, key, value })
}

#[inline]
fn insert_entry(heap: &mut Heap, dict: Id<Dict>, entry: Entry) -> Result<()> {
    let position = find(heap, &heap[dict], entry.hash, entry.key)?;
    let (dict, meter) = heap.edit(dict);
    match position {
        Some(position) => dict.set_value(position, entry.value),
        None => dict.append(meter, entry)?,
    }
    Ok(())
}

/// Removes a key, and returns its value.
pub(crate) fn remove(heap: &mut Heap, dict: Id<Dict>, key: Val) -> Result<Option<Val>> {
    let position = find(heap, &heap[dict], hash(heap, key)?, key)?;
    let (dict, meter) = heap.edit(dict);
    position.map(|position| Ok(dict.remove(meter, position)?.value)).transpose()
}

pub(crate) fn merge(heap: &mut Heap, dict: Id<Dict>, other: Id<Dict>) -> Result<()> {
    let mut position = 0;
    while let Some(entry) = heap[other].next_entry(&heap.meter, &mut position)? {
        insert_entry(heap, dict, entry)?;
    }
    Ok(())
}

pub(crate) fn copy(heap: &mut Heap, dict: Id<Dict>) -> Result<Id<Dict>> {
    let mut copy = Dict::default();
    heap[dict].entries(&heap.meter)?.try_for_each(|entry| copy.append(&heap.meter, entry))?;
    heap.add(copy)
}

/// `first | second`.
pub(crate) fn union(heap: &mut Heap, first: Id<Dict>, second: Id<Dict>) -> Result<Val> {
    let union = copy(heap, first)?;
    merge(heap, union, second).map(|()| Val::Dict(union))
}

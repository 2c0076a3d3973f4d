//! Dicts, with Python's key equality.

use super::compare::same;
use super::hash::{hash, hashed_at_a_glance};
use super::probe;
use crate::fault::Result;
use crate::heap::{Dict, Entry, Hashed, Heap, Id, Val};

/// The position of a key's entry.
#[inline]
pub(crate) fn find(heap: &mut Heap, dict: Id<Dict>, wanted: Hashed) -> Result<Option<usize>> {
    probe::in_dict(heap, dict, wanted, same)
}

#[inline(always)]
pub(crate) fn hashed(heap: &mut Heap, key: Val) -> Result<Hashed> {
    Ok(Hashed { hash: hash(heap, key)?, key })
}

#[inline(always)]
pub(crate) fn position_of(heap: &mut Heap, dict: Id<Dict>, key: Val) -> Result<Option<usize>> {
    let wanted = hashed(heap, key)?;
    probe::in_dict(heap, dict, wanted, same)
}

#[inline]
pub(crate) fn get(heap: &mut Heap, dict: Id<Dict>, key: Val) -> Result<Option<Val>> {
    Ok(position_of(heap, dict, key)?.map(|position| heap[dict].positions()[position].value))
}

/// For a shortcut: what [`get`] gives, unless finding that could run code.
#[inline(always)]
pub(crate) fn get_at_a_glance(heap: &mut Heap, dict: Id<Dict>, key: Val) -> Option<Option<Val>> {
    let wanted = hashed_at_a_glance(heap, key)?;
    let position = probe::in_dict(heap, dict, wanted, probe::give_up).ok()?;
    Some(position.map(|position| heap[dict].positions()[position].value))
}

/// An equal key that is already there stays, with the new value.
#[inline]
pub(crate) fn insert(heap: &mut Heap, dict: Id<Dict>, key: Val, value: Val) -> Result<()> {
    let hash = hash(heap, key)?;
    insert_entry(heap, dict, Entry { hash, key, value })
}

#[inline]
pub(crate) fn insert_entry(heap: &mut Heap, dict: Id<Dict>, entry: Entry) -> Result<()> {
    let position = probe::in_dict(heap, dict, Hashed { hash: entry.hash, key: entry.key }, same)?;
    let (dict, meter) = heap.edit(dict);
    match position {
        Some(position) => dict.set_value(position, entry.value),
        None => dict.append(meter, entry)?,
    }
    Ok(())
}

/// Removes a key, and returns its value.
pub(crate) fn remove(heap: &mut Heap, dict: Id<Dict>, key: Val) -> Result<Option<Val>> {
    let position = hashed(heap, key).and_then(|wanted| find(heap, dict, wanted))?;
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

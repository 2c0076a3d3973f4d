//! Looking for a key in a dict or a set. Comparing keys can run the program's code, and if that changes the table,
//! the search starts again.

use crate::fault::{Cause, Result};
use crate::heap::{Dict, Hashed, Heap, Id, Probe, Search, Set, SetSearch, Val};

pub(super) type Same = fn(&mut Heap, Val, Val) -> Result<bool>;

/// Tuples up to this long are hashed and compared in one go, if their items are ints and short strings.
pub(super) const SHORT_TUPLE: usize = 16;

/// Whether two keys are equal, for the usual kinds, which run no code.
#[inline(always)]
pub(super) fn at_a_glance(heap: &Heap, candidate: Val, key: Val) -> Option<bool> {
    match (candidate, key) {
        (Val::Tuple(a), Val::Tuple(b)) => tuples_at_a_glance(heap, &heap[a], &heap[b]),
        _ => atoms_at_a_glance(heap, candidate, key),
    }
}

#[inline(always)]
fn atoms_at_a_glance(heap: &Heap, candidate: Val, key: Val) -> Option<bool> {
    match (candidate, key) {
        (Val::Int(a), Val::Int(b)) => Some(a == b),
        (Val::Str(a), Val::Str(b)) if a == b => Some(true),
        (Val::Str(a), Val::Str(b)) if heap.char_count(b) < 64 => {
            heap.meter.charge_later(1);
            Some(heap.str(a) == heap.str(b))
        }
        _ => None,
    }
}

fn tuples_at_a_glance(heap: &Heap, left: &[Val], right: &[Val]) -> Option<bool> {
    if left.len() != right.len() || left.len() > SHORT_TUPLE {
        return None;
    }
    heap.meter.charge_later(1 + left.len() as u64 / 2);
    for (&a, &b) in left.iter().zip(right) {
        if !atoms_at_a_glance(heap, a, b)? {
            return Some(false);
        }
    }
    Some(true)
}

/// Ends a search that may run no code.
#[cold]
pub(super) fn give_up(_: &mut Heap, _: Val, _: Val) -> Result<bool> {
    Err(Cause::Cancelled.into())
}

/// The position of a key's entry.
#[inline(always)]
pub(super) fn in_dict(heap: &mut Heap, dict: Id<Dict>, wanted: Hashed, same: Same) -> Result<Option<usize>> {
    let mut search = Search::new(wanted.hash);
    while let Some((position, candidate)) = heap[dict].candidate(&heap.meter, &mut search)? {
        let is_same = match at_a_glance(heap, candidate, wanted.key) {
            Some(is_same) => is_same,
            None => {
                let (state, is_same) = (heap[dict].state(), same(heap, candidate, wanted.key)?);
                if heap[dict].state() != state {
                    search = Search::new(wanted.hash);
                    continue;
                }
                is_same
            }
        };
        if is_same {
            return Ok(Some(position));
        }
    }
    Ok(None)
}

#[inline(always)]
pub(super) fn in_set(heap: &mut Heap, set: Id<Set>, wanted: Hashed, same: Same) -> Result<Probe> {
    let mut search = SetSearch::new(wanted.hash);
    loop {
        let probe = heap[set].probe(&heap.meter, &mut search)?;
        let Probe::Found(place) = probe else { return Ok(probe) };
        let candidate = heap[set].places()[place].key;
        let is_same = match at_a_glance(heap, candidate, wanted.key) {
            Some(is_same) => is_same,
            None => {
                let (state, is_same) = (heap[set].state(), same(heap, candidate, wanted.key)?);
                if heap[set].state() != state {
                    search = SetSearch::new(wanted.hash);
                    continue;
                }
                is_same
            }
        };
        if is_same {
            return Ok(probe);
        }
    }
}

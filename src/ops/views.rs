//! The keys and items of a dict, used as sets.

use super::set::{self, Algebra, Operand};
use super::{contains, dict, items, length, same};
use crate::fault::Result;
use crate::heap::{Dict, Heap, Id, Set, Val, View};
use crate::lang::CompareOp;

fn is_view(value: Val) -> bool {
    matches!(value, Val::View(View::Keys | View::Items, _))
}

#[inline]
pub(super) fn are_compared_as_sets(left: Val, right: Val) -> bool {
    let is_set_like = |value| is_view(value) || matches!(value, Val::Set(_) | Val::FrozenSet(_));
    (is_view(left) || is_view(right)) && is_set_like(left) && is_set_like(right)
}

pub(super) fn compare(heap: &mut Heap, op: CompareOp, left: Val, right: Val) -> Result<bool> {
    if op == CompareOp::NotEq {
        return compare(heap, CompareOp::Eq, left, right).map(|equal| !equal);
    }
    if !op.holds_for(Some(length(heap, left).cmp(&length(heap, right)))) {
        return Ok(false);
    }
    let is_reversed =
        matches!(op, CompareOp::Gt | CompareOp::GtEq) || (op == CompareOp::Eq && !is_view(left));
    let (small, large) = if is_reversed { (right, left) } else { (left, right) };
    let members = items(heap, small)?;
    for &member in heap[members].iter() {
        if !contains(heap, large, member)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// A set operator with a view on at least one side, and any iterable on the other.
pub(super) fn combine(heap: &mut Heap, op: Algebra, left: Val, right: Val) -> Result<Val> {
    let start = match (op, left, right) {
        (Algebra::Intersection, ..) if is_view(left) => return intersect(heap, left, right),
        (Algebra::Intersection, ..) => return intersect(heap, right, left),
        (Algebra::SymmetricDifference, Val::View(View::Items, a), Val::View(View::Items, b)) => {
            return differing_items(heap, heap[a], heap[b]);
        }
        (_, Val::View(View::Keys, id), _) => Operand::Dict(heap[id]),
        _ => Operand::of(heap, left)?,
    };
    let result = heap.add(set::collect(heap, start)?)?;
    let other = Operand::of(heap, right)?;
    set::update(heap, op, result, other).map(|()| Val::Set(result))
}

fn intersect(heap: &mut Heap, view: Val, other: Val) -> Result<Val> {
    let (view_len, other_len) = (length(heap, view), length(heap, other));
    let is_swapped =
        (matches!(other, Val::Set(_)) && view_len <= other_len) || (is_view(other) && view_len < other_len);
    let (visited, searched) = if is_swapped { (view, other) } else { (other, view) };
    let (candidates, result) = (items(heap, visited)?, heap.add(Set::default())?);
    for position in 0..heap[candidates].len() {
        let candidate = heap[candidates][position];
        if contains(heap, searched, candidate)? {
            set::add(heap, result, candidate)?;
        }
    }
    Ok(Val::Set(result))
}

/// `first.items() ^ second.items()`, in which equal items need not be hashable.
fn differing_items(heap: &mut Heap, first: Id<Dict>, second: Id<Dict>) -> Result<Val> {
    let result = heap.add(Set::default())?;
    for (visited, searched) in [(second, first), (first, second)] {
        let mut position = 0;
        while let Some(entry) = heap[visited].next_entry(&heap.meter, &mut position)? {
            let counterpart = dict::get(heap, searched, entry.key)?;
            if !counterpart.map_or(Ok(false), |value| same(heap, value, entry.value))? {
                let item = heap.tuple_of(&[entry.key, entry.value])?;
                set::add(heap, result, item)?;
            }
        }
    }
    Ok(Val::Set(result))
}

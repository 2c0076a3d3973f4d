//! The `in` operator.

use super::{dict, format, same, set};
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Range, Val, View};

/// `item in container`, for any container but an iterator.
pub(crate) fn contains(heap: &Heap, container: Val, item: Val) -> Result<bool> {
    heap.meter.charge(2)?;
    match container {
        Val::Dict(id) => Ok(dict::get(heap, id, item)?.is_some()),
        Val::Set(id) | Val::FrozenSet(id) => Ok(set::find(heap, id, item)?.is_some()),
        Val::List(id) | Val::Tuple(id) => is_among(heap, heap[id].iter().copied(), item),
        Val::Str(_) | Val::Bytes(_) => format::contains(heap, container, item),
        Val::Range(id) => Ok(range_index(heap, &heap[id], item)?.is_some()),
        Val::View(View::Keys, id) => Ok(dict::get(heap, heap[id], item)?.is_some()),
        Val::View(View::Values, id) => {
            is_among(heap, heap[heap[id]].positions().iter().map(|entry| entry.value), item)
        }
        Val::View(View::Items, id) => match item {
            Val::Tuple(pair) if let [key, value] = heap[pair][..] => {
                dict::get(heap, heap[id], key)?.map_or(Ok(false), |found| same(heap, found, value))
            }
            _ => Ok(false),
        },
        _ => Err(Fault::type_error(format!(
            "argument of type '{}' is not iterable",
            heap.type_name(container)
        ))),
    }
}

fn is_among(heap: &Heap, candidates: impl Iterator<Item = Val>, item: Val) -> Result<bool> {
    position(heap, candidates, item).map(|found| found.is_some())
}

/// The index of the first candidate that is the same as `item`.
pub(crate) fn position(
    heap: &Heap,
    candidates: impl Iterator<Item = Val>,
    item: Val,
) -> Result<Option<usize>> {
    for (index, candidate) in candidates.enumerate() {
        heap.meter.charge(1)?;
        if same(heap, candidate, item)? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

/// Where a range has a number equal to `item`.
pub(crate) fn range_index(heap: &Heap, range: &Range, item: Val) -> Result<Option<i128>> {
    heap.meter.charge(6)?;
    // A float past the ends of i128 saturates to a value that no range reaches.
    let whole = |value: f64| (value.fract() == 0.0).then_some(value as i128);
    let item = match item {
        Val::BigInt(id) => i128::try_from(&heap[id]).ok(),
        Val::Float(value) => whole(value),
        Val::Complex(id) if heap[id].im == 0.0 => whole(heap[id].re),
        _ => item.small_int().map(i128::from),
    };
    Ok(item.and_then(|item| range.index_of(item)))
}

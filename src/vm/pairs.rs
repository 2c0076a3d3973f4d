//! The usual case of `enumerate` and `zip`, which needs no task: every source has its next item at hand.

use crate::fault::Result;
use crate::heap::{Heap, Id, Iter, IterState, Val};
use crate::ops::{self, Next};

/// The iterator's next pair, or `None` if it takes a task to tell.
pub(super) fn next(heap: &mut Heap, iterator: Id<Iter>) -> Result<Option<Val>> {
    match heap[iterator].state {
        IterState::Enumerate { source, count: Val::Int(count) }
            if count < i64::MAX && has_item(heap, source) =>
        {
            // Whatever can run out of memory comes before the first change, so that this can be tried again.
            let pair = heap.tuple_of(&[Val::Int(count); 2])?;
            fill(heap, pair, 1, source)?;
            heap[iterator].state = IterState::Enumerate { source, count: Val::Int(count + 1) };
            Ok(Some(pair))
        }
        IterState::Zip { sources, .. }
            if let [Val::Iterator(first), Val::Iterator(second)] = heap[sources][..]
                && first != second
                && has_item(heap, first)
                && has_item(heap, second)
                && !matches!(heap[second].state, IterState::Str { .. }) =>
        {
            let pair = heap.tuple_of(&[Val::None; 2])?;
            fill(heap, pair, 0, first)?;
            fill(heap, pair, 1, second)?;
            Ok(Some(pair))
        }
        _ => Ok(None),
    }
}

/// Of these kinds, only a str allocates its items.
fn has_item(heap: &Heap, source: Id<Iter>) -> bool {
    match heap[source].state {
        IterState::Seq { seq, next } => (next as usize) < heap[seq].len(),
        IterState::Count { left, .. } => left > 0,
        IterState::Str { start, end, .. } => start < end,
        _ => false,
    }
}

fn fill(heap: &mut Heap, pair: Val, index: usize, source: Id<Iter>) -> Result<()> {
    if let (Val::Tuple(items), Next::Item(item)) = (pair, ops::advance(heap, source)?) {
        heap[items][index] = item;
    }
    Ok(())
}

//! Iterators over containers. Those that depend on calls or on other iterators are advanced by the VM.

use super::length;
use crate::fault::{Cause, Fault, Result};
use crate::heap::{Dict, Entry, Heap, Id, Iter, IterState, Range, Seq, Val, View};
use crate::lang::{Exception, Type};

pub(crate) enum Next {
    Item(Val),
    Exhausted,
    /// Only the VM can tell.
    Lazy,
}

pub(crate) fn is_iterable(value: Val) -> bool {
    matches!(
        value,
        Val::Str(_)
            | Val::Bytes(_)
            | Val::List(_)
            | Val::Tuple(_)
            | Val::Dict(_)
            | Val::Set(_)
            | Val::FrozenSet(_)
            | Val::Range(_)
            | Val::View(..)
            | Val::Iterator(_)
    )
}

/// `iter(value)`.
pub(crate) fn iterate(heap: &mut Heap, value: Val) -> Result<Id<Iter>> {
    let (class, state) = match value {
        Val::Iterator(id) => return Ok(id),
        Val::List(seq) => (Type::ListIterator, IterState::Seq { seq, next: 0 }),
        Val::Tuple(seq) => (Type::TupleIterator, IterState::Seq { seq, next: 0 }),
        Val::Set(set) | Val::FrozenSet(set) => {
            (Type::SetIterator, IterState::Set { set, position: 0, size: heap[set].len() as u32 })
        }
        _ => over_either_way(heap, value, false)?.ok_or_else(|| {
            Fault::type_error(format!("'{}' object is not iterable", heap.type_name(value)))
        })?,
    };
    heap.add(Iter { class, state })
}

/// `reversed(value)`.
pub(crate) fn reversed(heap: &mut Heap, value: Val) -> Result<Id<Iter>> {
    let (class, state) = match value {
        Val::List(seq) => {
            (Type::ListReverseIterator, IterState::ReversedSeq { seq, left: heap[seq].len() as u32 })
        }
        Val::Tuple(seq) => (Type::Reversed, IterState::ReversedSeq { seq, left: heap[seq].len() as u32 }),
        _ => over_either_way(heap, value, true)?.ok_or_else(|| {
            Fault::type_error(format!("'{}' object is not reversible", heap.type_name(value)))
        })?,
    };
    heap.add(Iter { class, state })
}

fn over_either_way(heap: &mut Heap, value: Val, reversed: bool) -> Result<Option<(Type, IterState)>> {
    let unless_reversed = |class| if reversed { Type::Reversed } else { class };
    Ok(Some(match value {
        Val::Range(id) => (Type::RangeIterator, over_range(heap, id, reversed)?),
        Val::Str(text) => {
            let class = if heap.is_ascii(text) { Type::StrAsciiIterator } else { Type::StrIterator };
            (
                unless_reversed(class),
                IterState::Str { text, start: 0, end: heap.str(text).len() as u32, reversed },
            )
        }
        Val::Bytes(bytes) => {
            let state = IterState::Bytes { bytes, start: 0, end: heap[bytes].len() as u32, reversed };
            (unless_reversed(Type::BytesIterator), state)
        }
        Val::Dict(dict) => over_dict(heap, dict, View::Keys, reversed),
        Val::View(view, id) => over_dict(heap, heap[id], view, reversed),
        _ => return Ok(None),
    }))
}

fn over_range(heap: &mut Heap, id: Id<Range>, reversed: bool) -> Result<IterState> {
    let (forward, len) = (heap[id], heap[id].len());
    let range = if reversed {
        Range { start: forward.item(len - 1), stop: forward.start - forward.step, step: -forward.step }
    } else {
        forward
    };
    Ok(match (i64::try_from(range.start), i64::try_from(range.stop), i64::try_from(range.step)) {
        (Ok(next), Ok(_), Ok(step)) => IterState::Count { next, step, left: len as u64 },
        _ => IterState::Range { range: heap.add(range)?, seen: 0 },
    })
}

fn over_dict(heap: &Heap, dict: Id<Dict>, view: View, reversed: bool) -> (Type, IterState) {
    let class = match (view, reversed) {
        (View::Keys, false) => Type::DictKeyIterator,
        (View::Values, false) => Type::DictValueIterator,
        (View::Items, false) => Type::DictItemIterator,
        (View::Keys, true) => Type::DictReverseKeyIterator,
        (View::Values, true) => Type::DictReverseValueIterator,
        (View::Items, true) => Type::DictReverseItemIterator,
    };
    let size = heap[dict].len() as u32;
    let position = if reversed { heap[dict].positions().len() as u32 } else { 0 };
    (class, IterState::Dict { dict, view, position, size, left: size, reversed })
}

/// `next(iterator)`. If it fails, the iterator has not moved.
pub(crate) fn advance(heap: &mut Heap, iterator: Id<Iter>) -> Result<Next> {
    heap.meter.charge(2)?;
    let mut state = heap[iterator].state;
    let item = match &mut state {
        IterState::Finished | IterState::Gathered { .. } => None,
        IterState::Seq { seq, next } => heap[*seq].get(*next as usize).copied().inspect(|_| *next += 1),
        IterState::ReversedSeq { seq, left } => left
            .checked_sub(1)
            .and_then(|last| heap[*seq].get(last as usize).copied())
            .inspect(|_| *left -= 1),
        IterState::Count { next, step, left } => (*left > 0).then(|| {
            *left -= 1;
            Val::Int(std::mem::replace(next, next.wrapping_add(*step)))
        }),
        IterState::Range { range, seen } => {
            let (range, index) = (heap[*range], i128::from(*seen));
            *seen += 1;
            heap.meter.charge(16)?;
            (index < range.len()).then(|| heap.new_i128(range.item(index))).transpose()?
        }
        IterState::Str { text, start, end, reversed } => {
            let mut rest = heap.str(*text)[*start as usize..*end as usize].chars();
            let c = if *reversed { rest.next_back() } else { rest.next() };
            let width = c.map_or(0, char::len_utf8) as u32;
            if *reversed {
                *end -= width
            } else {
                *start += width
            }
            heap.meter.charge(2)?;
            c.map(|c| heap.new_char(c)).transpose()?
        }
        IterState::Bytes { bytes, start, end, reversed } => (start < end).then(|| {
            if *reversed {
                *end -= 1
            } else {
                *start += 1
            }
            Val::Int(heap[*bytes][if *reversed { *end } else { *start - 1 } as usize].into())
        }),
        IterState::Dict { dict, view, position, size, left, reversed } => {
            if heap[*dict].len() != *size as usize {
                *size = u32::MAX;
                return Err(resized(heap, iterator, state, "dictionary changed size during iteration"));
            }
            let entry = next_entry(heap, *dict, position, *reversed)?;
            if entry.is_some() && !*reversed {
                *left =
                    left.checked_sub(1).ok_or_else(|| changed("dictionary keys changed during iteration"))?;
            }
            entry.map(|entry| part_of(heap, entry, *view)).transpose()?
        }
        IterState::Set { set, position, size } => {
            if heap[*set].len() != *size as usize {
                *size = u32::MAX;
                return Err(resized(heap, iterator, state, "Set changed size during iteration"));
            }
            let mut place = *position as usize;
            let member = heap[*set].next_member(&heap.meter, &mut place)?;
            *position = place as u32;
            member.map(|member| member.key)
        }
        IterState::Enumerate { .. }
        | IterState::Zip { .. }
        | IterState::Map { .. }
        | IterState::Filter { .. }
        | IterState::Calls { .. }
        | IterState::Generator { .. } => return Ok(Next::Lazy),
    };
    heap[iterator].state = if item.is_some() { state } else { IterState::Finished };
    Ok(item.map_or(Next::Exhausted, Next::Item))
}

fn next_entry(heap: &Heap, dict: Id<Dict>, position: &mut u32, reversed: bool) -> Result<Option<Entry>> {
    let entries = heap[dict].positions();
    loop {
        heap.meter.charge(1)?;
        let place = if reversed { position.wrapping_sub(1) } else { *position };
        let Some(&entry) = entries.get(place as usize) else { return Ok(None) };
        *position = if reversed { place } else { place + 1 };
        if !entry.key.is_unbound() {
            return Ok(Some(entry));
        }
    }
}

fn part_of(heap: &mut Heap, entry: Entry, view: View) -> Result<Val> {
    match view {
        View::Keys => Ok(entry.key),
        View::Values => Ok(entry.value),
        View::Items => heap.tuple_of(&[entry.key, entry.value]),
    }
}

/// As in CPython, the iterator keeps a size that no container has, so that it fails from now on.
fn resized(heap: &mut Heap, iterator: Id<Iter>, spoiled: IterState, message: &str) -> Fault {
    heap[iterator].state = spoiled;
    changed(message)
}

fn changed(message: &str) -> Fault {
    Fault::raise(Exception::RuntimeError, message)
}

/// Every item of an iterable. For a list or a tuple these are its own items, so do not change them.
///
/// Call it before changing anything: for a lazy iterator it fails with `Cause::Drain`, and the VM tries again.
pub(crate) fn items(heap: &mut Heap, iterable: Val) -> Result<Id<Seq>> {
    match iterable {
        Val::List(seq) | Val::Tuple(seq) => return Ok(seq),
        Val::Iterator(iterator) => heap.remember(iterator)?,
        _ => {}
    }
    let len = length(heap, iterable).unwrap_or(0);
    let len =
        i64::try_from(len).map_err(|_| Fault::overflow("Python int too large to convert to C ssize_t"))?;
    let iterator = iterate(heap, iterable)?;
    if let IterState::Gathered { seq, .. } = heap[iterator].state {
        heap[iterator].state = IterState::Finished;
        return Ok(seq);
    }
    let mut items = Seq::with_capacity(&heap.meter, len as u64)?;
    if let (Val::Range(_), IterState::Count { next, step, .. }) = (iterable, heap[iterator].state) {
        heap.meter.charge(2 * len as u64)?;
        (0..len).try_for_each(|index| {
            items.push(&heap.meter, Val::Int(next.wrapping_add(index.wrapping_mul(step))))
        })?;
        return heap.add(items);
    }
    loop {
        heap.meter.charge(1)?;
        match advance(heap, iterator)? {
            Next::Item(item) => items.push(&heap.meter, item)?,
            Next::Exhausted => return heap.add(items),
            Next::Lazy => return Err(Cause::Drain(iterator.slot()).into()),
        }
    }
}

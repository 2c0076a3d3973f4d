//! Iterators: making them, and advancing them.

use super::protocols::length;
use super::special::{Handler, MAX_SHORTCUTS, call_special, handler, invoke, settle, special};
use crate::buffer::weighs;
use crate::fault::{Fault, Result};
use crate::heap::{
    Dict, Entry, Heap, Id, Iter, IterState, LoopState, Marker, NativeClass, Object, Part, Reply, Step, Task,
    Val, Want, classes,
};
use crate::lang::{Exception, Special};

/// A loop that has allocated this much stops for the VM, which may collect.
pub(super) const BYTES_BETWEEN_STOPS: u64 = 128 << 10;

pub(crate) fn is_iterable(heap: &mut Heap, value: Val) -> Result<bool> {
    Ok(match value {
        Val::Str(_)
        | Val::Bytes(_)
        | Val::List(_)
        | Val::Tuple(_)
        | Val::Dict(_)
        | Val::Set(_)
        | Val::FrozenSet(_) => true,
        Val::Iterator(_) | Val::Generator(_) => true,
        Val::Object(id) if heap[id].class.next.is_some() => true,
        _ => {
            value.has_protocol()
                && (special(heap, value, Special::Iter)?.is_some()
                    || special(heap, value, Special::GetItem)?.is_some())
        }
    })
}

pub(crate) fn is_iterator(heap: &mut Heap, value: Val) -> Result<bool> {
    Ok(matches!(value, Val::Iterator(_) | Val::Generator(_))
        || (value.has_protocol() && special(heap, value, Special::Next)?.is_some()))
}

fn is_not(heap: &Heap, value: Val, what: &str) -> Fault {
    Fault::type_error(format!("'{}' object is not {what}", heap.type_name(value)))
}

/// `iter(value)`.
pub(crate) fn iterate(heap: &mut Heap, value: Val) -> Result<Val> {
    let plain = match value {
        Val::Object(id) if heap[id].class.next.is_some() => return Ok(value),
        _ => match handler(heap, value, Special::Iter)? {
            Handler::Inline(plain) => plain,
            Handler::Missing if special(heap, value, Special::GetItem)?.is_some() => {
                return heap.new_object(&INDEXER, Indexer { sequence: value, next: 0, step: 1 });
            }
            Handler::Missing | Handler::Method(Val::None) => value,
            Handler::Method(method) => {
                let iterator = invoke(heap, method, value, &[]).and_then(|step| settle(heap, step))?;
                if is_iterator(heap, iterator)? {
                    return Ok(iterator);
                }
                return Err(Fault::type_error(format!(
                    "iter() returned non-iterator of type '{}'",
                    heap.type_name(iterator)
                )));
            }
        },
    };
    match plain {
        Val::Iterator(_) | Val::Generator(_) => Ok(plain),
        Val::List(seq) => heap.new_iterator(&classes::LIST_ITERATOR, IterState::Seq { seq, next: 0 }),
        Val::Tuple(seq) => heap.new_iterator(&classes::TUPLE_ITERATOR, IterState::Seq { seq, next: 0 }),
        Val::Set(set) | Val::FrozenSet(set) => heap.new_iterator(
            &classes::SET_ITERATOR,
            IterState::Set { set, position: 0, size: heap[set].len() as u32 },
        ),
        _ => over_either_way(heap, plain, false)?.ok_or_else(|| is_not(heap, value, "iterable")),
    }
}

/// `reversed(value)`.
pub(crate) fn reversed(heap: &mut Heap, value: Val) -> Result<Val> {
    let plain = match handler(heap, value, Special::Reversed)? {
        Handler::Inline(plain) => plain,
        Handler::Missing
            if (matches!(value, Val::Instance(_)) || special(heap, value, Special::Len)?.is_some())
                && special(heap, value, Special::GetItem)?.is_some() =>
        {
            let len = length(heap, value)?.ok_or_else(|| {
                Fault::type_error(format!("object of type '{}' has no len()", heap.type_name(value)))
            })?;
            return heap
                .new_object(&BACKWARD_INDEXER, Indexer { sequence: value, next: len as i64 - 1, step: -1 });
        }
        Handler::Missing | Handler::Method(Val::None) => value,
        Handler::Method(method) => {
            return invoke(heap, method, value, &[]).and_then(|step| settle(heap, step));
        }
    };
    let (class, seq) = match plain {
        Val::List(seq) => (&classes::LIST_REVERSE_ITERATOR, seq),
        Val::Tuple(seq) => (&classes::REVERSED, seq),
        _ => return over_either_way(heap, plain, true)?.ok_or_else(|| is_not(heap, value, "reversible")),
    };
    heap.new_iterator(class, IterState::ReversedSeq { seq, left: heap[seq].len() as u32 })
}

fn over_either_way(heap: &mut Heap, value: Val, reversed: bool) -> Result<Option<Val>> {
    let (class, state) = match value {
        Val::Str(text) => (
            if heap.is_ascii(text) { &classes::STR_ASCII_ITERATOR } else { &classes::STR_ITERATOR },
            IterState::Str { text, start: 0, end: heap.str(text).len() as u32, reversed },
        ),
        Val::Bytes(bytes) => (
            &classes::BYTES_ITERATOR,
            IterState::Bytes { bytes, start: 0, end: heap[bytes].len() as u32, reversed },
        ),
        Val::Dict(dict) => return iterate_dict(heap, dict, Part::Keys, reversed).map(Some),
        _ => return Ok(None),
    };
    heap.new_iterator(if reversed { &classes::REVERSED } else { class }, state).map(Some)
}

pub(crate) fn iterate_dict(heap: &mut Heap, dict: Id<Dict>, part: Part, reversed: bool) -> Result<Val> {
    let class = match (part, reversed) {
        (Part::Keys, false) => &classes::DICT_KEY_ITERATOR,
        (Part::Values, false) => &classes::DICT_VALUE_ITERATOR,
        (Part::Items, false) => &classes::DICT_ITEM_ITERATOR,
        (Part::Keys, true) => &classes::DICT_REVERSE_KEY_ITERATOR,
        (Part::Values, true) => &classes::DICT_REVERSE_VALUE_ITERATOR,
        (Part::Items, true) => &classes::DICT_REVERSE_ITEM_ITERATOR,
    };
    let size = heap[dict].len() as u32;
    let position = if reversed { heap[dict].positions().len() as u32 } else { 0 };
    heap.new_iterator(class, IterState::Dict { dict, part, position, size, left: size, reversed })
}

/// The state of a loop over a range.
#[inline]
pub(crate) fn counting(start: i64, stop: i64, step: i64) -> LoopState {
    let left = match step {
        _ if start == stop || (start < stop) != (step > 0) => 0,
        1 | -1 => start.abs_diff(stop),
        _ => (start.abs_diff(stop) - 1) / step.unsigned_abs() + 1,
    };
    [start, left as i64, step].map(Val::Int)
}

/// An iterator's next item.
pub(crate) fn next(heap: &mut Heap, iterator: Val) -> Result<Step> {
    match iterator {
        Val::Iterator(id) => match advance_inline(heap, id) {
            Some(item) => heap.meter.charge(1).map(|()| item),
            None => advance(heap, id),
        }
        .map(|item| item.map_or(Step::END, Step::Value)),
        _ if heap.shortcuts >= MAX_SHORTCUTS || matches!(iterator, Val::Generator(_)) => {
            Ok(Step::Next(iterator))
        }
        _ => {
            heap.shortcuts += 1;
            let step = pull(heap, iterator);
            heap.shortcuts -= 1;
            step
        }
    }
}

/// The same, with no call for an item of a list or a range.
#[inline(always)]
pub(super) fn next_inline(heap: &mut Heap, iterator: Val) -> Result<Step> {
    match iterator {
        Val::Iterator(id) if let Some(item) = advance_inline(heap, id) => {
            heap.meter.charge(1).map(|()| item.map_or(Step::END, Step::Value))
        }
        _ => next(heap, iterator),
    }
}

/// The next item of a core iterator or its end, if that needs no allocation.
#[inline(always)]
pub(crate) fn advance_inline(heap: &mut Heap, iterator: Id<Iter>) -> Option<Option<Val>> {
    // Each kind has a test of its own, which is quicker than a jump through a table.
    let state = &mut heap[iterator].state;
    if let IterState::Count { next, step, left } = state {
        let Some(rest) = left.checked_sub(1) else { return Some(None) };
        *left = rest;
        Some(Some(Val::Int(std::mem::replace(next, next.wrapping_add(*step)))))
    } else if let IterState::Seq { seq, next } = state {
        let (seq, index) = (*seq, std::mem::replace(next, *next + 1));
        let item = heap[seq].get(index as usize).copied();
        if item.is_none() {
            heap[iterator].state = IterState::Finished;
        }
        Some(item)
    } else {
        next_at_hand(heap, iterator).map(Some)
    }
}

/// The next character of a string, or key or value of a dict, unless anything is unusual.
#[inline(never)]
fn next_at_hand(heap: &mut Heap, iterator: Id<Iter>) -> Option<Val> {
    let item = match heap[iterator].state {
        IterState::Str { text, start, end, reversed: false } if start < end => {
            Val::Str(heap.known_char(text, start as usize)?)
        }
        IterState::Dict { part: Part::Keys, .. } => next_entry_at_hand(heap, iterator)?.key,
        IterState::Dict { part: Part::Values, .. } => next_entry_at_hand(heap, iterator)?.value,
        _ => return None,
    };
    if let IterState::Str { start, .. } = &mut heap[iterator].state {
        *start += 1;
    }
    heap.meter.charge_later(1);
    Some(item)
}

#[inline(always)]
fn next_entry_at_hand(heap: &mut Heap, iterator: Id<Iter>) -> Option<Entry> {
    let IterState::Dict { dict, position, size, left: 1.., reversed: false, .. } = heap[iterator].state
    else {
        return None;
    };
    let entry = *heap[dict].positions().get(position as usize)?;
    if heap[dict].len() != size as usize || entry.key.is_unbound() {
        return None;
    }
    if let IterState::Dict { position, left, .. } = &mut heap[iterator].state {
        (*position, *left) = (*position + 1, *left - 1);
    }
    Some(entry)
}

/// The next pair or the end, if the iterator can give that without making a tuple.
#[inline]
pub(crate) fn advance_pair(heap: &mut Heap, iterator: Val) -> Result<Option<Option<[Val; 2]>>> {
    match iterator {
        Val::Object(id)
            if let Some(mut halves) = heap[id].class.halves.and_then(|halves| halves(heap, iterator)) =>
        {
            heap.meter.charge(2)?;
            for half in &mut halves {
                let Val::Iterator(source) = *half else { continue };
                match advance_inline(heap, source).map_or_else(|| advance(heap, source), Ok)? {
                    Some(item) => *half = item,
                    None => return Ok(Some(None)),
                }
            }
            Ok(Some(Some(halves)))
        }
        Val::Iterator(id) if matches!(heap[id].state, IterState::Dict { part: Part::Items, .. }) => {
            Ok(next_entry_at_hand(heap, id).map(|entry| Some([entry.key, entry.value])))
        }
        _ => Ok(None),
    }
}

/// An iterator's next item, for a native that waits for it.
pub(crate) fn next_now(heap: &mut Heap, iterator: Val) -> Result<Option<Val>> {
    let reply = match next(heap, iterator)? {
        Step::Value(item) => Reply::Value(item),
        Step::Exhausted(returned) => Reply::Exhausted(returned),
        pending => (heap.registry.reenter)(heap, pending)?,
    };
    Ok(if let Reply::Value(item) = reply { Some(item) } else { None })
}

/// Asks an iterator that is neither a generator nor a core one, and again while it only skips items.
pub(crate) fn skip_ahead(heap: &mut Heap, iterator: Val) -> Result<Step> {
    let stop_at = heap.meter.held() + BYTES_BETWEEN_STOPS;
    loop {
        match pull(heap, iterator)? {
            Step::Next(again) if again.is_identical(iterator) && heap.meter.held() <= stop_at => {
                heap.meter.charge(2)?;
            }
            step => return Ok(step),
        }
    }
}

#[inline(always)]
fn pull(heap: &mut Heap, iterator: Val) -> Result<Step> {
    heap.meter.charge(4)?;
    let step = match iterator {
        Val::Object(id) if let Some(next) = heap[id].class.next => next(heap, iterator),
        _ => call_special(heap, iterator, Special::Next, &[])
            .and_then(|step| step.ok_or_else(|| is_not(heap, iterator, "an iterator"))),
    };
    match step {
        Ok(Step::Value(item)) => Ok(Step::Value(item)),
        Ok(Step::Exhausted(returned)) => Ok(Step::Exhausted(returned)),
        _ => until_stopped(heap, step),
    }
}

/// As in CPython, any `StopIteration` from inside an iterator is its end.
#[inline(never)]
pub(crate) fn until_stopped(heap: &mut Heap, step: Result<Step>) -> Result<Step> {
    match step {
        Ok(task @ Step::Task(_)) => Ok(guarded(task)),
        Ok(step) => Ok(step),
        Err(fault) => end_on_stop(heap, fault),
    }
}

/// A task that waits for an iterator's step, and ends the iteration if that raises `StopIteration`.
pub(crate) fn guarded(step: Step) -> Step {
    Step::task(StopGuard(Some(step)))
}

struct StopGuard(Option<Step>);

impl Task for StopGuard {
    fn resume(&mut self, _: &mut Heap, reply: Reply) -> Result<Want<'_>> {
        Ok(self.0.take().map_or_else(|| Want::Finish(reply.into_step()), Want::Await))
    }

    fn trace(&self, marker: &mut Marker) {
        self.0.iter().for_each(|step| step.trace(marker));
    }

    fn recover(&mut self, heap: &mut Heap, fault: Fault) -> Result<Step> {
        end_on_stop(heap, fault)
    }

    fn is_stop_guard(&self) -> bool {
        true
    }
}

fn end_on_stop(heap: &mut Heap, fault: Fault) -> Result<Step> {
    if !heap.is_raised(&fault, Exception::StopIteration) {
        return Err(fault);
    }
    let stop = heap.catch(fault)?;
    Ok(Step::Exhausted(heap[heap[stop].args].first().copied().unwrap_or(Val::None)))
}

static INDEXER: NativeClass =
    NativeClass { name: "iterator", next: Some(next_by_index), is_final: true, ..NativeClass::PLAIN };
static BACKWARD_INDEXER: NativeClass = NativeClass {
    name: "reversed",
    bases: &[&classes::REVERSED],
    next: Some(next_by_index),
    ..NativeClass::PLAIN
};

/// Iterates over what has only `__getitem__`. It is over once `next` is negative.
struct Indexer {
    sequence: Val,
    next: i64,
    step: i64,
}

weighs!(Indexer = 32);

impl Object for Indexer {
    fn trace(&self, marker: &mut Marker) {
        marker.mark(self.sequence);
    }
}

fn next_by_index(heap: &mut Heap, iterator: Val) -> Result<Step> {
    let Some(this) = heap.downcast::<Indexer>(iterator).filter(|&this| heap[this].next >= 0) else {
        return Ok(Step::END);
    };
    let Indexer { sequence, next, step } = heap[this];
    heap[this].next += step;
    let end = |heap: &mut Heap, [iterator]: [Val; 1], fault| {
        if !heap.is_raised(&fault, Exception::IndexError) && !heap.is_raised(&fault, Exception::StopIteration)
        {
            return Err(fault);
        }
        heap.downcast::<Indexer>(iterator).into_iter().for_each(|this| heap[this].next = -1);
        Ok(Step::END)
    };
    match call_special(heap, sequence, Special::GetItem, &[Val::Int(next)]) {
        Ok(step) => Ok(step.unwrap_or(Step::END).or_else([iterator], end)),
        Err(fault) => end(heap, [iterator], fault),
    }
}

/// The next item of a core iterator.
pub(crate) fn advance(heap: &mut Heap, iterator: Id<Iter>) -> Result<Option<Val>> {
    heap.meter.charge(1)?;
    let mut state = heap[iterator].state;
    let item = match &mut state {
        IterState::Finished => None,
        IterState::Seq { seq, next } => heap[*seq].get(*next as usize).copied().inspect(|_| *next += 1),
        IterState::ReversedSeq { seq, left } => left
            .checked_sub(1)
            .and_then(|last| heap[*seq].get(last as usize).copied())
            .inspect(|_| *left -= 1),
        IterState::Count { next, step, left } => (*left > 0).then(|| {
            *left -= 1;
            Val::Int(std::mem::replace(next, next.wrapping_add(*step)))
        }),
        IterState::Str { text, start, end, reversed } => {
            let mut rest = heap.str(*text)[*start as usize..*end as usize].chars();
            let c = if *reversed { rest.next_back() } else { rest.next() };
            let width = c.map_or(0, char::len_utf8) as u32;
            if *reversed {
                *end -= width
            } else {
                *start += width
            }
            heap.meter.charge(1)?;
            c.map(|c| heap.new_char(c)).transpose()?
        }
        // A bytearray can have shrunk.
        IterState::Bytes { bytes, start, end, reversed } => {
            let index = if *reversed { end.wrapping_sub(1) } else { *start };
            let byte = heap[*bytes].get(index as usize).filter(|_| start < end);
            match byte {
                None => *end = 0,
                Some(_) if *reversed => *end -= 1,
                Some(_) => *start += 1,
            }
            byte.map(|&byte| Val::Int(byte.into()))
        }
        IterState::Dict { dict, part, position, size, left, reversed } => {
            if heap[*dict].len() != *size as usize {
                *size = u32::MAX;
                return Err(resized(heap, iterator, state, "dictionary changed size during iteration"));
            }
            let entry = next_entry(heap, *dict, position, *reversed)?;
            if entry.is_some() && !*reversed {
                *left =
                    left.checked_sub(1).ok_or_else(|| changed("dictionary keys changed during iteration"))?;
            }
            entry.map(|entry| part_of(heap, entry, *part)).transpose()?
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
    };
    heap[iterator].state = if item.is_some() { state } else { IterState::Finished };
    Ok(item)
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

fn part_of(heap: &mut Heap, entry: Entry, part: Part) -> Result<Val> {
    match part {
        Part::Keys => Ok(entry.key),
        Part::Values => Ok(entry.value),
        Part::Items => heap.tuple_of(&[entry.key, entry.value]),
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

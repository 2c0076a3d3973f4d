//! Iterating over a deque, searching it, comparing it and printing it.

use std::ops::Range;

use super::ring::{Ring, Side};
use super::{clamp, snapshot};
use crate::fault::{Fault, Result};
use crate::heap::{Args, Handle, Heap, NativeClass, Step, Val, natives};
use crate::lang::{CompareOp, Exception};
use crate::library::modules::holding::{class_name, holds, state};
use crate::ops;

static FORWARD: NativeClass = NativeClass {
    name: "collections._deque_iterator",
    tables: &[natives![of &FORWARD; method "__length_hint__()" => items_left;]],
    next: Some(next),
    is_final: true,
    ..NativeClass::PLAIN
};

static BACKWARD: NativeClass = NativeClass {
    name: "collections._deque_reverse_iterator",
    tables: &[natives![of &BACKWARD; method "__length_hint__()" => items_left;]],
    next: Some(next),
    is_final: true,
    ..NativeClass::PLAIN
};

struct Walk {
    deque: Val,
    version: u64,
    left: usize,
    from: Side,
}

holds!(Walk = 40; deque);

pub(super) fn walk(heap: &mut Heap, deque: Val, from: Side) -> Result<Val> {
    let ring = &heap[state::<Ring>(heap, deque)?];
    let walk = Walk { deque, version: ring.version, left: ring.items.len(), from };
    heap.new_object(if from == Side::Left { &FORWARD } else { &BACKWARD }, walk)
}

fn items_left(heap: &mut Heap, args: &Args) -> Result<Val> {
    Ok(Val::count(heap[args.object::<Walk>(heap)?].left))
}

fn next(heap: &mut Heap, this: Val) -> Result<Step> {
    heap.meter.charge(2)?;
    let walk = state::<Walk>(heap, this)?;
    let Walk { deque, version, left, from } = heap[walk];
    let ring = &heap[state::<Ring>(heap, deque)?];
    if ring.version != version && (left > 0 || from == Side::Left) {
        heap[walk].left = 0;
        return Err(mutated(Exception::RuntimeError));
    } else if left == 0 {
        return Ok(Step::END);
    }
    let item = ring.items[if from == Side::Left { ring.items.len() - left } else { left - 1 }];
    heap[walk].left -= 1;
    Ok(item.into())
}

fn mutated(class: Exception) -> Fault {
    Fault::raise(class, "deque mutated during iteration")
}

/// The first index in `among` whose item is `wanted`. A comparison that changes the deque raises `on_change`.
pub(super) fn find(
    heap: &mut Heap,
    deque: Handle<Ring>,
    among: Range<usize>,
    wanted: Val,
    on_change: Exception,
) -> Result<Option<usize>> {
    let version = heap[deque].version;
    for index in among {
        heap.meter.charge(2)?;
        let Some(&item) = heap[deque].items.get(index) else { break };
        let is_wanted = ops::same(heap, item, wanted)?;
        if heap[deque].version != version {
            return Err(mutated(on_change));
        } else if is_wanted {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

pub(super) fn not_found(heap: &mut Heap, wanted: Val) -> Result<Fault> {
    Ok(Fault::value_error(format!("{} is not in deque", &*ops::repr(heap, wanted)?)))
}

pub(super) fn contains(heap: &mut Heap, args: &Args) -> Result<bool> {
    Ok(find(heap, args.object(heap)?, 0..usize::MAX, args[0], Exception::RuntimeError)?.is_some())
}

pub(super) fn count(heap: &mut Heap, args: &Args) -> Result<i64> {
    let (deque, mut start, mut count) = (args.object(heap)?, 0, 0);
    while let Some(index) = find(heap, deque, start..usize::MAX, args[0], Exception::RuntimeError)? {
        (start, count) = (index + 1, count + 1);
    }
    Ok(count)
}

pub(super) fn index(heap: &mut Heap, args: &Args) -> Result<Val> {
    let deque = args.object::<Ring>(heap)?;
    let bound = |index, default| match args.get(index) {
        None => Ok(default),
        Some(bound) if bound.is_int() => {
            Ok(clamp(ops::slice_bound(heap, bound)?.unwrap_or(0), heap[deque].items.len()))
        }
        Some(_) => Err(Fault::type_error("slice indices must be integers or have an __index__ method")),
    };
    match find(heap, deque, bound(1, 0)?..bound(2, usize::MAX)?, args[0], Exception::RuntimeError)? {
        Some(index) => Ok(Val::count(index)),
        None => Err(not_found(heap, args[0])?),
    }
}

pub(super) fn compare(heap: &mut Heap, args: &Args, op: CompareOp) -> Result<Val> {
    let Some(other) = heap.downcast::<Ring>(args[0]) else { return Ok(Val::NotImplemented) };
    let own = args.object::<Ring>(heap)?;
    let by_length = heap[own].items.len().cmp(&heap[other].items.len());
    if matches!(op, CompareOp::Eq | CompareOp::NotEq)
        && (by_length.is_ne() || args.this.is_identical(other.value()))
    {
        return Ok(Val::bool(op.holds_for(Some(by_length))));
    }
    let versions = |heap: &Heap| [heap[own].version, heap[other].version];
    let (before, mut index) = (versions(heap), 0);
    heap.nested(|heap| {
        while let Some((&left, &right)) = heap[own].items.get(index).zip(heap[other].items.get(index)) {
            heap.meter.charge(3)?;
            if !ops::same(heap, left, right)? {
                return Ok(Val::bool(
                    op != CompareOp::Eq && (op == CompareOp::NotEq || ops::holds(heap, op, left, right)?),
                ));
            } else if versions(heap) != before {
                return Err(mutated(Exception::RuntimeError));
            }
            index += 1;
        }
        Ok(Val::bool(op.holds_for(Some(by_length))))
    })
}

pub(super) fn repr(heap: &mut Heap, args: &Args) -> Result<Val> {
    let deque = args.object::<Ring>(heap)?;
    ops::guarded_repr(heap, args.this, "[...]", |heap, out| {
        let items = heap.new_list(snapshot(heap, deque)?)?;
        out.push_str(&heap.meter, &class_name(heap, args.receiver)?)?;
        out.push(&heap.meter, '(')?;
        ops::push_repr(heap, out, items)?;
        out.push_str(
            &heap.meter,
            &heap[deque].max_len.map_or_else(|| ")".to_owned(), |len| format!(", maxlen={len})")),
        )
    })
}

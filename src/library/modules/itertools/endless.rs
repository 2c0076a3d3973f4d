//! `count`, `cycle` and `repeat`.

use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, Seq, Step, Val};
use crate::lang::{BinaryOp, Special};
use crate::library::modules::holding::{call_repr, class_name, holds, items_in, state};
use crate::ops;

iterator!(COUNT "count", "__new__(start=, step=)" => new_count, next_count;
    method "__repr__()" => count_repr;
);

struct Count {
    next: Val,
    step: Val,
}

holds!(Count = 32; next, step);

fn new_count(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (start, step) = (args.get(0).unwrap_or(Val::Int(0)), args.get(1).unwrap_or(Val::Int(1)));
    if !is_number(heap, start)? || !is_number(heap, step)? {
        return Err(Fault::type_error("a number is required"));
    }
    let next = heap.plain(start).small_int().filter(|_| is_one(heap, step)).map_or(start, Val::Int);
    heap.new_object(&COUNT, Count { next, step })
}

fn is_number(heap: &mut Heap, value: Val) -> Result<bool> {
    let mut is_number = heap.plain(value).is_number();
    for method in [Special::Index, Special::Int, Special::Float] {
        is_number = is_number || ops::special(heap, value, method)?.is_some();
    }
    Ok(is_number)
}

fn is_one(heap: &Heap, step: Val) -> bool {
    heap.plain(step).small_int() == Some(1)
}

fn next_count(heap: &mut Heap, this: Val) -> Result<Step> {
    let count = state::<Count>(heap, this)?;
    let Count { next, step } = &mut heap[count];
    if let (&mut Val::Int(current), &mut Val::Int(step)) = (&mut *next, &mut *step)
        && let Some(following) = current.checked_add(step)
    {
        *next = Val::Int(following);
        return Ok(current.into());
    }
    let (current, step) = (*next, *step);
    ops::begin_binary(heap, BinaryOp::Add, current, step)?.then(
        heap,
        [this, current],
        |heap, [this, current], following| {
            let count = state::<Count>(heap, this)?;
            heap[count].next = following;
            Ok(current.into())
        },
    )
}

fn count_repr(heap: &mut Heap, args: &Args) -> Result<Val> {
    let Count { next, step } = heap[args.object(heap)?];
    let shown = if is_one(heap, step) { 1 } else { 2 };
    call_repr(heap, &class_name(heap, args.receiver)?, &[next, step][..shown], Val::Unbound)
}

iterator!(CYCLE "cycle", "__new__(iterable, /)" => new_cycle, next_in_cycle;);

struct Cycle {
    /// Unbound after the first pass.
    source: Val,
    saved: Val,
    index: usize,
}

holds!(Cycle = 40; source, saved);

fn new_cycle(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (source, saved) = (ops::iterate(heap, args[0])?, heap.new_list(Seq::default())?);
    heap.new_object(&CYCLE, Cycle { source, saved, index: 0 })
}

fn next_in_cycle(heap: &mut Heap, this: Val) -> Result<Step> {
    let cycle = state::<Cycle>(heap, this)?;
    let Cycle { source, saved, index } = heap[cycle];
    if source.is_unbound() {
        let saved = &heap[items_in(saved)?];
        let Some(&item) = saved.get(index) else { return Ok(Step::END) };
        heap[cycle].index = if index + 1 < saved.len() { index + 1 } else { 0 };
        return Ok(item.into());
    }
    ops::next(heap, source)?.then_either(heap, [this, saved], |heap, [this, saved], item| {
        let Ok(item) = item else {
            let cycle = state::<Cycle>(heap, this)?;
            heap[cycle].source = Val::Unbound;
            return Ok(Step::Next(this));
        };
        heap.append(items_in(saved)?, item).map(|()| item.into())
    })
}

iterator!(REPEAT "repeat", "__new__(object, times: index=)" => new_repeat, next_repeated;
    method "__length_hint__()" => |heap, args| {
        heap[args.object::<Repeat>(heap)?].left.ok_or_else(|| Fault::type_error("len() of unsized object"))
    };
    method "__repr__()" => repeat_repr;
);

struct Repeat {
    item: Val,
    left: Option<i64>,
}

holds!(Repeat = 32; item);

fn new_repeat(heap: &mut Heap, args: &Args) -> Result<Val> {
    let left = args.get(1).map(|times| ops::index(heap, times)).transpose()?.map(|times| times.max(0));
    heap.new_object(&REPEAT, Repeat { item: args[0], left })
}

fn next_repeated(heap: &mut Heap, this: Val) -> Result<Step> {
    let repeat = state::<Repeat>(heap, this)?;
    let Repeat { item, left } = &mut heap[repeat];
    match left {
        Some(0) => return Ok(Step::END),
        Some(left) => *left -= 1,
        None => {}
    }
    Ok(Step::Value(*item))
}

fn repeat_repr(heap: &mut Heap, args: &Args) -> Result<Val> {
    let Repeat { item, left } = heap[args.object(heap)?];
    let arguments = [item, Val::Int(left.unwrap_or(0))];
    call_repr(
        heap,
        &class_name(heap, args.receiver)?,
        &arguments[..1 + usize::from(left.is_some())],
        Val::Unbound,
    )
}

//! `accumulate` and `starmap`.

use crate::fault::Result;
use crate::heap::{Args, Heap, Seq, Step, Val};
use crate::lang::BinaryOp;
use crate::library::modules::holding::{holds, items_in, state};
use crate::ops;

iterator!(ACCUMULATE "accumulate", "__new__(iterable, func=, *, initial=)" => new_accumulation, next_total;);

struct Accumulation {
    source: Val,
    function: Val,
    /// Unbound if there is none, or once it has been given.
    initial: Val,
    total: Val,
}

holds!(Accumulation = 64; source, function, initial, total);

fn new_accumulation(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (source, [function, initial]) =
        (ops::iterate(heap, args[0])?, [1, 2].map(|index| args.given(index).unwrap_or_default()));
    heap.new_object(&ACCUMULATE, Accumulation { source, function, initial, total: Val::Unbound })
}

fn next_total(heap: &mut Heap, this: Val) -> Result<Step> {
    heap.meter.charge(3)?;
    let accumulation = state::<Accumulation>(heap, this)?;
    let Accumulation { source, initial, .. } = &mut heap[accumulation];
    let (source, initial) = (*source, std::mem::take(initial));
    if !initial.is_unbound() {
        return keep_total(heap, [this], initial);
    }
    ops::next(heap, source)?.then(heap, [this], |heap, [this], item| {
        let total = match heap[state(heap, this)?] {
            Accumulation { total: Val::Unbound, .. } => item.into(),
            Accumulation { function: Val::Unbound, total, .. } => {
                ops::begin_binary(heap, BinaryOp::Add, total, item)?
            }
            Accumulation { function, total, .. } => ops::call(heap, function, &[total, item])?,
        };
        total.then(heap, [this], keep_total)
    })
}

fn keep_total(heap: &mut Heap, [this]: [Val; 1], total: Val) -> Result<Step> {
    let accumulation = state::<Accumulation>(heap, this)?;
    heap[accumulation].total = total;
    Ok(total.into())
}

iterator!(STAR_MAP "starmap", "__new__(function, iterable, /)" => |heap, args| star_mapped(heap, args[0], args[1]), next_mapped;);

struct StarMap {
    function: Val,
    source: Val,
}

holds!(StarMap = 32; function, source);

/// `starmap(function, iterable)`.
pub(in crate::library) fn star_mapped(heap: &mut Heap, function: Val, iterable: Val) -> Result<Val> {
    let source = ops::iterate(heap, iterable)?;
    heap.new_object(&STAR_MAP, StarMap { function, source })
}

fn next_mapped(heap: &mut Heap, this: Val) -> Result<Step> {
    let StarMap { function, source } = heap[state(heap, this)?];
    ops::next(heap, source)?.then(heap, [function], |heap, [function], item| {
        let arguments = if item.as_seq().is_some() { item.into() } else { ops::gather(heap, item)? };
        arguments.then(heap, [function], |heap, [function], arguments| {
            let arguments = Seq::copied(&heap.meter, &heap[items_in(arguments)?])?;
            let result = ops::call(heap, function, &arguments);
            arguments.discard(&heap.meter);
            result
        })
    })
}

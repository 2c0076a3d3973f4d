//! Iterators that leave items out.

use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, NativeClass, Step, Val};
use crate::library::modules::holding::{holds, state};
use crate::ops;

iterator!(DROP_WHILE "dropwhile", "__new__(predicate, iterable, /)" => |heap, args| new_filter(heap, args, &DROP_WHILE), next_undropped;);
iterator!(TAKE_WHILE "takewhile", "__new__(predicate, iterable, /)" => |heap, args| new_filter(heap, args, &TAKE_WHILE), next_taken;);
iterator!(FILTER_FALSE "filterfalse", "__new__(function, iterable, /)" => |heap, args| new_filter(heap, args, &FILTER_FALSE), next_false;);

struct Filter {
    predicate: Val,
    source: Val,
    /// For `dropwhile` and `takewhile`, whether the predicate has been false.
    has_failed: bool,
}

holds!(Filter = 40; predicate, source);

fn new_filter(heap: &mut Heap, args: &Args, class: &'static NativeClass) -> Result<Val> {
    let source = ops::iterate(heap, args[1])?;
    heap.new_object(class, Filter { predicate: args[0], source, has_failed: false })
}

/// The truth of what the predicate said, which is noted if it is false.
fn passes(heap: &mut Heap, this: Val, verdict: Val) -> Result<bool> {
    let (filter, passes) = (state::<Filter>(heap, this)?, ops::truth(heap, verdict)?);
    heap[filter].has_failed |= !passes;
    Ok(passes)
}

fn next_undropped(heap: &mut Heap, this: Val) -> Result<Step> {
    let Filter { predicate, source, has_failed } = heap[state(heap, this)?];
    if has_failed {
        return ops::next(heap, source);
    }
    ops::next(heap, source)?.then(heap, [this, predicate], |heap, [this, predicate], item| {
        ops::call(heap, predicate, &[item])?.then(heap, [this, item], |heap, [this, item], verdict| {
            Ok(if passes(heap, this, verdict)? { Step::Next(this) } else { item.into() })
        })
    })
}

fn next_taken(heap: &mut Heap, this: Val) -> Result<Step> {
    let Filter { predicate, source, has_failed: false } = heap[state(heap, this)?] else {
        return Ok(Step::END);
    };
    ops::next(heap, source)?.then(heap, [this, predicate], |heap, [this, predicate], item| {
        ops::call(heap, predicate, &[item])?.then(heap, [this, item], |heap, [this, item], verdict| {
            Ok(if passes(heap, this, verdict)? { item.into() } else { Step::END })
        })
    })
}

fn next_false(heap: &mut Heap, this: Val) -> Result<Step> {
    let Filter { predicate, source, .. } = heap[state(heap, this)?];
    ops::next(heap, source)?.then(heap, [this, predicate], |heap, [this, predicate], item| {
        let verdict =
            if let Val::None = predicate { item.into() } else { ops::call(heap, predicate, &[item])? };
        verdict.then(heap, [this, item], |heap, [this, item], verdict| {
            Ok(if ops::truth(heap, verdict)? { Step::Next(this) } else { item.into() })
        })
    })
}

iterator!(COMPRESS "compress", "__new__(data, selectors)" => new_compress, next_selected;);

struct Compress {
    data: Val,
    selectors: Val,
}

holds!(Compress = 32; data, selectors);

fn new_compress(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (data, selectors) = (ops::iterate(heap, args[0])?, ops::iterate(heap, args[1])?);
    heap.new_object(&COMPRESS, Compress { data, selectors })
}

fn next_selected(heap: &mut Heap, this: Val) -> Result<Step> {
    let Compress { data, selectors } = heap[state(heap, this)?];
    ops::next(heap, data)?.then(heap, [this, selectors], |heap, [this, selectors], item| {
        ops::next(heap, selectors)?.then(heap, [this, item], |heap, [this, item], selector| {
            Ok(if ops::truth(heap, selector)? { item.into() } else { Step::Next(this) })
        })
    })
}

iterator!(SLICE "islice", "__new__(iterable, start: index, stop: index=, step: index=, /)" => new_slice, next_in_slice;);

struct Slice {
    /// Unbound once it is over.
    source: Val,
    taken: u64,
    /// The index of the next item to give. Items up to `stop` are taken even if none of them is given.
    wanted: u64,
    stop: u64,
    step: u64,
}

holds!(Slice = 48; source);

fn new_slice(heap: &mut Heap, args: &Args) -> Result<Val> {
    const RANGE: &str = "for islice() must be None or an integer: 0 <= x <= sys.maxsize.";
    let [start, stop] =
        if args.get(2).is_some() { [args.given(1), args.given(2)] } else { [None, args.given(1)] };
    let number = |bound: Option<Val>, default| bound.map_or(default, |bound| bound.small_int().unwrap_or(-1));
    let (start, stop, step) = (number(start, 0), number(stop, i64::MAX), number(args.given(3), 1));
    if stop == -1 {
        return Err(Fault::value_error(format!("Stop argument {RANGE}")));
    } else if start < 0 || stop < 0 {
        return Err(Fault::value_error(format!("Indices {RANGE}")));
    } else if step < 1 {
        return Err(Fault::value_error("Step for islice() must be a positive integer or None."));
    }
    let source = ops::iterate(heap, args[0])?;
    heap.new_object(
        &SLICE,
        Slice { source, taken: 0, wanted: start as u64, stop: stop as u64, step: step as u64 },
    )
}

fn next_in_slice(heap: &mut Heap, this: Val) -> Result<Step> {
    let slice = state::<Slice>(heap, this)?;
    let Slice { source, taken, wanted, stop, .. } = heap[slice];
    if source.is_unbound() || taken >= wanted.max(stop) {
        heap[slice].source = Val::Unbound;
        return Ok(Step::END);
    }
    let end = |heap: &mut Heap, [this]: [Val; 1], fault| end_slice(heap, this).and(Err(fault));
    let item = ops::next(heap, source).or_else(|fault| end(heap, [this], fault))?.or_else([this], end);
    item.then_either(heap, [this], |heap, [this], item| {
        let Ok(item) = item else { return end_slice(heap, this) };
        let slice = state::<Slice>(heap, this)?;
        let slice = &mut heap[slice];
        slice.taken += 1;
        if slice.taken <= slice.wanted {
            return Ok(Step::Next(this));
        }
        slice.wanted = slice.stop.min(slice.wanted + slice.step);
        Ok(item.into())
    })
}

/// A slice is over once its source has ended or failed.
fn end_slice(heap: &mut Heap, this: Val) -> Result<Step> {
    let slice = state::<Slice>(heap, this)?;
    heap[slice].source = Val::Unbound;
    Ok(Step::END)
}

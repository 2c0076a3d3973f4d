//! `bisect`.

use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, Module, Step, Val, natives};
use crate::lang::{CompareOp, Special};
use crate::ops;

pub(crate) static MODULE: Module = Module {
    name: "bisect",
    tables: &[natives![in "_bisect";
        function "bisect(a, x, lo=, hi=, *, key=)" => |heap, args| search(heap, args, args[1], Side::Right);
        function "bisect_left(a, x, lo=, hi=, *, key=)" => |heap, args| search(heap, args, args[1], Side::Left);
        function "bisect_right(a, x, lo=, hi=, *, key=)" => |heap, args| search(heap, args, args[1], Side::Right);
        function "insort(a, x, lo=, hi=, *, key=)" => |heap, args| insert(heap, args, Side::Right);
        function "insort_left(a, x, lo=, hi=, *, key=)" => |heap, args| insert(heap, args, Side::Left);
        function "insort_right(a, x, lo=, hi=, *, key=)" => |heap, args| insert(heap, args, Side::Right);
    ]],
    ..Module::PLAIN
};

/// Which end of a run of equal items is wanted.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Left,
    Right,
}

fn bounds(heap: &mut Heap, args: &Args) -> Result<(i64, i64)> {
    let low =
        ops::to_index(heap, args.get(2).unwrap_or(Val::Int(0))).and_then(|low| ops::index(heap, low))?;
    let high = match ops::to_index(heap, args.given(3).unwrap_or(Val::Int(-1)))? {
        Val::BigInt(_) => return Err(Fault::overflow("cannot fit 'int' into an index-sized integer")),
        high => high.small_int().ok_or_else(|| {
            Fault::type_error(format!("argument should be integer or None, not '{}'", heap.type_name(high)))
        })?,
    };
    if low < 0 {
        return Err(Fault::value_error("lo must be non-negative"));
    }
    if high != -1 {
        return Ok((low, high));
    }
    check_sequence(heap, args[0], false)?;
    let len = ops::length(heap, args[0])?;
    let len = len.ok_or_else(|| {
        Fault::type_error(format!("object of type '{}' has no len()", heap.type_name(args[0])))
    })?;
    Ok((low, len as i64))
}

fn check_sequence(heap: &mut Heap, sequence: Val, is_indexed: bool) -> Result<()> {
    match sequence {
        Val::List(_) => Ok(()),
        Val::Dict(_) => Err(Fault::type_error("dict is not a sequence")),
        _ if is_indexed && ops::special(heap, sequence, Special::GetItem)?.is_none() => {
            Err(Fault::type_error(format!("'{}' object does not support indexing", heap.type_name(sequence))))
        }
        _ => Ok(()),
    }
}

fn search(heap: &mut Heap, args: &Args, wanted: Val, side: Side) -> Result<i64> {
    heap.meter.charge(4)?;
    let ((mut low, mut high), sequence, key) = (bounds(heap, args)?, args[0], args.given(4));
    check_sequence(heap, sequence, true)?;
    while low < high {
        heap.meter.charge(2)?;
        let middle = low + (high - low) / 2;
        let item = match sequence {
            Val::List(id) if middle < heap[id].len() as i64 => heap.item(id, middle as usize),
            _ => heap.meter.charge(4).and_then(|()| ops::subscript(heap, sequence, Val::Int(middle)))?,
        };
        let item = if let Some(key) = key { ops::call_now(heap, key, &[item])? } else { item };
        let is_past = match side {
            Side::Left => ops::holds(heap, CompareOp::Lt, item, wanted)?,
            Side::Right => !ops::holds(heap, CompareOp::Lt, wanted, item)?,
        };
        (low, high) = if is_past { (middle + 1, high) } else { (low, middle) };
    }
    Ok(low)
}

fn insert(heap: &mut Heap, args: &Args, side: Side) -> Result<Step> {
    let wanted = args.given(4).map_or(Ok(args[1]), |key| ops::call_now(heap, key, &[args[1]]))?;
    let index = search(heap, args, wanted, side)?;
    let Val::List(id) = args[0] else {
        let inserted = ops::attribute::call_method(heap, args[0], "insert", &[Val::Int(index), args[1]])?;
        return inserted.then(heap, [], |_, [], _| Ok(().into()));
    };
    let (list, meter) = heap.edit(id);
    let index = index.min(list.len() as i64) as usize;
    list.splice(meter, index..index, &[args[1]]).map(Step::from)
}

//! Uniform choices among ints and the items of sequences.

use super::source::Source;
use crate::buffer::Text;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, Seq, Step, Val};
use crate::lang::{BinaryOp, CompareOp};
use crate::ops::{self, dict, number};

fn integer(heap: &Heap, value: Val) -> Result<Val> {
    if let Val::BigInt(_) = value { Ok(value) } else { ops::index(heap, value).map(Val::Int) }
}

fn length(heap: &mut Heap, sequence: Val) -> Result<i64> {
    let missing = |heap: &Heap| {
        Fault::type_error(format!("object of type '{}' has no len()", heap.type_name(sequence)))
    };
    ops::length(heap, sequence)?.map(|length| length as i64).ok_or_else(|| missing(heap))
}

pub(super) fn randrange(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (start, step) = (integer(heap, args[0])?, args.get(2).unwrap_or(Val::Int(1)));
    match args.given(1) {
        Some(stop) => from_range(heap, args.receiver, [start, integer(heap, stop)?, integer(heap, step)?]),
        None if !matches!(step, Val::Int(1)) => Err(Fault::type_error("Missing a non-None stop argument")),
        None if ops::holds(heap, CompareOp::Gt, start, Val::Int(0))? => {
            from_range(heap, args.receiver, [Val::Int(0), start, step])
        }
        None => Err(Fault::value_error("empty range for randrange()")),
    }
}

pub(super) fn randint(heap: &mut Heap, args: &Args) -> Result<Val> {
    let stop = ops::binary(heap, BinaryOp::Add, args[1], Val::Int(1))?;
    from_range(heap, args.receiver, [integer(heap, args[0])?, integer(heap, stop)?, Val::Int(1)])
}

fn from_range(heap: &mut Heap, generator: Val, [start, stop, step]: [Val; 3]) -> Result<Val> {
    let source = Source::of(heap, generator)?;
    if let (Val::Int(start), Val::Int(stop), Val::Int(1)) = (start, stop, step)
        && let Some(count @ 1..) = stop.checked_sub(start)
    {
        return Ok(Val::Int(start + source.below(heap, count)?));
    }
    if let Val::Int(0) = step {
        return Err(Fault::value_error("zero step for randrange()"));
    }
    heap.meter.charge(20)?;
    // The count is `(stop - start) / step`, rounded up.
    let backward = ops::binary(heap, BinaryOp::Sub, start, stop)?;
    let short = ops::binary(heap, BinaryOp::FloorDiv, backward, step)?;
    let count = ops::binary(heap, BinaryOp::Sub, Val::Int(0), short)?;
    if ops::holds(heap, CompareOp::LtEq, count, Val::Int(0))? {
        let shown = heap.tuple_of(&[start, stop, step][..if let Val::Int(1) = step { 2 } else { 3 }])?;
        let mut message = Text::copied(&heap.meter, "empty range in randrange")?;
        ops::push_repr(heap, &mut message, shown)?;
        return Err(Fault::value_error(message.into_string()));
    }
    let offset =
        source.below_any(heap, count).and_then(|steps| ops::binary(heap, BinaryOp::Mul, step, steps))?;
    ops::binary(heap, BinaryOp::Add, start, offset)
}

pub(super) fn uniform(heap: &mut Heap, args: &Args) -> Result<Step> {
    heap.meter.charge(8)?;
    let width = ops::binary(heap, BinaryOp::Sub, args[1], args[0])?;
    let share = Source::of(heap, args.receiver)?.float(heap)?;
    let offset = ops::binary(heap, BinaryOp::Mul, width, Val::float(share))?;
    ops::begin_binary(heap, BinaryOp::Add, args[0], offset)
}

pub(super) fn choice(heap: &mut Heap, args: &Args) -> Result<Step> {
    let size = length(heap, args[0])?;
    if size == 0 {
        return Err(Fault::index_error("Cannot choose from an empty sequence"));
    }
    let position = Source::of(heap, args.receiver)?.below(heap, size)?;
    ops::begin_subscript(heap, args[0], Val::Int(position))
}

/// Fisher and Yates's shuffle.
pub(super) fn shuffle(heap: &mut Heap, args: &Args) -> Result<()> {
    let (source, items) = (Source::of(heap, args.receiver)?, args[0]);
    for last in (1..length(heap, items)?).rev() {
        let chosen = source.below(heap, last + 1)?;
        if let (Source::Own(_), Val::List(list)) = (source, items) {
            heap.charge_offset(list, 16 * chosen as usize);
            heap[list].swap(last as usize, chosen as usize);
            continue;
        }
        heap.meter.charge(20)?;
        let moved =
            [ops::subscript(heap, items, Val::Int(chosen))?, ops::subscript(heap, items, Val::Int(last))?];
        for (place, item) in [last, chosen].into_iter().zip(moved) {
            ops::begin_store_subscript(heap, items, Val::Int(place), item)
                .and_then(|step| ops::settle(heap, step))?;
        }
    }
    Ok(())
}

/// A list of as many ints as `count` asks for.
fn positions(heap: &mut Heap, count: Val, draw: &mut dyn FnMut(&mut Heap) -> Result<i64>) -> Result<Val> {
    let count = ops::index(heap, count)?.max(0) as u64;
    let list = heap.add(Seq::with_capacity(&heap.meter, count)?)?;
    for _ in 0..count {
        heap.meter.charge(2)?;
        draw(heap).and_then(|position| heap.append(list, Val::Int(position)))?;
    }
    Ok(Val::List(list))
}

/// A sample of `range(size)`, for a count from zero to `size`.
pub(super) fn distinct_positions(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (source, mut size) = (Source::of(heap, args[0])?, ops::index(heap, args[1])?);
    let Some(count) = args[2].small_int().filter(|count| (0..=size).contains(count)) else {
        let class = heap.type_name(args[2]);
        return Err(Fault::type_error(format!("can't multiply sequence by non-int of type '{class}'")));
    };
    // CPython picks whichever method needs less memory there: its set has a table of a power of four.
    let table = if count > 5 { 4i128.pow((3 * i128::from(count)).ilog(4) + 1) } else { 0 };
    if i128::from(size) > 21 + table {
        let taken = heap.new_dict()?;
        return positions(heap, args[2], &mut |heap| loop {
            let (position, before) = (source.below(heap, size)?, heap[taken].len());
            dict::insert(heap, taken, Val::Int(position), Val::None)?;
            if heap[taken].len() > before {
                return Ok(position);
            }
        });
    }
    // A place that holds no int still holds its own position.
    let pool = heap.add(Seq::filled(&heap.meter, Val::None, size as u64)?)?;
    positions(heap, args[2], &mut |heap| {
        let chosen = source.below(heap, size)?;
        size -= 1;
        let [position, last] =
            [chosen, size].map(|place| heap.item(pool, place as usize).small_int().unwrap_or(place));
        heap.set_item(pool, chosen as usize, Val::Int(last));
        Ok(position)
    })
}

pub(super) fn evenly(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (source, size) = (Source::of(heap, args[0])?, number::to_float(heap, args[1])?.unwrap_or_default());
    positions(heap, args[2], &mut |heap| Ok((source.float(heap)? * size).floor() as i64))
}

/// Positions found by bisecting the running totals of the weights.
pub(super) fn weighted(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (source, ends) = (Source::of(heap, args[0])?, args[1]);
    let size = length(heap, ends)?;
    positions(heap, args[3], &mut |heap| {
        let point = source
            .float(heap)
            .and_then(|share| ops::binary(heap, BinaryOp::Mul, Val::float(share), args[2]))?;
        let (mut low, mut high) = (0, size - 1);
        while low < high {
            heap.meter.charge(8)?;
            let middle = low.midpoint(high);
            let end = ops::subscript(heap, ends, Val::Int(middle))?;
            (low, high) =
                if ops::holds(heap, CompareOp::Lt, point, end)? { (low, middle) } else { (middle + 1, high) };
        }
        Ok(low)
    })
}

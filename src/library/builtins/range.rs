//! `range`.

use super::lists::absent;
use crate::buffer::weighs;
use crate::fault::{Fault, Result};
use crate::heap::classes::RANGE_ITERATOR;
use crate::heap::{
    Args, Collection, Heap, IterState, LoopState, Marker, NativeClass, Object, Step, Table, Val, natives,
};
use crate::num::Progression;
use crate::num::hash::mix;
use crate::ops::{self, Selection};

pub(super) static BUILTINS: Table = natives![in ""; class "range" in Calc => &RANGE;];

pub(in crate::library) static RANGE: NativeClass = NativeClass {
    name: "range",
    tables: &[MEMBERS],
    looped: Some(count),
    is_final: true,
    kind: Some(Collection::Sequence),
    ..NativeClass::PLAIN
};

static MEMBERS: Table = natives![of &RANGE;
    constructor "__new__(first: index, stop: index=, step: index=, /)" in Calc => new;
    field "start" in Calc => |heap, args| heap.new_i128(this(heap, args)?.start);
    field "stop" in Calc => |heap, args| heap.new_i128(this(heap, args)?.stop);
    field "step" in Calc => |heap, args| heap.new_i128(this(heap, args)?.step);
    method "count(item, /)" in Calc => |heap, args| find(heap, args).map(|found| i64::from(found.is_some()));
    method "index(item, /)" in Calc => index;
    method "__bool__()" in Calc => |heap, args| Ok(!this(heap, args)?.is_empty());
    method "__len__()" in Calc => |heap, args| {
        i64::try_from(this(heap, args)?.len()).map_err(|_| Fault::overflow("Python int too large to convert to C ssize_t"))
    };
    method "__contains__(item, /)" in Calc => |heap, args| find(heap, args).map(|found| found.is_some());
    method "__getitem__(key: index, /)" in Calc => get_item;
    method "__iter__()" in Calc => |heap, args| iterate(heap, this(heap, args)?);
    method "__reversed__()" in Calc => |heap, args| {
        let range = this(heap, args)?;
        iterate(heap, Progression { start: range.item(range.len() - 1), stop: range.start - range.step, step: -range.step })
    };
    method "__eq__(other, /)" in Calc => |heap, args| {
        let own = key(this(heap, args)?);
        Ok(heap.downcast::<Progression>(args[0]).map_or(Val::NotImplemented, |other| Val::bool(own == key(heap[other]))))
    };
    method "__hash__()" in Calc => |heap, args| Ok((key(this(heap, args)?).iter().fold(0, |state, &part| mix(state, part as u64)) >> 1) as i64);
    method "__repr__()" in Calc => repr;
];

/// Over a range whose items do not all fit 64 bits. It holds the rest of the range.
static LONG_ITERATOR: NativeClass =
    NativeClass { name: "longrange_iterator", next: Some(next_long), is_final: true, ..NativeClass::PLAIN };

struct Remaining(Progression);

weighs!(Progression = 48, Remaining = 48);

impl Object for Progression {
    fn trace(&self, _: &mut Marker) {}

    fn as_range(&self) -> Option<[i128; 3]> {
        Some([self.start, self.stop, self.step])
    }
}

impl Object for Remaining {
    fn trace(&self, _: &mut Marker) {}
}

fn this(heap: &Heap, args: &Args) -> Result<Progression> {
    heap.meter.charge(2)?;
    Ok(heap[args.object::<Progression>(heap)?])
}

fn new(heap: &mut Heap, args: &Args) -> Result<Val> {
    let [start, stop, step] = match args.all() {
        [stop, None, _] => [None, stop, None],
        fields => fields,
    };
    let field = |field: Option<Val>, default| match field {
        None => Ok(default),
        Some(Val::BigInt(id)) => bounded(i128::try_from(&heap[id]).ok()),
        Some(field) => ops::index(heap, field).map(i128::from),
    };
    let range = Progression { start: field(start, 0)?, stop: field(stop, 0)?, step: field(step, 1)? };
    if range.step == 0 {
        return Err(Fault::value_error("range() arg 3 must not be zero"));
    }
    heap.new_object(&RANGE, range)
}

fn count(_: &Heap, arguments: &[Val]) -> Option<LoopState> {
    let [start, stop, step] = match *arguments {
        [Val::Int(stop)] => [0, stop, 1],
        [Val::Int(start), Val::Int(stop)] => [start, stop, 1],
        [Val::Int(start), Val::Int(stop), Val::Int(step)] if step != 0 => [start, stop, step],
        _ => return None,
    };
    Some(ops::counting(start, stop, step))
}

fn bounded(field: Option<i128>) -> Result<i128> {
    field
        .filter(|field| (-Progression::BOUND..=Progression::BOUND).contains(field))
        .ok_or_else(|| Fault::unsupported("a range beyond 2 ** 124 is not supported"))
}

/// What decides which items a range has.
fn key(range: Progression) -> [i128; 3] {
    let len = range.len();
    [len, if len > 0 { range.start } else { 0 }, if len > 1 { range.step } else { 0 }]
}

fn iterate(heap: &mut Heap, range: Progression) -> Result<Val> {
    match (i64::try_from(range.start), i64::try_from(range.stop), i64::try_from(range.step)) {
        (Ok(next), Ok(_), Ok(step)) => {
            heap.new_iterator(&RANGE_ITERATOR, IterState::Count { next, step, left: range.len() as u64 })
        }
        _ => heap.new_object(&LONG_ITERATOR, Remaining(range)),
    }
}

fn next_long(heap: &mut Heap, iterator: Val) -> Result<Step> {
    heap.meter.charge(16)?;
    let Some(this) = heap.downcast::<Remaining>(iterator).filter(|&this| !heap[this].0.is_empty()) else {
        return Ok(Step::END);
    };
    let Progression { start, step, .. } = heap[this].0;
    heap[this].0.start += step;
    heap.new_i128(start).map(Step::Value)
}

/// Where the range has a number equal to the argument.
fn find(heap: &mut Heap, args: &Args) -> Result<Option<i128>> {
    heap.meter.charge(6)?;
    let range = this(heap, args)?;
    // A float past the ends of i128 saturates to a value that no range reaches.
    let whole = |value: f64| (value.fract() == 0.0).then_some(value as i128);
    let item = match args[0] {
        Val::BigInt(id) => i128::try_from(&heap[id]).ok(),
        Val::Float(value) => whole(value.get()),
        Val::Complex(id) if heap[id].im == 0.0 => whole(heap[id].re),
        // Only its `__eq__` can tell, so it is offered each item.
        other if other.has_protocol() && heap.settings.profile >= crate::profile::Profile::Full => {
            for index in 0..range.len() {
                if heap.new_i128(range.item(index)).and_then(|item| ops::same(heap, item, other))? {
                    return Ok(Some(index));
                }
            }
            None
        }
        other => other.small_int().map(i128::from),
    };
    Ok(item.and_then(|item| range.index_of(item)))
}

fn index(heap: &mut Heap, args: &Args) -> Result<Val> {
    match find(heap, args)? {
        Some(index) => heap.new_i128(index),
        None if args[0].is_int() => Err(absent(heap, args[0], " is not in range")),
        None => Err(Fault::value_error("sequence.index(x): x not in sequence")),
    }
}

fn get_item(heap: &mut Heap, args: &Args) -> Result<Val> {
    heap.meter.charge(6)?;
    let (range, key) = (this(heap, args)?, args[0]);
    let index = match key {
        Val::Slice(id) => {
            let Selection(picked) =
                Selection::fit(Selection::bounds(heap, [0, 1, 2].map(|part| heap[id][part]))?, range.len());
            let item = |index: i128| {
                bounded(index.checked_mul(range.step).and_then(|offset| offset.checked_add(range.start)))
            };
            let step = bounded(range.step.checked_mul(picked.step))?;
            return heap.new_object(
                &RANGE,
                Progression { start: item(picked.start)?, stop: item(picked.stop)?, step },
            );
        }
        Val::BigInt(id) => i128::try_from(&heap[id]).unwrap_or(i128::MAX),
        _ => key.small_int().map(i128::from).ok_or_else(|| {
            Fault::type_error(format!(
                "range indices must be integers or slices, not {}",
                heap.type_name(key)
            ))
        })?,
    };
    match if index < 0 { index + range.len() } else { index } {
        index if (0..range.len()).contains(&index) => heap.new_i128(range.item(index)),
        _ => Err(Fault::index_error("range object index out of range")),
    }
}

fn repr(heap: &mut Heap, args: &Args) -> Result<Val> {
    heap.meter.charge(40)?;
    let Progression { start, stop, step } = this(heap, args)?;
    heap.str_of(&if step == 1 {
        format!("range({start}, {stop})")
    } else {
        format!("range({start}, {stop}, {step})")
    })
}

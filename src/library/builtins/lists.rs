//! Lists, tuples and slices.

use super::forward::forwards;
use super::generics::class_getitem;
use super::sorting;
use crate::fault::{Fault, Result};
use crate::heap::classes::{LIST, SLICE, TUPLE};
use crate::heap::{Args, Heap, Id, Seq, Step, Table, Val, natives};
use crate::ops::{self, Selection};

pub(super) static BUILTINS: Table = natives![in "";
    class "list" in Calc => &LIST;
    class "slice" in Calc => &SLICE;
    class "tuple" in Calc => &TUPLE;
];

pub(super) static LIST_MEMBERS: &[Table] = &[
    natives![of &LIST;
        method "append(item, /)" in Script => |heap, args| heap.append(this(args), args[0]), usually |heap, arguments| match *arguments {
            [Val::List(list), item] => heap.append(list, item).ok().map(|()| Val::None),
            _ => None,
        };
        method "pop(index: index=, /)" in Script => pop, usually |heap, arguments| match *arguments {
            [Val::List(list)] => heap[list].pop(),
            _ => None,
        };
        method "sort(*, key=, reverse=)" in Script => |heap, args| sorting::sort(heap, this(args), args, Val::None);
        method "extend(iterable, /)" in Script => |heap, args| ops::extend(heap, this(args), args[0], Val::None), usually |heap, arguments| match *arguments {
            [Val::List(list), Val::List(more) | Val::Tuple(more)] if heap[more].len() <= 4 && heap[list].room() >= 4 => {
                (0..heap[more].len()).for_each(|index| {
                    let item = heap[more][index];
                    heap[list].push_if_room(item);
                });
                Some(Val::None)
            }
            _ => None,
        };
        method "insert(index: index, item, /)" in Script => insert;
        method "remove(item, /)" in Script => remove;
        method "reverse()" in Script => |heap, args| heap.meter.charge(heap[this(args)].len() as u64 / 2).map(|()| heap[this(args)].reverse());
        method "clear()" in Script => clear;
        method "copy()" in Calc => |heap, args| ops::gather(heap, args.this);
        method "count(item, /)" in Calc => count;
        method "index(item, start: index=, stop: index=, /)" in Calc => index;
        constructor "__new__(iterable=, /)" in Calc => |heap, args| match args.get(0) {
            Some(iterable) => ops::gather(heap, iterable),
            None => heap.new_list(Seq::default()).map(Step::Value),
        };
        method "__init__(iterable=, /)" => |heap, args| {
            clear(heap, args)?;
            args.get(0).map_or(Ok(().into()), |iterable| ops::extend(heap, this(args), iterable, Val::None))
        };
        constant "__hash__" => |_, _| Ok(());
        classmethod "__class_getitem__(item, /)" => class_getitem;
    ],
    forwards![of &LIST; Len GetItem SetItem DelItem Contains Iter Reversed Repr Eq Ne Lt Le Gt Ge Add Mul ReflectedMul InPlaceAdd InPlaceMul],
];

pub(super) static TUPLE_MEMBERS: &[Table] = &[
    natives![of &TUPLE;
        method "count(item, /)" in Calc => count;
        method "index(item, start: index=, stop: index=, /)" in Calc => index;
        constructor "__new__(iterable=, /)" in Calc => tuple;
        classmethod "__class_getitem__(item, /)" => class_getitem;
    ],
    forwards![of &TUPLE; Len GetItem Contains Iter Repr Hash Eq Ne Lt Le Gt Ge Add Mul ReflectedMul],
];

pub(super) static SLICE_MEMBERS: &[Table] = &[
    natives![of &SLICE;
        constructor "__new__(first, stop=, step=, /)" in Calc => slice;
        field "start" in Calc => |heap, args| Ok(heap[this(args)][0]);
        field "stop" in Calc => |heap, args| Ok(heap[this(args)][1]);
        field "step" in Calc => |heap, args| Ok(heap[this(args)][2]);
        method "indices(length: index, /)" => indices;
    ],
    forwards![of &SLICE; Repr Hash Eq Ne Lt Le Gt Ge],
];

fn this(args: &Args) -> Id<Seq> {
    if let Val::List(id) | Val::Tuple(id) | Val::Slice(id) = args.this { id } else { Id::default() }
}

fn tuple(heap: &mut Heap, args: &Args) -> Result<Step> {
    match args.get(0) {
        None => heap.new_tuple(Seq::default()).map(Step::Value),
        Some(tuple @ Val::Tuple(_)) => Ok(tuple.into()),
        Some(iterable) => ops::gather(heap, iterable)?
            .then(heap, [], |_, [], list| Ok(list.as_seq().map_or(list, Val::Tuple).into())),
    }
}

fn slice(heap: &mut Heap, args: &Args) -> Result<Val> {
    let bounds = match args.all() {
        [stop, None, _] => [None, stop, None],
        bounds => bounds,
    };
    heap.add(Seq::copied(&heap.meter, &bounds.map(|bound| bound.unwrap_or(Val::None)))?).map(Val::Slice)
}

fn indices(heap: &mut Heap, args: &Args) -> Result<Val> {
    let length = u64::try_from(ops::index(heap, args[0])?)
        .map_err(|_| Fault::value_error("length should not be negative"))?;
    let bounds = [0, 1, 2].map(|part| heap[this(args)][part]);
    let Selection(picked) = Selection::fit(Selection::bounds(heap, bounds)?, length.into());
    let step = if let big @ Val::BigInt(_) = bounds[2] { big } else { heap.new_i128(picked.step)? };
    heap.tuple_of(&[Val::Int(picked.start as i64), Val::Int(picked.stop as i64), step])
}

fn clear(heap: &mut Heap, args: &Args) -> Result<()> {
    heap[this(args)].clear();
    Ok(())
}

fn insert(heap: &mut Heap, args: &Args) -> Result<()> {
    let index = clamp(ops::index(heap, args[0])?, heap[this(args)].len());
    let (items, meter) = heap.edit(this(args));
    items.splice(meter, index..index, &[args[1]])
}

fn pop(heap: &mut Heap, args: &Args) -> Result<Val> {
    let list = this(args);
    let (index, len) =
        (args.get(0).map_or(Ok(-1), |index| ops::index(heap, index))?, heap[list].len() as i64);
    match if index < 0 { index + len } else { index } {
        _ if len == 0 => Err(Fault::index_error("pop from empty list")),
        index if index == len - 1 => Ok(heap[list].pop().unwrap_or_default()),
        index if (0..len).contains(&index) => remove_at(heap, list, index as usize),
        _ => Err(Fault::index_error("pop index out of range")),
    }
}

fn remove(heap: &mut Heap, args: &Args) -> Result<()> {
    let found = ops::position(heap, this(args), 0..usize::MAX, args[0])?;
    remove_at(heap, this(args), found.ok_or_else(|| Fault::value_error("list.remove(x): x not in list"))?)
        .map(drop)
}

/// A comparison may have made the list shorter than `index`.
fn remove_at(heap: &mut Heap, list: Id<Seq>, index: usize) -> Result<Val> {
    let (items, meter) = heap.edit(list);
    let Some(&item) = items.get(index) else { return Ok(Val::None) };
    items.splice(meter, index..index + 1, &[]).map(|()| item)
}

/// An index that may count from the end, brought within `0..=len`.
fn clamp(index: i64, len: usize) -> usize {
    if index < 0 { index + len as i64 } else { index }.clamp(0, len as i64) as usize
}

fn count(heap: &mut Heap, args: &Args) -> Result<i64> {
    let (mut count, mut start) = (0, 0);
    while let Some(found) = ops::position(heap, this(args), start..usize::MAX, args[0])? {
        (count, start) = (count + 1, found + 1);
    }
    Ok(count)
}

fn index(heap: &mut Heap, args: &Args) -> Result<Val> {
    let bound = |bound: Option<Val>, default| match bound {
        Some(bound) if !bound.is_int() => {
            Err(Fault::type_error("slice indices must be integers or have an __index__ method"))
        }
        _ => Ok(ops::slice_bound(heap, bound.unwrap_or(Val::None))?
            .map_or(default, |index| clamp(index, heap[this(args)].len()))),
    };
    let among = bound(args.get(1), 0)?..bound(args.get(2), usize::MAX)?;
    match ops::position(heap, this(args), among, args[0])? {
        Some(index) => Ok(Val::count(index)),
        None if matches!(args.this, Val::List(_)) => Err(absent(heap, args[0], " is not in list")),
        None => Err(Fault::value_error("tuple.index(x): x not in tuple")),
    }
}

/// A `ValueError` that begins with the item's repr.
pub(super) fn absent(heap: &mut Heap, item: Val, ending: &str) -> Fault {
    let message =
        ops::repr(heap, item).and_then(|mut text| text.push_str(&heap.meter, ending).map(|()| text));
    message.map_or_else(|fault| fault, |text| Fault::value_error(text.into_string()))
}

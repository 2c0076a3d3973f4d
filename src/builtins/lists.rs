//! Lists, tuples and slices, and searching a range.

use super::{Args, Called, Fold, Sink, sorting};
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Id, Range, Seq, Val};
use crate::lang::{Method, Type};
use crate::ops;

/// An iterable's items, in storage that nothing else refers to.
pub(super) fn fresh_items(heap: &mut Heap, iterable: Val) -> Result<Id<Seq>> {
    match iterable {
        Val::List(items) | Val::Tuple(items) => heap.add(Seq::copied(&heap.meter, &heap[items])?),
        _ => ops::items(heap, iterable),
    }
}

pub(super) fn list(heap: &mut Heap, args: Args) -> Result<Val> {
    match args.up_to("list", 0)? {
        [Some(iterable)] => fresh_items(heap, iterable).map(Val::List),
        [None] => heap.new_list(Seq::default()),
    }
}

pub(super) fn tuple(heap: &mut Heap, args: Args) -> Result<Val> {
    match args.up_to("tuple", 0)? {
        [Some(tuple @ Val::Tuple(_))] => Ok(tuple),
        [Some(iterable)] => fresh_items(heap, iterable).map(Val::Tuple),
        [None] => heap.new_tuple(Seq::default()),
    }
}

pub(super) fn slice(heap: &mut Heap, args: Args) -> Result<Val> {
    let bounds = match args.up_to("slice", 1)? {
        [stop, None, _] => [None, stop, None],
        bounds => bounds,
    };
    heap.add(Seq::copied(&heap.meter, &bounds.map(|bound| bound.unwrap_or(Val::None)))?).map(Val::Slice)
}

/// Adds an iterable's items to a list, and answers with `answer`. An iterator sees each one arrive.
pub(crate) fn extend(heap: &mut Heap, list: Id<Seq>, iterable: Val, answer: Val) -> Result<Called> {
    if let Val::Iterator(_) = iterable {
        return Fold::over(heap, iterable, Sink::Extend { list, answer });
    }
    let source = if iterable.is_identical(Val::List(list)) {
        fresh_items(heap, iterable)?
    } else {
        ops::items(heap, iterable)?
    };
    let mut items = std::mem::take(&mut heap[list]);
    let extended = items.extend(&heap.meter, &heap[source]);
    heap[list] = items;
    extended.map(|()| answer.into())
}

pub(super) fn method(heap: &mut Heap, method: Method, list: Id<Seq>, args: Args) -> Result<Called> {
    match method {
        Method::Append => heap.append(list, args.one("list.append")?)?,
        Method::Clear => args.none("list.clear").map(|()| heap[list] = Seq::default())?,
        Method::Copy => {
            return args
                .none("list.copy")
                .and_then(|()| fresh_items(heap, Val::List(list)))
                .map(|copy| Val::List(copy).into());
        }
        Method::Extend => return extend(heap, list, args.one("list.extend")?, Val::None),
        Method::Insert => {
            let [index, item] = args.exactly("list.insert")?;
            let index = clamp(ops::index(heap, index)?, heap[list].len());
            let (items, meter) = heap.edit(list);
            items.splice(meter, index..index, &[item])?;
        }
        Method::Pop => return pop(heap, list, args).map(Called::Value),
        Method::Remove => {
            let found = position(heap, &heap[list], args.one("list.remove")?)?;
            remove_at(heap, list, found.ok_or_else(|| Fault::value_error("list.remove(x): x not in list"))?)?;
        }
        Method::Reverse => {
            args.none("list.reverse")?;
            heap.meter.charge(heap[list].len() as u64 / 2)?;
            heap[list].reverse();
        }
        Method::Sort => return sorting::sort(heap, list, args),
        _ => return search(heap, method, Type::List, list, args).map(Called::Value),
    }
    Ok(Val::None.into())
}

fn pop(heap: &mut Heap, list: Id<Seq>, args: Args) -> Result<Val> {
    let [index] = args.up_to("list.pop", 0)?;
    let (index, len) = (index.map_or(Ok(-1), |index| ops::index(heap, index))?, heap[list].len() as i64);
    match if index < 0 { index + len } else { index } {
        _ if len == 0 => Err(Fault::index_error("pop from empty list")),
        index if index == len - 1 => Ok(heap[list].pop().unwrap_or_default()),
        index if (0..len).contains(&index) => remove_at(heap, list, index as usize),
        _ => Err(Fault::index_error("pop index out of range")),
    }
}

fn remove_at(heap: &mut Heap, list: Id<Seq>, index: usize) -> Result<Val> {
    let (items, meter) = heap.edit(list);
    let item = items[index];
    items.splice(meter, index..index + 1, &[]).map(|()| item)
}

/// An index that may count from the end, brought within `0..=len`.
fn clamp(index: i64, len: usize) -> usize {
    if index < 0 { index + len as i64 } else { index }.clamp(0, len as i64) as usize
}

fn position(heap: &Heap, items: &[Val], wanted: Val) -> Result<Option<usize>> {
    ops::position(heap, items.iter().copied(), wanted)
}

/// `count` or `index`, of a list or a tuple.
pub(super) fn search(heap: &Heap, method: Method, class: Type, items: Id<Seq>, args: Args) -> Result<Val> {
    let (items, is_list) = (&heap[items], class == Type::List);
    if method == Method::Count {
        let wanted = args.one(if is_list { "list.count" } else { "tuple.count" })?;
        heap.meter.charge(items.len() as u64)?;
        return items
            .iter()
            .try_fold(0, |count, &item| Ok(count + i64::from(ops::same(heap, item, wanted)?)))
            .map(Val::Int);
    }
    let [wanted, start, stop] = args.up_to(if is_list { "list.index" } else { "tuple.index" }, 1)?;
    let bound = |bound: Option<Val>, default| match bound {
        Some(bound) if !bound.is_int() => {
            Err(Fault::type_error("slice indices must be integers or have an __index__ method"))
        }
        _ => Ok(ops::slice_bound(heap, bound.unwrap_or(Val::None))?
            .map_or(default, |index| clamp(index, items.len()))),
    };
    let (wanted, start, stop) = (wanted.unwrap_or_default(), bound(start, 0)?, bound(stop, items.len())?);
    match position(heap, &items[start..stop.max(start)], wanted)? {
        Some(offset) => Ok(Val::count(start + offset)),
        None if is_list => Err(absent(heap, wanted, " is not in list")),
        None => Err(Fault::value_error("tuple.index(x): x not in tuple")),
    }
}

/// `count` or `index`, of a range.
pub(super) fn search_range(heap: &mut Heap, method: Method, range: Range, args: Args) -> Result<Val> {
    let wanted = args.one(if method == Method::Count { "range.count" } else { "range.index" })?;
    match ops::range_index(heap, &range, wanted)? {
        found if method == Method::Count => Ok(Val::Int(found.is_some().into())),
        Some(index) => heap.new_i128(index),
        None if wanted.is_int() => Err(absent(heap, wanted, " is not in range")),
        None => Err(Fault::value_error("sequence.index(x): x not in sequence")),
    }
}

fn absent(heap: &Heap, item: Val, ending: &str) -> Fault {
    let message =
        ops::repr(heap, item).and_then(|mut text| text.push_str(&heap.meter, ending).map(|()| text));
    message.map_or_else(|fault| fault, |text| Fault::value_error(text.into_string()))
}

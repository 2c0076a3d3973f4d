//! `container[key]`: reading, assigning and deleting.

use super::consume::gather;
use super::dict;
use super::iterate::is_iterable;
use super::protocols::{inline_length, to_index};
use super::slice::Selection;
use super::special::{Handler, bind, call, call_special, handler, invoke, settle, special};
use crate::fault::{Fault, Result};
use crate::heap::{Bytes, Dict, Heap, Id, Seq, Step, Val};
use crate::lang::{Exception, Special};
use crate::profile::HAS_PROGRAMS;

pub(crate) fn subscript(heap: &mut Heap, container: Val, key: Val) -> Result<Val> {
    begin_subscript(heap, container, key).and_then(|step| settle(heap, step))
}

pub(crate) fn begin_subscript(heap: &mut Heap, container: Val, key: Val) -> Result<Step> {
    if let Some((id, index)) = bytearray_place(heap, container, key) {
        heap.charge_offset(id, index);
        return Ok(i64::from(heap[id][index]).into());
    }
    let plain = match handler(heap, container, Special::GetItem)? {
        Handler::Method(method) => return invoke(heap, method, container, &[key]),
        Handler::Inline(plain) => plain,
        Handler::Missing => container,
    };
    let item = match (plain, key) {
        (Val::Dict(id), _) => return look_up(heap, container, id, key),
        (Val::List(_) | Val::Tuple(_) | Val::Str(_) | Val::Bytes(_), Val::Slice(id)) if HAS_PROGRAMS => {
            return slice(heap, plain, bounds(heap, id));
        }
        (Val::List(id), _) => {
            position(heap, plain, key, "list index out of range").map(|index| heap.item(id, index))?
        }
        (Val::Tuple(id), _) => {
            position(heap, plain, key, "tuple index out of range").map(|index| heap.item(id, index))?
        }
        (Val::Bytes(id), _) => {
            let index = position(heap, plain, key, "index out of range")?;
            heap.charge_offset(id, index);
            Val::Int(heap[id][index].into())
        }
        (Val::Str(id), _) => {
            heap.meter.charge(2)?;
            let offset = position(heap, plain, key, "string index out of range")
                .and_then(|index| heap.byte_offset(id, index))?;
            heap.new_char(heap.str(id)[offset..].chars().next().unwrap_or_default())?
        }
        _ => return subscript_class(heap, container, key),
    };
    Ok(item.into())
}

/// `container[key]`, where `table` is the dict that it is or wraps.
#[inline(always)]
pub(crate) fn look_up(heap: &mut Heap, container: Val, table: Id<Dict>, key: Val) -> Result<Step> {
    match dict::get(heap, table, key)? {
        Some(value) => Ok(value.into()),
        None if container.has_protocol()
            && let Some(step) = call_special(heap, container, Special::Missing, &[key])? =>
        {
            Ok(step)
        }
        None => Err(heap.key_error(key)),
    }
}

/// Sieves spend their time on `flags[i]`, so it is spared the call of a method.
#[inline]
fn bytearray_place(heap: &Heap, container: Val, key: Val) -> Option<(Id<Bytes>, usize)> {
    let (id, index) = (heap.as_bytearray(container)?, usize::try_from(key.small_int()?).ok()?);
    heap.meter.charge_later(2);
    (index < heap[id].len()).then_some((id, index))
}

#[cold]
fn subscript_class(heap: &mut Heap, container: Val, key: Val) -> Result<Step> {
    let Some(class) = container.as_class() else {
        return Err(Fault::type_error(format!(
            "'{}' object is not subscriptable",
            heap.type_name(container)
        )));
    };
    let Some(found) = heap.special_of(class, Special::ClassGetitem)? else {
        return Err(Fault::type_error(format!("type '{}' is not subscriptable", heap.class_name(class))));
    };
    bind(heap, found, None, class)?.then(heap, [key], |heap, [key], method| call(heap, method, &[key]))
}

fn bounds(heap: &Heap, slice: Id<Seq>) -> [Val; 3] {
    [0, 1, 2].map(|index| heap[slice][index])
}

/// `container[start:stop:step]`.
pub(crate) fn slice(heap: &mut Heap, container: Val, bounds: [Val; 3]) -> Result<Step> {
    if !matches!(container, Val::List(_) | Val::Tuple(_) | Val::Str(_) | Val::Bytes(_)) {
        let key = heap.add(Seq::copied(&heap.meter, &bounds)?)?;
        return begin_subscript(heap, container, Val::Slice(key));
    }
    let selection = select(heap, container, bounds)?;
    pick(heap, container, selection).map(Step::Value)
}

/// The same, for a list, a tuple or a string, and bounds that are small ints or `None`.
#[inline]
pub(crate) fn plain_slice(heap: &mut Heap, container: Val, bounds: &[Val; 3]) -> Result<Option<Val>> {
    let bound = |index: usize| match bounds[index] {
        Val::None => Some(None),
        Val::Int(bound) => Some(Some(i128::from(bound))),
        _ => None,
    };
    let len = match container {
        Val::List(id) | Val::Tuple(id) => heap[id].len(),
        Val::Str(id) => heap.char_count(id),
        _ => return Ok(None),
    };
    let (Some(start), Some(stop), Some(step @ (None | Some(..=-1 | 1..)))) = (bound(0), bound(1), bound(2))
    else {
        return Ok(None);
    };
    heap.meter.charge(2)?;
    pick(heap, container, Selection::fit([start, stop, step], len as i128)).map(Some)
}

#[inline(always)]
fn pick(heap: &mut Heap, container: Val, selection: Selection) -> Result<Val> {
    match container {
        Val::List(id) => selection.pick_items(heap, id).map(Val::List),
        Val::Tuple(id) => selection.pick_items(heap, id).map(Val::Tuple),
        Val::Bytes(id) => heap.new_bytes(selection.pick(&heap.meter, &heap[id])?),
        Val::Str(id) => selection.pick_chars(heap, id),
        other => Ok(other),
    }
}

pub(crate) fn begin_store_subscript(heap: &mut Heap, container: Val, key: Val, value: Val) -> Result<Step> {
    if let Some((id, index)) = bytearray_place(heap, container, key)
        && let Some(Ok(byte)) = value.small_int().map(u8::try_from)
    {
        heap.meter.charge_write();
        heap[id][index] = byte;
        return Ok(().into());
    }
    let plain = match handler(heap, container, Special::SetItem)? {
        Handler::Method(method) => return invoke(heap, method, container, &[key, value]),
        Handler::Inline(plain) => plain,
        Handler::Missing => container,
    };
    match (plain, key) {
        (Val::Dict(id), _) => dict::insert(heap, id, key, value)?,
        _ if !HAS_PROGRAMS => return Err(Fault::beyond_strict()),
        (Val::List(_), Val::Slice(id)) => {
            select(heap, plain, bounds(heap, id))?;
            if !is_iterable(heap, value)? {
                return Err(Fault::type_error("must assign iterable to extended slice"));
            }
            if let (Val::List(list), Some(source)) = (plain, value.as_seq())
                && list != source
                && !bounds(heap, id).iter().any(|bound| bound.has_protocol())
            {
                let (selection, mut items) =
                    (select(heap, plain, bounds(heap, id))?, std::mem::take(&mut heap[list]));
                let replaced = selection.replace(&heap.meter, &mut items, &heap[source]);
                heap[list] = items;
                return replaced.map(Step::from);
            }
            return gather(heap, value)?.then(heap, [plain, key], replace_slice);
        }
        (Val::List(id), _) => {
            let index = position(heap, plain, key, "list assignment index out of range")?;
            heap.set_item(id, index, value);
        }
        _ => return Err(cannot_change(heap, container, key, "does not support item assignment")?),
    }
    Ok(().into())
}

/// `container[key] = items * times`, or `= items` if `times` is no int. A list's slice is filled with no product made.
pub(crate) fn begin_store_repeated(
    heap: &mut Heap,
    container: Val,
    key: Val,
    items: Val,
    times: Val,
) -> Result<Step> {
    let (Val::List(items), Val::Int(times)) = (items, times) else {
        return begin_store_subscript(heap, container, key, items);
    };
    if let (Val::List(list), Val::Slice(key), &[item]) = (container, key, &heap[items][..])
        && !bounds(heap, key).iter().any(|bound| bound.has_protocol())
        && let selection = select(heap, container, bounds(heap, key))?
        && selection.0.len() == times.into()
    {
        let (list, meter) = heap.edit(list);
        return selection.overwrite(meter, list, std::iter::repeat(item)).map(Step::from);
    }
    let product = heap.new_list(Seq::repeated(&heap.meter, &heap[items], times as u64)?)?;
    begin_store_subscript(heap, container, key, product)
}

/// The bounds are fitted to the list as it is once the items have been gathered.
fn replace_slice(heap: &mut Heap, [list, key]: [Val; 2], items: Val) -> Result<Step> {
    if let (Val::List(id), Val::Slice(key), Val::List(items)) = (list, key, items) {
        let (selection, items) = (select(heap, list, bounds(heap, key))?, std::mem::take(&mut heap[items]));
        let (list, meter) = heap.edit(id);
        selection.replace(meter, list, &items)?;
        items.discard(meter);
    }
    Ok(().into())
}

pub(crate) fn begin_delete_subscript(heap: &mut Heap, container: Val, key: Val) -> Result<Step> {
    let plain = match handler(heap, container, Special::DelItem)? {
        Handler::Method(method) => return invoke(heap, method, container, &[key]),
        Handler::Inline(plain) => plain,
        Handler::Missing => container,
    };
    match (plain, key) {
        (Val::Dict(id), _) => _ = dict::remove(heap, id, key)?.ok_or_else(|| heap.key_error(key))?,
        (Val::List(id), Val::Slice(slice)) => {
            let selection = select(heap, plain, bounds(heap, slice))?;
            let (list, meter) = heap.edit(id);
            selection.delete(meter, list)?;
        }
        (Val::List(id), _) => {
            let index = position(heap, plain, key, "list assignment index out of range")?;
            let (list, meter) = heap.edit(id);
            list.splice(meter, index..index + 1, &[])?;
        }
        _ if key.is_int() && (matches!(container, Val::Instance(_)) || is_sized(heap, container)?) => {
            return Err(cannot_change(heap, container, key, "doesn't support item deletion")?);
        }
        _ => return Err(cannot_change(heap, container, key, "does not support item deletion")?),
    }
    Ok(().into())
}

fn is_sized(heap: &mut Heap, value: Val) -> Result<bool> {
    Ok(inline_length(heap, value).is_some() || special(heap, value, Special::Len)?.is_some())
}

fn cannot_change(heap: &mut Heap, container: Val, key: Val, complaint: &str) -> Result<Fault> {
    if matches!(key, Val::BigInt(_)) && is_sized(heap, container)? {
        return Ok(index_too_large(heap, key));
    }
    // In CPython the two methods share a slot, which a class fills by defining either.
    for (defined, missing) in [(Special::SetItem, Special::DelItem), (Special::DelItem, Special::SetItem)] {
        if let Some(Val::Function(_)) = special(heap, container, defined)? {
            return Ok(Fault::raise(Exception::AttributeError, missing.name()));
        }
    }
    Ok(Fault::type_error(format!("'{}' object {complaint}", heap.type_name(container))))
}

/// The length is read last, since `__index__` can change it.
#[inline]
fn select(heap: &mut Heap, sequence: Val, bounds: [Val; 3]) -> Result<Selection> {
    let bounds = Selection::bounds(heap, bounds)?;
    Ok(Selection::fit(bounds, inline_length(heap, sequence).unwrap_or(0) as i128))
}

/// The index that `key` means, which is in bounds.
#[inline]
fn position(heap: &mut Heap, sequence: Val, key: Val, out_of_range: &str) -> Result<usize> {
    let index = match to_index(heap, key)? {
        Val::BigInt(_) => return Err(index_too_large(heap, key)),
        index => index.small_int().ok_or_else(|| not_an_index(heap, sequence, key))?,
    };
    let len = inline_length(heap, sequence).unwrap_or(0) as i64;
    let index = if index < 0 { index + len } else { index };
    if (0..len).contains(&index) { Ok(index as usize) } else { Err(Fault::index_error(out_of_range)) }
}

fn not_an_index(heap: &Heap, sequence: Val, key: Val) -> Fault {
    let given = heap.type_name(key);
    Fault::type_error(match sequence {
        Val::Str(_) => format!("string indices must be integers, not '{given}'"),
        Val::Bytes(_) => format!("byte indices must be integers or slices, not {given}"),
        _ => format!("{} indices must be integers or slices, not {given}", heap.type_name(sequence)),
    })
}

fn index_too_large(heap: &Heap, key: Val) -> Fault {
    Fault::index_error(format!("cannot fit '{}' into an index-sized integer", heap.type_name(key)))
}

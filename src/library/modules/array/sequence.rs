//! An array as a sequence: subscripts, operators, searching and iteration.

use std::ops::Range;

use super::storage::{Array, item};
use crate::buffer::{Buffer, weighs};
use crate::fault::{Fault, Result};
use crate::heap::{Args, Handle, Heap, Id, Marker, NativeClass, Object, Seq, Step, Val};
use crate::lang::{CompareOp, Exception};
use crate::meter::Access;
use crate::ops::{self, Selection};

pub(super) static ITERATOR: NativeClass =
    NativeClass { name: "array.arrayiterator", next: Some(next), is_final: true, ..NativeClass::PLAIN };

/// An iterator that has ended stays so, even if its array grows.
pub(super) struct Cursor(pub Option<(Handle<Array>, usize)>);

weighs!(Cursor = 24);

impl Object for Cursor {
    fn trace(&self, marker: &mut Marker) {
        self.0.iter().for_each(|(array, _)| marker.mark(array.value()));
    }
}

fn next(heap: &mut Heap, iterator: Val) -> Result<Step> {
    let Some(cursor) = heap.downcast::<Cursor>(iterator) else { return Ok(Step::END) };
    let Some((array, index)) = heap[cursor].0 else { return Ok(Step::END) };
    let found = item(heap, array, index)?;
    heap[cursor].0 = found.map(|_| (array, index + 1));
    Ok(found.map_or(Step::END, Step::Value))
}

/// An index that may count from the end, if it is in bounds.
pub(super) fn in_bounds(index: i64, len: usize) -> Option<usize> {
    usize::try_from(if index < 0 { index + len as i64 } else { index }).ok().filter(|&index| index < len)
}

/// An index that may count from the end, moved into `0..=len`.
pub(super) fn clamped(index: i64, len: usize) -> usize {
    (if index < 0 { index + len as i64 } else { index }).clamp(0, len as i64) as usize
}

fn position(heap: &mut Heap, array: Handle<Array>, key: Val, if_outside: &str) -> Result<usize> {
    let index = match ops::to_index(heap, key)? {
        Val::BigInt(_) => return Err(Fault::index_error("cannot fit 'int' into an index-sized integer")),
        other => other.small_int().ok_or_else(|| Fault::type_error("array indices must be integers"))?,
    };
    let index = in_bounds(index, heap[array].len()).ok_or_else(|| Fault::index_error(if_outside))?;
    let line = heap[array].span(index..index).start as u64 / 64;
    heap.meter.charge_access(Access::Read, ops::hash_identity(heap, array.value()), line);
    Ok(index)
}

fn selection(heap: &mut Heap, array: Handle<Array>, slice: Id<Seq>) -> Result<Selection> {
    let bounds = Selection::bounds(heap, [0, 1, 2].map(|index| heap[slice][index]))?;
    Ok(Selection::fit(bounds, heap[array].len() as i128))
}

pub(super) fn get(heap: &mut Heap, args: &Args) -> Result<Val> {
    let array = args.object::<Array>(heap)?;
    let Val::Slice(slice) = args[0] else {
        let index = position(heap, array, args[0], "array index out of range")?;
        return Ok(item(heap, array, index)?.unwrap_or(Val::None));
    };
    let (selection, source) = (selection(heap, array, slice)?, &heap[array]);
    let mut bytes = Buffer::with_capacity(&heap.meter, selection.0.len() as u64 * source.code.size() as u64)?;
    let mut copy = |items| bytes.extend(&heap.meter, &source.bytes[source.span(items)]);
    match selection.run() {
        Some(run) => copy(run)?,
        None => selection
            .indexes()
            .try_for_each(|index| heap.meter.charge(1).and_then(|()| copy(index..index + 1)))?,
    }
    Array::add(heap, source.code, bytes).map(Handle::value)
}

const BAD_ASSIGNMENT: &str = "array assignment index out of range";

pub(super) fn set(heap: &mut Heap, args: &Args) -> Result<()> {
    let array = args.object::<Array>(heap)?;
    if let Val::Slice(slice) = args[0] {
        let selection = selection(heap, array, slice)?;
        let source = of_same_kind(heap, array, args[1], ["assign array", "to array slice"], BAD_KIND)?;
        return replace(heap, array, selection, source);
    }
    let index = position(heap, array, args[0], BAD_ASSIGNMENT)?;
    heap.meter.charge(3)?;
    let bits = heap[array].code.encode(heap, args[1])?;
    // The value's `__index__` may have shortened the array.
    in_bounds(index as i64, heap[array].len()).ok_or_else(|| Fault::index_error(BAD_ASSIGNMENT))?;
    heap[array].set_bits(index, bits);
    Ok(())
}

pub(super) fn delete(heap: &mut Heap, args: &Args) -> Result<()> {
    let array = args.object::<Array>(heap)?;
    if let Val::Slice(slice) = args[0] {
        let selection = selection(heap, array, slice)?;
        return remove_selection(heap, array, selection);
    }
    let index = position(heap, array, args[0], BAD_ASSIGNMENT)?;
    splice(heap, array, index..index + 1, &[])
}

pub(super) fn splice(heap: &mut Heap, array: Handle<Array>, items: Range<usize>, bytes: &[u8]) -> Result<()> {
    let (array, meter) = heap.edit_object(array);
    array.splice(meter, items, bytes)
}

/// Replaces items with the bytes of a value, which may be the array itself.
pub(super) fn splice_from(
    heap: &mut Heap,
    array: Handle<Array>,
    items: Range<usize>,
    source: Val,
) -> Result<()> {
    let copy = Buffer::copied(&heap.meter, heap.bytes_like(source).unwrap_or_default())?;
    splice(heap, array, items, &copy).map(|()| copy.discard(&heap.meter))
}

fn remove_selection(heap: &mut Heap, array: Handle<Array>, selection: Selection) -> Result<()> {
    if let Some(run) = selection.run() {
        return splice(heap, array, run, &[]);
    }
    let mut is_removed = Buffer::filled(&heap.meter, 0_u8, heap[array].len() as u64)?;
    heap.meter.charge((heap[array].bytes.len() + is_removed.len()) as u64 / 2)?;
    selection.indexes().for_each(|index| is_removed[index] = 1);
    let (shift, mut offsets) = (heap[array].code.size().trailing_zeros(), 0_usize..);
    heap[array].bytes.retain(|_| offsets.next().is_some_and(|offset| is_removed[offset >> shift] == 0));
    is_removed.discard(&heap.meter);
    Ok(())
}

fn replace(heap: &mut Heap, array: Handle<Array>, selection: Selection, source: Handle<Array>) -> Result<()> {
    if let Some(run) = selection.run() {
        return splice_from(heap, array, run, source.value());
    }
    let (given, wanted) = (heap[source].len(), selection.0.len());
    if given == 0 {
        return remove_selection(heap, array, selection);
    }
    if given as i128 != wanted {
        let message = format!("attempt to assign array of size {given} to extended slice of size {wanted}");
        return Err(Fault::value_error(message));
    }
    heap.meter.charge(3 * given as u64)?;
    let copy = Array { code: heap[source].code, bytes: Buffer::copied(&heap.meter, &heap[source].bytes)? };
    let target = &mut heap[array];
    selection
        .indexes()
        .zip((0..).map_while(|index| copy.bits(index)))
        .for_each(|(at, bits)| target.set_bits(at, bits));
    copy.bytes.discard(&heap.meter);
    Ok(())
}

const BAD_KIND: &str = "bad argument type for built-in operation";
const BAD_EXTENSION: &str = "can only extend with array of same kind";

fn of_same_kind(
    heap: &Heap,
    array: Handle<Array>,
    other: Val,
    words: [&str; 2],
    if_unlike: &str,
) -> Result<Handle<Array>> {
    let Some(found) = heap.downcast::<Array>(other) else {
        let message = format!("can only {} (not \"{}\") {}", words[0], heap.type_name(other), words[1]);
        return Err(Fault::type_error(message.trim_end()));
    };
    if heap[found].code == heap[array].code { Ok(found) } else { Err(Fault::type_error(if_unlike)) }
}

pub(super) fn append_bytes(heap: &mut Heap, array: Handle<Array>, source: Val) -> Result<()> {
    splice_from(heap, array, heap[array].len()..heap[array].len(), source)
}

pub(super) fn copy(heap: &mut Heap, args: &Args) -> Result<Handle<Array>> {
    let array = args.object::<Array>(heap)?;
    Array::add(heap, heap[array].code, Buffer::copied(&heap.meter, &heap[array].bytes)?)
}

pub(super) fn concatenate(heap: &mut Heap, args: &Args) -> Result<Val> {
    of_same_kind(heap, args.object(heap)?, args[0], ["append array", "to array"], BAD_KIND)?;
    let joined = copy(heap, args)?;
    append_bytes(heap, joined, args[0]).map(|()| joined.value())
}

pub(super) fn append_array(heap: &mut Heap, args: &Args) -> Result<()> {
    let array = args.object(heap)?;
    of_same_kind(heap, array, args[0], ["extend array with array", ""], BAD_EXTENSION)?;
    append_bytes(heap, array, args[0])
}

pub(super) fn repeated(heap: &mut Heap, args: &Args) -> Result<Buffer<u8>> {
    let times = match args[0] {
        Val::BigInt(_) => return Err(Fault::overflow("cannot fit 'int' into an index-sized integer")),
        other => other.small_int().ok_or_else(|| {
            Fault::type_error(format!(
                "can't multiply sequence by non-int of type '{}'",
                heap.type_name(other)
            ))
        })?,
    };
    let bytes = &heap[args.object::<Array>(heap)?].bytes;
    if times.max(0).checked_mul(bytes.len() as i64).is_none() {
        return Err(Fault::raise(Exception::MemoryError, ""));
    }
    Buffer::repeated(&heap.meter, bytes, times.max(0) as u64)
}

/// The first index in `among` whose item equals `wanted`. A comparison may change the array.
pub(super) fn find(
    heap: &mut Heap,
    array: Handle<Array>,
    among: Range<usize>,
    wanted: Val,
) -> Result<Option<usize>> {
    for index in among {
        let Some(item) = item(heap, array, index)? else { break };
        if ops::holds(heap, CompareOp::Eq, item, wanted)? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

pub(super) fn compare(heap: &mut Heap, args: &Args, op: CompareOp) -> Result<Val> {
    let (own, Some(other)) = (args.object::<Array>(heap)?, heap.downcast::<Array>(args[0])) else {
        return Ok(Val::NotImplemented);
    };
    let mut deciding = [own, other].map(|array| Val::count(heap[array].len()));
    for index in 0.. {
        let Some((a, b)) = item(heap, own, index)?.zip(item(heap, other, index)?) else { break };
        if !ops::holds(heap, CompareOp::Eq, a, b)? {
            deciding = [a, b];
            break;
        }
    }
    ops::holds(heap, op, deciding[0], deciding[1]).map(Val::bool)
}

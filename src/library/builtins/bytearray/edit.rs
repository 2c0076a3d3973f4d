//! A bytearray's items, and the methods that change it. Arguments are converted before its length is read,
//! since that can run the program's code.

use super::create::{byte, of_items};
use super::{BYTEARRAY, this, wrap};
use crate::fault::{Fault, Result};
use crate::heap::{Args, Bytes, Heap, Id, Seq, Table, Val, natives};
use crate::lang::{BinaryOp, Exception};
use crate::ops::{self, Selection};

pub(super) static MEMBERS: Table = natives![of &BYTEARRAY;
    method "__getitem__(key: index, /)" => |heap, args| match (this(heap, args), args[0]) {
        (id, Val::Slice(slice)) => {
            let picked = select(heap, id, slice)?.pick(&heap.meter, &heap[id])?;
            wrap(heap, picked)
        }
        (id, key) => position(heap, id, key).map(|index| Val::Int(heap[id][index].into())),
    };
    method "__setitem__(key: index, value, /)" => set_item;
    method "__delitem__(key: index, /)" => |heap, args| match (this(heap, args), args[0]) {
        (id, Val::Slice(slice)) => select(heap, id, slice).and_then(|selection| delete(heap, id, selection)),
        (id, key) => position(heap, id, key).and_then(|index| splice(heap, id, index..index + 1, &[])),
    };
    method "__iadd__(other, /)" => |heap, args| match heap.plain(args[0]) {
        Val::Bytes(id) if id == this(heap, args) && !heap[id].is_empty() => {
            Err(Fault::raise(Exception::BufferError, "Existing exports of data: object cannot be re-sized"))
        }
        Val::Bytes(_) => extend(heap, args).map(|()| args.receiver),
        _ => Ok(Val::NotImplemented),
    };
    method "__imul__(count: index, /)" => |heap, args| {
        let id = this(heap, args);
        let Some(Val::Bytes(made)) = ops::inline_binary(heap, BinaryOp::Mul, Val::Bytes(id), args[0])? else {
            return Ok(Val::NotImplemented);
        };
        heap[id] = std::mem::take(&mut heap[made]);
        Ok(args.receiver)
    };
    method "append(item, /)" => |heap, args| {
        let item = byte(heap, args[0], "byte")?;
        let (bytes, meter) = heap.edit(this(heap, args));
        bytes.push(meter, item)
    };
    method "clear()" => |heap, args| {
        *heap.edit(this(heap, args)).0 = Bytes::default();
        Ok(())
    };
    method "extend(iterable, /)" => extend;
    method "insert(index: index, item, /)" => |heap, args| {
        let (id, index, item) = (this(heap, args), ops::index(heap, args[0])?, byte(heap, args[1], "byte")?);
        let len = heap[id].len() as i64;
        let index = if index < 0 { index + len } else { index }.clamp(0, len) as usize;
        splice(heap, id, index..index, &[item])
    };
    method "pop(index: index=, /)" => pop;
    method "remove(value, /)" => |heap, args| {
        let (id, item) = (this(heap, args), byte(heap, args[0], "byte")?);
        let found = crate::text::find(&heap.meter, &heap[id], &[item], crate::text::Direction::Forward)?;
        let index = found.ok_or_else(|| Fault::value_error("value not found in bytearray"))?;
        splice(heap, id, index..index + 1, &[])
    };
    method "reverse()" => |heap, args| {
        let (bytes, meter) = heap.edit(this(heap, args));
        meter.charge(bytes.len() as u64 / 8).map(|()| bytes.reverse())
    };
];

pub(super) fn too_large(class: Exception) -> Fault {
    Fault::raise(class, "cannot fit 'int' into an index-sized integer")
}

fn select(heap: &mut Heap, id: Id<Bytes>, slice: Id<Seq>) -> Result<Selection> {
    let bounds = Selection::bounds(heap, [0, 1, 2].map(|part| heap[slice][part]))?;
    Ok(Selection::fit(bounds, heap[id].len() as i128))
}

fn within(index: i64, len: usize) -> Option<usize> {
    usize::try_from(if index < 0 { index + len as i64 } else { index }).ok().filter(|&index| index < len)
}

fn position(heap: &Heap, id: Id<Bytes>, key: Val) -> Result<usize> {
    let index = key.small_int().ok_or_else(|| match key {
        Val::BigInt(_) => too_large(Exception::IndexError),
        _ => Fault::type_error(format!(
            "bytearray indices must be integers or slices, not {}",
            heap.type_name(key)
        )),
    })?;
    let index =
        within(index, heap[id].len()).ok_or_else(|| Fault::index_error("bytearray index out of range"))?;
    heap.charge_offset(id, index);
    Ok(index)
}

fn splice(heap: &mut Heap, id: Id<Bytes>, range: std::ops::Range<usize>, items: &[u8]) -> Result<()> {
    let (bytes, meter) = heap.edit(id);
    bytes.splice(meter, range, items)
}

fn set_item(heap: &mut Heap, args: &Args) -> Result<()> {
    let (id, key, value) = (this(heap, args), args[0], args[1]);
    let Val::Slice(slice) = key else {
        let item = if key.small_int().is_some() { byte(heap, value, "byte")? } else { 0 };
        return position(heap, id, key).map(|index| heap[id][index] = item);
    };
    if heap.plain(value).is_number() || heap.plain(value).as_str().is_some() {
        return Err(Fault::type_error(
            "can assign only bytes, buffers, or iterables of ints in range(0, 256)",
        ));
    }
    let source = of_items(heap, value, "bytearray")?;
    let selection = select(heap, id, slice)?;
    let (given, wanted) = (source.len(), selection.0.len());
    if given == 0 {
        return delete(heap, id, selection);
    }
    let (bytes, meter) = heap.edit(id);
    if selection.run().is_none() {
        if given as i128 != wanted {
            return Err(Fault::value_error(format!(
                "attempt to assign bytes of size {given} to extended slice of size {wanted}"
            )));
        }
        // Items that are far apart each touch a line of the cache.
        meter.charge(given as u64 * selection.0.step.unsigned_abs().clamp(8, 64) as u64 / 32)?;
    }
    selection.replace(meter, bytes, &source)?;
    source.discard(meter);
    Ok(())
}

fn delete(heap: &mut Heap, id: Id<Bytes>, selection: Selection) -> Result<()> {
    if let Some(run) = selection.run().or((selection.0.is_empty()).then_some(0..0)) {
        return splice(heap, id, run, &[]);
    }
    let (bytes, meter) = heap.edit(id);
    meter.charge(bytes.len() as u64)?;
    let (first, last) = (selection.0.start as usize, selection.0.item(selection.0.len() - 1) as usize);
    let step = usize::try_from(selection.0.step.unsigned_abs()).unwrap_or(usize::MAX);
    let (mut doomed, mut indexes) = ((first.min(last)..=first.max(last)).step_by(step).peekable(), 0..);
    bytes.retain(|_| indexes.next().is_none_or(|index| doomed.next_if_eq(&index).is_none()));
    Ok(())
}

fn extend(heap: &mut Heap, args: &Args) -> Result<()> {
    let source = args[0];
    let added = match heap.plain(source) {
        Val::Str(id) if heap.char_count(id) == 0 => return Ok(()),
        Val::Str(_) => return Err(Fault::type_error("expected iterable of integers; got: 'str'")),
        _ if ops::is_iterable(heap, source)? => of_items(heap, source, "bytearray")?,
        _ => {
            return Err(Fault::type_error(format!("can't extend bytearray with {}", heap.type_name(source))));
        }
    };
    let (bytes, meter) = heap.edit(this(heap, args));
    bytes.extend(meter, &added)?;
    added.discard(meter);
    Ok(())
}

fn pop(heap: &mut Heap, args: &Args) -> Result<i64> {
    let (id, index) = (this(heap, args), ops::index(heap, args.get(0).unwrap_or(Val::Int(-1)))?);
    let complaint = if heap[id].is_empty() { "pop from empty bytearray" } else { "pop index out of range" };
    let index = within(index, heap[id].len()).ok_or_else(|| Fault::index_error(complaint))?;
    let item = heap[id][index];
    splice(heap, id, index..index + 1, &[]).map(|()| item.into())
}

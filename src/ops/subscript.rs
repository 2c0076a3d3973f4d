//! `container[key]`: reading, assigning and deleting.

use super::slice::Selection;
use super::{dict, length};
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Id, Seq, Val};
use crate::lang::Type;

pub(crate) fn subscript(heap: &mut Heap, container: Val, key: Val) -> Result<Val> {
    match (container, key) {
        (Val::Dict(id), _) => dict::get(heap, id, key)?.ok_or_else(|| heap.key_error(key)),
        (Val::List(id) | Val::Tuple(id), Val::Slice(slice)) => {
            let picked = select(heap, container, slice)?.pick(&heap.meter, &heap[id])?;
            if matches!(container, Val::List(_)) { heap.new_list(picked) } else { heap.new_tuple(picked) }
        }
        (Val::Str(id), Val::Slice(slice)) => select(heap, container, slice)?.pick_chars(heap, id),
        (Val::Bytes(id), Val::Slice(slice)) => {
            heap.new_bytes(select(heap, container, slice)?.pick(&heap.meter, &heap[id])?)
        }
        (Val::Range(id), Val::Slice(slice)) => {
            heap.add(select(heap, container, slice)?.pick_range(heap[id])?).map(Val::Range)
        }
        (Val::List(id), _) => {
            Ok(heap.item(id, position(heap, container, key, "list index out of range")? as usize))
        }
        (Val::Tuple(id), _) => {
            Ok(heap.item(id, position(heap, container, key, "tuple index out of range")? as usize))
        }
        (Val::Bytes(id), _) => {
            let index = position(heap, container, key, "index out of range")? as usize;
            heap.charge_offset(id, index);
            Ok(Val::Int(heap[id][index].into()))
        }
        (Val::Str(id), _) => {
            heap.meter.charge(2)?;
            let offset =
                heap.byte_offset(id, position(heap, container, key, "string index out of range")? as usize)?;
            heap.new_char(heap.str(id)[offset..].chars().next().unwrap_or_default())
        }
        (Val::Range(id), _) => {
            heap.new_i128(heap[id].item(position(heap, container, key, "range object index out of range")?))
        }
        (
            Val::Type(
                Type::List
                | Type::Tuple
                | Type::Dict
                | Type::Set
                | Type::FrozenSet
                | Type::Class
                | Type::Enumerate
                | Type::Generator,
            ),
            _,
        ) => Err(Fault::unsupported("a generic type such as list[int] is supported only in an annotation")),
        (Val::Type(class), _) => {
            Err(Fault::type_error(format!("type '{}' is not subscriptable", class.name())))
        }
        (Val::ExceptionClass(class), _) => {
            Err(Fault::type_error(format!("type '{}' is not subscriptable", class.name())))
        }
        _ => Err(Fault::type_error(format!("'{}' object is not subscriptable", heap.type_name(container)))),
    }
}

pub(crate) fn store_subscript(heap: &mut Heap, container: Val, key: Val, value: Val) -> Result<()> {
    match (container, key) {
        (Val::Dict(id), _) => dict::insert(heap, id, key, value),
        (Val::List(id), Val::Slice(slice)) => select(heap, container, slice)?.replace(heap, id, value),
        (Val::List(id), _) => {
            let index = position(heap, container, key, "list assignment index out of range")?;
            heap.set_item(id, index as usize, value);
            Ok(())
        }
        (_, Val::BigInt(_)) if length(heap, container).is_some() => Err(index_too_large()),
        _ => Err(Fault::type_error(format!(
            "'{}' object does not support item assignment",
            heap.type_name(container)
        ))),
    }
}

pub(crate) fn delete_subscript(heap: &mut Heap, container: Val, key: Val) -> Result<()> {
    match (container, key) {
        (Val::Dict(id), _) => dict::remove(heap, id, key)?.map(drop).ok_or_else(|| heap.key_error(key)),
        (Val::List(id), Val::Slice(slice)) => {
            let selection = select(heap, container, slice)?;
            let (list, meter) = heap.edit(id);
            selection.delete(meter, list)
        }
        (Val::List(id), _) => {
            let index = position(heap, container, key, "list assignment index out of range")? as usize;
            let (list, meter) = heap.edit(id);
            list.splice(meter, index..index + 1, &[])
        }
        (_, Val::BigInt(_)) if length(heap, container).is_some() => Err(index_too_large()),
        _ => {
            let verb = if key.is_int() && length(heap, container).is_some() { "doesn't" } else { "does not" };
            Err(Fault::type_error(format!(
                "'{}' object {verb} support item deletion",
                heap.type_name(container)
            )))
        }
    }
}

fn select(heap: &Heap, sequence: Val, slice: Id<Seq>) -> Result<Selection> {
    Selection::of(heap, slice, length(heap, sequence).unwrap_or(0))
}

/// The index that `key` means, which is in bounds.
#[inline]
fn position(heap: &Heap, sequence: Val, key: Val, out_of_range: &str) -> Result<i128> {
    let index = match (key.small_int(), key, sequence) {
        (Some(index), ..) => index.into(),
        (_, Val::BigInt(id), Val::Range(_)) => i128::try_from(&heap[id]).unwrap_or(i128::MAX),
        (_, Val::BigInt(_), _) => return Err(index_too_large()),
        _ => return Err(not_an_index(heap, sequence, key)),
    };
    let len = length(heap, sequence).unwrap_or(0);
    let index = if index < 0 { index + len } else { index };
    if (0..len).contains(&index) { Ok(index) } else { Err(Fault::index_error(out_of_range)) }
}

fn not_an_index(heap: &Heap, sequence: Val, key: Val) -> Fault {
    let given = heap.type_name(key);
    Fault::type_error(match sequence {
        Val::Str(_) => format!("string indices must be integers, not '{given}'"),
        Val::Bytes(_) => format!("byte indices must be integers or slices, not {given}"),
        _ => format!("{} indices must be integers or slices, not {given}", heap.type_name(sequence)),
    })
}

fn index_too_large() -> Fault {
    Fault::index_error("cannot fit 'int' into an index-sized integer")
}

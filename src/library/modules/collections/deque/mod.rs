//! `collections.deque`.

mod reading;
mod ring;

use crate::fault::{Fault, Result};
use crate::heap::{Args, Collection, Handle, Heap, Marker, NativeClass, Seq, Step, Val, natives};
use crate::lang::{CompareOp, Exception, Special};
use crate::library::builtins::generics::class_getitem;
use crate::library::modules::holding::state;
use crate::ops::{self, Consumer};
use reading::{compare, walk};
use ring::{Ring, Side};

pub(super) static DEQUE: NativeClass = NativeClass {
    name: "collections.deque",
    tables: &[natives![of &DEQUE;
        constructor "__new__(iterable=, maxlen=)" => |heap, args| {
            let deque = heap.add_object(&DEQUE, Ring::default())?;
            initialise(heap, deque, args, deque.value())
        };
        method "__init__(iterable=, maxlen=)" => |heap, args| initialise(heap, args.object(heap)?, args, Val::None);
        method "append(item, /)" => |heap, args| push(heap, args, Side::Right), usually |heap, arguments| match *arguments {
            [deque @ Val::Object(_), item] => paid(heap, deque)?.push_if_room(item).then_some(Val::None),
            _ => None,
        };
        method "appendleft(item, /)" => |heap, args| push(heap, args, Side::Left);
        method "pop()" => |heap, args| pop(heap, args, Side::Right);
        method "popleft()" => |heap, args| pop(heap, args, Side::Left), usually |heap, arguments| match *arguments {
            [deque @ Val::Object(_)] => paid(heap, deque)?.pop(Side::Left),
            _ => None,
        };
        method "extend(iterable, /)" => |heap, args| extend(heap, args.object(heap)?, Side::Right, args[0], Val::None);
        method "extendleft(iterable, /)" => |heap, args| extend(heap, args.object(heap)?, Side::Left, args[0], Val::None);
        method "clear()" => clear;
        method "copy()" => copy;
        method "count(value, /)" => reading::count;
        method "index(value, start: index=, stop: index=, /)" => reading::index;
        method "insert(index: index, value, /)" => insert;
        method "remove(value, /)" => remove;
        method "reverse()" => reverse;
        method "rotate(n: index=, /)" => rotate;
        field "maxlen" => |heap, args| Ok(heap[args.object::<Ring>(heap)?].max_len.map_or(Val::None, |len| Val::Int(len as i64)));
        constant "__hash__" => |_, _| Ok(());
        method "__copy__()" => copy;
        method "__len__()" => |heap, args| Ok(Val::count(heap[args.object::<Ring>(heap)?].items.len()));
        method "__getitem__(index, /)" => get;
        method "__setitem__(index, value, /)" => set;
        method "__delitem__(index, /)" => |heap, args| position(heap, args).and_then(|(deque, index)| delete(heap, deque, index));
        method "__contains__(value, /)" => reading::contains;
        method "__iter__()" => |heap, args| walk(heap, args.this, Side::Left);
        method "__reversed__()" => |heap, args| walk(heap, args.this, Side::Right);
        method "__repr__()" => reading::repr;
        method "__eq__(other, /)" => |heap, args| compare(heap, args, CompareOp::Eq);
        method "__ne__(other, /)" => |heap, args| compare(heap, args, CompareOp::NotEq);
        method "__lt__(other, /)" => |heap, args| compare(heap, args, CompareOp::Lt);
        method "__le__(other, /)" => |heap, args| compare(heap, args, CompareOp::LtEq);
        method "__gt__(other, /)" => |heap, args| compare(heap, args, CompareOp::Gt);
        method "__ge__(other, /)" => |heap, args| compare(heap, args, CompareOp::GtEq);
        method "__add__(other, /)" => concatenate;
        method "__iadd__(other, /)" => |heap, args| extend(heap, args.object(heap)?, Side::Right, args[0], args.receiver);
        method "__mul__(times: index, /)" => multiply;
        method "__rmul__(times: index, /)" => multiply;
        method "__imul__(times: index, /)" => |heap, args| repeat(heap, [args[0]], args.receiver);
        classmethod "__class_getitem__(item, /)" => class_getitem;
    ]],
    kind: Some(Collection::Sequence),
    ..NativeClass::PLAIN
};

fn initialise(heap: &mut Heap, deque: Handle<Ring>, args: &Args, answer: Val) -> Result<Step> {
    let max_len = match args.given(1) {
        Some(len) if !heap.plain(len).is_int() => return Err(Fault::type_error("an integer is required")),
        Some(len) => Some(
            u64::try_from(ops::index(heap, len)?)
                .map_err(|_| Fault::value_error("maxlen must be non-negative"))?,
        ),
        None => None,
    };
    let (ring, meter) = heap.edit_object(deque);
    ring.clear(meter);
    ring.max_len = max_len;
    args.get(0).map_or(Ok(answer.into()), |iterable| extend(heap, deque, Side::Right, iterable, answer))
}

/// For a shortcut, whose own price does not cover finding the ring.
#[inline(always)]
fn paid(heap: &mut Heap, deque: Val) -> Option<&mut Ring> {
    heap.meter.charge_later(1);
    heap.peek_mut(deque)
}

#[inline]
fn push(heap: &mut Heap, args: &Args, side: Side) -> Result<()> {
    let (ring, meter) = heap.edit_object(args.object::<Ring>(heap)?);
    ring.push(meter, side, args[0])
}

#[inline]
fn pop(heap: &mut Heap, args: &Args, side: Side) -> Result<Val> {
    let deque = args.object::<Ring>(heap)?;
    heap[deque].pop(side).ok_or_else(|| Fault::index_error("pop from an empty deque"))
}

fn snapshot(heap: &Heap, deque: Handle<Ring>) -> Result<Seq> {
    let (front, back) = heap[deque].items.as_slices();
    let len = (front.len() + back.len()) as u64;
    let mut items = Seq::with_capacity(&heap.meter, len)?;
    heap.meter.charge(len)?;
    front.iter().chain(back).for_each(|&item| _ = items.push_if_room(item));
    Ok(items)
}

fn extend(heap: &mut Heap, deque: Handle<Ring>, side: Side, mut iterable: Val, answer: Val) -> Result<Step> {
    if heap.plain(iterable).is_identical(deque.value()) {
        iterable = heap.new_list(snapshot(heap, deque)?)?;
    }
    ops::consume(heap, iterable, Extension { deque, side, answer })
}

struct Extension {
    deque: Handle<Ring>,
    side: Side,
    answer: Val,
}

impl Consumer for Extension {
    #[inline]
    fn take(&mut self, heap: &mut Heap, item: Val) -> Result<Option<Val>> {
        let (ring, meter) = heap.edit_object(self.deque);
        meter.charge(1)?;
        ring.push(meter, self.side, item).map(|()| None)
    }

    fn finish(&mut self, _: &mut Heap) -> Result<Step> {
        Ok(self.answer.into())
    }

    fn trace(&self, marker: &mut Marker) {
        marker.mark_all(&[self.deque.value(), self.answer]);
    }

    fn absorb(&mut self, heap: &mut Heap, item: Val) -> Result<bool> {
        self.take(heap, item).map(|_| true)
    }
}

fn clear(heap: &mut Heap, args: &Args) -> Result<()> {
    let (ring, meter) = heap.edit_object(args.object::<Ring>(heap)?);
    ring.clear(meter);
    Ok(())
}

fn copy(heap: &mut Heap, args: &Args) -> Result<Step> {
    let max_len = heap[args.object::<Ring>(heap)?].max_len;
    let arguments = [args.receiver, Val::Int(max_len.unwrap_or(0) as i64)];
    let copy = ops::call(
        heap,
        heap.class_of(args.receiver).value(),
        &arguments[..1 + usize::from(max_len.is_some())],
    )?;
    copy.then(heap, [args.receiver], |heap, [original], copy| match heap.downcast::<Ring>(copy) {
        Some(_) => Ok(copy.into()),
        None => Err(Fault::type_error(format!(
            "{}() must return a deque, not {}",
            heap.type_name(original),
            heap.type_name(copy)
        ))),
    })
}

fn insert(heap: &mut Heap, args: &Args) -> Result<()> {
    let index = ops::index(heap, args[0])?;
    let (ring, meter) = heap.edit_object(args.object::<Ring>(heap)?);
    if ring.is_full() {
        return Err(Fault::index_error("deque already at its maximum size"));
    }
    let index = clamp(index, ring.items.len());
    ring.make_room(meter, 1)?;
    ring.charge_shift(meter, index).map(|()| ring.items.insert(index, args[1]))
}

/// An index as a slice would take it.
fn clamp(index: i64, len: usize) -> usize {
    (if index < 0 { index + len as i64 } else { index }).clamp(0, len as i64) as usize
}

fn remove(heap: &mut Heap, args: &Args) -> Result<()> {
    let deque = args.object(heap)?;
    match reading::find(heap, deque, 0..usize::MAX, args[0], Exception::IndexError)? {
        Some(index) => delete(heap, deque, index),
        None => Err(reading::not_found(heap, args[0])?),
    }
}

fn delete(heap: &mut Heap, deque: Handle<Ring>, index: usize) -> Result<()> {
    let (ring, meter) = heap.edit_object(deque);
    ring.charge_shift(meter, index).map(|()| _ = ring.items.remove(index))
}

fn reverse(heap: &mut Heap, args: &Args) -> Result<()> {
    let (ring, meter) = heap.edit_object(args.object::<Ring>(heap)?);
    meter.charge(ring.items.len() as u64 / 2)?;
    ring.version += 1;
    ring.items.make_contiguous().reverse();
    Ok(())
}

fn rotate(heap: &mut Heap, args: &Args) -> Result<()> {
    let steps = ops::index(heap, args.get(0).unwrap_or(Val::Int(1)))?;
    let (ring, meter) = heap.edit_object(args.object::<Ring>(heap)?);
    if ring.items.len() <= 1 {
        return Ok(());
    }
    let steps = steps.rem_euclid(ring.items.len() as i64) as usize;
    ring.charge_shift(meter, steps).map(|()| ring.items.rotate_right(steps))
}

/// The deque, and the index that the first argument means, which is in bounds.
#[inline]
fn position(heap: &mut Heap, args: &Args) -> Result<(Handle<Ring>, usize)> {
    let index = match ops::to_index(heap, args[0])? {
        Val::BigInt(_) => return Err(Fault::index_error("cannot fit 'int' into an index-sized integer")),
        index => index.small_int().ok_or_else(|| {
            Fault::type_error(format!("sequence index must be integer, not '{}'", heap.type_name(index)))
        })?,
    };
    let deque = args.object::<Ring>(heap)?;
    let len = heap[deque].items.len() as i64;
    let index = if index < 0 { index + len } else { index };
    if !(0..len).contains(&index) {
        return Err(Fault::index_error("deque index out of range"));
    }
    // The ends are in the processor's cache, and the middle may not be.
    if let Val::Object(id) = args.this {
        heap.charge_offset(id, index.min(len - 1 - index) as usize * 16);
    }
    Ok((deque, index as usize))
}

fn get(heap: &mut Heap, args: &Args) -> Result<Val> {
    position(heap, args).map(|(deque, index)| heap[deque].items[index])
}

fn set(heap: &mut Heap, args: &Args) -> Result<()> {
    position(heap, args).map(|(deque, index)| heap[deque].items[index] = args[1])
}

fn concatenate(heap: &mut Heap, args: &Args) -> Result<Step> {
    if heap.downcast::<Ring>(args[0]).is_none() {
        if ops::special(heap, args[0], Special::ReflectedAdd)?.is_some() && args[0].has_protocol() {
            return Ok(Val::NotImplemented.into());
        }
        return Err(Fault::type_error(format!(
            "can only concatenate deque (not \"{}\") to deque",
            heap.type_name(args[0])
        )));
    }
    copy(heap, args)?.then(heap, [args[0]], |heap, [other], copy| {
        extend(heap, state(heap, copy)?, Side::Right, other, copy)
    })
}

fn multiply(heap: &mut Heap, args: &Args) -> Result<Step> {
    copy(heap, args)?.then(heap, [args[0]], repeat)
}

fn repeat(heap: &mut Heap, [times]: [Val; 1], deque: Val) -> Result<Step> {
    let times = match times {
        Val::BigInt(_) => return Err(Fault::overflow("cannot fit 'int' into an index-sized integer")),
        _ if let Some(times) = times.small_int() => times.max(0) as u64,
        _ if times.has_protocol() => return Ok(Val::NotImplemented.into()),
        _ => {
            return Err(Fault::type_error(format!(
                "can't multiply sequence by non-int of type '{}'",
                heap.type_name(times)
            )));
        }
    };
    let (ring, meter) = heap.edit_object(state::<Ring>(heap, deque)?);
    ring.repeat(meter, times).map(|()| deque.into())
}

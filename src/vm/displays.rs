//! Building containers, and taking them apart.

use super::{Destination, Vm};
use crate::buffer::Text;
use crate::fault::{Fault, Result};
use crate::heap::{Dict, Heap, Id, Marker, Seq, Set, Step, Val};
use crate::lang::BinaryOp;
use crate::lang::bytecode::{NO_REG, Reg, Shape};
use crate::ops::set::Source;
use crate::ops::{self, Consumer, dict, set};
use crate::profile::HAS_PROGRAMS;
use crate::text::Packed;

/// The largest results that CPython's compiler folds: bits of an int, and items of a tuple.
const FOLDED_BITS: u64 = 128;
const FOLDED_ITEMS: u64 = 256;
const FEW_TARGETS: u32 = 6;

#[inline(never)]
pub(super) fn build(heap: &mut Heap, shape: Shape, parts: &[Val]) -> Result<Val> {
    match shape {
        Shape::List => heap.add_seq_of(parts).map(Val::List),
        Shape::Tuple => heap.tuple_of(parts),
        Shape::Slice => heap.add(Seq::copied(&heap.meter, parts)?).map(Val::Slice),
        Shape::Set => {
            let id = heap.add(Set::default())?;
            parts.iter().try_for_each(|&item| set::add(heap, id, item)).map(|()| Val::Set(id))
        }
        Shape::Dict if let Some(record) = heap.new_record(parts)? => Ok(Val::Dict(record)),
        Shape::Dict => {
            let id = heap.add(Dict::default())?;
            parts
                .as_chunks()
                .0
                .iter()
                .try_for_each(|&[key, value]| dict::insert(heap, id, key, value))
                .map(|()| Val::Dict(id))
        }
        Shape::Str if !HAS_PROGRAMS => Err(Fault::beyond_strict()),
        Shape::Str if let Some(joined) = heap.packed_join(parts, Packed::default()) => {
            heap.packed_str(joined)
        }
        Shape::Str => {
            let texts = || {
                parts
                    .iter()
                    .filter_map(|&part| if let Val::Str(id) = part { Some(heap.str(id)) } else { None })
            };
            let bytes = texts().map(|text| text.len() as u64).sum();
            let mut joined = Text::with_capacity(&heap.meter, bytes)?;
            texts().try_for_each(|text| joined.push_str(&heap.meter, text))?;
            heap.new_str(joined)
        }
    }
}

#[inline(never)]
pub(super) fn append(heap: &mut Heap, container: Val, item: Val) -> Result<()> {
    match container {
        Val::Set(id) => set::add(heap, id, item),
        Val::List(id) => heap.append(id, item),
        _ => Ok(()),
    }
}

#[inline(never)]
pub(super) fn spread(heap: &mut Heap, container: Val, source: Val) -> Result<Step> {
    let complaint = match container {
        Val::Set(id) => return set::extend(heap, id, source, Val::None),
        _ if !HAS_PROGRAMS => return Err(Fault::beyond_strict()),
        Val::List(id) if ops::is_iterable(heap, source)? => return ops::extend(heap, id, source, Val::None),
        Val::Dict(id) if let Some(other) = ops::as_dict(heap, source)? => {
            return dict::merge(heap, id, other).map(Step::from);
        }
        Val::List(_) => format!("Value after * must be an iterable, not {}", heap.type_name(source)),
        _ => format!("'{}' object is not a mapping", heap.type_name(source)),
    };
    Err(Fault::type_error(complaint))
}

#[inline(never)]
pub(super) fn would_fold(heap: &Heap, op: BinaryOp, left: Val, right: Val) -> bool {
    let bits = |value: Val| match value {
        Val::BigInt(id) => Some(heap[id].bits()),
        _ => value.small_int().map(|value| (i64::BITS - value.unsigned_abs().leading_zeros()).into()),
    };
    match (op, bits(left), bits(right), right.small_int()) {
        (_, Some(0), Some(_), _) | (_, Some(_), Some(0), _) => true,
        (BinaryOp::Mul, Some(a), Some(b), _) => a + b <= FOLDED_BITS,
        (BinaryOp::Pow, Some(base), _, Some(power)) => power < 0 || base <= FOLDED_BITS / power as u64,
        (BinaryOp::LShift, Some(a), _, Some(shift)) => a.saturating_add(shift as u64) <= FOLDED_BITS,
        (_, Some(_), Some(_), _) => false,
        _ => match (left, right) {
            (Val::Tuple(items), count) | (count, Val::Tuple(items)) if !heap[items].is_empty() => {
                count.small_int().is_some_and(|count| count as u64 <= FOLDED_ITEMS / heap[items].len() as u64)
            }
            _ => true,
        },
    }
}

/// A folded set is frozen, rebuilt from its own order when constants are merged, then copied at run time.
#[inline(never)]
pub(super) fn constant_set(heap: &mut Heap, items: Val, is_folded: bool, frozen: bool) -> Result<Val> {
    let mut members = Source::of(heap, items).and_then(|items| set::collect(heap, items))?;
    if is_folded {
        let reordered = heap.add(Seq::default())?;
        Source::Set(members)
            .all(heap, &mut |heap, member| heap.append(reordered, member.key).map(|()| true))?;
        members = set::collect(heap, Source::Items(reordered))?;
        if !frozen {
            members = set::collect(heap, Source::Set(members))?;
        }
    }
    Ok(Val::Set(members))
}

/// Gathers a list of at most `count` items.
struct First {
    list: Id<Seq>,
    count: usize,
}

impl Consumer for First {
    fn take(&mut self, heap: &mut Heap, item: Val) -> Result<Option<Val>> {
        heap.append(self.list, item)?;
        Ok((heap[self.list].len() == self.count).then_some(Val::List(self.list)))
    }

    fn finish(&mut self, _: &mut Heap) -> Result<Step> {
        Ok(Val::List(self.list).into())
    }

    fn trace(&self, marker: &mut Marker) {
        marker.keep(self.list);
    }
}

impl Vm {
    /// As in `hours, minutes = map(int, parts)`, where the items are mostly at hand and need no list.
    fn unpack_few(&mut self, heap: &mut Heap, source: Val, register: Reg, count: u32) -> Result<()> {
        let (source, mut items, mut len) =
            (ops::iterate(heap, source)?, [Val::Unbound; FEW_TARGETS as usize], 0);
        let pending = loop {
            let step = ops::next(heap, source);
            match step {
                Ok(Step::Value(item)) => (items[len], len) = (item, len + 1),
                Ok(Step::Exhausted(_)) if len == count as usize => {
                    (register..)
                        .zip(items[..len].iter().rev())
                        .for_each(|(target, &item)| self.set(target, item));
                    return Ok(());
                }
                Ok(Step::Exhausted(_)) => break None,
                _ => break Some(step?),
            }
            if len > count as usize {
                break None;
            }
        };
        let list = heap.add_seq_of(&items[..len])?;
        let all = match pending {
            Some(pending) => ops::consume_after(pending, source, First { list, count: count as usize + 1 }),
            None => Val::List(list).into(),
        };
        self.start(heap, all, Destination::Targets { register, count, star: NO_REG })
    }

    #[inline(never)]
    pub(super) fn unpack(
        &mut self,
        heap: &mut Heap,
        source: Val,
        register: Reg,
        count: u32,
        star: u32,
    ) -> Result<()> {
        let Some(items) = source.as_seq() else {
            if !ops::is_iterable(heap, source)? {
                return Err(Fault::type_error(format!(
                    "cannot unpack non-iterable {} object",
                    heap.type_name(source)
                )));
            }
            let list = match star {
                NO_REG if matches!(source, Val::Object(_)) && count < FEW_TARGETS => {
                    return self.unpack_few(heap, source, register, count);
                }
                // Only one item too many is taken from an iterator.
                NO_REG => heap
                    .new_seq((count as usize + 1).min(8))
                    .and_then(|room| heap.add(room))
                    .and_then(|list| ops::consume(heap, source, First { list, count: count as usize + 1 }))?,
                _ => ops::gather(heap, source)?,
            };
            return self.start(heap, list, Destination::Targets { register, count, star });
        };
        let count = count as usize;
        if star == NO_REG && heap[items].len() > count {
            return Err(Fault::value_error(format!("too many values to unpack (expected {count})")));
        }
        let (len, required) = (heap[items].len(), count - usize::from(star != NO_REG));
        if len < required {
            let bound = if star == NO_REG { "" } else { "at least " };
            return Err(Fault::value_error(format!(
                "not enough values to unpack (expected {bound}{required}, got {len})"
            )));
        }
        heap.meter.charge(count as u64)?;
        let (star, extra) = (star as usize, len - required);
        let starred = if star < count {
            heap.new_list(Seq::copied(&heap.meter, &heap[items][star..star + extra])?)?
        } else {
            Val::None
        };
        for target in 0..count {
            let item = match target.cmp(&star) {
                std::cmp::Ordering::Less => heap[items][target],
                std::cmp::Ordering::Equal => starred,
                std::cmp::Ordering::Greater => heap[items][target + extra - 1],
            };
            self.set(register + (count - 1 - target) as Reg, item);
        }
        Ok(())
    }
}

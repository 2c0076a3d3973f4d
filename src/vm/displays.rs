//! Building containers, and taking them apart.

use super::{Exit, Vm};
use crate::buffer::Text;
use crate::builtins::{self, Fold, Sink};
use crate::fault::{Fault, Result};
use crate::heap::{Dict, Heap, Seq, Set, Val};
use crate::lang::BinaryOp;
use crate::lang::bytecode::{NO_REG, Reg, Shape};
use crate::ops::set::Operand;
use crate::ops::{self, dict, set};

/// The largest results that CPython's compiler folds: bits of an int, and items of a tuple.
const FOLDED_BITS: u64 = 128;
const FOLDED_ITEMS: u64 = 256;

impl Vm<'_> {
    pub(super) fn build(&mut self, shape: Shape, first: Reg, count: u32) -> Result<Val> {
        let (parts, heap) =
            (&self.registers[(self.frame.base + first) as usize..][..count as usize], &mut self.heap);
        match shape {
            Shape::List => heap.new_list(Seq::copied(&heap.meter, parts)?),
            Shape::Tuple => heap.tuple_of(parts),
            Shape::Slice => heap.add(Seq::copied(&heap.meter, parts)?).map(Val::Slice),
            Shape::Set => {
                let id = heap.add(Set::default())?;
                parts.iter().try_for_each(|&item| set::add(heap, id, item)).map(|()| Val::Set(id))
            }
            Shape::Dict => {
                let id = heap.add(Dict::default())?;
                parts
                    .as_chunks()
                    .0
                    .iter()
                    .try_for_each(|&[key, value]| dict::insert(heap, id, key, value))
                    .map(|()| Val::Dict(id))
            }
            Shape::Str => {
                let texts = || {
                    parts
                        .iter()
                        .filter_map(|&part| if let Val::Str(id) = part { Some(heap.str(id)) } else { None })
                };
                let mut joined =
                    Text::with_capacity(&heap.meter, texts().map(|text| text.len() as u64).sum())?;
                texts().try_for_each(|text| joined.push_str(&heap.meter, text))?;
                heap.new_str(joined)
            }
        }
    }

    pub(super) fn append(&mut self, container: Val, item: Val) -> Result<()> {
        match container {
            Val::Set(id) => set::add(&mut self.heap, id, item),
            Val::List(id) => self.heap.append(id, item),
            _ => Ok(()),
        }
    }

    pub(super) fn spread(&mut self, container: Val, source: Val) -> Result<()> {
        let heap = &mut self.heap;
        let called = match (container, source) {
            (Val::Dict(id), Val::Dict(other)) => return dict::merge(heap, id, other),
            (Val::Set(id), _) => builtins::extend_set(heap, id, source, Val::None)?,
            (Val::List(id), _) if ops::is_iterable(source) => {
                builtins::extend_list(heap, id, source, Val::None)?
            }
            (Val::List(_), _) => {
                return Err(Fault::type_error(format!(
                    "Value after * must be an iterable, not {}",
                    heap.type_name(source)
                )));
            }
            _ => {
                return Err(Fault::type_error(format!(
                    "'{}' object is not a mapping",
                    heap.type_name(source)
                )));
            }
        };
        self.complete(called, Exit::Deliver)
    }

    pub(super) fn would_fold(&self, op: BinaryOp, left: Val, right: Val) -> bool {
        let bits = |value: Val| match value {
            Val::BigInt(id) => Some(self.heap[id].bits()),
            _ => value.small_int().map(|value| (i64::BITS - value.unsigned_abs().leading_zeros()).into()),
        };
        match (op, bits(left), bits(right), right.small_int()) {
            (_, Some(0), Some(_), _) | (_, Some(_), Some(0), _) => true,
            (BinaryOp::Mul, Some(a), Some(b), _) => a + b <= FOLDED_BITS,
            (BinaryOp::Pow, Some(base), _, Some(power)) => power < 0 || base <= FOLDED_BITS / power as u64,
            (BinaryOp::LShift, Some(a), _, Some(shift)) => a.saturating_add(shift as u64) <= FOLDED_BITS,
            (_, Some(_), Some(_), _) => false,
            _ => match (left, right) {
                (Val::Tuple(items), count) | (count, Val::Tuple(items)) if !self.heap[items].is_empty() => {
                    count
                        .small_int()
                        .is_some_and(|count| count as u64 <= FOLDED_ITEMS / self.heap[items].len() as u64)
                }
                _ => true,
            },
        }
    }

    /// A folded set is frozen, rebuilt from its own order when constants are merged, then copied at run time.
    pub(super) fn constant_set(&mut self, flag: Reg, frozen: bool) -> Result<Val> {
        let (is_folded, items) = (ops::truth(&self.heap, self.get(flag)), self.get(flag + 1));
        let collect = |heap: &mut Heap, source| heap.add(set::collect(heap, source)?);
        let heap = &mut self.heap;
        let items = Operand::of(heap, items)?;
        let mut members = collect(heap, items)?;
        if is_folded {
            let reordered = Operand::Items(ops::items(heap, Val::Set(members))?);
            members = collect(heap, reordered)?;
            if !frozen {
                members = collect(heap, Operand::Set(members))?;
            }
        }
        Ok(Val::Set(members))
    }

    pub(super) fn unpack(&mut self, register: Reg, count: u32, star: u32) -> Result<()> {
        let (source, count, heap) = (self.get(register), count as usize, &mut self.heap);
        if !ops::is_iterable(source) {
            return Err(Fault::type_error(format!(
                "cannot unpack non-iterable {} object",
                heap.type_name(source)
            )));
        }
        if star == NO_REG {
            match ops::length(heap, source) {
                Some(len) if len > count as i128 => {
                    return Err(Fault::value_error(format!("too many values to unpack (expected {count})")));
                }
                Some(_) => {}
                // Only one item too many is taken from an iterator. Then this instruction runs again, on a list.
                None => {
                    let list = heap.add(Seq::default())?;
                    let fold = Fold::over(heap, source, Sink::Take { list, count: count + 1 })?;
                    return self.complete(fold, Exit::Deliver);
                }
            }
        }
        let items = ops::items(heap, source)?;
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
                std::cmp::Ordering::Less => self.heap[items][target],
                std::cmp::Ordering::Equal => starred,
                std::cmp::Ordering::Greater => self.heap[items][target + extra - 1],
            };
            self.set(register + (count - 1 - target) as Reg, item);
        }
        Ok(())
    }
}

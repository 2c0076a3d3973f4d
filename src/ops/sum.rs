//! A running total, whose digits depend on when CPython 3.13 starts and stops compensating for rounding.

use super::arithmetic::binary;
use super::consume::Consumer;
use crate::fault::Result;
use crate::heap::{Heap, Marker, Step, Val};
use crate::lang::BinaryOp;

/// A total only ever moves down this list.
#[derive(Clone, Copy)]
pub(crate) enum Sum {
    Int(i64),
    /// Past 64 bits, where CPython adds objects, and so does not compensate if floats follow.
    Wide(i128),
    /// Neumaier's summation.
    Float {
        total: f64,
        lost: f64,
    },
    Any(Val),
}

impl Sum {
    /// The inverse of [`Sum::registers`].
    #[inline(always)]
    pub fn in_registers(registers: [Val; 2]) -> Sum {
        match registers {
            [Val::Int(total), Val::None] => Sum::Int(total),
            [Val::Int(low), Val::Int(high)] => Sum::Wide(i128::from(high) << 64 | i128::from(low as u64)),
            [Val::Float(total), Val::Float(lost)] => Sum::Float { total: total.get(), lost: lost.get() },
            [total, _] => Sum::Any(total),
        }
    }

    /// The form in which the VM holds it. It starts as 0 and `None`.
    #[inline(always)]
    pub fn registers(self) -> [Val; 2] {
        match self {
            Sum::Int(total) => [Val::Int(total), Val::None],
            Sum::Wide(total) => [Val::Int(total as i64), Val::Int((total >> 64) as i64)],
            Sum::Float { total, lost } => [Val::float(total), Val::float(lost)],
            Sum::Any(total) => [total, Val::Unbound],
        }
    }

    pub fn leaving_ints(total: Val) -> Sum {
        if let Val::Float(total) = total {
            Sum::Float { total: total.get(), lost: 0.0 }
        } else {
            Sum::Any(total)
        }
    }

    /// The total after an item that needs no object.
    #[inline(always)]
    pub fn plus_inline(self, item: Val) -> Option<Sum> {
        Some(match (self, item, item.small_int()) {
            (Sum::Int(total), _, Some(item)) if let Some(total) = total.checked_add(item) => Sum::Int(total),
            (Sum::Int(total), _, Some(item)) => Sum::Wide(i128::from(total) + i128::from(item)),
            (Sum::Wide(total), _, Some(item)) => Sum::Wide(total.checked_add(item.into())?),
            (Sum::Float { total, lost }, Val::Float(item), _) => {
                let (item, next) = (item.get(), total + item.get());
                let error =
                    if total.abs() >= item.abs() { (total - next) + item } else { (item - next) + total };
                Sum::Float { total: next, lost: lost + error }
            }
            (Sum::Float { total, lost }, _, Some(item)) => Sum::Float { total: total + item as f64, lost },
            _ => return None,
        })
    }

    #[inline]
    pub fn plus(self, heap: &mut Heap, item: Val) -> Result<Sum> {
        if let Some(sum) = self.plus_inline(item) {
            return Ok(sum);
        }
        let total = self.total(heap).and_then(|total| binary(heap, BinaryOp::Add, total, item))?;
        Ok(if let Sum::Int(_) = self { Sum::leaving_ints(total) } else { Sum::Any(total) })
    }

    pub fn total(self, heap: &mut Heap) -> Result<Val> {
        Ok(match self {
            Sum::Int(total) => Val::Int(total),
            Sum::Wide(total) => heap.new_i128(total)?,
            Sum::Float { total, lost } => {
                heap.new_float(if lost != 0.0 && lost.is_finite() { total + lost } else { total })
            }
            Sum::Any(total) => total,
        })
    }
}

impl Consumer for Sum {
    #[inline]
    fn take(&mut self, heap: &mut Heap, item: Val) -> Result<Option<Val>> {
        self.plus(heap, item).map(|sum| *self = sum).map(|()| None)
    }

    fn finish(&mut self, heap: &mut Heap) -> Result<Step> {
        self.total(heap).map(Step::Value)
    }

    fn trace(&self, marker: &mut Marker) {
        if let Sum::Any(total) = *self {
            marker.mark(total);
        }
    }

    #[inline]
    fn absorb(&mut self, _: &mut Heap, item: Val) -> Result<bool> {
        Ok(self.plus_inline(item).map(|sum| *self = sum).is_some())
    }
}

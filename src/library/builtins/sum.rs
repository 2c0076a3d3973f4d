//! `sum`, whose digits depend on when CPython 3.13 starts and stops compensating for rounding.

use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, Marker, Step, Table, Val, natives};
use crate::lang::BinaryOp;
use crate::ops::{self, Consumer};

pub(super) static BUILTINS: Table = natives![in "";
    function "sum(iterable, /, start=)" in Calc => sum;
];

/// A total only ever moves down this list.
#[derive(Clone, Copy)]
enum Sum {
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

fn sum(heap: &mut Heap, args: &Args) -> Result<Step> {
    let (iterable, start) = (args[0], args.get(1));
    let refuse = |items, empty| {
        Err(Fault::type_error(format!("sum() can't sum {items} [use {empty}.join(seq) instead]")))
    };
    let mut sum = match start.unwrap_or(Val::Int(0)) {
        Val::Str(_) if ops::is_iterable(heap, iterable)? => return refuse("strings", "''"),
        Val::Bytes(_) if ops::is_iterable(heap, iterable)? => return refuse("bytes", "b''"),
        Val::Int(start) => Sum::Int(start),
        start => Sum::leaving_ints(start),
    };
    // Adding inline numbers makes no garbage, so it need not stop for the collector.
    if let Val::List(items) | Val::Tuple(items) = iterable
        && heap.meter.charge(heap[items].len() as u64).map(|()| {
            heap[items].iter().all(|item| matches!(item, Val::Int(_) | Val::Bool(_) | Val::Float(_)))
        })?
    {
        // The `__add__` of a start may change the list.
        let mut index = 0;
        if let Sum::Int(total) = &mut sum {
            let mut add = |item: &Val| {
                item.small_int().and_then(|item| total.checked_add(item)).map(|sum| *total = sum)
            };
            index = heap[items].iter().map_while(&mut add).count();
        }
        while let Some(&item) = heap[items].get(index) {
            (sum, index) = (sum.plus(heap, item)?, index + 1);
        }
        return sum.total(heap).map(Step::Value);
    }
    ops::consume(heap, iterable, sum)
}

impl Sum {
    fn leaving_ints(total: Val) -> Sum {
        if let Val::Float(total) = total { Sum::Float { total, lost: 0.0 } } else { Sum::Any(total) }
    }

    #[inline]
    fn plus(self, heap: &mut Heap, item: Val) -> Result<Sum> {
        Ok(match (self, item, item.small_int()) {
            (Sum::Int(total), _, Some(item)) if let Some(total) = total.checked_add(item) => Sum::Int(total),
            (Sum::Int(total), _, Some(item)) => Sum::Wide(i128::from(total) + i128::from(item)),
            (Sum::Wide(total), _, Some(item)) if let Some(total) = total.checked_add(item.into()) => {
                Sum::Wide(total)
            }
            (Sum::Float { total, lost }, Val::Float(item), _) => {
                let next = total + item;
                let error =
                    if total.abs() >= item.abs() { (total - next) + item } else { (item - next) + total };
                Sum::Float { total: next, lost: lost + error }
            }
            (Sum::Float { total, lost }, _, Some(item)) => Sum::Float { total: total + item as f64, lost },
            _ => {
                let total =
                    self.total(heap).and_then(|total| ops::binary(heap, BinaryOp::Add, total, item))?;
                if let Sum::Int(_) = self { Sum::leaving_ints(total) } else { Sum::Any(total) }
            }
        })
    }

    fn total(self, heap: &mut Heap) -> Result<Val> {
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

    /// Ints and floats, which can neither raise nor run code.
    #[inline]
    fn absorb(&mut self, heap: &mut Heap, item: Val) -> Result<bool> {
        if let (Sum::Int(total), Some(item)) = (&mut *self, item.small_int())
            && let Some(sum) = total.checked_add(item)
        {
            *total = sum;
            return Ok(true);
        }
        let is_plain =
            !matches!(self, Sum::Any(_)) && matches!(item, Val::Int(_) | Val::Bool(_) | Val::Float(_));
        if is_plain { self.take(heap, item).map(|_| true) } else { Ok(false) }
    }
}

//! `any`, `all`, `min` and `max`.

use super::{Args, Called, Fold, Parameters, Sink};
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Marker, Val};
use crate::lang::CompareOp;
use crate::ops;

pub(super) fn search(heap: &mut Heap, iterable: Val, wanted: bool) -> Result<Called> {
    Fold::over(heap, iterable, Sink::Search { wanted })
}

pub(super) fn max(heap: &mut Heap, args: Args) -> Result<Called> {
    extreme(heap, args, CompareOp::Gt)
}

pub(super) fn min(heap: &mut Heap, args: Args) -> Result<Called> {
    extreme(heap, args, CompareOp::Lt)
}

fn name(op: CompareOp) -> &'static str {
    if op == CompareOp::Gt { "max" } else { "min" }
}

fn extreme(heap: &mut Heap, args: Args, op: CompareOp) -> Result<Called> {
    let function = name(op);
    if args.positional.is_empty() {
        return Err(Fault::type_error(format!("{function} expected at least 1 argument, got 0")));
    }
    let parameters = Parameters { function, names: ["key", "default"], required: 0, positional: 0 };
    let [key, default] = Args { positional: &[], ..args }.bind(heap, &parameters)?;
    let mut extreme = Extreme { op, item: default.unwrap_or_default(), key: Val::Unbound };
    let iterable = match *args.positional {
        [iterable] => iterable,
        _ if default.is_some() => {
            return Err(Fault::type_error(format!(
                "Cannot specify a default for {function}() with multiple positional arguments"
            )));
        }
        _ if key.is_some() => heap.tuple_of(args.positional)?,
        _ => {
            args.positional.iter().try_for_each(|&item| extreme.consider(heap, item, item))?;
            return extreme.best().map(Called::Value);
        }
    };
    if let (Val::List(items) | Val::Tuple(items), None) = (iterable, key) {
        heap[items].iter().try_for_each(|&item| extreme.consider(heap, item, item))?;
        return extreme.best().map(Called::Value);
    }
    Fold::keyed(heap, iterable, key, Sink::Extreme(extreme))
}

/// The best item so far. Until there is one, `key` is unbound and `item` is the default.
#[derive(Clone, Copy)]
pub(crate) struct Extreme {
    op: CompareOp,
    item: Val,
    key: Val,
}

impl Extreme {
    #[inline]
    pub(super) fn consider(&mut self, heap: &Heap, item: Val, key: Val) -> Result<()> {
        heap.meter.charge(1)?;
        if self.key.is_unbound() || self.op.holds_for(ops::order(heap, self.op, key, self.key)?) {
            (self.item, self.key) = (item, key);
        }
        Ok(())
    }

    pub(super) fn best(self) -> Result<Val> {
        if self.item.is_unbound() {
            return Err(Fault::value_error(format!("{}() iterable argument is empty", name(self.op))));
        }
        Ok(self.item)
    }

    pub(super) fn trace(self, marker: &mut Marker) {
        marker.mark_all(&[self.item, self.key]);
    }
}

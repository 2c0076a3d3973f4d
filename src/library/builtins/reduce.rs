//! `any`, `all`, `min` and `max`.

use std::cmp::Ordering;

use crate::call::arguments;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, Marker, Reply, Signature, Step, Table, Task, Val, Want, natives};
use crate::lang::CompareOp;
use crate::ops::{self, Consumer};

pub(super) static BUILTINS: Table = natives![in "";
    function "all(iterable, /)" in Calc => |heap, args| ops::consume(heap, args[0], Truth(false));
    function "any(iterable, /)" in Calc => |heap, args| ops::consume(heap, args[0], Truth(true));
    function "max(*values, **keywords)" in Calc => |heap, args| extreme(heap, args, CompareOp::Gt), usually |_, values| of_few(values, Ordering::Greater);
    function "min(*values, **keywords)" in Calc => |heap, args| extreme(heap, args, CompareOp::Lt), usually |_, values| of_few(values, Ordering::Less);
];

/// Answers with this truth at the first item that has it.
struct Truth(bool);

impl Consumer for Truth {
    fn take(&mut self, heap: &mut Heap, item: Val) -> Result<Option<Val>> {
        Ok((ops::truth(heap, item)? == self.0).then_some(Val::bool(self.0)))
    }

    fn finish(&mut self, _: &mut Heap) -> Result<Step> {
        Ok((!self.0).into())
    }

    fn trace(&self, _: &mut Marker) {}

    fn absorb(&mut self, heap: &mut Heap, item: Val) -> Result<bool> {
        Ok(ops::inline_truth(heap, item) == Some(!self.0))
    }
}

/// The first of two or three numbers that no later one beats.
#[inline(always)]
fn of_few(values: &[Val], better: Ordering) -> Option<Val> {
    let pick = |best: i64, next: i64| if better.is_lt() { best.min(next) } else { best.max(next) };
    match *values {
        [Val::Int(a), Val::Int(b)] => Some(Val::Int(pick(a, b))),
        [Val::Int(a), Val::Int(b), Val::Int(c)] => Some(Val::Int(pick(pick(a, b), c))),
        [a, b] => Some(if b.exact_float()?.partial_cmp(&a.exact_float()?) == Some(better) { b } else { a }),
        _ => None,
    }
}

fn name(op: CompareOp) -> &'static str {
    if op == CompareOp::Gt { "max" } else { "min" }
}

#[inline]
fn extreme(heap: &mut Heap, args: &Args, op: CompareOp) -> Result<Step> {
    const SIGNATURE: Signature = Signature::parse("(*values, key=, default=)").1;
    // CPython misses the values before it looks at the keywords.
    let [key, default, ..] = match args.rest.is_empty() || args.keywords.is_empty() {
        true => Default::default(),
        false => arguments::bind(heap, args.member, &SIGNATURE, args.rest, args.keywords)?.0,
    };
    let key = Some(key).filter(|key| !matches!(key, Val::Unbound | Val::None));
    let default = Some(default).filter(|default| !default.is_unbound());
    let mut extreme = Extreme { op, item: default.unwrap_or_default(), key: Val::Unbound };
    let iterable = match *args.rest {
        [] => return Err(Fault::type_error(format!("{} expected at least 1 argument, got 0", name(op)))),
        [iterable] => iterable,
        _ if default.is_some() => {
            return Err(Fault::type_error(format!(
                "Cannot specify a default for {}() with multiple positional arguments",
                name(op)
            )));
        }
        _ if key.is_some() => heap.tuple_of(args.rest)?,
        [Val::Int(first), ..] if args.rest.iter().all(|item| matches!(item, Val::Int(_))) => {
            heap.meter.charge(args.rest.len() as u64)?;
            let ints =
                args.rest.iter().filter_map(|item| if let &Val::Int(int) = item { Some(int) } else { None });
            return Ok(
                Val::Int(ints.fold(first, if op == CompareOp::Lt { i64::min } else { i64::max })).into()
            );
        }
        _ => {
            return args
                .rest
                .iter()
                .try_for_each(|&item| extreme.consider(heap, item, item))
                .and_then(|()| extreme.finish(heap));
        }
    };
    match key {
        None => ops::consume(heap, iterable, extreme),
        Some(function) => {
            Ok(Step::task(Keyed { source: ops::iterate(heap, iterable)?, function, item: None, extreme }))
        }
    }
}

/// The best item so far. Until there is one, `key` is unbound and `item` is the default.
struct Extreme {
    op: CompareOp,
    item: Val,
    key: Val,
}

impl Extreme {
    #[inline]
    fn consider(&mut self, heap: &mut Heap, item: Val, key: Val) -> Result<()> {
        heap.meter.charge(1)?;
        if self.key.is_unbound() || ops::holds(heap, self.op, key, self.key)? {
            (self.item, self.key) = (item, key);
        }
        Ok(())
    }
}

impl Consumer for Extreme {
    #[inline]
    fn take(&mut self, heap: &mut Heap, item: Val) -> Result<Option<Val>> {
        self.consider(heap, item, item).map(|()| None)
    }

    #[inline]
    fn finish(&mut self, _: &mut Heap) -> Result<Step> {
        if self.item.is_unbound() {
            return Err(Fault::value_error(format!("{}() iterable argument is empty", name(self.op))));
        }
        Ok(self.item.into())
    }

    fn trace(&self, marker: &mut Marker) {
        marker.mark_all(&[self.item, self.key]);
    }

    fn absorb(&mut self, heap: &mut Heap, item: Val) -> Result<bool> {
        let is_plain = matches!((self.key, item), (Val::Int(_) | Val::Float(_), Val::Int(_) | Val::Float(_)));
        if is_plain { self.consider(heap, item, item).map(|()| true) } else { Ok(false) }
    }
}

/// Asks for an item and then for its key, in turn.
struct Keyed {
    source: Val,
    function: Val,
    /// The item whose key is awaited.
    item: Option<Val>,
    extreme: Extreme,
}

impl Task for Keyed {
    fn resume(&mut self, heap: &mut Heap, reply: Reply) -> Result<Want<'_>> {
        heap.meter.charge(4)?;
        let next = match (reply, self.item.take()) {
            (Reply::Value(key), Some(item)) => {
                self.extreme.consider(heap, item, key).and_then(|()| ops::next(heap, self.source))?
            }
            (Reply::Start, _) => ops::next(heap, self.source)?,
            (answered, _) => answered.into_step(),
        };
        Ok(match next {
            Step::Value(item) => Want::Call(self.function, std::slice::from_ref(self.item.insert(item)), &[]),
            Step::Exhausted(_) => Want::Finish(self.extreme.finish(heap)?),
            pending => Want::Await(pending),
        })
    }

    fn repeat(&mut self, heap: &mut Heap, key: Val) -> Result<Option<Val>> {
        let is_plain = |key: Val| matches!(key, Val::Int(_) | Val::Float(_));
        let (Val::Function(_), Val::Iterator(source), Some(item)) = (self.function, self.source, self.item)
        else {
            return Ok(None);
        };
        if !is_plain(key) || !is_plain(self.extreme.key) {
            return Ok(None);
        }
        // Comparing numbers cannot be observed, so the next item may be taken first. An end is found again later.
        let Some(next) = ops::advance_inline(heap, source).flatten() else { return Ok(None) };
        self.item = Some(next);
        self.extreme.consider(heap, item, key).map(|()| self.item)
    }

    fn trace(&self, marker: &mut Marker) {
        marker.mark_all(&[self.source, self.function, self.item.unwrap_or_default()]);
        self.extreme.trace(marker);
    }
}

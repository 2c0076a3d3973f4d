//! `nlargest` and `nsmallest`.

use super::sifting::Queue;
use crate::fault::Result;
use crate::heap::{Heap, Marker, Seq, Step, Val};
use crate::lang::CompareOp;
use crate::library::modules::holding::{builtin, items_in};
use crate::ops::{self, Consumer};

#[derive(Clone, Copy, PartialEq)]
pub(in crate::library) enum End {
    Largest,
    Smallest,
}

/// Sorts, with this end first.
pub(in crate::library) fn sorted(heap: &mut Heap, end: End, iterable: Val, key: Option<Val>) -> Result<Step> {
    let keywords = [
        (heap.intern("key")?.text, key.unwrap_or(Val::None)),
        (heap.intern("reverse")?.text, Val::bool(end == End::Largest)),
    ];
    ops::call_with(heap, builtin(heap, "sorted"), &[iterable], &keywords)
}

/// The first `count` items of [`sorted`], found without holding the others.
pub(in crate::library) fn extremes(
    heap: &mut Heap,
    end: End,
    count: Val,
    iterable: Val,
    key: Option<Val>,
) -> Result<Step> {
    if ops::holds(heap, CompareOp::Eq, count, Val::Int(1))? {
        let keywords = [
            (heap.intern("key")?.text, key.unwrap_or(Val::None)),
            (heap.intern("default")?.text, Val::Cell(heap.add(Val::None)?)),
        ];
        let best = ops::call_with(
            heap,
            builtin(heap, if end == End::Largest { "max" } else { "min" }),
            &[iterable],
            &keywords,
        )?;
        return best.then(heap, [], |heap, [], best| {
            let found = if let Val::Cell(_) = best { &[] } else { std::slice::from_ref(&best) };
            heap.new_list(Seq::copied(&heap.meter, found)?).map(Step::Value)
        });
    }
    if let Some(len) = ops::length(heap, iterable)?
        && ops::holds(heap, CompareOp::GtEq, count, Val::Int(len as i64))?
    {
        let all = sorted(heap, end, iterable, key)?;
        return all
            .then(heap, [count], |heap, [count], all| ops::slice(heap, all, [Val::None, count, Val::None]));
    }
    let source = ops::iterate(heap, iterable)?;
    let count = match ops::to_index(heap, count)? {
        big @ Val::BigInt(_) => ops::slice_bound(heap, big)?.unwrap_or(0),
        count => ops::index(heap, count)?,
    };
    let best = Queue { items: heap.add(Seq::default())?, is_reversed: end == End::Smallest };
    if count <= 0 {
        return Ok(Val::List(best.items).into());
    }
    ops::consume(heap, source, Contest { end, count, key, best, seen: 0 })
}

struct Contest {
    end: End,
    count: i64,
    key: Option<Val>,
    /// Each is a key, a number that makes the earlier of two equals win, and the item. The weakest is on top.
    best: Queue,
    seen: i64,
}

impl Consumer for Contest {
    fn take(&mut self, heap: &mut Heap, item: Val) -> Result<Option<Val>> {
        heap.meter.charge(3)?;
        let key = self.key.map_or(Ok(item), |key| ops::call_now(heap, key, &[item]))?;
        self.seen += 1;
        let entry = [key, Val::Int(if self.end == End::Largest { -self.seen } else { self.seen }), item];
        if self.seen <= self.count {
            heap.tuple_of(&entry).and_then(|entry| heap.append(self.best.items, entry))?;
            if self.seen == self.count {
                self.best.arrange(heap)?;
            }
            return Ok(None);
        }
        let weakest = heap[items_in(heap[self.best.items][0])?][0];
        let (low, high) = if self.end == End::Largest { (weakest, key) } else { (key, weakest) };
        if ops::holds(heap, CompareOp::Lt, low, high)? {
            heap.tuple_of(&entry).and_then(|entry| self.best.replace(heap, entry))?;
        }
        Ok(None)
    }

    fn finish(&mut self, heap: &mut Heap) -> Result<Step> {
        if self.seen < self.count {
            self.best.arrange(heap)?;
        }
        sorted(heap, self.end, Val::List(self.best.items), None)?.then(heap, [], |heap, [], entries| {
            let list = items_in(entries)?;
            heap.meter.charge(heap[list].len() as u64)?;
            for index in 0..heap[list].len() {
                heap[list][index] = heap[items_in(heap[list][index])?][2];
            }
            Ok(entries.into())
        })
    }

    fn trace(&self, marker: &mut Marker) {
        marker.mark_all(&[Val::List(self.best.items), self.key.unwrap_or_default()]);
    }
}

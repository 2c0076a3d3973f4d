//! A stable merge sort that can fail and is metered.
//!
//! Below 64 items it makes CPython's comparisons in CPython's order, so errors and NaNs come out alike.

use std::cmp::Ordering;

use super::compare::{Order, find_order, order_by_ints};
use super::protocols::truth;
use super::special::settle;
use crate::buffer::Buffer;
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Scope, Val};
use crate::lang::CompareOp;
use crate::limits::Limit;

const SMALL: usize = 64;

/// Sorts `indexes` by the keys that they point to. After a failure they are still a permutation.
pub(crate) fn sort(heap: &mut Heap, keys: &[Val], indexes: &mut [u32]) -> Result<()> {
    if sort_ints(heap, keys, indexes)? {
        return Ok(());
    }
    let mut scratch =
        Buffer::filled(&heap.meter, 0, if indexes.len() < SMALL { 0 } else { indexes.len() as u64 / 2 })?;
    let comparison_fuel = if keys.len() > 1 << 15 { 3 } else { 2 };
    let sorted =
        heap.scoped(|heap, scope| Sorter { heap, scope, keys, comparison_fuel }.sort(indexes, &mut scratch));
    scratch.discard(&heap.meter);
    sorted
}

/// Bits for an item's place, below those for its key.
const PLACE_BITS: u32 = 20;

/// Comparing ints cannot fail or be observed, so any algorithm will do. Says whether the keys were such ints.
fn sort_ints(heap: &Heap, keys: &[Val], indexes: &mut [u32]) -> Result<bool> {
    let (meter, len) = (&heap.meter, keys.len() as u64);
    // A longer sort could not be cancelled in good time.
    if !(SMALL..1 << PLACE_BITS).contains(&keys.len())
        || meter.held() + 32 * len >= meter.limit(Limit::Memory)
    {
        return Ok(false);
    }
    meter.charge(len)?;
    let (mut ranks, mut falls) = (Buffer::<i64>::with_capacity(meter, len)?, 0);
    for (place, &index) in (0..).zip(&*indexes) {
        let Val::Int(key) = keys[index as usize] else { break };
        let Some(rank) = key.checked_mul(1 << PLACE_BITS).map(|high| high | place) else { break };
        falls += u32::from(ranks.last().is_some_and(|&last| last > rank));
        ranks.push_if_room(rank);
    }
    let is_done = ranks.len() == keys.len();
    if is_done && falls > 0 {
        meter.charge(len * u64::from(len.ilog2()) / 3)?;
        ranks.sort_unstable();
        ranks.iter_mut().for_each(|rank| *rank = indexes[(*rank & ((1 << PLACE_BITS) - 1)) as usize].into());
        indexes.iter_mut().zip(ranks.iter()).for_each(|(index, &sorted)| *index = sorted as u32);
    }
    ranks.discard(meter);
    Ok(is_done)
}

struct Sorter<'a> {
    heap: &'a mut Heap,
    scope: &'a mut Scope,
    keys: &'a [Val],
    comparison_fuel: u64,
}

impl Sorter<'_> {
    #[inline(always)]
    fn less(&mut self, a: u32, b: u32) -> Result<bool> {
        self.heap.meter.charge(self.comparison_fuel)?;
        match (&self.keys[a as usize], &self.keys[b as usize]) {
            (Val::Int(a), Val::Int(b)) => Ok(a < b),
            (Val::Float(a), Val::Float(b)) if let Some(order) = a.get().partial_cmp(&b.get()) => {
                Ok(order.is_lt())
            }
            (&Val::Tuple(a), &Val::Tuple(b)) if let Some(order) = order_by_ints(self.heap, a, b) => {
                Ok(order.is_lt())
            }
            (&a, &b) => self.less_in_general(a, b),
        }
    }

    #[inline(never)]
    fn less_in_general(&mut self, a: Val, b: Val) -> Result<bool> {
        let is_less = match find_order(self.heap, CompareOp::Lt, a, b)? {
            Order::Known(None) if self.keys.len() >= SMALL => return Err(unordered()),
            Order::Known(found) => found == Some(Ordering::Less),
            Order::Asked(step) => settle(self.heap, step).and_then(|answer| truth(self.heap, answer))?,
        };
        // The keys are older than the scope, and nothing that a comparison made is needed.
        self.heap.tidy(self.scope, |_| {}).map(|()| is_less)
    }

    /// Recurses on halves, so at most 26 deep.
    fn sort(&mut self, items: &mut [u32], scratch: &mut [u32]) -> Result<()> {
        if items.len() < SMALL {
            let sorted = self.straighten_first_run(items)?;
            return self.insert_rest(items, sorted);
        }
        let middle = items.len() / 2;
        self.sort(&mut items[..middle], scratch)?;
        self.sort(&mut items[middle..], scratch)?;
        if self.less(items[middle], items[middle - 1])? {
            self.merge(items, &mut scratch[..middle])
        } else {
            Ok(())
        }
    }

    fn merge(&mut self, items: &mut [u32], left: &mut [u32]) -> Result<()> {
        left.copy_from_slice(&items[..left.len()]);
        let (mut from_left, mut from_right, mut outcome) = (0, left.len(), Ok(()));
        while from_left < left.len() && from_right < items.len() {
            let place = from_left + from_right - left.len();
            match self.less(items[from_right], left[from_left]) {
                Ok(is_right) => {
                    items[place] = if is_right { items[from_right] } else { left[from_left] };
                    from_right += usize::from(is_right);
                    from_left += usize::from(!is_right);
                }
                Err(fault) => {
                    outcome = Err(fault);
                    break;
                }
            }
        }
        items[from_left + from_right - left.len()..from_right].copy_from_slice(&left[from_left..]);
        outcome
    }

    /// Finds the run at the start, reverses it stably if it falls, and returns its length.
    fn straighten_first_run(&mut self, items: &mut [u32]) -> Result<usize> {
        let mut end = self.rise_from(items, 1)?;
        if end >= items.len() || (end > 1 && self.less(items[0], items[end - 1])?) {
            return Ok(end);
        }
        // The items so far are all equal. Each group of equals is reversed now and again with the whole run.
        items[..end].reverse();
        let mut group = end;
        end += 1;
        while end < items.len() {
            if self.less(items[end], items[end - 1])? {
                items[group..end].reverse();
                group = end;
            } else if self.less(items[end - 1], items[end])? {
                break;
            }
            end += 1;
        }
        items[group..end].reverse();
        items[..end].reverse();
        self.rise_from(items, end)
    }

    fn rise_from(&mut self, items: &[u32], mut end: usize) -> Result<usize> {
        while end < items.len() && !self.less(items[end], items[end - 1])? {
            end += 1;
        }
        Ok(end)
    }

    fn insert_rest(&mut self, items: &mut [u32], sorted: usize) -> Result<()> {
        for next in sorted..items.len() {
            let (item, mut low, mut high) = (items[next], 0, next);
            while low < high {
                let middle = usize::midpoint(low, high);
                if self.less(item, items[middle])? { high = middle } else { low = middle + 1 }
            }
            items.copy_within(low..next, low + 1);
            items[low] = item;
        }
        Ok(())
    }
}

fn unordered() -> Fault {
    Fault::unsupported("sorting 64 or more items that have no order, such as NaNs or sets, is not supported")
}

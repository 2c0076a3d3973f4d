//! A list as a binary heap. Items move as they do in CPython, since a program can look at the list.

use crate::fault::{Fault, Result};
use crate::heap::{Heap, Id, Seq, Val};
use crate::lang::{CompareOp, Exception};
use crate::ops;

#[derive(Clone, Copy)]
pub(super) struct Queue {
    pub items: Id<Seq>,
    /// Whether the greatest item is on top.
    pub is_reversed: bool,
}

/// `left < right`, for numbers and for the short tuples of them that most queues hold.
#[inline(always)]
fn is_less_at_a_glance(heap: &Heap, left: Val, right: Val) -> Option<bool> {
    match (left, right) {
        (Val::Int(left), Val::Int(right)) => Some(left < right),
        (Val::Float(left), Val::Float(right)) => Some(left.get() < right.get()),
        (Val::Tuple(left), Val::Tuple(right)) => {
            for pair in heap[left].iter().zip(heap[right].iter()).take(4) {
                match pair {
                    (Val::Int(left), Val::Int(right)) if left != right => return Some(left < right),
                    (Val::Int(_), Val::Int(_)) => {}
                    (Val::Float(left), Val::Float(right))
                        if left.get().partial_cmp(&right.get())?.is_ne() =>
                    {
                        return Some(left.get() < right.get());
                    }
                    (Val::Float(_), Val::Float(_)) => {}
                    _ => break,
                }
            }
            None
        }
        _ => None,
    }
}

impl Queue {
    /// Whether the item at one position belongs above that at another.
    #[inline(always)]
    fn precedes(self, heap: &mut Heap, first: usize, second: usize) -> Result<bool> {
        heap.meter.charge(3)?;
        let (first, second) = (heap.item(self.items, first), heap.item(self.items, second));
        let (left, right) = if self.is_reversed { (second, first) } else { (first, second) };
        is_less_at_a_glance(heap, left, right).map_or_else(|| self.ask(heap, left, right), Ok)
    }

    #[inline(never)]
    fn ask(self, heap: &mut Heap, left: Val, right: Val) -> Result<bool> {
        let len = heap[self.items].len();
        let is_less = ops::holds(heap, CompareOp::Lt, left, right)?;
        if heap[self.items].len() != len {
            return Err(Fault::raise(Exception::RuntimeError, "list changed size during iteration"));
        }
        Ok(is_less)
    }

    /// Moves an item up to its place, no higher than `top`.
    pub fn raise(self, heap: &mut Heap, top: usize, mut position: usize) -> Result<()> {
        while position > top && self.precedes(heap, position, (position - 1) / 2)? {
            heap[self.items].swap(position, (position - 1) / 2);
            position = (position - 1) / 2;
        }
        Ok(())
    }

    /// Moves an item down to a leaf and then up to its place, which takes fewer comparisons than stopping on the way.
    fn sink(self, heap: &mut Heap, top: usize) -> Result<()> {
        let (len, mut position) = (heap[self.items].len(), top);
        while position < len / 2 {
            let left = 2 * position + 1;
            let child = left + usize::from(left + 1 < len && !self.precedes(heap, left, left + 1)?);
            heap[self.items].swap(position, child);
            position = child;
        }
        self.raise(heap, top, position)
    }

    pub fn arrange(self, heap: &mut Heap) -> Result<()> {
        heap.scoped(|heap, scope| {
            (0..heap[self.items].len() / 2).rev().try_for_each(|top| {
                heap.meter.charge(2)?;
                self.sink(heap, top)?;
                heap.tidy(scope, |marker| marker.mark(Val::List(self.items)))
            })
        })
    }

    /// Takes the top item out, and puts another in.
    pub fn replace(self, heap: &mut Heap, item: Val) -> Result<Val> {
        let top = std::mem::replace(heap[self.items].first_mut().ok_or_else(empty)?, item);
        self.sink(heap, 0).map(|()| top)
    }

    pub fn pop(self, heap: &mut Heap) -> Result<Val> {
        let last = heap[self.items].pop().ok_or_else(empty)?;
        if heap[self.items].is_empty() { Ok(last) } else { self.replace(heap, last) }
    }
}

fn empty() -> Fault {
    Fault::index_error("index out of range")
}

//! Functions of many numbers.

use super::real;
use crate::buffer::Buffer;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, Id, Marker, Seq, Step, Val};
use crate::lang::{BinaryOp, Exception};
use crate::num::sums::{self, DotProduct, ExactSum};
use crate::ops::{self, Consumer, number};

/// The price of taking one item into a sum or a product.
const ITEM_FUEL: u64 = 4;

pub(super) fn fsum(heap: &mut Heap, terms: Val) -> Result<Step> {
    ops::consume(heap, terms, ExactSum::default())
}

impl Consumer for ExactSum {
    fn take(&mut self, heap: &mut Heap, term: Val) -> Result<Option<Val>> {
        let term = ops::to_real(heap, term).and_then(|term| real(heap, term))?;
        self.add(&heap.meter, term).map(|()| None)
    }

    fn finish(&mut self, heap: &mut Heap) -> Result<Step> {
        Ok(heap.new_float(std::mem::take(self).finish(&heap.meter)?).into())
    }

    fn trace(&self, _: &mut Marker) {}
}

pub(super) fn hypot(heap: &Heap, parts: &[Val]) -> Result<Val> {
    length(heap, parts.iter().map(|&part| real(heap, part)))
}

pub(super) fn dist(heap: &mut Heap, [start, end]: [Val; 2]) -> Result<Val> {
    let (start, end) = (coordinates(heap, start)?, coordinates(heap, end)?);
    if heap[start].len() != heap[end].len() {
        return Err(Fault::value_error("both points must have the same number of dimensions"));
    }
    let pairs = heap[start].iter().zip(heap[end].iter());
    length(heap, pairs.map(|(&start, &end)| Ok(real(heap, start)? - real(heap, end)?)))
}

/// A point's items, with instances as the numbers that they stand for.
fn coordinates(heap: &mut Heap, point: Val) -> Result<Id<Seq>> {
    let copy =
        ops::gather(heap, point).and_then(|step| ops::settle(heap, step))?.as_seq().unwrap_or_default();
    for index in 0..heap[copy].len() {
        heap[copy][index] = ops::to_real(heap, heap[copy][index])?;
    }
    Ok(copy)
}

fn length(heap: &Heap, parts: impl ExactSizeIterator<Item = Result<f64>>) -> Result<Val> {
    heap.meter.charge(16 + ITEM_FUEL * parts.len() as u64)?;
    let mut vector = Buffer::with_capacity(&heap.meter, parts.len() as u64)?;
    for part in parts {
        vector.push(&heap.meter, part?)?;
    }
    let length = sums::norm(&mut vector);
    vector.discard(&heap.meter);
    Ok(heap.new_float(length))
}

pub(super) fn prod(heap: &mut Heap, args: &Args) -> Result<Step> {
    ops::consume(heap, args[0], Product(args.get(1).unwrap_or(Val::Int(1))))
}

struct Product(Val);

impl Consumer for Product {
    fn take(&mut self, heap: &mut Heap, factor: Val) -> Result<Option<Val>> {
        heap.meter.charge(4)?;
        self.0 = ops::binary(heap, BinaryOp::Mul, self.0, factor)?;
        Ok(None)
    }

    fn finish(&mut self, _: &mut Heap) -> Result<Step> {
        Ok(self.0.into())
    }

    fn trace(&self, marker: &mut Marker) {
        marker.mark(self.0);
    }
}

/// CPython takes a leading run of small ints, then a run of floats in extra precision, then the rest plainly.
pub(super) fn sumprod(heap: &mut Heap, [left, right]: [Val; 2]) -> Result<Val> {
    let mut pairs = Pairs { left: ops::items(heap, left)?, right: ops::items(heap, right)?, next: 0 };
    heap.meter.charge(ITEM_FUEL * heap[pairs.left].len() as u64)?;
    let mut total = Val::Int(pairs.small_ints(heap));
    if let Some(floats) = pairs.floats(heap)? {
        total = ops::binary(heap, BinaryOp::Add, total, heap.new_float(floats))?;
    }
    while let Some((left, right)) = pairs.peek(heap) {
        let product = ops::binary(heap, BinaryOp::Mul, left, right)?;
        total = ops::binary(heap, BinaryOp::Add, total, product)?;
        pairs.next += 1;
    }
    if heap[pairs.left].len() != heap[pairs.right].len() {
        return Err(Fault::value_error("Inputs are not the same length"));
    }
    Ok(total)
}

/// The pairs that `sumprod` has yet to take.
struct Pairs {
    left: Id<Seq>,
    right: Id<Seq>,
    next: usize,
}

impl Pairs {
    fn peek(&self, heap: &Heap) -> Option<(Val, Val)> {
        Some((*heap[self.left].get(self.next)?, *heap[self.right].get(self.next)?))
    }

    /// Takes pairs of ints while the sum fits 64 bits.
    fn small_ints(&mut self, heap: &Heap) -> i64 {
        let mut sum = 0;
        while let Some((Val::Int(left), Val::Int(right))) = self.peek(heap)
            && let Some(more) = left.checked_mul(right).and_then(|product| product.checked_add(sum))
        {
            sum = more;
            self.next += 1;
        }
        sum
    }

    /// Takes pairs of a float and a real number while the sum is finite.
    fn floats(&mut self, heap: &Heap) -> Result<Option<f64>> {
        let mut sum: Option<DotProduct> = None;
        while let Some((Val::Float(float), other) | (other, Val::Float(float))) = self.peek(heap) {
            let other = match number::to_float(heap, other) {
                Err(fault) if fault.is(Exception::OverflowError) => None,
                converted => converted?,
            };
            let Some(more) = other.and_then(|other| sum.unwrap_or_default().with(float.get(), other)) else {
                break;
            };
            sum = Some(more);
            self.next += 1;
        }
        Ok(sum.map(DotProduct::finish))
    }
}

//! Functions of many numbers.

use super::real;
use crate::buffer::Buffer;
use crate::builtins::{Args, Called, Fold, Parameters, Sink};
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Id, Seq, Val};
use crate::lang::{BinaryOp, Exception};
use crate::num::int;
use crate::num::sums::{self, DotProduct, ExactSum};
use crate::ops::{self, number};

/// The price of taking one item into a sum or a product.
const ITEM_FUEL: u64 = 4;

pub(super) fn fsum(heap: &mut Heap, terms: Val) -> Result<Called> {
    if let Val::Iterator(_) = terms {
        let kept = heap.add(Seq::default())?;
        return Fold::over(heap, terms, Sink::Terms(kept));
    }
    let terms = ops::items(heap, terms)?;
    exact_sum(heap, terms).map(Called::Value)
}

pub(crate) fn exact_sum(heap: &Heap, terms: Id<Seq>) -> Result<Val> {
    let mut sum = ExactSum::default();
    for &term in heap[terms].iter() {
        sum.add(&heap.meter, real(heap, term)?)?;
    }
    Ok(heap.new_float(sum.finish(&heap.meter)?))
}

pub(super) fn hypot(heap: &Heap, parts: &[Val]) -> Result<Val> {
    length(heap, parts.iter().map(|&part| real(heap, part)))
}

pub(super) fn dist(heap: &mut Heap, [start, end]: [Val; 2]) -> Result<Val> {
    let (start, end) = (ops::items(heap, start)?, ops::items(heap, end)?);
    if heap[start].len() != heap[end].len() {
        return Err(Fault::value_error("both points must have the same number of dimensions"));
    }
    let pairs = heap[start].iter().zip(heap[end].iter());
    length(heap, pairs.map(|(&start, &end)| Ok(real(heap, start)? - real(heap, end)?)))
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

pub(super) fn prod(heap: &mut Heap, args: Args) -> Result<Called> {
    let parameters = Parameters { function: "prod", names: ["", "start"], required: 1, positional: 1 };
    let [factors, start] = args.bind(heap, &parameters)?;
    let (factors, start) = (factors.unwrap_or_default(), start.unwrap_or(Val::Int(1)));
    if let Val::Iterator(_) = factors {
        return Fold::over(heap, factors, Sink::Product(start));
    }
    let factors = ops::items(heap, factors)?;
    heap.meter.charge(ITEM_FUEL * heap[factors].len() as u64)?;
    let (mut product, mut next) = (start, 0);
    while let Some(&factor) = heap[factors].get(next) {
        (product, next) = match product {
            Val::BigInt(id) if factor.is_int() => {
                // Partial products stay off the heap, where they would pile up until the call ends.
                let mut partial = int::copy(&heap.meter, &heap[id])?;
                while let Some(factor) = heap[factors].get(next).and_then(|&item| number::as_int(heap, item))
                {
                    partial = int::mul(&heap.meter, &partial, &factor)?;
                    next += 1;
                }
                (heap.new_int(partial)?, next)
            }
            _ => (ops::binary(heap, BinaryOp::Mul, product, factor)?, next + 1),
        };
    }
    Ok(product.into())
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
            let Some(more) = other.and_then(|other| sum.unwrap_or_default().with(float, other)) else {
                break;
            };
            sum = Some(more);
            self.next += 1;
        }
        Ok(sum.map(DotProduct::finish))
    }
}

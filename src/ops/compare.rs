//! Equality, order and identity, without native recursion on lists, tuples and dicts.

use std::cmp::Ordering;

use super::{MAX_DATA_DEPTH, contains, dict, number, set, views};
use crate::buffer::{Buffer, weighs};
use crate::fault::{Fault, Result};
use crate::heap::{Dict, Heap, Id, Range, Seq, Val};
use crate::lang::{CompareOp, Exception};

/// `left op right`. The VM handles `in` with an iterator on the right.
pub(crate) fn compare(heap: &mut Heap, op: CompareOp, left: Val, right: Val) -> Result<bool> {
    match op {
        CompareOp::In => contains(heap, right, left),
        CompareOp::NotIn => contains(heap, right, left).map(|found| !found),
        CompareOp::Is => identity(heap, left, right),
        CompareOp::IsNot => identity(heap, left, right).map(|same| !same),
        _ if views::are_compared_as_sets(left, right) => views::compare(heap, op, left, right),
        CompareOp::Eq => equal(heap, left, right),
        CompareOp::NotEq => equal(heap, left, right).map(|equal| !equal),
        _ => Ok(op.holds_for(order(heap, op, left, right)?)),
    }
}

/// Equality as containers use it: an object is the same as itself, even a NaN.
#[inline]
pub(crate) fn same(heap: &Heap, left: Val, right: Val) -> Result<bool> {
    match (left, right) {
        (Val::Int(a), Val::Int(b)) => Ok(a == b),
        _ if left.is_identical(right) => Ok(true),
        _ => equal(heap, left, right),
    }
}

/// Two containers of one length, equal up to `position`.
#[derive(Clone, Copy)]
enum Pair {
    Seqs { left: Id<Seq>, right: Id<Seq>, position: usize },
    Dicts { left: Id<Dict>, right: Id<Dict>, position: usize },
}

weighs!(Pair = 24);

enum Verdict {
    Known(bool),
    DependsOn(Pair),
}

/// `left == right`.
pub(crate) fn equal(heap: &Heap, left: Val, right: Val) -> Result<bool> {
    match glance(heap, left, right)? {
        Verdict::Known(equal) => Ok(equal),
        Verdict::DependsOn(pair) => {
            let mut outer = Buffer::default();
            let equal = equal_contents(heap, pair, &mut outer);
            outer.discard(&heap.meter);
            equal
        }
    }
}

fn equal_contents(heap: &Heap, mut pair: Pair, outer: &mut Buffer<Pair>) -> Result<bool> {
    loop {
        heap.meter.charge(2)?;
        let items = match &mut pair {
            Pair::Seqs { left, right, position } => {
                *position += 1;
                heap[*left].get(*position - 1).copied().zip(heap[*right].get(*position - 1).copied())
            }
            Pair::Dicts { left, right, position } => match heap[*left].next_entry(&heap.meter, position)? {
                Some(entry) => match dict::find(heap, &heap[*right], entry.hash, entry.key)? {
                    Some(found) => Some((entry.value, heap[*right].positions()[found].value)),
                    None => return Ok(false),
                },
                None => None,
            },
        };
        match items {
            None => match outer.pop() {
                Some(enclosing) => pair = enclosing,
                None => return Ok(true),
            },
            Some((a, b)) if a.is_identical(b) => {}
            Some((a, b)) => match glance(heap, a, b)? {
                Verdict::Known(true) => {}
                Verdict::Known(false) => return Ok(false),
                Verdict::DependsOn(_) if outer.len() == MAX_DATA_DEPTH => return Err(too_deep()),
                Verdict::DependsOn(inner) => outer.push(&heap.meter, std::mem::replace(&mut pair, inner))?,
            },
        }
    }
}

fn glance(heap: &Heap, left: Val, right: Val) -> Result<Verdict> {
    heap.meter.charge(2)?;
    let equal_bytes = |a: &[u8], b: &[u8]| -> Result<bool> {
        Ok(a.len() == b.len() && heap.meter.charge(a.len() as u64 / 64).map(|()| a == b)?)
    };
    Ok(Verdict::Known(match (left, right) {
        (Val::Str(a), Val::Str(b)) => equal_bytes(heap.str(a).as_bytes(), heap.str(b).as_bytes())?,
        _ if left.is_number() && right.is_number() => number::equal(heap, left, right)?,
        (Val::Bytes(a), Val::Bytes(b)) => equal_bytes(&heap[a], &heap[b])?,
        (Val::List(left), Val::List(right))
        | (Val::Tuple(left), Val::Tuple(right))
        | (Val::Slice(left), Val::Slice(right))
            if heap[left].len() == heap[right].len() =>
        {
            return Ok(Verdict::DependsOn(Pair::Seqs { left, right, position: 0 }));
        }
        (Val::Dict(left), Val::Dict(right)) if heap[left].len() == heap[right].len() => {
            return Ok(Verdict::DependsOn(Pair::Dicts { left, right, position: 0 }));
        }
        (Val::Set(a) | Val::FrozenSet(a), Val::Set(b) | Val::FrozenSet(b)) => {
            heap[a].len() == heap[b].len() && heap.nested(|| set::is_subset(heap, &heap[a], &heap[b]))?
        }
        (Val::Range(a), Val::Range(b)) => {
            heap.meter.charge(8).map(|()| range_key(&heap[a]) == range_key(&heap[b]))?
        }
        (Val::BoundMethod(first, a), Val::BoundMethod(second, b)) => {
            first == second && heap[a].is_identical(heap[b])
        }
        _ if views::are_compared_as_sets(left, right) => return Err(nested_view()),
        _ => left.is_identical(right),
    }))
}

/// What decides which items a range has.
pub(super) fn range_key(range: &Range) -> [i128; 3] {
    let len = range.len();
    [len, if len > 0 { range.start } else { 0 }, if len > 1 { range.step } else { 0 }]
}

/// How two values are ordered; `None` for a NaN, or for sets of which neither contains the other.
/// `op` only names the operator in an error.
#[inline]
pub(crate) fn order(heap: &Heap, op: CompareOp, left: Val, right: Val) -> Result<Option<Ordering>> {
    match (left, right) {
        (Val::Int(a), Val::Int(b)) => Ok(Some(a.cmp(&b))),
        (Val::Float(a), Val::Float(b)) => Ok(a.partial_cmp(&b)),
        _ => order_any(heap, op, left, right),
    }
}

fn order_any(heap: &Heap, op: CompareOp, mut left: Val, mut right: Val) -> Result<Option<Ordering>> {
    let is_real = |value: Val| value.is_int() || matches!(value, Val::Float(_));
    let order_bytes =
        |a: &[u8], b: &[u8]| heap.meter.charge(a.len().min(b.len()) as u64 / 64).map(|()| Some(a.cmp(b)));
    for _ in 0..MAX_DATA_DEPTH {
        heap.meter.charge(2)?;
        (left, right) = match (left, right) {
            // The order of UTF-8 bytes is the order of code points.
            (Val::Str(a), Val::Str(b)) => return order_bytes(heap.str(a).as_bytes(), heap.str(b).as_bytes()),
            _ if is_real(left) && is_real(right) => return number::order(heap, left, right),
            (Val::Bytes(a), Val::Bytes(b)) => return order_bytes(&heap[a], &heap[b]),
            (Val::List(a), Val::List(b))
            | (Val::Tuple(a), Val::Tuple(b))
            | (Val::Slice(a), Val::Slice(b)) => match first_difference(heap, &heap[a], &heap[b])? {
                Some(items) => items,
                None => return Ok(Some(heap[a].len().cmp(&heap[b].len()))),
            },
            (Val::Set(a) | Val::FrozenSet(a), Val::Set(b) | Val::FrozenSet(b)) => {
                let by_size = heap[a].len().cmp(&heap[b].len());
                let (small, large) = if by_size.is_gt() { (b, a) } else { (a, b) };
                return Ok(set::is_subset(heap, &heap[small], &heap[large])?.then_some(by_size));
            }
            _ if views::are_compared_as_sets(left, right) => return Err(nested_view()),
            _ => {
                let (symbol, left, right) = (op.symbol(), heap.type_name(left), heap.type_name(right));
                return Err(Fault::type_error(format!(
                    "'{symbol}' not supported between instances of '{left}' and '{right}'"
                )));
            }
        };
    }
    Err(too_deep())
}

fn first_difference(heap: &Heap, left: &[Val], right: &[Val]) -> Result<Option<(Val, Val)>> {
    for (&a, &b) in left.iter().zip(right) {
        heap.meter.charge(1)?;
        if !same(heap, a, b)? {
            return Ok(Some((a, b)));
        }
    }
    Ok(None)
}

/// `left is right`. Whether two equal immutable values are one object is an accident of CPython's caches,
/// so that question is refused unless the language settles it.
fn identity(heap: &Heap, left: Val, right: Val) -> Result<bool> {
    let is_accidental = match (left, right) {
        (Val::Int(a), Val::Int(b)) => a == b && !(-5..=256).contains(&a),
        (Val::Float(a), Val::Float(b)) => a.to_bits() == b.to_bits() && !a.is_nan(),
        (Val::BigInt(_), Val::BigInt(_))
        | (Val::Complex(_), Val::Complex(_))
        | (Val::Str(_), Val::Str(_))
        | (Val::Bytes(_), Val::Bytes(_))
        | (Val::Tuple(_), Val::Tuple(_))
        | (Val::FrozenSet(_), Val::FrozenSet(_)) => same(heap, left, right)?,
        _ => false,
    };
    if is_accidental {
        let class = heap.type_name(left);
        return Err(Fault::unsupported(format!(
            "`is` between equal {class} values depends on the interpreter; use =="
        )));
    }
    Ok(left.is_identical(right))
}

fn too_deep() -> Fault {
    Fault::raise(Exception::RecursionError, "maximum recursion depth exceeded in comparison")
}

fn nested_view() -> Fault {
    Fault::unsupported(
        "comparing dict views inside a container or a sort is not supported; convert them with set()",
    )
}

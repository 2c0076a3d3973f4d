//! Equality, order and identity, without native recursion on lists, tuples and dicts.

use std::cmp::Ordering;

use super::protocols::truth;
use super::special::{Handler, handler, negotiate, settle};
use super::walk::MAX_DATA_DEPTH;
use super::{number, probe};
use crate::buffer::{Buffer, weighs};
use crate::fault::{Fault, Result};
use crate::heap::{Dict, Hashed, Heap, Id, Probe, Seq, Set, Step, Val};
use crate::lang::{CompareOp, Exception, Special};
use crate::profile::Profile;

/// `left op right`, for one of the six rich comparisons. A special method can answer with any value.
pub(crate) fn begin_compare(heap: &mut Heap, op: CompareOp, left: Val, right: Val) -> Result<Step> {
    let Some((left, right)) = inline_operands(heap, op, left, right)? else {
        return ask(heap, op, left, right);
    };
    match op {
        CompareOp::Eq | CompareOp::NotEq => Ok((equal(heap, left, right)? == (op == CompareOp::Eq)).into()),
        _ => order(heap, op, left, right),
    }
}

/// The truth of `left op right`.
#[inline]
pub(crate) fn holds(heap: &mut Heap, op: CompareOp, left: Val, right: Val) -> Result<bool> {
    match (left, right) {
        (Val::Int(a), Val::Int(b)) => Ok(op.holds_for(Some(a.cmp(&b)))),
        (Val::Float(a), Val::Float(b)) => Ok(op.holds_for(a.get().partial_cmp(&b.get()))),
        (Val::Tuple(a), Val::Tuple(b)) if let Some(order) = order_by_ints(heap, a, b) => {
            Ok(op.holds_for(Some(order)))
        }
        _ if left.has_protocol() || right.has_protocol() => {
            refuse_views(heap, left, right)?;
            begin_compare(heap, op, left, right).and_then(|step| verdict_of(heap, step))
        }
        _ => begin_compare(heap, op, left, right).and_then(|step| verdict_of(heap, step)),
    }
}

/// The order of two tuples, if ints near their starts decide it, as they do in most heaps and sorts.
#[inline]
pub(super) fn order_by_ints(heap: &Heap, left: Id<Seq>, right: Id<Seq>) -> Option<Ordering> {
    heap.meter.charge_later(1);
    for pair in heap[left].iter().zip(heap[right].iter()).take(4) {
        match pair {
            (Val::Int(a), Val::Int(b)) if a == b => {}
            (Val::Int(a), Val::Int(b)) => return Some(a.cmp(b)),
            _ => break,
        }
    }
    None
}

#[inline]
fn verdict_of(heap: &mut Heap, step: Step) -> Result<bool> {
    settle(heap, step).and_then(|answer| truth(heap, answer))
}

/// Equality as containers use it: an object is the same as itself, even a NaN.
#[inline]
pub(crate) fn same(heap: &mut Heap, left: Val, right: Val) -> Result<bool> {
    match (left, right) {
        (Val::Int(a), Val::Int(b)) => Ok(a == b),
        _ if left.is_identical(right) => Ok(true),
        _ => equal(heap, left, right),
    }
}

/// The core values to compare, unless a special method has a say.
#[inline]
fn inline_operands(heap: &mut Heap, op: CompareOp, left: Val, right: Val) -> Result<Option<(Val, Val)>> {
    if !left.has_protocol() && !right.has_protocol() {
        return Ok(Some((left, right)));
    }
    let [plain, reflected] = Special::of_comparison(op);
    Ok(match (handler(heap, left, plain)?, handler(heap, right, reflected)?) {
        (Handler::Inline(left), Handler::Inline(right)) if are_comparable(op, left, right) => {
            Some((left, right))
        }
        _ => None,
    })
}

/// Whether two core values are of kinds that this comparison relates.
pub(crate) fn are_comparable(op: CompareOp, left: Val, right: Val) -> bool {
    let is_equality = matches!(op, CompareOp::Eq | CompareOp::NotEq);
    match (left, right) {
        (Val::Complex(_), other) | (other, Val::Complex(_)) => is_equality && other.is_number(),
        (Val::Dict(_), Val::Dict(_)) => is_equality,
        (Val::Str(_), Val::Str(_)) | (Val::Bytes(_), Val::Bytes(_)) | (Val::Slice(_), Val::Slice(_)) => true,
        (Val::List(_), Val::List(_)) | (Val::Tuple(_), Val::Tuple(_)) => true,
        _ => (left.is_number() && right.is_number()) || left.as_set().and(right.as_set()).is_some(),
    }
}

fn ask(heap: &mut Heap, op: CompareOp, left: Val, right: Val) -> Result<Step> {
    let [plain, reflected] = Special::of_comparison(op);
    negotiate(heap, [left, right], [None, Some(plain), Some(reflected)], move |heap, left, right| match op {
        CompareOp::Eq | CompareOp::NotEq => Ok(Val::bool(left.is_identical(right) == (op == CompareOp::Eq))),
        _ => Err(unordered(heap, op, left, right)),
    })
}

/// Asks the items of a container or a sort.
fn ask_inside(heap: &mut Heap, op: CompareOp, left: Val, right: Val) -> Result<Step> {
    refuse_views(heap, left, right).and_then(|()| ask(heap, op, left, right))
}

fn refuse_views(heap: &Heap, left: Val, right: Val) -> Result<()> {
    let is_like_a_set =
        |value: Val| value.as_set().is_some() || matches!(heap.type_name(value), "dict_keys" | "dict_items");
    if heap.settings.profile < Profile::Full && is_like_a_set(left) && is_like_a_set(right) {
        return Err(Fault::unsupported(
            "comparing dict views inside a container or a sort needs the full profile; convert them with set()",
        ));
    }
    Ok(())
}

fn unordered(heap: &Heap, op: CompareOp, left: Val, right: Val) -> Fault {
    let (symbol, left, right) = (op.symbol(), heap.type_name(left), heap.type_name(right));
    Fault::type_error(format!("'{symbol}' not supported between instances of '{left}' and '{right}'"))
}

/// Two containers of one length, equal up to `position`.
#[derive(Clone, Copy)]
enum Pair {
    Seqs { left: Id<Seq>, right: Id<Seq>, position: usize },
    Dicts { left: Id<Dict>, right: Id<Dict>, position: usize },
}

weighs!(Pair = 32);

enum Verdict {
    Known(bool),
    DependsOn(Pair),
}

fn equal(heap: &mut Heap, left: Val, right: Val) -> Result<bool> {
    if let Some(is_equal) = probe::at_a_glance(heap, left, right) {
        return heap.meter.charge(1).map(|()| is_equal);
    }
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

fn equal_contents(heap: &mut Heap, mut pair: Pair, outer: &mut Buffer<Pair>) -> Result<bool> {
    loop {
        heap.meter.charge(2)?;
        let items = match &mut pair {
            Pair::Seqs { left, right, position } => {
                *position += 1;
                match (heap[*left].get(*position - 1), heap[*right].get(*position - 1)) {
                    (Some(Val::Int(a)), Some(Val::Int(b))) if a == b => continue,
                    (Some(&a), Some(&b)) => Some((a, b)),
                    _ if heap[*left].len() != heap[*right].len() => return Ok(false),
                    _ => None,
                }
            }
            Pair::Dicts { left, right, position } => match heap[*left].next_entry(&heap.meter, position)? {
                Some(entry) => {
                    match probe::in_dict(heap, *right, Hashed { hash: entry.hash, key: entry.key }, same)? {
                        Some(found) => Some((entry.value, heap[*right].positions()[found].value)),
                        None => return Ok(false),
                    }
                }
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

fn glance(heap: &mut Heap, left: Val, right: Val) -> Result<Verdict> {
    heap.meter.charge(2)?;
    let Some((left, right)) = inline_operands(heap, CompareOp::Eq, left, right)? else {
        return ask_inside(heap, CompareOp::Eq, left, right)
            .and_then(|step| verdict_of(heap, step))
            .map(Verdict::Known);
    };
    let equal_bytes = |heap: &Heap, a: &[u8], b: &[u8]| -> Result<bool> {
        Ok(a.len() == b.len() && heap.meter.charge(a.len() as u64 / 64).map(|()| a == b)?)
    };
    Ok(Verdict::Known(match (left, right) {
        (Val::Str(a), Val::Str(b)) => equal_bytes(heap, heap.str(a).as_bytes(), heap.str(b).as_bytes())?,
        _ if left.is_number() && right.is_number() => number::equal(heap, left, right)?,
        (Val::Bytes(a), Val::Bytes(b)) => equal_bytes(heap, &heap[a], &heap[b])?,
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
            heap[a].len() == heap[b].len() && heap.nested(|heap| is_subset(heap, a, b))?
        }
        (Val::Bound(a), Val::Bound(b)) => {
            heap[a].function.is_identical(heap[b].function) && heap[a].receiver.is_identical(heap[b].receiver)
        }
        _ => left.is_identical(right),
    }))
}

fn is_subset(heap: &mut Heap, small: Id<Set>, large: Id<Set>) -> Result<bool> {
    let mut position = 0;
    while let Some(member) = heap[small].next_member(&heap.meter, &mut position)? {
        if let Probe::Vacant(_) = probe::in_set(heap, large, member, same)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// How two values are ordered.
pub(super) enum Order {
    /// `None` for a NaN, or for sets of which neither contains the other.
    Known(Option<Ordering>),
    /// It is as a special method says of these two.
    Asked(Step),
}

fn order(heap: &mut Heap, op: CompareOp, left: Val, right: Val) -> Result<Step> {
    Ok(match find_order(heap, op, left, right)? {
        Order::Known(order) => op.holds_for(order).into(),
        Order::Asked(step) => step,
    })
}

pub(super) fn find_order(heap: &mut Heap, op: CompareOp, mut left: Val, mut right: Val) -> Result<Order> {
    let is_real = |value: Val| value.is_int() || matches!(value, Val::Float(_));
    let order_bytes = |heap: &Heap, a: &[u8], b: &[u8]| {
        heap.meter.charge(a.len().min(b.len()) as u64 / 64).map(|()| Order::Known(Some(a.cmp(b))))
    };
    for _ in 0..MAX_DATA_DEPTH {
        heap.meter.charge(2)?;
        let Some(operands) = inline_operands(heap, op, left, right)? else {
            return ask_inside(heap, op, left, right).map(Order::Asked);
        };
        (left, right) = match operands {
            (Val::Int(a), Val::Int(b)) => return Ok(Order::Known(Some(a.cmp(&b)))),
            // The order of UTF-8 bytes is the order of code points.
            (Val::Str(a), Val::Str(b)) => {
                return order_bytes(heap, heap.str(a).as_bytes(), heap.str(b).as_bytes());
            }
            (a, b) if is_real(a) && is_real(b) => return number::order(heap, a, b).map(Order::Known),
            (Val::Bytes(a), Val::Bytes(b)) => return order_bytes(heap, &heap[a], &heap[b]),
            (Val::List(a), Val::List(b))
            | (Val::Tuple(a), Val::Tuple(b))
            | (Val::Slice(a), Val::Slice(b)) => match first_difference(heap, a, b)? {
                Some(items) => items,
                None => return Ok(Order::Known(Some(heap[a].len().cmp(&heap[b].len())))),
            },
            (Val::Set(a) | Val::FrozenSet(a), Val::Set(b) | Val::FrozenSet(b)) => {
                let by_size = heap[a].len().cmp(&heap[b].len());
                let (small, large) = if by_size.is_gt() { (b, a) } else { (a, b) };
                return Ok(Order::Known(is_subset(heap, small, large)?.then_some(by_size)));
            }
            _ => return Err(unordered(heap, op, left, right)),
        };
    }
    Err(too_deep())
}

fn first_difference(heap: &mut Heap, left: Id<Seq>, right: Id<Seq>) -> Result<Option<(Val, Val)>> {
    let mut index = 0;
    while let Some((&a, &b)) = heap[left].get(index).zip(heap[right].get(index)) {
        heap.meter.charge(1)?;
        if !probe::at_a_glance(heap, a, b).map_or_else(|| same(heap, a, b), Ok)? {
            return Ok(Some((a, b)));
        }
        index += 1;
    }
    Ok(None)
}

/// `left is right`. Whether two equal immutable values are one object is an accident of CPython's caches,
/// so that question is refused unless the language settles it.
pub(crate) fn identity(heap: &mut Heap, left: Val, right: Val) -> Result<bool> {
    let is_accidental = match (left, right) {
        // One object here is one in CPython too, unless it stands for several.
        (Val::Str(_) | Val::Tuple(_), _)
            if heap.settings.profile >= Profile::Full
                && left.is_identical(right)
                && !left.as_str().is_some_and(|id| heap.char_count(id) < 2 || heap.is_reused(id)) =>
        {
            false
        }
        (Val::Int(a), Val::Int(b)) => a == b && !(-5..=256).contains(&a),
        (Val::Float(a), Val::Float(b)) => a.bits() == b.bits() && !a.get().is_nan(),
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

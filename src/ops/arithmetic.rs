//! Sends each unary and binary operator to the type that has it.

use super::{dict, format, number, set, truth, views};
use crate::buffer::{Buffer, Text, Weighed};
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Seq, Val, View};
use crate::lang::{BinaryOp, UnaryOp};
use crate::meter::Meter;

pub(crate) fn unary(heap: &mut Heap, op: UnaryOp, operand: Val) -> Result<Val> {
    let symbol = match op {
        UnaryOp::Not => return Ok(Val::Bool(!truth(heap, operand))),
        UnaryOp::Plus => "+",
        UnaryOp::Minus => "-",
        UnaryOp::Invert => "~",
    };
    number::unary(heap, op, operand)?.ok_or_else(|| {
        Fault::type_error(format!("bad operand type for unary {symbol}: '{}'", heap.type_name(operand)))
    })
}

/// `left op right`.
pub(crate) fn binary(heap: &mut Heap, op: BinaryOp, left: Val, right: Val) -> Result<Val> {
    let suffix = if op == BinaryOp::Pow { " or pow()" } else { "" };
    dispatch(heap, op, left, right)?.ok_or_else(|| unsupported_operands(heap, op, suffix, left, right))
}

/// `left op= right`, apart from `list +=` and `dict |=`, which are the methods `extend` and `update`.
pub(crate) fn in_place(heap: &mut Heap, op: BinaryOp, left: Val, right: Val) -> Result<Val> {
    match (op, left, right) {
        (BinaryOp::Mul, Val::List(id), _) => {
            heap[id] = Seq::repeated(&heap.meter, &heap[id], repeat_count(heap, right)?)?;
            Ok(left)
        }
        (_, Val::Set(id), Val::Set(other) | Val::FrozenSet(other)) if let Some(op) = set::Algebra::of(op) => {
            set::update(heap, op, id, set::Operand::Set(other)).map(|()| left)
        }
        // CPython asks the right operand to repeat itself only if the left one is in no way a sequence.
        (
            BinaryOp::Mul,
            Val::Set(_) | Val::FrozenSet(_) | Val::Dict(_) | Val::Range(_) | Val::View(..),
            _,
        ) => Err(unsupported_operands(heap, op, "=", left, right)),
        _ => dispatch(heap, op, left, right)?.ok_or_else(|| unsupported_operands(heap, op, "=", left, right)),
    }
}

fn dispatch(heap: &mut Heap, op: BinaryOp, left: Val, right: Val) -> Result<Option<Val>> {
    if left.is_number() && right.is_number() {
        return number::binary(heap, op, left, right);
    }
    let is_sequence = |value| matches!(value, Val::Str(_) | Val::Bytes(_) | Val::List(_) | Val::Tuple(_));
    let is_set_like_view = |value| matches!(value, Val::View(View::Keys | View::Items, _));
    let is_class = |value| matches!(value, Val::Type(_) | Val::ExceptionClass(_));
    let result = match (op, left, right) {
        (BinaryOp::Add, ..) if is_sequence(left) => concatenate(heap, left, right),
        (BinaryOp::Mul, ..) if is_sequence(left) => repeat(heap, left, right),
        (BinaryOp::Mul, ..) if is_sequence(right) => repeat(heap, right, left),
        (BinaryOp::Mod, Val::Str(_) | Val::Bytes(_), _) => format::percent(heap, left, right),
        (BinaryOp::BitOr, Val::Dict(first), Val::Dict(second)) => dict::union(heap, first, second),
        (BinaryOp::BitOr, ..)
            if [left, right].iter().all(|&side| is_class(side) || matches!(side, Val::None))
                && (is_class(left) || is_class(right)) =>
        {
            Err(Fault::unsupported("a union of types is not supported; use a tuple of types"))
        }
        _ => match (set::Algebra::of(op), left, right) {
            (Some(op), Val::Set(id) | Val::FrozenSet(id), Val::Set(other) | Val::FrozenSet(other)) => {
                let combined = set::combine(heap, op, id, set::Operand::Set(other))?;
                set::new_like(heap, left, combined)
            }
            (Some(op), ..) if is_set_like_view(left) || is_set_like_view(right) => {
                views::combine(heap, op, left, right)
            }
            _ => return Ok(None),
        },
    };
    result.map(Some)
}

fn concatenate(heap: &mut Heap, left: Val, right: Val) -> Result<Val> {
    match (left, right) {
        (Val::Str(a), Val::Str(b)) => heap.concatenate(a, b),
        (Val::Bytes(a), Val::Bytes(b)) => heap.new_bytes(joined(&heap.meter, &heap[a], &heap[b])?),
        (Val::List(a), Val::List(b)) => heap.new_list(joined(&heap.meter, &heap[a], &heap[b])?),
        (Val::Tuple(a), Val::Tuple(b)) => heap.new_tuple(joined(&heap.meter, &heap[a], &heap[b])?),
        _ => {
            let (own, other) = (heap.type_name(left), heap.type_name(right));
            Err(Fault::type_error(match left {
                Val::Bytes(_) => format!("can't concat {other} to bytes"),
                _ => format!("can only concatenate {own} (not \"{other}\") to {own}"),
            }))
        }
    }
}

fn joined<T: Weighed + Copy>(meter: &Meter, head: &[T], tail: &[T]) -> Result<Buffer<T>> {
    let mut items = Buffer::with_capacity(meter, head.len() as u64 + tail.len() as u64)?;
    items.extend(meter, head)?;
    items.extend(meter, tail)?;
    Ok(items)
}

fn repeat(heap: &mut Heap, sequence: Val, count: Val) -> Result<Val> {
    let times = repeat_count(heap, count)?;
    let overflows = |len: usize| (len as u64).saturating_mul(times) > i64::MAX as u64;
    match sequence {
        Val::Str(id) if overflows(heap.char_count(id)) => Err(Fault::overflow("repeated string is too long")),
        Val::Bytes(id) if overflows(heap[id].len()) => Err(Fault::overflow("repeated bytes are too long")),
        Val::Str(id) => heap.new_str(Text::repeated(&heap.meter, heap.str(id), times)?),
        Val::Bytes(id) => heap.new_bytes(Buffer::repeated(&heap.meter, &heap[id], times)?),
        Val::List(id) => heap.new_list(Buffer::repeated(&heap.meter, &heap[id], times)?),
        Val::Tuple(id) => heap.new_tuple(Buffer::repeated(&heap.meter, &heap[id], times)?),
        _ => Err(unsupported_operands(heap, BinaryOp::Mul, "", sequence, count)),
    }
}

fn repeat_count(heap: &Heap, count: Val) -> Result<u64> {
    count.small_int().map(|times| times.max(0) as u64).ok_or_else(|| match count {
        Val::BigInt(_) => Fault::overflow("cannot fit 'int' into an index-sized integer"),
        _ => Fault::type_error(format!(
            "can't multiply sequence by non-int of type '{}'",
            heap.type_name(count)
        )),
    })
}

fn unsupported_operands(heap: &Heap, op: BinaryOp, suffix: &str, left: Val, right: Val) -> Fault {
    let (symbol, left, right) = (op.symbol(), heap.type_name(left), heap.type_name(right));
    Fault::type_error(format!("unsupported operand type(s) for {symbol}{suffix}: '{left}' and '{right}'"))
}

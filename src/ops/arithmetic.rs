//! Sends each unary and binary operator to the type that has it.

use super::consume::extend;
use super::protocols::{to_index, truth};
use super::special::{call_special, is_sequence, negotiate, settle, special};
use super::{dict, format, number, set};
use crate::buffer::{Buffer, Text, Weighed};
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Id, Seq, Step, Val};
use crate::lang::{BinaryOp, Special, UnaryOp};
use crate::meter::Meter;
use crate::profile::HAS_PROGRAMS;

pub(crate) fn begin_unary(heap: &mut Heap, op: UnaryOp, operand: Val) -> Result<Step> {
    let (symbol, method) = match op {
        UnaryOp::Not => return Ok((!truth(heap, operand)?).into()),
        UnaryOp::Plus => ("+", Special::Pos),
        UnaryOp::Minus => ("-", Special::Neg),
        UnaryOp::Invert => ("~", Special::Invert),
    };
    let step = match operand.has_protocol() {
        true => call_special(heap, operand, method, &[])?,
        false => number::unary(heap, op, operand)?.map(Step::Value),
    };
    step.ok_or_else(|| {
        Fault::type_error(format!("bad operand type for unary {symbol}: '{}'", heap.type_name(operand)))
    })
}

/// `left op right`.
pub(crate) fn binary(heap: &mut Heap, op: BinaryOp, left: Val, right: Val) -> Result<Val> {
    begin_binary(heap, op, left, right).and_then(|step| settle(heap, step))
}

/// `left op right`.
pub(crate) fn begin_binary(heap: &mut Heap, op: BinaryOp, left: Val, right: Val) -> Result<Step> {
    if !left.has_protocol()
        && !right.has_protocol()
        && let Some(result) = inline_binary(heap, op, left, right)?
    {
        return Ok(result.into());
    }
    ask(heap, op, [left, right], false)
}

/// `left op= right`.
pub(crate) fn begin_in_place(heap: &mut Heap, op: BinaryOp, left: Val, right: Val) -> Result<Step> {
    if !left.has_protocol() && !right.has_protocol() {
        if let Some(step) = inline_in_place(heap, op, left, right, left)? {
            return Ok(step);
        }
        if !matches!(
            (op, left),
            (BinaryOp::BitOr | BinaryOp::Mul, Val::Dict(_))
                | (BinaryOp::Mul, Val::Set(_) | Val::FrozenSet(_))
        ) && let Some(result) = inline_binary(heap, op, left, right)?
        {
            return Ok(result.into());
        }
    }
    ask(heap, op, [left, right], true)
}

/// `divmod(left, right)`.
pub(crate) fn begin_div_mod(heap: &mut Heap, left: Val, right: Val) -> Result<Step> {
    if let Some(pair) = number::div_mod(heap, left, right)? {
        return heap.tuple_of(&pair).map(Step::Value);
    }
    negotiate(
        heap,
        [left, right],
        [None, Some(Special::DivMod), Some(Special::ReflectedDivMod)],
        |heap, left, right| Err(unsupported_operands(heap, "divmod()", left, right)),
    )
}

fn ask(heap: &mut Heap, op: BinaryOp, operands: [Val; 2], is_in_place: bool) -> Result<Step> {
    let [plain, reflected, in_place] = Special::of_operator(op);
    // CPython asks the right operand to repeat itself only if the left one is native, and in no way a sequence.
    let may_reflect = !(is_in_place
        && op == BinaryOp::Mul
        && is_sequence(operands[1])
        && (matches!(operands[0], Val::Instance(_)) || special(heap, operands[0], Special::Len)?.is_some()));
    let methods = [is_in_place.then_some(in_place), Some(plain), may_reflect.then_some(reflected)];
    negotiate(heap, operands, methods, move |heap, left, right| {
        let joins = matches!(special(heap, left, plain)?, Some(Val::Native(_)));
        let (own, other) = (if joins { heap.plain(left) } else { left }, heap.plain(right));
        let (class, given) = (heap.type_name(own), heap.type_name(right));
        Err(match op {
            BinaryOp::Add if matches!(own, Val::Bytes(_)) => {
                Fault::type_error(format!("can't concat {given} to {}", heap.type_name(left)))
            }
            BinaryOp::Add if is_sequence(own) => {
                Fault::type_error(format!("can only concatenate {class} (not \"{given}\") to {class}"))
            }
            BinaryOp::Mul if is_sequence(own) => not_a_count(heap, right),
            BinaryOp::Mul if is_sequence(other) && may_reflect => not_a_count(heap, left),
            _ if is_in_place => unsupported_operands(heap, &format!("{}=", op.symbol()), left, right),
            BinaryOp::Pow => unsupported_operands(heap, "** or pow()", left, right),
            _ => unsupported_operands(heap, op.symbol(), left, right),
        })
    })
}

/// Changes a list or a set in place and answers with `answer`, if it has this operator.
pub(crate) fn inline_in_place(
    heap: &mut Heap,
    op: BinaryOp,
    left: Val,
    right: Val,
    answer: Val,
) -> Result<Option<Step>> {
    match (op, left) {
        (BinaryOp::Add, Val::List(id)) => return extend(heap, id, right, answer).map(Some),
        (BinaryOp::Mul, Val::List(id)) => {
            match repeat_count(heap, right)?.ok_or_else(|| not_a_count(heap, right))? {
                0 => heap[id].clear(),
                _ if heap[id].is_empty() => {}
                times => heap[id] = Seq::repeated(&heap.meter, &heap[id], times)?,
            }
        }
        (_, Val::Set(id)) if let Some((op, other)) = set::Algebra::of(op).zip(heap.plain(right).as_set()) => {
            set::update(heap, op, id, set::Source::Set(other))?;
        }
        _ => return Ok(None),
    }
    Ok(Some(answer.into()))
}

/// `left op right` as the core classes define it, or `None` if they do not.
#[inline]
pub(crate) fn inline_binary(heap: &mut Heap, op: BinaryOp, left: Val, right: Val) -> Result<Option<Val>> {
    if left.is_number() && right.is_number() {
        return number::binary(heap, op, left, right);
    }
    let result = match (op, left, right) {
        (BinaryOp::Add, Val::Str(a), Val::Str(b)) => heap.concatenate(a, b),
        (BinaryOp::Add, Val::Bytes(a), Val::Bytes(b)) => {
            let room = Buffer::with_capacity(&heap.meter, heap[a].len() as u64 + heap[b].len() as u64)?;
            heap.new_bytes(joined(&heap.meter, room, &heap[a], &heap[b])?)
        }
        (BinaryOp::Add, Val::List(a), Val::List(b)) => {
            joined_items(heap, a, b).and_then(|items| heap.new_list(items))
        }
        (BinaryOp::Add, Val::Tuple(a), Val::Tuple(b)) => {
            joined_items(heap, a, b).and_then(|items| heap.new_tuple(items))
        }
        (BinaryOp::Mul, ..) if is_sequence(left) => return repeat(heap, left, right),
        (BinaryOp::Mul, ..) if is_sequence(right) => return repeat(heap, right, left),
        (BinaryOp::Mod, Val::Str(_) | Val::Bytes(_), _) => format::percent(heap, left, right),
        (BinaryOp::BitOr, Val::Dict(first), Val::Dict(second)) if HAS_PROGRAMS => {
            dict::union(heap, first, second)
        }
        _ => match (set::Algebra::of(op), left.as_set(), right.as_set()) {
            (Some(op), Some(id), Some(other)) => {
                set::combine(heap, op, id, set::Source::Set(other)).map(|id| set::like(left, id))
            }
            _ => return Ok(None),
        },
    };
    result.map(Some)
}

fn joined_items(heap: &mut Heap, head: Id<Seq>, tail: Id<Seq>) -> Result<Seq> {
    let room = heap.new_seq(heap[head].len() + heap[tail].len())?;
    joined(&heap.meter, room, &heap[head], &heap[tail])
}

fn joined<T: Weighed + Copy>(
    meter: &Meter,
    mut items: Buffer<T>,
    head: &[T],
    tail: &[T],
) -> Result<Buffer<T>> {
    items.extend(meter, head)?;
    items.extend(meter, tail)?;
    Ok(items)
}

fn repeat(heap: &mut Heap, sequence: Val, count: Val) -> Result<Option<Val>> {
    let Some(times) = repeat_count(heap, count)? else { return Ok(None) };
    let overflows = |len: usize| (len as u64).saturating_mul(times) > i64::MAX as u64;
    match sequence {
        Val::Str(id) if overflows(heap.char_count(id)) => Err(Fault::overflow("repeated string is too long")),
        Val::Bytes(id) if overflows(heap[id].len()) => Err(Fault::overflow("repeated bytes are too long")),
        Val::Str(id) => heap.new_str(Text::repeated(&heap.meter, heap.str(id), times)?),
        Val::Bytes(id) => heap.new_bytes(Buffer::repeated(&heap.meter, &heap[id], times)?),
        Val::List(id) => heap.new_list(Buffer::repeated(&heap.meter, &heap[id], times)?),
        Val::Tuple(id) => heap.new_tuple(Buffer::repeated(&heap.meter, &heap[id], times)?),
        _ => return Ok(None),
    }
    .map(Some)
}

fn repeat_count(heap: &mut Heap, count: Val) -> Result<Option<u64>> {
    match to_index(heap, count)? {
        Val::BigInt(_) => Err(Fault::overflow(format!(
            "cannot fit '{}' into an index-sized integer",
            heap.type_name(count)
        ))),
        count => Ok(count.small_int().map(|times| times.max(0) as u64)),
    }
}

fn not_a_count(heap: &Heap, count: Val) -> Fault {
    Fault::type_error(format!("can't multiply sequence by non-int of type '{}'", heap.type_name(count)))
}

fn unsupported_operands(heap: &mut Heap, operator: &str, left: Val, right: Val) -> Fault {
    let names @ [left, right] = [heap.type_name(left), heap.type_name(right)];
    let fault =
        Fault::type_error(format!("unsupported operand type(s) for {operator}: '{left}' and '{right}'"));
    let is_arithmetic = !operator.starts_with(['&', '|', '^', '<', '>', '@']);
    if is_arithmetic && names.contains(&"decimal.Decimal") && names.contains(&"float") {
        let hint = "a Decimal does not mix with a float: write `Decimal('1.1')` for 1.1, or `Decimal(str(x))` \
                    for a float `x`; or convert the Decimal with `float(…)`";
        return heap.with_hint(fault, hint);
    }
    fault
}

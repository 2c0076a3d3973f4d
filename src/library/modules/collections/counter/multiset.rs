//! A counter's operators, which treat a missing item as having a count of zero.

use super::COUNTER;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Entry, Heap, Seq, Table, Val, natives};
use crate::lang::{BinaryOp, CompareOp, Exception};
use crate::library::modules::collections::mappings::{all_entries, dict_in, for_entries, new_mapping, store};
use crate::ops;

pub(super) const OPERATORS: Table = natives![of &COUNTER;
    method "__add__(other)" => |heap, args| combine(heap, BinaryOp::Add, args.receiver, args[0]);
    method "__sub__(other)" => |heap, args| combine(heap, BinaryOp::Sub, args.receiver, args[0]);
    method "__or__(other)" => |heap, args| combine(heap, BinaryOp::BitOr, args.receiver, args[0]);
    method "__and__(other)" => |heap, args| combine(heap, BinaryOp::BitAnd, args.receiver, args[0]);
    method "__pos__()" => |heap, args| new_mapping(heap, &COUNTER, &[]).and_then(|none| combine(heap, BinaryOp::BitOr, none, args.receiver));
    method "__neg__()" => |heap, args| new_mapping(heap, &COUNTER, &[]).and_then(|none| combine(heap, BinaryOp::Sub, none, args.receiver));
    method "__iadd__(other)" => |heap, args| change(heap, BinaryOp::Add, args);
    method "__isub__(other)" => |heap, args| change(heap, BinaryOp::Sub, args);
    method "__ior__(other)" => |heap, args| change(heap, BinaryOp::BitOr, args);
    method "__iand__(other)" => |heap, args| change(heap, BinaryOp::BitAnd, args);
    method "__eq__(other)" => |heap, args| compare(heap, CompareOp::Eq, args);
    method "__ne__(other)" => |heap, args| compare(heap, CompareOp::NotEq, args);
    method "__lt__(other)" => |heap, args| compare(heap, CompareOp::Lt, args);
    method "__le__(other)" => |heap, args| compare(heap, CompareOp::LtEq, args);
    method "__gt__(other)" => |heap, args| compare(heap, CompareOp::Gt, args);
    method "__ge__(other)" => |heap, args| compare(heap, CompareOp::GtEq, args);
];

const ZERO: Val = Val::Int(0);

/// The sum, difference, greater (`|`) or lesser (`&`) of two counts.
fn combine_counts(heap: &mut Heap, op: BinaryOp, own: Val, other: Val) -> Result<Val> {
    match op {
        BinaryOp::BitOr => Ok(if ops::holds(heap, CompareOp::Lt, own, other)? { other } else { own }),
        BinaryOp::BitAnd => Ok(if ops::holds(heap, CompareOp::Lt, own, other)? { own } else { other }),
        _ => ops::binary(heap, op, own, other),
    }
}

fn combine(heap: &mut Heap, op: BinaryOp, left: Val, right: Val) -> Result<Val> {
    if !heap.is_instance(right, &COUNTER) {
        return Ok(Val::NotImplemented);
    }
    let result = new_mapping(heap, &COUNTER, &[])?;
    let counts = dict_in(heap, result)?;
    for_entries(heap, dict_in(heap, left)?, &mut |heap, entry| {
        let value = ops::subscript(heap, right, entry.key)
            .and_then(|other| combine_counts(heap, op, entry.value, other))?;
        if ops::holds(heap, CompareOp::Gt, value, ZERO)? {
            ops::dict::insert_entry(heap, counts, Entry { value, ..entry })
        } else {
            Ok(())
        }
    })?;
    if op == BinaryOp::BitAnd {
        return Ok(result);
    }
    for_entries(heap, dict_in(heap, right)?, &mut |heap, entry| {
        let wanted_sign = if op == BinaryOp::Sub { CompareOp::Lt } else { CompareOp::Gt };
        if ops::contains(heap, left, entry.key)? || !ops::holds(heap, wanted_sign, entry.value, ZERO)? {
            return Ok(());
        }
        let value = if op == BinaryOp::Sub { ops::binary(heap, op, ZERO, entry.value)? } else { entry.value };
        ops::dict::insert_entry(heap, counts, Entry { value, ..entry })
    })?;
    Ok(result)
}

/// An in-place operator, whose right operand can be any mapping.
fn change(heap: &mut Heap, op: BinaryOp, args: &Args) -> Result<Val> {
    let (counter, other, dict) = (args.receiver, args[0], dict_in(heap, args.this)?);
    if op == BinaryOp::BitAnd {
        for_entries(heap, dict, &mut |heap, Entry { key, value, .. }| {
            let count = ops::subscript(heap, other, key)?;
            if ops::holds(heap, CompareOp::Lt, count, value)? {
                store(heap, counter, key, count)
            } else {
                Ok(())
            }
        })?;
    } else {
        let Some(counts) = ops::as_dict(heap, other)? else {
            return Err(Fault::raise(
                Exception::AttributeError,
                format!("'{}' object has no attribute 'items'", heap.type_name(other)),
            ));
        };
        for_entries(heap, counts, &mut |heap, Entry { key, value, .. }| {
            let old = ops::subscript(heap, counter, key)?;
            match op {
                BinaryOp::BitOr if ops::holds(heap, CompareOp::Gt, value, old)? => {
                    store(heap, counter, key, value)
                }
                BinaryOp::BitOr => Ok(()),
                _ => ops::binary(heap, op, old, value).and_then(|new| store(heap, counter, key, new)),
            }
        })?;
    }
    let spent = heap.add(Seq::default())?;
    for_entries(heap, dict, &mut |heap, entry| {
        if ops::holds(heap, CompareOp::Gt, entry.value, ZERO)? {
            Ok(())
        } else {
            heap.append(spent, entry.key)
        }
    })?;
    for index in 0..heap[spent].len() {
        ops::begin_delete_subscript(heap, counter, heap[spent][index])
            .and_then(|step| ops::settle(heap, step))?;
    }
    Ok(counter)
}

fn compare(heap: &mut Heap, op: CompareOp, args: &Args) -> Result<Val> {
    if !heap.is_instance(args[0], &COUNTER) {
        return Ok(Val::NotImplemented);
    }
    let mut always = |op| holds_for_all(heap, op, args.receiver, args[0]);
    Ok(Val::bool(match op {
        CompareOp::NotEq => !always(CompareOp::Eq)?,
        CompareOp::Lt => always(CompareOp::LtEq)? && !always(CompareOp::Eq)?,
        CompareOp::Gt => always(CompareOp::GtEq)? && !always(CompareOp::Eq)?,
        _ => always(op)?,
    }))
}

fn holds_for_all(heap: &mut Heap, op: CompareOp, left: Val, right: Val) -> Result<bool> {
    let mut holds = |heap: &mut Heap, entry: Entry| {
        let (own, other) = (ops::subscript(heap, left, entry.key)?, ops::subscript(heap, right, entry.key)?);
        ops::holds(heap, op, own, other)
    };
    Ok(all_entries(heap, dict_in(heap, left)?, &mut holds)?
        && all_entries(heap, dict_in(heap, right)?, &mut holds)?)
}

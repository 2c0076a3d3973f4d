//! `functools.cmp_to_key`.

use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, NativeClass, Step, Val, natives};
use crate::lang::{CompareOp, Exception};
use crate::library::modules::holding::holds;
use crate::ops;

static KEY: NativeClass = NativeClass {
    name: "functools.KeyWrapper",
    tables: &[natives![of &KEY;
        method "__call__(obj)" => |heap, args| key(heap, heap[args.object::<Key>(heap)?].comparison, args[0]);
        field "obj" => |heap, args| Ok(Some(heap[args.object::<Key>(heap)?].object).filter(|object| !object.is_unbound()).unwrap_or(Val::None));
        setter "obj(value)" => |heap, args| args.object::<Key>(heap).map(|key| heap[key].object = args[0]);
        constant "__hash__" => |_, _| Ok(());
        method "__lt__(other, /)" => |heap, args| compare(heap, args, |heap, [], sign| by_sign(heap, CompareOp::Lt, sign));
        method "__le__(other, /)" => |heap, args| compare(heap, args, |heap, [], sign| by_sign(heap, CompareOp::LtEq, sign));
        method "__eq__(other, /)" => |heap, args| compare(heap, args, |heap, [], sign| by_sign(heap, CompareOp::Eq, sign));
        method "__ne__(other, /)" => |heap, args| compare(heap, args, |heap, [], sign| by_sign(heap, CompareOp::NotEq, sign));
        method "__gt__(other, /)" => |heap, args| compare(heap, args, |heap, [], sign| by_sign(heap, CompareOp::Gt, sign));
        method "__ge__(other, /)" => |heap, args| compare(heap, args, |heap, [], sign| by_sign(heap, CompareOp::GtEq, sign));
    ]],
    is_final: true,
    ..NativeClass::PLAIN
};

struct Key {
    comparison: Val,
    /// Unbound in the one that `cmp_to_key` returns.
    object: Val,
}

holds!(Key = 32; comparison, object);

pub(super) fn key(heap: &mut Heap, comparison: Val, object: Val) -> Result<Val> {
    heap.new_object(&KEY, Key { comparison, object })
}

fn compare(
    heap: &mut Heap,
    args: &Args,
    judge: fn(&mut Heap, [Val; 0], Val) -> Result<Step>,
) -> Result<Step> {
    let other = heap
        .downcast::<Key>(args[0])
        .ok_or_else(|| Fault::type_error("other argument must be K instance"))?;
    let Key { comparison, object } = heap[args.object(heap)?];
    if object.is_unbound() || heap[other].object.is_unbound() {
        return Err(Fault::raise(Exception::AttributeError, "object"));
    }
    ops::call(heap, comparison, &[object, heap[other].object])?.then(heap, [], judge)
}

fn by_sign(heap: &mut Heap, op: CompareOp, sign: Val) -> Result<Step> {
    if let Val::Int(sign) = sign {
        Ok(op.holds_for(Some(sign.cmp(&0))).into())
    } else {
        ops::begin_compare(heap, op, sign, Val::Int(0))
    }
}

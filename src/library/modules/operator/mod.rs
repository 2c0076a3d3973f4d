//! `operator`.

mod getters;

use super::holding::builtin;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, IterState, Marker, Module, Step, Val, classes, natives};
use crate::lang::{BinaryOp, CompareOp, Exception, Special, UnaryOp};
use crate::ops::{self, Consumer};
pub(super) use getters::item_getter;

pub(crate) static MODULE: Module = Module {
    name: "operator",
    tables: &[natives![in "_operator";
        function "lt(a, b, /)" => |heap, args| ops::begin_compare(heap, CompareOp::Lt, args[0], args[1]);
        function "le(a, b, /)" => |heap, args| ops::begin_compare(heap, CompareOp::LtEq, args[0], args[1]);
        function "eq(a, b, /)" => |heap, args| ops::begin_compare(heap, CompareOp::Eq, args[0], args[1]);
        function "ne(a, b, /)" => |heap, args| ops::begin_compare(heap, CompareOp::NotEq, args[0], args[1]);
        function "ge(a, b, /)" => |heap, args| ops::begin_compare(heap, CompareOp::GtEq, args[0], args[1]);
        function "gt(a, b, /)" => |heap, args| ops::begin_compare(heap, CompareOp::Gt, args[0], args[1]);
        function "is_(a, b, /)" => |heap, args| ops::identity(heap, args[0], args[1]);
        function "is_not(a, b, /)" => |heap, args| ops::identity(heap, args[0], args[1]).map(|is| !is);
        function "truth(a, /)" => |heap, args| ops::truth(heap, args[0]);
        function "not_(a, /)" => |heap, args| ops::begin_unary(heap, UnaryOp::Not, args[0]);
        function "pos(a, /)" => |heap, args| ops::begin_unary(heap, UnaryOp::Plus, args[0]);
        function "neg(a, /)" => |heap, args| ops::begin_unary(heap, UnaryOp::Minus, args[0]);
        function "inv(a, /)" => |heap, args| ops::begin_unary(heap, UnaryOp::Invert, args[0]);
        function "invert(a, /)" => |heap, args| ops::begin_unary(heap, UnaryOp::Invert, args[0]);
        function "abs(a, /)" => |heap, args| ops::call(heap, builtin(heap, "abs"), args.values);
        function "index(a: index, /)" => |heap, args| if let Val::BigInt(_) = args[0] { Ok(args[0]) } else { ops::index(heap, args[0]).map(Val::Int) };
        function "add(a, b, /)" => |heap, args| ops::begin_binary(heap, BinaryOp::Add, args[0], args[1]);
        function "iadd(a, b, /)" => |heap, args| ops::begin_in_place(heap, BinaryOp::Add, args[0], args[1]);
        function "sub(a, b, /)" => |heap, args| ops::begin_binary(heap, BinaryOp::Sub, args[0], args[1]);
        function "isub(a, b, /)" => |heap, args| ops::begin_in_place(heap, BinaryOp::Sub, args[0], args[1]);
        function "mul(a, b, /)" => |heap, args| ops::begin_binary(heap, BinaryOp::Mul, args[0], args[1]);
        function "imul(a, b, /)" => |heap, args| ops::begin_in_place(heap, BinaryOp::Mul, args[0], args[1]);
        function "truediv(a, b, /)" => |heap, args| ops::begin_binary(heap, BinaryOp::Div, args[0], args[1]);
        function "itruediv(a, b, /)" => |heap, args| ops::begin_in_place(heap, BinaryOp::Div, args[0], args[1]);
        function "floordiv(a, b, /)" => |heap, args| ops::begin_binary(heap, BinaryOp::FloorDiv, args[0], args[1]);
        function "ifloordiv(a, b, /)" => |heap, args| ops::begin_in_place(heap, BinaryOp::FloorDiv, args[0], args[1]);
        function "mod(a, b, /)" => |heap, args| ops::begin_binary(heap, BinaryOp::Mod, args[0], args[1]);
        function "imod(a, b, /)" => |heap, args| ops::begin_in_place(heap, BinaryOp::Mod, args[0], args[1]);
        function "pow(a, b, /)" => |heap, args| ops::begin_binary(heap, BinaryOp::Pow, args[0], args[1]);
        function "ipow(a, b, /)" => |heap, args| ops::begin_in_place(heap, BinaryOp::Pow, args[0], args[1]);
        function "lshift(a, b, /)" => |heap, args| ops::begin_binary(heap, BinaryOp::LShift, args[0], args[1]);
        function "ilshift(a, b, /)" => |heap, args| ops::begin_in_place(heap, BinaryOp::LShift, args[0], args[1]);
        function "rshift(a, b, /)" => |heap, args| ops::begin_binary(heap, BinaryOp::RShift, args[0], args[1]);
        function "irshift(a, b, /)" => |heap, args| ops::begin_in_place(heap, BinaryOp::RShift, args[0], args[1]);
        function "and_(a, b, /)" => |heap, args| ops::begin_binary(heap, BinaryOp::BitAnd, args[0], args[1]);
        function "iand(a, b, /)" => |heap, args| ops::begin_in_place(heap, BinaryOp::BitAnd, args[0], args[1]);
        function "or_(a, b, /)" => |heap, args| ops::begin_binary(heap, BinaryOp::BitOr, args[0], args[1]);
        function "ior(a, b, /)" => |heap, args| ops::begin_in_place(heap, BinaryOp::BitOr, args[0], args[1]);
        function "xor(a, b, /)" => |heap, args| ops::begin_binary(heap, BinaryOp::BitXor, args[0], args[1]);
        function "ixor(a, b, /)" => |heap, args| ops::begin_in_place(heap, BinaryOp::BitXor, args[0], args[1]);
        function "matmul(a, b, /)" => |heap, args| ops::begin_binary(heap, BinaryOp::MatMul, args[0], args[1]);
        function "imatmul(a, b, /)" => |heap, args| ops::begin_in_place(heap, BinaryOp::MatMul, args[0], args[1]);
        function "concat(a, b, /)" => |heap, args| check_sequence(heap, args[0]).and_then(|()| ops::begin_binary(heap, BinaryOp::Add, args[0], args[1]));
        function "iconcat(a, b, /)" => |heap, args| check_sequence(heap, args[0]).and_then(|()| ops::begin_in_place(heap, BinaryOp::Add, args[0], args[1]));
        function "contains(a, b, /)" => |heap, args| ops::begin_contains(heap, args[0], args[1]);
        function "countOf(a, b, /)" => |heap, args| tally(heap, args, false);
        function "indexOf(a, b, /)" => |heap, args| tally(heap, args, true);
        function "getitem(a, b, /)" => |heap, args| ops::begin_subscript(heap, args[0], args[1]);
        function "setitem(a, b, c, /)" => |heap, args| ops::begin_store_subscript(heap, args[0], args[1], args[2]).and_then(|step| drop_value(heap, step));
        function "delitem(a, b, /)" => |heap, args| ops::begin_delete_subscript(heap, args[0], args[1]).and_then(|step| drop_value(heap, step));
        function "length_hint(obj, default: index=, /)" => length_hint;
        function "call(obj, /, *args, **kwargs)" => |heap, args| ops::call_with(heap, args[0], args.rest, args.keywords);
        class "attrgetter" => &getters::ATTRIBUTE_GETTER;
        class "itemgetter" => &getters::ITEM_GETTER;
        class "methodcaller" => &getters::METHOD_CALLER;
    ]],
    ..Module::PLAIN
};

fn drop_value(heap: &mut Heap, step: Step) -> Result<Step> {
    step.then(heap, [], |_, [], _| Ok(().into()))
}

fn check_sequence(heap: &mut Heap, value: Val) -> Result<()> {
    let has = |heap: &mut Heap, method| ops::special(heap, value, method).map(|found| found.is_some());
    let can_add = has(heap, Special::Add)? || has(heap, Special::InPlaceAdd)?;
    if can_add && has(heap, Special::GetItem)? && !heap.is_instance(value, &classes::DICT) {
        return Ok(());
    }
    Err(Fault::type_error(format!("'{}' object can't be concatenated", heap.type_name(value))))
}

fn tally(heap: &mut Heap, args: &Args, stops_at_first: bool) -> Result<Step> {
    if !ops::is_iterable(heap, args[0])? {
        return Err(Fault::type_error(format!(
            "argument of type '{}' is not iterable",
            heap.type_name(args[0])
        )));
    }
    ops::consume(heap, args[0], Tally { wanted: args[1], stops_at_first, count: 0 })
}

/// Counts the items that are the wanted one, or else those before the first such.
struct Tally {
    wanted: Val,
    stops_at_first: bool,
    count: i64,
}

impl Consumer for Tally {
    fn take(&mut self, heap: &mut Heap, item: Val) -> Result<Option<Val>> {
        heap.meter.charge(1)?;
        let is_wanted = ops::same(heap, item, self.wanted)?;
        self.count += i64::from(is_wanted != self.stops_at_first);
        Ok((is_wanted && self.stops_at_first).then_some(Val::Int(self.count)))
    }

    fn finish(&mut self, _: &mut Heap) -> Result<Step> {
        if self.stops_at_first {
            Err(Fault::value_error("sequence.index(x): x not in sequence"))
        } else {
            Ok(self.count.into())
        }
    }

    fn trace(&self, marker: &mut Marker) {
        marker.mark(self.wanted);
    }
}

fn length_hint(heap: &mut Heap, args: &Args) -> Result<i64> {
    let default = ops::index(heap, args.get(1).unwrap_or(Val::Int(0)))?;
    match ops::length(heap, args[0]) {
        Ok(Some(len)) => return Ok(len as i64),
        Err(fault) if !heap.is_raised(&fault, Exception::TypeError) => return Err(fault),
        _ => {}
    }
    if let Val::Iterator(id) = args[0] {
        return items_left(heap, heap[id].state);
    }
    let hint = ops::call_special(heap, args[0], Special::LengthHint, &[]);
    match hint.and_then(|hint| ops::settle(heap, hint.unwrap_or(Val::NotImplemented.into()))) {
        Ok(Val::NotImplemented) => Ok(default),
        Ok(hint) if !heap.plain(hint).is_int() => Err(Fault::type_error(format!(
            "__length_hint__ must be an integer, not {}",
            heap.type_name(hint)
        ))),
        Ok(hint) => match ops::index(heap, hint)? {
            ..0 => Err(Fault::value_error("__length_hint__() should return >= 0")),
            hint => Ok(hint),
        },
        Err(fault) if heap.is_raised(&fault, Exception::TypeError) => Ok(default),
        Err(fault) => Err(fault),
    }
}

fn items_left(heap: &Heap, state: IterState) -> Result<i64> {
    let left = match state {
        IterState::Finished => 0,
        IterState::Seq { seq, next } => heap[seq].len().saturating_sub(next as usize) as u64,
        IterState::ReversedSeq { seq, left } => {
            if left as usize > heap[seq].len() {
                0
            } else {
                left.into()
            }
        }
        IterState::Bytes { start, end, .. } => (end - start).into(),
        IterState::Str { text, start, end, .. } => {
            (heap.char_index(text, end as usize)? - heap.char_index(text, start as usize)?) as u64
        }
        IterState::Count { left, .. } => left,
        IterState::Dict { dict, size, .. } if heap[dict].len() != size as usize => 0,
        IterState::Dict { left, reversed: false, .. } => left.into(),
        IterState::Dict { .. } | IterState::Set { .. } => {
            return Err(Fault::unsupported("the length hint of this iterator is not supported"));
        }
    };
    i64::try_from(left).map_err(|_| Fault::overflow("Python int too large to convert to C ssize_t"))
}

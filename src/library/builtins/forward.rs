//! The special methods of the core classes, such as `list.__len__`. Each does what its operator does inline, so a
//! program meets them only through a subclass or by name.

use super::numbers;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, Member, NativeClass, Owner, Role, Step, Val};
use crate::lang::{BinaryOp, CompareOp, Special, UnaryOp};
use crate::ops::{self, number};
use crate::profile::Profile;

/// A table of special methods that are all [`forward`].
macro_rules! forwards {
    (of $class:expr; $($special:ident)*) => {
        &[$($crate::library::builtins::forward::row($class, $crate::lang::Special::$special),)*]
    };
}
pub(super) use forwards;

pub(super) const fn row(class: &'static NativeClass, special: Special) -> Member {
    Member {
        name: special.name(),
        ..Member::new(Owner::Class(class), Role::Forward(special), "(*operands)", Profile::Strict, forward)
    }
}

fn forward(heap: &mut Heap, args: &Args) -> Result<Step> {
    let (Role::Forward(special), this) = (args.member.role, args.this) else {
        return Ok(Val::NotImplemented.into());
    };
    Ok(match (special, args.rest) {
        (Special::Len, []) => ops::begin_len(heap, this)?.unwrap_or(Step::from(0)),
        (Special::GetItem, &[key]) => return get_item(heap, args, key),
        (Special::SetItem, &[key, value]) => ops::begin_store_subscript(heap, this, key, value)?,
        (Special::DelItem, &[key]) => ops::begin_delete_subscript(heap, this, key)?,
        (Special::Contains, &[item]) => ops::begin_contains(heap, this, item)?,
        (Special::Iter, []) => ops::iterate(heap, this)?.into(),
        (Special::Reversed, []) => ops::reversed(heap, this)?.into(),
        (Special::Repr, []) => ops::begin_repr(heap, this)?,
        (Special::Str, []) if let Val::Exception(id) = this => {
            ops::exception_text(heap, id, args.member)?.into()
        }
        (Special::Str, []) => ops::begin_str(heap, this)?,
        (Special::Format, &[Val::Str(spec)]) if heap.char_count(spec) == 0 => {
            ops::begin_str(heap, args.receiver)?
        }
        (Special::Format, &[Val::Str(spec)]) => ops::format::field(heap, this, None, Some(spec))?,
        (Special::Hash, []) => (ops::hash(heap, this)? as i64).into(),
        (Special::Bool, []) => ops::truth(heap, this)?.into(),
        (Special::Neg, []) => ops::begin_unary(heap, UnaryOp::Minus, this)?,
        (Special::Pos, []) => ops::begin_unary(heap, UnaryOp::Plus, this)?,
        (Special::Invert, []) => ops::begin_unary(heap, UnaryOp::Invert, this)?,
        (Special::Abs, []) => numbers::abs_of(heap, this)?,
        (Special::Float, []) => Val::float(number::to_float(heap, this)?.unwrap_or_default()).into(),
        (Special::Int | Special::Index | Special::Trunc, []) => {
            numbers::to_integer(heap, this, f64::trunc)?.into()
        }
        (Special::Floor, []) => numbers::to_integer(heap, this, f64::floor)?.into(),
        (Special::Ceil, []) => numbers::to_integer(heap, this, f64::ceil)?.into(),
        (Special::Round, [] | [_]) => numbers::round_to(heap, this, args.rest.first().copied())?,
        (Special::Complex | Special::Bytes, []) => this.into(),
        (_, &[other]) => binary(heap, special, args, other)?.unwrap_or(Val::NotImplemented.into()),
        _ => {
            return Err(Fault::type_error(format!(
                "wrong number of arguments for {}()",
                args.member.qualified_name()
            )));
        }
    })
}

/// `dict.__getitem__` asks a subclass's `__missing__`.
fn get_item(heap: &mut Heap, args: &Args, key: Val) -> Result<Step> {
    let Val::Dict(dict) = args.this else { return ops::begin_subscript(heap, args.this, key) };
    match ops::dict::get(heap, dict, key)? {
        Some(value) => Ok(value.into()),
        None => ops::call_special(heap, args.receiver, Special::Missing, &[key])?
            .ok_or_else(|| heap.key_error(key)),
    }
}

fn binary(heap: &mut Heap, special: Special, args: &Args, given: Val) -> Result<Option<Step>> {
    let (this, other) = (heap.plain(args.this), heap.plain(given));
    // A number leaves a wider kind of number to the other operand.
    if matches!(
        (this.is_int(), this, other),
        (true, _, Val::Float(_) | Val::Complex(_)) | (_, Val::Float(_), Val::Complex(_))
    ) {
        return Ok(None);
    }
    if let Some(op) = CompareOp::RICH.into_iter().find(|&op| Special::of_comparison(op)[0] == special) {
        return ops::are_comparable(op, this, other)
            .then(|| ops::begin_compare(heap, op, this, other))
            .transpose();
    }
    if let Special::DivMod | Special::ReflectedDivMod = special {
        let (left, right) = if special == Special::DivMod { (this, other) } else { (other, this) };
        return number::div_mod(heap, left, right)?
            .map(|pair| heap.tuple_of(&pair).map(Step::Value))
            .transpose();
    }
    let is_multiplying_a_sequence = this.is_number() && !other.is_number();
    let result = match BinaryOp::ALL
        .into_iter()
        .find_map(|op| Some((op, Special::of_operator(op).iter().position(|&own| own == special)?)))
    {
        _ if is_multiplying_a_sequence => None,
        Some((BinaryOp::Mod, 0)) if !this.is_number() => {
            ops::inline_binary(heap, BinaryOp::Mod, this, given)?
        }
        Some((op, 0)) => ops::inline_binary(heap, op, this, other)?,
        Some((op, 1)) => ops::inline_binary(heap, op, other, this)?,
        Some((op, _)) => return ops::inline_in_place(heap, op, this, given, args.receiver),
        None => {
            return Err(Fault::type_error(format!("wrong arguments for {}()", args.member.qualified_name())));
        }
    };
    Ok(result.map(Step::Value))
}

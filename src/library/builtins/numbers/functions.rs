//! `abs`, `bin`, `oct`, `hex`, `divmod`, `pow` and `round`.

use num_traits::Signed;

use super::{clamped, integer, lacks_method, without_bool};
use crate::buffer::Text;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, Step, Val};
use crate::lang::{BinaryOp, Special};
use crate::num::{self, int};
use crate::ops::{self, number};

#[inline]
pub(in crate::library) fn abs_of(heap: &mut Heap, value: Val) -> Result<Step> {
    let size = match without_bool(value) {
        Val::Int(value) => heap.new_i128(value.unsigned_abs().into())?,
        Val::BigInt(id) => heap.new_int(int::abs(&heap.meter, &heap[id])?)?,
        Val::Float(value) => heap.new_float(value.get().abs()),
        Val::Complex(id) => heap.new_float(heap[id].abs(&heap.meter)?),
        other => {
            let step = ops::call_special(heap, other, Special::Abs, &[])?;
            return step.ok_or_else(|| {
                Fault::type_error(format!("bad operand type for abs(): '{}'", heap.type_name(other)))
            });
        }
    };
    Ok(size.into())
}

/// An int as it is, or a float made whole by `round`.
pub(in crate::library) fn to_integer(heap: &mut Heap, value: Val, round: fn(f64) -> f64) -> Result<Val> {
    if let Val::Float(value) = value {
        number::truncate(heap, round(value.get()))
    } else {
        Ok(without_bool(value))
    }
}

pub(super) fn in_radix(heap: &mut Heap, value: Val, radix: u32, prefix: &str) -> Result<Val> {
    let (value, meter) = (integer(heap, value)?, &heap.meter);
    let mut text = Text::default();
    if value.is_negative() {
        text.push(meter, '-')?;
    }
    text.push_str(meter, prefix)?;
    num::push_int_digits(meter, &mut text, &value, radix)?;
    heap.new_str(text)
}

pub(super) fn pow(heap: &mut Heap, args: &Args) -> Result<Step> {
    let Some(modulus) = args.given(2) else {
        return ops::begin_binary(heap, BinaryOp::Pow, args[0], args[1]);
    };
    if let Some(method) = ops::special(heap, args[0], Special::Pow)?.filter(|method| !method.is_forward()) {
        let (step, operands) =
            (ops::invoke(heap, method, args[0], &[args[1], modulus])?, [args[0], args[1], modulus]);
        return step.then(heap, operands, |heap, operands, power| match power {
            Val::NotImplemented => Err(not_all_ints(heap, operands)?),
            _ => Ok(power.into()),
        });
    }
    let operands = [args[0], args[1], modulus].map(|operand| heap.plain(operand));
    let power = match operands.map(|operand| number::as_int(heap, operand)) {
        [Some(base), Some(exponent), Some(modulus)] => int::pow_mod(&heap.meter, &base, &exponent, &modulus)?,
        _ => return Err(not_all_ints(heap, operands)?),
    };
    heap.new_int(power).map(Step::Value)
}

/// CPython offers the call to each operand's class in turn, and the first that objects words the error.
fn not_all_ints(heap: &Heap, operands: [Val; 3]) -> Result<Fault> {
    let is_number = |operand| number::to_complex(heap, operand).map(|number| number.is_some());
    for operand in operands {
        match operand {
            Val::Float(_) => {
                return Ok(Fault::type_error(
                    "pow() 3rd argument not allowed unless all arguments are integers",
                ));
            }
            Val::Complex(_) if is_number(operands[0])? && is_number(operands[1])? => {
                return Ok(Fault::value_error("complex modulo"));
            }
            _ => {}
        }
    }
    let names = operands.map(|operand| heap.type_name(operand)).join("', '");
    Ok(Fault::type_error(format!("unsupported operand type(s) for ** or pow(): '{names}'")))
}

pub(in crate::library) fn round_to(heap: &mut Heap, value: Val, places: Option<Val>) -> Result<Step> {
    if value.has_protocol() {
        return ops::call_special(heap, value, Special::Round, places.as_slice())?
            .ok_or_else(|| lacks_method(heap, value, "round"));
    }
    let places = ops::to_index(heap, places.unwrap_or(Val::None))?;
    match (value, places) {
        (Val::Float(value), Val::None) => number::truncate(heap, value.get().round_ties_even()),
        (Val::Float(value), _) => {
            Ok(heap.new_float(num::round::float(&heap.meter, value.get(), clamped(heap, places)?)?))
        }
        _ if !value.is_int() => Err(lacks_method(heap, value, "round")),
        (_, Val::None) => Ok(without_bool(value)),
        _ => match clamped(heap, places)? {
            0.. => Ok(without_bool(value)),
            places => {
                heap.new_int(num::round::int(&heap.meter, &*integer(heap, value)?, places.unsigned_abs())?)
            }
        },
    }
    .map(Step::Value)
}

//! `abs`, `bin`, `oct`, `hex`, `divmod`, `pow` and `round`.

use num_traits::Signed;

use super::{clamped, integer, lacks_method, without_bool};
use crate::buffer::Text;
use crate::builtins::{Args, Parameters};
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Val};
use crate::lang::BinaryOp;
use crate::num::{self, int};
use crate::ops::{self, number};

pub(crate) fn abs(heap: &mut Heap, args: Args) -> Result<Val> {
    match without_bool(args.one("abs")?) {
        Val::Int(value) => heap.new_i128(value.unsigned_abs().into()),
        Val::BigInt(id) => heap.new_int(int::abs(&heap.meter, &heap[id])?),
        Val::Float(value) => Ok(heap.new_float(value.abs())),
        Val::Complex(id) => Ok(heap.new_float(heap[id].abs(&heap.meter)?)),
        other => Err(Fault::type_error(format!("bad operand type for abs(): '{}'", heap.type_name(other)))),
    }
}

pub(crate) fn bin(heap: &mut Heap, args: Args) -> Result<Val> {
    in_radix(heap, args.one("bin")?, 2, "0b")
}

pub(crate) fn oct(heap: &mut Heap, args: Args) -> Result<Val> {
    in_radix(heap, args.one("oct")?, 8, "0o")
}

pub(crate) fn hex(heap: &mut Heap, args: Args) -> Result<Val> {
    in_radix(heap, args.one("hex")?, 16, "0x")
}

fn in_radix(heap: &mut Heap, value: Val, radix: u32, prefix: &str) -> Result<Val> {
    let (value, meter) = (integer(heap, value)?, &heap.meter);
    let mut text = Text::default();
    if value.is_negative() {
        text.push(meter, '-')?;
    }
    text.push_str(meter, prefix)?;
    num::push_int_digits(meter, &mut text, &value, radix)?;
    heap.new_str(text)
}

pub(crate) fn divmod(heap: &mut Heap, args: Args) -> Result<Val> {
    let [dividend, divisor] = args.exactly("divmod")?;
    match number::div_mod(heap, dividend, divisor)? {
        Some(pair) => heap.tuple_of(&pair),
        None => Err(Fault::type_error(format!(
            "unsupported operand type(s) for divmod(): '{}' and '{}'",
            heap.type_name(dividend),
            heap.type_name(divisor)
        ))),
    }
}

pub(crate) fn pow(heap: &mut Heap, args: Args) -> Result<Val> {
    let parameters =
        Parameters { function: "pow", names: ["base", "exp", "mod"], required: 2, positional: 3 };
    let operands = args.bind(heap, &parameters)?.map(|operand| operand.unwrap_or(Val::None));
    if let [base, exponent, Val::None] = operands {
        return ops::binary(heap, BinaryOp::Pow, base, exponent);
    }
    match operands.map(|operand| number::as_int(heap, operand)) {
        [Some(base), Some(exponent), Some(modulus)] => int::pow_mod(&heap.meter, &base, &exponent, &modulus),
        _ => Err(not_all_ints(heap, operands)?),
    }
    .and_then(|power| heap.new_int(power))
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

pub(crate) fn round(heap: &mut Heap, args: Args) -> Result<Val> {
    let parameters =
        Parameters { function: "round", names: ["number", "ndigits"], required: 1, positional: 2 };
    let [value, places] = args.bind(heap, &parameters)?.map(|argument| argument.unwrap_or(Val::None));
    match (value, places) {
        (Val::Float(value), Val::None) => number::truncate(heap, value.round_ties_even()),
        (Val::Float(value), _) => {
            Ok(heap.new_float(num::round::float(&heap.meter, value, clamped(heap, places)?)?))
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
}

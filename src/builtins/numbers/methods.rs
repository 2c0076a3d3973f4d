//! The methods and fields of int, float and complex.

use super::{bytes, integer, without_bool};
use crate::builtins::Args;
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Val};
use crate::lang::{Method, Type};
use crate::num::{binary64, float, hex, int};
use crate::ops::number;

const HEX_FUEL: u64 = 40;

/// Calls a method that belongs to the receiver's class. For a static one, the receiver is the `Val::Type`.
pub(crate) fn method(heap: &mut Heap, method: Method, receiver: Val, args: Args) -> Result<Val> {
    match method {
        Method::FromBytes => bytes::from_bytes(heap, matches!(receiver, Val::Type(Type::Bool)), args),
        Method::ToBytes => bytes::to_bytes(heap, receiver, args),
        Method::Fromhex => from_hex(heap, args.one("float.fromhex")?),
        _ => {
            let receiver = without_bool(receiver);
            if !args.positional.is_empty() || !args.keywords.is_empty() {
                args.none(&format!("{}.{}", heap.type_name(receiver), method.name()))?;
            }
            without_arguments(heap, method, receiver)
        }
    }
}

fn without_arguments(heap: &mut Heap, method: Method, receiver: Val) -> Result<Val> {
    match (method, receiver) {
        (Method::AsIntegerRatio, Val::Float(value)) => integer_ratio(heap, value),
        (Method::AsIntegerRatio, _) => heap.tuple_of(&[receiver, Val::Int(1)]),
        (Method::BitCount, _) => {
            Ok(Val::Int(int::bit_count(&heap.meter, &*integer(heap, receiver)?)? as i64))
        }
        (Method::BitLength, _) => Ok(Val::Int(integer(heap, receiver)?.bits() as i64)),
        (Method::Conjugate, Val::Complex(id)) => heap.new_complex(heap[id].conjugate()),
        (Method::Conjugate, _) => Ok(receiver),
        (Method::Hex, Val::Float(value)) => {
            heap.meter.charge(HEX_FUEL)?;
            heap.str_of(&hex::format(value))
        }
        (Method::IsInteger, Val::Float(value)) => Ok(Val::Bool(float::is_integer(value))),
        (Method::IsInteger, _) => Ok(Val::Bool(true)),
        _ => Err(Fault::unsupported(format!("{}.{}", heap.type_name(receiver), method.name()))),
    }
}

/// Reads `real`, `imag`, `numerator` or `denominator`, which belongs to the receiver's class.
pub(crate) fn field(heap: &mut Heap, field: Method, receiver: Val) -> Result<Val> {
    Ok(match (field, receiver) {
        (Method::Real, Val::Complex(id)) => heap.new_float(heap[id].re),
        (Method::Imag, Val::Complex(id)) => heap.new_float(heap[id].im),
        (Method::Imag, Val::Float(_)) => Val::Float(0.0),
        (Method::Imag, _) => Val::Int(0),
        (Method::Denominator, _) => Val::Int(1),
        _ => without_bool(receiver),
    })
}

fn integer_ratio(heap: &mut Heap, value: f64) -> Result<Val> {
    if value.is_nan() {
        return Err(Fault::value_error("cannot convert NaN to integer ratio"));
    }
    if value.is_infinite() {
        return Err(Fault::overflow("cannot convert Infinity to integer ratio"));
    }
    let (mantissa, exponent) = binary64::decompose(value);
    let halvings = if mantissa == 0 { 0 } else { (-exponent - i64::from(mantissa.trailing_zeros())).max(0) };
    let numerator = number::truncate(heap, binary64::ldexp(value, halvings))?;
    let denominator = heap.new_int(int::shift_left(&heap.meter, &1.into(), &halvings.into())?)?;
    heap.tuple_of(&[numerator, denominator])
}

fn from_hex(heap: &Heap, literal: Val) -> Result<Val> {
    let Val::Str(id) = literal else {
        return Err(Fault::type_error("bad argument type for built-in operation"));
    };
    heap.meter.charge(HEX_FUEL + heap.str(id).len() as u64)?;
    Ok(heap.new_float(hex::parse(heap.str(id))?))
}

//! Numbers as other kinds of number, and as text.

use std::borrow::Cow;

use num_bigint::BigInt;
use num_traits::Signed;

use crate::buffer::Text;
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Val};
use crate::limits::Limit;
use crate::num::{self, Complex, binary64, float, int};
use crate::text;

const FLOAT_REPR_FUEL: u64 = 24;

/// A bool or an int, or `None` for any other type.
pub(crate) fn as_int(heap: &Heap, value: Val) -> Option<Cow<'_, BigInt>> {
    match value {
        Val::BigInt(id) => Some(Cow::Borrowed(&heap[id])),
        _ => value.small_int().map(|small| Cow::Owned(small.into())),
    }
}

/// A bool, int or float as a float ("int too large to convert to float"), or `None` for any other type.
#[inline]
pub(crate) fn to_float(heap: &Heap, value: Val) -> Result<Option<f64>> {
    match value {
        Val::Float(value) => Ok(Some(value.get())),
        Val::BigInt(id) => int::to_float(&heap.meter, &heap[id]).map(Some),
        _ => Ok(value.small_int().map(|small| small as f64)),
    }
}

/// Both as floats, or `None` unless both are real numbers.
pub(super) fn to_floats(heap: &Heap, left: Val, right: Val) -> Result<Option<(f64, f64)>> {
    let is_real = |value: Val| value.is_int() || matches!(value, Val::Float(_));
    Ok(if is_real(left) && is_real(right) { to_float(heap, left)?.zip(to_float(heap, right)?) } else { None })
}

/// Any number as a complex one, or `None` for any other type.
pub(crate) fn to_complex(heap: &Heap, value: Val) -> Result<Option<Complex>> {
    match value {
        Val::Complex(id) => Ok(Some(heap[id])),
        _ => Ok(to_float(heap, value)?.map(Complex::real)),
    }
}

/// `int(value)`.
pub(crate) fn truncate(heap: &mut Heap, value: f64) -> Result<Val> {
    match float::to_i64(value) {
        Some(small) => Ok(Val::Int(small)),
        None => heap.new_int(int::from_float(&heap.meter, value)?),
    }
}

/// `value.as_integer_ratio()`.
pub(crate) fn integer_ratio(heap: &mut Heap, value: f64) -> Result<[Val; 2]> {
    if value.is_nan() {
        return Err(Fault::value_error("cannot convert NaN to integer ratio"));
    }
    if value.is_infinite() {
        return Err(Fault::overflow("cannot convert Infinity to integer ratio"));
    }
    let (mantissa, exponent) = binary64::decompose(value);
    let halvings = if mantissa == 0 { 0 } else { (-exponent - i64::from(mantissa.trailing_zeros())).max(0) };
    let numerator = truncate(heap, binary64::ldexp(value, halvings))?;
    let denominator = heap.new_int(int::shift_left(&heap.meter, &1.into(), &halvings.into())?)?;
    Ok([numerator, denominator])
}

/// A str or a bytes in ASCII: every script's digits and spaces are translated, and the rest becomes `?`.
pub(crate) fn ascii(heap: &Heap, literal: Val) -> Result<Option<String>> {
    // This copy, and the reading and the second copy that follow it.
    let pay = |bytes: usize| {
        heap.meter.reserve_briefly(4 * bytes as u64)?;
        heap.meter.charge(20 + 3 * bytes as u64)
    };
    match literal {
        Val::Str(id) => {
            pay(heap.str(id).len())?;
            Ok(Some(heap.str(id).chars().map(ascii_char).collect()))
        }
        Val::Bytes(id) => {
            pay(heap[id].len())?;
            Ok(Some(heap[id].iter().map(|&byte| if byte.is_ascii() { byte.into() } else { '?' }).collect()))
        }
        _ => Ok(None),
    }
}

fn ascii_char(c: char) -> char {
    match c {
        _ if c.is_ascii() => c,
        _ if text::is_space(c) => ' ',
        _ => text::decimal_value(c).and_then(|digit| char::from_digit(digit, 10)).unwrap_or('?'),
    }
}

/// Appends `repr(number)`, under `int_digits`.
pub(crate) fn push_repr(heap: &Heap, out: &mut Text, number: Val) -> Result<()> {
    let meter = &heap.meter;
    match number {
        Val::False => out.push_str(meter, "False"),
        Val::True => out.push_str(meter, "True"),
        Val::Int(value) => {
            let digits = u64::from(value.unsigned_abs().checked_ilog10().unwrap_or(0)) + 1;
            if digits > meter.limit(Limit::IntDigits) {
                return push_int_repr(heap, out, &value.into());
            }
            meter.charge(4)?;
            out.append(meter, digits + u64::from(value < 0), |out| {
                out.push_str(itoa::Buffer::new().format(value))
            })
        }
        Val::BigInt(id) => push_int_repr(heap, out, &heap[id]),
        Val::Float(value) => {
            meter.charge(FLOAT_REPR_FUEL)?;
            out.append(meter, 24, |out| num::push_float_repr(out, value.get()))
        }
        Val::Complex(id) => {
            meter.charge(2 * FLOAT_REPR_FUEL)?;
            out.append(meter, 52, |out| num::push_complex_repr(out, heap[id]))
        }
        _ => Ok(()),
    }
}

fn push_int_repr(heap: &Heap, out: &mut Text, value: &BigInt) -> Result<()> {
    if value.is_negative() {
        out.push(&heap.meter, '-')?;
    }
    num::push_int_digits(&heap.meter, out, value, 10)
}

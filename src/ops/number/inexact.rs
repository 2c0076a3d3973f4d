//! Binary operators where an operand is a float or a complex number.
//!
//! An operator that does not exist is a `TypeError` even for an int too large to convert, so operands are
//! converted only once the operator is known.

use super::convert::{to_complex, to_floats};
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Val};
use crate::lang::{BinaryOp, Exception};
use crate::num::{Complex, elementary, float};

/// C's `ERANGE` and its text, which CPython passes on.
const RANGE_ERROR: (i64, &str) = (34, "Numerical result out of range");

pub(super) fn float_binary(heap: &mut Heap, op: BinaryOp, left: Val, right: Val) -> Result<Option<Val>> {
    use BinaryOp::{Add, Div, FloorDiv, Mod, Mul, Pow, Sub};
    if !matches!(op, Add | Sub | Mul | Div | FloorDiv | Mod | Pow) {
        return Ok(None);
    }
    let Some((left, right)) = to_floats(heap, left, right)? else { return Ok(None) };
    let result = match op {
        Add => left + right,
        Sub => left - right,
        Mul => left * right,
        Div => float::divide(left, right)?,
        FloorDiv => float::div_mod(&heap.meter, left, right, "float floor division by zero")?.0,
        Mod => float::div_mod(&heap.meter, left, right, "float modulo by zero")?.1,
        _ => return float_pow(heap, left, right).map(Some),
    };
    Ok(Some(heap.new_float(result)))
}

fn float_pow(heap: &mut Heap, base: f64, exponent: f64) -> Result<Val> {
    let finite = base.is_finite() && exponent.is_finite();
    if finite && base == 0.0 && exponent < 0.0 {
        return Err(Fault::zero_division("0.0 cannot be raised to a negative power"));
    }
    if finite && base < 0.0 && !float::is_integer(exponent) {
        return heap.new_complex(Complex::real(base).pow(&heap.meter, Complex::real(exponent))?);
    }
    let power = elementary::pow(&heap.meter, base, exponent)?;
    if finite && power.is_infinite() {
        let arguments = [Val::Int(RANGE_ERROR.0), heap.str_of(RANGE_ERROR.1)?];
        return Err(heap.throw(Exception::OverflowError, &arguments));
    }
    Ok(heap.new_float(power))
}

pub(super) fn complex_binary(heap: &mut Heap, op: BinaryOp, left: Val, right: Val) -> Result<Option<Val>> {
    use BinaryOp::{Add, Div, Mul, Pow, Sub};
    if !matches!(op, Add | Sub | Mul | Div | Pow) {
        return Ok(None);
    }
    let Some((left, right)) = to_complex(heap, left)?.zip(to_complex(heap, right)?) else { return Ok(None) };
    let result = match op {
        Add => left + right,
        Sub => left - right,
        Mul => left * right,
        Div => left.divide(right)?,
        _ => left.pow(&heap.meter, right)?,
    };
    heap.new_complex(result).map(Some)
}

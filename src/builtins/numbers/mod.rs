//! Builtins and methods on numbers.
#![allow(unused_variables)]

use std::cmp::Ordering;

use num_bigint::BigInt;

use crate::buffer::Text;
use crate::builtins::Args;
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Id, Str, Val};
use crate::lang::{BinaryOp, Builtin, Conversion, MathFunction, Method, Type, UnaryOp};
use crate::meter::Meter;

pub(crate) fn abs(heap: &mut Heap, args: Args) -> Result<Val> {
    Err(Fault::unsupported("not built yet"))
}

pub(crate) fn bin(heap: &mut Heap, args: Args) -> Result<Val> {
    Err(Fault::unsupported("not built yet"))
}

pub(crate) fn oct(heap: &mut Heap, args: Args) -> Result<Val> {
    Err(Fault::unsupported("not built yet"))
}

pub(crate) fn hex(heap: &mut Heap, args: Args) -> Result<Val> {
    Err(Fault::unsupported("not built yet"))
}

pub(crate) fn divmod(heap: &mut Heap, args: Args) -> Result<Val> {
    Err(Fault::unsupported("not built yet"))
}

pub(crate) fn pow(heap: &mut Heap, args: Args) -> Result<Val> {
    Err(Fault::unsupported("not built yet"))
}

pub(crate) fn round(heap: &mut Heap, args: Args) -> Result<Val> {
    Err(Fault::unsupported("not built yet"))
}

pub(crate) fn int(heap: &mut Heap, args: Args) -> Result<Val> {
    Err(Fault::unsupported("not built yet"))
}

pub(crate) fn float(heap: &mut Heap, args: Args) -> Result<Val> {
    Err(Fault::unsupported("not built yet"))
}

pub(crate) fn complex(heap: &mut Heap, args: Args) -> Result<Val> {
    Err(Fault::unsupported("not built yet"))
}

/// Calls a method that belongs to the receiver's class. For a static one, the receiver is the `Val::Type`.
pub(crate) fn method(heap: &mut Heap, method: Method, receiver: Val, args: Args) -> Result<Val> {
    Err(Fault::unsupported("not built yet"))
}

/// Reads `real`, `imag`, `numerator` or `denominator`, which belongs to the receiver's class.
pub(crate) fn field(heap: &mut Heap, field: Method, receiver: Val) -> Result<Val> {
    Err(Fault::unsupported("not built yet"))
}

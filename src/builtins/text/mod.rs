//! Builtins and methods on str and bytes.
#![allow(unused_variables)]

use std::cmp::Ordering;

use num_bigint::BigInt;

use crate::buffer::Text;
use crate::builtins::Args;
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Id, Str, Val};
use crate::lang::{BinaryOp, Builtin, Conversion, MathFunction, Method, Type, UnaryOp};
use crate::meter::Meter;

pub(crate) fn chr(heap: &mut Heap, args: Args) -> Result<Val> {
    Err(Fault::unsupported("not built yet"))
}

pub(crate) fn ord(heap: &mut Heap, args: Args) -> Result<Val> {
    Err(Fault::unsupported("not built yet"))
}

pub(crate) fn format(heap: &mut Heap, args: Args) -> Result<Val> {
    Err(Fault::unsupported("not built yet"))
}

pub(crate) fn str(heap: &mut Heap, args: Args) -> Result<Val> {
    Err(Fault::unsupported("not built yet"))
}

/// Calls a method that belongs to the receiver's class. For a static one, the receiver is the `Val::Type`.
pub(crate) fn method(heap: &mut Heap, method: Method, receiver: Val, args: Args) -> Result<Val> {
    Err(Fault::unsupported("not built yet"))
}

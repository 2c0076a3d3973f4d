//! The functions of `math`.
#![allow(unused_variables)]

use std::cmp::Ordering;

use num_bigint::BigInt;

use crate::buffer::Text;
use crate::builtins::Args;
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Id, Str, Val};
use crate::lang::{BinaryOp, Builtin, Conversion, MathFunction, Method, Type, UnaryOp};
use crate::meter::Meter;

pub(crate) fn call(heap: &mut Heap, function: MathFunction, args: Args) -> Result<Val> {
    Err(Fault::unsupported("not built yet"))
}

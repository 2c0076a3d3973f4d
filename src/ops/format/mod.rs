//! Turning values into text: `%`, format specs and conversions.
#![allow(unused_variables)]

use std::cmp::Ordering;

use num_bigint::BigInt;

use crate::buffer::Text;
use crate::builtins::Args;
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Id, Str, Val};
use crate::lang::{BinaryOp, Builtin, Conversion, MathFunction, Method, Type, UnaryOp};
use crate::meter::Meter;

/// `template % arguments`, for a str or bytes template.
pub(crate) fn percent(heap: &mut Heap, template: Val, arguments: Val) -> Result<Val> {
    Err(Fault::unsupported("not built yet"))
}

/// One replacement field of an f-string, as a str.
pub(crate) fn field(
    heap: &mut Heap,
    value: Val,
    conversion: Option<Conversion>,
    spec: Option<Id<Str>>,
) -> Result<Val> {
    Err(Fault::unsupported("not built yet"))
}

/// Appends `repr(value)` for a str or bytes.
pub(crate) fn push_quoted(heap: &Heap, out: &mut Text, value: Val) -> Result<()> {
    Err(Fault::unsupported("not built yet"))
}

/// Pays for making `repr(value)` of a str or bytes, and returns its length in bytes.
pub(crate) fn charge_quoted(heap: &Heap, value: Val) -> Result<u64> {
    Err(Fault::unsupported("not built yet"))
}

/// `needle in haystack`, for a str or bytes haystack.
pub(crate) fn contains(heap: &Heap, haystack: Val, needle: Val) -> Result<bool> {
    Err(Fault::unsupported("not built yet"))
}

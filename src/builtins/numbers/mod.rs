//! Builtins and methods on numbers.

mod bytes;
mod classes;
mod functions;
mod methods;

use std::borrow::Cow;

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use crate::fault::{Fault, Result};
use crate::heap::{Heap, Val};
use crate::ops::number;
pub(crate) use classes::{complex, float, int};
pub(crate) use functions::{abs, bin, divmod, hex, oct, pow, round};
pub(crate) use methods::{field, method};

/// An argument that must be an int, of any size.
pub(super) fn integer(heap: &Heap, value: Val) -> Result<Cow<'_, BigInt>> {
    number::as_int(heap, value).ok_or_else(|| {
        Fault::type_error(format!("'{}' object cannot be interpreted as an integer", heap.type_name(value)))
    })
}

/// An argument that must be an int, where all that are too large for 64 bits mean the same.
pub(super) fn clamped(heap: &Heap, value: Val) -> Result<i64> {
    let value = integer(heap, value)?;
    Ok(value.to_i64().unwrap_or(if value.is_negative() { i64::MIN } else { i64::MAX }))
}

/// A bool as an int; anything else as it is.
pub(super) fn without_bool(value: Val) -> Val {
    value.small_int().map_or(value, Val::Int)
}

/// "type str doesn't define __round__ method".
pub(super) fn lacks_method(heap: &Heap, value: Val, method: &str) -> Fault {
    Fault::type_error(format!("type {} doesn't define __{method}__ method", heap.type_name(value)))
}

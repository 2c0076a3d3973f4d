//! Builtins and methods on numbers.

mod bytes;
mod classes;
mod functions;
mod methods;

use std::borrow::Cow;

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use crate::fault::{Fault, Result};
use crate::heap::classes::{BOOL, COMPLEX, FLOAT, INT};
use crate::heap::{Heap, Table, Val, natives};
use crate::ops::number;
pub(in crate::library) use functions::{abs_of, round_to, to_integer};
pub(super) use methods::{BOOL_MEMBERS, COMPLEX_MEMBERS, FLOAT_MEMBERS, INT_MEMBERS};

pub(super) static BUILTINS: Table = natives![in "";
    class "bool" in Calc => &BOOL;
    class "complex" in Calc => &COMPLEX;
    class "float" in Calc => &FLOAT;
    class "int" in Calc => &INT;
    function "abs(number, /)" in Calc => |heap, args| abs_of(heap, args[0]), usually |_, arguments| match *arguments {
        [Val::Int(value)] => value.checked_abs().map(Val::Int),
        [Val::Float(value)] if !value.get().is_nan() => Some(Val::float(value.get().abs())),
        _ => None,
    };
    function "bin(number: index, /)" in Calc => |heap, args| functions::in_radix(heap, args[0], 2, "0b");
    function "oct(number: index, /)" in Calc => |heap, args| functions::in_radix(heap, args[0], 8, "0o");
    function "hex(number: index, /)" in Calc => |heap, args| functions::in_radix(heap, args[0], 16, "0x");
    function "divmod(dividend, divisor, /)" in Calc => |heap, args| crate::ops::begin_div_mod(heap, args[0], args[1]);
    function "pow(base, exp, mod=)" in Calc => functions::pow;
    function "round(number, ndigits=)" in Calc => |heap, args| round_to(heap, args[0], args.given(1));
];

/// An argument that must be an int, of any size.
pub(in crate::library) fn integer(heap: &Heap, value: Val) -> Result<Cow<'_, BigInt>> {
    number::as_int(heap, heap.plain(value)).ok_or_else(|| {
        Fault::type_error(format!("'{}' object cannot be interpreted as an integer", heap.type_name(value)))
    })
}

/// An argument that must be an int, where all that are too large for 64 bits mean the same.
pub(in crate::library) fn clamped(heap: &Heap, value: Val) -> Result<i64> {
    let value = integer(heap, value)?;
    Ok(value.to_i64().unwrap_or(if value.is_negative() { i64::MIN } else { i64::MAX }))
}

/// A bool as an int; anything else as it is.
pub(in crate::library) fn without_bool(value: Val) -> Val {
    value.small_int().map_or(value, Val::Int)
}

/// "type str doesn't define __round__ method".
pub(in crate::library) fn lacks_method(heap: &Heap, value: Val, method: &str) -> Fault {
    Fault::type_error(format!("type {} doesn't define __{method}__ method", heap.type_name(value)))
}

//! Numbers, with CPython's results and the cost of each operation.

pub(crate) mod binary64;
mod complex;
pub(crate) mod elementary;
pub(crate) mod float;
pub(crate) mod gamma;
pub(crate) mod hash;
pub(crate) mod hex;
pub(crate) mod int;
pub(crate) mod parse;
mod progression;
mod repr;
pub(crate) mod round;
pub(crate) mod sums;

pub(crate) use complex::Complex;
pub(crate) use int::{charge_decimal, parse_decimal, push_int_digits};
pub(crate) use progression::Progression;
pub(crate) use repr::{push_complex_repr, push_float_repr};

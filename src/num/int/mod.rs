//! Integers of any size. Every function checks memory and pays fuel before it calls `num-bigint`.

mod arithmetic;
mod cost;
mod digits;
mod floats;
mod power;

pub(crate) use arithmetic::{add, bitwise, compare, copy, div_mod, mul, shift_left, shift_right, sub};
pub(crate) use digits::{charge_decimal, parse_decimal, parse_digits, push_int_digits};
pub(crate) use floats::{frexp, from_float, order_float, ratio, ratio_i64, to_float};
pub(crate) use power::pow;

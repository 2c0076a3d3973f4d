//! Integers of any size. Every function checks memory and pays fuel before it calls `num-bigint`.

mod arithmetic;
mod bytes;
mod cost;
mod counting;
mod digits;
mod divisors;
mod floats;
mod pieces;
mod power;

pub(crate) use arithmetic::{
    abs, add, bit_count, bitwise, charge_sum, compare, copy, div_mod, div_nearest, mul, shift_left,
    shift_right, sub,
};
pub(crate) use bytes::{from_bytes, to_bytes};
pub(crate) use counting::{comb, perm};
pub(crate) use digits::{charge_decimal, parse_decimal, parse_digits, push_int_digits};
pub(crate) use divisors::{gcd, gcd_of_words, lcm};
pub(crate) use floats::{frexp, from_float, order_float, ratio, ratio_i64, to_float};
pub(crate) use power::{isqrt, pow, pow_mod};

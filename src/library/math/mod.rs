//! `math`.

mod floats;
mod integers;
mod vectors;

use std::f64::consts;

use crate::fault::{Fault, Result};
use crate::heap::{Heap, Module, Table, Val, natives};
use crate::lang::Special;
use crate::num::elementary::{self, QUICK_FUEL, SLOW_FUEL};
use crate::num::{float, gamma};
use crate::ops::number;
use floats::Infinity::{Overflow, Pole};

pub(super) static MODULE: Module = Module { name: "math", tables: &[MEMBERS], ..Module::PLAIN };

static MEMBERS: Table = natives![in "math";
    function "acos(x: real, /)" in Calc => |heap, args| floats::unary(heap, args, pxfm::f_acos, 2 * SLOW_FUEL, Pole);
    function "acosh(x: real, /)" in Calc => |heap, args| floats::unary(heap, args, pxfm::f_acosh, SLOW_FUEL, Pole);
    function "asin(x: real, /)" in Calc => |heap, args| floats::unary(heap, args, pxfm::f_asin, 2 * SLOW_FUEL, Pole);
    function "asinh(x: real, /)" in Calc => |heap, args| floats::unary(heap, args, pxfm::f_asinh, SLOW_FUEL, Pole);
    function "atan(x: real, /)" in Calc => |heap, args| floats::unary(heap, args, pxfm::f_atan, SLOW_FUEL, Pole);
    function "atan2(x: real, y: real, /)" in Calc => |heap, args| floats::binary(heap, args, elementary::atan2);
    function "atanh(x: real, /)" in Calc => |heap, args| floats::unary(heap, args, pxfm::f_atanh, SLOW_FUEL, Pole);
    function "cbrt(x: real, /)" in Calc => |heap, args| floats::unary(heap, args, pxfm::f_cbrt, QUICK_FUEL, Pole);
    function "ceil(x, /)" in Calc => |heap, args| floats::to_whole(heap, args[0], Special::Ceil, f64::ceil);
    function "comb(n: index, k: index, /)" in Calc => |heap, args| integers::comb(heap, [args[0], args[1]]);
    function "copysign(x: real, y: real, /)" in Calc => |heap, args| floats::binary(heap, args, |_, size, sign| Ok(size.copysign(sign)));
    function "cos(x: real, /)" in Calc => |heap, args| floats::unary(heap, args, pxfm::f_cos, QUICK_FUEL, Pole);
    function "cosh(x: real, /)" in Calc => |heap, args| floats::unary(heap, args, pxfm::f_cosh, QUICK_FUEL, Overflow);
    function "degrees(x: real, /)" in Calc => |heap, args| Ok(heap.new_float(real(heap, args[0])? * (180.0 / consts::PI)));
    function "dist(p: items, q: items, /)" in Calc => |heap, args| vectors::dist(heap, [args[0], args[1]]);
    function "erf(x: real, /)" in Calc => |heap, args| floats::unary(heap, args, pxfm::f_erf, SLOW_FUEL, Pole);
    function "erfc(x: real, /)" in Calc => |heap, args| floats::unary(heap, args, pxfm::f_erfc, SLOW_FUEL, Pole);
    function "exp(x: real, /)" in Calc => |heap, args| floats::unary(heap, args, pxfm::f_exp, QUICK_FUEL, Overflow);
    function "exp2(x: real, /)" in Calc => |heap, args| floats::unary(heap, args, pxfm::f_exp2, QUICK_FUEL, Overflow);
    function "expm1(x: real, /)" in Calc => |heap, args| floats::unary(heap, args, pxfm::f_expm1, QUICK_FUEL, Overflow);
    function "fabs(x: real, /)" in Calc => |heap, args| Ok(heap.new_float(real(heap, args[0])?.abs()));
    function "factorial(n: index, /)" in Calc => |heap, args| integers::factorial(heap, args[0]);
    function "floor(x, /)" in Calc => |heap, args| floats::to_whole(heap, args[0], Special::Floor, f64::floor);
    function "fma(x: real, y: real, z: real, /)" in Calc => |heap, args| floats::fma(heap, [args[0], args[1], args[2]]);
    function "fmod(x: real, y: real, /)" in Calc => |heap, args| floats::binary(heap, args, float::fmod);
    function "frexp(x: real, /)" in Calc => |heap, args| floats::frexp(heap, real(heap, args[0])?);
    function "fsum(terms, /)" in Calc => |heap, args| vectors::fsum(heap, args[0]);
    function "gamma(x: real, /)" in Calc => |heap, args| floats::unary(heap, args, gamma::gamma, 3 * SLOW_FUEL, Overflow);
    function "gcd(*integers: index)" in Calc => |heap, args| integers::gcd(heap, args.rest), usually integers::small_gcd;
    function "hypot(*coordinates: real)" in Calc => |heap, args| vectors::hypot(heap, args.rest);
    function "isclose(a: real, b: real, *, rel_tol: real=, abs_tol: real=)" in Calc => |heap, args| floats::isclose(heap, args);
    function "isfinite(x: real, /)" in Calc => |heap, args| Ok(Val::bool(real(heap, args[0])?.is_finite()));
    function "isinf(x: real, /)" in Calc => |heap, args| Ok(Val::bool(real(heap, args[0])?.is_infinite()));
    function "isnan(x: real, /)" in Calc => |heap, args| Ok(Val::bool(real(heap, args[0])?.is_nan()));
    function "isqrt(n: index, /)" in Calc => |heap, args| integers::isqrt(heap, args[0]), usually integers::small_isqrt;
    function "lcm(*integers: index)" in Calc => |heap, args| integers::lcm(heap, args.rest);
    function "ldexp(x: real, i: plain, /)" in Calc => |heap, args| floats::ldexp(heap, [args[0], args[1]]);
    function "lgamma(x: real, /)" in Calc => |heap, args| floats::unary(heap, args, gamma::lgamma, 3 * SLOW_FUEL, Overflow);
    function "log(x: real, base: real=, /)" in Calc => |heap, args| floats::log(heap, (args[0], args.get(1)));
    function "log10(x: real, /)" in Calc => |heap, args| Ok(heap.new_float(floats::logarithm(heap, args[0], pxfm::f_log10)?));
    function "log1p(x: real, /)" in Calc => |heap, args| floats::unary(heap, args, pxfm::f_log1p, SLOW_FUEL, Pole);
    function "log2(x: real, /)" in Calc => |heap, args| Ok(heap.new_float(floats::logarithm(heap, args[0], pxfm::f_log2)?));
    function "modf(x: real, /)" in Calc => |heap, args| floats::modf(heap, real(heap, args[0])?);
    function "nextafter(x: real, y: real, /, *, steps: index=)" in Calc => |heap, args| floats::nextafter(heap, args);
    function "perm(n: index, k: index=, /)" in Calc => |heap, args| integers::perm(heap, (args[0], args.get(1)));
    function "pow(x: real, y: real, /)" in Calc => |heap, args| floats::pow(heap, [args[0], args[1]]);
    function "prod(factors, /, *, start=)" in Calc => vectors::prod;
    function "radians(x: real, /)" in Calc => |heap, args| Ok(heap.new_float(real(heap, args[0])? * (consts::PI / 180.0)));
    function "remainder(x: real, y: real, /)" in Calc => |heap, args| floats::binary(heap, args, float::remainder);
    function "sin(x: real, /)" in Calc => |heap, args| floats::unary(heap, args, pxfm::f_sin, QUICK_FUEL, Pole);
    function "sinh(x: real, /)" in Calc => |heap, args| floats::unary(heap, args, elementary::sinh, QUICK_FUEL, Overflow);
    function "sqrt(x: real, /)" in Calc => |heap, args| floats::unary(heap, args, f64::sqrt, 1, Pole), usually |_, arguments| match *arguments {
        [Val::Float(x)] if x.get() >= 0.0 => Some(Val::float(x.get().sqrt())),
        [Val::Int(x @ 0..)] => Some(Val::float((x as f64).sqrt())),
        _ => None,
    };
    function "sumprod(p: items, q: items, /)" in Calc => |heap, args| vectors::sumprod(heap, [args[0], args[1]]);
    function "tan(x: real, /)" in Calc => |heap, args| floats::unary(heap, args, pxfm::f_tan, QUICK_FUEL, Pole);
    function "tanh(x: real, /)" in Calc => |heap, args| floats::unary(heap, args, pxfm::f_tanh, QUICK_FUEL, Pole);
    function "trunc(x, /)" in Calc => |heap, args| floats::trunc(heap, args[0]);
    function "ulp(x: real, /)" in Calc => |heap, args| Ok(heap.new_float(float::ulp(real(heap, args[0])?)));
    constant "e" in Calc => |_, _| Ok(Val::float(consts::E));
    constant "inf" in Calc => |_, _| Ok(Val::float(f64::INFINITY));
    constant "nan" in Calc => |_, _| Ok(Val::float(f64::from_bits(0x7ff8 << 48)));
    constant "pi" in Calc => |_, _| Ok(Val::float(consts::PI));
    constant "tau" in Calc => |_, _| Ok(Val::float(consts::TAU));
];

/// An argument that must be a real number.
#[inline]
pub(super) fn real(heap: &Heap, value: Val) -> Result<f64> {
    number::to_float(heap, value)?
        .ok_or_else(|| Fault::type_error(format!("must be real number, not {}", heap.type_name(value))))
}

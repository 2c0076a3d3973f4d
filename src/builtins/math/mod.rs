//! The functions of `math`.

mod floats;
mod integers;
mod vectors;

use crate::builtins::{Args, Called};
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Val};
use crate::lang::MathFunction;
use crate::num::elementary::{self, QUICK_FUEL, SLOW_FUEL};
use crate::num::{float, gamma};
use crate::ops::number;
use floats::Infinity::{Overflow, Pole};
pub(super) use vectors::exact_sum;

pub(crate) fn call(heap: &mut Heap, function: MathFunction, args: Args) -> Result<Called> {
    use MathFunction::*;
    let call = Call { function, args };
    let value = match function {
        Acos => floats::unary(heap, call, pxfm::f_acos, 2 * SLOW_FUEL, Pole),
        Acosh => floats::unary(heap, call, pxfm::f_acosh, SLOW_FUEL, Pole),
        Asin => floats::unary(heap, call, pxfm::f_asin, 2 * SLOW_FUEL, Pole),
        Asinh => floats::unary(heap, call, pxfm::f_asinh, SLOW_FUEL, Pole),
        Atan => floats::unary(heap, call, pxfm::f_atan, SLOW_FUEL, Pole),
        Atan2 => floats::binary(heap, call, elementary::atan2),
        Atanh => floats::unary(heap, call, pxfm::f_atanh, SLOW_FUEL, Pole),
        Cbrt => floats::unary(heap, call, pxfm::f_cbrt, QUICK_FUEL, Pole),
        Ceil => floats::to_integer(heap, call.one()?, f64::ceil),
        Comb => integers::comb(heap, call.exactly()?),
        Copysign => floats::binary(heap, call, |_, size, sign| Ok(size.copysign(sign))),
        Cos => floats::unary(heap, call, pxfm::f_cos, QUICK_FUEL, Pole),
        Cosh => floats::unary(heap, call, pxfm::f_cosh, QUICK_FUEL, Overflow),
        Degrees => Ok(heap.new_float(call.real(heap)? * (180.0 / std::f64::consts::PI))),
        Dist => vectors::dist(heap, call.exactly()?),
        Erf => floats::unary(heap, call, pxfm::f_erf, SLOW_FUEL, Pole),
        Erfc => floats::unary(heap, call, pxfm::f_erfc, SLOW_FUEL, Pole),
        Exp => floats::unary(heap, call, pxfm::f_exp, QUICK_FUEL, Overflow),
        Exp2 => floats::unary(heap, call, pxfm::f_exp2, QUICK_FUEL, Overflow),
        Expm1 => floats::unary(heap, call, pxfm::f_expm1, QUICK_FUEL, Overflow),
        Fabs => Ok(heap.new_float(call.real(heap)?.abs())),
        Factorial => integers::factorial(heap, call.one()?),
        Floor => floats::to_integer(heap, call.one()?, f64::floor),
        Fma => floats::fma(heap, call.exactly()?),
        Fmod => floats::binary(heap, call, float::fmod),
        Frexp => floats::frexp(heap, call.real(heap)?),
        Fsum => return vectors::fsum(heap, call.one()?),
        Gamma => floats::unary(heap, call, gamma::gamma, 3 * SLOW_FUEL, Overflow),
        Gcd => integers::gcd(heap, call.positional()?),
        Hypot => vectors::hypot(heap, call.positional()?),
        Isclose => floats::isclose(heap, args),
        Isfinite => Ok(Val::Bool(call.real(heap)?.is_finite())),
        Isinf => Ok(Val::Bool(call.real(heap)?.is_infinite())),
        Isnan => Ok(Val::Bool(call.real(heap)?.is_nan())),
        Isqrt => integers::isqrt(heap, call.one()?),
        Lcm => integers::lcm(heap, call.positional()?),
        Ldexp => floats::ldexp(heap, call.exactly()?),
        Lgamma => floats::unary(heap, call, gamma::lgamma, 3 * SLOW_FUEL, Overflow),
        Log => floats::log(heap, call.one_or_two()?),
        Log10 => Ok(heap.new_float(floats::logarithm(heap, call.one()?, pxfm::f_log10)?)),
        Log1p => floats::unary(heap, call, pxfm::f_log1p, SLOW_FUEL, Pole),
        Log2 => Ok(heap.new_float(floats::logarithm(heap, call.one()?, pxfm::f_log2)?)),
        Modf => floats::modf(heap, call.real(heap)?),
        Nextafter => floats::nextafter(heap, args),
        Perm => integers::perm(heap, call.one_or_two()?),
        Pow => floats::pow(heap, call.exactly()?),
        Prod => return vectors::prod(heap, args),
        Radians => Ok(heap.new_float(call.real(heap)? * (std::f64::consts::PI / 180.0))),
        Remainder => floats::binary(heap, call, float::remainder),
        Sin => floats::unary(heap, call, pxfm::f_sin, QUICK_FUEL, Pole),
        Sinh => floats::unary(heap, call, elementary::sinh, QUICK_FUEL, Overflow),
        Sqrt => floats::unary(heap, call, f64::sqrt, 1, Pole),
        Sumprod => vectors::sumprod(heap, call.exactly()?),
        Tan => floats::unary(heap, call, pxfm::f_tan, QUICK_FUEL, Pole),
        Tanh => floats::unary(heap, call, pxfm::f_tanh, QUICK_FUEL, Pole),
        Trunc => floats::trunc(heap, call.one()?),
        Ulp => Ok(heap.new_float(float::ulp(call.real(heap)?))),
    };
    value.map(Called::Value)
}

/// A call to a function without keywords. Only a bad one spells out the function's full name.
#[derive(Clone, Copy)]
struct Call<'a> {
    function: MathFunction,
    args: Args<'a>,
}

impl<'a> Call<'a> {
    fn full_name(self) -> String {
        format!("math.{}", self.function.name())
    }

    fn positional(self) -> Result<&'a [Val]> {
        match self.args.keywords {
            [] => Ok(self.args.positional),
            _ => self.args.no_keywords(&self.full_name()),
        }
    }

    fn one(self) -> Result<Val> {
        match *self.positional()? {
            [only] => Ok(only),
            _ => self.args.one(&self.full_name()),
        }
    }

    fn real(self, heap: &Heap) -> Result<f64> {
        real(heap, self.one()?)
    }

    fn one_or_two(self) -> Result<(Val, Option<Val>)> {
        let [first, second] = Args::of(self.positional()?).up_to(self.function.name(), 1)?;
        Ok((first.unwrap_or_default(), second))
    }

    fn exactly<const N: usize>(self) -> Result<[Val; N]> {
        Args::of(self.positional()?).exactly(self.function.name())
    }
}

/// An argument that must be a real number.
pub(super) fn real(heap: &Heap, value: Val) -> Result<f64> {
    number::to_float(heap, value)?
        .ok_or_else(|| Fault::type_error(format!("must be real number, not {}", heap.type_name(value))))
}

//! The arithmetic of `Decimal` and of `Context`. Most operations are a method of both.

use std::cmp::Ordering::{Greater, Less};

use super::arithmetic::{Arithmetic, Decimal, Kind, MAX_EXPONENT, Notation, Settings};
use super::context::{self, CONTEXT, Context};
use super::number::{DECIMAL, held, required, spell, store};
use super::{current, signals};
use crate::fault::{Fault, Result};
use crate::heap::{Args, Handle, Heap, Table, Val, natives};
use crate::ops;

/// It ignores the operands past those that it has.
type Operation = fn(&mut Arithmetic, [&Decimal; 3]) -> Result<Decimal>;
type Test = fn([&Decimal; 2], &Settings) -> bool;

/// Declares the same functions as methods of both classes, under the two signatures of each.
macro_rules! of_both {
    ($of_decimal:ident, $of_context:ident, $run:ident; $($first:literal $second:literal => $work:expr;)*) => {
        pub(super) static $of_decimal: Table = natives![of &DECIMAL; $(method $first => |heap, args| $run(heap, args, $work);)*];
        pub(super) static $of_context: Table = natives![of &CONTEXT; $(method $second => |heap, args| $run(heap, args, $work);)*];
    };
}

const ADD: Operation = |on, [a, b, _]| on.add(a, b);
const SUBTRACT: Operation = |on, [a, b, _]| on.subtract(a, b);
const MULTIPLY: Operation = |on, [a, b, _]| on.multiply(a, b);
const DIVIDE: Operation = |on, [a, b, _]| on.divide(a, b);
const DIVIDE_INT: Operation = |on, [a, b, _]| on.divide_int(a, b);
const REMAINDER: Operation = |on, [a, b, _]| on.remainder(a, b);
const POWER: Operation = |on, [a, b, _]| on.power(a, b);
const POWER_MODULO: Operation = |on, [a, b, c]| on.power_modulo(a, b, c);

of_both! { OF_DECIMAL, OF_CONTEXT, method;
    "quantize(exp, rounding=, context=)" "quantize(x, y, /)" => |on, [a, b, _]| on.quantize(a, b);
    "sqrt(context=)" "sqrt(x, /)" => |on, [a, ..]| on.sqrt(a);
    "exp(context=)" "exp(x, /)" => |on, [a, ..]| on.exp(a);
    "ln(context=)" "ln(x, /)" => |on, [a, ..]| on.ln(a);
    "log10(context=)" "log10(x, /)" => |on, [a, ..]| on.log10(a);
    "normalize(context=)" "normalize(x, /)" => |on, [a, ..]| on.normalize(a);
    "to_integral(rounding=, context=)" "to_integral(x, /)" => |on, [a, ..]| on.integral_value(a);
    "to_integral_value(rounding=, context=)" "to_integral_value(x, /)" => |on, [a, ..]| on.integral_value(a);
    "to_integral_exact(rounding=, context=)" "to_integral_exact(x, /)" => |on, [a, ..]| on.integral_exact(a);
    "__pos__()" "plus(x, /)" => |on, [a, ..]| on.plus(a);
    "__neg__()" "minus(x, /)" => |on, [a, ..]| on.minus(a);
    "__abs__()" "abs(x, /)" => |on, [a, ..]| on.abs(a);
    "copy_abs()" "copy_abs(x, /)" => |on, [a, ..]| a.with_sign(on.meter, false);
    "copy_negate()" "copy_negate(x, /)" => |on, [a, ..]| a.with_sign(on.meter, !a.negative);
    "copy_sign(other, context=)" "copy_sign(x, y, /)" => |on, [a, b, _]| a.with_sign(on.meter, b.negative);
    "fma(other, third, context=)" "fma(x, y, z, /)" => |on, [a, b, c]| on.fma(a, b, c);
    "remainder_near(other, context=)" "remainder_near(x, y, /)" => |on, [a, b, _]| on.remainder_near(a, b);
    "compare(other, context=)" "compare(x, y, /)" => |on, [a, b, _]| on.compare(a, b);
    "compare_signal(other, context=)" "compare_signal(x, y, /)" => |on, [a, b, _]| on.compare_signal(a, b);
    "compare_total(other, context=)" "compare_total(x, y, /)" => |on, [a, b, _]| Ok((a.total_order(on.meter, b)? as i64).into());
    "compare_total_mag(other, context=)" "compare_total_mag(x, y, /)" =>
        |on, [a, b, _]| Ok((a.total_order_of_size(on.meter, b)? as i64).into());
    "max(other, context=)" "max(x, y, /)" => |on, [a, b, _]| on.extreme([a, b], Greater, false);
    "min(other, context=)" "min(x, y, /)" => |on, [a, b, _]| on.extreme([a, b], Less, false);
    "max_mag(other, context=)" "max_mag(x, y, /)" => |on, [a, b, _]| on.extreme([a, b], Greater, true);
    "min_mag(other, context=)" "min_mag(x, y, /)" => |on, [a, b, _]| on.extreme([a, b], Less, true);
    "next_plus(context=)" "next_plus(x, /)" => |on, [a, ..]| on.neighbour(a, false);
    "next_minus(context=)" "next_minus(x, /)" => |on, [a, ..]| on.neighbour(a, true);
    "next_toward(other, context=)" "next_toward(x, y, /)" => |on, [a, b, _]| on.next_toward(a, b);
    "logb(context=)" "logb(x, /)" => |on, [a, ..]| on.logb(a);
    "scaleb(other, context=)" "scaleb(x, y, /)" => |on, [a, b, _]| on.scaleb(a, b);
    "shift(other, context=)" "shift(x, y, /)" => |on, [a, b, _]| on.shift(a, b, false);
    "rotate(other, context=)" "rotate(x, y, /)" => |on, [a, b, _]| on.shift(a, b, true);
    "logical_and(other, context=)" "logical_and(x, y, /)" => |on, [a, b, _]| on.logical([a, b], |a, b| a & b);
    "logical_or(other, context=)" "logical_or(x, y, /)" => |on, [a, b, _]| on.logical([a, b], |a, b| a | b);
    "logical_xor(other, context=)" "logical_xor(x, y, /)" => |on, [a, b, _]| on.logical([a, b], |a, b| a ^ b);
    "logical_invert(context=)" "logical_invert(x, /)" => |on, [a, ..]| on.logical_invert(a);
}

of_both! { DECIMAL_TESTS, CONTEXT_TESTS, test;
    "is_finite()" "is_finite(x, /)" => |[a, _], _| a.is_finite();
    "is_infinite()" "is_infinite(x, /)" => |[a, _], _| a.is_infinite();
    "is_nan()" "is_nan(x, /)" => |[a, _], _| a.is_nan();
    "is_qnan()" "is_qnan(x, /)" => |[a, _], _| a.kind == Kind::QuietNan;
    "is_snan()" "is_snan(x, /)" => |[a, _], _| a.is_signaling();
    "is_signed()" "is_signed(x, /)" => |[a, _], _| a.negative;
    "is_zero()" "is_zero(x, /)" => |[a, _], _| a.is_zero();
    "is_normal(context=)" "is_normal(x, /)" => |[a, _], settings| a.is_normal(settings);
    "is_subnormal(context=)" "is_subnormal(x, /)" => |[a, _], settings| a.is_subnormal(settings);
    "same_quantum(other, context=)" "same_quantum(x, y, /)" => |[a, b], _| a.same_quantum(b);
}

pub(super) static DECIMAL_ONLY: Table = natives![of &DECIMAL;
    method "__add__(other, /)" => |heap, args| operator(heap, &[args.this, args[0]], ADD);
    method "__radd__(other, /)" => |heap, args| operator(heap, &[args[0], args.this], ADD);
    method "__sub__(other, /)" => |heap, args| operator(heap, &[args.this, args[0]], SUBTRACT);
    method "__rsub__(other, /)" => |heap, args| operator(heap, &[args[0], args.this], SUBTRACT);
    method "__mul__(other, /)" => |heap, args| operator(heap, &[args.this, args[0]], MULTIPLY);
    method "__rmul__(other, /)" => |heap, args| operator(heap, &[args[0], args.this], MULTIPLY);
    method "__truediv__(other, /)" => |heap, args| operator(heap, &[args.this, args[0]], DIVIDE);
    method "__rtruediv__(other, /)" => |heap, args| operator(heap, &[args[0], args.this], DIVIDE);
    method "__floordiv__(other, /)" => |heap, args| operator(heap, &[args.this, args[0]], DIVIDE_INT);
    method "__rfloordiv__(other, /)" => |heap, args| operator(heap, &[args[0], args.this], DIVIDE_INT);
    method "__mod__(other, /)" => |heap, args| operator(heap, &[args.this, args[0]], REMAINDER);
    method "__rmod__(other, /)" => |heap, args| operator(heap, &[args[0], args.this], REMAINDER);
    method "__pow__(other, modulo=, /)" => |heap, args| power_operator(heap, [args.this, args[0]], args.given(1));
    method "__rpow__(other, modulo=, /)" => |heap, args| power_operator(heap, [args[0], args.this], args.given(1));
    method "__divmod__(other, /)" => |heap, args| div_mod_operator(heap, [args.this, args[0]]);
    method "__rdivmod__(other, /)" => |heap, args| div_mod_operator(heap, [args[0], args.this]);
    method "number_class(context=)" => number_class;
];

pub(super) static CONTEXT_ONLY: Table = natives![of &CONTEXT;
    method "add(x, y, /)" => |heap, args| method(heap, args, ADD);
    method "subtract(x, y, /)" => |heap, args| method(heap, args, SUBTRACT);
    method "multiply(x, y, /)" => |heap, args| method(heap, args, MULTIPLY);
    method "divide(x, y, /)" => |heap, args| method(heap, args, DIVIDE);
    method "divide_int(x, y, /)" => |heap, args| method(heap, args, DIVIDE_INT);
    method "remainder(x, y, /)" => |heap, args| method(heap, args, REMAINDER);
    method "power(a, b, modulo=)" => |heap, args| match args.given(2) {
        Some(modulus) => Calculation::new(heap, Some(args.this), &[args[0], args[1], modulus])?.run(heap, POWER_MODULO),
        None => method(heap, args, POWER),
    };
    method "divmod(x, y, /)" => |heap, args| Calculation::of(heap, args)?.div_mod(heap);
    method "copy_decimal(x, /)" => |heap, args| method(heap, args, |on, [a, ..]| a.copy(on.meter));
    method "number_class(x, /)" => number_class;
    method "canonical(x, /)" => canonical;
    method "is_canonical(x, /)" => |heap, args| canonical(heap, args).map(|_| true);
    method "radix()" => |heap, _| store(heap, 10.into());
    method "to_sci_string(x, /)" => |heap, args| spell(heap, args[0], Some(args.this), Notation::General, ["", ""]);
    method "to_eng_string(x, /)" => |heap, args| spell(heap, args[0], Some(args.this), Notation::Engineering, ["", ""]);
];

/// An operation's operands and context.
struct Calculation {
    /// Those that the operation lacks are zero.
    operands: [Val; 3],
    context: Handle<Context>,
    settings: Settings,
}

impl Calculation {
    #[inline]
    fn new(heap: &mut Heap, context: Option<Val>, given: &[Val]) -> Result<Self> {
        heap.meter.charge(14)?;
        let context = current::context(heap, context)?;
        let operands = std::array::from_fn(|index| given.get(index).copied().unwrap_or(Val::Int(0)));
        Ok(Calculation { operands, context, settings: heap[context].settings })
    }

    /// A context's operands are its required parameters. A decimal is itself the first, and its optional
    /// parameters are a context, which a rounding may come before.
    fn of(heap: &mut Heap, args: &Args) -> Result<Self> {
        let [required, named] =
            [args.member.signature.required, args.member.signature.named].map(usize::from);
        if held(heap, args.this).is_none() {
            return Calculation::new(heap, Some(args.this), &[args[0], args[1], args[2]][..required]);
        }
        let context = (named > required).then(|| args.given(named - 1)).flatten();
        let mut call = Calculation::new(heap, context, &[args.this, args[0], args[1]][..=required])?;
        if let Some(rounding) = args.given(required).filter(|_| named == required + 2) {
            call.settings.rounding = context::rounding(heap, rounding)?;
        }
        Ok(call)
    }

    fn run(self, heap: &mut Heap, operation: Operation) -> Result<Val> {
        let [a, b, c] = self.operands;
        let mut arithmetic = Arithmetic::new(&heap.meter, self.settings);
        let result =
            operation(&mut arithmetic, [&*required(heap, a)?, &*required(heap, b)?, &*required(heap, c)?])?;
        signals::report(heap, self.context, arithmetic.signals)?;
        store(heap, result)
    }

    fn div_mod(self, heap: &mut Heap) -> Result<Val> {
        let mut arithmetic = Arithmetic::new(&heap.meter, self.settings);
        let [quotient, rest] =
            arithmetic.divmod(&*required(heap, self.operands[0])?, &*required(heap, self.operands[1])?)?;
        signals::report(heap, self.context, arithmetic.signals)?;
        let pair = [store(heap, quotient)?, store(heap, rest)?];
        heap.tuple_of(&pair)
    }
}

fn method(heap: &mut Heap, args: &Args, operation: Operation) -> Result<Val> {
    Calculation::of(heap, args)?.run(heap, operation)
}

fn test(heap: &mut Heap, args: &Args, test: Test) -> Result<bool> {
    let Calculation { operands: [a, b, _], settings, .. } = Calculation::of(heap, args)?;
    Ok(test([&*required(heap, a)?, &*required(heap, b)?], &settings))
}

fn are_operands(heap: &Heap, values: &[Val]) -> bool {
    values.iter().all(|&value| heap.plain(value).is_int() || held(heap, value).is_some())
}

fn operator(heap: &mut Heap, operands: &[Val], operation: Operation) -> Result<Val> {
    if are_operands(heap, operands) {
        Calculation::new(heap, None, operands)?.run(heap, operation)
    } else {
        Ok(Val::NotImplemented)
    }
}

fn power_operator(heap: &mut Heap, [base, exponent]: [Val; 2], modulus: Option<Val>) -> Result<Val> {
    match modulus {
        Some(modulus) => operator(heap, &[base, exponent, modulus], POWER_MODULO),
        None => operator(heap, &[base, exponent], POWER),
    }
}

fn div_mod_operator(heap: &mut Heap, operands: [Val; 2]) -> Result<Val> {
    if are_operands(heap, &operands) {
        Calculation::new(heap, None, &operands)?.div_mod(heap)
    } else {
        Ok(Val::NotImplemented)
    }
}

fn number_class(heap: &mut Heap, args: &Args) -> Result<Val> {
    let call = Calculation::of(heap, args)?;
    let class = required(heap, call.operands[0])?.number_class(&call.settings);
    heap.str_of(class)
}

fn canonical(heap: &mut Heap, args: &Args) -> Result<Val> {
    held(heap, args[0]).map(|_| args[0]).ok_or_else(|| Fault::type_error("argument must be a Decimal"))
}

/// `round(value, places)`.
pub(super) fn round(heap: &mut Heap, value: Val, places: Val) -> Result<Val> {
    if !places.is_int() {
        return Err(Fault::type_error("optional arg must be an integer"));
    }
    let exponent = -ops::index(heap, places)?.clamp(-4 * MAX_EXPONENT, 4 * MAX_EXPONENT);
    let model = store(heap, Decimal::unit(false, exponent))?;
    Calculation::new(heap, None, &[value, model])?.run(heap, |on, [a, b, _]| on.quantize(a, b))
}

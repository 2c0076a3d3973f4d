//! `int()`, `float()` and `complex()`.

use super::{clamped, without_bool};
use crate::call::arguments;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Bytes, Heap, Signature, Val};
use crate::lang::Special;
use crate::num::{Complex, parse};
use crate::ops::{self, number};

/// How many characters of a bad literal's repr `int` quotes.
const QUOTED_CHARS: usize = 200;

pub(super) fn int(heap: &mut Heap, args: &Args) -> Result<Val> {
    const SIGNATURE: Signature = Signature::parse("(x=, /, base=)").1;
    if let (&[Val::Str(id)], []) = (args.rest, args.keywords)
        && let Some(value) = parse::small_int(&heap.meter, heap.str(id))?
    {
        return Ok(Val::Int(value));
    }
    let [value, base] = arguments::bind_two_ways(heap, args, &SIGNATURE)?;
    let value = match (value, base) {
        (Some(value), None) if value.has_protocol() => Some(ask_int(heap, value)?),
        _ => value.map(|value| heap.plain(value)),
    };
    match [value, base.map(|base| ops::to_index(heap, base)).transpose()?] {
        [None, None] => Ok(Val::Int(0)),
        [None, Some(_)] => Err(Fault::type_error("int() missing string argument")),
        [Some(Val::Float(value)), None] => number::truncate(heap, value.get()),
        [Some(value), None] if value.is_int() => Ok(without_bool(value)),
        [Some(value), None] => read_int(heap, value, 10)?.ok_or_else(|| {
            wrong_type(heap, "int() argument must be a string, a bytes-like object or a real number", value)
        }),
        [Some(value), Some(base)] => match clamped(heap, base)? {
            base @ (0 | 2..=36) => read_int(heap, value, base as u32)?
                .ok_or_else(|| Fault::type_error("int() can't convert non-string with explicit base")),
            _ => Err(Fault::value_error("int() base must be >= 2 and <= 36, or 0")),
        },
    }
}

pub(super) fn usual_int(heap: &mut Heap, arguments: &[Val]) -> Option<Val> {
    match *arguments {
        [Val::Int(value)] => Some(value),
        [Val::Float(value)] if value.get().abs() < 1e18 => Some(value.get() as i64),
        [Val::Str(id)]
            if heap.meter.prints_small_ints()
                && let digits = heap.str(id).as_bytes()
                && (1..=18).contains(&digits.len()) =>
        {
            heap.meter.charge_later(digits.len() as u64 / 6);
            digits
                .iter()
                .try_fold(0, |value, digit| Some(value * 10 + i64::from(char::from(*digit).to_digit(10)?)))
        }
        _ => None,
    }
    .map(Val::Int)
}

/// What an instance's special methods say that it is, as an int.
fn ask_int(heap: &mut Heap, value: Val) -> Result<Val> {
    let Some(step) = ops::call_special(heap, value, Special::Int, &[])? else {
        let truncated = match ops::special(heap, value, Special::Index)? {
            Some(_) => None,
            None => ops::call_special(heap, value, Special::Trunc, &[])?,
        };
        let is_truncated = truncated.is_some();
        let value = truncated.map_or(Ok(value), |step| ops::settle(heap, step))?;
        let index = ops::to_index(heap, value).map(|value| heap.plain(value))?;
        if is_truncated && !index.is_int() {
            let class = heap.type_name(value);
            return Err(Fault::type_error(format!("__trunc__ returned non-Integral (type {class})")));
        }
        return Ok(index);
    };
    match ops::settle(heap, step)? {
        int if heap.plain(int).is_int() => Ok(heap.plain(int)),
        other => Err(Fault::type_error(format!("__int__ returned non-int (type {})", heap.type_name(other)))),
    }
}

/// The int that a str or a bytes spells, or `None` for any other type.
fn read_int(heap: &mut Heap, literal: Val, base: u32) -> Result<Option<Val>> {
    if let (Val::Bytes(id), 10) = (literal, base)
        && let Some(Ok(short)) = (heap[id].len() <= 32).then(|| std::str::from_utf8(&heap[id]))
        && let Some(value) = parse::small_int(&heap.meter, short)?
    {
        return Ok(Some(Val::Int(value)));
    }
    let Some(text) = number::ascii(heap, literal)? else { return Ok(None) };
    if let Some(value) = parse::int(&heap.meter, &text, base)? {
        return heap.new_int(value).map(Some);
    }
    // CPython cuts bytes before it picks the quotation mark, and a str after.
    let shown = match literal {
        Val::Bytes(id) if heap[id].len() > QUOTED_CHARS => {
            heap.new_bytes(Bytes::copied(&heap.meter, &heap[id][..QUOTED_CHARS])?)?
        }
        _ => literal,
    };
    let quoted: String = ops::repr(heap, shown)?.chars().take(QUOTED_CHARS).collect();
    Err(Fault::value_error(format!("invalid literal for int() with base {base}: {quoted}")))
}

pub(super) fn float(heap: &mut Heap, args: &Args) -> Result<Val> {
    let value = heap.plain(args.get(0).unwrap_or(Val::float(0.0)));
    if let Some(real) = number::to_float(heap, value)? {
        // Not a new float: a NaN stays the same object.
        return Ok(Val::float(real));
    }
    let Some(text) = number::ascii(heap, value)? else {
        return Err(wrong_type(heap, "float() argument must be a string or a real number", value));
    };
    let read = parse::without_underscores(&text, 10).map(|text| parse::float(&heap.meter, &text));
    match read.transpose()?.flatten() {
        Some(real) => Ok(heap.new_float(real)),
        None => Err(unreadable(heap, "float", value)?),
    }
}

pub(super) fn complex(heap: &mut Heap, args: &Args) -> Result<Val> {
    let [first, second] = [ask_complex(heap, args.get(0))?, ask_complex(heap, args.get(1))?];
    let value = match (first.unwrap_or(Val::Int(0)), second) {
        (same @ Val::Complex(_), None) => return Ok(same),
        (literal @ Val::Str(_), None) => read_complex(heap, literal)?,
        (Val::Str(_), _) => {
            return Err(Fault::type_error("complex() can't take second arg if first is a string"));
        }
        (_, Some(Val::Str(_))) => return Err(Fault::type_error("complex() second arg can't be a string")),
        (first, second) => from_parts(heap, first, second.unwrap_or(Val::Int(0)))?,
    };
    heap.new_complex(value)
}

/// The core number that an instance stands for.
fn ask_complex(heap: &mut Heap, value: Option<Val>) -> Result<Option<Val>> {
    let Some(value) = value.filter(|value| value.has_protocol()) else { return Ok(value) };
    let Some(step) = ops::call_special(heap, value, Special::Complex, &[])? else {
        return ops::to_real(heap, value).map(|real| Some(heap.plain(real)));
    };
    match ops::settle(heap, step)? {
        number if matches!(heap.plain(number), Val::Complex(_)) => Ok(Some(heap.plain(number))),
        other => Err(Fault::type_error(format!(
            "__complex__ returned non-complex (type {})",
            heap.type_name(other)
        ))),
    }
}

fn read_complex(heap: &mut Heap, literal: Val) -> Result<Complex> {
    match number::ascii(heap, literal)?.and_then(|text| parse::without_underscores(&text, 10)) {
        Some(text) => parse::complex(&heap.meter, &text)?
            .ok_or_else(|| Fault::value_error("complex() arg is a malformed string")),
        None => Err(unreadable(heap, "complex", literal)?),
    }
}

/// `first + second * 1j`.
fn from_parts(heap: &Heap, first: Val, second: Val) -> Result<Complex> {
    if !first.is_number() {
        return Err(wrong_type(heap, "complex() first argument must be a string or a number", first));
    }
    if !second.is_number() {
        return Err(wrong_type(heap, "complex() second argument must be a number", second));
    }
    let real = number::to_complex(heap, first)?.unwrap_or_default();
    let imaginary = number::to_complex(heap, second)?.unwrap_or_default();
    // Adding the zero imaginary part of a real number would lose the sign of -0.0.
    let im = if matches!(first, Val::Complex(_)) { imaginary.re + real.im } else { imaginary.re };
    Ok(Complex { re: real.re - imaginary.im, im })
}

fn wrong_type(heap: &Heap, rule: &str, value: Val) -> Fault {
    Fault::type_error(format!("{rule}, not '{}'", heap.type_name(value)))
}

fn unreadable(heap: &mut Heap, class: &str, literal: Val) -> Result<Fault> {
    let quoted = ops::repr(heap, literal)?;
    heap.meter.reserve_briefly(2 * quoted.len() as u64)?;
    Ok(Fault::value_error(["could not convert string to ", class, ": ", &quoted].concat()))
}

//! Making a decimal from other numbers, from text and from a tuple.

use super::arithmetic::{Arithmetic, Decimal, Kind, MAX_EXPONENT, Natural, Settings, Signals};
use super::context::Context;
use super::number::{DECIMAL, held, required, store};
use super::{current, signals};
use crate::buffer::Buffer;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Handle, Heap, Step, Val};
use crate::ops::{self, number};
use crate::text;

/// The exact value, or `None` for malformed text. Only `Decimal` itself is lenient about spaces and underscores.
fn read(heap: &mut Heap, value: Val, context: Handle<Context>, is_lenient: bool) -> Result<Option<Decimal>> {
    match heap.plain(value) {
        literal @ Val::Str(_) => {
            let mut spelled = number::ascii(heap, literal)?.unwrap_or_default();
            if is_lenient {
                spelled = spelled.trim_matches(text::is_space).replace('_', "");
            }
            Decimal::parse(&heap.meter, &spelled)
        }
        Val::Float(float) => {
            let float = float.get();
            signals::report(heap, context, Signals::FLOAT)?;
            Decimal::from_float(&heap.meter, float).map(Some)
        }
        Val::List(parts) | Val::Tuple(parts) => from_parts(heap, &heap[parts]).map(Some),
        _ => required(heap, value)?.copy(&heap.meter).map(Some),
    }
}

fn from_parts(heap: &Heap, parts: &[Val]) -> Result<Decimal> {
    let &[sign, digits, exponent] = parts else {
        return Err(Fault::value_error("argument must be a sequence of length 3"));
    };
    let Some(sign @ 0..=1) = heap.plain(sign).small_int() else {
        return Err(Fault::value_error("sign must be an integer with the value 0 or 1"));
    };
    let (kind, exponent) = match heap.plain(exponent) {
        Val::Str(letter) => match heap.str(letter) {
            "F" => (Kind::Infinite, 0),
            "n" => (Kind::QuietNan, 0),
            "N" => (Kind::SignalingNan, 0),
            _ => {
                return Err(Fault::value_error(
                    "string argument in the third position must be 'F', 'n' or 'N'",
                ));
            }
        },
        int if int.is_int() => {
            (Kind::Finite, ops::index(heap, int)?.clamp(-4 * MAX_EXPONENT, 4 * MAX_EXPONENT))
        }
        _ => return Err(Fault::value_error("exponent must be an integer")),
    };
    let not_digits = || Fault::value_error("coefficient must be a tuple of digits");
    let digits = &heap[heap.plain(digits).as_seq().ok_or_else(not_digits)?];
    heap.meter.charge(20 + digits.len() as u64)?;
    let mut spelled = Buffer::filled(&heap.meter, b'0', digits.len() as u64)?;
    for (place, &digit) in spelled.iter_mut().zip(digits.iter()) {
        *place +=
            heap.plain(digit).small_int().filter(|digit| (0..10).contains(digit)).ok_or_else(not_digits)?
                as u8;
    }
    let coefficient = Natural::parse(&heap.meter, if kind == Kind::Infinite { &[] } else { &spelled })?;
    spelled.discard(&heap.meter);
    Ok(Decimal { negative: sign == 1, kind, coefficient, exponent })
}

pub(super) fn new(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (value, context) = (args.get(0).unwrap_or(Val::Int(0)), current::context(heap, args.given(1))?);
    if let Some(small) = value.small_int() {
        return store(heap, small.into());
    }
    if matches!(value, Val::Object(_))
        && held(heap, value).is_some()
        && args.receiver.is_identical(Val::NativeClass(&DECIMAL))
    {
        return Ok(value);
    }
    let exact = read(heap, value, context, true)?;
    let mut widest = Arithmetic::new(&heap.meter, Settings::WIDEST);
    let made = match exact.map(|exact| widest.finish(exact)).transpose()? {
        Some(_) if widest.signals.has(Signals::ROUNDED | Signals::CLAMPED) => {
            widest.fail(Signals::INVALID)?
        }
        Some(made) => made,
        None => widest.fail(Signals::SYNTAX)?,
    };
    signals::report(heap, context, widest.signals & Signals::ANY_INVALID)?;
    store(heap, made)
}

fn of_real(heap: &Heap, value: Val) -> Result<Decimal> {
    match heap.plain(value) {
        Val::Float(float) => Decimal::from_float(&heap.meter, float.get()),
        int if int.is_int() => required(heap, int)?.copy(&heap.meter),
        _ => Err(Fault::type_error("argument must be int or float")),
    }
}

pub(super) fn from_float(heap: &mut Heap, args: &Args) -> Result<Step> {
    let exact = store(heap, of_real(heap, args[0])?)?;
    ops::call(heap, args.receiver, &[exact])
}

fn fit(heap: &mut Heap, context: Handle<Context>, exact: Option<Decimal>) -> Result<Val> {
    let mut arithmetic = Arithmetic::new(&heap.meter, heap[context].settings);
    let is_overlong =
        |nan: &Decimal| !nan.coefficient.is_zero() && nan.coefficient.digits() > arithmetic.payload_digits();
    let made = match exact.filter(|exact| !(exact.is_nan() && is_overlong(exact))) {
        Some(exact) => arithmetic.finish(exact)?,
        None => arithmetic.fail(Signals::SYNTAX)?,
    };
    signals::report(heap, context, arithmetic.signals)?;
    store(heap, made)
}

pub(super) fn create(heap: &mut Heap, args: &Args) -> Result<Val> {
    let context = args.object(heap)?;
    read(heap, args.get(0).unwrap_or(Val::Int(0)), context, false).and_then(|exact| fit(heap, context, exact))
}

pub(super) fn create_from_float(heap: &mut Heap, args: &Args) -> Result<Val> {
    fit(heap, args.object(heap)?, Some(of_real(heap, args[0])?))
}

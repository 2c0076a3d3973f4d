//! What each conversion type of `%` makes of its argument.

use super::float::{self, Whole};
use super::numeral::Numeral;
use super::spec::Spec;
use super::{Textual, textual, with_converted};
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Val};
use crate::lang::{Conversion, Exception, Special};
use crate::num;
use crate::ops::number;
use crate::ops::protocols::{to_index, to_real};
use crate::ops::special::{call_special, settle};
use crate::text::Padding;

/// Appends `value`, or returns false if there is no such conversion type.
pub(super) fn push<T: Textual + ?Sized>(
    heap: &mut Heap,
    out: &mut T::Builder,
    value: Val,
    spec: Spec,
) -> Result<bool> {
    // The `0` flag is for numbers only.
    let spaces = Padding { fill: ' ', ..spec.padding };
    let conversion = match spec.kind {
        's' if T::IS_UNICODE => Some(Conversion::Str),
        'r' if T::IS_UNICODE => Some(Conversion::Repr),
        'a' | 'r' => Some(Conversion::Ascii),
        _ => None,
    };
    if let Some(conversion) = conversion {
        let push = |heap: &Heap, text: &str| spaces.push(&heap.meter, out, T::from_str(text), spec.precision);
        return with_converted(heap, value, conversion, push).map(|()| true);
    }
    let value = coerced(heap, value, spec.kind)?;
    let meter = &heap.meter;
    match spec.kind {
        'b' | 's' if !T::IS_UNICODE => {
            let id = T::id(value).ok_or_else(|| not_bytes(heap, value))?;
            spaces.push(meter, out, T::read(heap, id), spec.precision)
        }
        'c' => {
            let (c, (before, after)) = (character::<T>(heap, value)?, spaces.around(1));
            T::push_repeated(meter, out, ' ', before)?;
            T::push_char(meter, out, c)?;
            T::push_repeated(meter, out, ' ', after)
        }
        'd' | 'i' | 'u' | 'o' | 'x' | 'X' => int::<T>(heap, value, &spec)?.push::<T>(meter, out, &spec),
        'e' | 'E' | 'f' | 'F' | 'g' | 'G' => {
            float::numeral(meter, real::<T>(heap, value)?, &spec, Whole::Bare)?.push::<T>(meter, out, &spec)
        }
        _ => return Ok(false),
    }
    .map(|()| true)
}

/// The core value that stands for an instance under this conversion type.
fn coerced(heap: &mut Heap, value: Val, kind: char) -> Result<Val> {
    let method = match kind {
        _ if !value.has_protocol() => return Ok(value),
        'e' | 'E' | 'f' | 'F' | 'g' | 'G' => return to_real(heap, value),
        'd' | 'i' | 'u' | 'o' | 'x' | 'X' => {
            // Whatever is wrong with its methods, the message names the instance.
            return match as_int(heap, value, matches!(kind, 'd' | 'i' | 'u')) {
                Ok(int) => Ok(if int.is_int() { int } else { value }),
                Err(fault) if heap.is_raised(&fault, Exception::TypeError) => Ok(value),
                Err(fault) => Err(fault),
            };
        }
        'b' | 's' => call_special(heap, value, Special::Bytes, &[])?,
        _ => None,
    };
    let value = method.map_or(Ok(value), |step| settle(heap, step))?;
    to_index(heap, heap.plain(value))
}

fn as_int(heap: &mut Heap, value: Val, may_truncate: bool) -> Result<Val> {
    let is_asked = may_truncate && !heap.plain(value).is_int();
    match if is_asked { call_special(heap, value, Special::Int, &[])? } else { None } {
        Some(step) => settle(heap, step).map(|int| heap.plain(int)),
        None => to_index(heap, heap.plain(value)),
    }
}

fn not_bytes(heap: &Heap, value: Val) -> Fault {
    let class = heap.type_name(value);
    Fault::type_error(format!(
        "%b requires a bytes-like object, or an object that implements __bytes__, not '{class}'"
    ))
}

fn character<T: Textual + ?Sized>(heap: &Heap, value: Val) -> Result<char> {
    match (T::single_character(heap, value), value.is_int(), T::IS_UNICODE) {
        (Some(c), ..) => Ok(c),
        (None, true, true) => textual::formatted_character(value),
        (None, true, false) => {
            let byte = value.small_int().and_then(|code| u8::try_from(code).ok());
            byte.map(char::from).ok_or_else(|| Fault::overflow("%c arg not in range(256)"))
        }
        (None, false, true) => Err(Fault::type_error("%c requires int or char")),
        (None, false, false) => {
            Err(Fault::type_error("%c requires an integer in range(256) or a single byte"))
        }
    }
}

fn int<T: Textual + ?Sized>(heap: &Heap, value: Val, spec: &Spec) -> Result<Numeral> {
    let is_decimal = matches!(spec.kind, 'd' | 'i' | 'u');
    let truncated = match value {
        Val::Float(real) if is_decimal => Some(num::int::from_float(&heap.meter, real.get())?),
        _ if value.is_int() => None,
        _ => {
            let kind = if spec.kind == 'i' && !T::IS_UNICODE { 'd' } else { spec.kind };
            let wanted = if is_decimal { "a real number" } else { "an integer" };
            let class = heap.type_name(value);
            return Err(Fault::type_error(format!("%{kind} format: {wanted} is required, not {class}")));
        }
    };
    if spec.precision.is_some_and(|precision| precision > i32::MAX as u64 - 3) {
        return Err(Fault::overflow("precision too large"));
    }
    match truncated {
        Some(int) => Numeral::of_big_int(&heap.meter, &int, spec),
        None => Numeral::of_int(heap, value, spec),
    }
}

fn real<T: Textual + ?Sized>(heap: &Heap, value: Val) -> Result<f64> {
    let complaint = match number::to_float(heap, value) {
        Ok(Some(real)) => return Ok(real),
        Err(fault) if T::IS_UNICODE || !fault.is(Exception::OverflowError) => return Err(fault),
        _ if T::IS_UNICODE => "must be real number",
        _ => "float argument required",
    };
    Err(Fault::type_error(format!("{complaint}, not {}", heap.type_name(value))))
}

//! Turning values into text: `%`, format specs and conversions.

mod complex;
mod directive;
mod float;
pub(crate) mod markup;
mod numeral;
mod percent;
mod spec;
mod template;
mod textual;
mod value;

use std::ops::Range;

use super::repr::{begin_repr, begin_str, push_repr, push_str, repr};
use super::special::{Handler, handler, invoke, settle};
use crate::buffer::Text;
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Id, Step, Str, Val};
use crate::lang::{Conversion, Special};
use crate::text::{self, Direction, Packed};
pub(crate) use numeral::Numeral;
pub(crate) use spec::Spec;
pub(crate) use template::{Fields, fill_template};
pub(crate) use textual::{Textual, byte_needle, c_int, character, quoting, ssize};

/// `template % arguments`, for a str or bytes template.
pub(crate) fn percent(heap: &mut Heap, template: Val, arguments: Val) -> Result<Val> {
    match template {
        Val::Bytes(id) => percent::interpolate::<[u8]>(heap, id, arguments),
        _ => percent::interpolate::<str>(heap, str::expect(heap, template)?, arguments),
    }
}

/// A format spec, as bytes of a str. It borrows nothing, since making a field's text can change the heap.
#[derive(Clone)]
struct SpecText(Id<Str>, Range<usize>);

/// One replacement field of an f-string, as a str.
pub(crate) fn field(
    heap: &mut Heap,
    value: Val,
    conversion: Option<Conversion>,
    spec: Option<Id<Str>>,
) -> Result<Step> {
    if let (Val::Int(number), None) = (value, conversion)
        && let Some((number, width)) =
            u32::try_from(number).ok().zip(zero_padding(spec.map_or("", |id| heap.str(id))))
        && heap.meter.prints_small_ints()
    {
        return heap.packed_str(Packed::of_number(number, width)).map(Step::Value);
    }
    let spec = spec.map(|id| SpecText(id, 0..heap.str(id).len())).filter(|spec| !spec.1.is_empty());
    match (conversion, &spec) {
        (None, _) if let Handler::Method(method) = handler(heap, value, Special::Format)? => {
            ask(heap, method, value, spec)
        }
        (None | Some(Conversion::Str), None) => begin_str(heap, value),
        (Some(Conversion::Repr), None) => begin_repr(heap, value),
        _ => {
            let mut out = Text::default();
            push_field(heap, &mut out, value, conversion, spec)?;
            heap.new_str(out).map(Step::Value)
        }
    }
}

/// The width of a spec such as `02d` or of none, which is how most ints are written.
#[inline]
fn zero_padding(spec: &str) -> Option<u8> {
    match *spec.as_bytes() {
        [] | [b'd'] => Some(0),
        [b'0', width @ b'1'..=b'9'] | [b'0', width @ b'1'..=b'9', b'd'] => Some(width - b'0'),
        _ => None,
    }
}

fn ask(heap: &mut Heap, method: Val, value: Val, spec: Option<SpecText>) -> Result<Step> {
    let spec =
        if let Some(SpecText(id, bytes)) = spec { heap.substring(id, bytes)? } else { heap.str_of("")? };
    invoke(heap, method, value, &[spec])?.then(heap, [], |heap, [], text| match heap.plain(text) {
        plain @ Val::Str(_) => Ok(plain.into()),
        _ => Err(Fault::type_error(format!("__format__ must return a str, not {}", heap.type_name(text)))),
    })
}

fn push_field(
    heap: &mut Heap,
    out: &mut Text,
    value: Val,
    conversion: Option<Conversion>,
    spec: Option<SpecText>,
) -> Result<()> {
    match (conversion, spec) {
        (None, spec) if let Handler::Method(method) = handler(heap, value, Special::Format)? => {
            let text = ask(heap, method, value, spec).and_then(|step| settle(heap, step))?;
            push_str(heap, out, text)
        }
        (_, None) => push_converted(heap, out, value, conversion.unwrap_or(Conversion::Str)),
        (None, Some(SpecText(id, bytes))) => {
            value::push_value(heap, out, heap.plain(value), &heap.str(id)[bytes])
        }
        (Some(conversion), Some(SpecText(id, bytes))) => {
            with_converted(heap, value, conversion, |heap, text| {
                value::push_text(&heap.meter, out, text, &heap.str(id)[bytes])
            })
        }
    }
}

fn push_converted(heap: &mut Heap, out: &mut Text, value: Val, conversion: Conversion) -> Result<()> {
    match conversion {
        Conversion::Str => push_str(heap, out, value),
        Conversion::Repr => push_repr(heap, out, value),
        Conversion::Ascii => {
            let repr = repr(heap, value)?;
            text::push_escaping_non_ascii::<str>(&heap.meter, out, &repr)?;
            repr.discard(&heap.meter);
            Ok(())
        }
    }
}

/// Lends `str(value)`, `repr(value)` or `ascii(value)` to `user`.
fn with_converted(
    heap: &mut Heap,
    value: Val,
    conversion: Conversion,
    user: impl FnOnce(&Heap, &str) -> Result<()>,
) -> Result<()> {
    if let (Val::Str(id), Conversion::Str) = (value, conversion) {
        return user(heap, heap.str(id));
    }
    heap.meter.charge(SCRATCH_FUEL)?;
    let mut converted = Text::default();
    push_converted(heap, &mut converted, value, conversion)?;
    user(heap, &converted)?;
    converted.discard(&heap.meter);
    Ok(())
}

/// Fuel for allocating and freeing a temporary text.
const SCRATCH_FUEL: u64 = 6;

/// Pays for making `repr(value)` of a str or bytes, and returns its length in bytes.
pub(crate) fn charge_quoted(heap: &Heap, value: Val) -> Result<u64> {
    match value {
        Val::Bytes(id) => text::charge_repr::<[u8]>(&heap.meter, &heap[id]),
        _ => text::charge_repr(&heap.meter, heap.str(str::expect(heap, value)?)),
    }
}

/// `needle in haystack`, for a str or bytes haystack.
pub(crate) fn contains(heap: &Heap, haystack: Val, needle: Val) -> Result<bool> {
    let (haystack, needle): (&[u8], &[u8]) = match (haystack, needle) {
        (Val::Str(haystack), Val::Str(needle)) => {
            (heap.str(haystack).as_bytes(), heap.str(needle).as_bytes())
        }
        (Val::Bytes(id), _) if needle.is_int() => (&heap[id], byte_needle(needle)?),
        (Val::Bytes(id), _) => (&heap[id], &heap[<[u8]>::expect(heap, needle)?]),
        _ => {
            let class = heap.type_name(needle);
            return Err(Fault::type_error(format!(
                "'in <string>' requires string as left operand, not {class}"
            )));
        }
    };
    Ok(text::find(&heap.meter, haystack, needle, Direction::Forward)?.is_some())
}

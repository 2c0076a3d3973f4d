//! Turning values into text: `%`, format specs and conversions.

mod complex;
mod directive;
mod float;
mod markup;
mod numeral;
mod percent;
mod spec;
mod template;
mod textual;
mod value;

use crate::buffer::Text;
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Id, Str, Val};
use crate::lang::Conversion;
use crate::ops;
use crate::text::{self, Direction};
pub(crate) use template::{Fields, fill_template};
pub(crate) use textual::{Textual, byte_needle, c_int, character, quoting, ssize};

/// `template % arguments`, for a str or bytes template.
pub(crate) fn percent(heap: &mut Heap, template: Val, arguments: Val) -> Result<Val> {
    match template {
        Val::Bytes(id) => percent::interpolate::<[u8]>(heap, id, arguments),
        _ => percent::interpolate::<str>(heap, str::expect(heap, template)?, arguments),
    }
}

/// One replacement field of an f-string, as a str.
pub(crate) fn field(
    heap: &mut Heap,
    value: Val,
    conversion: Option<Conversion>,
    spec: Option<Id<Str>>,
) -> Result<Val> {
    let spec = spec.map_or("", |id| heap.str(id));
    if matches!((value, conversion, spec), (Val::Str(_), None | Some(Conversion::Str), "")) {
        return Ok(value);
    }
    let mut out = Text::default();
    push_field(heap, &mut out, value, conversion, spec)?;
    heap.new_str(out)
}

fn push_field(
    heap: &Heap,
    out: &mut Text,
    value: Val,
    conversion: Option<Conversion>,
    spec: &str,
) -> Result<()> {
    match conversion {
        _ if spec.is_empty() => push_converted(heap, out, value, conversion.unwrap_or(Conversion::Str)),
        None => value::push_value(heap, out, value, spec),
        Some(conversion) => {
            with_converted(heap, value, conversion, |text| value::push_text(&heap.meter, out, text, spec))
        }
    }
}

fn push_converted(heap: &Heap, out: &mut Text, value: Val, conversion: Conversion) -> Result<()> {
    match conversion {
        Conversion::Str => ops::push_str(heap, out, value),
        Conversion::Repr => ops::push_repr(heap, out, value),
        Conversion::Ascii => {
            let repr = ops::repr(heap, value)?;
            text::push_escaping_non_ascii::<str>(&heap.meter, out, &repr)?;
            repr.discard(&heap.meter);
            Ok(())
        }
    }
}

/// Lends `str(value)`, `repr(value)` or `ascii(value)` to `user`.
fn with_converted(
    heap: &Heap,
    value: Val,
    conversion: Conversion,
    user: impl FnOnce(&str) -> Result<()>,
) -> Result<()> {
    if let (Val::Str(id), Conversion::Str) = (value, conversion) {
        return user(heap.str(id));
    }
    heap.meter.charge(SCRATCH_FUEL)?;
    let mut converted = Text::default();
    push_converted(heap, &mut converted, value, conversion)?;
    user(&converted)?;
    converted.discard(&heap.meter);
    Ok(())
}

/// Fuel for allocating and freeing a temporary text.
const SCRATCH_FUEL: u64 = 6;

/// Appends `repr(value)` for a str or bytes.
pub(crate) fn push_quoted(heap: &Heap, out: &mut Text, value: Val) -> Result<()> {
    match value {
        Val::Bytes(id) => text::push_repr::<[u8]>(&heap.meter, out, &heap[id]),
        _ => text::push_repr(&heap.meter, out, heap.str(str::expect(heap, value)?)),
    }
}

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

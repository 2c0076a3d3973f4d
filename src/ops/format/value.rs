//! `format(value, spec)` for a spec that is not empty: which options each class allows.

use super::float::{self, Whole};
use super::numeral::Numeral;
use super::spec::Spec;
use super::{complex, textual};
use crate::buffer::Text;
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Val};
use crate::meter::Meter;
use crate::ops::number;
use crate::text::Align;

pub(super) fn push_value(heap: &Heap, out: &mut Text, value: Val, spec: &str) -> Result<()> {
    let (meter, class) = (&heap.meter, heap.type_name(value));
    if let Val::Str(id) = value {
        return push_text(meter, out, heap.str(id), spec);
    }
    if !value.is_number() {
        return Err(Fault::type_error(format!("unsupported format string passed to {class}.__format__")));
    }
    let spec = Spec::parse(meter, spec, class, if value.is_int() { 'd' } else { '\0' })?;
    match (value, spec.kind) {
        (_, 'b' | 'c' | 'd' | 'n' | 'o' | 'x' | 'X') if value.is_int() => push_int(heap, out, value, &spec),
        (Val::Complex(id), '\0' | 'e' | 'E' | 'f' | 'F' | 'g' | 'G' | 'n') => {
            complex::push(meter, out, heap[id], &spec)
        }
        (Val::Float(_), '\0' | 'n') | (_, 'e' | 'E' | 'f' | 'F' | 'g' | 'G' | '%') => {
            let value = number::to_float(heap, value)?.ok_or_else(|| spec.unknown_kind(class))?;
            float::numeral(meter, value, &spec, Whole::PointZero)?.push::<str>(meter, out, &spec)
        }
        _ => Err(spec.unknown_kind(class)),
    }
}

pub(super) fn push_text(meter: &Meter, out: &mut Text, text: &str, spec: &str) -> Result<()> {
    let spec = Spec::parse(meter, spec, "str", 's')?;
    let forbidden = match spec {
        _ if spec.kind != 's' => return Err(spec.unknown_kind("str")),
        Spec { sign: Some(' '), .. } => "Space",
        Spec { sign: Some(_), .. } => "Sign",
        Spec { unsigned_zero: true, .. } => "Negative zero coercion (z)",
        Spec { alternate: true, .. } => "Alternate form (#)",
        _ if spec.padding.align == Align::AfterSign => "'=' alignment",
        _ => return spec.padding.push(meter, out, text, spec.precision),
    };
    Err(Fault::value_error(format!("{forbidden} not allowed in string format specifier")))
}

fn push_int(heap: &Heap, out: &mut Text, int: Val, spec: &Spec) -> Result<()> {
    Err(Fault::value_error(match spec {
        Spec { precision: Some(_), .. } => "Precision not allowed in integer format specifier",
        Spec { unsigned_zero: true, .. } => {
            "Negative zero coercion (z) not allowed in integer format specifier"
        }
        Spec { kind: 'c', sign: Some(_), .. } => "Sign not allowed with integer format specifier 'c'",
        Spec { kind: 'c', alternate: true, .. } => {
            "Alternate form (#) not allowed with integer format specifier 'c'"
        }
        Spec { kind: 'c', .. } => return push_character(&heap.meter, out, int, spec),
        _ => return Numeral::of_int(heap, int, spec)?.push::<str>(&heap.meter, out, spec),
    }))
}

fn push_character(meter: &Meter, out: &mut Text, code: Val, spec: &Spec) -> Result<()> {
    if let Val::BigInt(_) = code {
        return Err(Fault::overflow("Python int too large to convert to C long"));
    }
    spec.padding.push::<str>(meter, out, textual::formatted_character(code)?.encode_utf8(&mut [0; 4]), None)
}

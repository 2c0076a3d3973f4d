//! `format(decimal, spec)`.

use super::arithmetic::{Decimal, MAX_EXPONENT, Notation};
use super::layout::Layout;
use super::{current, number};
use crate::buffer::Text;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, Val};
use crate::meter::Meter;
use crate::ops::format::Spec;
use crate::text::{Align, Padding};

pub(super) fn format(heap: &mut Heap, args: &Args) -> Result<Val> {
    let Val::Str(text) = args[0] else { return Err(Fault::type_error("format arg must be str")) };
    let context = current::context(heap, None).map(|context| heap[context])?;
    let (meter, value) = (&heap.meter, number::this(heap, args)?);
    let invalid = || Fault::value_error("invalid format string");
    let mut layout = Layout::parse(heap, heap.str(text))?.ok_or_else(invalid)?;
    let Spec { kind, precision, padding, alternate, unsigned_zero, .. } = layout.spec;
    let (notation, letter) = match kind {
        '\0' => (Notation::General, context.letter()),
        'g' | 'n' => (Notation::General, 'e'),
        'G' | 'N' => (Notation::General, 'E'),
        'e' | 'E' => (Notation::Scientific, kind),
        'f' | 'F' | '%' => (Notation::Plain, kind),
        _ => return Err(invalid()),
    };
    let precision = precision.map(|precision| precision.min(MAX_EXPONENT as u64) as i64);
    let mut shown = value.copy(meter)?;
    if value.is_finite() {
        shown.exponent += if kind == '%' { 2 } else { 0 };
        shown = shown.for_format(meter, notation, precision, context.settings.rounding)?;
    } else if layout.is_zero_padded {
        layout.spec.padding = Padding { fill: ' ', align: Align::Right, ..padding };
    }
    let mut body = Text::default();
    match precision {
        Some(places @ 1..) if notation == Notation::Scientific && value.is_zero() => {
            Decimal::finite(false, 0.into(), -places).push_unsigned(
                meter,
                &mut body,
                Notation::Plain,
                letter,
            )?;
            body.push_str(meter, &format!("{letter}{:+}", value.exponent + places))?;
        }
        _ => shown.push_unsigned(meter, &mut body, notation, letter)?,
    }
    if alternate && value.is_finite() && !body.contains('.') {
        body = with_point(meter, &body)?;
    }
    if kind == '%' {
        body.push(meter, '%')?;
    }
    let arranged = layout.arrange(meter, value.negative && !(unsigned_zero && shown.is_zero()), body)?;
    heap.new_str(arranged)
}

fn with_point(meter: &Meter, body: &str) -> Result<Text> {
    let (digits, exponent) = crate::num::parse::split_digits(body, 10);
    let mut out = Text::copied(meter, digits)?;
    out.push(meter, '.')?;
    out.push_str(meter, exponent).map(|()| out)
}

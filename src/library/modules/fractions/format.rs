//! `format(fraction, spec)`: as a ratio, or rounded once and shown as a float would be.

use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use super::super::decimal::Layout;
use super::Fraction;
use super::ratio::{self, Terms};
use crate::buffer::Text;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, Val};
use crate::lang::Exception;
use crate::meter::Meter;
use crate::num::int;
use crate::ops;
use crate::ops::format::{Numeral, Spec, quoting};

/// More places than this fit in no memory, and sums of this many fit an `i64`.
const MAX_PLACES: u64 = 1 << 40;

pub(super) fn format(heap: &mut Heap, args: &Args) -> Result<Val> {
    let Val::Str(text) = args[0] else {
        let class = heap.type_name(args[0]);
        return Err(Fault::type_error(format!("expected string or bytes-like object, got '{class}'")));
    };
    let ([top, bottom], meter) = (Fraction::this(heap, args)?.terms(heap), &heap.meter);
    let shown = match Layout::parse(heap, heap.str(text))?.filter(|layout| !layout.has_padded_precision) {
        Some(
            layout @ Layout {
                spec: Spec { kind: '\0', precision: None, unsigned_zero: false, .. },
                is_zero_padded: false,
                ..
            },
        ) => as_ratio(meter, [&top, &bottom], &layout)?,
        Some(layout) if "eEfFgG%".contains(layout.spec.kind) => as_float(meter, [&top, &bottom], &layout)?,
        _ => {
            let quoted = ops::repr(heap, args[0])?;
            let parts = [
                "Invalid format specifier ",
                &quoted,
                " for object of type '",
                heap.type_name(args.receiver),
                "'",
            ];
            return Err(quoting(&heap.meter, Exception::ValueError, &parts));
        }
    };
    heap.new_str(shown)
}

fn digits(meter: &Meter, value: &BigInt) -> Result<Text> {
    let mut digits = Text::default();
    int::push_int_digits(meter, &mut digits, value, 10).map(|()| digits)
}

fn as_ratio(meter: &Meter, [top, bottom]: Terms, layout: &Layout) -> Result<Text> {
    let mut body = digits(meter, top)?;
    if *bottom != BigInt::ONE || layout.spec.alternate {
        let grouped = Spec { separator: layout.spec.separator, ..Spec::PLAIN };
        body.push(meter, '/')?;
        Numeral::of_big_int(meter, bottom, &grouped)?.push::<str>(meter, &mut body, &grouped)?;
    }
    layout.arrange(meter, top.is_negative(), body)
}

/// The nearest multiple of `10**exponent`, in those units.
fn round_at(meter: &Meter, terms: Terms, exponent: i64) -> Result<BigInt> {
    let [top, bottom] = ratio::scale(meter, terms, &(-exponent).into())?;
    int::div_nearest(meter, &top, &bottom)
}

/// The nearest number of this many significant digits, and the exponent of the last.
fn round_to_figures(meter: &Meter, terms: Terms, figures: i64) -> Result<(BigInt, i64)> {
    if terms[0].is_zero() {
        return Ok((BigInt::ZERO, 1 - figures));
    }
    let (top, bottom) = (digits(meter, terms[0])?, digits(meter, terms[1])?);
    let reaches = top.trim_end_matches('0') >= bottom.trim_end_matches('0');
    let exponent = top.len() as i64 - bottom.len() as i64 + i64::from(reaches) - figures;
    let rounded = round_at(meter, terms, exponent)?;
    if digits(meter, &rounded)?.len() as i64 > figures {
        return Ok((round_at(meter, terms, exponent + 1)?, exponent + 1));
    }
    Ok((rounded, exponent))
}

fn as_float(meter: &Meter, terms: Terms, layout: &Layout) -> Result<Text> {
    let Spec { kind, precision, alternate, unsigned_zero, .. } = layout.spec;
    let (precision, is_general) = (precision.unwrap_or(6).min(MAX_PLACES) as i64, matches!(kind, 'g' | 'G'));
    let (rounded, places, suffix) = match kind {
        'f' | 'F' => (round_at(meter, terms, -precision)?, precision, String::new()),
        '%' => (round_at(meter, terms, -precision - 2)?, precision, "%".to_owned()),
        _ => {
            let figures = if is_general { precision.max(1) } else { precision + 1 };
            let (rounded, exponent) = round_to_figures(meter, terms, figures)?;
            if is_general && exponent <= 0 && exponent + figures > -4 {
                (rounded, -exponent, String::new())
            } else {
                let letter = if kind.is_ascii_uppercase() { 'E' } else { 'e' };
                (rounded, figures - 1, format!("{letter}{:+03}", exponent + figures - 1))
            }
        }
    };
    meter.charge(60)?;
    let (significant, mut padded) = (digits(meter, &rounded)?, Text::default());
    padded.push_repeated(meter, '0', (places as u64 + 1).saturating_sub(significant.len() as u64))?;
    padded.push_str(meter, &significant)?;
    let (whole, fraction) = padded.split_at(padded.len() - places as usize);
    let fraction = if is_general && !alternate { fraction.trim_end_matches('0') } else { fraction };
    let mut body = Text::default();
    for part in [whole, if alternate || !fraction.is_empty() { "." } else { "" }, fraction, &suffix] {
        body.push_str(meter, part)?;
    }
    layout.arrange(meter, terms[0].is_negative() && !(unsigned_zero && rounded.is_zero()), body)
}

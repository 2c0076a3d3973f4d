//! A number's digits, and their layout: sign, prefix, grouping and padding.

use std::fmt::Write;

use num_bigint::{BigInt, Sign};

use super::SCRATCH_FUEL;
use super::spec::Spec;
use crate::buffer::Text;
use crate::fault::Result;
use crate::heap::{Heap, Val};
use crate::meter::Meter;
use crate::num;
use crate::text::{Align, Chars};

/// A number as ASCII text, before layout.
pub(crate) struct Numeral {
    pub negative: bool,
    /// Such as `0x`.
    pub prefix: &'static str,
    /// Zeros to put before the digits.
    pub zeros: u64,
    /// The digits, then any fraction, exponent or percent sign.
    pub body: Text,
    /// How many bytes at the start of `body` are the digits of the whole part.
    pub whole: usize,
}

impl Numeral {
    /// An int or bool, in the radix of the spec's presentation type.
    pub fn of_int(heap: &Heap, int: Val, spec: &Spec) -> Result<Numeral> {
        if let Val::BigInt(id) = int {
            return Numeral::of_big_int(&heap.meter, &heap[id], spec);
        }
        let value = int.small_int().unwrap_or_default();
        let magnitude = value.unsigned_abs();
        let length = match radix(spec) {
            10 => magnitude.max(1).ilog10() + 1,
            radix => magnitude.max(1).ilog2() / radix.ilog2() + 1,
        };
        heap.meter.charge(SCRATCH_FUEL + 4 + u64::from(length) / 4)?;
        let mut body = Text::with_capacity(&heap.meter, length.into())?;
        body.append(&heap.meter, length.into(), |out| {
            // Writing to a `String` cannot fail.
            let _ = match radix(spec) {
                2 => write!(out, "{magnitude:b}"),
                8 => write!(out, "{magnitude:o}"),
                16 => write!(out, "{magnitude:x}"),
                _ => write!(out, "{magnitude}"),
            };
        })?;
        Numeral::of_digits(&heap.meter, value < 0, body, spec)
    }

    pub fn of_big_int(meter: &Meter, value: &BigInt, spec: &Spec) -> Result<Numeral> {
        let mut body = Text::default();
        num::push_int_digits(meter, &mut body, value, radix(spec))?;
        Numeral::of_digits(meter, value.sign() == Sign::Minus, body, spec)
    }

    fn of_digits(meter: &Meter, negative: bool, mut body: Text, spec: &Spec) -> Result<Numeral> {
        if spec.kind == 'X' {
            body.append(meter, 0, |digits| digits.make_ascii_uppercase())?;
        }
        let prefix = match spec.kind {
            'b' if spec.alternate => "0b",
            'o' if spec.alternate => "0o",
            'x' if spec.alternate => "0x",
            'X' if spec.alternate => "0X",
            _ => "",
        };
        let zeros = spec.precision.unwrap_or(0).saturating_sub(body.len() as u64);
        Ok(Numeral { negative, prefix, zeros, whole: body.len(), body })
    }

    /// Appends the number as `spec` lays it out.
    pub fn push<T: Chars + ?Sized>(self, meter: &Meter, out: &mut T::Builder, spec: &Spec) -> Result<()> {
        meter.charge(8)?;
        let sign = if self.negative { Some('-') } else { spec.sign.filter(|&sign| sign != '-') };
        let (whole, tail) = self.body.split_at(self.whole);
        let others = (usize::from(sign.is_some()) + self.prefix.len() + tail.len()) as u64;
        let groups = Groups::new(spec, self.zeros + whole.len() as u64, others);
        let size = groups.size().saturating_add(others);
        let (before, after) = spec.padding.around(size);
        let inside = if spec.padding.align == Align::AfterSign { before } else { 0 };
        spec.padding.make_room::<T>(meter, out, size, size)?;
        T::push_repeated(meter, out, spec.padding.fill, before - inside)?;
        sign.into_iter().chain(self.prefix.chars()).try_for_each(|c| T::push_char(meter, out, c))?;
        T::push_repeated(meter, out, spec.padding.fill, inside)?;
        groups.push::<T>(meter, out, whole)?;
        T::push(meter, out, T::from_str(tail))?;
        T::push_repeated(meter, out, spec.padding.fill, after)?;
        self.body.discard(meter);
        Ok(())
    }
}

fn radix(spec: &Spec) -> u32 {
    match spec.kind {
        'b' => 2,
        'o' => 8,
        'x' | 'X' => 16,
        _ => 10,
    }
}

/// The whole part of a number, with its leading zeros and separators.
struct Groups {
    digits: u64,
    separator: Option<char>,
    period: u64,
}

impl Groups {
    /// `others` counts the number's characters outside its whole part.
    fn new(spec: &Spec, mut digits: u64, others: u64) -> Groups {
        let period = if radix(spec) == 10 { 3 } else { 4 };
        let separator = spec.separator.filter(|_| digits > 0);
        // Zeros that pad are grouped like digits, and the number never starts with a separator.
        if separator.is_some() && spec.padding.fill == '0' && spec.padding.align == Align::AfterSign {
            let room = spec.padding.width.saturating_sub(others);
            digits = digits.max(room - room.saturating_sub(1) / (period + 1));
        }
        Groups { digits, separator, period }
    }

    fn size(&self) -> u64 {
        self.digits + self.separator.map_or(0, |_| (self.digits - 1) / self.period)
    }

    fn push<T: Chars + ?Sized>(&self, meter: &Meter, out: &mut T::Builder, whole: &str) -> Result<()> {
        let zeros = self.digits - whole.len() as u64;
        let Some(separator) = self.separator else {
            T::push_repeated(meter, out, '0', zeros)?;
            return T::push(meter, out, T::from_str(whole));
        };
        let mut left_in_group = (self.digits - 1) % self.period + 1;
        for digit in std::iter::repeat_n('0', zeros as usize).chain(whole.chars()) {
            if left_in_group == 0 {
                T::push_char(meter, out, separator)?;
                left_in_group = self.period;
            }
            T::push_char(meter, out, digit)?;
            left_in_group -= 1;
        }
        Ok(())
    }
}

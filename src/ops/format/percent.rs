//! `template % arguments`: reads each directive, and hands it its argument.

use super::spec::Spec;
use super::{Textual, c_int, directive, ssize};
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Id, Seq, Val};
use crate::lang::Special;
use crate::ops::special::special;
use crate::ops::subscript::subscript;
use crate::text::{self, Align, Direction};

pub(super) fn interpolate<T: Textual + ?Sized>(
    heap: &mut Heap,
    template: Id<T::Object>,
    arguments: Val,
) -> Result<Val> {
    // CPython takes whatever can be subscripted for a mapping, tuples and the template's own class apart.
    let is_mapping = match heap.plain(arguments) {
        Val::Dict(_) | Val::List(_) => true,
        Val::Bytes(_) => T::IS_UNICODE,
        plain => plain.has_protocol() && special(heap, arguments, Special::GetItem)?.is_some(),
    };
    let unused = match heap.plain(arguments) {
        Val::Tuple(items) => Unused::Items { items, next: 0 },
        _ => Unused::Single(Some(arguments)),
    };
    let mut reader = Reader::<T> { template, at: 0, mapping: is_mapping.then_some(arguments), unused };
    let mut out = T::Builder::default();
    while reader.copy_literal(heap, &mut out)? {
        if reader.take(heap, b"%")?.is_some() {
            T::push_char(&heap.meter, &mut out, '%')?;
            continue;
        }
        let spec = reader.directive(heap)?;
        let value = reader.unused.next(heap)?;
        if !directive::push::<T>(heap, &mut out, value, spec)? {
            return Err(reader.unknown_kind(heap, spec.kind));
        }
        reader.at += 1;
    }
    if !is_mapping && reader.unused.peek(heap).is_some() {
        let class = if T::IS_UNICODE { "string" } else { "bytes" };
        return Err(Fault::type_error(format!("not all arguments converted during {class} formatting")));
    }
    T::finish(heap, out)
}

/// The arguments that no directive has taken.
enum Unused {
    Single(Option<Val>),
    Items { items: Id<Seq>, next: usize },
}

impl Unused {
    fn peek(&self, heap: &Heap) -> Option<Val> {
        match *self {
            Unused::Single(value) => value,
            Unused::Items { items, next } => heap[items].get(next).copied(),
        }
    }

    fn next(&mut self, heap: &Heap) -> Result<Val> {
        let value = self.peek(heap);
        match self {
            Unused::Single(value) => *value = None,
            Unused::Items { next, .. } => *next += 1,
        }
        value.ok_or_else(|| Fault::type_error("not enough arguments for format string"))
    }

    /// The argument for a `*`.
    fn next_int(&mut self, heap: &Heap) -> Result<Val> {
        Some(self.next(heap)?).filter(|value| value.is_int()).ok_or_else(|| Fault::type_error("* wants int"))
    }
}

/// It keeps an offset and not a slice, because looking up a key changes the heap.
struct Reader<T: Textual + ?Sized> {
    template: Id<T::Object>,
    at: usize,
    mapping: Option<Val>,
    unused: Unused,
}

impl<T: Textual + ?Sized> Reader<T> {
    fn rest<'a>(&self, heap: &'a Heap) -> &'a T {
        &T::read(heap, self.template)[self.at..]
    }

    /// Copies the text before the next `%` and moves past that, or returns false at the end.
    fn copy_literal(&mut self, heap: &Heap, out: &mut T::Builder) -> Result<bool> {
        let rest = self.rest(heap);
        let found = text::find(&heap.meter, rest.as_ref(), b"%", Direction::Forward)?;
        let length = found.unwrap_or(rest.size());
        T::push(&heap.meter, out, &rest[..length])?;
        self.at += length + 1;
        Ok(found.is_some())
    }

    #[inline]
    fn take(&mut self, heap: &Heap, any_of: &[u8]) -> Result<Option<u8>> {
        heap.meter.charge(1)?;
        let next = T::read(heap, self.template).as_ref().get(self.at).copied();
        let taken = next.filter(|next| any_of.iter().any(|byte| byte == next));
        self.at += usize::from(taken.is_some());
        Ok(taken)
    }

    /// Reads a directive, and stops at its conversion type.
    fn directive(&mut self, heap: &mut Heap) -> Result<Spec> {
        if self.take(heap, b"(")?.is_some() {
            self.unused = Unused::Single(Some(self.look_up_key(heap)?));
        }
        let mut spec = Spec::PLAIN;
        let (mut left, mut zero) = (false, false);
        while let Some(flag) = self.take(heap, b"-+ #0")? {
            match flag {
                b'-' => left = true,
                b'0' => zero = true,
                b'#' => spec.alternate = true,
                b'+' => spec.sign = Some('+'),
                _ => spec.sign = spec.sign.or(Some(' ')),
            }
        }
        let width = self.width(heap)?;
        // CPython negates a negative width, and the least one overflows to itself.
        spec.padding.width = width.checked_abs().map_or(0, i64::unsigned_abs);
        if left || width < 0 {
            spec.padding.align = Align::Left;
        } else if zero {
            (spec.padding.fill, spec.padding.align) = ('0', Align::AfterSign);
        }
        if self.take(heap, b".")?.is_some() {
            spec.precision = Some(self.precision(heap)?.max(0).unsigned_abs());
        }
        self.take(heap, b"hlL")?;
        spec.kind =
            self.rest(heap).characters().next().ok_or_else(|| Fault::value_error("incomplete format"))?;
        Ok(spec)
    }

    fn look_up_key(&mut self, heap: &mut Heap) -> Result<Val> {
        let mapping = self.mapping.ok_or_else(|| Fault::type_error("format requires a mapping"))?;
        let mut open = 1;
        let length = text::span::<T>(&heap.meter, self.rest(heap).characters(), |c| {
            open += i32::from(c == '(') - i32::from(c == ')');
            open > 0
        })?;
        if open > 0 {
            return Err(Fault::value_error("incomplete format key"));
        }
        let key = T::part(heap, self.template, self.at..self.at + length)?;
        self.at += length + 1;
        subscript(heap, mapping, key)
    }

    fn width(&mut self, heap: &Heap) -> Result<i64> {
        if self.take(heap, b"*")?.is_some() {
            return ssize(heap, self.unused.next_int(heap)?);
        }
        self.number(heap, i64::MAX, "width too big")
    }

    fn precision(&mut self, heap: &Heap) -> Result<i64> {
        if self.take(heap, b"*")?.is_some() {
            return c_int(heap, self.unused.next_int(heap)?);
        }
        self.number(heap, i32::MAX.into(), if T::IS_UNICODE { "precision too big" } else { "prec too big" })
    }

    fn number(&mut self, heap: &Heap, greatest: i64, too_big: &str) -> Result<i64> {
        let mut number: i64 = 0;
        while let Some(digit) = self.take(heap, b"0123456789")? {
            let longer = number.checked_mul(10).and_then(|tens| tens.checked_add((digit - b'0').into()));
            number =
                longer.filter(|&longer| longer <= greatest).ok_or_else(|| Fault::value_error(too_big))?;
        }
        Ok(number)
    }

    fn unknown_kind(&self, heap: &Heap, kind: char) -> Fault {
        let shown = match kind {
            _ if T::IS_UNICODE && !('\x1f'..='~').contains(&kind) => '?',
            // CPython's own message fails here, on a negative `char`.
            '\u{80}'.. => return Fault::overflow("character argument not in range(0x110000)"),
            _ => kind,
        };
        let code = u32::from(kind);
        match T::index_at(heap, self.template, self.at) {
            Ok(index) => Fault::value_error(format!(
                "unsupported format character '{shown}' ({code:#x}) at index {index}"
            )),
            Err(fault) => fault,
        }
    }
}

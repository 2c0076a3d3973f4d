//! The methods that build a new text.

use super::TextMethod;
use super::method::bad_argument;
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Val};
use crate::ops;
use crate::ops::format::{Textual, c_int, ssize};
use crate::text::{self, Align, Case, Casing, Padding};

pub(super) fn lower_short(heap: &mut Heap, arguments: &[Val]) -> Option<Val> {
    recase_short(heap, arguments, Case::Lower)
}

pub(super) fn upper_short(heap: &mut Heap, arguments: &[Val]) -> Option<Val> {
    recase_short(heap, arguments, Case::Upper)
}

/// For a short ASCII string.
#[inline(always)]
fn recase_short(heap: &mut Heap, arguments: &[Val], case: Case) -> Option<Val> {
    let [Val::Str(text)] = *arguments else { return None };
    heap.packed_str(heap.packed(text)?.in_case(case)?).ok()
}

impl<T: Textual + ?Sized> TextMethod<'_, T> {
    pub fn recase(self, casing: Casing) -> Result<Val> {
        let recased = text::recase(&self.heap.meter, self.text(), casing)?;
        T::finish(self.heap, recased)
    }

    pub fn replace(self) -> Result<Val> {
        let [old, new, count] = self.args.all();
        let old = T::read(self.heap, self.like_receiver(old.unwrap_or_default(), "argument 1")?);
        let new = T::read(self.heap, self.like_receiver(new.unwrap_or_default(), "argument 2")?);
        match text::replace(&self.heap.meter, self.text(), old, new, self.at_most(count)?)? {
            Some(replaced) => T::finish(self.heap, replaced),
            None => Ok(T::value(self.id)),
        }
    }

    pub fn expand_tabs(self) -> Result<Val> {
        let [tab_size] = self.args.all();
        let tab_size = c_int(self.heap, tab_size.unwrap_or(Val::Int(8)))?.max(0).unsigned_abs();
        let expanded = text::expand_tabs(&self.heap.meter, self.text(), tab_size)?;
        T::finish(self.heap, expanded)
    }

    pub fn join(self) -> Result<Val> {
        let iterable = self.args[0];
        if !ops::is_iterable(self.heap, iterable)? {
            return Err(Fault::type_error("can only join an iterable"));
        }
        let items = ops::items(self.heap, iterable)?;
        if let Some(separator) = self.args.this.as_str().and_then(|separator| self.heap.packed(separator))
            && let Some(joined) = self.heap.packed_join(&self.heap[items], separator)
        {
            return self.heap.packed_str(joined);
        }
        let (meter, items, separator) = (&self.heap.meter, &self.heap[items], self.text());
        meter.charge(2 * items.len() as u64)?;
        let mut size = separator.size() as u64 * items.len().saturating_sub(1) as u64;
        for (index, &item) in items.iter().enumerate() {
            size += self.item_to_join(index, item)?.size() as u64;
        }
        let mut joined = T::builder(meter, size)?;
        for (index, &item) in items.iter().enumerate() {
            if index > 0 && separator.size() > 0 {
                T::push(meter, &mut joined, separator)?;
            }
            T::push(meter, &mut joined, self.item_to_join(index, item)?)?;
        }
        T::finish(self.heap, joined)
    }

    #[inline]
    fn item_to_join(&self, index: usize, item: Val) -> Result<&T> {
        T::id(self.heap.plain(item)).map(|id| T::read(self.heap, id)).ok_or_else(|| {
            let wanted = if T::IS_UNICODE { "str instance" } else { "a bytes-like object" };
            let class = self.heap.type_name(item);
            Fault::type_error(format!("sequence item {index}: expected {wanted}, {class} found"))
        })
    }

    /// `ljust`, `rjust` or `center`.
    pub fn justify(self, align: Align) -> Result<Val> {
        let (width, [_, fill]) = (self.args[0], self.args.all());
        let width = ssize(self.heap, width)?.max(0).unsigned_abs();
        let fill = fill.map_or(Ok(' '), |fill| self.fill_character(fill))?;
        self.pad(Padding { fill, align, width }, 0)
    }

    pub fn zero_fill(self) -> Result<Val> {
        let width = ssize(self.heap, self.args[0])?.max(0).unsigned_abs();
        let sign = usize::from(matches!(self.text().as_ref(), [b'+' | b'-', ..]));
        self.pad(Padding { fill: '0', align: Align::AfterSign, width }, sign)
    }

    /// The first `sign` bytes stay ahead of the padding.
    fn pad(self, padding: Padding, sign: usize) -> Result<Val> {
        let (meter, text, chars) = (&self.heap.meter, self.text(), T::length(self.heap, self.id) as u64);
        let (before, after) = match padding.around(chars) {
            (0, 0) => return Ok(T::value(self.id)),
            // Unlike a format spec, `center` puts an odd fill character first when the width is odd.
            (before, after) if padding.align == Align::Center && padding.width % 2 == 1 => (after, before),
            sides => sides,
        };
        let mut padded = T::Builder::default();
        padding.make_room::<T>(meter, &mut padded, chars, text.size() as u64)?;
        T::push(meter, &mut padded, &text[..sign])?;
        T::push_repeated(meter, &mut padded, padding.fill, before)?;
        T::push(meter, &mut padded, &text[sign..])?;
        T::push_repeated(meter, &mut padded, padding.fill, after)?;
        T::finish(self.heap, padded)
    }

    fn fill_character(&self, fill: Val) -> Result<char> {
        T::single_character(self.heap, fill).ok_or_else(|| match fill {
            _ if !T::IS_UNICODE => bad_argument(
                self.heap,
                self.args.member.name,
                "argument 2",
                "a byte string of length 1",
                fill,
            ),
            Val::Str(_) => Fault::type_error("The fill character must be exactly one character long"),
            _ => Fault::type_error(format!(
                "The fill character must be a unicode character, not {}",
                self.heap.type_name(fill)
            )),
        })
    }
}

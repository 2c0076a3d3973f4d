//! The methods that return parts of a text.

use super::TextMethod;
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Val};
use crate::ops;
use crate::ops::format::Textual;
use crate::text::{self, Direction, Pieces};

/// `text.split(':')`, for a short text.
pub(super) fn at_character(heap: &mut Heap, arguments: &[Val]) -> Option<Val> {
    let [Val::Str(text), Val::Str(separator)] = *arguments else { return None };
    let (bytes @ ..=63, &[separator]) = (heap.str(text).len(), heap.str(separator).as_bytes()) else {
        return None;
    };
    let cuts = heap.str(text).bytes().rfold(1_u64, |cuts, byte| cuts << 1 | u64::from(byte == separator));
    heap.meter.charge(2 + bytes as u64 / 4 + 2 * u64::from(cuts.count_ones())).ok()?;
    let (mut parts, mut start) = (heap.new_seq(cuts.count_ones() as usize).ok()?, 0);
    while start <= bytes {
        let end = start + (cuts >> start).trailing_zeros() as usize;
        parts.push_if_room(heap.substring(text, start..end).ok()?);
        start = end + 1;
    }
    heap.add_inline(parts).ok().map(Val::List)
}

impl<T: Textual + ?Sized> TextMethod<'_, T> {
    pub fn split(self, from: Direction) -> Result<Val> {
        let (separator, cuts) = (self.args.given(0), self.args.get(1));
        let (meter, cuts) = (&self.heap.meter, self.at_most(cuts)?);
        let mut pieces = match separator {
            None => text::split_words(meter, self.text(), cuts, from)?,
            Some(separator) if T::IS_UNICODE && T::id(separator).is_none() => {
                let class = self.heap.type_name(separator);
                return Err(Fault::type_error(format!("must be str or None, not {class}")));
            }
            Some(separator) => {
                text::split_at(meter, self.text().as_ref(), self.separator(separator)?, cuts, from)?
            }
        };
        if from == Direction::Backward {
            pieces.reverse();
        }
        self.list_of(pieces)
    }

    pub fn split_lines(self) -> Result<Val> {
        let keep_ends = ops::truth(self.heap, self.args.get(0).unwrap_or(Val::None))?;
        let pieces = text::split_lines(&self.heap.meter, self.text(), keep_ends)?;
        self.list_of(pieces)
    }

    pub fn partition(self, from: Direction) -> Result<Val> {
        let (separator, size) = (self.separator(self.args[0])?, self.text().size());
        let middle = match text::find(&self.heap.meter, self.text().as_ref(), separator, from)? {
            Some(at) => at..at + separator.len(),
            None if from == Direction::Forward => size..size,
            None => 0..0,
        };
        let mut part = |bytes| T::part(self.heap, self.id, bytes);
        let parts = [part(0..middle.start)?, part(middle.clone())?, part(middle.end..size)?];
        self.heap.tuple_of(&parts)
    }

    pub fn strip(self, ends: &[Direction]) -> Result<Val> {
        let set = match self.args.given(0) {
            Some(set) if T::IS_UNICODE && T::id(set).is_none() => {
                return Err(Fault::type_error(format!("{} arg must be None or str", self.args.member.name)));
            }
            Some(set) => Some(T::read(self.heap, T::expect(self.heap, set)?)),
            None => None,
        };
        let kept = text::strip(&self.heap.meter, self.text(), set, ends)?;
        T::part(self.heap, self.id, kept)
    }

    /// `removeprefix` or `removesuffix`.
    pub fn remove_affix(self, end: Direction) -> Result<Val> {
        let affix = T::read(self.heap, self.like_receiver(self.args[0], "argument")?);
        let size = self.text().size();
        let cut = if self.ends_in(0..size, affix, end)? { affix.size() } else { 0 };
        T::part(self.heap, self.id, if end == Direction::Forward { cut..size } else { 0..size - cut })
    }

    fn separator(&self, value: Val) -> Result<&[u8]> {
        match T::read(self.heap, T::expect(self.heap, value)?).as_ref() {
            [] => Err(Fault::value_error("empty separator")),
            separator => Ok(separator),
        }
    }

    fn list_of(self, pieces: Pieces) -> Result<Val> {
        self.heap.meter.charge(8 + 4 * pieces.len() as u64)?;
        let mut parts = self.heap.new_seq(pieces.len())?;
        for piece in pieces.iter() {
            let part = T::part(self.heap, self.id, piece.clone())?;
            parts.push(&self.heap.meter, part)?;
        }
        pieces.discard(&self.heap.meter);
        self.heap.new_list(parts)
    }
}

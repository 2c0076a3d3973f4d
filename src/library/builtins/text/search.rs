//! The methods that look at a text without making a new one.

use std::ops::Range;

use super::TextMethod;
use crate::fault::{Fault, Result};
use crate::heap::Val;
use crate::ops;
use crate::ops::format::{Textual, byte_needle};
use crate::text::{self, Class, Direction, Matches};

/// The part of the receiver between a method's `start` and `end`.
struct Window {
    bytes: Range<usize>,
    chars: usize,
}

impl<T: Textual + ?Sized> TextMethod<'_, T> {
    pub fn is(self, class: Class) -> Result<Val> {
        text::is_of_class(&self.heap.meter, self.text(), class).map(Val::bool)
    }

    pub fn find(self, from: Direction) -> Result<Val> {
        Ok(self.position(from)?.map_or(Val::Int(-1), Val::count))
    }

    pub fn index(self, from: Direction) -> Result<Val> {
        let missing = if T::IS_UNICODE { "substring not found" } else { "subsection not found" };
        self.position(from)?.map(Val::count).ok_or_else(|| Fault::value_error(missing))
    }

    pub fn count(self) -> Result<Val> {
        let (needle, Some(window)) = self.needle_and_window()? else { return Ok(Val::Int(0)) };
        let (meter, text) = (&self.heap.meter, &self.text().as_ref()[window.bytes]);
        match *needle {
            [] => Ok(Val::count(window.chars + 1)),
            [byte] => {
                meter.charge_bytes(text.len() as u64)?;
                Ok(Val::count(memchr::memchr_iter(byte, text).count()))
            }
            _ => {
                let (mut matches, mut count) = (Matches::new(meter, text, needle, Direction::Forward)?, 0);
                while matches.next()?.is_some() {
                    count += 1;
                }
                Ok(Val::Int(count))
            }
        }
    }

    /// `startswith` or `endswith`.
    pub fn has_affix(self, end: Direction) -> Result<Val> {
        let (affixes, [_, start, stop]) = (self.args[0], self.args.all());
        let window = self.window(start, stop)?;
        let candidates: &[Val] = if let Val::Tuple(id) = affixes { &self.heap[id] } else { &[affixes] };
        for &candidate in candidates {
            self.heap.meter.charge(1)?;
            let affix =
                T::id(self.heap.plain(candidate)).ok_or_else(|| self.bad_affix(affixes, candidate))?;
            if let Some(window) = &window
                && self.ends_in(window.bytes.clone(), T::read(self.heap, affix), end)?
            {
                return Ok(Val::True);
            }
        }
        Ok(Val::False)
    }

    /// Whether these bytes of the receiver have `affix` at the given end.
    pub fn ends_in(&self, bytes: Range<usize>, affix: &T, end: Direction) -> Result<bool> {
        let (text, affix) = (&self.text().as_ref()[bytes], affix.as_ref());
        self.heap.meter.charge_bytes(affix.len().min(text.len()) as u64 / 2)?;
        Ok(if end == Direction::Forward { text.starts_with(affix) } else { text.ends_with(affix) })
    }

    fn bad_affix(&self, affixes: Val, candidate: Val) -> Fault {
        let (name, wanted, class) = (self.args.member.name, T::CLASS, self.heap.type_name(candidate));
        match affixes {
            Val::Tuple(_) if T::IS_UNICODE => {
                Fault::type_error(format!("tuple for {name} must only contain str, not {class}"))
            }
            Val::Tuple(_) => T::mismatch(self.heap, candidate),
            _ => Fault::type_error(format!(
                "{name} first arg must be {wanted} or a tuple of {wanted}, not {class}"
            )),
        }
    }

    fn position(&self, from: Direction) -> Result<Option<usize>> {
        let (needle, Some(Window { bytes, .. })) = self.needle_and_window()? else { return Ok(None) };
        let found = text::find(&self.heap.meter, &self.text().as_ref()[bytes.clone()], needle, from)?;
        found.map(|offset| T::index_at(self.heap, self.id, bytes.start + offset)).transpose()
    }

    fn needle_and_window(&self) -> Result<(&[u8], Option<Window>)> {
        let (needle, [_, start, end]) = (self.args[0], self.args.all());
        if T::IS_UNICODE {
            self.like_receiver(needle, "argument 1")?;
        }
        let window = self.window(start, end)?;
        match T::id(needle) {
            Some(id) => Ok((T::read(self.heap, id).as_ref(), window)),
            None if needle.is_int() => Ok((byte_needle(needle)?, window)),
            None => Err(Fault::type_error(format!(
                "argument should be integer or bytes-like object, not '{}'",
                self.heap.type_name(needle)
            ))),
        }
    }

    /// `None` if `start` is past `end`, where not even an empty needle is found.
    fn window(&self, start: Option<Val>, end: Option<Val>) -> Result<Option<Window>> {
        let length = T::length(self.heap, self.id) as i64;
        let bound = |given: Option<Val>, default: i64| -> Result<i64> {
            let index = given.map(|given| ops::slice_bound(self.heap, given)).transpose()?.flatten();
            Ok(index.map_or(default, |index| if index < 0 { (index + length).max(0) } else { index }))
        };
        let (start, end) = (bound(start, 0)?, bound(end, length)?.min(length));
        if start > end {
            return Ok(None);
        }
        let offset = |index: i64| T::offset_of(self.heap, self.id, index as usize);
        Ok(Some(Window { bytes: offset(start)?..offset(end)?, chars: (end - start) as usize }))
    }
}

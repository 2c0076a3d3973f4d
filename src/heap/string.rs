//! Strings: UTF-8, with constant-time indexing and linear-time `+=`.
//!
//! A long string is a prefix of a shared text. Adding to the string that reaches the text's end appends in
//! place, which the shorter strings cannot see. That needs no reference counts. A slice that is most of an ASCII
//! text shares it too.

use std::cell::Cell;
use std::ops::Range;

use compact_str::CompactString;

use super::arena::Holding;
use super::{Heap, Id, Val};
use crate::buffer::{Buffer, Text, block_bytes, weighs};
use crate::fault::Result;
use crate::meter::Meter;
use crate::num::hash::mix;
use crate::text::Packed;

/// The most bytes that a string keeps to itself.
const SHORT_BYTES: usize = 64;
/// The most bytes that need no block of their own, on a 64-bit platform.
const INLINE_BYTES: usize = 24;
/// Characters between two signposts.
const STRIDE: usize = 32;
/// No text is so long that its length needs this bit.
const REUSED: u32 = 1 << 31;

#[derive(Debug, Default)]
pub(crate) struct Str {
    storage: Storage,
    /// Its length, and [`REUSED`].
    chars: u32,
    /// Zero until it is needed.
    hash: Cell<u32>,
}

#[derive(Debug)]
enum Storage {
    Short(CompactString),
    Prefix {
        of: Id<LongText>,
        bytes: u32,
    },
    /// ASCII, and at least half of the text when it was made.
    Part {
        of: Id<LongText>,
        start: u32,
        end: u32,
    },
}

impl Storage {
    /// The text that it shares, and where in that it starts.
    fn shared(&self) -> Option<(Id<LongText>, u32)> {
        match *self {
            Storage::Short(_) => None,
            Storage::Prefix { of, .. } => Some((of, 0)),
            Storage::Part { of, start, .. } => Some((of, start)),
        }
    }
}

impl Default for Storage {
    fn default() -> Self {
        Storage::Short(CompactString::default())
    }
}

#[derive(Debug, Default)]
pub(crate) struct LongText {
    text: Text,
    /// The offset of every `STRIDE`th character. Empty while the text is ASCII.
    signposts: Buffer<u32>,
    /// During a collection, the length of the longest reachable prefix.
    reachable: u32,
}

weighs!(Str = 32, LongText = 56);

impl Str {
    /// Zero if nothing has needed it.
    #[inline(always)]
    pub(super) fn known_hash(&self) -> u32 {
        self.hash.get()
    }
}

impl LongText {
    /// Adds signposts for the characters past the last one.
    fn post_signs(&mut self, meter: &Meter, chars: usize) -> Result<()> {
        if chars == self.text.len() {
            return Ok(());
        }
        let missing = chars.div_ceil(STRIDE) - self.signposts.len();
        self.signposts.make_room(meter, missing as u64)?;
        meter.charge((1 + missing as u64) * STRIDE as u64 / 2)?;
        let start = self.signposts.pop().unwrap_or(0);
        for (offset, _) in self.text[start as usize..].char_indices().step_by(STRIDE) {
            self.signposts.push(meter, start + offset as u32)?;
        }
        Ok(())
    }
}

/// Not keyed, so that runs repeat. Colliding keys only cost their author fuel: tables charge for each probe.
pub(crate) fn hash_bytes(meter: &Meter, bytes: &[u8]) -> Result<u32> {
    meter.charge_bytes(bytes.len() as u64)?;
    let (words, rest) = bytes.as_chunks::<8>();
    let last = rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
    let words = words.iter().map(|&word| u64::from_le_bytes(word)).chain([last]);
    Ok(((words.fold(bytes.len() as u64, mix) >> 32) as u32).max(1))
}

impl Heap {
    #[inline]
    pub fn hash_str(&self, id: Id<Str>) -> Result<u32> {
        let cached = &self[id].hash;
        if cached.get() == 0 {
            cached.set(hash_bytes(&self.meter, self.str(id).as_bytes())?);
        }
        Ok(cached.get())
    }

    #[inline(always)]
    pub fn str(&self, id: Id<Str>) -> &str {
        match &self[id].storage {
            Storage::Short(text) => text,
            Storage::Prefix { of, bytes } => &self[*of].text[..*bytes as usize],
            Storage::Part { of, start, end } => &self[*of].text[*start as usize..*end as usize],
        }
    }

    /// `len(string)`.
    #[inline]
    pub fn char_count(&self, id: Id<Str>) -> usize {
        (self[id].chars & !REUSED) as usize
    }

    #[inline]
    pub fn is_ascii(&self, id: Id<Str>) -> bool {
        self.char_count(id) == self.str(id).len()
    }

    /// The byte offset of a character, or the string's length for an index at or past its end.
    pub fn byte_offset(&self, id: Id<Str>, index: usize) -> Result<usize> {
        let text = self.str(id);
        self.charge_offset(id, index.min(text.len()));
        if index >= self.char_count(id) || self.is_ascii(id) {
            return Ok(if index >= self.char_count(id) { text.len() } else { index });
        }
        let (start, steps) = match self[id].storage {
            Storage::Short(_) | Storage::Part { .. } => (0, index),
            Storage::Prefix { of, .. } => (self[of].signposts[index / STRIDE] as usize, index % STRIDE),
        };
        self.meter.charge(1 + steps as u64 / 4)?;
        // `Chars` skips without decoding, which `CharIndices` does not.
        let mut rest = text[start..].chars();
        let found = rest.nth(steps).map_or(0, char::len_utf8);
        Ok(text.len() - rest.as_str().len() - found)
    }

    /// The index of the character that starts at a byte offset.
    pub fn char_index(&self, id: Id<Str>, offset: usize) -> Result<usize> {
        if self.is_ascii(id) {
            return Ok(offset);
        }
        self.meter.charge(16)?;
        let (passed, start) = match self[id].storage {
            Storage::Short(_) | Storage::Part { .. } => (0, 0),
            Storage::Prefix { of, .. } => {
                let signposts = &self[of].signposts;
                let nearest = signposts.partition_point(|&sign| sign as usize <= offset) - 1;
                (nearest * STRIDE, signposts[nearest] as usize)
            }
        };
        Ok(passed + self.str(id)[start..offset].chars().count())
    }

    pub fn new_str(&mut self, text: Text) -> Result<Val> {
        self.add_text(text).map(Val::Str)
    }

    pub fn str_of(&mut self, text: &str) -> Result<Val> {
        if text.len() <= SHORT_BYTES {
            self.add_copy(text).map(Val::Str)
        } else {
            self.new_str(Text::copied(&self.meter, text)?)
        }
    }

    /// `str(value)`, with no regard to `int_digits`.
    #[inline]
    pub fn str_of_int(&mut self, value: i64) -> Result<Val> {
        match u32::try_from(value) {
            Ok(digit @ 0..10) => self.new_char((b'0' + digit as u8).into()),
            Ok(common @ ..1000) => self.packed_str(Packed::of_number(common, 0)),
            _ => self.str_of(itoa::Buffer::new().format(value)),
        }
    }

    /// For a text of at most [`SHORT_BYTES`]. It is written in its slot, as moving it there would stall the processor.
    #[inline(always)]
    pub(super) fn add_copy(&mut self, text: &str) -> Result<Id<Str>> {
        if text.len() > INLINE_BYTES || !text.is_ascii() {
            return self.add_short(text.into());
        }
        let id = self.add_inline(Str { chars: text.len() as u32, ..Str::default() })?;
        if let Storage::Short(empty) = &mut self.arenas.strs[id].storage {
            empty.push_str(text);
        }
        Ok(id)
    }

    pub(super) fn note_reuse(&mut self, id: Id<Str>) {
        self[id].chars |= REUSED;
    }

    /// Whether one object stands for strings that were made apart.
    pub fn is_reused(&self, id: Id<Str>) -> bool {
        self[id].chars & REUSED != 0
    }

    /// Its bytes are few enough to be paid for just after they are copied.
    #[inline]
    fn add_short(&mut self, text: CompactString) -> Result<Id<Str>> {
        if text.len() > INLINE_BYTES {
            self.meter.reserve(short_bytes(&text))?;
            self.meter.charge(4)?;
        }
        let chars = if text.is_ascii() { text.len() } else { text.chars().count() } as u32;
        self.add(Str { storage: Storage::Short(text), chars, hash: Cell::new(0) })
    }

    pub fn add_text(&mut self, text: Text) -> Result<Id<Str>> {
        if text.len() <= SHORT_BYTES {
            let short = CompactString::new(&*text);
            text.discard(&self.meter);
            return self.add_short(short);
        }
        self.meter.charge(text.len() as u64 / 64)?;
        let chars = if text.is_ascii() { text.len() } else { text.chars().count() };
        self.add_long(text, chars)
    }

    fn add_long(&mut self, text: Text, chars: usize) -> Result<Id<Str>> {
        let bytes = text.len();
        let mut long = LongText { text, ..LongText::default() };
        long.post_signs(&self.meter, chars)?;
        let storage = Storage::Prefix { of: self.add(long)?, bytes: bytes as u32 };
        self.add(Str { storage, chars: chars as u32, hash: Cell::new(0) })
    }

    /// The string of the ASCII character at a byte offset, if it has been made before.
    #[inline]
    pub fn known_char(&self, id: Id<Str>, offset: usize) -> Option<Id<Str>> {
        self.characters.get(usize::from(*self.str(id).as_bytes().get(offset)?))?.as_str()
    }

    /// `string[index]`, if the string is ASCII and that character's string has been made before.
    #[inline]
    pub fn known_char_at(&self, id: Id<Str>, index: i64) -> Option<Id<Str>> {
        let text = self.str(id).as_bytes();
        let index = usize::try_from(if index < 0 { index + text.len() as i64 } else { index }).ok()?;
        let byte = *text.get(index).filter(|_| text.len() == self.char_count(id))?;
        self.charge_offset(id, index);
        self.characters.get(usize::from(byte))?.as_str()
    }

    /// The string of one character.
    #[inline]
    pub fn new_char(&mut self, c: char) -> Result<Val> {
        if let Some(&known @ Val::Str(_)) = self.characters.get(c as usize) {
            return Ok(known);
        }
        if c.is_ascii() && self.characters.is_empty() {
            self.characters = Buffer::filled(&self.meter, Val::Unbound, 128)?;
        }
        let made = self.str_of(c.encode_utf8(&mut [0; 4]))?;
        if let Some(place) = self.characters.get_mut(c as usize) {
            *place = made;
        }
        Ok(made)
    }

    /// The part of a string between two byte offsets, which must be on character boundaries.
    pub fn substring(&mut self, id: Id<Str>, bytes: Range<usize>) -> Result<Val> {
        let whole = self.str(id);
        match &whole[bytes.clone()] {
            part if part.len() == whole.len() => Ok(Val::Str(id)),
            part if part.len() == 1 => self.new_char(part.as_bytes()[0].into()),
            part if let Some(packed) = Packed::of(part) => self.packed_str(packed),
            part if part.len() <= SHORT_BYTES => self.add_short(part.into()).map(Val::Str),
            part if self.is_ascii(id)
                && let Some((of, offset)) = self[id].storage.shared()
                && part.len() >= self[of].text.len() / 2 =>
            {
                let storage =
                    Storage::Part { of, start: offset + bytes.start as u32, end: offset + bytes.end as u32 };
                self.add(Str { storage, chars: bytes.len() as u32, hash: Cell::new(0) }).map(Val::Str)
            }
            part if self.is_ascii(id) => {
                self.add_long(Text::copied(&self.meter, part)?, part.len()).map(Val::Str)
            }
            part => self.new_str(Text::copied(&self.meter, part)?),
        }
    }

    /// `left + right`.
    pub fn concatenate(&mut self, left: Id<Str>, right: Id<Str>) -> Result<Val> {
        let (head, tail) = (self.str(left), self.str(right));
        if head.is_empty() || tail.is_empty() {
            return Ok(Val::Str(if head.is_empty() { right } else { left }));
        }
        if let Some(joined) = Packed::of(head).and_then(|head| head.then(Packed::of(tail)?)) {
            return self.packed_str(joined);
        } else if head.len() + tail.len() <= INLINE_BYTES {
            return self.add_short([head, tail].into_iter().collect()).map(Val::Str);
        }
        if let Storage::Prefix { of, bytes } = self[left].storage
            && self[of].text.len() == bytes as usize
            && self[right].storage.shared().is_none_or(|(other, _)| other != of)
        {
            let chars = (self.char_count(left) + self.char_count(right)) as u32;
            let mut long = std::mem::take(&mut self[of]);
            let appended = long.text.push_str(&self.meter, self.str(right));
            let posted = appended.and_then(|()| long.post_signs(&self.meter, chars as usize));
            let bytes = long.text.len() as u32;
            self[of] = long;
            posted?;
            return self
                .add(Str { storage: Storage::Prefix { of, bytes }, chars, hash: Cell::new(0) })
                .map(Val::Str);
        }
        let mut joined = Text::with_capacity(&self.meter, head.len() as u64 + tail.len() as u64)?;
        joined.push_str(&self.meter, head)?;
        joined.push_str(&self.meter, tail)?;
        self.new_str(joined)
    }

    /// Keeps as much of a shared text as this string needs.
    pub(super) fn trace_str(&mut self, id: Id<Str>) {
        if let Storage::Prefix { of, bytes } | Storage::Part { of, end: bytes, .. } = self[id].storage {
            self.arenas.long_texts.mark(of);
            self[of].reachable = self[of].reachable.max(bytes);
        }
    }
}

fn short_bytes(text: &str) -> u64 {
    if text.len() <= INLINE_BYTES { 0 } else { block_bytes(text.len().max(32) as u64, 1) }
}

impl Holding for Str {
    fn bytes(&self) -> u64 {
        match &self.storage {
            Storage::Short(text) => short_bytes(text),
            Storage::Prefix { .. } | Storage::Part { .. } => 0,
        }
    }
}

impl Holding for LongText {
    fn bytes(&self) -> u64 {
        self.text.bytes() + self.signposts.bytes()
    }

    fn shrink(&mut self) {
        let reachable = std::mem::take(&mut self.reachable);
        self.text.trim_to(reachable as usize);
        self.signposts.truncate(self.signposts.partition_point(|&sign| sign < reachable));
        self.signposts.trim();
    }

    fn relocate(&mut self) {
        self.text.move_block();
        self.signposts.relocate();
    }
}

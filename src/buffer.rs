//! Vectors and strings that pay before they grow. Heap objects are made only from these.

use std::ops::{Deref, DerefMut, Range};

use crate::fault::Result;
use crate::meter::Meter;

/// What the allocator keeps beside each block.
const BLOCK_OVERHEAD: u64 = 16;

/// The size that an item counts for on every platform: no less than its size on a 64-bit one.
pub(crate) trait Weighed {
    const BYTES: u64;
}

/// Implements [`Weighed`], and checks the claim at compile time.
macro_rules! weighs {
    ($($type:ty = $bytes:expr),* $(,)?) => {$(
        impl $crate::buffer::Weighed for $type {
            const BYTES: u64 = $bytes;
        }
        const _: () = assert!(size_of::<$type>() <= $bytes);
    )*};
}
pub(crate) use weighs;

weighs!(u8 = 1, u32 = 4, char = 4, i64 = 8, f64 = 8, Range<usize> = 16);

/// The logical size of a block with room for `capacity` items.
pub(crate) fn block_bytes(capacity: u64, unit: u64) -> u64 {
    if capacity == 0 { 0 } else { capacity.saturating_mul(unit).saturating_add(BLOCK_OVERHEAD) }
}

/// Reserves so that a block of `capacity` items can hold `needed`, and returns the new capacity.
fn grow(meter: &Meter, capacity: usize, needed: u64, unit: u64) -> Result<usize> {
    if capacity == 0 {
        meter.reserve(BLOCK_OVERHEAD)?;
    }
    Ok(meter.reserve_growth(capacity as u64, needed, unit)? as usize)
}

/// A metered `Vec`.
#[derive(Debug)]
pub(crate) struct Buffer<T>(Vec<T>);

impl<T> Default for Buffer<T> {
    fn default() -> Self {
        Buffer(Vec::new())
    }
}

impl<T: Weighed> Buffer<T> {
    pub fn with_capacity(meter: &Meter, capacity: u64) -> Result<Self> {
        meter.reserve(block_bytes(capacity, T::BYTES))?;
        Ok(Buffer(Vec::with_capacity(capacity as usize)))
    }

    /// A buffer whose first block is part of the fixed cost of a run. Only its growth is charged.
    pub fn prepaid(capacity: usize) -> Self {
        Buffer(Vec::with_capacity(capacity))
    }

    /// Makes sure that `extra` more items fit.
    #[inline]
    pub fn make_room(&mut self, meter: &Meter, extra: u64) -> Result<()> {
        if extra > (self.0.capacity() - self.0.len()) as u64 {
            let needed = extra.saturating_add(self.0.len() as u64);
            let capacity = grow(meter, self.0.capacity(), needed, T::BYTES)?;
            self.0.reserve_exact(capacity - self.0.len());
        }
        Ok(())
    }

    /// Charges memory, but no fuel: the caller pays for making each item.
    #[inline]
    pub fn push(&mut self, meter: &Meter, item: T) -> Result<()> {
        self.make_room(meter, 1)?;
        self.0.push(item);
        Ok(())
    }

    #[inline]
    pub fn push_if_room(&mut self, item: T) -> bool {
        let has_room = self.0.len() < self.0.capacity();
        if has_room {
            self.0.push(item);
        }
        has_room
    }

    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        self.0.pop()
    }

    pub fn truncate(&mut self, len: usize) {
        self.0.truncate(len);
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn retain(&mut self, keep: impl FnMut(&T) -> bool) {
        self.0.retain(keep);
    }

    /// Frees the block now, instead of leaving its charge to the collector.
    pub fn discard(self, meter: &Meter) {
        meter.release(self.bytes());
    }

    /// Gives up spare room, once most of it is spare. A block stays, which tells a sort that its list was used.
    pub fn trim(&mut self) {
        if self.0.len() < self.0.capacity() / 4 {
            self.0.shrink_to((self.0.len() * 2).max(1));
        }
    }

    /// Moves the items to a new block of the same size.
    pub fn move_block(&mut self) {
        let mut moved = Vec::with_capacity(self.0.capacity());
        moved.append(&mut self.0);
        self.0 = moved;
    }

    /// How many more items fit without growing.
    pub fn room(&self) -> usize {
        self.0.capacity() - self.0.len()
    }

    pub fn capacity(&self) -> usize {
        self.0.capacity()
    }

    pub fn bytes(&self) -> u64 {
        block_bytes(self.0.capacity() as u64, T::BYTES)
    }
}

impl<T: Weighed + Copy> Buffer<T> {
    pub fn copied(meter: &Meter, items: &[T]) -> Result<Self> {
        let mut buffer = Buffer::with_capacity(meter, items.len() as u64)?;
        buffer.extend(meter, items)?;
        Ok(buffer)
    }

    pub fn filled(meter: &Meter, item: T, len: u64) -> Result<Self> {
        let mut buffer = Buffer::with_capacity(meter, len)?;
        buffer.push_repeated(meter, item, len)?;
        Ok(buffer)
    }

    /// `items`, `times` over.
    pub fn repeated(meter: &Meter, items: &[T], times: u64) -> Result<Self> {
        let len = (items.len() as u64).saturating_mul(times);
        meter.reserve(block_bytes(len, T::BYTES))?;
        meter.charge_bytes(len * T::BYTES)?;
        Ok(Buffer(if len == 0 { Vec::new() } else { items.repeat(times as usize) }))
    }

    pub fn extend(&mut self, meter: &Meter, items: &[T]) -> Result<()> {
        self.make_room(meter, items.len() as u64)?;
        meter.charge_bytes(items.len() as u64 * T::BYTES)?;
        self.0.extend_from_slice(items);
        Ok(())
    }

    pub fn push_repeated(&mut self, meter: &Meter, item: T, count: u64) -> Result<()> {
        self.make_room(meter, count)?;
        meter.charge_bytes(count * T::BYTES)?;
        self.0.resize(self.0.len() + count as usize, item);
        Ok(())
    }

    /// Replaces the items in `range`, which must be in bounds.
    pub fn splice(&mut self, meter: &Meter, range: Range<usize>, items: &[T]) -> Result<()> {
        self.make_room(meter, items.len().saturating_sub(range.len()) as u64)?;
        // Moving items inside a block touches no new pages, so it is several times as fast as copying out.
        let moved = if items.len() == range.len() { 0 } else { (self.0.len() - range.end) / 8 };
        meter.charge_bytes((moved + items.len()) as u64 * T::BYTES)?;
        self.0.splice(range, items.iter().copied());
        Ok(())
    }
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

/// A metered `String`.
#[derive(Debug, Default)]
pub(crate) struct Text(String);

impl Text {
    pub fn with_capacity(meter: &Meter, bytes: u64) -> Result<Self> {
        meter.reserve(block_bytes(bytes, 1))?;
        Ok(Text(String::with_capacity(bytes as usize)))
    }

    pub fn copied(meter: &Meter, text: &str) -> Result<Self> {
        let mut copy = Text::with_capacity(meter, text.len() as u64)?;
        copy.push_str(meter, text)?;
        Ok(copy)
    }

    /// `text`, `times` over.
    pub fn repeated(meter: &Meter, text: &str, times: u64) -> Result<Self> {
        let len = (text.len() as u64).saturating_mul(times);
        meter.reserve(block_bytes(len, 1))?;
        meter.charge_bytes(len)?;
        Ok(Text(if len == 0 { String::new() } else { text.repeat(times as usize) }))
    }

    /// Makes sure that `extra` more bytes fit.
    #[inline]
    pub fn make_room(&mut self, meter: &Meter, extra: u64) -> Result<()> {
        if extra > (self.0.capacity() - self.0.len()) as u64 {
            let needed = extra.saturating_add(self.0.len() as u64).max(16);
            let capacity = grow(meter, self.0.capacity(), needed, 1)?;
            self.0.reserve_exact(capacity - self.0.len());
        }
        Ok(())
    }

    /// Pays for `at_most` bytes, then lets `write` append no more than that.
    #[inline]
    pub fn append(&mut self, meter: &Meter, at_most: u64, write: impl FnOnce(&mut String)) -> Result<()> {
        self.make_room(meter, at_most)?;
        meter.charge_bytes(at_most)?;
        let before = self.0.len();
        write(&mut self.0);
        debug_assert!((self.0.len() - before) as u64 <= at_most, "wrote more than was reserved");
        Ok(())
    }

    #[inline]
    pub fn push_str(&mut self, meter: &Meter, text: &str) -> Result<()> {
        self.append(meter, text.len() as u64, |out| out.push_str(text))
    }

    #[inline]
    pub fn push(&mut self, meter: &Meter, c: char) -> Result<()> {
        self.append(meter, c.len_utf8() as u64, |out| out.push(c))
    }

    pub fn push_repeated(&mut self, meter: &Meter, c: char, count: u64) -> Result<()> {
        let bytes = count.saturating_mul(c.len_utf8() as u64);
        self.make_room(meter, bytes)?;
        meter.charge(count / 4)?;
        self.append(meter, bytes, |out| out.extend(std::iter::repeat_n(c, count as usize)))
    }

    /// Shortens the text to `len` bytes, which must end a character, and frees most of the spare room.
    pub fn trim_to(&mut self, len: usize) {
        self.0.truncate(len);
        self.0.shrink_to(len + len / 2 + 4);
    }

    /// Frees the block now, instead of leaving its charge to the collector.
    pub fn discard(self, meter: &Meter) {
        meter.release(self.bytes());
    }

    pub fn bytes(&self) -> u64 {
        block_bytes(self.0.capacity() as u64, 1)
    }

    /// Moves the text to a new block of the same size.
    pub fn move_block(&mut self) {
        let mut moved = String::with_capacity(self.0.capacity());
        moved.push_str(&self.0);
        self.0 = moved;
    }

    pub fn into_string(self) -> String {
        self.0
    }
}

impl Deref for Text {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.0
    }
}

impl DerefMut for Text {
    #[inline]
    fn deref_mut(&mut self) -> &mut str {
        &mut self.0
    }
}

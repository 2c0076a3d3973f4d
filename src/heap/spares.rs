//! The blocks of short lists, tuples and dicts that have died, kept to spare the allocator.
//!
//! A spare block is free memory, as it would be in the allocator, and is charged again when it is used.

use super::dict::SMALL_ENTRIES;
use super::{Dict, Entry, Heap, Id, Seq, Val};
use crate::buffer::Buffer;
use crate::fault::Result;
use crate::meter::roomy_capacity;

const MAX_ITEMS: usize = 16;
/// About what dies between two collections of a small heap.
const MAX_BYTES: u64 = 384 << 10;

#[derive(Default)]
pub(super) struct Spares {
    /// By capacity. Empty until the first collection.
    blocks: Vec<Vec<Seq>>,
    entries: Vec<Buffer<Entry>>,
    bytes: u64,
    /// A bit for each capacity that has been asked for since the last collection. Only those are kept.
    asked: u32,
    were_entries_asked: bool,
}

impl Spares {
    pub fn keep<'a>(&mut self, dead: impl Iterator<Item = &'a mut Seq>) {
        let asked = std::mem::take(&mut self.asked);
        self.blocks.resize_with(MAX_ITEMS + 1, Vec::new);
        self.blocks.iter_mut().for_each(Vec::clear);
        self.bytes = 0;
        dead.filter(|block| {
            (1..=MAX_ITEMS).contains(&block.capacity()) && asked >> block.capacity() & 1 == 1
        })
        .for_each(|block| self.give(std::mem::take(block)));
    }

    /// Comes after [`Spares::keep`].
    pub fn keep_entries<'a>(&mut self, dead: impl Iterator<Item = &'a mut Dict>) {
        self.entries.clear();
        if !std::mem::take(&mut self.were_entries_asked) {
            return;
        }
        for dict in dead.filter(|dict| dict.entries.capacity() == SMALL_ENTRIES) {
            if self.bytes < MAX_BYTES {
                self.bytes += dict.entries.bytes();
                self.entries.push(std::mem::take(&mut dict.entries));
            }
        }
    }

    #[inline]
    fn give(&mut self, mut block: Seq) {
        if let (Some(blocks), true) = (self.blocks.get_mut(block.capacity()), self.bytes < MAX_BYTES) {
            self.bytes += block.bytes();
            block.clear();
            blocks.push(block);
        }
    }
}

impl Heap {
    /// Room for exactly this many items.
    #[inline(always)]
    pub fn new_seq(&mut self, capacity: usize) -> Result<Seq> {
        self.spares.asked |= 1 << capacity.min(MAX_ITEMS + 1);
        let Some(block) = self.spares.blocks.get_mut(capacity).and_then(Vec::pop) else {
            return Seq::with_capacity(&self.meter, capacity as u64);
        };
        self.spares.bytes -= block.bytes();
        self.meter.reserve(block.bytes()).map(|()| block)
    }

    /// Room for the entries of a small dict.
    #[inline(always)]
    pub(super) fn new_entries(&mut self) -> Result<Buffer<Entry>> {
        self.spares.were_entries_asked = true;
        let Some(mut block) = self.spares.entries.pop() else {
            return Buffer::with_capacity(&self.meter, SMALL_ENTRIES as u64);
        };
        block.clear();
        self.spares.bytes -= block.bytes();
        self.meter.reserve(block.bytes()).map(|()| block)
    }

    /// Frees a block that no object holds.
    #[inline]
    pub fn discard_seq(&mut self, block: Seq) {
        if block.capacity() > 0 {
            self.meter.release(block.bytes());
            self.spares.give(block);
        }
    }

    /// The items of a new list or tuple.
    #[inline(never)]
    pub fn add_seq_of(&mut self, items: &[Val]) -> Result<Id<Seq>> {
        self.add_seq_inline(items)
    }

    #[inline(always)]
    pub fn add_seq_inline(&mut self, items: &[Val]) -> Result<Id<Seq>> {
        let mut seq = self.new_seq(items.len())?;
        if items.len() > 4 {
            seq.extend(&self.meter, items)?;
        } else {
            items.iter().for_each(|&item| _ = seq.push_if_room(item));
        }
        self.add_inline(seq)
    }

    #[inline(never)]
    pub(super) fn grow_and_append(&mut self, list: Id<Seq>, item: Val) -> Result<()> {
        let capacity = roomy_capacity(self[list].len() as u64) as usize;
        if capacity <= MAX_ITEMS {
            let mut larger = self.new_seq(capacity)?;
            larger.extend(&self.meter, &self[list])?;
            let outgrown = std::mem::replace(&mut self[list], larger);
            self.discard_seq(outgrown);
        }
        let (items, meter) = self.edit(list);
        items.push(meter, item)
    }
}

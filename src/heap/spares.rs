//! The blocks of short lists and tuples that have died, kept to spare the allocator.
//!
//! A spare block is free memory, as it would be in the allocator, and is charged again when it is used.

use super::{Heap, Id, Seq, Val};
use crate::fault::Result;

const MAX_ITEMS: usize = 16;
/// About what dies between two collections of a small heap.
const MAX_BYTES: u64 = 384 << 10;

#[derive(Default)]
pub(super) struct Spares {
    /// By capacity. Empty until the first collection.
    blocks: Vec<Vec<Seq>>,
    bytes: u64,
    /// A bit for each capacity that has been asked for since the last collection. Only those are kept.
    asked: u32,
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
        let mut seq = self.new_seq(items.len())?;
        if items.len() > 4 {
            seq.extend(&self.meter, items)?;
        } else {
            items.iter().for_each(|item| _ = seq.push_if_room(item.copied()));
        }
        self.add_inline(seq)
    }

    #[inline(never)]
    pub(super) fn grow_and_append(&mut self, list: Id<Seq>, item: Val) -> Result<()> {
        let capacity = self[list].len() + self[list].len() / 2 + 4;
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

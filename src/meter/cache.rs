//! A stand-in for the processor's cache, so that waiting for memory has a price.
//!
//! Following `node = node[0]` through a shuffled heap takes a hundred times as long as the same instruction on a
//! small one. Pricing every read for that would starve ordinary programs, so the meter remembers which places
//! were read lately and charges only for the others. Places are numbers, never addresses, so runs repeat.

use std::cell::{Cell, OnceCell};

/// Blocks remembered. At about 64 bytes a place they make 512 KiB.
const BLOCKS: usize = 1024;
/// Places in a block. After the first, the others are on their way already.
const PLACES: u64 = 8;

/// What a read finds.
pub(super) enum Distance {
    Cached,
    Near,
    Far,
}

#[derive(Default)]
pub(super) struct Cache {
    /// Each is a block's name, with a low bit for each of its places that has been read.
    blocks: OnceCell<Box<[Cell<u64>; BLOCKS]>>,
    latest: Cell<Option<(u64, u64)>>,
}

impl Cache {
    /// Whether the read before was of the same place, which a loop over a list makes the usual case.
    #[inline]
    pub fn is_repeat(&self, array: u64, place: u64) -> bool {
        self.latest.replace(Some((array, place))) == Some((array, place))
    }

    /// Notes a read of `place`, in the array that `array` names.
    #[inline]
    pub fn read(&self, array: u64, place: u64) -> Distance {
        let blocks = self.blocks.get_or_init(empty_blocks);
        // Arrays start far apart, and the blocks of one array follow each other.
        let block = (array.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 16) + place / PLACES;
        let (entry, bit) = (&blocks[block as usize % BLOCKS], 1 << (place % PLACES));
        if entry.get() >> PLACES != block {
            entry.set(block << PLACES | bit);
            Distance::Far
        } else if entry.replace(entry.get() | bit) & bit == 0 {
            Distance::Near
        } else {
            Distance::Cached
        }
    }
}

#[cold]
fn empty_blocks() -> Box<[Cell<u64>; BLOCKS]> {
    Box::new([const { Cell::new(0) }; BLOCKS])
}

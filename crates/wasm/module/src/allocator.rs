//! The standard allocator, but a large buffer grows where it is.
//!
//! The standard one extends a block only into memory that it already has, and otherwise copies it. WebAssembly never
//! gives memory back, so a buffer that doubles would leave each of its earlier copies resident.

use std::alloc::{GlobalAlloc, Layout, System};
use std::hint::black_box;

const LARGE_BYTES: usize = 4 << 20;

pub struct GrowingInPlace;

// SAFETY: every call goes to `System` with its own arguments.
unsafe impl GlobalAlloc for GrowingInPlace {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        if new_size >= LARGE_BYTES && new_size > layout.size() {
            // Taking a block and freeing it leaves that much room, and touches none of its pages.
            let mut spare = Vec::<u8>::new();
            _ = spare.try_reserve_exact(new_size);
            black_box(&mut spare);
        }
        unsafe { System.realloc(block, layout, new_size) }
    }
}

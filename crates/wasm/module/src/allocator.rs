//! The standard allocator, with two changes for a memory that never shrinks and is slow to grow.

use std::alloc::{GlobalAlloc, Layout, System};
use std::arch::wasm32::memory_size;
use std::hint::black_box;

const LARGE_BYTES: usize = 4 << 20;
const PAGE_BYTES: usize = 1 << 16;

pub struct Roomy;

/// Taking a block and freeing it leaves that much room, and touches none of its pages.
fn make_room(bytes: usize) {
    if let Ok(layout) = Layout::array::<u8>(bytes) {
        // SAFETY: no caller asks for zero bytes, and the block is freed with its own layout.
        unsafe {
            let block = black_box(System.alloc(layout));
            if !block.is_null() {
                System.dealloc(block, layout);
            }
        }
    }
}

// SAFETY: every call goes to `System` with its own arguments.
unsafe impl GlobalAlloc for Roomy {
    /// `System` grows the memory a page at a time, and V8 may collect garbage at each.
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let pages = memory_size(0);
        let block = unsafe { System.alloc(layout) };
        if memory_size(0) > pages {
            make_room((pages * (PAGE_BYTES / 8)).min(LARGE_BYTES));
        }
        block
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }

    /// `System` extends a block only into memory that it has, so a buffer that doubles would leave each copy resident.
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        if new_size >= LARGE_BYTES && new_size > layout.size() {
            make_room(new_size);
        }
        unsafe { System.realloc(block, layout, new_size) }
    }
}

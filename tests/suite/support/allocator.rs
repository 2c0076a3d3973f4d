//! Counts what each thread really allocates.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

#[derive(Clone, Copy, Debug)]
pub struct Allocation {
    held: i64,
    /// The most bytes held at one time.
    pub peak: u64,
    /// All the bytes asked for, which is a lower bound on work.
    pub total: u64,
}

const NOTHING: Allocation = Allocation { held: 0, peak: 0, total: 0 };

thread_local! {
    static COUNT: Cell<Allocation> = const { Cell::new(NOTHING) };
}

/// What `work` allocates on this thread. Measurements do not nest.
pub fn measure<T>(work: impl FnOnce() -> T) -> (T, Allocation) {
    COUNT.set(NOTHING);
    let result = work();
    (result, COUNT.get())
}

fn record(before: usize, after: usize) {
    let Allocation { held, peak, total } = COUNT.get();
    let held = held + after as i64 - before as i64;
    let total = total + after.saturating_sub(before) as u64;
    COUNT.set(Allocation { held, peak: peak.max(held.max(0) as u64), total });
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: each call goes unchanged to `System`, and counting allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        record(0, layout.size());
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        record(layout.size(), 0);
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        record(layout.size(), size);
        unsafe { System.realloc(block, layout, size) }
    }
}

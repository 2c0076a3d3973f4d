//! What the tests share with the fuzz targets.

pub mod allocator;
pub mod dates;
pub mod invariants;
pub mod numerals;
pub mod programs;
pub mod text_formats;

use std::{panic, thread};

/// The smallest stack that an optimised build promises to run on.
pub const SMALL_STACK: usize = 256 << 10;

pub fn on_stack<T: Send>(bytes: usize, work: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(bytes).spawn_scoped(scope, work).unwrap();
        worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
    })
}

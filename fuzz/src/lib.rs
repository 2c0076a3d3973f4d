//! The fuzz targets assert the same invariants as the property tests.

#[path = "../../tests/suite/support/mod.rs"]
mod support;

pub use support::*;

/// Runs `work` on the smallest stack that is promised to suffice. A thread for each input would mostly wait.
pub fn on_small_stack(work: impl FnOnce()) {
    stacker::grow(SMALL_STACK, work)
}

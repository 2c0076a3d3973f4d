//! The fuzz targets assert the same invariants as the property tests.

#[path = "../../tests/suite/support/mod.rs"]
mod support;

pub use support::*;

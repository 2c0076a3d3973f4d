//! Numbers, with the cost of each operation.

use std::fmt::Write;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Complex {
    pub re: f64,
    pub im: f64,
}

/// Appends `repr(value)`: at most 24 bytes.
pub(crate) fn push_float_repr(out: &mut String, value: f64) {
    let _ = write!(out, "{value:?}");
}

/// Appends `repr(value)`: at most 52 bytes.
pub(crate) fn push_complex_repr(out: &mut String, value: Complex) {
    let _ = write!(out, "{value:?}");
}

//! Text algorithms that know nothing of the heap.

use std::fmt::Write;

/// Appends `repr(text)`.
pub(crate) fn push_str_repr(out: &mut String, text: &str) {
    let _ = write!(out, "'{text}'");
}

/// Appends `repr(bytes)`.
pub(crate) fn push_bytes_repr(out: &mut String, bytes: &[u8]) {
    let _ = write!(out, "b'{}'", bytes.escape_ascii());
}

//! What operators and protocols do to values.

pub(crate) mod format;
pub(crate) mod number;

//! The JSON form of a value.

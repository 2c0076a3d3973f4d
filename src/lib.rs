//! Evaluates untrusted Python text without Python.

#![forbid(unsafe_code)]
#![warn(missing_docs)]
#![allow(dead_code, unused_imports)]

mod describe;
mod error;
mod fault;
mod front;
mod lang;
mod limits;
mod meter;
mod options;
mod profile;
mod span;

pub use describe::{describe, grammar};
pub use error::{Diagnostic, Error, ErrorKind};
pub use limits::{Limit, Limits};
pub use meter::{Cancel, Usage};
pub use options::Options;
pub use profile::Profile;

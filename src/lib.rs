//! Evaluates untrusted Python text without Python.
//!
//! A gate admits a subset of the language, chosen by a [`Profile`], and an interpreter evaluates it under
//! [`Limits`]. Every input gets CPython 3.13's result, a clear refusal, or a listed difference.
//!
//! Start with [`eval`] for literals and arithmetic, or with [`Program`] for inputs and the wider profiles.
//!
//! The Cargo features `script` (with `calc`) and `full` are on by default. With `default-features = false` this is
//! the `strict` evaluator alone, and asking for another profile is a `request` error.

#![forbid(unsafe_code)]
#![warn(missing_docs)]
// A narrower build leaves out the library's natives, and the linker then drops what only they call.
#![cfg_attr(not(feature = "full"), allow(dead_code, unused_imports, unused_macros))]

mod buffer;
mod call;
mod compile;
mod constants;
mod describe;
mod error;
mod fault;
mod front;
mod heap;
mod host;
mod lang;
mod library;
mod limits;
mod meter;
mod num;
mod ops;
mod options;
mod outcome;
mod profile;
mod program;
mod protocol;
mod registry;
mod session;
mod span;
mod text;
mod value;
mod vm;

pub use describe::{describe, grammar};
pub use error::{Diagnostic, Error, ErrorKind};
pub use host::{HostCall, HostFunction, HostReply};
pub use limits::{Limit, Limits};
pub use meter::{Cancel, Usage};
pub use num_bigint::BigInt;
pub use options::{Options, Reading};
pub use outcome::Outcome;
pub use profile::Profile;
pub use program::{Program, check, eval, literal_eval, parse_calls};
pub use protocol::{Request, Response};
pub use session::Session;
pub use value::{Container, Date, Inputs, Items, Time, TimeDelta, Value, ValueBuilder, View};

#[cfg(all(doctest, feature = "full"))]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/reference/limits.md")]
#[doc = include_str!("../docs/fuzzing.md")]
struct ManualExamples;

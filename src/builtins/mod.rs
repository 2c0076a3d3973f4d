//! Builtin functions, classes and methods.

mod args;
mod math;
mod numbers;
mod spelling;
mod text;

pub(crate) use args::{Args, Parameters, plural};
pub(crate) use spelling::unexpected_keyword;

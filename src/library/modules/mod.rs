//! The registry of modules. One whose name starts with `_` is for the compiler and the library's own sources.

mod array;
mod bisect;
mod collections;
mod csv;
pub(crate) mod datetime;
mod functools;
mod hashlib;
mod heapq;
mod holding;
pub(super) mod io;
mod itertools;
mod json;
mod operator;
mod re;
mod runtime;
mod string;
mod textwrap;
mod sys;
mod threading;
mod time;

use super::{builtins, math, syntax};
use crate::heap::Module;

pub(crate) static MODULES: &[&Module] = &[
    &builtins::MODULE,
    &math::MODULE,
    &runtime::MODULE,
    &syntax::MODULE,
    // Collections
    &array::MODULE,
    &bisect::MODULE,
    &collections::MODULE,
    &functools::MODULE,
    &functools::DECORATORS,
    &heapq::MODULE,
    &heapq::MERGE,
    &itertools::MODULE,
    &operator::MODULE,
    // Numbers

    // Text and data
    &hashlib::MODULE,
    &csv::MODULE,
    &csv::NATIVES,
    &csv::SNIFFER,
    &json::MODULE,
    &json::DECODER,
    &json::ENCODER,
    &json::NATIVES,
    &re::MODULE,
    &string::MODULE,
    &string::NATIVES,
    &textwrap::MODULE,
    &textwrap::NATIVES,
    // Time
    &datetime::MODULE,
    &time::MODULE,
    // Declarations

    // The process
    &io::MODULE,
    &sys::MODULE,
    &threading::MODULE,
];

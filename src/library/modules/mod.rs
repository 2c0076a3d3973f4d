//! The registry of modules. One whose name starts with `_` is for the compiler and the library's own sources.

mod runtime;

use super::{builtins, math, syntax};
use crate::heap::Module;

pub(crate) static MODULES: &[&Module] = &[
    &builtins::MODULE,
    &math::MODULE,
    &runtime::MODULE,
    &syntax::MODULE,
    // Collections

    // Numbers

    // Text and data

    // Time

    // Declarations

    // The process
];

//! The registry of modules. One whose name starts with `_` is for the compiler and the library's own sources.

mod abc;
mod array;
mod base64;
mod bisect;
mod boundary;
mod calendar;
mod cmath;
mod collections;
mod collections_abc;
mod copy;
mod csv;
mod dataclasses;
pub(crate) mod datetime;
mod decimal;
mod declarations;
mod enums;
mod fractions;
mod functools;
mod future;
mod hashlib;
mod heapq;
mod holding;
pub(super) mod io;
mod itertools;
mod json;
mod operator;
mod random;
mod re;
mod runtime;
mod statistics;
mod string;
mod sys;
mod textwrap;
mod threading;
mod time;
mod typing;

use super::{builtins, fields, math, syntax};
use crate::heap::Module;
pub(crate) use boundary::BOUNDARY;

pub(crate) static MODULES: &[&Module] = &[
    &builtins::MODULE,
    &math::MODULE,
    &fields::MODULE,
    &runtime::MODULE,
    &syntax::MODULE,
    // Collections
    &array::MODULE,
    &bisect::MODULE,
    &collections::MODULE,
    &collections::CHAIN_MAP,
    &collections::WRAPPERS,
    &functools::MODULE,
    &functools::DECORATORS,
    &heapq::MODULE,
    &heapq::MERGE,
    &itertools::MODULE,
    &operator::MODULE,
    // Numbers
    &cmath::MODULE,
    &decimal::MODULE,
    &decimal::HIDDEN,
    &fractions::MODULE,
    &random::MODULE,
    &random::HIDDEN,
    &statistics::MODULE,
    &statistics::EXACT,
    &statistics::KERNELS,
    &statistics::NORMAL,
    // Text and data
    &base64::MODULE,
    &base64::NATIVES,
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
    &calendar::MODULE,
    &datetime::MODULE,
    &time::MODULE,
    // Declarations
    &abc::MODULE,
    &abc::NATIVES,
    &collections_abc::MODULE,
    &collections_abc::INTERFACES,
    &collections_abc::MAPPINGS,
    &collections_abc::SEQUENCES,
    &collections_abc::SETS,
    &copy::MODULE,
    &dataclasses::MODULE,
    &dataclasses::CONVERT,
    &dataclasses::DECORATOR,
    &dataclasses::FIELDS,
    &dataclasses::METHODS,
    &dataclasses::PROXY,
    &dataclasses::layout::MODULE,
    &declarations::MODULE,
    &enums::MODULE,
    &enums::BASES,
    &enums::CHECKS,
    &enums::FLAGS,
    &enums::MEMBERS,
    &enums::METACLASS,
    &future::MODULE,
    &typing::MODULE,
    &typing::CLASSES,
    &typing::CONTAINERS,
    &typing::FORMS,
    &typing::HELPERS,
    &typing::PROTOCOLS,
    &typing::RECORDS,
    &typing::VARIABLES,
    // The process
    &io::MODULE,
    &sys::MODULE,
    &threading::MODULE,
];

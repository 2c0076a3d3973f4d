//! The builtin functions and classes, and the members of the core classes.

mod bytearray;
mod callables;
pub(super) mod classes;
#[cfg(feature = "full")]
mod console;
mod descriptors;
pub(super) mod dicts;
mod error_fields;
mod exceptions;
mod forward;
mod generators;
pub(super) mod generics;
mod inspect;
mod iterators;
mod lists;
pub(super) mod numbers;
mod object;
mod print;
pub(super) mod range;
mod reduce;
mod sets;
mod sorting;
mod sum;
pub(super) mod text;
pub(super) mod views;

use crate::heap::classes::*;
use crate::heap::{Module, NativeClass, Table};
use crate::lang::Exception;
pub(crate) use iterators::ITERATOR_MEMBERS;

pub(super) static MODULE: Module = Module {
    name: "_builtins",
    tables: &[
        bytearray::BUILTINS,
        descriptors::BUILTINS,
        dicts::BUILTINS,
        exceptions::BUILTINS,
        inspect::BUILTINS,
        iterators::BUILTINS,
        lists::BUILTINS,
        numbers::BUILTINS,
        object::BUILTINS,
        print::BUILTINS,
        #[cfg(feature = "full")]
        console::BUILTINS,
        range::BUILTINS,
        reduce::BUILTINS,
        sets::BUILTINS,
        sorting::BUILTINS,
        sum::BUILTINS,
        text::BUILTINS,
    ],
    ..Module::PLAIN
};

pub(crate) static CORE_MEMBERS: &[(&NativeClass, &[Table])] = &[
    (&STR, text::STR_MEMBERS),
    (&LIST, lists::LIST_MEMBERS),
    (&DICT, dicts::MEMBERS),
    (&SET, sets::SET_MEMBERS),
    (&TUPLE, lists::TUPLE_MEMBERS),
    (&INT, numbers::INT_MEMBERS),
    (&BOOL, numbers::BOOL_MEMBERS),
    (&FLOAT, numbers::FLOAT_MEMBERS),
    (&COMPLEX, numbers::COMPLEX_MEMBERS),
    (&BYTES, text::BYTES_MEMBERS),
    (&FROZENSET, sets::FROZENSET_MEMBERS),
    (&SLICE, lists::SLICE_MEMBERS),
    (&OBJECT, &[object::OBJECT_MEMBERS]),
    (&TYPE, &[object::TYPE_MEMBERS, generics::TYPE_MEMBERS]),
    (&NONE, object::NONE_MEMBERS),
    (&FUNCTION, &[callables::FUNCTION_MEMBERS]),
    (&METHOD, callables::METHOD_MEMBERS),
    (&BUILTIN_FUNCTION, callables::BUILTIN_MEMBERS),
    (&METHOD_DESCRIPTOR, &[callables::DESCRIPTOR_MEMBERS]),
    (&MODULE_CLASS, &[callables::MODULE_MEMBERS]),
    (&GENERATOR, &[generators::MEMBERS]),
    (&REVERSED, &[iterators::REVERSED_MEMBERS]),
    (exception(Exception::Root), exceptions::MEMBERS),
    (exception(Exception::KeyError), &[exceptions::KEY_MEMBERS]),
    (exception(Exception::AttributeError), &[exceptions::ATTRIBUTE_MEMBERS]),
    (exception(Exception::NameError), &[exceptions::NAME_MEMBERS]),
    (exception(Exception::StopIteration), &[exceptions::STOP_MEMBERS]),
    (exception(Exception::SystemExit), &[exceptions::EXIT_MEMBERS]),
    (exception(Exception::OsError), &[error_fields::OS_MEMBERS]),
    (exception(Exception::SyntaxError), &[error_fields::SYNTAX_MEMBERS]),
];

/// The classes that have no builtin name, and members that `calc` can use.
pub(crate) static NAMELESS_CLASSES: &[&NativeClass] = &[&views::KEYS, &views::ITEMS];

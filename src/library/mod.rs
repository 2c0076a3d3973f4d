//! All that a program can name: builtins and modules, each declared beside its code.

mod addable;
#[cfg(feature = "script")]
mod builtins;
#[cfg(feature = "script")]
mod fields;
#[cfg(feature = "script")]
mod math;
#[cfg(feature = "full")]
mod modules;
mod names;
#[cfg(feature = "full")]
mod syntax;

pub(crate) use addable::*;
#[cfg(feature = "script")]
pub(crate) use builtins::{CORE_MEMBERS, ITERATOR_MEMBERS, NAMELESS_CLASSES};
#[cfg(feature = "full")]
pub(crate) use modules::{BOUNDARY, MODULES};
pub(crate) use names::*;
#[cfg(not(feature = "script"))]
pub(crate) use nothing::*;

#[cfg(all(feature = "script", not(feature = "full")))]
pub(crate) static MODULES: &[&crate::heap::Module] = &[&builtins::MODULE, &math::MODULE, &fields::MODULE];

#[cfg(not(feature = "full"))]
pub(crate) static BOUNDARY: Option<crate::heap::Boundary> = None;

/// `strict` can name nothing.
#[cfg(not(feature = "script"))]
mod nothing {
    use crate::heap::{Module, NativeClass, Table};

    pub(crate) static MODULES: &[&Module] = &[];
    pub(crate) static CORE_MEMBERS: &[(&NativeClass, &[Table])] = &[];
    pub(crate) static ITERATOR_MEMBERS: Table = &[];
    pub(crate) static NAMELESS_CLASSES: &[&NativeClass] = &[];
}

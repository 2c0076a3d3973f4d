//! The language: the closed tree, and the tables of what each profile admits.

/// Declares an enum whose variants have Python names, and optionally one more column.
macro_rules! table {
    ($(#[$doc:meta])* $table:ident { $($variant:ident $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum $table { $($variant,)* }

        impl $table {
            pub const ALL: &[$table] = &[$($table::$variant,)*];

            pub const fn name(self) -> &'static str {
                match self { $($table::$variant => $name,)* }
            }

            #[allow(dead_code, reason = "not every table is searched")]
            pub fn named(name: &str) -> Option<Self> {
                match name { $($name => Some($table::$variant),)* _ => None }
            }
        }
    };
    ($(#[$doc:meta])* $table:ident, $column:ident: $type:ty { $($variant:ident $name:literal $cell:expr,)* }) => {
        table! { $(#[$doc])* $table { $($variant $name,)* } }

        impl $table {
            pub const fn $column(self) -> $type {
                match self { $($table::$variant => $cell,)* }
            }
        }
    };
}

pub(crate) mod bytecode;
mod exceptions;
pub(crate) mod features;
mod operators;
mod predefined;
pub(crate) mod quick;
mod quicken;
mod special;
pub(crate) mod tree;
pub(crate) mod unit;

pub(crate) use exceptions::Exception;
pub(crate) use features::*;
pub(crate) use operators::{BinaryOp, CompareOp, Conversion, UnaryOp};
pub(crate) use predefined::{MemberId, ModuleId, Predefined};
#[cfg(test)]
pub(crate) use special::PLAIN_DUNDERS;
pub(crate) use special::{Reach, Special, is_dunder, is_reachable};

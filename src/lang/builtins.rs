//! The names that a program can read without binding them.

use super::{Exception, MathMember, Type};
use crate::profile::Profile::{self, Calc, Script};

table! {
    /// The builtin functions. Builtin classes are in [`Type`].
    Builtin, profile: Profile {
        Abs "abs" Calc,
        All "all" Calc,
        Any "any" Calc,
        Bin "bin" Calc,
        Chr "chr" Calc,
        Divmod "divmod" Calc,
        Format "format" Calc,
        Hex "hex" Calc,
        Isinstance "isinstance" Calc,
        Iter "iter" Calc,
        Len "len" Calc,
        Max "max" Calc,
        Min "min" Calc,
        Next "next" Calc,
        Oct "oct" Calc,
        Ord "ord" Calc,
        Pow "pow" Calc,
        Print "print" Script,
        Repr "repr" Calc,
        Round "round" Calc,
        Sorted "sorted" Calc,
        Sum "sum" Calc,
    }
}

/// What a global name means while neither the program nor an input has bound it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Predefined {
    Function(Builtin),
    Type(Type),
    Exception(Exception),
    MathModule,
    Math(MathMember),
    /// A name that CPython predefines and this profile does not. Reading it is a refusal, not a `NameError`.
    Withheld,
}

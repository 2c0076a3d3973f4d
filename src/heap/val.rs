//! The run-time value.

use num_bigint::BigInt;

use super::{Bytes, Dict, Function, Id, Iter, Raised, Range, Seq, Set, Str};
use crate::buffer::weighs;
use crate::lang::{Builtin, Exception, MathFunction, Method, Type};
use crate::num::Complex;

/// It has no `PartialEq`, `Hash` or `Display` on purpose: those cost fuel, and live in `ops`.
#[derive(Clone, Copy, Debug, Default)]
// With a one-byte tag, the other 15 bytes are copied in overlapping pieces, and each piece stalls the processor.
#[repr(u64)]
pub(crate) enum Val {
    /// A variable with no value, or a vacant place in a table. A program never sees it.
    #[default]
    Unbound,
    None,
    Bool(bool),
    Int(i64),
    /// Make a computed one with `Heap::new_float`.
    Float(f64),
    /// Never a value that fits `Int`.
    BigInt(Id<BigInt>),
    Complex(Id<Complex>),
    Str(Id<Str>),
    Bytes(Id<Bytes>),
    List(Id<Seq>),
    Tuple(Id<Seq>),
    Dict(Id<Dict>),
    Set(Id<Set>),
    FrozenSet(Id<Set>),
    Range(Id<Range>),
    /// Start, stop and step.
    Slice(Id<Seq>),
    /// An object of its own, so that each view has an identity.
    View(View, Id<Id<Dict>>),
    Iterator(Id<Iter>),
    Exception(Id<Raised>),
    Function(Id<Function>),
    Builtin(Builtin),
    Math(MathFunction),
    /// `xs.count`, with a cell that holds the receiver.
    BoundMethod(Method, Id<Val>),
    /// `str.upper`.
    Descriptor(Type, Method),
    Type(Type),
    ExceptionClass(Exception),
    MathModule,
    /// A variable shared with a closure. A program never sees it.
    Cell(Id<Val>),
}

weighs!(Val = 16);

/// Which part of a dict a view or an iterator gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum View {
    Keys,
    Values,
    Items,
}

impl Val {
    /// The value of an int that fits 64 bits, or of a bool.
    #[inline]
    pub fn small_int(self) -> Option<i64> {
        match self {
            Val::Int(value) => Some(value),
            Val::Bool(value) => Some(value.into()),
            _ => None,
        }
    }

    pub fn is_int(self) -> bool {
        matches!(self, Val::Bool(_) | Val::Int(_) | Val::BigInt(_))
    }

    pub fn is_number(self) -> bool {
        self.is_int() || matches!(self, Val::Float(_) | Val::Complex(_))
    }

    #[inline]
    pub fn is_unbound(self) -> bool {
        matches!(self, Val::Unbound)
    }

    /// A length or a position as a Python int.
    pub fn count(count: usize) -> Val {
        Val::Int(count as i64)
    }

    /// Whether both are certainly one object, or are inline values with the same bits.
    #[inline]
    pub fn is_identical(self, other: Val) -> bool {
        match (self, other) {
            (Val::None, Val::None) | (Val::MathModule, Val::MathModule) => true,
            (Val::Bool(a), Val::Bool(b)) => a == b,
            (Val::Int(a), Val::Int(b)) => a == b,
            (Val::Float(a), Val::Float(b)) => a.to_bits() == b.to_bits(),
            (Val::BigInt(a), Val::BigInt(b)) => a == b,
            (Val::Complex(a), Val::Complex(b)) => a == b,
            (Val::Str(a), Val::Str(b)) => a == b,
            (Val::Bytes(a), Val::Bytes(b)) => a == b,
            (Val::List(a), Val::List(b))
            | (Val::Tuple(a), Val::Tuple(b))
            | (Val::Slice(a), Val::Slice(b)) => a == b,
            (Val::Dict(a), Val::Dict(b)) => a == b,
            (Val::View(_, a), Val::View(_, b)) => a == b,
            (Val::Set(a), Val::Set(b)) | (Val::FrozenSet(a), Val::FrozenSet(b)) => a == b,
            (Val::Range(a), Val::Range(b)) => a == b,
            (Val::Iterator(a), Val::Iterator(b)) => a == b,
            (Val::Exception(a), Val::Exception(b)) => a == b,
            (Val::Function(a), Val::Function(b)) => a == b,
            (Val::Builtin(a), Val::Builtin(b)) => a == b,
            (Val::Math(a), Val::Math(b)) => a == b,
            (Val::BoundMethod(_, a), Val::BoundMethod(_, b)) => a == b,
            (Val::Descriptor(a, first), Val::Descriptor(b, second)) => a == b && first == second,
            (Val::Type(a), Val::Type(b)) => a == b,
            (Val::ExceptionClass(a), Val::ExceptionClass(b)) => a == b,
            _ => false,
        }
    }
}

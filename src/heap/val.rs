//! The run-time value.

use num_bigint::BigInt;

use super::{
    Bound, Boxed, Bytes, Class, DefinedClass, Dict, Function, Generator, Id, Instance, Iter, Member, Module,
};
use super::{NativeClass, Raised, Seq, Set, Str};
use crate::buffer::weighs;
use crate::num::Complex;

/// It has no `PartialEq`, `Hash` or `Display` on purpose: those cost fuel, and live in `ops`.
#[derive(Clone, Copy, Default)]
// With a one-byte tag, the other 15 bytes are copied in overlapping pieces, and each piece stalls the processor.
#[repr(u64)]
pub(crate) enum Val {
    /// A variable with no value, or a vacant place in a table. A program never sees it.
    #[default]
    Unbound,
    None,
    NotImplemented,
    Ellipsis,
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
    /// Start, stop and step.
    Slice(Id<Seq>),
    Iterator(Id<Iter>),
    Generator(Id<Generator>),
    Exception(Id<Raised>),
    Function(Id<Function>),
    Bound(Id<Bound>),
    /// A builtin function, or a method as its class holds it.
    Native(&'static Member),
    NativeClass(&'static NativeClass),
    Module(&'static Module),
    Class(Id<DefinedClass>),
    Instance(Id<Instance>),
    /// A value of any other native class.
    Object(Id<Boxed>),
    /// A variable shared with a closure. A program never sees it.
    Cell(Id<Val>),
}

weighs!(Val = 16);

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

    /// Copies a number by the two parts that it was written in, as reading a fresh one whole stalls the processor.
    #[inline(always)]
    pub fn copy_to(&self, to: &mut Val) {
        // The rotations cost nothing. Without them, the compiler sees that the arms do the same and joins them.
        match *self {
            Val::Int(value) => *to = Val::Int(value.rotate_left(0)),
            Val::Float(value) => *to = Val::Float(f64::from_bits(value.to_bits().rotate_left(0))),
            other => *to = other,
        }
    }

    #[inline(always)]
    pub fn copied(&self) -> Val {
        let mut copy = Val::Unbound;
        self.copy_to(&mut copy);
        copy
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

    /// Whether only its class's special methods say how it behaves. Other values are handled inline.
    #[inline]
    pub fn has_protocol(self) -> bool {
        matches!(self, Val::Class(_) | Val::Instance(_) | Val::Object(_))
    }

    /// Whether this is a special method of a core class, which does what its operator does inline.
    #[inline]
    pub fn is_forward(self) -> bool {
        matches!(self, Val::Native(Member { role: super::Role::Forward(_), .. }))
    }

    pub fn as_class(self) -> Option<Class> {
        match self {
            Val::NativeClass(class) => Some(Class::Native(class)),
            Val::Class(id) => Some(Class::Defined(id)),
            _ => None,
        }
    }

    pub fn as_str(self) -> Option<Id<Str>> {
        if let Val::Str(id) = self { Some(id) } else { None }
    }

    /// The items of a list or a tuple.
    #[inline]
    pub fn as_seq(self) -> Option<Id<Seq>> {
        if let Val::List(id) | Val::Tuple(id) = self { Some(id) } else { None }
    }

    pub fn as_dict(self) -> Option<Id<Dict>> {
        if let Val::Dict(id) = self { Some(id) } else { None }
    }

    /// The table of a set or a frozenset.
    pub fn as_set(self) -> Option<Id<Set>> {
        if let Val::Set(id) | Val::FrozenSet(id) = self { Some(id) } else { None }
    }

    /// A length or a position as a Python int.
    pub fn count(count: usize) -> Val {
        Val::Int(count as i64)
    }

    /// Whether both are certainly one object, or are inline values with the same bits.
    #[inline]
    pub fn is_identical(self, other: Val) -> bool {
        std::mem::discriminant(&self) == std::mem::discriminant(&other) && self.payload() == other.payload()
    }

    #[inline(always)]
    fn payload(self) -> u64 {
        match self {
            Val::Unbound | Val::None | Val::NotImplemented | Val::Ellipsis => 0,
            Val::Bool(value) => value.into(),
            Val::Int(value) => value as u64,
            Val::Float(value) => value.to_bits(),
            Val::Native(member) => std::ptr::from_ref(member).addr() as u64,
            Val::NativeClass(class) => std::ptr::from_ref(class).addr() as u64,
            Val::Module(module) => std::ptr::from_ref(module).addr() as u64,
            Val::BigInt(id) => id.slot().into(),
            Val::Complex(id) => id.slot().into(),
            Val::Str(id) => id.slot().into(),
            Val::Bytes(id) => id.slot().into(),
            Val::Dict(id) => id.slot().into(),
            Val::Iterator(id) => id.slot().into(),
            Val::Generator(id) => id.slot().into(),
            Val::Exception(id) => id.slot().into(),
            Val::Function(id) => id.slot().into(),
            Val::Bound(id) => id.slot().into(),
            Val::Class(id) => id.slot().into(),
            Val::Instance(id) => id.slot().into(),
            Val::Object(id) => id.slot().into(),
            Val::Cell(id) => id.slot().into(),
            Val::List(id) | Val::Tuple(id) | Val::Slice(id) => id.slot().into(),
            Val::Set(id) | Val::FrozenSet(id) => id.slot().into(),
        }
    }
}

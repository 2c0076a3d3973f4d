//! The run-time value.

use num_bigint::BigInt;

use super::{
    Bound, Boxed, Bytes, Class, DefinedClass, Dict, Function, Generator, Id, Instance, Iter, Member, Module,
};
use super::{NativeClass, Raised, Seq, Set, Str};
use crate::buffer::weighs;
use crate::num::Complex;
use crate::profile::HAS_PROGRAMS;

/// It has no `PartialEq`, `Hash` or `Display` on purpose: those cost fuel, and live in `ops`.
///
/// Every payload is an integer or a pointer of one word, and the tag is narrower. Only then does Rust pass a value in
/// two registers and copy it in two parts. Copying a fresh one in a single wide move stalls the processor.
#[derive(Clone, Copy, Default)]
#[repr(u32)]
pub(crate) enum Val {
    /// A variable with no value, or a vacant place in a table. A program never sees it.
    #[default]
    Unbound,
    None,
    NotImplemented,
    Ellipsis,
    False,
    True,
    Int(i64),
    /// Make a computed one with `Heap::new_float`.
    Float(FloatBits),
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

/// An `f64`, held as an integer.
#[derive(Clone, Copy)]
pub(crate) struct FloatBits(u64);

impl FloatBits {
    #[inline(always)]
    pub fn get(self) -> f64 {
        f64::from_bits(self.0)
    }

    pub fn bits(self) -> u64 {
        self.0
    }
}

impl Val {
    #[inline(always)]
    pub const fn bool(truth: bool) -> Val {
        if truth { Val::True } else { Val::False }
    }

    #[inline(always)]
    pub const fn float(value: f64) -> Val {
        Val::Float(FloatBits(value.to_bits()))
    }

    #[inline(always)]
    pub fn as_bool(self) -> Option<bool> {
        matches!(self, Val::False | Val::True).then_some(matches!(self, Val::True))
    }

    /// The value of an int that fits 64 bits, or of a bool.
    #[inline]
    pub fn small_int(self) -> Option<i64> {
        match self {
            Val::Int(value) => Some(value),
            _ => self.as_bool().map(i64::from),
        }
    }

    /// The value of a float, or of an int that a float holds exactly.
    #[inline(always)]
    pub fn exact_float(self) -> Option<f64> {
        match self {
            Val::Float(value) => Some(value.get()),
            Val::Int(value) if value.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS => Some(value as f64),
            _ => None,
        }
    }

    pub fn is_int(self) -> bool {
        matches!(self, Val::False | Val::True | Val::Int(_) | Val::BigInt(_))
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
        HAS_PROGRAMS && matches!(self, Val::Class(_) | Val::Instance(_) | Val::Object(_))
    }

    /// Whether this is a special method of a core class, which does what its operator does inline.
    #[inline]
    pub fn is_forward(self) -> bool {
        matches!(self, Val::Native(Member { role: super::Role::Forward(_), .. }))
    }

    #[inline]
    pub fn is_builtin(self) -> bool {
        matches!(self, Val::Native(_) | Val::NativeClass(_))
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
            Val::Unbound | Val::None | Val::NotImplemented | Val::Ellipsis | Val::False | Val::True => 0,
            Val::Int(value) => value as u64,
            Val::Float(value) => value.bits(),
            Val::Native(member) => std::ptr::from_ref(member).addr() as u64,
            Val::NativeClass(class) => std::ptr::from_ref(class).addr() as u64,
            Val::Module(module) => std::ptr::from_ref(module).addr() as u64,
            Val::BigInt(id) => id.word(),
            Val::Complex(id) => id.word(),
            Val::Str(id) => id.word(),
            Val::Bytes(id) => id.word(),
            Val::Dict(id) => id.word(),
            Val::Iterator(id) => id.word(),
            Val::Generator(id) => id.word(),
            Val::Exception(id) => id.word(),
            Val::Function(id) => id.word(),
            Val::Bound(id) => id.word(),
            Val::Class(id) => id.word(),
            Val::Instance(id) => id.word(),
            Val::Object(id) => id.word(),
            Val::Cell(id) => id.word(),
            Val::List(id) | Val::Tuple(id) | Val::Slice(id) => id.word(),
            Val::Set(id) | Val::FrozenSet(id) => id.word(),
        }
    }
}

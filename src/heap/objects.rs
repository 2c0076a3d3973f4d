//! The simple heap objects, and what each one weighs.

use num_bigint::BigInt;

use super::arena::Holding;
use super::{Dict, Id, Linked, NativeClass, Set, Str, Val, classes};
use crate::buffer::{Buffer, Weighed, block_bytes, weighs};
use crate::num::Complex;

/// The items of a list or a tuple.
pub(crate) type Seq = Buffer<Val>;
pub(crate) type Bytes = Buffer<u8>;

weighs!(BigInt = 32, Complex = 16, Seq = 24, Bytes = 24);
weighs!(Iter = 48, Function = 40, Bound = 32, Generator = 56);

pub(super) fn int_bytes(value: &BigInt) -> u64 {
    block_bytes(value.bits().div_ceil(64), 8)
}

/// Which part of a dict a view or an iterator gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Keys,
    Values,
    Items,
}

/// An iterator over a core container, which never runs the program's code.
pub(crate) struct Iter {
    pub class: &'static NativeClass,
    pub state: IterState,
    pub serial: u32,
}

impl Default for Iter {
    fn default() -> Self {
        Iter { class: &classes::OBJECT, state: IterState::Finished, serial: 0 }
    }
}

#[derive(Clone, Copy, Debug)]
// A plain tag is quicker to test than one hidden in a field.
#[repr(u8)]
pub(crate) enum IterState {
    Finished,
    Seq {
        seq: Id<Seq>,
        next: u32,
    },
    ReversedSeq {
        seq: Id<Seq>,
        left: u32,
    },
    /// `start..end` are the bytes not yet seen.
    Str {
        text: Id<Str>,
        start: u32,
        end: u32,
        reversed: bool,
    },
    Bytes {
        bytes: Id<Bytes>,
        start: u32,
        end: u32,
        reversed: bool,
    },
    /// Ints that fit 64 bits, a step apart.
    Count {
        next: i64,
        step: i64,
        left: u64,
    },
    /// `size` is the dict's when iteration began.
    Dict {
        part: Part,
        reversed: bool,
        position: u32,
        dict: Id<Dict>,
        size: u32,
        left: u32,
    },
    Set {
        set: Id<Set>,
        position: u32,
        size: u32,
    },
}

/// A function written in Python.
#[derive(Clone, Copy, Default)]
pub(crate) struct Function {
    pub linked: Id<Linked>,
    /// Which code of the unit it runs.
    pub code: u32,
    /// The cells that it captured, then the default of each parameter that has one.
    pub closure: Id<Seq>,
    /// Keyed by symbols.
    pub attributes: Option<Id<Dict>>,
    pub serial: u32,
}

/// A method with its receiver, such as `xs.count`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Bound {
    pub function: Val,
    pub receiver: Val,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Progress {
    Unstarted,
    Suspended,
    Running,
    #[default]
    Finished,
}

#[derive(Default)]
pub(crate) struct Generator {
    pub linked: Id<Linked>,
    pub code: u32,
    pub resume_at: u32,
    /// The register for what it is sent.
    pub sent_to: u32,
    pub progress: Progress,
    /// The live registers of its frame. Empty while it runs.
    pub registers: Seq,
    pub serial: u32,
}

impl Generator {
    pub fn finish(&mut self) {
        (self.progress, self.registers) = (Progress::Finished, Seq::default());
    }
}

impl<T: Weighed> Holding for Buffer<T> {
    fn bytes(&self) -> u64 {
        Buffer::bytes(self)
    }

    fn shrink(&mut self) {
        self.trim();
    }

    fn relocate(&mut self) {
        self.move_block();
    }
}

impl Holding for BigInt {
    fn bytes(&self) -> u64 {
        int_bytes(self)
    }

    fn relocate(&mut self) {
        *self = self.clone();
    }
}

impl Holding for Generator {
    fn bytes(&self) -> u64 {
        self.registers.bytes()
    }
}

impl Holding for Bound {}
impl Holding for Complex {}
impl Holding for Function {}
impl Holding for Iter {}
impl Holding for Val {}

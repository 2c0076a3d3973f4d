//! The simple heap objects, and what each one weighs.

use num_bigint::BigInt;

use super::arena::Owner;
use super::{Dict, Id, Set, Str, Val, View};
use crate::buffer::{Buffer, Weighed, block_bytes, weighs};
use crate::lang::{Exception, Type};
use crate::num::Complex;
use crate::span::Span;

/// The items of a list or a tuple.
pub(crate) type Seq = Buffer<Val>;
pub(crate) type Bytes = Buffer<u8>;

weighs!(BigInt = 32, Complex = 16, Seq = 24, Bytes = 24, Span = 8, Id<Dict> = 4);
weighs!(Range = 48, Iter = 40, Function = 16, Raised = 32);

pub(super) fn int_bytes(value: &BigInt) -> u64 {
    block_bytes(value.bits().div_ceil(64), 8)
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Range {
    pub start: i128,
    pub stop: i128,
    pub step: i128,
}

impl Range {
    /// No field is larger than this, so sums and differences of fields cannot overflow.
    pub const BOUND: i128 = 1 << 124;

    pub fn is_empty(&self) -> bool {
        if self.step > 0 { self.start >= self.stop } else { self.start <= self.stop }
    }

    pub fn len(&self) -> i128 {
        if self.is_empty() { 0 } else { ((self.stop - self.start).abs() - 1) / self.step.abs() + 1 }
    }

    /// The item at an index below `len`.
    pub fn item(&self, index: i128) -> i128 {
        self.start + index * self.step
    }

    pub fn index_of(&self, item: i128) -> Option<i128> {
        let offset = item.checked_sub(self.start)?;
        let index = offset.checked_div(self.step)?;
        (offset % self.step == 0 && (0..self.len()).contains(&index)).then_some(index)
    }
}

#[derive(Debug)]
pub(crate) struct Iter {
    pub class: Type,
    pub state: IterState,
}

impl Default for Iter {
    fn default() -> Self {
        Iter { class: Type::Generator, state: IterState::Finished }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum IterState {
    Finished,
    /// The VM has run a lazy iterator to its end, for an operation that is about to take these items.
    Gathered {
        seq: Id<Seq>,
        /// The state to go back to: a `zip` or a `map` that has ended asks its sources again.
        after: Id<Iter>,
    },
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
    /// A range whose items and step fit 64 bits.
    Count {
        next: i64,
        step: i64,
        left: u64,
    },
    Range {
        range: Id<Range>,
        seen: u64,
    },
    /// `size` is the dict's when iteration began.
    Dict {
        dict: Id<Dict>,
        view: View,
        position: u32,
        size: u32,
        left: u32,
        reversed: bool,
    },
    Set {
        set: Id<Set>,
        position: u32,
        size: u32,
    },
    // The rest depend on other iterators or on calls, so only the VM can advance them.
    Enumerate {
        source: Id<Iter>,
        count: Val,
    },
    Zip {
        sources: Id<Seq>,
        strict: bool,
    },
    Map {
        function: Val,
        sources: Id<Seq>,
    },
    Filter {
        function: Val,
        source: Id<Iter>,
    },
    /// `iter(function, sentinel)`, with the sentinel in a cell.
    Calls {
        function: Val,
        sentinel: Id<Val>,
    },
    Generator {
        code: u32,
        registers: Id<Seq>,
        resume_at: u32,
        running: bool,
    },
}

/// A function that the program defined.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Function {
    /// Which code of the program it runs.
    pub code: u32,
    pub qualified_name: Id<Str>,
    /// The cells that it captured, then the default of each parameter that has one.
    pub closure: Id<Seq>,
}

/// An exception object.
#[derive(Debug)]
pub(crate) struct Raised {
    pub class: Exception,
    pub args: Id<Seq>,
    /// Where it was first raised, then the nearest callers.
    pub trace: Buffer<Span>,
}

impl Default for Raised {
    fn default() -> Self {
        Raised { class: Exception::Root, args: Id::default(), trace: Buffer::default() }
    }
}

impl<T: Weighed> Owner for Buffer<T> {
    fn settle(&mut self) -> u64 {
        self.trim();
        self.bytes()
    }

    fn relocate(&mut self) {
        self.move_block();
    }
}

impl Owner for BigInt {
    fn settle(&mut self) -> u64 {
        int_bytes(self)
    }

    fn relocate(&mut self) {
        *self = self.clone();
    }
}

impl Owner for Raised {
    fn settle(&mut self) -> u64 {
        self.trace.bytes()
    }
}

impl Owner for Complex {}
impl Owner for Function {}
impl Owner for Id<Dict> {}
impl Owner for Iter {}
impl Owner for Range {}
impl Owner for Val {}

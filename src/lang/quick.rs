//! The usual case of each instruction, in the form that the VM's loop runs fastest.
//!
//! A code's quick instructions lie at the same addresses as its instructions. Each either does all that the
//! instruction at its address would, or does nothing and leaves it to the general step. Some do the next
//! instruction too, which keeps its own place for any jump that lands there.

use std::cmp::Ordering;

use super::bytecode::{Address, Shape};
use super::{BinaryOp, CompareOp};

/// One of a frame's first [`WINDOW`] registers, which need no check of bounds.
pub(crate) type Near = u8;
pub(crate) const WINDOW: usize = 1 << Near::BITS;

/// The outcomes of a comparison that make it true: a bit each for less, equal, greater and unordered.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Orders(u8);

impl Orders {
    pub(super) fn of(op: CompareOp, when: bool) -> Orders {
        let orders = [Some(Ordering::Less), Some(Ordering::Equal), Some(Ordering::Greater), None];
        Orders(orders.into_iter().rfold(0, |bits, order| bits << 1 | u8::from(op.holds_for(order) == when)))
    }

    /// The same comparison, with its operands the other way round.
    pub(super) fn mirrored(self) -> Orders {
        Orders(self.0 & 0b1010 | self.0 >> 2 & 1 | (self.0 & 1) << 2)
    }

    /// What it asks of two ints: a test, and whether that is of the right one against the left.
    pub(super) fn of_ints(self) -> (IntTest, bool) {
        match self.0 & 0b111 {
            0b001 => (IntTest::Less, false),
            0b100 => (IntTest::Less, true),
            0b110 => (IntTest::NotLess, false),
            0b011 => (IntTest::NotLess, true),
            0b010 => (IntTest::Equal, false),
            _ => (IntTest::NotEqual, false),
        }
    }

    #[inline(always)]
    pub fn has(self, order: Option<Ordering>) -> bool {
        self.0 >> order.map_or(3, |order| order as i8 + 1) & 1 == 1
    }
}

pub(super) enum IntTest {
    Less,
    NotLess,
    Equal,
    NotEqual,
}

/// A branch on two registers. `orders` decides it if they do not both hold ints.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Comparison {
    pub orders: Orders,
    pub left: Near,
    pub right: Near,
    pub target: Address,
}

/// A branch on a register and a constant. If `is_raised`, `bound` is that plus one, which for an int turns `<=` into `<`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct IntComparison {
    pub orders: Orders,
    pub left: Near,
    pub is_raised: bool,
    pub bound: i32,
    pub target: Address,
}

/// Fields mean what they do in `Instruction`. A name that ends in `Int` has a constant for its right operand.
#[derive(Clone, Copy, Debug)]
#[rustfmt::skip]
pub(crate) enum Quick {
    General,
    Move { to: Near, from: Near },
    MoveTwo { to: [Near; 2], from: [Near; 2] },
    Clear { to: Near },
    LoadNone { to: Near },
    LoadBool { to: Near, value: bool },
    LoadInt { to: Near, value: i64 },
    LoadFloat { to: Near, value: f64 },
    LoadConstant { to: Near, constant: u32 },
    Recall { to: Near, constant: u32, target: Address },
    Check { register: Near },
    CheckBuiltin { register: Near },
    LoadGlobal { to: Near, global: u32 },
    /// A callee, and the move of its first argument.
    LoadGlobalAndMove { to: Near, global: u32, then_to: Near, from: Near },
    StoreGlobal { global: u32, from: Near },
    LoadCell { to: Near, cell: Near },
    StoreCell { cell: Near, from: Near },

    Negate { to: Near, operand: Near },
    Add { to: Near, left: Near, right: Near },
    Sub { to: Near, left: Near, right: Near },
    Mul { to: Near, left: Near, right: Near },
    Div { to: Near, left: Near, right: Near },
    FloorDiv { to: Near, left: Near, right: Near },
    Mod { to: Near, left: Near, right: Near },
    Binary { op: BinaryOp, to: Near, left: Near, right: Near },
    AddInt { to: Near, left: Near, right: i32 },
    MulInt { to: Near, left: Near, right: i32 },
    /// These two have a divisor above zero.
    FloorDivInt { to: Near, left: Near, right: u32 },
    ModInt { to: Near, left: Near, right: u32 },
    /// `>>`, or `//` by a power of two.
    ShiftInt { to: Near, left: Near, right: u8 },
    /// `&`, or `%` by a power of two.
    MaskInt { to: Near, left: Near, right: i32 },
    BinaryInt { op: BinaryOp, to: Near, left: Near, right: i32 },
    IntBinary { op: BinaryOp, to: Near, left: i32, right: Near },
    AddToSum { sum: Near, item: Near },
    EndSum { to: Near, sum: Near },
    Compare { orders: Orders, to: Near, left: Near, right: Near },
    /// With the branch on its answer, if the next instruction is one.
    Contains { is_negated: bool, to: Near, item: Near, container: Near, branch: Option<(bool, Address)> },
    Is { is_negated: bool, to: Near, left: Near, right: Near },
    /// The three instructions of `if left is None`.
    NoneBranch { is_negated: bool, none: Near, to: Near, left: Near, when: bool, target: Address },

    Attribute { to: Near, object: Near, attribute: u32 },
    StoreAttribute { object: Near, attribute: u32, from: Near },
    Subscript { to: Near, container: Near, key: Near },
    /// These two load the key as well, which is the first of their instructions.
    SubscriptInt { to: Near, container: Near, key: Near, index: i32 },
    SubscriptConstant { to: Near, container: Near, key: Near, constant: u32 },
    StoreSubscript { container: Near, key: Near, from: Near },
    Slice { to: Near, container: Near, bounds: Near },
    /// With no conversion.
    Format { to: Near, value: Near, spec: Option<Near> },
    Build { shape: Shape, to: Near, first: Near, count: Near },
    Append { container: Near, item: Near },
    Unpack { register: Near, count: Near },

    Jump { target: Address },
    Branch { test: Near, when: bool, target: Address },
    IfLess(Comparison),
    IfNotLess(Comparison),
    IfEqual(Comparison),
    IfNotEqual(Comparison),
    IfLessInt(IntComparison),
    IfNotLessInt(IntComparison),
    IfEqualInt(IntComparison),
    IfNotEqualInt(IntComparison),
    /// `%`, and a branch on whether that leaves nothing. It is taken if the answer to that is `when`.
    DividesBranch { to: Near, left: Near, right: Near, when: bool, target: Address },
    DividesIntBranch { to: Near, left: Near, right: u32, when: bool, target: Address },
    BeginLoop { state: Near, iterable: Near },
    /// `is_pair` says that the instruction at `target` unpacks the item into two.
    Next { to: Near, state: Near, is_pair: bool, target: Address },

    LoadMethod { callee: Near, object: Near, attribute: u32 },
    /// `is_looped` says that the next instruction begins a loop over the result.
    Call { to: Near, callee: Near, count: Near, is_method: bool, is_looped: bool },
    Return { value: Near },
    /// What is sent back is dropped.
    Yield { value: Near },
}

const _: () = assert!(size_of::<Quick>() <= 16);

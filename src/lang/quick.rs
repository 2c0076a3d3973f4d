//! The usual case of each instruction, in the form that the VM's loop runs fastest.
//!
//! A code's quick instructions lie at the same addresses as its instructions. Each either does all that the
//! instruction at its address would, or does nothing and leaves it to the general step. Some do the next
//! instruction too, which keeps its own place for any jump that lands there.

use std::cmp::Ordering;

use super::bytecode::{Address, Instruction, NO_REG, Reg, Shape};
use super::{BinaryOp, CompareOp, UnaryOp};

/// One of a frame's first [`WINDOW`] registers, which need no check of bounds.
pub(crate) type Near = u8;
pub(crate) const WINDOW: usize = 1 << Near::BITS;

/// The outcomes of a comparison that make it true: a bit each for less, equal, greater and unordered.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Orders(u8);

impl Orders {
    fn of(op: CompareOp, when: bool) -> Orders {
        let orders = [Some(Ordering::Less), Some(Ordering::Equal), Some(Ordering::Greater), None];
        Orders(orders.into_iter().rfold(0, |bits, order| bits << 1 | u8::from(op.holds_for(order) == when)))
    }

    #[inline(always)]
    pub fn has(self, order: Option<Ordering>) -> bool {
        self.0 >> order.map_or(3, |order| order as i8 + 1) & 1 == 1
    }
}

/// Fields mean what they do in [`Instruction`]. A name that ends in `Int` has a constant for its right operand.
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
    /// A power such as `10 ** 9`, from the two instructions that compute it.
    LoadPower { to: Near, value: i64 },
    LoadFloat { to: Near, value: f64 },
    LoadConstant { to: Near, constant: u32 },
    Check { register: Near },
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
    Compare { orders: Orders, to: Near, left: Near, right: Near },
    /// With the branch on its answer, if the next instruction is one.
    Contains { is_negated: bool, to: Near, item: Near, container: Near, branch: Option<(bool, Address)> },
    Is { is_negated: bool, to: Near, left: Near, right: Near },

    Attribute { to: Near, object: Near, attribute: u32 },
    StoreAttribute { object: Near, attribute: u32, from: Near },
    Subscript { to: Near, container: Near, key: Near },
    /// These two load the key as well, which is the first of their instructions.
    SubscriptInt { to: Near, container: Near, key: Near, index: i32 },
    SubscriptConstant { to: Near, container: Near, key: Near, constant: u32 },
    StoreSubscript { container: Near, key: Near, from: Near },
    Slice { to: Near, container: Near, bounds: Near },
    Build { shape: Shape, to: Near, first: Near, count: Near },
    Append { container: Near, item: Near },
    Unpack { register: Near, count: Near },

    Jump { target: Address },
    Branch { test: Near, when: bool, target: Address },
    CompareBranch { orders: Orders, left: Near, right: Near, target: Address },
    CompareIntBranch { orders: Orders, left: Near, right: i32, target: Address },
    /// A link of a chain of comparisons, and the branch after it, which is taken if it is false.
    CompareLink { orders: Orders, to: Near, left: Near, right: Near, target: Address },
    /// `%`, and a branch on whether that leaves nothing. It is taken if the answer to that is `when`.
    DividesBranch { to: Near, left: Near, right: Near, when: bool, target: Address },
    DividesIntBranch { to: Near, left: Near, right: u32, when: bool, target: Address },
    Iterate { to: Near, iterable: Near },
    /// `is_pair` says that the instruction at `target` unpacks the item into two.
    Next { to: Near, iterator: Near, is_pair: bool, target: Address },

    LoadMethod { callee: Near, object: Near, attribute: u32 },
    /// `is_looped` says that the next instruction makes an iterator in place of the result.
    Call { to: Near, callee: Near, count: Near, is_method: bool, is_looped: bool },
    Return { value: Near },
    /// What is sent back is dropped.
    Yield { value: Near },
}

const _: () = assert!(size_of::<Quick>() <= 16);

pub(super) fn quicken(instructions: &[Instruction]) -> Box<[Quick]> {
    let quick_at = |(address, &instruction): (usize, &Instruction)| {
        let following = instructions.get(address + 1).copied();
        following
            .and_then(|following| pair(instruction, following))
            .or_else(|| single(instruction, following, instructions))
            .unwrap_or(Quick::General)
    };
    instructions.iter().enumerate().map(quick_at).collect()
}

fn near(register: Reg) -> Option<Near> {
    register.try_into().ok()
}

/// The first of some consecutive registers, all of which are near.
fn near_run(first: Reg, count: u32) -> Option<Near> {
    near(first.checked_add(count)?).and(near(first))
}

fn pair(first: Instruction, second: Instruction) -> Option<Quick> {
    use Instruction::*;
    Some(match (first, second) {
        (Move { to, from }, Move { to: then_to, from: then_from }) => {
            Quick::MoveTwo { to: [near(to)?, near(then_to)?], from: [near(from)?, near(then_from)?] }
        }
        (LoadInt { to, value }, BinaryInt { op: BinaryOp::Pow, to: power, left, right, .. })
            if [power, left] == [to; 2] =>
        {
            Quick::LoadPower { to: near(to)?, value: value.checked_pow(right.try_into().ok()?)? }
        }
        (LoadGlobal { to, global }, Move { to: then_to, from }) => {
            Quick::LoadGlobalAndMove { to: near(to)?, global, then_to: near(then_to)?, from: near(from)? }
        }
        (LoadConstant { to: loaded, constant }, Subscript { to, container, key }) if loaded == key => {
            Quick::SubscriptConstant { to: near(to)?, container: near(container)?, key: near(key)?, constant }
        }
        (Binary { op: BinaryOp::Mod, to, left, right, .. }, _)
            if let Some((when, target)) = branch_on_zero(second, to) =>
        {
            Quick::DividesBranch { to: near(to)?, left: near(left)?, right: near(right)?, when, target }
        }
        (BinaryInt { op: BinaryOp::Mod, to, left, right: right @ 1.., .. }, _)
            if let Some((when, target)) = branch_on_zero(second, to) =>
        {
            Quick::DividesIntBranch {
                to: near(to)?,
                left: near(left)?,
                right: right.unsigned_abs(),
                when,
                target,
            }
        }
        (
            Compare { op: op @ (CompareOp::In | CompareOp::NotIn), to, left, right },
            Branch { test, when, target },
        ) if test == to => {
            let (is_negated, branch) = (op == CompareOp::NotIn, Some((when, target)));
            Quick::Contains { is_negated, to: near(to)?, item: near(left)?, container: near(right)?, branch }
        }
        (LoadInt { to: loaded, value }, Subscript { to, container, key }) if loaded == key => {
            let index = value.try_into().ok()?;
            Quick::SubscriptInt { to: near(to)?, container: near(container)?, key: near(key)?, index }
        }
        (Compare { op, to, left, right }, Branch { test, when: false, target })
            if op.is_rich() && test == to =>
        {
            let orders = Orders::of(op, true);
            Quick::CompareLink { orders, to: near(to)?, left: near(left)?, right: near(right)?, target }
        }
        _ => return None,
    })
}

/// If it branches on whether an int in this register is zero: the answer that takes the branch, and its target.
fn branch_on_zero(instruction: Instruction, register: Reg) -> Option<(bool, Address)> {
    match instruction {
        Instruction::Branch { test, when, target } if test == register => Some((!when, target)),
        Instruction::CompareIntBranch {
            op: op @ (CompareOp::Eq | CompareOp::NotEq),
            when,
            left,
            right: 0,
            target,
        } if left == register => Some((when == (op == CompareOp::Eq), target)),
        _ => None,
    }
}

fn single(instruction: Instruction, following: Option<Instruction>, all: &[Instruction]) -> Option<Quick> {
    use Instruction::*;
    Some(match instruction {
        Move { to, from } => Quick::Move { to: near(to)?, from: near(from)? },
        Clear { to } => Quick::Clear { to: near(to)? },
        LoadNone { to } => Quick::LoadNone { to: near(to)? },
        LoadBool { to, value } => Quick::LoadBool { to: near(to)?, value },
        LoadInt { to, value } => Quick::LoadInt { to: near(to)?, value },
        LoadFloat { to, value } => Quick::LoadFloat { to: near(to)?, value },
        LoadConstant { to, constant } => Quick::LoadConstant { to: near(to)?, constant },
        Check { register, .. } => Quick::Check { register: near(register)? },
        LoadGlobal { to, global } => Quick::LoadGlobal { to: near(to)?, global },
        StoreGlobal { global, from } => Quick::StoreGlobal { global, from: near(from)? },
        LoadCell { to, cell, .. } => Quick::LoadCell { to: near(to)?, cell: near(cell)? },
        StoreCell { cell, from } => Quick::StoreCell { cell: near(cell)?, from: near(from)? },
        Unary { op: UnaryOp::Minus, to, operand } => Quick::Negate { to: near(to)?, operand: near(operand)? },
        Binary { op, to, left, right, .. } => binary(op, near(to)?, near(left)?, near(right)?),
        BinaryInt { op, to, left, right, .. } => binary_int(op, near(to)?, near(left)?, right),
        Compare { op, to, left, right } => comparison(op, near(to)?, near(left)?, near(right)?),
        Attribute { to, object, attribute } => {
            Quick::Attribute { to: near(to)?, object: near(object)?, attribute }
        }
        StoreAttribute { object, attribute, from } => {
            Quick::StoreAttribute { object: near(object)?, attribute, from: near(from)? }
        }
        Subscript { to, container, key } => {
            Quick::Subscript { to: near(to)?, container: near(container)?, key: near(key)? }
        }
        StoreSubscript { container, key, from } => {
            Quick::StoreSubscript { container: near(container)?, key: near(key)?, from: near(from)? }
        }
        Slice { to, container, bounds } => {
            Quick::Slice { to: near(to)?, container: near(container)?, bounds: near_run(bounds, 3)? }
        }
        Build { shape, to, first, count } => {
            Quick::Build { shape, to: near(to)?, first: near_run(first, count)?, count: near(count)? }
        }
        Append { container, item } => Quick::Append { container: near(container)?, item: near(item)? },
        Unpack { register, count, star: NO_REG } => {
            Quick::Unpack { register: near_run(register, count)?, count: near(count)? }
        }
        Jump { target } => Quick::Jump { target },
        Branch { test, when, target } => Quick::Branch { test: near(test)?, when, target },
        CompareBranch { op, when, left, right, target } => Quick::CompareBranch {
            orders: Orders::of(op, when),
            left: near(left)?,
            right: near(right)?,
            target,
        },
        CompareIntBranch { op, when, left, right, target } => {
            Quick::CompareIntBranch { orders: Orders::of(op, when), left: near(left)?, right, target }
        }
        Iterate { to, iterable } => Quick::Iterate { to: near(to)?, iterable: near(iterable)? },
        Next { to, iterator, target } => {
            let is_pair =
                matches!(all[target as usize], Unpack { register, count: 2, star: NO_REG } if register == to);
            Quick::Next { to: near_run(to, 1)?, iterator: near(iterator)?, is_pair, target }
        }
        LoadMethod { callee, object, attribute } => {
            Quick::LoadMethod { callee: near_run(callee, 1)?, object: near(object)?, attribute }
        }
        Call { to, callee, count } | CallMethod { to, callee, count } => Quick::Call {
            to: near(to)?,
            callee: near_run(callee, count + 2)?,
            count: near(count)?,
            is_method: matches!(instruction, CallMethod { .. }),
            is_looped: matches!(following, Some(Iterate { to: iterator, iterable }) if [iterator, iterable] == [to; 2]),
        },
        Return { value } => Quick::Return { value: near(value)? },
        Yield { to: NO_REG, value } => Quick::Yield { value: near(value)? },
        _ => return None,
    })
}

fn binary(op: BinaryOp, to: Near, left: Near, right: Near) -> Quick {
    match op {
        BinaryOp::Add => Quick::Add { to, left, right },
        BinaryOp::Sub => Quick::Sub { to, left, right },
        BinaryOp::Mul => Quick::Mul { to, left, right },
        BinaryOp::Mod => Quick::Mod { to, left, right },
        _ => Quick::Binary { op, to, left, right },
    }
}

fn binary_int(op: BinaryOp, to: Near, left: Near, right: i32) -> Quick {
    let size = right.unsigned_abs();
    match (op, right) {
        (BinaryOp::Add, _) => Quick::AddInt { to, left, right },
        // Zero is left out, as `-0.0 - 0` is not `-0.0 + 0`.
        (BinaryOp::Sub, 1..) => Quick::AddInt { to, left, right: -right },
        (BinaryOp::Mul, _) => Quick::MulInt { to, left, right },
        (BinaryOp::FloorDiv, 1..) if size.is_power_of_two() => {
            Quick::ShiftInt { to, left, right: size.ilog2() as u8 }
        }
        (BinaryOp::FloorDiv, 1..) => Quick::FloorDivInt { to, left, right: size },
        (BinaryOp::Mod, 1..) if size.is_power_of_two() => Quick::MaskInt { to, left, right: right - 1 },
        (BinaryOp::Mod, 1..) => Quick::ModInt { to, left, right: size },
        (BinaryOp::RShift, 0..64) => Quick::ShiftInt { to, left, right: right as u8 },
        (BinaryOp::BitAnd, _) => Quick::MaskInt { to, left, right },
        _ => Quick::BinaryInt { op, to, left, right },
    }
}

fn comparison(op: CompareOp, to: Near, left: Near, right: Near) -> Quick {
    let is_negated = matches!(op, CompareOp::NotIn | CompareOp::IsNot);
    match op {
        CompareOp::In | CompareOp::NotIn => {
            Quick::Contains { is_negated, to, item: left, container: right, branch: None }
        }
        CompareOp::Is | CompareOp::IsNot => Quick::Is { is_negated, to, left, right },
        _ => Quick::Compare { orders: Orders::of(op, true), to, left, right },
    }
}

//! Chooses the quick form of each instruction.

use super::bytecode::{Address, Instruction, LOOP_REGISTERS, NO_REG, Reg};
use super::quick::{Comparison, IntComparison, IntTest, Near, Orders, Quick};
use super::{BinaryOp, CompareOp, UnaryOp};

pub(super) fn quicken(instructions: &[Instruction]) -> Box<[Quick]> {
    let quick_at = |(address, &instruction): (usize, &Instruction)| {
        let following = instructions.get(address + 1).copied();
        triple(&instructions[address..])
            .or_else(|| pair(instruction, following?))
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

fn near_loop(state: Reg) -> Option<Near> {
    near_run(state, LOOP_REGISTERS as u32)
}

fn triple(instructions: &[Instruction]) -> Option<Quick> {
    use Instruction::*;
    let [LoadNone { to: none }, Compare { op, to, left, right }, Branch { test, when, target }, ..] =
        *instructions
    else {
        return None;
    };
    let is_test =
        matches!(op, CompareOp::Is | CompareOp::IsNot) && right == none && left != none && test == to;
    let (none, to, left) = (near(none)?, near(to)?, near(left)?);
    is_test.then_some(Quick::NoneBranch { is_negated: op == CompareOp::IsNot, none, to, left, when, target })
}

fn pair(first: Instruction, second: Instruction) -> Option<Quick> {
    use Instruction::*;
    Some(match (first, second) {
        (Move { to, from }, Move { to: then_to, from: then_from }) => {
            Quick::MoveTwo { to: [near(to)?, near(then_to)?], from: [near(from)?, near(then_from)?] }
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
        Recall { to, constant, target } => Quick::Recall { to: near(to)?, constant, target },
        CheckBuiltin { register } => Quick::CheckBuiltin { register: near(register)? },
        Check { register, .. } => Quick::Check { register: near(register)? },
        LoadGlobal { to, global } => Quick::LoadGlobal { to: near(to)?, global },
        StoreGlobal { global, from } => Quick::StoreGlobal { global, from: near(from)? },
        LoadCell { to, cell, .. } => Quick::LoadCell { to: near(to)?, cell: near(cell)? },
        StoreCell { cell, from } => Quick::StoreCell { cell: near(cell)?, from: near(from)? },
        Unary { op: UnaryOp::Minus, to, operand } => Quick::Negate { to: near(to)?, operand: near(operand)? },
        Binary { op, to, left, right, .. } => binary(op, near(to)?, near(left)?, near(right)?),
        BinaryInt { op, to, left, right, .. } => binary_int(op, near(to)?, near(left)?, right),
        IntBinary { op: op @ (BinaryOp::Add | BinaryOp::Mul), to, left, right } => {
            binary_int(op, near(to)?, near(right)?, left)
        }
        IntBinary { op, to, left, right } => {
            Quick::IntBinary { op, to: near(to)?, left, right: near(right)? }
        }
        AddToSum { sum, item } => Quick::AddToSum { sum: near_run(sum, 1)?, item: near(item)? },
        EndSum { to, sum } => Quick::EndSum { to: near(to)?, sum: near_run(sum, 1)? },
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
        Format { to, value, spec, conversion: None } => {
            let spec = if spec == NO_REG { None } else { Some(near(spec)?) };
            Quick::Format { to: near(to)?, value: near(value)?, spec }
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
        CompareBranch { op, when, left, right, target } => {
            branch(Orders::of(op, when), near(left)?, near(right)?, target)
        }
        CompareIntBranch { op, when, left, right, target } => {
            int_branch(Orders::of(op, when), near(left)?, right, target)?
        }
        IntCompareBranch { op, when, left, right, target } => {
            int_branch(Orders::of(op, when).mirrored(), near(right)?, left, target)?
        }
        BeginLoop { state, iterable } => {
            Quick::BeginLoop { state: near_loop(state)?, iterable: near(iterable)? }
        }
        Next { to, state, target } => {
            let is_pair =
                matches!(all[target as usize], Unpack { register, count: 2, star: NO_REG } if register == to);
            Quick::Next { to: near_run(to, 1)?, state: near_loop(state)?, is_pair, target }
        }
        LoadMethod { callee, object, attribute } => {
            Quick::LoadMethod { callee: near_run(callee, 1)?, object: near(object)?, attribute }
        }
        Call { to, callee, count } | CallMethod { to, callee, count } => Quick::Call {
            to: near(to)?,
            callee: near_run(callee, count + 2)?,
            count: near(count)?,
            is_method: matches!(instruction, CallMethod { .. }),
            is_looped: matches!(following, Some(BeginLoop { state, iterable }) if [state, iterable] == [to; 2] && near_loop(to).is_some()),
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
        BinaryOp::Div => Quick::Div { to, left, right },
        BinaryOp::FloorDiv => Quick::FloorDiv { to, left, right },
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

fn branch(orders: Orders, left: Near, right: Near, target: Address) -> Quick {
    let (test, is_mirrored) = orders.of_ints();
    let (orders, left, right) =
        if is_mirrored { (orders.mirrored(), right, left) } else { (orders, left, right) };
    let comparison = Comparison { orders, left, right, target };
    match test {
        IntTest::Less => Quick::IfLess(comparison),
        IntTest::NotLess => Quick::IfNotLess(comparison),
        IntTest::Equal => Quick::IfEqual(comparison),
        IntTest::NotEqual => Quick::IfNotEqual(comparison),
    }
}

fn int_branch(orders: Orders, left: Near, right: i32, target: Address) -> Option<Quick> {
    let (test, is_raised) = orders.of_ints();
    let comparison =
        IntComparison { orders, left, is_raised, bound: right.checked_add(is_raised.into())?, target };
    Some(match (test, is_raised) {
        (IntTest::Less, false) | (IntTest::NotLess, true) => Quick::IfLessInt(comparison),
        (IntTest::NotLess, false) | (IntTest::Less, true) => Quick::IfNotLessInt(comparison),
        (IntTest::Equal, _) => Quick::IfEqualInt(comparison),
        (IntTest::NotEqual, _) => Quick::IfNotEqualInt(comparison),
    })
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

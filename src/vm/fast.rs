//! The inner loop: instructions, and cases of instructions, that cannot fail and allocate nothing.
//!
//! Anything else is handed to `step`, which knows every case.

use std::cmp::Ordering;

use super::{Exit, Frame, Vm};
use crate::builtins::math_member;
use crate::heap::{IterState, Val};
use crate::lang::bytecode::{Address, Instruction, NO_REG, Reg};
use crate::lang::tree::Attribute;
use crate::lang::{BinaryOp, Builtin, CompareOp, Method, UnaryOp};
use crate::limits::Limit;

/// Ints up to this size convert to floats exactly.
const EXACT_IN_FLOAT: u64 = 1 << 53;

/// Fuel for entering a frame, beyond the instruction's own unit.
pub(super) fn frame_fuel(registers: u32) -> u64 {
    2 + u64::from(registers) / 4
}

/// Copies a value by the parts that it was written in, which spares the processor a stall.
#[inline(always)]
fn copy(registers: &mut [Val], to: Reg, from: Reg) {
    let (to, from) = (to as usize, from as usize);
    match registers[from] {
        Val::Int(value) => registers[to] = Val::Int(value),
        Val::Float(value) => registers[to] = Val::Float(value),
        other => registers[to] = other,
    }
}

impl Vm<'_> {
    /// Runs until `fuel` is spent, or up to an instruction that it cannot do, which it pays for and returns.
    #[inline(never)]
    pub(super) fn run_fast(&mut self, allowance: &mut u64) -> Option<Instruction> {
        let Vm { program, heap, registers, frame, callers, constants, .. } = self;
        let registers = &mut registers[..];
        let max_depth = heap.meter.limit(Limit::CallDepth);
        // Slices in place of offsets leave the processor fewer values to keep at hand for each instruction.
        let mut fuel = *allowance;
        let mut instructions = &frame.code.instructions[..];
        let mut ahead = instructions[frame.next as usize..].iter();
        let mut locals = &mut registers[frame.base as usize..];
        macro_rules! at {
            ($register:expr) => {
                locals[$register as usize]
            };
        }
        macro_rules! go_to {
            ($address:expr) => {
                ahead = instructions[$address as usize..].iter()
            };
        }
        macro_rules! next_address {
            () => {
                (instructions.len() - ahead.len()) as Address
            };
        }
        let unfinished = loop {
            let Some(left) = fuel.checked_sub(1) else { break None };
            fuel = left;
            let Some(instruction) = ahead.next() else { break None };
            macro_rules! slowly {
                () => {{
                    std::hint::cold_path();
                    break Some(instructions[next_address!() as usize - 1]);
                }};
            }
            macro_rules! arithmetic {
                ($op:expr, $to:expr, $left:expr, $right:expr) => {
                    match ($left, $right) {
                        (&Val::Int(a), &Val::Int(b)) if $op != BinaryOp::Div => match on_ints($op, a, b) {
                            Some(result) => at!($to) = Val::Int(result),
                            None => slowly!(),
                        },
                        (left, right) => match on_floats($op, left, right) {
                            Some(result) => at!($to) = Val::Float(result),
                            None => slowly!(),
                        },
                    }
                };
            }
            macro_rules! branch {
                ($truth:expr, $when:expr, $target:expr) => {
                    match $truth {
                        Some(truth) if truth == $when => go_to!($target),
                        Some(_) => {}
                        None => slowly!(),
                    }
                };
            }
            match *instruction {
                Instruction::Move { to, from } => copy(locals, to, from),
                Instruction::Clear { to } => at!(to) = Val::Unbound,
                Instruction::LoadNone { to } => at!(to) = Val::None,
                Instruction::LoadBool { to, value } => at!(to) = Val::Bool(value),
                Instruction::LoadInt { to, value } => at!(to) = Val::Int(value),
                Instruction::LoadFloat { to, value } => at!(to) = Val::Float(value),
                Instruction::LoadConstant { to, constant } => match constants[constant as usize] {
                    Val::Unbound => slowly!(),
                    value => at!(to) = value,
                },
                Instruction::Check { register, .. } if !at!(register).is_unbound() => {}
                Instruction::LoadGlobal { to, global } => {
                    if registers[global as usize].is_unbound() {
                        let variable = &program.variables[program.globals[global as usize] as usize];
                        let Some(value) = variable.predefined.and_then(super::variables::predefined) else {
                            slowly!()
                        };
                        registers[(frame.base + to) as usize] = value;
                    } else {
                        copy(registers, frame.base + to, global);
                    }
                    locals = &mut registers[frame.base as usize..];
                }
                Instruction::StoreGlobal { global, from } => {
                    copy(registers, global, frame.base + from);
                    locals = &mut registers[frame.base as usize..];
                }
                Instruction::LoadCell { to, cell, .. } => match at!(cell) {
                    Val::Cell(id) if !heap[id].is_unbound() => at!(to) = heap[id],
                    _ => slowly!(),
                },
                Instruction::Binary { op, to, left, right, .. } => {
                    arithmetic!(op, to, &at!(left), &at!(right))
                }
                Instruction::BinaryInt { op, to, left, right, .. } => {
                    arithmetic!(op, to, &at!(left), &Val::Int(right.into()))
                }
                Instruction::Unary { op: UnaryOp::Minus, to, operand } => match at!(operand) {
                    Val::Int(value) if value != i64::MIN => at!(to) = Val::Int(-value),
                    Val::Float(value) if !value.is_nan() => at!(to) = Val::Float(-value),
                    _ => slowly!(),
                },
                Instruction::Compare { op, to, left, right } => match compare(op, &at!(left), &at!(right)) {
                    Some(truth) => at!(to) = Val::Bool(truth),
                    None => slowly!(),
                },
                Instruction::Attribute { to, object, attribute: Attribute::Math(member) }
                    if matches!(at!(object), Val::MathModule) =>
                {
                    at!(to) = math_member(member);
                }
                Instruction::Subscript { to, container, key } => match (&at!(container), &at!(key)) {
                    (&(Val::List(id) | Val::Tuple(id)), &Val::Int(index))
                        if let Some(index) = position(index, heap[id].len()) =>
                    {
                        at!(to) = heap.item(id, index);
                    }
                    _ => slowly!(),
                },
                Instruction::StoreSubscript { container, key, from } => {
                    let (&Val::List(id), &Val::Int(index)) = (&at!(container), &at!(key)) else { slowly!() };
                    // `Heap::set_item` would look the list up a second time.
                    let (list, meter) = heap.edit(id);
                    let Some(index) = position(index, list.len()) else { slowly!() };
                    meter.charge_write();
                    list[index] = at!(from);
                }
                Instruction::Unpack { register, count, star: NO_REG } => match at!(register) {
                    Val::Tuple(id) | Val::List(id) if count <= 4 && heap[id].len() == count as usize => {
                        heap[id].iter().rev().zip(register..).for_each(|(&item, to)| at!(to) = item);
                    }
                    _ => slowly!(),
                },
                Instruction::Jump { target } => go_to!(target),
                Instruction::Branch { test, when, target } => {
                    branch!(Some(crate::ops::truth(heap, at!(test))), when, target)
                }
                Instruction::CompareBranch { op, when, left, right, target } => {
                    branch!(compare(op, &at!(left), &at!(right)), when, target)
                }
                Instruction::CompareIntBranch { op, when, left, right, target } => {
                    branch!(compare(op, &at!(left), &Val::Int(right.into())), when, target);
                }
                Instruction::Next { to, iterator, target } => {
                    let Val::Iterator(id) = at!(iterator) else { slowly!() };
                    match &mut heap[id].state {
                        IterState::Count { next: item, step, left: left @ 1.. } => {
                            at!(to) = Val::Int(*item);
                            (*item, *left) = (item.wrapping_add(*step), *left - 1);
                        }
                        &mut IterState::Seq { seq, next: index } => {
                            let Some(&item) = heap[seq].get(index as usize) else { slowly!() };
                            at!(to) = item;
                            heap[id].state = IterState::Seq { seq, next: index + 1 };
                        }
                        _ => slowly!(),
                    }
                    go_to!(target);
                }
                Instruction::LoadReceiver { to, object, method }
                    if heap.class_of(at!(object)).is_ok_and(|class| method.belongs_to(class)) =>
                {
                    at!(to) = at!(object);
                }
                Instruction::Append { container, item } => match at!(container) {
                    Val::List(id) if heap[id].push_if_room(at!(item)) => {}
                    _ => slowly!(),
                },
                Instruction::CallMethod { to, receiver, method: Method::Append, count: 1 } => {
                    match at!(receiver) {
                        Val::List(id) if heap[id].push_if_room(at!(receiver + 1)) => at!(to) = Val::None,
                        _ => slowly!(),
                    }
                }
                Instruction::Call { to, callee, count } => {
                    let id = match at!(callee) {
                        Val::Function(id) => id,
                        Val::Builtin(Builtin::Len)
                            if count == 1
                                && let Some(Ok(len)) =
                                    crate::ops::length(heap, at!(callee + 1)).map(i64::try_from) =>
                        {
                            at!(to) = Val::Int(len);
                            continue;
                        }
                        _ => slowly!(),
                    };
                    let (function, start) = (heap[id], callee + 1);
                    let code = &program.codes[function.code as usize];
                    let has_room = (start + code.registers) as usize <= locals.len()
                        && (callers.len() as u64) < max_depth;
                    let caller = Frame { next: next_address!(), ..*frame };
                    if code.arity != Some(count)
                        || !has_room
                        || fuel < frame_fuel(code.registers)
                        || !callers.push_if_room(caller)
                    {
                        slowly!();
                    }
                    fuel -= frame_fuel(code.registers);
                    locals = &mut locals[start as usize..];
                    if code.variables != count || !code.captures.is_empty() {
                        super::calls::fill_locals(locals, code, &heap[function.closure]);
                    }
                    *frame = Frame {
                        code,
                        next: 0,
                        base: caller.base + start,
                        tasks: caller.tasks,
                        exit: Exit::Register(to),
                    };
                    instructions = &code.instructions;
                    go_to!(0);
                }
                Instruction::Return { value }
                    if let Exit::Register(to) = frame.exit
                        && let Some(caller) = callers.pop() =>
                {
                    copy(registers, caller.base + to, frame.base + value);
                    *frame = caller;
                    locals = &mut registers[caller.base as usize..];
                    instructions = &caller.code.instructions;
                    go_to!(caller.next);
                }
                _ => slowly!(),
            }
        };
        (frame.next, *allowance) = (next_address!(), fuel);
        unfinished
    }
}

#[inline(always)]
fn position(index: i64, len: usize) -> Option<usize> {
    let index = if index < 0 { index + len as i64 } else { index };
    ((index as u64) < len as u64).then_some(index as usize)
}

#[inline(always)]
fn on_ints(op: BinaryOp, a: i64, b: i64) -> Option<i64> {
    match op {
        BinaryOp::Add => a.checked_add(b),
        BinaryOp::Sub => a.checked_sub(b),
        BinaryOp::Mul => a.checked_mul(b),
        BinaryOp::FloorDiv if b > 0 => Some(a.div_euclid(b)),
        BinaryOp::Mod if b > 0 => Some(a.rem_euclid(b)),
        BinaryOp::Pow if b == 2 => a.checked_mul(a),
        BinaryOp::RShift if (0..64).contains(&b) => Some(a >> b),
        BinaryOp::BitAnd => Some(a & b),
        BinaryOp::BitOr => Some(a | b),
        BinaryOp::BitXor => Some(a ^ b),
        _ => None,
    }
}

#[inline(always)]
fn exact_float(value: &Val) -> Option<f64> {
    match *value {
        Val::Float(value) => Some(value),
        Val::Int(value) if value.unsigned_abs() <= EXACT_IN_FLOAT => Some(value as f64),
        _ => None,
    }
}

/// At least one operand is a float, or the operator is `/`.
#[inline(always)]
fn on_floats(op: BinaryOp, left: &Val, right: &Val) -> Option<f64> {
    let (a, b) = (exact_float(left)?, exact_float(right)?);
    let result = match op {
        BinaryOp::Add => a + b,
        BinaryOp::Sub => a - b,
        BinaryOp::Mul => a * b,
        BinaryOp::Div => a / b,
        BinaryOp::Pow if b == 2.0 => a * a,
        _ => return None,
    };
    // That leaves out division by zero, and a NaN, which needs an identity.
    result.is_finite().then_some(result)
}

#[inline(always)]
fn compare(op: CompareOp, left: &Val, right: &Val) -> Option<bool> {
    let order: Option<Ordering> = match (left, right) {
        (_, Val::None) if matches!(op, CompareOp::Is | CompareOp::IsNot) => {
            return Some(matches!(left, Val::None) == (op == CompareOp::Is));
        }
        _ if !op.is_rich() => return None,
        (Val::Int(a), Val::Int(b)) => return Some(op.holds_for(Some(a.cmp(b)))),
        _ => exact_float(left)?.partial_cmp(&exact_float(right)?),
    };
    Some(op.holds_for(order))
}

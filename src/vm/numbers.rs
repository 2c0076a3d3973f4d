//! Runs a sum, or a formula over numbers, with no heap. Setting one up would take longer than the arithmetic.
//!
//! It has no effects, so at anything but the usual case it gives up, and the VM runs the program from its start.

use super::operators::{on_numbers, order_numbers};
use crate::heap::Val;
use crate::lang::bytecode::Instruction;
use crate::lang::unit::{Home, Unit};
use crate::lang::{CompareOp, UnaryOp};
use crate::limits::{Limit, Limits};
use crate::value::{Inputs, Value, View};

const REGISTERS: usize = 16;
/// It jumps only forwards, so this bounds its work, and it need not look for a cancellation.
const MAX_INSTRUCTIONS: usize = 256;
/// Room for the text of any number of 64 bits.
const OUTPUT_BYTES: u64 = 32;

/// The answer, and the fuel that it took.
pub(crate) fn compute(unit: &Unit, inputs: &Inputs, limits: &Limits) -> Option<(Value, u64)> {
    let [code] = &unit.codes[..] else { return None };
    let is_small = code.registers as usize <= REGISTERS && code.instructions.len() <= MAX_INSTRUCTIONS;
    if !is_small
        || super::starts_warm()
        || !unit.globals.is_empty()
        || limits.get(Limit::Output) < OUTPUT_BYTES
    {
        return None;
    }
    let mut registers = [Val::Unbound; REGISTERS];
    for (register, &variable) in registers.iter_mut().zip(&unit.unshared) {
        let variable = &unit.variables[variable as usize];
        if let Some(value) = inputs.get(&variable.name).filter(|_| !variable.is_set_first) {
            *register = match value.view() {
                View::Bool(value) => Val::bool(value),
                View::Int(value) => Val::Int(value),
                View::Float(value) => Val::float(value),
                _ => return None,
            };
        }
    }
    let (returned, fuel) = run(&code.instructions, &mut registers, limits.get(Limit::Fuel))?;
    let result = if let Some(Home::Register(result)) = unit.result {
        registers[result as usize]
    } else {
        Val::Unbound
    };
    let answer = match if result.is_unbound() { returned } else { result } {
        Val::False => false.into(),
        Val::True => true.into(),
        Val::Int(value) => value.into(),
        Val::Float(value) => value.get().into(),
        _ => return None,
    };
    Some((answer, fuel))
}

fn run(instructions: &[Instruction], registers: &mut [Val; REGISTERS], most_fuel: u64) -> Option<(Val, u64)> {
    let mut next = 0;
    for fuel in 1..=most_fuel {
        let at = |register: u32| registers[register as usize];
        let holds = |op: CompareOp, left, right| {
            order_numbers(left, right).filter(|_| op.is_rich()).map(|order| op.holds_for(order))
        };
        next += 1;
        let (is_taken, target) = match *instructions.get(next - 1)? {
            Instruction::Return { value } => return Some((at(value), fuel)),
            Instruction::Check { register, .. } if !at(register).is_unbound() => continue,
            Instruction::Jump { target } => (true, target),
            Instruction::Branch { test, when, target } => ((at(test).small_int()? != 0) == when, target),
            Instruction::CompareBranch { op, when, left, right, target } => {
                (holds(op, at(left), at(right))? == when, target)
            }
            Instruction::CompareIntBranch { op, when, left, right, target } => {
                (holds(op, at(left), Val::Int(right.into()))? == when, target)
            }
            Instruction::IntCompareBranch { op, when, left, right, target } => {
                (holds(op, Val::Int(left.into()), at(right))? == when, target)
            }
            Instruction::Compare { op, to, left, right } => {
                registers[to as usize] = Val::bool(holds(op, at(left), at(right))?);
                continue;
            }
            other => {
                let (to, value) = value_of(other, registers)?;
                registers[to as usize] = value;
                continue;
            }
        };
        if is_taken {
            next = Some(target as usize).filter(|&target| target >= next)?;
        }
    }
    None
}

#[inline(always)]
fn value_of(instruction: Instruction, registers: &[Val; REGISTERS]) -> Option<(u32, Val)> {
    let at = |register: u32| registers[register as usize];
    Some(match instruction {
        Instruction::Move { to, from } => (to, at(from)),
        Instruction::Clear { to } => (to, Val::Unbound),
        Instruction::LoadBool { to, value } => (to, Val::bool(value)),
        Instruction::LoadInt { to, value } => (to, Val::Int(value)),
        Instruction::LoadFloat { to, value } => (to, Val::float(value)),
        Instruction::Unary { op: UnaryOp::Minus, to, operand } => match at(operand) {
            Val::Int(value) => (to, Val::Int(value.checked_neg()?)),
            Val::Float(value) if !value.get().is_nan() => (to, Val::float(-value.get())),
            _ => return None,
        },
        Instruction::Binary { op, to, left, right, .. } => (to, on_numbers(op, at(left), at(right))?),
        Instruction::BinaryInt { op, to, left, right, .. } => {
            (to, on_numbers(op, at(left), Val::Int(right.into()))?)
        }
        Instruction::IntBinary { op, to, left, right } => {
            (to, on_numbers(op, Val::Int(left.into()), at(right))?)
        }
        _ => return None,
    })
}

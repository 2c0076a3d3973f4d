//! What each instruction means, for any operands.

use super::displays::{self, would_fold};
use super::generators::raise_again;
use super::operators::{on_numbers, order};
use super::{Destination, Vm, loops, unwind, variables};
use crate::call;
use crate::fault::{Fault, Result};
use crate::heap::{Heap, LoopState, Resumption, Scope, Step, Val};
use crate::lang::bytecode::{Address, Instruction, NO_REG, Reg, wider_than_strict};
use crate::lang::unit::Unit;
use crate::lang::{BinaryOp, CompareOp, Exception};
use crate::ops::{self, Sum};
use crate::profile::HAS_PROGRAMS;

/// Fuel for an instruction that may enter or leave a frame, beyond its own unit.
const TRANSFER_FUEL: u64 = 2;

impl Vm {
    /// Runs the next instruction. It starts with a safe point.
    #[inline(never)]
    pub(super) fn step(&mut self, heap: &mut Heap, scope: &mut Scope, unit: &Unit) -> Result<()> {
        let (linked, base) = (self.frame.linked, self.frame.base);
        let instruction = unit.codes[self.frame.code as usize].instructions[self.frame.next as usize];
        self.frame.next += 1;
        heap.meter.charge(1)?;
        if heap.safe_point(scope) {
            self.collect(heap, scope)?;
        }
        let globals = |heap: &Heap| heap[linked].globals.unwrap_or_default();
        let (to, value) = match instruction {
            Instruction::Call { callee, .. } if !HAS_PROGRAMS => {
                return Err(call::not_callable(heap, self.get(callee)));
            }
            wider_than_strict!() if !HAS_PROGRAMS => return Err(Fault::beyond_strict()),
            Instruction::Move { to, from } => (to, self.get(from)),
            Instruction::Clear { to } => (to, Val::Unbound),
            Instruction::LoadNone { to } => (to, Val::None),
            Instruction::LoadBool { to, value } => (to, Val::bool(value)),
            Instruction::LoadInt { to, value } => (to, Val::Int(value)),
            Instruction::LoadFloat { to, value } => (to, Val::float(value)),
            Instruction::LoadConstant { to, constant } => (to, heap.constant(linked, constant)?),
            Instruction::Recall { to, constant, target } => {
                let known = heap[linked].constants[constant as usize];
                self.jump_if(!known.is_unbound(), target)?;
                (to, known)
            }
            Instruction::Remember { constant, from } => {
                heap.remember(linked, constant, self.get(from));
                return Ok(());
            }
            Instruction::LoadMember { to, member } => (to, variables::member(heap, member)?),
            Instruction::Import { to, module } => {
                let step = call::import(heap, heap.registry.modules[usize::from(module.0)]);
                return self.assign(heap, to, step);
            }

            Instruction::Check { register, variable, is_free } if self.get(register).is_unbound() => {
                return Err(variables::unbound(heap, &unit.variables[variable as usize], is_free));
            }
            Instruction::CheckBuiltin { register } if !self.get(register).is_builtin() => {
                return Err(call::not_callable(heap, self.get(register)));
            }
            Instruction::Check { .. } | Instruction::CheckBuiltin { .. } => return Ok(()),
            Instruction::LoadGlobal { to, global } => match heap.slots(globals(heap))[global as usize] {
                Val::Unbound => (to, self.predefined(heap, unit, global)?),
                value => (to, value),
            },
            Instruction::StoreGlobal { global, from } => {
                heap.slots_mut(globals(heap))[global as usize] = self.get(from);
                return Ok(());
            }
            Instruction::DeleteGlobal { global } => {
                return match std::mem::take(&mut heap.slots_mut(globals(heap))[global as usize]) {
                    Val::Unbound => Err(variables::unbound(heap, unit.global(global), false)),
                    _ => Ok(()),
                };
            }
            Instruction::MakeCell { register } => (register, Val::Cell(heap.add(self.get(register))?)),
            Instruction::LoadCell { to, cell, variable, is_free } => match self.get(cell) {
                Val::Cell(id) if !heap[id].is_unbound() => (to, heap[id]),
                _ => return Err(variables::unbound(heap, &unit.variables[variable as usize], is_free)),
            },
            Instruction::StoreCell { cell, from } => {
                if let Val::Cell(id) = self.get(cell) {
                    heap[id] = self.optional(from).unwrap_or(Val::Unbound);
                }
                return Ok(());
            }

            Instruction::Unary { op, to, operand } => {
                let step = ops::begin_unary(heap, op, self.get(operand));
                return self.assign(heap, to, step);
            }
            Instruction::Binary { op, in_place, to, left, right } => {
                return self.operate(heap, op, in_place, to, [self.get(left), self.get(right)]);
            }
            Instruction::BinaryInt { op, in_place, to, left, right } => {
                return self.operate(heap, op, in_place, to, [self.get(left), Val::Int(right.into())]);
            }
            Instruction::IntBinary { op, to, left, right } => {
                return self.operate(heap, op, false, to, [Val::Int(left.into()), self.get(right)]);
            }
            Instruction::AddToSum { sum, item } => {
                let [total, rest] = self.sum(sum).plus(paid(heap)?, self.get(item))?.registers();
                self.set(sum + 1, rest);
                (sum, total)
            }
            Instruction::EndSum { to, sum } => (to, self.sum(sum).total(heap)?),
            Instruction::Compare { op, to, left, right } => {
                let (left, right) = (self.get(left), self.get(right));
                let (step, destination) = match op {
                    CompareOp::In => (ops::begin_contains(heap, right, left)?, Destination::Register(to)),
                    CompareOp::NotIn => (ops::begin_contains(heap, right, left)?, Destination::Negation(to)),
                    CompareOp::Is | CompareOp::IsNot => {
                        let holds = ops::identity(heap, left, right)? == (op == CompareOp::Is);
                        (holds.into(), Destination::Register(to))
                    }
                    _ => (compare(heap, op, left, right)?, Destination::Register(to)),
                };
                return self.start(heap, step, destination);
            }
            Instruction::Attribute { to, object, attribute } => {
                let step = self.attribute(heap, unit, attribute, self.get(object));
                return self.assign(heap, to, step);
            }
            Instruction::StoreAttribute { object, attribute, from } => {
                let step =
                    self.store_attribute(heap, unit, attribute, self.get(object), Some(self.get(from)));
                return self.perform(heap, step);
            }
            Instruction::DeleteAttribute { object, attribute } => {
                let step = self.store_attribute(heap, unit, attribute, self.get(object), None);
                return self.perform(heap, step);
            }
            Instruction::Subscript { to, container, key } => {
                let step = ops::begin_subscript(heap, self.get(container), self.get(key));
                return self.assign(heap, to, step);
            }
            Instruction::Slice { to, container, bounds } => {
                let step =
                    ops::slice(heap, self.get(container), [0, 1, 2].map(|index| self.get(bounds + index)));
                return self.assign(heap, to, step);
            }
            Instruction::StoreSubscript { container, key, from } => {
                let step =
                    ops::begin_store_subscript(heap, self.get(container), self.get(key), self.get(from));
                return self.perform(heap, step);
            }
            Instruction::JumpIfCount { register, target } => {
                return self.jump_if(matches!(self.get(register), Val::Int(0..0x1000_0000)), target);
            }
            Instruction::StoreRepeated { container, key, from } => {
                let [container, key, items, times] = [container, key, from, from + 1].map(|at| self.get(at));
                let step = ops::begin_store_repeated(heap, container, key, items, times);
                return self.perform(heap, step);
            }
            Instruction::DeleteSubscript { container, key } => {
                let step = ops::begin_delete_subscript(heap, self.get(container), self.get(key));
                return self.perform(heap, step);
            }
            Instruction::Format { to, value, spec, conversion } => {
                let spec = self.optional(spec).and_then(Val::as_str);
                let step = ops::format::field(heap, self.get(value), conversion, spec);
                return self.assign(heap, to, step);
            }

            Instruction::Build { shape, to, first, count } => {
                let parts = &self.registers[(base + first) as usize..][..count as usize];
                (to, displays::build(heap, shape, parts)?)
            }
            Instruction::Append { container, item } => {
                return displays::append(heap, self.get(container), self.get(item));
            }
            Instruction::Spread { container, source } => {
                let step = displays::spread(heap, self.get(container), self.get(source));
                return self.perform(heap, step);
            }
            Instruction::ListToTuple { register } => match self.get(register) {
                Val::List(items) => (register, Val::Tuple(items)),
                _ => return Ok(()),
            },
            Instruction::NoteFolding { op, flag, left, right } => {
                let is_folded = matches!(self.get(flag), Val::True);
                (flag, Val::bool(is_folded && would_fold(heap, op, self.get(left), self.get(right))))
            }
            Instruction::ConstantSet { flag, frozen } => {
                let is_folded = matches!(self.get(flag), Val::True);
                (flag, displays::constant_set(heap, self.get(flag + 1), is_folded, frozen)?)
            }

            Instruction::Jump { target } => return self.jump_if(true, target),
            Instruction::Branch { test, when, target } => {
                return self.jump_if(ops::truth(heap, self.get(test))? == when, target);
            }
            Instruction::CompareBranch { op, when, left, right, target } => {
                let step = compare(heap, op, self.get(left), self.get(right))?;
                return self.start(heap, step, Destination::Branch { when, target });
            }
            Instruction::CompareIntBranch { op, when, left, right, target } => {
                let step = compare(heap, op, self.get(left), Val::Int(right.into()))?;
                return self.start(heap, step, Destination::Branch { when, target });
            }
            Instruction::IntCompareBranch { op, when, left, right, target } => {
                let step = compare(heap, op, Val::Int(left.into()), self.get(right))?;
                return self.start(heap, step, Destination::Branch { when, target });
            }
            Instruction::BeginLoop { state, iterable } => {
                *self.loop_state(state) = loops::begin(heap, self.get(iterable))?;
                return Ok(());
            }
            Instruction::Iterate { to, iterable } => (to, ops::iterate(heap, self.get(iterable))?),
            Instruction::Next { to, state, target } => {
                let step = loops::next(heap, self.loop_state(state))?;
                return self.start(heap, step, Destination::Loop { to, target });
            }
            Instruction::MakeFunction { to, code, first } => {
                (to, self.make_function(heap, code, &unit.codes[code as usize], first)?)
            }
            Instruction::MakeGenerator { to, code, state } => {
                (to, self.make_generator(heap, code, &unit.codes[code as usize], state)?)
            }
            Instruction::SpreadKeywords { callee, source } => {
                return self.spread_keywords(heap, callee, self.get(source));
            }
            Instruction::MatchException { exception, class, target } => {
                return self.jump_if(!unwind::matches(heap, self.get(exception), self.get(class))?, target);
            }
            Instruction::EnterFinally { link, target } => {
                (link, Val::Int(std::mem::replace(&mut self.frame.next, target).into()))
            }
            Instruction::LeaveFinally { link } => {
                return self
                    .get(link)
                    .small_int()
                    .map_or(Ok(()), |address| self.jump_if(true, address as Address));
            }

            Instruction::Unpack { register, count, star } => {
                return self.unpack(paid(heap)?, self.get(register), register, count, star);
            }
            Instruction::LoadMethod { callee, object, attribute } => {
                return self.load_method(paid(heap)?, unit, attribute, self.get(object), callee);
            }
            Instruction::Call { to, callee, count } => {
                return self.call(
                    paid(heap)?,
                    base + callee,
                    base + callee + 1,
                    count,
                    &[],
                    Destination::Register(to),
                );
            }
            Instruction::CallMethod { to, callee, count } => {
                let receivers = u32::from(!self.get(callee + 1).is_unbound());
                let (first, count) = (base + callee + 2 - receivers, count + receivers);
                return self.call(paid(heap)?, base + callee, first, count, &[], Destination::Register(to));
            }
            Instruction::CallWithKeywords { is_method, callee, count, keywords } => {
                return self.call_with_keywords(paid(heap)?, callee, is_method, count, keywords);
            }
            Instruction::GatherArguments { callee } => return self.gather_arguments(paid(heap)?, callee),
            Instruction::CallPacked { callee } => return self.call_packed(paid(heap)?, callee),
            Instruction::Return { value } => return self.leave_frame(paid(heap)?, self.get(value)),
            Instruction::Yield { to, value } => return self.suspend(paid(heap)?, self.get(value), to),
            Instruction::Delegate { is_throw, iterator, value, target } => {
                let resumption = if is_throw { Resumption::Throw } else { Resumption::Send }(self.get(value));
                let destination = Destination::Delegation { to: value, target };
                return self.delegate(paid(heap)?, self.get(iterator), resumption, destination);
            }
            Instruction::Raise { exception, cause } => {
                return Err(self.raise(paid(heap)?, self.optional(exception), self.optional(cause))?);
            }
            Instruction::Reraise { exception } => return Err(raise_again(paid(heap)?, self.get(exception))),
            Instruction::FailAssertion { message } => {
                return Err(paid(heap)?.throw(Exception::AssertionError, self.optional(message).as_slice()));
            }
        };
        self.set(to, value);
        Ok(())
    }

    fn loop_state(&mut self, state: Reg) -> &mut LoopState {
        self.registers[(self.frame.base + state) as usize..]
            .first_chunk_mut()
            .expect("the frame has its registers")
    }

    fn sum(&self, first: Reg) -> Sum {
        Sum::in_registers([self.get(first), self.get(first + 1)])
    }

    fn optional(&self, register: Reg) -> Option<Val> {
        (register != NO_REG).then(|| self.get(register))
    }

    fn jump_if(&mut self, is_taken: bool, target: Address) -> Result<()> {
        if is_taken {
            self.frame.next = target;
        }
        Ok(())
    }

    #[inline]
    fn assign(&mut self, heap: &mut Heap, to: Reg, step: Result<Step>) -> Result<()> {
        match step {
            Ok(Step::Value(value)) => self.set(to, value),
            _ => self.start(heap, step?, Destination::Register(to))?,
        }
        Ok(())
    }

    fn perform(&mut self, heap: &mut Heap, step: Result<Step>) -> Result<()> {
        self.start(heap, step?, Destination::Nowhere)
    }

    #[inline]
    fn operate(
        &mut self,
        heap: &mut Heap,
        op: BinaryOp,
        in_place: bool,
        to: Reg,
        [left, right]: [Val; 2],
    ) -> Result<()> {
        let number = match on_numbers(op, left, right) {
            None if left.is_number() && right.is_number() => ops::number::binary(heap, op, left, right)?,
            number => number,
        };
        let step = match number {
            Some(number) => {
                self.set(to, number);
                return Ok(());
            }
            None if in_place && HAS_PROGRAMS => ops::begin_in_place(heap, op, left, right),
            None => ops::begin_binary(heap, op, left, right),
        };
        self.assign(heap, to, step)
    }
}

fn paid(heap: &mut Heap) -> Result<&mut Heap> {
    heap.meter.charge(TRANSFER_FUEL).map(|()| heap)
}

#[inline]
fn compare(heap: &mut Heap, op: CompareOp, left: Val, right: Val) -> Result<Step> {
    match order(heap, left, right) {
        Some(order) => Ok(op.holds_for(order).into()),
        None => ops::begin_compare(heap, op, left, right),
    }
}

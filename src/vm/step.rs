//! Instructions in their general form.

use super::{Exit, Vm};
use crate::builtins::{self, Args, Called, Fold, Sink};
use crate::fault::Result;
use crate::heap::Val;
use crate::lang::bytecode::{Address, Instruction, NO_REG, Reg};
use crate::lang::{BinaryOp, CompareOp};
use crate::ops;

/// Fuel for leaving the inner loop and coming back.
const DETOUR_FUEL: u64 = 2;

impl Vm<'_> {
    /// Runs the inner loop, then the instruction that it stopped at.
    pub(super) fn step(&mut self) -> Result<()> {
        #[cfg(test)]
        let allowance = self.collect_under_stress()?;
        #[cfg(not(test))]
        let allowance = self.heap.meter.allowance();
        // With the allowance gone, one unit paid in advance is what looks at the limit and the cancellation.
        let paid = u64::from(allowance == 0);
        self.heap.meter.charge(paid)?;
        let mut left = allowance + paid;
        let unfinished = self.run_fast(&mut left);
        self.heap.meter.charge(allowance - left)?;
        let Some(instruction) = unfinished else { return Ok(()) };
        self.heap.meter.charge(DETOUR_FUEL)?;
        self.collect_if_due()?;
        self.perform(instruction)
    }

    fn perform(&mut self, instruction: Instruction) -> Result<()> {
        let (to, value) = match instruction {
            Instruction::LoadConstant { to, constant } => (to, self.constant(constant)?),
            Instruction::LoadMath { to, member } => {
                (to, member.map_or(Val::MathModule, builtins::math_member))
            }
            Instruction::Check { variable, .. } => return Err(self.unbound(variable, false)),
            Instruction::LoadGlobal { global, .. } => return Err(self.unbound_global(global)),
            Instruction::DeleteGlobal { global } => return self.delete_global(global),
            Instruction::MakeCell { register } => (register, Val::Cell(self.heap.add(self.get(register))?)),
            Instruction::LoadCell { variable, is_free, .. } => return Err(self.unbound(variable, is_free)),
            Instruction::StoreCell { cell, from } => {
                if let Val::Cell(id) = self.get(cell) {
                    self.heap[id] = self.optional(from).unwrap_or_default();
                }
                return Ok(());
            }

            Instruction::Unary { op, to, operand } => {
                (to, self.with([operand], |heap, [operand]| ops::unary(heap, op, operand))?)
            }
            Instruction::Binary { op, in_place, to, left, right } => {
                return self.binary(op, in_place, to, left, self.get(right));
            }
            Instruction::BinaryInt { op, in_place, to, left, right } => {
                return self.binary(op, in_place, to, left, Val::Int(right.into()));
            }
            Instruction::Compare { op, to, left, right } => {
                return self.compare(op, to, self.get(left), self.get(right));
            }
            Instruction::Attribute { to, object, attribute } => {
                (to, self.with([object], |heap, [object]| builtins::attribute(heap, object, attribute))?)
            }
            Instruction::Subscript { to, container, key } => (
                to,
                self.with([container, key], |heap, [container, key]| ops::subscript(heap, container, key))?,
            ),
            Instruction::StoreSubscript { container, key, from } => {
                return self.with([container, key, from], |heap, [container, key, value]| {
                    ops::store_subscript(heap, container, key, value)
                });
            }
            Instruction::DeleteSubscript { container, key } => {
                return self.with([container, key], |heap, [container, key]| {
                    ops::delete_subscript(heap, container, key)
                });
            }
            Instruction::Format { to, value, spec, conversion } => {
                let spec = if let Some(Val::Str(id)) = self.optional(spec) { Some(id) } else { None };
                (to, self.with([value], |heap, [value]| ops::format::field(heap, value, conversion, spec))?)
            }

            Instruction::Build { shape, to, first, count } => (to, self.build(shape, first, count)?),
            Instruction::Append { container, item } => {
                return self.append(self.get(container), self.get(item));
            }
            Instruction::Spread { container, source } => {
                return self.spread(self.get(container), self.get(source));
            }
            Instruction::ListToTuple { register } => match self.get(register) {
                Val::List(items) => (register, Val::Tuple(items)),
                other => (register, other),
            },
            Instruction::NoteFolding { op, flag, left, right } => {
                let is_folded = ops::truth(&self.heap, self.get(flag))
                    && self.would_fold(op, self.get(left), self.get(right));
                (flag, Val::Bool(is_folded))
            }
            Instruction::ConstantSet { flag, frozen } => (flag, self.constant_set(flag, frozen)?),
            Instruction::Unpack { register, count, star } => return self.unpack(register, count, star),

            Instruction::CompareBranch { op, when, left, right, target } => {
                return self.branch(op, when, left, self.get(right), target);
            }
            Instruction::CompareIntBranch { op, when, left, right, target } => {
                return self.branch(op, when, left, Val::Int(right.into()), target);
            }
            Instruction::Iterate { to, iterable } => {
                (to, Val::Iterator(self.with([iterable], |heap, [iterable]| ops::iterate(heap, iterable))?))
            }
            Instruction::Next { iterator, .. } => {
                let iterator = self.with([iterator], |heap, [iterator]| ops::iterate(heap, iterator))?;
                return self.pull(iterator);
            }

            Instruction::MakeFunction { to, code, first } => (to, self.make_function(code, first)?),
            Instruction::MakeGenerator { to, code, iterator } => (to, self.make_generator(code, iterator)?),
            Instruction::Call { to, callee, count } => {
                return self.call(self.frame.base + callee, count, &[], Exit::Register(to));
            }
            Instruction::CallWithKeywords { callee, count, keywords } => {
                return self.call_with_keywords(callee, count, keywords);
            }
            Instruction::CallPacked { callee } => return self.call_packed(callee),
            Instruction::SpreadKeywords { callee, source } => {
                return self.spread_keywords(callee, self.get(source));
            }
            Instruction::LoadReceiver { to, object, method } => (
                to,
                builtins::check_method(&self.heap, self.get(object), method).map(|()| self.get(object))?,
            ),
            Instruction::CallMethod { to, receiver, method, count } => {
                let first = (self.frame.base + receiver) as usize;
                let args = Args::of(&self.registers[first + 1..][..count as usize]);
                let called = builtins::call_method(&mut self.heap, self.registers[first], method, args)?;
                return self.complete(called, Exit::Register(to));
            }
            Instruction::Return { value } => {
                self.leave_frame(self.get(value));
                return Ok(());
            }
            Instruction::Yield { value } => return self.suspend(self.get(value)),

            Instruction::Raise { exception, cause } => {
                return Err(self.raise(self.optional(exception), self.optional(cause)));
            }
            Instruction::FailAssertion { message } => {
                return Err(self
                    .heap
                    .throw(crate::lang::Exception::AssertionError, self.optional(message).as_slice()));
            }
            Instruction::MatchException { exception, class, target } => {
                let is_match = self.matches(self.get(exception), self.get(class))?;
                self.frame.next = if is_match { self.frame.next } else { target };
                return Ok(());
            }
            Instruction::EnterFinally { link, target } => {
                (link, Val::Int(std::mem::replace(&mut self.frame.next, target).into()))
            }
            Instruction::LeaveFinally { link } => {
                self.frame.next =
                    self.get(link).small_int().map_or(self.frame.next, |address| address as Address);
                return Ok(());
            }

            // The inner loop never hands these over.
            Instruction::Move { .. }
            | Instruction::Clear { .. }
            | Instruction::LoadNone { .. }
            | Instruction::LoadBool { .. }
            | Instruction::LoadInt { .. }
            | Instruction::LoadFloat { .. }
            | Instruction::StoreGlobal { .. }
            | Instruction::Jump { .. }
            | Instruction::Branch { .. } => return Ok(()),
        };
        self.set(to, value);
        Ok(())
    }

    #[inline]
    fn with<const N: usize, T>(
        &mut self,
        operands: [Reg; N],
        operation: impl FnOnce(&mut crate::heap::Heap, [Val; N]) -> T,
    ) -> T {
        let operands = operands.map(|register| self.get(register));
        operation(&mut self.heap, operands)
    }

    fn optional(&self, register: Reg) -> Option<Val> {
        (register != NO_REG).then(|| self.get(register))
    }

    fn binary(&mut self, op: BinaryOp, in_place: bool, to: Reg, left: Reg, right: Val) -> Result<()> {
        let (left, heap) = (self.get(left), &mut self.heap);
        let called = match (op, left) {
            _ if !in_place => Called::Value(ops::binary(heap, op, left, right)?),
            (BinaryOp::Add, Val::List(list)) => builtins::extend_list(heap, list, right, left)?,
            (BinaryOp::BitOr, Val::Dict(dict)) => {
                builtins::update_dict(heap, dict, Some(right), Args::of(&[]), left)?
            }
            _ => Called::Value(ops::in_place(heap, op, left, right)?),
        };
        self.complete(called, Exit::Register(to))
    }

    fn compare(&mut self, op: CompareOp, to: Reg, left: Val, right: Val) -> Result<()> {
        let called = match (op, right) {
            (CompareOp::In | CompareOp::NotIn, Val::Iterator(_)) => {
                Fold::over(&mut self.heap, right, Sink::Contains { item: left, found: op == CompareOp::In })?
            }
            _ => Val::Bool(ops::compare(&mut self.heap, op, left, right)?).into(),
        };
        self.complete(called, Exit::Register(to))
    }

    fn branch(&mut self, op: CompareOp, when: bool, left: Reg, right: Val, target: Address) -> Result<()> {
        if self.with([left], |heap, [left]| ops::compare(heap, op, left, right))? == when {
            self.frame.next = target;
        }
        Ok(())
    }
}

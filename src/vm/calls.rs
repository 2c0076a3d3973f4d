//! Entering and leaving frames, for functions and for generators.

use super::fast::frame_fuel;
use super::{Exit, Frame, Vm};
use crate::buffer::{Buffer, weighs};
use crate::builtins::{self, Args};
use crate::fault::{Fault, Result};
use crate::heap::{Function, Id, Iter, IterState, Seq, Str, Val};
use crate::lang::bytecode::{Code, Reg};
use crate::lang::{Exception, Type};
use crate::limits::Limit;
use crate::ops;

pub(super) type Keyword = (Id<Str>, Val);

weighs!(Keyword = 24);

/// Sets up the registers after a function's parameters.
#[inline]
pub(super) fn fill_locals(registers: &mut [Val], code: &Code, closure: &[Val]) {
    let (variables, captures) = (code.variables as usize, code.captures.len());
    registers[code.parameters.len()..variables].iter_mut().for_each(|register| *register = Val::Unbound);
    if captures > 0 {
        registers[variables..variables + captures].copy_from_slice(&closure[..captures]);
    }
}

impl<'p> Vm<'p> {
    pub(super) fn make_function(&mut self, index: u32, first_default: Reg) -> Result<Val> {
        let code = &self.program.codes[index as usize];
        let defaults = first_default..first_default + code.defaults.len() as Reg;
        let mut closure =
            Seq::with_capacity(&self.heap.meter, (code.captures.len() + defaults.len()) as u64)?;
        self.heap.meter.charge(closure.capacity() as u64)?;
        code.captures
            .iter()
            .copied()
            .chain(defaults)
            .try_for_each(|register| closure.push(&self.heap.meter, self.get(register)))?;
        let name = self.constant(code.name)?;
        let qualified_name = if let Val::Str(id) = name { id } else { Id::default() };
        let closure = self.heap.add(closure)?;
        self.heap.add(Function { code: index, qualified_name, closure }).map(Val::Function)
    }

    pub(super) fn make_generator(&mut self, index: u32, iterator: Reg) -> Result<Val> {
        let code = &self.program.codes[index as usize];
        let mut registers = Seq::filled(&self.heap.meter, Val::Unbound, code.registers.into())?;
        for (to, &from) in
            registers[code.variables as usize..].iter_mut().zip(code.captures.iter().chain([&iterator]))
        {
            *to = self.get(from);
        }
        let state = IterState::Generator {
            code: index,
            registers: self.heap.add(registers)?,
            resume_at: 0,
            running: false,
        };
        self.heap.add(Iter { class: Type::Generator, state }).map(Val::Iterator)
    }

    /// Calls what is at `place` on the register stack, with the `count` arguments that follow it.
    pub(super) fn call(&mut self, place: u32, count: u32, keywords: &[Keyword], exit: Exit) -> Result<()> {
        let (callee, start) = (self.registers[place as usize], place as usize + 1);
        let args = Args { positional: &self.registers[start..start + count as usize], keywords };
        let Val::Function(id) = callee else {
            let called = builtins::call(&mut self.heap, callee, args)?;
            return self.complete(called, exit);
        };
        let function = self.heap[id];
        let code = &self.program.codes[function.code as usize];
        let is_in_place = code.arity == Some(count) && keywords.is_empty();
        let bound = if is_in_place {
            Seq::default()
        } else {
            super::arguments::bind(&mut self.heap, self.program, function, args)?
        };
        self.enter_frame(code, place + 1, 0, exit)?;
        self.registers[start..start + bound.len()].copy_from_slice(&bound);
        fill_locals(&mut self.registers[start..], code, &self.heap[function.closure]);
        bound.discard(&self.heap.meter);
        Ok(())
    }

    pub(super) fn call_with_keywords(&mut self, callee: Reg, count: u32, keyword_count: u32) -> Result<()> {
        let place = self.frame.base + callee;
        let pairs = &self.registers[(place + 1 + count) as usize..][..2 * keyword_count as usize];
        let keywords = self.keywords(keyword_count as usize, pairs.as_chunks().0.iter().copied())?;
        self.call(place, count, &keywords, Exit::Register(callee))
            .map(|()| keywords.discard(&self.heap.meter))
    }

    pub(super) fn call_packed(&mut self, callee: Reg) -> Result<()> {
        let (function, arguments) = (self.get(callee), self.get(callee + 1));
        if !ops::is_iterable(arguments) {
            let (name, given) = (self.callee_name(function)?, self.heap.type_name(arguments));
            return Err(Fault::type_error(format!(
                "{name} argument after * must be an iterable, not {given}"
            )));
        }
        let arguments = ops::items(&mut self.heap, arguments)?;
        let keywords = match self.get(callee + 2) {
            Val::Dict(id) => self.keywords(
                self.heap[id].len(),
                self.heap[id].entries(&self.heap.meter)?.map(|entry| [entry.key, entry.value]),
            )?,
            _ => Buffer::default(),
        };
        let count = self.heap[arguments].len();
        let place = self.place_for_call(function, count)?;
        self.registers[place as usize + 1..][..count].copy_from_slice(&self.heap[arguments]);
        self.call(place, count as u32, &keywords, Exit::Register(callee))
    }

    /// Puts a callee above the running frame, with room for `count` arguments after it.
    pub(super) fn place_for_call(&mut self, callee: Val, count: usize) -> Result<u32> {
        let place = self.frame.base + self.frame.code.registers;
        self.heap.meter.charge(count as u64 / 2)?;
        self.reserve_registers(place + 1 + count as u32)?;
        self.registers[place as usize] = callee;
        Ok(place)
    }

    fn keywords(&self, count: usize, pairs: impl Iterator<Item = [Val; 2]>) -> Result<Buffer<Keyword>> {
        let mut keywords = Buffer::with_capacity(&self.heap.meter, count as u64)?;
        self.heap.meter.charge(6 + count as u64)?;
        for [name, value] in pairs {
            let Val::Str(name) = name else { return Err(Fault::type_error("keywords must be strings")) };
            keywords.push(&self.heap.meter, (name, value))?;
        }
        Ok(keywords)
    }

    pub(super) fn spread_keywords(&mut self, callee: Reg, source: Val) -> Result<()> {
        let (Val::Dict(keywords), Val::Dict(more)) = (self.get(callee + 2), source) else {
            let (name, given) = (self.callee_name(self.get(callee))?, self.heap.type_name(source));
            return Err(Fault::type_error(format!(
                "{name} argument after ** must be a mapping, not {given}"
            )));
        };
        for entry in self.heap[more].entries(&self.heap.meter)? {
            if ops::dict::get(&self.heap, keywords, entry.key)?.is_some() {
                let (name, key) = (self.callee_name(self.get(callee))?, ops::str(&self.heap, entry.key)?);
                return Err(Fault::type_error(format!(
                    "{name} got multiple values for keyword argument '{}'",
                    &*key
                )));
            }
        }
        // A merge that stopped halfway would look like repeated keywords when it is tried again.
        let merged = ops::dict::union(&mut self.heap, keywords, more)?;
        self.set(callee + 2, merged);
        Ok(())
    }

    fn callee_name(&self, callee: Val) -> Result<String> {
        let heap = &self.heap;
        Ok(match callee {
            Val::Function(id) => format!("__main__.{}()", heap.str(heap[id].qualified_name)),
            Val::Builtin(builtin) => format!("{}()", builtin.name()),
            Val::Math(function) => format!("math.{}()", function.name()),
            Val::Type(class) => format!("{}()", class.name()),
            Val::ExceptionClass(class) => format!("{}()", class.name()),
            Val::BoundMethod(method, id) => format!("{}.{}()", heap.type_name(heap[id]), method.name()),
            Val::Descriptor(class, method) => format!("{}.{}()", class.name(), method.name()),
            _ => ops::str(heap, callee)?.into_string(),
        })
    }

    fn enter_frame(&mut self, code: &'p Code, base: u32, next: u32, exit: Exit) -> Result<()> {
        if self.callers.len() as u64 >= self.heap.meter.limit(Limit::CallDepth) {
            return Err(Fault::raise(Exception::RecursionError, "maximum recursion depth exceeded"));
        }
        self.heap.meter.charge(frame_fuel(code.registers))?;
        self.reserve_registers(base + code.registers)?;
        self.callers.push(&self.heap.meter, self.frame)?;
        self.frame = Frame { code, next, base, tasks: self.tasks.len() as u32, exit };
        Ok(())
    }

    /// Goes back to the caller, and returns the frame that ended. A generator's frame ends it for good.
    pub(super) fn pop_frame(&mut self) -> Frame<'p> {
        let ended = self.frame;
        if let Some(generator) = self.running_generator() {
            self.heap[generator].state = IterState::Finished;
        }
        self.frame = self.callers.pop().unwrap_or(ended);
        ended
    }

    pub(super) fn leave_frame(&mut self, value: Val) {
        match self.pop_frame().exit {
            Exit::Register(to) => self.set(to, value),
            Exit::Deliver => self.deliver(Some(value)),
            Exit::Generator => self.deliver(None),
            Exit::Host => self.answer = Some(value),
        }
    }

    fn running_generator(&self) -> Option<Id<Iter>> {
        match self.frame.exit {
            Exit::Generator if let Val::Iterator(id) = self.registers[self.frame.base as usize - 1] => {
                Some(id)
            }
            _ => None,
        }
    }

    pub(super) fn resume(&mut self, generator: Id<Iter>) -> Result<()> {
        let IterState::Generator { code, registers, resume_at, running: false } = self.heap[generator].state
        else {
            return Err(Fault::value_error("generator already executing"));
        };
        let base = self.place_for_call(Val::Iterator(generator), 0)? + 1;
        self.enter_frame(&self.program.codes[code as usize], base, resume_at, Exit::Generator)?;
        let saved = &self.heap[registers];
        self.registers[base as usize..][..saved.len()].copy_from_slice(saved);
        self.heap[generator].state = IterState::Generator { code, registers, resume_at, running: true };
        Ok(())
    }

    pub(super) fn suspend(&mut self, item: Val) -> Result<()> {
        let Some(generator) = self.running_generator() else { return Ok(()) };
        let IterState::Generator { code, registers, .. } = self.heap[generator].state else { return Ok(()) };
        self.heap.meter.charge(frame_fuel(self.frame.code.registers))?;
        let saved = &mut self.heap[registers];
        let len = saved.len();
        saved.copy_from_slice(&self.registers[self.frame.base as usize..][..len]);
        let resume_at = self.pop_frame().next;
        self.heap[generator].state = IterState::Generator { code, registers, resume_at, running: false };
        self.deliver(Some(item));
        Ok(())
    }
}

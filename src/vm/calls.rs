//! Calls, and entering and leaving frames.

use super::generators::new_generator;
use super::{Destination, Frame, FrameKind, Vm, parameters};
use crate::buffer::Buffer;
use crate::call;
use crate::fault::{Fault, Result};
use crate::heap::{Bound, Class, Function, Heap, Id, Keyword, Linked, Reply, Seq, Val};
use crate::lang::bytecode::Reg;
use crate::lang::unit::Code;
use crate::lang::{Exception, Special};
use crate::limits::Limit;
use crate::ops;

/// Fuel for entering a frame, beyond the instruction's own unit.
#[inline]
pub(super) fn frame_fuel(registers: u32) -> u64 {
    2 + u64::from(registers) / 8
}

/// Gives the parameters after the first `count` their defaults, which [`Code::is_entered_with`] says they have.
#[inline]
pub(super) fn fill_defaults(registers: &mut [Val], code: &Code, closure: &[Val], count: usize) {
    let lacking = &mut registers[count..code.parameters.len()];
    lacking.iter_mut().rev().zip(closure.iter().rev()).for_each(|(register, &default)| *register = default);
}

/// Sets up the registers after a function's parameters.
#[inline]
pub(super) fn fill_locals(registers: &mut [Val], code: &Code, closure: &[Val]) {
    let (variables, captures) = (code.variables as usize, code.captures.len());
    registers[code.parameters.len()..variables].iter_mut().for_each(|register| *register = Val::Unbound);
    if captures > 0 {
        registers[variables..variables + captures].copy_from_slice(&closure[..captures]);
    }
}

impl Vm {
    pub(super) fn make_function(
        &self,
        heap: &mut Heap,
        index: u32,
        code: &Code,
        first_default: Reg,
    ) -> Result<Val> {
        let defaults = first_default..first_default + code.defaults.len() as Reg;
        let mut closure = heap.new_seq(code.captures.len() + defaults.len())?;
        heap.meter.charge(closure.capacity() as u64)?;
        code.captures
            .iter()
            .copied()
            .chain(defaults)
            .try_for_each(|register| closure.push(&heap.meter, self.get(register)))?;
        let (closure, serial) = (heap.add(closure)?, heap.new_serial());
        heap.add(Function { linked: self.frame.linked, code: index, closure, attributes: None, serial })
            .map(Val::Function)
    }

    /// Calls what is at `place` on the register stack, with `count` arguments from `first` on. The register just
    /// before those is free to overwrite.
    #[inline(never)]
    pub(super) fn call(
        &mut self,
        heap: &mut Heap,
        place: u32,
        first: u32,
        count: u32,
        keywords: &[Keyword],
        destination: Destination,
    ) -> Result<()> {
        let callee = self.registers[place as usize];
        match callee {
            Val::Function(id) => {
                self.call_function(heap, id, first, count, keywords, FrameKind::Function, destination)
            }
            Val::Bound(id) if let Bound { function: Val::Function(function), receiver } = heap[id] => {
                self.insert_argument(heap, first, count, receiver)?;
                self.call_function(
                    heap,
                    function,
                    first,
                    count + 1,
                    keywords,
                    FrameKind::Function,
                    destination,
                )
            }
            Val::Class(id) if let Some(init) = plain_initializer(heap, Class::Defined(id))? => {
                let instance = Val::Instance(heap.new_instance(Class::Defined(id), Val::Unbound)?);
                self.insert_argument(heap, first, count, instance)?;
                self.registers[first as usize - 1] = instance;
                self.call_function(
                    heap,
                    init,
                    first,
                    count + 1,
                    keywords,
                    FrameKind::Initializer,
                    destination,
                )
            }
            _ => {
                let arguments = &self.registers[first as usize..][..count as usize];
                let usual =
                    keywords.is_empty().then(|| call::take_shortcut(heap, callee, arguments)).flatten();
                let step = match usual {
                    Some(value) => value.into(),
                    None => call::enter(heap, callee, arguments, keywords)?,
                };
                self.start(heap, step, destination)
            }
        }
    }

    fn insert_argument(&mut self, heap: &Heap, first: u32, count: u32, argument: Val) -> Result<()> {
        heap.meter.charge(1 + u64::from(count) / 4)?;
        self.reserve_registers(heap, first + count + 1)?;
        self.registers.copy_within(first as usize..(first + count) as usize, first as usize + 1);
        self.registers[first as usize] = argument;
        Ok(())
    }

    #[expect(
        clippy::too_many_arguments,
        reason = "a struct for them would be built and taken apart at each call"
    )]
    fn call_function(
        &mut self,
        heap: &mut Heap,
        id: Id<Function>,
        first: u32,
        count: u32,
        keywords: &[Keyword],
        kind: FrameKind,
        destination: Destination,
    ) -> Result<()> {
        let (function, start) = (heap[id], first as usize);
        let code = heap[function.linked].code(function.code);
        let mut bound = Seq::default();
        if code.arity != Some(count) || !keywords.is_empty() || code.is_generator {
            let unit = heap[function.linked].unit().clone();
            let code = &unit.codes[function.code as usize];
            bound = parameters::bind(
                heap,
                &unit,
                function,
                &self.registers[start..][..count as usize],
                keywords,
            )?;
            if code.is_generator {
                let locals = (code.variables as usize + code.captures.len() - bound.len()) as u64;
                bound.push_repeated(&heap.meter, Val::Unbound, locals)?;
                fill_locals(&mut bound, code, &heap[function.closure]);
                let generator = new_generator(heap, function.linked, function.code, bound)?;
                if kind == FrameKind::Initializer {
                    ops::check_initializer(heap, generator)?;
                }
                return self.deliver(heap, destination, Reply::Value(generator));
            }
        }
        self.enter_frame(heap, function.linked, function.code, first, kind, destination)?;
        self.registers[start..start + bound.len()].copy_from_slice(&bound);
        fill_locals(&mut self.registers[start..], self.frame.code(heap), &heap[function.closure]);
        bound.discard(&heap.meter);
        Ok(())
    }

    /// After the callee, and the receiver of a method, come the arguments and then the names and values of the keywords.
    #[inline(never)]
    pub(super) fn call_with_keywords(
        &mut self,
        heap: &mut Heap,
        callee: Reg,
        is_method: bool,
        count: u32,
        keywords: u32,
    ) -> Result<()> {
        let place = self.frame.base + callee;
        let (first, count) = match is_method {
            true if self.get(callee + 1).is_unbound() => (place + 2, count),
            true => (place + 1, count + 1),
            false => (place + 1, count),
        };
        let pairs = &self.registers[(first + count) as usize..][..2 * keywords as usize];
        let keywords = keywords_of(heap, keywords as usize, pairs.as_chunks().0.iter().copied())?;
        self.call(heap, place, first, count, &keywords, Destination::Register(callee))
            .map(|()| keywords.discard(&heap.meter))
    }

    #[inline(never)]
    pub(super) fn gather_arguments(&mut self, heap: &mut Heap, callee: Reg) -> Result<()> {
        let arguments = self.get(callee + 1);
        if arguments.as_seq().is_some() {
            return Ok(());
        }
        if !ops::is_iterable(heap, arguments)? {
            let name = callee_name(heap, self.get(callee))?;
            return Err(Fault::type_error(format!(
                "{name} argument after * must be an iterable, not {}",
                heap.type_name(arguments)
            )));
        }
        let list = ops::gather(heap, arguments)?;
        self.start(heap, list, Destination::Register(callee + 1))
    }

    #[inline(never)]
    pub(super) fn call_packed(&mut self, heap: &mut Heap, callee: Reg) -> Result<()> {
        let keywords = match self.get(callee + 2) {
            Val::Dict(id) => keywords_of(
                heap,
                heap[id].len(),
                heap[id].entries(&heap.meter)?.map(|entry| [entry.key, entry.value]),
            )?,
            _ => Buffer::default(),
        };
        let arguments = self.get(callee + 1).as_seq().map_or(&[][..], |id| &heap[id]);
        let (place, count) = (self.place_call(heap, self.get(callee), arguments)?, arguments.len() as u32);
        self.call(heap, place, place + 1, count, &keywords, Destination::Register(callee))
    }

    /// Puts a callee and its arguments above the running frame.
    #[inline]
    pub(super) fn place_call(&mut self, heap: &Heap, callee: Val, arguments: &[Val]) -> Result<u32> {
        let place = if self.frame.kind == FrameKind::Root {
            0
        } else {
            self.frame.base + self.frame.code(heap).registers
        };
        heap.meter.charge(arguments.len() as u64 / 2)?;
        self.reserve_registers(heap, place + 1 + arguments.len() as u32)?;
        self.registers[place as usize] = callee;
        self.registers[place as usize + 1..][..arguments.len()].copy_from_slice(arguments);
        Ok(place)
    }

    #[inline(never)]
    pub(super) fn spread_keywords(&mut self, heap: &mut Heap, callee: Reg, source: Val) -> Result<()> {
        let (Val::Dict(keywords), Some(more)) = (self.get(callee + 2), ops::as_dict(heap, source)?) else {
            let name = callee_name(heap, self.get(callee))?;
            return Err(Fault::type_error(format!(
                "{name} argument after ** must be a mapping, not {}",
                heap.type_name(source)
            )));
        };
        let mut position = 0;
        while let Some(entry) = heap[more].next_entry(&heap.meter, &mut position)? {
            if ops::dict::get(heap, keywords, entry.key)?.is_some() {
                let (name, key) = (callee_name(heap, self.get(callee))?, ops::str(heap, entry.key)?);
                return Err(Fault::type_error(format!(
                    "{name} got multiple values for keyword argument '{}'",
                    &*key
                )));
            }
            ops::dict::insert_entry(heap, keywords, entry)?;
        }
        Ok(())
    }

    #[inline]
    pub(super) fn enter_frame(
        &mut self,
        heap: &Heap,
        linked: Id<Linked>,
        code: u32,
        base: u32,
        kind: FrameKind,
        destination: Destination,
    ) -> Result<()> {
        let registers = heap[linked].code(code).registers;
        self.reserve_registers(heap, base + registers)?;
        if self.frame.kind != FrameKind::Root {
            if self.callers.len() as u64 >= heap.meter.limit(Limit::CallDepth) {
                return Err(Fault::raise(Exception::RecursionError, "maximum recursion depth exceeded"));
            }
            heap.meter.charge(frame_fuel(registers))?;
            self.callers.push(&heap.meter, self.frame)?;
        }
        self.frame = Frame { linked, code, next: 0, base, tasks: self.tasks.len() as u32, kind, destination };
        Ok(())
    }

    /// Goes back to the caller, and returns the frame that ended. A generator's frame ends it for good.
    pub(super) fn pop_frame(&mut self, heap: &mut Heap) -> Frame {
        if let Some(generator) = self.running_generator() {
            let registers = std::mem::take(&mut heap[generator].registers);
            heap.discard_seq(registers);
            heap[generator].finish();
        }
        let caller = self.callers.pop().unwrap_or_else(Frame::root);
        std::mem::replace(&mut self.frame, caller)
    }

    #[inline(never)]
    pub(super) fn leave_frame(&mut self, heap: &mut Heap, value: Val) -> Result<()> {
        let ended = self.pop_frame(heap);
        let reply = match ended.kind {
            FrameKind::Generator => Reply::Exhausted(value),
            FrameKind::Initializer => ops::check_initializer(heap, value)
                .map(|()| Reply::Value(self.registers[ended.base as usize - 1]))?,
            FrameKind::Function | FrameKind::Root => Reply::Value(value),
        };
        self.deliver(heap, ended.destination, reply)
    }
}

/// The `__init__` of a class whose instances need nothing else to make them.
fn plain_initializer(heap: &mut Heap, class: Class) -> Result<Option<Id<Function>>> {
    let is_plain = matches!(heap.class_of(class.value()), Class::Native(_))
        && matches!(class, Class::Defined(id) if heap[id].layout.is_none())
        && heap.special_of(class, Special::New)?.is_some_and(ops::is_default);
    Ok(if let (true, Some(Val::Function(init))) = (is_plain, heap.special_of(class, Special::Init)?) {
        Some(init)
    } else {
        None
    })
}

fn keywords_of(heap: &Heap, count: usize, pairs: impl Iterator<Item = [Val; 2]>) -> Result<Buffer<Keyword>> {
    let mut keywords = Buffer::with_capacity(&heap.meter, count as u64)?;
    heap.meter.charge(6 + count as u64)?;
    for [name, value] in pairs {
        let Val::Str(name) = heap.plain(name) else {
            return Err(Fault::type_error("keywords must be strings"));
        };
        keywords.push(&heap.meter, (name, value))?;
    }
    Ok(keywords)
}

fn callee_name(heap: &mut Heap, callee: Val) -> Result<String> {
    Ok(match if let Val::Bound(id) = callee { heap[id].function } else { callee } {
        Val::Function(id) => format!("__main__.{}()", heap[heap[id].linked].code_name(heap[id].code)),
        Val::Native(member) => format!("{}()", member.qualified_name()),
        other if let Some(class) = other.as_class() => {
            format!("{}()", ops::qualified_class_name(heap, class)?)
        }
        _ => ops::str(heap, callee)?.into_string(),
    })
}

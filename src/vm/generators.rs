//! Making, resuming and suspending generators.

use super::calls::frame_fuel;
use super::{Destination, FrameKind, Vm};
use crate::fault::{Fault, Result};
use crate::heap::{Generator, Heap, Id, Linked, Progress, Reply, Resumption, Seq, Step, Val};
use crate::lang::Exception;
use crate::lang::bytecode::{LOOP_REGISTERS, NO_REG, Reg};
use crate::lang::unit::Code;
use crate::ops;

pub(super) fn new_generator(heap: &mut Heap, linked: Id<Linked>, code: u32, registers: Seq) -> Result<Val> {
    let (progress, serial) = (Progress::Unstarted, heap.new_serial());
    heap.add(Generator { linked, code, resume_at: 0, sent_to: NO_REG, progress, registers, serial })
        .map(Val::Generator)
}

impl Vm {
    /// For a generator expression, whose first temporaries hold the state of its outermost loop.
    pub(super) fn make_generator(&self, heap: &mut Heap, index: u32, code: &Code, state: Reg) -> Result<Val> {
        let mut registers = heap.new_seq(code.registers as usize)?;
        registers.push_repeated(&heap.meter, Val::Unbound, code.variables.into())?;
        code.captures
            .iter()
            .copied()
            .chain(state..state + LOOP_REGISTERS as Reg)
            .try_for_each(|from| registers.push(&heap.meter, self.get(from)))?;
        new_generator(heap, self.frame.linked, index, registers)
    }

    pub(super) fn resume(
        &mut self,
        heap: &mut Heap,
        id: Id<Generator>,
        resumption: Resumption,
        destination: Destination,
    ) -> Result<()> {
        let Generator { linked, code, resume_at, sent_to, progress, .. } = heap[id];
        match (progress, resumption) {
            (Progress::Running, _) => return Err(Fault::value_error("generator already executing")),
            (Progress::Finished, Resumption::Send(_)) => {
                return self.deliver(heap, destination, Reply::Exhausted(Val::None));
            }
            (Progress::Unstarted | Progress::Finished, Resumption::Throw(exception)) => {
                heap[id].finish();
                return Err(raise_again(heap, exception));
            }
            (Progress::Unstarted, Resumption::Send(Val::None)) | (Progress::Suspended, _) => {}
            (Progress::Unstarted, Resumption::Send(_)) => {
                return Err(Fault::type_error("can't send non-None value to a just-started generator"));
            }
        }
        let base = self.place_call(heap, Val::Generator(id), &[])? + 1;
        self.enter_frame(heap, linked, code, base, FrameKind::Generator, destination)?;
        let generator = &mut heap[id];
        self.registers[base as usize..][..generator.registers.len()].copy_from_slice(&generator.registers);
        generator.registers.clear();
        (generator.progress, self.frame.next) = (Progress::Running, resume_at);
        match resumption {
            Resumption::Send(_) if sent_to == NO_REG => {}
            Resumption::Send(value) => self.set(sent_to, value),
            Resumption::Throw(exception) => return Err(raise_again(heap, exception)),
        }
        Ok(())
    }

    pub(super) fn running_generator(&self) -> Option<Id<Generator>> {
        match self.frame.kind {
            FrameKind::Generator if let Val::Generator(id) = self.registers[self.frame.base as usize - 1] => {
                Some(id)
            }
            _ => None,
        }
    }

    #[inline(never)]
    pub(super) fn suspend(&mut self, heap: &mut Heap, item: Val, sent_to: Reg) -> Result<()> {
        let Some(id) = self.running_generator() else { return Ok(()) };
        let (frame, live) = (self.frame, self.frame.site(heap).live);
        heap.meter.charge(frame_fuel(live))?;
        let (generator, meter) = heap.edit(id);
        generator.registers.extend(meter, &self.registers[frame.base as usize..][..live as usize])?;
        (generator.resume_at, generator.sent_to, generator.progress) =
            (frame.next, sent_to, Progress::Suspended);
        self.frame = self.callers.pop().unwrap_or_else(super::Frame::root);
        self.deliver(heap, frame.destination, Reply::Value(item))
    }

    /// One round of `yield from`.
    pub(super) fn delegate(
        &mut self,
        heap: &mut Heap,
        iterator: Val,
        resumption: Resumption,
        destination: Destination,
    ) -> Result<()> {
        let step = match (iterator, resumption) {
            (_, Resumption::Throw(exit))
                if heap.is_instance(exit, crate::heap::classes::exception(Exception::GeneratorExit)) =>
            {
                let close = ops::attribute::find_now(heap, iterator, "close")?;
                let closed = close.map_or(Ok(Step::from(())), |close| ops::call(heap, close, &[]))?;
                closed.then(heap, [exit], |heap, [exit], _| Err(raise_again(heap, exit)))?
            }
            (Val::Generator(id), _) => return self.resume(heap, id, resumption, destination),
            (_, Resumption::Send(Val::None)) => Step::Next(iterator),
            (_, Resumption::Send(value)) => {
                let sent = ops::attribute::call_method(heap, iterator, "send", &[value]);
                ops::until_stopped(heap, sent)?
            }
            (_, Resumption::Throw(exception)) => {
                let thrown = match ops::attribute::find_now(heap, iterator, "throw")? {
                    Some(throw) => ops::call(heap, throw, &[exception]),
                    None => Err(raise_again(heap, exception)),
                };
                ops::until_stopped(heap, thrown)?
            }
        };
        self.start(heap, step, destination)
    }
}

pub(super) fn raise_again(heap: &Heap, exception: Val) -> Fault {
    heap.as_exception(exception).map_or_else(not_an_exception, Fault::from)
}

pub(super) fn not_an_exception() -> Fault {
    Fault::type_error("exceptions must derive from BaseException")
}

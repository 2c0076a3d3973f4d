//! Drives builtins' loops and lazy iterators, which may need the program's own code to run.

use super::pull::Pull;
use super::{Exit, Vm};
use crate::buffer::weighs;
use crate::builtins::{Called, Fold, Request};
use crate::fault::{Cause, Result};
use crate::heap::{Heap, Id, Iter, IterState, Marker, Val};
use crate::lang::bytecode::Instruction;
use crate::ops::{self, Next};

/// Tasks that one frame can have under way: the length of a chain such as `map(f, map(g, …))`.
const MAX_CHAIN: usize = 10_000;

pub(super) enum Work {
    Fold(Box<Fold>),
    Pull(Pull),
}

pub(super) struct Task {
    pub work: Work,
    /// What its last request gave, until it has taken it. The inner `None` is an exhausted iterator.
    reply: Option<Option<Val>>,
}

weighs!(Task = 120);

impl Task {
    /// The memory that it holds outside the task stack.
    pub fn bytes(&self) -> u64 {
        match &self.work {
            Work::Fold(_) => Fold::BYTES,
            Work::Pull(pull) => pull.bytes(),
        }
    }

    pub fn trace(&self, marker: &mut Marker) {
        marker.mark_all(self.reply.flatten().as_slice());
        match &self.work {
            Work::Fold(fold) => fold.trace(marker),
            Work::Pull(pull) => pull.trace(marker),
        }
    }

    fn proceed(&mut self, heap: &mut Heap) -> Result<Request<'_>> {
        if let Some(reply) = self.reply {
            match &mut self.work {
                Work::Fold(fold) => fold.receive(heap, reply)?,
                Work::Pull(pull) => pull.receive(heap, reply)?,
            }
            self.reply = None;
            heap.commit_iterators();
        }
        match &mut self.work {
            Work::Fold(fold) => fold.request(heap),
            Work::Pull(pull) => Ok(pull.request(heap)),
        }
    }
}

impl Vm<'_> {
    /// Sends a builtin's value to `exit`, or starts the loop that will make it.
    #[inline]
    pub(super) fn complete(&mut self, called: Called, exit: Exit) -> Result<()> {
        match (called, exit) {
            (Called::Value(value), Exit::Register(to)) => self.set(to, value),
            (Called::Value(value), _) => self.deliver(Some(value)),
            (Called::Fold(fold), _) => self.start(Work::Fold(fold))?,
        }
        Ok(())
    }

    fn start(&mut self, work: Work) -> Result<()> {
        if self.tasks.len() - self.frame.tasks as usize >= MAX_CHAIN {
            return Err(Cause::Nesting.into());
        }
        self.tasks.push(&self.heap.meter, Task { work, reply: None })
    }

    /// Delivers an iterator's next item, now or when the code that makes it has run.
    pub(super) fn pull(&mut self, iterator: Id<Iter>) -> Result<()> {
        match ops::advance(&mut self.heap, iterator)? {
            Next::Item(item) => self.deliver(Some(item)),
            Next::Exhausted => self.deliver(None),
            Next::Lazy => match self.heap[iterator].state {
                IterState::Generator { .. } => self.resume(iterator)?,
                state => match super::pairs::next(&mut self.heap, iterator)? {
                    None => self.start(Work::Pull(Pull::new(iterator, state)))?,
                    pair => self.deliver(pair),
                },
            },
        }
        Ok(())
    }

    pub(super) fn step_task(&mut self) -> Result<()> {
        self.heap.meter.charge(2)?;
        self.collect_if_due()?;
        let Some(task) = self.tasks.last_mut() else { return Ok(()) };
        match task.proceed(&mut self.heap)? {
            Request::Next(iterator) => return self.pull(iterator),
            Request::Call(callee, arguments) => {
                let count = arguments.len();
                let place = self.place_for_call(callee, count)?;
                // Asking again gives the same request, now that there is room to copy it to.
                if let Some(Ok(Request::Call(_, arguments))) =
                    self.tasks.last_mut().map(|task| task.proceed(&mut self.heap))
                {
                    self.registers[place as usize + 1..][..count].copy_from_slice(arguments);
                }
                return self.call(place, count as u32, &[], Exit::Deliver);
            }
            Request::Answer(answer) => {
                self.tasks.pop();
                self.deliver(answer);
            }
            Request::Retry => {
                self.tasks.pop();
                self.frame.next -= u32::from(self.tasks.len() == self.frame.tasks as usize);
            }
        }
        Ok(())
    }

    /// Hands a value, or the end of an iterator, to the task or the instruction that waits for it.
    pub(super) fn deliver(&mut self, value: Option<Val>) {
        if let Some(task) = self.tasks[self.frame.tasks as usize..].last_mut() {
            task.reply = Some(value);
            return;
        }
        let Some(value) = value else { return };
        match self.frame.code.instructions[self.frame.next as usize - 1] {
            Instruction::Next { to, target, .. } => {
                self.set(to, value);
                self.frame.next = target;
            }
            Instruction::Unpack { register, .. } => {
                self.set(register, value);
                self.frame.next -= 1;
            }
            Instruction::CallWithKeywords { callee, .. } | Instruction::CallPacked { callee } => {
                self.set(callee, value)
            }
            mut other => other.destination().into_iter().for_each(|to| self.set(*to, value)),
        }
    }
}

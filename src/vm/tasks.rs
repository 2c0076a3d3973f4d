//! Drives tasks, and sends each value where it was asked for.

use super::Vm;
use crate::buffer::{Buffer, weighs};
use crate::fault::{Cause, Fault, Result};
use crate::heap::{Heap, Marker, Reply, Resumption, Scope, Step, Task, Val, Want};
use crate::lang::bytecode::{Address, Reg};
use crate::ops;
use crate::profile::HAS_PROGRAMS;

/// Tasks that one frame can have under way, which bounds a chain such as `map(f, map(g, …))`.
const MAX_CHAIN: usize = 20_000;
/// Fuel for boxing a task, and what the box counts for.
const TASK_FUEL: u64 = 6;
const TASK_BYTES: u64 = 160;

/// Where a value goes, in the running frame.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Destination {
    Register(Reg),
    /// A bool, turned round.
    Negation(Reg),
    Nowhere,
    /// Jumps if the value's truth is `when`.
    Branch {
        when: bool,
        target: Address,
    },
    /// Jumps with an item, and falls through at the end.
    Loop {
        to: Reg,
        target: Address,
    },
    /// As `Loop`, but at the end the register gets what the iterator returned.
    Delegation {
        to: Reg,
        target: Address,
    },
    /// A list, whose items go to the targets of an `Unpack`.
    Targets {
        register: Reg,
        count: u32,
        star: u32,
    },
    /// The latest task.
    Task,
    Host,
}

pub(super) struct Waiting {
    pub task: Box<dyn Task>,
    pub destination: Destination,
    reply: Reply,
}

weighs!(Waiting = 56);

impl Waiting {
    /// The memory that it holds outside the task stack.
    pub fn bytes(&self) -> u64 {
        TASK_BYTES + self.task.bytes()
    }

    pub fn trace(&self, marker: &mut Marker) {
        self.reply.into_step().trace(marker);
        self.task.trace(marker);
    }
}

impl Vm {
    #[inline]
    pub(super) fn has_task(&self) -> bool {
        HAS_PROGRAMS && self.tasks.len() > self.frame.tasks as usize
    }

    /// Sends a step's value to its destination, now or when the code that makes it has run.
    #[inline(never)]
    pub(super) fn start(&mut self, heap: &mut Heap, step: Step, destination: Destination) -> Result<()> {
        let task = match step {
            Step::Value(value) => return self.deliver(heap, destination, Reply::Value(value)),
            Step::Exhausted(returned) => return self.deliver(heap, destination, Reply::Exhausted(returned)),
            Step::Next(_) | Step::Task(_) if !HAS_PROGRAMS => return Err(Fault::beyond_strict()),
            Step::Next(Val::Generator(id)) => {
                return self.resume(heap, id, Resumption::Send(Val::None), destination);
            }
            Step::Next(Val::Iterator(id)) => {
                let reply = ops::advance(heap, id)?.map_or(Reply::Exhausted(Val::None), Reply::Value);
                return self.deliver(heap, destination, reply);
            }
            Step::Next(iterator) => {
                let destination = self.drop_stop_guard(heap, destination);
                return match ops::skip_ahead(heap, iterator)? {
                    // It has skipped many items. Waiting as a task gives the collector its turn.
                    again @ Step::Next(_) => self.start(heap, ops::guarded(again), destination),
                    step => self.start(heap, step, destination),
                };
            }
            Step::Task(task) => task,
        };
        if self.tasks.len() - self.frame.tasks as usize >= MAX_CHAIN {
            return Err(Cause::Nesting.into());
        }
        heap.meter.charge(TASK_FUEL)?;
        heap.meter.reserve(TASK_BYTES)?;
        self.tasks.push(&heap.meter, Waiting { task, destination, reply: Reply::Start })
    }

    /// Asking an iterator brings a guard of its own, so one that skips items would otherwise pile them up.
    fn drop_stop_guard(&mut self, heap: &Heap, destination: Destination) -> Destination {
        if destination != Destination::Task
            || !self.tasks.last().is_some_and(|waiting| waiting.task.is_stop_guard())
        {
            return destination;
        }
        heap.meter.release(TASK_BYTES);
        self.tasks.pop().map_or(destination, |guard| guard.destination)
    }

    #[inline(never)]
    pub(super) fn step_task(&mut self, heap: &mut Heap, scope: &mut Scope) -> Result<()> {
        heap.meter.charge(2)?;
        if heap.safe_point(scope) {
            self.collect(heap, scope)?;
        }
        // It is off the stack while it runs, so a fault of its own does not come back to it.
        let Some(mut waiting) = self.tasks.pop() else { return Ok(()) };
        let want = waiting.task.resume(heap, std::mem::replace(&mut waiting.reply, Reply::Start))?;
        let is_over = matches!(want, Want::Finish(_) | Want::FinishWithCall(..));
        let destination = if is_over { waiting.destination } else { Destination::Task };
        match want {
            Want::Await(step) | Want::Finish(step) => {
                self.keep_waiting(heap, waiting, is_over)?;
                self.start(heap, step, destination)
            }
            Want::Pause => self.keep_waiting(heap, waiting, is_over).and(Err(Cause::Paused.into())),
            Want::Resume(generator, resumption) => {
                self.keep_waiting(heap, waiting, is_over)?;
                self.resume(heap, generator, resumption, destination)
            }
            Want::Call(callee, arguments, keywords) | Want::FinishWithCall(callee, arguments, keywords) => {
                let (place, count) = (self.place_call(heap, callee, arguments)?, arguments.len() as u32);
                let keywords = if keywords.is_empty() {
                    Buffer::default()
                } else {
                    Buffer::copied(&heap.meter, keywords)?
                };
                self.keep_waiting(heap, waiting, is_over)?;
                self.call(heap, place, place + 1, count, &keywords, destination)
            }
        }
    }

    #[inline]
    fn keep_waiting(&mut self, heap: &Heap, waiting: Waiting, is_over: bool) -> Result<()> {
        if is_over {
            heap.meter.release(TASK_BYTES);
            return Ok(());
        }
        self.tasks.push(&heap.meter, waiting)
    }

    #[inline]
    pub(super) fn deliver(&mut self, heap: &mut Heap, destination: Destination, reply: Reply) -> Result<()> {
        match (destination, reply) {
            (Destination::Task, _) => {
                self.tasks.last_mut().into_iter().for_each(|waiting| waiting.reply = reply)
            }
            (Destination::Host, _) => self.answer = Some(reply),
            (Destination::Register(to), Reply::Value(value))
            | (Destination::Delegation { to, .. }, Reply::Exhausted(value)) => {
                self.set(to, value);
            }
            (
                Destination::Loop { to, target } | Destination::Delegation { to, target },
                Reply::Value(item),
            ) => {
                self.set(to, item);
                self.frame.next = target;
            }
            (Destination::Negation(to), Reply::Value(value)) => {
                self.set(to, Val::bool(!ops::truth(heap, value)?))
            }
            (Destination::Branch { when, target }, Reply::Value(value)) => {
                if ops::truth(heap, value)? == when {
                    self.frame.next = target;
                }
            }
            (Destination::Targets { .. }, _) if !HAS_PROGRAMS => return Err(Fault::beyond_strict()),
            (Destination::Targets { register, count, star }, Reply::Value(list)) => {
                self.unpack(heap, list, register, count, star)?
            }
            (Destination::Nowhere, Reply::Value(_))
            | (Destination::Loop { .. }, Reply::Exhausted(_))
            | (_, Reply::Start) => {}
            (_, Reply::Exhausted(returned)) => return Err(heap.stop_iteration(returned)),
        }
        Ok(())
    }
}

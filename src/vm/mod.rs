//! The metered register machine. Frames and tasks live in vectors, never on the native stack.
//!
//! A run has one VM. A native that has to wait for the program's code, such as `__eq__` inside a dict's lookup,
//! starts another beside it, to a small fixed depth.

mod attributes;
mod calls;
mod detours;
mod dispatch;
mod displays;
mod generators;
mod host;
mod loops;
mod numbers;
mod operators;
mod parameters;
mod quick_calls;
mod report;
mod sprint;
mod step;
#[cfg(test)]
mod stress;
mod tasks;
mod top_level;
mod unwind;
mod variables;

use crate::buffer::{Buffer, weighs};
use crate::fault::{Cause, Result};
use crate::heap::{Heap, Id, Linked, Marker, Reply, Scope, Step, Val};
use crate::lang::bytecode::{Address, Reg};
use crate::lang::unit::{Code, Site};
pub(crate) use numbers::compute;
pub(crate) use report::{Failure, report_inputs};
use tasks::{Destination, Waiting};
pub(crate) use top_level::{Answered, Ended, run, run_async};

/// The register stack starts with this much room, which is not charged.
const PREPAID_REGISTERS: usize = 32;
/// Fuel for setting up a second VM.
const REENTRY_FUEL: u64 = 16;
/// A level takes up to 4.3 KiB of an optimised stack, and the last may still have a module to compile.
const MAX_REENTRIES: u32 = 40;

#[derive(Clone, Copy)]
struct Frame {
    linked: Id<Linked>,
    code: u32,
    /// The next instruction. The one before it is under way.
    next: Address,
    /// Where its registers start.
    base: u32,
    /// How many tasks belong to the frames below.
    tasks: u32,
    kind: FrameKind,
    /// Where its value goes, in the frame below.
    destination: Destination,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum FrameKind {
    /// No code is running. Tasks can wait here.
    Root,
    Function,
    /// Its generator is in the register just below.
    Generator,
    /// An `__init__`, whose value is the instance in the register just below.
    Initializer,
}

weighs!(Frame = 48);

impl Frame {
    fn root() -> Frame {
        Frame {
            linked: Id::default(),
            code: 0,
            next: 0,
            base: 0,
            tasks: 0,
            kind: FrameKind::Root,
            destination: Destination::Host,
        }
    }

    fn code<'h>(&self, heap: &'h Heap) -> &'h Code {
        heap[self.linked].code(self.code)
    }

    fn site(&self, heap: &Heap) -> Site {
        self.code(heap).sites[self.next.saturating_sub(1) as usize]
    }
}

struct Vm {
    registers: Buffer<Val>,
    /// The running frame, and those that wait for it.
    frame: Frame,
    callers: Buffer<Frame>,
    tasks: Buffer<Waiting>,
    /// What reached `Destination::Host`.
    answer: Option<Reply>,
    /// How often it has looped or called, until that is enough, and then how often it has bought fuel.
    heat: u32,
    /// What is left of the fuel that the loop has bought.
    ticks: i64,
}

fn starts_warm() -> bool {
    #[cfg(test)]
    return stress::STARTS_WARM.get();
    #[cfg(not(test))]
    false
}

/// Runs a step to its end, for a native that waits for it.
pub(crate) fn reenter(heap: &mut Heap, step: Step) -> Result<Reply> {
    heap.meter.charge(REENTRY_FUEL)?;
    if heap.reentries >= MAX_REENTRIES {
        return Err(Cause::Nesting.into());
    }
    heap.nested(|heap| {
        heap.reentries += 1;
        let mut vm = Vm::new();
        let reply = heap.scoped(|heap, scope| {
            vm.start(heap, step, Destination::Host).or_else(|fault| vm.unwind(heap, fault))?;
            vm.execute(heap, scope)
        });
        vm.abandon(heap);
        heap.meter.release(vm.stack_bytes());
        heap.reentries -= 1;
        reply
    })
}

impl Vm {
    fn new() -> Self {
        let registers = Buffer::prepaid(PREPAID_REGISTERS);
        Vm {
            registers,
            frame: Frame::root(),
            callers: Buffer::default(),
            tasks: Buffer::default(),
            answer: None,
            heat: if starts_warm() { dispatch::WARM } else { 0 },
            ticks: 0,
        }
    }

    fn execute(&mut self, heap: &mut Heap, scope: &mut Scope) -> Result<Reply> {
        loop {
            let outcome = match self.answer {
                Some(answer) => return Ok(answer),
                None if self.has_task() => self.step_task(heap, scope),
                None => {
                    let unit = heap[self.frame.linked].unit().clone();
                    self.dispatch(heap, scope, &unit)
                }
            };
            outcome.or_else(|fault| self.unwind(heap, fault))?;
        }
    }

    /// Ends what a limit or a cancellation has left under way, so that a session finds its objects whole.
    #[inline]
    fn abandon(&mut self, heap: &mut Heap) {
        while self.has_task() || self.frame.kind != FrameKind::Root {
            if !self.has_task() {
                self.pop_frame(heap);
            } else if let Some(mut waiting) = self.tasks.pop() {
                drop(waiting.task.recover(heap, Cause::Cancelled.into()));
            }
        }
    }

    /// The running frame, then its callers.
    fn frames(&self) -> impl Iterator<Item = &Frame> {
        [&self.frame]
            .into_iter()
            .chain(self.callers.iter().rev())
            .filter(|frame| frame.kind != FrameKind::Root)
    }

    /// Makes the register stack at least this long.
    #[inline]
    fn reserve_registers(&mut self, heap: &Heap, len: u32) -> Result<()> {
        let missing = (len as usize).saturating_sub(self.registers.len()) as u64;
        if missing == 0 { Ok(()) } else { self.registers.push_repeated(&heap.meter, Val::Unbound, missing) }
    }

    #[inline]
    fn get(&self, register: Reg) -> Val {
        self.registers[(self.frame.base + register) as usize]
    }

    #[inline]
    fn set(&mut self, register: Reg, value: Val) {
        self.registers[(self.frame.base + register) as usize] = value;
    }

    fn stack_bytes(&self) -> u64 {
        let prepaid = crate::buffer::block_bytes(PREPAID_REGISTERS as u64, 16);
        self.registers.bytes() - prepaid + self.callers.bytes() + self.tasks.bytes()
    }

    /// Every frame must be at the start of an instruction, or waiting in one.
    #[cold]
    #[inline(never)]
    fn collect(&mut self, heap: &mut Heap, scope: &mut Scope) -> Result<()> {
        // Clearing dead temporaries frees what they held, and leaves no handle that could dangle.
        let mut end = self.registers.len();
        for frame in [&self.frame].into_iter().chain(self.callers.iter().rev()) {
            let dead =
                if frame.kind == FrameKind::Root { 0 } else { (frame.base + frame.site(heap).live) as usize };
            self.registers[dead.min(end)..end].fill(Val::Unbound);
            end = frame.base.saturating_sub(1) as usize;
        }
        let outside = self.stack_bytes() + self.tasks.iter().map(Waiting::bytes).sum::<u64>();
        let mark_roots = |marker: &mut Marker| {
            marker.mark_all(&self.registers);
            self.frames().for_each(|frame| marker.keep(frame.linked));
            self.tasks.iter().for_each(|waiting| waiting.trace(marker));
        };
        heap.collect(scope, &mark_roots, outside)
    }
}

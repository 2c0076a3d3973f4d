//! The metered register machine. Frames and builtins' loops live in vectors, never on the native stack.

mod arguments;
mod calls;
mod displays;
mod fast;
mod pairs;
mod pull;
mod report;
mod step;
#[cfg(test)]
mod stress;
mod tasks;
mod unwind;
mod variables;

use crate::buffer::{Buffer, weighs};
use crate::fault::{Cause, Fault, Result};
use crate::heap::{Heap, Val};
use crate::lang::bytecode::{Address, Bytecode, Code, Reg, Site};
use crate::limits::Limit;
use crate::meter::Meter;
use crate::ops::transfer::{self, Exported};
use crate::value::Inputs;
pub(crate) use report::Failure;
use tasks::Task;

/// The stacks start with this much room, which is not charged.
const PREPAID_REGISTERS: usize = 32;
const PREPAID_FRAMES: usize = 4;

#[derive(Clone, Copy)]
struct Frame<'p> {
    code: &'p Code,
    /// The next instruction. The one before it is under way.
    next: Address,
    /// Where its registers start. The function or generator that it runs is just below.
    base: u32,
    /// How many tasks belong to the frames below.
    tasks: u32,
    exit: Exit,
}

/// Where a frame's value goes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    /// To this register of the calling frame.
    Register(Reg),
    /// To whatever is waiting: a task, or an instruction.
    Deliver,
    /// As `Deliver`, but the frame is a generator's, so returning means that it is exhausted.
    Generator,
    Host,
}

weighs!(Frame<'_> = 32);

impl Frame<'_> {
    fn site(&self) -> Site {
        self.code.sites[self.next.saturating_sub(1) as usize]
    }
}

pub(crate) struct Vm<'p> {
    program: &'p Bytecode,
    pub heap: Heap,
    registers: Buffer<Val>,
    /// The running frame, and those that wait for it.
    frame: Frame<'p>,
    callers: Buffer<Frame<'p>>,
    tasks: Buffer<Task>,
    /// The program's constants, copied to the heap when first used.
    constants: Buffer<Val>,
    prepaid_bytes: u64,
    /// What the module returned.
    answer: Option<Val>,
}

impl<'p> Vm<'p> {
    pub fn new(program: &'p Bytecode, meter: Meter) -> Self {
        let (registers, callers) = (Buffer::prepaid(PREPAID_REGISTERS), Buffer::prepaid(PREPAID_FRAMES));
        let code = &program.codes[program.codes.len() - 1];
        Vm {
            program,
            heap: Heap::new(meter),
            prepaid_bytes: registers.bytes() + callers.bytes(),
            registers,
            frame: Frame { code, next: 0, base: 0, tasks: 0, exit: Exit::Host },
            callers,
            tasks: Buffer::default(),
            constants: Buffer::default(),
            answer: None,
        }
    }

    pub fn run(&mut self, inputs: &Inputs) -> Result<Option<Exported>> {
        self.prepare(inputs)?;
        let returned = self.execute()?;
        let result = self.program.result.map(|register| self.registers[register as usize]);
        let Some(answer) = result.into_iter().chain([returned]).find(|value| !value.is_unbound()) else {
            return Ok(None);
        };
        let output_left = self.heap.meter.output_left();
        match transfer::export(&self.heap, answer) {
            Err(fault) if is_out_of_memory(&fault) => {
                self.heap.meter.refund_output(output_left);
                self.heap.collect(|marker| marker.mark(answer), 0)?;
                transfer::export(&self.heap, answer).map(Some)
            }
            exported => exported.map(Some),
        }
    }

    fn prepare(&mut self, inputs: &Inputs) -> Result<()> {
        self.reserve_registers(self.frame.code.registers)?;
        if !self.program.constants.is_empty() {
            self.constants =
                Buffer::filled(&self.heap.meter, Val::Unbound, self.program.constants.len() as u64)?;
        }
        for (register, &variable) in self.program.globals.iter().enumerate() {
            if let Some(value) = inputs.get(&self.program.variables[variable as usize].name) {
                self.registers[register] = transfer::import(&mut self.heap, value)?;
            }
        }
        Ok(())
    }

    fn execute(&mut self) -> Result<Val> {
        let mut has_just_collected = false;
        loop {
            let is_task = self.tasks.len() > self.frame.tasks as usize;
            let outcome = if is_task { self.step_task() } else { self.step() };
            match outcome {
                Ok(()) => has_just_collected = false,
                // The room may be there once the garbage is gone. The step changed nothing, so it can run again.
                Err(fault) if is_out_of_memory(&fault) && !has_just_collected => {
                    self.heap.rewind_iterators();
                    self.collect()?;
                    self.frame.next -= u32::from(!is_task);
                    has_just_collected = true;
                }
                Err(fault) => self.recover(fault).map(|()| has_just_collected = false)?,
            }
            self.heap.commit_iterators();
            if let Some(answer) = self.answer {
                return Ok(answer);
            }
        }
    }

    /// Makes the register stack at least this long.
    #[inline]
    fn reserve_registers(&mut self, len: u32) -> Result<()> {
        let missing = (len as usize).saturating_sub(self.registers.len()) as u64;
        if missing == 0 {
            Ok(())
        } else {
            self.registers.push_repeated(&self.heap.meter, Val::Unbound, missing)
        }
    }

    #[inline]
    fn get(&self, register: Reg) -> Val {
        self.registers[(self.frame.base + register) as usize]
    }

    #[inline]
    fn set(&mut self, register: Reg, value: Val) {
        self.registers[(self.frame.base + register) as usize] = value;
    }

    #[inline]
    fn collect_if_due(&mut self) -> Result<()> {
        #[cfg(test)]
        if stress::is_on() {
            return self.collect();
        }
        if self.heap.is_collection_due() { self.collect() } else { Ok(()) }
    }

    /// Every frame must be at the start of an instruction, or waiting in one.
    #[cold]
    fn collect(&mut self) -> Result<()> {
        // Clearing dead temporaries frees what they held, and leaves no handle that could dangle.
        let mut end = self.registers.len();
        for frame in [&self.frame].into_iter().chain(self.callers.iter().rev()) {
            let dead = (frame.base + frame.site().live) as usize;
            self.registers[dead.min(end)..end].fill(Val::Unbound);
            end = frame.base.saturating_sub(1) as usize;
        }
        let stacks =
            self.registers.bytes() + self.callers.bytes() + self.tasks.bytes() + self.constants.bytes();
        let outside = stacks - self.prepaid_bytes + self.tasks.iter().map(Task::bytes).sum::<u64>();
        let mark_roots = |marker: &mut crate::heap::Marker| {
            marker.mark_all(&self.registers);
            marker.mark_all(&self.constants);
            self.tasks.iter().for_each(|task| task.trace(marker));
        };
        self.heap.collect(mark_roots, outside)
    }
}

fn is_out_of_memory(fault: &Fault) -> bool {
    matches!(*fault.0, Cause::Limit(Limit::Memory))
}

//! A program from start to end: its inputs go in, and its answer comes out.

use super::report::{Failure, Stage, report_inputs};
use super::{Destination, FrameKind, Vm, host};
use crate::fault::{Cause, Fault, Result};
use crate::heap::{Heap, Id, Linked, Marker, Reply, Scope, Val};
use crate::lang::Exception;
use crate::lang::unit::Home;
use crate::ops::transfer;
use crate::profile::Profile;
use crate::value::{Inputs, Value};

pub(crate) type Ended = Result<Option<Answered>, Box<Failure>>;

/// A program's answer.
pub(crate) struct Answered {
    pub value: Value,
    /// The `ValueError` that printing the value would raise.
    pub unprintable: Option<Box<Failure>>,
    /// A host's function gave it.
    pub is_finished: bool,
}

pub(crate) fn run(heap: &mut Heap, scope: &mut Scope, linked: Result<Id<Linked>>, inputs: &Inputs) -> Ended {
    let mut run = Run::new(heap, linked)?;
    run.begin(inputs, false).map_err(|fault| report_inputs(run.heap, fault))?;
    let stopped = run.vm.execute(run.heap, scope);
    run.conclude(scope, stopped)
}

pub(crate) async fn run_async(
    heap: &mut Heap,
    scope: &mut Scope,
    linked: Result<Id<Linked>>,
    inputs: &Inputs,
) -> Ended {
    let mut run = Run::new(heap, linked)?;
    run.begin(inputs, true).map_err(|fault| report_inputs(run.heap, fault))?;
    let mut stopped = run.vm.execute(run.heap, scope);
    while let Some(awaited) = host::take_awaited(run.heap)
        && stopped.as_ref().is_err_and(|fault| matches!(*fault.0, Cause::Paused))
    {
        let reply = awaited.await;
        host::deliver(run.heap, reply);
        stopped = run.vm.execute(run.heap, scope);
    }
    run.conclude(scope, stopped)
}

/// The outermost VM. However it is dropped, it leaves the heap fit for a session's next cell.
struct Run<'h> {
    vm: Vm,
    heap: &'h mut Heap,
    linked: Id<Linked>,
}

impl Drop for Run<'_> {
    fn drop(&mut self) {
        self.vm.abandon(self.heap);
    }
}

impl<'h> Run<'h> {
    #[inline(always)]
    fn new(heap: &'h mut Heap, linked: Result<Id<Linked>>) -> Result<Self, Box<Failure>> {
        let linked = linked.map_err(|fault| report_inputs(heap, fault))?;
        Ok(Run { vm: Vm::new(), heap, linked })
    }

    fn begin(&mut self, inputs: &Inputs, is_async: bool) -> Result<()> {
        let (vm, heap, linked) = (&mut self.vm, &mut *self.heap, self.linked);
        let unit = heap[linked].unit().clone();
        host::begin(heap, is_async)?;
        vm.enter_frame(heap, linked, unit.codes.len() as u32 - 1, 0, FrameKind::Function, Destination::Host)?;
        for (home, variable) in unit.homes() {
            if let Some(value) = inputs.get(&variable.name).filter(|_| !variable.is_set_first) {
                let value = transfer::import(heap, value)?;
                vm.set_global(heap, linked, home, value);
            }
        }
        for index in 0..heap.adopted_values().len() {
            let (home, value) = heap.adopted_values()[index];
            vm.set_global(heap, linked, home, value);
        }
        Ok(())
    }

    fn conclude(&mut self, scope: &mut Scope, stopped: Result<Reply>) -> Ended {
        let (vm, heap, linked) = (&mut self.vm, &mut *self.heap, self.linked);
        let (answer, is_finished) = match stopped {
            Ok(Reply::Value(value)) => (vm.answer_after(heap, linked, value), false),
            Err(fault) if matches!(*fault.0, Cause::Finished) => (host::take_answer(heap), true),
            Err(fault) if !is_normal_exit(heap, &fault) => {
                let failure = vm.report(heap, Some(linked), fault, Stage::Running);
                // The exception's own `__str__` may have called a function that ends the run.
                (Some(host::take_answer(heap).ok_or(failure)?), true)
            }
            Ok(_) | Err(_) => (vm.answer_after(heap, linked, Val::Unbound), false),
        };
        let Some(answer) = answer else { return Ok(None) };
        let mark_roots = |marker: &mut Marker| {
            marker.mark(answer);
            marker.keep(linked);
        };
        let report = |heap: &mut Heap, fault| Vm::new().report(heap, Some(linked), fault, Stage::Answering);
        vm.abandon(heap);
        (vm.registers, vm.callers, vm.tasks) = Default::default();
        match heap.tidy(scope, mark_roots).and_then(|()| transfer::export(heap, answer)) {
            Ok(transfer::Exported { value, unprintable }) => Ok(Some(Answered {
                value,
                unprintable: unprintable.map(|fault| report(heap, fault)),
                is_finished,
            })),
            // The answer's own `__repr__` has called it.
            Err(fault) if matches!(*fault.0, Cause::Finished) => self.conclude(scope, Err(fault)),
            Err(fault) => Err(report(heap, fault)),
        }
    }
}

impl Vm {
    /// `result` if it counts, or else what the top level returned.
    fn answer_after(&self, heap: &Heap, linked: Id<Linked>, returned: Val) -> Option<Val> {
        let has_shown = !heap.printed.is_empty() || !matches!(returned, Val::Unbound | Val::None);
        let result = heap[linked].unit().result.filter(|_| !(heap.settings.is_shown && has_shown));
        let result = result.map(|home| self.global(heap, linked, home));
        result.into_iter().chain([returned]).find(|value| !value.is_unbound())
    }

    fn set_global(&mut self, heap: &mut Heap, linked: Id<Linked>, home: Home, value: Val) {
        match (home, heap[linked].globals) {
            (Home::Slot(slot), Some(globals)) => heap[globals][slot as usize] = value,
            (Home::Slot(_), None) => {}
            (Home::Register(register), _) => self.registers[register as usize] = value,
        }
    }

    pub(super) fn global(&self, heap: &Heap, linked: Id<Linked>, home: Home) -> Val {
        match home {
            Home::Slot(slot) => {
                heap[linked].globals.map_or(Val::Unbound, |globals| heap[globals][slot as usize])
            }
            Home::Register(register) => self.registers.get(register as usize).copied().unwrap_or_default(),
        }
    }
}

/// In `full`, `exit()` with 0 or `None` ends the program as its last line would.
fn is_normal_exit(heap: &Heap, fault: &Fault) -> bool {
    let Cause::Throw(slot) = *fault.0 else { return false };
    heap.settings.profile >= Profile::Full
        && heap.is_raised(fault, Exception::SystemExit)
        && matches!(
            heap[heap[Id::<crate::heap::Raised>::from_slot(slot)].args][..],
            [] | [Val::None | Val::Int(0) | Val::False]
        )
}

//! A program from start to end: its inputs go in, and its answer comes out.

use std::sync::Arc;

use super::report::{Failure, Stage};
use super::{Destination, FrameKind, Vm};
use crate::fault::{Cause, Fault, Result};
use crate::heap::{Heap, Id, Linked, Marker, Reply, Scope, Val};
use crate::lang::Exception;
use crate::lang::bytecode::{Home, Unit};
use crate::ops::transfer;
use crate::profile::Profile;
use crate::value::{Inputs, Value};

/// A program's answer.
pub(crate) struct Answered {
    pub value: Value,
    /// The `ValueError` that printing the value would raise.
    pub unprintable: Option<Failure>,
}

pub(crate) fn run(
    heap: &mut Heap,
    unit: &Arc<Unit>,
    inputs: &Inputs,
) -> Result<Option<Answered>, Box<Failure>> {
    let (mut vm, mut scope) = (Vm::new(), heap.whole_scope());
    let linked =
        heap.link(unit.clone(), None).map_err(|fault| vm.report(heap, None, fault, Stage::Running))?;
    let ended = vm.run_top_level(heap, &mut scope, linked, unit, inputs);
    let Some(answer) = ended.map_err(|fault| vm.report(heap, Some(linked), fault, Stage::Running))? else {
        return Ok(None);
    };
    let mark_roots = |marker: &mut Marker| {
        marker.mark(answer);
        marker.keep(linked);
    };
    let report = |heap: &mut Heap, fault| Vm::new().report(heap, Some(linked), fault, Stage::Answering);
    drop(vm);
    let exported = heap
        .tidy(&mut scope, mark_roots)
        .and_then(|()| transfer::export(heap, answer))
        .map_err(|fault| report(heap, fault))?;
    Ok(Some(Answered {
        value: exported.value,
        unprintable: exported.unprintable.map(|fault| *report(heap, fault)),
    }))
}

impl Vm {
    fn run_top_level(
        &mut self,
        heap: &mut Heap,
        scope: &mut Scope,
        linked: Id<Linked>,
        unit: &Unit,
        inputs: &Inputs,
    ) -> Result<Option<Val>> {
        self.enter_frame(
            heap,
            linked,
            unit.codes.len() as u32 - 1,
            0,
            FrameKind::Function,
            Destination::Host,
        )?;
        for (home, variable) in unit.homes() {
            if let Some(value) = inputs.get(&variable.name) {
                let value = transfer::import(heap, value)?;
                match (home, heap[linked].globals) {
                    (Home::Slot(slot), Some(globals)) => heap[globals][slot as usize] = value,
                    (Home::Slot(_), None) => {}
                    (Home::Register(register), _) => self.registers[register as usize] = value,
                }
            }
        }
        let returned = match self.execute(heap, scope) {
            Ok(Reply::Value(value)) => value,
            Err(fault) if !is_normal_exit(heap, &fault) => return Err(fault),
            Ok(_) | Err(_) => Val::Unbound,
        };
        let has_shown = !heap.printed.is_empty() || !matches!(returned, Val::Unbound | Val::None);
        let result = unit.result.filter(|_| !(heap.settings.is_shown && has_shown));
        let result = result.map(|home| self.global(heap, linked, home));
        Ok(result.into_iter().chain([returned]).find(|value| !value.is_unbound()))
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
            [] | [Val::None | Val::Int(0) | Val::Bool(false)]
        )
}

//! Puts the fault that ended a run into words.

use std::borrow::Cow;

use super::Vm;
use crate::error::{ErrorKind, Finding};
use crate::fault::{Cause, Fault};
use crate::heap::{Class, Heap, Id, Linked, Raised};
use crate::lang::Exception;
use crate::ops;

/// An error whose places are still byte ranges.
pub(crate) struct Failure {
    pub kind: ErrorKind,
    /// The name of an exception's class.
    pub exception: Option<Cow<'static, str>>,
    /// What went wrong, then the callers.
    pub findings: Vec<Finding>,
    /// For a global that is not defined: its name, and the names that were.
    pub missing: Option<(Box<str>, Vec<Box<str>>)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    /// The inputs are being copied in.
    Starting,
    Running,
    /// The program has ended, and its answer is being copied out.
    Answering,
}

/// For a fault from before the program's first instruction.
#[cold]
pub(crate) fn report_inputs(heap: &mut Heap, fault: Fault) -> Box<Failure> {
    Vm::new().report(heap, None, fault, Stage::Starting)
}

impl Vm {
    #[cold]
    pub(super) fn report(
        &self,
        heap: &mut Heap,
        linked: Option<Id<Linked>>,
        fault: Fault,
        stage: Stage,
    ) -> Box<Failure> {
        let mut trace: Vec<_> = self.trace(heap).collect();
        let mut missing = None;
        let (kind, exception, mut first) = match *fault.0 {
            Cause::Raise(class, message) => {
                (ErrorKind::Runtime, Some(class.name().into()), Finding::new("exception", message))
            }
            Cause::Throw(slot) => {
                let id = Id::<Raised>::from_slot(slot);
                let exception = heap.exception_value(id);
                let message = match ops::str(heap, exception) {
                    Ok(text) => text.into_string(),
                    Err(fault) if heap.is_raised(&fault, Exception::Root) => {
                        "<exception str() failed>".to_owned()
                    }
                    Err(fault) => return self.report(heap, linked, fault, stage),
                };
                trace = heap[id].trace.to_vec();
                missing = heap[id]
                    .missing_name
                    .clone()
                    .zip(linked)
                    .map(|(name, linked)| (name, self.known_names(heap, linked)));
                let class = match heap.class_of(exception) {
                    Class::Native(class) => class.short_name().into(),
                    Class::Defined(_) => heap.type_name(exception).to_owned().into(),
                };
                let finding = Finding { hint: heap.hint_of(id), ..Finding::new("exception", message) };
                (ErrorKind::Runtime, Some(class), finding)
            }
            Cause::Limit(limit) if stage == Stage::Answering => {
                (ErrorKind::Limit, None, Finding::over_in_answer(limit, heap.meter.limit(limit)))
            }
            Cause::Limit(limit) if stage == Stage::Starting => {
                (ErrorKind::Limit, None, Finding::over_in_inputs(limit, heap.meter.limit(limit)))
            }
            Cause::Limit(limit) => (ErrorKind::Limit, None, Finding::over(limit, heap.meter.limit(limit))),
            Cause::Nesting => {
                let finding = Finding::new(
                    "nesting",
                    "a value, or a special method that containers call, is nested too deeply",
                );
                (ErrorKind::Limit, None, finding.hint("build a flatter value"))
            }
            // The last two never get here: the top level takes them for what they are.
            Cause::Cancelled | Cause::Finished | Cause::Paused => {
                (ErrorKind::Limit, None, Finding::new("cancelled", "the run was cancelled"))
            }
            Cause::Exceeded(finding) => (ErrorKind::Limit, None, finding),
            Cause::Refuse(code, message) => (ErrorKind::Rejected, None, Finding::new(code, message)),
        };
        let mut places = trace.iter().map(|place| (Some(place.span), heap[place.source].unit().cell.clone()));
        (first.span, first.cell) = places.next().unwrap_or_default();
        let callers =
            places.map(|(span, cell)| Finding { span, cell, ..Finding::new("caller", "called from here") });
        Box::new(Failure { kind, exception, findings: [first].into_iter().chain(callers).collect(), missing })
    }

    /// What a misspelt name may have meant: the variables of functions, and the globals that have a value.
    fn known_names(&self, heap: &Heap, linked: Id<Linked>) -> Vec<Box<str>> {
        let unit = heap[linked].unit();
        let globals = unit
            .homes()
            .filter(|&(home, _)| !self.global(heap, linked, home).is_unbound())
            .map(|(_, variable)| variable);
        let locals = unit.variables.iter().filter(|variable| variable.scope != 0);
        locals.chain(globals).map(|variable| variable.name.clone()).collect()
    }
}

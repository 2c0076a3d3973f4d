//! Puts the fault that ended a run into words.

use super::Vm;
use crate::error::{ErrorKind, Finding};
use crate::fault::{Cause, Fault};
use crate::heap::{Id, Raised, Val};
use crate::lang::Exception;
use crate::ops;

/// An error whose places are still byte ranges.
pub(crate) struct Failure {
    pub kind: ErrorKind,
    pub exception: Option<Exception>,
    /// What went wrong, then the callers.
    pub findings: Vec<Finding>,
}

impl Vm<'_> {
    pub fn report(&self, fault: Fault) -> Failure {
        // After the module has returned, the fault is in the answer, which has no place in the source.
        let mut trace: Vec<_> = self.trace().filter(|_| self.answer.is_none()).collect();
        let (kind, exception, mut first) = match *fault.0 {
            Cause::Raise(class, message) => {
                (ErrorKind::Runtime, Some(class), Finding::new("exception", message))
            }
            Cause::Throw(slot) => {
                let id = Id::<Raised>::from_slot(slot);
                let message = match ops::str(&self.heap, Val::Exception(id)) {
                    Ok(text) => text.into_string(),
                    Err(fault) if matches!(*fault.0, Cause::Raise(..)) => {
                        "<exception str() failed>".to_owned()
                    }
                    Err(fault) => return self.report(fault),
                };
                trace = self.heap[id].trace.to_vec();
                (ErrorKind::Runtime, Some(self.heap[id].class), Finding::new("exception", message))
            }
            Cause::Limit(limit) if self.answer.is_some() => {
                (ErrorKind::Limit, None, Finding::over_in_answer(limit, self.heap.meter.limit(limit)))
            }
            Cause::Limit(limit) => {
                (ErrorKind::Limit, None, Finding::over(limit, self.heap.meter.limit(limit)))
            }
            Cause::Nesting | Cause::Drain(_) => (
                ErrorKind::Limit,
                None,
                Finding::new("nesting", "a value is nested too deeply").hint("build a flatter value"),
            ),
            Cause::Cancelled => (ErrorKind::Limit, None, Finding::new("cancelled", "the run was cancelled")),
            Cause::Exceeded(finding) => (ErrorKind::Limit, None, finding),
            Cause::Refuse(code, message) => (ErrorKind::Rejected, None, Finding::new(code, message)),
        };
        first.span = trace.first().copied();
        let callers = trace.iter().skip(1).map(|&span| Finding::new("caller", "called from here").at(span));
        Failure { kind, exception, findings: [first].into_iter().chain(callers).collect() }
    }

    /// What a misspelt name may have meant: the variables of functions, and the globals that have a value.
    pub fn candidate_names(&self) -> impl Iterator<Item = &str> {
        let bound =
            self.program.globals.iter().zip(self.registers.iter()).filter(|(_, value)| !value.is_unbound());
        let globals = bound.map(|(&variable, _)| &self.program.variables[variable as usize]);
        let locals = self.program.variables.iter().filter(|variable| variable.scope != 0);
        locals.chain(globals).map(|variable| &*variable.name)
    }
}

//! Raising exceptions, and finding their handlers. No other fault can be caught.

use super::tasks::Work;
use super::{Exit, Vm, is_out_of_memory};
use crate::buffer::Buffer;
use crate::builtins::{self, Args, Fold, Sink};
use crate::fault::{Cause, Fault, Result};
use crate::heap::{Id, Raised, Seq, Val};
use crate::lang::Exception;
use crate::span::Span;

/// Places kept for an exception: where it was raised, and the nearest callers.
const MAX_TRACE: usize = 11;
/// Fuel for wording an exception and looking for its handler.
const RAISE_FUEL: u64 = 40;
/// The one message that stands for two arguments.
const RANGE_ERROR: (i64, &str) = (34, "Numerical result out of range");

impl Vm<'_> {
    /// Carries on after a fault, or returns it if the run is over.
    pub(super) fn recover(&mut self, fault: Fault) -> Result<()> {
        match *fault.0 {
            Cause::Drain(slot) => {
                self.heap.rewind_iterators();
                self.with_room(|vm| {
                    let sink = Sink::Gather(vm.heap.add(Seq::default())?);
                    let fold = Fold::over(&mut vm.heap, Val::Iterator(Id::from_slot(slot)), sink)?;
                    vm.complete(fold, Exit::Deliver)
                })
            }
            Cause::Raise(class, ref message) => {
                self.heap.commit_iterators();
                let exception = self.with_room(|vm| vm.instantiate(class, message))?;
                self.unwind(exception)
            }
            Cause::Throw(slot) => self.unwind(Id::from_slot(slot)),
            _ => Err(fault),
        }
    }

    fn with_room<T>(&mut self, allocate: impl Fn(&mut Self) -> Result<T>) -> Result<T> {
        match allocate(self) {
            Err(fault) if is_out_of_memory(&fault) => self.collect().and_then(|()| allocate(self)),
            outcome => outcome,
        }
    }

    fn instantiate(&mut self, class: Exception, message: &str) -> Result<Id<Raised>> {
        let (code, text) = RANGE_ERROR;
        if class == Exception::OverflowError && message == format!("({code}, '{text}')") {
            let text = self.heap.str_of(text)?;
            return self.heap.new_exception(class, &[Val::Int(code), text]);
        }
        let message = (!message.is_empty()).then(|| self.heap.str_of(message)).transpose()?;
        self.heap.new_exception(class, message.as_slice())
    }

    /// The running instruction's place, then its callers', without repeats.
    pub(super) fn trace(&self) -> impl Iterator<Item = Span> {
        let mut last = Span::default();
        let frames =
            [&self.frame].into_iter().chain(self.callers.iter().rev()).filter(|frame| frame.next > 0);
        let spans = frames.map(|frame| frame.site().span).filter(|&span| span != Span::default());
        spans.filter(move |&span| std::mem::replace(&mut last, span) != span).take(MAX_TRACE)
    }

    fn unwind(&mut self, mut exception: Id<Raised>) -> Result<()> {
        self.heap.meter.charge(RAISE_FUEL)?;
        if self.heap[exception].trace.is_empty() {
            self.heap.meter.charge(self.callers.len() as u64)?;
            // A trace that does not fit is only a lost courtesy.
            let mut trace = Buffer::default();
            if self.trace().try_for_each(|span| trace.push(&self.heap.meter, span)).is_ok() {
                self.heap[exception].trace = trace;
            }
        }
        loop {
            let is_stop = self.heap[exception].class == Exception::StopIteration;
            while self.tasks.len() > self.frame.tasks as usize {
                match self.tasks.pop().map(|task| task.work) {
                    Some(Work::Fold(mut fold)) => fold.abandon(&mut self.heap),
                    // CPython's loops take `StopIteration` from the function of a `map` as its end.
                    Some(Work::Pull(_)) if is_stop => {
                        self.deliver(None);
                        return Ok(());
                    }
                    _ => {}
                }
            }
            if let Some((handler, register)) =
                self.frame.code.region_at(self.frame.next.saturating_sub(1)).handler
            {
                self.set(register, Val::Exception(exception));
                self.frame.next = handler;
                return Ok(());
            }
            self.heap.meter.charge(4)?;
            if is_stop && self.frame.exit == Exit::Generator {
                let trace = std::mem::take(&mut self.heap[exception].trace);
                exception = self.instantiate(Exception::RuntimeError, "generator raised StopIteration")?;
                self.heap[exception].trace = trace;
            }
            if self.pop_frame().exit == Exit::Host {
                return Err(Cause::Throw(exception.slot()).into());
            }
        }
    }

    /// The fault for a `raise` statement.
    pub(super) fn raise(&mut self, exception: Option<Val>, cause: Option<Val>) -> Fault {
        let exception = match exception {
            None => self.handled_exception(),
            Some(value) => self.instance_of(value),
        };
        match exception {
            Ok(Val::Exception(id)) => match self.instance_of(cause.unwrap_or(Val::None)) {
                Ok(Val::None | Val::Exception(_)) => Cause::Throw(id.slot()).into(),
                Ok(_) => Fault::type_error("exception causes must derive from BaseException"),
                Err(fault) => fault,
            },
            Ok(_) => Fault::type_error("exceptions must derive from BaseException"),
            Err(fault) => fault,
        }
    }

    /// `raise` calls an exception class, and takes anything else as it is.
    fn instance_of(&mut self, value: Val) -> Result<Val> {
        let Val::ExceptionClass(class) = value else { return Ok(value) };
        builtins::exception(&mut self.heap, class, Args::of(&[]))
    }

    fn handled_exception(&self) -> Result<Val> {
        for frame in [&self.frame].into_iter().chain(self.callers.iter().rev()) {
            self.heap.meter.charge(4)?;
            if let Some(register) = frame.code.region_at(frame.next - 1).handling
                && let exception @ Val::Exception(_) = self.registers[(frame.base + register) as usize]
            {
                return Ok(exception);
            }
        }
        Err(Fault::raise(Exception::RuntimeError, "No active exception to reraise"))
    }

    /// Whether `except classes:` catches this exception.
    pub(super) fn matches(&self, exception: Val, classes: Val) -> Result<bool> {
        let classes =
            if let Val::Tuple(id) = classes { &self.heap[id] } else { std::slice::from_ref(&classes) };
        self.heap.meter.charge(2 * classes.len() as u64)?;
        classes.iter().try_fold(false, |is_caught, &class| match class {
            Val::ExceptionClass(class) => {
                Ok(is_caught || self.heap.class_of(exception).is_err_and(|own| own.is_subclass_of(class)))
            }
            _ => Err(Fault::type_error(
                "catching classes that do not inherit from BaseException is not allowed",
            )),
        })
    }
}

//! Exception objects, and the faults that carry them.

use super::arena::Holding;
use super::{Class, Dict, Heap, Id, Instance, Linked, NativeClass, Seq, Val, classes};
use crate::buffer::{Buffer, weighs};
use crate::fault::{Cause, Fault, Result};
use crate::lang::Exception;
use crate::span::Span;

/// A place in one of a run's sources.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Location {
    pub source: Id<Linked>,
    pub span: Span,
}

pub(crate) struct Raised {
    pub class: &'static NativeClass,
    pub args: Id<Seq>,
    /// The instance of a subclass that wraps it, which is what the program sees.
    pub instance: Option<Id<Instance>>,
    pub cause: Option<Id<Raised>>,
    pub context: Option<Id<Raised>>,
    /// Keyed by symbols.
    pub attributes: Option<Id<Dict>>,
    /// Where it was first raised, then the nearest callers.
    pub trace: Buffer<Location>,
    /// The trace has the callers of every VM from this level of re-entry up.
    pub traced_from: u32,
    /// For the `NameError` of a global, its name.
    pub missing_name: Option<Box<str>>,
    pub serial: u32,
}

weighs!(Raised = 128, Location = 16);

impl Default for Raised {
    fn default() -> Self {
        Raised {
            class: &classes::OBJECT,
            args: Id::default(),
            instance: None,
            cause: None,
            context: None,
            attributes: None,
            trace: Buffer::default(),
            traced_from: u32::MAX,
            missing_name: None,
            serial: 0,
        }
    }
}

impl Holding for Raised {
    fn bytes(&self) -> u64 {
        self.trace.bytes() + self.missing_name.as_ref().map_or(0, |name| name.len() as u64)
    }
}

impl Heap {
    pub fn new_exception(&mut self, class: &'static NativeClass, arguments: &[Val]) -> Result<Id<Raised>> {
        let (args, serial) = (self.add(Seq::copied(&self.meter, arguments)?)?, self.new_serial());
        self.add(Raised { class, args, serial, ..Raised::default() })
    }

    /// The exception as the program sees it.
    pub fn exception_value(&self, id: Id<Raised>) -> Val {
        self[id].instance.map_or(Val::Exception(id), Val::Instance)
    }

    pub fn as_exception(&self, value: Val) -> Option<Id<Raised>> {
        if let Val::Exception(id) = self.plain(value) { Some(id) } else { None }
    }

    /// The fault that raises `KeyError(key)`.
    pub fn key_error(&mut self, key: Val) -> Fault {
        self.throw(Exception::KeyError, &[key])
    }

    /// The fault that raises `class(*arguments)`.
    pub fn throw(&mut self, class: Exception, arguments: &[Val]) -> Fault {
        self.throw_native(classes::exception(class), arguments)
    }

    /// Like [`Heap::throw`], for an exception class that a module declares.
    pub fn throw_native(&mut self, class: &'static NativeClass, arguments: &[Val]) -> Fault {
        self.new_exception(class, arguments).map_or_else(|fault| fault, Fault::from)
    }

    /// Gives an exception a hint, which is shown if nothing catches it. The program never sees it.
    #[cold]
    pub fn with_hint(&mut self, fault: Fault, hint: impl Into<String>) -> Fault {
        match self.catch(fault) {
            Ok(exception) => {
                self.hint = Some((self[exception].serial, hint.into()));
                exception.into()
            }
            Err(fault) => fault,
        }
    }

    pub fn hint_of(&self, exception: Id<Raised>) -> Option<String> {
        self.hint.clone().filter(|&(serial, _)| serial == self[exception].serial).map(|(_, hint)| hint)
    }

    /// The fault that raises the `StopIteration` of an iterator that returned this.
    pub fn stop_iteration(&mut self, returned: Val) -> Fault {
        self.throw(
            Exception::StopIteration,
            if let Val::None = returned { &[] } else { std::slice::from_ref(&returned) },
        )
    }

    /// Whether `except class:` would catch this fault.
    pub fn is_raised(&self, fault: &Fault, class: Exception) -> bool {
        match *fault.0 {
            Cause::Raise(raised, _) => raised.is_subclass_of(class),
            Cause::Throw(slot) => {
                let raised = self.class_of(self.exception_value(Id::from_slot(slot)));
                self.is_subclass(raised, Class::Native(classes::exception(class)))
            }
            Cause::Limit(_)
            | Cause::Nesting
            | Cause::Cancelled
            | Cause::Finished
            | Cause::Paused
            | Cause::Exceeded(_)
            | Cause::Refuse(..) => false,
        }
    }

    /// The exception object of a fault. A fault that no program can catch is passed on.
    pub fn catch(&mut self, fault: Fault) -> Result<Id<Raised>> {
        match *fault.0 {
            Cause::Throw(slot) => Ok(Id::from_slot(slot)),
            Cause::Raise(class, ref message) => {
                let message = (!message.is_empty()).then(|| self.str_of(message)).transpose()?;
                self.new_exception(classes::exception(class), message.as_slice())
            }
            Cause::Limit(_)
            | Cause::Nesting
            | Cause::Cancelled
            | Cause::Finished
            | Cause::Paused
            | Cause::Exceeded(_)
            | Cause::Refuse(..) => Err(fault),
        }
    }
}

impl From<Id<Raised>> for Fault {
    fn from(exception: Id<Raised>) -> Self {
        Cause::Throw(exception.slot()).into()
    }
}

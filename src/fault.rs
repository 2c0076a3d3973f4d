//! Why an operation inside a run did not finish.

use crate::error::Finding;
use crate::lang::Exception;
use crate::limits::Limit;

pub(crate) type Result<T, E = Fault> = std::result::Result<T, E>;

/// Boxed, so that a `Result` of a run-time value stays two words.
#[derive(Debug)]
pub(crate) struct Fault(pub Box<Cause>);

#[derive(Debug)]
pub(crate) enum Cause {
    /// An exception that has no object yet. The program can catch it.
    Raise(Exception, String),
    /// The exception object in this heap slot. The program can catch it.
    Throw(u32),
    /// A budget ran out.
    Limit(Limit),
    /// A value is nested past a fixed bound.
    Nesting,
    Cancelled,
    /// A host's function has given the run its answer.
    Finished,
    /// The run waits for a host's function, and can go on afterwards.
    Paused,
    /// A bound that is not a [`Limit`], already put into words.
    Exceeded(Finding),
    /// CPython has an answer that noexec does not compute: a diagnostic code and a message.
    Refuse(&'static str, String),
}

impl From<Cause> for Fault {
    #[cold]
    fn from(cause: Cause) -> Self {
        Fault(Box::new(cause))
    }
}

impl From<Limit> for Fault {
    #[cold]
    fn from(limit: Limit) -> Self {
        Cause::Limit(limit).into()
    }
}

impl Fault {
    #[cold]
    pub fn raise(class: Exception, message: impl Into<String>) -> Self {
        Cause::Raise(class, message.into()).into()
    }

    pub fn type_error(message: impl Into<String>) -> Self {
        Fault::raise(Exception::TypeError, message)
    }

    pub fn value_error(message: impl Into<String>) -> Self {
        Fault::raise(Exception::ValueError, message)
    }

    pub fn index_error(message: impl Into<String>) -> Self {
        Fault::raise(Exception::IndexError, message)
    }

    pub fn overflow(message: impl Into<String>) -> Self {
        Fault::raise(Exception::OverflowError, message)
    }

    pub fn zero_division(message: impl Into<String>) -> Self {
        Fault::raise(Exception::ZeroDivisionError, message)
    }

    /// A refusal that the program cannot catch. Use it wherever the alternative is a wrong answer.
    #[cold]
    pub fn unsupported(message: impl Into<String>) -> Self {
        Cause::Refuse("unsupported", message.into()).into()
    }

    /// What stands in for the code that a build of `strict` alone leaves out. The gate lets no program get there.
    #[cold]
    pub fn beyond_strict() -> Self {
        Fault::unsupported("this build of noexec has only the strict profile")
    }

    /// Whether this is a new exception of exactly this class.
    pub fn is(&self, class: Exception) -> bool {
        matches!(*self.0, Cause::Raise(raised, _) if raised == class)
    }
}

//! What a run leaves behind.

use crate::error::{Diagnostic, Error, Finding};
use crate::lang::Exception;
use crate::meter::Usage;
use crate::value::Value;

/// The result of a run, with what it printed, its warnings and what it spent.
#[derive(Clone, Debug)]
#[must_use]
pub struct Outcome {
    pub(crate) result: Result<Option<Value>, Error>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
    pub(crate) warnings: Vec<Diagnostic>,
    pub(crate) usage: Usage,
    /// What printing the value would raise: it holds an int of more than `int_digits` digits.
    pub(crate) unprintable: Option<Error>,
}

impl Outcome {
    /// The answer. It is `Ok(None)` if the program gave no value, which differs from Python's `None`.
    pub fn result(&self) -> Result<Option<&Value>, &Error> {
        self.result.as_ref().map(Option::as_ref)
    }

    /// The answer, with "no value" as a `NameError` of code `no-value`.
    pub fn into_value(self) -> Result<Value, Error> {
        self.result?.ok_or_else(|| {
            let hint = "assign the answer to `result`, or end with an expression";
            let finding = Finding::new("no-value", "name 'result' is not defined").hint(hint);
            Error::raised(Exception::NameError.name(), "", vec![finding])
        })
    }

    /// This outcome as if the program had gone on to print its answer: an int of more than `int_digits`
    /// digits becomes CPython's `ValueError`. Use it before showing an untrusted result as text.
    pub fn printable(mut self) -> Self {
        if let Some(error) = self.unprintable.take() {
            self.result = Err(error);
        }
        self
    }

    /// What the program printed, even if it then failed.
    pub fn stdout(&self) -> &str {
        &self.stdout
    }

    /// What the program wrote to `sys.stderr`, which only `full` can do.
    pub fn stderr(&self) -> &str {
        &self.stderr
    }

    /// Admitted code that probably does not mean what its author thought.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The fuel and memory spent.
    pub fn usage(&self) -> Usage {
        self.usage
    }
}

/// The outcome of a program that never started.
impl From<Error> for Outcome {
    fn from(error: Error) -> Self {
        Outcome {
            result: Err(error),
            stdout: String::new(),
            stderr: String::new(),
            warnings: Vec::new(),
            usage: Usage::default(),
            unprintable: None,
        }
    }
}

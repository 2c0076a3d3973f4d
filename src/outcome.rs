//! What a run leaves behind.

use crate::error::{Diagnostic, Error, Finding};
use crate::front;
use crate::heap::Heap;
use crate::lang::Exception;
use crate::meter::Usage;
use crate::options::{Options, Reading};
use crate::value::{Inputs, Value};
use crate::vm::{Answered, Ended, Failure};

const UNHASHABLE: &str = "a key, or an item of a set, cannot be a list, a set or a dict";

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
    is_finished: bool,
}

impl Outcome {
    #[inline]
    pub(crate) fn of_value(value: Value, usage: Usage, warnings: Vec<Diagnostic>) -> Self {
        let (result, stdout, stderr) = (Ok(Some(value)), String::new(), String::new());
        Outcome { result, stdout, stderr, warnings, usage, unprintable: None, is_finished: false }
    }

    #[inline]
    pub(crate) fn of_run(
        heap: &mut Heap,
        ended: Ended,
        source: &str,
        options: &Options,
        inputs: &Inputs,
        warnings: Vec<Diagnostic>,
    ) -> Self {
        let explain = |failure| explain(failure, source, options, inputs);
        let (result, unprintable, is_finished) = match ended {
            Ok(Some(Answered { value, unprintable, is_finished })) => {
                (Ok(Some(value)), unprintable.map(explain), is_finished)
            }
            Ok(None) => (Ok(None), None, false),
            Err(failure) => (Err(explain(failure)), None, false),
        };
        let (stdout, stderr) = (std::mem::take(&mut heap.printed), std::mem::take(&mut heap.printed_errors));
        Outcome { result, unprintable, is_finished, usage: heap.meter.usage(), stdout, stderr, warnings }
    }

    pub(crate) fn in_cell(mut self, number: u32) -> Self {
        let errors = self.result.as_mut().err().into_iter().chain(&mut self.unprintable);
        let diagnostics = errors.flat_map(|error| &mut error.diagnostics).chain(&mut self.warnings);
        diagnostics.for_each(|diagnostic| diagnostic.note_running_cell(number));
        self
    }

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

    /// Whether a host function ended the run, with [`HostReply::Finish`](crate::HostReply::Finish).
    pub fn is_finished(&self) -> bool {
        self.is_finished && self.result.is_ok()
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

#[cold]
#[expect(clippy::boxed_local, reason = "unboxing it here keeps that code out of every run's way")]
fn explain(failure: Box<Failure>, source: &str, options: &Options, inputs: &Inputs) -> Error {
    let Failure { kind, exception, mut findings, missing } = *failure;
    let Some(class) = exception else { return Error::new(kind, source, findings) };
    if let Some(((name, known), first)) = missing.zip(findings.first_mut()) {
        let is_entry = first.span.is_none();
        let functions = options.functions.all().iter().map(|function| &*function.name);
        let known =
            known.iter().map(|name| &**name).chain(inputs.names()).chain(functions).chain(options.declared());
        first.hint = front::suggest(&name, known, options)
            .or_else(|| is_entry.then(|| format!("the answer is read from `{name}`, so define it")));
    }
    if let (Reading::Literal | Reading::Calls, Some(first)) = (options.reading, findings.first_mut()) {
        let hint = if class == "TypeError" { UNHASHABLE } else { "write a smaller number" };
        first.hint.get_or_insert_with(|| hint.to_owned());
    }
    Error::raised(class, source, findings)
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
            is_finished: false,
        }
    }
}

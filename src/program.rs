//! Compile once, run many times.

use std::fmt;
use std::sync::Arc;

use crate::error::{Diagnostic, Error, locate};
use crate::heap::Heap;
use crate::lang::bytecode::Unit;
use crate::meter::{Cancel, Meter};
use crate::options::Options;
use crate::outcome::Outcome;
use crate::registry::REGISTRY;
use crate::value::{Inputs, Value};
use crate::vm::{self, Answered, Failure};
use crate::{compile, front};

/// Evaluates `strict` source under the default limits.
///
/// ```
/// assert_eq!(noexec::eval("result = 7 ** 31")?.to_string(), "157775382034845806615042743");
/// assert!(noexec::eval("result = __import__('os')").is_err());
/// # Ok::<(), noexec::Error>(())
/// ```
pub fn eval(source: &str) -> Result<Value, Error> {
    Program::compile(source, &Options::new())?.run(&Inputs::new()).printable().into_value()
}

/// Gates a source without running it, and returns its warnings.
///
/// Passing the gate never makes it safe to hand the text to Python's `exec`.
pub fn check(source: &str, options: &Options) -> Result<Vec<Diagnostic>, Error> {
    options.check()?;
    Ok(locate(source, front::admit(source, options)?.warnings))
}

/// A source that passed the gate. It holds no state between runs, and can run on many threads at once.
///
/// ```
/// use noexec::{Inputs, Options, Profile, Program};
///
/// let formula = Program::compile("round(net * 1.2, 2)", &Options::new().profile(Profile::Calc))?;
/// assert_eq!(formula.names().collect::<Vec<_>>(), ["net"]);
/// assert_eq!(formula.run(&Inputs::new().with("net", 80)).into_value()?.to_string(), "96.0");
/// # Ok::<(), noexec::Error>(())
/// ```
pub struct Program {
    source: Box<str>,
    options: Options,
    unit: Arc<Unit>,
    warnings: Vec<Diagnostic>,
}

impl Program {
    /// Gates and compiles a source.
    pub fn compile(source: &str, options: &Options) -> Result<Program, Error> {
        options.check()?;
        let admitted = front::admit(source, options)?;
        Ok(Program {
            source: source.into(),
            options: options.clone(),
            unit: Arc::new(compile::compile(admitted.tree)),
            warnings: locate(source, admitted.warnings),
        })
    }

    /// The inputs that the program reads, in order of first use.
    ///
    /// An input may also stand in for a builtin, such as `max` or `e`. Those names are not listed.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.unit.variables.iter().filter(|variable| variable.input).map(|variable| &*variable.name)
    }

    /// Admitted code that probably does not mean what its author thought.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Runs the program, under the limits that it was compiled with.
    pub fn run(&self, inputs: &Inputs) -> Outcome {
        self.run_metered(inputs, None)
    }

    /// Like [`Program::run`], but `cancel` can stop it.
    pub fn run_until(&self, inputs: &Inputs, cancel: &Cancel) -> Outcome {
        self.run_metered(inputs, Some(cancel.clone()))
    }

    fn run_metered(&self, inputs: &Inputs, cancel: Option<Cancel>) -> Outcome {
        let meter = Meter::new(self.options.limits, self.options.start_clock(cancel));
        let mut heap = Heap::new(meter, &REGISTRY, self.options.settings(inputs.stdin.as_ref()));
        let (result, unprintable) = match vm::run(&mut heap, &self.unit, inputs) {
            Ok(Some(Answered { value, unprintable })) => {
                (Ok(Some(value)), unprintable.map(|failure| self.explain(failure, inputs)))
            }
            Ok(None) => (Ok(None), None),
            Err(failure) => (Err(self.explain(*failure, inputs)), None),
        };
        Outcome {
            result,
            unprintable,
            usage: heap.meter.usage(),
            stdout: heap.printed,
            stderr: heap.printed_errors,
            warnings: self.warnings.clone(),
        }
    }

    #[cold]
    fn explain(&self, failure: Failure, inputs: &Inputs) -> Error {
        let Failure { kind, exception, mut findings, missing } = failure;
        let Some(class) = exception else { return Error::new(kind, &self.source, findings) };
        if let Some(((name, known), first)) = missing.zip(findings.first_mut()) {
            let is_entry = first.span.is_none();
            first.hint =
                front::suggest(&name, known.iter().map(|name| &**name).chain(inputs.names()), &self.options)
                    .or_else(|| is_entry.then(|| format!("the answer is read from `{name}`, so define it")));
        }
        Error::raised(class, &self.source, findings)
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program")
            .field("source", &self.source)
            .field("options", &self.options)
            .finish_non_exhaustive()
    }
}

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
use crate::{compile, front, vm};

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
            unit: Arc::new(compile::compile(admitted.tree, None)),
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

    /// Like [`Program::run_until`], but it waits for each [`HostReply::Later`](crate::HostReply::Later).
    ///
    /// It needs no particular runtime. It computes on the thread that polls it, and looks at `cancel` and the
    /// timeout only between waits. Dropping the future ends the run.
    pub async fn run_async(&self, inputs: &Inputs, cancel: &Cancel) -> Outcome {
        let mut heap = Box::new(self.heap(inputs, Some(cancel.clone())));
        let (mut scope, linked) = (heap.whole_scope(), heap.link(self.unit.clone(), None));
        let ended = vm::run_async(&mut heap, &mut scope, linked, inputs).await;
        Outcome::of_run(&mut heap, ended, &self.source, &self.options, inputs, self.warnings.clone())
    }

    fn run_metered(&self, inputs: &Inputs, cancel: Option<Cancel>) -> Outcome {
        let mut heap = self.heap(inputs, cancel);
        let (mut scope, linked) = (heap.whole_scope(), heap.link(self.unit.clone(), None));
        let ended = vm::run(&mut heap, &mut scope, linked, inputs);
        Outcome::of_run(&mut heap, ended, &self.source, &self.options, inputs, self.warnings.clone())
    }

    #[inline(always)]
    fn heap(&self, inputs: &Inputs, cancel: Option<Cancel>) -> Heap {
        let meter = Meter::new(self.options.limits, self.options.start_clock(cancel));
        Heap::new(meter, &REGISTRY, self.options.settings(inputs.stdin.as_ref()))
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

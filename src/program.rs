//! Compile once, run many times.

use std::fmt;
use std::sync::Arc;

use crate::constants::Copies;
use crate::error::{Diagnostic, Error, locate};
use crate::fault::Result as Faulty;
use crate::heap::{Heap, Id, Linked, Scope};
use crate::lang::unit::Unit;
use crate::meter::{Cancel, Meter, Usage};
use crate::options::{Options, Reading};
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
    read(source, Reading::Code)
}

/// Reads one value as `ast.literal_eval` does, under the default limits, and computes nothing.
///
/// For JSON's constants, Markdown or other limits, see [`Options::reading`].
///
/// ```
/// assert_eq!(noexec::literal_eval("{'a': [1, -2.5], 'b': set()}")?.to_string(), "{'a': [1, -2.5], 'b': set()}");
/// assert!(noexec::literal_eval("[555-1234]").is_err());
/// # Ok::<(), noexec::Error>(())
/// ```
pub fn literal_eval(text: &str) -> Result<Value, Error> {
    read(text, Reading::Literal)
}

/// Reads a call with literal arguments, or several, and calls nothing.
///
/// ```
/// let calls = noexec::parse_calls("maps.route('Oslo', by='rail')")?;
/// assert_eq!(calls.to_string(), "[{'name': 'maps.route', 'args': ['Oslo'], 'kwargs': {'by': 'rail'}}]");
/// # Ok::<(), noexec::Error>(())
/// ```
pub fn parse_calls(text: &str) -> Result<Value, Error> {
    read(text, Reading::Calls)
}

fn read(text: &str, reading: Reading) -> Result<Value, Error> {
    Program::compile(text, &Options::new().reading(reading))?.run(&Inputs::new()).printable().into_value()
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
    constants: Copies,
}

impl Program {
    /// Gates and compiles a source.
    pub fn compile(source: &str, options: &Options) -> Result<Program, Error> {
        options.check()?;
        let admitted = front::admit(source, options)?;
        let program = Program {
            source: source.into(),
            options: options.clone(),
            unit: Arc::new(compile::compile(admitted.tree, None)),
            warnings: locate(source, admitted.warnings),
            constants: Copies::default(),
        };
        if options.constants.is_some() {
            program.copy_constants()?;
        }
        Ok(program)
    }

    /// The inputs that the program reads, in order of first use.
    ///
    /// An input may also stand in for a builtin, such as `max` or `e`. Those names are not listed.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.unit.variables.iter().filter(|variable| variable.input).map(|variable| &*variable.name)
    }

    /// Every name for which an input could change a run: [`Program::names`], the builtins that the program uses,
    /// and the variables that it may leave unassigned. A host need convert no other.
    pub fn uses(&self) -> impl Iterator<Item = &str> {
        let globals =
            self.unit.homes().map(|(_, variable)| variable).filter(|variable| !variable.is_set_first);
        globals.map(|variable| &*variable.name).filter(|name| !self.options.is_constant(name))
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
        self.run_metered(inputs, Some(cancel))
    }

    /// Like [`Program::run_until`], but it waits for each [`HostReply::Later`](crate::HostReply::Later).
    ///
    /// It needs no particular runtime. It computes on the thread that polls it, and looks at `cancel` and the
    /// timeout only between waits. Dropping the future ends the run.
    pub async fn run_async(&self, inputs: &Inputs, cancel: &Cancel) -> Outcome {
        if let Some(outcome) = self.compute(inputs, Some(cancel)) {
            return outcome;
        }
        let mut heap = Box::new(self.heap(inputs, Some(cancel.clone())));
        let (mut scope, linked) = self.link(&mut heap);
        let ended = vm::run_async(&mut heap, &mut scope, linked, inputs).await;
        self.conclude(&mut heap, ended, inputs)
    }

    #[inline]
    fn run_metered(&self, inputs: &Inputs, cancel: Option<&Cancel>) -> Outcome {
        self.compute(inputs, cancel).unwrap_or_else(|| self.run_in_heap(inputs, cancel.cloned()))
    }

    /// The outcome of a program that is only arithmetic on small numbers.
    #[inline]
    fn compute(&self, inputs: &Inputs, cancel: Option<&Cancel>) -> Option<Outcome> {
        let options = &self.options;
        let is_plain = options.constants.is_none() && !(options.is_shown() && self.unit.result.is_some());
        let may_start = is_plain && !cancel.is_some_and(Cancel::is_cancelled);
        let (value, fuel) = may_start.then(|| vm::compute(&self.unit, inputs, &options.limits))??;
        Some(Outcome::of_value(value, Usage { fuel, memory: 0 }, self.warnings.clone()))
    }

    #[inline(never)]
    fn run_in_heap(&self, inputs: &Inputs, cancel: Option<Cancel>) -> Outcome {
        let mut heap = self.heap(inputs, cancel);
        let (mut scope, linked) = self.link(&mut heap);
        let ended = vm::run(&mut heap, &mut scope, linked, inputs);
        self.conclude(&mut heap, ended, inputs)
    }

    #[inline(always)]
    fn heap(&self, inputs: &Inputs, cancel: Option<Cancel>) -> Heap {
        let meter = Meter::new(self.options.limits, self.options.start_clock(cancel));
        Heap::new(meter, &REGISTRY, self.options.settings(inputs.stdin.as_ref()))
    }

    #[inline(always)]
    fn link(&self, heap: &mut Heap) -> (Scope, Faulty<Id<Linked>>) {
        let lent = self.constants.lend(heap, &self.unit, &self.options);
        (heap.whole_scope(), lent.and_then(|()| heap.link(self.unit.clone(), None)))
    }

    #[inline(always)]
    fn conclude(&self, heap: &mut Heap, ended: vm::Ended, inputs: &Inputs) -> Outcome {
        let outcome =
            Outcome::of_run(heap, ended, &self.source, &self.options, inputs, self.warnings.clone());
        self.constants.take_back(heap);
        outcome
    }

    /// Constants that no run could hold are better refused now.
    #[cold]
    fn copy_constants(&self) -> Result<(), Error> {
        let (inputs, mut heap) = (Inputs::new(), self.heap(&Inputs::new(), None));
        let lent = self.constants.lend(&mut heap, &self.unit, &self.options);
        let ended = lent.map(|()| None).map_err(|fault| vm::report_inputs(&mut heap, fault));
        self.conclude(&mut heap, ended, &inputs).result.map(drop)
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

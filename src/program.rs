//! Compile once, run many times.

use std::fmt;

use crate::error::{Diagnostic, Error, locate};
use crate::fault::Fault;
use crate::lang::Exception;
use crate::lang::bytecode::Bytecode;
use crate::meter::{Cancel, Meter};
use crate::options::Options;
use crate::outcome::Outcome;
use crate::value::{Inputs, Value};
use crate::vm::{Failure, Vm};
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
    options.check_timeout()?;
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
    bytecode: Bytecode,
    warnings: Vec<Diagnostic>,
}

impl Program {
    /// Gates and compiles a source.
    pub fn compile(source: &str, options: &Options) -> Result<Program, Error> {
        options.check_timeout()?;
        let admitted = front::admit(source, options)?;
        Ok(Program {
            source: source.into(),
            options: options.clone(),
            bytecode: compile::compile(admitted.tree),
            warnings: locate(source, admitted.warnings),
        })
    }

    /// The inputs that the program reads, in order of first use.
    ///
    /// An input may also stand in for a builtin, such as `max` or `e`. Those names are not listed.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.bytecode.variables.iter().filter(|variable| variable.input).map(|variable| &*variable.name)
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
        let mut vm =
            Vm::new(&self.bytecode, Meter::new(self.options.limits, self.options.start_clock(cancel)));
        let exported = vm.run(inputs);
        let explain = |fault| self.explain(&vm, fault, inputs);
        let (result, unprintable) = match exported {
            Ok(Some(exported)) => (Ok(Some(exported.value)), exported.unprintable.map(explain)),
            Ok(None) => (Ok(None), None),
            Err(fault) => (Err(explain(fault)), None),
        };
        Outcome {
            result,
            unprintable,
            usage: vm.heap.meter.usage(),
            stdout: vm.heap.printed,
            warnings: self.warnings.clone(),
        }
    }

    #[cold]
    fn explain(&self, vm: &Vm, fault: Fault, inputs: &Inputs) -> Error {
        let Failure { kind, exception, mut findings } = vm.report(fault);
        let Some(class) = exception else { return Error::new(kind, &self.source, findings) };
        if let (Exception::NameError, Some(first)) = (class, findings.first_mut())
            && let Some(name) =
                first.message.strip_prefix("name '").and_then(|rest| rest.strip_suffix("' is not defined"))
        {
            let is_entry = first.span.is_none();
            first.hint = front::suggest(name, vm.candidate_names().chain(inputs.names()), &self.options)
                .or_else(|| is_entry.then(|| format!("the answer is read from `{name}`, so define it")));
        }
        Error::raised(class.name(), &self.source, findings)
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

//! Compile once, run many times.

use crate::error::{Diagnostic, Error, locate};
use crate::front;
use crate::meter::Cancel;
use crate::options::Options;
use crate::outcome::Outcome;
use crate::value::{Inputs, Value};

/// Evaluates `strict` source under the default limits.
pub fn eval(source: &str) -> Result<Value, Error> {
    Program::compile(source, &Options::new())?.run(&Inputs::new()).printable().into_value()
}

/// Gates a source without running it, and returns its warnings.
pub fn check(source: &str, options: &Options) -> Result<Vec<Diagnostic>, Error> {
    Ok(locate(source, front::admit(source, options)?.warnings))
}

/// A source that passed the gate. It holds no state between runs, and can run on many threads at once.
#[derive(Debug)]
pub struct Program {
    warnings: Vec<Diagnostic>,
}

impl Program {
    /// Gates and compiles a source.
    pub fn compile(source: &str, options: &Options) -> Result<Program, Error> {
        Ok(Program { warnings: check(source, options)? })
    }

    /// The inputs that the program reads, in order of first use.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::empty()
    }

    /// Admitted code that probably does not mean what its author thought.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Runs the program, under the limits that it was compiled with.
    pub fn run(&self, _inputs: &Inputs) -> Outcome {
        Error::request("the VM is not built yet").into()
    }

    /// Like [`Program::run`], but `cancel` can stop it.
    pub fn run_until(&self, inputs: &Inputs, _cancel: &Cancel) -> Outcome {
        self.run(inputs)
    }
}

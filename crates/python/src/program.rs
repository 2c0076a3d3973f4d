//! `noexec.Program`.

use noexec::{Inputs, Limits, Outcome, Profile};
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use pythonize::pythonize;

use crate::interrupt::{self, Cancel};
use crate::source::Source;
use crate::value::read_inputs;
use crate::world::{Given, World, read_stdin};
use crate::{errors, reply};

/// Code that passed the gate, from `noexec.compile`. It keeps nothing between runs, and threads can share it.
#[pyclass(module = "noexec", frozen)]
pub struct Program {
    compiled: noexec::Program,
    code: String,
    profile: Profile,
    entry: Option<String>,
    limits: Limits,
    markdown: bool,
    world: World,
    timeout: Option<f64>,
}

impl Program {
    pub fn new(py: Python<'_>, source: &Source<'_>, timeout: Option<f64>) -> PyResult<Self> {
        let compiled =
            source.gate(py, || source.compile_within(timeout)).map_err(|error| errors::raise(py, &error))?;
        let Source { code, profile, entry, limits, markdown, ref world } = *source;
        Ok(Program {
            compiled,
            code: code.into(),
            profile,
            entry: entry.map(String::from),
            limits,
            markdown,
            world: world.clone(),
            timeout,
        })
    }

    fn outcome(
        &self,
        py: Python<'_>,
        inputs: Option<&Bound<'_, PyAny>>,
        stdin: Given<'_, '_>,
        cancel: Option<&Cancel>,
    ) -> PyResult<Outcome> {
        let inputs =
            read_stdin(stdin)?.into_iter().fold(read_inputs(inputs, &self.limits)?, Inputs::with_stdin);
        interrupt::run(py, &self.compiled, self.profile, &inputs, cancel)
    }
}

#[pymethods]
impl Program {
    /// Returns the program's value for these inputs, or raises a `noexec.Error`.
    #[pyo3(signature = (inputs=None, *, stdin=None, expect=None, cancel=None))]
    fn evaluate<'py>(
        &self,
        py: Python<'py>,
        inputs: Option<&Bound<'py, PyAny>>,
        stdin: Given<'_, '_>,
        expect: Option<&Bound<'py, PyAny>>,
        cancel: Option<&Cancel>,
    ) -> PyResult<Bound<'py, PyAny>> {
        reply::value(py, self.outcome(py, inputs, stdin, cancel)?, expect)
    }

    /// Runs the program and returns the response. It never raises a `noexec.Error`.
    #[pyo3(signature = (inputs=None, *, stdin=None, id=None, cancel=None))]
    fn run<'py>(
        &self,
        py: Python<'py>,
        inputs: Option<&Bound<'py, PyAny>>,
        stdin: Given<'_, '_>,
        id: Option<&Bound<'py, PyAny>>,
        cancel: Option<&Cancel>,
    ) -> PyResult<Bound<'py, PyAny>> {
        reply::response(py, self.outcome(py, inputs, stdin, cancel), id)
    }

    /// The inputs that the program reads, in order of first use.
    #[getter]
    fn names(&self) -> Vec<&str> {
        self.compiled.names().collect()
    }

    /// Diagnostics for admitted code that probably does not mean what its author thought.
    #[getter]
    fn warnings<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize(py, self.compiled.warnings())?)
    }

    fn __repr__(&self) -> String {
        format!("<noexec.Program in {}, reading [{}]>", self.profile, self.names().join(", "))
    }

    /// A pickle holds the source, not the bytecode, so loading one goes through the gate again.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let Program { profile, limits, markdown, .. } = *self;
        let (entry, world) = (self.entry.as_deref(), self.world.clone());
        let source = Source { code: &self.code, profile, entry, limits, markdown, world };
        let compile = py.import("noexec")?.getattr("compile")?;
        let keywords = source.keywords(py)?;
        keywords.set_item("timeout", self.timeout)?;
        let again = py.import("functools")?.call_method("partial", (compile,), Some(&keywords))?;
        (again, (source.code,)).into_pyobject(py)
    }
}

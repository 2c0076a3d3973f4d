//! The functions of the package. Python calls them directly, so their comments are its docstrings.

use std::ffi::OsString;

use noexec::Outcome;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};
use pythonize::pythonize;

use crate::interrupt::{self, Cancel};
use crate::program::Program;
use crate::source::{Source, read_profile, read_timeout};
use crate::value::read_inputs;
use crate::world::Given;
use crate::{errors, reply};

/// Returns the value of `code`, or raises a `noexec.Error`.
///
/// `expect` is a type, or a tuple or union of types, that the value must have.
#[pyfunction]
#[pyo3(signature = (
    code, *, profile="strict", entry=None, inputs=None, limits=None, markdown=false, timeout=None,
    stdin=None, now=None, seed=None, modules=None, expect=None, cancel=None
))]
pub fn evaluate<'py>(
    code: &Bound<'py, PyString>,
    profile: &str,
    entry: Option<&str>,
    inputs: Option<&Bound<'py, PyAny>>,
    limits: Option<&Bound<'py, PyAny>>,
    markdown: bool,
    timeout: Option<&Bound<'_, PyAny>>,
    stdin: Given<'_, '_>,
    now: Given<'_, '_>,
    seed: Given<'_, '_>,
    modules: Given<'_, '_>,
    expect: Option<&Bound<'py, PyAny>>,
    cancel: Option<&Cancel>,
) -> PyResult<Bound<'py, PyAny>> {
    let source = Source::read(code, profile, entry, limits, markdown, [stdin, now, seed, modules])?;
    reply::value(code.py(), outcome(code.py(), &source, read_timeout(timeout), inputs, cancel)?, expect)
}

/// Runs `code` and returns the response of `noexec batch`, as a dict. It never raises a `noexec.Error`.
#[pyfunction]
#[pyo3(signature = (
    code, *, profile="strict", entry=None, inputs=None, limits=None, markdown=false, timeout=None,
    stdin=None, now=None, seed=None, modules=None, id=None, cancel=None
))]
pub fn run<'py>(
    code: &Bound<'py, PyString>,
    profile: &str,
    entry: Option<&str>,
    inputs: Option<&Bound<'py, PyAny>>,
    limits: Option<&Bound<'py, PyAny>>,
    markdown: bool,
    timeout: Option<&Bound<'_, PyAny>>,
    stdin: Given<'_, '_>,
    now: Given<'_, '_>,
    seed: Given<'_, '_>,
    modules: Given<'_, '_>,
    id: Option<&Bound<'py, PyAny>>,
    cancel: Option<&Cancel>,
) -> PyResult<Bound<'py, PyAny>> {
    let source = Source::read(code, profile, entry, limits, markdown, [stdin, now, seed, modules]);
    reply::response(
        code.py(),
        source.and_then(|source| outcome(code.py(), &source, read_timeout(timeout), inputs, cancel)),
        id,
    )
}

fn outcome(
    py: Python<'_>,
    source: &Source<'_>,
    timeout: Option<f64>,
    inputs: Option<&Bound<'_, PyAny>>,
    cancel: Option<&Cancel>,
) -> PyResult<Outcome> {
    let inputs = read_inputs(inputs, &source.limits)?;
    match source.gate(py, || source.compile_within(timeout)) {
        Ok(program) => interrupt::run(py, &program, source.profile, &inputs, cancel),
        Err(refusal) => Ok(refusal.into()),
    }
}

/// Gates `code` without running it, and returns every violation. The list is empty if the code is admitted.
#[pyfunction]
#[pyo3(signature = (
    code, *, profile="strict", entry=None, limits=None, markdown=false, timeout=None,
    stdin=None, now=None, seed=None, modules=None
))]
pub fn check<'py>(
    code: &Bound<'py, PyString>,
    profile: &str,
    entry: Option<&str>,
    limits: Option<&Bound<'py, PyAny>>,
    markdown: bool,
    timeout: Option<&Bound<'_, PyAny>>,
    stdin: Given<'_, '_>,
    now: Given<'_, '_>,
    seed: Given<'_, '_>,
    modules: Given<'_, '_>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = code.py();
    let source = match Source::read(code, profile, entry, limits, markdown, [stdin, now, seed, modules]) {
        Ok(source) => source,
        Err(raised) if raised.is_instance(py, &errors::module(py)?.getattr("ParseError")?) => {
            return raised.value(py).getattr("diagnostics");
        }
        Err(raised) => return Err(raised),
    };
    let options = source.options(read_timeout(timeout));
    match source.gate(py, || noexec::check(source.code, &options)) {
        Ok(_warnings) => Ok(PyList::empty(py).into_any()),
        Err(error) if error.kind() == noexec::ErrorKind::Request => Err(errors::raise(py, &error)),
        Err(refusal) => Ok(pythonize(py, refusal.diagnostics())?),
    }
}

/// Gates and compiles `code` once, to run it many times. It raises a `noexec.Error` if the code is refused.
#[pyfunction]
#[pyo3(signature = (
    code, *, profile="strict", entry=None, limits=None, markdown=false, timeout=None,
    stdin=None, now=None, seed=None, modules=None
))]
pub fn compile(
    code: &Bound<'_, PyString>,
    profile: &str,
    entry: Option<&str>,
    limits: Option<&Bound<'_, PyAny>>,
    markdown: bool,
    timeout: Option<&Bound<'_, PyAny>>,
    stdin: Given<'_, '_>,
    now: Given<'_, '_>,
    seed: Given<'_, '_>,
    modules: Given<'_, '_>,
) -> PyResult<Program> {
    Program::new(
        code.py(),
        &Source::read(code, profile, entry, limits, markdown, [stdin, now, seed, modules])?,
        read_timeout(timeout),
    )
}

/// A short text for a prompt, which tells a model what the profile admits.
#[pyfunction]
#[pyo3(signature = (profile="strict"))]
pub fn describe(py: Python<'_>, profile: &str) -> PyResult<String> {
    Ok(noexec::describe(read_profile(py, profile)?))
}

/// The profile as a GBNF grammar, for constrained decoding. `script` and `full` have none.
#[pyfunction]
#[pyo3(signature = (profile="strict"))]
pub fn grammar(py: Python<'_>, profile: &str) -> PyResult<&'static str> {
    noexec::grammar(read_profile(py, profile)?)
        .ok_or_else(|| errors::request(py, format!("the {profile} profile has no grammar")))
}

/// Runs the `noexec` command and returns its exit code.
#[pyfunction]
pub fn main(py: Python<'_>, args: Vec<OsString>) -> u8 {
    py.detach(|| noexec_cli::main(args))
}

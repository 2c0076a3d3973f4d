//! The functions of the package. Python calls them directly, so their comments are its docstrings.

use std::ffi::OsString;

use noexec::{HostFunction, HostReply, Inputs, Options, Outcome, Reading};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};
use pythonize::pythonize;

use crate::interrupt::{self, Cancel};
use crate::keywords::{Given, Keywords, read_code, read_limits, read_profile, with_keywords};
use crate::program::Program;
use crate::session::Setup;
use crate::settings::gate;
use crate::value::{read_named, to_inputs};
use crate::{errors, host, reply};

with_keywords! {
    /// Returns the value of `code`, or raises a `noexec.Error`.
    ///
    /// `expect` is a type, or a tuple or union of types, that the value must have.
    pub fn evaluate<'py>(
        code: &Bound<'py, PyString>; keywords; inputs: Given<'_, 'py>, expect: Given<'_, 'py>, cancel: Option<&Cancel>
    ) -> PyResult<Bound<'py, PyAny>> {
        reply::value(keywords.py, outcome(code, &keywords, inputs, cancel)?, expect)
    }
}

with_keywords! {
    /// Runs `code` and returns the response of `noexec batch`, as a dict. It never raises a `noexec.Error`.
    pub fn run<'py>(
        code: &Bound<'py, PyString>; keywords; inputs: Given<'_, 'py>, id: Given<'_, 'py>, cancel: Option<&Cancel>
    ) -> PyResult<Bound<'py, PyAny>> {
        reply::any_response(keywords.py, outcome(code, &keywords, inputs, cancel), id)
    }
}

fn outcome(
    code: &Bound<'_, PyString>,
    keywords: &Keywords<'_, '_>,
    inputs: Given<'_, '_>,
    cancel: Option<&Cancel>,
) -> PyResult<Outcome> {
    let (py, (settings, functions), code) = (keywords.py, keywords.read()?, read_code(code)?);
    let inputs = to_inputs(read_named("inputs", inputs, &settings.limits)?);
    match gate(py, code, || noexec::Program::compile(code, &settings.options(host::call_lent))) {
        Ok(program) => interrupt::run(py, &program, &settings, functions.as_ref(), &inputs, cancel),
        Err(refusal) => Ok(refusal.into()),
    }
}

with_keywords! {
    /// Gates `code` without running it, and returns every violation. The list is empty if the code is admitted.
    pub fn check<'py>(code: &Bound<'py, PyString>; keywords;) -> PyResult<Bound<'py, PyAny>> {
        let (py, options) = (keywords.py, keywords.read()?.0.options(host::call_lent));
        let code = match read_code(code) {
            Ok(code) => code,
            Err(raised) => return raised.value(py).getattr("diagnostics"),
        };
        match gate(py, code, || noexec::check(code, &options)) {
            Ok(_warnings) => Ok(PyList::empty(py).into_any()),
            Err(error) if error.kind() == noexec::ErrorKind::Request => Err(errors::raise(py, &error)),
            Err(refusal) => Ok(pythonize(py, refusal.diagnostics())?),
        }
    }
}

with_keywords! {
    /// Gates and compiles `code` once, to run it many times. It raises a `noexec.Error` if the code is refused.
    pub fn compile<'py>(code: &Bound<'py, PyString>; keywords;) -> PyResult<Program> {
        let (settings, functions) = keywords.read()?;
        Program::new(keywords.py, read_code(code)?, settings, functions)
    }
}

/// Reads one value as `ast.literal_eval` does, and computes nothing. It raises a `noexec.Error`, which is a `ValueError`.
///
/// `json` also takes `true`, `false` and `null`. `markdown` takes the data from a fenced block.
#[pyfunction]
#[pyo3(signature = (text, *, json=false, markdown=false, limits=None, expect=None))]
pub fn literal_eval<'py>(
    text: &Bound<'py, PyString>,
    json: bool,
    markdown: bool,
    limits: Given<'_, '_>,
    expect: Given<'_, 'py>,
) -> PyResult<Bound<'py, PyAny>> {
    reply::value(text.py(), read(text, Reading::Literal, json, markdown, limits)?, expect)
}

/// Reads `f(1, b=2)`, or several such calls, into `[{"name": "f", "args": [1], "kwargs": {"b": 2}}]`. It calls nothing.
#[pyfunction]
#[pyo3(signature = (text, *, json=false, markdown=false, limits=None))]
pub fn parse_calls<'py>(
    text: &Bound<'py, PyString>,
    json: bool,
    markdown: bool,
    limits: Given<'_, '_>,
) -> PyResult<Bound<'py, PyAny>> {
    reply::value(text.py(), read(text, Reading::Calls, json, markdown, limits)?, None)
}

fn read(
    text: &Bound<'_, PyString>,
    reading: Reading,
    json: bool,
    markdown: bool,
    limits: Given<'_, '_>,
) -> PyResult<Outcome> {
    let (py, text, limits) = (text.py(), read_code(text)?, read_limits(limits)?);
    let options = Options::new().reading(reading).json(json).markdown(markdown).limits(limits);
    let program = gate(py, text, || noexec::Program::compile(text, &options))
        .map_err(|error| errors::raise(py, &error))?;
    let (inputs, brief) = (
        Inputs::new(),
        Some(interrupt::run_briefly(&program, &Inputs::new()))
            .filter(|brief| !interrupt::has_given_up(brief)),
    );
    brief.map_or_else(
        || interrupt::detached(py, None, limits, None, |stop| program.run_until(&inputs, stop)),
        Ok,
    )
}

/// A short text for a prompt, which tells a model what the profile admits.
///
/// It takes the keywords of `compile`, and lists the `modules`, the `names` and the `functions` with their docstrings.
#[pyfunction]
#[pyo3(signature = (profile="strict", **options))]
pub fn describe(py: Python<'_>, profile: &str, options: Option<Bound<'_, PyDict>>) -> PyResult<String> {
    let Some(options) = options else { return Ok(noexec::describe(read_profile(py, profile)?)) };
    options.set_item("profile", profile)?;
    let setup = py.import("noexec._native")?.call_method("setup", (), Some(&options))?;
    let (setup, functions): (Bound<'_, Setup>, Option<Bound<'_, PyDict>>) = setup.extract()?;
    let mut options = setup.get().0.options(host::call_lent);
    for (name, function) in functions.into_iter().flatten() {
        let (signature, doc): (String, String) =
            host::module(py)?.call_method1("summarise", (function,))?.extract()?;
        let function = HostFunction::new(name.extract()?, |_| HostReply::Cancel);
        options = options.function(function.signature(&signature).doc(&doc));
    }
    Ok(options.describe())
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

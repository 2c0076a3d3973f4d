//! What `noexec.Session` is made of: its options, its cells in this process, and the rule of one cell at a time.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use noexec::Inputs;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::interrupt::{self, Cancel};
use crate::keywords::{Given, read_code, read_now, read_stdin, with_keywords};
use crate::notebook::{Cell, Notebook};
use crate::settings::Settings;
use crate::value::{read_named, to_inputs};
use crate::{errors, host, reply};

/// How long a caller waits for a cancelled cell to end. Only a host function can hold one up.
const PATIENCE: Duration = Duration::from_secs(5);

/// A session's options, read once.
#[pyclass(module = "noexec._native", frozen)]
pub struct Setup(pub Settings);

with_keywords! {
    /// Returns the options, and a private copy of the functions.
    pub fn setup<'py>(; keywords; inputs: Given<'_, 'py>) -> PyResult<(Setup, Option<host::Functions>)> {
        let (mut settings, functions) = keywords.read()?;
        settings.constants.extend(read_named("inputs", inputs, &settings.limits)?);
        let options = settings.options(host::call_lent);
        noexec::check("", &options).map_err(|error| errors::raise(keywords.py, &error))?;
        Ok((Setup(settings), functions))
    }
}

pub fn function_names(functions: Option<&Bound<'_, PyDict>>) -> PyResult<Vec<String>> {
    functions.map_or(Ok(Vec::new()), |functions| functions.keys().extract())
}

#[pyclass(module = "noexec._native", frozen)]
pub struct Cells {
    /// A [`Turnstile`] keeps anyone from waiting for it.
    notebook: Mutex<Notebook>,
    limits: noexec::Limits,
}

#[pymethods]
impl Cells {
    #[new]
    fn new(py: Python<'_>, setup: &Setup) -> PyResult<Self> {
        let notebook = py.detach(|| Notebook::new(&setup.0, host::call_lent));
        Ok(Cells {
            notebook: notebook.map_err(|error| errors::raise(py, &error))?.into(),
            limits: setup.0.limits,
        })
    }

    /// Returns the value if `native`, and else the response.
    fn run<'py>(
        &self,
        native: bool,
        code: &Bound<'py, PyString>,
        inputs: Given<'_, '_>,
        stdin: Given<'_, '_>,
        now: Given<'_, '_>,
        functions: Option<&Bound<'py, PyDict>>,
        cancel: Option<&Cancel>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = code.py();
        let inputs = to_inputs(read_named("inputs", inputs, &self.limits)?);
        let cell = Cell {
            code: read_code(code)?,
            inputs: read_stdin(stdin)?.into_iter().fold(inputs, Inputs::with_stdin),
            now: now.map(read_now).transpose()?,
            functions: function_names(functions)?,
        };
        let run = |stop: &noexec::Cancel| lock(&self.notebook).run(cell, stop);
        let outcome = interrupt::detached(py, functions.map(Bound::as_unbound), self.limits, cancel, run)?;
        match outcome.result() {
            Ok(None) if native => Ok(py.None().into_bound(py)),
            _ if native => reply::value(py, outcome, None),
            _ => reply::response(py, outcome, None),
        }
    }
}

/// Lets one caller through at a time, and refuses the others, so that none can wait for itself.
///
/// It is not written in Python, where a `KeyboardInterrupt` can come between taking a lock and the `try`.
#[pyclass(module = "noexec._native", frozen)]
#[derive(Default)]
pub struct Turnstile(Mutex<Option<noexec::Cancel>>);

#[pymethods]
impl Turnstile {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    /// Returns `work(*arguments)`, which `cancel` can stop.
    #[pyo3(signature = (cancel, work, *arguments))]
    fn through<'py>(
        &self,
        cancel: Option<&Cancel>,
        work: &Bound<'py, PyAny>,
        arguments: &Bound<'py, pyo3::types::PyTuple>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = work.py();
        let mut since = None;
        while let Some(is_ending) = self.enter(cancel) {
            if !is_ending || since.get_or_insert_with(Instant::now).elapsed() > PATIENCE {
                return Err(errors::make(py, "busy", ()));
            }
            py.detach(|| std::thread::sleep(Duration::from_millis(1)));
            py.check_signals()?;
        }
        let result = work.call1(arguments);
        *lock(&self.0) = None;
        result
    }
}

impl Turnstile {
    /// If someone else is inside, says whether they have been cancelled.
    fn enter(&self, cancel: Option<&Cancel>) -> Option<bool> {
        let mut inside = lock(&self.0);
        let other = inside.as_ref().map(noexec::Cancel::is_cancelled);
        inside.get_or_insert_with(|| cancel.map(|cancel| cancel.0.clone()).unwrap_or_default());
        other
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

//! `noexec.Program`.

use noexec::{Inputs, Outcome};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};
use pyo3::{PyTraverseError, PyVisit};
use pythonize::pythonize;

use crate::interrupt::{self, Cancel, Pauses};
use crate::keywords::{Given, read_stdin};
use crate::rows::{self, Column, Reader};
use crate::settings::{Settings, gate};
use crate::{errors, host, reply};

/// Code that passed the gate, from `noexec.compile`. It keeps nothing between runs, and threads can share it.
#[pyclass(module = "noexec", frozen)]
pub struct Program {
    compiled: noexec::Program,
    code: String,
    settings: Settings,
    functions: Option<host::Functions>,
    columns: Vec<Column>,
}

/// The rows of a DataFrame: where each name that the program uses is in a row, and the rows as tuples.
type Table<'py> = (Vec<Option<usize>>, Bound<'py, PyAny>);

impl Program {
    pub fn new(
        py: Python<'_>,
        code: &str,
        settings: Settings,
        functions: Option<host::Functions>,
    ) -> PyResult<Self> {
        let compile = || noexec::Program::compile(code, &settings.options(host::call_lent));
        let compiled =
            if settings.constants.is_empty() { gate(py, code, compile) } else { py.detach(compile) };
        let compiled = compiled.map_err(|error| errors::raise(py, &error))?;
        Ok(Program {
            columns: rows::columns(py, &compiled),
            compiled,
            code: code.into(),
            settings,
            functions,
        })
    }

    fn outcome(
        &self,
        py: Python<'_>,
        row: Given<'_, '_>,
        stdin: Given<'_, '_>,
        cancel: Option<&Cancel>,
    ) -> PyResult<Outcome> {
        let mut reader = Reader::new(&self.columns, &self.settings.limits);
        row.map_or(Ok(()), |row| reader.read_mapping(row))?;
        let inputs = read_stdin(stdin)?.into_iter().fold(reader.inputs, Inputs::with_stdin);
        interrupt::run(py, &self.compiled, &self.settings, self.functions.as_ref(), &inputs, cancel)
    }

    /// An outcome is large, so it is looked at where it was made.
    #[inline(always)]
    fn evaluate_row<'py>(
        &self,
        py: Python<'py>,
        inputs: &Inputs,
        expect: Given<'_, 'py>,
        cancel: Option<&Cancel>,
        fuel: &mut u64,
    ) -> PyResult<Bound<'py, PyAny>> {
        // Rows are short as a rule, whatever the profile.
        if self.functions.is_none() {
            let outcome = interrupt::run_briefly(&self.compiled, inputs);
            if !interrupt::has_given_up(&outcome) {
                *fuel = outcome.usage().fuel();
                return reply::value(py, outcome, expect);
            }
        }
        let run = |stop: &noexec::Cancel| self.compiled.run_until(inputs, stop);
        reply::value(
            py,
            interrupt::detached(py, self.functions.as_ref(), self.settings.limits, cancel, run)?,
            expect,
        )
    }
}

#[pymethods]
impl Program {
    /// Returns the program's value for these inputs, or raises a `noexec.Error`.
    #[pyo3(signature = (inputs=None, *, stdin=None, expect=None, cancel=None))]
    fn evaluate<'py>(
        &self,
        py: Python<'py>,
        inputs: Given<'_, '_>,
        stdin: Given<'_, '_>,
        expect: Given<'_, 'py>,
        cancel: Option<&Cancel>,
    ) -> PyResult<Bound<'py, PyAny>> {
        reply::value(py, self.outcome(py, inputs, stdin, cancel)?, expect)
    }

    /// Runs the program and returns the response. It never raises a `noexec.Error`.
    #[pyo3(signature = (inputs=None, *, stdin=None, id=None, cancel=None))]
    fn run<'py>(
        &self,
        py: Python<'py>,
        inputs: Given<'_, '_>,
        stdin: Given<'_, '_>,
        id: Given<'_, 'py>,
        cancel: Option<&Cancel>,
    ) -> PyResult<Bound<'py, PyAny>> {
        reply::any_response(py, self.outcome(py, inputs, stdin, cancel), id)
    }

    /// Returns a list of the program's value for each mapping, or for each row of a DataFrame.
    ///
    /// A row that fails raises its `noexec.Error`, whose `row` is its index. With `errors="return"`, the error takes
    /// the value's place instead.
    #[pyo3(signature = (rows, *, errors="raise", expect=None, cancel=None))]
    fn evaluate_many<'py>(
        &self,
        rows: &Bound<'py, PyAny>,
        errors: &str,
        expect: Given<'_, 'py>,
        cancel: Option<&Cancel>,
    ) -> PyResult<Bound<'py, PyList>> {
        let py = rows.py();
        if !["raise", "return"].contains(&errors) {
            return Err(errors::request(py, format!("`errors` must be 'raise' or 'return', not {errors:?}")));
        }
        let uses: Vec<_> = self.compiled.uses().collect();
        let table: Option<Table<'py>> =
            py.import("noexec._plain")?.call_method1("table", (rows, uses))?.extract()?;
        let header = table.is_some().then(|| rows.getattr("columns")).transpose()?;
        let (values, error_class) = (PyList::empty(py), errors::module(py)?.getattr("Error")?);
        let (mut reader, mut pauses) = (Reader::new(&self.columns, &self.settings.limits), Pauses::default());
        for (index, row) in table.as_ref().map_or(rows, |(_, tuples)| tuples).try_iter()?.enumerate() {
            let row = row?;
            if index == 0 {
                reader.adopt_keys(&row);
            }
            let read = match table.as_ref().zip(header.as_ref()) {
                Some(((places, _), header)) => reader.read_tuple(row.cast()?, places, header),
                None => reader.read_mapping(&row),
            };
            let mut fuel = u64::MAX;
            let value = read.and_then(|()| self.evaluate_row(py, &reader.inputs, expect, cancel, &mut fuel));
            pauses.work(py, fuel)?;
            if cancel.is_some_and(Cancel::cancelled) {
                return Err(errors::make(py, "cancelled", ()));
            }
            match value {
                Ok(value) => values.append(value)?,
                Err(raised) if raised.is_instance(py, &error_class) => {
                    raised.value(py).setattr("row", index)?;
                    if errors == "raise" {
                        return Err(raised);
                    }
                    values.append(raised.into_value(py))?;
                }
                Err(raised) => return Err(raised),
            }
        }
        Ok(values)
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
        format!("<noexec.Program in {}, reading [{}]>", self.settings.profile, self.names().join(", "))
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.functions)
    }

    /// A pickle holds the source, not the bytecode, so loading one goes through the gate again.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let keywords = self.settings.keywords(py)?;
        keywords.set_item("functions", &self.functions)?;
        let compile = py.import("noexec")?.getattr("compile")?;
        let again = py.import("functools")?.call_method("partial", (compile,), Some(&keywords))?;
        (again, (&self.code,)).into_pyobject(py)
    }
}

//! The two forms in which Python receives an outcome: a native value, or a response.

use noexec::{Outcome, Response, Value};
use pyo3::intern;
use pyo3::prelude::*;
use pythonize::pythonize;

use crate::errors;
use crate::keywords::Given;
use crate::value::to_python;

#[inline(always)]
pub fn value<'py>(
    py: Python<'py>,
    outcome: Outcome,
    expect: Option<&Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    match outcome.result() {
        Ok(Some(answer)) => native(py, answer, expect),
        _ => native(py, &outcome.into_value().map_err(|error| errors::raise(py, &error))?, expect),
    }
}

#[inline]
fn native<'py>(
    py: Python<'py>,
    answer: &Value,
    expect: Option<&Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    let value = to_python(py, answer)?;
    if let Some(expect) = expect.filter(|expect| !value.get_type().is(expect)) {
        errors::module(py)?.call_method1(intern!(py, "require"), (&value, expect))?;
    }
    Ok(value)
}

pub fn response<'py>(py: Python<'py>, outcome: Outcome, id: Given<'_, 'py>) -> PyResult<Bound<'py, PyAny>> {
    with_id(pythonize(py, &Response::from(outcome))?, id)
}

/// A `noexec.Error` becomes a response too. Any other exception, such as `KeyboardInterrupt`, goes on.
pub fn any_response<'py>(
    py: Python<'py>,
    outcome: PyResult<Outcome>,
    id: Given<'_, 'py>,
) -> PyResult<Bound<'py, PyAny>> {
    match outcome {
        Ok(outcome) => response(py, outcome, id),
        Err(raised) if raised.is_instance(py, &errors::module(py)?.getattr("Error")?) => {
            with_id(errors::module(py)?.call_method1("as_response", (raised,))?, id)
        }
        Err(raised) => Err(raised),
    }
}

fn with_id<'py>(response: Bound<'py, PyAny>, id: Given<'_, 'py>) -> PyResult<Bound<'py, PyAny>> {
    id.map_or(Ok(()), |id| response.set_item(intern!(response.py(), "id"), id)).map(|()| response)
}

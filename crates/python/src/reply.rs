//! The two forms in which Python receives an outcome: a native value, or a response.

use noexec::{Outcome, Response};
use pyo3::intern;
use pyo3::prelude::*;
use pythonize::pythonize;

use crate::errors;
use crate::value::to_python;

pub fn value<'py>(
    py: Python<'py>,
    outcome: Outcome,
    expect: Option<&Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    let value = to_python(py, &outcome.into_value().map_err(|error| errors::raise(py, &error))?)?;
    if let Some(expect) = expect.filter(|expect| !value.get_type().is(expect)) {
        errors::module(py)?.call_method1(intern!(py, "require"), (&value, expect))?;
    }
    Ok(value)
}

/// A `noexec.Error` becomes a response too. Any other exception, such as `KeyboardInterrupt`, goes on.
pub fn response<'py>(
    py: Python<'py>,
    outcome: PyResult<Outcome>,
    id: Option<&Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    let response = match outcome {
        Ok(outcome) => pythonize(py, &Response::from(outcome))?,
        Err(raised) if raised.is_instance(py, &errors::module(py)?.getattr("Error")?) => {
            errors::module(py)?.call_method1("as_response", (raised,))?
        }
        Err(raised) => return Err(raised),
    };
    if let Some(id) = id {
        response.set_item(intern!(py, "id"), id)?;
    }
    Ok(response)
}

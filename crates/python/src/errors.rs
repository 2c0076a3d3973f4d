//! Raises the exceptions that `noexec._errors` defines.

use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pythonize::pythonize;

pub fn module(py: Python<'_>) -> PyResult<&Bound<'_, PyModule>> {
    static MODULE: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    Ok(MODULE.get_or_try_init(py, || py.import("noexec._errors").map(Bound::unbind))?.bind(py))
}

/// The exception that a function of `noexec._errors` makes.
pub fn make<'py>(py: Python<'py>, function: &str, args: impl PyCallArgs<'py>) -> PyErr {
    match module(py).and_then(|module| module.call_method1(function, args)) {
        Ok(exception) => PyErr::from_value(exception),
        Err(failure) => failure,
    }
}

pub fn raise(py: Python<'_>, error: &noexec::Error) -> PyErr {
    pythonize(py, error).map_or_else(PyErr::from, |fields| make(py, "from_fields", (fields,)))
}

/// A `RequestError`: the host's mistake, not the program's.
pub fn request(py: Python<'_>, message: String) -> PyErr {
    raise(py, &noexec::Error::request(message))
}

pub fn type_name(object: &Bound<'_, PyAny>) -> String {
    object.get_type().fully_qualified_name().map_or_else(|_| "?".into(), |name| name.to_string())
}

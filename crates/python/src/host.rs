//! Python callables as a program's host functions.
//!
//! The library's options hold only the names. The callables are lent for one run, so the objects that own them
//! stay visible to Python's cycle collector.

use std::cell::RefCell;
use std::time::Duration;

use noexec::{HostCall, HostReply, Limits};
use pyo3::exceptions::PyException;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyTuple};

use crate::keywords::refuse;
use crate::value::{Intake, Unfit, each_item, to_python};

/// Callables by name. The dict is private, so it never changes.
pub type Functions = Py<PyDict>;

pub fn read_functions(given: &Bound<'_, PyAny>) -> PyResult<(Vec<String>, Functions)> {
    let (mut names, functions) = (Vec::new(), PyDict::new(given.py()));
    each_item("functions", given, |name, function| {
        if !function.is_callable() {
            return Err(refuse(&format!("the function `{name}`"), "callable", &function));
        }
        names.push(name.to_owned());
        functions.set_item(name, function)
    })?;
    Ok((names, functions.unbind()))
}

pub fn module(py: Python<'_>) -> PyResult<&Bound<'_, PyModule>> {
    static MODULE: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    Ok(MODULE.get_or_try_init(py, || py.import("noexec._host").map(Bound::unbind))?.bind(py))
}

/// One call, with its arguments as Python objects.
pub struct BoundCall<'py> {
    pub function: Bound<'py, PyAny>,
    pub args: Vec<Bound<'py, PyAny>>,
    pub kwargs: Option<Bound<'py, PyDict>>,
    pub time_left: Option<Duration>,
}

impl BoundCall<'_> {
    /// The error is what must end the run and reach its caller, such as `KeyboardInterrupt`.
    pub fn make(self, name: &str, limits: &Limits) -> PyResult<HostReply> {
        let py = self.function.py();
        let returned = match self.function.call(PyTuple::new(py, self.args)?, self.kwargs.as_ref()) {
            Ok(returned) => returned,
            Err(raised) => return reply_to_exception(py, raised, limits),
        };
        match copy(&returned, limits, HostReply::Value)? {
            // Asking every reply whether it is awaitable would be a large part of a call's time.
            HostReply::NotData(_) if returned.get_type().hasattr(intern!(py, "__await__"))? => {
                let wait = module(py)?.call_method1(intern!(py, "waiter"), (name, returned))?;
                match wait.call1((self.time_left.map(|left| left.as_secs_f64()),)) {
                    Ok(awaited) => copy(&awaited, limits, HostReply::Value),
                    Err(raised) => reply_to_exception(py, raised, limits),
                }
            }
            reply => Ok(reply),
        }
    }
}

fn copy(
    object: &Bound<'_, PyAny>,
    limits: &Limits,
    reply: fn(noexec::Value) -> HostReply,
) -> PyResult<HostReply> {
    match Intake::new("replies", limits).value(object) {
        Ok(value) => Ok(reply(value)),
        Err(Unfit::NotData(why)) => Ok(HostReply::NotData(format!("result{why}"))),
        Err(Unfit::TooLarge) => Ok(HostReply::TooLarge),
        Err(Unfit::Raised(raised)) => Err(raised),
    }
}

fn reply_to_exception(py: Python<'_>, raised: PyErr, limits: &Limits) -> PyResult<HostReply> {
    let module = module(py)?;
    if raised.is_instance_of::<PyException>(py) {
        let (exception, message) = module.call_method1(intern!(py, "explain"), (raised,))?.extract()?;
        Ok(HostReply::Raise { exception, message })
    } else if raised.is_instance(py, &module.getattr(intern!(py, "Finish"))?) {
        copy(&raised.value(py).getattr(intern!(py, "value"))?, limits, HostReply::Finish)
    } else if raised.is_instance(py, &module.getattr(intern!(py, "Abandoned"))?) {
        Ok(HostReply::Cancel)
    } else {
        Err(raised)
    }
}

/// What the run on this thread may call, and what ended it.
struct Loan {
    functions: Functions,
    limits: Limits,
    raised: Option<PyErr>,
}

thread_local! {
    static LOAN: RefCell<Option<Loan>> = const { RefCell::new(None) };
}

/// Lets [`call_lent`] reach `functions` during `run`.
pub fn lending<T>(functions: Functions, limits: Limits, run: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    let outer = LOAN.replace(Some(Loan { functions, limits, raised: None }));
    let result = run();
    LOAN.replace(outer).and_then(|loan| loan.raised).map_or(result, Err)
}

/// The body of every host function of a run in this process.
pub fn call_lent(name: &str, call: HostCall) -> HostReply {
    // It is out of the thread's reach meanwhile, since the function may switch to another greenlet's run.
    let Some(mut loan) = LOAN.take() else { return HostReply::Cancel };
    let reply = Python::try_attach(|py| {
        let Some(function) = loan.functions.bind(py).get_item(name)? else { return Ok(HostReply::Cancel) };
        let args = call.args.iter().map(|argument| to_python(py, argument)).collect::<PyResult<_>>()?;
        let kwargs = (!call.kwargs.is_empty()).then(|| PyDict::new(py));
        for ((key, value), kwargs) in call.kwargs.iter().zip(kwargs.iter().cycle()) {
            kwargs.set_item(key, to_python(py, value)?)?;
        }
        BoundCall { function, args, kwargs, time_left: call.time_left }.make(name, &loan.limits)
    });
    let reply = reply.transpose().map_err(|raised| loan.raised = Some(raised));
    LOAN.set(Some(loan));
    reply.ok().flatten().unwrap_or(HostReply::Cancel)
}

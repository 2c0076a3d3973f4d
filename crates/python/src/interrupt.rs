//! Runs a program so that other threads go on, and so that Ctrl-C or a `Cancel` stops it.

use std::sync::{Arc, LazyLock, Mutex, OnceLock};
use std::time::{Duration, Instant};

use noexec::{Inputs, Limits, Outcome, Profile, Program};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyDict;

use crate::host::{self, Functions};
use crate::settings::Settings;

/// A look for signals needs the GIL, which a busy thread holds for 5 ms at a time.
pub const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);
/// Twice CPython's own: a thread that waits for the GIL asks for it only after a whole interval with no switch.
const SWITCH_INTERVAL: Duration = Duration::from_millis(10);
/// Steps of a conversion between two looks at the clock.
const STEPS_PER_LOOK: u32 = 256;
const FUEL_PER_STEP: u64 = 2000;

/// Stops runs from another thread. Pass it as `cancel=`; each run then ends in a `LimitError`.
#[pyclass(module = "noexec", frozen)]
pub struct Cancel(pub noexec::Cancel);

#[pymethods]
impl Cancel {
    #[new]
    fn new() -> Self {
        Cancel(noexec::Cancel::new())
    }

    /// Ends every run that uses this object, now or later.
    fn cancel(&self) {
        self.0.cancel();
    }

    /// Whether `cancel` was called.
    #[getter]
    pub fn cancelled(&self) -> bool {
        self.0.is_cancelled()
    }
}

/// The error is what a signal handler or a host function raised.
pub fn run(
    py: Python<'_>,
    program: &Program,
    settings: &Settings,
    functions: Option<&Functions>,
    inputs: &Inputs,
    cancel: Option<&Cancel>,
) -> PyResult<Outcome> {
    let may_be_brief = cancel.is_none() && functions.is_none() && settings.profile < Profile::Script;
    let brief = may_be_brief.then(|| run_briefly(program, inputs)).filter(|outcome| !has_given_up(outcome));
    brief.map_or_else(
        || detached(py, functions, settings.limits, cancel, |stop| program.run_until(inputs, stop)),
        Ok,
    )
}

/// Tries a run without giving up the GIL, since getting it back from a busy thread takes thousands of times
/// as long as a formula does. It gives up after a few milliseconds; with no host function a run is pure, and
/// can start again.
#[inline(always)]
pub fn run_briefly(program: &Program, inputs: &Inputs) -> Outcome {
    static AT_FIRST_ASKING: LazyLock<noexec::Cancel> = LazyLock::new(|| noexec::Cancel::when(|| true));
    program.run_until(inputs, &AT_FIRST_ASKING)
}

#[inline]
pub fn has_given_up(brief: &Outcome) -> bool {
    brief.result().is_err_and(|error| error.diagnostics().iter().any(|found| found.code() == "cancelled"))
}

/// Does a run without the GIL. `run` gets what stops it.
pub fn detached(
    py: Python<'_>,
    functions: Option<&Functions>,
    limits: Limits,
    cancel: Option<&Cancel>,
    run: impl FnOnce(&noexec::Cancel) -> Outcome + Send,
) -> PyResult<Outcome> {
    // A host function may switch to another greenlet, and PyO3 cannot leave two detached regions out of order.
    let keeps_gil = functions.is_some() && has_greenlets(py)?;
    let signals = Arc::new(Signals { keeps_gil, ..Signals::default() });
    let stop = noexec::Cancel::when({
        let (signals, cancel) = (Arc::clone(&signals), cancel.map(|cancel| cancel.0.clone()));
        move || cancel.as_ref().is_some_and(noexec::Cancel::is_cancelled) || signals.interrupted()
    });
    if cancel.is_some_and(Cancel::cancelled) {
        stop.cancel();
    }
    let run = || Ok(if keeps_gil { run(&stop) } else { py.detach(|| run(&stop)) });
    let outcome = match functions {
        Some(functions) => host::lending(functions.clone_ref(py), limits, run),
        None => run(),
    };
    signals.raised.get().map_or(outcome, |raised| Err(raised.clone_ref(py)))
}

fn has_greenlets(py: Python<'_>) -> PyResult<bool> {
    static MODULES: PyOnceLock<Py<PyDict>> = PyOnceLock::new();
    MODULES.import(py, "sys", "modules")?.contains(intern!(py, "greenlet"))
}

/// Lets Ctrl-C and other threads in during a long conversion, which needs the GIL.
#[derive(Default)]
pub struct Pauses {
    steps: u32,
    last: Option<Instant>,
}

impl Pauses {
    /// Counts one small step. The error is what a signal handler raised.
    #[inline]
    pub fn step(&mut self, py: Python<'_>) -> PyResult<()> {
        self.steps = self.steps.wrapping_add(1);
        if self.steps.is_multiple_of(STEPS_PER_LOOK) { self.pause_if_due(py) } else { Ok(()) }
    }

    /// Counts a run that took this much fuel.
    #[inline]
    pub fn work(&mut self, py: Python<'_>, fuel: u64) -> PyResult<()> {
        if fuel > FUEL_PER_STEP { self.pause_if_due(py) } else { self.step(py) }
    }

    #[cold]
    fn pause_if_due(&mut self, py: Python<'_>) -> PyResult<()> {
        if self.last.get_or_insert_with(Instant::now).elapsed() >= SIGNAL_INTERVAL {
            py.detach(|| ());
            py.check_signals()?;
            self.last = Some(Instant::now());
        }
        Ok(())
    }
}

#[derive(Default)]
struct Signals {
    /// The run must then let other threads in, as Python code does.
    keeps_gil: bool,
    last_look: Mutex<Option<Instant>>,
    raised: OnceLock<PyErr>,
}

impl Signals {
    fn interrupted(&self) -> bool {
        let interval = if self.keeps_gil { SWITCH_INTERVAL } else { SIGNAL_INTERVAL };
        if let Ok(mut last_look) = self.last_look.lock()
            && last_look.get_or_insert_with(Instant::now).elapsed() >= interval
        {
            if self.keeps_gil {
                Python::try_attach(|py| py.detach(|| ()));
            }
            if let Some(Err(raised)) = Python::try_attach(|py| py.check_signals()) {
                self.raised.get_or_init(|| raised);
            }
            *last_look = Some(Instant::now());
        }
        self.raised.get().is_some()
    }
}

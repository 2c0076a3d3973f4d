//! Runs a program so that other threads go on, and so that Ctrl-C or a `Cancel` stops it.

use std::sync::{Arc, LazyLock, Mutex, OnceLock};
use std::time::{Duration, Instant};

use noexec::{Inputs, Outcome, Profile, Program};
use pyo3::prelude::*;

/// A look for signals needs the GIL, which a busy thread holds for 5 ms at a time.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);
/// Steps of a conversion between two looks at the clock.
const STEPS_PER_LOOK: u32 = 256;

/// Stops runs from another thread. Pass it as `cancel=`; each run then ends in a `LimitError`.
#[pyclass(module = "noexec", frozen)]
pub struct Cancel(noexec::Cancel);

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

/// The error is what a signal handler raised.
pub fn run(
    py: Python<'_>,
    program: &Program,
    profile: Profile,
    inputs: &Inputs,
    cancel: Option<&Cancel>,
) -> PyResult<Outcome> {
    match cancel {
        Some(cancel) if cancel.cancelled() => Ok(program.run_until(inputs, &cancel.0)),
        None if profile < Profile::Script => {
            run_briefly(program, inputs).map_or_else(|| run_detached(py, program, inputs, None), Ok)
        }
        _ => run_detached(py, program, inputs, cancel),
    }
}

/// Tries a run without giving up the GIL, since getting it back from a busy thread takes thousands of times
/// as long as a formula does. It gives up after a few milliseconds; runs are pure, so one can start again.
fn run_briefly(program: &Program, inputs: &Inputs) -> Option<Outcome> {
    static AT_FIRST_ASKING: LazyLock<noexec::Cancel> = LazyLock::new(|| noexec::Cancel::when(|| true));
    let outcome = program.run_until(inputs, &AT_FIRST_ASKING);
    let gave_up = |error: &noexec::Error| error.diagnostics().iter().any(|found| found.code() == "cancelled");
    (!outcome.result().is_err_and(gave_up)).then_some(outcome)
}

fn run_detached(
    py: Python<'_>,
    program: &Program,
    inputs: &Inputs,
    cancel: Option<&Cancel>,
) -> PyResult<Outcome> {
    let signals = Arc::new(Signals::default());
    let stop = noexec::Cancel::when({
        let (signals, cancel) = (Arc::clone(&signals), cancel.map(|cancel| cancel.0.clone()));
        move || cancel.as_ref().is_some_and(noexec::Cancel::is_cancelled) || signals.interrupted()
    });
    let outcome = py.detach(|| program.run_until(inputs, &stop));
    signals.raised.get().map_or(Ok(outcome), |raised| Err(raised.clone_ref(py)))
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
    last_look: Mutex<Option<Instant>>,
    raised: OnceLock<PyErr>,
}

impl Signals {
    fn interrupted(&self) -> bool {
        if let Ok(mut last_look) = self.last_look.lock()
            && last_look.get_or_insert_with(Instant::now).elapsed() >= SIGNAL_INTERVAL
        {
            if let Some(Err(raised)) = Python::try_attach(|py| py.check_signals()) {
                self.raised.get_or_init(|| raised);
            }
            *last_look = Some(Instant::now());
        }
        self.raised.get().is_some()
    }
}

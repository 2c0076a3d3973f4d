//! A bounded set of workers, started when they are needed and replaced when they fail.
//!
//! It is not written in Python, where a `KeyboardInterrupt` can come between taking a thing and the `try` that
//! gives it back, and where the host may have changed what sockets, threads and processes do.

use std::ffi::OsString;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::conversation::Conversation;
use super::failure::Failure;
use super::messages::Request;
use super::process::{POLL_INTERVAL, Poll, Worker};
use crate::interrupt::Cancel;

#[pyclass(module = "noexec._native", frozen)]
pub struct Workers {
    size: usize,
    timeout: Duration,
    program: OsString,
    arguments: Vec<OsString>,
    /// Never held while Python code runs, since a finalizer may close the pool on any thread.
    state: Mutex<State>,
    turn_ended: Condvar,
}

#[derive(Default)]
struct State {
    is_closed: bool,
    turns: usize,
    idle: Vec<Arc<Worker>>,
    busy: Vec<Arc<Worker>>,
}

#[pymethods]
impl Workers {
    #[new]
    fn new(size: usize, timeout: f64, program: OsString, arguments: Vec<OsString>) -> Self {
        let timeout = Duration::try_from_secs_f64(timeout).unwrap_or(Duration::MAX);
        Workers { size, timeout, program, arguments, state: Mutex::default(), turn_ended: Condvar::new() }
    }

    /// Starts one worker.
    fn warm(&self, py: Python<'_>) -> PyResult<()> {
        self.waiting(py, [None, None], |poll| {
            let mut turn = py.detach(|| self.await_turn(false, poll))?;
            py.detach(|| turn.start(poll))?;
            turn.is_sound = true;
            Ok(())
        })
    }

    /// Returns what `decode` makes of the reply. If that raises, the worker is not trusted again.
    ///
    /// A request from a host function `is_nested`. It never waits, since it may be waiting for its own caller.
    fn ask<'py>(
        &self,
        request: &Request,
        is_nested: bool,
        decode: &Bound<'py, PyAny>,
        cancel: Option<&Cancel>,
        abandoned: Option<&Cancel>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = decode.py();
        let (mut turn, reply) = self.waiting(py, [cancel, abandoned], |poll| {
            let mut turn = py.detach(|| self.await_turn(is_nested, poll))?;
            match turn.ask(py, request, poll) {
                Ok(reply) => Ok((turn, reply)),
                // Dropping the turn may wait for a worker to die.
                Err(failure) => {
                    py.detach(move || drop(turn));
                    Err(failure)
                }
            }
        })?;
        let answer = decode.call1((PyBytes::new(py, &reply),))?;
        turn.is_sound = true;
        Ok(answer)
    }

    fn close(&self, py: Python<'_>) {
        py.detach(|| {
            let workers = {
                let mut state = self.state();
                state.is_closed = true;
                [std::mem::take(&mut state.idle), state.busy.clone()]
            };
            self.turn_ended.notify_all();
            workers.iter().flatten().for_each(|worker| worker.kill());
        });
    }
}

impl Workers {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Does work that waits, until it is cancelled or a signal handler raises.
    fn waiting<T>(
        &self,
        py: Python<'_>,
        cancels: [Option<&Cancel>; 2],
        work: impl FnOnce(Poll<'_>) -> Result<T, Failure>,
    ) -> PyResult<T> {
        let is_wanted = || {
            if cancels.into_iter().flatten().any(Cancel::cancelled) {
                Err(Failure::Cancelled)
            } else {
                Ok(())
            }
        };
        let poll = || {
            is_wanted()?;
            Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(())).map_err(Failure::Raised)
        };
        is_wanted().and_then(|()| work(&poll)).map_err(|failure| {
            let is_our_doing = matches!(failure, Failure::Died(_)) && self.state().is_closed;
            if is_our_doing { Failure::ClosedMidway } else { failure }.raise(py, self.program.display())
        })
    }

    fn await_turn(&self, is_nested: bool, poll: Poll<'_>) -> Result<Turn<'_>, Failure> {
        loop {
            let is_full = |state: &mut State| !state.is_closed && !is_nested && state.turns >= self.size;
            let waited = self.turn_ended.wait_timeout_while(self.state(), POLL_INTERVAL, is_full);
            let (mut state, _) = waited.unwrap_or_else(PoisonError::into_inner);
            if state.is_closed {
                return Err(Failure::Closed);
            } else if is_nested || state.turns < self.size {
                state.turns += 1;
                let worker = state.idle.pop();
                state.busy.extend(worker.clone());
                return Ok(Turn { pool: self, worker, is_sound: false });
            }
            drop(state);
            poll()?;
        }
    }
}

/// The right to one worker. However it ends, dropping it leaves the pool whole.
struct Turn<'a> {
    pool: &'a Workers,
    worker: Option<Arc<Worker>>,
    /// Whether the worker is fit for another request.
    is_sound: bool,
}

impl Turn<'_> {
    fn ask(&mut self, py: Python<'_>, request: &Request, poll: Poll<'_>) -> Result<Vec<u8>, Failure> {
        match self.worker.clone().map(|rested| self.converse(py, &rested, request, poll)) {
            // A worker that died while it was idle had no request of its own to fail.
            Some(Err(Failure::Died(death))) if !death.had_request => self.give_back(),
            Some(reply) => return reply,
            None => {}
        }
        py.detach(|| self.start(poll)).and_then(|fresh| self.converse(py, &fresh, request, poll))
    }

    fn converse(
        &mut self,
        py: Python<'_>,
        worker: &Worker,
        request: &Request,
        poll: Poll<'_>,
    ) -> Result<Vec<u8>, Failure> {
        let mut conversation = Conversation { worker, request, poll, has_stopped: false };
        let reply = conversation.hold(py, self.pool.timeout);
        self.is_sound = conversation.has_stopped;
        reply
    }

    fn start(&mut self, poll: Poll<'_>) -> Result<Arc<Worker>, Failure> {
        let started = Worker::start(&self.pool.program, &self.pool.arguments);
        let worker =
            self.worker.insert(started.map_err(|error| Failure::Unstarted(error.to_string()))?.into());
        {
            let mut state = self.pool.state();
            if state.is_closed {
                return Err(Failure::Closed);
            }
            state.busy.push(Arc::clone(worker));
        }
        worker.await_confinement(poll)?;
        Ok(Arc::clone(worker))
    }

    fn give_back(&mut self) {
        let Some(worker) = self.worker.take() else { return };
        let mut state = self.pool.state();
        state.busy.retain(|busy| !Arc::ptr_eq(busy, &worker));
        if self.is_sound && !state.is_closed && state.idle.len() < self.pool.size {
            return state.idle.push(worker);
        }
        drop(state);
        worker.kill();
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.give_back();
        self.pool.state().turns -= 1;
        self.pool.turn_ended.notify_one();
    }
}

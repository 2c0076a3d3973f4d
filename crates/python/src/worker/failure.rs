//! Why a request got no reply.

use std::fmt;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use pyo3::prelude::*;
use rustix::process::Signal;

use crate::errors;

const LONGEST_QUOTE: usize = 300;

pub enum Failure {
    /// By a signal handler.
    Raised(PyErr),
    Cancelled,
    TimedOut,
    Closed,
    ClosedMidway,
    Unstarted(String),
    Unconfined(String),
    Malformed,
    Died(Death),
}

impl Failure {
    /// The same, for a worker that has begun on its request.
    pub fn midway(self) -> Failure {
        match self {
            Failure::Died(death) => Failure::Died(Death { had_request: true, ..death }),
            other => other,
        }
    }

    /// `program` is what a worker runs.
    pub fn raise(self, py: Python<'_>, program: impl fmt::Display) -> PyErr {
        let limit = |code, message: &str| ("LimitError", code, message.to_owned());
        let sandbox = |message: String| ("SandboxError", "sandbox", message);
        let (class, code, message) = match self {
            Failure::Raised(error) => return error,
            Failure::Malformed => return errors::make(py, "malformed_reply", ()),
            Failure::Cancelled => return errors::make(py, "cancelled", ()),
            Failure::TimedOut => limit("timeout", "Code execution timed out"),
            Failure::ClosedMidway => {
                limit("worker", "the worker was stopped, because its Sandbox was closed")
            }
            Failure::Died(death) => limit("worker", &format!("the worker died: {death}")),
            Failure::Closed => sandbox("the Sandbox is closed".into()),
            Failure::Unstarted(why) => sandbox(format!("cannot start a worker with `{program}`: {why}")),
            Failure::Unconfined(why) => sandbox(format!("cannot confine a worker: {why}")),
        };
        match errors::module(py).and_then(|module| module.getattr(class)) {
            Ok(class) => errors::make(py, "make", (class, code, message)),
            Err(error) => error,
        }
    }
}

/// All that is known of how a worker ended.
pub struct Death {
    pub status: Option<ExitStatus>,
    pub stderr: String,
    /// Whether it had read all that it was sent.
    pub had_request: bool,
}

impl Death {
    pub fn was_killed(&self) -> bool {
        self.status.and_then(|status| status.signal()) == Some(Signal::KILL.as_raw())
    }
}

impl fmt::Display for Death {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Rust says this before it aborts.
        if self.stderr.contains("memory allocation of") {
            return f.write_str("it ran out of address space; raise `address_space`, or lower the limits");
        }
        match self.status {
            Some(_) if self.was_killed() => f.write_str(
                "it was sent SIGKILL, by another process or by the kernel for its use of resources",
            ),
            Some(status) => write!(f, "it ended with {status}"),
            None => f.write_str("its status is lost, because the host ignores or handles SIGCHLD"),
        }?;
        let mut lines = self.stderr.lines().map(str::trim).filter(|line| !line.is_empty());
        let fatal = lines.clone().find(|line| line.starts_with("Fatal Python error"));
        match fatal.or(lines.next_back()) {
            Some(line) => {
                write!(f, ", after writing {:?}", line.chars().take(LONGEST_QUOTE).collect::<String>())
            }
            None => Ok(()),
        }
    }
}

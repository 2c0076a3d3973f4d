//! What `noexec.Jail` is made of.

use std::cell::{Cell, OnceCell};
use std::ffi::OsString;
use std::io::Cursor;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use noexec_jail::{Error, Jail, Job, Policy, Workspace, Workspaces, parse_size};
use pyo3::prelude::*;
use pythonize::pythonize;

use crate::errors;
use crate::interrupt::{Cancel, SIGNAL_INTERVAL};

#[pyclass(module = "noexec._native", frozen)]
pub struct Jailer {
    /// Each run holds it too, so a temporary workspace goes when the last has ended.
    jail: Mutex<Option<Arc<Jail>>>,
    closed: noexec::Cancel,
    #[pyo3(get)]
    workspace: OsString,
}

#[pymethods]
impl Jailer {
    /// With a `conversation`, `workspace` is the root. `caps` are memory, processes, disk and output.
    #[new]
    fn new(
        py: Python<'_>,
        workspace: Option<PathBuf>,
        conversation: Option<&[u8]>,
        python: Option<PathBuf>,
        read: Vec<PathBuf>,
        allow: Vec<String>,
        env: Vec<(OsString, OsString)>,
        timeout: f64,
        caps: [String; 4],
    ) -> PyResult<Self> {
        let make = || {
            let mut policy = Policy::default();
            (policy.python, policy.read, policy.env) = (python, read, env);
            policy.allow = allow.iter().map(|entry| entry.parse()).collect::<Result<_, _>>()?;
            let [memory, processes, disk, output] = caps.map(|size| parse_size(&size));
            let caps = &mut policy.caps;
            (caps.memory, caps.processes, caps.disk, caps.output) = (memory?, processes?, disk?, output?);
            caps.timeout = seconds(timeout);
            let workspace = match (workspace, conversation) {
                (Some(root), Some(id)) => Workspaces::open(&root)?.get(id),
                (Some(path), None) => Workspace::open(&path),
                (None, _) => Workspace::temporary(),
            };
            Jail::new(workspace?, policy)
        };
        let jail = py.detach(make).map_err(|error| raise(py, error))?;
        Ok(Jailer {
            workspace: jail.workspace().path().into(),
            jail: Some(jail.into()).into(),
            closed: noexec::Cancel::new(),
        })
    }

    /// Returns the result, and the same as text for a model.
    fn run<'py>(
        &self,
        py: Python<'py>,
        is_python: bool,
        text: &[u8],
        stdin: Option<&[u8]>,
        cancel: Option<&Cancel>,
    ) -> PyResult<(Bound<'py, PyAny>, String)> {
        let (jail, text) = (self.open(py)?, String::from_utf8_lossy(text));
        let (ended, raised) = py.detach(move || {
            let job = if is_python { Job::python(&text) } else { Job::shell(&text) };
            let job = stdin.map(|bytes| Cursor::new(bytes.to_vec())).into_iter().fold(job, Job::stdin);
            let (raised, last_look) = (OnceCell::new(), Cell::new(Instant::now()));
            let should_stop = || {
                if last_look.get().elapsed() >= SIGNAL_INTERVAL {
                    _ = Python::try_attach(|py| py.check_signals().map_err(|error| raised.set(error)));
                    last_look.set(Instant::now());
                }
                raised.get().is_some() || self.closed.is_cancelled() || cancel.is_some_and(Cancel::cancelled)
            };
            let ended = jail.run(job, &should_stop);
            let text = |report| noexec_cli::tool::jail_transcript(report, &jail.policy().caps);
            let transcript = ended.as_ref().map(text).unwrap_or_default();
            (ended.map(|report| (report, transcript)), raised.into_inner())
        });
        let (report, transcript) = raised.map_or_else(|| ended.map_err(|error| raise(py, error)), Err)?;
        Ok((pythonize(py, &report)?, transcript))
    }

    fn read(&self, py: Python<'_>, path: &str, most: u64) -> PyResult<Vec<u8>> {
        let jail = self.open(py)?;
        Ok(py.detach(move || jail.workspace().read(path, most))?)
    }

    fn write(&self, py: Python<'_>, path: &str, contents: &[u8]) -> PyResult<()> {
        let jail = self.open(py)?;
        Ok(py.detach(move || jail.write_file(path, contents))?)
    }

    fn list<'py>(&self, py: Python<'py>, path: &str) -> PyResult<Bound<'py, PyAny>> {
        let jail = self.open(py)?;
        Ok(pythonize(py, &py.detach(move || jail.workspace().list(path))?)?)
    }

    fn close(&self, py: Python<'_>) {
        self.closed.cancel();
        let jail = self.jail.lock().unwrap_or_else(PoisonError::into_inner).take();
        py.detach(|| drop(jail));
    }
}

impl Jailer {
    fn open(&self, py: Python<'_>) -> PyResult<Arc<Jail>> {
        let jail = self.jail.lock().unwrap_or_else(PoisonError::into_inner).clone();
        jail.ok_or_else(|| errors::make(py, "no_jail", ("the Jail is closed",)))
    }
}

#[pyfunction]
pub fn probe_jail(py: Python<'_>) -> PyResult<String> {
    py.detach(Jail::probe).map_err(|error| raise(py, error))
}

#[pyfunction]
pub fn conversation_path(py: Python<'_>, root: PathBuf, conversation: &[u8]) -> PyResult<OsString> {
    let workspace = py.detach(|| Workspaces::open(&root)?.get(conversation));
    workspace.map(|workspace| workspace.path().into()).map_err(|error| raise(py, error))
}

#[pyfunction]
pub fn expire_workspaces(py: Python<'_>, root: PathBuf, idle: f64) -> PyResult<usize> {
    py.detach(|| Workspaces::open(&root)?.expire(seconds(idle))).map_err(|error| raise(py, error))
}

fn seconds(count: f64) -> Duration {
    Duration::try_from_secs_f64(count.max(0.0)).unwrap_or(Duration::MAX)
}

fn raise(py: Python<'_>, error: Error) -> PyErr {
    match error {
        Error::Cancelled => errors::make(py, "cancelled", ()),
        Error::Invalid(message) => errors::request(py, message),
        other => errors::make(py, "no_jail", (other.to_string(),)),
    }
}

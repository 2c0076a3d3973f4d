//! Runs a real interpreter, or a shell, inside bubblewrap: with one writable workspace, caps on resources, and no
//! network but an allow-list.
//!
//! Its promise is weaker than the evaluator's. It shares the host's kernel, is not deterministic, and polls some
//! caps. It fails closed: where it cannot confine, it says why and runs nothing.
//!
//! ```no_run
//! use noexec_jail::{Jail, Job, Policy, Workspace};
//!
//! let jail = Jail::new(Workspace::temporary()?, Policy::default())?;
//! assert_eq!(jail.run(Job::shell("echo hi | wc -c"), &|| false)?.stdout, "3\n");
//! # Ok::<(), noexec_jail::Error>(())
//! ```

#![deny(unsafe_code)]
#![warn(missing_docs)]
#![cfg_attr(not(target_os = "linux"), allow(dead_code))]

mod allow;
#[cfg(target_os = "linux")]
mod bubblewrap;
mod conversations;
mod job;
mod policy;
#[cfg(target_os = "linux")]
mod proxy;
#[cfg(not(target_os = "linux"))]
mod unsupported;
mod view;
mod workspace;

use std::io;

pub use allow::Destination;
#[cfg(target_os = "linux")]
use bubblewrap as backend;
pub use conversations::Workspaces;
pub use job::{Job, Report, Stream};
pub use policy::{Cap, Caps, Policy, parse_size};
#[cfg(not(target_os = "linux"))]
use unsupported as backend;
pub use view::find_python;
pub use workspace::{Entry, Workspace};

/// Why nothing ran, or why there is no report.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// This machine cannot jail. The text says how to mend that.
    #[error("cannot jail: {0}")]
    Unavailable(String),
    /// The host's policy or job is malformed or unsafe.
    #[error("{0}")]
    Invalid(String),
    /// The host stopped the run. No process of it is left.
    #[error("the run was cancelled")]
    Cancelled,
    /// A file or a system call failed.
    #[error("{0}")]
    Io(#[from] io::Error),
}

/// A workspace and a policy. Each run is a new jail, and threads can run several at once.
pub struct Jail {
    workspace: Workspace,
    policy: Policy,
    view: view::View,
    backend: backend::Backend,
}

impl Jail {
    /// Checks the policy, and that this machine can enforce it.
    pub fn new(workspace: Workspace, policy: Policy) -> Result<Jail, Error> {
        policy.check()?;
        let view = view::View::new(&workspace, &policy)?;
        let backend = backend::Backend::find(workspace.path())?;
        let jail = Jail { workspace, policy, view, backend };
        jail.backend.try_out(&jail).map(|()| jail)
    }

    /// Says whether this machine can jail, and with what.
    pub fn probe() -> Result<String, Error> {
        Jail::new(Workspace::temporary()?, Policy::default()).map(|jail| jail.backend.to_string())
    }

    /// Runs a job to its end, or until `should_stop`, which is asked every few milliseconds.
    pub fn run(&self, job: Job<'_>, should_stop: &dyn Fn() -> bool) -> Result<Report, Error> {
        let _lease = self.workspace.lease()?;
        self.backend.run(self, job, should_stop)
    }

    /// The folder that the runs share.
    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    /// What it was made with.
    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    /// Writes a file of the workspace as [`Workspace::write`] does, unless that would pass the disk cap.
    pub fn write_file(&self, path: &str, contents: &[u8]) -> io::Result<()> {
        let replaced = self.workspace.size_of(path).unwrap_or(0);
        let others = backend::tree::size(self.workspace.path(), &|| false).saturating_sub(replaced);
        let length = contents.len() as u64;
        if length > replaced && others.saturating_add(length) > self.policy.caps.disk {
            let message = format!("the workspace would be over its cap of {} bytes", self.policy.caps.disk);
            return Err(io::Error::new(io::ErrorKind::StorageFull, message));
        }
        self.workspace.write(path, contents)
    }
}

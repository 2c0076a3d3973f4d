//! The back end for Linux.
//!
//! Inside bubblewrap, a shell of three lines starts the job. It waits for the host before and after, so the host
//! knows that the jail came up, can put the proxy in place, and gets a last look at what the job left.

mod account;
mod arguments;
mod child;
mod filter;
mod output;
mod process;
pub mod tree;
mod usage;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::thread;
use std::time::{Duration, Instant};

use self::account::Account;
use self::process::{Process, wait_until_readable};
use self::usage::Gauges;
use crate::proxy::Proxy;
use crate::{Cap, Error, Jail, Job, Report, view};

/// Between two looks at the memory and the processes.
const POLL_INTERVAL: Duration = Duration::from_millis(5);
/// Between two walks of the workspace, at the least.
const DISK_INTERVAL: Duration = Duration::from_millis(10);
/// The shell's status for a process that got SIGKILL.
const KILLED: i32 = 137;

pub struct Backend {
    bubblewrap: PathBuf,
}

impl Backend {
    pub fn find(workspace: &Path) -> Result<Backend, Error> {
        let mut found =
            view::on_path(Path::new("bwrap")).filter(|path| !view::passes_through(path, workspace));
        let missing = "there is no `bwrap` on the PATH; install bubblewrap 0.8 or later, as with `apt install bubblewrap`";
        Ok(Backend {
            bubblewrap: std::fs::canonicalize(
                found.next().ok_or_else(|| Error::Unavailable(missing.into()))?,
            )?,
        })
    }

    /// Brings a jail up, and runs nothing in it.
    pub fn try_out(&self, jail: &Jail) -> Result<(), Error> {
        let (_lease, account) = (jail.workspace.lease()?, Account::for_workspace(jail)?);
        let process = Process::start(self, jail, account, &mut Job::shell(""), 1)?;
        attach(jail, &process).map(drop)
    }

    pub fn run(
        &self,
        jail: &Jail,
        mut job: Job<'_>,
        should_stop: &dyn Fn() -> bool,
    ) -> Result<Report, Error> {
        let (caps, account) = (&jail.policy.caps, Account::for_workspace(jail)?);
        let deadline = Instant::now().checked_add(caps.timeout);
        // A workspace that is over its cap may still be read and tidied.
        let most_disk = caps.disk.max(tree::size(jail.workspace.path(), should_stop));
        if should_stop() {
            return Err(Error::Cancelled);
        }
        let process = Process::start(self, jail, account, &mut job, caps.disk + 1)?;
        let (gauges, proxy) = attach(jail, &process)?;
        let reached = OnceLock::new();
        let (status, [stdout, stderr]) = thread::scope(|scope| {
            let _killer = Killer(&process);
            let collect = || {
                output::collect(&process, caps.output, job.sink.take(), &|| {
                    stop(&process, &reached, Cap::Output)
                })
            };
            let collector = thread::Builder::new().spawn_scoped(scope, collect)?;
            thread::Builder::new()
                .spawn_scoped(scope, || watch_disk(&process, &gauges, most_disk, &reached))?;
            let watch = || watch(&process, &gauges, deadline, most_disk, &reached);
            let watcher = thread::Builder::new().spawn_scoped(scope, watch)?;
            process.release()?;
            // The host's question may wait for a lock, such as Python's, so this thread enforces no cap.
            while !wait_until_readable(&process.init, Some(POLL_INTERVAL)) {
                if should_stop() {
                    return Err(Error::Cancelled);
                }
            }
            Ok::<_, Error>((watcher.join().unwrap_or_default(), collector.join().unwrap_or_default()))
        })?;
        if status.is_none() && gauges.is_blind() {
            return Err(Error::Unavailable(
                "the jail was stopped, as the host has no descriptors left to watch it with".into(),
            ));
        }
        let limit = reached.get().copied();
        Ok(Report {
            exit_code: status.filter(|&status| status != 0 || limit.is_none()).unwrap_or(KILLED),
            stdout: String::from_utf8_lossy(&stdout).into(),
            stderr: String::from_utf8_lossy(&stderr).into(),
            limit,
            denied: proxy.map(|proxy| proxy.denied()).unwrap_or_default(),
        })
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "bubblewrap at {}", self.bubblewrap.display())
    }
}

fn attach<'a>(jail: &'a Jail, process: &Process) -> Result<(Gauges<'a>, Option<Proxy>), Error> {
    let unavailable = |what: &str, error| {
        Error::Unavailable(format!(
            "cannot {what}: {error}; if this is root in a container, run as an ordinary user"
        ))
    };
    let gauges = Gauges::open(jail, process.init_id)
        .map_err(|error| unavailable("watch the jail's processes", error))?;
    let start = || Proxy::start(child::listen_inside(&process.init)?, jail.policy.allow.clone());
    let proxy = (!jail.policy.allow.is_empty()).then(start).transpose();
    Ok((gauges, proxy.map_err(|error| unavailable("start the proxy", error))?))
}

/// Ends the jail on any way out, which the threads of the run wait for.
struct Killer<'a>(&'a Process);

impl Drop for Killer<'_> {
    fn drop(&mut self) {
        self.0.kill();
    }
}

/// Ends the jail. The first cap to be reached is the one that is named.
fn stop(process: &Process, reached: &OnceLock<Cap>, cap: Cap) {
    reached.get_or_init(|| cap);
    process.kill();
}

/// Ends the jail with its job, and returns the job's status unless a cap came first.
fn watch(
    process: &Process,
    gauges: &Gauges<'_>,
    deadline: Option<Instant>,
    most_disk: u64,
    reached: &OnceLock<Cap>,
) -> Option<i32> {
    let _killer = Killer(process);
    let is_late = || deadline.is_some_and(|deadline| Instant::now() >= deadline);
    loop {
        let status = process.status_within(POLL_INTERVAL);
        let passed = gauges.passed().or_else(|| match status {
            Some(_) => gauges.is_disk_over(most_disk, &is_late).then_some(Cap::Disk),
            None => is_late().then_some(Cap::Timeout),
        });
        _ = passed.map(|cap| reached.set(cap));
        if status.is_some() || passed.is_some() || gauges.is_blind() {
            return status;
        }
    }
}

/// It has a thread of its own, so that a slow walk cannot hold up the other caps.
fn watch_disk(process: &Process, gauges: &Gauges<'_>, most: u64, reached: &OnceLock<Cap>) {
    let mut pause = DISK_INTERVAL;
    while !wait_until_readable(&process.init, Some(pause)) {
        let started = Instant::now();
        if gauges.is_disk_over(most, &|| process.has_ended()) {
            return stop(process, reached, Cap::Disk);
        }
        pause = DISK_INTERVAL.max(started.elapsed());
    }
}

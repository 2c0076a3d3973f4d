//! What a jail may see, reach and spend. Nothing here knows how it is enforced.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use crate::{Destination, Error};

/// What a jail has beyond its workspace, `/usr` and a few files of `/etc`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Policy {
    /// The interpreter for [`Job::python`](crate::Job::python). Its installation is readable, and first on the `PATH`.
    pub python: Option<PathBuf>,
    /// Further files and folders, read-only and at the same paths.
    pub read: Vec<PathBuf>,
    /// What the proxy connects to. With none, there is no proxy.
    pub allow: Vec<Destination>,
    /// Further environment variables.
    pub env: Vec<(OsString, OsString)>,
    /// The caps on each run.
    pub caps: Caps,
}

/// A value for each [`Cap`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Caps {
    /// Wall-clock time.
    pub timeout: Duration,
    /// Bytes of all processes together, and of the files in `/tmp` and `/dev/shm`.
    pub memory: u64,
    /// Processes and threads at one time.
    pub processes: u64,
    /// Bytes in the workspace.
    pub disk: u64,
    /// Bytes of standard output and error together.
    pub output: u64,
}

impl Default for Caps {
    fn default() -> Self {
        Caps {
            timeout: Duration::from_secs(30),
            memory: 1 << 30,
            processes: 64,
            disk: 1 << 30,
            output: 1 << 20,
        }
    }
}

impl Caps {
    /// The size of `/tmp`, and of `/dev/shm`. Their files are memory.
    pub(crate) fn scratch_bytes(&self) -> u64 {
        self.disk.min(self.memory / 2).max(1)
    }
}

/// What ended a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "`Caps` describes each")]
pub enum Cap {
    Timeout,
    Memory,
    Processes,
    Disk,
    Output,
}

impl Cap {
    /// A sentence for a person or a model.
    pub fn explain(self, caps: &Caps) -> String {
        let cap = match self {
            Cap::Timeout => format!("timeout of {} seconds", caps.timeout.as_secs_f64()),
            Cap::Memory => format!("memory cap of {} bytes", caps.memory),
            Cap::Processes => format!("cap of {} processes and threads", caps.processes),
            Cap::Disk => format!("disk cap of {} bytes, or filled /tmp", caps.disk),
            Cap::Output => format!("output cap of {} bytes", caps.output),
        };
        format!("the run was stopped: it reached the jail's {cap}")
    }
}

impl Policy {
    pub(crate) fn check(&self) -> Result<(), Error> {
        let Caps { timeout, memory, processes, disk, output } = self.caps;
        let counts = [("memory", memory), ("processes", processes), ("disk", disk), ("output", output)];
        if let Some((name, _)) = counts.into_iter().find(|(_, count)| !(1..1 << 56).contains(count)) {
            return Err(Error::Invalid(format!("`{name}` must be above 0, and below 2**56")));
        } else if timeout.is_zero() {
            return Err(Error::Invalid("`timeout` must be above 0".into()));
        }
        let is_name = |name: &[u8]| {
            name.first().is_some_and(|first| !first.is_ascii_digit())
                && name.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
        };
        match self
            .env
            .iter()
            .find(|(name, value)| !is_name(name.as_encoded_bytes()) || value.as_encoded_bytes().contains(&0))
        {
            Some((name, _)) => Err(Error::Invalid(format!(
                "the variable {name:?} needs a name of letters, digits and `_`, and a value with no NUL"
            ))),
            None => Ok(()),
        }
    }
}

/// Reads bytes, or a size such as `64MiB`. `M` and `MB` mean the same.
pub fn parse_size(text: &str) -> Result<u64, Error> {
    let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let shift = match unit.trim().to_ascii_lowercase().as_str() {
        "" | "b" => Some(0),
        "k" | "kb" | "kib" => Some(10),
        "m" | "mb" | "mib" => Some(20),
        "g" | "gb" | "gib" => Some(30),
        _ => None,
    };
    let bytes =
        shift.zip(number.parse::<u64>().ok()).and_then(|(shift, number)| number.checked_mul(1 << shift));
    bytes.ok_or_else(|| {
        Error::Invalid(format!("expected a whole number of bytes, or a size such as 64MiB, not {text:?}"))
    })
}

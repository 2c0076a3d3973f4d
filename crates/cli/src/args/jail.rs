//! The jail's flags.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Args;
use noexec_jail::Destination;

use super::values::{count, seconds, size};

#[derive(Args)]
pub struct Jail {
    /// The program and its arguments
    #[arg(required_unless_present = "probe", trailing_var_arg = true)]
    pub command: Vec<OsString>,
    /// Say whether this machine can jail, and if not, how to mend it
    #[arg(long, conflicts_with = "command")]
    pub probe: bool,
    /// Print one object with exit_code, stdout, stderr, limit and denied
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub flags: JailFlags,
    /// Wall-clock time [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<f64>,
    /// Of all processes together [default: 1GiB]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub memory: Option<u64>,
    /// Standard output and error together [default: 1MiB]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub output: Option<u64>,
}

/// Those that `mcp` has too. It takes the other three from the evaluator's.
#[derive(Args)]
pub struct JailFlags {
    /// The one writable folder [default: a temporary one]
    #[arg(long, value_name = "DIR")]
    pub workspace: Option<PathBuf>,
    /// Make a file or a folder readable
    #[arg(long, value_name = "PATH")]
    pub read: Vec<PathBuf>,
    /// Let the proxy connect there; with no port, to 80 and 443
    #[arg(long, value_name = "HOST[:PORT]")]
    pub allow: Vec<Destination>,
    /// Set an environment variable
    #[arg(long, value_name = "NAME=VALUE", value_parser = variable)]
    pub env: Vec<(OsString, OsString)>,
    /// The Python whose installation is readable [default: the command, if that is a Python's path; else python3]
    #[arg(long, value_name = "PATH")]
    pub python: Option<PathBuf>,
    /// Processes and threads at one time [default: 64]
    #[arg(long, value_name = "N", value_parser = count)]
    pub processes: Option<u64>,
    /// The size of the workspace [default: 1GiB]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub disk: Option<u64>,
}

fn variable(text: &str) -> Result<(OsString, OsString), &'static str> {
    text.split_once('=').map(|(name, value)| (name.into(), value.into())).ok_or("expected NAME=VALUE")
}

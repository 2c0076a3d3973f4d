//! The `noexec` command, as a function, so that the Python wheel can ship it too.

#![forbid(unsafe_code)]

mod args;
mod batch;
mod budget;
mod check;
mod confine;
mod data;
mod eval;
mod input;
mod jail;
#[cfg(feature = "mcp")]
mod mcp;
mod output;
mod render;
mod repl;
#[doc(hidden)]
pub mod tool;
mod variables;
mod world;

use std::ffi::OsString;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use noexec::{Error, ErrorKind, Profile, Reading};

use crate::args::Command;

/// Runs the command line and returns its exit code. The first argument is the program's name.
///
/// `--confine` confines the calling process for good, so exit once this returns.
pub fn main(args: impl IntoIterator<Item = OsString>) -> u8 {
    let command = match args::parse(&args.into_iter().collect::<Vec<_>>()) {
        Ok(command) => command,
        Err(help_or_mistake) => {
            // There is nowhere left to report a failure to print.
            let _ = help_or_mistake.print();
            return if help_or_mistake.use_stderr() { Status::Usage } else { Status::Success } as u8;
        }
    };
    run(command).unwrap_or_else(|error| {
        render::report_failure(&error);
        Status::of(&error) as u8
    })
}

/// Confines this process as `--confine` does, for the worker of the Python package. It is not a stable interface.
#[doc(hidden)]
pub fn confine(address_space: u64) -> Result<(), String> {
    confine::confine(&confine::Needs { input: None, threads: false, address_space }).map(drop)
}

/// The clock for timeouts, which the Python package shares. It is not a stable interface.
#[doc(hidden)]
pub fn clock() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

fn run(command: Command) -> Result<u8, Error> {
    let done = |()| Status::Success;
    let status = match command {
        Command::Eval(args) => eval::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Literal(args) => data::run(&args, Reading::Literal),
        Command::Calls(args) => data::run(&args, Reading::Calls),
        Command::Repl(args) => repl::run(&args),
        Command::Batch(args) => batch::run(&args).map(done),
        #[cfg(feature = "mcp")]
        Command::Mcp(args) => mcp::run(&args).map(done),
        Command::Jail(args) => return jail::run(&args),
        Command::Describe(args) => output::print_line(noexec::describe(args.profile).trim_end()).map(done),
        Command::Grammar(args) => output::print_text(grammar(args.profile)?).map(done),
    };
    status.map(|status| status as u8)
}

fn grammar(profile: Profile) -> Result<&'static str, Error> {
    noexec::grammar(profile).ok_or_else(|| Error::request(format!("the {profile} profile has no grammar")))
}

/// The exit codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Success = 0,
    Runtime = 1,
    Usage = 2,
    Refused = 3,
    Limit = 4,
}

impl Status {
    fn of(error: &Error) -> Status {
        match error.kind() {
            ErrorKind::Runtime => Status::Runtime,
            ErrorKind::Syntax | ErrorKind::Rejected => Status::Refused,
            ErrorKind::Limit => Status::Limit,
            _ => Status::Usage,
        }
    }
}

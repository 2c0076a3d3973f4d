//! `noexec jail`.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use noexec::Error;
use noexec_jail::{Jail, Job, Policy, Stream, Workspace, find_python};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::args::{self, JailFlags};
use crate::{Status, output, render};

/// The caps whose flags the evaluator has too.
pub struct SharedCaps {
    pub timeout: Option<f64>,
    pub memory: Option<u64>,
    pub output: Option<u64>,
}

pub fn run(args: &args::Jail) -> Result<u8, Error> {
    if args.probe {
        let backend = Jail::probe().map_err(failure)?;
        return output::print_line(&format!("this machine can jail, with {backend}")).map(|()| 0);
    }
    // Ending by way of the run removes a temporary workspace.
    let signal = Arc::new(AtomicUsize::new(0));
    // A second signal ends it at once, as a reader that has stalled can hold up the first.
    let is_ending = Arc::new(AtomicBool::new(false));
    for number in [SIGINT, SIGTERM] {
        signal_hook::flag::register_conditional_shutdown(number, 128 + number, Arc::clone(&is_ending))
            .map_err(failure)?;
        signal_hook::flag::register(number, Arc::clone(&is_ending)).map_err(failure)?;
        signal_hook::flag::register_usize(number, Arc::clone(&signal), number as usize).map_err(failure)?;
    }
    let caps = SharedCaps { timeout: args.timeout, memory: args.memory, output: args.output };
    let jail = open(&args.flags, &caps, args.command.first().map(Path::new))?;
    let job = Job::command(&args.command);
    let job = if io::stdin().is_terminal() { job } else { job.stdin(io::stdin()) };
    let job = if args.json { job } else { job.on_output(pass_on) };
    let report = match jail.run(job, &|| signal.load(Ordering::Relaxed) != 0 || output::reader_is_gone()) {
        Err(noexec_jail::Error::Cancelled) => return Ok(128 + signal.load(Ordering::Relaxed) as u8),
        ended => ended.map_err(failure)?,
    };
    if args.json {
        output::print_json(&report)?;
    } else {
        report.denied.iter().for_each(|entry| {
            render::report_help(&format!("the jail refused to connect to {entry}; see --allow"))
        });
        report
            .limit
            .iter()
            .for_each(|cap| render::report_failure(&Error::request(cap.explain(&jail.policy().caps))));
    }
    Ok(report.limit.map_or(report.exit_code as u8, |_| Status::Limit as u8))
}

/// `program` is what the jail is to run, if that is known.
pub fn open(flags: &JailFlags, shared: &SharedCaps, program: Option<&Path>) -> Result<Jail, Error> {
    let workspace =
        flags.workspace.as_deref().map_or_else(Workspace::temporary, Workspace::open).map_err(failure)?;
    let is_python = |path: &&Path| {
        path.is_absolute()
            && path.is_file()
            && path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"python"))
    };
    let mut policy = Policy::default();
    policy.python = flags
        .python
        .clone()
        .or(program.filter(is_python).map(Into::into))
        .or_else(|| find_python(workspace.path()));
    (policy.read, policy.allow, policy.env) = (flags.read.clone(), flags.allow.clone(), flags.env.clone());
    let caps = &mut policy.caps;
    caps.timeout = shared
        .timeout
        .map_or(caps.timeout, |seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX));
    (caps.memory, caps.output) = (shared.memory.unwrap_or(caps.memory), shared.output.unwrap_or(caps.output));
    (caps.processes, caps.disk) =
        (flags.processes.unwrap_or(caps.processes), flags.disk.unwrap_or(caps.disk));
    Jail::new(workspace, policy).map_err(failure)
}

/// A pipe gets the bytes as they are, and a terminal gets no control character.
fn pass_on(stream: Stream, bytes: &[u8]) {
    let write = |out: &mut dyn Write| out.write_all(bytes).and_then(|()| out.flush());
    match stream {
        Stream::Stdout if io::stdout().is_terminal() => {
            _ = output::print_text(&String::from_utf8_lossy(bytes))
        }
        Stream::Stderr if io::stderr().is_terminal() => output::print_stderr(&String::from_utf8_lossy(bytes)),
        Stream::Stdout => _ = write(&mut io::stdout()),
        Stream::Stderr => _ = write(&mut io::stderr()),
    }
}

fn failure(error: impl std::fmt::Display) -> Error {
    Error::request(error.to_string())
}

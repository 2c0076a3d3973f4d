//! One jail, from bubblewrap's start until its last process is gone.

use std::io::{self, ErrorKind, PipeReader, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::thread;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, fcntl_dupfd_cloexec, ioctl_fionbio};
use rustix::process::{
    Pid, PidfdFlags, Signal, WaitId, WaitIdOptions, pidfd_open, pidfd_send_signal, waitid,
};
use serde::Deserialize;

use super::account::Account;
use super::arguments::{Arguments, CHANNEL};
use super::child::Preparation;
use super::{Backend, KILLED};
use crate::{Error, Jail, Job};

const START_TIMEOUT: Duration = Duration::from_secs(30);
const NO_NAMESPACES: &str = "The jail needs user namespaces. In Docker, pass `--security-opt seccomp=unconfined \
    --security-opt apparmor=unconfined --security-opt systempaths=unconfined`. On Ubuntu 24.04, give bubblewrap an \
    AppArmor profile that allows `userns`. Elsewhere, see that the sysctl user.max_user_namespaces is above 0";

pub struct Process {
    /// The jail's first process. The kernel ends all the others with it.
    pub init: OwnedFd,
    pub init_id: i32,
    /// Standard output and error, which never block.
    pub outputs: [PipeReader; 2],
    channel: UnixStream,
    bubblewrap: Reaped,
}

struct Reaped(Child);

#[derive(Deserialize)]
struct Info {
    #[serde(rename = "child-pid")]
    child_pid: i32,
}

impl Process {
    /// The job waits for [`Process::release`]. The calling thread must outlive this, or the kernel ends the jail.
    pub fn start(
        backend: &Backend,
        jail: &Jail,
        account: Option<Account>,
        job: &mut Job<'_>,
        largest_file: u64,
    ) -> Result<Process, Error> {
        let ((info, their_info), (channel, their_channel)) = (UnixStream::pair()?, UnixStream::pair()?);
        let ((stdin, mut feeder), (stdout, their_stdout), (stderr, their_stderr)) =
            (io::pipe()?, io::pipe()?, io::pipe()?);
        for pipe in [stdin.as_fd(), stdout.as_fd(), stderr.as_fd()] {
            // Opening /dev/stdout needs the right to the pipe.
            account
                .map_or(Ok(()), |Account { user, group }| rustix::fs::fchown(pipe, Some(user), Some(group)))
                .map_err(io::Error::from)?;
        }
        [&stdout, &stderr]
            .into_iter()
            .try_for_each(|pipe| ioctl_fionbio(pipe, true))
            .map_err(io::Error::from)?;
        [&info, &channel].into_iter().try_for_each(|socket| socket.set_read_timeout(Some(START_TIMEOUT)))?;
        let Arguments { words, descriptors, .. } = Arguments::new(jail, &job.program, their_info)?;
        let mut command = Command::new(&backend.bubblewrap);
        // With no variable, /proc/1/environ shows none. In a group of its own, it gets no Ctrl-C from the terminal.
        command
            .args(words)
            .env_clear()
            .current_dir("/")
            .process_group(0)
            .stdin(stdin)
            .stdout(their_stdout)
            .stderr(their_stderr);
        Preparation {
            way_in: account
                .map(|account| account.way_in(jail, &backend.bubblewrap))
                .transpose()?
                .unwrap_or_default(),
            account,
            // Bubblewrap writes the script under this limit too.
            largest_file: largest_file.max(job.program.len() as u64).max(4096),
            inherited: descriptors,
            channel: fcntl_dupfd_cloexec(their_channel, CHANNEL + 1).map_err(io::Error::from)?,
        }
        .add_to(&mut command);
        let bubblewrap = Reaped(command.spawn().map_err(|error| cannot_spawn(backend, &error))?);
        drop(command);

        let first = Info::deserialize(&mut serde_json::Deserializer::from_reader(&info))
            .ok()
            .map(|info| info.child_pid);
        let init = first.and_then(Pid::from_raw).and_then(|id| pidfd_open(id, PidfdFlags::empty()).ok());
        let Some((init, init_id)) = init.zip(first) else { return Err(explain(&stderr, bubblewrap)) };
        let process = Process { init, init_id, outputs: [stdout, stderr], channel, bubblewrap };
        let mut greeting = [0];
        if (&process.channel).read_exact(&mut greeting).is_err() || greeting != *b"\n" {
            return Err(explain(&process.outputs[1].try_clone()?, process));
        }
        if let Some(mut reader) = job.stdin.take() {
            thread::Builder::new().spawn(move || io::copy(&mut reader, &mut feeder))?;
        }
        Ok(process)
    }

    pub fn release(&self) -> io::Result<()> {
        (&self.channel).write_all(b"\n")
    }

    /// The job's status, if it has ended or does so soon. What it left running is still there.
    pub fn status_within(&self, time: Duration) -> Option<i32> {
        let mut line = [0; 8];
        let count = wait_until_readable(&self.channel, Some(time))
            .then(|| (&self.channel).read(&mut line).unwrap_or(0))?;
        Some(str::from_utf8(&line[..count]).ok().and_then(|line| line.trim().parse().ok()).unwrap_or(KILLED))
    }

    pub fn has_ended(&self) -> bool {
        wait_until_readable(&self.init, Some(Duration::ZERO))
    }

    /// Returns when no process of the jail is left.
    pub fn kill(&self) {
        if pidfd_send_signal(&self.init, Signal::KILL) != Err(Errno::PERM) {
            while !wait_until_readable(&self.init, None) {}
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        // Bubblewrap reaps the first process and then ends. If it ended first, this host may be the reaper.
        let own = pidfd_open(Pid::from_child(&self.bubblewrap.0), PidfdFlags::empty());
        _ = own.map(|own| wait_until_readable(own, Some(Duration::from_secs(1))));
        _ = waitid(WaitId::PidFd(self.init.as_fd()), WaitIdOptions::EXITED | WaitIdOptions::NOHANG);
    }
}

impl Drop for Reaped {
    fn drop(&mut self) {
        if let Ok(None) = self.0.try_wait() {
            _ = self.0.kill().and_then(|()| self.0.wait());
        }
    }
}

/// False after a signal too.
pub fn wait_until_readable(descriptor: impl AsFd, time: Option<Duration>) -> bool {
    let time = time.and_then(|time| Timespec::try_from(time).ok());
    poll(&mut [PollFd::new(&descriptor, PollFlags::IN)], time.as_ref()).is_ok_and(|ready| ready > 0)
}

fn cannot_spawn(backend: &Backend, error: &io::Error) -> Error {
    match error.kind() {
        ErrorKind::InvalidInput if error.raw_os_error().is_none() => {
            Error::Invalid("a command cannot hold a NUL".into())
        }
        ErrorKind::ArgumentListTooLong => Error::Invalid("the command is too long".into()),
        _ => Error::Unavailable(format!("cannot start {backend}: {error}; it needs Linux 5.14 or later")),
    }
}

/// Why a jail did not come up, in bubblewrap's words.
fn explain(stderr: &PipeReader, ended: impl Sized) -> Error {
    wait_until_readable(stderr, Some(Duration::from_secs(1)));
    drop(ended);
    let mut said = Vec::new();
    _ = stderr.take(2000).read_to_end(&mut said);
    let said = String::from_utf8_lossy(&said);
    let mentions = |words: &[&str]| words.iter().any(|word| said.contains(word));
    let advice = if mentions(&["Unknown option"]) {
        "Install bubblewrap 0.8 or later"
    } else if mentions(&["namespace", "uid map", "RTM_NEW", "mount proc", "pivot_root", "slave"]) {
        NO_NAMESPACES
    } else if said.is_empty() {
        "Check that `bwrap` is bubblewrap, and that `ulimit -u` is above the cap on processes"
    } else {
        "Check the paths that the jail is given"
    };
    Error::Unavailable(format!("bubblewrap failed ({}). {advice}.", said.trim()))
}

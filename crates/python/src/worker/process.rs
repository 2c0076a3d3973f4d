//! One worker, as its parent sees it. Nothing that it sends is trusted.

use std::ffi::OsString;
use std::io::{self, ErrorKind, Read, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{self, Command, ExitStatus};
use std::sync::{Arc, OnceLock, Weak, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use rustix::io::Errno;
use rustix::process::{Pid, PidfdFlags, Signal, pidfd_open, pidfd_send_signal};

use super::failure::{Death, Failure};

/// How long a wait goes on before it asks whether to stop.
pub const POLL_INTERVAL: Duration = Duration::from_millis(20);
const START_TIMEOUT: Duration = Duration::from_secs(30);
const LONGEST_GREETING: u64 = 4096;
const LONGEST_LAST_WORDS: u64 = 16 << 10;
const HEADER: usize = 8;

/// Fails if the caller should stop waiting.
pub type Poll<'a> = &'a (dyn Fn() -> Result<(), Failure> + Sync);
/// Set when the process has ended. It holds no status if the host reaps its children itself, or ignores them.
type End = Arc<OnceLock<Option<ExitStatus>>>;

pub struct Worker {
    socket: Arc<UnixStream>,
    stderr: UnixStream,
    /// Unlike an id, this cannot come to mean another process. There is none if it ended at once.
    handle: Option<OwnedFd>,
    end: End,
    parent: u32,
}

/// What has come from a worker and is not yet taken.
pub struct Inbox {
    bytes: Vec<u8>,
    longest: u64,
}

impl Inbox {
    pub fn new(longest: u64) -> Self {
        Inbox { bytes: Vec::new(), longest }
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    /// The first message, if all of it has come.
    fn take(&mut self) -> Result<Option<Vec<u8>>, Failure> {
        let Some((&header, contents)) = self.bytes.split_first_chunk::<HEADER>() else { return Ok(None) };
        let size = u64::from_le_bytes(header);
        if size > self.longest {
            return Err(Failure::Malformed);
        } else if (contents.len() as u64) < size {
            return Ok(None);
        }
        let rest = self.bytes.split_off(HEADER + size as usize);
        let mut message = std::mem::replace(&mut self.bytes, rest);
        message.drain(..HEADER);
        Ok(Some(message))
    }
}

impl Worker {
    pub fn start(program: &OsString, arguments: &[OsString]) -> io::Result<Worker> {
        let ((socket, their_socket), (stderr, their_stderr)) = (socket_pair()?, socket_pair()?);
        socket.set_read_timeout(Some(POLL_INTERVAL))?;
        socket.set_write_timeout(Some(POLL_INTERVAL))?;
        stderr.set_nonblocking(true)?;
        let mut command = Command::new(program);
        // In a group of its own, it gets no Ctrl-C from the terminal.
        command.args(arguments).env_clear().current_dir("/").process_group(0);
        command.stdin(OwnedFd::from(their_socket.try_clone()?)).stdout(OwnedFd::from(their_socket));
        command.stderr(OwnedFd::from(their_stderr));

        let (socket, end) = (Arc::new(socket), End::default());
        let (sender, started) = mpsc::channel();
        let (weak_socket, their_end) = (Arc::downgrade(&socket), Arc::clone(&end));
        let keeper = thread::Builder::new().name("noexec".into());
        keeper.spawn(move || their_end.set(keep(command, &sender, &weak_socket)))?;
        let handle = started.recv().map_err(io::Error::other)??;
        Ok(Worker { socket, stderr, handle, end, parent: process::id() })
    }

    pub fn await_confinement(&self, poll: Poll<'_>) -> Result<(), Failure> {
        match self.receive(&mut Inbox::new(LONGEST_GREETING), Instant::now().checked_add(START_TIMEOUT), poll)
        {
            Ok(reason) if reason.is_empty() => Ok(()),
            Ok(reason) => Err(Failure::Unconfined(String::from_utf8_lossy(&reason).into())),
            Err(Failure::Died(death)) if !death.was_killed() => Err(Failure::Unstarted(death.to_string())),
            Err(Failure::Malformed) => Err(Failure::Unstarted("it is not a Python that runs noexec".into())),
            Err(Failure::TimedOut) => {
                Err(Failure::Unstarted(format!("it was not ready in {} seconds", START_TIMEOUT.as_secs())))
            }
            Err(failure) => Err(failure),
        }
    }

    /// After a failure the worker is of no further use.
    pub fn send(&self, contents: &[u8], deadline: Option<Instant>, poll: Poll<'_>) -> Result<(), Failure> {
        let message = [&(contents.len() as u64).to_le_bytes(), contents].concat();
        let mut unsent = message.as_slice();
        while !unsent.is_empty() {
            unsent = &unsent[self.transfer(deadline, poll, |mut socket| socket.write(unsent))?..];
        }
        Ok(())
    }

    /// Ends the process, from any thread. Whoever is waiting for its reply gets a failure.
    pub fn kill(&self) {
        // A forked child lets go of its parent's workers.
        if self.parent != process::id() {
            return;
        }
        match self.handle.as_ref().map(|handle| pidfd_send_signal(handle, Signal::KILL)) {
            None | Some(Ok(()) | Err(Errno::SRCH)) => _ = self.end.wait(),
            // The host has given up the right to signal it. It will exit when it next reads or writes.
            Some(Err(_)) => _ = self.socket.shutdown(Shutdown::Both),
        }
    }

    pub fn receive(
        &self,
        inbox: &mut Inbox,
        deadline: Option<Instant>,
        poll: Poll<'_>,
    ) -> Result<Vec<u8>, Failure> {
        let mut chunk = [0; 8 << 10];
        loop {
            if let Some(message) = inbox.take()? {
                return Ok(message);
            }
            let count = self.transfer(deadline, poll, |mut socket| socket.read(&mut chunk))?;
            inbox.bytes.extend_from_slice(&chunk[..count]);
        }
    }

    /// Tries a read or a write until it moves some bytes.
    fn transfer(
        &self,
        deadline: Option<Instant>,
        poll: Poll<'_>,
        mut attempt: impl FnMut(&UnixStream) -> io::Result<usize>,
    ) -> Result<usize, Failure> {
        while deadline.is_none_or(|deadline| Instant::now() < deadline) {
            match attempt(&self.socket).map_err(|error| error.kind()) {
                Ok(count @ 1..) => return Ok(count),
                Err(ErrorKind::WouldBlock | ErrorKind::Interrupted) => poll()?,
                // Linux breaks or resets the connection only if the peer left data unread.
                ended => return Err(self.death(ended.is_ok())),
            }
        }
        Err(Failure::TimedOut)
    }

    fn death(&self, had_request: bool) -> Failure {
        self.kill();
        let mut stderr = Vec::new();
        // The read ends in an error if another process has a copy of the worker's end.
        _ = (&self.stderr).take(LONGEST_LAST_WORDS).read_to_end(&mut stderr);
        let stderr = String::from_utf8_lossy(&stderr).into();
        Failure::Died(Death { status: self.end.get().copied().flatten(), stderr, had_request })
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Starts a worker and outlasts it: Linux kills the worker when the thread that started it ends.
fn keep(
    mut command: Command,
    started: &mpsc::Sender<io::Result<Option<OwnedFd>>>,
    socket: &Weak<UnixStream>,
) -> Option<ExitStatus> {
    let spawned = command.spawn();
    drop(command);
    let mut child = spawned.map_err(|error| started.send(Err(error))).ok()?;
    let handle = match pidfd_open(Pid::from_child(&child), PidfdFlags::empty()) {
        Err(Errno::SRCH) => Ok(None),
        opened => opened.map_err(io::Error::from).and_then(|handle| handle.try_clone()).map(Some),
    };
    if handle.is_err() {
        _ = child.kill();
    }
    _ = started.send(handle);
    let status = child.wait().ok();
    // This wakes the reader even if some other process has a copy of the worker's end.
    if let Some(socket) = socket.upgrade() {
        _ = socket.shutdown(Shutdown::Both);
    }
    status
}

/// A copy is never descriptor 0, 1 or 2, which a daemon may have closed and may yet write to or replace.
fn socket_pair() -> io::Result<(UnixStream, UnixStream)> {
    let (ours, theirs) = UnixStream::pair()?;
    Ok((ours.try_clone()?, theirs.try_clone()?))
}

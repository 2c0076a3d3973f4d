//! Both ends of the conversation between a `Sandbox` and a confined worker.
//!
//! A message is its length in eight bytes, then its contents. The worker starts with an empty message, or
//! with the reason why it cannot be confined. Then it answers each request with one reply, before which it may send
//! calls of host functions.

mod calls;
mod conversation;
mod failure;
mod messages;
mod pool;
mod process;
mod wire;

use std::io::{self, Read, Write};

use pyo3::prelude::*;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, getppid, set_parent_process_death_signal};
use rustix::stdio::stdin;

pub use messages::{decode_reply, encode_cell, encode_opening, encode_request};
pub use pool::Workers;

/// Confines this process, then answers requests on standard input until it closes.
#[pyfunction]
pub fn serve(parent: i32, address_space: u64) -> PyResult<()> {
    if let Err(reason) = confine(parent, address_space) {
        return Ok(send(reason.as_bytes())?);
    }
    send(&[])?;
    let (mut notebook, stop) = (None, noexec::Cancel::when(has_message));
    while let Some(request) = receive()? {
        // A request to stop may come after the cell has ended.
        if request != calls::STOP {
            send(&messages::answer(&request, &mut notebook, &stop)?)?;
        }
    }
    Ok(())
}

fn confine(parent: i32, address_space: u64) -> Result<(), String> {
    // The kernel enforces this, so it holds for a worker that is busy, stopped or subverted.
    set_parent_process_death_signal(Some(Signal::KILL)).map_err(|error| format!("prctl failed: {error}"))?;
    if getppid() != Pid::from_raw(parent) {
        return Err("the worker is not a child of its Sandbox's process".into());
    }
    noexec_cli::confine(address_space)
}

fn has_message() -> bool {
    poll(&mut [PollFd::from_borrowed_fd(stdin(), PollFlags::IN)], Some(&Timespec::default()))
        .is_ok_and(|ready| ready > 0)
}

/// Standard input with no buffer, which would hide a message from [`has_message`].
struct Unbuffered;

impl Read for Unbuffered {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        Ok(rustix::io::read(stdin(), bytes)?)
    }
}

fn receive() -> io::Result<Option<Vec<u8>>> {
    let mut len = [0; 8];
    match Unbuffered.read_exact(&mut len) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(None),
        read => read?,
    }
    let mut message = vec![0; u64::from_le_bytes(len) as usize];
    Unbuffered.read_exact(&mut message).map(|()| Some(message))
}

fn send(contents: &[u8]) -> io::Result<()> {
    // One write, so that the parent wakes once.
    let mut message = wire::Writer::default();
    message.bytes(contents);
    let mut output = io::stdout().lock();
    output.write_all(&message.0)?;
    output.flush()
}

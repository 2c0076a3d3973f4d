//! Both ends of the conversation between a `Sandbox` and a confined worker.
//!
//! A message is its length in eight bytes, then its contents. The worker starts with an empty message, or
//! with the reason why it cannot be confined. Then it answers each request with one reply.

mod failure;
mod messages;
mod pool;
mod process;
mod wire;

use std::io::{self, BufRead, Read, Write};

use pyo3::prelude::*;
use rustix::process::{Pid, Signal, getppid, set_parent_process_death_signal};

pub use messages::{decode_reply, encode_request};
pub use pool::Workers;

/// Confines this process, then answers requests on standard input until it closes.
#[pyfunction]
pub fn serve(parent: i32, address_space: u64) -> PyResult<()> {
    if let Err(reason) = confine(parent, address_space) {
        return Ok(send(reason.as_bytes())?);
    }
    send(&[])?;
    let mut input = io::stdin().lock();
    while let Some(request) = receive(&mut input)? {
        send(&messages::answer(&request)?)?;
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

fn receive(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    if input.fill_buf()?.is_empty() {
        return Ok(None);
    }
    let mut len = [0; 8];
    input.read_exact(&mut len)?;
    let mut request = Vec::new();
    input.take(u64::from_le_bytes(len)).read_to_end(&mut request)?;
    Ok(Some(request))
}

fn send(contents: &[u8]) -> io::Result<()> {
    // One write, so that the parent wakes once.
    let mut message = wire::Writer::default();
    message.bytes(contents);
    let mut output = io::stdout().lock();
    output.write_all(&message.0)?;
    output.flush()
}

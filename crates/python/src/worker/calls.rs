//! A worker's call of a function that its parent runs, at both ends.

use std::time::Duration;

use noexec::{HostCall, HostReply, View};
use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::failure::Failure;
use super::messages::Request;
use super::wire::{Reader, Writer, malformed};
use crate::host::BoundCall;
use crate::value::{Assembler, Part};

/// How a worker's message starts if it is a call.
pub const CALL: u8 = b'C';
/// The parent's message that ends the run, in place of an answer or at any other time.
pub const STOP: &[u8] = &[];

/// The body of every host function in a worker.
pub fn ask_parent(name: &str, call: HostCall) -> HostReply {
    let mut message = Writer(vec![CALL]);
    let time_left = call.time_left.and_then(|left| u64::try_from(left.as_nanos()).ok());
    message.bytes(name).number(time_left.unwrap_or(u64::MAX)).number(call.args.len() as u64);
    call.args.iter().for_each(|argument| _ = message.value(argument));
    call.kwargs.iter().for_each(|(key, value)| _ = message.bytes(key).value(value));
    let answer = super::send(&message.0).and_then(|()| super::receive()).ok().flatten();
    answer.and_then(|answer| read_reply(Reader(&answer)).ok()).unwrap_or(HostReply::Cancel)
}

pub fn write_reply(reply: &HostReply) -> Vec<u8> {
    let mut message = Writer::default();
    match reply {
        HostReply::Value(value) => message.byte(b'V').value(value),
        HostReply::Finish(value) => message.byte(b'F').value(value),
        HostReply::Raise { exception, message: text } => message.byte(b'R').bytes(exception).bytes(text),
        HostReply::NotData(reason) => message.byte(b'N').bytes(reason),
        HostReply::TooLarge => message.byte(b'L'),
        _ => return STOP.into(),
    };
    message.0
}

fn read_reply(mut reply: Reader<'_>) -> PyResult<HostReply> {
    Ok(match reply.byte()? {
        b'V' => HostReply::Value(reply.library_value()?),
        b'F' => HostReply::Finish(reply.library_value()?),
        b'R' => HostReply::raise(reply.text()?, reply.text()?),
        b'N' => HostReply::NotData(reply.text()?.into()),
        _ => HostReply::TooLarge,
    })
}

pub fn answer_call(py: Python<'_>, message: &[u8], request: &Request) -> Result<HostReply, Failure> {
    let (name, call) = read_call(py, Reader(&message[1..]), request).map_err(|raised| {
        if raised.is_instance_of::<PyException>(py) { Failure::Malformed } else { Failure::Raised(raised) }
    })?;
    call.make(name, &request.limits).map_err(Failure::Raised)
}

fn read_call<'a, 'py>(
    py: Python<'py>,
    mut message: Reader<'a>,
    request: &Request,
) -> PyResult<(&'a str, BoundCall<'py>)> {
    let name = message.text()?;
    let function =
        request.functions.as_ref().ok_or_else(malformed)?.bind(py).get_item(name)?.ok_or_else(malformed)?;
    let time_left = Some(message.number()?).filter(|&nanos| nanos != u64::MAX).map(Duration::from_nanos);
    let args = (0..message.number()?).map(|_| read_argument(py, &mut message)).collect::<PyResult<_>>()?;
    let kwargs = PyDict::new(py);
    while !message.0.is_empty() {
        kwargs.set_item(message.text()?, read_argument(py, &mut message)?)?;
    }
    Ok((name, BoundCall { function, args, kwargs: Some(kwargs), time_left }))
}

fn read_argument<'py>(py: Python<'py>, message: &mut Reader<'_>) -> PyResult<Bound<'py, PyAny>> {
    let mut assembler = Assembler::new(py);
    message.value(|part| match part {
        Part::Opaque(_) | Part::Leaf(View::Cycle(..)) => Err(malformed()),
        part => assembler.add(part),
    })?;
    assembler.finish()
}

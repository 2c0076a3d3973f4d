//! What requests and replies hold.

use noexec::{Inputs, Limit, Limits, Outcome, Response, ValueBuilder};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};
use pythonize::pythonize;
use serde_transcode::Transcoder;

use super::wire::{Reader, Writer, malformed};
use crate::source::{Source, read_timeout};
use crate::value::{Assembler, parts, walk_inputs};
use crate::world::{Given, World};

/// A reply that holds a native value.
const VALUE: u8 = b'V';
/// A reply that holds a response, as JSON.
const RESPONSE: u8 = b'R';

/// A response holds the output three times, and JSON can spend six bytes on one.
const REPLY_BYTES_PER_OUTPUT_BYTE: u64 = 20;
/// Room for the most and longest diagnostics.
const REPLY_ALLOWANCE: u64 = 4 << 20;

/// Returns a request, and the most bytes that an honest reply can take. `native` asks for the value itself.
#[pyfunction]
#[pyo3(signature = (
    native, code, *, profile="strict", entry=None, inputs=None, limits=None, markdown=false, timeout=None,
    stdin=None, now=None, seed=None, modules=None
))]
pub fn encode_request<'py>(
    native: bool,
    code: &Bound<'py, PyString>,
    profile: &str,
    entry: Option<&str>,
    inputs: Option<&Bound<'py, PyAny>>,
    limits: Option<&Bound<'py, PyAny>>,
    markdown: bool,
    timeout: Option<&Bound<'py, PyAny>>,
    stdin: Given<'_, '_>,
    now: Given<'_, '_>,
    seed: Given<'_, '_>,
    modules: Given<'_, '_>,
) -> PyResult<(Bound<'py, PyBytes>, u64)> {
    let source = Source::read(code, profile, entry, limits, markdown, [stdin, now, seed, modules])?;
    let mut request = Writer::default();
    write_source(request.byte(native.into()), &source);
    let timeout = read_timeout(timeout);
    request.byte(timeout.is_some().into()).number(timeout.unwrap_or_default().to_bits());
    if let Some(inputs) = inputs {
        walk_inputs(inputs, &source.limits, |name, walk| {
            request.bytes(name);
            walk.each_part(|part| request.part(part))
        })?;
    }
    let output = source.limits.get(Limit::Output);
    let longest = output.saturating_mul(REPLY_BYTES_PER_OUTPUT_BYTE).saturating_add(REPLY_ALLOWANCE);
    Ok((PyBytes::new(code.py(), &request.0), longest))
}

/// Returns whether the reply holds a native value, and that value or else the response.
#[pyfunction]
pub fn decode_reply<'py>(py: Python<'py>, reply: &[u8]) -> PyResult<(bool, Bound<'py, PyAny>)> {
    let mut reply = Reader(reply);
    match reply.byte()? {
        VALUE => {
            let mut assembler = Assembler::new(py);
            reply.value(|part| assembler.add(part))?;
            if reply.0.is_empty() { Ok((true, assembler.finish()?)) } else { Err(malformed()) }
        }
        RESPONSE => {
            let mut json = serde_json::Deserializer::from_slice(reply.0);
            let response = pythonize(py, &Transcoder::new(&mut json)).map_err(|_| malformed())?;
            json.end().map_or_else(|_| Err(malformed()), |()| Ok((false, response)))
        }
        _ => Err(malformed()),
    }
}

/// The worker's reply to a request.
pub fn answer(request: &[u8]) -> PyResult<Vec<u8>> {
    let mut request = Reader(request);
    let native = request.byte()? != 0;
    let source = read_source(&mut request)?;
    let timeout = (request.byte()? != 0).then_some(request.float()?);
    let mut outcome = match source.compile_within(timeout) {
        Ok(program) => program.run(&read_inputs(&mut request)?),
        Err(refusal) => Outcome::from(refusal),
    };
    if native {
        outcome = match outcome.into_value() {
            Ok(value) => {
                let mut reply = Writer(vec![VALUE]);
                parts(value.view()).for_each(|part| reply.part(part));
                return Ok(reply.0);
            }
            Err(error) => error.into(),
        };
    }
    let mut reply = vec![RESPONSE];
    serde_json::to_writer(&mut reply, &Response::from(outcome)).map_err(|_| malformed())?;
    Ok(reply)
}

fn write_source(request: &mut Writer, source: &Source<'_>) {
    request.bytes(source.code).bytes(source.profile.name()).byte(source.markdown.into());
    let World { stdin, now, seed, modules } = &source.world;
    request.optional(source.entry).optional(stdin.as_deref()).optional(now.as_deref());
    request.byte(seed.is_some().into()).number(seed.unwrap_or_default().cast_unsigned());
    request.byte(modules.is_some().into());
    modules.iter().flatten().fold(&mut *request, |request, name| request.optional(Some(name))).optional(None);
    for &limit in Limit::ALL {
        request.number(source.limits.get(limit));
    }
}

fn read_source<'a>(request: &mut Reader<'a>) -> PyResult<Source<'a>> {
    let code = request.text()?;
    let profile = request.text()?.parse().map_err(|_| malformed())?;
    let markdown = request.byte()? != 0;
    let entry = request.optional()?;
    let world = World {
        stdin: request.optional()?.map(Into::into),
        now: request.optional()?.map(Into::into),
        seed: (request.byte()? != 0).then_some(request.number()?.cast_signed()),
        modules: (request.byte()? != 0).then_some(read_names(request)?),
    };
    let mut limits = Limits::default();
    for &limit in Limit::ALL {
        limits = limits.with(limit, request.number()?);
    }
    Ok(Source { code, profile, entry, limits, markdown, world })
}

fn read_names(request: &mut Reader<'_>) -> PyResult<Vec<String>> {
    std::iter::from_fn(|| request.optional().transpose()).map(|name| name.map(String::from)).collect()
}

fn read_inputs(request: &mut Reader<'_>) -> PyResult<Inputs> {
    let mut inputs = Inputs::new();
    while !request.0.is_empty() {
        let (name, mut builder) = (request.text()?, ValueBuilder::new());
        request.value(|part| {
            part.add_to(&mut builder);
            Ok(())
        })?;
        inputs.insert(name, builder.finish().map_err(|_| malformed())?);
    }
    Ok(inputs)
}

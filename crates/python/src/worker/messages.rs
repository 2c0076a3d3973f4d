//! What requests and replies hold.

use noexec::{Cancel, Inputs, Limit, Limits, Outcome, Program, Response};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use pythonize::pythonize;
use serde_transcode::Transcoder;

use super::calls::ask_parent;
use super::wire::{Reader, Writer, malformed};
use crate::host::Functions;
use crate::keywords::{Given, read_code, read_now, read_stdin, with_keywords};
use crate::notebook::{Cell, Notebook};
use crate::session::{Setup, function_names};
use crate::settings::Settings;
use crate::value::{Assembler, Intake, Named, each_item, to_inputs};

/// The requests: to run one program, to start a session afresh, and to run the session's next cell.
const PROGRAM: u8 = b'P';
const OPENING: u8 = b'O';
const CELL: u8 = b'C';

/// A reply that holds a native value.
const VALUE: u8 = b'V';
/// A reply that holds a response, as JSON.
const RESPONSE: u8 = b'R';
/// The reply to a cell from a worker that has no session, since it replaces one that died.
const NO_SESSION: u8 = b'L';

/// A response holds the output three times, and JSON can spend six bytes on one.
const REPLY_BYTES_PER_OUTPUT_BYTE: u64 = 20;
/// Room for the most and longest diagnostics.
const REPLY_ALLOWANCE: u64 = 4 << 20;

#[pyclass(module = "noexec._native", frozen)]
pub struct Request {
    pub bytes: Vec<u8>,
    pub limits: Limits,
    pub functions: Option<Functions>,
    pub is_cell: bool,
}

impl Request {
    /// The most bytes that an honest worker's message can take.
    pub fn longest_reply(&self) -> u64 {
        self.limits
            .get(Limit::Output)
            .saturating_mul(REPLY_BYTES_PER_OUTPUT_BYTE)
            .saturating_add(REPLY_ALLOWANCE)
    }
}

with_keywords! {
    /// `native` asks for the value itself, in place of a response.
    pub fn encode_request<'py>(
        native: bool, code: &Bound<'py, PyString>; keywords; inputs: Given<'_, 'py>
    ) -> PyResult<Request> {
        let (settings, functions) = keywords.read()?;
        let mut request = Writer(vec![PROGRAM, native.into()]);
        write_settings(request.bytes(read_code(code)?), &settings);
        write_inputs(&mut request, inputs, &settings.limits)?;
        Ok(Request { bytes: request.0, limits: settings.limits, functions, is_cell: false })
    }
}

#[pyfunction]
pub fn encode_opening(setup: &Setup) -> Request {
    let mut request = Writer(vec![OPENING, true.into()]);
    write_settings(&mut request, &setup.0);
    Request { bytes: request.0, limits: setup.0.limits, functions: None, is_cell: false }
}

#[pyfunction]
pub fn encode_cell(
    setup: &Setup,
    native: bool,
    code: &Bound<'_, PyString>,
    inputs: Given<'_, '_>,
    stdin: Given<'_, '_>,
    now: Given<'_, '_>,
    functions: Option<Bound<'_, PyDict>>,
) -> PyResult<Request> {
    let mut request = Writer(vec![CELL, native.into()]);
    request.bytes(read_code(code)?).optional(now.map(read_now).transpose()?.as_deref());
    request.names(&function_names(functions.as_ref())?).optional(read_stdin(stdin)?.as_deref());
    write_inputs(&mut request, inputs, &setup.0.limits)?;
    Ok(Request {
        bytes: request.0,
        limits: setup.0.limits,
        functions: functions.map(Bound::unbind),
        is_cell: true,
    })
}

/// Returns whether the reply holds a native value, and that value or else the response. A worker with no
/// session gives no response.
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
        NO_SESSION => Ok((false, py.None().into_bound(py))),
        _ => Err(malformed()),
    }
}

/// The worker's reply to a request. `stop` ends a cell.
pub fn answer(request: &[u8], notebook: &mut Option<Notebook>, stop: &Cancel) -> PyResult<Vec<u8>> {
    let mut request = Reader(request);
    let (kind, native) = (request.byte()?, request.byte()? != 0);
    let mut outcome = match (kind, &mut *notebook) {
        (PROGRAM, _) => {
            match Program::compile(request.text()?, &read_settings(&mut request)?.options(ask_parent)) {
                Ok(program) => program.run(&read_inputs(&mut request)?),
                Err(refusal) => refusal.into(),
            }
        }
        (OPENING, old) => {
            *old = None;
            match Notebook::new(&read_settings(&mut request)?, ask_parent).map(|new| *old = Some(new)) {
                Ok(()) => return Ok(value_reply(&().into())),
                Err(refusal) => refusal.into(),
            }
        }
        (_, Some(notebook)) => notebook.run(read_cell(&mut request)?, stop),
        (_, None) => return Ok(vec![NO_SESSION]),
    };
    if native {
        outcome = match outcome.result() {
            Ok(None) if kind == CELL => return Ok(value_reply(&().into())),
            _ => match outcome.into_value() {
                Ok(value) => return Ok(value_reply(&value)),
                Err(error) => Outcome::from(error),
            },
        };
    }
    let mut reply = vec![RESPONSE];
    serde_json::to_writer(&mut reply, &Response::from(outcome)).map_err(|_| malformed())?;
    Ok(reply)
}

fn value_reply(value: &noexec::Value) -> Vec<u8> {
    let mut reply = Writer(vec![VALUE]);
    reply.value(value);
    reply.0
}

fn read_cell<'a>(request: &mut Reader<'a>) -> PyResult<Cell<'a>> {
    let (code, now, functions) = (request.text()?, request.optional()?.map(Into::into), request.names()?);
    let stdin = request.optional()?;
    Ok(Cell {
        code,
        now,
        functions,
        inputs: stdin.into_iter().fold(read_inputs(request)?, Inputs::with_stdin),
    })
}

fn write_settings(request: &mut Writer, settings: &Settings) {
    let Settings {
        profile,
        entry,
        limits,
        markdown,
        timeout,
        stdin,
        now,
        seed,
        modules,
        names,
        fields,
        constants,
        functions,
    } = settings;
    request.bytes(profile.name()).optional(entry.as_deref());
    Limit::ALL.iter().for_each(|&limit| _ = request.number(limits.get(limit)));
    request
        .byte((*markdown).into())
        .byte(timeout.is_some().into())
        .number(timeout.unwrap_or_default().to_bits());
    request.optional(stdin.as_deref()).optional(now.as_deref());
    request.byte(seed.is_some().into()).number(seed.unwrap_or_default().cast_unsigned());
    for listed in [modules, names] {
        request.byte(listed.is_some().into()).names(listed.as_deref().unwrap_or_default());
    }
    request.byte((*fields).into()).names(functions).number(constants.len() as u64);
    constants.iter().for_each(|(name, value)| _ = request.bytes(name).value(value));
}

fn read_settings(request: &mut Reader<'_>) -> PyResult<Settings> {
    let read_limit = |limits: Limits, &limit, request: &mut Reader<'_>| {
        request.number().map(|value| limits.with(limit, value))
    };
    Ok(Settings {
        profile: request.text()?.parse().map_err(|_| malformed())?,
        entry: request.optional()?.map(Into::into),
        limits: Limit::ALL
            .iter()
            .try_fold(Limits::default(), |limits, limit| read_limit(limits, limit, request))?,
        markdown: request.byte()? != 0,
        timeout: (request.byte()? != 0).then_some(request.float()?),
        stdin: request.optional()?.map(Into::into),
        now: request.optional()?.map(Into::into),
        seed: (request.byte()? != 0).then_some(request.number()?.cast_signed()),
        modules: (request.byte()? != 0).then_some(request.names()?),
        names: (request.byte()? != 0).then_some(request.names()?),
        fields: request.byte()? != 0,
        functions: request.names()?,
        constants: (0..request.number()?).map(|_| read_named(request)).collect::<PyResult<_>>()?,
    })
}

/// They come last, and are written as they are walked, with no copy in between.
fn write_inputs(request: &mut Writer, inputs: Given<'_, '_>, limits: &Limits) -> PyResult<()> {
    let Some(inputs) = inputs else { return Ok(()) };
    let mut intake = Intake::new("inputs", limits);
    each_item("inputs", inputs, |name, object| {
        request.bytes(name);
        intake.named(name, &object, |intake, object| intake.parts(object, |part| request.part(part)))
    })
}

fn read_inputs(request: &mut Reader<'_>) -> PyResult<Inputs> {
    let each = std::iter::from_fn(|| (!request.0.is_empty()).then(|| read_named(request)));
    each.collect::<PyResult<Named>>().map(to_inputs)
}

fn read_named(request: &mut Reader<'_>) -> PyResult<(String, noexec::Value)> {
    Ok((request.text()?.into(), request.library_value()?))
}

//! One piece of work.

use serde_json::value::RawValue;

use super::Response;
use super::fields::Fields;
use crate::error::Error;
use crate::limits::{Limit, Limits};
use crate::meter::Cancel;
use crate::options::Options;
use crate::outcome::Outcome;
use crate::profile::Profile;
use crate::program::Program;
use crate::value::Inputs;

/// Source, options and inputs: one line of `noexec batch`.
///
/// ```
/// let response = match noexec::Request::from_json(r#"{"id": 7, "code": "result = 6 / 4"}"#) {
///     Ok(request) => request.run(),
///     Err(refusal) => refusal,
/// };
/// let line = serde_json::to_string(&response)?;
/// assert!(line.starts_with(r#"{"id":7,"ok":true,"type":"float","repr":"1.5""#));
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Request {
    id: Option<Box<RawValue>>,
    code: String,
    options: Options,
    inputs: Given,
    is_tagged: bool,
}

#[derive(Clone, Debug)]
enum Given {
    Values(Inputs),
    /// Converting can be costly, so it waits for the run, which can be cancelled.
    Json(String),
}

impl Request {
    /// A request with no id.
    pub fn new(code: impl Into<String>, options: Options, inputs: Inputs) -> Self {
        Request { id: None, code: code.into(), options, inputs: Given::Values(inputs), is_tagged: false }
    }

    /// Reads a request. If it is malformed, the error is the response to send, with its id if that could be read.
    #[expect(clippy::result_large_err, reason = "the request in `Ok` is as large")]
    pub fn from_json(json: &str) -> Result<Request, Response> {
        Request::from_json_with_defaults(json, &Options::new())
    }

    /// Like [`Request::from_json`], but the options that the request leaves out come from `defaults`.
    #[expect(clippy::result_large_err, reason = "the request in `Ok` is as large")]
    pub fn from_json_with_defaults(json: &str, defaults: &Options) -> Result<Request, Response> {
        let mut fields = Fields::default();
        let read = fields.read(json).and_then(|()| {
            let options = fields.options(defaults.clone())?;
            let inputs =
                fields.inputs()?.map_or(Given::Values(Inputs::new()), |json| Given::Json(json.into()));
            Ok(Request {
                id: fields.id(),
                code: fields.code()?,
                options,
                inputs,
                is_tagged: fields.is_tagged()?,
            })
        });
        read.map_err(|error| Response::new(fields.id(), error.into()))
    }

    /// The limits that the request asks to run under.
    pub fn limits(&self) -> &Limits {
        &self.options.limits
    }

    /// A `request` error if the profile is wider than that of `ceilings`, a limit or the timeout is higher, or
    /// a module is not among its own.
    pub fn stays_within(&self, ceilings: &Options) -> Result<(), Error> {
        let Options { profile, limits, timeout, modules, .. } = &self.options;
        let is_raised = |&&limit: &&Limit| limits.get(limit) > ceilings.limits.get(limit);
        let ceiling = if *profile > ceilings.profile {
            format!("`profile` may be no wider than {}", ceilings.profile)
        } else if let Some(&limit) = Limit::ALL.iter().find(is_raised) {
            format!("limit `{limit}` may be at most {}", ceilings.limits.get(limit))
        } else if let Some(most) = ceilings.timeout.filter(|&most| timeout.is_none_or(|asked| asked > most)) {
            format!("`timeout` may be at most {}", most.as_secs_f64())
        } else if let Some(allowed) = &ceilings.modules
            && *profile == Profile::Full
            && modules.as_ref().is_none_or(|asked| asked.iter().any(|name| !allowed.contains(name)))
        {
            format!("`modules` may hold only {allowed:?}")
        } else if let Some(added) = self.options.added_modules().find(|name| !ceilings.offers_module(name)) {
            format!("`modules` may not hold {added:?}")
        } else if self.options.fields && !ceilings.fields && ceilings.profile < Profile::Full {
            "`fields` may not be set".to_owned()
        } else {
            return Ok(());
        };
        Err(Error::request(format!("{ceiling} on this host")))
    }

    /// The response of a host that will not run this request.
    pub fn refuse(&self, error: Error) -> Response {
        Response::new(self.id.clone(), error.into())
    }

    /// The options that it asks for, for a host that adds its own, such as functions.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Gates and compiles the code, for a host that runs it more than once.
    pub fn compile(&self) -> Result<Program, Error> {
        Program::compile(&self.code, &self.options)
    }

    /// Gates, compiles and runs the code.
    pub fn run(&self) -> Response {
        self.respond(None)
    }

    /// Like [`Request::run`], but `cancel` can stop it.
    pub fn run_until(&self, cancel: &Cancel) -> Response {
        self.respond(Some(cancel))
    }

    fn respond(&self, cancel: Option<&Cancel>) -> Response {
        let cancel = self.options.start_clock(cancel.cloned());
        let response =
            Response::new(self.id.clone(), self.outcome(cancel.as_ref()).unwrap_or_else(Outcome::from));
        if self.is_tagged { response.tagged() } else { response }
    }

    fn outcome(&self, cancel: Option<&Cancel>) -> Result<Outcome, Error> {
        // Compiling first means that the syntax tree is gone before the inputs take their memory.
        let program = self.compile()?;
        let inputs = match &self.inputs {
            Given::Values(inputs) => inputs,
            Given::Json(json) => &Inputs::from_json_object(json, self.limits(), self.is_tagged, cancel)?,
        };
        Ok(cancel.map_or_else(|| program.run(inputs), |cancel| program.run_until(inputs, cancel)))
    }
}

//! The engine behind the TypeScript in `../js`. Only text crosses the boundary: requests and responses
//! as JSON, and values as a [`tape`]. An `Err` is thrown as the JSON of a [`Failure`].

mod collisions;
mod host;
mod reader;
mod run;
mod tape;

use std::rc::Rc;
use std::time::Duration;

use noexec::{Cancel, Error, Limit, Limits, Options, Outcome, Profile, Program, Request, Response};
use serde::Serialize;
use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;

use reader::Reader;
use run::Run;

const LONG_RESPONSE_BYTES: usize = 1 << 16;
const NO_FUNCTIONS: &str =
    "`functions` needs the calc profile or a wider one, and this build has only `strict`";

#[wasm_bindgen]
extern "C" {
    /// Milliseconds, on a clock that never goes back.
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
}

/// Reads a batch request that has no inputs. `functions` is JSON for [`host::declared`], and `constants` a tape.
fn read_request(
    request: &str,
    functions: Option<String>,
    constants: Option<String>,
) -> Result<Request, String> {
    let defaults = Options::new().clock(|| Duration::try_from_secs_f64(now() / 1000.0).unwrap_or_default());
    let defaults = match functions {
        Some(json) if cfg!(feature = "full") => host::declared(&json).fold(defaults, Options::function),
        Some(json) if json != "[]" => return Err(refused(Error::request(NO_FUNCTIONS))),
        _ => defaults,
    };
    let constants = constants.map(|tape| Reader::default().finish(tape, &Limits::default()));
    let defaults = constants.transpose().map_err(refused)?.into_iter().fold(defaults, Options::constants);
    Request::from_json_with_defaults(request, &defaults).map_err(malformed)
}

/// A program that passed the gate.
#[wasm_bindgen]
pub struct Compiled {
    program: Rc<Program>,
    limits: Limits,
}

#[wasm_bindgen]
impl Compiled {
    #[wasm_bindgen(constructor)]
    pub fn new(
        request: &str,
        functions: Option<String>,
        constants: Option<String>,
    ) -> Result<Compiled, String> {
        let request = read_request(request, functions, constants)?;
        Ok(Compiled { program: request.compile().map_err(refused)?.into(), limits: *request.limits() })
    }

    /// Every name for which an input could matter, as JSON.
    pub fn uses(&self) -> String {
        json(&self.program.uses().collect::<Vec<_>>())
    }

    /// A run that may call the host's functions. It outlives this object.
    pub fn start(&self, inputs: String, reader: Option<Reader>) -> Result<Run, String> {
        let inputs = reader.unwrap_or_default().finish(inputs, &self.limits).map_err(refused)?;
        let program = Rc::clone(&self.program);
        Ok(Run::new(async move {
            // `strict` has no functions to wait for.
            if cfg!(feature = "full") {
                program.run_async(&inputs, &Cancel::new()).await
            } else {
                program.run(&inputs)
            }
        }))
    }

    /// The inputs that the program reads, as JSON.
    pub fn names(&self) -> String {
        json(&self.program.names().collect::<Vec<_>>())
    }

    /// The gate's warnings, as JSON.
    pub fn warnings(&self) -> String {
        json(&self.program.warnings())
    }

    /// The batch response. `inputs` is a tape, or the rest of the one that `reader` has begun.
    pub fn run(&self, inputs: String, reader: Option<Reader>) -> String {
        response(self.outcome(inputs, reader))
    }

    /// The answer, as a tape.
    pub fn evaluate(&self, inputs: String, reader: Option<Reader>) -> Result<String, String> {
        answer(self.outcome(inputs, reader))
    }

    fn outcome(&self, tape: String, reader: Option<Reader>) -> Outcome {
        let inputs = reader.unwrap_or_default().finish(tape, &self.limits);
        inputs.map_or_else(Outcome::from, |inputs| self.program.run(&inputs))
    }
}

/// The batch response. A `text` that repeats a long `repr` is 0, so that JavaScript need hold only one.
fn response(outcome: Outcome) -> String {
    const KEYS: [&str; 2] = [",\"repr\":", ",\"text\":"];
    let mut line = json(&Response::from(outcome));
    // A quote inside a string is escaped, so the first match is the key.
    if line.len() > LONG_RESPONSE_BYTES
        && let Some((before, rest)) = line.split_once(KEYS[0])
        && let Some((repr, rest)) = rest.split_once(KEYS[1])
        && rest.starts_with(repr)
    {
        let start = before.len() + KEYS[0].len() + repr.len() + KEYS[1].len();
        line.replace_range(start..start + repr.len(), "0");
    }
    line
}

fn answer(outcome: Outcome) -> Result<String, String> {
    let (stdout, stderr) = (outcome.stdout().to_owned(), outcome.stderr().to_owned());
    outcome.into_value().map(|value| tape::write(&value)).map_err(|error| failure(error, &stdout, &stderr))
}

/// The failure for a request that JavaScript found malformed.
#[wasm_bindgen]
pub fn refusal(message: &str) -> String {
    refused(Error::request(message))
}

/// The text that tells a model what a request's options admit.
#[wasm_bindgen]
pub fn describe(request: &str, functions: Option<String>) -> Result<String, String> {
    let request = read_request(request, functions, None)?;
    request.compile().map(|_| request.options().describe()).map_err(refused)
}

/// A profile's GBNF grammar, if it has one.
#[wasm_bindgen]
pub fn grammar(profile: &str) -> Result<Option<String>, String> {
    Ok(noexec::grammar(built(profile)?).map(str::to_owned))
}

/// The profile of this name, if this build has it.
fn built(name: &str) -> Result<Profile, String> {
    let profile = name.parse().map_err(refused)?;
    noexec::check("", &Options::new().profile(profile)).map(|_| profile).map_err(refused)
}

/// The module's `WebAssembly.Memory`.
#[wasm_bindgen(js_name = engineMemory)]
pub fn engine_memory() -> JsValue {
    wasm_bindgen::memory()
}

/// The default limits, as a JSON array of names and values.
#[wasm_bindgen(js_name = defaultLimits)]
pub fn default_limits() -> String {
    let limits = Limits::default();
    json(&Limit::ALL.iter().map(|&limit| (limit.name(), limits.get(limit))).collect::<Vec<_>>())
}

/// An error in both of the forms that JavaScript reports: a response, and an exception.
#[derive(Serialize)]
struct Failure<'a> {
    response: Response,
    message: String,
    stdout: &'a str,
    stderr: &'a str,
}

fn failure(error: Error, stdout: &str, stderr: &str) -> String {
    json(&Failure { message: error.to_string(), stdout, stderr, response: Outcome::from(error).into() })
}

/// The failure of a program that never started.
fn refused(error: Error) -> String {
    failure(error, "", "")
}

fn malformed(response: Response) -> String {
    let message = response.outcome().result().err().map(Error::to_string).unwrap_or_default();
    json(&Failure { response, message, stdout: "", stderr: "" })
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value)
        .expect("every key is a string, and a response omits a value that JSON cannot hold")
}

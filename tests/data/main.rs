//! Data and formulas: values that cross the boundary, reading literals, and the options of a formula.
#![cfg(feature = "full")]

mod constants;
mod formulas;
mod literals;
mod values;

use noexec::{Error, Inputs, Options, Profile, Program, Request, Value};

fn calc() -> Options {
    Options::new().profile(Profile::Calc)
}

fn evaluate(code: &str, options: &Options, inputs: &Inputs) -> Result<Value, Error> {
    Program::compile(code, options)?.run(inputs).into_value()
}

fn inputs(tagged_json: &str) -> Inputs {
    Inputs::from_tagged_json(tagged_json, &Default::default()).unwrap()
}

fn respond(request: serde_json::Value) -> serde_json::Value {
    let response =
        Request::from_json(&request.to_string()).map_or_else(|refusal| refusal, |request| request.run());
    serde_json::to_value(response).unwrap()
}

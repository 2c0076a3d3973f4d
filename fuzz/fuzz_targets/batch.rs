//! Lines of the batch protocol.

#![no_main]

use std::collections::HashMap;

use noexec::{ErrorKind, Limit, Options, Request, Response};
use noexec_fuzz::invariants::small_limits;
use noexec_fuzz::on_small_stack;
use serde_json::value::RawValue;

type Fields = HashMap<String, Box<RawValue>>;

/// `None` if the request raises its own limits, and so may rightly take long.
fn respond(line: &str) -> Option<Response> {
    let request = match Request::from_json_with_defaults(line, &Options::new().limits(small_limits())) {
        Ok(request) => request,
        Err(response) => return Some(response),
    };
    let is_modest = [Limit::Fuel, Limit::Memory]
        .iter()
        .all(|&limit| request.limits().get(limit) <= small_limits().get(limit));
    is_modest.then(|| request.run())
}

fn fields_of(response: &Response) -> Fields {
    let line = serde_json::to_string(response).unwrap();
    assert!(!line.contains(['\n', '\r']), "the response is not one line: {line}");
    serde_json::from_str(&line).unwrap()
}

fn check(line: &str) {
    let Some(response) = respond(line) else { return };
    let (sent, got) =
        (serde_json::from_str::<Fields>(line.trim_start_matches('\u{feff}')), fields_of(&response));
    let error = response.outcome().result().err();
    assert_eq!((got["ok"].get() == "true", got.contains_key("error")), (error.is_none(), error.is_some()));
    if error.is_some_and(|error| error.kind() == ErrorKind::Request) {
        return;
    }
    let sent = sent.expect("a request that ran is a JSON object");
    let id = sent.get("id").map_or("null", |id| id.get());
    assert_eq!(got["id"].get(), id.replace(['\n', '\r'], ""));
    // A `value` is there only if it survives JSON, so it must come back unchanged as an input.
    if let Some(value) = got.get("value") {
        let echo = format!(r#"{{"code": "v", "profile": "calc", "inputs": {{"v": {value}}}}}"#);
        let echoed = respond(&echo).unwrap();
        if !echoed.outcome().result().is_err_and(|error| error.kind() == ErrorKind::Limit) {
            assert_eq!(fields_of(&echoed).get("value").map(|again| again.get()), Some(value.get()));
        }
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| on_small_stack(|| check(&String::from_utf8_lossy(bytes))));

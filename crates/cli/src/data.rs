//! `noexec literal` and `noexec calls`.

use std::path::Path;

use noexec::{Error, Inputs, Limit, Reading, Request};

use crate::args::Data;
use crate::input::Source;
use crate::{Status, output, render};

pub fn run(args: &Data, reading: Reading) -> Result<Status, Error> {
    let path = args.file.as_deref().unwrap_or(Path::new("-"));
    let source = match args.text.as_ref().filter(|text| *text != "-") {
        Some(text) => Ok(Source { name: "<text>".into(), text: text.clone() }),
        None => Source::read(path, args.limits.limits().get(Limit::Source)),
    };
    let source = source.map_err(|error| output::also_as_json(error, args.json))?;
    let options = args.limits.options().reading(reading).json(args.accept_json).markdown(args.markdown);
    let response = Request::new(source.text.as_str(), options, Inputs::new()).run();
    match response.outcome().result() {
        _ if args.json => output::print_json(&response)?,
        Ok(value) => value.into_iter().try_for_each(|value| output::print_line(&value.repr()))?,
        Err(error) => render::report_error(&source, error),
    }
    Ok(response.outcome().result().map_or_else(Status::of, |_| Status::Success))
}

//! The variables that `--input` and `--inputs` set.

use std::path::Path;

use noexec::{Error, ErrorKind, Inputs, Limit, Limits, Options, Program, Value};

use crate::args::InputFlags;
use crate::input::{MAX_JSON_BYTES, Source};
use crate::render;

pub fn read(flags: &InputFlags, limits: &Limits) -> Result<Inputs, Error> {
    let mut inputs =
        flags.file.as_deref().map_or(Ok(Inputs::new()), |path| read_json(path, limits, flags.tagged))?;
    for (name, literal) in &flags.literals {
        inputs.insert(name, read_literal(name, literal, *limits)?);
    }
    Ok(inputs)
}

pub fn read_data(path: &Path, limits: &Limits) -> Result<Source, Error> {
    let most = limits.get(Limit::Memory).max(MAX_JSON_BYTES);
    let data = Source::read(path, most)?;
    if data.text.len() as u64 > most {
        return Err(Error::request(format!("{} is larger than the memory limit", data.name)));
    }
    Ok(data)
}

fn read_json(path: &Path, limits: &Limits, is_tagged: bool) -> Result<Inputs, Error> {
    let Source { name, text } = read_data(path, limits)?;
    let read = if is_tagged { Inputs::from_tagged_json } else { Inputs::from_json };
    read(&text, limits).map_err(|error| match error.kind() {
        ErrorKind::Request => Error::request(format!("{name}: {}", error.message())),
        _ => error,
    })
}

/// An input is as untrusted as the code, so it goes through `strict` whatever the profile.
fn read_literal(name: &str, literal: &str, limits: Limits) -> Result<Value, Error> {
    let value = Program::compile(literal, &Options::new().limits(limits)).and_then(|program| {
        let source = Source { name: format!("--input {name}"), text: literal.to_owned() };
        render::report_warnings(&source, program.warnings());
        program.run(&Inputs::new()).into_value()
    });
    let looks_like_text = !literal.contains(['\'', '"', '\\', '(', '[', '{']);
    let complain = |why: String| Error::request(format!("input `{name}` is not a Python literal: {why}"));
    value.map_err(|error| match error.kind() {
        ErrorKind::Limit => error,
        ErrorKind::Runtime if !literal.is_empty() => complain(error.message().into()),
        _ if looks_like_text => complain(format!("text needs quotes, as in --input \"{name}='{literal}'\"")),
        _ => complain(error.to_string()),
    })
}

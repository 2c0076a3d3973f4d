//! `noexec eval`.

use std::path::Path;

use noexec::{
    Error, ErrorKind, Inputs, Limit, Limits, Options, Outcome, Program, Request, Response, Value, View,
};

use crate::args::Eval;
use crate::input::{self, MAX_JSON_BYTES, Source};
use crate::world::World;
use crate::{Status, output, render};

pub fn run(args: &Eval) -> Result<Status, Error> {
    let read = read_source(args).and_then(|source| Ok((source, read_inputs(args)?, read_options(args)?)));
    let (source, inputs, options) = match read {
        Ok(given) => given,
        Err(error) if args.json => {
            output::print_json(&Response::from(Outcome::from(error.clone())))?;
            return Err(error);
        }
        Err(error) => return Err(error),
    };
    let response = Request::new(source.text.as_str(), options, inputs).run();
    let outcome = response.outcome();
    if args.json {
        output::print_json(&response)?;
    } else {
        render::report_warnings(&source, outcome.warnings());
        output::print_text(&transcript(outcome, args.settings.entry.is_some()))?;
        output::print_stderr(outcome.stderr());
        if let Err(error) = outcome.result() {
            render::report_error(&source, error);
            suggest_file_flag(args, error);
        }
    }
    Ok(outcome.result().map_or_else(Status::of, |_| Status::Success))
}

/// What the program printed, then its value on a line of its own.
///
/// `None` after printed text is left out unless an entry asked for it: it is the value of a final `print(…)`.
fn transcript(outcome: &Outcome, has_entry: bool) -> String {
    let printed = outcome.stdout();
    let is_shown = |value: &&Value| has_entry || printed.is_empty() || !matches!(value.view(), View::None);
    match outcome.result().ok().flatten().filter(is_shown) {
        Some(value) if printed.is_empty() || printed.ends_with('\n') => format!("{printed}{value}\n"),
        Some(value) => format!("{printed}\n{value}\n"),
        None => printed.to_owned(),
    }
}

fn read_source(args: &Eval) -> Result<Source, Error> {
    let code = args.code.as_ref().filter(|code| *code != "-");
    let path = args.file.as_deref().unwrap_or(Path::new("-"));
    let files = [
        ("the code", code.is_none().then_some(path)),
        ("the inputs", args.inputs.as_deref()),
        ("--stdin-file", args.stdin_file.as_deref()),
    ];
    let mut piped = files.into_iter().filter(|(_, file)| file.is_some_and(input::is_stdin));
    if let Some(((first, _), (second, _))) = piped.next().zip(piped.next()) {
        return Err(Error::request(format!("{first} and {second} cannot both come from standard input")));
    }
    match code {
        Some(code) => Ok(Source { name: "<code>".into(), text: code.clone() }),
        None => Source::read(path, args.settings.limits().get(Limit::Source)),
    }
}

fn read_options(args: &Eval) -> Result<Options, Error> {
    let options = World::new(&args.settings).options();
    let Some(path) = &args.stdin_file else { return Ok(options) };
    // As in a file that Python opens as text.
    let text = read_data(path, &args.settings.limits())?.text.replace("\r\n", "\n");
    Ok(options.stdin(text))
}

fn read_inputs(args: &Eval) -> Result<Inputs, Error> {
    let limits = args.settings.limits();
    let mut inputs = args.inputs.as_deref().map_or(Ok(Inputs::new()), |path| read_json(path, &limits))?;
    for (name, literal) in &args.input {
        inputs.insert(name, read_literal(name, literal, limits)?);
    }
    Ok(inputs)
}

fn read_data(path: &Path, limits: &Limits) -> Result<Source, Error> {
    let most = limits.get(Limit::Memory).max(MAX_JSON_BYTES);
    let data = Source::read(path, most)?;
    if data.text.len() as u64 > most {
        return Err(Error::request(format!("{} is larger than the memory limit", data.name)));
    }
    Ok(data)
}

fn read_json(path: &Path, limits: &Limits) -> Result<Inputs, Error> {
    let Source { name, text } = read_data(path, limits)?;
    Inputs::from_json(&text, limits).map_err(|error| match error.kind() {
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

fn suggest_file_flag(args: &Eval, error: &Error) {
    if let Some(code) = args.code.as_deref()
        && error.kind() != ErrorKind::Limit
        && code.ends_with(".py")
    {
        render::report_help("the argument is the code itself; to run a file, use --file");
    }
}

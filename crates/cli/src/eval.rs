//! `noexec eval`.

use std::path::Path;

use noexec::{Error, ErrorKind, Limit, Options, Outcome, Request, Value, View};

use crate::args::Eval;
use crate::input::{self, Source};
use crate::world::World;
use crate::{Status, output, render, variables};

pub fn run(args: &Eval) -> Result<Status, Error> {
    let read = read_source(args).and_then(|source| {
        Ok((source, variables::read(&args.inputs, &args.settings.limits())?, read_options(args)?))
    });
    let (source, inputs, options) = read.map_err(|error| output::also_as_json(error, args.json))?;
    let response = Request::new(source.text.as_str(), options, inputs).run();
    let response = if args.inputs.tagged { response.tagged() } else { response };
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
        ("the inputs", args.inputs.file.as_deref()),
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
    let text = variables::read_data(path, &args.settings.limits())?.text.replace("\r\n", "\n");
    Ok(options.stdin(text))
}

fn suggest_file_flag(args: &Eval, error: &Error) {
    if let Some(code) = args.code.as_deref()
        && error.kind() != ErrorKind::Limit
        && code.ends_with(".py")
    {
        render::report_help("the argument is the code itself; to run a file, use --file");
    }
}

//! `noexec check`.

use std::path::Path;

use noexec::{Diagnostic, Error, Limit};
use serde::Serialize;

use crate::args::Check;
use crate::input::{self, Source};
use crate::{Status, output, render};

/// The gate's answer as JSON.
#[derive(Serialize)]
pub struct Verdict<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    ok: bool,
    warnings: &'a [Diagnostic],
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a Error>,
}

impl<'a> Verdict<'a> {
    pub fn new(file: Option<&'a str>, checked: Result<&'a [Diagnostic], &'a Error>) -> Self {
        Verdict { file, ok: checked.is_ok(), warnings: checked.unwrap_or_default(), error: checked.err() }
    }
}

/// Checks every file. An unreadable one decides the exit code, as the verdict is then incomplete.
pub fn run(args: &Check) -> Result<Status, Error> {
    let statuses = args.files.iter().map(|path| check_file(path, args)).collect::<Result<Vec<_>, _>>()?;
    let worst = statuses.into_iter().max_by_key(|&status| (status == Status::Usage, status));
    Ok(worst.unwrap_or(Status::Success))
}

fn check_file(path: &Path, args: &Check) -> Result<Status, Error> {
    let (source, checked) = match Source::read(path, args.settings.limits().get(Limit::Source)) {
        Ok(source) => {
            let checked = noexec::check(&source.text, &args.settings.options());
            (source, checked)
        }
        Err(error) => (Source { name: input::name(path), text: String::new() }, Err(error)),
    };
    match &checked {
        _ if args.json => output::print_json(&Verdict::new(Some(&source.name), checked.as_deref()))?,
        Ok(warnings) => {
            render::report_warnings(&source, warnings);
            output::print_line(&format!("{}: ok", source.name))?;
        }
        Err(error) => render::report_error(&source, error),
    }
    Ok(checked.as_ref().map_or_else(Status::of, |_| Status::Success))
}

//! Diagnostics for people, on standard error: the line, a caret and the hint.

use std::borrow::Cow;
use std::io::Write;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};
use noexec::{Diagnostic, Error, ErrorKind};

use crate::input::Source;
use crate::output::escape_controls;

/// Characters shown of a line before the place, of the place itself, and after it.
const MAX_BEFORE: usize = 60;
const MAX_MARKED: usize = 80;
const MAX_AFTER: usize = 60;

/// The text that a diagnostic's place is in.
pub struct Origin<'a> {
    pub name: Cow<'a, str>,
    pub text: Option<&'a str>,
    /// The number to show for the text's first line.
    pub first_line: usize,
}

impl<'a> From<&'a Source> for Origin<'a> {
    fn from(source: &'a Source) -> Self {
        Origin { name: source.name.as_str().into(), text: Some(&source.text), first_line: 1 }
    }
}

pub fn report_error(source: &Source, error: &Error) {
    report_error_in(&|_| source.into(), error);
}

pub fn report_warnings(source: &Source, warnings: &[Diagnostic]) {
    report_warnings_in(&|_| source.into(), warnings);
}

/// For a session, where each diagnostic may be in another cell.
pub fn report_error_in<'a>(origin: &dyn Fn(&Diagnostic) -> Origin<'a>, error: &Error) {
    let heading = error.exception().unwrap_or("error");
    for (index, diagnostic) in error.diagnostics().iter().enumerate() {
        let source = &origin(diagnostic);
        match error.kind() {
            ErrorKind::Request => report_failure(error),
            ErrorKind::Runtime if index == 0 => report(source, diagnostic, Level::ERROR, heading),
            // After an exception come its callers.
            ErrorKind::Runtime => report(source, diagnostic, Level::NOTE, "note"),
            ErrorKind::Syntax if diagnostic.code() == "syntax" => {
                report(source, diagnostic, Level::ERROR, heading)
            }
            _ => report(source, diagnostic, Level::ERROR, &format!("{heading}[{}]", diagnostic.code())),
        }
    }
}

pub fn report_warnings_in<'a>(origin: &dyn Fn(&Diagnostic) -> Origin<'a>, warnings: &[Diagnostic]) {
    for warning in warnings {
        report(&origin(warning), warning, Level::WARNING, &format!("warning[{}]", warning.code()));
    }
}

/// Reports an error that has no place in any source.
pub fn report_failure(error: &Error) {
    emit(Group::with_title(Level::ERROR.primary_title(escape_controls(error.message()))));
}

pub fn report_help(help: &str) {
    emit(Group::with_title(Level::HELP.primary_title(help)));
}

fn emit(group: Group<'_>) {
    // Excerpts are already short; the renderer must not cut them again.
    let text = Renderer::styled().term_width(usize::from(u16::MAX)).render(&[group]);
    // anstream drops the colour unless this is a terminal that wants it. A failure here has nowhere to go.
    let _ = writeln!(anstream::stderr(), "{text}");
}

/// The place goes in the title, as the renderer would count the column in the cut and escaped excerpt.
fn report(source: &Origin<'_>, diagnostic: &Diagnostic, level: Level<'_>, heading: &str) {
    let shown = |line: u32| source.first_line + line.saturating_sub(1) as usize;
    let place =
        diagnostic.start().map(|(line, column)| format!(":{}:{column}", shown(line))).unwrap_or_default();
    let heading = format!("{}{place}: {heading}", escape_controls(&source.name));
    let title = level.with_name(heading).primary_title(escape_controls(diagnostic.message()));
    let excerpt = source
        .text
        .zip(diagnostic.start().zip(diagnostic.end()))
        .map(|(text, (start, end))| excerpt(text, start, end).line_start(shown(start.0)));
    let hint = diagnostic.hint().map(|hint| Level::HELP.with_name("hint").message(escape_controls(hint)));
    emit(title.elements(excerpt).elements(hint));
}

/// The first line of a place, cut to a readable length, with the place marked.
fn excerpt(text: &str, start: (u32, u32), end: (u32, u32)) -> Snippet<'static, Annotation<'static>> {
    let line = nth_line(text, start.0);
    let (before, rest) = split_after(line, start.1.saturating_sub(1) as usize);
    let width = if end.0 == start.0 { end.1.saturating_sub(start.1) as usize } else { usize::MAX };
    let (marked, after) = split_after(rest, width.min(MAX_MARKED));
    let (head, before) = split_after(before, before.chars().count().saturating_sub(MAX_BEFORE));
    let (after, tail) = split_after(after, if width > MAX_MARKED { 0 } else { MAX_AFTER });

    let ellipsis = |left_out: &str| if left_out.is_empty() { "" } else { "..." };
    let before = format!("{}{}", ellipsis(head), escape_controls(before));
    let marked = escape_controls(marked);
    let span = before.len()..before.len() + marked.len();
    let shown = format!("{before}{marked}{}{}", escape_controls(after), ellipsis(tail));
    Snippet::source(shown).annotation(AnnotationKind::Primary.span(span))
}

/// Counts lines as positions do: from 1, each ended by LF, CRLF or CR, and with no BOM.
fn nth_line(text: &str, number: u32) -> &str {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let mut lines = text.lines().flat_map(|line| line.split('\r'));
    lines.nth(number.saturating_sub(1) as usize).unwrap_or_default()
}

fn split_after(text: &str, chars: usize) -> (&str, &str) {
    text.split_at(text.char_indices().nth(chars).map_or(text.len(), |(at, _)| at))
}

//! Errors and warnings, as hosts and models read them.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::limits::Limit;
use crate::span::{Cell, Position, Span, positions};

/// Diagnostics kept for one source.
pub(crate) const MAX_DIAGNOSTICS: usize = 50;
/// Characters kept of a message or a hint.
pub(crate) const MAX_MESSAGE_CHARS: usize = 2000;

const SMALLER_RESULT: &str =
    "the result is too large to return; return less, such as a count, a sum or a slice";

/// Why there is no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text is not Python.
    Syntax,
    /// The text is Python that the profile does not admit.
    Rejected,
    /// The program raised an exception, as it would in CPython.
    Runtime,
    /// A budget ran out, or the host cancelled the run.
    Limit,
    /// The host's request was malformed.
    Request,
}

impl ErrorKind {
    /// The `kind` field of a response.
    pub fn name(self) -> &'static str {
        match self {
            ErrorKind::Syntax => "syntax",
            ErrorKind::Rejected => "rejected",
            ErrorKind::Runtime => "runtime",
            ErrorKind::Limit => "limit",
            ErrorKind::Request => "request",
        }
    }
}

/// A diagnostic whose place is still a byte range.
#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub code: &'static str,
    pub message: String,
    pub hint: Option<String>,
    pub span: Option<Span>,
    pub module: Option<String>,
    /// In a session, the source that `span` is in.
    pub cell: Option<Arc<Cell>>,
}

impl Finding {
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Finding { code, message: message.into(), hint: None, span: None, module: None, cell: None }
    }

    /// The finding for a budget of `value` that ran out.
    pub fn over(limit: Limit, value: u64) -> Self {
        let (unit, hint) = match limit {
            Limit::Source => ("bytes", "send a shorter program"),
            Limit::Fuel => ("units of work", "use smaller numbers or fewer steps"),
            Limit::Memory => ("bytes", "build smaller values"),
            Limit::Output => ("bytes", "print less, or return a smaller result"),
            Limit::IntDigits => ("digits", "use smaller numbers"),
            Limit::CallDepth => ("calls", "use a loop instead of recursion"),
            Limit::HostCalls => ("calls", "call the provided functions fewer times"),
        };
        Finding::new(limit.name(), format!("{limit} limit exceeded ({value} {unit})")).hint(hint)
    }

    /// The same, for a budget that ran out while the answer was copied out.
    pub fn over_in_answer(limit: Limit, value: u64) -> Self {
        let finding = Finding::over(limit, value);
        Finding { message: finding.message + " while returning the result", ..finding }.hint(SMALLER_RESULT)
    }

    /// The same, for one that ran out before the program began.
    pub fn over_in_inputs(limit: Limit, value: u64) -> Self {
        let finding = Finding::over(limit, value);
        let hint = "the code is not at fault; the host must pass less, or raise the limit";
        Finding { message: finding.message + " while loading the program and its inputs", ..finding }
            .hint(hint)
    }

    /// The finding for an answer whose text fits the output limit, and whose objects do not.
    pub fn too_heavy(bytes: u64) -> Self {
        let message =
            format!("output limit exceeded: the host's copy of the result would take over {bytes} bytes");
        Finding::new(Limit::Output.name(), message).hint(SMALLER_RESULT)
    }

    pub fn timed_out() -> Self {
        Finding::new("timeout", "the run timed out").hint("do less in one run")
    }

    pub fn at(mut self, span: Span) -> Self {
        self.span = Some(span);
        self
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }
}

/// Gives findings their lines and columns, and caps their number and size.
pub(crate) fn locate(source: &str, mut findings: Vec<Finding>) -> Vec<Diagnostic> {
    if findings.is_empty() {
        return Vec::new();
    }
    findings.truncate(MAX_DIAGNOSTICS);
    let spans = findings.iter().filter(|finding| finding.cell.is_none()).filter_map(|finding| finding.span);
    let offsets: Vec<u32> = spans.flat_map(|span| [span.start, span.end]).collect();
    let mut places = positions(source, &offsets).into_iter();
    let diagnostic = |finding: Finding| Diagnostic {
        code: finding.code,
        message: shortened(finding.message),
        hint: finding.hint.map(shortened),
        module: finding.module.map(shortened),
        range: finding.span.and_then(|span| match &finding.cell {
            Some(cell) => {
                positions(&cell.source, &[span.start, span.end]).as_array().map(|&[from, to]| (from, to))
            }
            None => places.next().zip(places.next()),
        }),
        cell: finding.cell.map(|cell| cell.number),
        is_in_earlier_cell: false,
    };
    findings.into_iter().map(diagnostic).collect()
}

fn shortened(text: String) -> String {
    match text.char_indices().nth(MAX_MESSAGE_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

/// One thing to fix, or one warning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    code: &'static str,
    message: String,
    hint: Option<String>,
    module: Option<String>,
    range: Option<(Position, Position)>,
    cell: Option<u32>,
    is_in_earlier_cell: bool,
}

impl Diagnostic {
    /// A stable identifier, such as `import` or `fuel`.
    pub fn code(&self) -> &str {
        self.code
    }

    /// What is wrong. The wording may change between releases.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to write instead.
    pub fn hint(&self) -> Option<&str> {
        self.hint.as_deref()
    }

    /// For `unsupported-module`, the module that the program needs, such as `numpy`.
    pub fn module(&self) -> Option<&str> {
        self.module.as_deref()
    }

    /// In a [`Session`](crate::Session), the cell whose text the line and column are in. The first is 1, and
    /// refused ones count.
    pub fn cell(&self) -> Option<u32> {
        self.cell
    }

    pub(crate) fn note_running_cell(&mut self, number: u32) {
        self.is_in_earlier_cell = *self.cell.get_or_insert(number) != number;
    }

    /// The line and column of the first character: 1-based, in characters of the text as sent.
    pub fn start(&self) -> Option<(u32, u32)> {
        self.range.map(|(start, _)| (start.line, start.column))
    }

    /// The line and column just past the last character.
    pub fn end(&self) -> Option<(u32, u32)> {
        self.range.map(|(_, end)| (end.line, end.column))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        if let Some((line, column)) = self.start() {
            let earlier = self.cell.filter(|_| self.is_in_earlier_cell);
            let cell = earlier.map(|number| format!("cell {number}, ")).unwrap_or_default();
            write!(f, " ({cell}line {line}, column {column})")?;
        }
        match &self.hint {
            Some(hint) => write!(f, "\n  hint: {hint}"),
            None => Ok(()),
        }
    }
}

impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (line, column) = self.start().unzip();
        let (end_line, end_column) = self.end().unzip();
        let optional = usize::from(self.module.is_some()) + usize::from(self.cell.is_some());
        let mut fields = serializer.serialize_struct("Diagnostic", 7 + optional)?;
        fields.serialize_field("code", self.code)?;
        fields.serialize_field("message", &self.message)?;
        fields.serialize_field("hint", &self.hint)?;
        fields.serialize_field("line", &line)?;
        fields.serialize_field("column", &column)?;
        fields.serialize_field("end_line", &end_line)?;
        fields.serialize_field("end_column", &end_column)?;
        if let Some(module) = &self.module {
            fields.serialize_field("module", module)?;
        }
        if let Some(cell) = &self.cell {
            fields.serialize_field("cell", cell)?;
        }
        fields.end()
    }
}

/// A refusal or a failure. Its `Display` form is fit to hand back to a model.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Error {
    kind: ErrorKind,
    exception: Option<Cow<'static, str>>,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, source: &str, findings: Vec<Finding>) -> Self {
        let exception = (kind == ErrorKind::Syntax).then_some("SyntaxError".into());
        Error { kind, exception, diagnostics: locate(source, findings) }
    }

    pub(crate) fn raised(
        exception: impl Into<Cow<'static, str>>,
        source: &str,
        findings: Vec<Finding>,
    ) -> Self {
        Error { exception: Some(exception.into()), ..Error::new(ErrorKind::Runtime, source, findings) }
    }

    /// An error of kind `request`, for a host that finds a request malformed before it reaches the library.
    pub fn request(message: impl Into<String>) -> Self {
        Error::new(ErrorKind::Request, "", vec![Finding::new("request", message)])
    }

    /// Which stage refused or failed.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The class of Python exception, for `runtime` and `syntax` errors.
    pub fn exception(&self) -> Option<&str> {
        self.exception.as_deref()
    }

    /// The first diagnostic's message. For a `runtime` error this is CPython's `str(exception)`.
    pub fn message(&self) -> &str {
        self.diagnostics.first().map_or("", Diagnostic::message)
    }

    /// Every violation in source order, or an exception followed by its callers. Never empty.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(exception) = &self.exception {
            write!(f, "{exception}{}", if self.message().is_empty() { "" } else { ": " })?;
        }
        for (index, diagnostic) in self.diagnostics.iter().enumerate() {
            write!(f, "{}{diagnostic}", if index == 0 { "" } else { "\n" })?;
        }
        Ok(())
    }
}

impl Serialize for Error {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Error", 4)?;
        fields.serialize_field("kind", self.kind.name())?;
        fields.serialize_field("type", &self.exception)?;
        fields.serialize_field("message", self.message())?;
        fields.serialize_field("diagnostics", &self.diagnostics)?;
        fields.end()
    }
}

//! What to run, and what came of it.

use std::ffi::OsString;
use std::io::Read;

use crate::Cap;

/// Takes output as it comes. It may block without holding up the caps.
pub(crate) type Sink<'a> = Box<dyn FnMut(Stream, &[u8]) + Send + 'a>;

/// One run.
pub struct Job<'a> {
    pub(crate) program: Program<'a>,
    pub(crate) stdin: Option<Box<dyn Read + Send>>,
    pub(crate) sink: Option<Sink<'a>>,
}

pub(crate) enum Program<'a> {
    Command(&'a [OsString]),
    Python(&'a str),
    Shell(&'a str),
}

impl Program<'_> {
    /// The bytes of its script.
    pub fn len(&self) -> usize {
        if let Program::Python(text) | Program::Shell(text) = self { text.len() } else { 0 }
    }
}

/// Standard output or error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Stream {
    Stdout,
    Stderr,
}

impl<'a> Job<'a> {
    /// A program, which is looked for on the jail's `PATH`, and its arguments.
    pub fn command(words: &'a [OsString]) -> Self {
        Job { program: Program::Command(words), stdin: None, sink: None }
    }

    /// A script for the policy's Python.
    pub fn python(code: &'a str) -> Self {
        Job { program: Program::Python(code), stdin: None, sink: None }
    }

    /// A script for bash, or for `sh` where there is none.
    pub fn shell(script: &'a str) -> Self {
        Job { program: Program::Shell(script), stdin: None, sink: None }
    }

    /// Its standard input, which is otherwise empty. A thread copies it through a pipe.
    #[must_use]
    pub fn stdin(self, reader: impl Read + Send + 'static) -> Self {
        Job { stdin: Some(Box::new(reader)), ..self }
    }

    /// Hands the output over as it comes, in place of keeping it for the report.
    #[must_use]
    pub fn on_output(self, sink: impl FnMut(Stream, &[u8]) + Send + 'a) -> Self {
        Job { sink: Some(Box::new(sink)), ..self }
    }
}

/// How a run ended.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Report {
    /// As a shell gives it: 128 plus the number, for a signal. It is never 0 if there is a `limit`.
    pub exit_code: i32,
    /// Bytes that are not UTF-8 become U+FFFD.
    pub stdout: String,
    /// Likewise.
    pub stderr: String,
    /// The cap that ended the run.
    pub limit: Option<Cap>,
    /// What the proxy refused, each as [`Destination`](crate::Destination) would allow it. At most 100 are listed.
    pub denied: Vec<String>,
}

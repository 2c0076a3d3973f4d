//! Standard output. A pipe or a file gets text as it is; a terminal never gets a raw control character.

use std::borrow::Cow;
use std::io::{self, BufWriter, IsTerminal, Write};

use noexec::Error;
use serde::Serialize;
use serde_json::ser::Formatter;

pub fn print_text(text: &str) -> Result<(), Error> {
    settle(write_text(io::stdout().lock(), text))
}

/// What a program wrote to `sys.stderr`. A failure here has nowhere to go.
pub fn print_stderr(text: &str) {
    let _ = write_text(io::stderr().lock(), text);
}

fn write_text(mut out: impl Write + IsTerminal, text: &str) -> io::Result<()> {
    let text = if out.is_terminal() { escape_controls(text) } else { text.into() };
    out.write_all(text.as_bytes()).and_then(|()| out.flush())
}

pub fn print_line(line: &str) -> Result<(), Error> {
    print_text(&format!("{line}\n"))
}

/// With `--json`, a failure to start is printed as a response too.
pub fn also_as_json(error: Error, is_json: bool) -> Error {
    let response = || noexec::Response::from(noexec::Outcome::from(error.clone()));
    is_json.then(|| print_json(&response()).err()).flatten().unwrap_or(error)
}

pub fn print_json(value: &impl Serialize) -> Result<(), Error> {
    let mut out = BufWriter::new(io::stdout().lock());
    settle(write_json_line(&mut out, value, io::stdout().is_terminal()).and_then(|()| out.flush()))
}

pub fn write_json_line(mut out: impl Write, value: &impl Serialize, to_terminal: bool) -> io::Result<()> {
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut out, JsonFormatter { to_terminal }))?;
    out.write_all(b"\n")
}

/// A reader that left early has all it wanted, so a closed pipe is no failure.
pub fn settle(written: io::Result<()>) -> Result<(), Error> {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::request(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Whether nobody can read standard output any more, as when the parent process was killed.
#[cfg(unix)]
pub fn reader_is_gone() -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    let stdout = io::stdout();
    let mut watched = [PollFd::new(&stdout, PollFlags::empty())];
    poll(&mut watched, Some(&Timespec::default())).is_ok()
        && watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
}

/// Here only the next write can tell.
#[cfg(not(unix))]
pub fn reader_is_gone() -> bool {
    false
}

/// Spells as Python does the characters that could drive a terminal, or reorder what it shows.
pub fn escape_controls(text: &str) -> Cow<'_, str> {
    if !text.contains(is_control) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            _ if !is_control(c) => escaped.push(c),
            '\r' => escaped.push_str("\\r"),
            ..='\u{ff}' => escaped.push_str(&format!("\\x{:02x}", u32::from(c))),
            _ => escaped.push_str(&format!("\\u{:04x}", u32::from(c))),
        }
    }
    escaped.into()
}

fn is_control(c: char) -> bool {
    (c.is_control() && c != '\n' && c != '\t')
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// JSON escapes only the controls below a space. For a terminal, this escapes the rest too.
struct JsonFormatter {
    to_terminal: bool,
}

impl Formatter for JsonFormatter {
    fn write_string_fragment<W: ?Sized + Write>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        if !self.to_terminal {
            return out.write_all(fragment.as_bytes());
        }
        fragment.chars().try_for_each(|c| {
            if is_control(c) { write!(out, "\\u{:04x}", u32::from(c)) } else { write!(out, "{c}") }
        })
    }

    fn write_raw_fragment<W: ?Sized + Write>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        self.write_string_fragment(out, fragment)
    }
}

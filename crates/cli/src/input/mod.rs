//! Files and standard input, however they were saved, and never more of them than is needed.

mod decode;
mod lines;

use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::path::Path;

use noexec::Error;

use decode::Decoded;
pub use lines::{Line, Lines};

/// The longest request.
pub const MAX_JSON_BYTES: u64 = 16 << 20;

/// A text, with the name that messages call it by.
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    /// Reads a text. Of one over `most` bytes only the start is kept, itself too long, for the caller to refuse.
    pub fn read(path: &Path, most: u64) -> Result<Source, Error> {
        let name = name(path);
        let mut bytes = Vec::new();
        Decoded::new(Input::open(path)?)
            .and_then(|text| text.take(most.saturating_add(1)).read_to_end(&mut bytes))
            .map_err(|error| unreadable(path, &error))?;
        let text = match String::from_utf8(bytes) {
            Ok(text) => text,
            Err(error) if error.as_bytes().len() as u64 > most => {
                String::from_utf8_lossy(error.as_bytes()).into()
            }
            Err(error) => {
                let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
                let line = valid.split(|&byte| byte == b'\n').count();
                return Err(Error::request(format!("cannot read {name}: {}", not_text(line as u64))));
            }
        };
        Ok(Source { name, text })
    }
}

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn name(path: &Path) -> String {
    if is_stdin(path) { "<stdin>".into() } else { path.display().to_string() }
}

/// An open file, or standard input.
pub enum Input {
    File(File),
    Stdin,
}

impl Input {
    pub fn open(path: &Path) -> Result<Input, Error> {
        if is_stdin(path) {
            return Ok(Input::Stdin);
        }
        File::open(path).map(Input::File).map_err(|error| unreadable(path, &error))
    }

    /// The length in bytes, if this is a regular file.
    pub fn size(&self) -> Option<u64> {
        let metadata = match self {
            Input::File(file) => file.metadata(),
            Input::Stdin => stdin_as_file().and_then(|file| file.metadata()),
        };
        metadata.ok().filter(Metadata::is_file).map(|metadata| metadata.len())
    }

    pub fn file(&self) -> Option<&File> {
        if let Input::File(file) = self { Some(file) } else { None }
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Input::File(file) => file.read(buffer),
            Input::Stdin => io::stdin().read(buffer),
        }
    }
}

pub fn unreadable(path: &Path, error: &io::Error) -> Error {
    Error::request(format!("cannot read {}: {error}", name(path)))
}

fn not_text(line: u64) -> String {
    format!("line {line} is not valid UTF-8 or UTF-16; save it as UTF-8")
}

#[cfg(unix)]
fn stdin_as_file() -> io::Result<File> {
    std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned().map(File::from)
}

#[cfg(windows)]
fn stdin_as_file() -> io::Result<File> {
    std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned().map(File::from)
}

//! Reads inputs from a [tape](crate::tape). A large one comes in pieces, so neither side ever holds all of its text.

use std::mem;

use noexec::{BigInt, Container, Error, Inputs, Limits, ValueBuilder, View};
use wasm_bindgen::prelude::wasm_bindgen;

/// The inputs so far.
#[wasm_bindgen]
#[derive(Default)]
pub struct Reader {
    inputs: Inputs,
    builder: ValueBuilder,
    error: Option<Error>,
}

#[wasm_bindgen]
impl Reader {
    /// A reader at the start of a tape.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Reader {
        Reader::default()
    }

    /// Reads whole lines.
    pub fn lines(&mut self, tape: &str) {
        if self.error.is_none() {
            self.error = tape.lines().try_for_each(|line| self.line(line)).err();
        }
    }

    /// Takes a long str in place of its line.
    pub fn text(&mut self, text: &str) {
        self.builder.push(View::Str(text));
    }

    /// Takes long bytes in place of their line.
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.builder.push(View::Bytes(bytes));
    }
}

impl Reader {
    /// Reads the rest of the tape, and frees it before the run needs memory.
    pub(crate) fn finish(mut self, tape: String, limits: &Limits) -> Result<Inputs, Error> {
        if let Some(json) = tape.strip_prefix('J') {
            return Inputs::from_json(json, limits);
        }
        self.lines(&tape);
        self.error.map_or(Ok(self.inputs), Err)
    }

    fn line(&mut self, line: &str) -> Result<(), Error> {
        let unreadable = || Error::request("the inputs could not be read");
        if line.starts_with('$') && !cfg!(feature = "full") {
            return Err(Error::request("this build of noexec leaves out tagged values"));
        }
        let Some(name) = line.strip_prefix('=') else {
            return read_line(&mut self.builder, line).ok_or_else(unreadable);
        };
        self.inputs.insert(unquote(name).ok_or_else(unreadable)?, mem::take(&mut self.builder).finish()?);
        Ok(())
    }
}

fn read_line(builder: &mut ValueBuilder, line: &str) -> Option<()> {
    match line.split_at_checked(1)? {
        ("N", _) => builder.push(View::None),
        ("T", _) => builder.push(View::Bool(true)),
        ("F", _) => builder.push(View::Bool(false)),
        ("i", hex) => match i64::from_str_radix(hex, 16) {
            Ok(int) => builder.push(View::Int(int)),
            Err(_) => builder.push(View::BigInt(&BigInt::parse_bytes(hex.as_bytes(), 16)?)),
        },
        ("f", float) => builder.push(View::Float(float.parse().ok()?)),
        ("c", parts) => {
            let (real, imag) = parts.split_once(' ')?;
            builder.push(View::Complex(real.parse().ok()?, imag.parse().ok()?))
        }
        ("\"", _) => builder.push(View::Str(&unquote(line)?)),
        ("b", hex) => builder.push(View::Bytes(&unhex(hex)?)),
        ("$", pair) if cfg!(feature = "full") => {
            let (tag, text): (String, String) = serde_json::from_str(pair).ok()?;
            builder.push_tagged(&tag, &text)
        }
        ("[", _) => builder.open(Container::List),
        ("(", _) => builder.open(Container::Tuple),
        ("<", _) => builder.open(Container::Set),
        ("{", _) => builder.open(Container::Dict),
        (")", _) => builder.close(),
        _ => return None,
    };
    Some(())
}

fn unquote(json: &str) -> Option<String> {
    serde_json::from_str(json).ok()
}

fn unhex(hex: &str) -> Option<Vec<u8>> {
    (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(hex.get(at..at + 2)?, 16).ok()).collect()
}

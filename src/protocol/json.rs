//! JSON one level at a time. serde_json checks a `RawValue` without recursion and leaves its numbers as text.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::error::Error;

/// How a mistake starts, and what to say about it.
const MISTAKES: &[(&[&str], &str)] = &[
    (&["NaN", "Infinity"], "JSON has no NaN or Infinity, but 1e999 reads as infinity"),
    (&["True", "False", "None"], "write true, false and null"),
    (&["'"], "strings need double quotes"),
    (&["//", "/*", "#"], "JSON has no comments"),
    (&["```"], "remove the Markdown fence"),
];

/// What a well-formed JSON text holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum JsonType {
    Null,
    Bool,
    Number,
    String,
    Array,
    Object,
}

impl JsonType {
    pub fn of(json: &RawValue) -> JsonType {
        match json.get().as_bytes().first() {
            Some(b'n') => JsonType::Null,
            Some(b't' | b'f') => JsonType::Bool,
            Some(b'"') => JsonType::String,
            Some(b'[') => JsonType::Array,
            Some(b'{') => JsonType::Object,
            _ => JsonType::Number,
        }
    }

    /// The text of `json` if it has this type, else an error that calls it `what`.
    pub fn require<'a>(self, what: &str, json: &'a RawValue) -> Result<&'a str, Error> {
        match JsonType::of(json) {
            found if found == self => Ok(json.get()),
            found => Err(Error::request(format!("{what} must be {self}, not {found}"))),
        }
    }
}

impl fmt::Display for JsonType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            JsonType::Null => "null",
            JsonType::Bool => "a boolean",
            JsonType::Number => "a number",
            JsonType::String => "a string",
            JsonType::Array => "an array",
            JsonType::Object => "an object",
        })
    }
}

/// The one value in `json`.
pub(super) fn well_formed(json: &str) -> Result<&RawValue, Error> {
    serde_json::from_str(json).map_err(|error| invalid(json, &error))
}

/// Visits an object's members in order, up to the first error. Keys are passed in their quotes.
pub(super) fn each_member<'a>(
    object: &'a str,
    visit: impl FnMut(&'a str, &'a RawValue) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut stopped = None;
    let mut parser = serde_json::Deserializer::from_str(object);
    let parsed = parser.deserialize_map(Members { visit, stopped: &mut stopped }).and_then(|()| parser.end());
    stopped.map_or_else(|| parsed.map_err(|error| invalid(object, &error)), Err)
}

/// The contents of a well-formed string. If it holds a lone surrogate, the error is the text before that.
pub(super) fn unquote(quoted: &str) -> Result<Cow<'_, str>, String> {
    let inside = &quoted[1..quoted.len() - 1];
    if !inside.contains('\\') {
        return Ok(Cow::Borrowed(inside));
    }
    // Asked for bytes, serde_json encodes a lone surrogate as if it were a character, which shows its place.
    serde_json::Deserializer::from_str(quoted)
        .deserialize_bytes(Contents)
        .unwrap_or_else(|_| Err(String::new()))
}

fn invalid(json: &str, error: &serde_json::Error) -> Error {
    let advice = advice(json, error).map(|advice| format!("; {advice}")).unwrap_or_default();
    Error::request(format!("invalid JSON: {error}{advice}"))
}

/// Names the usual causes, for which serde_json says only what it expected.
fn advice(json: &str, error: &serde_json::Error) -> Option<&'static str> {
    if error.is_eof() {
        return None;
    }
    let line_start: usize = json.split_inclusive('\n').take(error.line().checked_sub(1)?).map(str::len).sum();
    let (before, rest) = json.split_at_checked(line_start + error.column().checked_sub(1)?)?;
    if rest.starts_with([']', '}']) && before.trim_end().ends_with(',') {
        return Some("remove the last comma");
    }
    if rest.starts_with('{') && before.ends_with("}\r") {
        return Some("lines must end in LF or CRLF, not in CR alone");
    }
    let is_at = |starts: &[&str]| starts.iter().any(|start| rest.starts_with(start));
    MISTAKES.iter().find_map(|&(starts, advice)| is_at(starts).then_some(advice))
}

struct Members<'s, F> {
    visit: F,
    stopped: &'s mut Option<Error>,
}

impl<'a, F: FnMut(&'a str, &'a RawValue) -> Result<(), Error>> Visitor<'a> for Members<'_, F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut members: A) -> Result<(), A::Error> {
        while self.stopped.is_none()
            && let Some((key, value)) = members.next_entry::<&RawValue, &RawValue>()?
        {
            *self.stopped = (self.visit)(key.get(), value).err();
        }
        Ok(())
    }
}

struct Contents;

impl Visitor<'_> for Contents {
    type Value = Result<Cow<'static, str>, String>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self::Value, E> {
        let before_surrogate = |_| bytes.utf8_chunks().take(1).map(|chunk| chunk.valid()).collect();
        Ok(str::from_utf8(bytes).map(|text| Cow::Owned(text.to_owned())).map_err(before_surrogate))
    }
}

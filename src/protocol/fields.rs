//! The fields of a request, read so that one bad field neither hides the id nor passes unnoticed.

use std::borrow::Cow;

use serde_json::value::RawValue;

use super::json::{JsonType, each_member, unquote, well_formed};
use crate::error::{Error, ErrorKind, Finding};
use crate::limits::{Limit, Limits};
use crate::options::{Options, Reading};
use crate::span::Span;

/// Each field's JSON text, if it was given.
#[derive(Default)]
pub(super) struct Fields<'a> {
    id: Option<&'a RawValue>,
    code: Option<&'a RawValue>,
    profile: Option<&'a RawValue>,
    entry: Option<&'a RawValue>,
    inputs: Option<&'a RawValue>,
    limits: Option<&'a RawValue>,
    markdown: Option<&'a RawValue>,
    timeout: Option<&'a RawValue>,
    stdin: Option<&'a RawValue>,
    now: Option<&'a RawValue>,
    seed: Option<&'a RawValue>,
    modules: Option<&'a RawValue>,
    names: Option<&'a RawValue>,
    fields: Option<&'a RawValue>,
    read: Option<&'a RawValue>,
    json: Option<&'a RawValue>,
    tagged: Option<&'a RawValue>,
}

impl<'a> Fields<'a> {
    /// Reads on past a bad field, as the id may follow it.
    pub fn read(&mut self, json: &'a str) -> Result<(), Error> {
        let json = json.strip_prefix('\u{feff}').unwrap_or(json);
        if !json.trim_ascii_start().starts_with('{') {
            JsonType::Object.require("a request", well_formed(json)?)?;
        }
        let mut first_error = None;
        each_member(json, |key, value| {
            let name = unquote(key).unwrap_or(Cow::Borrowed(key));
            let describe = match self.slot(&name) {
                Some(slot @ None) => {
                    *slot = Some(value);
                    return Ok(());
                }
                Some(Some(_)) => repeated_field,
                None => unknown_field,
            };
            first_error.get_or_insert_with(|| describe(&name));
            Ok(())
        })?;
        first_error.map_or(Ok(()), Err)
    }

    fn slot(&mut self, name: &str) -> Option<&mut Option<&'a RawValue>> {
        Some(match name {
            "id" => &mut self.id,
            "code" => &mut self.code,
            "profile" => &mut self.profile,
            "entry" => &mut self.entry,
            "inputs" => &mut self.inputs,
            "limits" => &mut self.limits,
            "markdown" => &mut self.markdown,
            "timeout" => &mut self.timeout,
            "stdin" => &mut self.stdin,
            "now" => &mut self.now,
            "seed" => &mut self.seed,
            "modules" => &mut self.modules,
            "names" => &mut self.names,
            "fields" => &mut self.fields,
            "read" => &mut self.read,
            "json" => &mut self.json,
            "tagged" => &mut self.tagged,
            _ => return None,
        })
    }

    /// The id as it was written, less any line break between its tokens, which would split the response.
    pub fn id(&self) -> Option<Box<RawValue>> {
        let id = present(self.id)?;
        if id.get().contains(['\n', '\r']) {
            return RawValue::from_string(id.get().replace(['\n', '\r'], "")).ok();
        }
        Some(id.to_owned())
    }

    pub fn code(&self) -> Result<String, Error> {
        let code = present(self.code).ok_or_else(|| Error::request("a request needs a `code` field"))?;
        unquote(JsonType::String.require("`code`", code)?).map(Cow::into_owned).map_err(lone_surrogate)
    }

    pub fn inputs(&self) -> Result<Option<&'a str>, Error> {
        present(self.inputs).map(|inputs| JsonType::Object.require("`inputs`", inputs)).transpose()
    }

    pub fn is_tagged(&self) -> Result<bool, Error> {
        Ok(flag("`tagged`", self.tagged)?.unwrap_or(false))
    }

    pub fn options(&self, mut options: Options) -> Result<Options, Error> {
        if let Some(profile) = present(self.profile) {
            options.profile = text("`profile`", profile)?.parse()?;
        }
        if let Some(entry) = present(self.entry) {
            options.entry = Some(text("`entry`", entry)?.into_owned());
        }
        options.markdown = flag("`markdown`", self.markdown)?.unwrap_or(options.markdown);
        if let Some(limits) = present(self.limits) {
            options.limits = read_limits(limits, options.limits)?;
        }
        if let Some(timeout) = present(self.timeout) {
            options = options.timeout(JsonType::Number.require("`timeout`", timeout)?.parse().unwrap_or(0.0));
        }
        if let Some(stdin) = present(self.stdin) {
            options = options.stdin(text("`stdin`", stdin)?);
        }
        if let Some(now) = present(self.now) {
            options = options.now(text("`now`", now)?);
        }
        if let Some(seed) = present(self.seed) {
            let out_of_range =
                || Error::request("`seed` must be a whole number that fits 64 bits with a sign");
            options = options.seed(whole_number(seed.get()).ok_or_else(out_of_range)?);
        }
        if let Some(modules) = present(self.modules) {
            options.modules = Some(texts("`modules`", modules)?);
        }
        if let Some(names) = present(self.names) {
            options = options.names(texts("`names`", names)?);
        }
        options.fields = flag("`fields`", self.fields)?.unwrap_or(options.fields);
        options.json = flag("`json`", self.json)?.unwrap_or(options.json);
        if let Some(read) = present(self.read) {
            options.reading = match &*text("`read`", read)? {
                "code" => Reading::Code,
                "literal" => Reading::Literal,
                "calls" => Reading::Calls,
                _ => return Err(Error::request("`read` must be code, literal or calls")),
            };
        }
        Ok(options)
    }
}

/// Null means absent.
fn present(field: Option<&RawValue>) -> Option<&RawValue> {
    field.filter(|json| JsonType::of(json) != JsonType::Null)
}

fn flag(what: &str, field: Option<&RawValue>) -> Result<Option<bool>, Error> {
    present(field).map(|json| Ok(JsonType::Bool.require(what, json)? == "true")).transpose()
}

fn text<'a>(what: &str, json: &'a RawValue) -> Result<Cow<'a, str>, Error> {
    unquote(JsonType::String.require(what, json)?)
        .map_err(|_| Error::request(format!("{what} holds a lone surrogate")))
}

fn texts(what: &str, json: &RawValue) -> Result<Vec<String>, Error> {
    serde_json::from_str(JsonType::Array.require(what, json)?)
        .map_err(|_| Error::request(format!("{what} must hold only strings")))
}

fn read_limits(json: &RawValue, mut limits: Limits) -> Result<Limits, Error> {
    let mut seen = Vec::new();
    each_member(JsonType::Object.require("`limits`", json)?, |key, value| {
        let limit: Limit = unquote(key).unwrap_or(Cow::Borrowed(key)).parse()?;
        if seen.contains(&limit) {
            return Err(Error::request(format!("limit `{limit}` is given twice")));
        }
        seen.push(limit);
        if let Some(value) = present(Some(value)) {
            let out_of_range =
                || Error::request(format!("limit `{limit}` must be a whole number from 0 to {}", u64::MAX));
            limits = limits.with(limit, whole_number(value.get()).ok_or_else(out_of_range)?);
        }
        Ok(())
    })?;
    Ok(limits)
}

/// Takes `1e6` and `1000000.0` too, which is how Python writes a round number.
fn whole_number<T: TryFrom<i128>>(json: &str) -> Option<T> {
    let round = || json.parse().ok().filter(|float: &f64| float.fract() == 0.0).map(|float| float as i128);
    json.parse().ok().or_else(round)?.try_into().ok()
}

fn repeated_field(name: &str) -> Error {
    Error::request(format!("field `{name}` is given twice"))
}

fn unknown_field(name: &str) -> Error {
    Error::request(format!(
        "unknown field {name:?}; the fields are id, code, profile, entry, inputs, limits, markdown, timeout, \
         stdin, now, seed, modules, names, fields, read, json and tagged"
    ))
}

/// The error for a source that goes on, after `before`, with half of a UTF-16 pair.
fn lone_surrogate(mut before: String) -> Error {
    let start = u32::try_from(before.len()).unwrap_or(u32::MAX);
    before.push('?');
    let finding = Finding::new("surrogate", "the source holds a lone surrogate, which is not a character")
        .at(Span { start, end: start.saturating_add(1) })
        .hint("remove it, or write the whole character");
    Error::new(ErrorKind::Syntax, &before, vec![finding])
}

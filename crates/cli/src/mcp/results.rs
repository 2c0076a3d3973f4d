//! The result of a call: words for the model, and the same as data for the client. Both are bounded.

use std::borrow::Cow;
use std::collections::BTreeMap;

use noexec::{Diagnostic, Error, Response, View};
use rmcp::model::{CallToolResult, ContentBlock};
use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::check::Verdict;
use crate::tool::{LEAST_MAX_CHARS, Transcript, cut};

/// How a call's result is worded.
#[derive(Clone, Copy)]
pub struct Wording<'a> {
    pub max_chars: usize,
    /// Stands in when there is nothing else to say.
    pub otherwise: &'a str,
    /// What the model should know of the server's state.
    pub notes: &'a [&'a str],
}

/// An entry that the operator chose is shown even if it is `None`.
pub fn evaluated(response: &Response, has_entry: bool, wording: Wording<'_>) -> CallToolResult {
    let outcome = response.outcome();
    let value = outcome.result().ok().flatten();
    let value = value.map(|value| (value.to_string(), !has_entry && matches!(value.view(), View::None)));
    let transcript = Transcript {
        printed: outcome.stdout(),
        stderr: outcome.stderr(),
        value: value.as_ref().map(|(text, is_none)| (text.as_str(), *is_none)),
        ..Transcript::default()
    };
    result(transcript, outcome.warnings(), outcome.result().err(), response, wording)
}

pub fn checked(verdict: Result<&[Diagnostic], &Error>, wording: Wording<'_>) -> CallToolResult {
    let data = Verdict::new(None, verdict);
    result(Transcript::default(), verdict.unwrap_or_default(), verdict.err(), &data, wording)
}

/// The result of one of the jail's tools. `data` is an object.
pub fn jailed(text: &str, is_ok: bool, data: &impl Serialize, max_chars: usize) -> CallToolResult {
    let content = vec![ContentBlock::text(cut(text, max_chars))];
    let mut result = if is_ok { CallToolResult::success(content) } else { CallToolResult::error(content) };
    let mut fields = structured(data, max_chars).unwrap_or_default();
    fields.extend([("ok".into(), is_ok.into()), ("warnings".into(), Value::Array(Vec::new()))]);
    result.structured_content = Some(fields.into());
    result
}

fn result(
    transcript: Transcript<'_>,
    warnings: &[Diagnostic],
    error: Option<&Error>,
    data: &impl Serialize,
    Wording { max_chars, otherwise, notes }: Wording<'_>,
) -> CallToolResult {
    let error = error.map(Error::to_string);
    let warnings =
        warnings.iter().map(Diagnostic::to_string).chain(notes.iter().map(ToString::to_string)).collect();
    let lines =
        Transcript { error: error.as_deref(), warnings, otherwise: Some(otherwise), ..transcript }.lines();
    let content = vec![ContentBlock::text(cut(lines.strip_suffix('\n').unwrap_or(&lines), max_chars))];
    let mut result =
        if error.is_some() { CallToolResult::error(content) } else { CallToolResult::success(content) };
    result.structured_content = structured(data, max_chars).ok().map(|mut fields| {
        fields.extend((!notes.is_empty()).then(|| ("notes".into(), notes.into())));
        Value::Object(fields)
    });
    result
}

/// It goes by way of text, because a large `value` would take a hundred times the room as a tree.
fn structured(data: &impl Serialize, max_chars: usize) -> serde_json::Result<Map<String, Value>> {
    let json = serde_json::to_string(data)?;
    let (mut fields, mut is_cut) = (Map::new(), false);
    for (name, raw) in serde_json::from_str::<BTreeMap<String, &RawValue>>(&json)? {
        match name.as_str() {
            "id" => {}
            // Part of a value would be a wrong one.
            "value" if raw.get().chars().count() > max_chars => is_cut = true,
            "value" => drop(fields.insert(name, serde_json::from_str(raw.get())?)),
            _ => {
                let mut field = serde_json::from_str(raw.get())?;
                is_cut |= shorten(&mut field, max_chars);
                fields.insert(name, field);
            }
        }
    }
    if is_cut {
        fields.insert("cut".into(), true.into());
    }
    Ok(fields)
}

/// Cuts each string of a field, and says whether any was too long. The items of a list share the room.
fn shorten(field: &mut Value, max_chars: usize) -> bool {
    let (parts, room): (Vec<_>, _) = match field {
        Value::String(text) => {
            let Cow::Owned(shorter) = cut(text, max_chars) else { return false };
            *text = shorter;
            return true;
        }
        Value::Array(items) => {
            let share = max_chars / items.len().max(1);
            (items.iter_mut().collect(), share.max(LEAST_MAX_CHARS))
        }
        Value::Object(fields) => (fields.values_mut().collect(), max_chars),
        _ => return false,
    };
    parts.into_iter().fold(false, |is_cut, part| shorten(part, room) | is_cut)
}

//! The result of a call: words for the model, and the same as data for the client. Both are bounded.

use std::borrow::Cow;
use std::collections::BTreeMap;

use noexec::{Diagnostic, Error, Response, View};
use rmcp::model::{CallToolResult, ContentBlock};
use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::check::Verdict;
use crate::tool::{LEAST_MAX_CHARS, NOTHING_TO_SHOW, Transcript, cut};

/// An entry that the operator chose is shown even if it is `None`.
pub fn evaluated(response: &Response, has_entry: bool, max_chars: usize) -> CallToolResult {
    let outcome = response.outcome();
    let value = outcome.result().ok().flatten();
    let value = value.map(|value| (value.to_string(), !has_entry && matches!(value.view(), View::None)));
    let transcript = Transcript {
        printed: outcome.stdout(),
        stderr: outcome.stderr(),
        value: value.as_ref().map(|(text, is_none)| (text.as_str(), *is_none)),
        otherwise: Some(NOTHING_TO_SHOW),
        ..Transcript::default()
    };
    result(transcript, outcome.warnings(), outcome.result().err(), response, max_chars)
}

pub fn checked(verdict: Result<&[Diagnostic], &Error>, max_chars: usize) -> CallToolResult {
    let transcript = Transcript { otherwise: Some("The code is admitted."), ..Transcript::default() };
    result(transcript, verdict.unwrap_or_default(), verdict.err(), &Verdict::new(None, verdict), max_chars)
}

fn result(
    transcript: Transcript<'_>,
    warnings: &[Diagnostic],
    error: Option<&Error>,
    data: &impl Serialize,
    max_chars: usize,
) -> CallToolResult {
    let error = error.map(Error::to_string);
    let warnings = warnings.iter().map(Diagnostic::to_string).collect();
    let lines = Transcript { error: error.as_deref(), warnings, ..transcript }.lines();
    let content = vec![ContentBlock::text(cut(lines.strip_suffix('\n').unwrap_or(&lines), max_chars))];
    let mut result =
        if error.is_some() { CallToolResult::error(content) } else { CallToolResult::success(content) };
    result.structured_content = structured(data, max_chars).ok().map(Value::Object);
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

//! The answer to a request.

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::value::RawValue;

use crate::outcome::Outcome;
use crate::value::{Value, View};

/// An [`Outcome`] that is fit to print, with its request's id. It serializes to one line of `noexec batch`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Response {
    id: Option<Box<RawValue>>,
    outcome: Outcome,
}

impl Response {
    pub(super) fn new(id: Option<Box<RawValue>>, outcome: Outcome) -> Self {
        Response { id, outcome: outcome.printable() }
    }

    /// What the response reports.
    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }
}

/// A response with no id.
impl From<Outcome> for Response {
    fn from(outcome: Outcome) -> Self {
        Response::new(None, outcome)
    }
}

impl Serialize for Response {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let result = self.outcome.result();
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("id", &self.id)?;
        fields.serialize_entry("ok", &result.is_ok())?;
        if let Ok(Some(value)) = result {
            serialize_answer(value, &mut fields)?;
        }
        fields.serialize_entry("stdout", self.outcome.stdout())?;
        fields.serialize_entry("stderr", self.outcome.stderr())?;
        fields.serialize_entry("warnings", self.outcome.warnings())?;
        fields.serialize_entry("usage", &self.outcome.usage())?;
        if let Err(error) = result {
            fields.serialize_entry("error", error)?;
        }
        fields.end()
    }
}

fn serialize_answer<M: SerializeMap>(value: &Value, fields: &mut M) -> Result<(), M::Error> {
    let repr = value.repr();
    fields.serialize_entry("type", value.class_name())?;
    fields.serialize_entry("repr", &repr)?;
    match (value.view(), value.as_written()) {
        (_, Some(written)) => fields.serialize_entry("text", &written.text)?,
        (View::Str(text), _) => fields.serialize_entry("text", text)?,
        _ => fields.serialize_entry("text", &repr)?,
    }
    if value.survives_json() {
        fields.serialize_entry("value", value)?;
    }
    Ok(())
}

//! The answer to a request.

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::value::RawValue;

use crate::outcome::Outcome;
use crate::value::{Tagged, Value, View};

/// An [`Outcome`] that is fit to print, with its request's id. It serializes to one line of `noexec batch`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Response {
    id: Option<Box<RawValue>>,
    outcome: Outcome,
    is_tagged: bool,
}

impl Response {
    pub(super) fn new(id: Option<Box<RawValue>>, outcome: Outcome) -> Self {
        Response { id, outcome: outcome.printable(), is_tagged: false }
    }

    /// This response with decimals, fractions, dates and times in its `value`, as `{"$date": "2027-03-01"}`.
    /// See [`View::tagged`].
    pub fn tagged(self) -> Self {
        Response { is_tagged: true, ..self }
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
            serialize_answer(value, self.is_tagged, &mut fields)?;
        }
        if self.outcome.is_finished() {
            fields.serialize_entry("finished", &true)?;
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

fn serialize_answer<M: SerializeMap>(value: &Value, is_tagged: bool, fields: &mut M) -> Result<(), M::Error> {
    let repr = value.repr();
    fields.serialize_entry("type", value.class_name())?;
    fields.serialize_entry("repr", &repr)?;
    match (value.view(), value.as_written()) {
        (_, Some(written)) => fields.serialize_entry("text", &written.text)?,
        (View::Str(text), _) => fields.serialize_entry("text", text)?,
        (View::Container(..) | View::BigInt(_), _) => fields.serialize_entry("text", &repr)?,
        _ => fields.serialize_entry("text", &value.to_string())?,
    }
    match is_tagged {
        _ if !value.survives_json(is_tagged) => Ok(()),
        true => fields.serialize_entry("value", &Tagged(value)),
        false => fields.serialize_entry("value", value),
    }
}

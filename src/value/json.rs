//! A value as JSON, where JSON can hold it.

use serde::ser::{Error, Serialize, SerializeMap, Serializer};

use crate::value::{Container, Items, Value, View};

/// Serializers recurse, and common readers stop at 128 levels. This leaves a few for the enclosing message.
const MAX_DEPTH: usize = 120;
/// Past this, a reader that holds every number as a double rounds.
const MAX_EXACT_INT: u64 = 1 << 53;

impl Value {
    /// Whether every JSON reader would get this value intact.
    pub(crate) fn survives_json(&self) -> bool {
        let survives = |view| match view {
            View::None | View::Bool(_) | View::Str(_) => true,
            View::Int(int) => int.unsigned_abs() <= MAX_EXACT_INT,
            View::Float(float) => float.is_finite(),
            View::Container(Container::List | Container::Tuple, _) => true,
            View::Container(Container::Dict, items) => {
                items.step_by(2).all(|key| matches!(key, View::Str(_)))
            }
            _ => false,
        };
        self.depth() <= MAX_DEPTH && self.walk().all(survives)
    }
}

/// Plain data in JSON's model: `None`, bools, ints of up to 128 bits, finite floats, str, lists and tuples
/// (both as sequences) and dicts with str keys, at most 120 deep. Anything else is an error, never a stand-in.
impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.depth() > MAX_DEPTH {
            return Err(Error::custom(format_args!("cannot serialize a value nested over {MAX_DEPTH} deep")));
        }
        Part(self.view()).serialize(serializer)
    }
}

struct Part<'a>(View<'a>);

impl Serialize for Part<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            View::Container(Container::List | Container::Tuple, items) => {
                serializer.collect_seq(items.clone().map(Part))
            }
            View::Container(Container::Dict, items) => serialize_dict(items.clone(), serializer),
            leaf => serialize_leaf(leaf, serializer),
        }
    }
}

fn serialize_dict<S: Serializer>(mut items: Items<'_>, serializer: S) -> Result<S::Ok, S::Error> {
    let mut map = serializer.serialize_map(Some(items.len() / 2))?;
    while let Some((key, value)) = items.next().zip(items.next()) {
        let View::Str(key) = key else { return Err(refusal("a dict key", &key)) };
        map.serialize_entry(key, &Part(value))?;
    }
    map.end()
}

fn serialize_leaf<S: Serializer>(leaf: &View<'_>, serializer: S) -> Result<S::Ok, S::Error> {
    match *leaf {
        View::None => serializer.serialize_unit(),
        View::Bool(value) => serializer.serialize_bool(value),
        View::Int(value) => serializer.serialize_i64(value),
        View::BigInt(value) => match i128::try_from(value) {
            Ok(value) => serializer.serialize_i128(value),
            Err(_) => Err(Error::custom("cannot serialize an int of more than 128 bits")),
        },
        View::Float(value) if value.is_finite() => serializer.serialize_f64(value),
        View::Float(_) => Err(Error::custom("cannot serialize a float that is not finite")),
        View::Str(value) => serializer.serialize_str(value),
        View::Cycle(..) => Err(Error::custom("cannot serialize a container that holds itself")),
        _ => Err(refusal("a value", leaf)),
    }
}

fn refusal<E: Error>(what: &str, view: &View<'_>) -> E {
    E::custom(format_args!("cannot serialize {what} of type {}", view.type_name()))
}

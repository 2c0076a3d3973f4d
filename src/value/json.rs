//! A value as JSON, where JSON can hold it.

use serde::ser::{Error, Serialize, SerializeMap, Serializer};

use crate::value::{Container, Items, Value, View, tag_of_key};

/// Serializers recurse, and common readers stop at 128 levels. This leaves a few for the enclosing message.
const MAX_DEPTH: usize = 120;
/// Past this, a reader that holds every number as a double rounds.
const MAX_EXACT_INT: u64 = 1 << 53;
/// In tagged JSON, the key that wraps a dict which would otherwise be read as a tag.
pub(crate) const ESCAPE: &str = "$dict";

impl Value {
    /// Whether every JSON reader would get this value intact.
    pub(crate) fn survives_json(&self, is_tagged: bool) -> bool {
        let survives = |view| match view {
            View::None | View::Bool(_) | View::Str(_) => true,
            View::Int(int) => int.unsigned_abs() <= MAX_EXACT_INT,
            View::Float(float) => float.is_finite(),
            View::Container(Container::List | Container::Tuple, _) => true,
            View::Container(Container::Dict, items) => {
                items.step_by(2).all(|key| matches!(key, View::Str(_)))
            }
            View::Decimal(_) | View::Fraction(..) | View::TimeDelta(_) => is_tagged,
            View::Date(_) | View::Time(_) | View::DateTime(..) => is_tagged,
            _ => false,
        };
        // An escape is a level of its own.
        let has_escape = || self.walk().any(|view| needs_escape(&view));
        let most = if is_tagged && has_escape() { MAX_DEPTH / 2 } else { MAX_DEPTH };
        self.depth() <= most && self.walk().all(survives)
    }
}

/// Plain data in JSON's model: `None`, bools, ints of up to 128 bits, finite floats, str, lists and tuples
/// (both as sequences) and dicts with str keys, at most 120 deep. Anything else is an error, never a stand-in.
impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.depth() > MAX_DEPTH {
            return Err(Error::custom(format_args!("cannot serialize a value nested over {MAX_DEPTH} deep")));
        }
        Part(self.view(), false).serialize(serializer)
    }
}

/// A value that survives tagged JSON, in which a date is `{"$date": "2027-03-01"}`.
pub(crate) struct Tagged<'a>(pub &'a Value);

impl Serialize for Tagged<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Part(self.0.view(), true).serialize(serializer)
    }
}

fn needs_escape(view: &View) -> bool {
    let View::Container(Container::Dict, items) = view else { return false };
    let is_tag = |key| key == ESCAPE || tag_of_key(key).is_some();
    matches!(items.clone().next(), Some(View::Str(key)) if is_tag(key))
}

/// A part of a value, and whether the JSON is tagged.
struct Part<'a>(View<'a>, bool);

impl Serialize for Part<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let &Part(ref view, is_tagged) = self;
        match view {
            View::Container(Container::List | Container::Tuple, items) => {
                serializer.collect_seq(items.clone().map(|item| Part(item, is_tagged)))
            }
            View::Container(Container::Dict, items) if is_tagged && needs_escape(view) => {
                serializer.collect_map([(ESCAPE, Dict(items, is_tagged))])
            }
            View::Container(Container::Dict, items) => Dict(items, is_tagged).serialize(serializer),
            leaf if is_tagged && let Some((tag, text)) = leaf.tagged() => {
                serializer.collect_map([(format!("${tag}"), text)])
            }
            leaf => serialize_leaf(leaf, serializer),
        }
    }
}

struct Dict<'a>(&'a Items<'a>, bool);

impl Serialize for Dict<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut items, is_tagged) = (self.0.clone(), self.1);
        let mut map = serializer.serialize_map(Some(items.len() / 2))?;
        while let Some((key, value)) = items.next().zip(items.next()) {
            let View::Str(key) = key else { return Err(refusal("a dict key", &key)) };
            map.serialize_entry(key, &Part(value, is_tagged))?;
        }
        map.end()
    }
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

//! Inputs from JSON. serde_json's own values would round large ints, and recurse.

use std::collections::BTreeSet;

use super::json::{JsonType, each_member, unquote, well_formed};
use crate::error::{Error, ErrorKind, Finding};
use crate::fault::{Cause, Fault};
use crate::limits::{Limit, Limits, MAX_VALUE_DEPTH};
use crate::meter::{Cancel, Meter};
use crate::num;
use crate::value::{Container, Inputs, Value, ValueBuilder, View};

/// Fuel and bytes on top of the limits, so that small inputs get the same verdict in JSON as in any other form.
const ALLOWANCE: u64 = 1 << 20;
const NODE_FUEL: u64 = 8;
const NODE_BYTES: u64 = 32;
/// The boxed header and the first digits of an int past 64 bits.
const BIG_INT_BYTES: u64 = 64;
/// One name in the map, with the empty buffers of its value.
const INPUT_BYTES: u64 = 384;

impl Inputs {
    /// Reads a JSON object of names and values. Ints are exact at any size, and `2.0` stays a float.
    ///
    /// Reading has a budget of its own, of the `fuel` and `memory` in `limits`, and fails with a `limit` error
    /// beyond it. Any other fault is a `request` error.
    ///
    /// ```
    /// use noexec::{Inputs, Limits};
    ///
    /// assert!(Inputs::from_json(r#"{"n": 6, "prices": [2.0, 3.5]}"#, &Limits::default()).is_ok());
    /// assert!(Inputs::from_json("[6]", &Limits::default()).is_err());
    /// ```
    pub fn from_json(json: &str, limits: &Limits) -> Result<Inputs, Error> {
        let object = JsonType::Object.require("`inputs`", well_formed(json)?)?;
        Inputs::from_json_object(object, limits, None)
    }

    pub(super) fn from_json_object(
        object: &str,
        limits: &Limits,
        cancel: Option<&Cancel>,
    ) -> Result<Inputs, Error> {
        let widen = |wide: Limits, limit| wide.with(limit, limits.get(limit).saturating_add(ALLOWANCE));
        let meter =
            Meter::new([Limit::Fuel, Limit::Memory].into_iter().fold(*limits, widen), cancel.cloned());
        let mut inputs = Inputs::new();
        let mut seen = BTreeSet::new();
        each_member(object, |name, json| {
            let name = unquote(name).map_err(|_| Error::request("an input's name holds a lone surrogate"))?;
            if !seen.insert(name.clone()) {
                return Err(Error::request(format!("input {name:?} is given twice")));
            }
            let value =
                meter.reserve(INPUT_BYTES + name.len() as u64).and_then(|()| read(&meter, json.get()));
            inputs.insert(&*name, value.map_err(|fault| explain(fault, &name, limits))?);
            Ok(())
        })?;
        Ok(inputs)
    }
}

/// Converts JSON that is known to be well formed, so commas and colons carry no information.
fn read(meter: &Meter, json: &str) -> Result<Value, Fault> {
    let mut builder = ValueBuilder::new();
    let mut depth = 0;
    let mut rest = json;
    while !rest.is_empty() {
        let (token, after) = rest.split_at(token_len(rest.as_bytes()));
        rest = after.trim_start_matches([',', ':', ' ', '\t', '\n', '\r']);
        if let "]" | "}" = token {
            depth -= 1;
            builder.close();
            continue;
        }
        meter.charge(NODE_FUEL + token.len() as u64)?;
        meter.reserve(NODE_BYTES)?;
        match token {
            "[" | "{" if depth == MAX_VALUE_DEPTH => return Err(Cause::Nesting.into()),
            "[" | "{" => {
                depth += 1;
                builder.open(if token == "[" { Container::List } else { Container::Dict });
            }
            _ => push_scalar(meter, &mut builder, token)?,
        }
    }
    Ok(builder.into_value())
}

fn token_len(json: &[u8]) -> usize {
    match json[0] {
        b'[' | b']' | b'{' | b'}' => 1,
        b'"' => {
            let mut end = 1;
            while json[end] != b'"' {
                end += if json[end] == b'\\' { 2 } else { 1 };
            }
            end + 1
        }
        _ => json.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)).count(),
    }
}

fn push_scalar(meter: &Meter, builder: &mut ValueBuilder, token: &str) -> Result<(), Fault> {
    match token {
        "null" => builder.push(View::None),
        "true" | "false" => builder.push(View::Bool(token == "true")),
        _ if token.starts_with('"') => {
            meter.reserve(token.len() as u64)?;
            let text = unquote(token).map_err(|_| Fault::unsupported("a lone surrogate"))?;
            builder.push(View::Str(&text))
        }
        _ if token.contains(['.', 'e', 'E']) => {
            builder.push(View::Float(token.parse().map_err(|_| Fault::unsupported("an unreadable number"))?))
        }
        _ => match token.parse() {
            Ok(small) => builder.push(View::Int(small)),
            Err(_) => {
                meter.reserve(BIG_INT_BYTES + token.len() as u64 / 2)?;
                let magnitude = num::parse_decimal(meter, token.trim_start_matches('-'))?;
                builder.push(View::BigInt(&if token.starts_with('-') { -magnitude } else { magnitude }))
            }
        },
    };
    Ok(())
}

fn explain(fault: Fault, name: &str, limits: &Limits) -> Error {
    let finding = match *fault.0 {
        Cause::Limit(limit) => Finding::over(limit, limits.get(limit)).hint("send smaller inputs"),
        Cause::Cancelled => Finding::new("cancelled", "the run was cancelled"),
        Cause::Exceeded(finding) => finding,
        Cause::Refuse(_, what) => return Error::request(format!("input {name:?} holds {what}")),
        _ => return Error::request(format!("input {name:?} is nested more than {MAX_VALUE_DEPTH} deep")),
    };
    Error::new(ErrorKind::Limit, "", vec![finding])
}

//! Inputs from JSON. serde_json's own values would round large ints, and recurse.

use std::borrow::Cow;
use std::collections::BTreeSet;

use smallvec::SmallVec;

use super::json::{JsonType, each_member, unquote, well_formed};
use crate::error::{Error, ErrorKind, Finding};
use crate::fault::{Cause, Fault};
use crate::limits::{Limit, Limits, MAX_VALUE_DEPTH};
use crate::meter::{Cancel, Meter};
use crate::num;
use crate::profile::HAS_PROGRAMS;
use crate::value::{Container, ESCAPE, Inputs, Value, ValueBuilder, View, tag_of_key};

/// Fuel and bytes on top of the limits, so that small inputs get the same verdict in JSON as in any other form.
const ALLOWANCE: u64 = 1 << 20;
const NODE_FUEL: u64 = 8;
const NODE_BYTES: u64 = 32;
/// The boxed header and the first digits of an int past 64 bits.
const BIG_INT_BYTES: u64 = 64;
/// The box of a fraction or a time.
const TAGGED_BYTES: u64 = 96;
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
        Inputs::from_json_object(object, limits, false, None)
    }

    /// Like [`Inputs::from_json`], but an object whose one key is a [tag](View::tagged) after a `$` is that value:
    /// `{"$decimal": "1.10"}`. `{"$dict": {…}}` is the inner object as a dict, whatever its key.
    pub fn from_tagged_json(json: &str, limits: &Limits) -> Result<Inputs, Error> {
        let object = JsonType::Object.require("`inputs`", well_formed(json)?)?;
        Inputs::from_json_object(object, limits, true, None)
    }

    pub(super) fn from_json_object(
        object: &str,
        limits: &Limits,
        is_tagged: bool,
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
            let value = meter
                .reserve(INPUT_BYTES + name.len() as u64)
                .and_then(|()| read(&meter, json.get(), is_tagged));
            inputs.insert(&*name, value.map_err(|fault| explain(fault, &name, limits))?);
            Ok(())
        })?;
        Ok(inputs)
    }
}

/// The tokens of JSON that is known to be well formed, so commas and colons carry no information.
#[derive(Clone)]
struct Tokens<'a>(&'a str);

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let (token, after) = (!self.0.is_empty()).then(|| self.0.split_at(token_len(self.0.as_bytes())))?;
        self.0 = after.trim_start_matches([',', ':', ' ', '\t', '\n', '\r']);
        Some(token)
    }
}

fn read(meter: &Meter, json: &str, is_tagged: bool) -> Result<Value, Fault> {
    let mut builder = ValueBuilder::new();
    // For each open container, whether an escape wraps it.
    let mut open: SmallVec<[bool; 16]> = SmallVec::new();
    let mut tokens = Tokens(json);
    while let Some(token) = tokens.next() {
        if let "]" | "}" = token {
            builder.close();
            if open.pop() == Some(true) && tokens.next() != Some("}") {
                return Err(Fault::unsupported(format!("a `{ESCAPE}` with another key beside it")));
            }
            continue;
        }
        meter.charge(NODE_FUEL + token.len() as u64)?;
        meter.reserve(NODE_BYTES)?;
        match token {
            "{" if is_tagged && push_tagged(meter, &mut builder, &mut tokens)? => {}
            "[" | "{" if open.len() == MAX_VALUE_DEPTH => return Err(Cause::Nesting.into()),
            "[" | "{" => {
                open.push(is_tagged && token == "{" && skip_escape(&mut tokens));
                builder.open(if token == "[" { Container::List } else { Container::Dict });
            }
            _ => push_scalar(meter, &mut builder, token)?,
        }
    }
    Ok(builder.into_value())
}

/// The next token's text, if it is a key.
fn key<'a>(tokens: &mut Tokens<'a>) -> Option<Cow<'a, str>> {
    unquote(tokens.next().filter(|token| token.starts_with('"'))?).ok()
}

/// Reads the rest of an object, if its one key is a tag.
fn push_tagged(meter: &Meter, builder: &mut ValueBuilder, tokens: &mut Tokens) -> Result<bool, Fault> {
    let mut ahead = tokens.clone();
    let Some(tag) = key(&mut ahead).and_then(|key| tag_of_key(&key)) else { return Ok(false) };
    let text = match (ahead.next().unwrap_or_default(), ahead.next()) {
        (text, Some("}")) if text.starts_with('"') => text,
        ("[" | "{", _) | (_, Some("}")) => {
            return Err(Fault::unsupported(format!("a `${tag}` that is not a string")));
        }
        _ => return Ok(false),
    };
    if !HAS_PROGRAMS {
        return Err(Fault::unsupported("a tagged value, which this build of noexec leaves out"));
    }
    let len = text.len() as u64;
    // Reading a fraction's terms is quadratic in their 19-digit words.
    meter.charge(8 * NODE_FUEL + 2 * len + if tag == "fraction" { (len / 19).pow(2) } else { 0 })?;
    meter.reserve(TAGGED_BYTES + len)?;
    builder.push_tagged(tag, &unquote(text).map_err(|_| Fault::unsupported("a lone surrogate"))?);
    *tokens = ahead;
    builder.mistake().map_or(Ok(true), |mistake| Err(Fault::unsupported(mistake)))
}

/// Steps into the dict that an escape wraps, and says whether there was one.
fn skip_escape(tokens: &mut Tokens) -> bool {
    let mut ahead = tokens.clone();
    let is_escape = key(&mut ahead).is_some_and(|key| key == ESCAPE) && ahead.next() == Some("{");
    if is_escape {
        *tokens = ahead;
    }
    is_escape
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

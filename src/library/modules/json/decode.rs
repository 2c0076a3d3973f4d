//! From JSON text to values, with the open containers on a stack of their own.

use std::ops::Range;

use super::MAX_DEPTH;
use super::strings::{Complaint, is_plain, skip, unquote};
use crate::buffer::{Buffer, weighs};
use crate::fault::{Fault, Result};
use crate::heap::{Args, Dict, Heap, Id, Seq, Str, Val};
use crate::lang::Exception;
use crate::num::parse;
use crate::ops;

/// How many recent keys are remembered, so that the records of an array share theirs.
const KEY_SLOTS: usize = 64;
const NON_FINITE: [(&str, f64); 3] =
    [("NaN", f64::NAN), ("Infinity", f64::INFINITY), ("-Infinity", f64::NEG_INFINITY)];

#[derive(Clone, Copy)]
enum Open {
    Array(Id<Seq>),
    /// The members so far, and the key that waits for its value.
    Object(Id<Dict>, Val),
    Pairs(Id<Seq>, Val),
}

weighs!(Open = 32);

struct Decoder<'a> {
    heap: &'a mut Heap,
    document: Id<Str>,
    at: usize,
    open: Buffer<Open>,
    keys: [Option<Id<Str>>; KEY_SLOTS],
    error_class: Val,
    is_strict: bool,
    object_hook: Option<Val>,
    pairs_hook: Option<Val>,
    float_hook: Option<Val>,
    int_hook: Option<Val>,
    constant_hook: Option<Val>,
}

/// With a start, gives the value there and where it ends. With `None`, gives the value of the whole text.
pub(super) fn decode(heap: &mut Heap, args: &Args) -> Result<Val> {
    let Val::Str(document) = args[0] else {
        return Err(Fault::type_error(format!(
            "first argument must be a string, not {}",
            heap.type_name(args[0])
        )));
    };
    heap.meter.charge(16)?;
    let mut decoder = Decoder {
        heap,
        document,
        at: 0,
        open: Buffer::default(),
        keys: [None; KEY_SLOTS],
        error_class: args[2],
        is_strict: !matches!(args[3], Val::False),
        object_hook: args.given(4),
        pairs_hook: args.given(5),
        float_hook: args.given(6),
        int_hook: args.given(7),
        constant_hook: args.given(8),
    };
    let value = match args.given(1) {
        Some(start) => decoder.value_at(start),
        None => decoder.whole(),
    };
    decoder.open.discard(&decoder.heap.meter);
    value
}

impl Decoder<'_> {
    fn whole(&mut self) -> Result<Val> {
        self.peek()?;
        let value = self.value()?;
        if self.peek()?.is_some() { self.fail(("Extra data", self.at)) } else { Ok(value) }
    }

    fn value_at(&mut self, start: Val) -> Result<Val> {
        let index = ops::index(self.heap, start)?;
        if index < 0 {
            return Err(Fault::value_error("idx cannot be negative"));
        } else if index > self.heap.char_count(self.document) as i64 {
            return self.fail_at_index("Expecting value", start);
        }
        self.at = self.heap.byte_offset(self.document, index as usize)?;
        let value = self.value()?;
        let end = self.heap.char_index(self.document, self.at)?;
        self.heap.tuple_of(&[value, Val::count(end)])
    }

    #[cold]
    fn fail<T>(&mut self, (message, offset): Complaint) -> Result<T> {
        self.fail_at_index(message, Val::count(self.heap.char_index(self.document, offset)?))
    }

    fn fail_at_index<T>(&mut self, message: &str, index: Val) -> Result<T> {
        let arguments = [self.heap.str_of(message)?, Val::Str(self.document), index];
        let error = ops::call_now(self.heap, self.error_class, &arguments)?;
        Err(self.heap.as_exception(error).map_or_else(|| Fault::value_error(message), Fault::from))
    }

    fn bytes(&self) -> &[u8] {
        self.heap.str(self.document).as_bytes()
    }

    /// Skips white space, and gives the byte after it.
    #[inline]
    fn peek(&mut self) -> Result<Option<u8>> {
        let bytes = self.heap.str(self.document).as_bytes();
        self.at =
            skip(&self.heap.meter, bytes, self.at, |byte| matches!(byte, b' ' | b'\n' | b'\t' | b'\r'))?;
        Ok(bytes.get(self.at).copied())
    }

    fn value(&mut self) -> Result<Val> {
        loop {
            let Some(mut value) = self.begin_value()? else { continue };
            loop {
                let Some(&open) = self.open.last() else { return Ok(value) };
                self.store(open, value)?;
                if !self.is_at_closer(open)? {
                    self.pass_comma(open)?;
                    break;
                }
                value = self.close(open)?;
            }
        }
    }

    /// Gives the value here, or enters a container and moves to its first value.
    fn begin_value(&mut self) -> Result<Option<Val>> {
        self.heap.meter.charge(4)?;
        let (value, size) = match self.bytes()[self.at..] {
            [b'"', ..] => return self.string(false).map(Some),
            [opener @ (b'[' | b'{'), ..] => return self.enter(opener == b'['),
            [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..] => return self.number().map(Some),
            [b'n', b'u', b'l', b'l', ..] => (Val::None, 4),
            [b't', b'r', b'u', b'e', ..] => (Val::True, 4),
            [b'f', b'a', b'l', b's', b'e', ..] => (Val::False, 5),
            ref rest => match NON_FINITE.iter().find(|(name, _)| rest.starts_with(name.as_bytes())) {
                Some(&(name, value)) => match self.constant_hook {
                    Some(hook) => (self.call_on_text(hook, self.at..self.at + name.len())?, name.len()),
                    None => (Val::float(value), name.len()),
                },
                None => return self.fail(("Expecting value", self.at)),
            },
        };
        self.at += size;
        Ok(Some(value))
    }

    fn enter(&mut self, is_array: bool) -> Result<Option<Val>> {
        if self.open.len() == MAX_DEPTH {
            let kind = if is_array { "array" } else { "object" };
            let message = format!(
                "maximum recursion depth exceeded while decoding a JSON {kind} from a unicode string"
            );
            return Err(Fault::raise(Exception::RecursionError, message));
        }
        let open = match self.pairs_hook {
            _ if is_array => Open::Array(self.heap.add(Seq::default())?),
            Some(_) => Open::Pairs(self.heap.add(Seq::default())?, Val::None),
            None => Open::Object(self.heap.new_dict()?, Val::None),
        };
        self.open.push(&self.heap.meter, open)?;
        self.at += 1;
        if self.is_at_closer(open)? {
            return self.close(open).map(Some);
        } else if !is_array {
            self.key()?;
        }
        Ok(None)
    }

    fn is_at_closer(&mut self, open: Open) -> Result<bool> {
        Ok(self.peek()? == Some(if let Open::Array(_) = open { b']' } else { b'}' }))
    }

    fn store(&mut self, open: Open, value: Val) -> Result<()> {
        match open {
            Open::Array(items) => self.heap.append(items, value),
            Open::Object(members, key) => ops::dict::insert(self.heap, members, key, value),
            Open::Pairs(pairs, key) => {
                self.heap.tuple_of(&[key, value]).and_then(|pair| self.heap.append(pairs, pair))
            }
        }
    }

    fn pass_comma(&mut self, open: Open) -> Result<()> {
        let comma = self.at;
        if self.bytes().get(comma) != Some(&b',') {
            return self.fail(("Expecting ',' delimiter", comma));
        }
        self.at += 1;
        match (open, self.is_at_closer(open)?) {
            (Open::Array(_), true) => self.fail(("Illegal trailing comma before end of array", comma)),
            (Open::Array(_), false) => Ok(()),
            (_, true) => self.fail(("Illegal trailing comma before end of object", comma)),
            (_, false) => self.key(),
        }
    }

    fn close(&mut self, open: Open) -> Result<Val> {
        self.at += 1;
        self.open.pop();
        let (value, hook) = match open {
            Open::Array(items) => (Val::List(items), None),
            Open::Object(members, _) => (Val::Dict(members), self.object_hook),
            Open::Pairs(pairs, _) => (Val::List(pairs), self.pairs_hook),
        };
        hook.map_or(Ok(value), |hook| ops::call_now(self.heap, hook, &[value]))
    }

    /// Reads a key and its colon, and moves to the value.
    fn key(&mut self) -> Result<()> {
        if self.bytes().get(self.at) != Some(&b'"') {
            return self.fail(("Expecting property name enclosed in double quotes", self.at));
        }
        let read = self.string(true)?;
        if let Some(Open::Object(_, key) | Open::Pairs(_, key)) = self.open.last_mut() {
            *key = read;
        }
        if self.peek()? != Some(b':') {
            return self.fail(("Expecting ':' delimiter", self.at));
        }
        self.at += 1;
        self.peek().map(drop)
    }

    fn string(&mut self, is_key: bool) -> Result<Val> {
        let (document, start) = (self.heap.str(self.document), self.at + 1);
        let end = skip(&self.heap.meter, document.as_bytes(), start, is_plain)?;
        if document.as_bytes().get(end) != Some(&b'"') {
            return match unquote(&self.heap.meter, document, self.at, self.is_strict)? {
                Ok((text, end)) => {
                    self.at = end;
                    self.heap.new_str(text)
                }
                Err(complaint) => self.fail(complaint),
            };
        }
        self.at = end + 1;
        if !is_key {
            return self.heap.substring(self.document, start..end);
        }
        let text = &document[start..end];
        let slot = text
            .bytes()
            .rev()
            .take(6)
            .fold(text.len() % KEY_SLOTS, |hash, byte| (hash * 5 + usize::from(byte)) % KEY_SLOTS);
        self.heap.meter.charge(4)?;
        if let Some(known) = self.keys[slot].filter(|&known| self.heap.str(known) == text) {
            return Ok(Val::Str(known));
        }
        let key = self.heap.substring(self.document, start..end)?;
        self.keys[slot] = key.as_str();
        Ok(key)
    }

    fn call_on_text(&mut self, hook: Val, text: Range<usize>) -> Result<Val> {
        let text = self.heap.substring(self.document, text)?;
        ops::call_now(self.heap, hook, &[text])
    }

    fn number(&mut self) -> Result<Val> {
        let (document, meter, start) = (self.heap.str(self.document), &self.heap.meter, self.at);
        let bytes = document.as_bytes();
        let digits = |from| skip(meter, bytes, from, |byte| byte.is_ascii_digit());
        let first = start + usize::from(bytes[start] == b'-');
        let whole = if bytes[first] == b'0' { first + 1 } else { digits(first)? };
        let mantissa = if let [b'.', b'0'..=b'9', ..] = bytes[whole..] { digits(whole + 1)? } else { whole };
        self.at = match bytes[mantissa..] {
            [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => {
                digits(mantissa + 2)?
            }
            _ => mantissa,
        };
        let (text, is_int) = (&document[start..self.at], self.at == whole);
        if let Some(hook) = if is_int { self.int_hook } else { self.float_hook } {
            return self.call_on_text(hook, start..self.at);
        } else if !is_int {
            meter.charge(16 + text.len() as u64)?;
            return Ok(Val::float(parse::float(meter, text)?.unwrap_or_default()));
        } else if let Some(small) = parse::small_int(meter, text)? {
            return Ok(Val::Int(small));
        }
        meter.charge(40 + text.len() as u64)?;
        meter.reserve_briefly(text.len() as u64)?;
        let big = parse::int(meter, text, 10)?.unwrap_or_default();
        self.heap.new_int(big)
    }
}

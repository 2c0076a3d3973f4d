//! From values to JSON text, with the open containers on a stack of their own.

use super::MAX_DEPTH;
use super::strings::push_quoted;
use crate::buffer::{Buffer, Text, weighs};
use crate::fault::{Fault, Result};
use crate::heap::{Args, Dict, Heap, Id, Seq, Str, Val, classes};
use crate::lang::Exception;
use crate::ops;

#[derive(Clone, Copy)]
enum Contents {
    Items(Id<Seq>),
    Members(Id<Dict>),
    /// Keys and values in turn.
    Pairs(Id<Seq>),
    /// What `default` gave is being written in its place.
    Replaced,
}

#[derive(Clone, Copy)]
struct Open {
    value: Val,
    contents: Contents,
    position: usize,
    has_written: bool,
}

weighs!(Open = 48);

struct Encoder<'a> {
    heap: &'a mut Heap,
    out: Text,
    open: Buffer<Open>,
    /// How many of those are containers.
    level: u64,
    default: Option<Val>,
    indent: Option<Id<Str>>,
    key_separator: Option<Id<Str>>,
    item_separator: Option<Id<Str>>,
    is_ascii_only: bool,
    sorts_keys: bool,
    skips_keys: bool,
    allows_nan: bool,
    checks_cycles: bool,
}

pub(super) fn encode(heap: &mut Heap, args: &Args) -> Result<Val> {
    let separator = |index: usize| match args.get(index) {
        Some(other) if other.as_str().is_none() => {
            let given = if let Val::None = other { "None" } else { heap.type_name(other) };
            Err(Fault::type_error(format!("make_encoder() argument {} must be str, not {given}", index + 1)))
        }
        given => Ok(given.and_then(Val::as_str)),
    };
    let (key_separator, item_separator) = (separator(4)?, separator(5)?);
    heap.meter.charge(16)?;
    let mut option = |index, usual| args.get(index).map_or(Ok(usual), |value| ops::truth(heap, value));
    let mut encoder = Encoder {
        is_ascii_only: option(2, true)?,
        sorts_keys: option(6, false)?,
        skips_keys: option(7, false)?,
        allows_nan: option(8, true)?,
        checks_cycles: option(9, true)?,
        default: args.get(1),
        indent: args[3].as_str(),
        key_separator,
        item_separator,
        heap,
        out: Text::default(),
        open: Buffer::default(),
        level: 0,
    };
    encoder.write(args[0])?;
    encoder.open.discard(&encoder.heap.meter);
    encoder.heap.new_str(encoder.out)
}

impl Encoder<'_> {
    fn write(&mut self, value: Val) -> Result<()> {
        let mut next = Some(value);
        while next.is_some() || !self.open.is_empty() {
            self.heap.meter.charge(3)?;
            next = match next {
                Some(value) => self.begin(value)?,
                None => self.advance()?,
            };
        }
        Ok(())
    }

    fn push(&mut self, text: &str) -> Result<()> {
        self.out.push_str(&self.heap.meter, text)
    }

    fn push_separator(&mut self, chosen: Option<Id<Str>>, usual: &str) -> Result<()> {
        self.out.push_str(&self.heap.meter, chosen.map_or(usual, |id| self.heap.str(id)))
    }

    fn break_line(&mut self) -> Result<()> {
        let Some(indent) = self.indent else { return Ok(()) };
        self.push("\n")?;
        (0..self.level).try_for_each(|_| self.out.push_str(&self.heap.meter, self.heap.str(indent)))
    }

    /// Writes `None`, a bool or a number, or says that this is none of them.
    fn push_literal(&mut self, plain: Val) -> Result<bool> {
        match plain {
            Val::None => self.push("null"),
            Val::False => self.push("false"),
            Val::True => self.push("true"),
            Val::Float(real)
                if let real = real.get()
                    && !real.is_finite() =>
            {
                if !self.allows_nan {
                    let shown = ops::repr(self.heap, plain)?;
                    return Err(Fault::value_error(format!(
                        "Out of range float values are not JSON compliant: {}",
                        &*shown
                    )));
                }
                self.push(if real.is_nan() { "NaN" } else { &"-Infinity"[usize::from(real > 0.0)..] })
            }
            Val::Int(_) | Val::BigInt(_) | Val::Float(_) => {
                ops::number::push_repr(self.heap, &mut self.out, plain)
            }
            _ => return Ok(false),
        }?;
        Ok(true)
    }

    /// Writes a value or opens it. Returns what must be written in its place.
    fn begin(&mut self, value: Val) -> Result<Option<Val>> {
        let plain = self.heap.plain(value);
        let contents = match plain {
            Val::Str(id) => {
                return push_quoted(&self.heap.meter, &mut self.out, self.heap.str(id), self.is_ascii_only)
                    .map(|()| None);
            }
            _ if self.push_literal(plain)? => return Ok(None),
            Val::List(_) | Val::Tuple(_) => Contents::Items(ops::items(self.heap, value)?),
            Val::Dict(members)
                if !value.has_protocol() && !self.sorts_keys || self.heap[members].len() == 0 =>
            {
                Contents::Members(members)
            }
            _ if self.heap.is_instance(value, &classes::DICT) => Contents::Pairs(self.pairs(value)?),
            _ => Contents::Replaced,
        };
        self.heap.meter.charge(4 + self.open.len() as u64 / 3)?;
        if self.checks_cycles && self.open.iter().any(|open| open.value.is_identical(value)) {
            return Err(Fault::value_error("Circular reference detected"));
        } else if self.open.len() == MAX_DEPTH {
            let message = "maximum recursion depth exceeded while encoding a JSON object";
            return Err(Fault::raise(Exception::RecursionError, message));
        }
        self.open.push(&self.heap.meter, Open { value, contents, position: 0, has_written: false })?;
        match (contents, self.default) {
            (Contents::Replaced, Some(default)) => {
                return ops::call_now(self.heap, default, &[value]).map(Some);
            }
            (Contents::Replaced, None) => {
                let class = self.heap.short_class_name(self.heap.class_of(value));
                self.heap.meter.charge_bytes(class.len() as u64)?;
                return Err(Fault::type_error(format!("Object of type {class} is not JSON serializable")));
            }
            (Contents::Items(_), _) => self.push("[")?,
            (Contents::Members(_) | Contents::Pairs(_), _) => self.push("{")?,
        }
        self.level += 1;
        Ok(None)
    }

    /// A mapping's keys and values in turn, in the order in which they are written.
    fn pairs(&mut self, mapping: Val) -> Result<Id<Seq>> {
        let mut pairs = Seq::default();
        if let Val::Dict(id) = mapping {
            for entry in self.heap[id].entries(&self.heap.meter)? {
                pairs.extend(&self.heap.meter, &[entry.key, entry.value])?;
            }
        } else {
            let view = ops::attribute::call_method(self.heap, mapping, "items", &[])?;
            let items = ops::settle(self.heap, view).and_then(|view| ops::items(self.heap, view))?;
            for &item in self.heap[items].iter() {
                match self.heap.plain(item) {
                    Val::Tuple(pair) if self.heap[pair].len() == 2 => {
                        pairs.extend(&self.heap.meter, &self.heap[pair])?
                    }
                    _ => return Err(Fault::value_error("items must return 2-tuples")),
                }
            }
        }
        if self.sorts_keys {
            pairs = self.sorted(pairs)?;
        }
        self.heap.add(pairs)
    }

    fn sorted(&mut self, pairs: Seq) -> Result<Seq> {
        let (count, meter) = (pairs.len() as u64 / 2, &self.heap.meter);
        let (mut keys, mut order) = (Seq::with_capacity(meter, count)?, Buffer::with_capacity(meter, count)?);
        meter.charge(24 + count)?;
        for (pair, index) in pairs.chunks(2).zip(0..) {
            keys.push(meter, pair[0])?;
            order.push(meter, index)?;
        }
        ops::sort(self.heap, &keys, &mut order)?;
        let meter = &self.heap.meter;
        let mut sorted = Seq::with_capacity(meter, 2 * count)?;
        order.iter().try_for_each(|&index| sorted.extend(meter, &pairs[2 * index as usize..][..2]))?;
        meter.release(pairs.bytes() + keys.bytes() + order.bytes());
        Ok(sorted)
    }

    /// Goes on in the innermost container. Returns its next value, if that is due.
    fn advance(&mut self) -> Result<Option<Val>> {
        let Some(open) = self.open.last_mut() else { return Ok(None) };
        let (next, closer) = match open.contents {
            Contents::Items(items) => {
                open.position += 1;
                (self.heap[items].get(open.position - 1).map(|&item| (None, item)), "]")
            }
            Contents::Members(members) => {
                let entry = self.heap[members].next_entry(&self.heap.meter, &mut open.position)?;
                (entry.map(|entry| (Some(entry.key), entry.value)), "}")
            }
            Contents::Pairs(pairs) => {
                open.position += 2;
                (
                    self.heap[pairs]
                        .get(open.position - 2..open.position)
                        .map(|pair| (Some(pair[0]), pair[1])),
                    "}",
                )
            }
            Contents::Replaced => {
                self.open.pop();
                return Ok(None);
            }
        };
        let has_written = open.has_written;
        let Some((key, value)) = next else {
            self.open.pop();
            self.level -= 1;
            if has_written {
                self.break_line()?;
            }
            return self.push(closer).map(|()| None);
        };
        let is_key = |plain: Val| plain.is_int() || matches!(plain, Val::Str(_) | Val::Float(_) | Val::None);
        if let Some(key) = key.filter(|&key| !is_key(self.heap.plain(key))) {
            if self.skips_keys {
                return Ok(None);
            }
            let class = self.heap.short_class_name(self.heap.class_of(key));
            let class = &class[..class.floor_char_boundary(100)];
            return Err(Fault::type_error(format!(
                "keys must be str, int, float, bool or None, not {class}"
            )));
        }
        open.has_written = true;
        if has_written {
            self.push_separator(self.item_separator, ", ")?;
        }
        self.break_line()?;
        if let Some(key) = key {
            self.push_key(self.heap.plain(key))?;
        }
        Ok(Some(value))
    }

    fn push_key(&mut self, plain: Val) -> Result<()> {
        if let Val::Str(id) = plain {
            push_quoted(&self.heap.meter, &mut self.out, self.heap.str(id), self.is_ascii_only)?;
        } else {
            self.push("\"")?;
            self.push_literal(plain)?;
            self.push("\"")?;
        }
        self.push_separator(self.key_separator, ": ")
    }
}

//! `str.format` and `str.format_map`. A field can index its argument, and in `full` read what the gate would admit.

use std::ops::Range;

use super::markup::{self, Field, Token};
use super::spec::leading_number;
use super::{SCRATCH_FUEL, SpecText, push_field};
use crate::buffer::Text;
use crate::fault::{Cause, Fault, Result};
use crate::heap::{Heap, Id, Str, Val};
use crate::lang::Conversion;
use crate::ops::attribute;
use crate::ops::special::settle;
use crate::ops::subscript::subscript;
use crate::profile::Profile;

/// A field's spec can hold fields, and theirs cannot.
const MAX_DEPTH: u32 = 2;

/// Where the fields of a template find their values.
#[derive(Clone, Copy)]
pub(crate) enum Fields<'a> {
    Arguments(&'a [Val], &'a [(Id<Str>, Val)]),
    Mapping(Val),
}

pub(crate) fn fill_template(heap: &mut Heap, template: Id<Str>, fields: Fields) -> Result<Val> {
    let size = heap.str(template).len();
    heap.meter.charge(size as u64 / 2)?;
    let filled = Filler { heap, template, fields, numbering: Numbering::Undecided }.fill(0..size, 1)?;
    heap.new_str(filled)
}

#[derive(Clone, Copy)]
enum Numbering {
    Undecided,
    Manual,
    Automatic { next: u64 },
}

impl Numbering {
    /// The argument's index for a field with this number, or with none.
    fn index(&mut self, number: Option<u64>) -> Result<u64> {
        let (index, numbering) = match (*self, number) {
            (Numbering::Undecided | Numbering::Manual, Some(number)) => (number, Numbering::Manual),
            (Numbering::Undecided, None) => (0, Numbering::Automatic { next: 1 }),
            (Numbering::Automatic { next }, None) => (next, Numbering::Automatic { next: next + 1 }),
            (_, number) => {
                let (manual, automatic) = ("manual field specification", "automatic field numbering");
                let (from, to) = if number.is_none() { (manual, automatic) } else { (automatic, manual) };
                return Err(Fault::value_error(format!("cannot switch from {from} to {to}")));
            }
        };
        *self = numbering;
        Ok(index)
    }
}

/// It works on byte ranges of the template, because looking up a key changes the heap.
struct Filler<'a> {
    heap: &'a mut Heap,
    template: Id<Str>,
    fields: Fields<'a>,
    numbering: Numbering,
}

impl Filler<'_> {
    fn text(&self, range: Range<usize>) -> &str {
        &self.heap.str(self.template)[range]
    }

    fn fill(&mut self, range: Range<usize>, depth: u32) -> Result<Text> {
        if depth > MAX_DEPTH {
            return Err(Fault::value_error("Max string recursion exceeded"));
        }
        let (mut out, mut at) = (Text::default(), range.start);
        while at < range.end {
            self.heap.meter.charge(2)?;
            match markup::next_token(self.text(0..range.end), &mut at)? {
                Token::Literal(literal) => out.push_str(&self.heap.meter, self.text(literal))?,
                Token::Field(field) => self.push_field(&mut out, field, depth)?,
            }
        }
        Ok(out)
    }

    fn push_field(&mut self, out: &mut Text, field: Field, depth: u32) -> Result<()> {
        self.heap.meter.charge(10 + field.name.len() as u64)?;
        let value = self.look_up(field.name)?;
        let conversion = field.conversion.map(conversion).transpose()?;
        let mut spec = SpecText(self.template, field.spec.clone());
        if self.text(field.spec.clone()).contains('{') {
            self.heap.meter.charge(SCRATCH_FUEL + field.spec.len() as u64 / 2)?;
            let filled = self.fill(field.spec, depth + 1)?;
            let bytes = 0..filled.len();
            spec = SpecText(self.heap.add_text(filled)?, bytes);
        }
        push_field(self.heap, out, value, conversion, Some(spec).filter(|spec| !spec.1.is_empty()))
    }

    fn look_up(&mut self, name: Range<usize>) -> Result<Val> {
        let mut at = self.text(name.clone()).find(['.', '[']).map_or(name.end, |length| name.start + length);
        let mut value = match leading_number(self.text(name.start..at))? {
            (number, "") => self.positional(number)?,
            _ => self.named(name.start..at)?,
        };
        while at < name.end {
            self.heap.meter.charge(8)?;
            let key = at + 1..at + 1 + key_length(self.text(at..name.end))?;
            if self.text(at..name.end).starts_with('.') {
                (value, at) = (self.attribute(value, key.clone())?, key.end);
                continue;
            }
            at = key.end + 1;
            let key = match leading_number(self.text(key.clone()))? {
                (Some(index), "") => Val::Int(index as i64),
                _ => self.heap.substring(self.template, key)?,
            };
            value = subscript(self.heap, value, key)?;
        }
        Ok(value)
    }

    fn attribute(&mut self, object: Val, name: Range<usize>) -> Result<Val> {
        if self.heap.settings.profile < Profile::Full {
            return Err(Cause::Refuse(
                "attribute",
                "a format field can read an attribute only in the full profile".into(),
            )
            .into());
        }
        let name = self
            .heap
            .substring(self.template, name)
            .and_then(|name| attribute::checked_name(self.heap, name))?;
        attribute::get(self.heap, object, name).and_then(|step| settle(self.heap, step))
    }

    fn positional(&mut self, number: Option<u64>) -> Result<Val> {
        let index = self.numbering.index(number)?;
        let Fields::Arguments(positional, _) = self.fields else {
            return Err(Fault::value_error("Format string contains positional fields"));
        };
        usize::try_from(index).ok().and_then(|index| positional.get(index).copied()).ok_or_else(|| {
            Fault::index_error(format!("Replacement index {index} out of range for positional args tuple"))
        })
    }

    fn named(&mut self, name: Range<usize>) -> Result<Val> {
        if let Fields::Arguments(_, keywords) = self.fields {
            for &(keyword, value) in keywords {
                self.heap.meter.charge(2 + name.len() as u64 / 16)?;
                if self.heap.str(keyword) == self.text(name.clone()) {
                    return Ok(value);
                }
            }
        }
        let key = self.heap.substring(self.template, name)?;
        match self.fields {
            Fields::Arguments(..) => Err(self.heap.key_error(key)),
            Fields::Mapping(mapping) => subscript(self.heap, mapping, key),
        }
    }
}

/// The length of the key in the `[key]` or `.key` that starts the rest of a field's name.
fn key_length(rest: &str) -> Result<usize> {
    Err(Fault::value_error(match rest.as_bytes() {
        [b'.'] | [b'.', b'.' | b'[', ..] | [b'[', b']', ..] => "Empty attribute in format string",
        [b'.', key @ ..] => return Ok(key.iter().take_while(|byte| !b".[".contains(byte)).count()),
        [b'[', key @ ..] => match key.iter().position(|&byte| byte == b']') {
            Some(length) => return Ok(length),
            None => "Missing ']' in format string",
        },
        _ => "Only '.' or '[' may follow ']' in format field specifier",
    }))
}

fn conversion(c: char) -> Result<Conversion> {
    Err(Fault::value_error(match c {
        's' => return Ok(Conversion::Str),
        'r' => return Ok(Conversion::Repr),
        'a' => return Ok(Conversion::Ascii),
        '!'..='~' => format!("Unknown conversion specifier {c}"),
        _ => format!("Unknown conversion specifier \\x{:x}", u32::from(c)),
    }))
}

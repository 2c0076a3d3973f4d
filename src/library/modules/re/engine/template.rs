//! The replacement of `sub` and `expand`.

use super::cursor::{Cursor, Parsed, Source, Token, group_number, quoted};
use super::escapes::{Numbered, control};
use super::matcher::Captures;
use super::program::Program;
use crate::buffer::{Buffer, weighs};
use crate::fault::{Fault, Result};
use crate::meter::Meter;

/// A group, and how much of the literal text comes before it.
struct Slot {
    offset: u32,
    group: u32,
}

weighs!(Slot = 8);

#[derive(Default)]
pub(crate) struct Template {
    literal: Buffer<u8>,
    slots: Buffer<Slot>,
}

impl Template {
    pub fn parse(meter: &Meter, source: Source<'_>, program: &Program) -> Parsed<Self> {
        let bytes = match source {
            Source::Str(text) => text.as_bytes(),
            Source::Bytes(bytes) => bytes,
        };
        meter.charge_bytes(bytes.len() as u64)?;
        if !bytes.contains(&b'\\') {
            return Ok(Template { literal: Buffer::copied(meter, bytes)?, slots: Buffer::default() });
        }
        let (mut cursor, mut template) = (Cursor::new(meter, source)?, Template::default());
        loop {
            let start = cursor.at;
            let (found, at) = match cursor.take()? {
                Token::End => return Ok(template),
                Token::Escaped('g') => (Numbered::Group(bracketed_group(&mut cursor, program)?), start + 3),
                Token::Escaped(digit @ '0'..='9') => {
                    (cursor.numbered(u32::from(digit) - u32::from('0'), start)?, start + 1)
                }
                Token::Escaped(letter) if letter.is_ascii_alphabetic() => {
                    (Numbered::Code(control(letter).map_or_else(|| cursor.bad_escape(start), Ok)?), start)
                }
                Token::Plain(c) | Token::Escaped(c @ '\\') => (Numbered::Code(c.into()), start),
                Token::Escaped(c) => {
                    template.literal.push(meter, b'\\')?;
                    (Numbered::Code(c.into()), start)
                }
            };
            match found {
                Numbered::Code(code) => template.push_code(&cursor, code)?,
                Numbered::Group(group) if group > program.groups => {
                    return cursor.no_such_group(&group.to_string(), at);
                }
                Numbered::Group(group) => {
                    template.slots.push(meter, Slot { offset: template.literal.len() as u32, group })?;
                }
            }
        }
    }

    fn push_code(&mut self, cursor: &Cursor<'_>, code: u32) -> Result<()> {
        match char::from_u32(code).filter(|_| cursor.is_str) {
            Some(c) => self.literal.extend(cursor.meter, c.encode_utf8(&mut [0; 4]).as_bytes()),
            None => self.literal.push(cursor.meter, code as u8),
        }
    }

    /// Appends the replacement for a match in `subject`.
    pub fn expand(
        &self,
        meter: &Meter,
        subject: &[u8],
        captures: Captures<'_>,
        out: &mut Buffer<u8>,
    ) -> Result<()> {
        let mut done = 0;
        for slot in self.slots.iter() {
            meter.charge(2)?;
            out.extend(meter, &self.literal[done..slot.offset as usize])?;
            out.extend(meter, &subject[captures.group(slot.group).unwrap_or_default()])?;
            done = slot.offset as usize;
        }
        out.extend(meter, &self.literal[done..])
    }

    pub fn has_groups(&self) -> bool {
        !self.slots.is_empty()
    }

    pub fn discard(self, meter: &Meter) {
        meter.release(self.literal.bytes() + self.slots.bytes());
    }
}

/// Reads what follows `\g`.
fn bracketed_group(cursor: &mut Cursor<'_>, program: &Program) -> Parsed<u32> {
    if !cursor.eat('<')? {
        return cursor.fail("missing <", cursor.at);
    }
    let start = cursor.at;
    let name = cursor.name('>', "group name")?;
    match group_number(&name) {
        Some(group) if group > program.groups => cursor.no_such_group(&name, start),
        Some(group) => Ok(group),
        None => {
            cursor.check_group_name(&name, start)?;
            let group = program.group_named(cursor.meter, &name)?;
            Ok(group.ok_or_else(|| Fault::index_error(format!("unknown group name {}", quoted(&name))))?)
        }
    }
}

//! `csv.reader`: a state machine that is fed a line at a time.

use super::dialect::{self, Dialect, Quoting};
use super::error;
use crate::buffer::{Text, weighs};
use crate::fault::{Fault, Result};
use crate::heap::{
    Args, Handle, Heap, Id, Marker, NativeClass, Object, Reply, Seq, Step, Str, Task, Val, Want,
};
use crate::heap::{classes, natives};
use crate::ops;

struct FieldLimit(i64);

struct Reader {
    lines: Val,
    dialect: Val,
    line_number: i64,
}

weighs!(FieldLimit = 8, Reader = 40);

impl Object for FieldLimit {
    fn trace(&self, _: &mut Marker) {}
}

impl Object for Reader {
    fn trace(&self, marker: &mut Marker) {
        marker.mark_all(&[self.lines, self.dialect]);
    }
}

static READER: NativeClass = NativeClass {
    name: "_csv.reader",
    tables: &[natives![of &READER;
        field "dialect" => |heap, args| Ok(heap[args.object::<Reader>(heap)?].dialect);
        field "line_num" => |heap, args| Ok(heap[args.object::<Reader>(heap)?].line_number);
    ]],
    next: Some(next),
    is_final: true,
    ..NativeClass::PLAIN
};

fn field_limit(heap: &mut Heap) -> Result<Handle<FieldLimit>> {
    heap.singleton(|heap| heap.add_object(&classes::OBJECT, FieldLimit(128 << 10)))
}

pub(super) fn field_size_limit(heap: &mut Heap, args: &Args) -> Result<i64> {
    let limit = field_limit(heap)?;
    match args.get(0) {
        None => Ok(heap[limit].0),
        Some(Val::Int(new)) => Ok(std::mem::replace(&mut heap[limit].0, new)),
        Some(Val::BigInt(_)) => Err(Fault::overflow("Python int too large to convert to C long")),
        Some(_) => Err(Fault::type_error("limit must be an integer")),
    }
}

pub(super) fn new(heap: &mut Heap, args: &Args) -> Result<Val> {
    heap.new_object(&READER, Reader { lines: args[0], dialect: args[1], line_number: 0 })
}

fn next(heap: &mut Heap, reader: Val) -> Result<Step> {
    let Some(reader) = heap.downcast::<Reader>(reader) else { return Ok(Step::END) };
    heap.meter.charge(30)?;
    Ok(Step::task(Record {
        reader,
        dialect: dialect::of(heap, heap[reader].dialect)?,
        limit: field_limit(heap).map(|limit| heap[limit].0)?,
        row: heap.add(Seq::default())?,
        field: Text::default(),
        length: 0,
        is_quoted: false,
        state: State::Start,
    }))
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// Of the record. Once a line has been read, this means that the record is complete.
    Start,
    FieldStart,
    Bare,
    BareEscape,
    /// In a bare field since an escaped line break, where the end of a line does not end the record.
    Continued,
    Quoted,
    QuotedEscape,
    AfterQuote,
    LineBreak,
}

/// One record while it is being read.
struct Record {
    reader: Handle<Reader>,
    dialect: Dialect,
    limit: i64,
    row: Id<Seq>,
    field: Text,
    length: i64,
    is_quoted: bool,
    state: State,
}

impl Task for Record {
    fn resume(&mut self, heap: &mut Heap, reply: Reply) -> Result<Want<'_>> {
        match reply {
            Reply::Start => {}
            Reply::Exhausted(_) if self.length == 0 && self.state != State::Quoted => {
                return Ok(Want::Finish(Step::END));
            }
            Reply::Exhausted(_) if self.dialect.is_strict => {
                return Err(error(heap, "unexpected end of data"));
            }
            Reply::Exhausted(_) => self.state = self.end_field(heap, None)?,
            Reply::Value(line) => {
                let Val::Str(line) = heap.plain(line) else {
                    let (class, hint) = (heap.type_name(line), "the file should be opened in text mode");
                    return Err(error(
                        heap,
                        &format!("iterator should return strings, not {class} ({hint})"),
                    ));
                };
                heap[self.reader].line_number += 1;
                self.feed(heap, line)?;
            }
        }
        Ok(if self.state == State::Start && !matches!(reply, Reply::Start) {
            Want::Finish(Val::List(self.row).into())
        } else {
            Want::Await(Step::Next(heap[self.reader].lines))
        })
    }

    fn trace(&self, marker: &mut Marker) {
        marker.mark_all(&[self.reader.value(), Val::List(self.row)]);
    }

    fn bytes(&self) -> u64 {
        self.field.bytes()
    }
}

impl Record {
    fn feed(&mut self, heap: &mut Heap, line: Id<Str>) -> Result<()> {
        heap.meter.charge(4 + heap.str(line).len() as u64)?;
        let mut at = 0;
        loop {
            if matches!(self.state, State::Bare | State::Quoted) {
                let Dialect { delimiter, quote, escape, .. } = self.dialect;
                let rest = &heap.str(line)[at..];
                let is_mark =
                    |c| matches!(c, '\r' | '\n') || c == delimiter || [quote, escape].contains(&Some(c));
                let plain = &rest[..rest.find(is_mark).unwrap_or(rest.len())];
                self.field.push_str(&heap.meter, plain)?;
                at += plain.len();
                self.lengthen(heap, plain.chars().count())?;
            }
            heap.meter.charge(4)?;
            let c = heap.str(line)[at..].chars().next();
            self.state = self.step(heap, c)?;
            let Some(c) = c else { return Ok(()) };
            at += c.len_utf8();
        }
    }

    /// The state after a character, or after the end of a line.
    fn step(&mut self, heap: &mut Heap, next: Option<char>) -> Result<State> {
        let Dialect { delimiter, quote, escape, quoting, .. } = self.dialect;
        let c = next.unwrap_or('\n');
        let (is_break, is_escape) = (matches!(c, '\r' | '\n'), Some(c) == escape);
        let is_quote = Some(c) == quote && quoting != Quoting::Never;
        let state = match self.state {
            State::Start | State::LineBreak if is_break => {
                return Ok(next.map_or(State::Start, |_| State::LineBreak));
            }
            State::LineBreak => {
                let hint = "do you need to open the file with newline=''?";
                return Err(error(heap, &format!("new-line character seen in unquoted field - {hint}")));
            }
            State::BareEscape if is_break && next.is_some() => State::Continued,
            State::BareEscape => State::Bare,
            State::QuotedEscape => State::Quoted,
            State::Quoted | State::Continued if next.is_none() => return Ok(self.state),
            State::Quoted if is_escape => return Ok(State::QuotedEscape),
            State::Quoted if is_quote => {
                return Ok(if self.dialect.doubles_quotes { State::AfterQuote } else { State::Bare });
            }
            State::Quoted => State::Quoted,
            State::Start | State::FieldStart if is_quote => {
                self.is_quoted = true;
                return Ok(State::Quoted);
            }
            State::Start | State::FieldStart if c == ' ' && self.dialect.skips_spaces => {
                return Ok(State::FieldStart);
            }
            _ if is_break || c == delimiter => return self.end_field(heap, next),
            State::AfterQuote if is_quote => State::Quoted,
            State::AfterQuote if self.dialect.is_strict => {
                return Err(error(
                    heap,
                    &format!("'{delimiter}' expected after '{}'", quote.unwrap_or_default()),
                ));
            }
            State::AfterQuote => State::Bare,
            _ if is_escape => return Ok(State::BareEscape),
            State::Continued => State::Continued,
            State::Start | State::FieldStart | State::Bare => State::Bare,
        };
        self.field.push(&heap.meter, c)?;
        self.lengthen(heap, 1).map(|()| state)
    }

    fn lengthen(&mut self, heap: &mut Heap, characters: usize) -> Result<()> {
        self.length += characters as i64;
        if self.length > self.limit {
            return Err(error(heap, &format!("field larger than field limit ({})", self.limit)));
        }
        Ok(())
    }

    /// Adds the field to the row, and gives the state after the character that ended it.
    fn end_field(&mut self, heap: &mut Heap, ender: Option<char>) -> Result<State> {
        let (text, is_bare) = (std::mem::take(&mut self.field), !std::mem::take(&mut self.is_quoted));
        let value = match (self.dialect.quoting, std::mem::take(&mut self.length)) {
            (Quoting::Strings | Quoting::NotNull, 0) if is_bare => Val::None,
            (Quoting::Strings | Quoting::NonNumeric, 1..) if is_bare => {
                let text = heap.new_str(text)?;
                ops::call_now(heap, Val::NativeClass(&classes::FLOAT), &[text])?
            }
            _ => heap.new_str(text)?,
        };
        heap.append(self.row, value)?;
        Ok(match ender {
            None => State::Start,
            Some('\r' | '\n') => State::LineBreak,
            Some(_) => State::FieldStart,
        })
    }
}

//! `csv.writer`.

use super::dialect::{self, Dialect, Quoting};
use super::error;
use crate::buffer::{Text, weighs};
use crate::fault::Result;
use crate::heap::{Args, Heap, Marker, NativeClass, Object, Step, Val, natives};
use crate::lang::Special;
use crate::ops::{self, Consumer};

#[derive(Clone, Copy)]
struct Writer {
    write: Val,
    dialect: Val,
}

weighs!(Writer = 32);

impl Object for Writer {
    fn trace(&self, marker: &mut Marker) {
        marker.mark_all(&[self.write, self.dialect]);
    }
}

static WRITER: NativeClass = NativeClass {
    name: "_csv.writer",
    tables: &[natives![of &WRITER;
        field "dialect" => |heap, args| Ok(heap[args.object::<Writer>(heap)?].dialect);
        method "writerow(row, /)" => |heap, args| heap[args.object::<Writer>(heap)?].write_row(heap, args[0]);
        method "writerows(rows, /)" => |heap, args| ops::consume(heap, args[0], heap[args.object::<Writer>(heap)?]);
    ]],
    is_final: true,
    ..NativeClass::PLAIN
};

pub(super) fn new(heap: &mut Heap, args: &Args) -> Result<Val> {
    heap.new_object(&WRITER, Writer { write: args[0], dialect: args[1] })
}

impl Consumer for Writer {
    fn take(&mut self, heap: &mut Heap, row: Val) -> Result<Option<Val>> {
        self.write_row(heap, row).and_then(|step| ops::settle(heap, step)).map(|_| None)
    }

    fn finish(&mut self, _: &mut Heap) -> Result<Step> {
        Ok(().into())
    }

    fn trace(&self, marker: &mut Marker) {
        Object::trace(self, marker);
    }
}

impl Writer {
    fn write_row(self, heap: &mut Heap, row: Val) -> Result<Step> {
        if !ops::is_iterable(heap, row)? {
            return Err(error(heap, &format!("iterable expected, not {}", heap.type_name(row))));
        }
        heap.meter.charge(20)?;
        let (dialect, fields) = (dialect::of(heap, self.dialect)?, ops::iterate(heap, row)?);
        let (mut line, mut last) = (Text::default(), None);
        while let Some(field) = ops::next_now(heap, fields)? {
            if last.replace(field).is_some() {
                line.push(&heap.meter, dialect.delimiter)?;
            }
            push_field(heap, &mut line, &dialect, field)?;
        }
        if let Some(only) = last.filter(|_| line.is_empty()) {
            if !can_quote(&dialect, only) {
                return Err(error(heap, "single empty field record must be quoted"));
            }
            line.push_repeated(&heap.meter, dialect.quote.unwrap_or_default(), 2)?;
        }
        line.push_str(&heap.meter, heap.str(dialect.terminator))?;
        let line = heap.new_str(line)?;
        ops::call(heap, self.write, &[line])
    }
}

/// Whether an empty field would still mean the same in quotes.
fn can_quote(dialect: &Dialect, field: Val) -> bool {
    !matches!(
        (dialect.quoting, field),
        (Quoting::Never, _) | (Quoting::Strings | Quoting::NotNull, Val::None)
    )
}

fn is_numeric(heap: &mut Heap, value: Val) -> Result<bool> {
    for conversion in [Special::Index, Special::Int, Special::Float] {
        if value.has_protocol() && ops::special(heap, value, conversion)?.is_some() {
            return Ok(true);
        }
    }
    Ok(heap.plain(value).is_number())
}

fn push_field(heap: &mut Heap, line: &mut Text, dialect: &Dialect, field: Val) -> Result<()> {
    let is_str = matches!(heap.plain(field), Val::Str(_));
    let mut is_quoted = match dialect.quoting {
        Quoting::Minimal | Quoting::Never => false,
        Quoting::All => true,
        Quoting::NonNumeric => !is_numeric(heap, field)?,
        Quoting::Strings => is_str,
        Quoting::NotNull => !matches!(field, Val::None),
    };
    let text = match field {
        Val::None => Text::default(),
        _ => ops::str(heap, if is_str { heap.plain(field) } else { field })?,
    };
    if text.is_empty() && dialect.delimiter == ' ' && dialect.skips_spaces {
        if !can_quote(dialect, field) {
            return Err(error(
                heap,
                "empty field must be quoted if delimiter is a space and skipinitialspace is true",
            ));
        }
        is_quoted = true;
    }
    let (meter, terminator) = (&heap.meter, heap.str(dialect.terminator));
    meter.charge(12 + (text.len() as u64).saturating_mul(3 + terminator.len() as u64 / 4))?;
    let is_mark = |c: char| {
        let is_break = matches!(c, '\r' | '\n') || terminator.chars().any(|end| end == c);
        is_break || c == dialect.delimiter || [dialect.quote, dialect.escape].contains(&Some(c))
    };
    // Quotes protect any other mark.
    let needs_escape = |c: char| {
        dialect.quoting == Quoting::Never
            || Some(c) == dialect.escape
            || Some(c) == dialect.quote && !dialect.doubles_quotes
    };
    is_quoted |= text.contains(|c| is_mark(c) && !needs_escape(c));
    let quote = dialect.quote.filter(|_| is_quoted);
    quote.map_or(Ok(()), |quote| line.push(meter, quote))?;
    let mut done = 0;
    for (at, c) in text.char_indices().filter(|&(_, c)| is_mark(c) && (needs_escape(c) || Some(c) == quote)) {
        let Some(prefix) = (if needs_escape(c) { dialect.escape } else { quote }) else {
            return Err(error(heap, "need to escape, but no escapechar set"));
        };
        line.push_str(meter, &text[done..at])?;
        line.push(meter, prefix)?;
        done = at;
    }
    line.push_str(meter, &text[done..])?;
    text.discard(meter);
    quote.map_or(Ok(()), |quote| line.push(meter, quote))
}

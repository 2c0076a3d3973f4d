//! A dialect whose settings have been checked.

use crate::buffer::weighs;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, Id, Marker, NativeClass, Object, Str, Val, natives};
use crate::ops;

/// In the order of the `QUOTE_` constants.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Quoting {
    Minimal,
    All,
    NonNumeric,
    Never,
    Strings,
    NotNull,
}

const QUOTINGS: [Quoting; 6] =
    [Quoting::Minimal, Quoting::All, Quoting::NonNumeric, Quoting::Never, Quoting::Strings, Quoting::NotNull];

#[derive(Clone, Copy)]
pub(super) struct Dialect {
    pub delimiter: char,
    pub quote: Option<char>,
    pub escape: Option<char>,
    pub terminator: Id<Str>,
    pub quoting: Quoting,
    pub doubles_quotes: bool,
    pub skips_spaces: bool,
    pub is_strict: bool,
}

weighs!(Dialect = 24);

impl Object for Dialect {
    fn trace(&self, marker: &mut Marker) {
        marker.mark(Val::Str(self.terminator));
    }
}

pub(super) static DIALECT: NativeClass = NativeClass {
    name: "_csv.Dialect",
    tables: &[natives![of &DIALECT;
        field "delimiter" => |heap, args| heap.new_char(of(heap, args.this)?.delimiter);
        field "doublequote" => |heap, args| Ok(of(heap, args.this)?.doubles_quotes);
        field "escapechar" => |heap, args| of(heap, args.this)?.escape.map_or(Ok(Val::None), |c| heap.new_char(c));
        field "lineterminator" => |heap, args| Ok(Val::Str(of(heap, args.this)?.terminator));
        field "quotechar" => |heap, args| of(heap, args.this)?.quote.map_or(Ok(Val::None), |c| heap.new_char(c));
        field "quoting" => |heap, args| Ok(of(heap, args.this)?.quoting as i64);
        field "skipinitialspace" => |heap, args| Ok(of(heap, args.this)?.skips_spaces);
        field "strict" => |heap, args| Ok(of(heap, args.this)?.is_strict);
    ]],
    is_final: true,
    ..NativeClass::PLAIN
};

pub(super) fn of(heap: &Heap, value: Val) -> Result<Dialect> {
    heap.downcast(value)
        .map(|dialect| heap[dialect])
        .ok_or_else(|| Fault::type_error("a dialect is required"))
}

fn character(heap: &Heap, name: &str, given: Option<Val>, usual: Option<char>) -> Result<Option<char>> {
    let or_none = if name == "delimiter" { "" } else { " or None" };
    Err(Fault::type_error(match given {
        None => return Ok(usual),
        Some(Val::None) if !or_none.is_empty() => return Ok(None),
        Some(Val::Str(id)) if heap.char_count(id) == 1 => return Ok(heap.str(id).chars().next()),
        Some(Val::Str(_)) => format!("\"{name}\" must be a 1-character string"),
        Some(other) => format!("\"{name}\" must be string{or_none}, not {}", heap.type_name(other)),
    }))
}

pub(super) fn new(heap: &mut Heap, args: &Args) -> Result<Val> {
    let [delimiter, doubles, escape, terminator, quote, quoting, skips, strict] = args.all();
    heap.meter.charge(24)?;
    let delimiter = character(heap, "delimiter", delimiter, None)?.unwrap_or(',');
    let escape = character(heap, "escapechar", escape, None)?;
    let terminator = terminator.map_or_else(|| heap.str_of("\r\n"), Ok)?;
    if !matches!(terminator, Val::Str(_) | Val::None) {
        return Err(Fault::type_error("\"lineterminator\" must be a string"));
    }
    let quote = character(heap, "quotechar", quote, Some('"'))?;
    let quoting = match quoting {
        None if quote.is_none() => Quoting::Never,
        None => Quoting::Minimal,
        Some(Val::Int(index @ 0..6)) => QUOTINGS[index as usize],
        Some(Val::Int(_) | Val::BigInt(_)) => return Err(Fault::type_error("bad \"quoting\" value")),
        Some(_) => return Err(Fault::type_error("\"quoting\" must be an integer")),
    };
    if quote.is_none() && quoting != Quoting::Never {
        return Err(Fault::type_error("quotechar must be set if quoting enabled"));
    }
    let mut option = |given: Option<Val>, usual| given.map_or(Ok(usual), |value| ops::truth(heap, value));
    let dialect = Dialect {
        delimiter,
        quote,
        escape,
        quoting,
        doubles_quotes: option(doubles, true)?,
        skips_spaces: option(skips, false)?,
        is_strict: option(strict, false)?,
        terminator: terminator.as_str().ok_or_else(|| Fault::type_error("lineterminator must be set"))?,
    };
    dialect.check_marks(heap)?;
    heap.new_object(&DIALECT, dialect)
}

impl Dialect {
    /// No character may have two meanings.
    fn check_marks(&self, heap: &Heap) -> Result<()> {
        let marks =
            [("delimiter", Some(self.delimiter)), ("escapechar", self.escape), ("quotechar", self.quote)];
        let terminator = heap.str(self.terminator);
        heap.meter.charge(3 * terminator.len() as u64)?;
        for (name, mark) in marks {
            match mark {
                Some(c) if c == '\r' || c == '\n' || c == ' ' && self.skips_spaces && name != "delimiter" => {
                    return Err(Fault::value_error(format!("bad {name} value")));
                }
                Some(c) if terminator.contains(c) => {
                    return Err(Fault::value_error(format!("bad {name} or lineterminator value")));
                }
                _ => {}
            }
        }
        for ((first, ours), (second, theirs)) in
            [(marks[0], marks[1]), (marks[0], marks[2]), (marks[1], marks[2])]
        {
            if ours.is_some() && ours == theirs {
                return Err(Fault::value_error(format!("bad {first} or {second} value")));
            }
        }
        Ok(())
    }
}

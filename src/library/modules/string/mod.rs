//! `string`. Only the parser of format strings, which `str.format` shares, is in Rust.

use crate::fault::Result;
use crate::heap::{Args, Heap, Module, Val, natives};
use crate::ops::format::markup::{Token, next_token};

pub(super) static MODULE: Module = Module {
    name: "string",
    source: include_str!("source.py"),
    exports: "Formatter Template ascii_letters ascii_lowercase ascii_uppercase capwords digits hexdigits \
        octdigits printable punctuation whitespace",
    ..Module::PLAIN
};

pub(super) static NATIVES: Module = Module {
    name: "_string",
    tables: &[natives![in "_string";
        function "piece(template: plain, offset)" => piece;
    ]],
    ..Module::PLAIN
};

/// The item of `Formatter.parse` at a byte offset, and the offset of the next; or `None` at the end.
fn piece(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (Val::Str(id), Val::Int(offset)) = (args[0], args[1]) else { return Ok(Val::None) };
    let (template, start) = (heap.str(id), offset as usize);
    if template.get(start..).is_none_or(str::is_empty) {
        return Ok(Val::None);
    }
    let (mut at, mut literal, mut field) = (start, start..start, None);
    // Text runs on into a field, or into a doubled brace, which ends it.
    while at < template.len() && at == literal.end {
        // A field that never closes is read to the end before it fails.
        let token = next_token(template, &mut at)
            .inspect_err(|_| heap.meter.charge_later((template.len() - start) as u64));
        match token? {
            Token::Literal(more) => literal.end = more.end,
            Token::Field(found) => field = Some(found),
        }
    }
    heap.meter.charge(16 + (at - start) as u64)?;
    let mut parts = [heap.substring(id, literal)?, Val::None, Val::None, Val::None];
    if let Some(field) = field {
        parts[1] = heap.substring(id, field.name)?;
        parts[2] = heap.substring(id, field.spec)?;
        parts[3] = field.conversion.map_or(Ok(Val::None), |c| heap.new_char(c))?;
    }
    let parts = heap.tuple_of(&parts)?;
    heap.tuple_of(&[parts, Val::count(at)])
}

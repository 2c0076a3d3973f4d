//! `maketrans` and `translate`, whose tables are dicts for str and 256 bytes for bytes.

use super::method::str_argument;
use crate::buffer::Text;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Bytes, Dict, Heap, Id, Str, Val};
use crate::lang::Exception;
use crate::ops;
use crate::ops::format::{Textual, character};
use crate::text::{CharSet, Chars};

pub(super) fn str_table(heap: &mut Heap, args: &Args) -> Result<Val> {
    let [from, to, deleted] = args.all();
    let to = to.map(|to| str_argument(heap, "maketrans", "argument 2", to)).transpose()?;
    let deleted =
        deleted.map(|deleted| str_argument(heap, "maketrans", "argument 3", deleted)).transpose()?;
    let table = heap.add(Dict::default())?;
    match (from, to) {
        (Some(Val::Dict(mapping)), None) => add_mapping(heap, table, mapping)?,
        (_, None) => {
            return Err(Fault::type_error("if you give only one argument to maketrans it must be a dict"));
        }
        (Some(Val::Str(from)), Some(to)) => add_pairs(heap, table, from, to)?,
        _ => {
            return Err(Fault::type_error(
                "first maketrans argument must be a string if there is a second argument",
            ));
        }
    }
    let mut at = 0;
    while let Some(c) = deleted.and_then(|deleted| next_character(heap, deleted, &mut at)) {
        heap.meter.charge(2)?;
        ops::dict::insert(heap, table, code(c), Val::None)?;
    }
    Ok(Val::Dict(table))
}

fn add_pairs(heap: &mut Heap, table: Id<Dict>, from: Id<Str>, to: Id<Str>) -> Result<()> {
    if heap.char_count(from) != heap.char_count(to) {
        return Err(Fault::value_error("the first two maketrans arguments must have equal length"));
    }
    let (mut from_at, mut to_at) = (0, 0);
    while let Some((old, new)) =
        next_character(heap, from, &mut from_at).zip(next_character(heap, to, &mut to_at))
    {
        heap.meter.charge(3)?;
        ops::dict::insert(heap, table, code(old), code(new))?;
    }
    Ok(())
}

fn add_mapping(heap: &mut Heap, table: Id<Dict>, mapping: Id<Dict>) -> Result<()> {
    let mut position = 0;
    while let Some(entry) = heap[mapping].next_entry(&heap.meter, &mut position)? {
        let key = match entry.key {
            key if key.is_int() => key,
            Val::Str(_) => str::single_character(heap, entry.key)
                .map(code)
                .ok_or_else(|| Fault::value_error("string keys in translate table must be of length 1"))?,
            _ => return Err(Fault::type_error("keys in translate table must be strings or integers")),
        };
        ops::dict::insert(heap, table, key, entry.value)?;
    }
    Ok(())
}

pub(super) fn translate_str(heap: &mut Heap, text: Id<Str>, table: Val) -> Result<Val> {
    let (mut out, mut at) = (Text::with_capacity(&heap.meter, heap.str(text).len() as u64)?, 0);
    while let Some(c) = next_character(heap, text, &mut at) {
        heap.meter.charge(3)?;
        match look_up(heap, table, code(c))? {
            None => out.push(&heap.meter, c)?,
            Some(Val::None) => {}
            Some(Val::Str(id)) => out.push_str(&heap.meter, heap.str(id))?,
            Some(int) if int.is_int() => {
                let out_of_range = || Fault::value_error("character mapping must be in range(0x110000)");
                out.push(&heap.meter, character(int)?.ok_or_else(out_of_range)?)?;
            }
            Some(_) => return Err(Fault::type_error("character mapping must return integer, None or str")),
        }
    }
    heap.new_str(out)
}

/// `table[code]`, or `None` in place of a `LookupError`.
fn look_up(heap: &mut Heap, table: Val, code: Val) -> Result<Option<Val>> {
    if let Val::Dict(id) = table {
        return ops::dict::get(heap, id, code);
    }
    heap.meter.charge(24)?;
    match ops::subscript(heap, table, code) {
        Err(fault) if heap.is_raised(&fault, Exception::LookupError) => Ok(None),
        found => found.map(Some),
    }
}

/// Reads without holding on to the heap.
fn next_character(heap: &Heap, text: Id<Str>, offset: &mut usize) -> Option<char> {
    heap.str(text)[*offset..].chars().next().inspect(|c| *offset += c.len_utf8())
}

fn code(c: char) -> Val {
    Val::Int(u32::from(c).into())
}

pub(super) fn bytes_table(heap: &mut Heap, args: &Args) -> Result<Val> {
    let [from, to] = [args[0], args[1]];
    let (from, to) = (bytes(heap, from)?, bytes(heap, to)?);
    if from.len() != to.len() {
        return Err(Fault::value_error("maketrans arguments must have same length"));
    }
    heap.meter.charge(from.len() as u64 / 4)?;
    let mut table: [u8; 256] = std::array::from_fn(|byte| byte as u8);
    from.iter().zip(to).for_each(|(&old, &new)| table[usize::from(old)] = new);
    heap.new_bytes(Bytes::copied(&heap.meter, &table)?)
}

pub(super) fn translate_bytes(heap: &mut Heap, id: Id<Bytes>, args: &Args) -> Result<Val> {
    let (table, deleted) = (args.given(0), args.get(1));
    let table = table.map(|table| bytes(heap, table)).transpose()?;
    if table.is_some_and(|table| table.len() != 256) {
        return Err(Fault::value_error("translation table must be 256 characters long"));
    }
    let deleted = CharSet::new(&heap.meter, deleted.map_or(Ok(&[][..]), |deleted| bytes(heap, deleted))?)?;
    let mut out = Bytes::with_capacity(&heap.meter, heap[id].size() as u64)?;
    heap.meter.charge(heap[id].size() as u64)?;
    for &byte in heap[id].iter().filter(|&&byte| !deleted.has(byte.into())) {
        out.push(&heap.meter, table.map_or(byte, |table| table[usize::from(byte)]))?;
    }
    heap.new_bytes(out)
}

fn bytes(heap: &Heap, value: Val) -> Result<&[u8]> {
    Ok(&heap[<[u8]>::expect(heap, value)?])
}

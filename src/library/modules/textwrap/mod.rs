//! `textwrap`. The two loops that see every character or every word are in Rust.

use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, Module, Seq, Val, natives};
use crate::ops;
use crate::text::{decimal_value, is_word};

pub(super) static MODULE: Module = Module {
    name: "textwrap",
    source: include_str!("source.py"),
    exports: "TextWrapper dedent fill indent shorten wrap",
    absent: "re",
    ..Module::PLAIN
};

pub(super) static NATIVES: Module = Module {
    name: "_textwrap",
    tables: &[natives![in "_textwrap";
        function "chunks(text: plain, at_hyphens)" => chunks;
        function "fit(chunks, start, width: real)" => fit;
    ]],
    ..Module::PLAIN
};

/// Splits a text wherever a line may break.
fn chunks(heap: &mut Heap, args: &Args) -> Result<Val> {
    let Val::Str(id) = args[0] else {
        return Err(Fault::type_error(format!(
            "expected string or bytes-like object, got '{}'",
            heap.type_name(args[0])
        )));
    };
    let (size, at_hyphens) = (heap.str(id).len(), matches!(args[1], Val::True));
    heap.meter.charge(3 * size as u64)?;
    let (mut chunks, mut start) = (Seq::default(), 0);
    while start < size {
        let end = chunk_end(heap.str(id), start, at_hyphens);
        let chunk = heap.substring(id, start..end)?;
        chunks.push(&heap.meter, chunk)?;
        start = end;
    }
    heap.new_list(chunks)
}

/// Only ASCII's white space breaks a line, so that a no-break space does not.
fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

fn chunk_end(text: &str, start: usize, at_hyphens: bool) -> usize {
    let bytes = text.as_bytes();
    if at_hyphens && let Some(end) = dash_end(text, start) {
        return end;
    }
    for (at, &byte) in bytes.iter().enumerate().skip(start + 1) {
        if is_blank(byte) != is_blank(bytes[start]) {
            return at;
        } else if at_hyphens && byte == b'-' && joins_words(text, at) {
            return at + 1;
        } else if at_hyphens && dash_end(text, at).is_some() {
            return at;
        }
    }
    text.len()
}

/// The end of a dash at `at`: two or more hyphens between words.
fn dash_end(text: &str, at: usize) -> Option<usize> {
    let ends_word = |c| is_word(c) || "!\"'&.,?".contains(c);
    if !text.as_bytes()[at..].starts_with(b"--") || !text[..at].ends_with(ends_word) {
        return None;
    }
    let rest = text[at..].trim_start_matches('-');
    rest.starts_with(is_word).then_some(text.len() - rest.len())
}

/// Whether the hyphen at `at` has two letters on each side, which one more hyphen may part.
fn joins_words(text: &str, at: usize) -> bool {
    let is_letter = |c: Option<char>| c.is_some_and(|c| is_word(c) && decimal_value(c).is_none());
    let has_two = |side: &mut dyn Iterator<Item = char>| {
        is_letter(side.next())
            && is_letter(side.next().and_then(|c| if c == '-' { side.next() } else { Some(c) }))
    };
    has_two(&mut text[..at].chars().rev()) && has_two(&mut text[at + 1..].chars())
}

/// The end of the chunks from `start` that fit in a width, and the room that they leave.
fn fit(heap: &mut Heap, args: &Args) -> Result<Val> {
    let mut end = ops::index(heap, args[1])? as usize;
    let mut room = ops::number::to_float(heap, args[2])?.unwrap_or_default();
    let chunks = ops::items(heap, args[0])?;
    while let Some(length) = heap[chunks].get(end).and_then(|&chunk| ops::inline_length(heap, chunk))
        && length as f64 <= room
    {
        heap.meter.charge(2)?;
        (end, room) = (end + 1, room - length as f64);
    }
    heap.tuple_of(&[Val::count(end), Val::Int(room as i64)])
}

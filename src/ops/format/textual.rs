//! str and bytes as values on the heap, behind one interface.

use std::ops::Range;

use crate::buffer::Text;
use crate::fault::{Fault, Result};
use crate::heap::{Bytes, Heap, Id, Str, Val};
use crate::lang::Exception;
use crate::meter::Meter;
use crate::ops::protocols::index;
use crate::text::Chars;

pub(crate) trait Textual: Chars {
    type Object;
    /// The Python class.
    const CLASS: &'static str;

    fn id(value: Val) -> Option<Id<Self::Object>>;
    fn value(id: Id<Self::Object>) -> Val;
    fn read(heap: &Heap, id: Id<Self::Object>) -> &Self;
    fn finish(heap: &mut Heap, built: Self::Builder) -> Result<Val>;
    /// The part between two byte offsets.
    fn part(heap: &mut Heap, id: Id<Self::Object>, bytes: Range<usize>) -> Result<Val>;
    /// Python's `len`.
    fn length(heap: &Heap, id: Id<Self::Object>) -> usize;
    /// The byte offset of an index that is at most the length.
    fn offset_of(heap: &Heap, id: Id<Self::Object>, index: usize) -> Result<usize>;
    fn index_at(heap: &Heap, id: Id<Self::Object>, offset: usize) -> Result<usize>;

    /// An operand that must be of this class.
    fn expect(heap: &Heap, value: Val) -> Result<Id<Self::Object>> {
        Self::id(heap.plain(value)).ok_or_else(|| Self::mismatch(heap, value))
    }

    /// CPython's usual complaint about an operand of another class.
    fn mismatch(heap: &Heap, value: Val) -> Fault {
        let class = heap.type_name(value);
        Fault::type_error(if Self::IS_UNICODE {
            format!("must be str, not {class}")
        } else {
            format!("a bytes-like object is required, not '{class}'")
        })
    }

    /// The character of a value that has this class and a length of one.
    #[inline]
    fn single_character(heap: &Heap, value: Val) -> Option<char> {
        let id = Self::id(heap.plain(value)).filter(|&id| Self::length(heap, id) == 1)?;
        Self::read(heap, id).characters().next()
    }
}

impl Textual for str {
    type Object = Str;
    const CLASS: &'static str = "str";

    fn id(value: Val) -> Option<Id<Str>> {
        if let Val::Str(id) = value { Some(id) } else { None }
    }

    fn value(id: Id<Str>) -> Val {
        Val::Str(id)
    }

    #[inline]
    fn read(heap: &Heap, id: Id<Str>) -> &str {
        heap.str(id)
    }

    fn finish(heap: &mut Heap, built: Text) -> Result<Val> {
        heap.new_str(built)
    }

    fn part(heap: &mut Heap, id: Id<Str>, bytes: Range<usize>) -> Result<Val> {
        heap.substring(id, bytes)
    }

    fn length(heap: &Heap, id: Id<Str>) -> usize {
        heap.char_count(id)
    }

    fn offset_of(heap: &Heap, id: Id<Str>, index: usize) -> Result<usize> {
        heap.byte_offset(id, index)
    }

    fn index_at(heap: &Heap, id: Id<Str>, offset: usize) -> Result<usize> {
        heap.char_index(id, offset)
    }
}

impl Textual for [u8] {
    type Object = Bytes;
    const CLASS: &'static str = "bytes";

    fn id(value: Val) -> Option<Id<Bytes>> {
        if let Val::Bytes(id) = value { Some(id) } else { None }
    }

    fn value(id: Id<Bytes>) -> Val {
        Val::Bytes(id)
    }

    #[inline]
    fn read(heap: &Heap, id: Id<Bytes>) -> &[u8] {
        &heap[id]
    }

    fn finish(heap: &mut Heap, built: Bytes) -> Result<Val> {
        heap.new_bytes(built)
    }

    fn part(heap: &mut Heap, id: Id<Bytes>, bytes: Range<usize>) -> Result<Val> {
        if bytes.len() == heap[id].len() {
            return Ok(Val::Bytes(id));
        }
        heap.new_bytes(Bytes::copied(&heap.meter, &heap[id][bytes])?)
    }

    fn length(heap: &Heap, id: Id<Bytes>) -> usize {
        heap[id].len()
    }

    fn offset_of(_: &Heap, _: Id<Bytes>, index: usize) -> Result<usize> {
        Ok(index)
    }

    fn index_at(_: &Heap, _: Id<Bytes>, offset: usize) -> Result<usize> {
        Ok(offset)
    }
}

/// The byte that an int stands for in a search.
pub(crate) fn byte_needle(int: Val) -> Result<&'static [u8]> {
    static BYTES: [u8; 256] = {
        let (mut bytes, mut code) = ([0; 256], 0);
        while code < 256 {
            bytes[code] = code as u8;
            code += 1;
        }
        bytes
    };
    let byte = int.small_int().and_then(|code| BYTES.get(usize::try_from(code).ok()?));
    byte.map(std::slice::from_ref).ok_or_else(|| Fault::value_error("byte must be in range(0, 256)"))
}

/// The character whose code is an int, or `None` if that is not in `range(0x110000)`.
pub(crate) fn character(int: Val) -> Result<Option<char>> {
    let Some(code @ 0..0x11_0000) = int.small_int() else { return Ok(None) };
    let refusal = || Fault::unsupported(format!("a str cannot hold the lone surrogate U+{code:04X}"));
    char::from_u32(code as u32).map(Some).ok_or_else(refusal)
}

/// An exception whose message holds the program's own text, which can be of any size.
pub(crate) fn quoting(meter: &Meter, class: Exception, parts: &[&str]) -> Fault {
    let size = parts.iter().map(|part| part.len() as u64).sum();
    let paid = meter.charge_bytes(size).and_then(|()| meter.reserve_briefly(size));
    paid.map_or_else(|fault| fault, |()| Fault::raise(class, parts.concat()))
}

/// The character that the presentation type `c` makes of an int.
pub(super) fn formatted_character(int: Val) -> Result<char> {
    character(int)?.ok_or_else(|| Fault::overflow("%c arg not in range(0x110000)"))
}

/// An argument that CPython reads as a `Py_ssize_t`.
pub(crate) fn ssize(heap: &Heap, value: Val) -> Result<i64> {
    match value {
        Val::BigInt(_) => Err(Fault::overflow("Python int too large to convert to C ssize_t")),
        _ => index(heap, value),
    }
}

/// An argument that CPython reads as a C `int`.
pub(crate) fn c_int(heap: &Heap, value: Val) -> Result<i64> {
    let small = if let Val::BigInt(_) = value { i64::MAX } else { index(heap, value)? };
    i32::try_from(small)
        .map(i64::from)
        .map_err(|_| Fault::overflow("Python int too large to convert to C int"))
}

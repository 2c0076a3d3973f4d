//! A str or a bytes object, which `re` treats alike.

use std::ops::Range;

use super::engine::Source;
use crate::buffer::{Buffer, Text};
use crate::fault::{Fault, Result};
use crate::heap::{Bytes, Heap, Id, Str, Val};

#[derive(Clone, Copy)]
pub(super) enum Strand {
    Str(Id<Str>),
    Bytes(Id<Bytes>),
}

impl Strand {
    /// A `bytearray` is copied, so a callback cannot change it under a match.
    #[inline]
    pub fn of(heap: &mut Heap, value: Val) -> Result<Option<Strand>> {
        Ok(match heap.plain(value) {
            Val::Str(id) => Some(Strand::Str(id)),
            Val::Bytes(id) if value.has_protocol() => {
                Some(Strand::Bytes(heap.add(Buffer::copied(&heap.meter, &heap[id])?)?))
            }
            Val::Bytes(id) => Some(Strand::Bytes(id)),
            _ => None,
        })
    }

    /// For a template, or the argument of `escape`.
    pub fn required(heap: &mut Heap, value: Val) -> Result<Strand> {
        Strand::of(heap, value)?.ok_or_else(|| {
            Fault::type_error(format!(
                "decoding to str: need a bytes-like object, {} found",
                heap.type_name(value)
            ))
        })
    }

    pub fn is_str(self) -> bool {
        matches!(self, Strand::Str(_))
    }

    pub fn value(self) -> Val {
        match self {
            Strand::Str(id) => Val::Str(id),
            Strand::Bytes(id) => Val::Bytes(id),
        }
    }

    #[inline]
    pub fn bytes(self, heap: &Heap) -> &[u8] {
        match self {
            Strand::Str(id) => heap.str(id).as_bytes(),
            Strand::Bytes(id) => &heap[id],
        }
    }

    pub fn source(self, heap: &Heap) -> Source<'_> {
        match self {
            Strand::Str(id) => Source::Str(heap.str(id)),
            Strand::Bytes(id) => Source::Bytes(&heap[id]),
        }
    }

    /// The offset of the item at an index, which is clamped to the ends.
    pub fn offset(self, heap: &Heap, index: i64) -> Result<usize> {
        let index = index.clamp(0, self.bytes(heap).len() as i64) as usize;
        if let Strand::Str(id) = self { heap.byte_offset(id, index) } else { Ok(index) }
    }

    pub fn index(self, heap: &Heap, offset: usize) -> Result<i64> {
        Ok(if let Strand::Str(id) = self { heap.char_index(id, offset)? } else { offset } as i64)
    }

    pub fn part(self, heap: &mut Heap, range: Range<usize>) -> Result<Val> {
        match self {
            Strand::Str(id) => heap.substring(id, range),
            Strand::Bytes(id) => heap.new_bytes(Buffer::copied(&heap.meter, &heap[id][range])?),
        }
    }

    /// A str or a bytes object, whichever this is, of other bytes. For a str, they must be whole characters.
    pub fn same_kind(self, heap: &mut Heap, bytes: Buffer<u8>) -> Result<Val> {
        if !self.is_str() {
            return heap.new_bytes(bytes);
        }
        heap.meter.charge(bytes.len() as u64 / 4)?;
        let text = Text::copied(&heap.meter, str::from_utf8(&bytes).unwrap_or_default())?;
        bytes.discard(&heap.meter);
        heap.new_str(text)
    }
}

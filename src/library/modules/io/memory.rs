//! `StringIO` and `BytesIO`. Both hold characters, so that a position is an index; a byte is one below 256.

use super::{BASE, Extent, Place, Stream, next_line, open, optional_size, unsupported_operation};
use crate::buffer::{Buffer, Text};
use crate::fault::{Fault, Result};
use crate::heap::{Args, Bytes, Handle, Heap, NativeClass, Val, natives};
use crate::lang::Exception;
use crate::meter::Meter;
use crate::ops::{self, format::Textual};

pub(super) static STRING_IO: NativeClass = NativeClass {
    name: "_io.StringIO",
    bases: &[&SEEKABLE],
    tables: &[natives![of &STRING_IO;
        constructor "__new__(initial_value: plain=, newline: plain=)" => |heap, args| {
            let memory = text_memory(heap, args)?;
            heap.new_object(&STRING_IO, Stream::new(Place::Memory(memory), true))
        };
        method "__init__(initial_value: plain=, newline: plain=)" => |heap, args| text_memory(heap, args).and_then(|memory| reopen(heap, args, memory));
        field "encoding" => |_, _| Ok(());
        field "errors" => |_, _| Ok(());
        field "line_buffering" => |heap, args| open(heap, args.this).map(|_| false);
    ]],
    next: Some(next_line),
    absent: "newlines",
    ..NativeClass::PLAIN
};

pub(super) static BYTES_IO: NativeClass = NativeClass {
    name: "_io.BytesIO",
    bases: &[&SEEKABLE],
    tables: &[natives![of &BYTES_IO;
        constructor "__new__(initial_bytes=)" => |heap, args| {
            let memory = bytes_memory(heap, args)?;
            heap.new_object(&BYTES_IO, Stream::new(Place::Memory(memory), false))
        };
        method "__init__(initial_bytes=)" => |heap, args| bytes_memory(heap, args).and_then(|memory| reopen(heap, args, memory));
        method "read1(size: index=, /)" => |heap, args| super::read(heap, args, Extent::All);
    ]],
    next: Some(next_line),
    absent: "getbuffer readinto readinto1",
    ..NativeClass::PLAIN
};

static SEEKABLE: NativeClass = NativeClass {
    name: "_io._MemoryIOBase",
    bases: &[&BASE],
    tables: &[natives![of &SEEKABLE;
        method "getvalue()" => |heap, args| {
            let stream = open(heap, args.this)?;
            let len = memory(heap, stream)?.0.characters.len();
            copy_out(heap, stream, 0..len)
        };
        method "tell()" => |heap, args| Ok(memory(heap, open(heap, args.this)?)?.0.position);
        method "seek(position: index, whence: index=, /)" => seek;
        method "truncate(size: index=, /)" => truncate;
        method "detach()" => |heap, _| Err::<(), _>(unsupported_operation(heap, "detach"));
        method "fileno()" => |heap, _| Err::<(), _>(unsupported_operation(heap, "fileno"));
    ]],
    ..NativeClass::PLAIN
};

#[derive(Default)]
pub(super) struct Memory {
    characters: Buffer<char>,
    /// Never negative. It can be past the end.
    position: i64,
    newline: Newline,
}

/// What the `newline` argument asked for.
#[derive(Clone, Copy, Default, PartialEq)]
enum Newline {
    #[default]
    Feed,
    /// `None`: every line ending is written as `\n`.
    Translated,
    /// `''`: every line ending is kept, and ends a line.
    Any,
    Return,
    ReturnAndFeed,
}

impl Memory {
    pub fn bytes(&self) -> u64 {
        self.characters.bytes()
    }

    /// The length of the first line in `rest`.
    fn line_length(&self, rest: &[char]) -> usize {
        let is_end = |index: usize| match (self.newline, rest[index]) {
            (Newline::ReturnAndFeed, '\n') => index > 0 && rest[index - 1] == '\r',
            (Newline::Any, '\r') => rest.get(index + 1) != Some(&'\n'),
            (Newline::Return, c) => c == '\r',
            (_, c) => c == '\n',
        };
        (0..rest.len()).position(is_end).map_or(rest.len(), |end| end + 1)
    }

    /// Overwrites from the position on, after filling any gap before it with zeros.
    fn put(&mut self, meter: &Meter, c: char) -> Result<()> {
        match (self.position as u64).checked_sub(self.characters.len() as u64) {
            None => self.characters[self.position as usize] = c,
            Some(0) => self.characters.push(meter, c)?,
            Some(gap) => {
                self.characters.push_repeated(meter, '\0', gap)?;
                self.characters.push(meter, c)?;
            }
        }
        self.position += 1;
        Ok(())
    }

    fn write(&mut self, heap: &Heap, data: Val) -> Result<()> {
        let meter = &heap.meter;
        meter.charge(ops::inline_length(heap, data).unwrap_or(0) as u64)?;
        if let Val::Bytes(id) = data {
            return heap[id].iter().try_for_each(|&byte| self.put(meter, byte.into()));
        }
        let mut previous = '\0';
        for c in data.as_str().map_or("", |id| heap.str(id)).chars() {
            match (self.newline, std::mem::replace(&mut previous, c), c) {
                (Newline::Translated, '\r', '\n') => {}
                (Newline::Translated, _, '\r') => self.put(meter, '\n')?,
                (Newline::Return, _, '\n') => self.put(meter, '\r')?,
                (Newline::ReturnAndFeed, _, '\n') => "\r\n".chars().try_for_each(|c| self.put(meter, c))?,
                _ => self.put(meter, c)?,
            }
        }
        Ok(())
    }

    fn holding(heap: &Heap, data: Option<Val>, newline: Newline) -> Result<Memory> {
        let mut memory = Memory { newline, ..Memory::default() };
        data.map_or(Ok(()), |data| memory.write(heap, data))?;
        Ok(Memory { position: 0, ..memory })
    }
}

fn memory(heap: &mut Heap, stream: Handle<Stream>) -> Result<(&mut Memory, &Meter)> {
    match heap.edit_object(stream) {
        (Stream { place: Place::Memory(memory), .. }, meter) => Ok((memory, meter)),
        _ => Err(Fault::unsupported("this stream is not in memory")),
    }
}

fn text_memory(heap: &mut Heap, args: &Args) -> Result<Memory> {
    let not_text = |heap: &Heap, name, value| {
        Fault::type_error(format!("{name} must be str or None, not {}", heap.type_name(value)))
    };
    let newline = match args.get(1) {
        None => Newline::Feed,
        Some(Val::None) => Newline::Translated,
        Some(Val::Str(id)) => match heap.str(id) {
            "\n" => Newline::Feed,
            "" => Newline::Any,
            "\r" => Newline::Return,
            "\r\n" => Newline::ReturnAndFeed,
            _ => {
                return Err(Fault::value_error(format!(
                    "illegal newline value: {}",
                    &*ops::repr(heap, args[1])?
                )));
            }
        },
        Some(other) => return Err(not_text(heap, "newline", other)),
    };
    match args.given(0) {
        Some(other) if other.as_str().is_none() => Err(not_text(heap, "initial_value", other)),
        text => Memory::holding(heap, text, newline),
    }
}

fn bytes_memory(heap: &Heap, args: &Args) -> Result<Memory> {
    let bytes = args.given(0).map(|bytes| <[u8]>::expect(heap, bytes)).transpose()?;
    Memory::holding(heap, bytes.map(Val::Bytes), Newline::Feed)
}

fn reopen(heap: &mut Heap, args: &Args, memory: Memory) -> Result<()> {
    let stream = args.object::<Stream>(heap)?;
    (heap[stream].place, heap[stream].is_closed) = (Place::Memory(memory), false);
    Ok(())
}

pub(super) fn read(
    heap: &mut Heap,
    stream: Handle<Stream>,
    extent: Extent,
    most: Option<u64>,
) -> Result<Val> {
    let (memory, _) = memory(heap, stream)?;
    let start = memory.position.min(memory.characters.len() as i64) as usize;
    let rest = &memory.characters[start..];
    let rest = &rest[..most.unwrap_or(u64::MAX).min(rest.len() as u64) as usize];
    let len = if extent == Extent::Line { memory.line_length(rest) } else { rest.len() };
    memory.position += len as i64;
    copy_out(heap, stream, start..start + len)
}

fn copy_out(heap: &mut Heap, stream: Handle<Stream>, range: std::ops::Range<usize>) -> Result<Val> {
    let is_text = heap[stream].is_text;
    let (memory, meter) = memory(heap, stream)?;
    let characters = &memory.characters[range];
    meter.charge(4 + characters.len() as u64)?;
    if is_text {
        let size = characters.iter().map(|c| c.len_utf8() as u64).sum();
        let mut text = Text::with_capacity(meter, size)?;
        text.append(meter, size, |out| out.extend(characters))?;
        return heap.new_str(text);
    }
    let mut bytes = Bytes::with_capacity(meter, characters.len() as u64)?;
    characters.iter().try_for_each(|&c| bytes.push(meter, c as u8))?;
    heap.new_bytes(bytes)
}

pub(super) fn write(heap: &mut Heap, stream: Handle<Stream>, data: Val) -> Result<()> {
    let mut taken = std::mem::take(memory(heap, stream)?.0);
    let written = taken.write(heap, data);
    *memory(heap, stream)?.0 = taken;
    written
}

fn seek(heap: &mut Heap, args: &Args) -> Result<i64> {
    let (offset, whence) =
        (ops::index(heap, args[0])?, ops::format::c_int(heap, args.get(1).unwrap_or(Val::Int(0)))?);
    let stream = open(heap, args.this)?;
    let is_text = heap[stream].is_text;
    let (memory, _) = memory(heap, stream)?;
    let origin = match whence {
        0 if offset < 0 => {
            let complaint = if is_text { "Negative seek position" } else { "negative seek value" };
            return Err(Fault::value_error(format!("{complaint} {offset}")));
        }
        0 => 0,
        1 | 2 if is_text && offset != 0 => {
            return Err(Fault::raise(Exception::OsError, "Can't do nonzero cur-relative seeks"));
        }
        1 => memory.position,
        2 => memory.characters.len() as i64,
        _ => {
            let invalid = if is_text { "Invalid" } else { "invalid" };
            return Err(Fault::value_error(format!("{invalid} whence ({whence}, should be 0, 1 or 2)")));
        }
    };
    memory.position =
        origin.checked_add(offset).ok_or_else(|| Fault::overflow("new position too large"))?.max(0);
    Ok(memory.position)
}

fn truncate(heap: &mut Heap, args: &Args) -> Result<i64> {
    let (size, stream) = (optional_size(heap, args.given(0))?, open(heap, args.this)?);
    let negative = if heap[stream].is_text { "Negative" } else { "negative" };
    let (memory, _) = memory(heap, stream)?;
    let size = size.unwrap_or(memory.position);
    if size < 0 {
        return Err(Fault::value_error(format!("{negative} size value {size}")));
    }
    memory.characters.truncate(usize::try_from(size).unwrap_or(usize::MAX));
    Ok(size)
}

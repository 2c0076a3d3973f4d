//! `io`: files in memory. The run's standard streams, which `sys` hands out, are of the same family.

mod memory;
pub(in crate::library) mod standard;

use crate::buffer::weighs;
use crate::fault::{Fault, Result};
use crate::heap::{
    Args, Dict, Handle, Heap, Id, Marker, Module, NativeClass, Object, Seq, Step, Table, Val, classes,
    natives,
};
use crate::lang::Exception;
use crate::ops::{self, Consumer, attribute};
use memory::Memory;

pub(super) static MODULE: Module = Module {
    name: "io",
    tables: &[natives![in "io";
        class "BlockingIOError" => classes::exception(Exception::BlockingIOError);
        class "BytesIO" => &memory::BYTES_IO;
        class "StringIO" => &memory::STRING_IO;
        class "UnsupportedOperation" => &UNSUPPORTED_OPERATION;
        constant "DEFAULT_BUFFER_SIZE" => |_, _| Ok(8192);
        constant "SEEK_SET" => |_, _| Ok(0);
        constant "SEEK_CUR" => |_, _| Ok(1);
        constant "SEEK_END" => |_, _| Ok(2);
    ]],
    absent: "BufferedIOBase BufferedRWPair BufferedRandom BufferedReader BufferedWriter FileIO IOBase \
        IncrementalNewlineDecoder RawIOBase TextIOBase TextIOWrapper abc open open_code text_encoding",
    ..Module::PLAIN
};

static UNSUPPORTED_OPERATION: NativeClass = NativeClass {
    name: "io.UnsupportedOperation",
    bases: &[classes::exception(Exception::OsError), classes::exception(Exception::ValueError)],
    ..NativeClass::PLAIN
};

static BASE: NativeClass = NativeClass { name: "_io._IOBase", tables: &[MEMBERS], ..NativeClass::PLAIN };

static MEMBERS: Table = natives![of &BASE;
    method "read(size: index=, /)" => |heap, args| read(heap, args, Extent::All);
    method "readline(size: index=, /)" => |heap, args| read(heap, args, Extent::Line);
    method "readlines(hint: index=, /)" => read_lines;
    method "write(data, /)" => write;
    method "writelines(lines, /)" => |heap, args| {
        checked(heap, args.this).and_then(|_| ops::consume(heap, args[0], Lines(args.receiver)))
    };
    method "flush()" => |heap, args| match args.object::<Stream>(heap)? {
        stream if heap[stream].is_string_io() => Ok(()),
        _ => checked(heap, args.this).map(drop),
    };
    method "close()" => |heap, args| args.object(heap).map(|stream| close(heap, stream));
    field "closed" => |heap, args| Ok(heap[args.object::<Stream>(heap)?].is_closed);
    method "isatty()" => |heap, args| checked(heap, args.this).map(|_| false);
    method "readable()" => |heap, args| open(heap, args.this).map(|stream| !matches!(heap[stream].place, Place::Output | Place::Errors));
    method "writable()" => |heap, args| open(heap, args.this).map(|stream| !matches!(heap[stream].place, Place::Input));
    method "seekable()" => |heap, args| open(heap, args.this).map(|stream| matches!(heap[stream].place, Place::Memory(_)));
    method "__enter__()" => |heap, args| checked(heap, args.this).map(|_| args.receiver);
    method "__exit__(*details)" => |heap, args| attribute::call_method(heap, args.receiver, "close", &[]);
];

struct Stream {
    place: Place,
    /// Whether it takes and gives str, and not bytes.
    is_text: bool,
    is_closed: bool,
    attributes: Option<Id<Dict>>,
}

enum Place {
    Input,
    Output,
    Errors,
    Memory(Memory),
}

#[derive(Clone, Copy, PartialEq)]
enum Extent {
    All,
    Line,
}

weighs!(Stream = 64);

impl Stream {
    fn new(place: Place, is_text: bool) -> Stream {
        Stream { place, is_text, is_closed: false, attributes: None }
    }

    fn is_string_io(&self) -> bool {
        self.is_text && matches!(self.place, Place::Memory(_))
    }
}

impl Object for Stream {
    fn trace(&self, marker: &mut Marker) {
        self.attributes.into_iter().for_each(|attributes| marker.keep(attributes));
    }

    fn bytes(&self) -> u64 {
        if let Place::Memory(memory) = &self.place { memory.bytes() } else { 0 }
    }

    fn attributes(&mut self) -> Option<&mut Option<Id<Dict>>> {
        Some(&mut self.attributes)
    }
}

/// The stream, unless it is closed.
#[inline]
fn checked(heap: &Heap, this: Val) -> Result<Handle<Stream>> {
    heap.meter.charge(4)?;
    let stream = heap.downcast::<Stream>(this).filter(|&stream| !heap[stream].is_closed);
    stream.ok_or_else(|| Fault::value_error("I/O operation on closed file."))
}

/// Like [`checked`], for the methods that `StringIO` words in its own way.
#[inline]
fn open(heap: &Heap, this: Val) -> Result<Handle<Stream>> {
    checked(heap, this).map_err(|fault| match heap.downcast::<Stream>(this) {
        Some(stream) if heap[stream].is_closed && heap[stream].is_string_io() => {
            Fault::value_error("I/O operation on closed file")
        }
        _ => fault,
    })
}

fn close(heap: &mut Heap, stream: Handle<Stream>) {
    heap[stream].is_closed = true;
    match &mut heap[stream].place {
        Place::Memory(memory) => *memory = Memory::default(),
        _ => standard::close_both_layers(heap, stream),
    }
}

fn unsupported_operation(heap: &mut Heap, message: &str) -> Fault {
    heap.str_of(message)
        .map_or_else(|fault| fault, |message| heap.throw_native(&UNSUPPORTED_OPERATION, &[message]))
}

/// An argument that is an int or `None`.
fn optional_size(heap: &Heap, size: Option<Val>) -> Result<Option<i64>> {
    match size {
        Some(Val::BigInt(_)) => Err(Fault::overflow("cannot fit 'int' into an index-sized integer")),
        Some(other) if !other.is_int() => Err(Fault::type_error(format!(
            "argument should be integer or None, not '{}'",
            heap.type_name(other)
        ))),
        _ => Ok(size.and_then(Val::small_int)),
    }
}

fn read(heap: &mut Heap, args: &Args, extent: Extent) -> Result<Val> {
    let most = optional_size(heap, args.given(0))?.and_then(|size| u64::try_from(size).ok());
    take(heap, args.this, extent, most)
}

/// Reads up to `most` characters or bytes.
fn take(heap: &mut Heap, this: Val, extent: Extent, most: Option<u64>) -> Result<Val> {
    let stream = open(heap, this)?;
    let is_text = heap[stream].is_text;
    match heap[stream].place {
        Place::Input => standard::read(heap, is_text, extent, most),
        Place::Memory(_) => memory::read(heap, stream, extent, most),
        Place::Output | Place::Errors => {
            Err(unsupported_operation(heap, if is_text { "not readable" } else { "read" }))
        }
    }
}

fn next_line(heap: &mut Heap, this: Val) -> Result<Step> {
    let line = take(heap, this, Extent::Line, None)?;
    Ok(if ops::inline_length(heap, line) == Some(0) { Step::END } else { line.into() })
}

fn read_lines(heap: &mut Heap, args: &Args) -> Result<Val> {
    let hint = optional_size(heap, args.given(0))?.filter(|&hint| hint > 0).unwrap_or(i64::MAX);
    let stream = checked(heap, args.this)?;
    // `BytesIO` stops on reaching the hint, and the others on passing it.
    let is_bytes_io = !heap[stream].is_text && matches!(heap[stream].place, Place::Memory(_));
    let (mut lines, mut left) = (Seq::default(), hint - i64::from(is_bytes_io));
    while left >= 0
        && let Step::Value(line) = next_line(heap, args.this)?
    {
        lines.push(&heap.meter, line)?;
        left -= ops::inline_length(heap, line).unwrap_or(0) as i64;
    }
    heap.new_list(lines)
}

fn write(heap: &mut Heap, args: &Args) -> Result<Val> {
    let data = heap.plain(args[0]);
    let stream = args.object::<Stream>(heap)?;
    if !matches!((heap[stream].is_text, data), (true, Val::Str(_)) | (false, Val::Bytes(_))) {
        let given = heap.type_name(args[0]);
        return Err(Fault::type_error(match heap[stream].is_text {
            true if heap[stream].is_string_io() => format!("string argument expected, got '{given}'"),
            true if matches!(data, Val::None) => "write() argument must be str, not None".to_owned(),
            true => format!("write() argument must be str, not {given}"),
            false => format!("a bytes-like object is required, not '{given}'"),
        }));
    }
    match heap[open(heap, args.this)?].place {
        Place::Output => standard::write(heap, false, data)?,
        Place::Errors => standard::write(heap, true, data)?,
        Place::Memory(_) => memory::write(heap, stream, data)?,
        Place::Input => {
            return Err(unsupported_operation(
                heap,
                if heap[stream].is_text { "not writable" } else { "write" },
            ));
        }
    }
    Ok(Val::count(ops::inline_length(heap, data).unwrap_or(0)))
}

/// Hands each item to a file's `write`, which a subclass may have replaced.
struct Lines(Val);

impl Consumer for Lines {
    fn take(&mut self, heap: &mut Heap, line: Val) -> Result<Option<Val>> {
        attribute::call_method(heap, self.0, "write", &[line])
            .and_then(|step| ops::settle(heap, step))
            .map(|_| None)
    }

    fn finish(&mut self, _: &mut Heap) -> Result<Step> {
        Ok(().into())
    }

    fn trace(&self, marker: &mut Marker) {
        marker.mark(self.0);
    }
}

//! The standard streams. They read the `stdin` option and write to the run's own buffers, never to the host's.

use super::{BASE, Extent, Place, Stream, next_line};
use crate::buffer::weighs;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Bytes, Handle, Heap, Marker, NativeClass, Object, Val, natives};

#[derive(Clone, Copy, PartialEq)]
pub(in crate::library) enum Channel {
    Input,
    Output,
    Errors,
}

static TEXT: NativeClass = NativeClass {
    name: "_io.TextIOWrapper",
    bases: &[&STANDARD],
    tables: &[natives![of &TEXT;
        field "buffer" => |heap, args| {
            let (channel, streams) = (channel(heap, args)?, streams(heap)?);
            Ok(heap[streams].buffers[channel as usize].value())
        };
        field "encoding" => |heap, _| heap.str_of("utf-8");
        method "reconfigure(*, encoding: plain=, line_buffering=, write_through=, **others)" => reconfigure;
        method "__repr__()" => |heap, args| {
            let channel = channel(heap, args)?;
            heap.str_of(&format!("<_io.TextIOWrapper name='{}' mode='{}' encoding='utf-8'>", channel.name(), channel.mode(true)))
        };
    ]],
    next: Some(next_line),
    is_final: true,
    absent: "errors line_buffering newlines write_through",
    ..NativeClass::PLAIN
};

static READER: NativeClass = binary("_io.BufferedReader");
static WRITER: NativeClass = binary("_io.BufferedWriter");
static BINARY_BASES: [&NativeClass; 1] = [&STANDARD];

const fn binary(name: &'static str) -> NativeClass {
    let absent = "peek raw read1 readinto readinto1";
    NativeClass {
        name,
        bases: &BINARY_BASES,
        next: Some(next_line),
        is_final: true,
        absent,
        ..NativeClass::PLAIN
    }
}

static STANDARD: NativeClass = NativeClass {
    name: "_io._StandardIOBase",
    bases: &[&BASE],
    tables: &[natives![of &STANDARD;
        field "name" => |heap, args| channel(heap, args).and_then(|channel| heap.str_of(channel.name()));
        field "mode" => |heap, args| heap.str_of(channel(heap, args)?.mode(heap.is_instance(args.this, &TEXT)));
    ]],
    absent: "detach fileno seek tell truncate",
    ..NativeClass::PLAIN
};

impl Channel {
    fn name(self) -> &'static str {
        ["<stdin>", "<stdout>", "<stderr>"][self as usize]
    }

    fn mode(self, is_text: bool) -> &'static str {
        let mode = if self == Channel::Input { "rb" } else { "wb" };
        if is_text { &mode[..1] } else { mode }
    }
}

/// Each array is indexed by [`Channel`].
struct Streams {
    /// What `sys.stdin`, `sys.stdout` and `sys.stderr` are now.
    current: [Val; 3],
    texts: [Handle<Stream>; 3],
    buffers: [Handle<Stream>; 3],
    /// The size of the input, once it has been read from.
    input_bytes: u64,
    /// How many of its bytes have been read.
    position: usize,
    /// Which of a session's inputs `position` is in.
    input_number: u32,
    was_read_as_text: bool,
}

weighs!(Streams = 128);

impl Object for Streams {
    fn trace(&self, marker: &mut Marker) {
        marker.mark_all(&self.current);
        self.texts.iter().chain(&self.buffers).for_each(|stream| marker.mark(stream.value()));
    }

    fn bytes(&self) -> u64 {
        self.input_bytes
    }
}

fn streams(heap: &mut Heap) -> Result<Handle<Streams>> {
    heap.singleton(|heap| {
        let mut layer = |[reader, writer]: [&'static NativeClass; 2], is_text| -> Result<_> {
            let mut make = |class, place| heap.add_object(class, Stream::new(place, is_text));
            Ok([make(reader, Place::Input)?, make(writer, Place::Output)?, make(writer, Place::Errors)?])
        };
        let (texts, buffers) = (layer([&TEXT; 2], true)?, layer([&READER, &WRITER], false)?);
        let current = texts.map(Handle::value);
        let streams = Streams {
            current,
            texts,
            buffers,
            input_bytes: 0,
            position: 0,
            input_number: 0,
            was_read_as_text: false,
        };
        heap.add_object(&BASE, streams)
    })
}

fn channel(heap: &Heap, args: &Args) -> Result<Channel> {
    Ok(match heap[args.object::<Stream>(heap)?].place {
        Place::Input => Channel::Input,
        Place::Errors => Channel::Errors,
        Place::Output | Place::Memory(_) => Channel::Output,
    })
}

/// `sys.stdin`, `sys.stdout` or `sys.stderr`.
pub(in crate::library) fn get(heap: &mut Heap, channel: Channel) -> Result<Val> {
    streams(heap).map(|streams| heap[streams].current[channel as usize])
}

pub(in crate::library) fn set(heap: &mut Heap, channel: Channel, file: Val) -> Result<()> {
    streams(heap).map(|streams| heap[streams].current[channel as usize] = file)
}

/// What a channel now is, unless that is its own open stream, which `print` and `input` need not ask.
#[inline]
pub(in crate::library) fn replacement(heap: &Heap, channel: Channel) -> Option<Val> {
    let streams = &heap[heap.existing_singleton::<Streams>()?];
    let (current, own) = (streams.current[channel as usize], streams.texts[channel as usize]);
    (!current.is_identical(own.value()) || heap[own].is_closed).then_some(current)
}

pub(super) fn close_both_layers(heap: &mut Heap, stream: Handle<Stream>) {
    let Some(streams) = heap.existing_singleton::<Streams>() else { return };
    for (text, buffer) in heap[streams].texts.into_iter().zip(heap[streams].buffers) {
        if [text, buffer].iter().any(|layer| layer.value().is_identical(stream.value())) {
            (heap[text].is_closed, heap[buffer].is_closed) = (true, true);
        }
    }
}

/// Nothing is buffered here, so only what would change the text matters.
fn reconfigure(heap: &mut Heap, args: &Args) -> Result<()> {
    let is_utf8 = |name: &str| ["utf-8", "utf8"].iter().any(|utf8| name.eq_ignore_ascii_case(utf8));
    let keeps_encoding =
        args.given(0).is_none_or(|name| name.as_str().is_some_and(|id| is_utf8(heap.str(id))));
    if keeps_encoding && args.keywords.is_empty() {
        return Ok(());
    }
    Err(Fault::unsupported("a standard stream cannot change its encoding, errors or line endings"))
}

/// Lets `convert` make a value of the next bytes of the input, and moves past them.
#[inline]
fn consume<T>(
    heap: &mut Heap,
    is_text: bool,
    extent: Extent,
    most: Option<u64>,
    convert: impl FnOnce(&mut Heap, &str, std::ops::Range<usize>) -> Result<T>,
) -> Result<T> {
    let (input, streams) = (heap.settings.stdin.clone(), streams(heap)?);
    let input = input.as_deref().unwrap_or("");
    let input_number = heap.settings.stdin_changes;
    let (streams, meter) = heap.edit_object(streams);
    if std::mem::replace(&mut streams.input_number, input_number) != input_number {
        (streams.input_bytes, streams.position, streams.was_read_as_text) = (0, 0, false);
    }
    if streams.input_bytes == 0 {
        meter.reserve(input.len() as u64)?;
        streams.input_bytes = input.len() as u64;
    }
    let start = streams.position;
    // CPython's text layer reads ahead, by an amount that depends on where the input comes from.
    if if is_text { !input.is_char_boundary(start) } else { streams.was_read_as_text && start < input.len() }
    {
        return Err(Fault::unsupported(
            "reading part of the input as text and part as bytes is not supported",
        ));
    }
    let mut rest = &input.as_bytes()[start..];
    if let Some(most) = most.filter(|&most| most < rest.len() as u64) {
        let most = most as usize;
        // A character has at most four bytes, and one line is all that is paid for.
        rest = &rest[..if is_text { most.saturating_mul(4).min(rest.len()) } else { most }];
    }
    let line_end = if extent == Extent::Line { memchr::memchr(b'\n', rest) } else { None };
    let mut len = line_end.map_or(rest.len(), |end| end + 1);
    meter.charge(4 + len as u64 / 64)?;
    if let Some(most) = most.filter(|&most| is_text && most < len as u64) {
        meter.charge(most / 2)?;
        len = input[start..].char_indices().nth(most as usize).map_or(len, |(end, _)| end.min(len));
    }
    streams.position += len;
    streams.was_read_as_text |= is_text;
    convert(heap, input, start..start + len)
}

pub(super) fn read(heap: &mut Heap, is_text: bool, extent: Extent, most: Option<u64>) -> Result<Val> {
    consume(heap, is_text, extent, most, |heap, input, part| match is_text {
        true => heap.str_of(&input[part]),
        false => heap.new_bytes(Bytes::copied(&heap.meter, &input.as_bytes()[part])?),
    })
}

/// The next line without its ending, or `None` at the end of the input.
pub(in crate::library) fn read_bare_line(heap: &mut Heap) -> Result<Option<Val>> {
    consume(heap, true, Extent::Line, None, |heap, input, part| {
        let line = &input[part];
        (!line.is_empty()).then(|| heap.str_of(line.strip_suffix('\n').unwrap_or(line))).transpose()
    })
}

/// Writes a str or a bytes.
pub(super) fn write(heap: &mut Heap, is_error: bool, data: Val) -> Result<()> {
    let mut out = std::mem::take(if is_error { &mut heap.printed_errors } else { &mut heap.printed });
    let text = match data {
        Val::Bytes(id) => heap.meter.charge_bytes(heap[id].len() as u64).and_then(|()| {
            str::from_utf8(&heap[id])
                .map_err(|_| Fault::unsupported("output that is not UTF-8 is not supported"))
        }),
        _ => Ok(data.as_str().map_or("", |id| heap.str(id))),
    };
    let written = text.and_then(|text| heap.meter.charge_printing(text).map(|()| out.push_str(text)));
    *(if is_error { &mut heap.printed_errors } else { &mut heap.printed }) = out;
    written
}

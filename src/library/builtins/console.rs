//! `input` and `exit`, which work on the run's own standard input.

use super::print::{ask, write};
use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, Table, Val, natives};
use crate::lang::Exception;
use crate::library::modules::io::standard::{self, Channel};

pub(super) static BUILTINS: Table = natives![in "";
    function "input(prompt=, /)" => input;
    function "exit(code=)" => exit;
    function "quit(code=)" => exit;
];

fn input(heap: &mut Heap, args: &Args) -> Result<Val> {
    let [source, sink] =
        [Channel::Input, Channel::Output].map(|channel| standard::replacement(heap, channel));
    for (file, name) in [(source, "stdin"), (sink, "stdout")] {
        if let Some(Val::None) = file {
            return Err(Fault::raise(Exception::RuntimeError, format!("input(): lost sys.{name}")));
        }
    }
    if args.get(0).is_some() {
        write(heap, sink, args.get(0), "")?;
    }
    let line = match source {
        None => standard::read_bare_line(heap)?,
        Some(file) => ask(heap, file, "readline", &[]).and_then(|line| without_ending(heap, line))?,
    };
    line.ok_or_else(|| Fault::raise(Exception::EofError, "EOF when reading a line"))
}

/// What `input` makes of the answer of a `readline`, which is empty at the end of the file.
fn without_ending(heap: &mut Heap, line: Val) -> Result<Option<Val>> {
    match heap.plain(line) {
        Val::Str(id) if let Some(bare) = heap.str(id).strip_suffix('\n') => {
            heap.substring(id, 0..bare.len()).map(Some)
        }
        Val::Str(id) => Ok((heap.char_count(id) > 0).then_some(line)),
        Val::Bytes(_) => Err(Fault::unsupported("input() from a binary file is not supported")),
        _ => Err(Fault::type_error("object.readline() returned non-string")),
    }
}

/// Unlike `sys.exit`, it closes the input first, whatever comes of that.
fn exit(heap: &mut Heap, args: &Args) -> Result<()> {
    match standard::get(heap, Channel::Input).and_then(|file| ask(heap, file, "close", &[])) {
        Err(fault) if !heap.is_raised(&fault, Exception::Root) => Err(fault),
        _ => Err(heap.throw(Exception::SystemExit, &[args.get(0).unwrap_or(Val::None)])),
    }
}

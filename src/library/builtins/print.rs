//! `print`, `input` and `exit`. They reach only the run's own buffers, or an object of the program's.

use crate::buffer::Text;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, Table, Val, natives};
use crate::lang::Exception;
use crate::library::modules::io::standard::{self, Channel};
use crate::ops;
use crate::profile::Profile;

pub(super) static BUILTINS: Table = natives![in "";
    function "print(*values, sep: plain=, end: plain=, file=, flush=)" in Script => print;
    function "input(prompt=, /)" => input;
    function "exit(code=)" => exit;
    function "quit(code=)" => exit;
];

fn print(heap: &mut Heap, args: &Args) -> Result<()> {
    if args.given(2).is_some() && heap.settings.profile < Profile::Full {
        return Err(Fault::unsupported("print() to a file needs the full profile"));
    }
    let file = args.given(2).or_else(|| standard::replacement(heap, Channel::Output));
    if let Some(Val::None) = file {
        return Ok(());
    }
    for (index, name) in ["sep", "end"].into_iter().enumerate() {
        if let Some(other) = args.given(index).filter(|text| text.as_str().is_none()) {
            return Err(Fault::type_error(format!(
                "{name} must be None or a string, not {}",
                heap.type_name(other)
            )));
        }
    }
    // Each piece goes out before the next is made, since a `__str__` can print too.
    for (index, &value) in args.rest.iter().enumerate() {
        if index > 0 {
            write(heap, file, args.given(0), " ")?;
        }
        write(heap, file, Some(value), "")?;
    }
    write(heap, file, args.given(1), "\n")?;
    if let (Some(file), true) = (file, ops::truth(heap, args.get(3).unwrap_or(Val::None))?) {
        ask(heap, file, "flush", &[])?;
    }
    Ok(())
}

/// Writes `str(value)`, or else `default`.
fn write(heap: &mut Heap, file: Option<Val>, value: Option<Val>, default: &str) -> Result<()> {
    let mut text = Text::default();
    match value {
        Some(value) => ops::push_str(heap, &mut text, value)?,
        None if file.is_none() => return heap.print(default),
        None => text.push_str(&heap.meter, default)?,
    }
    let Some(file) = file else { return heap.print(&text).map(|()| text.discard(&heap.meter)) };
    let text = heap.new_str(text)?;
    ask(heap, file, "write", &[text]).map(drop)
}

fn ask(heap: &mut Heap, file: Val, method: &str, arguments: &[Val]) -> Result<Val> {
    ops::attribute::call_method(heap, file, method, arguments).and_then(|step| ops::settle(heap, step))
}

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

//! The fields of `OSError` and `SyntaxError`, and the texts that they decide.

use super::exceptions::{field, raised, set_field};
use crate::buffer::Text;
use crate::fault::{Fault, Result};
use crate::heap::classes::exception;
use crate::heap::{Args, Heap, Id, NativeClass, Raised, Table, Val, natives};
use crate::lang::Exception;
use crate::ops;

pub(super) static OS_MEMBERS: Table = natives![of exception(Exception::OsError);
    field "errno" => read;
    setter "errno(value, /)" => write;
    field "strerror" => read;
    setter "strerror(value, /)" => write;
    field "filename" => read;
    setter "filename(value, /)" => write;
    field "filename2" => read;
    setter "filename2(value, /)" => write;
    method "__str__()" => os_text;
];

pub(super) static SYNTAX_MEMBERS: Table = natives![of exception(Exception::SyntaxError);
    field "msg" => read;
    setter "msg(value, /)" => write;
    field "filename" => read;
    setter "filename(value, /)" => write;
    field "lineno" => read;
    setter "lineno(value, /)" => write;
    method "__str__()" => syntax_text;
];

fn read(heap: &mut Heap, args: &Args) -> Result<Val> {
    field(heap, args.this, args.member.name).map(|value| value.unwrap_or(Val::None))
}

fn write(heap: &mut Heap, args: &Args) -> Result<()> {
    set_field(heap, args.this, args.member.name, args[0])
}

/// The class that `OSError` makes for these arguments, by Linux's numbers.
pub(super) fn class_for(arguments: &[Val]) -> &'static NativeClass {
    let number =
        arguments.first().filter(|_| (2..=5).contains(&arguments.len())).and_then(|errno| errno.small_int());
    exception(match number {
        Some(1 | 13) => Exception::PermissionError,
        Some(2) => Exception::FileNotFoundError,
        Some(3) => Exception::ProcessLookupError,
        Some(4) => Exception::InterruptedError,
        Some(10) => Exception::ChildProcessError,
        Some(11 | 114 | 115) => Exception::BlockingIOError,
        Some(17) => Exception::FileExistsError,
        Some(20) => Exception::NotADirectoryError,
        Some(21) => Exception::IsADirectoryError,
        Some(32 | 108) => Exception::BrokenPipeError,
        Some(103) => Exception::ConnectionAbortedError,
        Some(104) => Exception::ConnectionResetError,
        Some(110) => Exception::TimeoutError,
        Some(111) => Exception::ConnectionRefusedError,
        _ => Exception::OsError,
    })
}

/// Fills the fields that a new exception's arguments give, if its class has any.
pub(super) fn fill(heap: &mut Heap, id: Id<Raised>, arguments: &[Val]) -> Result<()> {
    let (this, class) = (Val::Exception(id), heap[id].class);
    match *arguments {
        [message] if class.is_subclass_of(exception(Exception::SyntaxError)) => {
            set_field(heap, this, "msg", message)
        }
        [_, _, _, ..] if class.is(exception(Exception::BlockingIOError)) => {
            Err(Fault::unsupported("BlockingIOError() is not supported with these arguments"))
        }
        [number, text, ref files @ ..]
            if files.len() <= 3 && class.is_subclass_of(exception(Exception::OsError)) =>
        {
            set_field(heap, this, "errno", number)?;
            set_field(heap, this, "strerror", text)?;
            let given = |index: usize| files.get(index).copied().filter(|name| !matches!(name, Val::None));
            let Some(file) = given(0) else { return Ok(()) };
            heap[id].args = heap.add_seq_of(&[number, text])?;
            set_field(heap, this, "filename", file)?;
            given(2).map_or(Ok(()), |other| set_field(heap, this, "filename2", other))
        }
        _ => Ok(()),
    }
}

fn os_text(heap: &mut Heap, args: &Args) -> Result<Val> {
    let [number, text, file, other] =
        ["errno", "strerror", "filename", "filename2"].map(|name| field(heap, args.this, name));
    let (number, text, file, other, mut out) = (number?, text?, file?, other?, Text::default());
    if file.is_none() && number.and(text).is_none() {
        return ops::exception_text(heap, raised(args)?, args.member);
    }
    for (before, part) in [("[Errno ", number), ("] ", text)] {
        out.push_str(&heap.meter, before)?;
        ops::push_str(heap, &mut out, part.unwrap_or(Val::None))?;
    }
    for (before, name) in [(": ", file), (" -> ", file.and(other))] {
        if let Some(name) = name {
            out.push_str(&heap.meter, before)?;
            ops::push_repr(heap, &mut out, name)?;
        }
    }
    heap.new_str(out)
}

fn syntax_text(heap: &mut Heap, args: &Args) -> Result<Val> {
    let [message, file, line] = ["msg", "filename", "lineno"].map(|name| field(heap, args.this, name));
    let (file, line) = (file?.and_then(|file| heap.plain(file).as_str()), line?);
    let mut out = ops::str(heap, message?.unwrap_or(Val::None))?;
    let line = line.filter(|line| matches!(line, Val::Int(_)));
    if let Some(path) = file.map(|file| heap.str(file)) {
        heap.meter.charge_bytes(path.len() as u64)?;
        out.push_str(&heap.meter, " (")?;
        out.push_str(&heap.meter, path.rsplit('/').next().unwrap_or(path))?;
    }
    if let Some(line) = line {
        out.push_str(&heap.meter, if file.is_some() { ", line " } else { " (line " })?;
        ops::push_str(heap, &mut out, line)?;
    }
    if file.is_some() || line.is_some() {
        out.push(&heap.meter, ')')?;
    }
    heap.new_str(out)
}

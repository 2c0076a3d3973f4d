//! `re`. Only its flags and its exception are in Python.

mod cache;
mod engine;
mod found;
mod pattern;
mod scan;
mod strand;
mod substitute;

use crate::buffer::Buffer;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, Module, Val, natives};
use crate::ops;
use engine::{Failure, Reach};
use scan::Scan;
use strand::Strand;

pub(super) static MODULE: Module = Module {
    name: "re",
    tables: &[natives![in "re";
        class "Match" => &found::MATCH;
        class "Pattern" => &pattern::PATTERN;
        function "compile(pattern, flags: plain=)" => |heap, args| Ok(cache::compiled(heap, args[0], args.get(1))?.value());
        function "escape(pattern)" => escape;
        function "findall(pattern, string, flags: plain=)" => |heap, args| scan(heap, args, 1, 2)?.find_all(heap);
        function "finditer(pattern, string, flags: plain=)" => |heap, args| scan(heap, args, 1, 2)?.into_iterator(heap);
        function "fullmatch(pattern, string, flags: plain=)" => |heap, args| scan(heap, args, 1, 2)?.find(heap, Reach::Whole);
        function "match(pattern, string, flags: plain=)" => |heap, args| scan(heap, args, 1, 2)?.find(heap, Reach::Prefix);
        function "purge()" => |heap, _| cache::purge(heap);
        function "search(pattern, string, flags: plain=)" => |heap, args| scan(heap, args, 1, 2)?.find(heap, Reach::Anywhere);
        function "split(pattern, string, maxsplit: index=, flags: plain=)" => |heap, args| scan(heap, args, 1, 3)?.split(heap, args.get(2));
        function "sub(pattern, repl, string, count: index=, flags: plain=)" => |heap, args| scan(heap, args, 2, 4)?.substitute(heap, args[1], args.get(3), false);
        function "subn(pattern, repl, string, count: index=, flags: plain=)" => |heap, args| scan(heap, args, 2, 4)?.substitute(heap, args[1], args.get(3), true);
    ]],
    source: include_str!("source.py"),
    exports: "A ASCII DEBUG DOTALL I IGNORECASE L LOCALE M MULTILINE NOFLAG PatternError RegexFlag S U UNICODE \
        VERBOSE X error",
    absent: "Scanner copyreg enum functools",
    ..Module::PLAIN
};

/// For a function of the module, whose subject and flags are the arguments at these places.
fn scan(heap: &mut Heap, args: &Args, subject: usize, flags: usize) -> Result<Scan> {
    let pattern = cache::compiled(heap, args[0], args.get(flags))?;
    Scan::new(heap, pattern, args[subject], [None, None])
}

fn escape(heap: &mut Heap, args: &Args) -> Result<Val> {
    let text = Strand::required(heap, args[0])?;
    let (bytes, meter) = (text.bytes(heap), &heap.meter);
    meter.charge(8 + 2 * bytes.len() as u64)?;
    let mut out = Buffer::with_capacity(meter, bytes.len() as u64)?;
    for &byte in bytes {
        if matches!(byte, b'\t'..=b'\r' | b' ' | b'#' | b'$' | b'&' | b'('..=b'+' | b'-' | b'.' | b'?' | b'['..=b'^' | b'{'..=b'~')
        {
            out.push(meter, b'\\')?;
        }
        out.push(meter, byte)?;
    }
    text.same_kind(heap, out)
}

/// What to raise for a pattern or a template that did not parse.
#[cold]
fn raise(heap: &mut Heap, failure: Failure, source: Val) -> Fault {
    let (message, at) = match failure {
        Failure::Fault(fault) => return fault,
        Failure::Syntax(message, at) => (message, at),
    };
    let made = ops::attribute::get_now(heap, Val::Module(&MODULE), "PatternError").and_then(|class| {
        let arguments =
            [heap.str_of(&message)?, at.map_or(Val::None, |_| source), at.map_or(Val::None, Val::count)];
        ops::call_now(heap, class, &arguments)
    });
    made.map_or_else(
        |fault| fault,
        |error| heap.as_exception(error).map_or_else(|| Fault::value_error(message), Fault::from),
    )
}

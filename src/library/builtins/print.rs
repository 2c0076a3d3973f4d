//! `print`. It reaches only the run's own buffers, or an object of the program's.

use crate::buffer::Text;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, Table, Val, natives};
#[cfg(feature = "full")]
use crate::library::modules::io::standard::{self, Channel};
use crate::ops;
use crate::profile::Profile;

pub(super) static BUILTINS: Table = natives![in "";
    function "print(*values, sep: plain=, end: plain=, file=, flush=)" in Script => print;
];

fn print(heap: &mut Heap, args: &Args) -> Result<()> {
    if args.given(2).is_some() && heap.settings.profile < Profile::Full {
        return Err(Fault::unsupported("print() to a file needs the full profile"));
    }
    let file = args.given(2);
    #[cfg(feature = "full")]
    let file = file.or_else(|| standard::replacement(heap, Channel::Output));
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
pub(super) fn write(heap: &mut Heap, file: Option<Val>, value: Option<Val>, default: &str) -> Result<()> {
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

pub(super) fn ask(heap: &mut Heap, file: Val, method: &str, arguments: &[Val]) -> Result<Val> {
    ops::attribute::call_method(heap, file, method, arguments).and_then(|step| ops::settle(heap, step))
}

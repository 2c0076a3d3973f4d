//! `print`, which writes only to the run's own buffer.

use super::{Args, Parameters};
use crate::buffer::Text;
use crate::fault::{Cause, Fault, Result};
use crate::heap::{Heap, Val};
use crate::ops;

pub(super) fn print(heap: &mut Heap, args: Args) -> Result<Val> {
    let parameters =
        Parameters { function: "print", names: ["sep", "end", "file", "flush"], required: 0, positional: 0 };
    let [separator, end, file, _] = Args { positional: &[], ..args }.bind(heap, &parameters)?;
    if !matches!(file, None | Some(Val::None)) {
        return Err(Fault::unsupported("print() to a file is not supported"));
    }
    let text_of = |name, value, default| match value {
        None | Some(Val::None) => Ok(default),
        Some(Val::Str(id)) => Ok(heap.str(id)),
        Some(other) => {
            Err(Fault::type_error(format!("{name} must be None or a string, not {}", heap.type_name(other))))
        }
    };
    let (separator, end) = (text_of("sep", separator, " ")?, text_of("end", end, "\n")?);

    let (mut line, mut complete) = (Text::default(), 0);
    let written = args.positional.iter().enumerate().try_for_each(|(index, &value)| {
        line.push_str(&heap.meter, if index == 0 { "" } else { separator })?;
        complete = line.len();
        ops::push_str(heap, &mut line, value)
    });
    let written = written.and_then(|()| line.push_str(&heap.meter, end));
    // An exception keeps the values before it. Any other fault prints nothing, as the call may be tried again.
    let shown = match &written {
        Ok(()) => &line[..],
        Err(fault) if matches!(*fault.0, Cause::Raise(..)) => &line[..complete],
        Err(_) => "",
    };
    heap.meter.charge_output(shown.len() as u64)?;
    heap.meter.charge(4 + shown.len() as u64 / 8)?;
    heap.printed.push_str(shown);
    line.discard(&heap.meter);
    written.map(|()| Val::None)
}

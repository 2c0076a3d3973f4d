//! `chain` and `zip_longest`.

use crate::fault::{Fault, Result};
use crate::heap::{Args, Class, Heap, Seq, Step, Val};
use crate::library::builtins::generics::class_getitem;
use crate::library::modules::holding::{holds, items_in, state};
use crate::ops;

iterator!(CHAIN "chain", "__new__(*iterables)" => |heap, args| heap.tuple_of(args.rest).and_then(|all| chained(heap, all)), next_in_chain;
    classmethod "from_iterable(iterable, /)" => from_iterable;
    classmethod "__class_getitem__(item, /)" => class_getitem;
);

struct Chain {
    /// Unbound once it is over.
    iterables: Val,
    /// Unbound between two iterables.
    current: Val,
}

holds!(Chain = 32; iterables, current);

/// `chain.from_iterable(iterables)`.
pub(in crate::library) fn chained(heap: &mut Heap, iterables: Val) -> Result<Val> {
    let iterables = ops::iterate(heap, iterables)?;
    heap.new_object(&CHAIN, Chain { iterables, current: Val::Unbound })
}

fn from_iterable(heap: &mut Heap, args: &Args) -> Result<Val> {
    let chain = chained(heap, args[0])?;
    match args.receiver {
        Val::Class(id) => heap.new_instance(Class::Defined(id), chain).map(Val::Instance),
        _ => Ok(chain),
    }
}

fn next_in_chain(heap: &mut Heap, this: Val) -> Result<Step> {
    match heap[state(heap, this)?] {
        Chain { iterables: Val::Unbound, .. } => Ok(Step::END),
        Chain { iterables, current: Val::Unbound } => {
            ops::next(heap, iterables)?.then_either(heap, [this], begin_link)
        }
        Chain { current, .. } => ops::next(heap, current)?.then_either(heap, [this], |heap, [this], item| {
            let Ok(item) = item else {
                let chain = state::<Chain>(heap, this)?;
                heap[chain].current = Val::Unbound;
                return Ok(Step::Next(this));
            };
            Ok(item.into())
        }),
    }
}

fn begin_link(heap: &mut Heap, [this]: [Val; 1], iterable: Result<Val, Val>) -> Result<Step> {
    let chain = state::<Chain>(heap, this)?;
    match iterable.map(|iterable| ops::iterate(heap, iterable)) {
        Ok(Ok(current)) => {
            heap[chain].current = current;
            Ok(Step::Next(this))
        }
        ended => {
            heap[chain].iterables = Val::Unbound;
            if let Ok(Err(fault)) = ended { Err(fault) } else { Ok(Step::END) }
        }
    }
}

iterator!(ZIP_LONGEST "zip_longest", "__new__(*iterables, **keywords)" => new_zip, next_row;);

struct Zip {
    /// An iterator that is over is replaced with an unbound value.
    sources: Val,
    filler: Val,
    unfinished: usize,
}

holds!(Zip = 40; sources, filler);

fn new_zip(heap: &mut Heap, args: &Args) -> Result<Val> {
    let filler = match *args.keywords {
        [] => Val::None,
        [(name, filler)] if heap.str(name) == "fillvalue" => filler,
        _ => return Err(Fault::type_error("zip_longest() got an unexpected keyword argument")),
    };
    let mut sources = Seq::copied(&heap.meter, args.rest)?;
    for source in sources.iter_mut() {
        *source = ops::iterate(heap, *source)?;
    }
    let sources = heap.new_list(sources)?;
    heap.new_object(&ZIP_LONGEST, Zip { sources, filler, unfinished: args.rest.len() })
}

fn next_row(heap: &mut Heap, this: Val) -> Result<Step> {
    let Zip { sources, unfinished: 1.., .. } = heap[state(heap, this)?] else { return Ok(Step::END) };
    let row = heap.new_tuple(Seq::with_capacity(&heap.meter, heap[items_in(sources)?].len() as u64)?)?;
    fill_row(heap, this, row)
}

fn fill_row(heap: &mut Heap, this: Val, row: Val) -> Result<Step> {
    let (sources, items) = (items_in(heap[state::<Zip>(heap, this)?].sources)?, items_in(row)?);
    while let Some(&source) = heap[sources].get(heap[items].len()) {
        heap.meter.charge(2)?;
        match if source.is_unbound() { Step::END } else { ops::next(heap, source)? } {
            Step::Value(item) => heap.append(items, item)?,
            Step::Exhausted(_) if pad_row(heap, this, row)? => {}
            Step::Exhausted(_) => return Ok(Step::END),
            pending => {
                return pending.then_either(heap, [this, row], |heap, [this, row], item| {
                    match item {
                        Ok(item) => heap.append(items_in(row)?, item)?,
                        Err(_) if pad_row(heap, this, row)? => {}
                        Err(_) => return Ok(Step::END),
                    }
                    fill_row(heap, this, row)
                });
            }
        }
    }
    Ok(row.into())
}

/// Stands in for an iterator that is over. Returns whether any other is not.
fn pad_row(heap: &mut Heap, this: Val, row: Val) -> Result<bool> {
    let (zip, row) = (state::<Zip>(heap, this)?, items_in(row)?);
    let (sources, filler, column) = (items_in(heap[zip].sources)?, heap[zip].filler, heap[row].len());
    if heap[sources].get_mut(column).is_some_and(|source| !std::mem::take(source).is_unbound()) {
        heap[zip].unfinished -= 1;
    }
    heap.append(row, filler).map(|()| heap[zip].unfinished > 0)
}

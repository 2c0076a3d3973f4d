//! Builtins that make iterators and ranges, and `next`.

use super::{Args, Called, Fold, Parameters, Sink};
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Id, Iter, IterState, Range, Seq, Val};
use crate::lang::Type;
use crate::ops;

fn new_iterator(heap: &mut Heap, class: Type, state: IterState) -> Result<Val> {
    heap.add(Iter { class, state }).map(Val::Iterator)
}

fn iterate_each(heap: &mut Heap, iterables: &[Val]) -> Result<Id<Seq>> {
    let mut sources = Seq::with_capacity(&heap.meter, iterables.len() as u64)?;
    for &iterable in iterables {
        let source = ops::iterate(heap, iterable)?;
        sources.push(&heap.meter, Val::Iterator(source))?;
    }
    heap.add(sources)
}

pub(super) fn iter(heap: &mut Heap, args: Args) -> Result<Val> {
    let [Some(function), Some(sentinel)] = args.up_to("iter", 1)? else {
        return ops::iterate(heap, args.positional[0]).map(Val::Iterator);
    };
    if !matches!(
        heap.class_of(function),
        Ok(Type::Function | Type::BuiltinFunction | Type::MethodDescriptor | Type::Class)
    ) {
        return Err(Fault::type_error("iter(v, w): v must be callable"));
    }
    let sentinel = heap.add(sentinel)?;
    new_iterator(heap, Type::CallableIterator, IterState::Calls { function, sentinel })
}

pub(super) fn next(heap: &mut Heap, args: Args) -> Result<Called> {
    let [iterator, default] = args.up_to("next", 1)?;
    match iterator.unwrap_or_default() {
        iterator @ Val::Iterator(_) => Fold::over(heap, iterator, Sink::Next { default }),
        other => Err(Fault::type_error(format!("'{}' object is not an iterator", heap.type_name(other)))),
    }
}

pub(super) fn reversed(heap: &mut Heap, args: Args) -> Result<Val> {
    let [sequence] = args.exactly("reversed")?;
    ops::reversed(heap, sequence).map(Val::Iterator)
}

pub(super) fn enumerate(heap: &mut Heap, args: Args) -> Result<Val> {
    const NAMES: [&str; 2] = ["iterable", "start"];
    let (given, total) = (args.positional.len(), args.positional.len() + args.keywords.len());
    if total == 0 || (total > 2 && given == 0) {
        return Err(Fault::type_error("enumerate() missing required argument 'iterable'"));
    }
    if total <= 2
        && let Some(&(name, _)) =
            args.keywords.iter().find(|&&(name, _)| !NAMES[given..total].contains(&heap.str(name)))
    {
        heap.meter.charge_bytes(heap.str(name).len() as u64)?;
        return Err(Fault::type_error(format!(
            "'{}' is an invalid keyword argument for enumerate()",
            heap.str(name)
        )));
    }
    let [iterable, start] =
        args.bind(heap, &Parameters { function: "enumerate", names: NAMES, required: 1, positional: 2 })?;
    let count = match start.unwrap_or(Val::Int(0)) {
        big @ Val::BigInt(_) => big,
        start => Val::Int(ops::index(heap, start)?),
    };
    let source = ops::iterate(heap, iterable.unwrap_or_default())?;
    new_iterator(heap, Type::Enumerate, IterState::Enumerate { source, count })
}

pub(super) fn filter(heap: &mut Heap, args: Args) -> Result<Val> {
    let [function, iterable] = args.exactly("filter")?;
    let source = ops::iterate(heap, iterable)?;
    new_iterator(heap, Type::Filter, IterState::Filter { function, source })
}

pub(super) fn map(heap: &mut Heap, args: Args) -> Result<Val> {
    let [function, _, ..] = *args.no_keywords("map")? else {
        return Err(Fault::type_error("map() must have at least two arguments."));
    };
    let sources = iterate_each(heap, &args.positional[1..])?;
    new_iterator(heap, Type::Map, IterState::Map { function, sources })
}

pub(super) fn zip(heap: &mut Heap, args: Args) -> Result<Val> {
    let parameters = Parameters { function: "zip", names: ["strict"], required: 0, positional: 0 };
    let [strict] = Args { positional: &[], ..args }.bind(heap, &parameters)?;
    let (strict, sources) =
        (strict.is_some_and(|strict| ops::truth(heap, strict)), iterate_each(heap, args.positional)?);
    let state =
        if args.positional.is_empty() { IterState::Finished } else { IterState::Zip { sources, strict } };
    new_iterator(heap, Type::Zip, state)
}

pub(super) fn range(heap: &mut Heap, args: Args) -> Result<Val> {
    let [start, stop, step] = match args.up_to("range", 1)? {
        [stop, None, _] => [None, stop, None],
        fields => fields,
    };
    let field = |field: Option<Val>, default| field.map_or(Ok(default), |field| ops::wide_index(heap, field));
    let range = Range { start: field(start, 0)?, stop: field(stop, 0)?, step: field(step, 1)? };
    if range.step == 0 {
        return Err(Fault::value_error("range() arg 3 must not be zero"));
    }
    heap.add(range).map(Val::Range)
}

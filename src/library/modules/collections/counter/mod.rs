//! `collections.Counter`.

mod multiset;

use super::mappings::{dict_in, for_entries, new_mapping, set_attribute, store};
use crate::fault::{Fault, Result};
use crate::heap::{
    Args, Class, Collection, Dict, Entry, Heap, Id, Marker, NativeClass, Part, Step, Val, classes, natives,
};
use crate::lang::{BinaryOp, Exception};
use crate::library::modules::heapq::{self, End};
use crate::library::modules::holding::{builtin, call_repr, class_name, keyword_dict};
use crate::library::modules::{itertools, operator};
use crate::ops::{self, Consumer, attribute};

pub(super) static COUNTER: NativeClass = NativeClass {
    name: "Counter",
    module: "collections",
    bases: &[&classes::DICT],
    tables: &[
        natives![of &COUNTER;
            constructor "__new__(iterable=, /, *extra, **counts)" => |heap, args| {
                let counter = new_mapping(heap, &COUNTER, &[])?;
                tally(heap, &Args { receiver: counter, ..*args }, BinaryOp::Add, counter)
            };
            method "__init__(iterable=, /, *extra, **counts)" => initialise;
            method "update(iterable=, /, *extra, **counts)" => |heap, args| tally(heap, args, BinaryOp::Add, Val::None);
            method "subtract(iterable=, /, *extra, **counts)" => |heap, args| tally(heap, args, BinaryOp::Sub, Val::None);
            method "most_common(n=)" => |heap, args| most_common(heap, args.this, args.given(0));
            method "elements()" => elements;
            method "total()" => total;
            method "copy()" => copy;
            method "__copy__()" => copy;
            classmethod "fromkeys(iterable, v=)" => from_keys;
            method "__missing__(key)" => |_, _| Ok(0);
            method "__delitem__(elem)" => |heap, args| ops::dict::remove(heap, dict_in(heap, args.this)?, args[0]).map(drop);
            method "__setattr__(name, value, /)" => set_attribute;
            method "__repr__()" => repr;
        ],
        multiset::OPERATORS,
    ],
    ..NativeClass::PLAIN
};

fn check_count(args: &Args) -> Result<()> {
    if args.rest.is_empty() {
        return Ok(());
    }
    let (name, given) = (args.member.name.replace("__new__", "__init__"), args.rest.len() + 2);
    Err(Fault::type_error(format!(
        "Counter.{name}() takes from 1 to 2 positional arguments but {given} were given"
    )))
}

/// A subclass's own `update` does the counting.
fn initialise(heap: &mut Heap, args: &Args) -> Result<Step> {
    check_count(args)?;
    let update = attribute::get_now(heap, args.receiver, "update")?;
    ops::call_with(heap, update, &[args.get(0).unwrap_or(Val::None)], args.keywords)?.then(
        heap,
        [],
        |_, [], _| Ok(().into()),
    )
}

/// Adds or subtracts what the arguments count, and answers with `answer`.
fn tally(heap: &mut Heap, args: &Args, op: BinaryOp, answer: Val) -> Result<Step> {
    check_count(args)?;
    let (counter, dict) = (args.receiver, dict_in(heap, args.receiver)?);
    let keywords = if args.keywords.is_empty() { None } else { Some(keyword_dict(heap, args.keywords)?) };
    let mut tally = Tally { counter, dict, op, keywords, answer };
    match args.given(0) {
        Some(source) if heap.collection_kind(source) == Some(Collection::Mapping) => {
            tally.merge(heap, source)?
        }
        Some(source) => return ops::consume(heap, source, tally),
        None => {}
    }
    tally.finish(heap)
}

struct Tally {
    counter: Val,
    dict: Id<Dict>,
    op: BinaryOp,
    keywords: Option<Id<Dict>>,
    answer: Val,
}

impl Tally {
    fn merge(&self, heap: &mut Heap, counts: Val) -> Result<()> {
        let Some(counts) = ops::as_dict(heap, counts)? else { return Ok(()) };
        if self.op == BinaryOp::Add && heap[self.dict].len() == 0 {
            return ops::dict::merge(heap, self.dict, counts);
        }
        for_entries(heap, counts, &mut |heap, Entry { key, value, .. }| {
            let old = self.count_of(heap, key)?;
            let (left, right) = if self.op == BinaryOp::Add { (value, old) } else { (old, value) };
            ops::binary(heap, self.op, left, right).and_then(|new| store(heap, self.counter, key, new))
        })
    }

    /// `counter.get(key, 0)`.
    fn count_of(&self, heap: &mut Heap, key: Val) -> Result<Val> {
        match heap.class_of(self.counter) {
            Class::Native(_) => Ok(ops::dict::get(heap, self.dict, key)?.unwrap_or(Val::Int(0))),
            Class::Defined(_) => attribute::call_method(heap, self.counter, "get", &[key, Val::Int(0)])
                .and_then(|step| ops::settle(heap, step)),
        }
    }

    /// Counts an item with one search of the table. Returns false if that is not enough.
    #[inline]
    fn count_quickly(&self, heap: &mut Heap, item: Val) -> Result<bool> {
        let (wanted, change) =
            (ops::dict::hashed(heap, item)?, if self.op == BinaryOp::Add { 1 } else { -1 });
        let position = ops::dict::find(heap, self.dict, wanted)?;
        let (dict, meter) = heap.edit(self.dict);
        match position.map(|position| (position, dict.positions()[position].value)) {
            None => dict.append(meter, Entry { hash: wanted.hash, key: item, value: Val::Int(change) })?,
            Some((position, Val::Int(count))) if let Some(count) = count.checked_add(change) => {
                dict.set_value(position, Val::Int(count))
            }
            Some(_) => return Ok(false),
        }
        Ok(true)
    }
}

impl Consumer for Tally {
    fn take(&mut self, heap: &mut Heap, item: Val) -> Result<Option<Val>> {
        heap.meter.charge(2)?;
        if !(matches!(heap.class_of(self.counter), Class::Native(_)) && self.count_quickly(heap, item)?) {
            let count =
                self.count_of(heap, item).and_then(|old| ops::binary(heap, self.op, old, Val::Int(1)))?;
            store(heap, self.counter, item, count)?;
        }
        Ok(None)
    }

    fn finish(&mut self, heap: &mut Heap) -> Result<Step> {
        self.keywords
            .map_or(Ok(()), |keywords| self.merge(heap, Val::Dict(keywords)))
            .map(|()| self.answer.into())
    }

    fn trace(&self, marker: &mut Marker) {
        marker.mark_all(&[self.counter, self.answer]);
        marker.keep_any(self.keywords);
    }
}

fn most_common(heap: &mut Heap, counter: Val, count: Option<Val>) -> Result<Step> {
    let items = ops::iterate_dict(heap, dict_in(heap, counter)?, Part::Items, false)
        .and_then(|items| ops::gather(heap, items))?;
    items.then(heap, [count.unwrap_or_default()], |heap, [count], items| {
        let key = Some(operator::item_getter(heap, &[Val::Int(1)])?);
        if count.is_unbound() {
            heapq::sorted(heap, End::Largest, items, key)
        } else {
            heapq::extremes(heap, End::Largest, count, items, key)
        }
    })
}

fn elements(heap: &mut Heap, args: &Args) -> Result<Val> {
    let items = ops::iterate_dict(heap, dict_in(heap, args.this)?, Part::Items, false)?;
    let runs = itertools::star_mapped(heap, Val::NativeClass(&itertools::REPEAT), items)?;
    itertools::chained(heap, runs)
}

fn total(heap: &mut Heap, args: &Args) -> Result<Step> {
    let counts = ops::iterate_dict(heap, dict_in(heap, args.this)?, Part::Values, false)?;
    ops::call(heap, builtin(heap, "sum"), &[counts])
}

fn copy(heap: &mut Heap, args: &Args) -> Result<Step> {
    ops::call(heap, heap.class_of(args.receiver).value(), &[args.receiver])
}

fn from_keys(_: &mut Heap, _: &Args) -> Result<()> {
    Err(Fault::raise(
        Exception::NotImplementedError,
        "Counter.fromkeys() is undefined.  Use Counter(iterable) instead.",
    ))
}

/// The most common come first, if the counts can be ordered.
fn repr(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (name, dict) = (class_name(heap, args.receiver)?, dict_in(heap, args.this)?);
    if heap[dict].len() == 0 {
        return call_repr(heap, &name, &[], Val::Unbound);
    }
    let shown = match most_common(heap, args.this, None).and_then(|step| ops::settle(heap, step)) {
        Ok(items) => ops::call_now(heap, Val::NativeClass(&classes::DICT), &[items])?,
        Err(fault) if heap.is_raised(&fault, Exception::TypeError) => Val::Dict(ops::dict::copy(heap, dict)?),
        Err(fault) => return Err(fault),
    };
    call_repr(heap, &name, &[shown], Val::Unbound)
}

//! `collections.OrderedDict`. The dict that it wraps keeps the order.

mod views;

use super::first_position;
use super::mappings::{dict_in, for_entries, is_dict, new_mapping, set_attribute, store};
use crate::fault::{Fault, Result};
use crate::heap::{Args, Dict, Heap, Id, Marker, NativeClass, Part, Step, Val, classes, natives};
use crate::lang::Exception;
use crate::library::modules::holding::{class_name, keyword_dict, push_call};
use crate::ops::{self, Consumer};

pub(super) static ORDERED_DICT: NativeClass = NativeClass {
    name: "collections.OrderedDict",
    bases: &[&classes::DICT],
    tables: &[natives![of &ORDERED_DICT;
        constructor "__new__(*sources, **keywords)" => |heap, args| {
            let made = new_mapping(heap, &ORDERED_DICT, &[])?;
            update(heap, &Args { receiver: made, ..*args }, made)
        };
        method "__init__(*sources, **keywords)" => |heap, args| update(heap, args, Val::None);
        method "update(*sources, **keywords)" => |heap, args| update(heap, args, Val::None);
        method "move_to_end(key, last=)" => move_to_end;
        method "popitem(last=)" => pop_item;
        method "pop(key, default=)" => pop;
        method "setdefault(key, default=)" => set_default;
        method "copy()" => copy;
        classmethod "fromkeys(iterable: items, value=)" => from_keys;
        method "keys()" => |heap, args| views::view(heap, args.this, Part::Keys);
        method "values()" => |heap, args| views::view(heap, args.this, Part::Values);
        method "items()" => |heap, args| views::view(heap, args.this, Part::Items);
        method "__iter__()" => |heap, args| views::walk(heap, dict_in(heap, args.this)?, Part::Keys, false);
        method "__reversed__()" => |heap, args| views::walk(heap, dict_in(heap, args.this)?, Part::Keys, true);
        method "__eq__(other, /)" => equal;
        method "__ne__(other, /)" => |heap, args| equal(heap, args).map(|answer| answer.as_bool().map_or(answer, |equal| Val::bool(!equal)));
        method "__or__(other, /)" => |heap, args| union(heap, args, args.receiver, args[0]);
        method "__ror__(other, /)" => |heap, args| union(heap, args, args[0], args.receiver);
        method "__ior__(other, /)" => |heap, args| add_from(heap, args.receiver, args[0], None, args.receiver);
        method "__setattr__(name, value, /)" => set_attribute;
        method "__repr__()" => repr;
    ]],
    ..NativeClass::PLAIN
};

fn update(heap: &mut Heap, args: &Args, answer: Val) -> Result<Step> {
    let keywords = if args.keywords.is_empty() { None } else { Some(keyword_dict(heap, args.keywords)?) };
    Err(Fault::type_error(match (args.rest, args.member.name) {
        ([], _) => return Pairs { mapping: args.receiver, keywords, answer }.finish(heap),
        (&[source], _) => return add_from(heap, args.receiver, source, keywords, answer),
        (all, "update") => format!("update() takes at most 1 positional argument ({} given)", all.len()),
        (all, _) => format!("expected at most 1 argument, got {}", all.len()),
    }))
}

fn add_from(
    heap: &mut Heap,
    mapping: Val,
    source: Val,
    keywords: Option<Id<Dict>>,
    answer: Val,
) -> Result<Step> {
    let mut pairs = Pairs { mapping, keywords, answer };
    let Some(dict) = ops::as_dict(heap, source)? else { return ops::consume(heap, source, pairs) };
    add_entries(heap, mapping, dict)?;
    pairs.finish(heap)
}

/// Through `__setitem__`, which a subclass may have.
fn add_entries(heap: &mut Heap, mapping: Val, dict: Id<Dict>) -> Result<()> {
    for_entries(heap, dict, &mut |heap, entry| store(heap, mapping, entry.key, entry.value))
}

struct Pairs {
    mapping: Val,
    keywords: Option<Id<Dict>>,
    answer: Val,
}

impl Consumer for Pairs {
    fn take(&mut self, heap: &mut Heap, pair: Val) -> Result<Option<Val>> {
        heap.meter.charge(4)?;
        let parts = ops::iterate(heap, pair)?;
        let Some(key) = ops::next_now(heap, parts)? else {
            return Err(Fault::value_error("need more than 0 values to unpack"));
        };
        let Some(value) = ops::next_now(heap, parts)? else {
            return Err(Fault::value_error("need more than 1 value to unpack"));
        };
        if ops::next_now(heap, parts)?.is_some() {
            return Err(Fault::value_error("too many values to unpack (expected 2)"));
        }
        store(heap, self.mapping, key, value).map(|()| None)
    }

    fn finish(&mut self, heap: &mut Heap) -> Result<Step> {
        self.keywords
            .map_or(Ok(()), |keywords| add_entries(heap, self.mapping, keywords))
            .map(|()| self.answer.into())
    }

    fn trace(&self, marker: &mut Marker) {
        marker.mark_all(&[self.mapping, self.answer]);
        marker.keep_any(self.keywords);
    }
}

fn move_to_end(heap: &mut Heap, args: &Args) -> Result<()> {
    let (id, is_last) = (dict_in(heap, args.this)?, ops::truth(heap, args.get(1).unwrap_or(Val::True))?);
    let found = ops::dict::hashed(heap, args[0]).and_then(|wanted| ops::dict::find(heap, id, wanted))?;
    let position = found.ok_or_else(|| heap.key_error(args[0]))?;
    if found == if is_last { heap[id].last_position() } else { first_position(heap, id)? } {
        return Ok(());
    }
    let (dict, meter) = heap.edit(id);
    let entry = dict.remove(meter, position)?;
    if is_last {
        return dict.append(meter, entry);
    }
    let mut moved = Dict::default();
    std::iter::once(entry).chain(dict.entries(meter)?).try_for_each(|entry| moved.append(meter, entry))?;
    *dict = moved;
    Ok(())
}

fn pop_item(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (id, is_last) = (dict_in(heap, args.this)?, ops::truth(heap, args.get(0).unwrap_or(Val::True))?);
    let position = if is_last { heap[id].last_position() } else { first_position(heap, id)? };
    let (dict, meter) = heap.edit(id);
    let entry = dict
        .remove(meter, position.ok_or_else(|| Fault::raise(Exception::KeyError, "dictionary is empty"))?)?;
    heap.tuple_of(&[entry.key, entry.value])
}

fn pop(heap: &mut Heap, args: &Args) -> Result<Val> {
    ops::dict::remove(heap, dict_in(heap, args.this)?, args[0])?
        .or(args.get(1))
        .ok_or_else(|| heap.key_error(args[0]))
}

fn set_default(heap: &mut Heap, args: &Args) -> Result<Step> {
    if ops::contains(heap, args.receiver, args[0])? {
        return ops::begin_subscript(heap, args.receiver, args[0]);
    }
    let default = args.get(1).unwrap_or(Val::None);
    store(heap, args.receiver, args[0], default).map(|()| default.into())
}

fn copy(heap: &mut Heap, args: &Args) -> Result<Val> {
    let copy = ops::call_now(heap, heap.class_of(args.receiver).value(), &[])?;
    let entries = ops::dict::copy(heap, dict_in(heap, args.this)?)?;
    for_entries(heap, entries, &mut |heap, entry| {
        ops::subscript(heap, args.receiver, entry.key).and_then(|value| store(heap, copy, entry.key, value))
    })?;
    Ok(copy)
}

fn from_keys(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (made, keys, mut index) = (ops::call_now(heap, args.receiver, &[])?, ops::items(heap, args[0])?, 0);
    while let Some(&key) = heap[keys].get(index) {
        heap.meter.charge(4)?;
        store(heap, made, key, args.get(1).unwrap_or(Val::None))?;
        index += 1;
    }
    Ok(made)
}

/// Order counts only between two ordered dicts.
fn equal(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (own, Val::Dict(other)) = (dict_in(heap, args.this)?, heap.plain(args[0])) else {
        return Ok(Val::NotImplemented);
    };
    let is_equal = ops::same(heap, Val::Dict(own), Val::Dict(other))?;
    if !is_equal || !heap.is_instance(args[0], &ORDERED_DICT) {
        return Ok(Val::bool(is_equal));
    }
    let (states, mut positions) = ([heap[own].state(), heap[other].state()], (0, 0));
    while let Some(left) = heap[own].next_entry(&heap.meter, &mut positions.0)?
        && let Some(right) = heap[other].next_entry(&heap.meter, &mut positions.1)?
    {
        let is_same = ops::same(heap, left.key, right.key)?;
        if states != [heap[own].state(), heap[other].state()] {
            return Err(views::mutated());
        } else if !is_same {
            return Ok(Val::False);
        }
    }
    Ok(Val::True)
}

fn union(heap: &mut Heap, args: &Args, left: Val, right: Val) -> Result<Step> {
    if !is_dict(heap, args[0]) {
        return Ok(Val::NotImplemented.into());
    }
    let union = ops::call(heap, heap.class_of(args.receiver).value(), &[left])?;
    union.then(heap, [right], |heap, [right], union| add_from(heap, union, right, None, union))
}

fn repr(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (name, dict) = (class_name(heap, args.receiver)?, dict_in(heap, args.this)?);
    ops::guarded_repr(heap, args.this, "...", |heap, out| {
        let contents = [Val::Dict(dict)];
        push_call(heap, out, &name, &contents[..heap[dict].len().min(1)], Val::Unbound)
    })
}

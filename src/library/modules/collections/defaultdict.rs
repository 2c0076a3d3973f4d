//! `collections.defaultdict`. Its one field is the factory.

use super::mappings::{dict_in, is_dict, new_mapping};
use crate::call::arguments::wrong_count;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Entry, Heap, Id, Instance, NativeClass, Step, Val, classes, natives};
use crate::library::builtins::dicts;
use crate::library::modules::holding::{class_name, never_initialised};
use crate::ops;

pub(super) static DEFAULT_DICT: NativeClass = NativeClass {
    name: "collections.defaultdict",
    bases: &[&classes::DICT],
    tables: &[natives![of &DEFAULT_DICT;
        constructor "__new__(default_factory=, /, *sources, **keywords)" => |heap, args| {
            let factory = checked_factory(heap, args)?;
            let made = new_mapping(heap, &DEFAULT_DICT, &[factory])?;
            dicts::update(heap, dict_in(heap, made)?, args.rest.first().copied(), args.keywords, made)
        };
        method "__init__(default_factory=, /, *sources, **keywords)" => |heap, args| {
            checked_factory(heap, args).and_then(|factory| set_factory(heap, args, factory))?;
            dicts::update(heap, dict_in(heap, args.this)?, args.rest.first().copied(), args.keywords, Val::None)
        };
        field "default_factory" => |heap, args| factory(heap, args);
        setter "default_factory(value)" => |heap, args| set_factory(heap, args, args[0]);
        method "copy()" => |heap, args| alike(heap, args, args.receiver);
        method "__copy__()" => |heap, args| alike(heap, args, args.receiver);
        method "__missing__(key, /)" => supply;
        method "__or__(other, /)" => |heap, args| union(heap, args, args.receiver, args[0]);
        method "__ror__(other, /)" => |heap, args| union(heap, args, args[0], args.receiver);
        method "__repr__()" => repr;
    ]],
    ..NativeClass::PLAIN
};

fn checked_factory(heap: &mut Heap, args: &Args) -> Result<Val> {
    match args.given(0) {
        Some(factory) if !ops::is_callable(heap, factory)? => {
            Err(Fault::type_error("first argument must be callable or None"))
        }
        _ if args.rest.len() > 1 => Err(wrong_count("dict", 0, 1, args.rest.len())),
        factory => Ok(factory.unwrap_or(Val::None)),
    }
}

#[inline]
fn own_instance(args: &Args) -> Result<Id<Instance>> {
    if let Val::Instance(id) = args.this { Ok(id) } else { Err(never_initialised()) }
}

#[inline]
fn factory(heap: &Heap, args: &Args) -> Result<Val> {
    Ok(heap[own_instance(args)?].fields[0])
}

fn set_factory(heap: &mut Heap, args: &Args, factory: Val) -> Result<()> {
    own_instance(args).map(|id| heap[id].fields[0] = factory)
}

fn supply(heap: &mut Heap, args: &Args) -> Result<Step> {
    let value = match factory(heap, args)? {
        Val::None => return Err(heap.key_error(args[0])),
        Val::NativeClass(class) if class.is(&classes::INT) => Step::from(0),
        factory => ops::call(heap, factory, &[])?,
    };
    value.then(heap, [args.this, args[0]], |heap, [mapping, key], value| {
        let (dict, wanted) = (dict_in(heap, mapping)?, ops::dict::hashed(heap, key)?);
        // What the factory itself stored under the key stays.
        if let Some(position) = ops::dict::find(heap, dict, wanted)? {
            return Ok(heap[dict].positions()[position].value.into());
        }
        let (dict, meter) = heap.edit(dict);
        dict.append(meter, Entry { hash: wanted.hash, key, value }).map(|()| value.into())
    })
}

/// One of the same class and factory, with these contents.
fn alike(heap: &mut Heap, args: &Args, contents: Val) -> Result<Step> {
    ops::call(heap, heap.class_of(args.receiver).value(), &[factory(heap, args)?, contents])
}

fn union(heap: &mut Heap, args: &Args, left: Val, right: Val) -> Result<Step> {
    if !is_dict(heap, args[0]) {
        return Ok(Val::NotImplemented.into());
    }
    alike(heap, args, left)?.then(heap, [right], |heap, [right], union| {
        dicts::update(heap, dict_in(heap, union)?, Some(right), &[], union)
    })
}

fn repr(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (factory, dict) = (factory(heap, args)?, dict_in(heap, args.this)?);
    let shown = ops::guarded_repr(heap, args.this, "...", |heap, out| ops::push_repr(heap, out, factory))?;
    let mut out = class_name(heap, args.receiver)?;
    out.push(&heap.meter, '(')?;
    ops::push_str(heap, &mut out, shown)?;
    out.push_str(&heap.meter, ", ")?;
    ops::push_repr(heap, &mut out, Val::Dict(dict))?;
    out.push(&heap.meter, ')')?;
    heap.new_str(out)
}

//! What the three subclasses of dict share. A value of one is an instance that wraps a dict.

use crate::fault::{Fault, Result};
use crate::heap::{Args, Class, Dict, Entry, Heap, Id, NativeClass, Step, Val, classes};
use crate::lang::Exception;
use crate::library::modules::holding::never_initialised;
use crate::ops::{self, attribute};

pub(super) fn new_mapping(heap: &mut Heap, class: &'static NativeClass, fields: &[Val]) -> Result<Val> {
    let dict = heap.new_dict()?;
    let id = heap.new_instance(Class::Native(class), Val::Dict(dict))?;
    let (instance, meter) = heap.edit(id);
    instance.fields.extend(meter, fields).map(|()| Val::Instance(id))
}

#[inline]
pub(super) fn dict_in(heap: &Heap, mapping: Val) -> Result<Id<Dict>> {
    heap.plain(mapping).as_dict().ok_or_else(never_initialised)
}

/// `mapping[key] = value`.
pub(super) fn store(heap: &mut Heap, mapping: Val, key: Val, value: Val) -> Result<()> {
    ops::begin_store_subscript(heap, mapping, key, value).and_then(|step| ops::settle(heap, step)).map(drop)
}

/// Visits a dict's entries until `visit` says false, and says whether it never did.
pub(super) fn all_entries(
    heap: &mut Heap,
    dict: Id<Dict>,
    visit: &mut dyn FnMut(&mut Heap, Entry) -> Result<bool>,
) -> Result<bool> {
    let (len, mut position) = (heap[dict].len(), 0);
    while let Some(entry) = heap[dict].next_entry(&heap.meter, &mut position)? {
        heap.meter.charge(6)?;
        if !visit(heap, entry)? {
            return Ok(false);
        } else if heap[dict].len() != len {
            return Err(Fault::raise(Exception::RuntimeError, "dictionary changed size during iteration"));
        }
    }
    Ok(true)
}

pub(super) fn for_entries(
    heap: &mut Heap,
    dict: Id<Dict>,
    visit: &mut dyn FnMut(&mut Heap, Entry) -> Result<()>,
) -> Result<()> {
    all_entries(heap, dict, &mut |heap, entry| visit(heap, entry).map(|()| true)).map(drop)
}

pub(super) fn is_dict(heap: &Heap, value: Val) -> bool {
    heap.is_instance(value, &classes::DICT)
}

/// `__setattr__`, for a class whose own instances take attributes in CPython. Here only those of a subclass do.
pub(super) fn set_attribute(heap: &mut Heap, args: &Args) -> Result<Step> {
    let (Class::Defined(_), Val::Str(name)) = (heap.class_of(args.receiver), args[0]) else {
        return Err(Fault::unsupported(format!(
            "giving a {} an attribute is not supported; derive a class from it",
            heap.type_name(args.this)
        )));
    };
    heap.intern_str(name).and_then(|name| attribute::set_plainly(heap, args.receiver, name, Some(args[1])))
}

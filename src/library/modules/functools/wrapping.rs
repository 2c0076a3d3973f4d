//! `update_wrapper` and `wraps`.

use super::MODULE;
use super::partial::partial;
use crate::fault::{Cause, Result};
use crate::heap::{Args, Heap, Seq, Symbol, Val};
use crate::lang::{Exception, is_reachable};
use crate::library::modules::holding::never_initialised;
use crate::library::modules::runtime;
use crate::ops::{self, attribute};

pub(super) const ASSIGNED: &[&str] =
    &["__module__", "__name__", "__qualname__", "__doc__", "__annotations__", "__type_params__"];

pub(super) fn names(heap: &mut Heap, names: &[&str]) -> Result<Val> {
    let mut tuple = Seq::with_capacity(&heap.meter, names.len() as u64)?;
    for name in names {
        heap.str_of(name).and_then(|name| tuple.push(&heap.meter, name))?;
    }
    heap.new_tuple(tuple)
}

pub(super) fn wraps(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (mut keywords, update) = (Vec::new(), MODULE.member("update_wrapper").ok_or_else(never_initialised)?);
    for (name, value) in ["wrapped", "assigned", "updated"].into_iter().zip(args.all::<3>()) {
        keywords.extend(value.map(|value| heap.intern(name).map(|name| (name.text, value))).transpose()?);
    }
    partial(heap, Val::Native(update), &[], &keywords)
}

pub(super) fn update_wrapper(
    heap: &mut Heap,
    wrapper: Val,
    wrapped: Val,
    assigned: Option<Val>,
    updated: Option<Val>,
) -> Result<Val> {
    let assigned = assigned.map_or_else(|| names(heap, ASSIGNED), Ok)?;
    for_names(heap, assigned, ASSIGNED, &mut |heap, name| {
        let value = match attribute::get(heap, wrapped, name).and_then(|step| ops::settle(heap, step)) {
            Ok(value) => value,
            Err(fault) if heap.is_raised(&fault, Exception::AttributeError) => return Ok(()),
            // Natives have no documentation here, and that must not stop `cache(math.factorial)`.
            Err(fault)
                if matches!(*fault.0, Cause::Refuse(..)) && ASSIGNED.contains(&heap.str(name.text)) =>
            {
                return Ok(());
            }
            Err(fault) => return Err(fault),
        };
        attribute::set(heap, wrapper, name, Some(value)).and_then(|step| ops::settle(heap, step)).map(drop)
    })?;
    let updated = updated.map_or_else(|| names(heap, &["__dict__"]), Ok)?;
    for_names(heap, updated, &["__dict__"], &mut |heap, name| {
        if heap.str(name.text) == "__dict__" {
            return copy_attributes(heap, wrapper, wrapped);
        }
        let (spelling, empty) = (heap.str(name.text).to_owned(), Val::Dict(heap.new_dict()?));
        let (target, source) =
            (attribute::get_now(heap, wrapper, &spelling)?, attribute::find_now(heap, wrapped, &spelling)?);
        attribute::call_method(heap, target, "update", &[source.unwrap_or(empty)])
            .and_then(|step| ops::settle(heap, step))
            .map(drop)
    })?;
    Ok(wrapper)
}

/// The names are the program's, so each must be one of the `usual` ones, or one that it could write itself.
fn for_names(
    heap: &mut Heap,
    names: Val,
    usual: &[&str],
    visit: &mut dyn FnMut(&mut Heap, Symbol) -> Result<()>,
) -> Result<()> {
    let names = ops::iterate(heap, names)?;
    while let Some(name) = ops::next_now(heap, names)? {
        heap.meter.charge(40)?;
        let name = match name {
            Val::Str(text) if usual.contains(&heap.str(text)) => heap.intern_str(text)?,
            _ => attribute::checked_name(heap, name)?,
        };
        visit(heap, name)?;
    }
    Ok(())
}

/// What `wrapper.__dict__.update(wrapped.__dict__)` does, for the names that a program can reach.
fn copy_attributes(heap: &mut Heap, wrapper: Val, wrapped: Val) -> Result<()> {
    let reader = if let Val::Class(_) = wrapped { "namespace" } else { "fields" };
    let reader = Val::Native(runtime::MODULE.member(reader).ok_or_else(never_initialised)?);
    let Val::Dict(attributes) = ops::call_now(heap, reader, &[wrapped])? else { return Ok(()) };
    let mut position = 0;
    while let Some(entry) = heap[attributes].next_entry(&heap.meter, &mut position)? {
        heap.meter.charge(20)?;
        if let Val::Str(name) = entry.key
            && is_reachable(heap.str(name))
            && !ASSIGNED.contains(&heap.str(name))
        {
            heap.intern_str(name)
                .and_then(|name| attribute::set_own(heap, wrapper, name, Some(entry.value)))?;
        }
    }
    Ok(())
}

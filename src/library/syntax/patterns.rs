//! Takes a subject apart for a mapping pattern or a class pattern. Each gives a tuple, or `None` for no match.

use crate::fault::{Fault, Result};
use crate::heap::{Args, Class, Dict, Heap, Id, Seq, Symbol, Val};
use crate::lang::Exception;
use crate::library;
use crate::ops::{self, attribute};

/// The classes whose one positional pattern matches the whole subject, as in `case int(n)`.
const MATCH_THEMSELVES: [&str; 11] =
    ["bool", "bytearray", "bytes", "dict", "float", "frozenset", "int", "list", "set", "str", "tuple"];

pub(super) fn values_of(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (subject, seen, values) = (args[0], heap.new_dict()?, heap.add(Seq::default())?);
    for &key in args.rest {
        heap.meter.charge(10)?;
        if is_repeated(heap, seen, key)? {
            let key = ops::repr(heap, key)?;
            return Err(Fault::value_error(format!("mapping pattern checks duplicate key ({})", &*key)));
        }
        let Some(value) = look_up(heap, subject, key)? else { return Ok(Val::None) };
        heap.append(values, value)?;
    }
    Ok(Val::Tuple(values))
}

/// Through `get`, so that a `defaultdict` gains no key.
fn look_up(heap: &mut Heap, mapping: Val, key: Val) -> Result<Option<Val>> {
    if let Val::Dict(dict) = mapping {
        return ops::dict::get(heap, dict, key);
    }
    let absent = Val::Instance(heap.new_instance(Class::default(), Val::Unbound)?);
    let step = attribute::call_method(heap, mapping, "get", &[key, absent])?;
    Ok(Some(ops::settle(heap, step)?).filter(|value| !value.is_identical(absent)))
}

fn is_repeated(heap: &mut Heap, seen: Id<Dict>, key: Val) -> Result<bool> {
    let before = heap[seen].len();
    ops::dict::insert(heap, seen, key, Val::None)?;
    Ok(heap[seen].len() == before)
}

pub(super) fn attributes_of(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (subject, count) = (args[0], args[1].small_int().unwrap_or(0) as usize);
    let class =
        args[2].as_class().ok_or_else(|| Fault::type_error("called match pattern must be a class"))?;
    if !is_instance(heap, subject, class)? {
        return Ok(Val::None);
    }
    let (seen, values) = (heap.new_dict()?, heap.add(Seq::default())?);
    let named = if count > 0 { positional_names(heap, class, count)? } else { None };
    if count > 0 && named.is_none() {
        heap.append(values, subject)?;
    }
    let positional = named.into_iter().flat_map(|names| (0..count).map(move |index| Err((names, index))));
    for source in positional.chain(args.rest.iter().copied().map(Ok)) {
        heap.meter.charge(10)?;
        let name = match source {
            // The gate has judged these.
            Ok(keyword) => heap.intern_str(keyword.as_str().unwrap_or_default())?,
            Err((names, index)) => listed_name(heap, heap[names][index])?,
        };
        if is_repeated(heap, seen, Val::Str(name.text))? {
            let name = ops::repr(heap, Val::Str(name.text))?;
            let class = heap.class_name(class);
            return Err(Fault::type_error(format!(
                "{class}() got multiple sub-patterns for attribute {}",
                &*name
            )));
        }
        match attribute::get(heap, subject, name).and_then(|step| ops::settle(heap, step)) {
            Err(fault) if heap.is_raised(&fault, Exception::AttributeError) => return Ok(Val::None),
            value => heap.append(values, value?)?,
        }
    }
    Ok(Val::Tuple(values))
}

/// Only a class with a metaclass, such as an abstract one, needs more than its place among the ancestors.
fn is_instance(heap: &mut Heap, subject: Val, class: Class) -> Result<bool> {
    match (class, library::builtin("isinstance")) {
        _ if heap.is_subclass(heap.class_of(subject), class) => Ok(true),
        (Class::Defined(id), Some((test, _))) if heap[id].meta.is_some() => {
            let answer =
                ops::call_now(heap, Val::Native(heap.registry.member(test)), &[subject, class.value()])?;
            ops::truth(heap, answer)
        }
        _ => Ok(false),
    }
}

/// The class's `__match_args__`, which has at least `count` names, or nothing if the class matches itself.
fn positional_names(heap: &mut Heap, class: Class, count: usize) -> Result<Option<Id<Seq>>> {
    let (names, allowed) = match attribute::find_now(heap, class.value(), "__match_args__")? {
        Some(Val::Tuple(names)) => (Some(names), heap[names].len()),
        Some(other) => {
            let (class, given) = (heap.class_name(class), heap.type_name(other));
            return Err(Fault::type_error(format!("{class}.__match_args__ must be a tuple (got {given})")));
        }
        None => {
            let is_listed =
                |class| matches!(class, Class::Native(class) if MATCH_THEMSELVES.contains(&class.name));
            (None, usize::from(heap.ancestors(class).any(is_listed)))
        }
    };
    if count > allowed {
        let (class, plural) = (heap.class_name(class), if allowed == 1 { "" } else { "s" });
        return Err(Fault::type_error(format!(
            "{class}() accepts {allowed} positional sub-pattern{plural} ({count} given)"
        )));
    }
    Ok(names)
}

/// `__match_args__` holds run-time strings, so they reach only what the gate would admit.
fn listed_name(heap: &mut Heap, name: Val) -> Result<Symbol> {
    if name.as_str().is_none() {
        return Err(Fault::type_error(format!(
            "__match_args__ elements must be strings (got {})",
            heap.type_name(name)
        )));
    }
    attribute::checked_name(heap, name)
}

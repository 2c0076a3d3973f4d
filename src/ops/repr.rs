//! `repr` and `str`.

use super::walk::{Visit, Walk};
use super::{MAX_DATA_DEPTH, format, length, number};
use crate::buffer::Text;
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Range, Val, View};
use crate::lang::Exception;
use crate::value::Container;

pub(crate) fn repr(heap: &Heap, value: Val) -> Result<Text> {
    let mut out = Text::default();
    push_repr(heap, &mut out, value).map(|()| out)
}

pub(crate) fn str(heap: &Heap, value: Val) -> Result<Text> {
    let mut out = Text::default();
    push_str(heap, &mut out, value).map(|()| out)
}

/// Appends `str(value)`.
pub(crate) fn push_str(heap: &Heap, out: &mut Text, mut value: Val) -> Result<()> {
    while let Val::Exception(id) = value {
        heap.meter.charge(2)?;
        match heap[heap[id].args][..] {
            [] => return Ok(()),
            [key] if heap[id].class == Exception::KeyError => return push_repr(heap, out, key),
            [only] => value = only,
            _ => value = Val::Tuple(heap[id].args),
        }
    }
    match value {
        Val::Str(id) => out.push_str(&heap.meter, heap.str(id)),
        _ => push_repr(heap, out, value),
    }
}

/// Appends `repr(value)`.
pub(crate) fn push_repr(heap: &Heap, out: &mut Text, value: Val) -> Result<()> {
    let mut walk = Walk::default();
    begin(heap, out, &mut walk, value)?;
    while let Some(visit) = walk.next(heap)? {
        match visit {
            Visit::Item { parent, index, item } => {
                let separator = match parent {
                    Val::View(View::Items, _) if index == 0 => "(",
                    Val::View(View::Items, _) if index % 2 == 0 => "), (",
                    _ => container_of(parent).unwrap_or(Container::List).separator(index),
                };
                out.push_str(&heap.meter, separator)?;
                begin(heap, out, &mut walk, item)?;
            }
            Visit::End(parent) => {
                out.push_str(&heap.meter, brackets(heap, parent).map_or("", |[_, _, closing]| closing))?
            }
        }
    }
    walk.discard(heap);
    Ok(())
}

pub(super) fn container_of(value: Val) -> Option<Container> {
    match value {
        Val::List(_) => Some(Container::List),
        Val::Tuple(_) => Some(Container::Tuple),
        Val::Set(_) => Some(Container::Set),
        Val::FrozenSet(_) => Some(Container::FrozenSet),
        Val::Dict(_) => Some(Container::Dict),
        _ => None,
    }
}

/// For a value with items: a name, an opening and a closing.
fn brackets(heap: &Heap, value: Val) -> Option<[&'static str; 3]> {
    let len = || length(heap, value).unwrap_or(0) as usize;
    match value {
        Val::View(View::Items, _) if len() > 0 => Some([heap.type_name(value), "([", ")])"]),
        Val::View(..) => Some([heap.type_name(value), "([", "])"]),
        Val::Slice(_) | Val::Exception(_) => Some([heap.type_name(value), "(", ")"]),
        _ => container_of(value)
            .map(|kind| kind.brackets(len()))
            .map(|(opening, closing)| ["", opening, closing]),
    }
}

/// Writes a value that has no items, or opens one that has.
fn begin(heap: &Heap, out: &mut Text, walk: &mut Walk, value: Val) -> Result<()> {
    let Some([name, opening, _]) = brackets(heap, value) else { return push_leaf(heap, out, value) };
    let ellipsis = match value {
        // CPython's has five arguments, where this one holds only their message.
        Val::Exception(id) if heap[id].class.base() == Some(Exception::UnicodeError) => {
            return Err(Fault::unsupported("the repr of a Unicode error is not supported; use str()"));
        }
        Val::List(_) => Some("[...]"),
        Val::Tuple(_) => Some("(...)"),
        Val::Dict(_) => Some("{...}"),
        Val::View(..) => Some("..."),
        _ => None,
    };
    if let Some(ellipsis) = ellipsis
        && walk.levels_up_to(heap, value)?.is_some()
    {
        return out.push_str(&heap.meter, ellipsis);
    }
    if walk.depth() == MAX_DATA_DEPTH {
        let message = "maximum recursion depth exceeded while getting the repr of an object";
        return Err(Fault::raise(Exception::RecursionError, message));
    }
    push_all(heap, out, &[name, opening])?;
    walk.enter(heap, value)
}

/// Objects have no address here, so CPython's " at 0x…" is left out.
fn push_leaf(heap: &Heap, out: &mut Text, value: Val) -> Result<()> {
    let parts: &[&str] = match value {
        _ if value.is_number() => return number::push_repr(heap, out, value),
        Val::Str(_) | Val::Bytes(_) => return format::push_quoted(heap, out, value),
        Val::None => &["None"],
        Val::Range(id) => &[&range_repr(heap, heap[id])?],
        Val::Function(id) => &["<function ", heap.str(heap[id].qualified_name), ">"],
        Val::Builtin(builtin) => &["<built-in function ", builtin.name(), ">"],
        Val::Math(function) => &["<built-in function ", function.name(), ">"],
        Val::BoundMethod(method, id) => {
            &["<built-in method ", method.name(), " of ", heap.type_name(heap[id]), " object>"]
        }
        Val::Descriptor(_, method) if method.is_static() => {
            &["<built-in method ", method.name(), " of type object>"]
        }
        Val::Descriptor(class, method) => &["<method '", method.name(), "' of '", class.name(), "' objects>"],
        Val::Type(class) => &["<class '", class.name(), "'>"],
        Val::ExceptionClass(class) => &["<class '", class.name(), "'>"],
        Val::MathModule => &["<module 'math' (built-in)>"],
        _ => &["<", heap.type_name(value), " object>"],
    };
    push_all(heap, out, parts)
}

pub(super) fn range_repr(heap: &Heap, Range { start, stop, step }: Range) -> Result<String> {
    heap.meter.charge(40)?;
    Ok(if step == 1 { format!("range({start}, {stop})") } else { format!("range({start}, {stop}, {step})") })
}

fn push_all(heap: &Heap, out: &mut Text, parts: &[&str]) -> Result<()> {
    parts.iter().try_for_each(|part| out.push_str(&heap.meter, part))
}

//! What the modules of iterators, containers and functions share.

use crate::buffer::{Buffer, Text};
use crate::fault::{Fault, Result};
use crate::heap::{Dict, Handle, Heap, Id, Keyword, Object, Seq, Val};
use crate::library::names;
use crate::ops;

/// Makes a struct an [`Object`] of this weight, whose named fields are all the values that it holds.
macro_rules! holds {
    ($type:ty = $bytes:expr; $($field:ident),*) => {
        $crate::buffer::weighs!($type = $bytes);

        impl $crate::heap::Object for $type {
            fn trace(&self, marker: &mut $crate::heap::Marker) {
                marker.mark_all(&[$(self.$field),*]);
            }
        }
    };
}
pub(super) use holds;

/// The `T` in a value that was passed to a continuation or to a class's `next`.
#[inline]
pub(super) fn state<T: Object>(heap: &Heap, this: Val) -> Result<Handle<T>> {
    heap.downcast(this).ok_or_else(never_initialised)
}

/// The items of a value that the library itself made a list or a tuple.
#[inline]
pub(super) fn items_in(sequence: Val) -> Result<Id<Seq>> {
    sequence.as_seq().ok_or_else(never_initialised)
}

#[cold]
pub(super) fn never_initialised() -> Fault {
    Fault::unsupported("this object was never initialised")
}

/// `name(a, b, key=c)`, where `keywords` is a dict or unbound.
pub(super) fn push_call(
    heap: &mut Heap,
    out: &mut Text,
    name: &str,
    arguments: &[Val],
    keywords: Val,
) -> Result<()> {
    out.push_str(&heap.meter, name)?;
    out.push(&heap.meter, '(')?;
    let (mut separator, mut position) = ("", 0);
    for &argument in arguments {
        out.push_str(&heap.meter, std::mem::replace(&mut separator, ", "))?;
        ops::push_repr(heap, out, argument)?;
    }
    while let Val::Dict(keywords) = keywords
        && let Some(entry) = heap[keywords].next_entry(&heap.meter, &mut position)?
    {
        out.push_str(&heap.meter, std::mem::replace(&mut separator, ", "))?;
        ops::push_str(heap, out, entry.key)?;
        out.push(&heap.meter, '=')?;
        ops::push_repr(heap, out, entry.value)?;
    }
    out.push(&heap.meter, ')')
}

/// The text of [`push_call`], as a str.
pub(super) fn call_repr(heap: &mut Heap, name: &str, arguments: &[Val], keywords: Val) -> Result<Val> {
    let mut out = Text::default();
    heap.nested(|heap| push_call(heap, &mut out, name, arguments, keywords))?;
    heap.new_str(out)
}

/// `type(value).__name__`.
pub(super) fn class_name(heap: &Heap, value: Val) -> Result<Text> {
    Text::copied(&heap.meter, heap.short_class_name(heap.class_of(value)))
}

/// A call's keywords, to keep.
pub(super) fn keyword_dict(heap: &mut Heap, keywords: &[Keyword]) -> Result<Id<Dict>> {
    let dict = heap.new_dict()?;
    keywords
        .iter()
        .try_for_each(|&(name, value)| ops::dict::insert(heap, dict, Val::Str(name), value))
        .map(|()| dict)
}

/// The keywords of a call, from a dict that the program may have changed.
pub(super) fn keyword_list(heap: &Heap, dict: Val) -> Result<Buffer<Keyword>> {
    let dict = &heap[dict.as_dict().ok_or_else(never_initialised)?];
    let mut keywords = Buffer::with_capacity(&heap.meter, dict.len() as u64)?;
    for entry in dict.entries(&heap.meter)? {
        let name =
            heap.plain(entry.key).as_str().ok_or_else(|| Fault::type_error("keywords must be strings"))?;
        keywords.push(&heap.meter, (name, entry.value))?;
    }
    Ok(keywords)
}

/// The builtin function of this name.
pub(super) fn builtin(heap: &Heap, name: &str) -> Val {
    heap.meter.charge_later(12);
    names::builtin(name).map_or(Val::None, |(id, _)| Val::Native(heap.registry.member(id)))
}

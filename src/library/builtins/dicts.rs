//! `dict` and its methods.

use super::forward::forwards;
use super::generics::class_getitem;
use super::views;
use crate::fault::{Fault, Result};
use crate::heap::classes::DICT;
use crate::heap::{Args, Dict, Heap, Id, Keyword, Marker, Part, Step, Table, Val, natives};
use crate::lang::Exception;
use crate::ops::{self, Consumer, dict as table};

pub(super) static BUILTINS: Table = natives![in ""; class "dict" in Calc => &DICT;];

pub(super) static MEMBERS: &[Table] = &[
    natives![of &DICT;
        method "get(key, default=, /)" in Calc => |heap, args| Ok(table::get(heap, this(args), args[0])?.or(args.get(1)).unwrap_or(Val::None)), usually |heap, arguments| match *arguments {
            [Val::Dict(dict), key, ref default @ ..] if default.len() < 2 => {
                Some(table::get_at_a_glance(heap, dict, key)?.or(default.first().copied()).unwrap_or(Val::None))
            }
            _ => None,
        };
        method "items()" in Calc => |heap, args| views::new(heap, this(args), Part::Items);
        method "keys()" in Calc => |heap, args| views::new(heap, this(args), Part::Keys);
        method "values()" in Calc => |heap, args| views::new(heap, this(args), Part::Values);
        method "copy()" in Calc => |heap, args| table::copy(heap, this(args)).map(Val::Dict);
        classmethod "fromkeys(keys: items, value=, /)" in Calc => from_keys;
        method "clear()" in Script => clear;
        method "pop(key, default=, /)" in Script => pop;
        method "popitem()" in Script => pop_item;
        method "setdefault(key, default=, /)" in Script => set_default;
        method "update(source=, /, **keywords)" in Script => |heap, args| update(heap, this(args), args.get(0), args.keywords, Val::None);
        constructor "__new__(source=, /, **keywords)" in Calc => |heap, args| {
            heap.new_dict().and_then(|dict| update(heap, dict, args.get(0), args.keywords, Val::Dict(dict)))
        };
        method "__init__(source=, /, **keywords)" => |heap, args| update(heap, this(args), args.get(0), args.keywords, Val::None);
        method "__ior__(source, /)" in Script => |heap, args| update(heap, this(args), args.get(0), &[], args.receiver);
        constant "__hash__" => |_, _| Ok(());
        classmethod "__class_getitem__(item, /)" => class_getitem;
    ],
    forwards![of &DICT; Len GetItem SetItem DelItem Contains Iter Reversed Repr Eq Ne Or ReflectedOr],
];

fn this(args: &Args) -> Id<Dict> {
    args.this.as_dict().unwrap_or_default()
}

/// Inserts a mapping or an iterable of pairs, then the keywords, and answers with `answer`.
pub(in crate::library) fn update(
    heap: &mut Heap,
    dict: Id<Dict>,
    source: Option<Val>,
    keywords: &[Keyword],
    answer: Val,
) -> Result<Step> {
    let insert_keywords = |heap: &mut Heap, dict| {
        keywords
            .iter()
            .try_for_each(|&(name, value)| table::insert(heap, dict, Val::Str(name), value))
            .map(|()| dict)
    };
    match source {
        None => {}
        Some(mapping) if let Some(other) = ops::as_dict(heap, mapping)? => table::merge(heap, dict, other)?,
        Some(pairs) => {
            let keywords = (!keywords.is_empty())
                .then(|| heap.new_dict().and_then(|kept| insert_keywords(heap, kept)))
                .transpose()?;
            return ops::consume(heap, pairs, Pairs { dict, seen: 0, keywords, answer });
        }
    }
    insert_keywords(heap, dict).map(|_| answer.into())
}

/// Inserts pairs, and then the keywords of the call.
struct Pairs {
    dict: Id<Dict>,
    seen: u64,
    keywords: Option<Id<Dict>>,
    answer: Val,
}

impl Consumer for Pairs {
    fn take(&mut self, heap: &mut Heap, pair: Val) -> Result<Option<Val>> {
        heap.meter.charge(3)?;
        let index = self.seen;
        self.seen += 1;
        if !ops::is_iterable(heap, pair)? {
            return Err(Fault::type_error(format!(
                "cannot convert dictionary update sequence element #{index} to a sequence"
            )));
        }
        let parts = ops::items(heap, pair)?;
        match heap[parts][..] {
            [key, value] => table::insert(heap, self.dict, key, value).map(|()| None),
            ref parts => Err(Fault::value_error(format!(
                "dictionary update sequence element #{index} has length {}; 2 is required",
                parts.len()
            ))),
        }
    }

    fn finish(&mut self, heap: &mut Heap) -> Result<Step> {
        self.keywords.map(|keywords| table::merge(heap, self.dict, keywords)).transpose()?;
        Ok(self.answer.into())
    }

    fn trace(&self, marker: &mut Marker) {
        marker.mark_all(&[Val::Dict(self.dict), self.answer]);
        marker.keep_any(self.keywords);
    }
}

fn from_keys(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (keys, dict, mut index) = (ops::items(heap, args[0])?, ops::call_now(heap, args.receiver, &[])?, 0);
    while let Some(&key) = heap[keys].get(index) {
        ops::begin_store_subscript(heap, dict, key, args.get(1).unwrap_or(Val::None))
            .and_then(|step| ops::settle(heap, step))?;
        index += 1;
    }
    Ok(dict)
}

fn clear(heap: &mut Heap, args: &Args) -> Result<()> {
    heap[this(args)] = Dict::default();
    Ok(())
}

fn set_default(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (dict, key, value) = (this(args), table::hashed(heap, args[0])?, args.get(1).unwrap_or(Val::None));
    if let Some(position) = table::find(heap, dict, key)? {
        return Ok(heap[dict].positions()[position].value);
    }
    let (dict, meter) = heap.edit(dict);
    dict.append(meter, crate::heap::Entry { hash: key.hash, key: key.key, value }).map(|()| value)
}

fn pop(heap: &mut Heap, args: &Args) -> Result<Val> {
    // An empty dict does not hash the key, so an unhashable one is merely missing.
    let removed = if heap[this(args)].len() == 0 { None } else { table::remove(heap, this(args), args[0])? };
    removed.or(args.get(1)).ok_or_else(|| heap.key_error(args[0]))
}

fn pop_item(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (dict, meter) = heap.edit(this(args));
    let last = dict
        .last_position()
        .ok_or_else(|| Fault::raise(Exception::KeyError, "popitem(): dictionary is empty"))?;
    let entry = dict.remove(meter, last)?;
    dict.last_position();
    heap.tuple_of(&[entry.key, entry.value])
}

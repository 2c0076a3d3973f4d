//! `dict` and its methods.

use super::{Args, Called, Fold, Sink};
use crate::fault::{Fault, Result};
use crate::heap::{Dict, Heap, Id, Val, View};
use crate::lang::{Exception, Method};
use crate::ops::{self, dict as table};

pub(super) fn dict(heap: &mut Heap, args: Args) -> Result<Called> {
    let [source] = Args::of(args.positional).up_to("dict", 0)?;
    let dict = heap.add(Dict::default())?;
    update(heap, dict, source, args, Val::Dict(dict))
}

/// Inserts a mapping or an iterable of pairs, then the keywords of `args`, and answers with `answer`.
pub(crate) fn update(
    heap: &mut Heap,
    dict: Id<Dict>,
    source: Option<Val>,
    args: Args,
    answer: Val,
) -> Result<Called> {
    let insert_keywords = |heap: &mut Heap, dict| {
        args.keywords
            .iter()
            .try_for_each(|&(name, value)| table::insert(heap, dict, Val::Str(name), value))
            .map(|()| dict)
    };
    match source {
        None => {}
        Some(Val::Dict(other)) => table::merge(heap, dict, other)?,
        Some(pairs) => {
            let keywords = (!args.keywords.is_empty())
                .then(|| heap.add(Dict::default()).and_then(|kept| insert_keywords(heap, kept)));
            return Fold::over(
                heap,
                pairs,
                Sink::Dict { dict, seen: 0, keywords: keywords.transpose()?, answer },
            );
        }
    }
    insert_keywords(heap, dict).map(|_| answer.into())
}

/// Inserts the element at `index` of an iterable of pairs.
pub(super) fn insert_pair(heap: &mut Heap, dict: Id<Dict>, pair: Val, index: u64) -> Result<()> {
    if !ops::is_iterable(pair) {
        return Err(Fault::type_error(format!(
            "cannot convert dictionary update sequence element #{index} to a sequence"
        )));
    }
    let parts = ops::items(heap, pair)?;
    match heap[parts][..] {
        [key, value] => table::insert(heap, dict, key, value),
        ref parts => {
            let len = parts.len();
            Err(Fault::value_error(format!(
                "dictionary update sequence element #{index} has length {len}; 2 is required"
            )))
        }
    }
}

pub(super) fn from_keys(heap: &mut Heap, args: Args) -> Result<Val> {
    let [keys, value] = args.up_to("dict.fromkeys", 1)?;
    let (keys, dict) = (ops::items(heap, keys.unwrap_or_default())?, heap.add(Dict::default())?);
    for index in 0..heap[keys].len() {
        table::insert(heap, dict, heap[keys][index], value.unwrap_or(Val::None))?;
    }
    Ok(Val::Dict(dict))
}

pub(super) fn method(heap: &mut Heap, method: Method, dict: Id<Dict>, args: Args) -> Result<Called> {
    let key_and_default = |name| args.up_to(name, 1).map(|[key, default]| (key.unwrap_or_default(), default));
    let mut view = |name, view| args.none(name).and_then(|()| heap.add(dict)).map(|id| Val::View(view, id));
    let value = match method {
        Method::Keys => view("dict.keys", View::Keys)?,
        Method::Values => view("dict.values", View::Values)?,
        Method::Items => view("dict.items", View::Items)?,
        Method::Get => {
            let (key, default) = key_and_default("dict.get")?;
            table::get(heap, dict, key)?.or(default).unwrap_or(Val::None)
        }
        Method::Setdefault => {
            let (key, default) = key_and_default("dict.setdefault")?;
            let value = table::get(heap, dict, key)?.or(default).unwrap_or(Val::None);
            table::insert(heap, dict, key, value).map(|()| value)?
        }
        Method::Pop => {
            let (key, default) = key_and_default("dict.pop")?;
            // An empty dict does not hash the key, so an unhashable one is merely missing.
            let removed = if heap[dict].len() == 0 { None } else { table::remove(heap, dict, key)? };
            removed.or(default).ok_or_else(|| heap.key_error(key))?
        }
        Method::Popitem => args.none("dict.popitem").and_then(|()| pop_item(heap, dict))?,
        Method::Copy => args.none("dict.copy").and_then(|()| table::copy(heap, dict)).map(Val::Dict)?,
        Method::Clear => {
            args.none("dict.clear").map(|()| heap[dict] = Dict::default()).map(|()| Val::None)?
        }
        _ => {
            let [source] = Args::of(args.positional).up_to("update", 0)?;
            return update(heap, dict, source, args, Val::None);
        }
    };
    Ok(value.into())
}

fn pop_item(heap: &mut Heap, dict: Id<Dict>) -> Result<Val> {
    let last = heap[dict]
        .last_position()
        .ok_or_else(|| Fault::raise(Exception::KeyError, "popitem(): dictionary is empty"))?;
    let entry = heap[dict].positions()[last];
    let item = heap.tuple_of(&[entry.key, entry.value])?;
    let (dict, meter) = heap.edit(dict);
    dict.remove(meter, last)?;
    dict.last_position();
    Ok(item)
}

/// `view.isdisjoint(other)`.
pub(super) fn is_disjoint(heap: &mut Heap, view: Val, args: Args) -> Result<Called> {
    let name = if matches!(view, Val::View(View::Keys, _)) {
        "dict_keys.isdisjoint"
    } else {
        "dict_items.isdisjoint"
    };
    let other = args.one(name)?;
    let is_set_like =
        matches!(other, Val::Set(_) | Val::FrozenSet(_) | Val::View(View::Keys | View::Items, _));
    let (walked, searched) = if is_set_like && ops::length(heap, other) > ops::length(heap, view) {
        (view, other)
    } else {
        (other, view)
    };
    Fold::over(heap, walked, Sink::Apart(searched))
}

//! `lru_cache` and `cache`. A miss is a task, so a cached function recurses as deep as any other.

use super::wrapping::update_wrapper;
use crate::buffer::weighs;
use crate::fault::{Fault, Result};
use crate::heap::{
    Args, Dict, Entry, Handle, Hashed, Heap, Id, Marker, NativeClass, Object, Seq, Step, Table, Val, classes,
    natives,
};
use crate::library::modules::collections::{first_position, record_class};
use crate::library::modules::holding::{holds, items_in, state};
use crate::ops;

const DEFAULT_SIZE: u64 = 128;

static CACHED: NativeClass = NativeClass {
    name: "functools._lru_cache_wrapper",
    tables: &[natives![of &CACHED;
        method "__call__(*arguments, **keywords)" => call;
        method "__get__(instance, owner=, /)" => |heap, args| if let Val::None = args[0] { Ok(args.this) } else { heap.bind(args.this, args[0]) };
        method "__copy__()" => |_, args| Ok(args.this);
        method "__deepcopy__(memo, /)" => |_, args| Ok(args.this);
        method "cache_clear()" => clear;
        method "cache_info()" => info;
        method "cache_parameters()" => parameters;
    ]],
    is_final: true,
    ..NativeClass::PLAIN
};

/// What `lru_cache(maxsize)` returns, once bound to a tuple of the settings.
static DECORATOR: Table = natives![in "";
    function "decorating_function(settings, /, user_function)" => |heap, args| {
        let settings = &heap[items_in(args[0])?];
        let (size, typed) = (settings[0].small_int().map(i64::unsigned_abs), settings[1]);
        wrap(heap, args[1], size, typed)
    };
];

struct Cache {
    function: Val,
    /// If it has a size, the entry that was used longest ago is first.
    results: Id<Dict>,
    size: Option<u64>,
    /// As it was given, and its truth.
    typed: Val,
    is_typed: bool,
    hits: i64,
    misses: i64,
    attributes: Option<Id<Dict>>,
}

weighs!(Cache = 96);

impl Object for Cache {
    fn trace(&self, marker: &mut Marker) {
        marker.mark_all(&[self.function, self.typed, Val::Dict(self.results)]);
        marker.keep_any(self.attributes);
    }

    fn attributes(&mut self) -> Option<&mut Option<Id<Dict>>> {
        Some(&mut self.attributes)
    }
}

pub(super) fn lru_cache(heap: &mut Heap, args: &Args) -> Result<Val> {
    let typed = args.get(1).unwrap_or(Val::False);
    let size = match args.get(0).unwrap_or(Val::Int(DEFAULT_SIZE as i64)) {
        Val::None => Val::None,
        size if heap.plain(size).is_int() => Val::Int(ops::index(heap, size)?.max(0)),
        function if matches!(typed, Val::False | Val::True) && ops::is_callable(heap, function)? => {
            return wrap(heap, function, Some(DEFAULT_SIZE), typed);
        }
        _ => return Err(Fault::type_error("Expected first argument to be an integer, a callable, or None")),
    };
    let settings = heap.tuple_of(&[size, typed])?;
    heap.bind(Val::Native(&DECORATOR[0]), settings)
}

pub(super) fn wrap(heap: &mut Heap, function: Val, size: Option<u64>, typed: Val) -> Result<Val> {
    if !ops::is_callable(heap, function)? {
        return Err(Fault::type_error("the first argument must be callable"));
    }
    let (results, is_typed) = (heap.new_dict()?, ops::truth(heap, typed)?);
    let cache = Cache { function, results, size, typed, is_typed, hits: 0, misses: 0, attributes: None };
    let wrapper = heap.new_object(&CACHED, cache)?;
    update_wrapper(heap, wrapper, function, None, None)
}

/// A lone int or str is its own key, so `f(1)` and `f(1.0)` are apart, as in CPython.
#[inline]
fn key_for(heap: &mut Heap, args: &Args, is_typed: bool) -> Result<Val> {
    match (args.rest, args.keywords, is_typed) {
        (&[only @ (Val::Int(_) | Val::BigInt(_) | Val::Str(_))], [], false) => return Ok(only),
        (all, [], false) => return heap.tuple_of(all),
        _ => {}
    }
    let mut parts = Seq::copied(&heap.meter, args.rest)?;
    // No program has this value, so it parts the keywords from any arguments.
    parts.push(&heap.meter, Val::Native(&DECORATOR[0]))?;
    args.keywords
        .iter()
        .try_for_each(|&(name, value)| parts.extend(&heap.meter, &[Val::Str(name), value]))?;
    for &value in args.rest.iter().chain(args.keywords.iter().map(|(_, value)| value)).filter(|_| is_typed) {
        parts.push(&heap.meter, heap.class_of(value).value())?;
    }
    heap.new_tuple(parts)
}

fn call(heap: &mut Heap, args: &Args) -> Result<Step> {
    let cache = args.object::<Cache>(heap)?;
    let Cache { function, results, size, is_typed, .. } = heap[cache];
    heap.meter.charge(3)?;
    if size == Some(0) {
        heap[cache].misses += 1;
        return ops::call_with(heap, function, args.rest, args.keywords);
    }
    let wanted = key_for(heap, args, is_typed).and_then(|key| ops::dict::hashed(heap, key))?;
    let Some(position) = ops::dict::find(heap, results, wanted)? else {
        heap[cache].misses += 1;
        let held = [args.this, wanted.key, Val::Int(wanted.hash as i64)];
        return ops::call_with(heap, function, args.rest, args.keywords)?.then(
            heap,
            held,
            |heap, [this, key, hash], value| {
                let hash = hash.small_int().unwrap_or(0) as u64;
                remember(heap, state(heap, this)?, Entry { hash, key, value }).map(|()| value.into())
            },
        );
    };
    heap[cache].hits += 1;
    let (results, meter) = heap.edit(results);
    let entry = results.positions()[position];
    if size.is_some() && position + 1 < results.positions().len() {
        results.remove(meter, position).and_then(|entry| results.append(meter, entry))?;
    }
    Ok(entry.value.into())
}

fn remember(heap: &mut Heap, cache: Handle<Cache>, entry: Entry) -> Result<()> {
    let Cache { results, size: Some(size), .. } = heap[cache] else {
        return ops::dict::insert_entry(heap, heap[cache].results, entry);
    };
    // The call may have cached this key itself.
    if ops::dict::find(heap, results, Hashed { hash: entry.hash, key: entry.key })?.is_some() {
        return Ok(());
    }
    let oldest = if heap[results].len() as u64 >= size { first_position(heap, results)? } else { None };
    let (results, meter) = heap.edit(results);
    oldest.map(|oldest| results.remove(meter, oldest)).transpose()?;
    results.append(meter, entry)
}

fn clear(heap: &mut Heap, args: &Args) -> Result<()> {
    let cache = args.object::<Cache>(heap)?;
    let Cache { results, hits, misses, .. } = &mut heap[cache];
    (*hits, *misses) = (0, 0);
    let results = *results;
    heap[results] = Dict::default();
    Ok(())
}

fn shown_size(cache: &Cache) -> Val {
    cache.size.map_or(Val::None, |size| Val::Int(size as i64))
}

struct InfoClass {
    class: Val,
}

holds!(InfoClass = 16; class);

fn info(heap: &mut Heap, args: &Args) -> Result<Step> {
    let info = heap.singleton(|heap| {
        let class = record_class(heap, "functools", "CacheInfo", "hits misses maxsize currsize")?;
        heap.add_object(&classes::OBJECT, InfoClass { class })
    })?;
    let cache = &heap[args.object::<Cache>(heap)?];
    let fields = [
        Val::Int(cache.hits),
        Val::Int(cache.misses),
        shown_size(cache),
        Val::count(heap[cache.results].len()),
    ];
    ops::call(heap, heap[info].class, &fields)
}

fn parameters(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (cache, dict) = (args.object::<Cache>(heap)?, heap.new_dict()?);
    for (name, value) in [("maxsize", shown_size(&heap[cache])), ("typed", heap[cache].typed)] {
        heap.str_of(name).and_then(|name| ops::dict::insert(heap, dict, name, value))?;
    }
    Ok(Val::Dict(dict))
}

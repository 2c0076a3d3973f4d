//! `itemgetter`, `attrgetter` and `methodcaller`.

use crate::call::arguments::wrong_count;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, NativeClass, Seq, Step, Val, natives};
use crate::library::modules::holding::{holds, items_in, keyword_dict, keyword_list, push_call, state};
use crate::ops::{self, attribute};

pub(super) static ITEM_GETTER: NativeClass = NativeClass {
    name: "operator.itemgetter",
    tables: &[natives![of &ITEM_GETTER;
        constructor "__new__(*items)" => |heap, args| item_getter(heap, args.rest);
        method "__call__(*objects, **keywords)" => get_items;
        method "__repr__()" => repr;
    ]],
    is_final: true,
    ..NativeClass::PLAIN
};

pub(super) static ATTRIBUTE_GETTER: NativeClass = NativeClass {
    name: "operator.attrgetter",
    tables: &[natives![of &ATTRIBUTE_GETTER;
        constructor "__new__(*attributes)" => new_attribute_getter;
        method "__call__(*objects, **keywords)" => get_attributes;
        method "__repr__()" => repr;
    ]],
    is_final: true,
    ..NativeClass::PLAIN
};

pub(super) static METHOD_CALLER: NativeClass = NativeClass {
    name: "operator.methodcaller",
    tables: &[natives![of &METHOD_CALLER;
        constructor "__new__(*arguments, **keywords)" => new_method_caller;
        method "__call__(*objects, **keywords)" => call_method;
        method "__repr__()" => repr;
    ]],
    is_final: true,
    ..NativeClass::PLAIN
};

struct Getter {
    /// What it was made with: a tuple, and a dict or nothing.
    arguments: Val,
    keywords: Val,
    /// For an `attrgetter`, a tuple that has each argument's dotted parts as a list.
    paths: Val,
}

holds!(Getter = 48; arguments, keywords, paths);

fn repr(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (Getter { arguments, keywords, .. }, name) =
        (&heap[args.object(heap)?], heap.layout(heap.class_of(args.this)).name);
    let (arguments, keywords) = (Seq::copied(&heap.meter, &heap[items_in(*arguments)?])?, *keywords);
    ops::guarded_repr(heap, args.this, &format!("{name}(...)"), |heap, out| {
        push_call(heap, out, name, &arguments, keywords)
    })
}

/// The one argument of a call.
#[inline]
fn operand(heap: &Heap, args: &Args) -> Result<Val> {
    let name = || heap.layout(heap.class_of(args.this)).short_name();
    match (args.rest, args.keywords) {
        (&[operand], []) => Ok(operand),
        (_, []) => Err(wrong_count(name(), 1, 1, args.rest.len())),
        _ => Err(Fault::type_error(format!("{}() takes no keyword arguments", name()))),
    }
}

/// What `get` gives for the only one of `wanted`, or a tuple of what it gives for each.
#[inline]
fn one_or_many(
    heap: &mut Heap,
    operand: Val,
    wanted: Val,
    get: fn(&mut Heap, Val, Val) -> Result<Step>,
) -> Result<Step> {
    let wanted = items_in(wanted)?;
    if let [only] = heap[wanted][..] {
        return get(heap, operand, only);
    }
    let mut found = Seq::copied(&heap.meter, &heap[wanted])?;
    for place in found.iter_mut() {
        heap.meter.charge(3)?;
        *place = get(heap, operand, *place).and_then(|step| ops::settle(heap, step))?;
    }
    heap.new_tuple(found).map(Step::Value)
}

/// `itemgetter(*keys)`.
pub(in crate::library) fn item_getter(heap: &mut Heap, keys: &[Val]) -> Result<Val> {
    if keys.is_empty() {
        return Err(wrong_count("itemgetter", 1, 1, 0));
    }
    let arguments = heap.tuple_of(keys)?;
    heap.new_object(&ITEM_GETTER, Getter { arguments, keywords: Val::Unbound, paths: Val::Unbound })
}

fn get_items(heap: &mut Heap, args: &Args) -> Result<Step> {
    let (operand, keys) = (operand(heap, args)?, heap[args.object::<Getter>(heap)?].arguments);
    one_or_many(heap, operand, keys, ops::begin_subscript)
}

fn new_attribute_getter(heap: &mut Heap, args: &Args) -> Result<Val> {
    if args.rest.is_empty() {
        return Err(wrong_count("attrgetter", 1, 1, 0));
    }
    let mut paths = Seq::copied(&heap.meter, args.rest)?;
    for path in paths.iter_mut() {
        let dotted @ Val::Str(_) = heap.plain(*path) else {
            return Err(Fault::type_error("attribute name must be a string"));
        };
        let dot = heap.new_char('.')?;
        *path =
            attribute::call_method(heap, dotted, "split", &[dot]).and_then(|step| ops::settle(heap, step))?;
    }
    let (arguments, paths) = (heap.tuple_of(args.rest)?, heap.new_tuple(paths)?);
    heap.new_object(&ATTRIBUTE_GETTER, Getter { arguments, keywords: Val::Unbound, paths })
}

fn get_attributes(heap: &mut Heap, args: &Args) -> Result<Step> {
    let (operand, paths) = (operand(heap, args)?, heap[args.object::<Getter>(heap)?].paths);
    one_or_many(heap, operand, paths, |heap, operand, path| {
        let (path, mut found) = (items_in(path)?, Step::Value(operand));
        for index in 0..heap[path].len() {
            let object = ops::settle(heap, found)?;
            found = get_attribute(heap, object, heap[path][index])?;
        }
        Ok(found)
    })
}

fn get_attribute(heap: &mut Heap, object: Val, name: Val) -> Result<Step> {
    heap.meter.charge(8)?;
    attribute::checked_name(heap, name).and_then(|name| attribute::get(heap, object, name))
}

fn new_method_caller(heap: &mut Heap, args: &Args) -> Result<Val> {
    match args.rest.first().map(|&name| heap.plain(name)) {
        Some(Val::Str(_)) => {}
        Some(_) => return Err(Fault::type_error("method name must be a string")),
        None => return Err(Fault::type_error("methodcaller needs at least one argument, the method name")),
    }
    let (arguments, keywords) = (heap.tuple_of(args.rest)?, Val::Dict(keyword_dict(heap, args.keywords)?));
    heap.new_object(&METHOD_CALLER, Getter { arguments, keywords, paths: Val::Unbound })
}

fn call_method(heap: &mut Heap, args: &Args) -> Result<Step> {
    let (operand, arguments) = (operand(heap, args)?, heap[args.object::<Getter>(heap)?].arguments);
    get_attribute(heap, operand, heap[items_in(arguments)?][0])?.then(
        heap,
        [args.this],
        |heap, [this], method| {
            let Getter { arguments, keywords, .. } = heap[state(heap, this)?];
            let (arguments, keywords) =
                (Seq::copied(&heap.meter, &heap[items_in(arguments)?][1..])?, keyword_list(heap, keywords)?);
            ops::call_with(heap, method, &arguments, &keywords)
        },
    )
}

//! `list[int]` and `int | float` as values.

use crate::buffer::{Text, weighs};
use crate::fault::{Fault, Result};
use crate::heap::classes::{NONE, TYPE};
use crate::heap::{Args, Heap, Id, Marker, NativeClass, Object, Seq, Step, Table, Val, natives};
use crate::lang::is_reachable;
use crate::library;
use crate::num::hash::mix;
use crate::ops::{self, attribute};
use crate::profile::Profile;

pub(super) static TYPE_MEMBERS: Table = natives![of &TYPE;
    method "__or__(other, /)" in Calc => or;
    method "__ror__(other, /)" in Calc => or;
    classmethod "__class_getitem__(item, /)" => class_getitem;
];

pub(in crate::library) static GENERIC_ALIAS: NativeClass =
    NativeClass { name: "types.GenericAlias", tables: &[ALIAS_MEMBERS], ..NativeClass::PLAIN };

static ALIAS_MEMBERS: Table = natives![of &GENERIC_ALIAS;
    constructor "__new__(origin, arguments, /)" => |heap, args| new_alias(heap, args[0], args[1], false);
    field "__origin__" => |heap, args| Ok(alias(heap, args)?.origin);
    field "__args__" => |heap, args| Ok(Val::Tuple(alias(heap, args)?.arguments));
    field "__unpacked__" => |heap, args| Ok(alias(heap, args)?.is_unpacked);
    method "__repr__()" => alias_repr;
    method "__eq__(other, /)" => aliases_equal;
    method "__hash__()" => |heap, args| {
        let Alias { origin, arguments, .. } = alias(heap, args)?;
        Ok((mix(ops::hash(heap, origin)?, ops::hash(heap, Val::Tuple(arguments))?) >> 1) as i64)
    };
    method "__call__(*arguments, **keywords)" => |heap, args| {
        alias(heap, args).and_then(|alias| ops::call_with(heap, alias.origin, args.rest, args.keywords))
    };
    method "__getattr__(name, /)" => attribute_of_origin;
    method "__getitem__(key, /)" => substitute;
    method "__iter__()" => unpack;
    method "__or__(other, /)" => or;
    method "__ror__(other, /)" => or;
    method "__mro_entries__(bases, /)" => |heap, args| alias(heap, args).and_then(|alias| heap.tuple_of(&[alias.origin]));
    method "__instancecheck__(value, /)" => |_, _| not_for_checks("isinstance");
    method "__subclasscheck__(class, /)" => |_, _| not_for_checks("issubclass");
];

pub(in crate::library) static UNION: NativeClass =
    NativeClass { name: "types.UnionType", tables: &[UNION_MEMBERS], is_final: true, ..NativeClass::PLAIN };

static UNION_MEMBERS: Table = natives![of &UNION;
    constructor "__new__(*arguments, **keywords)" => |_, _| Err::<(), _>(Fault::type_error("cannot create 'types.UnionType' instances"));
    field "__args__" => |heap, args| members(heap, args).map(Val::Tuple);
    method "__repr__()" => union_repr;
    method "__eq__(other, /)" => unions_equal;
    method "__hash__()" => |heap, args| {
        let members = members(heap, args)?;
        call_builtin(heap, "frozenset", &[Val::Tuple(members)])?.then(heap, [], |heap, [], set| Ok((ops::hash(heap, set)? as i64).into()))
    };
    method "__getitem__(key, /)" => substitute;
    method "__iter__()" => |_, _| Err::<(), _>(Fault::type_error("'types.UnionType' object is not iterable"));
    method "__or__(other, /)" => or;
    method "__ror__(other, /)" => or;
    method "__instancecheck__(value, /)" => |heap, args| check(heap, args, "isinstance");
    method "__subclasscheck__(class, /)" => |heap, args| check(heap, args, "issubclass");
];

#[derive(Clone, Copy)]
struct Alias {
    origin: Val,
    arguments: Id<Seq>,
    /// It is `*tuple[int]`.
    is_unpacked: bool,
}

/// Two or more distinct types, of which none is a union.
struct Union(Id<Seq>);

weighs!(Alias = 32, Union = 8);

impl Object for Alias {
    fn trace(&self, marker: &mut Marker) {
        marker.mark_all(&[self.origin, Val::Tuple(self.arguments)]);
    }
}

impl Object for Union {
    fn trace(&self, marker: &mut Marker) {
        marker.mark(Val::Tuple(self.0));
    }
}

fn alias(heap: &Heap, args: &Args) -> Result<Alias> {
    args.object::<Alias>(heap).map(|this| heap[this])
}

fn members(heap: &Heap, args: &Args) -> Result<Id<Seq>> {
    args.object::<Union>(heap).map(|this| heap[this].0)
}

/// `__class_getitem__` of a native class.
pub(in crate::library) fn class_getitem(heap: &mut Heap, args: &Args) -> Result<Val> {
    new_alias(heap, args.receiver, args[0], false)
}

fn new_alias(heap: &mut Heap, origin: Val, key: Val, is_unpacked: bool) -> Result<Val> {
    let arguments =
        if let Val::Tuple(id) = heap.plain(key) { id } else { heap.add(Seq::copied(&heap.meter, &[key])?)? };
    heap.new_object(&GENERIC_ALIAS, Alias { origin, arguments, is_unpacked })
}

fn unpack(heap: &mut Heap, args: &Args) -> Result<Val> {
    let Alias { origin, arguments, .. } = alias(heap, args)?;
    let starred = new_alias(heap, origin, Val::Tuple(arguments), true)?;
    heap.tuple_of(&[starred]).and_then(|only| ops::iterate(heap, only))
}

fn attribute_of_origin(heap: &mut Heap, args: &Args) -> Result<Step> {
    let (origin, name) = (alias(heap, args)?.origin, heap.intern_str(args[0].as_str().unwrap_or_default())?);
    if !is_reachable(heap.str(name.text)) || matches!(heap.str(name.text), "__copy__" | "__deepcopy__") {
        return Err(attribute::missing(heap, args.receiver, name, ""));
    }
    attribute::get(heap, origin, name)
}

/// Only `typing` makes type variables, so until it has loaded them there is nothing to substitute.
fn substitute(heap: &mut Heap, args: &Args) -> Result<Step> {
    let variables = heap.registry.modules.iter().find(|module| module.name == "_typing_variables");
    let linked = variables.and_then(|module| heap.imported(module));
    match linked.map(|linked| heap.global(linked, "substitute")).transpose()?.flatten() {
        Some(substitute) => ops::call(heap, substitute, &[args.receiver, args[0]]),
        None => {
            Err(Fault::type_error(format!("{} is not a generic class", &*ops::repr(heap, args.receiver)?)))
        }
    }
}

fn not_for_checks(function: &str) -> Result<()> {
    Err(Fault::type_error(format!("{function}() argument 2 cannot be a parameterized generic")))
}

fn check(heap: &mut Heap, args: &Args, function: &str) -> Result<Step> {
    let members = members(heap, args)?;
    call_builtin(heap, function, &[args[0], Val::Tuple(members)])
}

fn call_builtin(heap: &mut Heap, name: &str, arguments: &[Val]) -> Result<Step> {
    heap.meter.charge(10)?;
    let found = library::builtin(name).map_or(Val::None, |(id, _)| Val::Native(heap.registry.member(id)));
    let callee = ops::bind(heap, found, None, Default::default()).and_then(|step| ops::settle(heap, step))?;
    ops::call(heap, callee, arguments)
}

/// `__or__` and `__ror__`.
fn or(heap: &mut Heap, args: &Args) -> Result<Val> {
    let other = args[0];
    let is_type = other.as_class().is_some() || matches!(other, Val::None);
    if !is_type && heap.downcast::<Alias>(other).is_none() && heap.downcast::<Union>(other).is_none() {
        return Ok(Val::NotImplemented);
    }
    if heap.settings.profile < Profile::Full {
        return Err(Fault::unsupported("a union of types needs the full profile; use a tuple of types"));
    }
    unite(heap, if args.member.name == "__or__" { [args.receiver, other] } else { [other, args.receiver] })
}

pub(in crate::library) fn unite(heap: &mut Heap, operands: [Val; 2]) -> Result<Val> {
    let united = heap.add(Seq::default())?;
    for operand in operands {
        let parts = match heap.downcast::<Union>(operand) {
            Some(union) => heap[union].0,
            None if let Val::None = operand => {
                heap.add(Seq::copied(&heap.meter, &[Val::NativeClass(&NONE)])?)?
            }
            None => heap.add(Seq::copied(&heap.meter, &[operand])?)?,
        };
        let earlier = heap[united].len();
        for index in 0..heap[parts].len() {
            let part = heap[parts][index];
            if !is_among(heap, part, united, earlier)? {
                heap.append(united, part)?;
            }
        }
    }
    if let [only] = heap[united][..] { Ok(only) } else { heap.new_object(&UNION, Union(united)) }
}

/// Whether a type is one of the first `count` of these.
fn is_among(heap: &mut Heap, wanted: Val, types: Id<Seq>, count: usize) -> Result<bool> {
    for index in 0..count {
        heap.meter.charge(2)?;
        if ops::same(heap, heap[types][index], wanted)? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn aliases_equal(heap: &mut Heap, args: &Args) -> Result<Val> {
    let Some(other) = heap.downcast::<Alias>(args[0]) else { return Ok(Val::NotImplemented) };
    let (own, other) = (alias(heap, args)?, heap[other]);
    Ok(Val::bool(
        own.is_unpacked == other.is_unpacked
            && ops::same(heap, own.origin, other.origin)?
            && ops::same(heap, Val::Tuple(own.arguments), Val::Tuple(other.arguments))?,
    ))
}

fn unions_equal(heap: &mut Heap, args: &Args) -> Result<Val> {
    let Some(other) = heap.downcast::<Union>(args[0]) else { return Ok(Val::NotImplemented) };
    let (own, other) = (members(heap, args)?, heap[other].0);
    let count = heap[other].len();
    for index in 0..heap[own].len() {
        if !is_among(heap, heap[own][index], other, count)? {
            return Ok(Val::False);
        }
    }
    Ok(Val::bool(heap[own].len() == count))
}

fn alias_repr(heap: &mut Heap, args: &Args) -> Result<Val> {
    let Alias { origin, arguments, is_unpacked } = alias(heap, args)?;
    let mut out = Text::copied(&heap.meter, if is_unpacked { "*" } else { "" })?;
    push_type(heap, &mut out, origin)?;
    out.push_str(&heap.meter, if heap[arguments].is_empty() { "[()" } else { "[" })?;
    push_joined(heap, &mut out, arguments, ", ", |heap, out, argument| {
        let Val::List(parameters) = argument else { return push_type(heap, out, argument) };
        out.push(&heap.meter, '[')?;
        push_joined(heap, out, parameters, ", ", push_type).and_then(|()| out.push(&heap.meter, ']'))
    })?;
    out.push(&heap.meter, ']').and_then(|()| heap.new_str(out))
}

fn union_repr(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (members, mut out) = (members(heap, args)?, Text::default());
    push_joined(heap, &mut out, members, " | ", |heap, out, member| {
        push_type(heap, out, if member.is_identical(Val::NativeClass(&NONE)) { Val::None } else { member })
    })?;
    heap.new_str(out)
}

type Writer = fn(&mut Heap, &mut Text, Val) -> Result<()>;

fn push_joined(heap: &mut Heap, out: &mut Text, items: Id<Seq>, separator: &str, push: Writer) -> Result<()> {
    // A `__repr__` can shorten a list.
    for index in 0..heap[items].len() {
        let Some(&item) = heap[items].get(index) else { break };
        heap.meter.charge(20)?;
        out.push_str(&heap.meter, if index == 0 { "" } else { separator })?;
        push(heap, out, item)?;
    }
    Ok(())
}

fn push_type(heap: &mut Heap, out: &mut Text, value: Val) -> Result<()> {
    match value.as_class() {
        Some(class) => {
            ops::qualified_class_name(heap, class).and_then(|name| out.push_str(&heap.meter, &name))
        }
        None if let Val::Ellipsis = value => out.push_str(&heap.meter, "..."),
        None => heap.nested(|heap| ops::push_repr(heap, out, value)),
    }
}

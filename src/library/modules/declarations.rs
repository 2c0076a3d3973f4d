//! `_declarations`: the natives that the sources of `abc`, `copy`, `dataclasses`, `enum` and `typing` share, and
//! the way in which those modules load each of their parts on demand.

use crate::call;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, Member, Module, Owner, Role, Step, Symbol, Table, Val, natives};
use crate::lang::Exception;
use crate::library::builtins::generics::{GENERIC_ALIAS, UNION, unite};
use crate::ops::{self, attribute};
use crate::profile::Profile;

pub(super) static MODULE: Module = Module { name: "_declarations", tables: &[MEMBERS], ..Module::PLAIN };

static MEMBERS: Table = natives![in "_declarations";
    class "GenericAlias" => &GENERIC_ALIAS;
    class "UnionType" => &UNION;
    function "check_name(name, /)" => |heap, args| attribute::checked_name(heap, args[0]).map(|name| Val::Str(name.text));
    function "class_lookup(class, name, default, /)" => class_lookup;
    function "identity(object, /)" => |heap, args| Ok(identity(heap, args[0]));
    function "is_identical(left, right, /)" => |_, args| Ok(args[0].is_identical(args[1]));
    function "is_same(left, right, /)" => |heap, args| ops::same(heap, args[0], args[1]);
    function "is_native(class, /)" => |_, args| Ok(matches!(args[0], Val::NativeClass(_)));
    function "lookup(object, name, default, /)" => lookup;
    function "restore_field(object, name, value, /)" => |heap, args| {
        symbol(heap, args[1]).and_then(|name| attribute::set_own(heap, args[0], name, Some(args[2]))).map(drop)
    };
    function "unite(left, right, /)" => |heap, args| unite(heap, [args[0], args[1]]);
];

fn symbol(heap: &mut Heap, name: Val) -> Result<Symbol> {
    let name = heap.plain(name).as_str().ok_or_else(|| Fault::type_error("attribute name must be string"))?;
    heap.intern_str(name)
}

/// `getattr` with a default, for a name that the library fixes or has checked.
fn lookup(heap: &mut Heap, args: &Args) -> Result<Val> {
    let name = symbol(heap, args[1])?;
    let found = attribute::get_plainly(heap, args[0], name);
    match found.and_then(|step| step.map(|step| ops::settle(heap, step)).transpose()) {
        Err(fault) if heap.is_raised(&fault, Exception::AttributeError) => Ok(args[2]),
        found => Ok(found?.unwrap_or(args[2])),
    }
}

/// What a class or an ancestor holds under a name, unbound.
fn class_lookup(heap: &mut Heap, args: &Args) -> Result<Step> {
    let (class, name) = (args[0].as_class().unwrap_or_default(), symbol(heap, args[1])?);
    match heap.find_in_class(class, name, 0)? {
        // Such as the `__hash__` of `list`, which is `None`.
        Some(found @ Val::Native(Member { role: Role::Constant, .. })) => ops::bind(heap, found, None, class),
        found => Ok(found.unwrap_or(args[2]).into()),
    }
}

/// A number that no other living object has, of those that `deepcopy` does not take as they are.
fn identity(heap: &Heap, value: Val) -> i64 {
    let (arena, place) = match value {
        Val::List(id) | Val::Tuple(id) | Val::Slice(id) => (0, id.slot()),
        Val::Dict(id) => (1, id.slot()),
        Val::Set(id) | Val::FrozenSet(id) => (2, id.slot()),
        Val::Bound(id) => (3, id.slot()),
        _ => return (ops::hash_identity(heap, value) << 3 | 4) as i64,
    };
    i64::from(place) << 3 | arena
}

/// The rows of a module for these globals of one of its parts.
macro_rules! exported {
    (in $module:literal, $part:expr; $($name:ident)*) => {{
        const READ: $crate::library::modules::declarations::Read = |heap, args| $crate::library::modules::declarations::read(heap, $part, args.member.name);
        &[$($crate::library::modules::declarations::row($module, stringify!($name), READ)),*]
    }};
}
pub(super) use exported;

pub(super) type Read = fn(&mut Heap, &Args) -> Result<Step>;

pub(super) const fn row(module: &'static str, name: &'static str, read: Read) -> Member {
    Member::new(Owner::Module(module), Role::Constant, name, Profile::Full, read)
}

/// A global of a part, whose source runs first if it has not yet.
pub(super) fn read(heap: &mut Heap, part: &'static Module, name: &str) -> Result<Step> {
    let name = heap.str_of(name)?;
    call::import(heap, part)?.then(heap, [name], |heap, [name], part| {
        let linked = if let Val::Module(part) = part { heap.imported(part) } else { None };
        let found = linked.zip(name.as_str()).map(|(linked, name)| heap.global(linked, heap.str(name)));
        found
            .transpose()?
            .flatten()
            .map(Step::Value)
            .ok_or_else(|| Fault::unsupported("a module was used while it loaded"))
    })
}

/// Declares the hidden modules that are the parts of one. The library's sources can import all their globals.
macro_rules! parts {
    ($($part:ident $name:literal $source:expr;)*) => {$(
        pub(super) static $part: $crate::heap::Module =
            $crate::heap::Module { name: $name, source: $source, ..$crate::heap::Module::PLAIN };
    )*};
}
pub(super) use parts;

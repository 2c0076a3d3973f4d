//! `_runtime`: what `class` statements and the library's own sources need from the runtime.

use crate::fault::{Fault, Result};
use crate::heap::{Args, Class, Collection, Heap, Module, Symbol, Table, Val, natives};
use crate::library::builtins::classes::build_class;
use crate::ops::{self, attribute};

pub(super) static MODULE: Module = Module { name: "_runtime", tables: &[FUNCTIONS], ..Module::PLAIN };

static FUNCTIONS: Table = natives![in "_runtime";
    function "build_class(name: plain, bases, namespace, /, **keywords)" => build_class;
    function "fields(object, /)" => fields;
    function "get_attribute(object, name, /)" => |heap, args| name(heap, args[1]).and_then(|name| attribute::get(heap, args[0], name));
    function "namespace(class, /)" => namespace;
    function "refuse(message, /)" => |heap, args| Err::<(), _>(Fault::unsupported(ops::str(heap, args[0])?.into_string()));
    function "set_attribute(object, name, value, /)" => |heap, args| {
        name(heap, args[1]).and_then(|name| attribute::set_plainly(heap, args[0], name, Some(args[2])))
    };
    function "set_collection_kind(class, is_mapping, /)" => set_collection_kind;
];

/// Unlike a program, the library may use any name.
fn name(heap: &mut Heap, name: Val) -> Result<Symbol> {
    heap.plain(name)
        .as_str()
        .ok_or_else(|| Fault::type_error("attribute name must be string"))
        .and_then(|id| heap.intern_str(id))
}

/// A copy of what a class's `__dict__` would hold.
fn namespace(heap: &mut Heap, args: &Args) -> Result<Val> {
    match args[0].as_class() {
        Some(Class::Defined(id)) => ops::dict::copy(heap, heap[id].namespace).map(Val::Dict),
        Some(Class::Native(class)) => {
            let copy = heap.new_dict()?;
            for member in class
                .members(heap.registry)
                .filter(|member| !matches!(member.role, crate::heap::Role::Setter))
            {
                // `__hash__` is `None` in a class that is not hashable, and that is what is asked of it.
                let is_none = member.name == "__hash__" && matches!(member.role, crate::heap::Role::Constant);
                let name = heap.intern(member.name)?;
                heap.set_symbol(copy, name, if is_none { Val::None } else { Val::Native(member) })?;
            }
            Ok(Val::Dict(copy))
        }
        None => Err(Fault::type_error("a class is required")),
    }
}

/// A copy of what an object's `__dict__` would hold, with its slots.
fn fields(heap: &mut Heap, args: &Args) -> Result<Val> {
    let copy = match attribute::table(heap, heap.plain(args[0])).and_then(|table| *table) {
        Some(table) => ops::dict::copy(heap, table)?,
        None => heap.new_dict()?,
    };
    if let Val::Instance(id) = args[0]
        && let Class::Defined(class) = heap[id].class
    {
        heap.meter.charge(heap[id].fields.len() as u64)?;
        for index in 0..heap[id].fields.len() {
            let (name, value) = (heap[heap[class].fields].positions()[index].key, heap[id].fields[index]);
            if !value.is_unbound() {
                ops::dict::insert(heap, copy, name, value)?;
            }
        }
    }
    Ok(Val::Dict(copy))
}

/// Makes `match` take a class, and those that later derive from it, for a sequence or a mapping.
fn set_collection_kind(heap: &mut Heap, args: &Args) -> Result<()> {
    if let Val::Class(id) = args[0] {
        heap[id].kind =
            Some(if ops::truth(heap, args[1])? { Collection::Mapping } else { Collection::Sequence });
    }
    Ok(())
}

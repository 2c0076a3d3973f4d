//! The hidden module `_syntax`: what `with` and `match` need at run time. Only compiled code calls it.

mod patterns;

use crate::fault::{Fault, Result};
use crate::heap::{Args, Collection, Heap, Module, Step, Table, Val, natives};
use crate::lang::Special;
use crate::ops;

pub(super) static MODULE: Module = Module { name: "_syntax", tables: &[MEMBERS], ..Module::PLAIN };

static MEMBERS: Table = natives![in "_syntax";
    function "enter(manager, /)" => enter;
    function "exit_method(manager, /)" => exit_method;
    function "is_sequence(subject, /)" => |heap, args| Ok(heap.collection_kind(args[0]) == Some(Collection::Sequence));
    function "is_mapping(subject, /)" => |heap, args| Ok(heap.collection_kind(args[0]) == Some(Collection::Mapping));
    function "values_of(subject, /, *keys)" => patterns::values_of;
    function "attributes_of(subject, positional, class, /, *names)" => patterns::attributes_of;
];

fn enter(heap: &mut Heap, args: &Args) -> Result<Step> {
    ops::call_special(heap, args[0], Special::Enter, &[])?.ok_or_else(|| not_a_manager(heap, args[0], ""))
}

/// A manager's bound `__exit__`. It is looked up before `__enter__` is called.
fn exit_method(heap: &mut Heap, args: &Args) -> Result<Step> {
    let manager = args[0];
    if ops::special(heap, manager, Special::Enter)?.is_none() {
        return Err(not_a_manager(heap, manager, ""));
    }
    match ops::special(heap, manager, Special::Exit)? {
        Some(exit) => ops::bind(heap, exit, Some(manager), heap.class_of(manager)),
        None => Err(not_a_manager(heap, manager, " (missed __exit__ method)")),
    }
}

fn not_a_manager(heap: &Heap, value: Val, detail: &str) -> Fault {
    let class = heap.type_name(value);
    Fault::type_error(format!("'{class}' object does not support the context manager protocol{detail}"))
}

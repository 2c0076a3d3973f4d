//! `abc`.

use crate::fault::Result;
use crate::heap::{Args, Class, Heap, Module, Table, Val, natives};
use crate::ops::attribute;

pub(super) static MODULE: Module = Module {
    name: "abc",
    source: include_str!("abc.py"),
    exports: "ABC ABCMeta abstractclassmethod abstractmethod abstractproperty abstractstaticmethod get_cache_token \
              update_abstractmethods",
    ..Module::PLAIN
};

pub(super) static NATIVES: Module = Module { name: "_abc", tables: &[FUNCTIONS], ..Module::PLAIN };

static FUNCTIONS: Table = natives![in "_abc";
    function "is_abstract(value, /)" => is_abstract;
    function "set_complaint(class, message, /)" => set_complaint;
    function "share_kind(class, model, /)" => share_kind;
];

/// Whether something in a class is an abstract method, or a property or other wrapper of one.
fn is_abstract(heap: &mut Heap, args: &Args) -> Result<bool> {
    let is_marked = |heap: &mut Heap, value: Val| {
        heap.meter.charge(10)?;
        let mark = heap.intern("__isabstractmethod__")?;
        Ok(attribute::get_own(heap, value, mark)?.is_some()
            || heap.find_in_class(heap.class_of(value), mark, 0)?.is_some())
    };
    let parts: &[&str] = match heap.layout(heap.class_of(args[0])).name {
        "property" => &["fget", "fset", "fdel"],
        "classmethod" | "staticmethod" => &["__func__"],
        _ => &[],
    };
    for name in parts {
        if attribute::get_now(heap, args[0], name).and_then(|part| is_marked(heap, part))? {
            return Ok(true);
        }
    }
    is_marked(heap, args[0])
}

/// Makes `object.__new__` refuse a class with this message, or accept it again for `None`.
fn set_complaint(heap: &mut Heap, args: &Args) -> Result<()> {
    if let Val::Class(id) = args[0] {
        heap[id].complaint = args[1].as_str();
    }
    Ok(())
}

/// Makes `match` take a class for a sequence or a mapping, if it takes the model for one.
fn share_kind(heap: &mut Heap, args: &Args) -> Result<()> {
    let kind = match args[1].as_class() {
        Some(Class::Native(model)) => model.kind,
        Some(Class::Defined(model)) => heap[model].kind,
        None => None,
    };
    if let (Val::Class(id), Some(_)) = (args[0], kind) {
        heap[id].kind = kind;
    }
    Ok(())
}

//! `object`, which holds the defaults of the object protocol, and `type`.

use super::classes::make_class;
use super::forward::forwards;
use crate::call;
use crate::fault::{Fault, Result};
use crate::heap::classes::{NONE, OBJECT, TYPE};
use crate::heap::{Args, Class, Heap, Seq, Step, Symbol, Table, Val, natives};
use crate::lang::Special;
use crate::ops::{self, attribute};

pub(super) static BUILTINS: Table = natives![in "";
    class "object" => &OBJECT;
    class "type" in Calc => &TYPE;
    constant "Ellipsis" => |_, _| Ok(Val::Ellipsis);
    constant "NotImplemented" => |_, _| Ok(Val::NotImplemented);
];

pub(super) static OBJECT_MEMBERS: Table = natives![of &OBJECT;
    constructor "__new__()" => |heap, args| heap.new_instance(class(args.receiver), Val::Unbound).map(Val::Instance);
    method "__init__(*arguments, **keywords)" => init;
    classmethod "__init_subclass__(**keywords)" => init_subclass;
    field "__class__" => |heap, args| Ok(heap.class_of(args.this).value());
    method "__repr__()" in Calc => repr;
    method "__str__()" in Calc => |heap, args| ops::begin_repr(heap, args.this);
    method "__format__(spec: plain, /)" in Calc => format;
    method "__hash__()" in Calc => |heap, args| Ok(ops::hash_identity(heap, args.this) as i64);
    method "__eq__(other, /)" in Calc => |_, args| Ok(if args.this.is_identical(args[0]) { Val::True } else { Val::NotImplemented });
    method "__ne__(other, /)" in Calc => not_equal;
    method "__lt__(other, /)" in Calc => |_, _| Ok(Val::NotImplemented);
    method "__le__(other, /)" in Calc => |_, _| Ok(Val::NotImplemented);
    method "__gt__(other, /)" in Calc => |_, _| Ok(Val::NotImplemented);
    method "__ge__(other, /)" in Calc => |_, _| Ok(Val::NotImplemented);
    method "__getattribute__(name: plain, /)" => get_attribute;
    method "__setattr__(name: plain, value, /)" => |heap, args| set_attribute(heap, args, Some(args[1]));
    method "__delattr__(name: plain, /)" => |heap, args| set_attribute(heap, args, None);
];

pub(super) static TYPE_MEMBERS: Table = natives![of &TYPE;
    constructor "__new__(*arguments, **keywords)" in Calc => new_type;
    method "__init__(*arguments, **keywords)" => |_, _| Ok(());
    method "__call__(*arguments, **keywords)" => |heap, args| call::instantiate(heap, class(args.this), args.rest, args.keywords);
    method "__repr__()" in Calc => |heap, args| ops::qualified_class_name(heap, class(args.this)).and_then(|name| heap.str_of(&format!("<class '{name}'>")));
    field "__name__" => |heap, args| name_of(heap, class(args.this), false);
    field "__qualname__" => |heap, args| name_of(heap, class(args.this), true);
    setter "__name__(name: plain, /)" => |heap, args| rename(heap, args, false);
    setter "__qualname__(name: plain, /)" => |heap, args| rename(heap, args, true);
    field "__module__" => module_of;
    setter "__module__(name, /)" => |heap, args| heap.intern("__module__").and_then(|name| attribute::set_own(heap, args.this, name, Some(args[0]))).map(drop);
    field "__mro__" => ancestors;
    field "__bases__" => bases;
];

pub(super) static NONE_MEMBERS: &[Table] = &[forwards![of &NONE; Bool Hash Repr]];

fn class(value: Val) -> Class {
    value.as_class().unwrap_or_default()
}

fn init(heap: &mut Heap, args: &Args) -> Result<()> {
    let is_default = |heap: &mut Heap, method| {
        ops::special(heap, args.this, method).map(|found| found.is_some_and(ops::is_default))
    };
    if (args.rest.is_empty() && args.keywords.is_empty())
        || (is_default(heap, Special::Init)? && !is_default(heap, Special::New)?)
    {
        return Ok(());
    }
    Err(Fault::type_error("object.__init__() takes exactly one argument (the instance to initialize)"))
}

fn init_subclass(heap: &mut Heap, args: &Args) -> Result<()> {
    match args.keywords {
        [] => Ok(()),
        _ => Err(Fault::type_error(format!(
            "{}.__init_subclass__() takes no keyword arguments",
            heap.class_name(class(args.receiver))
        ))),
    }
}

fn repr(heap: &mut Heap, args: &Args) -> Result<Val> {
    let name = ops::qualified_class_name(heap, heap.class_of(args.this))?;
    heap.str_of(&format!("<{name} object>"))
}

fn format(heap: &mut Heap, args: &Args) -> Result<Step> {
    match args[0] {
        Val::Str(spec) if heap.char_count(spec) == 0 => ops::begin_str(heap, args.this),
        Val::Str(_) => Err(Fault::type_error(format!(
            "unsupported format string passed to {}.__format__",
            heap.type_name(args.this)
        ))),
        other => Err(Fault::type_error(format!(
            "__format__() argument must be str, not {}",
            heap.type_name(other)
        ))),
    }
}

fn not_equal(heap: &mut Heap, args: &Args) -> Result<Step> {
    let equal =
        ops::call_special(heap, args.this, Special::Eq, &[args[0]])?.unwrap_or(Val::NotImplemented.into());
    equal.then(heap, [], |heap, [], equal| match equal {
        Val::NotImplemented => Ok(equal.into()),
        _ => Ok((!ops::truth(heap, equal)?).into()),
    })
}

fn symbol(heap: &mut Heap, name: Val) -> Result<Symbol> {
    name.as_str()
        .ok_or_else(|| Fault::type_error("attribute name must be string"))
        .and_then(|id| heap.intern_str(id))
}

fn get_attribute(heap: &mut Heap, args: &Args) -> Result<Step> {
    let name = symbol(heap, args[0])?;
    attribute::get_plainly(heap, args.this, name)?
        .ok_or_else(|| attribute::missing(heap, args.this, name, ""))
}

fn set_attribute(heap: &mut Heap, args: &Args, value: Option<Val>) -> Result<Step> {
    symbol(heap, args[0]).and_then(|name| attribute::set_plainly(heap, args.this, name, value))
}

/// `type(value)`, or `type.__new__` as one of the library's metaclasses calls it.
fn new_type(heap: &mut Heap, args: &Args) -> Result<Val> {
    match (args.rest, args.receiver) {
        (&[name, bases, namespace], Val::Class(meta)) if heap.awaits_class => {
            heap.awaits_class = false;
            make_class(heap, Some(meta), [name, bases, namespace], args.keywords)
        }
        ([_], _) if !args.keywords.is_empty() => Err(Fault::type_error("type() takes no keyword arguments")),
        (&[value], _) => Ok(heap.class_of(value).value()),
        ([_, _, _], _) => Err(Fault::unsupported(
            "type() with three arguments is never admitted; write a `class` statement",
        )),
        _ => Err(Fault::type_error("type() takes 1 or 3 arguments")),
    }
}

fn name_of(heap: &mut Heap, class: Class, is_qualified: bool) -> Result<Val> {
    match class {
        Class::Native(class) => heap.str_of(class.short_name()),
        Class::Defined(id) => {
            Ok(Val::Str(if is_qualified { heap[id].qualified_name } else { heap[id].name }))
        }
    }
}

fn rename(heap: &mut Heap, args: &Args, is_qualified: bool) -> Result<()> {
    let (Val::Class(id), Val::Str(name)) = (args.this, args[0]) else {
        return Err(Fault::type_error(format!(
            "cannot set the name of the class '{}' to this",
            heap.class_name(class(args.this))
        )));
    };
    *(if is_qualified { &mut heap[id].qualified_name } else { &mut heap[id].name }) = name;
    Ok(())
}

fn module_of(heap: &mut Heap, args: &Args) -> Result<Val> {
    match class(args.this) {
        Class::Native(class) => heap.str_of(class.module_name()),
        Class::Defined(id) => heap
            .intern("__module__")
            .and_then(|name| heap.get_symbol(heap[id].namespace, name))?
            .map_or_else(|| heap.str_of("__main__"), Ok),
    }
}

fn ancestors(heap: &mut Heap, args: &Args) -> Result<Val> {
    let mut all = Seq::default();
    heap.ancestors(class(args.this)).try_for_each(|ancestor| {
        heap.meter.charge(2).and_then(|()| all.push(&heap.meter, ancestor.value()))
    })?;
    heap.new_tuple(all)
}

fn bases(heap: &mut Heap, args: &Args) -> Result<Val> {
    match class(args.this) {
        Class::Defined(id) => Ok(Val::Tuple(heap[id].bases)),
        Class::Native(class) if class.bases.is_empty() && !class.is(&OBJECT) => {
            heap.tuple_of(&[Val::NativeClass(&OBJECT)])
        }
        Class::Native(class) => {
            heap.tuple_of(&class.bases.iter().copied().map(Val::NativeClass).collect::<Vec<_>>())
        }
    }
}

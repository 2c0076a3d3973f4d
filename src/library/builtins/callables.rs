//! The attributes of functions, methods and modules. None leads to code, globals or a frame.

use super::forward::forwards;
use crate::fault::{Fault, Result};
use crate::heap::classes::{BUILTIN_FUNCTION, FUNCTION, METHOD, METHOD_DESCRIPTOR, MODULE_CLASS};
use crate::heap::{Args, Bound, Heap, Step, Table, Val, natives};
use crate::ops::{self, attribute};

pub(super) static FUNCTION_MEMBERS: Table = natives![of &FUNCTION;
    method "__call__(*arguments, **keywords)" => call;
    method "__get__(instance, owner=, /)" => |heap, args| args.given(0).map_or(Ok(args.this), |instance| heap.bind(args.this, instance));
    field "__name__" => function_field;
    field "__qualname__" => function_field;
    field "__doc__" => function_field;
    field "__module__" => function_field;
    setter "__name__(name, /)" => set_function_field;
    setter "__qualname__(name, /)" => set_function_field;
    setter "__doc__(text, /)" => set_function_field;
    setter "__module__(name, /)" => set_function_field;
];

pub(super) static METHOD_MEMBERS: &[Table] = &[
    natives![of &METHOD;
        method "__call__(*arguments, **keywords)" => call;
        field "__func__" => |heap, args| Ok(bound(heap, args.this).function);
        field "__self__" => |heap, args| Ok(bound(heap, args.this).receiver);
    ],
    forwards![of &METHOD; Hash Repr],
];

pub(super) static BUILTIN_MEMBERS: &[Table] = &[
    natives![of &BUILTIN_FUNCTION;
        method "__call__(*arguments, **keywords)" => call;
        field "__name__" => native_name;
        field "__qualname__" => native_name;
    ],
    forwards![of &BUILTIN_FUNCTION; Hash Repr],
];

pub(super) static DESCRIPTOR_MEMBERS: Table = natives![of &METHOD_DESCRIPTOR;
    method "__call__(*arguments, **keywords)" => call;
    field "__name__" => native_name;
    field "__qualname__" => native_name;
];

pub(super) static MODULE_MEMBERS: Table = natives![of &MODULE_CLASS;
    field "__name__" => |heap, args| heap.str_of(if let Val::Module(module) = args.this { module.name } else { "" });
];

fn call(heap: &mut Heap, args: &Args) -> Result<Step> {
    ops::call_with(heap, args.this, args.rest, args.keywords)
}

fn bound(heap: &Heap, method: Val) -> Bound {
    if let Val::Bound(id) = method { heap[id] } else { Bound { function: method, receiver: Val::None } }
}

fn native_name(heap: &mut Heap, args: &Args) -> Result<Val> {
    heap.str_of(if let Val::Native(member) = bound(heap, args.this).function { member.name } else { "" })
}

/// What was assigned to the field, or else what the function's code says.
fn function_field(heap: &mut Heap, args: &Args) -> Result<Val> {
    let name = heap.intern(args.member.name)?;
    let (None, Val::Function(id)) = (attribute::get_own(heap, args.this, name)?, args.this) else {
        return attribute::get_own(heap, args.this, name).map(|assigned| assigned.unwrap_or(Val::None));
    };
    let (linked, index) = (heap[id].linked, heap[id].code);
    match args.member.name {
        "__doc__" => heap[linked].code(index).doc.map_or(Ok(Val::None), |doc| heap.constant(linked, doc)),
        "__qualname__" => heap.constant(linked, heap[linked].code(index).name),
        "__module__" => {
            let module =
                heap.imported.iter().find(|&&(_, source)| source == linked).map(|(module, _)| module.name);
            heap.str_of(module.unwrap_or("__main__"))
        }
        _ => {
            let unit = heap[linked].unit().clone();
            heap.str_of(unit.code_name(index).rsplit('.').next().unwrap_or_default())
        }
    }
}

fn set_function_field(heap: &mut Heap, args: &Args) -> Result<()> {
    if args.member.name.ends_with("name__") && heap.plain(args[0]).as_str().is_none() {
        return Err(Fault::type_error(format!("{} must be set to a string object", args.member.name)));
    }
    heap.intern(args.member.name)
        .and_then(|name| attribute::set_own(heap, args.this, name, Some(args[0])))
        .map(drop)
}

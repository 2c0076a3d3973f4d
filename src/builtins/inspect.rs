//! Builtins that ask something of any value.

use super::Args;
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Seq, Val};
use crate::lang::Type;
use crate::ops;

pub(super) fn bool(heap: &mut Heap, args: Args) -> Result<Val> {
    let [value] = args.up_to("bool", 0)?;
    Ok(Val::Bool(value.is_some_and(|value| ops::truth(heap, value))))
}

pub(super) fn len(heap: &mut Heap, args: Args) -> Result<Val> {
    let value = args.one("len")?;
    let len = ops::length(heap, value).ok_or_else(|| {
        Fault::type_error(format!("object of type '{}' has no len()", heap.type_name(value)))
    })?;
    i64::try_from(len)
        .map(Val::Int)
        .map_err(|_| Fault::overflow("Python int too large to convert to C ssize_t"))
}

pub(super) fn repr(heap: &mut Heap, args: Args) -> Result<Val> {
    heap.new_str(ops::repr(heap, args.one("repr")?)?)
}

/// `type(value)`.
pub(super) fn class_of(heap: &mut Heap, args: Args) -> Result<Val> {
    match *args.positional {
        [_] => Ok(heap.class_of(args.one("type")?).map_or_else(Val::ExceptionClass, Val::Type)),
        [_, _, _] => {
            Err(Fault::unsupported("type() with three arguments makes a class, which is never admitted"))
        }
        _ => Err(Fault::type_error("type() takes 1 or 3 arguments")),
    }
}

pub(super) fn is_instance_of(heap: &Heap, value: Val, class: Type) -> bool {
    heap.class_of(value) == Ok(class) || (class == Type::Int && value.is_int())
}

pub(super) fn isinstance(heap: &mut Heap, args: Args) -> Result<Val> {
    let [value, classes] = args.exactly("isinstance")?;
    let (mut next, mut later) = (Some(classes), Seq::default());
    while let Some(candidate) = next {
        heap.meter.charge(2)?;
        let is_instance = match candidate {
            Val::Type(class) => is_instance_of(heap, value, class),
            Val::ExceptionClass(class) => heap.class_of(value).is_err_and(|own| own.is_subclass_of(class)),
            Val::Tuple(group) => {
                let start = later.len();
                later.extend(&heap.meter, &heap[group])?;
                later[start..].reverse();
                false
            }
            _ => {
                return Err(Fault::type_error(
                    "isinstance() arg 2 must be a type, a tuple of types, or a union",
                ));
            }
        };
        if is_instance {
            return Ok(Val::Bool(true));
        }
        next = later.pop();
    }
    Ok(Val::Bool(false))
}

//! Builtins that ask something of any value.

use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, Seq, Step, Table, Val, natives};
use crate::lang::{Conversion, Exception, Special};
use crate::ops::{self, attribute};

pub(super) static BUILTINS: Table = natives![in "";
    function "ascii(value, /)" => |heap, args| ops::format::field(heap, args[0], Some(Conversion::Ascii), None);
    function "callable(value, /)" => |heap, args| ops::is_callable(heap, args[0]);
    function "delattr(object, name, /)" => |heap, args| set_attribute(heap, args, None);
    function "getattr(object, name, default=, /)" => getattr;
    function "hasattr(object, name, /)" => hasattr;
    function "hash(value, /)" => |heap, args| ops::hash(heap, args[0]).map(|hash| hash as i64);
    function "id(value, /)" => id;
    function "isinstance(value, classes, /)" in Calc => |heap, args| is_among(heap, args[0], args[1], Special::InstanceCheck);
    function "issubclass(class, classes, /)" => |heap, args| is_among(heap, args[0], args[1], Special::SubclassCheck);
    function "len(value, /)" in Calc => len, usually |heap, arguments| match *arguments {
        [value] => ops::inline_length(heap, value).or_else(|| heap.native_length(value)).map(Val::count),
        _ => None,
    };
    function "repr(value, /)" in Calc => |heap, args| ops::begin_repr(heap, args[0]);
    function "setattr(object, name, value, /)" => |heap, args| set_attribute(heap, args, Some(args[2]));
];

#[inline]
fn len(heap: &mut Heap, args: &Args) -> Result<Step> {
    if let Some(len) = ops::inline_length(heap, args[0]) {
        return Ok(Val::count(len).into());
    }
    ops::begin_len(heap, args[0])?.ok_or_else(|| {
        Fault::type_error(format!("object of type '{}' has no len()", heap.type_name(args[0])))
    })
}

/// A number that no other live object has. It is no address, and is the same on every platform.
fn id(heap: &mut Heap, args: &Args) -> Result<i64> {
    let (kind, number) = match args[0] {
        Val::None => (0, 1),
        Val::False => (0, 2),
        Val::True => (0, 3),
        Val::Int(cached @ -5..=256) => (1, (cached + 5) as u64),
        Val::List(id) => (2, id.slot().into()),
        Val::Dict(id) => (3, id.slot().into()),
        Val::Set(id) => (4, id.slot().into()),
        object @ (Val::Instance(_)
        | Val::Object(_)
        | Val::Class(_)
        | Val::Function(_)
        | Val::Iterator(_)
        | Val::Generator(_)
        | Val::Exception(_)) => (5, ops::hash_identity(heap, object)),
        other => {
            let class = heap.type_name(other);
            return Err(Fault::unsupported(format!(
                "`id` of this {class} depends on the interpreter; use the value itself"
            )));
        }
    };
    Ok(((kind + 1) << 36 | number << 4) as i64)
}

fn set_attribute(heap: &mut Heap, args: &Args, value: Option<Val>) -> Result<Step> {
    let name = attribute::checked_name(heap, args[1])?;
    attribute::set(heap, args[0], name, value)?.then(heap, [], |_, [], _| Ok(().into()))
}

fn read(heap: &mut Heap, args: &Args) -> Result<Step> {
    attribute::checked_name(heap, args[1]).and_then(|name| attribute::get(heap, args[0], name))
}

fn or_default(heap: &mut Heap, found: Result<Step>, default: Val) -> Result<Step> {
    let unless_missing = |heap: &mut Heap, [default]: [Val; 1], fault| {
        if heap.is_raised(&fault, Exception::AttributeError) { Ok(default.into()) } else { Err(fault) }
    };
    found
        .map(|step| step.or_else([default], unless_missing))
        .or_else(|fault| unless_missing(heap, [default], fault))
}

fn getattr(heap: &mut Heap, args: &Args) -> Result<Step> {
    let found = read(heap, args);
    if let Some(default) = args.get(2) { or_default(heap, found, default) } else { found }
}

fn hasattr(heap: &mut Heap, args: &Args) -> Result<Step> {
    let found = read(heap, args).and_then(|step| step.then(heap, [], |_, [], _| Ok(true.into())));
    or_default(heap, found, Val::False)
}

/// `isinstance` or `issubclass`, by the special method with which the library can take it over.
fn is_among(heap: &mut Heap, subject: Val, classes: Val, check: Special) -> Result<bool> {
    let own = if check == Special::InstanceCheck { Some(heap.class_of(subject)) } else { subject.as_class() };
    let (mut next, mut later) = (Some(classes), Seq::default());
    while let Some(candidate) = next {
        heap.meter.charge(2)?;
        let is_match = match (heap.plain(candidate), own, candidate.as_class()) {
            (_, Some(own), Some(class)) if own == class => true,
            (Val::Tuple(group), ..) => {
                let start = later.len();
                later.extend(&heap.meter, &heap[group])?;
                later[start..].reverse();
                false
            }
            _ if candidate.has_protocol()
                && let Some(step) = ops::call_special(heap, candidate, check, &[subject])? =>
            {
                ops::settle(heap, step).and_then(|answer| ops::truth(heap, answer))?
            }
            (_, Some(own), Some(class)) => heap.is_subclass(own, class),
            (_, None, _) => return Err(Fault::type_error("issubclass() arg 1 must be a class")),
            _ if check == Special::InstanceCheck => {
                return Err(Fault::type_error(
                    "isinstance() arg 2 must be a type, a tuple of types, or a union",
                ));
            }
            _ => {
                return Err(Fault::type_error(
                    "issubclass() arg 2 must be a class, a tuple of classes, or a union",
                ));
            }
        };
        if is_match {
            break;
        }
        next = later.pop();
    }
    later.discard(&heap.meter);
    Ok(next.is_some())
}

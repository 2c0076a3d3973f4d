//! Attributes: each is a row of the method table or of `math`, chosen when the program was compiled.

use super::{Args, Called, dicts, lists, numbers, sets, text};
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Val};
use crate::lang::tree::Attribute;
use crate::lang::{Exception, MathMember, Method, Type};

pub(crate) fn math_member(member: MathMember) -> Val {
    match member {
        MathMember::Function(function) => Val::Math(function),
        MathMember::Constant(index) => Val::Float(MathMember::CONSTANTS[usize::from(index)].1),
    }
}

/// `object.attribute`, as a value.
pub(crate) fn attribute(heap: &mut Heap, object: Val, attribute: Attribute) -> Result<Val> {
    let method = match (attribute, object) {
        (Attribute::Math(member), Val::MathModule) => return Ok(math_member(member)),
        (Attribute::Math(member), _) => return Err(missing(heap, object, member.name())),
        (Attribute::Method(method), _) => method,
    };
    check_method(heap, object, method)?;
    match object {
        Val::Type(_) | Val::ExceptionClass(_) if method.is_field() => {
            Err(Fault::unsupported("reading a field of a class is not supported"))
        }
        Val::Type(Type::Bool) if !method.is_static() => Ok(Val::Descriptor(Type::Int, method)),
        Val::Type(class) => Ok(Val::Descriptor(class, method)),
        _ if method.is_field() => field(heap, object, method),
        _ if let (true, Ok(class)) = (method.is_static(), heap.class_of(object)) => {
            Ok(Val::Descriptor(class, method))
        }
        _ => heap.add(object).map(|receiver| Val::BoundMethod(method, receiver)),
    }
}

/// Raises `AttributeError` unless the object has this method or field.
#[inline]
pub(crate) fn check_method(heap: &Heap, object: Val, method: Method) -> Result<()> {
    let class = match object {
        Val::Type(class) => Ok(class),
        Val::ExceptionClass(class) => Err(class),
        _ => heap.class_of(object),
    };
    match class {
        Ok(class) if method.belongs_to(class) => Ok(()),
        Err(class) if class.base() == Some(Exception::UnicodeError) && method.is_field() => {
            Err(Fault::unsupported(format!("the fields of a {} are not supported", class.name())))
        }
        Err(_) if method.belongs_to_exceptions() => Ok(()),
        _ => Err(missing(heap, object, method.name())),
    }
}

fn missing(heap: &Heap, object: Val, name: &str) -> Fault {
    let owner = match object {
        Val::Type(class) => format!("type object '{}'", class.name()),
        Val::ExceptionClass(class) => format!("type object '{}'", class.name()),
        Val::MathModule => "module 'math'".to_owned(),
        _ => format!("'{}' object", heap.type_name(object)),
    };
    Fault::raise(Exception::AttributeError, format!("{owner} has no attribute '{name}'"))
}

fn field(heap: &mut Heap, object: Val, field: Method) -> Result<Val> {
    let index = [Method::Start, Method::Stop].iter().position(|&known| known == field).unwrap_or(2);
    match object {
        Val::Exception(id) => Ok(Val::Tuple(heap[id].args)),
        Val::Slice(id) => Ok(heap[id][index]),
        Val::Range(id) => heap.new_i128([heap[id].start, heap[id].stop, heap[id].step][index]),
        _ => numbers::field(heap, field, object),
    }
}

/// Calls a method that `check_method` has found.
pub(crate) fn call_method(heap: &mut Heap, receiver: Val, method: Method, args: Args) -> Result<Called> {
    heap.meter.charge(1)?;
    let (receiver, args) = match receiver {
        _ if method.is_static() => return call_static(heap, receiver, method, args),
        Val::Type(class) => take_receiver(heap, class, method, args)?,
        _ => (receiver, args),
    };
    match receiver {
        Val::List(list) => lists::method(heap, method, list, args),
        Val::Tuple(items) => lists::search(heap, method, Type::Tuple, items, args).map(Called::Value),
        Val::Range(range) => lists::search_range(heap, method, heap[range], args).map(Called::Value),
        Val::Dict(dict) => dicts::method(heap, method, dict, args),
        Val::View(..) => dicts::is_disjoint(heap, receiver, args),
        Val::Set(set) | Val::FrozenSet(set) => sets::method(heap, method, receiver, set, args),
        Val::Str(_) | Val::Bytes(_) => text::method(heap, method, receiver, args).map(Called::Value),
        _ => numbers::method(heap, method, receiver, args).map(Called::Value),
    }
}

fn call_static(heap: &mut Heap, receiver: Val, method: Method, args: Args) -> Result<Called> {
    let class =
        if let Val::Type(class) = receiver { class } else { heap.class_of(receiver).unwrap_or(Type::None) };
    let call = match class {
        Type::Dict => return dicts::from_keys(heap, args).map(Called::Value),
        Type::Str | Type::Bytes => text::method,
        _ => numbers::method,
    };
    call(heap, method, Val::Type(class), args).map(Called::Value)
}

/// For `str.upper(text)`: the first argument is the receiver.
fn take_receiver<'a>(heap: &Heap, class: Type, method: Method, args: Args<'a>) -> Result<(Val, Args<'a>)> {
    let class = if class == Type::Bool { Type::Int } else { class };
    let (owner, name) = (class.name(), method.name());
    let Some((&receiver, positional)) = args.positional.split_first() else {
        return Err(Fault::type_error(format!("unbound method {owner}.{name}() needs an argument")));
    };
    if !super::inspect::is_instance_of(heap, receiver, class) {
        let given = heap.type_name(receiver);
        return Err(Fault::type_error(format!(
            "descriptor '{name}' for '{owner}' objects doesn't apply to a '{given}' object"
        )));
    }
    Ok((receiver, Args { positional, ..args }))
}

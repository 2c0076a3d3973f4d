//! The exception classes.

use super::error_fields;
use super::forward::forwards;
use crate::fault::{Fault, Result};
use crate::heap::classes::exception;
use crate::heap::{Args, Class, Heap, Id, Member, NativeClass, Owner, Raised, Seq, Table, Val, natives};
use crate::lang::Exception;
use crate::ops::{self, attribute};
use crate::profile::Profile;

pub(super) static BUILTINS: Table = &{
    const fn alias(name: &'static str) -> Member {
        Member::class(Owner::Module(""), name, Profile::Full, exception(Exception::OsError))
    }
    let (mut all, mut index) = ([alias("IOError"); Exception::ALL.len() + 2], 0);
    while index < Exception::ALL.len() {
        let class = Exception::ALL[index];
        all[index] = Member::class(Owner::Module(""), class.name(), class.row().0, exception(class));
        index += 1;
    }
    all[index] = alias("EnvironmentError");
    all
};

pub(super) static MEMBERS: &[Table] = &[
    natives![of exception(Exception::Root);
        constructor "__new__(*arguments, **keywords)" in Script => new;
        method "__init__(*arguments, **keywords)" => init;
        field "args" in Script => arguments;
        setter "args(arguments: items, /)" => assign_arguments;
        field "__cause__" => |heap, args| Ok(linked(heap, heap[raised(args)?].cause));
        setter "__cause__(cause, /)" => |heap, args| link(heap, args, "cause").and_then(|cause| raised(args).map(|id| heap[id].cause = cause));
        field "__context__" => |heap, args| Ok(linked(heap, heap[raised(args)?].context));
        setter "__context__(context, /)" => |heap, args| link(heap, args, "context").and_then(|context| raised(args).map(|id| heap[id].context = context));
        method "add_note(note: plain, /)" => add_note;
        method "with_traceback(traceback, /)" => |_, args| match args[0] {
            Val::None => Ok(args.receiver),
            _ => Err(Fault::type_error("__traceback__ must be a traceback or None")),
        };
    ],
    forwards![of exception(Exception::Root); Repr Str],
];

// Which of these comes first among a class's bases decides whether its one argument is quoted.
pub(super) static KEY_MEMBERS: Table = forwards![of exception(Exception::KeyError); Str];
pub(super) static ATTRIBUTE_MEMBERS: Table = forwards![of exception(Exception::AttributeError); Str];
pub(super) static NAME_MEMBERS: Table = forwards![of exception(Exception::NameError); Str];

pub(super) static STOP_MEMBERS: Table = natives![of exception(Exception::StopIteration);
    field "value" => payload;
    setter "value(value, /)" => set_payload;
];

pub(super) static EXIT_MEMBERS: Table = natives![of exception(Exception::SystemExit);
    field "code" => payload;
    setter "code(code, /)" => set_payload;
];

pub(super) fn raised(args: &Args) -> Result<Id<Raised>> {
    if let Val::Exception(id) = args.this {
        Ok(id)
    } else {
        Err(Fault::type_error("an exception is required"))
    }
}

fn derives(class: &NativeClass, bases: &[Exception]) -> bool {
    bases.iter().any(|&base| class.is_subclass_of(exception(base)))
}

/// CPython's take five arguments, where these hold only their message.
fn is_unicode_error(class: &NativeClass) -> bool {
    derives(
        class,
        &[Exception::UnicodeDecodeError, Exception::UnicodeEncodeError, Exception::UnicodeTranslateError],
    )
}

/// Refuses the calls that give CPython's classes fields of their own.
fn check(heap: &Heap, class: &'static NativeClass, named: Class, args: &Args) -> Result<()> {
    if is_unicode_error(class)
        || (args.rest.len() > 1 && derives(class, &[Exception::SyntaxError]))
        || (!args.keywords.is_empty()
            && derives(class, &[Exception::AttributeError, Exception::ImportError, Exception::NameError]))
    {
        return Err(Fault::unsupported(format!("{}() is not supported with these arguments", class.name)));
    }
    match args.keywords {
        [] => Ok(()),
        _ => Err(Fault::type_error(format!("{}() takes no keyword arguments", heap.class_name(named)))),
    }
}

fn new(heap: &mut Heap, args: &Args) -> Result<Val> {
    let class = heap.layout(args.this.as_class().unwrap_or_default());
    let Val::NativeClass(_) = args.receiver else {
        return heap.new_exception(class, args.rest).map(Val::Exception);
    };
    check(heap, class, Class::Native(class), args)?;
    let class =
        if class.is(exception(Exception::OsError)) { error_fields::class_for(args.rest) } else { class };
    let id = heap.new_exception(class, args.rest)?;
    error_fields::fill(heap, id, args.rest).map(|()| Val::Exception(id))
}

fn init(heap: &mut Heap, args: &Args) -> Result<()> {
    check(heap, heap[raised(args)?].class, heap.class_of(args.receiver), args)?;
    set_arguments(heap, raised(args)?, args.rest)?;
    error_fields::fill(heap, raised(args)?, args.rest)
}

fn set_arguments(heap: &mut Heap, id: Id<Raised>, arguments: &[Val]) -> Result<()> {
    heap[id].args = heap.add(Seq::copied(&heap.meter, arguments)?)?;
    Ok(())
}

fn assign_arguments(heap: &mut Heap, args: &Args) -> Result<()> {
    let items = ops::items(heap, args[0])?;
    heap[raised(args)?].args = heap.add(Seq::copied(&heap.meter, &heap[items])?)?;
    Ok(())
}

fn arguments(heap: &mut Heap, args: &Args) -> Result<Val> {
    let Raised { class, args, .. } = heap[raised(args)?];
    if is_unicode_error(class) {
        return Err(Fault::unsupported(format!("the fields of a {} are not supported", class.name)));
    }
    Ok(Val::Tuple(args))
}

fn linked(heap: &Heap, other: Option<Id<Raised>>) -> Val {
    other.map_or(Val::None, |id| heap.exception_value(id))
}

fn link(heap: &Heap, args: &Args, what: &str) -> Result<Option<Id<Raised>>> {
    let wrong = || Fault::type_error(format!("exception {what} must be None or derive from BaseException"));
    args.given(0).map(|other| heap.as_exception(other).ok_or_else(wrong)).transpose()
}

/// Only `__notes__` and a traceback would show a note, and a program can reach neither.
fn add_note(heap: &mut Heap, args: &Args) -> Result<()> {
    args[0]
        .as_str()
        .map(drop)
        .ok_or_else(|| Fault::type_error(format!("note must be a str, not '{}'", heap.type_name(args[0]))))
}

/// `StopIteration.value` or `SystemExit.code`: what was assigned, or else what the arguments say.
fn payload(heap: &mut Heap, args: &Args) -> Result<Val> {
    let assigned = field(heap, args.this, args.member.name)?;
    let Raised { args: arguments, class, .. } = heap[raised(args)?];
    // Only a class's first native base is initialised.
    let is_first = matches!(args.member.owner, Owner::Class(owner) if class.is_subclass_of(owner));
    Ok(assigned.unwrap_or(match heap[arguments][..] {
        _ if !is_first => Val::None,
        [] => Val::None,
        [_, _, ..] if args.member.name == "code" => Val::Tuple(arguments),
        [first, ..] => first,
    }))
}

fn set_payload(heap: &mut Heap, args: &Args) -> Result<()> {
    set_field(heap, args.this, args.member.name, args[0])
}

/// A field that some class of exception has. It is kept among the attributes.
pub(super) fn field(heap: &mut Heap, exception: Val, name: &str) -> Result<Option<Val>> {
    heap.intern(name).and_then(|name| attribute::get_own(heap, exception, name))
}

pub(super) fn set_field(heap: &mut Heap, exception: Val, name: &str, value: Val) -> Result<()> {
    heap.intern(name).and_then(|name| attribute::set_own(heap, exception, name, Some(value))).map(drop)
}

//! `repr` and `str`.

use super::number;
use super::protocols::inline_length;
use super::special::{Handler, handler, invoke, is_default, settle, special};
use super::walk::{MAX_DATA_DEPTH, Visit, Walk};
use crate::buffer::Text;
use crate::fault::{Fault, Result};
use crate::heap::{Bound, Class, Heap, Id, Member, NativeClass, Owner, Raised, Role, Step, Val, classes};
use crate::lang::{Exception, Special};
use crate::text;
use crate::value::Container;

pub(crate) fn repr(heap: &mut Heap, value: Val) -> Result<Text> {
    let mut out = Text::default();
    push_repr(heap, &mut out, value).map(|()| out)
}

pub(crate) fn str(heap: &mut Heap, value: Val) -> Result<Text> {
    let mut out = Text::default();
    push_str(heap, &mut out, value).map(|()| out)
}

/// `repr(value)`, as a str.
pub(crate) fn begin_repr(heap: &mut Heap, value: Val) -> Result<Step> {
    match handler(heap, value, Special::Repr)? {
        Handler::Method(method) => {
            invoke(heap, method, value, &[])?.then(heap, [], |heap, [], text| checked(heap, "repr", text))
        }
        _ => repr(heap, value).and_then(|text| heap.new_str(text)).map(Step::Value),
    }
}

/// `str(value)`, as a str.
pub(crate) fn begin_str(heap: &mut Heap, value: Val) -> Result<Step> {
    match str_handler(heap, value)? {
        Handler::Method(method) => {
            invoke(heap, method, value, &[])?.then(heap, [], |heap, [], text| checked(heap, "str", text))
        }
        Handler::Inline(text @ Val::Str(_)) => Ok(text.into()),
        Handler::Inline(Val::Int(int)) if heap.meter.prints_small_ints() => {
            heap.str_of_int(int).map(Step::Value)
        }
        _ => str(heap, value).and_then(|text| heap.new_str(text)).map(Step::Value),
    }
}

/// A native exception is written inline, unless its class has a text of its own, as `OSError` has, or gets
/// another than its first native base's.
fn str_handler(heap: &mut Heap, value: Val) -> Result<Handler> {
    if let Val::Exception(id) = heap.plain(value)
        && let Some(method @ Val::Native(member)) = special(heap, value, Special::Str)?
        && (matches!(member.role, Role::Method) || is_key_error(heap[id].class) != quotes_key(member))
        && !is_default(method)
    {
        return Ok(Handler::Method(method));
    }
    handler(heap, value, Special::Str)
}

fn checked(heap: &Heap, method: &str, text: Val) -> Result<Step> {
    match heap.plain(text) {
        plain @ Val::Str(_) => Ok(plain.into()),
        _ => Err(Fault::type_error(format!(
            "__{method}__ returned non-string (type {})",
            heap.type_name(text)
        ))),
    }
}

fn push_answer(heap: &mut Heap, out: &mut Text, step: Step) -> Result<()> {
    let text = settle(heap, step)?;
    out.push_str(&heap.meter, text.as_str().map_or("", |id| heap.str(id)))
}

/// Appends `str(value)`.
pub(crate) fn push_str(heap: &mut Heap, out: &mut Text, mut value: Val) -> Result<()> {
    loop {
        let id = match str_handler(heap, value)? {
            Handler::Method(_) => {
                return begin_str(heap, value).and_then(|step| push_answer(heap, out, step));
            }
            Handler::Inline(Val::Str(id)) => return out.push_str(&heap.meter, heap.str(id)),
            Handler::Inline(Val::Exception(id)) => id,
            Handler::Inline(_) | Handler::Missing => return push_repr(heap, out, value),
        };
        heap.meter.charge(2)?;
        match wording(heap, id, is_key_error(heap[id].class)) {
            Wording::Nothing => return Ok(()),
            Wording::Repr(of) => return push_repr(heap, out, of),
            Wording::Str(of) => value = of,
        }
    }
}

/// What an exception's arguments make of its text.
enum Wording {
    Nothing,
    Str(Val),
    Repr(Val),
}

fn is_key_error(class: &'static NativeClass) -> bool {
    class.is_subclass_of(classes::exception(Exception::KeyError))
}

fn quotes_key(method: &Member) -> bool {
    matches!(method.owner, Owner::Class(owner) if is_key_error(owner))
}

fn wording(heap: &Heap, id: Id<Raised>, is_quoted: bool) -> Wording {
    match heap[heap[id].args][..] {
        [] => Wording::Nothing,
        [key] if is_quoted => Wording::Repr(key),
        [only] => Wording::Str(only),
        _ => Wording::Repr(Val::Tuple(heap[id].args)),
    }
}

/// An exception's text as a native `__str__` gives it from the arguments alone.
pub(crate) fn exception_text(heap: &mut Heap, id: Id<Raised>, method: &Member) -> Result<Val> {
    let text = match wording(heap, id, quotes_key(method)) {
        Wording::Nothing => Text::default(),
        Wording::Str(of) => str(heap, of)?,
        Wording::Repr(of) => repr(heap, of)?,
    };
    heap.new_str(text)
}

/// Appends `repr(value)`.
pub(crate) fn push_repr(heap: &mut Heap, out: &mut Text, value: Val) -> Result<()> {
    if value.is_number() {
        return number::push_repr(heap, out, value);
    }
    let (mut walk, open) = (Walk::default(), heap.printing.len());
    let written = write(heap, out, &mut walk, value);
    heap.printing.truncate(open);
    walk.discard(heap);
    written
}

/// Writes the repr of a native container, or gives `ellipsis` if that repr is under way already.
pub(crate) fn guarded_repr(
    heap: &mut Heap,
    container: Val,
    ellipsis: &str,
    write: impl FnOnce(&mut Heap, &mut Text) -> Result<()>,
) -> Result<Val> {
    if is_being_printed(heap, container)? {
        return heap.str_of(ellipsis);
    }
    heap.printing.push(&heap.meter, container)?;
    let mut out = Text::default();
    let written = write(heap, &mut out);
    heap.printing.pop();
    written.and_then(|()| heap.new_str(out))
}

fn is_being_printed(heap: &Heap, container: Val) -> Result<bool> {
    heap.meter.charge(heap.printing.len() as u64 / 2)?;
    Ok(heap.printing.iter().any(|open| open.is_identical(container)))
}

fn write(heap: &mut Heap, out: &mut Text, walk: &mut Walk, value: Val) -> Result<()> {
    open(heap, out, walk, value)?;
    while let Some(visit) = walk.next(heap)? {
        match visit {
            Visit::Item { parent, index, item } => {
                out.push_str(&heap.meter, container_of(parent).unwrap_or(Container::List).separator(index))?;
                open(heap, out, walk, item)?;
            }
            Visit::End(parent) => {
                heap.printing.pop();
                out.push_str(&heap.meter, brackets(heap, parent).1)?;
            }
        }
    }
    Ok(())
}

pub(super) fn container_of(value: Val) -> Option<Container> {
    match value {
        Val::List(_) => Some(Container::List),
        Val::Tuple(_) => Some(Container::Tuple),
        Val::Set(_) => Some(Container::Set),
        Val::FrozenSet(_) => Some(Container::FrozenSet),
        Val::Dict(_) => Some(Container::Dict),
        _ => None,
    }
}

fn brackets(heap: &Heap, value: Val) -> (&'static str, &'static str) {
    container_of(value).map_or(("(", ")"), |kind| kind.brackets(inline_length(heap, value).unwrap_or(0)))
}

/// Writes a value that has no items, or opens one that has.
fn open(heap: &mut Heap, out: &mut Text, walk: &mut Walk, value: Val) -> Result<()> {
    let value = match handler(heap, value, Special::Repr)? {
        Handler::Method(_) => return begin_repr(heap, value).and_then(|step| push_answer(heap, out, step)),
        Handler::Inline(plain) => plain,
        Handler::Missing => value,
    };
    let (guarded, ellipsis) = match value {
        Val::List(_) => (value, "[...]"),
        Val::Tuple(_) => (value, "(...)"),
        Val::Dict(_) => (value, "{...}"),
        Val::Set(_) => (value, "set(...)"),
        Val::FrozenSet(_) => (value, "frozenset(...)"),
        Val::Slice(_) => out.push_str(&heap.meter, "slice").map(|()| (Val::None, ""))?,
        // CPython's has five arguments, where this one holds only their message.
        Val::Exception(id)
            if heap[id]
                .class
                .bases
                .iter()
                .any(|base| base.is(classes::exception(Exception::UnicodeError))) =>
        {
            return Err(Fault::unsupported("the repr of a Unicode error is not supported; use str()"));
        }
        Val::Exception(id) => {
            out.push_str(&heap.meter, heap.short_class_name(heap.class_of(heap.exception_value(id))))?;
            if heap[heap[id].args].len() == 1 {
                (Val::None, "")
            } else {
                (Val::Tuple(heap[id].args), "(...)")
            }
        }
        _ => return push_leaf(heap, out, value),
    };
    if !ellipsis.is_empty() && is_being_printed(heap, guarded)? {
        return out.push_str(&heap.meter, ellipsis);
    }
    if heap.printing.len() >= MAX_DATA_DEPTH {
        let message = "maximum recursion depth exceeded while getting the repr of an object";
        return Err(Fault::raise(Exception::RecursionError, message));
    }
    out.push_str(&heap.meter, brackets(heap, value).0)?;
    heap.printing.push(&heap.meter, guarded)?;
    walk.enter(heap, value)
}

/// A class's name with its module's, as its repr gives it.
pub(crate) fn qualified_class_name(heap: &mut Heap, class: Class) -> Result<String> {
    let key = heap.intern("__module__")?;
    let (module, name) = match class {
        Class::Native(class) => (class.module_name(), class.short_name()),
        Class::Defined(id) => {
            let module = heap.get_symbol(heap[id].namespace, key)?.and_then(Val::as_str);
            (module.map_or("__main__", |module| heap.str(module)), heap.str(heap[id].qualified_name))
        }
    };
    heap.meter.charge_bytes((module.len() + name.len()) as u64)?;
    Ok(if module == "builtins" { name.to_owned() } else { format!("{module}.{name}") })
}

/// Objects have no address here, so CPython's " at 0x…" is left out.
fn push_leaf(heap: &mut Heap, out: &mut Text, value: Val) -> Result<()> {
    let parts: &[&str] = match value {
        Val::False | Val::True | Val::Int(_) | Val::BigInt(_) | Val::Float(_) | Val::Complex(_) => {
            return number::push_repr(heap, out, value);
        }
        Val::Str(id) => return text::push_repr(&heap.meter, out, heap.str(id)),
        Val::Bytes(id) => return text::push_repr::<[u8]>(&heap.meter, out, &heap[id]),
        Val::None | Val::Unbound => &["None"],
        Val::NotImplemented => &["NotImplemented"],
        Val::Ellipsis => &["Ellipsis"],
        Val::Function(id) => &["<function ", heap[heap[id].linked].code_name(heap[id].code), ">"],
        Val::Generator(id) => &["<generator object ", heap[heap[id].linked].code_name(heap[id].code), ">"],
        Val::Native(member) => &[&native_repr(member)],
        Val::Bound(id) => return push_method(heap, out, heap[id]),
        Val::NativeClass(class) => &["<class '", &qualified_class_name(heap, Class::Native(class))?, "'>"],
        Val::Module(module) => &["<module '", module.name, "' (built-in)>"],
        _ => &["<", heap.type_name(value), " object>"],
    };
    parts.iter().try_for_each(|part| out.push_str(&heap.meter, part))
}

fn native_repr(member: &Member) -> String {
    let name = member.name;
    match (member.role, member.owner) {
        (_, Owner::Module(_)) => format!("<built-in function {name}>"),
        (Role::Method, Owner::Class(class)) => format!("<method '{name}' of '{}' objects>", class.name),
        (Role::Forward(_), Owner::Class(class)) => {
            format!("<slot wrapper '{name}' of '{}' objects>", class.name)
        }
        (Role::Field, Owner::Class(class)) => format!("<attribute '{name}' of '{}' objects>", class.name),
        (_, Owner::Class(_)) => format!("<built-in method {name} of type object>"),
    }
}

fn push_method(heap: &mut Heap, out: &mut Text, Bound { function, receiver }: Bound) -> Result<()> {
    let parts: &[&str] = match function {
        Val::Native(member) => {
            &["<built-in method ", member.name, " of ", heap.type_name(receiver), " object>"]
        }
        Val::Function(id) => &["<bound method ", heap[heap[id].linked].code_name(heap[id].code), " of "],
        _ => &["<bound method ? of "],
    };
    parts.iter().try_for_each(|part| out.push_str(&heap.meter, part))?;
    if let Val::Native(_) = function {
        return Ok(());
    }
    heap.nested(|heap| push_repr(heap, out, receiver))?;
    out.push(&heap.meter, '>')
}

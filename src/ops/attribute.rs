//! Reading, assigning and deleting attributes. Callers see to it that the program may use the name.

use super::special::{bind, call, call_special, invoke, is_default, settle, special, takes_receiver};
use crate::fault::{Cause, Fault, Result};
use crate::heap::{Class, Dict, Heap, Id, Member, Module, Owner, Role, Step, Symbol, Val, is_listed};
use crate::lang::{Exception, Special, is_dunder, is_reachable};
use crate::profile::Profile;

/// An answer that holds for every value of one shape, until a class changes.
pub(crate) enum Shortcut {
    /// A method or a descriptor, to be bound to the value.
    Bind(Val),
    /// An index into the instance's fields.
    Field(usize),
}

/// A name that a program gives as a run-time string. It reaches only what the gate would admit.
pub(crate) fn checked_name(heap: &mut Heap, name: Val) -> Result<Symbol> {
    let Val::Str(id) = heap.plain(name) else {
        return Err(Fault::type_error(format!(
            "attribute name must be string, not '{}'",
            heap.type_name(name)
        )));
    };
    if !is_reachable(heap.str(id)) {
        return Err(Cause::Refuse(
            "dunder",
            format!("`{}`: no profile allows this attribute", shown(heap.str(id))),
        )
        .into());
    }
    heap.intern_str(id)
}

/// A name is the program's own text, of any size.
fn shown(name: &str) -> &str {
    &name[..name.floor_char_boundary(400)]
}

/// `object.name`, for a native that waits for it.
pub(crate) fn get_now(heap: &mut Heap, object: Val, name: &str) -> Result<Val> {
    heap.intern(name).and_then(|name| get(heap, object, name)).and_then(|step| settle(heap, step))
}

/// Like [`get_now`], with `None` in place of an `AttributeError`.
pub(crate) fn find_now(heap: &mut Heap, object: Val, name: &str) -> Result<Option<Val>> {
    match get_now(heap, object, name) {
        Err(fault) if heap.is_raised(&fault, Exception::AttributeError) => Ok(None),
        found => found.map(Some),
    }
}

/// `object.name(*arguments)`.
pub(crate) fn call_method(heap: &mut Heap, object: Val, name: &str, arguments: &[Val]) -> Result<Step> {
    get_now(heap, object, name).and_then(|method| call(heap, method, arguments))
}

/// `object.name`.
pub(crate) fn get(heap: &mut Heap, object: Val, name: Symbol) -> Result<Step> {
    if let Some(hook) = hook(heap, object, Special::GetAttribute)? {
        return invoke(heap, hook, object, &[Val::Str(name.text)]);
    }
    if let Some(step) = get_plainly(heap, object, name)? {
        return Ok(step);
    }
    if let Val::Bound(id) = object
        && !matches!(heap[id].function, Val::Native(_))
    {
        return heap.nested(|heap| get(heap, heap[id].function, name));
    }
    match hook(heap, object, Special::GetAttr)? {
        Some(hook) => invoke(heap, hook, object, &[Val::Str(name.text)]),
        None => Err(missing(heap, object, name, "")),
    }
}

/// One of the special methods with which the library takes over attribute access.
fn hook(heap: &mut Heap, object: Val, which: Special) -> Result<Option<Val>> {
    Ok(if object.has_protocol() {
        special(heap, object, which)?.filter(|&hook| !is_default(hook))
    } else {
        None
    })
}

/// `object.name` with no hook, or `None` if there is no such attribute.
pub(crate) fn get_plainly(heap: &mut Heap, object: Val, name: Symbol) -> Result<Option<Step>> {
    let class = heap.class_of(object);
    if let Val::Module(module) = object
        && let Some(step) = get_from_module(heap, module, name)?
    {
        return Ok(Some(step));
    }
    let inherited = admitted(heap, heap.find_in_class(class, name, 0)?)?;
    if !is_data_descriptor(heap, inherited)? {
        if let Some(own) = object.as_class()
            && let Some(found) = admitted(heap, heap.find_in_class(own, name, 0)?)?
        {
            if heap.settings.profile < Profile::Full
                && matches!(found, Val::Native(Member { role: Role::Field, .. }))
            {
                return Err(Fault::unsupported("reading a field of a class is not supported"));
            }
            return bind(heap, found, None, own).map(Some);
        }
        if let Some(own) = get_own(heap, object, name)? {
            return Ok(Some(own.into()));
        }
    }
    inherited.map(|found| bind(heap, found, Some(object), class)).transpose()
}

fn get_from_module(heap: &mut Heap, module: &'static Module, name: Symbol) -> Result<Option<Step>> {
    heap.meter.charge(20 + module.exports.len() as u64 / 4)?;
    if let Some(member) = module.member(heap.str(name.text)) {
        return bind(heap, Val::Native(member), None, Class::default()).map(Some);
    }
    // Only the library can hold a hidden module, and it may read any of its globals.
    let is_hidden = module.name.starts_with('_') && !is_dunder(module.name);
    let linked =
        heap.imported(module).filter(|_| is_hidden || is_listed(module.exports, heap.str(name.text)));
    Ok(linked.map(|linked| heap.global(linked, heap.str(name.text))).transpose()?.flatten().map(Step::Value))
}

/// Refuses a native that needs a wider profile.
fn admitted(heap: &Heap, found: Option<Val>) -> Result<Option<Val>> {
    match found {
        Some(Val::Native(member)) if !heap.admits(member) => Err(member.refusal()),
        _ => Ok(found),
    }
}

/// Whether what a class holds comes before an instance's own attribute.
fn is_data_descriptor(heap: &mut Heap, found: Option<Val>) -> Result<bool> {
    Ok(match found {
        Some(Val::Native(member)) => matches!(member.role, Role::Field),
        Some(found) => found.has_protocol() && special(heap, found, Special::Set)?.is_some(),
        None => false,
    })
}

/// The table of attributes of a value that is neither an instance nor a class, if it can have one.
pub(crate) fn table(heap: &mut Heap, object: Val) -> Option<&mut Option<Id<Dict>>> {
    match object {
        Val::Function(id) => Some(&mut heap[id].attributes),
        Val::Exception(id) => Some(&mut heap[id].attributes),
        Val::Object(id) => heap[id].object.attributes(),
        _ => None,
    }
}

/// An attribute that the value itself holds.
pub(crate) fn get_own(heap: &mut Heap, object: Val, name: Symbol) -> Result<Option<Val>> {
    if let Val::Instance(id) = object
        && let Class::Defined(class) = heap[id].class
    {
        let index = heap.symbol_position(heap[class].fields, name)?;
        let field =
            index.and_then(|index| heap[id].fields.get(index).copied()).filter(|value| !value.is_unbound());
        if field.is_some() {
            return Ok(field);
        }
    }
    let table = table(heap, heap.plain(object)).and_then(|table| *table);
    table.map_or(Ok(None), |table| heap.get_symbol(table, name))
}

/// How to read this attribute quickly, if there is a way.
pub(crate) fn shortcut(heap: &mut Heap, object: Val, name: Symbol) -> Result<Option<Shortcut>> {
    if hook(heap, object, Special::GetAttribute)?.is_some() || object.as_class().is_some() {
        return Ok(None);
    }
    let class = heap.class_of(object);
    let inherited = admitted(heap, heap.find_in_class(class, name, 0)?)?;
    if is_data_descriptor(heap, inherited)? {
        return Ok(inherited.map(Shortcut::Bind));
    }
    if let Class::Defined(id) = class
        && let Some(index) = heap.symbol_position(heap[id].fields, name)?
    {
        return Ok(Some(Shortcut::Field(index)));
    }
    let can_be_shadowed = table(heap, object).is_some() || matches!(object, Val::Module(_));
    Ok(inherited.filter(|&found| takes_receiver(found) && !can_be_shadowed).map(Shortcut::Bind))
}

/// The index of the field that assigning this attribute writes, if that is all that it does.
pub(crate) fn field_to_store(heap: &mut Heap, object: Val, name: Symbol) -> Result<Option<usize>> {
    Ok(match (hook(heap, object, Special::SetAttr)?, shortcut(heap, object, name)?) {
        (None, Some(Shortcut::Field(index))) => Some(index),
        _ => None,
    })
}

/// `object.name = value`, or `del object.name` for no value.
pub(crate) fn set(heap: &mut Heap, object: Val, name: Symbol, value: Option<Val>) -> Result<Step> {
    let Some(hook) = hook(heap, object, if value.is_some() { Special::SetAttr } else { Special::DelAttr })?
    else {
        return set_plainly(heap, object, name, value);
    };
    let arguments = [Val::Str(name.text), value.unwrap_or_default()];
    invoke(heap, hook, object, &arguments[..1 + usize::from(value.is_some())])
}

/// [`set`], with no hook.
pub(crate) fn set_plainly(heap: &mut Heap, object: Val, name: Symbol, value: Option<Val>) -> Result<Step> {
    let is_setter =
        |member: &&Member| matches!(member.role, Role::Setter) && member.name == heap.str(name.text);
    if let Val::Module(module) = object {
        let Some((setter, value)) = module.members().find(is_setter).zip(value) else {
            return Err(Fault::unsupported(format!(
                "changing an attribute of `{}` is not supported",
                module.name
            )));
        };
        return call(heap, Val::Native(setter), &[value]);
    }
    let inherited = heap.find_in_class(heap.class_of(object), name, 0)?;
    if let Some(Val::Native(Member { role: Role::Field, owner: Owner::Class(class), .. })) = inherited {
        return match (class.members(heap.registry).find(is_setter), value) {
            (Some(setter), Some(value)) => call(heap, Val::Native(setter), &[object, value]),
            (Some(_), None) => {
                Err(Fault::unsupported("deleting a field of a builtin class is not supported"))
            }
            (None, _) if is_dunder(heap.str(name.text)) => {
                Err(Fault::unsupported("changing this attribute is not supported"))
            }
            (None, _) => Err(error(format!(
                "attribute '{}' of '{}' objects is not writable",
                heap.str(name.text),
                class.name
            ))),
        };
    }
    if let (Some(descriptor), true) = (inherited, is_data_descriptor(heap, inherited)?) {
        let step = match value {
            Some(value) => call_special(heap, descriptor, Special::Set, &[object, value])?,
            None => call_special(heap, descriptor, Special::Delete, &[object])?,
        };
        return step.ok_or_else(|| error("__delete__".to_owned()));
    }
    match set_own(heap, object, name, value)? {
        Some(true) => Ok(().into()),
        Some(false) => Err(missing(heap, object, name, "")),
        None if let Val::NativeClass(class) = object => {
            let name = shown(heap.str(name.text));
            Err(Fault::type_error(format!(
                "cannot set '{name}' attribute of immutable type '{}'",
                class.name
            )))
        }
        None if inherited.is_some() => Err(error(format!(
            "'{}' object attribute '{}' is read-only",
            heap.type_name(object),
            shown(heap.str(name.text))
        ))),
        None => Err(missing(heap, object, name, " and no __dict__ for setting new attributes")),
    }
}

/// Changes what the value itself holds. Gives `None` if it cannot hold this, and false if there is nothing to delete.
pub(crate) fn set_own(
    heap: &mut Heap,
    object: Val,
    name: Symbol,
    value: Option<Val>,
) -> Result<Option<bool>> {
    let table = match object {
        Val::Instance(id) if let Class::Defined(class) = heap[id].class => {
            let index = match heap.symbol_position(heap[class].fields, name)? {
                Some(index) => index,
                None if heap[class].is_closed => return Ok(None),
                None => {
                    heap.class_epoch += 1;
                    heap.set_symbol(heap[class].fields, name, Val::None)?
                }
            };
            let (instance, meter) = heap.edit(id);
            let lacking = (index + 1).saturating_sub(instance.fields.len());
            instance.fields.push_repeated(meter, Val::Unbound, lacking as u64)?;
            let old = std::mem::replace(&mut instance.fields[index], value.unwrap_or_default());
            return Ok(Some(value.is_some() || !old.is_unbound()));
        }
        Val::Class(id) => {
            // No cache holds a number, and a class attribute that counts would void them all the time.
            let old = heap.get_symbol(heap[id].namespace, name)?;
            let is_counter = old.zip(value).is_some_and(|(old, new)| old.is_number() && new.is_number());
            heap.class_epoch += u64::from(!is_counter || is_dunder(heap.str(name.text)));
            heap[id].namespace
        }
        _ => match table(heap, object).copied() {
            None => return Ok(None),
            Some(Some(table)) => table,
            Some(None) => {
                let made = heap.new_dict()?;
                table(heap, object).map_or(made, |table| *table.insert(made))
            }
        },
    };
    if let Some(value) = value {
        return heap.set_symbol(table, name, value).map(|_| Some(true));
    }
    let position = heap.symbol_position(table, name)?;
    let (table, meter) = heap.edit(table);
    Ok(Some(position.map(|position| table.remove(meter, position)).transpose()?.is_some()))
}

fn error(message: String) -> Fault {
    Fault::raise(Exception::AttributeError, message)
}

/// Whether CPython's class has this attribute, and noexec's does not.
fn class_lacks(heap: &Heap, class: Class, name: &str) -> bool {
    heap.ancestors(class).any(|class| matches!(class, Class::Native(class) if is_listed(class.absent, name)))
}

/// [`missing`], for a `super` object that searched the ancestors of `class`.
#[cold]
pub(crate) fn missing_from_super(heap: &Heap, proxy: Val, class: Class, name: Symbol) -> Fault {
    let owner = if class_lacks(heap, class, heap.str(name.text)) { class.value() } else { proxy };
    missing(heap, owner, name, "")
}

/// For a name that the gate does not admit as an attribute: a refusal if the value has it, or else [`missing`].
#[cold]
pub(crate) fn unadmitted(heap: &mut Heap, object: Val, name: Symbol) -> Result<Fault> {
    let class = object.as_class().unwrap_or_else(|| heap.class_of(object));
    Ok(match heap.find_in_class(class, name, 0)? {
        Some(Val::Native(member)) => member.refusal(),
        Some(_) => Fault::unsupported(format!("`{}` needs the full profile", shown(heap.str(name.text)))),
        None => missing(heap, object, name, ""),
    })
}

/// An `AttributeError`, or a refusal where CPython has the attribute.
#[cold]
pub(crate) fn missing(heap: &Heap, object: Val, name: Symbol, ending: &str) -> Fault {
    let name = shown(heap.str(name.text));
    heap.meter.charge_later(100);
    let lacks = |class| class_lacks(heap, class, name);
    let (owner, is_lacking) = match (object, object.as_class()) {
        (Val::Module(module), _) => {
            (format!("module '{}'", module.name), module.lacks(name) || name.starts_with('_'))
        }
        (_, Some(class)) => (
            format!("type object '{}'", shown(heap.class_name(class))),
            lacks(class) || lacks(heap.class_of(object)),
        ),
        _ => (format!("'{}' object", heap.type_name(object)), lacks(heap.class_of(object))),
    };
    if is_lacking || name == "__doc__" {
        return Cause::Refuse("unsupported", format!("`{name}` of the {owner} is not supported")).into();
    }
    error(format!("{owner} has no attribute '{name}'{ending}"))
}

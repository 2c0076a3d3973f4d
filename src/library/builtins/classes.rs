//! Making a class from a `class` statement's name, bases and namespace.

use super::descriptors;
use crate::buffer::Text;
use crate::fault::{Cause, Fault, Result};
use crate::heap::classes::{OBJECT, TYPE};
use crate::heap::{Args, Class, DefinedClass, Dict, Heap, Id, Keyword, NativeClass, Seq, Str, Val};
use crate::lang::{Reach, Special};
use crate::ops;
use crate::text;

/// A class and its ancestors. Searching them is then of bounded cost.
const MAX_ANCESTORS: usize = 1000;

/// What a `class` statement does once its body has run. Only the library can pass `metaclass`.
pub(in crate::library) fn build_class(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (name, namespace) = (args[0], args[2]);
    let bases = resolve_bases(heap, args[1], namespace)?;
    let (named, keywords): (Vec<Keyword>, Vec<Keyword>) =
        args.keywords.iter().partition(|&&(name, _)| heap.str(name) == "metaclass");
    if !named.is_empty() && is_programs(heap, namespace)? {
        return Err(Fault::unsupported("a metaclass is never admitted"));
    }
    let mut meta = named.first().and_then(|(_, meta)| meta.as_class()).unwrap_or(Class::Native(&TYPE));
    for own in heap[bases].iter().map(|&base| heap.class_of(base)) {
        if heap.is_subclass(own, meta) {
            meta = own;
        } else if !heap.is_subclass(meta, own) && heap.layout(own).is(&TYPE) {
            return Err(Fault::type_error(
                "metaclass conflict: the metaclass of a derived class must be a (non-strict) subclass of the metaclasses of all its bases",
            ));
        }
    }
    let parts = [name, Val::Tuple(bases), namespace];
    let Class::Defined(_) = meta else { return make_class(heap, None, parts, &keywords) };
    let call = |heap: &mut Heap, method, first| {
        let method = ops::attribute::get_now(heap, meta.value(), method)?;
        ops::call_with(heap, method, &[first, parts[0], parts[1], parts[2]], &keywords)
            .and_then(|step| ops::settle(heap, step))
    };
    let outer = std::mem::replace(&mut heap.awaits_class, true);
    let class = call(heap, "__new__", meta.value());
    heap.awaits_class = outer;
    let class = class?;
    if heap.is_subclass(heap.class_of(class), meta) {
        call(heap, "__init__", class)?;
    }
    Ok(class)
}

/// Replaces what is no class, such as `list[int]`, with the classes that it stands for.
fn resolve_bases(heap: &mut Heap, given: Val, namespace: Val) -> Result<Id<Seq>> {
    let (written, bases) = (ops::items(heap, given)?, heap.add(Seq::default())?);
    for index in 0..heap[written].len() {
        heap.meter.charge(4)?;
        let Some(&base) = heap[written].get(index) else { break };
        match if base.as_class().is_some() {
            None
        } else {
            ops::call_special(heap, base, Special::MroEntries, &[given])?
        } {
            None => heap.append(bases, base)?,
            Some(entries) => {
                let extended = ops::settle(heap, entries)
                    .and_then(|entries| ops::extend(heap, bases, entries, Val::None))?;
                let key = ops::settle(heap, extended).and_then(|_| heap.str_of("__orig_bases__"))?;
                namespace
                    .as_dict()
                    .map(|namespace| ops::dict::insert(heap, namespace, key, given))
                    .transpose()?;
            }
        }
    }
    Ok(bases)
}

fn is_programs(heap: &mut Heap, namespace: Val) -> Result<bool> {
    let key = heap.str_of("__module__")?;
    let module =
        namespace.as_dict().map(|namespace| ops::dict::get(heap, namespace, key)).transpose()?.flatten();
    Ok(module.and_then(Val::as_str).is_none_or(|module| heap.str(module) == "__main__"))
}

/// `type.__new__`.
pub(super) fn make_class(
    heap: &mut Heap,
    meta: Option<Id<DefinedClass>>,
    parts: [Val; 3],
    keywords: &[Keyword],
) -> Result<Val> {
    heap.meter.charge(200)?;
    let [Val::Str(name), Val::Tuple(mut bases), Val::Dict(given)] = parts.map(|part| heap.plain(part)) else {
        return Err(Fault::type_error("type.__new__() takes a str, a tuple and a dict"));
    };
    if heap[bases].is_empty() {
        bases = heap.add(Seq::copied(&heap.meter, &[Val::NativeClass(&OBJECT)])?)?;
    }
    let layout = layout(heap, bases)?;
    if layout.is(&TYPE) && is_programs(heap, Val::Dict(given))? {
        return Err(Fault::unsupported("a metaclass is never admitted"));
    }
    let (order, namespace, fields, serial) =
        (linearize(heap, bases)?, heap.new_dict()?, heap.new_dict()?, heap.new_serial());
    let kind =
        heap[order].iter().filter_map(|ancestor| ancestor.as_class()).find_map(|ancestor| match ancestor {
            Class::Native(class) => class.kind,
            Class::Defined(id) => heap[id].kind,
        });
    let layout = Some(layout).filter(|layout| !layout.is(&OBJECT));
    let id = heap.add(DefinedClass {
        name,
        qualified_name: name,
        namespace,
        bases,
        order,
        meta,
        layout,
        fields,
        kind,
        serial,
        ..DefinedClass::default()
    })?;
    (heap[order][0], heap.class_epoch) = (Val::Class(id), heap.class_epoch + 1);
    fill_namespace(heap, id, given)?;
    declare_slots(heap, id)?;
    announce(heap, id, keywords).map(|()| Val::Class(id))
}

/// The native class that all the bases' instances can wrap.
fn layout(heap: &Heap, bases: Id<Seq>) -> Result<&'static NativeClass> {
    let mut layout = &OBJECT;
    for &base in heap[bases].iter() {
        heap.meter.charge(8)?;
        let own = heap.layout(base.as_class().ok_or_else(|| Fault::type_error("bases must be types"))?);
        if own.is_final {
            return Err(Fault::type_error(format!("type '{}' is not an acceptable base type", own.name)));
        } else if own.is_subclass_of(layout) {
            layout = own;
        } else if !layout.is_subclass_of(own) && [own, layout].iter().any(|class| class.name == "Counter") {
            // CPython's is written in Python, so it mixes with any other kind of dict.
            return Err(Fault::unsupported(
                "deriving from both Counter and another builtin class is not supported",
            ));
        } else if !(layout.is_subclass_of(own) || own.is_exception() && layout.is_exception()) {
            return Err(Fault::type_error("multiple bases have instance lay-out conflict"));
        }
    }
    Ok(layout)
}

/// The C3 order of the ancestors, after a vacant first place.
fn linearize(heap: &mut Heap, bases: Id<Seq>) -> Result<Id<Seq>> {
    if heap[bases].len() >= MAX_ANCESTORS {
        return Err(Cause::Nesting.into());
    }
    let bases: Vec<Class> = heap[bases].iter().filter_map(|base| base.as_class()).collect();
    heap.meter.charge((bases.len() * bases.len()) as u64)?;
    if let Some((_, &twice)) = bases.iter().enumerate().find(|(index, base)| bases[..*index].contains(base)) {
        return Err(Fault::type_error(format!("duplicate base class {}", heap.short_class_name(twice))));
    }
    // A list is the ancestors of one base, or last the bases themselves. `heads` says how much of each is used.
    let at = |list: usize, index| {
        bases.get(list).map_or(bases.get(index).copied(), |&base| heap.ancestor(base, index))
    };
    let (mut heads, mut order) = (vec![0; bases.len() + 1], Seq::copied(&heap.meter, &[Val::None])?);
    loop {
        let candidates = || heads.iter().enumerate().filter_map(|(list, &head)| at(list, head));
        let is_in_a_tail = |class| {
            let mut tails = heads
                .iter()
                .enumerate()
                .flat_map(|(list, &head)| (head + 1..).map_while(move |index| at(list, index)));
            tails.try_fold(false, |found, later| heap.meter.charge(1).map(|()| found || later == class))
        };
        let mut chosen = None;
        for class in candidates() {
            if !is_in_a_tail(class)? {
                chosen = Some(class);
                break;
            }
        }
        match chosen {
            None if candidates().next().is_none() => return heap.add(order),
            None => {
                let mut message = Text::copied(
                    &heap.meter,
                    "Cannot create a consistent method resolution order (MRO) for bases ",
                )?;
                for (place, class) in candidates().enumerate() {
                    heap.meter.charge(place as u64)?;
                    if !candidates().take(place).any(|earlier| earlier == class) {
                        message.push_str(&heap.meter, if place == 0 { "" } else { ", " })?;
                        message.push_str(&heap.meter, heap.short_class_name(class))?;
                    }
                }
                return Err(Fault::type_error(message.into_string()));
            }
            Some(_) if order.len() == MAX_ANCESTORS => return Err(Cause::Nesting.into()),
            Some(class) => {
                order.push(&heap.meter, class.value())?;
                heads
                    .iter_mut()
                    .enumerate()
                    .for_each(|(list, head)| *head += usize::from(at(list, *head) == Some(class)));
            }
        }
    }
}

fn fill_namespace(heap: &mut Heap, class: Id<DefinedClass>, given: Id<Dict>) -> Result<()> {
    let (namespace, mut position) = (heap[class].namespace, 0);
    while let Some(entry) = heap[given].next_entry(&heap.meter, &mut position)? {
        let Val::Str(key) = heap.plain(entry.key) else {
            return Err(Fault::unsupported("a class's attributes must be named by strs"));
        };
        let value = match (heap.str(key), entry.value) {
            ("__classcell__", Val::Cell(cell)) => {
                heap[cell] = Val::Class(class);
                continue;
            }
            ("__qualname__", Val::Str(name)) => {
                heap[class].qualified_name = name;
                continue;
            }
            ("__init_subclass__" | "__class_getitem__", Val::Function(_)) => {
                descriptors::class_method(heap, entry.value)?
            }
            // CPython's `isinstance` would believe it.
            ("__class__", claimed) if claimed.has_protocol() || claimed.as_class().is_some() => {
                return Err(Fault::unsupported("a class cannot define `__class__`"));
            }
            ("__new__", Val::Function(_)) => descriptors::static_method(heap, entry.value)?,
            (name, hook)
                if Special::named(name).is_some_and(|special| special.reach() == Reach::Library)
                    && !is_librarys(heap, hook) =>
            {
                return Err(Cause::Refuse(
                    "dunder",
                    format!("`{name}`: no profile allows this special method"),
                )
                .into());
            }
            (_, value) => value,
        };
        heap.intern_str(key).and_then(|name| heap.set_symbol(namespace, name, value))?;
    }
    let [doc, equal, hash] = [heap.intern("__doc__")?, heap.intern("__eq__")?, heap.intern("__hash__")?];
    if heap.get_symbol(namespace, doc)?.is_none() {
        heap.set_symbol(namespace, doc, Val::None)?;
    }
    if heap.get_symbol(namespace, equal)?.is_some() && heap.get_symbol(namespace, hash)?.is_none() {
        heap.set_symbol(namespace, hash, Val::None)?;
    }
    Ok(())
}

fn is_librarys(heap: &Heap, hook: Val) -> bool {
    matches!(hook, Val::Native(_))
        || matches!(hook, Val::Function(id) if heap[heap[id].linked].unit().is_library)
}

/// With `__slots__` here and in every base, instances can have only those attributes.
fn declare_slots(heap: &mut Heap, class: Id<DefinedClass>) -> Result<()> {
    let DefinedClass { namespace, fields, bases, layout, .. } = heap[class];
    let Some(slots) = heap.intern("__slots__").and_then(|key| heap.get_symbol(namespace, key))? else {
        return Ok(());
    };
    let mut is_closed = !layout.is_some_and(NativeClass::is_exception);
    for index in 0..heap[bases].len() {
        if let Val::Class(base) = heap[bases][index] {
            is_closed &= heap[base].is_closed;
            ops::dict::merge(heap, fields, heap[base].fields)?;
        }
    }
    let slots = if let Val::Str(_) = slots { heap.tuple_of(&[slots])? } else { slots };
    let slots = ops::items(heap, slots)?;
    for index in 0..heap[slots].len() {
        let Val::Str(slot) = heap[slots][index] else {
            return Err(Fault::type_error(format!(
                "__slots__ items must be strings, not '{}'",
                heap.type_name(heap[slots][index])
            )));
        };
        // The private names of the library's sources are written in angle brackets.
        let name = heap.str(slot).strip_prefix('<').and_then(|name| name.strip_suffix('>'));
        if !text::is_of_class(&heap.meter, name.unwrap_or(heap.str(slot)), text::Class::Identifier)? {
            return Err(Fault::type_error("__slots__ must be identifiers"));
        }
        is_closed &= heap.str(slot) != "__dict__";
        let name = mangled(heap, heap[class].name, slot).and_then(|name| heap.intern(&name))?;
        if heap.get_symbol(namespace, name)?.is_some() {
            return Err(Fault::value_error(format!(
                "'{}' in __slots__ conflicts with class variable",
                heap.str(name.text)
            )));
        }
        heap.set_symbol(fields, name, Val::None)?;
    }
    heap[class].is_closed = is_closed;
    Ok(())
}

/// A private name as the class's own code spells it.
fn mangled(heap: &Heap, class: Id<Str>, name: Id<Str>) -> Result<String> {
    let (class, name) = (heap.str(class), heap.str(name));
    heap.meter.charge((class.len() + name.len()) as u64)?;
    let class = class.trim_start_matches('_');
    let is_private = name.starts_with("__") && !name.ends_with("__") && !class.is_empty();
    Ok(if is_private { format!("_{class}{name}") } else { name.to_owned() })
}

/// Calls `__set_name__` of each attribute, then `__init_subclass__` of the bases.
fn announce(heap: &mut Heap, class: Id<DefinedClass>, keywords: &[Keyword]) -> Result<()> {
    let (attributes, mut position) = (ops::dict::copy(heap, heap[class].namespace)?, 0);
    while let Some(entry) = heap[attributes].next_entry(&heap.meter, &mut position)? {
        if let Some(step) =
            ops::call_special(heap, entry.value, Special::SetName, &[Val::Class(class), entry.key])?
        {
            ops::settle(heap, step)?;
        }
    }
    let name = heap.intern("__init_subclass__")?;
    let found = heap.find_in_class(Class::Defined(class), name, 1)?.unwrap_or(Val::None);
    let method =
        ops::bind(heap, found, None, Class::Defined(class)).and_then(|step| ops::settle(heap, step))?;
    ops::call_with(heap, method, &[], keywords).and_then(|step| ops::settle(heap, step)).map(drop)
}

//! Calling a class: `__new__`, then `__init__`.

use super::{Invocation, natives};
use crate::fault::{Fault, Result};
use crate::heap::{Class, Heap, Keyword, Marker, Member, Reply, Role, Step, Task, Val, Want, classes};
use crate::lang::Special;
use crate::ops;

/// `class(*arguments, **keywords)`, with no regard to a metaclass.
pub(crate) fn instantiate(
    heap: &mut Heap,
    class: Class,
    arguments: &[Val],
    keywords: &[Keyword],
) -> Result<Step> {
    let new = heap.special_of(class, Special::New)?.unwrap_or(Val::None);
    let made = match (new, class) {
        (Val::Native(member @ Member { role: Role::Constructor, .. }), Class::Native(_))
            if !ops::is_default(new) =>
        {
            return natives::run(heap, member, [class.value(); 2], arguments, keywords);
        }
        _ if heap.layout(class).is(&classes::TYPE) => {
            return Err(Fault::unsupported("calling a metaclass is never admitted"));
        }
        (Val::Native(member @ Member { role: Role::Constructor, .. }), _) => {
            create(heap, member, class, arguments, keywords)?
        }
        _ => {
            let new = ops::bind(heap, new, None, class).and_then(|step| ops::settle(heap, step))?;
            Step::task(Invocation::new(heap, new, Some(class.value()), arguments, keywords)?)
        }
    };
    let call = Invocation::new(heap, class.value(), Some(Val::Unbound), arguments, keywords)?;
    Ok(Step::task(Construction { call, waiting: Some(made) }))
}

/// An explicit `Base.__new__(class, …)`.
pub(super) fn call_new(
    heap: &mut Heap,
    member: &'static Member,
    arguments: &[Val],
    keywords: &[Keyword],
) -> Result<Step> {
    let base = member.short_name();
    let Some((first, arguments)) = arguments.split_first() else {
        return Err(Fault::type_error(format!("{base}.__new__(): not enough arguments")));
    };
    let Some(class) = first.as_class() else {
        return Err(Fault::type_error(format!(
            "{base}.__new__(X): X is not a type object ({})",
            heap.type_name(*first)
        )));
    };
    create(heap, member, class, arguments, keywords)
}

fn create(
    heap: &mut Heap,
    member: &'static Member,
    class: Class,
    arguments: &[Val],
    keywords: &[Keyword],
) -> Result<Step> {
    let layout = heap.layout(class);
    if !heap
        .special_of(Class::Native(layout), Special::New)?
        .is_some_and(|own| own.is_identical(Val::Native(member)))
    {
        let (base, name) = (member.short_name(), heap.class_name(class));
        return Err(Fault::type_error(match member.owner {
            crate::heap::Owner::Class(owner) if layout.is_subclass_of(owner) => {
                format!("{base}.__new__({name}) is not safe, use {}.__new__()", layout.name)
            }
            _ => format!("{base}.__new__({name}): {name} is not a subtype of {base}"),
        }));
    }
    let overrides = |heap: &mut Heap, class, method| {
        heap.special_of(class, method).map(|found| !found.is_some_and(ops::is_default))
    };
    if ops::is_default(Val::Native(member)) {
        if !layout.is(&classes::OBJECT) {
            return Err(Fault::unsupported(format!("calling the class '{}' is not supported", layout.name)));
        }
        if !arguments.is_empty() || !keywords.is_empty() {
            if overrides(heap, class, Special::New)? {
                return Err(Fault::type_error(
                    "object.__new__() takes exactly one argument (the type to instantiate)",
                ));
            } else if !overrides(heap, class, Special::Init)? {
                return Err(Fault::type_error(format!("{}() takes no arguments", heap.class_name(class))));
            }
        }
        return natives::run(heap, member, [Val::NativeClass(layout), class.value()], &[], &[]);
    }
    let (arguments, keywords) = match class {
        _ if layout.is_exception() => (arguments, &[][..]),
        _ if overrides(heap, Class::Native(layout), Special::Init)? && !layout.is(&classes::TYPE) => {
            (&[][..], &[][..])
        }
        // A constructor without keywords leaves them to the `__init__` of a subclass.
        _ if member.signature.positional_only == member.signature.named
            && !member.signature.has_keywords
            && matches!(class, Class::Defined(_))
            && overrides(heap, class, Special::Init)? =>
        {
            (arguments, &[][..])
        }
        _ => (arguments, keywords),
    };
    let base = natives::run(heap, member, [Val::NativeClass(layout), class.value()], arguments, keywords)?;
    if matches!(class, Class::Native(_)) || layout.is(&classes::TYPE) {
        return Ok(base);
    }
    base.then(heap, [class.value()], |heap, [class], base| {
        // A constructor may hand back its argument, which can be an instance already.
        let base = match base {
            Val::Instance(id) if matches!(heap[id].class, Class::Defined(_)) => heap[id].base,
            _ => base,
        };
        heap.new_instance(class.as_class().unwrap_or_default(), base).map(|id| Val::Instance(id).into())
    })
}

/// Waits for `__new__`, and then for `__init__`.
struct Construction {
    /// Its callee is the class, and its first argument the instance once there is one.
    call: Invocation,
    waiting: Option<Step>,
}

impl Task for Construction {
    fn resume(&mut self, heap: &mut Heap, reply: Reply) -> Result<Want<'_>> {
        let Reply::Value(value) = reply else {
            return Ok(Want::Await(self.waiting.take().unwrap_or(Step::END)));
        };
        let Invocation { callee, arguments, keywords } = &mut self.call;
        if !arguments[0].is_unbound() {
            return ops::check_initializer(heap, value).map(|()| Want::Finish(arguments[0].into()));
        }
        let is_own = callee.as_class().is_some_and(|class| heap.is_subclass(heap.class_of(value), class));
        arguments[0] = value;
        Ok(match ops::special(heap, value, Special::Init)?.filter(|&init| is_own && !ops::is_default(init)) {
            None => Want::Finish(value.into()),
            Some(init) if ops::takes_receiver(init) => Want::Call(init, arguments, keywords),
            Some(other) => {
                let init = ops::bind(heap, other, Some(value), heap.class_of(value))
                    .and_then(|step| ops::settle(heap, step))?;
                Want::Call(init, &arguments[1..], keywords)
            }
        })
    }

    fn trace(&self, marker: &mut Marker) {
        self.call.trace(marker);
        self.waiting.iter().for_each(|pending| pending.trace(marker));
    }

    fn bytes(&self) -> u64 {
        self.call.bytes()
    }
}

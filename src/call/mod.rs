//! Calling anything but a function written in Python, which is the VM's work.

pub(crate) mod arguments;
mod construct;
mod natives;
mod spelling;

use smallvec::SmallVec;

use crate::buffer::Weighed;
use crate::fault::{Fault, Result};
use crate::heap::{
    Bound, Class, Function, Heap, Keyword, Marker, Module, Owner, Reply, Role, Seq, Step, Task, Val, Want,
};
use crate::lang::Special;
use crate::ops;
pub(crate) use construct::instantiate;
pub(crate) use natives::{call_member, call_method};
pub(crate) use spelling::unexpected_keyword;

/// What `ops::call` does. Natives call one another directly only a few levels deep.
pub(crate) fn call(heap: &mut Heap, callee: Val, arguments: &[Val], keywords: &[Keyword]) -> Result<Step> {
    if let Some(value) = keywords.is_empty().then(|| take_shortcut(heap, callee, arguments)).flatten() {
        heap.meter.charge_later(2);
        return Ok(value.into());
    }
    if heap.shortcuts >= ops::MAX_SHORTCUTS {
        return Ok(Step::task(Invocation::new(heap, callee, None, arguments, keywords)?));
    }
    heap.shortcuts += 1;
    let step = enter(heap, callee, arguments, keywords);
    heap.shortcuts -= 1;
    step
}

/// The value of a call to a native or a native class, if these arguments are its usual ones.
#[inline(always)]
pub(crate) fn take_shortcut(heap: &mut Heap, callee: Val, arguments: &[Val]) -> Option<Val> {
    let member = match callee {
        Val::Native(member) if !matches!(member.role, Role::Constructor) => member,
        Val::NativeClass(class) => class.resolved(heap.registry).specials[Special::New as usize]
            .filter(|new| matches!(new.owner, Owner::Class(owner) if owner.is(class)))?,
        _ => return None,
    };
    member.shortcut.filter(|_| member.profile <= heap.settings.profile)?(heap, arguments)
}

/// Starts a call.
pub(crate) fn enter(heap: &mut Heap, callee: Val, arguments: &[Val], keywords: &[Keyword]) -> Result<Step> {
    let (function, receiver) = match callee {
        Val::Native(member) if !matches!(member.role, Role::Class(_)) => {
            return call_member(heap, member, arguments, keywords);
        }
        Val::NativeClass(class) => return instantiate(heap, Class::Native(class), arguments, keywords),
        Val::Function(_) => return Ok(Step::task(Invocation::new(heap, callee, None, arguments, keywords)?)),
        Val::Bound(id) => {
            let Bound { function, receiver } = heap[id];
            (function, receiver)
        }
        _ => match (
            if callee.has_protocol() { ops::special(heap, callee, Special::Call)? } else { None },
            callee,
        ) {
            (Some(method), _) if ops::takes_receiver(method) => (method, callee),
            (Some(other), _) => {
                let bound = ops::bind(heap, other, Some(callee), heap.class_of(callee))
                    .and_then(|step| ops::settle(heap, step))?;
                return call(heap, bound, arguments, keywords);
            }
            (None, _) if let Val::Module(module) = callee => return Err(module_not_callable(heap, module)?),
            (None, _) => return Err(not_callable(heap, callee)),
        },
    };
    match function {
        Val::Native(member) if matches!(member.role, Role::Method | Role::ClassMethod | Role::Forward(_)) => {
            call_method(heap, member, receiver, arguments, keywords)
        }
        _ => Ok(Step::task(Invocation::new(heap, function, Some(receiver), arguments, keywords)?)),
    }
}

pub(crate) fn not_callable(heap: &Heap, callee: Val) -> Fault {
    Fault::type_error(format!("'{}' object is not callable", heap.type_name(callee)))
}

/// As in `datetime(2027, 1, 1)` after `import datetime`.
#[cold]
fn module_not_callable(heap: &mut Heap, module: &'static Module) -> Result<Fault> {
    let name = module.name;
    Ok(match ops::attribute::find_now(heap, Val::Module(module), name)? {
        Some(_) => {
            Fault::type_error(format!("'module' object is not callable. Did you mean: '{name}.{name}(...)'?"))
        }
        None => not_callable(heap, Val::Module(module)),
    })
}

/// Gives a module, after running its source if this run has not.
pub(crate) fn import(heap: &mut Heap, module: &'static Module) -> Result<Step> {
    if module.source.is_empty() || heap.imported(module).is_some() {
        return Ok(Val::Module(module).into());
    }
    let unit = (heap.registry.unit_of)(module)?;
    let (code, linked, closure) =
        (unit.codes.len() as u32 - 1, heap.link(unit, None)?, heap.add(Seq::default())?);
    let top_level = heap.add(Function { linked, code, closure, ..Function::default() })?;
    heap.imported.push((module, linked));
    let held = [Val::Module(module)];
    let finished = call(heap, Val::Function(top_level), &[], &[])?
        .then(heap, held, |_, [module], _| Ok(module.into()))?;
    // A `RecursionError` can stop it halfway, and the next import must not find that half.
    Ok(finished.or_else(held, |heap, [failed], fault| {
        heap.imported.retain(|&(module, _)| !Val::Module(module).is_identical(failed));
        Err(fault)
    }))
}

/// A call that has not started.
struct Invocation {
    callee: Val,
    arguments: SmallVec<[Val; 4]>,
    keywords: Vec<Keyword>,
}

impl Invocation {
    #[inline]
    fn new(
        heap: &Heap,
        callee: Val,
        first: Option<Val>,
        arguments: &[Val],
        keywords: &[Keyword],
    ) -> Result<Self> {
        let count = (arguments.len() + keywords.len()) as u64;
        heap.meter.charge(count / 2)?;
        if count > 3 {
            heap.meter.reserve(count * Keyword::BYTES)?;
        }
        let mut all = SmallVec::with_capacity(arguments.len() + usize::from(first.is_some()));
        all.extend(first);
        all.extend_from_slice(arguments);
        Ok(Invocation { callee, arguments: all, keywords: keywords.to_vec() })
    }
}

impl Task for Invocation {
    fn resume(&mut self, _: &mut Heap, _: Reply) -> Result<Want<'_>> {
        Ok(Want::FinishWithCall(self.callee, &self.arguments, &self.keywords))
    }

    fn trace(&self, marker: &mut Marker) {
        marker.mark(self.callee);
        marker.mark_all(&self.arguments);
        self.keywords.iter().for_each(|&(name, value)| marker.mark_all(&[Val::Str(name), value]));
    }

    fn bytes(&self) -> u64 {
        (self.arguments.len() + self.keywords.len()) as u64 * Keyword::BYTES
    }
}

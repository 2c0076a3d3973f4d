//! Calling back into the program: functions, special methods and descriptors.

use smallvec::SmallVec;

use crate::fault::{Fault, Result};
use crate::heap::{Class, Heap, Keyword, Marker, Member, Owner, Reply, Role, Step, Task, Val, Want, classes};
use crate::lang::Special;
use crate::profile::HAS_PROGRAMS;

/// Natives and iterators that run inside one another before the rest is handed to the VM.
pub(crate) const MAX_SHORTCUTS: u32 = 6;
/// Finding a special method or a field, and calling it through the registry.
const INDIRECT_CALL_FUEL: u64 = 6;

#[inline]
pub(crate) fn call(heap: &mut Heap, callee: Val, arguments: &[Val]) -> Result<Step> {
    call_with(heap, callee, arguments, &[])
}

#[inline]
pub(crate) fn call_with(
    heap: &mut Heap,
    callee: Val,
    arguments: &[Val],
    keywords: &[Keyword],
) -> Result<Step> {
    (heap.registry.call)(heap, callee, arguments, keywords)
}

/// Calls and waits. Keep it for leaf callbacks: such calls nest only to a small, fixed depth.
pub(crate) fn call_now(heap: &mut Heap, callee: Val, arguments: &[Val]) -> Result<Val> {
    let step = call(heap, callee, arguments)?;
    settle(heap, step)
}

/// Waits for a step's value. Every object that exists now stays until the caller has returned to its VM.
#[inline]
pub(crate) fn settle(heap: &mut Heap, step: Step) -> Result<Val> {
    if let Step::Value(value) = step {
        return Ok(value);
    }
    match (heap.registry.reenter)(heap, step)? {
        Reply::Value(value) => Ok(value),
        Reply::Exhausted(returned) => Err(heap.stop_iteration(returned)),
        Reply::Start => Ok(Val::None),
    }
}

/// A special method of a value's class, unbound.
#[inline]
pub(crate) fn special(heap: &mut Heap, value: Val, special: Special) -> Result<Option<Val>> {
    heap.special_of(heap.class_of(value), special)
}

/// Calls a special method, if the value has it.
pub(crate) fn call_special(
    heap: &mut Heap,
    value: Val,
    which: Special,
    arguments: &[Val],
) -> Result<Option<Step>> {
    special(heap, value, which)?.map(|method| invoke(heap, method, value, arguments)).transpose()
}

pub(crate) fn is_callable(heap: &mut Heap, value: Val) -> Result<bool> {
    Ok(match value {
        Val::Function(_) | Val::Bound(_) | Val::NativeClass(_) | Val::Class(_) => true,
        Val::Native(member) => !matches!(member.role, Role::Field | Role::Constant),
        _ => value.has_protocol() && special(heap, value, Special::Call)?.is_some(),
    })
}

/// Checks what `__init__` returned.
pub(crate) fn check_initializer(heap: &Heap, returned: Val) -> Result<()> {
    match returned {
        Val::None => Ok(()),
        _ => Err(Fault::type_error(format!(
            "__init__() should return None, not '{}'",
            heap.type_name(returned)
        ))),
    }
}

/// What carries out an operation for a value.
#[derive(Clone, Copy)]
pub(super) enum Handler {
    /// The operation's own code, on this core value.
    Inline(Val),
    Method(Val),
    Missing,
}

#[inline]
pub(super) fn handler(heap: &mut Heap, value: Val, which: Special) -> Result<Handler> {
    if !value.has_protocol() {
        return Ok(Handler::Inline(value));
    }
    Ok(match special(heap, value, which)? {
        // `__str__ = int.__repr__` forwards to another operation than this one.
        Some(method @ Val::Native(Member { role: Role::Forward(own), owner, .. })) if *own == which => {
            match (heap.plain(value), *owner) {
                (Val::Bytes(_), Owner::Class(owner)) if heap.hides_bytes_from(value, owner) => {
                    Handler::Method(method)
                }
                (plain, _) if plain.has_protocol() => Handler::Method(method),
                (plain, _) => Handler::Inline(plain),
            }
        }
        Some(method) => Handler::Method(method),
        None => Handler::Missing,
    })
}

/// Whether this is what `object` has, for a class that says nothing.
pub(crate) fn is_default(method: Val) -> bool {
    matches!(method, Val::Native(member) if matches!(member.owner, Owner::Class(class) if class.is(&classes::OBJECT)))
}

/// Calls what `receiver`'s class holds.
pub(crate) fn invoke(heap: &mut Heap, method: Val, receiver: Val, arguments: &[Val]) -> Result<Step> {
    heap.meter.charge(INDIRECT_CALL_FUEL)?;
    match (takes_receiver(method), arguments) {
        (true, []) => call(heap, method, &[receiver]),
        (true, &[argument]) => call(heap, method, &[receiver, argument]),
        (true, _) => {
            let all: SmallVec<[Val; 4]> = [receiver].iter().chain(arguments).copied().collect();
            call(heap, method, &all)
        }
        (false, _) => {
            let bound = bind(heap, method, Some(receiver), heap.class_of(receiver))?;
            let bound = settle(heap, bound)?;
            call(heap, bound, arguments)
        }
    }
}

/// Whether reading this from an instance would give a bound method.
#[inline]
pub(crate) fn takes_receiver(found: Val) -> bool {
    match found {
        Val::Native(member) => matches!(member.role, Role::Method | Role::Forward(_)),
        _ => matches!(found, Val::Function(_)),
    }
}

/// What something found in a class means, when it is read from `instance` or else from `class`.
pub(crate) fn bind(heap: &mut Heap, found: Val, instance: Option<Val>, class: Class) -> Result<Step> {
    match (found, instance) {
        (_, Some(instance)) if takes_receiver(found) => heap.bind(found, instance).map(Step::Value),
        (Val::Native(member), _) => match (member.role, instance) {
            (Role::ClassMethod, _) => heap.bind(found, class.value()).map(Step::Value),
            (Role::Field, Some(instance)) => {
                heap.meter.charge(INDIRECT_CALL_FUEL)?;
                call(heap, found, &[instance])
            }
            (Role::Constant, _) => call(heap, found, &[]),
            (Role::Class(class), _) => Ok(Val::NativeClass(class).into()),
            (
                Role::Function
                | Role::Method
                | Role::Constructor
                | Role::Field
                | Role::Setter
                | Role::Forward(_),
                _,
            ) => Ok(found.into()),
        },
        _ if found.has_protocol()
            && let Some(get) = special(heap, found, Special::Get)?
            && takes_receiver(get) =>
        {
            call(heap, get, &[found, instance.unwrap_or(Val::None), class.value()])
        }
        _ => Ok(found.into()),
    }
}

pub(super) fn is_sequence(value: Val) -> bool {
    matches!(value, Val::Str(_) | Val::Bytes(_) | Val::List(_) | Val::Tuple(_))
}

/// Offers a binary operation to its operands' special methods in turn, until one does not say `NotImplemented`.
/// `give_up` must capture no value.
pub(super) fn negotiate(
    heap: &mut Heap,
    [left, right]: [Val; 2],
    [in_place, plain, reflected]: [Option<Special>; 3],
    give_up: impl Fn(&mut Heap, Val, Val) -> Result<Val> + Copy + Send + 'static,
) -> Result<Step> {
    if !HAS_PROGRAMS {
        return give_up(heap, left, right).map(Step::Value);
    }
    let (own, other) = (heap.class_of(left), heap.class_of(right));
    let mut offers = [(in_place, false), (plain, false), (reflected, true)];
    if let Some(reflected) = reflected {
        let is_comparison = matches!(
            reflected,
            Special::Eq | Special::Ne | Special::Lt | Special::Le | Special::Gt | Special::Ge
        );
        let is_core = |method: Option<Val>| method.is_none_or(Val::is_forward);
        if let Some(plain @ (Special::Add | Special::Mul)) = plain
            && is_sequence(heap.plain(left))
            && is_core(heap.special_of(own, plain)?)
            && !is_core(heap.special_of(other, reflected)?)
        {
            // Joining and repeating come last, after whatever arithmetic the other operand has.
            let has_own_update = !is_core(in_place.map_or(Ok(None), |which| heap.special_of(own, which))?);
            offers[usize::from(has_own_update)..].rotate_right(1);
        } else if own == other {
            offers[2].0 = is_comparison.then_some(reflected);
        } else if heap.is_subclass(other, own) {
            // A subclass goes first, so that it can override its base from either side.
            let [inherited, overriding] =
                [heap.special_of(own, reflected)?, heap.special_of(other, reflected)?];
            if is_comparison || !inherited.unwrap_or_default().is_identical(overriding.unwrap_or_default()) {
                offers.swap(1, 2);
            }
        }
    }
    Negotiation { operands: [left, right], offers, waiting: None, give_up }.proceed(heap)
}

struct Negotiation<F> {
    operands: [Val; 2],
    /// The methods not yet tried, and whether each is the right operand's.
    offers: [(Option<Special>, bool); 3],
    waiting: Option<Step>,
    give_up: F,
}

impl<F: Fn(&mut Heap, Val, Val) -> Result<Val> + Copy + Send + 'static> Negotiation<F> {
    fn proceed(mut self, heap: &mut Heap) -> Result<Step> {
        let [left, right] = self.operands;
        for index in 0..self.offers.len() {
            let (Some(which), is_reflected) = std::mem::take(&mut self.offers[index]) else { continue };
            let (receiver, other) = if is_reflected { (right, left) } else { (left, right) };
            heap.meter.charge(8)?;
            match special(heap, receiver, which)? {
                Some(method) if which == Special::Ne || !is_default(method) => {
                    match invoke(heap, method, receiver, &[other])? {
                        Step::Value(Val::NotImplemented) => {}
                        answer @ Step::Value(_) => return Ok(answer),
                        pending => return Ok(Step::task(Negotiation { waiting: Some(pending), ..self })),
                    }
                }
                _ => {}
            }
        }
        (self.give_up)(heap, left, right).map(Step::Value)
    }
}

impl<F: Fn(&mut Heap, Val, Val) -> Result<Val> + Copy + Send + 'static> Task for Negotiation<F> {
    fn resume(&mut self, heap: &mut Heap, reply: Reply) -> Result<Want<'_>> {
        Ok(match (self.waiting.take(), reply) {
            (Some(pending), _) => Want::Await(pending),
            (None, Reply::Value(Val::NotImplemented)) => {
                Want::Finish(Negotiation { waiting: None, ..*self }.proceed(heap)?)
            }
            (None, _) => Want::Finish(reply.into_step()),
        })
    }

    fn trace(&self, marker: &mut Marker) {
        marker.mark_all(&self.operands);
        self.waiting.iter().for_each(|pending| pending.trace(marker));
    }
}

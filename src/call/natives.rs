//! Running a native: finding its receiver, matching its signature, and gathering what it declares.

use super::Invocation;
use super::arguments::{self, Values};
use crate::fault::{Fault, Result};
use crate::heap::{
    Args, Class, Coercion, Heap, Keyword, Marker, Member, NativeClass, Owner, Reply, Role, Step, Task, Val,
    Want, classes,
};
use crate::ops;

/// Calls a native as its class or module holds it, so a method's receiver is the first argument.
#[inline]
pub(crate) fn call_member(
    heap: &mut Heap,
    member: &'static Member,
    arguments: &[Val],
    keywords: &[Keyword],
) -> Result<Step> {
    match (member.role, member.owner, arguments) {
        (Role::Function | Role::Constant, ..) | (_, Owner::Module(_), _) => {
            run(heap, member, [Val::None; 2], arguments, keywords)
        }
        (Role::Constructor, ..) => super::construct::call_new(heap, member, arguments, keywords),
        (_, _, [receiver, arguments @ ..]) => call_method(heap, member, *receiver, arguments, keywords),
        (_, _, []) => {
            Err(Fault::type_error(format!("unbound method {}() needs an argument", member.qualified_name())))
        }
    }
}

#[inline]
pub(crate) fn call_method(
    heap: &mut Heap,
    member: &'static Member,
    receiver: Val,
    arguments: &[Val],
    keywords: &[Keyword],
) -> Result<Step> {
    let this = match member.owner {
        Owner::Class(owner) if !matches!(heap.class_of(receiver), Class::Native(class) if class.is(owner)) => {
            find_this(heap, member, owner, receiver)?
        }
        _ => receiver,
    };
    run(heap, member, [this, receiver], arguments, keywords)
}

/// The value of class `owner` that the receiver is, or wraps.
fn find_this(heap: &Heap, member: &Member, owner: &'static NativeClass, receiver: Val) -> Result<Val> {
    if owner.is(&classes::OBJECT) || matches!(member.role, Role::ClassMethod) {
        return Ok(receiver);
    }
    // A core class has its members from the registry, and its values are never instances.
    let (mut this, is_core) = (receiver, owner.tables.is_empty());
    while let Val::Instance(id) = this
        && (is_core || matches!(heap[id].class, Class::Defined(_)))
    {
        this = heap[id].base;
    }
    let is_hidden = matches!(this, Val::Bytes(_)) && heap.hides_bytes_from(receiver, owner);
    // All exceptions have one layout, so a class may have several as bases, though it wraps only the first.
    let whole = if let Val::Exception(_) = this { receiver } else { this };
    if !this.is_unbound() && !is_hidden && heap.is_instance(whole, owner) {
        return Ok(this);
    }
    let (name, owner, given) = (member.name, owner.name, heap.type_name(receiver));
    Err(Fault::type_error(format!(
        "descriptor '{name}' for '{owner}' objects doesn't apply to a '{given}' object"
    )))
}

#[inline(always)]
pub(super) fn run(
    heap: &mut Heap,
    member: &'static Member,
    [this, receiver]: [Val; 2],
    arguments: &[Val],
    keywords: &[Keyword],
) -> Result<Step> {
    let (signature, count) = (&member.signature, arguments.len());
    heap.meter.charge(2 + count as u64 / 4)?;
    let (values, rest) = arguments.split_at(count.min(signature.positional.into()));
    let args = Args { member, this, receiver, values, rest, keywords };
    let is_as_given = keywords.is_empty()
        && values.len() >= signature.required.into()
        && (rest.is_empty() || signature.has_rest)
        && heap.admits(member)
        && !(signature.has_coercions && arguments.iter().any(|&argument| may_need_coercion(argument)));
    if is_as_given { (member.function)(heap, &args) } else { prepare(heap, &args, arguments) }
}

#[inline]
fn may_need_coercion(argument: Val) -> bool {
    argument.has_protocol() || matches!(argument, Val::Iterator(_) | Val::Generator(_))
}

#[inline(never)]
fn prepare(heap: &mut Heap, given: &Args, arguments: &[Val]) -> Result<Step> {
    let Args { member, this, receiver, rest, .. } = *given;
    if !heap.admits(member) {
        return Err(member.refusal());
    }
    // As in `''.join(map(str, digits))`, the usual one needs no task if the iterator has its items at hand.
    if let ([iterator @ Val::Object(id)], [], 1) = (arguments, given.keywords, member.signature.named)
        && heap[*id].class.next.is_some()
        && member.signature.positional == 1
        && matches!(member.signature.coercion(0), Coercion::Items)
    {
        return ops::gather(heap, *iterator)?.then(
            heap,
            [Val::Native(member), this, receiver],
            run_with_items,
        );
    }
    let (values, keywords): (Values, _) =
        arguments::bind(heap, member, &member.signature, arguments, given.keywords)?;
    let values = &values[..member.signature.named.into()];
    if !(member.signature.has_coercions
        && values.iter().chain(rest).any(|&argument| may_need_coercion(argument)))
    {
        return (member.function)(heap, &Args { values, keywords: &keywords, ..*given });
    }
    let mut call = Invocation::new(heap, receiver, None, rest, &keywords)?;
    call.arguments.insert_from_slice(0, values);
    let mut preparation = Preparation { member, this, call, next: 0, waiting: None };
    Ok(preparation.proceed(heap)?.unwrap_or_else(|| Step::task(preparation)))
}

fn run_with_items(heap: &mut Heap, held: [Val; 3], items: Val) -> Result<Step> {
    let [Val::Native(member), this, receiver] = held else { return Ok(items.into()) };
    (member.function)(heap, &Args { member, this, receiver, values: &[items], rest: &[], keywords: &[] })
}

/// A native's arguments, being coerced in order. The native itself runs once, when all are ready.
struct Preparation {
    member: &'static Member,
    this: Val,
    /// Its callee is the receiver.
    call: Invocation,
    next: usize,
    waiting: Option<Step>,
}

impl Preparation {
    /// Returns the native's answer, or else leaves a step in `waiting`.
    fn proceed(&mut self, heap: &mut Heap) -> Result<Option<Step>> {
        let (member, signature) = (self.member, &self.member.signature);
        while let Some(&argument) = self.call.arguments.get(self.next) {
            self.call.arguments[self.next] = match signature.coercion(self.next) {
                Coercion::Plain => heap.plain(argument),
                Coercion::Index => ops::to_index(heap, argument)?,
                Coercion::Real => ops::to_real(heap, argument)?,
                // An array's items need none of the program's code, and the native may want its bytes instead.
                Coercion::Items
                    if matches!(argument, Val::Object(_)) && heap.bytes_like(argument).is_some() =>
                {
                    argument
                }
                Coercion::Items if may_need_coercion(argument) && ops::is_iterable(heap, argument)? => {
                    match ops::gather(heap, argument)? {
                        Step::Value(list) => list,
                        pending => {
                            self.waiting = Some(pending);
                            return Ok(None);
                        }
                    }
                }
                Coercion::Items | Coercion::None => argument,
            };
            self.next += 1;
        }
        let (values, rest) = self.call.arguments.split_at(signature.named.into());
        let args = Args {
            member,
            this: self.this,
            receiver: self.call.callee,
            values,
            rest,
            keywords: &self.call.keywords,
        };
        (member.function)(heap, &args).map(Some)
    }
}

impl Task for Preparation {
    fn resume(&mut self, heap: &mut Heap, reply: Reply) -> Result<Want<'_>> {
        if let Reply::Value(list) = reply {
            self.call.arguments[self.next] = list;
            self.next += 1;
            if let Some(answer) = self.proceed(heap)? {
                return Ok(Want::Finish(answer));
            }
        }
        Ok(Want::Await(self.waiting.take().unwrap_or(Step::END)))
    }

    fn trace(&self, marker: &mut Marker) {
        marker.mark(self.this);
        self.call.trace(marker);
        self.waiting.iter().for_each(|pending| pending.trace(marker));
    }

    fn bytes(&self) -> u64 {
        self.call.bytes()
    }
}

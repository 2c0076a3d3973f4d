//! `set`, `frozenset` and their methods.

use super::{Args, Called, Fold, Sink};
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Id, Marker, Seq, Set, Val};
use crate::lang::{Exception, Method};
use crate::ops;
use crate::ops::set::{self as table, Algebra, Operand};

pub(super) fn set(heap: &mut Heap, args: Args) -> Result<Called> {
    construct(heap, args.up_to("set", 0)?, Val::Set)
}

pub(super) fn frozenset(heap: &mut Heap, args: Args) -> Result<Called> {
    match args.up_to("frozenset", 0)? {
        [Some(frozen @ Val::FrozenSet(_))] => Ok(frozen.into()),
        source => construct(heap, source, Val::FrozenSet),
    }
}

fn construct(heap: &mut Heap, [source]: [Option<Val>; 1], wrap: fn(Id<Set>) -> Val) -> Result<Called> {
    let set = heap.add(Set::default())?;
    source.map_or(Ok(wrap(set).into()), |source| extend(heap, set, source, wrap(set)))
}

/// Adds an iterable's items to a set, and answers with `answer`.
pub(crate) fn extend(heap: &mut Heap, set: Id<Set>, iterable: Val, answer: Val) -> Result<Called> {
    if let Val::Iterator(_) | Val::Range(_) | Val::Str(_) = iterable {
        return Fold::over(heap, iterable, Sink::Set { set, answer });
    }
    let other = Operand::of(heap, iterable)?;
    table::update(heap, Algebra::Union, set, other).map(|()| answer.into())
}

/// The arguments of a method, whose name is put together only for an error.
struct Call<'a> {
    class: &'static str,
    method: Method,
    args: Args<'a>,
}

impl<'a> Call<'a> {
    fn name(&self) -> String {
        format!("{}.{}", self.class, self.method.name())
    }

    fn none(&self) -> Result<()> {
        if self.args.positional.is_empty() && self.args.keywords.is_empty() {
            Ok(())
        } else {
            self.args.none(&self.name())
        }
    }

    fn one(&self) -> Result<Val> {
        if let ([only], []) = (self.args.positional, self.args.keywords) {
            Ok(*only)
        } else {
            self.args.one(&self.name())
        }
    }

    fn many(&self) -> Result<&'a [Val]> {
        if self.args.keywords.is_empty() {
            Ok(self.args.positional)
        } else {
            self.args.no_keywords(&self.name())
        }
    }
}

pub(super) fn method(
    heap: &mut Heap,
    method: Method,
    receiver: Val,
    set: Id<Set>,
    args: Args,
) -> Result<Called> {
    let call = Call { class: heap.type_name(receiver), method, args };
    let value = match method {
        Method::Intersection | Method::IntersectionUpdate | Method::Issubset
            if let [other] = *call.many()?
                && !matches!(other, Val::Set(_) | Val::FrozenSet(_)) =>
        {
            let is_frozen = matches!(receiver, Val::FrozenSet(_));
            let common = Common { method, is_frozen, set, found: heap.add(Set::default())? };
            return Fold::over(heap, other, Sink::Common(common));
        }
        Method::DifferenceUpdate if let [other @ Val::Iterator(_)] = *call.many()? => {
            return Fold::over(heap, other, Sink::Discard(set));
        }
        Method::Union => combine(heap, Algebra::Union, receiver, set, call.many()?)?,
        Method::Intersection => combine(heap, Algebra::Intersection, receiver, set, call.many()?)?,
        Method::Difference => combine(heap, Algebra::Difference, receiver, set, call.many()?)?,
        Method::SymmetricDifference => {
            combine(heap, Algebra::SymmetricDifference, receiver, set, &[call.one()?])?
        }
        Method::Copy if matches!(receiver, Val::FrozenSet(_)) => call.none().map(|()| receiver)?,
        Method::Copy => call.none().and_then(|()| combine(heap, Algebra::Union, receiver, set, &[]))?,
        Method::Issubset => {
            let other = Operand::of(heap, call.one()?)?;
            Val::Bool(table::combine(heap, Algebra::Intersection, set, other)?.len() == heap[set].len())
        }
        Method::Issuperset | Method::Isdisjoint => {
            let (wanted, other) = (method == Method::Issuperset, call.one()?);
            if let Val::Iterator(_) = other {
                return Fold::over(heap, other, Sink::Members { set, wanted });
            }
            let (visited, searched) = match Operand::of(heap, other)? {
                Operand::Set(other) if !wanted && heap[other].len() > heap[set].len() => {
                    (Operand::Set(set), other)
                }
                other => (other, set),
            };
            Val::Bool(visited.all(heap, |member| Ok(table::has(heap, &heap[searched], member)? == wanted))?)
        }
        Method::Pop => {
            call.none()?;
            let (members, meter) = heap.edit(set);
            members.pop(meter)?.ok_or_else(|| Fault::raise(Exception::KeyError, "pop from an empty set"))?
        }
        Method::Update if let [only] = *call.many()? => return extend(heap, set, only, Val::None),
        _ => change(heap, set, &call).map(|()| Val::None)?,
    };
    Ok(value.into())
}

fn change(heap: &mut Heap, set: Id<Set>, call: &Call) -> Result<()> {
    match call.method {
        Method::Add => table::add(heap, set, call.one()?)?,
        Method::Clear => call.none().map(|()| heap[set].replace(Set::default()))?,
        Method::Remove | Method::Discard => match table::find(heap, set, call.one()?)? {
            Some(place) => heap[set].remove(place),
            None if call.method == Method::Remove => return Err(heap.key_error(call.one()?)),
            None => {}
        },
        Method::Update => update(heap, Algebra::Union, set, call.many()?)?,
        Method::DifferenceUpdate => update(heap, Algebra::Difference, set, call.many()?)?,
        Method::IntersectionUpdate => {
            if let Val::Set(common) = combine(heap, Algebra::Intersection, Val::Set(set), set, call.many()?)?
            {
                let common = std::mem::take(&mut heap[common]);
                heap[set].replace(common);
            }
        }
        _ => update(heap, Algebra::SymmetricDifference, set, &[call.one()?])?,
    }
    Ok(())
}

fn update(heap: &mut Heap, op: Algebra, set: Id<Set>, others: &[Val]) -> Result<()> {
    // Draining an iterator starts the call again, so that must come before the first change.
    let mut drained = Seq::copied(&heap.meter, others)?;
    for other in drained.iter_mut().filter(|other| matches!(other, Val::Iterator(_))) {
        *other = Val::Tuple(ops::items(heap, *other)?);
    }
    for &other in drained.iter() {
        Operand::of(heap, other).and_then(|other| table::update(heap, op, set, other))?;
    }
    drained.discard(&heap.meter);
    Ok(())
}

/// One step of `set.difference_update(iterator)`. Unlike `set.discard`, it takes no set as a key.
pub(super) fn discard(heap: &mut Heap, set: Id<Set>, key: Val) -> Result<()> {
    table::member(heap, key)?;
    table::find(heap, set, key)?.into_iter().for_each(|place| heap[set].remove(place));
    Ok(())
}

/// Subtracting nothing sheds the deleted places, as every subtraction does at its end.
pub(super) fn finish_discarding(heap: &mut Heap, set: Id<Set>) -> Result<Val> {
    let nothing = Operand::Items(heap.add(Seq::default())?);
    table::update(heap, Algebra::Difference, set, nothing).map(|()| Val::None)
}

/// An intersection with an iterable, which CPython stops reading once every member has been found.
#[derive(Clone, Copy)]
pub(crate) struct Common {
    method: Method,
    is_frozen: bool,
    set: Id<Set>,
    found: Id<Set>,
}

impl Common {
    /// Returns the answer, if this item settles it.
    pub(super) fn consider(self, heap: &mut Heap, item: Val) -> Result<Option<Val>> {
        if !table::has(heap, &heap[self.set], table::member(heap, item)?)? {
            return Ok(None);
        }
        table::add(heap, self.found, item)?;
        Ok((heap[self.found].len() >= heap[self.set].len()).then(|| self.finish(heap)))
    }

    pub(super) fn finish(self, heap: &mut Heap) -> Val {
        match self.method {
            Method::Issubset => Val::Bool(heap[self.found].len() == heap[self.set].len()),
            Method::IntersectionUpdate => {
                let found = std::mem::take(&mut heap[self.found]);
                heap[self.set].replace(found);
                Val::None
            }
            _ if self.is_frozen => Val::FrozenSet(self.found),
            _ => Val::Set(self.found),
        }
    }

    pub(super) fn trace(self, marker: &mut Marker) {
        marker.keep(self.set);
        marker.keep(self.found);
    }
}

/// A new set or frozenset: the receiver combined with each of `others` in turn.
fn combine(heap: &mut Heap, op: Algebra, receiver: Val, set: Id<Set>, others: &[Val]) -> Result<Val> {
    let first = match others.first() {
        Some(&first) => Operand::of(heap, first).and_then(|first| table::combine(heap, op, set, first))?,
        None => table::collect(heap, Operand::Set(set))?,
    };
    let result = heap.add(first)?;
    for &other in others.iter().skip(1).filter(|other| op != Algebra::Union || !other.is_identical(receiver))
    {
        update(heap, op, result, &[other])?;
    }
    Ok(if matches!(receiver, Val::FrozenSet(_)) { Val::FrozenSet(result) } else { Val::Set(result) })
}

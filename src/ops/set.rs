//! Set algebra. Each operation visits members in the order that CPython's does, since that shapes the table.

use super::compare::same;
use super::consume::{Consumer, consume, items};
use super::dict::{self, hashed};
use super::hash::{hashed_at_a_glance, is_unhashable};
use super::probe;
use crate::fault::Result;
use crate::heap::{Dict, Hashed, Heap, Id, Marker, Probe, Seq, Set, Step, Val};
use crate::lang::BinaryOp;
use crate::profile::HAS_PROGRAMS;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Algebra {
    Union,
    Intersection,
    Difference,
    SymmetricDifference,
}

impl Algebra {
    pub(super) fn of(op: BinaryOp) -> Option<Self> {
        match op {
            BinaryOp::Sub => Some(Algebra::Difference),
            _ if !HAS_PROGRAMS => None,
            BinaryOp::BitOr => Some(Algebra::Union),
            BinaryOp::BitAnd => Some(Algebra::Intersection),
            BinaryOp::BitXor => Some(Algebra::SymmetricDifference),
            _ => None,
        }
    }
}

/// The iterable on the other side of an operation.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Source {
    Set(Id<Set>),
    Dict(Id<Dict>),
    Items(Id<Seq>),
}

impl Source {
    pub fn of(heap: &mut Heap, iterable: Val) -> Result<Self> {
        Ok(match (heap.plain(iterable).as_set(), iterable) {
            (Some(id), _) => Source::Set(id),
            (None, Val::Dict(id)) => Source::Dict(id),
            (None, _) => Source::Items(items(heap, iterable)?),
        })
    }

    /// Whether `test` holds for every item, stopping at the first for which it does not.
    pub fn all(
        self,
        heap: &mut Heap,
        test: &mut dyn FnMut(&mut Heap, Hashed) -> Result<bool>,
    ) -> Result<bool> {
        let mut position = 0;
        loop {
            let next = match self {
                Source::Set(id) => heap[id].next_member(&heap.meter, &mut position)?,
                Source::Dict(id) => heap[id]
                    .next_entry(&heap.meter, &mut position)?
                    .map(|entry| Hashed { hash: entry.hash, key: entry.key }),
                Source::Items(id) => {
                    position += 1;
                    heap[id].get(position - 1).copied().map(|key| hashed(heap, key)).transpose()?
                }
            };
            heap.meter.charge(2)?;
            match next {
                Some(member) if test(heap, member)? => {}
                _ => return Ok(next.is_none()),
            }
        }
    }

    fn each(self, heap: &mut Heap, visit: impl Fn(&mut Heap, Hashed) -> Result<()>) -> Result<()> {
        self.all(heap, &mut |heap, member| visit(heap, member).map(|()| true)).map(drop)
    }
}

#[inline]
fn locate(heap: &mut Heap, set: Id<Set>, member: Hashed) -> Result<Probe> {
    probe::in_set(heap, set, member, same)
}

#[inline]
pub(crate) fn has(heap: &mut Heap, set: Id<Set>, member: Hashed) -> Result<bool> {
    Ok(matches!(locate(heap, set, member)?, Probe::Found(_)))
}

pub(crate) fn put(heap: &mut Heap, set: Id<Set>, member: Hashed) -> Result<()> {
    put_inline(heap, set, member)
}

/// Passing a fresh member to a call stalls the processor.
#[inline(always)]
fn put_inline(heap: &mut Heap, set: Id<Set>, member: Hashed) -> Result<()> {
    let Probe::Vacant(place) = probe::in_set(heap, set, member, same)? else { return Ok(()) };
    let (set, meter) = heap.edit(set);
    set.occupy(meter, place, member)
}

pub(crate) fn take_out(heap: &mut Heap, set: Id<Set>, member: Hashed) -> Result<()> {
    if let Probe::Found(place) = locate(heap, set, member)? {
        heap[set].remove(place);
    }
    Ok(())
}

/// The place of a key. A set can be looked for, as if it were frozen.
#[inline]
pub(crate) fn find(heap: &mut Heap, set: Id<Set>, key: Val) -> Result<Option<usize>> {
    let wanted = match key {
        Val::Set(id) => Hashed { hash: heap[id].hash_members(&heap.meter)?, key },
        Val::Instance(_)
            if let Val::Set(id) = heap.plain(key)
                && is_unhashable(heap, key)? =>
        {
            Hashed { hash: heap[id].hash_members(&heap.meter)?, key: Val::Set(id) }
        }
        _ => hashed(heap, key)?,
    };
    Ok(if let Probe::Found(place) = locate(heap, set, wanted)? { Some(place) } else { None })
}

#[inline]
pub(crate) fn add(heap: &mut Heap, set: Id<Set>, key: Val) -> Result<()> {
    hashed(heap, key).and_then(|member| put(heap, set, member))
}

/// For a shortcut: adds a key, unless that could run code.
#[inline(always)]
pub(crate) fn add_at_a_glance(heap: &mut Heap, set: Id<Set>, key: Val) -> Option<()> {
    let member = hashed_at_a_glance(heap, key)?;
    let Probe::Vacant(place) = probe::in_set(heap, set, member, probe::give_up).ok()? else {
        return Some(());
    };
    let (set, meter) = heap.edit(set);
    set.occupy(meter, place, member).ok()
}

/// `set(source)`.
pub(crate) fn collect(heap: &mut Heap, source: Source) -> Result<Id<Set>> {
    let set = heap.add(Set::default())?;
    merge(heap, set, source).map(|()| set)
}

/// A set or a frozenset, whichever `model` is.
pub(crate) fn like(model: Val, set: Id<Set>) -> Val {
    if matches!(model, Val::FrozenSet(_)) { Val::FrozenSet(set) } else { Val::Set(set) }
}

/// `set op other`, as a new table.
pub(crate) fn combine(heap: &mut Heap, op: Algebra, set: Id<Set>, other: Source) -> Result<Id<Set>> {
    let own = Source::Set(set);
    match (op, other) {
        (Algebra::Union | Algebra::Intersection, _) if other == own => collect(heap, own),
        (Algebra::Union, _) => collect(heap, own).and_then(|union| merge(heap, union, other).map(|()| union)),
        (Algebra::Intersection, Source::Set(id)) if heap[id].len() > heap[set].len() => {
            select(heap, own, |heap, member| has(heap, id, member))
        }
        (Algebra::Intersection, _) => select(heap, other, |heap, member| has(heap, set, member)),
        (Algebra::Difference, Source::Set(id)) if heap[set].len() / 4 <= heap[id].len() => {
            select(heap, own, |heap, member| Ok(!has(heap, id, member)?))
        }
        (Algebra::Difference, Source::Dict(id)) if heap[set].len() / 4 <= heap[id].len() => {
            select(heap, own, |heap, member| Ok(dict::find(heap, id, member)?.is_none()))
        }
        (Algebra::Difference, _) => {
            collect(heap, own).and_then(|rest| subtract(heap, rest, other).map(|()| rest))
        }
        (Algebra::SymmetricDifference, _) => {
            collect(heap, other).and_then(|odd| toggle(heap, odd, own).map(|()| odd))
        }
    }
}

/// `set op= other`.
pub(crate) fn update(heap: &mut Heap, op: Algebra, set: Id<Set>, other: Source) -> Result<()> {
    match (op, other == Source::Set(set)) {
        (Algebra::Union, true) => {}
        (Algebra::Difference | Algebra::SymmetricDifference, true) => heap[set].replace(Set::default()),
        (Algebra::Union, false) => merge(heap, set, other)?,
        (Algebra::Difference, false) => subtract(heap, set, other)?,
        (Algebra::SymmetricDifference, false) => toggle(heap, set, other)?,
        (Algebra::Intersection, _) => combine(heap, op, set, other).map(|common| adopt(heap, set, common))?,
    }
    Ok(())
}

/// Gives a set the members of a new one.
pub(crate) fn adopt(heap: &mut Heap, set: Id<Set>, fresh: Id<Set>) {
    let members = std::mem::take(&mut heap[fresh]);
    heap[set].replace(members);
}

/// Adds an iterable's items to a set, and answers with `answer`.
pub(crate) fn extend(heap: &mut Heap, set: Id<Set>, iterable: Val, answer: Val) -> Result<Step> {
    if heap.plain(iterable).as_set().is_none()
        && !matches!(iterable, Val::Dict(_) | Val::List(_) | Val::Tuple(_))
    {
        return consume(heap, iterable, Addition { set, answer });
    }
    let other = Source::of(heap, iterable)?;
    update(heap, Algebra::Union, set, other).map(|()| answer.into())
}

struct Addition {
    set: Id<Set>,
    answer: Val,
}

impl Consumer for Addition {
    fn take(&mut self, heap: &mut Heap, item: Val) -> Result<Option<Val>> {
        add(heap, self.set, item).map(|()| None)
    }

    fn finish(&mut self, _: &mut Heap) -> Result<Step> {
        Ok(self.answer.into())
    }

    fn trace(&self, marker: &mut Marker) {
        marker.mark_all(&[Val::Set(self.set), self.answer]);
    }
}

fn select(
    heap: &mut Heap,
    source: Source,
    wanted: impl Fn(&mut Heap, Hashed) -> Result<bool>,
) -> Result<Id<Set>> {
    let chosen = heap.add(Set::default())?;
    source
        .each(heap, |heap, member| if wanted(heap, member)? { put(heap, chosen, member) } else { Ok(()) })?;
    Ok(chosen)
}

fn merge(heap: &mut Heap, set: Id<Set>, other: Source) -> Result<()> {
    let count = match other {
        Source::Set(id) if heap[id].len() == 0 => return Ok(()),
        Source::Set(id) => Some(heap[id].len()),
        Source::Dict(id) => Some(heap[id].len()),
        Source::Items(_) => None,
    };
    let (table, meter) = heap.edit(set);
    count.map(|count| table.expect(meter, count)).transpose()?;
    // Growing forgets the removed places, so a set that was emptied may be unused only now.
    if let (Source::Set(id), true) = (other, table.is_unused()) {
        let mut table = std::mem::take(table);
        let filled = table.fill_from(&heap.meter, &heap[id]);
        heap[set] = table;
        return filled;
    }
    let Source::Items(items) = other else { return other.each(heap, |heap, member| put(heap, set, member)) };
    // Hashing an item may change the list.
    let mut index = 0;
    while let Some(&key) = heap[items].get(index) {
        heap.meter.charge(1)?;
        let member = hashed(heap, key)?;
        put_inline(heap, set, member)?;
        index += 1;
    }
    Ok(())
}

fn subtract(heap: &mut Heap, set: Id<Set>, other: Source) -> Result<()> {
    match other {
        Source::Set(id) if heap[id].len() / 8 > heap[set].len() => {
            Source::Set(set).each(heap, |heap, member| {
                if has(heap, id, member)? { take_out(heap, set, member) } else { Ok(()) }
            })?
        }
        _ => other.each(heap, |heap, member| take_out(heap, set, member))?,
    }
    let (set, meter) = heap.edit(set);
    set.tidy(meter)
}

fn toggle(heap: &mut Heap, set: Id<Set>, other: Source) -> Result<()> {
    let distinct = if let Source::Items(_) = other { Source::Set(collect(heap, other)?) } else { other };
    distinct.each(heap, |heap, member| {
        let probe = locate(heap, set, member)?;
        let (set, meter) = heap.edit(set);
        match probe {
            Probe::Found(place) => set.remove(place),
            Probe::Vacant(place) => set.occupy(meter, place, member)?,
        }
        Ok(())
    })
}

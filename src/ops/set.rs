//! Set algebra. Each operation visits members in the order that CPython's does, since that shapes the table.

use super::hash::{hash, hash_members};
use super::{dict, items, same};
use crate::buffer::{Buffer, weighs};
use crate::fault::Result;
use crate::heap::{Dict, Heap, Id, Member, Probe, Seq, Set, Val};
use crate::lang::BinaryOp;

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
            BinaryOp::BitOr => Some(Algebra::Union),
            BinaryOp::BitAnd => Some(Algebra::Intersection),
            BinaryOp::Sub => Some(Algebra::Difference),
            BinaryOp::BitXor => Some(Algebra::SymmetricDifference),
            _ => None,
        }
    }
}

/// The iterable on the other side of an operation.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Operand {
    Set(Id<Set>),
    Dict(Id<Dict>),
    Items(Id<Seq>),
}

impl Operand {
    pub fn of(heap: &mut Heap, iterable: Val) -> Result<Self> {
        Ok(match iterable {
            Val::Set(id) | Val::FrozenSet(id) => Operand::Set(id),
            Val::Dict(id) => Operand::Dict(id),
            _ => Operand::Items(items(heap, iterable)?),
        })
    }

    /// Whether `test` holds for every item, stopping at the first for which it does not.
    pub fn all(self, heap: &Heap, mut test: impl FnMut(Member) -> Result<bool>) -> Result<bool> {
        let mut position = 0;
        loop {
            let next = match self {
                Operand::Set(id) => heap[id].next_member(&heap.meter, &mut position)?,
                Operand::Dict(id) => heap[id]
                    .next_entry(&heap.meter, &mut position)?
                    .map(|entry| Member { hash: entry.hash, key: entry.key }),
                Operand::Items(id) => {
                    position += 1;
                    heap[id].get(position - 1).map(|&key| member(heap, key)).transpose()?
                }
            };
            heap.meter.charge(2)?;
            match next {
                Some(member) if test(member)? => {}
                _ => return Ok(next.is_none()),
            }
        }
    }

    fn each(self, heap: &Heap, mut visit: impl FnMut(Member) -> Result<()>) -> Result<()> {
        self.all(heap, |member| visit(member).map(|()| true)).map(drop)
    }
}

#[inline]
pub(crate) fn member(heap: &Heap, key: Val) -> Result<Member> {
    Ok(Member { hash: hash(heap, key)?, key })
}

#[inline]
fn probe(heap: &Heap, set: &Set, member: Member) -> Result<Probe> {
    set.probe(&heap.meter, member.hash, |candidate| same(heap, candidate, member.key))
}

#[inline]
pub(crate) fn has(heap: &Heap, set: &Set, member: Member) -> Result<bool> {
    Ok(matches!(probe(heap, set, member)?, Probe::Found(_)))
}

fn put(heap: &Heap, set: &mut Set, member: Member) -> Result<()> {
    match probe(heap, set, member)? {
        Probe::Found(_) => Ok(()),
        Probe::Vacant(place) => set.occupy(&heap.meter, place, member),
    }
}

/// The place of a key. A set can be looked for, as if it were frozen.
#[inline]
pub(crate) fn find(heap: &Heap, set: Id<Set>, key: Val) -> Result<Option<usize>> {
    let hash = if let Val::Set(id) = key { hash_members(&heap.meter, &heap[id])? } else { hash(heap, key)? };
    Ok(match probe(heap, &heap[set], Member { hash, key })? {
        Probe::Found(place) => Some(place),
        Probe::Vacant(_) => None,
    })
}

#[inline]
pub(crate) fn add(heap: &mut Heap, set: Id<Set>, key: Val) -> Result<()> {
    let member = member(heap, key)?;
    let Probe::Vacant(place) = probe(heap, &heap[set], member)? else { return Ok(()) };
    let (set, meter) = heap.edit(set);
    set.occupy(meter, place, member)
}

pub(super) fn is_subset(heap: &Heap, small: &Set, large: &Set) -> Result<bool> {
    let mut position = 0;
    while let Some(member) = small.next_member(&heap.meter, &mut position)? {
        if !has(heap, large, member)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// `set(source)`.
pub(crate) fn collect(heap: &Heap, source: Operand) -> Result<Set> {
    let mut set = Set::default();
    extend(heap, &mut set, source).map(|()| set)
}

/// A set or a frozenset, whichever `model` is.
pub(crate) fn new_like(heap: &mut Heap, model: Val, set: Set) -> Result<Val> {
    heap.add(set).map(if matches!(model, Val::FrozenSet(_)) { Val::FrozenSet } else { Val::Set })
}

/// `set op other`, as a new table.
pub(crate) fn combine(heap: &Heap, op: Algebra, set: Id<Set>, other: Operand) -> Result<Set> {
    let own = Operand::Set(set);
    match op {
        Algebra::Union | Algebra::Intersection if other == own => collect(heap, own),
        Algebra::Union => {
            collect(heap, own).and_then(|mut union| extend(heap, &mut union, other).map(|()| union))
        }
        Algebra::Intersection => match other {
            Operand::Set(id) if heap[id].len() > heap[set].len() => {
                select(heap, own, |member| has(heap, &heap[id], member))
            }
            _ => select(heap, other, |member| has(heap, &heap[set], member)),
        },
        Algebra::Difference => {
            match other {
                Operand::Set(id) if heap[set].len() / 4 <= heap[id].len() => {
                    select(heap, own, |member| Ok(!has(heap, &heap[id], member)?))
                }
                Operand::Dict(id) if heap[set].len() / 4 <= heap[id].len() => select(heap, own, |member| {
                    Ok(dict::find(heap, &heap[id], member.hash, member.key)?.is_none())
                }),
                _ => collect(heap, own).and_then(|mut rest| subtract(heap, &mut rest, other).map(|()| rest)),
            }
        }
        Algebra::SymmetricDifference => {
            collect(heap, other).and_then(|mut odd| toggle(heap, &mut odd, own).map(|()| odd))
        }
    }
}

/// `set op= other`.
pub(crate) fn update(heap: &mut Heap, op: Algebra, set: Id<Set>, other: Operand) -> Result<()> {
    let is_itself = other == Operand::Set(set);
    let replacement = match op {
        Algebra::Union if is_itself => return Ok(()),
        Algebra::Difference | Algebra::SymmetricDifference if is_itself => Set::default(),
        Algebra::Intersection => combine(heap, op, set, other)?,
        Algebra::SymmetricDifference
            if let Operand::Set(other) = other
                && heap[set].has_room_for(heap[other].len()) =>
        {
            return toggle_in_place(heap, set, other);
        }
        // Toggling is not harmless to repeat, so it works on a copy if the table may have to grow halfway.
        Algebra::SymmetricDifference => {
            let mut toggled = heap[set].duplicate(&heap.meter)?;
            toggle(heap, &mut toggled, other).map(|()| toggled)?
        }
        Algebra::Union | Algebra::Difference => {
            // No key can refer to a mutable set, so nothing misses this one while it is out of the heap.
            let mut table = std::mem::take(&mut heap[set]);
            let done = if op == Algebra::Union {
                extend(heap, &mut table, other)
            } else {
                subtract(heap, &mut table, other)
            };
            heap[set] = table;
            return done;
        }
    };
    heap[set].replace(replacement);
    Ok(())
}

fn select(heap: &Heap, source: Operand, wanted: impl Fn(Member) -> Result<bool>) -> Result<Set> {
    let mut chosen = Set::default();
    source.each(heap, |member| if wanted(member)? { put(heap, &mut chosen, member) } else { Ok(()) })?;
    Ok(chosen)
}

fn extend(heap: &Heap, set: &mut Set, other: Operand) -> Result<()> {
    match other {
        Operand::Set(id) if heap[id].len() == 0 => return Ok(()),
        Operand::Set(id) => {
            // Growing forgets the removed places, so a set that was emptied may be unused only afterwards.
            set.expect(&heap.meter, heap[id].len())?;
            if set.is_unused() {
                return set.fill_from(&heap.meter, &heap[id]);
            }
        }
        Operand::Dict(id) => set.expect(&heap.meter, heap[id].len())?,
        Operand::Items(_) => {}
    }
    other.each(heap, |member| put(heap, set, member))
}

fn subtract(heap: &Heap, set: &mut Set, other: Operand) -> Result<()> {
    if let Operand::Set(id) = other
        && heap[id].len() / 8 > set.len()
    {
        let mut position = 0;
        while let Some(member) = set.next_member(&heap.meter, &mut position)? {
            if has(heap, &heap[id], member)? {
                set.remove(position - 1);
            }
        }
    } else {
        other.each(heap, |member| {
            if let Probe::Found(place) = probe(heap, set, member)? {
                set.remove(place);
            }
            Ok(())
        })?;
    }
    set.tidy(&heap.meter)
}

/// A member of the other set, and its place in this one.
#[derive(Clone, Copy)]
struct Match(Member, Option<u32>);

weighs!(Match = 32);

/// Comparing can run out of memory, so all of it comes before the first change.
fn toggle_in_place(heap: &mut Heap, set: Id<Set>, other: Id<Set>) -> Result<()> {
    let mut matches = Buffer::with_capacity(&heap.meter, heap[other].len() as u64)?;
    Operand::Set(other).each(heap, |member| {
        let place = if let Probe::Found(place) = probe(heap, &heap[set], member)? {
            Some(place as u32)
        } else {
            None
        };
        matches.push(&heap.meter, Match(member, place))
    })?;
    let (set, meter) = heap.edit(set);
    for &Match(member, place) in matches.iter() {
        match place {
            Some(place) => set.remove(place as usize),
            None => {
                let (Probe::Vacant(place) | Probe::Found(place)) =
                    set.probe(meter, member.hash, |_| Ok(false))?;
                set.occupy(meter, place, member)?;
            }
        }
    }
    matches.discard(meter);
    Ok(())
}

fn toggle(heap: &Heap, set: &mut Set, other: Operand) -> Result<()> {
    let mut flip = |member| {
        match probe(heap, set, member)? {
            Probe::Found(place) => set.remove(place),
            Probe::Vacant(place) => set.occupy(&heap.meter, place, member)?,
        }
        Ok(())
    };
    match other {
        Operand::Items(_) => collect(heap, other)?.members(&heap.meter)?.try_for_each(&mut flip),
        Operand::Set(_) | Operand::Dict(_) => other.each(heap, flip),
    }
}

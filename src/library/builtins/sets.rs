//! `set`, `frozenset` and their methods.

use super::forward::forwards;
use super::generics::class_getitem;
use crate::fault::{Fault, Result};
use crate::heap::classes::{FROZENSET, SET};
use crate::heap::{Args, Heap, Id, Marker, Set, Step, Table, Val, natives};
use crate::lang::Exception;
use crate::ops::set::{self as table, Algebra, Source};
use crate::ops::{self, Consumer, dict};

pub(super) static BUILTINS: Table = natives![in "";
    class "frozenset" in Calc => &FROZENSET;
    class "set" in Calc => &SET;
];

macro_rules! shared_members {
    ($class:expr) => {
        natives![of $class;
            method "union(*others: items)" in Calc => |heap, args| combine(heap, Algebra::Union, args.this, args.rest);
            method "intersection(*others)" in Calc => |heap, args| intersect(heap, args, Goal::New);
            method "difference(*others: items)" in Calc => |heap, args| combine(heap, Algebra::Difference, args.this, args.rest);
            method "symmetric_difference(other: items, /)" in Calc => |heap, args| combine(heap, Algebra::SymmetricDifference, args.this, args.values);
            method "issubset(other, /)" in Calc => |heap, args| intersect(heap, &Args { rest: args.values, ..*args }, Goal::IsWhole);
            method "issuperset(other, /)" in Calc => |heap, args| test_members(heap, args, true);
            method "isdisjoint(other, /)" in Calc => |heap, args| test_members(heap, args, false);
            method "copy()" in Calc => copy;
            method "__repr__()" in Calc => repr;
            classmethod "__class_getitem__(item, /)" => class_getitem;
        ]
    };
}

pub(super) static SET_MEMBERS: &[Table] = &[
    natives![of &SET;
        method "add(item, /)" in Script => |heap, args| table::add(heap, this(args), args[0]), usually |heap, arguments| match *arguments {
            [Val::Set(set), item] => table::add_at_a_glance(heap, set, item).map(|()| Val::None),
            _ => None,
        };
        method "remove(item, /)" in Script => |heap, args| if discard(heap, args)? { Ok(()) } else { Err(heap.key_error(args[0])) };
        method "discard(item, /)" in Script => |heap, args| discard(heap, args).map(drop);
        method "pop()" in Script => pop;
        method "clear()" in Script => clear;
        method "update(*others)" in Script => |heap, args| match *args.rest {
            [only] => table::extend(heap, this(args), only, Val::None),
            _ => update(heap, Algebra::Union, this(args), args.rest).map(Step::from),
        };
        method "intersection_update(*others)" in Script => |heap, args| intersect(heap, args, Goal::Update);
        method "difference_update(*others)" in Script => |heap, args| match *args.rest {
            [only] if ops::is_iterator(heap, only)? => ops::consume(heap, only, Removal(this(args))),
            _ => update(heap, Algebra::Difference, this(args), args.rest).map(Step::from),
        };
        method "symmetric_difference_update(other: items, /)" in Script => |heap, args| update(heap, Algebra::SymmetricDifference, this(args), args.values);
        constructor "__new__(iterable=, /)" in Calc => |heap, args| construct(heap, args, Val::Set);
        method "__init__(iterable=, /)" => |heap, args| {
            clear(heap, args)?;
            args.get(0).map_or(Ok(().into()), |iterable| table::extend(heap, this(args), iterable, Val::None))
        };
        constant "__hash__" => |_, _| Ok(());
    ],
    shared_members!(&SET),
    forwards![of &SET; Len Contains Iter Eq Ne Lt Le Gt Ge And Or Sub Xor ReflectedAnd ReflectedOr ReflectedSub ReflectedXor InPlaceAnd InPlaceOr InPlaceSub InPlaceXor],
];

pub(super) static FROZENSET_MEMBERS: &[Table] = &[
    natives![of &FROZENSET;
        constructor "__new__(iterable=, /)" in Calc => |heap, args| match args[0] {
            frozen @ Val::FrozenSet(_) => Ok(frozen.into()),
            _ => construct(heap, args, Val::FrozenSet),
        };
    ],
    shared_members!(&FROZENSET),
    forwards![of &FROZENSET; Len Contains Iter Hash Eq Ne Lt Le Gt Ge And Or Sub Xor ReflectedAnd ReflectedOr ReflectedSub ReflectedXor],
];

fn this(args: &Args) -> Id<Set> {
    args.this.as_set().unwrap_or_default()
}

fn construct(heap: &mut Heap, args: &Args, wrap: fn(Id<Set>) -> Val) -> Result<Step> {
    let set = heap.add(Set::default())?;
    args.get(0).map_or(Ok(wrap(set).into()), |source| table::extend(heap, set, source, wrap(set)))
}

fn copy(heap: &mut Heap, args: &Args) -> Result<Val> {
    if let Val::FrozenSet(_) = args.this {
        Ok(args.this)
    } else {
        combine(heap, Algebra::Union, args.this, &[])
    }
}

/// A subclass puts its name round the members.
fn repr(heap: &mut Heap, args: &Args) -> Result<Val> {
    if !args.receiver.has_protocol() {
        return ops::repr(heap, args.this).and_then(|text| heap.new_str(text));
    }
    let name = heap.type_name(args.receiver).to_owned();
    ops::guarded_repr(heap, args.receiver, &format!("{name}(...)"), |heap, out| {
        out.push_str(&heap.meter, &name)?;
        out.push(&heap.meter, '(')?;
        if heap[this(args)].len() > 0 {
            ops::push_repr(heap, out, Val::Set(this(args)))?;
        }
        out.push(&heap.meter, ')')
    })
}

fn clear(heap: &mut Heap, args: &Args) -> Result<()> {
    heap[this(args)].replace(Set::default());
    Ok(())
}

fn discard(heap: &mut Heap, args: &Args) -> Result<bool> {
    Ok(table::find(heap, this(args), args[0])?.map(|place| heap[this(args)].remove(place)).is_some())
}

fn pop(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (members, meter) = heap.edit(this(args));
    members.pop(meter)?.ok_or_else(|| Fault::raise(Exception::KeyError, "pop from an empty set"))
}

fn update(heap: &mut Heap, op: Algebra, set: Id<Set>, others: &[Val]) -> Result<()> {
    others
        .iter()
        .try_for_each(|&other| Source::of(heap, other).and_then(|other| table::update(heap, op, set, other)))
}

/// A new set or frozenset: `own` combined with each of `others` in turn.
fn combine(heap: &mut Heap, op: Algebra, own: Val, others: &[Val]) -> Result<Val> {
    let set = own.as_set().unwrap_or_default();
    let result = match others.first() {
        Some(&first) => Source::of(heap, first).and_then(|first| table::combine(heap, op, set, first))?,
        None => table::collect(heap, Source::Set(set))?,
    };
    for &other in others.iter().skip(1).filter(|other| op != Algebra::Union || !other.is_identical(own)) {
        update(heap, op, result, &[other])?;
    }
    Ok(table::like(own, result))
}

/// `issuperset`, which wants every item to be a member, or `isdisjoint`, which wants none to be.
fn test_members(heap: &mut Heap, args: &Args, wanted: bool) -> Result<Step> {
    let set = this(args);
    let (visited, searched) = match heap.plain(args[0]).as_set() {
        Some(other) if !wanted && heap[other].len() > heap[set].len() => (set, other),
        Some(other) => (other, set),
        None => return ops::consume(heap, args[0], Membership { set, wanted }),
    };
    Source::Set(visited)
        .all(heap, &mut |heap, member| Ok(table::has(heap, searched, member)? == wanted))
        .map(Step::from)
}

struct Membership {
    set: Id<Set>,
    wanted: bool,
}

impl Consumer for Membership {
    fn take(&mut self, heap: &mut Heap, item: Val) -> Result<Option<Val>> {
        let is_present = dict::hashed(heap, item).and_then(|member| table::has(heap, self.set, member))?;
        Ok((is_present != self.wanted).then_some(Val::False))
    }

    fn finish(&mut self, _: &mut Heap) -> Result<Step> {
        Ok(true.into())
    }

    fn trace(&self, marker: &mut Marker) {
        marker.keep(self.set);
    }
}

/// `set.difference_update(iterator)`.
struct Removal(Id<Set>);

impl Consumer for Removal {
    fn take(&mut self, heap: &mut Heap, item: Val) -> Result<Option<Val>> {
        dict::hashed(heap, item).and_then(|member| table::take_out(heap, self.0, member)).map(|()| None)
    }

    fn finish(&mut self, heap: &mut Heap) -> Result<Step> {
        let (set, meter) = heap.edit(self.0);
        set.tidy(meter).map(Step::from)
    }

    fn trace(&self, marker: &mut Marker) {
        marker.keep(self.0);
    }
}

/// What an intersection is for.
#[derive(Clone, Copy)]
enum Goal {
    New,
    Update,
    /// Whether it has every member.
    IsWhole,
}

fn intersect(heap: &mut Heap, args: &Args, goal: Goal) -> Result<Step> {
    let own = args.this;
    match *args.rest {
        [other] if heap.plain(other).as_set().is_none() => {
            let found = heap.add(Set::default())?;
            ops::consume(heap, other, Common { goal, own, found })
        }
        _ => {
            let found = combine(heap, Algebra::Intersection, own, args.rest)?.as_set().unwrap_or_default();
            Ok(Common { goal, own, found }.answer(heap).into())
        }
    }
}

/// An intersection with an iterable, which CPython stops reading once every member has been found.
struct Common {
    goal: Goal,
    own: Val,
    found: Id<Set>,
}

impl Common {
    fn set(&self) -> Id<Set> {
        self.own.as_set().unwrap_or_default()
    }

    fn answer(&self, heap: &mut Heap) -> Val {
        match self.goal {
            Goal::New => table::like(self.own, self.found),
            Goal::IsWhole => Val::bool(heap[self.found].len() == heap[self.set()].len()),
            Goal::Update => {
                table::adopt(heap, self.set(), self.found);
                Val::None
            }
        }
    }
}

impl Consumer for Common {
    fn take(&mut self, heap: &mut Heap, item: Val) -> Result<Option<Val>> {
        let member = dict::hashed(heap, item)?;
        if !table::has(heap, self.set(), member)? {
            return Ok(None);
        }
        table::put(heap, self.found, member)?;
        Ok((heap[self.found].len() >= heap[self.set()].len()).then(|| self.answer(heap)))
    }

    fn finish(&mut self, heap: &mut Heap) -> Result<Step> {
        Ok(self.answer(heap).into())
    }

    fn trace(&self, marker: &mut Marker) {
        marker.mark_all(&[self.own, Val::Set(self.found)]);
    }
}

//! The keys, values and items of a dict. Keys and items work as sets.

use crate::buffer::weighs;
use crate::fault::Result;
use crate::heap::{Args, Dict, Heap, Id, Marker, NativeClass, Object, Part, Set, Step, Val, natives};
use crate::lang::CompareOp;
use crate::ops::set::{self, Algebra, Source};
use crate::ops::{self, Consumer, dict};

macro_rules! view_members {
    ($class:expr) => {
        natives![of $class;
            method "__len__()" in Calc => |heap, args| Ok(Val::count(heap[this(heap, args)?.dict].len()));
            method "__iter__()" in Calc => |heap, args| this(heap, args).and_then(|view| ops::iterate_dict(heap, view.dict, view.part, false));
            method "__reversed__()" in Calc => |heap, args| this(heap, args).and_then(|view| ops::iterate_dict(heap, view.dict, view.part, true));
            method "__repr__()" in Calc => repr;
        ]
    };
}

macro_rules! set_members {
    ($class:expr) => {
        natives![of $class;
            method "isdisjoint(other, /)" in Calc => is_disjoint;
            method "__contains__(item, /)" in Calc => contains;
            constant "__hash__" in Calc => |_, _| Ok(());
            method "__eq__(other, /)" in Calc => |heap, args| compare(heap, args, CompareOp::Eq);
            method "__lt__(other, /)" in Calc => |heap, args| compare(heap, args, CompareOp::Lt);
            method "__le__(other, /)" in Calc => |heap, args| compare(heap, args, CompareOp::LtEq);
            method "__gt__(other, /)" in Calc => |heap, args| compare(heap, args, CompareOp::Gt);
            method "__ge__(other, /)" in Calc => |heap, args| compare(heap, args, CompareOp::GtEq);
            method "__and__(other, /)" in Calc => |heap, args| intersect(heap, args.this, args[0]);
            method "__rand__(other, /)" in Calc => |heap, args| intersect(heap, args.this, args[0]);
            method "__or__(other, /)" in Calc => |heap, args| combine(heap, Algebra::Union, args.this, args[0]);
            method "__ror__(other, /)" in Calc => |heap, args| combine(heap, Algebra::Union, args[0], args.this);
            method "__sub__(other, /)" in Calc => |heap, args| combine(heap, Algebra::Difference, args.this, args[0]);
            method "__rsub__(other, /)" in Calc => |heap, args| combine(heap, Algebra::Difference, args[0], args.this);
            method "__xor__(other, /)" in Calc => |heap, args| combine(heap, Algebra::SymmetricDifference, args.this, args[0]);
            method "__rxor__(other, /)" in Calc => |heap, args| combine(heap, Algebra::SymmetricDifference, args[0], args.this);
        ]
    };
}

pub(in crate::library) static KEYS: NativeClass = NativeClass {
    name: "dict_keys",
    tables: &[view_members!(&KEYS), set_members!(&KEYS)],
    absent: "mapping",
    is_final: true,
    ..NativeClass::PLAIN
};
pub(in crate::library) static ITEMS: NativeClass = NativeClass {
    name: "dict_items",
    tables: &[view_members!(&ITEMS), set_members!(&ITEMS)],
    absent: "mapping",
    is_final: true,
    ..NativeClass::PLAIN
};
pub(in crate::library) static VALUES: NativeClass = NativeClass {
    name: "dict_values",
    tables: &[view_members!(&VALUES)],
    absent: "mapping",
    is_final: true,
    ..NativeClass::PLAIN
};

#[derive(Clone, Copy)]
pub(in crate::library) struct DictView {
    pub dict: Id<Dict>,
    pub part: Part,
}

weighs!(DictView = 16);

impl Object for DictView {
    fn trace(&self, marker: &mut Marker) {
        marker.keep(self.dict);
    }
}

pub(super) fn new(heap: &mut Heap, dict: Id<Dict>, part: Part) -> Result<Val> {
    let class = match part {
        Part::Keys => &KEYS,
        Part::Values => &VALUES,
        Part::Items => &ITEMS,
    };
    heap.new_object(class, DictView { dict, part })
}

fn this(heap: &Heap, args: &Args) -> Result<DictView> {
    Ok(heap[args.object::<DictView>(heap)?])
}

/// A view that works as a set.
fn as_view(heap: &Heap, value: Val) -> Option<DictView> {
    heap.downcast::<DictView>(value).map(|view| heap[view]).filter(|view| view.part != Part::Values)
}

/// The size of a set, or of a view that works as one.
fn set_size(heap: &Heap, value: Val) -> Option<usize> {
    as_view(heap, value)
        .map(|view| heap[view.dict].len())
        .or(heap.plain(value).as_set().map(|set| heap[set].len()))
}

fn repr(heap: &mut Heap, args: &Args) -> Result<Val> {
    ops::guarded_repr(heap, args.this, "...", |heap, out| {
        let items = ops::items(heap, args.this)?;
        out.push_str(&heap.meter, heap.type_name(args.this))?;
        out.push(&heap.meter, '(')?;
        ops::push_repr(heap, out, Val::List(items))?;
        out.push(&heap.meter, ')')
    })
}

fn contains(heap: &mut Heap, args: &Args) -> Result<bool> {
    match (this(heap, args)?, heap.plain(args[0])) {
        (DictView { dict, part: Part::Keys }, _) => Ok(dict::get(heap, dict, args[0])?.is_some()),
        (DictView { dict, .. }, Val::Tuple(pair)) if let [key, value] = heap[pair][..] => {
            dict::get(heap, dict, key)?.map_or(Ok(false), |found| ops::same(heap, found, value))
        }
        _ => Ok(false),
    }
}

fn compare(heap: &mut Heap, args: &Args, op: CompareOp) -> Result<Val> {
    let Some((own, other)) = set_size(heap, args.this).zip(set_size(heap, args[0])) else {
        return Ok(Val::NotImplemented);
    };
    if !op.holds_for(Some(own.cmp(&other))) {
        return Ok(Val::False);
    }
    let (small, large) = if matches!(op, CompareOp::Gt | CompareOp::GtEq) {
        (args[0], args.this)
    } else {
        (args.this, args[0])
    };
    let members = ops::items(heap, small)?;
    for index in 0..heap[members].len() {
        if !ops::contains(heap, large, heap[members][index])? {
            return Ok(Val::False);
        }
    }
    Ok(Val::True)
}

/// A set operator with a view on at least one side, and any iterable on the other.
fn combine(heap: &mut Heap, op: Algebra, left: Val, right: Val) -> Result<Val> {
    let start = match (op, as_view(heap, left), as_view(heap, right)) {
        (Algebra::SymmetricDifference, Some(first), Some(second))
            if [first.part, second.part] == [Part::Items; 2] =>
        {
            return differing_items(heap, first.dict, second.dict);
        }
        (_, Some(DictView { dict, part: Part::Keys }), _) => Source::Dict(dict),
        _ => Source::of(heap, left)?,
    };
    let (result, other) = (set::collect(heap, start)?, Source::of(heap, right)?);
    set::update(heap, op, result, other).map(|()| Val::Set(result))
}

fn intersect(heap: &mut Heap, view: Val, other: Val) -> Result<Val> {
    let (view_len, other_len) = (set_size(heap, view), set_size(heap, other));
    let is_swapped = (matches!(other, Val::Set(_)) && view_len <= other_len)
        || (as_view(heap, other).is_some() && view_len < other_len);
    let (visited, searched) = if is_swapped { (view, other) } else { (other, view) };
    let (candidates, result, mut position) = (ops::items(heap, visited)?, heap.add(Set::default())?, 0);
    while let Some(&candidate) = heap[candidates].get(position) {
        if ops::contains(heap, searched, candidate)? {
            set::add(heap, result, candidate)?;
        }
        position += 1;
    }
    Ok(Val::Set(result))
}

/// `first.items() ^ second.items()`, in which equal items need not be hashable.
fn differing_items(heap: &mut Heap, first: Id<Dict>, second: Id<Dict>) -> Result<Val> {
    let result = heap.add(Set::default())?;
    for (visited, searched) in [(second, first), (first, second)] {
        let mut position = 0;
        while let Some(entry) = heap[visited].next_entry(&heap.meter, &mut position)? {
            let counterpart = dict::get(heap, searched, entry.key)?;
            if !counterpart.map_or(Ok(false), |value| ops::same(heap, value, entry.value))? {
                let item = heap.tuple_of(&[entry.key, entry.value])?;
                set::add(heap, result, item)?;
            }
        }
    }
    Ok(Val::Set(result))
}

fn is_disjoint(heap: &mut Heap, args: &Args) -> Result<Step> {
    let (walked, searched) = if set_size(heap, args[0]) > set_size(heap, args.this) {
        (args.this, args[0])
    } else {
        (args[0], args.this)
    };
    ops::consume(heap, walked, Apart(searched))
}

/// Answers false at the first item that is in this view or set.
struct Apart(Val);

impl Consumer for Apart {
    fn take(&mut self, heap: &mut Heap, item: Val) -> Result<Option<Val>> {
        Ok(ops::contains(heap, self.0, item)?.then_some(Val::False))
    }

    fn finish(&mut self, _: &mut Heap) -> Result<Step> {
        Ok(true.into())
    }

    fn trace(&self, marker: &mut Marker) {
        marker.mark(self.0);
    }
}

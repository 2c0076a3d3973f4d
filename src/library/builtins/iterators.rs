//! `iter` and `next`, and the lazy iterators `enumerate`, `zip`, `map` and `filter`.

use super::generics::class_getitem;
use crate::buffer::weighs;
use crate::call::{self, arguments};
use crate::fault::{Fault, Result};
use crate::heap::classes::{OBJECT, REVERSED};
use crate::heap::{Args, Heap, Id, Marker, NativeClass, Object, Seq, Signature, Step, Table, Val, natives};
use crate::lang::{BinaryOp, Exception};
use crate::ops;

pub(super) static BUILTINS: Table = natives![in "";
    function "iter(source, sentinel=, /)" in Calc => iter;
    function "next(iterator, default=, /)" in Calc => next;
    class "enumerate" in Calc => &ENUMERATE;
    class "filter" in Calc => &FILTER;
    class "map" in Calc => &MAP;
    class "reversed" in Calc => &REVERSED;
    class "zip" in Calc => &ZIP;
];

pub(crate) static ITERATOR_MEMBERS: Table = natives![of &OBJECT;
    method "__iter__()" in Calc => |_, args| Ok(args.this);
    method "__next__()" in Calc => next_method;
];

pub(super) static REVERSED_MEMBERS: Table = natives![of &REVERSED;
    constructor "__new__(sequence, /)" in Calc => |heap, args| ops::reversed(heap, args[0]);
];

/// An item, with the end of the iterator as `StopIteration`.
pub(super) fn or_stop(heap: &mut Heap, item: Step) -> Result<Step> {
    item.then_either(heap, [], |heap, [], item| {
        item.map(Step::Value).map_err(|returned| heap.stop_iteration(returned))
    })
}

fn next_method(heap: &mut Heap, args: &Args) -> Result<Step> {
    let iterator = heap.plain(args.this);
    if !matches!(heap.class_of(iterator), crate::heap::Class::Native(class) if class.next.is_some()) {
        return Err(not_an_iterator(heap, iterator));
    }
    ops::next(heap, iterator).and_then(|item| or_stop(heap, item))
}

fn not_an_iterator(heap: &Heap, value: Val) -> Fault {
    Fault::type_error(format!("'{}' object is not an iterator", heap.type_name(value)))
}

fn next(heap: &mut Heap, args: &Args) -> Result<Step> {
    if !ops::is_iterator(heap, args[0])? {
        return Err(not_an_iterator(heap, args[0]));
    }
    match (args.get(1), args[0]) {
        (Some(default), iterator) => {
            ops::next(heap, iterator)?
                .then_either(heap, [default], |_, [default], item| Ok(item.unwrap_or(default).into()))
        }
        // Its own `StopIteration`, which may be of a subclass, goes on as it is.
        (None, iterator @ Val::Instance(_)) => {
            ops::call_special(heap, iterator, crate::lang::Special::Next, &[])
                .map(|item| item.unwrap_or(Step::END))
        }
        (None, iterator) => ops::next(heap, iterator).and_then(|item| or_stop(heap, item)),
    }
}

/// What each of these iterators holds: a function, a count or a flag, and its source or a tuple of them.
#[derive(Clone, Copy)]
struct Lazy {
    detail: Val,
    source: Val,
}

weighs!(Lazy = 32);

impl Object for Lazy {
    fn trace(&self, marker: &mut Marker) {
        marker.mark_all(&[self.detail, self.source]);
    }
}

#[inline]
fn lazy(heap: &Heap, iterator: Val) -> Lazy {
    heap.peek(iterator).copied().unwrap_or(Lazy { detail: Val::None, source: Val::None })
}

fn set_detail(heap: &mut Heap, iterator: Val, detail: Val) {
    heap.downcast::<Lazy>(iterator).into_iter().for_each(|this| heap[this].detail = detail);
}

fn iterate_each(heap: &mut Heap, iterables: &[Val]) -> Result<Val> {
    let mut sources = Seq::with_capacity(&heap.meter, iterables.len() as u64)?;
    for &iterable in iterables {
        let source = ops::iterate(heap, iterable)?;
        sources.push(&heap.meter, source)?;
    }
    heap.new_tuple(sources)
}

static CALLS: NativeClass =
    NativeClass { name: "callable_iterator", next: Some(next_call), is_final: true, ..NativeClass::PLAIN };

fn iter(heap: &mut Heap, args: &Args) -> Result<Val> {
    let Some(sentinel) = args.get(1) else { return ops::iterate(heap, args[0]) };
    if !ops::is_callable(heap, args[0])? {
        return Err(Fault::type_error("iter(v, w): v must be callable"));
    }
    heap.new_object(&CALLS, Lazy { detail: args[0], source: sentinel })
}

/// It forgets its function at the sentinel or at a `StopIteration`, and stays exhausted.
fn next_call(heap: &mut Heap, this: Val) -> Result<Step> {
    let Lazy { detail: function, source: sentinel } = lazy(heap, this);
    if let Val::None = function {
        return Ok(Step::END);
    }
    let stop = |heap: &mut Heap, [this]: [Val; 1], fault| {
        if !heap.is_raised(&fault, Exception::StopIteration) {
            return Err(fault);
        }
        set_detail(heap, this, Val::None);
        Ok(Step::END)
    };
    let called = ops::call(heap, function, &[])
        .map(|step| step.or_else([this], stop))
        .or_else(|fault| stop(heap, [this], fault))?;
    called.then(heap, [this, sentinel], |heap, [this, sentinel], result| {
        if !ops::same(heap, sentinel, result)? {
            return Ok(result.into());
        }
        set_detail(heap, this, Val::None);
        Ok(Step::END)
    })
}

static ENUMERATE: NativeClass = NativeClass {
    name: "enumerate",
    next: Some(next_numbered),
    looped: Some(|heap, arguments| match *arguments {
        [items] if heap.is_indexed(items) => Some([items, Val::Int(0), Val::Int(0)]),
        [items, first @ Val::Int(..0xFFFF_FFFF)] if heap.is_indexed(items) => {
            Some([items, Val::Int(0), first])
        }
        _ => None,
    }),
    halves: Some(|heap, this| match heap.peek_mut::<Lazy>(this)? {
        // A core iterator that has ended or failed stays so, which makes it harmless to count first.
        Lazy { detail: Val::Int(count), source: source @ Val::Iterator(_) } if *count < i64::MAX => {
            Some([Val::Int(std::mem::replace(count, *count + 1)), *source])
        }
        _ => None,
    }),
    tables: &[natives![of &ENUMERATE;
        constructor "__new__(*arguments, **keywords)" in Calc => enumerate;
        classmethod "__class_getitem__(item, /)" => class_getitem;
    ]],
    ..NativeClass::PLAIN
};

/// CPython words this one's bad calls by hand.
fn enumerate(heap: &mut Heap, args: &Args) -> Result<Val> {
    const SIGNATURE: Signature = Signature::parse("(iterable, start=)").1;
    let (given, total) = (args.rest.len(), args.rest.len() + args.keywords.len());
    if total == 0 || (total > 2 && given == 0) {
        return Err(Fault::type_error("enumerate() missing required argument 'iterable'"));
    }
    if total <= 2
        && let Some(&(name, _)) = args
            .keywords
            .iter()
            .find(|&&(name, _)| !["iterable", "start"][given..total].contains(&heap.str(name)))
    {
        heap.meter.charge_bytes(heap.str(name).len() as u64)?;
        return Err(Fault::type_error(format!(
            "'{}' is an invalid keyword argument for enumerate()",
            heap.str(name)
        )));
    }
    let ([iterable, start, ..], _) =
        arguments::bind(heap, args.member, &SIGNATURE, args.rest, args.keywords)?;
    let count = match ops::to_index(heap, start)? {
        Val::Unbound => Val::Int(0),
        big @ Val::BigInt(_) => big,
        start => Val::Int(ops::index(heap, start)?),
    };
    let source = ops::iterate(heap, iterable)?;
    heap.new_object(&ENUMERATE, Lazy { detail: count, source })
}

fn next_numbered(heap: &mut Heap, this: Val) -> Result<Step> {
    ops::next(heap, lazy(heap, this).source)?.then(heap, [this], |heap, [this], item| {
        let count = lazy(heap, this).detail;
        let next = match count {
            Val::Int(count) if count < i64::MAX => Val::Int(count + 1),
            _ => ops::binary(heap, BinaryOp::Add, count, Val::Int(1))?,
        };
        set_detail(heap, this, next);
        heap.tuple_of(&[count, item]).map(Step::Value)
    })
}

static FILTER: NativeClass = NativeClass {
    name: "filter",
    next: Some(next_kept),
    tables: &[natives![of &FILTER;
        constructor "__new__(function, iterable, /)" in Calc => |heap, args| {
            ops::iterate(heap, args[1]).and_then(|source| heap.new_object(&FILTER, Lazy { detail: args[0], source }))
        };
    ]],
    ..NativeClass::PLAIN
};

fn next_kept(heap: &mut Heap, this: Val) -> Result<Step> {
    ops::next(heap, lazy(heap, this).source)?.then(heap, [this], |heap, [this], item| {
        let verdict = match lazy(heap, this).detail {
            Val::None => item.into(),
            function => ops::call(heap, function, &[item])?,
        };
        verdict.then(heap, [this, item], |heap, [this, item], verdict| {
            Ok(if ops::truth(heap, verdict)? { item.into() } else { Step::Next(this) })
        })
    })
}

static MAP: NativeClass = NativeClass {
    name: "map",
    next: Some(next_mapped),
    tables: &[
        natives![of &MAP; constructor "__new__(*arguments)" in Calc => map, usually |heap, arguments| match *arguments {
        [detail, items @ (Val::List(_) | Val::Tuple(_) | Val::Str(_))] => {
            ops::iterate(heap, items).and_then(|source| heap.new_object(&MAP, Lazy { detail, source })).ok()
        }
        _ => None,
    };],
    ],
    ..NativeClass::PLAIN
};

/// With several iterables, its source is a tuple of their iterators.
fn map(heap: &mut Heap, args: &Args) -> Result<Val> {
    let source = match *args.rest {
        [_, iterable] => ops::iterate(heap, iterable)?,
        [_, _, ..] => iterate_each(heap, &args.rest[1..])?,
        _ => return Err(Fault::type_error("map() must have at least two arguments.")),
    };
    heap.new_object(&MAP, Lazy { detail: args.rest[0], source })
}

fn next_mapped(heap: &mut Heap, this: Val) -> Result<Step> {
    let Lazy { detail: function, source } = lazy(heap, this);
    if let Val::Iterator(id) = source
        && let Some(item) = ops::advance_inline(heap, id)
    {
        return match item {
            Some(item) if let Some(value) = call::take_shortcut(heap, function, &[item]) => Ok(value.into()),
            Some(item) => ops::call(heap, function, &[item]),
            None => Ok(Step::END),
        };
    }
    let Val::Tuple(sources) = source else {
        return ops::next(heap, source)?
            .then(heap, [function], |heap, [function], item| ops::call(heap, function, &[item]));
    };
    next_row(heap, sources, false)?.then(heap, [function], |heap, [function], row| {
        let row = row.as_seq().map(|row| std::mem::take(&mut heap[row])).unwrap_or_default();
        ops::call(heap, function, &row)
    })
}

static ZIP: NativeClass = NativeClass {
    name: "zip",
    next: Some(|heap, this| match lazy(heap, this) {
        Lazy { detail, source: Val::Tuple(sources) } if !heap[sources].is_empty() => {
            next_row(heap, sources, matches!(detail, Val::True))
        }
        _ => Ok(Step::END),
    }),
    looped: Some(|heap, arguments| match *arguments {
        [first, second] if heap.is_indexed(first) && heap.is_indexed(second) => {
            Some([first, Val::Int(0), second])
        }
        _ => None,
    }),
    halves: Some(|heap, this| match lazy(heap, this) {
        Lazy { detail: Val::False, source: Val::Tuple(sources) }
            if let [first @ Val::Iterator(_), second @ Val::Iterator(_)] = heap[sources][..] =>
        {
            Some([first, second])
        }
        _ => None,
    }),
    tables: &[natives![of &ZIP; constructor "__new__(*iterables, strict=)" in Calc => zip;]],
    ..NativeClass::PLAIN
};

fn zip(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (is_strict, source) =
        (ops::truth(heap, args.get(0).unwrap_or(Val::None))?, iterate_each(heap, args.rest)?);
    heap.new_object(&ZIP, Lazy { detail: Val::bool(is_strict), source })
}

/// A tuple of one item from each source.
fn next_row(heap: &mut Heap, sources: Id<Seq>, is_strict: bool) -> Result<Step> {
    let row = heap.new_seq(heap[sources].len()).and_then(|row| heap.new_tuple(row))?;
    fill_row(heap, [Val::Tuple(sources), row, Val::bool(is_strict)], None)
}

/// Goes on with a row, after taking what the last source that was asked gave.
fn fill_row(heap: &mut Heap, held: [Val; 3], mut given: Option<Result<Val, Val>>) -> Result<Step> {
    let [Val::Tuple(sources), Val::Tuple(row), is_strict] = held else { return Ok(Step::END) };
    let is_strict = matches!(is_strict, Val::True);
    loop {
        match (given, heap[row].len()) {
            (None, _) => {}
            (Some(Ok(item)), _) => heap.append(row, item)?,
            (Some(Err(_)), 0) if is_strict => return expect_ends(heap, [Val::Tuple(sources), Val::Int(1)]),
            (Some(Err(_)), index) if is_strict => return Err(uneven(index as i64, "shorter")),
            (Some(Err(_)), _) => return Ok(Step::END),
        }
        let Some(&source) = heap[sources].get(heap[row].len()) else { return Ok(Val::Tuple(row).into()) };
        given = Some(match ops::next(heap, source)? {
            Step::Value(item) => Ok(item),
            Step::Exhausted(returned) => Err(returned),
            pending => {
                return pending
                    .then_either(heap, held, |heap, held, given| fill_row(heap, held, Some(given)));
            }
        });
    }
}

/// The first source of a strict `zip` has ended, and so must all from this index on.
fn expect_ends(heap: &mut Heap, held: [Val; 2]) -> Result<Step> {
    let [Val::Tuple(sources), Val::Int(index)] = held else { return Ok(Step::END) };
    let Some(&source) = heap[sources].get(index as usize) else { return Ok(Step::END) };
    Step::Next(source).then_either(heap, held, |heap, [sources, index], item| {
        match (item, index.small_int().unwrap_or(0)) {
            (Ok(_), index) => Err(uneven(index, "longer")),
            (Err(_), index) => expect_ends(heap, [sources, Val::Int(index + 1)]),
        }
    })
}

fn uneven(index: i64, how: &str) -> Fault {
    let earlier = if index == 1 { "argument 1".to_owned() } else { format!("arguments 1-{index}") };
    Fault::value_error(format!("zip() argument {} is {how} than {earlier}", index + 1))
}

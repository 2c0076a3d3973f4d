//! `tee`. Its iterators walk one linked list, so the items that all have passed are garbage.

use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, NativeClass, Seq, Step, Val, natives};
use crate::lang::Exception;
use crate::library::modules::holding::{holds, items_in, state};
use crate::ops;

static TEE: NativeClass = NativeClass {
    name: "itertools._tee",
    tables: &[natives![of &TEE;
        constructor "__new__(iterable, /)" => |heap, args| branch(heap, args[0]);
        method "__copy__()" => |heap, args| branch(heap, args.this);
    ]],
    next: Some(next),
    is_final: true,
    ..NativeClass::PLAIN
};

#[derive(Clone, Copy)]
struct Tee {
    source: Val,
    /// A list. It is empty until its item is asked for, has a placeholder while the source runs, and then has the
    /// item and the next link.
    link: Val,
}

holds!(Tee = 32; source, link);

pub(super) fn tee(heap: &mut Heap, args: &Args) -> Result<Val> {
    let count = ops::index(heap, args.get(1).unwrap_or(Val::Int(2)))?;
    let count = u64::try_from(count).map_err(|_| Fault::value_error("n must be >= 0"))?;
    let (mut branches, mut latest) = (Seq::filled(&heap.meter, Val::None, count)?, args[0]);
    for place in branches.iter_mut() {
        latest = branch(heap, latest)?;
        *place = latest;
    }
    heap.new_tuple(branches)
}

fn branch(heap: &mut Heap, iterable: Val) -> Result<Val> {
    let source = ops::iterate(heap, iterable)?;
    let tee = match heap.downcast::<Tee>(source) {
        Some(other) => heap[other],
        None => Tee { source, link: new_link(heap)? },
    };
    heap.new_object(&TEE, tee)
}

fn new_link(heap: &mut Heap) -> Result<Val> {
    heap.new_list(Seq::with_capacity(&heap.meter, 2)?)
}

fn next(heap: &mut Heap, this: Val) -> Result<Step> {
    let tee = state::<Tee>(heap, this)?;
    let Tee { source, link } = heap[tee];
    match heap[items_in(link)?][..] {
        [] => heap.append(items_in(link)?, Val::None)?,
        [item, following] => {
            heap[tee].link = following;
            return Ok(item.into());
        }
        _ => return Err(Fault::raise(Exception::RuntimeError, "cannot re-enter the tee iterator")),
    }
    let fail = |heap: &mut Heap, [link]: [Val; 1], fault| {
        heap[items_in(link)?].clear();
        Err(fault)
    };
    let item = ops::next(heap, source).or_else(|fault| fail(heap, [link], fault))?.or_else([link], fail);
    item.then_either(heap, [this, link], |heap, [this, link], item| {
        let (tee, link) = (state::<Tee>(heap, this)?, items_in(link)?);
        heap[link].clear();
        let Ok(item) = item else { return Ok(Step::END) };
        let following = new_link(heap)?;
        heap[tee].link = following;
        [item, following].into_iter().try_for_each(|part| heap.append(link, part)).map(|()| item.into())
    })
}

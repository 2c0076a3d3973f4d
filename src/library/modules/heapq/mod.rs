//! `heapq`.

mod extremes;
mod sifting;

use super::declarations::read;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, Module, Val, natives};
use crate::lang::CompareOp;
use crate::ops;
pub(super) use extremes::{End, extremes, sorted};
use sifting::Queue;

pub(crate) static MODULE: Module = Module {
    name: "heapq",
    tables: &[
        natives![in "_heapq";
            function "heapify(heap, /)" => |heap, args| queue(heap, args)?.arrange(heap);
            function "heappop(heap, /)" => |heap, args| queue(heap, args)?.pop(heap);
            function "heappush(heap, item, /)" => push;
            function "heappushpop(heap, item, /)" => push_and_pop;
            function "heapreplace(heap, item, /)" => |heap, args| queue(heap, args)?.replace(heap, args[1]);
        ],
        natives![in "heapq";
            constant "merge" => |heap, args| read(heap, &MERGE, args.member.name);
            function "nlargest(n, iterable, key=)" => |heap, args| extremes(heap, End::Largest, args[0], args[1], args.given(2));
            function "nsmallest(n, iterable, key=)" => |heap, args| extremes(heap, End::Smallest, args[0], args[1], args.given(2));
        ],
    ],
    ..Module::PLAIN
};

pub(crate) static MERGE: Module =
    Module { name: "_heapq_merge", source: include_str!("merge.py"), exports: "merge", ..Module::PLAIN };

#[inline]
fn queue(heap: &Heap, args: &Args) -> Result<Queue> {
    let Val::List(items) = heap.plain(args[0]) else { return Err(not_a_list(heap, args)) };
    Ok(Queue { items, is_reversed: false })
}

#[cold]
fn not_a_list(heap: &Heap, args: &Args) -> Fault {
    let which = if args.values.len() > 1 { " 1" } else { "" };
    let given = if let Val::None = args[0] { "None" } else { heap.type_name(args[0]) };
    Fault::type_error(format!("{}() argument{which} must be list, not {given}", args.member.name))
}

fn push(heap: &mut Heap, args: &Args) -> Result<()> {
    let queue = queue(heap, args)?;
    heap.append(queue.items, args[1])?;
    queue.raise(heap, 0, heap[queue.items].len() - 1)
}

fn push_and_pop(heap: &mut Heap, args: &Args) -> Result<Val> {
    let queue = queue(heap, args)?;
    match heap[queue.items].first().copied() {
        Some(top) if ops::holds(heap, CompareOp::Lt, top, args[1])? => queue.replace(heap, args[1]),
        _ => Ok(args[1]),
    }
}

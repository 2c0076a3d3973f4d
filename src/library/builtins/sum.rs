//! `sum`.

use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, Step, Table, Val, natives};
use crate::ops::{self, Sum};

pub(super) static BUILTINS: Table = natives![in "";
    function "sum(iterable, /, start=)" in Calc => sum;
];

fn sum(heap: &mut Heap, args: &Args) -> Result<Step> {
    let (iterable, start) = (args[0], args.get(1));
    let refuse = |items, empty| {
        Err(Fault::type_error(format!("sum() can't sum {items} [use {empty}.join(seq) instead]")))
    };
    let mut sum = match start.unwrap_or(Val::Int(0)) {
        Val::Str(_) if ops::is_iterable(heap, iterable)? => return refuse("strings", "''"),
        Val::Bytes(_) if ops::is_iterable(heap, iterable)? => return refuse("bytes", "b''"),
        start if heap.as_bytearray(start).is_some() && ops::is_iterable(heap, iterable)? => {
            return refuse("bytearray", "b''");
        }
        Val::Int(start) => Sum::Int(start),
        start => Sum::leaving_ints(start),
    };
    // Adding inline numbers makes no garbage, so it need not stop for the collector.
    if let Val::List(items) | Val::Tuple(items) = iterable
        && heap.meter.charge(heap[items].len() as u64).map(|()| {
            heap[items]
                .iter()
                .all(|item| matches!(item, Val::Int(_) | Val::False | Val::True | Val::Float(_)))
        })?
    {
        // The `__add__` of a start may change the list.
        let mut index = 0;
        if let Sum::Int(total) = &mut sum {
            let mut add = |item: &Val| {
                item.small_int().and_then(|item| total.checked_add(item)).map(|sum| *total = sum)
            };
            index = heap[items].iter().map_while(&mut add).count();
        }
        while let Some(&item) = heap[items].get(index) {
            (sum, index) = (sum.plus(heap, item)?, index + 1);
        }
        return sum.total(heap).map(Step::Value);
    }
    ops::consume(heap, iterable, sum)
}

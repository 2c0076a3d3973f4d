//! `sorted` and `list.sort`.

use crate::buffer::Buffer;
use crate::call::arguments;
use crate::fault::{Fault, Result};
use crate::heap::classes::LIST;
use crate::heap::{Args, Heap, Id, Marker, Reply, Seq, Step, Table, Task, Val, Want, natives};
use crate::ops;

pub(super) static BUILTINS: Table = natives![in "";
    function "sorted(*arguments: items, **keywords)" in Calc => sorted;
];

/// As in CPython, it is `list.sort` that checks the keywords.
fn sorted(heap: &mut Heap, args: &Args) -> Result<Step> {
    let [iterable] = *args.rest else { return Err(arguments::wrong_count("sorted", 1, 1, args.rest.len())) };
    let list = ops::gather(heap, iterable).and_then(|step| ops::settle(heap, step))?;
    let mut values = [Val::Unbound; 2];
    if !args.keywords.is_empty()
        && let Some(method) = LIST.own_member(heap.registry, "sort")
    {
        values.copy_from_slice(&arguments::bind(heap, method, &method.signature, &[], args.keywords)?.0[..2]);
    }
    sort(heap, list.as_seq().unwrap_or_default(), &Args { values: &values, ..*args }, list)
}

/// `args` has the key and the direction.
pub(super) fn sort(heap: &mut Heap, list: Id<Seq>, args: &Args, answer: Val) -> Result<Step> {
    let reverse = ops::truth(heap, args.get(1).unwrap_or(Val::None))?;
    let (key, count) = (args.given(0), heap[list].len() as u64);
    let keys = Seq::with_capacity(&heap.meter, if key.is_some() { count } else { 0 })?;
    let mut sorting = Sorting { list, items: std::mem::take(&mut heap[list]), key, keys, reverse, answer };
    if key.is_some() { Ok(Step::task(sorting)) } else { sorting.finish(heap) }
}

/// A sort that has taken the items out of its list, which looks empty meanwhile, as in CPython.
struct Sorting {
    list: Id<Seq>,
    items: Seq,
    key: Option<Val>,
    keys: Seq,
    reverse: bool,
    answer: Val,
}

impl Sorting {
    fn finish(&mut self, heap: &mut Heap) -> Result<Step> {
        let sorted = self.arrange(heap);
        let was_modified =
            std::mem::replace(&mut heap[self.list], std::mem::take(&mut self.items)).capacity() > 0;
        std::mem::take(&mut self.keys).discard(&heap.meter);
        sorted?;
        if was_modified {
            Err(Fault::value_error("list modified during sort"))
        } else {
            Ok(self.answer.into())
        }
    }

    /// After an exception the items are left partly sorted, as in CPython.
    fn arrange(&mut self, heap: &mut Heap) -> Result<()> {
        let len = self.items.len() as u32;
        let mut order = Buffer::with_capacity(&heap.meter, len.into())?;
        heap.meter.charge(8 + 2 * u64::from(len))?;
        // Reversing before and after keeps equal items in their order.
        (0..len).try_for_each(|index| {
            order.push(&heap.meter, if self.reverse { len - 1 - index } else { index })
        })?;
        let outcome = ops::sort(heap, if self.key.is_some() { &self.keys } else { &self.items }, &mut order);
        if self.reverse {
            order.reverse();
        }
        permute(&mut self.items, &mut order);
        order.discard(&heap.meter);
        outcome
    }
}

impl Task for Sorting {
    fn resume(&mut self, heap: &mut Heap, reply: Reply) -> Result<Want<'_>> {
        if let Reply::Value(key) = reply {
            self.keys.push(&heap.meter, key)?;
        }
        match (self.key, self.keys.len()) {
            (Some(key), index) if index < self.items.len() => {
                Ok(Want::Call(key, &self.items[index..=index], &[]))
            }
            _ => self.finish(heap).map(Want::Finish),
        }
    }

    fn repeat(&mut self, _: &mut Heap, key: Val) -> Result<Option<Val>> {
        let next = self.items.get(self.keys.len() + 1).filter(|_| matches!(self.key, Some(Val::Function(_))));
        Ok(next.copied().filter(|_| self.keys.push_if_room(key)))
    }

    fn trace(&self, marker: &mut Marker) {
        marker.mark_all(&[Val::List(self.list), self.key.unwrap_or_default(), self.answer]);
        marker.mark_all(&self.items);
        marker.mark_all(&self.keys);
    }

    fn recover(&mut self, heap: &mut Heap, fault: Fault) -> Result<Step> {
        heap[self.list] = std::mem::take(&mut self.items);
        Err(fault)
    }

    fn bytes(&self) -> u64 {
        self.items.bytes() + self.keys.bytes()
    }
}

/// Makes `items[i]` what was `items[order[i]]`, one cycle at a time.
fn permute(items: &mut [Val], order: &mut [u32]) {
    for start in 0..items.len() {
        let (first, mut place) = (items[start], start);
        loop {
            let source = std::mem::replace(&mut order[place], place as u32) as usize;
            if source == start || source == place {
                items[place] = first;
                break;
            }
            (items[place], place) = (items[source], source);
        }
    }
}

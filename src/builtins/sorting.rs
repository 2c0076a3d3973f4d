//! `sorted` and `list.sort`.

use super::{Args, Called, Fold, Parameters, Sink};
use crate::buffer::Buffer;
use crate::fault::{Cause, Fault, Result};
use crate::heap::{Heap, Id, Marker, Seq, Val};
use crate::ops;

const SORT: Parameters<2> =
    Parameters { function: "sort", names: ["key", "reverse"], required: 0, positional: 0 };

pub(super) fn sorted(heap: &mut Heap, args: Args) -> Result<Called> {
    let [iterable] = Args::of(args.positional).exactly("sorted")?;
    let list = super::lists::fresh_items(heap, iterable)?;
    start(heap, list, Args { positional: &[], ..args }, Val::List(list))
}

pub(super) fn sort(heap: &mut Heap, list: Id<Seq>, args: Args) -> Result<Called> {
    start(heap, list, args, Val::None)
}

fn start(heap: &mut Heap, list: Id<Seq>, args: Args, answer: Val) -> Result<Called> {
    let [key, reverse] = args.bind(heap, &SORT)?;
    let reverse = reverse.is_some_and(|reverse| ops::truth(heap, reverse));
    if matches!(key, None | Some(Val::None)) {
        return arrange(heap, list, list, reverse).map(|()| answer.into());
    }
    let keys = heap.add(Seq::with_capacity(&heap.meter, heap[list].len() as u64)?)?;
    let items = heap.add(Seq::default())?;
    let sorting =
        Sorting { list, items, keys, reverse, is_out: false, answers_list: !matches!(answer, Val::None) };
    Fold::keyed(heap, Val::List(items), key, Sink::Sorting(sorting))
}

/// Sorts `items` by `keys`. After an exception they are left partly sorted, as in CPython.
fn arrange(heap: &mut Heap, items: Id<Seq>, keys: Id<Seq>, reverse: bool) -> Result<()> {
    let len = heap[items].len() as u32;
    let mut order = Buffer::with_capacity(&heap.meter, len.into())?;
    heap.meter.charge(8 + 2 * u64::from(len))?;
    // Reversing before and after keeps equal items in their order.
    (0..len).try_for_each(|index| order.push(&heap.meter, if reverse { len - 1 - index } else { index }))?;
    let outcome = ops::sort(heap, &heap[keys], &mut order);
    if outcome.as_ref().is_err_and(|fault| !matches!(*fault.0, Cause::Raise(..))) {
        return outcome;
    }
    if reverse {
        order.reverse();
    }
    permute(&mut heap[items], &mut order);
    order.discard(&heap.meter);
    outcome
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

/// A sort that is waiting for its keys. As in CPython, the list looks empty to the key function.
pub(crate) struct Sorting {
    list: Id<Seq>,
    items: Id<Seq>,
    keys: Id<Seq>,
    reverse: bool,
    /// Whether the list's contents are in `items`.
    is_out: bool,
    answers_list: bool,
}

impl Sorting {
    pub(super) fn begin(&mut self, heap: &mut Heap) {
        if !std::mem::replace(&mut self.is_out, true) {
            heap[self.items] = std::mem::take(&mut heap[self.list]);
        }
    }

    pub(super) fn add_key(&self, heap: &mut Heap, key: Val) -> Result<()> {
        heap.append(self.keys, key)
    }

    pub(super) fn finish(&mut self, heap: &mut Heap) -> Result<Val> {
        arrange(heap, self.items, self.keys, self.reverse)?;
        let was_modified = heap[self.list].capacity() > 0;
        self.give_back(heap);
        if was_modified {
            return Err(Fault::value_error("list modified during sort"));
        }
        Ok(if self.answers_list { Val::List(self.list) } else { Val::None })
    }

    pub(super) fn give_back(&mut self, heap: &mut Heap) {
        if std::mem::take(&mut self.is_out) {
            heap[self.list] = std::mem::take(&mut heap[self.items]);
        }
    }

    pub(super) fn trace(&self, marker: &mut Marker) {
        [self.list, self.items, self.keys].into_iter().for_each(|seq| marker.keep(seq));
    }
}

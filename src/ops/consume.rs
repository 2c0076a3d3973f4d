//! Loops over an iterable, for builtins. A generator among them runs off the native stack.

use super::iterate::{BYTES_BETWEEN_STOPS, iterate, next_inline};
use super::protocols::{inline_length, length};
use super::special::settle;
use crate::fault::Result;
use crate::heap::{Heap, Id, IterState, Marker, Reply, Seq, Step, Task, Val, Want};

/// Room for the items of an iterator that does not say how many it has.
const USUAL_ITEMS: u64 = 10;

/// What a builtin does with each item. A collection can come between any two calls.
pub(crate) trait Consumer: Send + 'static {
    /// Returns the answer, if this item settles it.
    fn take(&mut self, heap: &mut Heap, item: Val) -> Result<Option<Val>>;

    /// The answer, once there are no more items.
    fn finish(&mut self, heap: &mut Heap) -> Result<Step>;

    /// Marks every value that it holds.
    fn trace(&self, marker: &mut Marker);

    /// See [`Task::absorb`].
    fn absorb(&mut self, _heap: &mut Heap, _item: Val) -> Result<bool> {
        Ok(false)
    }
}

pub(crate) fn consume(heap: &mut Heap, iterable: Val, consumer: impl Consumer) -> Result<Step> {
    iterate(heap, iterable).and_then(|source| consume_iterator(heap, source, consumer))
}

pub(super) fn consume_iterator(heap: &mut Heap, source: Val, consumer: impl Consumer) -> Result<Step> {
    let mut task = Consumption { source, consumer, waiting: None };
    Ok(task.run(heap)?.unwrap_or_else(|| Step::task(task)))
}

/// Goes on with an iterator that has been asked for an item, and has given a step that is not yet that.
pub(crate) fn consume_after(pending: Step, source: Val, consumer: impl Consumer) -> Step {
    Step::task(Consumption { source, consumer, waiting: Some(pending) })
}

struct Consumption<C> {
    source: Val,
    consumer: C,
    waiting: Option<Step>,
}

impl<C: Consumer> Consumption<C> {
    /// Takes the items that are at hand. Returns the answer, or else leaves a step in `waiting`.
    fn run(&mut self, heap: &mut Heap) -> Result<Option<Step>> {
        let stop_at = heap.meter.held() + BYTES_BETWEEN_STOPS;
        self.waiting = Some(loop {
            if heap.meter.held() > stop_at {
                break Step::Next(self.source);
            }
            let step = next_inline(heap, self.source);
            match step {
                Ok(Step::Value(item)) => {
                    if let Some(answer) = self.consumer.take(heap, item)? {
                        return Ok(Some(answer.into()));
                    }
                }
                Ok(Step::Exhausted(_)) => return self.consumer.finish(heap).map(Some),
                _ => break step?,
            }
        });
        Ok(None)
    }
}

impl<C: Consumer> Task for Consumption<C> {
    fn resume(&mut self, heap: &mut Heap, reply: Reply) -> Result<Want<'_>> {
        let answer = match reply {
            Reply::Start => None,
            Reply::Exhausted(_) => Some(self.consumer.finish(heap)?),
            Reply::Value(item) => match self.consumer.take(heap, item)? {
                Some(answer) => Some(answer.into()),
                None => self.run(heap)?,
            },
        };
        Ok(answer.map_or_else(
            || Want::Await(self.waiting.take().unwrap_or(Step::Next(self.source))),
            Want::Finish,
        ))
    }

    fn trace(&self, marker: &mut Marker) {
        marker.mark(self.source);
        self.consumer.trace(marker);
        self.waiting.iter().for_each(|pending| pending.trace(marker));
    }

    #[inline]
    fn absorb(&mut self, heap: &mut Heap, item: Val) -> Result<bool> {
        Ok(matches!(self.source, Val::Generator(_)) && self.consumer.absorb(heap, item)?)
    }
}

/// A new list of an iterable's items.
pub(crate) fn gather(heap: &mut Heap, iterable: Val) -> Result<Step> {
    if let Some(items) = iterable.as_seq() {
        let mut copy = heap.new_seq(heap[items].len())?;
        copy.extend(&heap.meter, &heap[items])?;
        return heap.new_list(copy).map(Step::Value);
    }
    if let Some(set) = iterable.as_set() {
        let mut members = heap.new_seq(heap[set].len())?;
        heap[set].members(&heap.meter)?.for_each(|member| _ = members.push_if_room(member.key));
        return heap.new_list(members).map(Step::Value);
    }
    let expected = match iterable {
        Val::Object(id) if heap[id].class.next.is_some() => Some(USUAL_ITEMS),
        Val::Object(_) => length(heap, iterable)?,
        _ => inline_length(heap, iterable).map(|len| len as u64),
    };
    let room = match expected.unwrap_or(0) {
        few @ ..=USUAL_ITEMS => heap.new_seq(few as usize)?,
        many => Seq::with_capacity(&heap.meter, many)?,
    };
    let list = heap.add(room)?;
    extend(heap, list, iterable, Val::List(list))
}

/// Adds an iterable's items to a list, and answers with `answer`. An iterator sees each one arrive.
pub(crate) fn extend(heap: &mut Heap, list: Id<Seq>, iterable: Val, answer: Val) -> Result<Step> {
    if let Some(source) = iterable.as_seq() {
        let own = if source == list { Seq::copied(&heap.meter, &heap[list])? } else { Seq::default() };
        let mut items = std::mem::take(&mut heap[list]);
        let extended = items.extend(&heap.meter, if source == list { &own } else { &heap[source] });
        heap[list] = items;
        return extended.map(|()| answer.into());
    }
    let source = iterate(heap, iterable)?;
    if let Val::Iterator(id) = source
        && let IterState::Count { next, step, left } = heap[id].state
    {
        let (items, meter) = heap.edit(list);
        items.make_room(meter, left)?;
        meter.charge(left)?;
        (0..left as i64)
            .try_for_each(|index| items.push(meter, Val::Int(next.wrapping_add(index.wrapping_mul(step)))))?;
        heap[id].state = IterState::Finished;
        return Ok(answer.into());
    }
    let mut task = Consumption { source, consumer: Extension { list, answer }, waiting: None };
    Ok(task.run(heap)?.unwrap_or_else(|| Step::task(task)))
}

struct Extension {
    list: Id<Seq>,
    answer: Val,
}

impl Consumer for Extension {
    #[inline]
    fn take(&mut self, heap: &mut Heap, item: Val) -> Result<Option<Val>> {
        heap.append(self.list, item).map(|()| None)
    }

    fn finish(&mut self, _: &mut Heap) -> Result<Step> {
        Ok(self.answer.into())
    }

    fn trace(&self, marker: &mut Marker) {
        marker.mark_all(&[Val::List(self.list), self.answer]);
    }

    fn absorb(&mut self, heap: &mut Heap, item: Val) -> Result<bool> {
        heap.append(self.list, item).map(|()| true)
    }
}

/// Every item of an iterable. For a list or a tuple these are its own items, so do not change them.
///
/// It waits for a generator on the native stack. Declare the parameter as `items`, so that it need not.
pub(crate) fn items(heap: &mut Heap, iterable: Val) -> Result<Id<Seq>> {
    if let Some(items) = iterable.as_seq() {
        return Ok(items);
    }
    let list = gather(heap, iterable).and_then(|step| settle(heap, step))?;
    list.as_seq().map_or_else(|| heap.add(Seq::default()), Ok)
}

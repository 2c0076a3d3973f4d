//! Reading, replacing and deleting slices.

use super::protocols::within_range_bound;
use super::{is_iterable, items, slice_bound};
use crate::buffer::{Buffer, Text, Weighed};
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Id, Range, Seq, Str, Val};
use crate::meter::Meter;

/// A slice fitted to a sequence.
#[derive(Clone, Copy)]
pub(super) struct Selection(Range);

impl Selection {
    pub fn of(heap: &Heap, slice: Id<Seq>, len: i128) -> Result<Self> {
        heap.meter.charge(6)?;
        let bound = |field: usize| match heap[slice][field] {
            Val::BigInt(id) if let Ok(wide) = i128::try_from(&heap[id]) => {
                Ok(Some(wide.clamp(-4 * Range::BOUND, 4 * Range::BOUND)))
            }
            Val::BigInt(id) => {
                Ok(Some(if heap[id] < num_bigint::BigInt::ZERO { -4 } else { 4 } * Range::BOUND))
            }
            other => slice_bound(heap, other).map(|bound| bound.map(i128::from)),
        };
        let step = bound(2)?.unwrap_or(1);
        if step == 0 {
            return Err(Fault::value_error("slice step cannot be zero"));
        }
        let (low, high) = if step < 0 { (-1, len - 1) } else { (0, len) };
        let fit = |index: i128| if index < 0 { index + len } else { index }.clamp(low, high);
        let start = bound(0)?.map_or(if step < 0 { high } else { low }, fit);
        let stop = bound(1)?.map_or(if step < 0 { low } else { high }, fit);
        Ok(Selection(Range { start, stop, step }))
    }

    fn len(self) -> usize {
        self.0.len() as usize
    }

    /// The selected indexes, if they are adjacent and rising.
    fn run(self) -> Option<std::ops::Range<usize>> {
        (self.0.step == 1).then(|| self.0.start as usize..self.0.stop.max(self.0.start) as usize)
    }

    fn indexes(self) -> impl Iterator<Item = usize> {
        // A step too large for this cast is never taken.
        let (start, step) = (self.0.start as usize, self.0.step as usize);
        (0..self.len()).map(move |count| start.wrapping_add(count.wrapping_mul(step)))
    }

    pub fn pick<T: Weighed + Copy>(self, meter: &Meter, items: &[T]) -> Result<Buffer<T>> {
        if let Some(run) = self.run() {
            return Buffer::copied(meter, &items[run]);
        }
        let mut picked = Buffer::with_capacity(meter, self.len() as u64)?;
        meter.charge(self.len() as u64)?;
        self.indexes().try_for_each(|index| picked.push(meter, items[index]))?;
        Ok(picked)
    }

    pub fn pick_chars(self, heap: &mut Heap, text: Id<Str>) -> Result<Val> {
        if let Some(run) = self.run() {
            return heap
                .substring(text, heap.byte_offset(text, run.start)?..heap.byte_offset(text, run.end)?);
        }
        let mut picked = Text::with_capacity(&heap.meter, self.len() as u64)?;
        let (whole, is_ascii) = (heap.str(text), heap.is_ascii(text));
        heap.meter.charge(self.len() as u64)?;
        for index in self.indexes() {
            let offset = if is_ascii { index } else { heap.byte_offset(text, index)? };
            if let Some(c) = whole[offset..].chars().next() {
                picked.push(&heap.meter, c)?;
            }
        }
        heap.new_str(picked)
    }

    pub fn pick_range(self, range: Range) -> Result<Range> {
        let item = |index: i128| {
            within_range_bound(
                index.checked_mul(range.step).and_then(|offset| offset.checked_add(range.start)),
            )
        };
        let step = within_range_bound(range.step.checked_mul(self.0.step))?;
        Ok(Range { start: item(self.0.start)?, stop: item(self.0.stop)?, step })
    }

    pub fn replace(self, heap: &mut Heap, list: Id<Seq>, iterable: Val) -> Result<()> {
        if !is_iterable(iterable) {
            return Err(Fault::type_error("must assign iterable to extended slice"));
        }
        let source = items(heap, iterable)?;
        let source = Seq::copied(&heap.meter, &heap[source])?;
        let (list, meter) = heap.edit(list);
        match self.run() {
            Some(run) => list.splice(meter, run, &source)?,
            None if source.len() == self.len() => {
                self.indexes().zip(source.iter()).for_each(|(index, &item)| list[index] = item)
            }
            None => {
                let (given, wanted) = (source.len(), self.len());
                return Err(Fault::value_error(format!(
                    "attempt to assign sequence of size {given} to extended slice of size {wanted}"
                )));
            }
        }
        source.discard(meter);
        Ok(())
    }

    pub fn delete(self, meter: &Meter, list: &mut Seq) -> Result<()> {
        if let Some(run) = self.run() {
            return list.splice(meter, run, &[]);
        }
        meter.charge(list.len() as u64)?;
        self.indexes().for_each(|index| list[index] = Val::Unbound);
        list.retain(|item| !item.is_unbound());
        Ok(())
    }
}

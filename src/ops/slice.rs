//! Reading, replacing and deleting slices.

use super::protocols::{slice_bound, to_index};
use crate::buffer::{Buffer, Text, Weighed};
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Id, Seq, Str, Val};
use crate::meter::Meter;
use crate::num::Progression;
use crate::text::Packed;

/// The indexes that a slice picks from a sequence.
#[derive(Clone, Copy)]
pub(crate) struct Selection(pub Progression);

impl Selection {
    /// A slice's start, stop and step as numbers. This can run `__index__`, so read the length afterwards.
    #[inline]
    pub fn bounds(heap: &mut Heap, [start, stop, step]: [Val; 3]) -> Result<[Option<i128>; 3]> {
        heap.meter.charge(4)?;
        let far = 4 * Progression::BOUND;
        let mut bound = |given: Val| match if given.has_protocol() { to_index(heap, given)? } else { given } {
            Val::None => Ok(None),
            Val::Int(bound) => Ok(Some(bound.into())),
            Val::BigInt(id) if let Ok(wide) = i128::try_from(&heap[id]) => Ok(Some(wide.clamp(-far, far))),
            Val::BigInt(id) => Ok(Some(if heap[id] < num_bigint::BigInt::ZERO { -far } else { far })),
            other => slice_bound(heap, other).map(|bound| bound.map(i128::from)),
        };
        match bound(step)? {
            Some(0) => Err(Fault::value_error("slice step cannot be zero")),
            step => Ok([bound(start)?, bound(stop)?, step]),
        }
    }

    #[inline]
    pub fn fit([start, stop, step]: [Option<i128>; 3], len: i128) -> Self {
        let step = step.unwrap_or(1);
        let (low, high) = if step < 0 { (-1, len - 1) } else { (0, len) };
        let fit = |index: i128| if index < 0 { index + len } else { index }.clamp(low, high);
        let start = start.map_or(if step < 0 { high } else { low }, fit);
        let stop = stop.map_or(if step < 0 { low } else { high }, fit);
        Selection(Progression { start, stop, step })
    }

    fn len(self) -> usize {
        self.0.len() as usize
    }

    /// The selected indexes, if they are adjacent and rising.
    pub fn run(self) -> Option<std::ops::Range<usize>> {
        (self.0.step == 1).then(|| self.0.start as usize..self.0.stop.max(self.0.start) as usize)
    }

    pub fn indexes(self) -> impl Iterator<Item = usize> {
        // A step too large for this cast is never taken.
        let (start, step) = (self.0.start as usize, self.0.step as usize);
        (0..self.len()).map(move |count| start.wrapping_add(count.wrapping_mul(step)))
    }

    pub fn pick<T: Weighed + Copy>(self, meter: &Meter, items: &[T]) -> Result<Buffer<T>> {
        self.pick_into(meter, items, Buffer::with_capacity(meter, self.len() as u64)?)
    }

    #[inline]
    pub fn pick_items(self, heap: &mut Heap, items: Id<Seq>) -> Result<Id<Seq>> {
        let picked = heap.new_seq(self.len())?;
        heap.add_inline(self.pick_into(&heap.meter, &heap[items], picked)?)
    }

    #[inline(always)]
    fn pick_into<T: Weighed + Copy>(
        self,
        meter: &Meter,
        items: &[T],
        mut picked: Buffer<T>,
    ) -> Result<Buffer<T>> {
        if let Some(run) = self.run() {
            return picked.extend(meter, &items[run]).map(|()| picked);
        }
        meter.charge(self.len() as u64)?;
        self.indexes().for_each(|index| _ = picked.push_if_room(items[index]));
        Ok(picked)
    }

    pub fn pick_chars(self, heap: &mut Heap, text: Id<Str>) -> Result<Val> {
        if let Some(run) = self.run() {
            return heap
                .substring(text, heap.byte_offset(text, run.start)?..heap.byte_offset(text, run.end)?);
        }
        if self.0.step == -1
            && self.len() == heap.char_count(text)
            && let Some(reversed) = heap.packed(text).and_then(Packed::reversed)
        {
            return heap.packed_str(reversed);
        }
        let mut short = [0; 24];
        if let (Some(short), true) = (short.get_mut(..self.len()), heap.is_ascii(text)) {
            let whole = heap.str(text).as_bytes();
            short.iter_mut().zip(self.indexes()).for_each(|(byte, index)| *byte = whole[index]);
            return heap
                .meter
                .charge(short.len() as u64 / 2)
                .and_then(|()| heap.str_of(std::str::from_utf8(short).unwrap_or_default()));
        }
        let mut picked = Text::with_capacity(&heap.meter, self.len() as u64)?;
        let (whole, is_ascii) = (heap.str(text), heap.is_ascii(text));
        heap.meter.charge(self.len() as u64)?;
        if is_ascii {
            let characters = self.indexes().map(|index| char::from(whole.as_bytes()[index]));
            picked.append(&heap.meter, self.len() as u64, |out| out.extend(characters))?;
            return heap.new_str(picked);
        }
        for index in self.indexes() {
            if let Some(c) = whole[heap.byte_offset(text, index)?..].chars().next() {
                picked.push(&heap.meter, c)?;
            }
        }
        heap.new_str(picked)
    }

    pub fn replace<T: Weighed + Copy>(self, meter: &Meter, list: &mut Buffer<T>, source: &[T]) -> Result<()> {
        match self.run() {
            Some(run) => list.splice(meter, run, source)?,
            None if source.len() == self.len() => self.overwrite(meter, list, source.iter().copied())?,
            None => {
                let (given, wanted) = (source.len(), self.len());
                return Err(Fault::value_error(format!(
                    "attempt to assign sequence of size {given} to extended slice of size {wanted}"
                )));
            }
        }
        Ok(())
    }

    pub fn overwrite<T: Weighed>(
        self,
        meter: &Meter,
        list: &mut [T],
        items: impl Iterator<Item = T>,
    ) -> Result<()> {
        meter.charge(self.len() as u64 * self.0.step.unsigned_abs().min(4) as u64 * T::BYTES / 32)?;
        self.indexes().zip(items).for_each(|(index, item)| list[index] = item);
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

//! The mark-and-sweep collector. The VM runs it between instructions, when it knows every root.

use super::{Heap, Id, IterState, Object, Val};
use crate::buffer::Weighed;
use crate::fault::Result;
use crate::limits::Limit;

/// Garbage that is not worth a collection.
const MIN_INTERVAL_BYTES: u64 = 256 << 10;
/// A heap that was never larger than this leaves no holes worth closing.
const MIN_HOLES_BYTES: u64 = 16 << 20;

/// Receives the roots of a collection.
pub(crate) struct Marker<'a> {
    heap: &'a mut Heap,
    /// Values looked at.
    visits: u64,
}

impl Heap {
    #[inline]
    pub fn is_collection_due(&self) -> bool {
        self.meter.held() > self.collect_at + self.vacant
    }

    /// Frees all that `mark_roots` cannot reach. The caller holds `outside` bytes beyond the heap.
    pub fn collect(&mut self, mark_roots: impl FnOnce(&mut Marker), outside: u64) -> Result<()> {
        self.meter.charge(32 + self.arenas.slots())?;
        self.high_water = self.high_water.max(self.meter.held());
        self.arenas.begin_marking();
        let characters = std::mem::take(&mut self.characters);
        let mut marker = Marker { heap: self, visits: 0 };
        marker.mark_all(&characters);
        mark_roots(&mut marker);
        while marker.trace_some() {}
        let visits = marker.visits;
        self.characters = characters;
        let census = self.arenas.sweep();
        self.meter.set_held(census.held + self.characters.bytes() + outside);
        self.vacant = census.vacant;
        self.schedule_collection();
        // The one charge that follows its work, which is unknown until done. The memory limit bounds it.
        self.meter.charge(visits / 2)?;
        self.close_holes()
    }

    /// Survivors of a much larger heap keep the allocator's free space in small holes. A program that left some
    /// behind at each of several sizes would make the process several times as large as its memory limit.
    fn close_holes(&mut self) -> Result<()> {
        let live = self.meter.held() - self.vacant;
        if self.high_water >= MIN_HOLES_BYTES && live < self.high_water / 5 * 2 {
            self.meter.charge(live / 16 + self.arenas.slots())?;
            self.arenas.relocate();
            self.high_water = 0;
        }
        Ok(())
    }

    /// The next collection comes when the live data has doubled, or half of the remaining room is used.
    pub(super) fn schedule_collection(&mut self) {
        let live = self.meter.held() - self.vacant;
        let room = self.meter.limit(Limit::Memory).saturating_sub(self.meter.held());
        self.collect_at = live + live.max(MIN_INTERVAL_BYTES).min(room / 2);
    }
}

impl Marker<'_> {
    pub fn mark_all(&mut self, values: &[Val]) {
        for &value in values {
            match value {
                Val::None | Val::Bool(_) | Val::Int(_) | Val::Float(_) => self.visits += 1,
                _ => self.mark(value),
            }
        }
    }

    #[inline]
    pub fn mark(&mut self, value: Val) {
        self.visits += 1;
        match value {
            Val::BigInt(id) => self.keep(id),
            Val::Complex(id) => self.keep(id),
            Val::Str(id) => self.keep(id),
            Val::Bytes(id) => self.keep(id),
            Val::List(id) | Val::Tuple(id) | Val::Slice(id) => self.keep(id),
            Val::Dict(id) => self.keep(id),
            Val::View(_, id) => self.keep(id),
            Val::Set(id) | Val::FrozenSet(id) => self.keep(id),
            Val::Range(id) => self.keep(id),
            Val::Iterator(id) => self.keep(id),
            Val::Exception(id) => self.keep(id),
            Val::Function(id) => self.keep(id),
            Val::BoundMethod(_, id) | Val::Cell(id) => self.keep(id),
            Val::Unbound | Val::None | Val::Bool(_) | Val::Int(_) | Val::Float(_) => {}
            Val::Builtin(_) | Val::Math(_) | Val::Descriptor(..) | Val::MathModule => {}
            Val::Type(_) | Val::ExceptionClass(_) => {}
        }
    }

    pub fn keep<T: Object>(&mut self, id: Id<T>) {
        self.visits += 2;
        T::arena_mut(&mut self.heap.arenas).mark(id);
    }

    /// Marks the contents of marked objects, and says whether there were any.
    fn trace_some(&mut self) -> bool {
        let before = self.visits;
        self.trace_each(|marker, seq: &super::Seq| marker.mark_all(seq));
        self.trace_each(|marker, &dict: &Id<super::Dict>| marker.keep(dict));
        self.trace_each(|marker, &cell: &Val| marker.mark(cell));
        self.trace_each(|marker, set: &super::Set| {
            set.places().iter().for_each(|member| marker.mark(member.key))
        });
        self.trace_each(|marker, dict: &super::Dict| {
            dict.positions().iter().for_each(|entry| marker.mark_all(&[entry.key, entry.value]));
        });
        self.trace_each(|marker, iter: &super::Iter| marker.trace_iterator(iter.state));
        self.trace_each(|marker, raised: &super::Raised| marker.keep(raised.args));
        self.trace_each(|marker, function: &super::Function| {
            marker.keep(function.qualified_name);
            marker.keep(function.closure);
        });
        while let Some(id) = self.heap.arenas.strs.untraced() {
            self.heap.trace_str(id);
        }
        self.visits > before
    }

    fn trace_each<T: Object + Weighed>(&mut self, trace: impl Fn(&mut Self, &T)) {
        while let Some(id) = T::arena_mut(&mut self.heap.arenas).untraced() {
            let object = std::mem::take(&mut self.heap[id]);
            self.visits += 2;
            trace(self, &object);
            self.heap[id] = object;
        }
    }

    pub fn trace_iterator(&mut self, state: IterState) {
        match state {
            IterState::Finished | IterState::Count { .. } => {}
            IterState::Gathered { seq, after } => self.mark_all(&[Val::List(seq), Val::Iterator(after)]),
            IterState::Seq { seq, .. } | IterState::ReversedSeq { seq, .. } => self.keep(seq),
            IterState::Str { text, .. } => self.keep(text),
            IterState::Bytes { bytes, .. } => self.keep(bytes),
            IterState::Range { range, .. } => self.keep(range),
            IterState::Dict { dict, .. } => self.keep(dict),
            IterState::Set { set, .. } => self.keep(set),
            IterState::Zip { sources, .. } => self.keep(sources),
            IterState::Enumerate { source, count: value } | IterState::Filter { source, function: value } => {
                self.mark_all(&[Val::Iterator(source), value]);
            }
            IterState::Map { function, sources } => self.mark_all(&[function, Val::Tuple(sources)]),
            IterState::Calls { function, sentinel } => self.mark_all(&[function, Val::Cell(sentinel)]),
            IterState::Generator { registers, .. } => self.keep(registers),
        }
    }
}

//! The mark-and-sweep collector.
//!
//! A collection is asked for by whoever holds a [`Scope`], at a point where it can name the values that it needs.
//! Objects older than the scope are all kept, so the natives and VMs that wait below it need name nothing.

use super::{
    Bound, Boxed, DefinedClass, Dict, Function, Generator, Heap, Id, Instance, Iter, IterState, Linked,
};
use super::{Raised, Seq, Set, Stored, Val};
use crate::fault::{Cause, Result};
use crate::profile::HAS_PROGRAMS;

/// Garbage that is not worth a collection.
const MIN_INTERVAL_BYTES: u64 = 256 << 10;
/// A heap that was never larger than this leaves no holes worth closing.
const MIN_HOLES_BYTES: u64 = 16 << 20;

/// The right to free the objects that were made since it began.
pub(crate) struct Scope {
    /// Zero for the scope of a whole run.
    era: u32,
    /// Bytes in use at which its next collection is due.
    collect_at: u64,
}

/// Receives the roots of a collection.
pub(crate) struct Marker<'a> {
    heap: &'a mut Heap,
    /// Values looked at.
    visits: u64,
}

impl Heap {
    /// The scope of the outermost VM.
    pub fn whole_scope(&self) -> Scope {
        self.scope_of(0)
    }

    /// Runs work that can free its own garbage as it goes, with [`Heap::tidy`].
    pub fn scoped<T>(&mut self, work: impl FnOnce(&mut Heap, &mut Scope) -> Result<T>) -> Result<T> {
        self.last_era = self.last_era.checked_add(1).ok_or(Cause::Nesting)?;
        let outer = std::mem::replace(&mut self.era, self.last_era);
        let result = work(self, &mut self.scope_of(self.era));
        self.era = outer;
        result
    }

    /// The next collection comes when the data has doubled, or half of the remaining room is used.
    fn scope_of(&self, era: u32) -> Scope {
        let used = self.meter.held() - self.vacant;
        let limit = if era == 0 { self.meter.capacity() } else { self.meter.ceiling() };
        let room = limit.saturating_sub(self.meter.held());
        Scope { era, collect_at: used + used.max(MIN_INTERVAL_BYTES).min(room / 2) }
    }

    /// Marks a point at which the holder of `scope` could collect, and says whether it should.
    #[inline(always)]
    pub fn safe_point(&self, scope: &Scope) -> bool {
        if scope.era == 0 {
            self.meter.allow_for_garbage();
        }
        #[cfg(test)]
        if super::stress::is_on() {
            return true;
        }
        self.meter.held() > scope.collect_at + self.vacant
    }

    /// Collects if it is time to. Of the objects made in `scope`, only those that `mark_roots` reaches are kept.
    #[inline]
    pub fn tidy(&mut self, scope: &mut Scope, mark_roots: impl Fn(&mut Marker)) -> Result<()> {
        if self.safe_point(scope) { self.collect(scope, &mark_roots, 0) } else { Ok(()) }
    }

    /// The outermost VM holds `outside` bytes beyond the heap.
    #[cold]
    pub fn collect(
        &mut self,
        scope: &mut Scope,
        mark_roots: &dyn Fn(&mut Marker),
        outside: u64,
    ) -> Result<()> {
        // Only a program can open an inner scope.
        let era = if HAS_PROGRAMS { scope.era } else { 0 };
        self.meter.charge(32 + self.arenas.slots())?;
        self.high_water = self.high_water.max(self.meter.held());
        self.arenas.begin_marking(era);
        let mut marker = Marker { heap: self, visits: 0 };
        marker.mark_own_roots();
        mark_roots(&mut marker);
        while marker.trace_some() {}
        let visits = marker.visits;
        if era == 0 {
            self.spares.keep(self.arenas.seqs.unmarked());
            self.spares.keep_entries(self.arenas.dicts.unmarked());
        }
        self.recent_strings.retain(|id| self.arenas.strs.is_marked(id));
        let census = self.arenas.sweep(era);
        self.vacant = census.vacant;
        // The one charge that follows its work, which is unknown until done. The memory limit bounds it.
        self.meter.charge(visits / 2)?;
        if era == 0 {
            self.last_era = 0;
            // Counting afresh also forgets the scratch space that was dropped without being discarded.
            self.meter.set_held(
                census.held
                    + self.characters.bytes()
                    + super::Holding::bytes(&self.symbols)
                    + self.shared.bytes
                    + outside,
            )?;
            self.close_holes()?;
        } else {
            self.meter.release(census.freed);
            self.vacant = self.vacant.min(self.meter.held());
        }
        *scope = self.scope_of(era);
        Ok(())
    }

    /// Survivors of a much larger heap keep the allocator's free space in small holes. A program that left some
    /// behind at each of several sizes would make the process several times as large as its memory limit.
    fn close_holes(&mut self) -> Result<()> {
        let live = self.meter.held() - self.vacant;
        if HAS_PROGRAMS && self.high_water >= MIN_HOLES_BYTES && live < self.high_water / 5 * 2 {
            self.meter.charge(live / 16 + self.arenas.slots())?;
            self.spares = Default::default();
            self.arenas.relocate();
            self.high_water = 0;
        }
        Ok(())
    }
}

impl Marker<'_> {
    pub fn mark_all(&mut self, values: &[Val]) {
        for &value in values {
            match value {
                Val::None | Val::False | Val::True | Val::Int(_) | Val::Float(_) => self.visits += 1,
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
            Val::Set(id) | Val::FrozenSet(id) => self.keep(id),
            Val::Iterator(id) => self.keep(id),
            Val::Generator(id) => self.keep(id),
            Val::Exception(id) => self.keep(id),
            Val::Function(id) => self.keep(id),
            Val::Bound(id) => self.keep(id),
            Val::Class(id) => self.keep(id),
            Val::Instance(id) => self.keep(id),
            Val::Object(id) => self.keep(id),
            Val::Cell(id) => self.keep(id),
            Val::Unbound | Val::None | Val::NotImplemented | Val::Ellipsis => {}
            Val::False
            | Val::True
            | Val::Int(_)
            | Val::Float(_)
            | Val::Native(_)
            | Val::NativeClass(_)
            | Val::Module(_) => {}
        }
    }

    pub fn keep<T: Stored>(&mut self, id: Id<T>) {
        self.visits += 2;
        if T::IS_BUILT {
            T::arena_mut(&mut self.heap.arenas).mark(id);
        }
    }

    pub fn keep_any<T: Stored>(&mut self, id: Option<Id<T>>) {
        id.into_iter().for_each(|id| self.keep(id));
    }

    fn mark_own_roots(&mut self) {
        self.keep_any(self.heap.shared.globals);
        for index in 0..self.heap.characters.len() {
            self.mark(self.heap.characters[index]);
        }
        for index in 0..self.heap.symbols.len() {
            self.mark(self.heap.symbols.positions()[index].key);
        }
        for index in 0..self.heap.singletons.len() {
            self.keep(self.heap.singletons[index].1);
        }
        for index in 0..self.heap.imported.len() {
            self.keep(self.heap.imported[index].1);
        }
    }

    /// Marks the contents of marked objects, and says whether there were any.
    fn trace_some(&mut self) -> bool {
        let before = self.visits;
        self.trace_each(|marker, seq: &Seq| marker.mark_all(seq));
        self.trace_each(|marker, set: &Set| set.places().iter().for_each(|place| marker.mark(place.key)));
        self.trace_each(|marker, dict: &Dict| {
            dict.positions().iter().for_each(|entry| marker.mark_all(&[entry.key, entry.value]));
        });
        self.trace_each(|marker, raised: &Raised| {
            marker.keep(raised.args);
            marker.keep_any(raised.instance);
            marker.keep_any(raised.cause);
            marker.keep_any(raised.context);
            marker.keep_any(raised.attributes);
            raised.trace.iter().for_each(|location| marker.keep(location.source));
        });
        self.trace_each(|marker, linked: &Linked| {
            marker.keep_any(linked.globals);
            marker.mark_all(&linked.constants);
            linked.caches.iter().for_each(|cache| marker.mark(cache.found));
        });
        if HAS_PROGRAMS {
            self.trace_objects();
        }
        while let Some(id) = self.heap.arenas.strs.untraced() {
            self.heap.trace_str(id);
        }
        self.visits > before
    }

    fn trace_objects(&mut self) {
        self.trace_each(|marker, &cell: &Val| marker.mark(cell));
        self.trace_each(|marker, instance: &Instance| {
            marker.mark_all(&[instance.class.value(), instance.base]);
            marker.mark_all(&instance.fields);
        });
        self.trace_each(|marker, boxed: &Boxed| boxed.object.trace(marker));
        self.trace_each(|marker, iter: &Iter| marker.trace_iterator(iter.state));
        self.trace_each(|marker, bound: &Bound| marker.mark_all(&[bound.function, bound.receiver]));
        self.trace_each(|marker, generator: &Generator| {
            marker.keep(generator.linked);
            marker.mark_all(&generator.registers);
        });
        self.trace_each(|marker, function: &Function| {
            marker.keep(function.linked);
            marker.keep(function.closure);
            marker.keep_any(function.attributes);
        });
        self.trace_each(|marker, class: &DefinedClass| {
            [class.name, class.qualified_name].into_iter().for_each(|name| marker.keep(name));
            [class.namespace, class.fields].into_iter().for_each(|table| marker.keep(table));
            [class.bases, class.order].into_iter().for_each(|classes| marker.keep(classes));
            marker.keep_any(class.meta);
            marker.keep_any(class.complaint);
        });
    }

    fn trace_each<T: Stored>(&mut self, trace: impl Fn(&mut Self, &T)) {
        while let Some(id) = T::arena_mut(&mut self.heap.arenas).untraced() {
            let object = std::mem::take(&mut self.heap[id]);
            self.visits += 2;
            trace(self, &object);
            self.heap[id] = object;
        }
    }

    fn trace_iterator(&mut self, state: IterState) {
        match state {
            IterState::Finished | IterState::Count { .. } => {}
            IterState::Seq { seq, .. } | IterState::ReversedSeq { seq, .. } => self.keep(seq),
            IterState::Str { text, .. } => self.keep(text),
            IterState::Bytes { bytes, .. } => self.keep(bytes),
            IterState::Dict { dict, .. } => self.keep(dict),
            IterState::Set { set, .. } => self.keep(set),
        }
    }
}

//! Run-time values, and the objects of one run.
//!
//! A value is two words and `Copy`; objects refer to each other by slot number. So dropping a heap is flat,
//! and cycles cannot leak.

mod arena;
mod collect;
mod dict;
mod objects;
mod set;
mod string;
mod val;

use std::cell::Cell;
use std::ops::{Index, IndexMut};

use num_bigint::BigInt;

use crate::buffer::{Buffer, Weighed};
use crate::fault::{Cause, Fault, Result};
use crate::lang::{Exception, Type};
use crate::meter::{Access, Meter};
use crate::num::Complex;
use arena::Arena;
pub(crate) use arena::Id;
pub(crate) use collect::Marker;
pub(crate) use dict::{Dict, Entry};
pub(crate) use objects::{Bytes, Function, Iter, IterState, Raised, Range, Seq};
pub(crate) use set::{Member, Probe, Set};
use string::LongText;
pub(crate) use string::Str;
pub(crate) use val::{Val, View};

/// Fuel for making, sweeping and freeing one object.
const OBJECT_FUEL: u64 = 8;

/// Levels of native recursion, which only comparing frozensets inside frozensets needs.
const MAX_NATIVE_DEPTH: u32 = 64;

/// Objects in lower slots are few enough to stay in the processor's cache.
const CACHED_SLOTS: u32 = 4096;

/// A kind of heap object.
pub(crate) trait Object: Default + Weighed {
    /// Tells its arena from the others, for `Meter::charge_access`.
    const KIND: u64;
    fn arena(arenas: &Arenas) -> &Arena<Self>;
    fn arena_mut(arenas: &mut Arenas) -> &mut Arena<Self>;
}

macro_rules! arenas {
    ($($field:ident: $type:ty,)*) => {
        /// One arena for each kind of object, so that a handle can only name the right kind.
        #[derive(Default)]
        pub(crate) struct Arenas { $($field: Arena<$type>,)* }

        #[allow(non_camel_case_types)]
        enum Kind { $($field,)* }

        $(impl Object for $type {
            const KIND: u64 = (Kind::$field as u64 + 1) << 33;
            #[inline]
            fn arena(arenas: &Arenas) -> &Arena<Self> { &arenas.$field }
            #[inline]
            fn arena_mut(arenas: &mut Arenas) -> &mut Arena<Self> { &mut arenas.$field }
        })*

        impl Arenas {
            fn begin_marking(&mut self) { $(self.$field.begin_marking();)* }
            fn slots(&self) -> u64 { 0 $(+ self.$field.slots())* }
            fn relocate(&mut self) { $(self.$field.relocate();)* }
            fn sweep(&mut self) -> arena::Census { arena::Census::default() $(.and(self.$field.sweep()))* }
        }
    };
}

arenas! {
    ints: BigInt,
    complexes: Complex,
    strs: Str,
    long_texts: LongText,
    bytes: Bytes,
    seqs: Seq,
    dicts: Dict,
    views: Id<Dict>,
    sets: Set,
    ranges: Range,
    iters: Iter,
    functions: Function,
    cells: Val,
    exceptions: Raised,
}

pub(crate) struct Heap {
    pub meter: Meter,
    /// What the program has printed. The output limit bounds it.
    pub printed: String,
    arenas: Arenas,
    /// The one-character ASCII strings made so far, by code.
    characters: Buffer<Val>,
    /// Bytes that are held as vacant slots.
    vacant: u64,
    /// Bytes in use at which the next collection is due.
    collect_at: u64,
    /// The most bytes that a collection has started with, since the objects were last moved.
    high_water: u64,
    nans: Cell<u64>,
    /// Levels of native recursion under way.
    depth: Cell<u32>,
    /// Iterators that the current instruction has used up, with their states from before.
    consumed: Vec<(Id<Iter>, IterState)>,
}

impl Heap {
    pub fn new(meter: Meter) -> Self {
        let mut heap = Heap {
            meter,
            printed: String::new(),
            arenas: Arenas::default(),
            characters: Buffer::default(),
            vacant: 0,
            collect_at: 0,
            high_water: 0,
            nans: Cell::new(0),
            depth: Cell::new(0),
            consumed: Vec::new(),
        };
        heap.schedule_collection();
        heap
    }

    /// Gives a slot to an object whose buffers are already paid for.
    #[inline]
    pub fn add<T: Object>(&mut self, object: T) -> Result<Id<T>> {
        self.meter.charge(OBJECT_FUEL)?;
        let id = T::arena_mut(&mut self.arenas).add(&self.meter, &mut self.vacant, object)?;
        if id.slot() >= CACHED_SLOTS {
            self.meter.note_fresh(T::KIND, id.slot().into());
        }
        Ok(id)
    }

    /// Pays for reaching an object, which may be far from those that were used lately.
    #[inline]
    fn charge_reach<T: Object>(&self, id: Id<T>) {
        if id.slot() >= CACHED_SLOTS {
            std::hint::cold_path();
            self.meter.charge_access(Access::Object, T::KIND, id.slot().into());
        }
    }

    /// Pays for reading at a byte offset that the program chose, in what an object holds.
    #[inline]
    pub fn charge_offset<T: Object>(&self, id: Id<T>, offset: usize) {
        // The first bytes are paid for with the object.
        if offset >= 64 {
            self.meter.charge_access(Access::Read, contents(id), offset as u64 / 64);
        }
    }

    /// The item of a list or a tuple at an index that the program chose, which must be in bounds.
    #[inline(always)]
    pub fn item(&self, seq: Id<Seq>, index: usize) -> Val {
        self.charge_offset(seq, index * Val::BYTES as usize);
        self[seq][index]
    }

    /// Replaces the item that `item` would give.
    #[inline]
    pub fn set_item(&mut self, list: Id<Seq>, index: usize, item: Val) {
        self.meter.charge_write();
        self[list][index] = item;
    }

    /// An object to change, and the meter to pay for the change.
    #[inline]
    pub fn edit<T: Object>(&mut self, id: Id<T>) -> (&mut T, &Meter) {
        self.charge_reach(id);
        (&mut T::arena_mut(&mut self.arenas)[id], &self.meter)
    }

    /// An int in its one valid form: inline if it fits 64 bits.
    pub fn new_int(&mut self, value: BigInt) -> Result<Val> {
        // Arithmetic leaves spare room in its result, which the size would not count; a copy has none.
        self.copy_int(&value)
    }

    pub fn copy_int(&mut self, value: &BigInt) -> Result<Val> {
        if let Ok(small) = i64::try_from(value) {
            return Ok(Val::Int(small));
        }
        let bytes = objects::int_bytes(value);
        self.meter.reserve(bytes)?;
        self.meter.charge_bytes(bytes)?;
        self.add(value.clone()).map(Val::BigInt)
    }

    pub fn new_i128(&mut self, value: i128) -> Result<Val> {
        i64::try_from(value).map_or_else(|_| self.new_int(value.into()), |small| Ok(Val::Int(small)))
    }

    /// A newly computed float. CPython's containers compare by identity first, which only a NaN can
    /// reveal, so each new NaN gets its own payload to stand for its address.
    #[inline]
    pub fn new_float(&self, value: f64) -> Val {
        if value.is_nan() {
            self.nans.set(self.nans.get() + 1);
            return Val::Float(f64::from_bits((0x7ff8 << 48) | (self.nans.get() & ((1 << 48) - 1))));
        }
        Val::Float(value)
    }

    pub fn new_complex(&mut self, value: Complex) -> Result<Val> {
        self.add(value).map(Val::Complex)
    }

    pub fn new_bytes(&mut self, bytes: Bytes) -> Result<Val> {
        self.add(bytes).map(Val::Bytes)
    }

    pub fn new_list(&mut self, items: Seq) -> Result<Val> {
        self.add(items).map(Val::List)
    }

    pub fn new_tuple(&mut self, items: Seq) -> Result<Val> {
        self.add(items).map(Val::Tuple)
    }

    #[inline]
    pub fn append(&mut self, list: Id<Seq>, item: Val) -> Result<()> {
        let (items, meter) = self.edit(list);
        items.push(meter, item)
    }

    pub fn tuple_of(&mut self, items: &[Val]) -> Result<Val> {
        self.new_tuple(Seq::copied(&self.meter, items)?)
    }

    pub fn new_exception(&mut self, class: Exception, arguments: &[Val]) -> Result<Id<Raised>> {
        let args = self.add(Seq::copied(&self.meter, arguments)?)?;
        self.add(Raised { class, args, trace: Buffer::default() })
    }

    /// The fault that raises `KeyError(key)`.
    pub fn key_error(&mut self, key: Val) -> Fault {
        self.throw(Exception::KeyError, &[key])
    }

    /// The fault that raises `class(*arguments)`.
    pub fn throw(&mut self, class: Exception, arguments: &[Val]) -> Fault {
        self.new_exception(class, arguments).map_or_else(|fault| fault, |id| Cause::Throw(id.slot()).into())
    }

    /// Runs work that may come back here, if the native stack has room for it.
    pub fn nested<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        if self.depth.get() == MAX_NATIVE_DEPTH {
            return Err(Cause::Nesting.into());
        }
        self.depth.set(self.depth.get() + 1);
        let result = work();
        self.depth.set(self.depth.get() - 1);
        result
    }

    /// Leaves a lazy iterator's items with it, for the operation that is about to start again.
    pub fn hold_gathered(&mut self, iterator: Id<Iter>, seq: Id<Seq>) -> Result<()> {
        let after = self.add(Iter { ..self[iterator] })?;
        self[iterator].state = IterState::Gathered { seq, after };
        Ok(())
    }

    /// Notes an iterator's state before it is used up, in case the instruction has to start again.
    pub fn remember(&mut self, iterator: Id<Iter>) -> Result<()> {
        self.meter.reserve(96)?;
        self.consumed.push((iterator, self[iterator].state));
        Ok(())
    }

    /// Puts back the iterators that the current instruction has used up.
    pub fn rewind_iterators(&mut self) {
        while let Some((iterator, state)) = self.consumed.pop() {
            self[iterator].state = state;
        }
    }

    /// Makes final what the current instruction did to iterators.
    #[inline]
    pub fn commit_iterators(&mut self) {
        if !self.consumed.is_empty() {
            self.release_gathered();
        }
    }

    #[cold]
    fn release_gathered(&mut self) {
        for (iterator, state) in std::mem::take(&mut self.consumed) {
            if let IterState::Gathered { after, .. } = state {
                self[iterator].state = self[after].state;
            }
        }
    }

    /// `type(value)`, or the class of an exception as the error.
    pub fn class_of(&self, value: Val) -> Result<Type, Exception> {
        Ok(match value {
            Val::None | Val::Unbound | Val::Cell(_) => Type::None,
            Val::Bool(_) => Type::Bool,
            Val::Int(_) | Val::BigInt(_) => Type::Int,
            Val::Float(_) => Type::Float,
            Val::Complex(_) => Type::Complex,
            Val::Str(_) => Type::Str,
            Val::Bytes(_) => Type::Bytes,
            Val::List(_) => Type::List,
            Val::Tuple(_) => Type::Tuple,
            Val::Dict(_) => Type::Dict,
            Val::Set(_) => Type::Set,
            Val::FrozenSet(_) => Type::FrozenSet,
            Val::Range(_) => Type::Range,
            Val::Slice(_) => Type::Slice,
            Val::View(View::Keys, _) => Type::DictKeys,
            Val::View(View::Values, _) => Type::DictValues,
            Val::View(View::Items, _) => Type::DictItems,
            Val::Iterator(id) => self[id].class,
            Val::Function(_) => Type::Function,
            Val::Builtin(_) | Val::Math(_) | Val::BoundMethod(..) => Type::BuiltinFunction,
            Val::Descriptor(_, method) if method.is_static() => Type::BuiltinFunction,
            Val::Descriptor(..) => Type::MethodDescriptor,
            Val::Type(_) | Val::ExceptionClass(_) => Type::Class,
            Val::MathModule => Type::Module,
            Val::Exception(id) => return Err(self[id].class),
        })
    }

    /// `type(value).__name__`.
    pub fn type_name(&self, value: Val) -> &'static str {
        self.class_of(value).map_or_else(Exception::name, Type::name)
    }
}

/// The meter's name for the array that an object holds.
#[inline]
fn contents<T: Object>(id: Id<T>) -> u64 {
    T::KIND | 1 << 32 | u64::from(id.slot())
}

impl<T: Object> Index<Id<T>> for Heap {
    type Output = T;

    #[inline]
    fn index(&self, id: Id<T>) -> &T {
        self.charge_reach(id);
        &T::arena(&self.arenas)[id]
    }
}

impl<T: Object> IndexMut<Id<T>> for Heap {
    #[inline]
    fn index_mut(&mut self, id: Id<T>) -> &mut T {
        self.charge_reach(id);
        &mut T::arena_mut(&mut self.arenas)[id]
    }
}

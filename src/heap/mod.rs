//! Run-time values, and the objects of one run.
//!
//! A value is two words and `Copy`; objects refer to each other by slot number. So dropping a heap is flat,
//! and cycles cannot leak.

mod arena;
mod class;
pub(crate) mod classes;
mod collect;
mod dict;
mod frozen;
mod linked;
mod native;
mod object;
mod objects;
mod raised;
mod recent;
mod set;
mod shared;
mod signature;
mod spares;
#[cfg(test)]
pub(crate) mod stress;
mod string;
mod task;
mod val;

use std::any::TypeId;
use std::cell::Cell;
use std::ops::{Index, IndexMut};

use num_bigint::{BigInt, BigUint, Sign};

use crate::buffer::{Buffer, Weighed, block_bytes};
use crate::fault::{Cause, Fault, Result};
use crate::meter::{Access, Meter};
use crate::num::Complex;
use crate::options::Settings;
use crate::profile::HAS_PROGRAMS;
pub(crate) use arena::Id;
use arena::{Arena, Holding};
pub(crate) use class::{Class, DefinedClass, Instance, Symbol};
pub(crate) use collect::{Marker, Scope};
pub(crate) use dict::{Dict, Entry, Search};
pub(crate) use frozen::Frozen;
pub(crate) use linked::{AttributeCache, Linked};
pub(crate) use native::{
    Args, Boundary, Collection, Keyword, LoopState, Member, Module, NativeClass, Owner, Registry, Role, Table,
};
pub(crate) use native::{is_listed, natives, run_native};
pub(crate) use object::{Boxed, Handle, Object};
pub(crate) use objects::{Bound, Bytes, Function, Generator, Iter, IterState, Part, Progress, Seq};
pub(crate) use raised::{Location, Raised};
pub(crate) use set::{Hashed, Probe, Set, SetSearch};
pub(crate) use signature::{Coercion, MAX_PARAMETERS, Signature};
use string::LongText;
pub(crate) use string::{Str, hash_bytes};
pub(crate) use task::{Reply, Resumption, Step, Task, Want};
pub(crate) use val::Val;

/// Fuel for making, sweeping and freeing one object.
const OBJECT_FUEL: u64 = 6;

/// Levels of native recursion: special methods that containers call, and frozensets inside frozensets.
const MAX_NATIVE_DEPTH: u32 = 64;

/// Objects in lower slots are few enough to stay in the processor's cache.
const CACHED_SLOTS: u32 = 4096;

/// A kind of heap object.
pub(crate) trait Stored: Default + Weighed {
    /// Tells its arena from the others, for `Meter::charge_access`.
    const KIND: u64;
    /// Whether this build can make one. If not, the optimiser drops all code that reads one.
    const IS_BUILT: bool;
    fn arena(arenas: &Arenas) -> &Arena<Self>;
    fn arena_mut(arenas: &mut Arenas) -> &mut Arena<Self>;
}

macro_rules! arenas {
    ($($field:ident: $type:ty $(where $is_built:ident)?,)*) => {
        /// One arena for each kind of object, so that a handle can only name the right kind.
        #[derive(Default)]
        pub(crate) struct Arenas { $($field: Arena<$type>,)* }

        #[allow(non_camel_case_types)]
        enum Kind { $($field,)* }

        $(impl Stored for $type {
            const KIND: u64 = (Kind::$field as u64 + 1) << 33;
            const IS_BUILT: bool = true $(&& $is_built)?;
            #[inline]
            fn arena(arenas: &Arenas) -> &Arena<Self> { &arenas.$field }
            #[inline]
            fn arena_mut(arenas: &mut Arenas) -> &mut Arena<Self> { &mut arenas.$field }
        })*

        impl Arenas {
            fn begin_marking(&mut self, era: u32) { $(if <$type>::IS_BUILT { self.$field.begin_marking(era) })* }
            fn slots(&self) -> u64 { 0 $(+ self.$field.slots())* }
            fn freeze(&mut self, meter: &Meter, vacant: &mut u64) -> Result<()> { $(self.$field.freeze(meter, vacant)?;)* Ok(()) }
            fn thaw(&mut self) -> bool { true $(&& self.$field.thaw())* }
            fn relocate(&mut self) { $(self.$field.relocate();)* }
            fn sweep(&mut self, era: u32) -> arena::Census {
                let mut census = arena::Census::default();
                $(if <$type>::IS_BUILT { census = census.and(self.$field.sweep(era)) })*
                census
            }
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
    sets: Set,
    iters: Iter where HAS_PROGRAMS,
    functions: Function where HAS_PROGRAMS,
    cells: Val where HAS_PROGRAMS,
    exceptions: Raised,
    generators: Generator where HAS_PROGRAMS,
    methods: Bound where HAS_PROGRAMS,
    classes: DefinedClass where HAS_PROGRAMS,
    instances: Instance where HAS_PROGRAMS,
    objects: Boxed where HAS_PROGRAMS,
    units: Linked,
}

pub(crate) struct Heap {
    pub meter: Meter,
    pub registry: &'static Registry,
    pub settings: Settings,
    /// What the program has printed. The output limit bounds it.
    pub printed: String,
    /// What it has written to `sys.stderr`, under the same limit.
    pub printed_errors: String,
    /// The containers whose `repr` is under way.
    pub printing: Seq,
    /// The modules whose sources have begun to run.
    pub imported: Vec<(&'static Module, Id<Linked>)>,
    /// Goes up when a class is made or changed, which voids what was cached about any class.
    pub class_epoch: u64,
    /// Whether a `class` statement waits for its metaclass to call `type.__new__`, which nothing else may.
    pub awaits_class: bool,
    /// VMs that wait for the running one.
    pub reentries: u32,
    /// Natives and iterators that are running inside one another, in place of handing a step to the VM.
    pub shortcuts: u32,
    /// The serial number of the last exception that came with a hint, and the hint.
    hint: Option<(u32, String)>,
    arenas: Arenas,
    spares: spares::Spares,
    /// The one-character ASCII strings made so far, by code.
    characters: Buffer<Val>,
    recent_strings: recent::RecentStrings,
    symbols: Dict,
    shared: shared::Shared,
    adopted: Option<Box<frozen::State>>,
    singletons: Vec<(TypeId, Id<Boxed>)>,
    /// Bytes that are held as vacant slots.
    vacant: u64,
    /// The era of the innermost scope, and the highest one so far.
    era: u32,
    last_era: u32,
    /// The most bytes that a collection has started with, since the objects were last moved.
    high_water: u64,
    nans: Cell<u64>,
    serials: u32,
    /// Levels of native recursion under way.
    depth: u32,
}

impl Heap {
    pub fn new(meter: Meter, registry: &'static Registry, settings: Settings) -> Self {
        Heap {
            meter,
            registry,
            settings,
            printed: String::new(),
            printed_errors: String::new(),
            printing: Seq::default(),
            imported: Vec::new(),
            class_epoch: 0,
            awaits_class: false,
            reentries: 0,
            shortcuts: 0,
            hint: None,
            arenas: Arenas::default(),
            spares: spares::Spares::default(),
            characters: Buffer::default(),
            recent_strings: recent::RecentStrings::default(),
            symbols: Dict::default(),
            shared: shared::Shared::default(),
            adopted: None,
            singletons: Vec::new(),
            vacant: 0,
            era: 0,
            last_era: 0,
            high_water: 0,
            nans: Cell::new(0),
            serials: 0,
            depth: 0,
        }
    }

    /// Whether the run may use a native.
    #[inline]
    pub fn admits(&self, member: &Member) -> bool {
        member.profile <= self.settings.profile || self.settings.has_modules || member.is_operator_of_data()
    }

    /// A number for an object that hashes by identity. A slot's number would make a set's order depend on when
    /// the collector ran, and so on the memory limit.
    pub fn new_serial(&mut self) -> u32 {
        self.serials = self.serials.wrapping_add(1);
        self.serials
    }

    /// Gives a slot to an object whose buffers are already paid for.
    pub fn add<T: Stored>(&mut self, object: T) -> Result<Id<T>> {
        self.add_inline(object)
    }

    /// The same, for the few places that make most objects. It spares passing the object through memory.
    #[inline(always)]
    pub fn add_inline<T: Stored>(&mut self, object: T) -> Result<Id<T>> {
        if !T::IS_BUILT {
            return Err(Fault::beyond_strict());
        }
        self.meter.charge(OBJECT_FUEL)?;
        let id = T::arena_mut(&mut self.arenas).add(&self.meter, &mut self.vacant, object)?;
        if self.era > 0 {
            T::arena_mut(&mut self.arenas).stamp(id, self.era);
        }
        if id.slot() >= CACHED_SLOTS {
            self.meter.note_fresh(T::KIND, id.slot().into());
        }
        Ok(id)
    }

    /// Pays for reaching an object, which may be far from those that were used lately.
    #[inline]
    fn charge_reach<T: Stored>(&self, id: Id<T>) {
        assert!(T::IS_BUILT, "only `add` gives out handles");
        if id.slot() >= CACHED_SLOTS {
            std::hint::cold_path();
            self.meter.charge_access(Access::Object, T::KIND, id.slot().into());
        }
    }

    /// Pays for reading at a byte offset that the program chose, in what an object holds.
    #[inline]
    pub fn charge_offset<T: Stored>(&self, id: Id<T>, offset: usize) {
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

    /// Whether a loop can read its items by their index alone.
    #[inline]
    pub fn is_indexed(&self, value: Val) -> bool {
        value.as_seq().is_some() || value.as_str().is_some_and(|id| self.is_ascii(id))
    }

    /// Replaces the item that `item` would give.
    #[inline]
    pub fn set_item(&mut self, list: Id<Seq>, index: usize, item: Val) {
        self.meter.charge_write();
        self[list][index] = item;
    }

    /// An object to change, and the meter to pay for the change.
    #[inline]
    pub fn edit<T: Stored>(&mut self, id: Id<T>) -> (&mut T, &Meter) {
        self.charge_reach(id);
        (T::arena_mut(&mut self.arenas).edit(id), &self.meter)
    }

    /// An int in its one valid form: inline if it fits 64 bits.
    pub fn new_int(&mut self, value: BigInt) -> Result<Val> {
        // Arithmetic leaves spare room in its result, which the size would not count; a copy has none.
        self.copy_int(&value)
    }

    /// Like [`Heap::new_int`], for a value that was allocated with room for `words`, and has not grown.
    #[inline(always)]
    pub fn new_fitted_int(&mut self, value: BigInt, words: u64) -> Result<Val> {
        let used = value.iter_u64_digits().len() as u64;
        if used < 2 || used > words || used + 2 < words {
            return self.new_int(value);
        }
        self.meter.reserve(block_bytes(used, 8))?;
        self.add_inline(value).map(Val::BigInt)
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

    #[inline]
    pub fn new_i128(&mut self, value: i128) -> Result<Val> {
        if let Ok(small) = i64::try_from(value) {
            return Ok(Val::Int(small));
        }
        let (size, sign) = (value.unsigned_abs(), if value < 0 { Sign::Minus } else { Sign::Plus });
        self.meter.reserve(block_bytes(1 + u64::from(size >> 64 != 0), 8))?;
        self.meter.charge(2)?;
        let size = u64::try_from(size).map_or_else(|_| BigUint::from(size), BigUint::from);
        self.add_inline(BigInt::from_biguint(sign, size)).map(Val::BigInt)
    }

    /// A newly computed float. CPython's containers compare by identity first, which only a NaN can
    /// reveal, so each new NaN gets its own payload to stand for its address.
    #[inline]
    pub fn new_float(&self, value: f64) -> Val {
        if value.is_nan() {
            self.nans.set(self.nans.get() + 1);
            return Val::float(f64::from_bits((0x7ff8 << 48) | (self.nans.get() & ((1 << 48) - 1))));
        }
        Val::float(value)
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
        if self[list].push_if_room(item) { Ok(()) } else { self.grow_and_append(list, item) }
    }

    #[inline]
    pub fn tuple_of(&mut self, items: &[Val]) -> Result<Val> {
        self.add_seq_of(items).map(Val::Tuple)
    }

    /// Adds to what the program has printed.
    pub fn print(&mut self, text: &str) -> Result<()> {
        self.meter.charge_printing(text)?;
        self.printed.push_str(text);
        Ok(())
    }

    pub fn new_dict(&mut self) -> Result<Id<Dict>> {
        self.add(Dict::default())
    }

    #[inline]
    pub fn new_iterator(&mut self, class: &'static NativeClass, state: IterState) -> Result<Val> {
        let serial = self.new_serial();
        self.add_inline(Iter { class, state, serial }).map(Val::Iterator)
    }

    pub fn bind(&mut self, function: Val, receiver: Val) -> Result<Val> {
        self.add(Bound { function, receiver }).map(Val::Bound)
    }

    /// Runs work that may come back here, if the native stack has room for it.
    #[inline]
    pub fn nested<T>(&mut self, work: impl FnOnce(&mut Heap) -> Result<T>) -> Result<T> {
        if self.depth == MAX_NATIVE_DEPTH {
            return Err(Cause::Nesting.into());
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }
}

/// The meter's name for the array that an object holds.
#[inline]
fn contents<T: Stored>(id: Id<T>) -> u64 {
    T::KIND | 1 << 32 | u64::from(id.slot())
}

impl<T: Stored> Index<Id<T>> for Heap {
    type Output = T;

    #[inline]
    fn index(&self, id: Id<T>) -> &T {
        self.charge_reach(id);
        &T::arena(&self.arenas)[id]
    }
}

impl<T: Stored> IndexMut<Id<T>> for Heap {
    #[inline]
    fn index_mut(&mut self, id: Id<T>) -> &mut T {
        self.charge_reach(id);
        T::arena_mut(&mut self.arenas).edit(id)
    }
}

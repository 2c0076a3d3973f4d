//! A unit of code as one heap sees it: with its globals, its constants and its caches.
//!
//! Functions keep their unit alive, so both can outlive the program that made them.

use std::sync::Arc;

use super::arena::Holding;
use super::{Class, Heap, Id, Instance, Module, Seq, Symbol, Val, classes};
use crate::buffer::{Buffer, weighs};
use crate::fault::Result;
use crate::lang::tree::Constant;
use crate::lang::unit::{Code, Unit};
use crate::num::Complex;

const MAX_REMEMBERED_BITS: u64 = 1024;

#[derive(Default)]
pub(crate) struct Linked {
    /// `None` only in a vacant slot.
    unit: Option<Arc<Unit>>,
    /// Several units can share these. `None` if the unit has no globals.
    pub globals: Option<Id<Seq>>,
    /// Each is copied to the heap when first used.
    pub constants: Seq,
    /// One for each entry of [`Unit::attributes`].
    pub caches: Buffer<AttributeCache>,
    code_bytes: u64,
}

/// What an attribute instruction found last time.
#[derive(Clone, Copy, Default)]
pub(crate) struct AttributeCache {
    /// The class or module that it was found for, by `Heap::shape`. Zero is none.
    pub shape: u64,
    pub epoch: u64,
    /// A method or a member of a module, or an int for the index of a field.
    pub found: Val,
    pub symbol: Option<Symbol>,
}

weighs!(Linked = 80, AttributeCache = 56);

impl Linked {
    #[inline]
    pub fn unit(&self) -> &Arc<Unit> {
        self.unit.as_ref().expect("a live handle")
    }

    #[inline]
    pub fn code(&self, index: u32) -> &Code {
        &self.unit().codes[index as usize]
    }

    /// The qualified name of a code.
    pub fn code_name(&self, index: u32) -> &str {
        self.unit().code_name(index)
    }
}

impl Holding for Linked {
    fn bytes(&self) -> u64 {
        self.constants.bytes() + self.caches.bytes() + self.code_bytes
    }
}

impl Heap {
    /// Makes a unit ready to run. A session's cell uses the `globals` that it was compiled for.
    pub fn link(&mut self, unit: Arc<Unit>, mut globals: Option<Id<Seq>>) -> Result<Id<Linked>> {
        if globals.is_none() && !unit.globals.is_empty() {
            globals = Some(self.add(Seq::filled(&self.meter, Val::Unbound, unit.globals.len() as u64)?)?);
        }
        let constants = Buffer::filled(&self.meter, Val::Unbound, unit.constants.len() as u64)?;
        let caches = Buffer::filled(&self.meter, AttributeCache::default(), unit.attributes.len() as u64)?;
        // A session can keep any number of cells alive. One program is bounded by the source limit.
        let code_bytes = unit.cell.as_ref().map_or(0, |cell| cell.source.len() as u64 + unit.bytes());
        self.meter.reserve(code_bytes)?;
        self.add(Linked { unit: Some(unit), globals, constants, caches, code_bytes })
    }

    pub fn constant(&mut self, linked: Id<Linked>, index: u32) -> Result<Val> {
        let index = index as usize;
        if self[linked].constants[index].is_unbound() {
            let unit = self[linked].unit().clone();
            self[linked].constants[index] = match unit.constants[index] {
                Constant::None => Val::None,
                Constant::Ellipsis => Val::Ellipsis,
                Constant::Bool(value) => Val::bool(value),
                Constant::Int(value) => Val::Int(value),
                Constant::Float(value) => Val::float(value),
                Constant::BigInt(ref value) => self.copy_int(value)?,
                Constant::Imaginary(im) => self.new_complex(Complex { re: 0.0, im })?,
                Constant::Str(ref text) if let [byte] = *text.as_bytes() => self.new_char(byte.into())?,
                Constant::Str(ref text) => self.str_of(text)?,
                Constant::Bytes(ref bytes) => self.new_bytes(Buffer::copied(&self.meter, bytes)?)?,
            };
        }
        Ok(self[linked].constants[index])
    }

    /// Keeps a value in a constant's place. A large int is not worth its memory, and each NaN is a new object.
    pub fn remember(&mut self, linked: Id<Linked>, index: u32, value: Val) {
        match value {
            Val::BigInt(id) if self[id].bits() > MAX_REMEMBERED_BITS => {}
            Val::Float(float) if float.get().is_nan() => {}
            Val::Complex(_) => {}
            _ => self[linked].constants[index as usize] = value,
        }
    }

    /// The running unit, which is always in the processor's cache.
    #[inline(always)]
    pub fn linked(&self, id: Id<Linked>) -> &Linked {
        &self.arenas.units[id]
    }

    /// The unit of a module whose source has begun to run.
    pub fn imported(&self, module: &Module) -> Option<Id<Linked>> {
        self.imported.iter().find(|(known, _)| std::ptr::eq(*known, module)).map(|&(_, linked)| linked)
    }

    /// The value of a global of a unit, by name.
    pub fn global(&self, linked: Id<Linked>, name: &str) -> Result<Option<Val>> {
        let unit = self[linked].unit();
        self.meter.charge(4 + unit.globals.len() as u64 / 2)?;
        let slot = unit.globals.iter().position(|&variable| *unit.variables[variable as usize].name == *name);
        Ok(slot
            .zip(self[linked].globals)
            .map(|(slot, globals)| self[globals][slot])
            .filter(|value| !value.is_unbound()))
    }

    /// What an attribute instruction found last time, if that holds for this object too.
    #[inline(always)]
    pub fn cached_attribute(&self, linked: Id<Linked>, index: u32, object: Val) -> Option<Val> {
        let cache = &self.linked(linked).caches[index as usize];
        (cache.shape == self.shape(object) && cache.epoch == self.class_epoch).then_some(cache.found)
    }

    /// The same, if that was a field of an instance.
    #[inline(always)]
    pub fn cached_field(&self, linked: Id<Linked>, index: u32, instance: Id<Instance>) -> Option<usize> {
        let Val::Int(field) = self.cached_attribute(linked, index, Val::Instance(instance))? else {
            return None;
        };
        Some(field as usize)
    }

    /// The slots of a unit's globals, which are always in the processor's cache.
    #[inline(always)]
    pub fn slots(&self, globals: Id<Seq>) -> &[Val] {
        &self.arenas.seqs[globals]
    }

    #[inline(always)]
    pub fn slots_mut(&mut self, globals: Id<Seq>) -> &mut [Val] {
        &mut self.arenas.seqs[globals]
    }

    /// A number that is the same for values whose attributes are found in the same way, or zero.
    #[inline(always)]
    pub fn shape(&self, value: Val) -> u64 {
        match value {
            Val::List(_) => shape_of(Class::Native(&classes::LIST)),
            Val::Instance(id) => shape_of(self[id].class),
            _ => self.other_shape(value),
        }
    }

    #[inline(never)]
    fn other_shape(&self, value: Val) -> u64 {
        match value {
            Val::Module(module) => std::ptr::from_ref(module).addr() as u64,
            // These hold attributes in other ways.
            Val::NativeClass(_) | Val::Class(_) | Val::Function(_) | Val::Exception(_) => 0,
            _ => shape_of(self.class_of(value)),
        }
    }
}

#[inline(always)]
fn shape_of(class: Class) -> u64 {
    match class {
        Class::Native(class) => std::ptr::from_ref(class).addr() as u64,
        Class::Defined(id) => 1 << 63 | u64::from(id.slot()),
    }
}

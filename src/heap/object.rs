//! The values of native classes other than the core ones: any Rust struct, behind a handle.

use std::any::{Any, TypeId};
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use super::arena::Holding;
use super::{Dict, Heap, Id, Marker, NativeClass, Val, classes};
use crate::buffer::{Weighed, block_bytes, weighs};
use crate::fault::Result;
use crate::meter::Meter;

/// What a native value holds. Its behaviour is in its class's table.
pub(crate) trait Object: Any + Send {
    /// Marks every value that it holds.
    fn trace(&self, marker: &mut Marker);

    /// The memory of the buffers that it holds, which were charged as they grew.
    fn bytes(&self) -> u64 {
        0
    }

    /// Where its own attributes go, if a program can give it any.
    fn attributes(&mut self) -> Option<&mut Option<Id<Dict>>> {
        None
    }

    /// Its contents, if it is bytes-like without being a bytes.
    fn as_bytes(&self) -> Option<&[u8]> {
        None
    }

    /// Its length, if its class has `__len__` and is true when that is not zero.
    fn length(&self) -> Option<usize> {
        None
    }

    /// Start, stop and step, if a host gets it as a range.
    fn as_range(&self) -> Option<[i128; 3]> {
        None
    }
}

impl Object for () {
    fn trace(&self, _: &mut Marker) {}
}

pub(crate) struct Boxed {
    pub class: &'static NativeClass,
    pub serial: u32,
    box_bytes: u32,
    pub object: Box<dyn Object>,
}

weighs!(Boxed = 32);

impl Default for Boxed {
    fn default() -> Self {
        Boxed { class: &classes::OBJECT, serial: 0, box_bytes: 0, object: Box::new(()) }
    }
}

impl Holding for Boxed {
    fn bytes(&self) -> u64 {
        u64::from(self.box_bytes) + self.object.bytes()
    }
}

/// A native value that is known to hold a `T`. Index the heap with it.
pub(crate) struct Handle<T>(Id<Boxed>, PhantomData<fn() -> T>);

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Handle<T> {}

impl<T> Handle<T> {
    pub fn value(self) -> Val {
        Val::Object(self.0)
    }
}

impl Heap {
    pub fn new_object<T: Object + Weighed>(&mut self, class: &'static NativeClass, object: T) -> Result<Val> {
        self.add_object(class, object).map(Handle::value)
    }

    pub fn add_object<T: Object + Weighed>(
        &mut self,
        class: &'static NativeClass,
        object: T,
    ) -> Result<Handle<T>> {
        let (box_bytes, serial) = (block_bytes(1, T::BYTES), self.new_serial());
        self.meter.reserve(box_bytes)?;
        let id = self.add(Boxed { class, serial, box_bytes: box_bytes as u32, object: Box::new(object) })?;
        Ok(Handle(id, PhantomData))
    }

    /// The `T` that a value holds, also if an instance of a subclass wraps it.
    #[inline]
    pub fn downcast<T: Object>(&self, value: Val) -> Option<Handle<T>> {
        let Val::Object(id) = self.plain(value) else { return None };
        (&*self[id].object as &dyn Any).is::<T>().then_some(Handle(id, PhantomData))
    }

    /// What [`Heap::downcast`] would give a handle to, at half the cost of using one.
    #[inline(always)]
    pub fn peek<T: Object>(&self, value: Val) -> Option<&T> {
        let Val::Object(id) = self.plain(value) else { return None };
        (&*self[id].object as &dyn Any).downcast_ref()
    }

    #[inline(always)]
    pub fn peek_mut<T: Object>(&mut self, value: Val) -> Option<&mut T> {
        let Val::Object(id) = self.plain(value) else { return None };
        (&mut *self[id].object as &mut dyn Any).downcast_mut()
    }

    /// The length of a native container other than a core one, if that is at hand.
    #[inline]
    pub fn native_length(&self, value: Val) -> Option<usize> {
        self.meter.charge_later(1);
        match value {
            Val::Object(id) => self[id].object.length(),
            _ => self.native_dict(value).map(|id| self[id].len()),
        }
    }

    /// The contents of anything that has CPython's buffer protocol.
    pub fn bytes_like(&self, value: Val) -> Option<&[u8]> {
        match self.plain(value) {
            Val::Bytes(id) => Some(&self[id]),
            Val::Object(id) => self[id].object.as_bytes(),
            _ => None,
        }
    }

    /// A native value to change, and the meter to pay for the change.
    #[inline]
    pub fn edit_object<T: Object>(&mut self, handle: Handle<T>) -> (&mut T, &Meter) {
        let (boxed, meter) = self.edit(handle.0);
        (
            (&mut *boxed.object as &mut dyn Any).downcast_mut().expect("checked when the handle was made"),
            meter,
        )
    }

    /// The one `T` of this run, such as a module's cache, which `make` is asked for on first use.
    pub fn singleton<T: Object>(
        &mut self,
        make: impl FnOnce(&mut Heap) -> Result<Handle<T>>,
    ) -> Result<Handle<T>> {
        if let Some(existing) = self.existing_singleton() {
            return Ok(existing);
        }
        let made = make(self)?;
        self.singletons.push((TypeId::of::<T>(), made.0));
        Ok(made)
    }

    /// The one `T` of this run, if it has been made.
    #[inline]
    pub fn existing_singleton<T: Object>(&self) -> Option<Handle<T>> {
        let (_, id) = self.singletons.iter().find(|(kind, _)| *kind == TypeId::of::<T>())?;
        Some(Handle(*id, PhantomData))
    }
}

impl<T: Object> Index<Handle<T>> for Heap {
    type Output = T;

    #[inline]
    fn index(&self, handle: Handle<T>) -> &T {
        (&*self[handle.0].object as &dyn Any).downcast_ref().expect("checked when the handle was made")
    }
}

impl<T: Object> IndexMut<Handle<T>> for Heap {
    #[inline]
    fn index_mut(&mut self, handle: Handle<T>) -> &mut T {
        self.edit_object(handle).0
    }
}

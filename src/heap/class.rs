//! Classes of either kind, their instances, and finding a name in them.

use super::arena::Holding;
use super::{Collection, Dict, Entry, Heap, Id, NativeClass, Role, Seq, Str, Val, classes};
use crate::buffer::weighs;
use crate::fault::Result;
use crate::lang::Special;
use crate::profile::HAS_PROGRAMS;

#[derive(Clone, Copy)]
pub(crate) enum Class {
    Native(&'static NativeClass),
    Defined(Id<DefinedClass>),
}

impl Default for Class {
    fn default() -> Self {
        Class::Native(&classes::OBJECT)
    }
}

impl PartialEq for Class {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.value().is_identical(other.value())
    }
}

impl Class {
    #[inline]
    pub fn value(self) -> Val {
        match self {
            Class::Native(class) => Val::NativeClass(class),
            Class::Defined(id) => Val::Class(id),
        }
    }
}

/// A name that is one object throughout a run, so that tables compare it by identity.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Symbol {
    pub text: Id<Str>,
    hash: u32,
}

/// A class made by a `class` statement.
#[derive(Default)]
pub(crate) struct DefinedClass {
    pub name: Id<Str>,
    pub qualified_name: Id<Str>,
    /// Keyed by symbols.
    pub namespace: Id<Dict>,
    pub bases: Id<Seq>,
    /// The class and its ancestors, in the order in which they are searched.
    pub order: Id<Seq>,
    /// Only the library makes metaclasses.
    pub meta: Option<Id<DefinedClass>>,
    /// The native class whose values its instances wrap. `None` stands for `object`.
    pub layout: Option<&'static NativeClass>,
    /// The symbols of its instances' attributes. An entry's position is the index into [`Instance::fields`].
    pub fields: Id<Dict>,
    /// Every ancestor has `__slots__`, so `fields` cannot grow.
    pub is_closed: bool,
    pub kind: Option<Collection>,
    /// For an abstract class: why it can have no instances.
    pub complaint: Option<Id<Str>>,
    pub serial: u32,
    /// The special methods looked up since `specials_epoch`. Unbound is not yet known, and a cell is absent.
    pub specials: Seq,
    pub specials_epoch: u64,
}

#[derive(Default)]
pub(crate) struct Instance {
    pub class: Class,
    /// The list, str or other native value that it is too, if its class derives from such a one.
    pub base: Val,
    /// An attribute that it lacks is unbound, or past the end. A native class uses these as it likes.
    pub fields: Seq,
    pub serial: u32,
}

weighs!(DefinedClass = 144, Instance = 64);

impl Instance {
    /// Assigns a field, unless that needs more room.
    #[inline]
    pub fn try_set_field(&mut self, index: usize, value: Val) -> bool {
        let len = self.fields.len();
        match self.fields.get_mut(index) {
            Some(field) => *field = value,
            None => return index == len && self.fields.push_if_room(value),
        }
        true
    }
}

impl Holding for DefinedClass {
    fn bytes(&self) -> u64 {
        self.specials.bytes()
    }
}

impl Holding for Instance {
    fn bytes(&self) -> u64 {
        self.fields.bytes()
    }

    fn relocate(&mut self) {
        self.fields.relocate();
    }
}

impl Heap {
    /// `type(value)`.
    #[inline]
    pub fn class_of(&self, value: Val) -> Class {
        Class::Native(match value {
            Val::None | Val::Unbound => &classes::NONE,
            Val::NotImplemented => &classes::NOT_IMPLEMENTED,
            Val::Ellipsis => &classes::ELLIPSIS,
            Val::False | Val::True => &classes::BOOL,
            Val::Int(_) | Val::BigInt(_) => &classes::INT,
            Val::Float(_) => &classes::FLOAT,
            Val::Complex(_) => &classes::COMPLEX,
            Val::Str(_) => &classes::STR,
            Val::Bytes(_) => &classes::BYTES,
            Val::List(_) => &classes::LIST,
            Val::Tuple(_) => &classes::TUPLE,
            Val::Dict(_) => &classes::DICT,
            Val::Set(_) => &classes::SET,
            Val::FrozenSet(_) => &classes::FROZENSET,
            Val::Slice(_) => &classes::SLICE,
            Val::Iterator(id) => self[id].class,
            Val::Generator(_) => &classes::GENERATOR,
            Val::Exception(id) => self[id].class,
            Val::Function(_) => &classes::FUNCTION,
            Val::Bound(id) if matches!(self[id].function, Val::Native(_)) => &classes::BUILTIN_FUNCTION,
            Val::Bound(_) => &classes::METHOD,
            Val::Native(member) => match member.role {
                Role::Method | Role::Forward(_) => &classes::METHOD_DESCRIPTOR,
                Role::Field | Role::Constant | Role::Setter => &classes::FIELD_DESCRIPTOR,
                Role::Function | Role::ClassMethod | Role::Constructor | Role::Class(_) => {
                    &classes::BUILTIN_FUNCTION
                }
            },
            Val::NativeClass(_) => &classes::TYPE,
            Val::Class(id) => return self[id].meta.map_or(Class::Native(&classes::TYPE), Class::Defined),
            Val::Module(_) => &classes::MODULE_CLASS,
            Val::Instance(id) => return self[id].class,
            Val::Object(id) => self[id].class,
            Val::Cell(_) => &classes::CELL,
        })
    }

    /// The name of a class as messages give it.
    pub fn class_name(&self, class: Class) -> &str {
        match class {
            Class::Native(class) => class.name,
            Class::Defined(id) => self.str(self[id].name),
        }
    }

    /// `__name__`.
    pub fn short_class_name(&self, class: Class) -> &str {
        if let Class::Native(class) = class { class.short_name() } else { self.class_name(class) }
    }

    /// The name of a value's class as messages give it. CPython cuts a long one too.
    pub fn type_name(&self, value: Val) -> &str {
        let name = self.class_name(self.class_of(value));
        &name[..name.floor_char_boundary(200)]
    }

    /// The native value that an instance of a subclass wraps, or else the value itself.
    #[inline]
    pub fn plain(&self, mut value: Val) -> Val {
        while let Val::Instance(id) = value
            && !self[id].base.is_unbound()
        {
            value = self[id].base;
        }
        value
    }

    /// What an exact `bytearray` holds: no other native class wraps a bytes.
    #[inline]
    pub fn as_bytearray(&self, value: Val) -> Option<Id<super::Bytes>> {
        let Val::Instance(id) = value else { return None };
        if let Instance { class: Class::Native(_), base: Val::Bytes(bytes), .. } = self[id] {
            Some(bytes)
        } else {
            None
        }
    }

    /// The table of a dict, a `defaultdict`, a `Counter` or an `OrderedDict`. They differ only for a missing key.
    #[inline(always)]
    pub fn native_dict(&self, value: Val) -> Option<Id<Dict>> {
        match value {
            Val::Instance(id) if let Instance { class: Class::Native(_), base, .. } = self[id] => {
                base.as_dict()
            }
            _ => value.as_dict(),
        }
    }

    /// The native class whose values a class's instances are, or wrap.
    pub fn layout(&self, class: Class) -> &'static NativeClass {
        match class {
            Class::Native(class) => class,
            Class::Defined(id) => self[id].layout.unwrap_or(&classes::OBJECT),
        }
    }

    pub fn collection_kind(&self, value: Val) -> Option<Collection> {
        match self.class_of(value) {
            Class::Native(class) => class.resolved(self.registry).order.iter().find_map(|class| class.kind),
            Class::Defined(id) => self[id].kind,
        }
    }

    /// The class at this place in the order in which a class's ancestors are searched.
    pub fn ancestor(&self, class: Class, index: usize) -> Option<Class> {
        match class {
            Class::Native(class) => {
                class.resolved(self.registry).order.get(index).copied().map(Class::Native)
            }
            Class::Defined(id) => self[self[id].order].get(index).and_then(|class| class.as_class()),
        }
    }

    pub fn ancestors(&self, class: Class) -> impl Iterator<Item = Class> {
        (0..).map_while(move |index| self.ancestor(class, index))
    }

    /// By inheritance alone. A class has a bounded number of ancestors.
    pub fn is_subclass(&self, class: Class, of: Class) -> bool {
        match (class, of) {
            (Class::Native(class), Class::Native(of)) => class.is_subclass_of(of),
            (Class::Native(_), Class::Defined(_)) => false,
            (Class::Defined(id), _) => {
                self.meter.charge_later(self[self[id].order].len() as u64 / 2);
                self[self[id].order].iter().any(|ancestor| ancestor.is_identical(of.value()))
            }
        }
    }

    pub fn is_instance(&self, value: Val, of: &'static NativeClass) -> bool {
        self.is_subclass(self.class_of(value), Class::Native(of))
    }

    /// Whether a method of `owner` must be kept from the bytes that a value wraps. Those of a bytearray can
    /// change, and the methods of `bytes` would hold on to them or hand them out.
    #[inline]
    pub fn hides_bytes_from(&self, value: Val, owner: &'static NativeClass) -> bool {
        !self.layout(self.class_of(value)).is_subclass_of(owner)
    }

    pub fn new_instance(&mut self, class: Class, base: Val) -> Result<Id<Instance>> {
        if let (Class::Defined(id), Val::Unbound) = (class, base)
            && let Some(complaint) = self[id].complaint
        {
            let message = crate::buffer::Text::copied(&self.meter, self.str(complaint))?;
            return Err(crate::fault::Fault::type_error(message.into_string()));
        }
        let room = if let Class::Defined(id) = class { self[self[id].fields].len().min(16) } else { 0 };
        let (fields, serial) = (self.new_seq(room)?, self.new_serial());
        let id = self.add(Instance { class, base, fields, serial })?;
        match base {
            Val::Exception(raised) => self[raised].instance = Some(id),
            // Its methods hand this out, where CPython's make a copy.
            Val::Str(text) => self.note_reuse(text),
            _ => {}
        }
        Ok(id)
    }

    pub fn intern(&mut self, name: &str) -> Result<Symbol> {
        let hash = super::string::hash_bytes(&self.meter, name.as_bytes())?;
        if let Some(text) = self.interned(hash, name)? {
            return Ok(Symbol { text, hash });
        }
        let text = self.add_text(crate::buffer::Text::copied(&self.meter, name)?)?;
        self.add_symbol(Symbol { text, hash })
    }

    pub fn intern_str(&mut self, text: Id<Str>) -> Result<Symbol> {
        let hash = self.hash_str(text)?;
        match self.interned(hash, self.str(text))? {
            Some(text) => Ok(Symbol { text, hash }),
            None => self.add_symbol(Symbol { text, hash }),
        }
    }

    fn interned(&self, hash: u32, name: &str) -> Result<Option<Id<Str>>> {
        self.meter.charge_bytes(name.len() as u64)?;
        let is_name = |key| matches!(key, Val::Str(id) if self.str(id) == name);
        let position = self.symbols.find(&self.meter, hash.into(), is_name)?;
        Ok(position.and_then(|position| self.symbols.positions()[position].key.as_str()))
    }

    fn add_symbol(&mut self, symbol: Symbol) -> Result<Symbol> {
        self.symbols.append(&self.meter, symbol.entry(Val::None)).map(|()| symbol)
    }

    /// Where a table that is keyed by symbols has this one.
    #[inline]
    pub fn symbol_position(&self, table: Id<Dict>, name: Symbol) -> Result<Option<usize>> {
        self[table].find(&self.meter, name.hash.into(), |key| key.is_identical(Val::Str(name.text)))
    }

    pub fn get_symbol(&self, table: Id<Dict>, name: Symbol) -> Result<Option<Val>> {
        Ok(self.symbol_position(table, name)?.map(|position| self[table].positions()[position].value))
    }

    /// Returns the entry's position.
    pub fn set_symbol(&mut self, table: Id<Dict>, name: Symbol, value: Val) -> Result<usize> {
        let position = self.symbol_position(table, name)?;
        let (table, meter) = self.edit(table);
        match position {
            Some(position) => table.set_value(position, value),
            None => table.append(meter, name.entry(value))?,
        }
        Ok(position.unwrap_or(table.positions().len() - 1))
    }

    /// What a class or an ancestor holds under a name, unbound. The first `skipped` ancestors are left out.
    pub fn find_in_class(&self, class: Class, name: Symbol, skipped: usize) -> Result<Option<Val>> {
        for ancestor in (skipped..).map_while(|index| self.ancestor(class, index)) {
            let found = match ancestor {
                Class::Defined(id) => {
                    self.meter.charge(2).and_then(|()| self.get_symbol(self[id].namespace, name))?
                }
                Class::Native(class) => {
                    self.meter.charge(20)?;
                    class.own_member(self.registry, self.str(name.text)).map(Val::Native)
                }
            };
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// A class's special method, unbound.
    #[inline]
    pub fn special_of(&mut self, class: Class, special: Special) -> Result<Option<Val>> {
        let id = match class {
            _ if !HAS_PROGRAMS => return Ok(None),
            Class::Native(class) => {
                return Ok(class.resolved(self.registry).specials[special as usize].map(Val::Native));
            }
            Class::Defined(id) => id,
        };
        match self[id].specials.get(special as usize) {
            Some(Val::Cell(_)) if self[id].specials_epoch == self.class_epoch => Ok(None),
            Some(&known) if self[id].specials_epoch == self.class_epoch && !known.is_unbound() => {
                Ok(Some(known))
            }
            _ => self.find_special(id, special),
        }
    }

    #[cold]
    fn find_special(&mut self, id: Id<DefinedClass>, special: Special) -> Result<Option<Val>> {
        let (name, epoch) = (self.intern(special.name())?, self.class_epoch);
        let found = self.find_in_class(Class::Defined(id), name, 0)?;
        let (class, meter) = self.edit(id);
        if class.specials.is_empty() || class.specials_epoch != epoch {
            class.specials.truncate(0);
            class.specials.push_repeated(meter, Val::Unbound, Special::ALL.len() as u64)?;
            class.specials_epoch = epoch;
        }
        class.specials[special as usize] = found.unwrap_or(Val::Cell(Id::default()));
        Ok(found)
    }
}

impl Symbol {
    fn entry(self, value: Val) -> Entry {
        Entry { hash: self.hash.into(), key: Val::Str(self.text), value }
    }
}

//! Attribute instructions when their cache has missed, which fill it for next time.

use super::{Destination, Vm};
use crate::fault::Result;
use crate::heap::{AttributeCache, Heap, Member, Role, Step, Symbol, Val};
use crate::lang::bytecode::Reg;
use crate::lang::unit::Unit;
use crate::ops::attribute::{self, Shortcut};
use crate::ops::{self};

impl Vm {
    fn symbol(&self, heap: &mut Heap, unit: &Unit, index: u32) -> Result<Symbol> {
        if let Some(symbol) = heap[self.frame.linked].caches[index as usize].symbol {
            return Ok(symbol);
        }
        let symbol = heap.intern(&unit.attributes[index as usize])?;
        Ok(*heap[self.frame.linked].caches[index as usize].symbol.insert(symbol))
    }

    fn remember(&self, heap: &mut Heap, index: u32, object: Val, found: Val) {
        let (shape, epoch) = (heap.shape(object), heap.class_epoch);
        let cache = &mut heap[self.frame.linked].caches[index as usize];
        *cache =
            AttributeCache { shape, epoch, found: if shape == 0 { Val::Unbound } else { found }, ..*cache };
    }

    /// What the cache holds for this object, after bringing it up to date. Unbound means that there is no shortcut.
    fn look_up(&self, heap: &mut Heap, unit: &Unit, index: u32, object: Val) -> Result<Val> {
        if let Some(found) = heap.cached_attribute(self.frame.linked, index, object) {
            return Ok(found);
        }
        let found = match object {
            Val::Module(module) => {
                heap.meter.charge(20)?;
                let member = module.member(&unit.attributes[index as usize]);
                member.map_or(Val::Unbound, |member| {
                    if let Role::Class(class) = member.role {
                        Val::NativeClass(class)
                    } else {
                        Val::Native(member)
                    }
                })
            }
            _ => match self
                .symbol(heap, unit, index)
                .and_then(|name| attribute::shortcut(heap, object, name))?
            {
                Some(Shortcut::Field(field)) => Val::count(field),
                Some(Shortcut::Bind(found)) => found,
                None => Val::Unbound,
            },
        };
        self.remember(heap, index, object, found);
        Ok(found)
    }

    #[inline(never)]
    pub(super) fn attribute(&self, heap: &mut Heap, unit: &Unit, index: u32, object: Val) -> Result<Step> {
        match (self.look_up(heap, unit, index, object)?, object) {
            (Val::Int(field), Val::Instance(id))
                if let Some(&value) =
                    heap[id].fields.get(field as usize).filter(|value| !value.is_unbound()) =>
            {
                Ok(value.into())
            }
            (Val::Unbound | Val::Int(_), _) => {
                let step =
                    self.symbol(heap, unit, index).and_then(|name| attribute::get(heap, object, name))?;
                if let (Step::Value(export @ (Val::Function(_) | Val::Class(_))), Val::Module(_)) =
                    (&step, object)
                {
                    self.remember(heap, index, object, *export);
                }
                Ok(step)
            }
            (constant @ Val::Native(Member { role: Role::Constant, .. }), Val::Module(_)) => {
                ops::call(heap, constant, &[])
            }
            (member, Val::Module(_)) => Ok(member.into()),
            (found, _) => ops::bind(heap, found, Some(object), heap.class_of(object)),
        }
    }

    #[inline(never)]
    pub(super) fn load_method(
        &mut self,
        heap: &mut Heap,
        unit: &Unit,
        index: u32,
        object: Val,
        callee: Reg,
    ) -> Result<()> {
        let found = self.look_up(heap, unit, index, object)?;
        if ops::takes_receiver(found) && !matches!(object, Val::Module(_)) {
            self.set(callee, found);
            self.set(callee + 1, object);
            return Ok(());
        }
        let step = self.attribute(heap, unit, index, object)?;
        self.set(callee + 1, Val::Unbound);
        self.start(heap, step, Destination::Register(callee))
    }

    /// Assigns, or deletes for no value.
    #[inline(never)]
    pub(super) fn store_attribute(
        &self,
        heap: &mut Heap,
        unit: &Unit,
        index: u32,
        object: Val,
        value: Option<Val>,
    ) -> Result<Step> {
        let name = self.symbol(heap, unit, index)?;
        let step = attribute::set(heap, object, name, value)?;
        if let (Val::Instance(_), Some(_), None) =
            (object, value, heap.cached_attribute(self.frame.linked, index, object))
        {
            let field = attribute::field_to_store(heap, object, name)?;
            self.remember(heap, index, object, field.map_or(Val::Unbound, Val::count));
        }
        Ok(step)
    }
}

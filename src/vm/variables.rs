//! Names that are not bound.

use super::{Vm, host};
use crate::fault::{Cause, Fault, Result};
use crate::heap::{Class, Heap, Val};
use crate::lang::tree::Variable;
use crate::lang::unit::Unit;
use crate::lang::{Exception, MemberId, ModuleId, Predefined};
use crate::{call, ops};

/// A native of the library, as a program sees it.
pub(super) fn member(heap: &mut Heap, id: MemberId) -> Result<Val> {
    ops::bind(heap, Val::Native(heap.registry.member(id)), None, Class::default())
        .and_then(|step| ops::settle(heap, step))
}

fn import(heap: &mut Heap, id: ModuleId) -> Result<Val> {
    call::import(heap, heap.registry.modules[usize::from(id.0)]).and_then(|step| ops::settle(heap, step))
}

#[cold]
pub(super) fn unbound(heap: &mut Heap, variable: &Variable, is_free: bool) -> Fault {
    const NO_VALUE: &str = "where it is not associated with a value";
    let name = &variable.name;
    if variable.scope == 0 {
        let raised = heap.catch(Fault::raise(Exception::NameError, format!("name '{name}' is not defined")));
        raised
            .inspect(|&id| heap[id].missing_name = Some(name.clone()))
            .map_or_else(|fault| fault, Fault::from)
    } else if is_free {
        Fault::raise(
            Exception::NameError,
            format!("cannot access free variable '{name}' {NO_VALUE} in enclosing scope"),
        )
    } else {
        Fault::raise(
            Exception::UnboundLocalError,
            format!("cannot access local variable '{name}' {NO_VALUE}"),
        )
    }
}

impl Vm {
    /// What an unbound global means.
    #[inline(never)]
    pub(super) fn predefined(&self, heap: &mut Heap, unit: &Unit, global: u32) -> Result<Val> {
        let variable = unit.global(global);
        let function = if unit.is_library { None } else { host::function(heap, &variable.name)? };
        let value = match variable.predefined {
            _ if let Some(function) = function => function,
            Some(Predefined::Member(id)) => member(heap, id)?,
            Some(Predefined::Module(id)) => import(heap, id)?,
            Some(Predefined::Export(id)) => {
                import(heap, id).and_then(|module| ops::attribute::get_now(heap, module, &variable.name))?
            }
            Some(Predefined::Withheld) => {
                let message = format!(
                    "`{}` is not an input, and the builtin of that name is not admitted",
                    variable.name
                );
                return Err(Cause::Refuse("name", message).into());
            }
            None => return Err(unbound(heap, variable, false)),
        };
        // Only `del` could tell that the slot now holds it.
        let is_deletable = variable.volatile || (unit.cell.is_some() && heap.is_assigned(global));
        if let (false, Some(globals)) = (is_deletable, heap[self.frame.linked].globals) {
            heap[globals][global as usize] = value;
        }
        Ok(value)
    }
}

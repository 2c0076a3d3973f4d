//! Constants, and names that are not bound.

use super::Vm;
use crate::buffer::Buffer;
use crate::builtins::math_member;
use crate::fault::{Cause, Fault, Result};
use crate::heap::Val;
use crate::lang::bytecode::Reg;
use crate::lang::tree::{Constant, VariableId};
use crate::lang::{Exception, Predefined};
use crate::num::Complex;

#[inline]
pub(super) fn predefined(meaning: Predefined) -> Option<Val> {
    match meaning {
        Predefined::Function(builtin) => Some(Val::Builtin(builtin)),
        Predefined::Type(class) => Some(Val::Type(class)),
        Predefined::Exception(class) => Some(Val::ExceptionClass(class)),
        Predefined::MathModule => Some(Val::MathModule),
        Predefined::Math(member) => Some(math_member(member)),
        Predefined::Withheld => None,
    }
}

impl Vm<'_> {
    pub(super) fn constant(&mut self, index: u32) -> Result<Val> {
        let (index, heap) = (index as usize, &mut self.heap);
        if self.constants[index].is_unbound() {
            self.constants[index] = match self.program.constants[index] {
                Constant::None => Val::None,
                Constant::Bool(value) => Val::Bool(value),
                Constant::Int(value) => Val::Int(value),
                Constant::Float(value) => Val::Float(value),
                Constant::BigInt(ref value) => heap.copy_int(value)?,
                Constant::Imaginary(im) => heap.new_complex(Complex { re: 0.0, im })?,
                Constant::Str(ref text) => heap.str_of(text)?,
                Constant::Bytes(ref bytes) => heap.new_bytes(Buffer::copied(&heap.meter, bytes)?)?,
            };
        }
        Ok(self.constants[index])
    }

    pub(super) fn unbound(&self, variable: VariableId, is_free: bool) -> Fault {
        const NO_VALUE: &str = "where it is not associated with a value";
        let variable = &self.program.variables[variable as usize];
        let name = &variable.name;
        if variable.scope == 0 {
            Fault::raise(Exception::NameError, format!("name '{name}' is not defined"))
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

    pub(super) fn unbound_global(&self, global: Reg) -> Fault {
        let id = self.program.globals[global as usize];
        let variable = &self.program.variables[id as usize];
        if variable.predefined == Some(Predefined::Withheld) {
            return Cause::Refuse(
                "name",
                format!("`{}` is not an input, and the builtin of that name is not admitted", variable.name),
            )
            .into();
        }
        self.unbound(id, false)
    }

    pub(super) fn delete_global(&mut self, global: Reg) -> Result<()> {
        if std::mem::take(&mut self.registers[global as usize]).is_unbound() {
            return Err(self.unbound(self.program.globals[global as usize], false));
        }
        Ok(())
    }
}

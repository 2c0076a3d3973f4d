//! Reading, writing and deleting variables.

use super::Compiler;
use crate::lang::bytecode::{Instruction, NO_REG, Reg};
use crate::lang::tree::{NameId, VariableId};

#[derive(Clone, Copy, Default)]
struct Place {
    /// For a shared global, its slot.
    register: Reg,
    /// Whether the code being written captured it from an outer function.
    is_free: bool,
    /// Whether it is bound on every path to the current instruction, so that reading it needs no check.
    is_known: bool,
}

/// Where each variable is, as seen from the code being written.
pub(super) struct Places {
    of: Vec<Place>,
    /// The variables known to be bound, in the order in which that was learnt.
    known: Vec<VariableId>,
    /// The places in outer functions of the variables that inner ones have captured.
    shadowed: Vec<Place>,
}

impl Places {
    pub fn new(variables: usize) -> Self {
        Places { of: vec![Place::default(); variables], known: Vec::new(), shadowed: Vec::new() }
    }

    pub fn register(&self, variable: VariableId) -> Reg {
        self.of[variable as usize].register
    }

    pub fn assign(&mut self, variables: &[VariableId], first: Reg) {
        for (&variable, register) in variables.iter().zip(first..) {
            self.of[variable as usize].register = register;
        }
    }

    pub fn capture(&mut self, variables: &[VariableId], first: Reg) {
        for (&variable, register) in variables.iter().zip(first..) {
            let place = Place { register, is_free: true, is_known: false };
            self.shadowed.push(std::mem::replace(&mut self.of[variable as usize], place));
        }
    }

    pub fn release(&mut self, variables: &[VariableId]) {
        for &variable in variables.iter().rev() {
            self.of[variable as usize] = self.shadowed.pop().unwrap_or_default();
        }
    }

    pub fn learn(&mut self, variable: VariableId) {
        if !std::mem::replace(&mut self.of[variable as usize].is_known, true) {
            self.known.push(variable);
        }
    }

    pub fn known_count(&self) -> usize {
        self.known.len()
    }

    pub fn forget_after(&mut self, count: usize) {
        for variable in self.known.drain(count.min(self.known.len())..) {
            self.of[variable as usize].is_known = false;
        }
    }
}

enum Storage {
    Register,
    Cell,
    /// A slot of the globals.
    Global,
    /// A key of the namespace of the class whose body is being written. While it is missing, this global is read.
    Namespace(VariableId),
}

impl Compiler<'_> {
    fn locate(&self, name: NameId) -> (VariableId, Place, Storage) {
        let id = self.tree.uses[name as usize];
        let storage = match &self.tree.variables[id as usize] {
            variable if variable.captured => Storage::Cell,
            variable if variable.shared => Storage::Global,
            _ if let Some(&global) = self.tree.class_variables.get(&id) => Storage::Namespace(global),
            _ => Storage::Register,
        };
        (id, self.places.of[id as usize], storage)
    }

    pub(super) fn is_global(&self, name: NameId) -> bool {
        matches!(self.locate(name), (.., Storage::Global))
    }

    pub(super) fn load_name(&mut self, name: NameId) {
        let (variable, Place { register, is_free, is_known }, storage) = self.locate(name);
        let facts = &self.tree.variables[variable as usize];
        // To CPython, a generator is a function of its own even where it has no frame here.
        let is_free = is_free || self.out.region().generator.is_some_and(|generator| facts.scope < generator);
        match storage {
            Storage::Cell => {
                self.out.produce(0, |to, _| Instruction::LoadCell { to, cell: register, variable, is_free })
            }
            Storage::Global => self.out.produce(0, |to, _| Instruction::LoadGlobal { to, global: register }),
            Storage::Namespace(global) => self.load_class_variable(variable, global),
            Storage::Register if is_known && !facts.volatile => self.out.push_alias(register),
            Storage::Register => {
                self.out.emit(Instruction::Check { register, variable, is_free });
                self.places.learn(variable);
                self.out.push_alias(register);
                if facts.volatile {
                    self.out.own();
                }
            }
        }
    }

    /// Pushes the global that the host named. A builtin of that name does not count.
    pub(super) fn load_entry(&mut self, variable: VariableId) {
        let (register, facts) = (self.places.register(variable), &self.tree.variables[variable as usize]);
        if !facts.shared {
            self.out.emit(Instruction::Check { register, variable, is_free: false });
            return self.out.push_alias(register);
        }
        self.out.produce(0, |to, _| Instruction::LoadGlobal { to, global: register });
        if facts.predefined.is_some() {
            // Deleting is what tells a bound global from a predefined one.
            self.out.emit(Instruction::DeleteGlobal { global: register });
            self.out.emit(Instruction::StoreGlobal { global: register, from: self.out.slot(0) });
        }
    }

    pub(super) fn store_name(&mut self, name: NameId) {
        match self.locate(name) {
            (_, place, Storage::Cell) => {
                self.out.consume(|[from]| Instruction::StoreCell { cell: place.register, from })
            }
            (_, place, Storage::Global) => {
                self.out.consume(|[from]| Instruction::StoreGlobal { global: place.register, from })
            }
            (variable, _, Storage::Namespace(_)) => {
                self.store_in_namespace(&self.tree.variables[variable as usize].name)
            }
            (variable, place, Storage::Register) => {
                self.out.pop_into(place.register);
                self.places.learn(variable);
            }
        }
    }

    /// The register of a name, if an instruction can write it directly. It counts as bound from here on.
    pub(super) fn claim_register(&mut self, name: NameId) -> Option<Reg> {
        let (variable, place, Storage::Register) = self.locate(name) else { return None };
        self.places.learn(variable);
        Some(place.register)
    }

    pub(super) fn delete_name(&mut self, name: NameId) {
        match self.locate(name) {
            (_, place, Storage::Cell) => {
                self.load_name(name);
                self.out.consume(|[_]| Instruction::StoreCell { cell: place.register, from: NO_REG });
            }
            (_, place, Storage::Global) => {
                self.out.emit(Instruction::DeleteGlobal { global: place.register })
            }
            (variable, _, Storage::Namespace(global)) => self.delete_class_variable(variable, global),
            (variable, Place { register, .. }, Storage::Register) => {
                self.out.emit(Instruction::Check { register, variable, is_free: false });
                self.out.emit(Instruction::Clear { to: register });
            }
        }
    }

    /// Gives a cell to each of these variables that a closure shares.
    pub(super) fn make_cells(&mut self, variables: &[VariableId]) {
        for &variable in variables.iter().filter(|&&variable| self.tree.variables[variable as usize].captured)
        {
            self.out.emit(Instruction::MakeCell { register: self.places.register(variable) });
        }
    }
}

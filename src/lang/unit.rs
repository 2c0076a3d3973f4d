//! A compiled source: its codes, and where their variables and their faults belong.

use std::sync::{Arc, OnceLock};

use super::bytecode::{Address, Instruction, Reg};
use super::quick::Quick;
use super::quicken::quicken;
use super::tree::{Constant, ScopeId, Signature, Variable, VariableId};
use crate::span::{Cell, Span};

/// One compiled source. It is immutable, so any number of runs can share it.
#[derive(Debug, Default)]
pub(crate) struct Unit {
    /// The top level's code is the last.
    pub codes: Vec<Code>,
    pub constants: Vec<Constant>,
    pub variables: Vec<Variable>,
    /// The globals that have slots in the heap, in the order of those slots.
    pub globals: Vec<VariableId>,
    /// For a session's cell, the slot of each of `globals`. Otherwise empty, and they count from zero.
    pub slots: Vec<u32>,
    pub cell: Option<Arc<Cell>>,
    /// The variable in each of the top level's first registers: globals that no other code can see.
    pub unshared: Vec<VariableId>,
    /// The name that each attribute instruction uses. Each has its own entry, and so its own cache.
    pub attributes: Vec<Box<str>>,
    /// A global that is the answer if it is bound when the top level returns.
    pub result: Option<Home>,
    /// It is part of the standard library, so tracebacks leave it out.
    pub is_library: bool,
    pub instruction_count: OnceLock<usize>,
}

impl Unit {
    pub fn code_name(&self, code: u32) -> &str {
        if let Some(Constant::Str(name)) = self.constants.get(self.codes[code as usize].name as usize) {
            name
        } else {
            ""
        }
    }

    pub fn instruction_count(&self) -> usize {
        *self.instruction_count.get_or_init(|| self.codes.iter().map(|code| code.instructions.len()).sum())
    }

    /// Every global, with where it lives.
    pub fn homes(&self) -> impl Iterator<Item = (Home, &Variable)> {
        let slots = (0..).map(|index| Home::Slot(self.slots.get(index as usize).copied().unwrap_or(index)));
        let homes = slots.zip(&self.globals).chain((0..).map(Home::Register).zip(&self.unshared));
        homes.map(|(home, &variable)| (home, &self.variables[variable as usize]))
    }

    /// The global in a slot that this unit uses.
    pub fn global(&self, slot: u32) -> &Variable {
        &self.variables[self.globals[self.slots.binary_search(&slot).unwrap_or(slot as usize)] as usize]
    }

    /// The memory that it takes, by logical sizes that allow for the spare room of its vectors.
    pub fn bytes(&self) -> u64 {
        let constants = self.constants.iter().map(|constant| match constant {
            Constant::Str(text) => 48 + text.len() as u64,
            Constant::Bytes(bytes) => 48 + bytes.len() as u64,
            Constant::BigInt(value) => 96 + value.bits() / 8,
            _ => 32,
        });
        let names = self.variables.iter().map(|variable| &variable.name).chain(&self.attributes);
        let codes =
            self.codes.iter().map(|code| 512 + 64 * (code.instructions.len() + code.regions.len()) as u64);
        256 + constants.chain(codes).chain(names.map(|name| 80 + name.len() as u64)).sum::<u64>()
    }
}

/// Where a global lives.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Home {
    Slot(u32),
    Register(Reg),
}

#[derive(Debug, Default)]
pub(crate) struct Code {
    pub instructions: Vec<Instruction>,
    /// One for each instruction.
    pub sites: Vec<Site>,
    /// In order. Each lasts until the next begins.
    pub regions: Vec<(Address, Region)>,
    pub variables: u32,
    pub registers: u32,
    /// The registers of the enclosing frame that hold the cells to capture.
    pub captures: Vec<Reg>,
    /// The constant that holds the qualified name.
    pub name: u32,
    pub signature: Signature,
    pub parameters: Vec<VariableId>,
    /// The parameters that have a default, in order.
    pub defaults: Vec<u32>,
    /// The number of parameters, if all are positional.
    pub arity: Option<u32>,
    /// Calling it binds the arguments and makes a generator.
    pub is_generator: bool,
    /// The constant that holds the docstring.
    pub doc: Option<u32>,
    /// Made when a run first spends some time here.
    pub quick: OnceLock<Box<[Quick]>>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    /// Empty for an instruction with no place in the source.
    pub span: Span,
    /// The registers from this one up hold nothing needed when the instruction starts.
    pub live: u32,
}

/// How a stretch of code treats exceptions.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Region {
    /// Where an exception goes, and the register that receives it.
    pub handler: Option<(Address, Reg)>,
    /// The register of the exception being handled, for a bare `raise`.
    pub handling: Option<Reg>,
    /// The generator expression that it belongs to, if that has no frame of its own.
    pub generator: Option<ScopeId>,
}

impl Code {
    #[inline]
    pub fn quick(&self) -> &[Quick] {
        self.quick.get_or_init(|| quicken(&self.instructions))
    }

    /// Whether a call with this many arguments and no keywords starts a frame, with defaults for any that it lacks.
    #[inline]
    pub fn is_entered_with(&self, count: u32) -> bool {
        let lacking = self.arity.and_then(|arity| arity.checked_sub(count));
        !self.is_generator && lacking.is_some_and(|lacking| lacking as usize <= self.defaults.len())
    }

    pub fn region_at(&self, address: Address) -> Region {
        let after = self.regions.partition_point(|&(start, _)| start <= address);
        after.checked_sub(1).map(|index| self.regions[index].1).unwrap_or_default()
    }
}

//! From the closed tree to bytecode. It cannot fail, evaluates nothing, and takes linear time.
//!
//! An expression can be 1,000 deep, so it is compiled from an agenda of jobs instead of by recursion.

mod agenda;
mod assembler;
mod calls;
mod classes;
mod comparisons;
mod constants;
mod consumers;
mod contexts;
mod displays;
mod exceptions;
mod expressions;
mod functions;
mod generators;
mod loops;
mod patterns;
mod statements;
mod targets;
mod variables;

use crate::lang::bytecode::{Instruction, Reg};
use crate::lang::tree::{Answer, Constant, StmtKind, Tree};
use crate::lang::unit::{Code, Home, Unit};
use crate::library;
use crate::span::Span;
use agenda::Job;
use assembler::Assembler;
use constants::Constancies;
use statements::Block;
use variables::Places;

struct Compiler<'t> {
    tree: &'t Tree,
    /// The code being written.
    out: Assembler,
    /// The codes that enclose it.
    enclosing: Vec<Assembler>,
    finished: Vec<Code>,
    constants: Vec<Constant>,
    /// Indexes into `constants`, by a hash of their text.
    recent_strings: Vec<u32>,
    attributes: Vec<Box<str>>,
    places: Places,
    agenda: Vec<Job<'t>>,
    blocks: Vec<Block>,
    /// Inside a set of constants, the register that says whether CPython would have folded them all.
    folding: Option<Reg>,
    /// How many loops enclose the code being written.
    loops: u32,
    constancies: Constancies,
}

/// A session's cell takes the slots of its globals from `slot_of`, which numbers new names as they come.
pub(crate) fn compile(tree: Tree, slot_of: Option<&mut dyn FnMut(&str) -> u32>) -> Unit {
    let is_shared = |variable: &u32| tree.variables[*variable as usize].shared;
    let all = tree.scopes.first().map_or(&[][..], |module| &module.variables);
    let (mut globals, unshared): (Vec<_>, Vec<_>) = all.iter().copied().partition(is_shared);
    let mut compiler = Compiler {
        tree: &tree,
        out: Assembler::new(unshared.len()),
        enclosing: Vec::new(),
        finished: Vec::with_capacity(1),
        constants: Vec::new(),
        recent_strings: Vec::new(),
        attributes: Vec::new(),
        places: Places::new(tree.variables.len()),
        agenda: Vec::with_capacity(16),
        blocks: Vec::new(),
        folding: None,
        loops: 0,
        constancies: Constancies::default(),
    };
    compiler.places.assign(&globals, 0);
    let mut slots = Vec::new();
    if let Some(slot_of) = slot_of {
        for &global in &globals {
            compiler.places.assign(&[global], slot_of(&tree.variables[global as usize].name));
        }
        globals.sort_unstable_by_key(|&global| compiler.places.register(global));
        slots.extend(globals.iter().map(|&global| compiler.places.register(global)));
    }
    compiler.places.assign(&unshared, 0);
    compiler.module();
    let Compiler { out, finished: mut codes, constants, attributes, places, .. } = compiler;
    codes.push(out.finish());
    let result = match tree.answer {
        Answer::ResultOrLast(variable) if is_shared(&variable) => Some(Home::Slot(places.register(variable))),
        Answer::ResultOrLast(variable) => Some(Home::Register(places.register(variable))),
        Answer::Last | Answer::Variable(_) | Answer::Call(_) => None,
    };
    let Tree { variables, is_library, .. } = tree;
    Unit {
        codes,
        constants,
        variables,
        globals,
        slots,
        cell: None,
        unshared,
        attributes,
        result,
        is_library,
        ..Unit::default()
    }
}

impl Compiler<'_> {
    /// The module returns its answer, or an unbound register if it has none.
    fn module(&mut self) {
        let (body, answer) = (&self.tree.body, &self.tree.answer);
        match (answer, body.split_last()) {
            (Answer::Last | Answer::ResultOrLast(_), Some((last, rest)))
                if let StmtKind::Expr(value) = last.kind =>
            {
                self.block(rest);
                self.perform(&[Job::Evaluate(value)]);
            }
            (Answer::Last | Answer::ResultOrLast(_), _) => {
                self.block(body);
                self.out.produce(0, |to, _| Instruction::Clear { to });
            }
            (&(Answer::Variable(variable) | Answer::Call(variable)), _) => {
                self.block(body);
                self.out.span = Span::default();
                self.load_entry(variable);
                if matches!(answer, Answer::Call(_)) {
                    self.out.own();
                    self.call(0);
                }
            }
        }
        self.out.consume(|[value]| Instruction::Return { value });
    }

    /// Pushes a native that some syntax needs. The gate admits that syntax only if the library has it.
    fn load_native(&mut self, module: &str, name: &str) {
        match library::module(module).and_then(|module| library::member(module, name)) {
            Some((member, _)) => self.out.produce(0, |to, _| Instruction::LoadMember { to, member }),
            None => self.load_constant(&Constant::None),
        }
    }

    fn attribute(&mut self, name: &str) -> u32 {
        self.attributes.push(name.into());
        self.attributes.len() as u32 - 1
    }
}

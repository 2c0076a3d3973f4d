//! Writes one code, turning stack operations into register instructions.
//!
//! Each place on the compile-time stack has a temporary register of its own. An operand that is a variable
//! or a small int is used where it is, and is copied to its own register only on demand.

use crate::lang::bytecode::{Address, Instruction, Reg};
use crate::lang::unit::{Code, Region, Site};
use crate::span::Span;

/// Until the code is finished, jumps hold this in place of an address.
#[derive(Clone, Copy)]
pub(super) struct Label {
    pub id: Address,
    /// How many variables were known to be bound when it was made. Only those are known where it lands.
    pub known: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Operand {
    Register(Reg),
    Int(i32),
}

pub(super) struct Assembler {
    pub code: Code,
    /// The place in the source of what is being written.
    pub span: Span,
    /// What the names of the functions inside begin with.
    pub name_prefix: String,
    pub first_temporary: Reg,
    operands: Vec<Operand>,
    labels: Vec<Address>,
    /// Whether the last instruction made the top operand, and no jump lands after it.
    is_top_fresh: bool,
}

impl Assembler {
    /// `reserved` registers come before the temporaries.
    pub fn new(reserved: usize) -> Self {
        let reserved = reserved as Reg;
        let (instructions, sites) = (Vec::with_capacity(8), Vec::with_capacity(8));
        Assembler {
            code: Code { instructions, sites, variables: reserved, registers: reserved, ..Code::default() },
            span: Span::default(),
            name_prefix: String::new(),
            first_temporary: reserved,
            operands: Vec::with_capacity(8),
            labels: Vec::new(),
            is_top_fresh: false,
        }
    }

    pub fn finish(mut self) -> Code {
        let jumps = self.code.instructions.iter_mut().filter_map(Instruction::target);
        let handlers =
            self.code.regions.iter_mut().filter_map(|(_, region)| Some(&mut region.handler.as_mut()?.0));
        jumps.chain(handlers).for_each(|target| *target = self.labels[*target as usize]);
        self.code
    }

    pub fn emit(&mut self, instruction: Instruction) {
        self.code.instructions.push(instruction);
        self.code.sites.push(Site { span: self.span, live: self.first_dead_register() });
        self.is_top_fresh = false;
    }

    /// The register of an operand that is used where it is still holds some earlier result, which must not be
    /// kept alive. An instruction takes at most three operands.
    fn first_dead_register(&self) -> Reg {
        let places = self.operands.iter().rev().zip((0..self.next_register()).rev()).take(3);
        let unused = places.take_while(|&(&operand, own)| operand != Operand::Register(own)).count();
        self.next_register() - unused as Reg
    }

    pub fn new_label(&mut self, known: usize) -> Label {
        self.labels.push(0);
        Label { id: self.labels.len() as Address - 1, known }
    }

    pub fn bind(&mut self, label: Label) {
        self.labels[label.id as usize] = self.code.instructions.len() as Address;
        self.is_top_fresh = false;
    }

    pub fn region(&self) -> Region {
        self.code.regions.last().map(|&(_, region)| region).unwrap_or_default()
    }

    pub fn begin_region(&mut self, region: Region) {
        self.code.regions.push((self.code.instructions.len() as Address, region));
    }

    /// The register of the next place on the stack.
    pub fn next_register(&self) -> Reg {
        self.first_temporary + self.operands.len() as Reg
    }

    /// The register of the place `depth` below the top.
    pub fn slot(&self, depth: usize) -> Reg {
        self.next_register() - 1 - depth as Reg
    }

    fn push(&mut self, operand: Operand) {
        self.operands.push(operand);
        self.code.registers = self.code.registers.max(self.next_register());
        self.is_top_fresh = false;
    }

    /// Pushes an operand that is in its own register.
    pub fn push_slot(&mut self) -> Reg {
        self.push(Operand::Register(self.next_register()));
        self.slot(0)
    }

    /// Pushes a copy of a register, as the argument of a call.
    pub fn push_copy(&mut self, register: Reg) {
        self.push_alias(register);
        self.own();
    }

    /// Pushes a register that will not change while it is on the stack.
    pub fn push_alias(&mut self, register: Reg) {
        self.push(Operand::Register(register));
    }

    pub fn push_int(&mut self, value: i32) {
        self.push(Operand::Int(value));
    }

    /// Pushes the operand `depth` below the top again.
    pub fn pick(&mut self, depth: usize) {
        self.push(self.operands[self.operands.len() - 1 - depth]);
    }

    pub fn pop(&mut self, count: usize) {
        self.operands.truncate(self.operands.len() - count);
        self.is_top_fresh = false;
    }

    /// Pops the top operand if it is a small int.
    pub fn pop_int(&mut self) -> Option<i32> {
        let &Operand::Int(value) = self.operands.last()? else { return None };
        self.pop(1);
        Some(value)
    }

    pub fn int_below_top(&self) -> Option<i32> {
        if let [.., Operand::Int(value), _] = self.operands[..] { Some(value) } else { None }
    }

    /// Like sinking by one place, but an operand that is used where it is stays there.
    pub fn drop_below_top(&mut self) {
        match self.operands[self.operands.len() - 1] {
            Operand::Register(register) if register == self.slot(0) => self.sink(1),
            elsewhere => {
                self.pop(2);
                self.push(elsewhere);
            }
        }
    }

    /// Puts the top operand in its own register.
    pub fn own(&mut self) {
        self.own_at(0);
    }

    fn own_at(&mut self, depth: usize) {
        let (to, index) = (self.slot(depth), self.operands.len() - 1 - depth);
        match std::mem::replace(&mut self.operands[index], Operand::Register(to)) {
            Operand::Register(from) if from == to => {}
            Operand::Register(from) => self.emit(Instruction::Move { to, from }),
            Operand::Int(value) => self.emit(Instruction::LoadInt { to, value: value.into() }),
        }
    }

    /// The register that holds the operand `depth` below the top.
    pub fn register(&mut self, depth: usize) -> Reg {
        if let Operand::Register(register) = self.operands[self.operands.len() - 1 - depth] {
            return register;
        }
        self.own_at(depth);
        self.slot(depth)
    }

    /// The registers of the top `N` operands, lowest first.
    pub fn registers<const N: usize>(&mut self) -> [Reg; N] {
        std::array::from_fn(|index| self.register(N - 1 - index))
    }

    /// Emits an instruction that takes the top `N` operands and gives nothing.
    pub fn consume<const N: usize>(&mut self, instruction: impl FnOnce([Reg; N]) -> Instruction) {
        let operands = self.registers();
        self.emit(instruction(operands));
        self.pop(N);
    }

    /// Emits an instruction that replaces the top `N` operands with its result.
    pub fn apply<const N: usize>(&mut self, instruction: impl FnOnce(Reg, [Reg; N]) -> Instruction) {
        let operands = self.registers();
        self.produce(N, |to, _| instruction(to, operands));
    }

    /// Emits an instruction that replaces the top `count` places with its result. It is given the lowest
    /// place's register, and the count.
    pub fn produce(&mut self, count: usize, instruction: impl FnOnce(Reg, u32) -> Instruction) {
        self.emit(instruction(self.next_register() - count as Reg, count as u32));
        self.pop(count);
        self.push_slot();
        self.is_top_fresh = true;
    }

    /// Moves the top operand down over the `count` places below it.
    pub fn sink(&mut self, count: usize) {
        self.pop_into(self.slot(count));
        self.pop(count);
        self.push_slot();
    }

    /// Pops the top operand into a register, by having the instruction that made it write there if it can.
    pub fn pop_into(&mut self, to: Reg) {
        if self.is_top_fresh
            && let Some(destination) = self.code.instructions.last_mut().and_then(Instruction::destination)
        {
            *destination = to;
            self.pop(1);
        } else if let Some(value) = self.pop_int() {
            self.emit(Instruction::LoadInt { to, value: value.into() });
        } else {
            self.consume(|[from]| Instruction::Move { to, from });
        }
    }
}

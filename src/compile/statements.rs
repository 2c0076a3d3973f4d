//! Statements. They nest only by indentation, at most 100 deep, so blocks are compiled by recursion.

use super::Compiler;
use super::agenda::Job::{self, At, Evaluate, Pop};
use super::assembler::Label;
use crate::lang::bytecode::{Instruction, LOOP_REGISTERS, NO_REG, Reg};
use crate::lang::tree::{Constant, ExprId, ExprKind, NameId, Stmt, StmtKind};
use crate::lang::unit::Region;
use crate::profile::HAS_PROGRAMS;

/// Something that `break`, `continue` or `return` has to leave.
#[derive(Clone, Copy)]
pub(super) enum Block {
    Loop {
        next: Label,
        end: Label,
    },
    /// The code that a `finally` or a `with` protects. A value being returned waits in `kept`.
    Finally {
        start: Label,
        link: Reg,
        kept: Reg,
        outside: Region,
    },
    /// An `except … as name` clause.
    Named {
        name: NameId,
    },
}

impl<'t> Compiler<'t> {
    pub(super) fn block(&mut self, body: &'t [Stmt]) {
        for statement in body {
            self.out.span = statement.span;
            match &statement.kind {
                StmtKind::Assign { targets, value } => self.assign(targets, *value),
                &StmtKind::Expr(value) if !HAS_PROGRAMS => self.perform(&[Evaluate(value), Pop(1)]),
                _ if !HAS_PROGRAMS => {}
                StmtKind::If { branches, otherwise } => self.if_statement(branches, otherwise),
                StmtKind::While { test, body, otherwise } => self.while_loop(*test, body, otherwise),
                StmtKind::For { target, iterable, body, otherwise } => {
                    self.for_loop(*target, *iterable, body, otherwise)
                }
                StmtKind::Try { body, handlers, otherwise, finally } => {
                    self.try_statement(body, handlers, otherwise, finally)
                }
                StmtKind::With { items, body } => self.with_statement(items, body),
                StmtKind::Match { subject, cases } => self.match_statement(*subject, cases),
                simple => self.simple_statement(simple),
            }
            // The rest is dead. Each exit has code for every block that it leaves, so a line full of them is huge.
            if matches!(statement.kind, StmtKind::Return(_) | StmtKind::Break | StmtKind::Continue) {
                break;
            }
        }
    }

    #[inline(never)]
    fn simple_statement(&mut self, statement: &'t StmtKind) {
        let here = At(self.out.span);
        match *statement {
            StmtKind::Expr(value) if matches!(self.expr(value).kind, ExprKind::Constant(_)) => {}
            StmtKind::Expr(value) if let ExprKind::Yield(Some(item)) = self.expr(value).kind => {
                self.perform(&[Evaluate(item), here, Job::Yield])
            }
            StmtKind::Expr(value) => self.perform(&[Evaluate(value), Pop(1)]),
            StmtKind::AugAssign { target, op, value } => self.assign_in_place(target, op, value),
            StmtKind::Delete(ref targets) => {
                targets.iter().for_each(|&target| self.perform(&[Job::Delete(target)]))
            }
            StmtKind::Raise { exception: None, .. } => {
                self.out.emit(Instruction::Raise { exception: NO_REG, cause: NO_REG })
            }
            StmtKind::Raise { exception: Some(exception), cause: None } => {
                self.perform(&[Evaluate(exception), here]);
                self.out.consume(|[exception]| Instruction::Raise { exception, cause: NO_REG });
            }
            StmtKind::Raise { exception: Some(exception), cause: Some(cause) } => {
                self.perform(&[Evaluate(exception), Evaluate(cause), here]);
                self.out.consume(|[exception, cause]| Instruction::Raise { exception, cause });
            }
            StmtKind::Assert { test, message } => self.assert(test, message),
            StmtKind::Return(value) => self.return_statement(value),
            StmtKind::Break => self.leave_loop(|_, end| end),
            StmtKind::Continue => self.leave_loop(|next, _| next),
            _ => {}
        }
    }

    fn assert(&mut self, test: ExprId, message: Option<ExprId>) {
        let (here, end) = (At(self.out.span), self.label());
        self.perform(&[Job::Test { test, when: true, target: end }, here]);
        match message {
            Some(message) => {
                self.perform(&[Evaluate(message), here]);
                self.out.consume(|[message]| Instruction::FailAssertion { message });
            }
            None => self.out.emit(Instruction::FailAssertion { message: NO_REG }),
        }
        self.bind(end);
    }

    #[inline(never)]
    fn if_statement(&mut self, branches: &'t [(ExprId, Vec<Stmt>)], otherwise: &'t [Stmt]) {
        let end = self.label();
        for (index, (test, body)) in branches.iter().enumerate() {
            let next = self.label();
            self.perform(&[Job::Test { test: *test, when: false, target: next }]);
            self.block(body);
            if index + 1 < branches.len() || !otherwise.is_empty() {
                self.jump(end);
            }
            self.bind(next);
        }
        self.block(otherwise);
        self.bind(end);
    }

    #[inline(never)]
    fn while_loop(&mut self, test: ExprId, body: &'t [Stmt], otherwise: &'t [Stmt]) {
        let (start, next, end) = (self.label(), self.label(), self.label());
        self.jump(next);
        self.bind(start);
        self.loops += 1;
        self.block_within(Block::Loop { next, end }, body);
        self.bind(next);
        self.perform(&[Job::Test { test, when: true, target: start }]);
        self.loops -= 1;
        self.block(otherwise);
        self.bind(end);
    }

    #[inline(never)]
    fn for_loop(&mut self, target: ExprId, iterable: ExprId, body: &'t [Stmt], otherwise: &'t [Stmt]) {
        self.perform(&[Job::IterateOver(iterable)]);
        let end = self.label();
        let (cycle, store) = self.begin_loop(target, iterable, self.top_loop_state());
        self.perform(store.as_slice());
        self.block_within(Block::Loop { next: cycle.next, end }, body);
        self.end_loop(cycle);
        self.out.pop(LOOP_REGISTERS);
        self.block(otherwise);
        self.bind(end);
    }

    pub(super) fn block_within(&mut self, block: Block, body: &'t [Stmt]) {
        self.blocks.push(block);
        self.block(body);
        self.blocks.pop();
    }

    fn leave_loop(&mut self, choose: fn(Label, Label) -> Label) {
        let region = self.out.region();
        for index in (0..self.blocks.len()).rev() {
            if let Block::Loop { next, end } = self.blocks[index] {
                self.jump(choose(next, end));
                break;
            }
            self.leave(self.blocks[index]);
        }
        self.out.begin_region(region);
    }

    /// Each branch of `return a if test else b` returns by itself, which saves a copy and a jump.
    fn return_statement(&mut self, mut value: Option<ExprId>) {
        while self.blocks.is_empty()
            && let Some(id) = value
            && let ExprKind::Conditional { test, then, otherwise } = self.expr(id).kind
        {
            let target = self.label();
            self.perform(&[Job::Test { test, when: false, target }]);
            self.return_value(Some(then));
            self.bind(target);
            value = Some(otherwise);
        }
        self.return_value(value);
    }

    fn return_value(&mut self, value: Option<ExprId>) {
        let region = self.out.region();
        match value {
            Some(value) => self.perform(&[Evaluate(value)]),
            None => self.load_constant(&Constant::None),
        }
        for index in (0..self.blocks.len()).rev() {
            if let Block::Finally { kept, .. } = self.blocks[index] {
                self.out.pop_into(kept);
                self.out.push_alias(kept);
            }
            self.leave(self.blocks[index]);
        }
        self.out.consume(|[value]| Instruction::Return { value });
        if !self.blocks.is_empty() {
            self.out.begin_region(region);
        }
    }

    /// Emits what must happen when control leaves a block.
    pub(super) fn leave(&mut self, block: Block) {
        match block {
            Block::Loop { .. } => {}
            Block::Finally { start, link, outside, .. } => {
                self.out.begin_region(outside);
                self.out.emit(Instruction::EnterFinally { link, target: start.id });
            }
            // The clause may have deleted the name itself.
            Block::Named { name } => {
                self.load_constant(&Constant::None);
                self.store_name(name);
                self.delete_name(name);
            }
        }
    }
}

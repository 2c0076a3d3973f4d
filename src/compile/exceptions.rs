//! `try`. Entering one costs nothing: regions of the code say where an exception goes.

use super::Compiler;
use super::agenda::Job::Evaluate;
use super::assembler::Label;
use super::statements::Block;
use crate::lang::bytecode::{Instruction, Reg};
use crate::lang::tree::{Handler, Stmt};
use crate::lang::unit::Region;

impl<'t> Compiler<'t> {
    /// The `finally` block is compiled once, as a subroutine, so that nesting cannot multiply its size.
    #[inline(never)]
    pub(super) fn try_statement(
        &mut self,
        body: &'t [Stmt],
        handlers: &'t [Handler],
        otherwise: &'t [Stmt],
        finally: &'t [Stmt],
    ) {
        if finally.is_empty() {
            return self.try_except(body, handlers, otherwise);
        }
        let outside = self.out.region();
        let (failed, start, end) = (self.label(), self.label(), self.label());
        // Unless the body fails, a bare `raise` in the block means the exception handled outside it.
        self.out.produce(0, |to, _| {
            outside.handling.map_or(Instruction::LoadNone { to }, |from| Instruction::Move { to, from })
        });
        let (exception, kept, link) = (self.out.slot(0), self.out.push_slot(), self.out.push_slot());
        let block = Block::Finally { start, link, kept, outside };

        self.out.begin_region(Region { handler: Some((failed.id, exception)), ..outside });
        self.blocks.push(block);
        self.try_except(body, handlers, otherwise);
        self.blocks.pop();
        self.leave(block);
        self.jump(end);

        self.bind(failed);
        self.leave(block);
        self.raise_again(exception);

        self.bind(start);
        self.out.begin_region(Region { handling: Some(exception), ..outside });
        self.block(finally);
        self.out.emit(Instruction::LeaveFinally { link });
        self.out.begin_region(outside);
        self.out.pop(3);
        self.bind(end);
    }

    #[inline(never)]
    fn try_except(&mut self, body: &'t [Stmt], handlers: &'t [Handler], otherwise: &'t [Stmt]) {
        if handlers.is_empty() {
            return self.block(body);
        }
        let (outside, exception) = (self.out.region(), self.out.push_slot());
        let (failed, end) = (self.label(), self.label());
        self.out.begin_region(Region { handler: Some((failed.id, exception)), ..outside });
        self.block(body);
        self.out.begin_region(outside);
        self.block(otherwise);
        self.jump(end);

        self.bind(failed);
        self.out.begin_region(Region { handling: Some(exception), ..outside });
        handlers.iter().for_each(|handler| self.except_clause(handler, exception, end));
        self.raise_again(exception);
        self.out.begin_region(outside);
        self.out.pop(1);
        self.bind(end);
    }

    #[inline(never)]
    fn except_clause(&mut self, handler: &'t Handler, exception: Reg, end: Label) {
        let next = self.label();
        if let Some(class) = handler.class {
            self.perform(&[Evaluate(class)]);
            self.out.consume(|[class]| Instruction::MatchException { exception, class, target: next.id });
        }
        if let Some(name) = handler.name {
            let (outside, failed, block) = (self.out.region(), self.label(), Block::Named { name });
            self.out.push_alias(exception);
            self.store_name(name);
            self.out.begin_region(Region { handler: Some((failed.id, exception)), ..outside });
            self.block_within(block, &handler.body);
            self.out.begin_region(outside);
            self.leave(block);
            self.jump(end);
            self.bind(failed);
            self.leave(block);
            self.raise_again(exception);
        } else {
            self.block(&handler.body);
            self.jump(end);
        }
        self.bind(next);
    }

    pub(super) fn raise_again(&mut self, exception: Reg) {
        self.out.emit(Instruction::Reraise { exception });
    }
}

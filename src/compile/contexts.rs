//! `with`. Like a `finally` block, the call of `__exit__` on the way out is a subroutine.

use super::Compiler;
use super::agenda::Job::{Evaluate, Pop, Store};
use super::assembler::Label;
use super::statements::Block;
use crate::lang::bytecode::{Instruction, Reg};
use crate::lang::tree::{Constant, ExprId, Stmt};
use crate::lang::unit::Region;
use crate::span::Span;

/// A manager that has been entered.
struct Entered {
    span: Span,
    /// Its bound `__exit__`.
    exit: Reg,
    exception: Reg,
    link: Reg,
    outside: Region,
    failed: Label,
    start: Label,
    end: Label,
}

impl<'t> Compiler<'t> {
    #[inline(never)]
    pub(super) fn with_statement(&mut self, items: &[(ExprId, Option<ExprId>)], body: &'t [Stmt]) {
        let entered: Vec<_> = items.iter().map(|&(manager, target)| self.enter(manager, target)).collect();
        self.block(body);
        entered.iter().rev().for_each(|entered| self.exit(entered));
    }

    #[inline(never)]
    fn enter(&mut self, manager: ExprId, target: Option<ExprId>) -> Entered {
        let (exit, exception) = (self.out.push_slot(), self.out.push_slot());
        let (kept, link, span) = (self.out.push_slot(), self.out.push_slot(), self.expr(manager).span);
        self.load_native("_syntax", "enter");
        self.perform(&[Evaluate(manager)]);
        self.out.own();
        self.out.span = span;
        self.load_native("_syntax", "exit_method");
        self.out.push_copy(self.out.slot(1));
        self.call(1);
        self.out.pop_into(exit);
        self.call(1);

        let (outside, failed, start, end) = (self.out.region(), self.label(), self.label(), self.label());
        self.out.begin_region(Region { handler: Some((failed.id, exception)), ..outside });
        self.blocks.push(Block::Finally { start, link, kept, outside });
        self.perform(&[target.map_or(Pop(1), Store)]);
        Entered { span, exit, exception, link, outside, failed, start, end }
    }

    #[inline(never)]
    fn exit(&mut self, &Entered { span, exit, exception, link, outside, failed, start, end }: &Entered) {
        self.out.span = span;
        self.blocks.pop().into_iter().for_each(|block| self.leave(block));
        self.jump(end);

        self.bind(failed);
        self.out.begin_region(Region { handling: Some(exception), ..outside });
        self.out.push_copy(exit);
        self.load_native("_builtins", "type");
        self.out.push_copy(exception);
        self.call(1);
        self.out.push_copy(exception);
        self.load_constant(&Constant::None);
        self.call(3);
        self.branch(None, true, end);
        self.raise_again(exception);

        self.bind(start);
        self.out.begin_region(outside);
        self.out.push_copy(exit);
        (0..3).for_each(|_| self.load_constant(&Constant::None));
        self.call(3);
        self.out.pop(1);
        self.out.emit(Instruction::LeaveFinally { link });
        self.out.pop(4);
        self.bind(end);
    }
}

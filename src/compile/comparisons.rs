//! Comparisons, `and` and `or`, and any expression as a condition.

use super::Compiler;
use super::agenda::Job::{self, At, Bind, Evaluate};
use super::assembler::Label;
use crate::lang::bytecode::Instruction;
use crate::lang::tree::{Expr, ExprId, ExprKind};
use crate::lang::{CompareOp, UnaryOp};

impl<'t> Compiler<'t> {
    pub(super) fn compare(&mut self, op: CompareOp) {
        self.out.apply(|to, [left, right]| Instruction::Compare { op, to, left, right });
    }

    pub(super) fn link(&mut self, op: CompareOp, rest: &'t [(CompareOp, ExprId)], end: Label) {
        let [(next_op, next), rest @ ..] = rest else { return self.compare(op) };
        let [left, right] = self.out.registers();
        self.out.emit(Instruction::Compare { op, to: left, left, right });
        self.out.emit(Instruction::Branch { test: left, when: false, target: end.id });
        self.out.pop_into(left);
        self.plan(&[Evaluate(*next), At(self.out.span), Job::Link { op: *next_op, rest, end }]);
    }

    pub(super) fn short_circuit(&mut self, rest: &'t [ExprId], when: bool, end: Label) {
        self.out.own();
        if let [next, rest @ ..] = rest {
            self.branch(None, when, end);
            self.plan(&[Evaluate(*next), Job::ShortCircuit { rest, when, end }]);
        }
    }

    pub(super) fn test(&mut self, test: ExprId, when: bool, target: Label) {
        let Expr { kind, span } = self.expr(test);
        match *kind {
            ExprKind::Unary(UnaryOp::Not, test) => self.plan(&[Job::Test { test, when: !when, target }]),
            ExprKind::And(ref tests) | ExprKind::Or(ref tests) if when == matches!(kind, ExprKind::Or(_)) => {
                self.plan(&[Job::TestAll { tests, when, target }]);
            }
            ExprKind::And(ref tests) | ExprKind::Or(ref tests) if let [ref tests @ .., last] = tests[..] => {
                let skip = self.label();
                self.plan(&[
                    Job::TestAll { tests, when: !when, target: skip },
                    Job::Test { test: last, when, target },
                    Bind(skip),
                ]);
            }
            ExprKind::Compare(left, ref links) if links.iter().all(|(op, _)| op.is_rich()) => {
                let failed = if when && links.len() > 1 { Some(self.label()) } else { None };
                self.plan(failed.map(Bind).as_slice());
                for (index, &(op, right)) in links.iter().enumerate().rev() {
                    let jump = match index + 1 == links.len() {
                        true => Job::Branch { op: Some(op), when, target },
                        false => Job::TestLink { op, failed: failed.unwrap_or(target) },
                    };
                    self.plan(&[Evaluate(right), At(*span), jump]);
                }
                self.plan(&[Evaluate(left)]);
            }
            _ => self.plan(&[Evaluate(test), Job::Branch { op: None, when, target }]),
        }
    }

    /// Compares the top two operands, and leaves the second for the next link of the chain.
    pub(super) fn test_link(&mut self, op: CompareOp, failed: Label) {
        let (when, target, right) = (false, failed.id, self.out.register(0));
        let link = match self.out.int_below_top() {
            Some(left) => Instruction::IntCompareBranch { op, when, left, right, target },
            None => Instruction::CompareBranch { op, when, left: self.out.register(1), right, target },
        };
        self.out.emit(link);
        self.out.drop_below_top();
    }

    pub(super) fn branch(&mut self, op: Option<CompareOp>, when: bool, Label { id: target, .. }: Label) {
        let Some(op) = op else {
            return self.out.consume(|[test]| Instruction::Branch { test, when, target });
        };
        match self.out.pop_int() {
            Some(right) => {
                self.out.consume(|[left]| Instruction::CompareIntBranch { op, when, left, right, target })
            }
            None if let Some(left) = self.out.int_below_top() => {
                self.out.consume(|[right]| Instruction::IntCompareBranch { op, when, left, right, target });
                self.out.pop(1);
            }
            None => {
                self.out.consume(|[left, right]| Instruction::CompareBranch { op, when, left, right, target })
            }
        }
    }
}

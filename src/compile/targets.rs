//! What can be assigned to or deleted.

use super::Compiler;
use super::agenda::Job::{self, At, Evaluate, EvaluateAll, Finish, Own, Pick, Pop, Store};
use crate::lang::BinaryOp;
use crate::lang::bytecode::{Instruction, NO_REG};
use crate::lang::tree::{Expr, ExprId, ExprKind};
use crate::span::Span;

impl<'t> Compiler<'t> {
    pub(super) fn assign(&mut self, targets: &'t [ExprId], value: ExprId) {
        let unstarred_items = |id| match &self.expr(id).kind {
            ExprKind::Tuple(items) | ExprKind::List(items)
                if !items.iter().any(|&item| self.is_starred(item)) =>
            {
                Some(items)
            }
            _ => None,
        };
        match *targets {
            // `a, b = b, a` needs no tuple.
            [target]
                if let Some((targets, values)) = unstarred_items(target).zip(unstarred_items(value))
                    && targets.len() == values.len() =>
            {
                self.perform(&[EvaluateAll(values)]);
                for (index, &target) in targets.iter().enumerate() {
                    self.perform(&[Pick(targets.len() - 1 - index), Store(target)]);
                }
                self.out.pop(targets.len());
            }
            [target]
                if let ExprKind::Subscript(container, key) = self.expr(target).kind
                    && let ExprKind::Slice(_) = self.expr(key).kind
                    && let ExprKind::Binary(items, BinaryOp::Mul, times) = self.expr(value).kind
                    && let ExprKind::List(_) = self.expr(items).kind =>
            {
                self.evaluate_factors(items, times, self.expr(value).span);
                self.perform(&[Evaluate(container), Evaluate(key), At(self.expr(target).span)]);
                let from = self.out.slot(3);
                self.out.consume(|[container, key]| Instruction::StoreRepeated { container, key, from });
                self.out.pop(2);
            }
            [target] => self.perform(&[Evaluate(value), Store(target)]),
            _ => {
                self.perform(&[Evaluate(value), Own]);
                targets.iter().for_each(|&target| self.perform(&[Pick(0), Store(target)]));
                self.out.pop(1);
            }
        }
    }

    /// Leaves the operands of `[…] * times` for `StoreRepeated`. They are multiplied here if that could fail or run code.
    fn evaluate_factors(&mut self, items: ExprId, times: ExprId, span: Span) {
        self.perform(&[Evaluate(items), Own, Evaluate(times), Own, At(span)]);
        let (left, right, end) = (self.out.slot(1), self.out.slot(0), self.label());
        self.out.emit(Instruction::JumpIfCount { register: right, target: end.id });
        self.out.emit(Instruction::Binary { op: BinaryOp::Mul, in_place: false, to: left, left, right });
        self.out.emit(Instruction::LoadNone { to: right });
        self.perform(&[Job::Bind(end)]);
    }

    pub(super) fn assign_in_place(&mut self, target: ExprId, op: BinaryOp, value: ExprId) {
        let (span, operate) = (At(self.out.span), Job::Operate { op, in_place: true });
        if let ExprKind::Subscript(container, key) = self.expr(target).kind {
            self.perform(&[Evaluate(container), Evaluate(key), Pick(1), Pick(1), Finish(target)]);
            self.perform(&[Evaluate(value), span, operate, Pick(2), Pick(2), Job::StoreSubscript, Pop(2)]);
        } else if let ExprKind::Attribute(object, _) = self.expr(target).kind {
            self.perform(&[Evaluate(object), Pick(0), Finish(target), Evaluate(value), span, operate]);
            self.perform(&[Pick(1), Job::StoreAttribute(target), Pop(1)]);
        } else {
            self.perform(&[Evaluate(target), Evaluate(value), span, operate, Store(target)]);
        }
    }

    pub(super) fn store(&mut self, target: ExprId) {
        let Expr { kind, span } = self.expr(target);
        self.out.span = *span;
        match *kind {
            ExprKind::Name(name) => self.store_name(name),
            ExprKind::Subscript(container, key) => {
                self.plan(&[Evaluate(container), Evaluate(key), At(*span), Job::StoreSubscript])
            }
            ExprKind::Attribute(object, _) => self.plan(&[Evaluate(object), Job::StoreAttribute(target)]),
            ExprKind::Starred(target) => self.plan(&[Store(target)]),
            ExprKind::Tuple(ref targets) | ExprKind::List(ref targets) => {
                let star = targets
                    .iter()
                    .position(|&target| self.is_starred(target))
                    .map_or(NO_REG, |index| index as u32);
                self.unpack(targets.len(), star);
                self.plan(&[Job::StoreAll(targets)]);
            }
            _ => self.out.pop(1),
        }
    }

    /// Replaces an iterable with its items, the first one on top.
    pub(super) fn unpack(&mut self, count: usize, star: u32) {
        self.out.own();
        self.out.consume(|[register]| Instruction::Unpack { register, count: count as u32, star });
        for _ in 0..count {
            self.out.push_slot();
        }
    }

    pub(super) fn store_attribute(&mut self, target: ExprId) {
        if let Expr { kind: ExprKind::Attribute(_, name), span } = self.expr(target) {
            let attribute = self.attribute(name);
            self.out.span = *span;
            self.out.consume(|[from, object]| Instruction::StoreAttribute { object, attribute, from });
        }
    }

    pub(super) fn delete(&mut self, target: ExprId) {
        let Expr { kind, span } = self.expr(target);
        self.out.span = *span;
        match *kind {
            ExprKind::Name(name) => self.delete_name(name),
            ExprKind::Attribute(object, ref name) => {
                self.perform(&[Evaluate(object), At(*span)]);
                let attribute = self.attribute(name);
                self.out.consume(|[object]| Instruction::DeleteAttribute { object, attribute });
            }
            ExprKind::Subscript(container, key) => {
                self.perform(&[Evaluate(container), Evaluate(key), At(*span)]);
                self.out.consume(|[container, key]| Instruction::DeleteSubscript { container, key });
            }
            ExprKind::Tuple(ref targets) | ExprKind::List(ref targets) => {
                targets.iter().rev().for_each(|&target| self.plan(&[Job::Delete(target)]));
            }
            _ => {}
        }
    }
}

//! What can be assigned to or deleted.

use super::Compiler;
use super::agenda::Job::{self, At, Evaluate, EvaluateAll, Finish, Own, Pick, Pop, Store};
use crate::lang::BinaryOp;
use crate::lang::bytecode::{Instruction, NO_REG};
use crate::lang::tree::{Body, Expr, ExprId, ExprKind};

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
            // After `global f`, a `def f` is named as if it stood at the top level.
            [target]
                if let (&ExprKind::Name(name), ExprKind::Function(function)) =
                    (&self.expr(target).kind, &self.expr(value).kind)
                    && let (Body::Block(_), true) = (&function.body, self.is_global(name)) =>
            {
                let prefix = std::mem::take(&mut self.out.name_prefix);
                self.perform(&[Evaluate(value), Store(target)]);
                self.out.name_prefix = prefix;
            }
            [target] => self.perform(&[Evaluate(value), Store(target)]),
            _ => {
                self.perform(&[Evaluate(value), Own]);
                targets.iter().for_each(|&target| self.perform(&[Pick(0), Store(target)]));
                self.out.pop(1);
            }
        }
    }

    pub(super) fn assign_in_place(&mut self, target: ExprId, op: BinaryOp, value: ExprId) {
        let (span, operate) = (At(self.out.span), Job::Operate { op, in_place: true });
        if let ExprKind::Subscript(container, key) = self.expr(target).kind {
            self.perform(&[Evaluate(container), Evaluate(key), Pick(1), Pick(1), Finish(target)]);
            self.perform(&[Evaluate(value), span, operate, Pick(2), Pick(2), Job::StoreSubscript, Pop(2)]);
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
            ExprKind::Starred(target) => self.plan(&[Store(target)]),
            ExprKind::Tuple(ref targets) | ExprKind::List(ref targets) => {
                let star = targets
                    .iter()
                    .position(|&target| self.is_starred(target))
                    .map_or(NO_REG, |index| index as u32);
                self.out.own();
                self.out.consume(|[register]| Instruction::Unpack {
                    register,
                    count: targets.len() as u32,
                    star,
                });
                for _ in targets {
                    self.out.push_slot();
                }
                self.plan(&[Job::StoreAll(targets)]);
            }
            _ => self.out.pop(1),
        }
    }

    pub(super) fn delete(&mut self, target: ExprId) {
        let Expr { kind, span } = self.expr(target);
        self.out.span = *span;
        match *kind {
            ExprKind::Name(name) => self.delete_name(name),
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

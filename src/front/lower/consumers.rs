//! Finds the generator expressions that need no generator, as in `all(n % d for d in divisors)`.

use super::Lowering;
use crate::front::names::ScopeKind;
use crate::lang::CompareOp;
use crate::lang::tree::{Constant, Consumption, Element, Expr, ExprId, ExprKind};

fn builtin_consumption(name: &str) -> Option<Consumption> {
    Some(match name {
        "all" => Consumption::Until(false),
        "any" => Consumption::Until(true),
        "list" => Consumption::List,
        "max" => Consumption::Best(CompareOp::Gt),
        "min" => Consumption::Best(CompareOp::Lt),
        "next" => Consumption::First,
        "set" => Consumption::Set,
        "sorted" => Consumption::Later,
        "sum" => Consumption::Sum,
        "tuple" => Consumption::Tuple,
        _ => return None,
    })
}

impl Lowering<'_> {
    /// Comes before names are resolved, so a builtin counts only if nothing anywhere binds its name.
    pub(super) fn feed_generators(&mut self) {
        // A later cell may bind anything.
        if self.generator_calls.is_empty() || self.gate.is_cell() {
            return;
        }
        let is_bound = self.names.bound_symbols();
        for &(callee, argument, second) in &self.generator_calls {
            let exprs = &mut self.notes.exprs;
            let consumption = match &exprs[callee as usize].kind {
                &ExprKind::Name(name) => self
                    .names
                    .spelling_unless(name, &is_bound)
                    .filter(|name| self.gate.options.functions.get(name).is_none())
                    .and_then(builtin_consumption),
                ExprKind::Attribute(text, method) if **method == *"join" => {
                    matches!(exprs[*text as usize].kind, ExprKind::Constant(Constant::Str(_)))
                        .then_some(Consumption::Later)
                }
                _ => None,
            };
            let is_constant = |id: ExprId| matches!(exprs[id as usize].kind, ExprKind::Constant(_));
            let consumption = consumption.filter(|consumption| {
                second.is_none_or(|second| matches!(consumption, Consumption::First) && is_constant(second))
            });
            // A class's body has no plain variables.
            if let Expr { kind: ExprKind::Comprehension(of), .. } = &mut exprs[argument as usize]
                && let (Some(consumption), Element::Generator(item)) = (consumption, of.element)
                && matches!(
                    self.names.kind(self.names.statement_scope(of.scope)),
                    None | Some(ScopeKind::Function)
                )
            {
                of.element = Element::Fed(item, consumption);
                self.names.update(of.scope, |scope| scope.kind = ScopeKind::Inline);
            }
        }
    }
}

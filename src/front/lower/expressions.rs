//! The walk over an expression: which operands each node has, and in which scope they are evaluated.

use rustpython_parser::ast::{self, Expr};

use super::functions::defaults;
use super::{Lowering, PLACEHOLDER};
use crate::front::gate::{Usage, template};
use crate::front::lexer::slot;
use crate::front::names::{Role, ScopeKind};
use crate::front::{fences, span_of};
use crate::lang::tree::{ExprId, ExprKind, ScopeId};

#[derive(Clone, Copy)]
pub(super) struct Context {
    pub scope: ScopeId,
    pub usage: Usage,
    /// Somewhere between the `for` of a comprehension and its conditions, where `:=` is a syntax error.
    in_for_clause: bool,
}

impl Context {
    fn with(self, usage: Usage) -> Self {
        Context { usage, ..self }
    }
}

pub(super) struct Visit<'a> {
    node: &'a Expr,
    context: Context,
    /// Once the node has been entered: where its operands start on their stack.
    first_operand: Option<u32>,
}

impl<'a> Lowering<'a> {
    pub(super) fn value(&mut self, node: &'a Expr, scope: ScopeId) -> ExprId {
        self.expression(node, scope, Usage::Value)
    }

    pub(super) fn expression(&mut self, node: &'a Expr, scope: ScopeId, usage: Usage) -> ExprId {
        self.enter(node, Context { scope, usage, in_for_clause: false });
        while let Some(Visit { node, context, first_operand }) = self.visits.pop() {
            match first_operand {
                None => self.enter(node, context),
                Some(first) => {
                    let id = self.build(node, context, first as usize);
                    self.operands.truncate(first as usize);
                    self.operands.push(id);
                }
            }
        }
        self.operands.pop().unwrap_or_default()
    }

    fn enter(&mut self, node: &'a Expr, mut context: Context) {
        let node = fences::behind(node);
        self.gate.expression(node, context.usage, &self.notes.exprs);
        if let Some(id) = slot(node) {
            return self.operands.push(id);
        }
        if let Expr::Name(name) = node {
            let kind = self.name(name, context);
            let id = self.add(kind, span_of(node));
            return self.operands.push(id);
        }
        let outer = context;
        let scope_kind = match node {
            Expr::Lambda(_) => Some(ScopeKind::Function),
            Expr::GeneratorExp(_) => Some(ScopeKind::Generator),
            Expr::ListComp(_) | Expr::SetComp(_) | Expr::DictComp(_) => Some(ScopeKind::Inline),
            _ => None,
        };
        if let Some(kind) = scope_kind {
            context.scope = self.open_scope(kind, outer.scope, span_of(node));
        }
        self.visits.push(Visit { node, context, first_operand: Some(self.operands.len() as u32) });
        let first = self.visits.len();
        self.schedule_operands(node, outer, context.with(Usage::Value));
        self.visits[first..].reverse();
    }

    fn name(&mut self, name: &'a ast::ExprName, context: Context) -> ExprKind {
        let role = match context.usage {
            Usage::Annotation => return PLACEHOLDER,
            Usage::Value | Usage::Item => Role::Read,
            Usage::Callee => Role::Call,
            Usage::Target | Usage::TargetItem => Role::Assign,
            Usage::Updated => Role::Update,
            Usage::Deleted => Role::Delete,
        };
        if let Some(index) = ["__name__", "__doc__"].iter().position(|&dunder| dunder == name.id.as_str()) {
            self.reads_dunders[index] = true;
        }
        ExprKind::Name(self.names.record(&name.id, context.scope, role, span_of(name)))
    }

    /// Schedules every operand, in the order in which `build` takes them. `inner` is inside the node's own scope.
    fn schedule_operands(&mut self, node: &'a Expr, outer: Context, inner: Context) {
        let (value, item) = match outer.usage {
            Usage::Annotation if self.gate.is_inert(node) => (outer, outer),
            _ => (outer.with(Usage::Value), outer.with(Usage::Item)),
        };
        match node {
            Expr::Constant(_) | Expr::Name(_) | Expr::JoinedStr(_) | Expr::FormattedValue(_) => {}
            Expr::BoolOp(chain) => self.schedule(&chain.values, value),
            Expr::BinOp(binary) => self.schedule([&*binary.left, &*binary.right], value),
            Expr::UnaryOp(unary) => self.schedule([&*unary.operand], value),
            Expr::Compare(compare) => {
                self.schedule([&*compare.left].into_iter().chain(&compare.comparators), value)
            }
            Expr::IfExp(choice) => self.schedule([&*choice.test, &*choice.body, &*choice.orelse], value),
            Expr::List(ast::ExprList { elts, .. }) | Expr::Tuple(ast::ExprTuple { elts, .. }) => {
                match outer.usage {
                    Usage::Target | Usage::TargetItem => self.schedule(elts, outer.with(Usage::TargetItem)),
                    Usage::Deleted => self.schedule(elts, outer),
                    _ => self.schedule(elts, item),
                }
            }
            Expr::Set(set) => self.schedule(&set.elts, item),
            Expr::Dict(dict) => {
                self.schedule(
                    dict.keys.iter().zip(&dict.values).flat_map(|(key, value)| key.iter().chain([value])),
                    value,
                );
            }
            Expr::Starred(starred) if outer.usage.is_target() => {
                self.schedule([&*starred.value], outer.with(Usage::Target))
            }
            Expr::Starred(ast::ExprStarred { value: operand, .. })
            | Expr::Attribute(ast::ExprAttribute { value: operand, .. })
            | Expr::Await(ast::ExprAwait { value: operand, .. })
            | Expr::YieldFrom(ast::ExprYieldFrom { value: operand, .. }) => {
                self.schedule([&**operand], value)
            }
            Expr::Yield(yielded) => self.schedule(yielded.value.as_deref(), value),
            Expr::Subscript(subscript) => {
                self.schedule([&*subscript.value], value);
                self.schedule([&*subscript.slice], item);
            }
            Expr::Slice(slice) => self.schedule(
                [&slice.lower, &slice.upper, &slice.step].into_iter().flat_map(Option::as_deref),
                value,
            ),
            Expr::NamedExpr(named) => {
                if outer.in_for_clause {
                    let message =
                        "assignment expression cannot be used in a comprehension iterable or target";
                    self.gate.invalid(message, span_of(named));
                }
                self.schedule([&*named.value], value);
            }
            Expr::Call(call) if template(call, &self.notes.exprs).is_some() => {
                self.schedule(&call.args, value)
            }
            Expr::Call(call) => {
                let holds_generator = self.notes.generator_calls.binary_search(&span_of(call).end).is_ok();
                if holds_generator && (call.args.len() != 1 || !call.keywords.is_empty()) {
                    self.gate.invalid("Generator expression must be parenthesized", span_of(call));
                }
                let callee = if value.usage == Usage::Annotation { value } else { outer.with(Usage::Callee) };
                self.schedule([&*call.func], callee);
                self.schedule(&call.args, item);
                self.schedule(call.keywords.iter().map(|keyword| &keyword.value), value);
            }
            Expr::Lambda(lambda) => {
                self.parameters(&lambda.args, inner.scope);
                self.schedule(defaults(&lambda.args).map(|(_, default)| default), value);
                self.schedule([&*lambda.body], inner);
            }
            Expr::ListComp(ast::ExprListComp { elt, generators, .. })
            | Expr::SetComp(ast::ExprSetComp { elt, generators, .. })
            | Expr::GeneratorExp(ast::ExprGeneratorExp { elt, generators, .. }) => {
                self.schedule_clauses(generators, value, inner);
                self.schedule([&**elt], inner);
            }
            Expr::DictComp(dict) => {
                self.schedule_clauses(&dict.generators, value, inner);
                self.schedule([&*dict.key, &*dict.value], inner);
            }
        }
    }

    fn schedule_clauses(&mut self, clauses: &'a [ast::Comprehension], outer: Context, inner: Context) {
        for (index, clause) in clauses.iter().enumerate() {
            self.schedule(
                [&clause.iter],
                Context { in_for_clause: true, ..if index == 0 { outer } else { inner } },
            );
            self.schedule([&clause.target], Context { in_for_clause: true, ..inner.with(Usage::Target) });
            self.schedule(&clause.ifs, inner);
        }
    }

    fn schedule(&mut self, nodes: impl IntoIterator<Item = &'a Expr>, context: Context) {
        self.visits.extend(nodes.into_iter().map(|node| Visit { node, context, first_operand: None }));
    }
}

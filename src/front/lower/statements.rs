//! Statements. They nest only by indentation, which the lexer bounds, so this part recurses.

use rustpython_parser::ast::{self, Expr};

use super::Lowering;
use super::build::binary_op;
use crate::front::gate::{Place, Usage};
use crate::front::names::Role;
use crate::front::span_of;
use crate::lang::tree::{ExprId, ExprKind, Handler, ScopeId, Stmt, StmtKind};
use crate::profile::HAS_PROGRAMS;

impl<'a> Lowering<'a> {
    pub(super) fn block(&mut self, statements: &'a [ast::Stmt], place: Place) -> Vec<Stmt> {
        let mut out = Vec::with_capacity(statements.len());
        for (index, statement) in statements.iter().enumerate() {
            self.gate.statement(
                statement,
                Place { is_first: index == 0, is_last: index + 1 == statements.len(), ..place },
            );
            let kind = self.statement(statement, place, &mut out);
            out.push(Stmt { kind, span: span_of(statement) });
        }
        out
    }

    /// Lowers one statement. Any that must run before it go to `out`.
    fn statement(&mut self, statement: &'a ast::Stmt, place: Place, out: &mut Vec<Stmt>) -> StmtKind {
        let scope = place.scope;
        match statement {
            // The gate has refused these. Looking all through them for more to refuse would take much of a small build.
            ast::Stmt::Match(_) | ast::Stmt::TypeAlias(_) if !HAS_PROGRAMS => StmtKind::Pass,
            ast::Stmt::ClassDef(class) if !HAS_PROGRAMS => {
                self.block(&class.body, Place { scope, ..Place::default() });
                StmtKind::Pass
            }
            ast::Stmt::FunctionDef(_) | ast::Stmt::AsyncFunctionDef(_) => self.function(statement, scope),
            ast::Stmt::ClassDef(class) => self.class(class, scope),
            ast::Stmt::If(chain) => self.if_chain(chain, place),
            ast::Stmt::While(ast::StmtWhile { test, body, orelse, .. }) => StmtKind::While {
                test: self.value(test, scope),
                body: self.block(body, place.loop_body()),
                otherwise: self.block(orelse, place),
            },
            ast::Stmt::For(ast::StmtFor { target, iter, body, orelse, .. })
            | ast::Stmt::AsyncFor(ast::StmtAsyncFor { target, iter, body, orelse, .. }) => StmtKind::For {
                iterable: self.value(iter, scope),
                target: self.expression(target, scope, Usage::Target),
                body: self.block(body, place.loop_body()),
                otherwise: self.block(orelse, place),
            },
            ast::Stmt::Try(ast::StmtTry { body, handlers, orelse, finalbody, .. })
            | ast::Stmt::TryStar(ast::StmtTryStar { body, handlers, orelse, finalbody, .. }) => {
                let place = place.inside(u8::from(!finalbody.is_empty()));
                StmtKind::Try {
                    body: self.block(body, place.inside(u8::from(!handlers.is_empty()))),
                    handlers: handlers.iter().map(|handler| self.handler(handler, place.inside(2))).collect(),
                    otherwise: self.block(orelse, place),
                    finally: self.block(finalbody, place),
                }
            }
            ast::Stmt::With(ast::StmtWith { items, body, .. })
            | ast::Stmt::AsyncWith(ast::StmtAsyncWith { items, body, .. }) => StmtKind::With {
                items: self.managers(items, scope),
                body: self.block(body, place.inside(items.len().try_into().unwrap_or(u8::MAX))),
            },
            ast::Stmt::Match(choice) => self.match_statement(choice, place),
            _ => self.simple_statement(statement, scope, out),
        }
    }

    /// Kept apart from `statement`, so that its locals are not on the stack at every level of nesting.
    #[inline(never)]
    fn simple_statement(
        &mut self,
        statement: &'a ast::Stmt,
        scope: ScopeId,
        out: &mut Vec<Stmt>,
    ) -> StmtKind {
        let mut optional = |node: &'a Option<Box<Expr>>| node.as_deref().map(|node| self.value(node, scope));
        match statement {
            ast::Stmt::Expr(bare) => return StmtKind::Expr(self.value(&bare.value, scope)),
            ast::Stmt::Assign(assign) => {
                let value = self.value(&assign.value, scope);
                self.hide_slots(&assign.targets, value);
                return StmtKind::Assign {
                    value,
                    targets: self.expressions(&assign.targets, scope, Usage::Target),
                };
            }
            ast::Stmt::AugAssign(assign) => {
                let value = self.value(&assign.value, scope);
                let target = self.expression(&assign.target, scope, Usage::Updated);
                return StmtKind::AugAssign { target, op: binary_op(assign.op), value };
            }
            ast::Stmt::AnnAssign(assign) => return self.annotated(assign, scope, out),
            ast::Stmt::Delete(delete) => {
                return StmtKind::Delete(self.expressions(&delete.targets, scope, Usage::Deleted));
            }
            ast::Stmt::Return(exit) => return StmtKind::Return(optional(&exit.value)),
            ast::Stmt::Raise(raise) => {
                return StmtKind::Raise { exception: optional(&raise.exc), cause: optional(&raise.cause) };
            }
            ast::Stmt::Assert(assert) => {
                let test = self.value(&assert.test, scope);
                return StmtKind::Assert {
                    test,
                    message: assert.msg.as_deref().map(|message| self.value(message, scope)),
                };
            }
            ast::Stmt::TypeAlias(alias) => return self.type_alias(alias, scope),
            ast::Stmt::Break(_) => return StmtKind::Break,
            ast::Stmt::Continue(_) => return StmtKind::Continue,
            ast::Stmt::Import(import) => self.import(import, scope, out),
            ast::Stmt::ImportFrom(import) => self.import_from(import, scope, out),
            ast::Stmt::Global(ast::StmtGlobal { names, .. })
            | ast::Stmt::Nonlocal(ast::StmtNonlocal { names, .. }) => {
                let role = if statement.is_global_stmt() { Role::Global } else { Role::Nonlocal };
                names.iter().for_each(|name| _ = self.declare(name, scope, role, span_of(statement)));
            }
            _ => {}
        }
        StmtKind::Pass
    }

    pub(super) fn values(&mut self, nodes: &'a [Expr], scope: ScopeId) -> Vec<ExprId> {
        self.expressions(nodes, scope, Usage::Value)
    }

    pub(super) fn expressions(&mut self, nodes: &'a [Expr], scope: ScopeId, usage: Usage) -> Vec<ExprId> {
        nodes.iter().map(|node| self.expression(node, scope, usage)).collect()
    }

    fn annotated(&mut self, assign: &'a ast::StmtAnnAssign, scope: ScopeId, out: &mut Vec<Stmt>) -> StmtKind {
        let span = span_of(assign);
        self.expression(&assign.annotation, scope, Usage::Annotation);
        if let Expr::Name(name) = &*assign.target {
            // In parentheses, the name is not declared.
            if self.gate.identifier(&name.id, span_of(name)) && span_of(name).start == span.start {
                self.names.record(&name.id, scope, Role::Annotate, span_of(name));
                out.extend(self.note_annotation(&name.id, span_of(&*assign.annotation), scope));
            }
            if assign.value.is_none() {
                return StmtKind::Pass;
            }
        }
        let value = assign.value.as_deref().map(|value| self.value(value, scope));
        let target = self.expression(&assign.target, scope, Usage::Target);
        if let Some(value) = value {
            return StmtKind::Assign { targets: vec![target], value };
        }
        // `a[i]: int` still evaluates `a` and `i`.
        let evaluate = |part| Stmt { kind: StmtKind::Expr(part), span };
        match self.notes.exprs[target as usize].kind {
            ExprKind::Subscript(container, index) => out.extend([container, index].map(evaluate)),
            ExprKind::Attribute(object, _) => out.push(evaluate(object)),
            _ => {}
        }
        StmtKind::Pass
    }

    fn if_chain(&mut self, mut branch: &'a ast::StmtIf, place: Place) -> StmtKind {
        let mut branches = Vec::with_capacity(1);
        loop {
            branches.push((self.value(&branch.test, place.scope), self.block(&branch.body, place)));
            match &branch.orelse[..] {
                [ast::Stmt::If(next)] if self.gate.text(span_of(next)).starts_with("elif") => branch = next,
                otherwise => return StmtKind::If { branches, otherwise: self.block(otherwise, place) },
            }
        }
    }

    fn handler(
        &mut self,
        ast::ExceptHandler::ExceptHandler(handler): &'a ast::ExceptHandler,
        place: Place,
    ) -> Handler {
        let header = self.gate.first_line(span_of(handler));
        Handler {
            class: handler.type_.as_deref().map(|class| self.value(class, place.scope)),
            name: handler.name.as_ref().map(|name| self.declare(name, place.scope, Role::Catch, header)),
            body: self.block(&handler.body, place),
        }
    }

    #[inline(never)]
    fn managers(&mut self, items: &'a [ast::WithItem], scope: ScopeId) -> Vec<(ExprId, Option<ExprId>)> {
        let item = |item: &'a ast::WithItem| {
            self.count_large_form(span_of(&item.context_expr));
            let manager = self.value(&item.context_expr, scope);
            (
                manager,
                item.optional_vars.as_deref().map(|target| self.expression(target, scope, Usage::Target)),
            )
        };
        items.iter().map(item).collect()
    }
}

//! What CPython refuses to compile although the parser takes it. Scope errors are in `names`.

use rustpython_parser::ast::{self, Expr, Stmt};

use super::{FUTURE, Gate, Place, Usage};
use crate::front::names::MODULE;
use crate::front::{Refusal, span_of};
use crate::profile::Profile;
use crate::span::Span;

/// CPython's bound on [`Place::blocks`].
const MAX_BLOCKS: u8 = 21;
/// What `from __future__` can name. There is also a joke that would change the grammar.
const FUTURE_FEATURES: &str = "absolute_import annotations division generator_stop generators nested_scopes print_function unicode_literals with_statement";

impl Gate<'_> {
    pub fn invalid(&mut self, message: &str, span: Span) {
        if self.fatal.is_none() {
            self.fail(Refusal::syntax(message, span));
        }
    }

    pub(super) fn statement_syntax(&mut self, statement: &Stmt, place: Place) {
        let message = match statement {
            _ if place.blocks > MAX_BLOCKS => "too many statically nested blocks",
            Stmt::Return(_) if !place.in_function => {
                let refusal =
                    Refusal::syntax("'return' outside function", self.first_line(span_of(statement)));
                return self.fail(
                    refusal.hint("assign the answer to `result`, or indent this line under its `def`"),
                );
            }
            Stmt::Break(_) if !place.in_loop => "'break' outside loop",
            Stmt::Continue(_) if !place.in_loop => "'continue' not properly in loop",
            Stmt::AnnAssign(assign) if assign.target.is_tuple_expr() || assign.target.is_list_expr() => {
                "only single target (not tuple) can be annotated"
            }
            Stmt::AnnAssign(assign) if assign.value.is_none() && has_starred_index(&assign.target) => {
                "can't use starred expression here"
            }
            Stmt::ImportFrom(import)
                if place.scope != MODULE && import.names.iter().any(|alias| alias.name.as_str() == "*") =>
            {
                "import * only allowed at module level"
            }
            Stmt::Try(ast::StmtTry { handlers, .. }) if handlers.iter().rev().skip(1).any(is_bare) => {
                "default 'except:' must be last"
            }
            _ => return,
        };
        self.invalid(message, self.first_line(span_of(statement)));
    }

    /// The other profiles refuse a `from __future__` wherever it is.
    pub(super) fn future_syntax(&mut self, statement: &Stmt, place: Place) {
        let is_future = |import: &&ast::StmtImportFrom| {
            import.module.as_deref() == Some(FUTURE) && self.profile() >= Profile::Full
        };
        let Some(import) = statement.as_import_from_stmt().filter(is_future) else {
            let is_docstring = statement.as_expr_stmt().is_some_and(|bare| bare.value.is_constant_expr());
            self.has_begun |= !(place.is_first && is_docstring);
            return;
        };
        if self.has_begun {
            self.invalid("from __future__ imports must occur at the beginning of the file", span_of(import));
        }
        for name in import.names.iter().map(|alias| alias.name.as_str()) {
            self.postpones_annotations |= name == "annotations";
            if name == "barry_as_FLUFL" {
                self.refuse_member(FUTURE, name, "import", span_of(import));
            } else if !FUTURE_FEATURES.split(' ').any(|feature| feature == name) {
                self.invalid(&format!("future feature {name} is not defined"), span_of(import));
            }
        }
    }

    pub(super) fn expression_syntax(&mut self, node: &Expr, usage: Usage) {
        let message = match node {
            Expr::Starred(_) if matches!(usage, Usage::Item | Usage::TargetItem | Usage::Annotation) => {
                return;
            }
            Expr::Starred(_) if usage == Usage::Target => {
                "starred assignment target must be in a list or tuple"
            }
            Expr::Starred(_) => "can't use starred expression here",
            _ if !usage.is_target() => return,
            Expr::Name(_) | Expr::Subscript(_) | Expr::Attribute(_) => return,
            _ if usage == Usage::Updated => "illegal expression for augmented assignment",
            Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
                match elts.iter().position(Expr::is_starred_expr) {
                    Some(star) if elts[star + 1..].iter().any(Expr::is_starred_expr) => {
                        "multiple starred expressions in assignment"
                    }
                    Some(256..) => "too many expressions in star-unpacking assignment",
                    _ => return,
                }
            }
            _ if usage == Usage::Deleted => "cannot delete expression",
            _ => {
                let refusal = Refusal::syntax("cannot assign to expression", span_of(node));
                return self.fail(refusal.hint("only a name can go before `=`; to compare, write `==`"));
            }
        };
        self.invalid(message, span_of(node));
    }
}

fn has_starred_index(target: &Expr) -> bool {
    match target.as_subscript_expr().map(|subscript| &*subscript.slice) {
        Some(Expr::Tuple(tuple)) => tuple.elts.iter().any(Expr::is_starred_expr),
        index => index.is_some_and(Expr::is_starred_expr),
    }
}

fn is_bare(ast::ExceptHandler::ExceptHandler(handler): &ast::ExceptHandler) -> bool {
    handler.type_.is_none()
}

//! Which statements each profile admits.

use rustpython_parser::ast::{self, Expr, Stmt};

use super::Gate;
use crate::front::{hints, span_of};
use crate::lang::Feature;
use crate::lang::tree::ScopeId;
use crate::profile::Profile;
use crate::span::Span;

/// Where a statement stands.
#[derive(Clone, Copy, Default)]
pub(in crate::front) struct Place {
    pub scope: ScopeId,
    pub in_function: bool,
    pub in_loop: bool,
    /// The loops, managers and parts of `try` statements around it in its function, as CPython counts them.
    pub blocks: u8,
    /// Among the statements of its block.
    pub is_first: bool,
    pub is_last: bool,
}

impl Place {
    pub fn inside(self, blocks: u8) -> Place {
        Place { blocks: self.blocks.saturating_add(blocks), ..self }
    }

    pub fn loop_body(self) -> Place {
        Place { in_loop: true, ..self.inside(1) }
    }
}

impl Gate<'_> {
    /// Judges one statement, but not the statements and expressions inside it.
    pub fn statement(&mut self, statement: &Stmt, place: Place) {
        self.statement_syntax(statement, place);
        self.future_syntax(statement, place);
        decorators(statement)
            .iter()
            .for_each(|decorator| self.require(Feature::DECORATOR, span_of(decorator)));
        let feature = match statement {
            Stmt::Assign(assign) => match &assign.targets[..] {
                [Expr::Name(name)] if name.id.as_str() == "result" => return,
                targets if targets.iter().any(|target| target.is_tuple_expr() || target.is_list_expr()) => {
                    Feature::UNPACKING_ASSIGNMENT
                }
                _ => Feature::ASSIGNMENT,
            },
            Stmt::Expr(_) if self.may_be_answer(place) => return,
            Stmt::Expr(_) => Feature::EXPRESSION_STATEMENT,
            Stmt::AugAssign(assign) => {
                if assign.op == ast::Operator::MatMult {
                    self.require(Feature::MATRIX_PRODUCT, span_of(assign));
                }
                Feature::AUGMENTED_ASSIGNMENT
            }
            Stmt::AnnAssign(_) => Feature::ANNOTATED_ASSIGNMENT,
            Stmt::FunctionDef(def) if def.type_params.is_empty() => Feature::DEF,
            Stmt::FunctionDef(_) => Feature::TYPE_SYNTAX,
            Stmt::If(_) => Feature::IF,
            Stmt::For(_) | Stmt::While(_) => Feature::LOOP,
            Stmt::Try(_) => Feature::TRY,
            Stmt::Raise(_) | Stmt::Assert(_) => Feature::RAISE,
            Stmt::Delete(_) => Feature::DELETE,
            Stmt::Global(_) | Stmt::Nonlocal(_) => Feature::DECLARATION,
            Stmt::Pass(_) => Feature::PASS,
            // Each is valid only inside a `def` or a loop, which has been judged.
            Stmt::Return(_) | Stmt::Break(_) | Stmt::Continue(_) => return,
            // Judged name by name, in `imports`.
            Stmt::Import(_) | Stmt::ImportFrom(_) => return,
            Stmt::ClassDef(class) => {
                self.class_keywords(&class.keywords);
                Feature::CLASS
            }
            Stmt::With(_) => Feature::WITH,
            Stmt::Match(_) => Feature::MATCH,
            Stmt::AsyncFunctionDef(_) | Stmt::AsyncFor(_) | Stmt::AsyncWith(_) => Feature::ASYNC,
            Stmt::TypeAlias(_) => Feature::TYPE_SYNTAX,
            Stmt::TryStar(_) => Feature::EXCEPTION_GROUP,
        };
        if !self.admits(feature) {
            self.has_class |= statement.is_class_def_stmt();
            let hint = hints::for_statement(statement).unwrap_or(feature.hint);
            self.require(Feature { hint, ..feature }, self.first_line(span_of(statement)));
        }
    }

    /// A metaclass that comes through `**` is refused when the class is made.
    fn class_keywords(&mut self, keywords: &[ast::Keyword]) {
        self.keywords(keywords);
        for keyword in keywords {
            if self.library.is_none() && keyword.arg.as_deref() == Some("metaclass") {
                self.require(Feature::METACLASS, span_of(keyword));
            }
        }
    }

    /// Whether a bare expression here is the answer. In `strict` it must be the whole source, and cannot define an entry.
    fn may_be_answer(&self, place: Place) -> bool {
        place.is_last && (self.profile() > Profile::Strict || (place.is_first && !self.has_entry))
    }

    /// A compound statement is pointed at by its header.
    pub fn first_line(&self, span: Span) -> Span {
        let text = self.text(span);
        Span { end: text.find(['\n', '\r']).map_or(span.end, |length| span.start + length as u32), ..span }
    }
}

fn decorators(statement: &Stmt) -> &[Expr] {
    match statement {
        Stmt::FunctionDef(ast::StmtFunctionDef { decorator_list, .. })
        | Stmt::AsyncFunctionDef(ast::StmtAsyncFunctionDef { decorator_list, .. })
        | Stmt::ClassDef(ast::StmtClassDef { decorator_list, .. }) => decorator_list,
        _ => &[],
    }
}

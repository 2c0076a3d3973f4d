//! One walk over the parser's tree, which shows each node to the gate and builds the closed tree.
//!
//! A node that the closed tree cannot express becomes a placeholder. The gate has refused it, so the tree
//! is thrown away, but the walk goes on inside it to find the other violations.

mod build;
mod expressions;
mod functions;
mod imports;
mod statements;

use rustpython_parser::ast;

use super::entry::Entry;
use super::gate::{Gate, Member, Place};
use super::lexer::Notes;
use super::names::{Names, Role, ScopeKind, math_member};
use super::{Admitted, Refusal};
use crate::lang::tree::{Constant, Expr, ExprId, ExprKind, NameId, ScopeId, Tree};
use crate::span::Span;

/// Functions, lambdas and comprehensions inside one another.
const MAX_SCOPE_DEPTH: usize = 100;
const PLACEHOLDER: ExprKind = ExprKind::Constant(Constant::None);

struct Lowering<'a> {
    gate: Gate<'a>,
    names: Names<'a>,
    notes: Notes,
    members: Vec<Member<'a>>,
    /// Expressions nest too deeply for recursion, so they are walked with these two stacks.
    tasks: Vec<expressions::Task<'a>>,
    operands: Vec<ExprId>,
}

pub(super) fn module<'a>(
    module: &'a [ast::Stmt],
    mut notes: Notes,
    gate: Gate<'a>,
    entry: Option<&'a Entry>,
) -> Result<Admitted, Refusal> {
    notes.math_mentions.extend(entry.and_then(|entry| Some(math_member(&entry.name)?.1.name)));
    let mut lowering = Lowering {
        gate,
        names: Names::default(),
        notes,
        members: Vec::new(),
        tasks: Vec::new(),
        operands: Vec::new(),
    };
    let body = lowering.block(module, Place::default());
    let Lowering { mut gate, mut names, notes: Notes { exprs, mut warnings, .. }, members, .. } = lowering;
    gate.check_fatal()?;
    let resolved = names.resolve(entry, gate.profile)?;
    gate.globals(&resolved, &names.uses, &members, &mut warnings);
    gate.close()?;
    warnings.sort_by_key(|warning| warning.span);
    Ok(Admitted { tree: Tree { body, exprs, ..resolved.tree }, warnings })
}

impl<'a> Lowering<'a> {
    fn add(&mut self, kind: ExprKind, span: Span) -> ExprId {
        self.notes.exprs.push(Expr { kind, span });
        (self.notes.exprs.len() - 1) as ExprId
    }

    /// Judges and records a name that is not an expression, such as a parameter.
    fn declare(&mut self, name: &'a str, scope: ScopeId, role: Role, span: Span) -> NameId {
        self.gate.identifier(name, span);
        self.names.record(name, scope, role, span)
    }

    fn open_scope(&mut self, kind: ScopeKind, parent: ScopeId, span: Span) -> ScopeId {
        let (scope, depth) = self.names.open_scope(kind, parent);
        if depth == MAX_SCOPE_DEPTH + 1 {
            self.gate.fail(Refusal::nesting(MAX_SCOPE_DEPTH, "functions or comprehensions", span));
        }
        scope
    }
}

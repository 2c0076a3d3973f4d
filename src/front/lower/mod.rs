//! One walk over the parser's tree, which shows each node to the gate and builds the closed tree.
//!
//! A node that the closed tree cannot express becomes a placeholder. The gate has refused it, so the tree
//! is thrown away, but the walk goes on inside it to find the other violations.

mod attributes;
mod build;
mod classes;
mod consumers;
mod expressions;
mod functions;
mod generics;
mod imports;
mod literals;
mod patterns;
mod statements;

use rustpython_parser::ast;

pub(super) use build::binary_op;

use super::entry::Entry;
use super::gate::{Gate, Member, Place};
use super::lexer::Notes;
use super::names::{MODULE, Names, Resolved, Role, ScopeKind};
use super::{Admitted, Refusal};
use crate::lang::tree::{Constant, Expr, ExprId, ExprKind, NameId, ScopeId, Stmt, StmtKind, Tree};
use crate::library;
use crate::profile::{HAS_PROGRAMS, Profile};
use crate::span::Span;

/// Functions, lambdas, classes and comprehensions inside one another.
const MAX_SCOPE_DEPTH: usize = 100;
/// Each class, and each manager of a `with`, takes kilobytes of code for a few bytes of source.
const MAX_LARGE_FORMS: usize = 10_000;
const PLACEHOLDER: ExprKind = ExprKind::Constant(Constant::None);

struct Lowering<'a> {
    gate: Gate<'a>,
    names: Names<'a>,
    notes: Notes,
    members: Vec<Member<'a>>,
    /// Names with a value that is worth making only if something reads it, such as a module.
    offers: Vec<(NameId, ExprId)>,
    /// Each `super()` that was given arguments, and its callee.
    supers: Vec<(ExprId, NameId)>,
    /// The callee and the arguments of each call of a generator expression and at most one thing more.
    generator_calls: Vec<(ExprId, ExprId, Option<ExprId>)>,
    large_forms: usize,
    /// Whether the class being lowered has annotations.
    has_annotations: bool,
    /// Whether the source has imported the class `datetime` under that name.
    has_imported_datetime: bool,
    /// Whether the source reads `__name__`, and `__doc__`.
    reads_dunders: [bool; 2],
    /// Expressions nest too deeply for recursion, so they are walked with these two stacks.
    visits: Vec<expressions::Visit<'a>>,
    operands: Vec<ExprId>,
}

pub(super) fn module<'a>(
    module: &'a [ast::Stmt],
    mut notes: Notes,
    gate: Gate<'a>,
    entry: Option<&'a Entry>,
) -> Result<Admitted, Refusal> {
    if HAS_PROGRAMS && !notes.mentions.is_empty() {
        notes.mentions.extend(entry.map(|entry| entry.name.clone()));
    }
    let mut lowering = Lowering {
        names: Names::new(gate.library.is_some()),
        gate,
        notes,
        members: Vec::new(),
        offers: Vec::new(),
        supers: Vec::new(),
        generator_calls: Vec::new(),
        large_forms: 0,
        has_annotations: false,
        has_imported_datetime: false,
        reads_dunders: [false; 2],
        visits: Vec::new(),
        operands: Vec::new(),
    };
    let mut body = lowering.block(module, Place::default());
    lowering.gate.check_fatal()?;
    if HAS_PROGRAMS {
        lowering.define_dunders(module, &mut body);
        lowering.feed_generators();
    }
    let mut resolved = lowering.names.resolve(entry, lowering.gate.profile())?;
    lowering.gate.declare(&mut resolved);
    lowering.gate.recall(&mut resolved);
    lowering.note_first_assignments(&body, &mut resolved);
    if HAS_PROGRAMS {
        lowering.settle(&resolved);
    }
    let Lowering { mut gate, names, notes: Notes { exprs, mut warnings, .. }, members, .. } = lowering;
    gate.globals(&resolved, &names.uses, &members, &mut warnings);
    let legacy = gate.legacy(&resolved, &names.uses);
    gate.close()?;
    warnings.sort_by_key(|warning| warning.span);
    Ok(Admitted { tree: Tree { body, exprs, ..resolved.tree }, warnings, legacy })
}

impl<'a> Lowering<'a> {
    /// Binds `__name__` and `__doc__` before all else, if they are read. A library's functions ask for its name.
    fn define_dunders(&mut self, module: &[ast::Stmt], body: &mut Vec<Stmt>) {
        let [reads_name, reads_doc] = self.reads_dunders;
        if reads_name || self.gate.library.is_some() {
            let value = self.text(self.module_name(), Span::default());
            body.insert(0, self.define("__name__", MODULE, value, Span::default()));
        }
        if reads_doc {
            let value = self.doc(module).map_or(Constant::None, Constant::Str);
            let value = self.add(ExprKind::Constant(value), Span::default());
            body.insert(0, self.define("__doc__", MODULE, value, Span::default()));
        }
    }

    fn note_first_assignments(&self, body: &[Stmt], resolved: &mut Resolved) {
        for statement in body {
            let StmtKind::Assign { targets, .. } = &statement.kind else { continue };
            for &target in targets {
                if let ExprKind::Name(name) = self.notes.exprs[target as usize].kind {
                    let (variable, history) = resolved.meaning(name);
                    // A class's body falls back on a global with no mention of it.
                    let may_be_read = variable.shared && !resolved.tree.class_variables.is_empty();
                    let is_first = history.first_use == Some(name) && !history.is_read_early && !may_be_read;
                    resolved.tree.variables[resolved.tree.uses[name as usize] as usize].is_set_first |=
                        is_first;
                }
            }
        }
    }

    /// Makes the changes that had to wait until names were resolved.
    fn settle(&mut self, resolved: &Resolved) {
        let own_module = self.gate.library.and_then(library::module);
        // A later cell may read anything.
        for &(name, value) in self.offers.iter().filter(|_| !self.gate.is_cell()) {
            let mut exports = own_module.into_iter().flat_map(library::exports);
            if !resolved.is_needed(name) && !exports.any(|export| export == &*resolved.meaning(name).0.name) {
                self.notes.exprs[value as usize].kind = PLACEHOLDER;
            }
        }
        for &(call, callee) in &self.supers {
            let (_, history) = resolved.meaning(callee);
            let is_rebound = history.first_binding.is_some() || history.is_given;
            if is_rebound && let ExprKind::Call(call) = &mut self.notes.exprs[call as usize].kind {
                call.arguments.clear();
            }
        }
    }

    fn is_full(&self) -> bool {
        self.gate.profile() >= Profile::Full
    }

    fn module_name(&self) -> &'a str {
        self.gate.library.unwrap_or("__main__")
    }

    fn add(&mut self, kind: ExprKind, span: Span) -> ExprId {
        self.notes.exprs.push(Expr { kind, span });
        (self.notes.exprs.len() - 1) as ExprId
    }

    fn text(&mut self, text: &str, span: Span) -> ExprId {
        self.add(ExprKind::Constant(Constant::Str(text.into())), span)
    }

    /// Reads a name that the source does not spell here, and so is not for the gate.
    fn read(&mut self, name: &'a str, scope: ScopeId, span: Span) -> ExprId {
        let name = self.names.record(name, scope, Role::Read, span);
        self.add(ExprKind::Name(name), span)
    }

    /// Assigns such a name.
    fn define(&mut self, name: &'a str, scope: ScopeId, value: ExprId, span: Span) -> Stmt {
        let name = self.names.record(name, scope, Role::Assign, span);
        Stmt { kind: self.assign_name(name, value, span), span }
    }

    fn assign_name(&mut self, name: NameId, value: ExprId, span: Span) -> StmtKind {
        StmtKind::Assign { targets: vec![self.add(ExprKind::Name(name), span)], value }
    }

    /// Judges and records a name that is not an expression, such as a parameter.
    fn declare(&mut self, name: &'a str, scope: ScopeId, role: Role, span: Span) -> NameId {
        self.gate.identifier(name, span);
        self.names.record(name, scope, role, span)
    }

    fn count_large_form(&mut self, span: Span) {
        self.large_forms += usize::from(self.is_full());
        if self.large_forms == MAX_LARGE_FORMS + 1 {
            self.gate.fail(Refusal::nesting(MAX_LARGE_FORMS, "classes and context managers", span));
        }
    }

    fn open_scope(&mut self, kind: ScopeKind, parent: ScopeId, span: Span) -> ScopeId {
        let (scope, depth) = self.names.open_scope(kind, parent);
        if depth == MAX_SCOPE_DEPTH + 1 {
            self.gate.fail(Refusal::nesting(MAX_SCOPE_DEPTH, "functions or comprehensions", span));
        }
        scope
    }
}

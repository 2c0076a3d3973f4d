//! Imports of `math` become assignments. The other imports that pass the gate become nothing.

use rustpython_parser::ast;

use super::Lowering;
use crate::front::names::{Origin, Role, math_member};
use crate::front::span_of;
use crate::lang::MemberId;
use crate::lang::tree::{ExprKind, ScopeId, Stmt};
use crate::library;
use crate::span::Span;

impl<'a> Lowering<'a> {
    pub(super) fn import(&mut self, import: &'a ast::StmtImport, scope: ScopeId, out: &mut Vec<Stmt>) {
        for alias in &import.names {
            let span = if import.names.len() == 1 { span_of(import) } else { span_of(alias) };
            let origin = self.gate.import(&alias.name, span);
            let root = alias.name.split('.').next().unwrap_or(&alias.name);
            let name = self.declare(
                alias.asname.as_ref().map_or(root, |name| name),
                scope,
                Role::Import(origin),
                span,
            );
            if let (Origin::MathModule, Some(module)) = (origin, library::module("math")) {
                let value = self.add(ExprKind::Module(module), span);
                out.push(Stmt { kind: self.assign_name(name, value, span), span });
            }
        }
    }

    pub(super) fn import_from(
        &mut self,
        import: &'a ast::StmtImportFrom,
        scope: ScopeId,
        out: &mut Vec<Stmt>,
    ) {
        let span = span_of(import);
        let is_relative = import.level.is_some_and(|level| level.to_u32() > 0);
        let module = import.module.as_ref().filter(|_| !is_relative).map_or(".", |module| module);
        let origin = self.gate.import(module, span);
        for alias in &import.names {
            let name = alias.asname.as_ref().unwrap_or(&alias.name);
            match (self.gate.imported_member(origin, &alias.name, span), math_member(&alias.name)) {
                (Origin::MathModule, Some((member, _))) => {
                    out.push(self.bind_member(name, member, scope, span))
                }
                // This is `*`, and a member that the source never mentions cannot be missed.
                (Origin::MathModule, None) => {
                    for (id, member) in self.notes.math_mentions.clone().into_iter().filter_map(math_member) {
                        out.push(self.bind_member(member.name, id, scope, span));
                    }
                }
                _ if name.as_str() == "*" => {}
                (origin, _) => _ = self.declare(name, scope, Role::Import(origin), span),
            }
        }
    }

    fn bind_member(&mut self, name: &'a str, member: MemberId, scope: ScopeId, span: Span) -> Stmt {
        let name = self.declare(name, scope, Role::ImportMember, span);
        let value = self.add(ExprKind::Member(member), span);
        Stmt { kind: self.assign_name(name, value, span), span }
    }
}

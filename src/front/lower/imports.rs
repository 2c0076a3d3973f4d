//! An import becomes an assignment, and one of something missing becomes nothing.

use rustpython_parser::ast;

use super::Lowering;
use crate::front::gate::FUTURE;
use crate::front::names::{Origin, Role};
use crate::front::span_of;
use crate::lang::ModuleId;
use crate::lang::tree::{Constant, ExprKind, ScopeId, Stmt};
use crate::library;
use crate::profile::HAS_PROGRAMS;
use crate::span::Span;

/// Public names that CPython's `import *` leaves out.
const NOT_STARRED: [(&str, &str); 6] = [
    ("collections", "abc"),
    ("copy", "error"),
    ("enum", "show_flag_values"),
    ("json", "decoder detect_encoding encoder"),
    ("re", "DEBUG"),
    ("typing", "KT T T_co T_contra VT VT_co V_co"),
];

impl<'a> Lowering<'a> {
    pub(super) fn import(&mut self, import: &'a ast::StmtImport, scope: ScopeId, out: &mut Vec<Stmt>) {
        for alias in &import.names {
            let span = if import.names.len() == 1 { span_of(import) } else { span_of(alias) };
            let package = alias.name.split('.').next().unwrap_or(&alias.name);
            let origin = match self.gate.import(&alias.name, span) {
                // `import a.b` binds `a`.
                Origin::Module(_) if alias.asname.is_none() => self.gate.import(package, span),
                origin => origin,
            };
            out.extend(self.bind_module(
                alias.asname.as_ref().map_or(package, |name| name),
                origin,
                scope,
                span,
            ));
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
        self.has_imported_datetime |= module == "datetime"
            && import.names.iter().any(|alias| {
                matches!(alias.asname.as_ref().unwrap_or(&alias.name).as_str(), "datetime" | "*")
            });
        if module == FUTURE && !matches!(origin, Origin::Module(_)) {
            return;
        }
        for alias in &import.names {
            let name = alias.asname.as_ref().unwrap_or(&alias.name);
            if name.as_str() == "*" {
                return self.import_all(origin, scope, span, out);
            }
            match (self.gate.imported_member(origin, &alias.name, span), origin) {
                (None, Origin::Module(module)) => {
                    out.push(self.bind_member(name, module, &alias.name, scope, span))
                }
                (other, _) => out.extend(self.bind_module(name, other.unwrap_or(origin), scope, span)),
            }
        }
    }

    /// A member that the source never mentions cannot be missed, except by a later cell.
    fn import_all(&mut self, origin: Origin, scope: ScopeId, span: Span, out: &mut Vec<Stmt>) {
        if let (true, Origin::Module(module)) = (self.gate.star_import(origin, span) && HAS_PROGRAMS, origin)
        {
            let left_out =
                NOT_STARRED.iter().find(|row| row.0 == library::module_name(module)).map_or("", |row| row.1);
            for name in library::exports(module).filter(|name| !name.starts_with('_')) {
                let is_wanted = self.gate.is_cell() || self.notes.mentions.contains(name);
                if is_wanted && left_out.split(' ').all(|other| other != name) {
                    out.push(self.bind_member(name, module, name, scope, span));
                }
            }
        }
    }

    fn bind_module(&mut self, name: &'a str, origin: Origin, scope: ScopeId, span: Span) -> Option<Stmt> {
        let (Origin::Module(module), true) = (origin, HAS_PROGRAMS) else {
            self.declare(name, scope, Role::Import(origin), span);
            return None;
        };
        Some(self.offer(name, Role::Import(origin), ExprKind::Module(module), scope, span))
    }

    fn bind_member(
        &mut self,
        name: &'a str,
        module: ModuleId,
        member: &str,
        scope: ScopeId,
        span: Span,
    ) -> Stmt {
        let value = match library::member(module, member) {
            // Below `full`, nothing can change a module.
            Some((member, _)) if !self.is_full() && !library::has_source(module) => ExprKind::Member(member),
            // It spares loading `typing` where only annotations need the rest.
            _ if (library::module_name(module), member) == ("typing", "TYPE_CHECKING") => {
                ExprKind::Constant(Constant::Bool(false))
            }
            _ => ExprKind::Attribute(
                self.add(ExprKind::Module(module), span),
                self.names.mangle(member, scope).into(),
            ),
        };
        self.offer(name, Role::ImportMember, value, scope, span)
    }

    fn offer(&mut self, name: &'a str, role: Role, value: ExprKind, scope: ScopeId, span: Span) -> Stmt {
        let (name, value) = (self.declare(name, scope, role, span), self.add(value, span));
        self.offers.push((name, value));
        Stmt { kind: self.assign_name(name, value, span), span }
    }
}

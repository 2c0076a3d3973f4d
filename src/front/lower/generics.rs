//! Type parameters and `type` statements, which become calls of `typing`.
//!
//! CPython evaluates a bound, or an alias's value, only when a dunder asks for it, and no program can.

use rustpython_parser::ast::{self, TypeParam};

use super::{Lowering, PLACEHOLDER};
use crate::front::gate::Usage;
use crate::front::names::{Role, ScopeKind};
use crate::front::span_of;
use crate::lang::tree::{Call, Constant, ExprId, ExprKind, Generic, ScopeId, StmtKind};
use crate::library;
use crate::profile::HAS_PROGRAMS;
use crate::span::Span;

impl<'a> Lowering<'a> {
    /// The definition is lowered in the scope of what this gives, and then handed to `close_generic`.
    #[inline(never)]
    pub(super) fn open_generic(
        &mut self,
        parameters: &'a [TypeParam],
        outer: ScopeId,
        span: Span,
    ) -> Generic {
        let scope = if parameters.is_empty() {
            outer
        } else {
            self.open_scope(ScopeKind::TypeParameters, outer, span)
        };
        let mut generic = Generic { scope, parameters: Vec::new(), definition: 0 };
        let mut seen = std::collections::BTreeSet::new();
        for parameter in parameters.iter().filter(|_| HAS_PROGRAMS) {
            let (name, span) = (name_of(parameter), span_of(parameter));
            if !seen.insert(name) {
                self.gate.invalid(&format!("duplicate type parameter '{name}'"), span);
            }
            let value = self.type_variable(parameter, scope, span);
            let binding = (self.declare(name, scope, Role::Assign, span), value);
            generic.parameters.push(binding);
            self.offers.push(binding);
        }
        generic
    }

    pub(super) fn close_generic(&mut self, generic: Generic, definition: ExprId, span: Span) -> ExprId {
        if generic.parameters.is_empty() {
            return definition;
        }
        self.add(ExprKind::Generic(Box::new(Generic { definition, ..generic })), span)
    }

    fn type_variable(&mut self, parameter: &'a TypeParam, scope: ScopeId, span: Span) -> ExprId {
        let class = match parameter {
            TypeParam::TypeVar(variable) => {
                variable.bound.iter().for_each(|bound| _ = self.expression(bound, scope, Usage::Annotation));
                "TypeVar"
            }
            TypeParam::ParamSpec(_) => "ParamSpec",
            TypeParam::TypeVarTuple(_) => "TypeVarTuple",
        };
        let mut keywords = Vec::new();
        if !parameter.is_type_var_tuple() {
            keywords.push((
                Some("infer_variance".into()),
                self.add(ExprKind::Constant(Constant::Bool(true)), span),
            ));
        }
        let (callee, arguments) = (self.of_typing(class, span), vec![self.text(name_of(parameter), span)]);
        self.add(ExprKind::Call(Box::new(Call { callee, arguments, keywords })), span)
    }

    /// `Generic[T, *Ts]`, which a class with type parameters inherits from.
    #[inline(never)]
    pub(super) fn generic_base(
        &mut self,
        parameters: &'a [TypeParam],
        scope: ScopeId,
        span: Span,
    ) -> Option<ExprId> {
        parameters.first()?;
        let argument = |parameter: &'a TypeParam| {
            let value = self.read(name_of(parameter), scope, span);
            if parameter.is_type_var_tuple() { self.add(ExprKind::Starred(value), span) } else { value }
        };
        let arguments = ExprKind::Tuple(parameters.iter().map(argument).collect());
        let (generic, arguments) = (self.of_typing("Generic", span), self.add(arguments, span));
        Some(self.add(ExprKind::Subscript(generic, arguments), span))
    }

    pub(super) fn type_alias(&mut self, alias: &'a ast::StmtTypeAlias, outer: ScopeId) -> StmtKind {
        let (span, name) = (span_of(alias), alias.name.as_name_expr().map_or("", |name| name.id.as_str()));
        let generic = self.open_generic(&alias.type_params, outer, span);
        self.expression(&alias.value, generic.scope, Usage::Annotation);
        let read = |parameter| self.read(name_of(parameter), generic.scope, span);
        let parameters = ExprKind::Tuple(alias.type_params.iter().map(read).collect());
        let call = Call {
            callee: self.of_typing("TypeAliasType", span),
            arguments: vec![self.text(name, span), self.add(PLACEHOLDER, span)],
            keywords: vec![(Some("type_params".into()), self.add(parameters, span))],
        };
        let value = self.add(ExprKind::Call(Box::new(call)), span);
        let (value, target) =
            (self.close_generic(generic, value, span), self.declare(name, outer, Role::Assign, span));
        self.offers.push((target, value));
        self.assign_name(target, value, span)
    }

    fn of_typing(&mut self, name: &str, span: Span) -> ExprId {
        let typing = self.add(library::module("typing").map_or(PLACEHOLDER, ExprKind::Module), span);
        self.add(ExprKind::Attribute(typing, name.into()), span)
    }
}

fn name_of(parameter: &TypeParam) -> &str {
    match parameter {
        TypeParam::TypeVar(ast::TypeParamTypeVar { name, .. })
        | TypeParam::ParamSpec(ast::TypeParamParamSpec { name, .. })
        | TypeParam::TypeVarTuple(ast::TypeParamTypeVarTuple { name, .. }) => name,
    }
}

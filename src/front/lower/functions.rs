//! Parameters, and `def`.

use rustpython_parser::ast;

use super::Lowering;
use crate::front::gate::{Place, Usage};
use crate::front::names::{Role, ScopeKind};
use crate::front::span_of;
use crate::lang::tree::{Body, ExprId, ExprKind, Function, ScopeId, Signature};
use crate::span::Span;

/// The parts that `def` and `async def` share.
pub(super) struct Definition<'a> {
    pub name: &'a str,
    pub parameters: &'a ast::Arguments,
    pub returns: Option<&'a ast::Expr>,
    pub body: &'a [ast::Stmt],
}

impl<'a> Lowering<'a> {
    pub(super) fn function(&mut self, definition: &Definition<'a>, outer: ScopeId, span: Span) -> ExprId {
        let Definition { name, parameters, returns, body } = *definition;
        let defaults =
            defaults(parameters).map(|(index, default)| (index, self.value(default, outer))).collect();
        for annotation in
            all(parameters).filter_map(|parameter| parameter.annotation.as_deref()).chain(returns)
        {
            self.expression(annotation, outer, Usage::Annotation);
        }
        let scope = self.open_scope(ScopeKind::Function, outer, span);
        self.parameters(parameters, scope);
        let body = Body::Block(self.block(body, Place { scope, ..Place::default() }));
        let function =
            Function { name: name.into(), scope, signature: signature(parameters), defaults, body };
        self.add(ExprKind::Function(Box::new(function)), span)
    }

    /// Records the parameters. They must be the first names of their scope.
    pub(super) fn parameters(&mut self, parameters: &'a ast::Arguments, scope: ScopeId) {
        for parameter in all(parameters) {
            self.declare(&parameter.arg, scope, Role::Parameter, span_of(parameter));
        }
    }
}

fn named(parameters: &ast::Arguments) -> impl Iterator<Item = &ast::ArgWithDefault> {
    parameters.posonlyargs.iter().chain(&parameters.args).chain(&parameters.kwonlyargs)
}

fn all(parameters: &ast::Arguments) -> impl Iterator<Item = &ast::Arg> {
    named(parameters)
        .map(|parameter| &parameter.def)
        .chain(parameters.vararg.as_deref())
        .chain(parameters.kwarg.as_deref())
}

/// Each default, with the index of its parameter.
pub(super) fn defaults(parameters: &ast::Arguments) -> impl Iterator<Item = (u32, &ast::Expr)> {
    (0..).zip(named(parameters)).filter_map(|(index, parameter)| Some((index, parameter.default.as_deref()?)))
}

pub(super) fn signature(parameters: &ast::Arguments) -> Signature {
    Signature {
        positional_only: parameters.posonlyargs.len() as u32,
        positional: (parameters.posonlyargs.len() + parameters.args.len()) as u32,
        keyword_only: parameters.kwonlyargs.len() as u32,
        star_args: parameters.vararg.is_some(),
        star_keywords: parameters.kwarg.is_some(),
    }
}

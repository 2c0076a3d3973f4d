//! Parameters, `def`, and what it shares with `class`: decorators and docstrings.

use rustpython_parser::ast;

use super::Lowering;
use crate::front::gate::{Place, Usage};
use crate::front::names::{Role, ScopeKind};
use crate::front::span_of;
use crate::lang::tree::{
    Body, Call, Constant, ExprId, ExprKind, Function, NameId, ScopeId, Signature, Stmt, StmtKind,
};
use crate::span::Span;

const TAB_COLUMNS: usize = 8;

/// The parts that `def` and `async def` share.
pub(super) struct Definition<'a> {
    name: &'a str,
    decorators: &'a [ast::Expr],
    type_parameters: &'a [ast::TypeParam],
    parameters: &'a ast::Arguments,
    returns: Option<&'a ast::Expr>,
    body: &'a [ast::Stmt],
}

impl<'a> Definition<'a> {
    pub fn of(statement: &'a ast::Stmt) -> Option<Self> {
        match statement {
            ast::Stmt::FunctionDef(ast::StmtFunctionDef {
                name,
                args,
                returns,
                body,
                decorator_list,
                type_params,
                ..
            })
            | ast::Stmt::AsyncFunctionDef(ast::StmtAsyncFunctionDef {
                name,
                args,
                returns,
                body,
                decorator_list,
                type_params,
                ..
            }) => Some(Definition {
                name,
                decorators: decorator_list,
                type_parameters: type_params,
                parameters: args,
                returns: returns.as_deref(),
                body,
            }),
            _ => None,
        }
    }
}

impl<'a> Lowering<'a> {
    #[inline(never)]
    pub(super) fn function(&mut self, statement: &'a ast::Stmt, outer: ScopeId) -> StmtKind {
        let Some(Definition { name, decorators, type_parameters, parameters, returns, body }) =
            Definition::of(statement)
        else {
            return StmtKind::Pass;
        };
        let span = self.gate.first_line(span_of(statement));
        let decorators = self.values(decorators, outer);
        let defaults: Vec<_> =
            defaults(parameters).map(|(index, default)| (index, self.value(default, outer))).collect();
        for annotation in
            all(parameters).filter_map(|parameter| parameter.annotation.as_deref()).chain(returns)
        {
            self.expression(annotation, outer, Usage::Annotation);
        }
        let generic = self.open_generic(type_parameters, outer, span);
        let scope = self.open_scope(ScopeKind::Function, generic.scope, span);
        self.parameters(parameters, scope);
        let block = self.block(body, Place { scope, in_function: true, ..Place::default() });
        let target = self.declare(name, outer, Role::Assign, span);
        let function = self.assemble(name, parameters, defaults, (body, block), scope, target);
        let value = self.add(function, span);
        let value = self.close_generic(generic, value, span);
        self.decorate(target, value, &decorators, span)
    }

    /// Kept apart from `function`, so that its locals are not on the stack at every level of nesting.
    #[inline(never)]
    fn assemble(
        &self,
        name: &str,
        parameters: &ast::Arguments,
        defaults: Vec<(u32, ExprId)>,
        (body, block): (&[ast::Stmt], Vec<Stmt>),
        scope: ScopeId,
        target: NameId,
    ) -> ExprKind {
        ExprKind::Function(Box::new(Function {
            name: name.into(),
            scope,
            signature: signature(parameters),
            defaults,
            body: Body::Block(block),
            target: Some(target),
            doc: self.doc(body),
            is_generator: self.yields(scope),
        }))
    }

    /// Binds a definition, after it has been through its decorators.
    pub(super) fn decorate(
        &mut self,
        name: NameId,
        mut value: ExprId,
        decorators: &[ExprId],
        span: Span,
    ) -> StmtKind {
        for &callee in decorators.iter().rev() {
            let call = Call { callee, arguments: vec![value], keywords: Vec::new() };
            value = self.add(ExprKind::Call(Box::new(call)), self.notes.exprs[callee as usize].span);
        }
        self.assign_name(name, value, span)
    }

    /// Records the parameters. They must be the first names of their scope.
    pub(super) fn parameters(&mut self, parameters: &'a ast::Arguments, scope: ScopeId) {
        for parameter in all(parameters) {
            self.declare(&parameter.arg, scope, Role::Parameter, span_of(parameter));
        }
        let first = parameters.posonlyargs.iter().chain(&parameters.args).next();
        self.names
            .update(scope, |function| function.first_parameter = first.map(|first| first.def.arg.as_str()));
    }

    pub(super) fn note_yield(&mut self, scope: ScopeId, span: Span) {
        let message = match self.names.kind(scope) {
            // The other profiles refuse a `yield` wherever it is.
            _ if !self.is_full() => return,
            Some(ScopeKind::Function) => return self.names.update(scope, |function| function.yields = true),
            Some(ScopeKind::Inline) => "'yield' inside comprehension",
            Some(ScopeKind::Generator) => "'yield' inside generator expression",
            Some(ScopeKind::TypeParameters) => {
                "yield expression cannot be used within the definition of a generic"
            }
            Some(ScopeKind::Class) | None => "'yield' outside function",
        };
        self.gate.invalid(message, span);
    }

    pub(super) fn yields(&self, scope: ScopeId) -> bool {
        self.names.nested(scope).is_some_and(|function| function.yields)
    }

    /// Only `full` can read a docstring.
    pub(super) fn doc(&self, body: &[ast::Stmt]) -> Option<Box<str>> {
        let first = &body.first().filter(|_| self.is_full())?.as_expr_stmt()?.value;
        let Constant::Str(text) = self.constant(first)? else { return None };
        Some(dedent(&expand_tabs(text)).into())
    }
}

fn expand_tabs(text: &str) -> String {
    let (mut expanded, mut column) = (String::with_capacity(text.len()), 0);
    for character in text.chars() {
        let (shown, count) =
            if character == '\t' { (' ', TAB_COLUMNS - column % TAB_COLUMNS) } else { (character, 1) };
        expanded.extend(std::iter::repeat_n(shown, count));
        column = if matches!(character, '\n' | '\r') { 0 } else { column + count };
    }
    expanded
}

/// Removes the first line's indent, and the indent that the other lines share.
fn dedent(text: &str) -> String {
    let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let mut lines = text.split_inclusive('\n');
    let first = lines.next().unwrap_or_default().trim_start_matches(' ');
    let margin =
        lines.clone().filter(|line| line.trim_start_matches(' ') != "\n").map(indent).min().unwrap_or(0);
    [first].into_iter().chain(lines.map(|line| &line[indent(line).min(margin)..])).collect()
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

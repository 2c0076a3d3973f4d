//! Builds one expression of the closed tree from its lowered operands.

use rustpython_parser::ast::{self, CmpOp, Expr, Operator};

use super::expressions::Context;
use super::functions::{defaults, signature};
use super::{Lowering, PLACEHOLDER};
use crate::front::gate::{Usage, template};
use crate::front::names::{MODULE, Role, ScopeKind};
use crate::front::span_of;
use crate::lang::tree::{
    self, Body, Call, Clause, Comprehension, Constant, Element, ExprId, ExprKind, Function, ScopeId,
};
use crate::lang::{BinaryOp, CompareOp, UnaryOp};
use crate::profile::HAS_PROGRAMS;

/// The operands of one node, in the order in which they were scheduled.
struct Operands<'o>(&'o [ExprId]);

impl<'o> Operands<'o> {
    fn next(&mut self) -> ExprId {
        self.0.split_off_first().copied().unwrap_or_default()
    }

    fn take(&mut self, count: usize) -> &'o [ExprId] {
        self.0.split_off(..count).unwrap_or_default()
    }
}

impl<'a> Lowering<'a> {
    pub(super) fn build(&mut self, node: &'a Expr, context: Context, first: usize) -> ExprId {
        let span = span_of(node);
        let operand = self.operands.get(first).copied().unwrap_or_default();
        let kind = match node {
            _ if context.usage == Usage::Annotation => PLACEHOLDER,
            Expr::NamedExpr(named) => self.walrus(&named.target, context.scope, operand),
            _ if !HAS_PROGRAMS => plain(node, context.scope, Operands(&self.operands[first..])),
            Expr::Attribute(attribute) => self.attribute(attribute, context, operand),
            Expr::Yield(_) | Expr::YieldFrom(_) => {
                self.note_yield(context.scope, span);
                let value = self.operands.get(first).copied();
                if node.is_yield_expr() { ExprKind::Yield(value) } else { ExprKind::YieldFrom(operand) }
            }
            Expr::Lambda(lambda) => {
                let mut operands = Operands(&self.operands[first..]);
                ExprKind::Function(Box::new(Function {
                    name: "<lambda>".into(),
                    scope: context.scope,
                    signature: signature(&lambda.args),
                    defaults: defaults(&lambda.args).map(|(index, _)| (index, operands.next())).collect(),
                    body: Body::Lambda(operands.next()),
                    target: None,
                    doc: None,
                    is_generator: self.yields(context.scope),
                }))
            }
            Expr::Call(call) if let Some(id) = self.bare_super(call, context.scope, operand) => return id,
            // `a[*b]` means `a[(*b,)]`.
            Expr::Subscript(subscript) if subscript.slice.is_starred_expr() => {
                let index = ExprKind::Tuple(self.operands[first + 1..].into());
                ExprKind::Subscript(operand, self.add(index, span_of(&*subscript.slice)))
            }
            Expr::Call(call) if let Some(id) = template(call, &self.notes.exprs) => {
                fill_fields(&mut self.notes.exprs, id, &mut Operands(&self.operands[first..]));
                return id;
            }
            Expr::Call(call) => {
                let mut operands = Operands(&self.operands[first..]);
                let (callee, arguments) = (operands.next(), operands.take(call.args.len()).to_vec());
                if let ([Expr::GeneratorExp(_)] | [Expr::GeneratorExp(_), _], []) =
                    (&call.args[..], &call.keywords[..])
                {
                    self.generator_calls.push((callee, arguments[0], arguments.get(1).copied()));
                }
                let keywords =
                    call.keywords.iter().map(|keyword| (self.keyword_name(keyword), operands.next()));
                ExprKind::Call(Box::new(Call { callee, arguments, keywords: keywords.collect() }))
            }
            _ => plain(node, context.scope, Operands(&self.operands[first..])),
        };
        self.add(kind, span)
    }

    /// CPython does not mangle a keyword, and the library's private names stay private everywhere.
    pub(super) fn keyword_name(&self, keyword: &ast::Keyword) -> Option<Box<str>> {
        keyword.arg.as_ref().map(|name| self.names.mangle(name, MODULE).into())
    }

    fn walrus(&mut self, target: &'a Expr, scope: ScopeId, value: ExprId) -> ExprKind {
        let (span, home) = (span_of(target), self.names.statement_scope(scope));
        let message = match (target, self.names.kind(home)) {
            (Expr::Name(_), Some(ScopeKind::Class)) if home != scope => {
                "assignment expression within a comprehension cannot be used in a class body"
            }
            (Expr::Name(_), Some(ScopeKind::TypeParameters)) => {
                "named expression cannot be used within the definition of a generic"
            }
            (Expr::Name(name), _) => {
                return ExprKind::Named(self.declare(&name.id, scope, Role::Walrus, span), value);
            }
            _ => "cannot use assignment expressions with expression",
        };
        self.gate.invalid(message, span);
        PLACEHOLDER
    }
}

/// Gives the fields of an f-string their values. Specs nest at most three deep.
fn fill_fields(exprs: &mut [tree::Expr], id: ExprId, values: &mut Operands) {
    match &mut exprs[id as usize].kind {
        ExprKind::Template(parts) => {
            parts.clone().into_iter().for_each(|part| fill_fields(exprs, part, values))
        }
        ExprKind::Field { value, spec, .. } => {
            *value = values.next();
            if let Some(spec) = *spec {
                fill_fields(exprs, spec, values);
            }
        }
        _ => {}
    }
}

/// A node that needs nothing but its operands. `scope` is its own, if it opens one.
fn plain(node: &Expr, scope: ScopeId, mut operands: Operands) -> ExprKind {
    match node {
        Expr::BoolOp(chain) if chain.op == ast::BoolOp::And => ExprKind::And(operands.0.into()),
        Expr::BoolOp(_) => ExprKind::Or(operands.0.into()),
        Expr::Constant(_) => ExprKind::Constant(Constant::Ellipsis),
        Expr::BinOp(binary) => ExprKind::Binary(operands.next(), binary_op(binary.op), operands.next()),
        Expr::UnaryOp(unary) => ExprKind::Unary(unary_op(unary.op), operands.next()),
        Expr::Compare(compare) => ExprKind::Compare(
            operands.next(),
            compare.ops.iter().map(|&op| (compare_op(op), operands.next())).collect(),
        ),
        Expr::List(_) => ExprKind::List(operands.0.into()),
        Expr::Tuple(_) => ExprKind::Tuple(operands.0.into()),
        Expr::Set(_) => ExprKind::Set(operands.0.into()),
        Expr::Dict(dict) => ExprKind::Dict(
            dict.keys.iter().map(|key| (key.as_ref().map(|_| operands.next()), operands.next())).collect(),
        ),
        _ if !HAS_PROGRAMS => PLACEHOLDER,
        Expr::IfExp(_) => {
            ExprKind::Conditional { test: operands.next(), then: operands.next(), otherwise: operands.next() }
        }
        Expr::Starred(_) => ExprKind::Starred(operands.next()),
        Expr::Subscript(_) => ExprKind::Subscript(operands.next(), operands.next()),
        Expr::Slice(slice) => ExprKind::Slice(Box::new(
            [&slice.lower, &slice.upper, &slice.step].map(|bound| bound.as_ref().map(|_| operands.next())),
        )),
        Expr::ListComp(list) => {
            comprehension(scope, &list.generators, operands, |rest| Element::List(rest.next()))
        }
        Expr::SetComp(set) => {
            comprehension(scope, &set.generators, operands, |rest| Element::Set(rest.next()))
        }
        Expr::DictComp(dict) => {
            comprehension(scope, &dict.generators, operands, |rest| Element::Dict(rest.next(), rest.next()))
        }
        Expr::GeneratorExp(lazy) => {
            comprehension(scope, &lazy.generators, operands, |rest| Element::Generator(rest.next()))
        }
        _ => PLACEHOLDER,
    }
}

fn comprehension(
    scope: ScopeId,
    clauses: &[ast::Comprehension],
    mut operands: Operands,
    element: fn(&mut Operands) -> Element,
) -> ExprKind {
    let clause = |clause: &ast::Comprehension| Clause {
        iterable: operands.next(),
        target: operands.next(),
        conditions: operands.take(clause.ifs.len()).into(),
    };
    let clauses = clauses.iter().map(clause).collect();
    ExprKind::Comprehension(Box::new(Comprehension { scope, clauses, element: element(&mut operands) }))
}

pub(in crate::front) fn binary_op(op: Operator) -> BinaryOp {
    match op {
        Operator::Add => BinaryOp::Add,
        Operator::Sub => BinaryOp::Sub,
        Operator::Mult => BinaryOp::Mul,
        Operator::Div => BinaryOp::Div,
        Operator::FloorDiv => BinaryOp::FloorDiv,
        Operator::Mod => BinaryOp::Mod,
        Operator::Pow => BinaryOp::Pow,
        Operator::LShift => BinaryOp::LShift,
        Operator::RShift => BinaryOp::RShift,
        Operator::BitAnd => BinaryOp::BitAnd,
        Operator::BitOr => BinaryOp::BitOr,
        Operator::BitXor => BinaryOp::BitXor,
        Operator::MatMult => BinaryOp::MatMul,
    }
}

fn unary_op(op: ast::UnaryOp) -> UnaryOp {
    match op {
        ast::UnaryOp::UAdd => UnaryOp::Plus,
        ast::UnaryOp::USub => UnaryOp::Minus,
        ast::UnaryOp::Invert => UnaryOp::Invert,
        ast::UnaryOp::Not => UnaryOp::Not,
    }
}

fn compare_op(op: CmpOp) -> CompareOp {
    match op {
        CmpOp::Eq => CompareOp::Eq,
        CmpOp::NotEq => CompareOp::NotEq,
        CmpOp::Lt => CompareOp::Lt,
        CmpOp::LtE => CompareOp::LtEq,
        CmpOp::Gt => CompareOp::Gt,
        CmpOp::GtE => CompareOp::GtEq,
        CmpOp::In => CompareOp::In,
        CmpOp::NotIn => CompareOp::NotIn,
        CmpOp::Is => CompareOp::Is,
        CmpOp::IsNot => CompareOp::IsNot,
    }
}

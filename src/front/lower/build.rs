//! Builds one expression of the closed tree from its lowered operands.

use rustpython_parser::ast::{self, CmpOp, Expr, Operator};

use super::expressions::Context;
use super::functions::{defaults, signature};
use super::{Lowering, PLACEHOLDER};
use crate::front::gate::{Member, Usage, template};
use crate::front::names::Role;
use crate::front::span_of;
use crate::lang::tree::{
    self, Body, Call, Clause, Comprehension, Element, ExprId, ExprKind, Function, NameId, ScopeId,
};
use crate::lang::{BinaryOp, CompareOp, UnaryOp, is_dunder};
use crate::library;

/// How far back a dotted path is searched for its root, as in `scipy.stats.norm.cdf`.
const MAX_PATH: usize = 4;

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
            Expr::Attribute(attribute) => self.attribute(attribute, context.usage, operand),
            Expr::NamedExpr(named) => match &*named.target {
                Expr::Name(name) => ExprKind::Named(
                    self.declare(&name.id, context.scope, Role::Walrus, span_of(name)),
                    operand,
                ),
                other => {
                    self.gate.invalid("cannot use assignment expressions with expression", span_of(other));
                    PLACEHOLDER
                }
            },
            // `a[*b]` means `a[(*b,)]`.
            Expr::Subscript(subscript) if subscript.slice.is_starred_expr() => {
                let index = ExprKind::Tuple(self.operands[first + 1..].into());
                ExprKind::Subscript(operand, self.add(index, span_of(&*subscript.slice)))
            }
            Expr::Call(call) if let Some(id) = template(call, &self.notes.exprs) => {
                fill_fields(&mut self.notes.exprs, id, &mut Operands(&self.operands[first..]));
                return id;
            }
            _ => plain(node, context.scope, Operands(&self.operands[first..])),
        };
        self.add(kind, span)
    }

    fn attribute(&mut self, attribute: &'a ast::ExprAttribute, usage: Usage, receiver: ExprId) -> ExprKind {
        let name = attribute.attr.as_str();
        if !usage.is_target() && !is_dunder(name) && library::attribute(name).is_none() {
            let (span, is_direct) = (self.gate.attribute_span(attribute), attribute.value.is_name_expr());
            self.members.push(Member { name, span, root: self.root(attribute), is_direct });
        }
        ExprKind::Attribute(receiver, name.into())
    }

    /// The name that a dotted path starts with. It is the last one recorded, as the path holds no other.
    fn root(&self, attribute: &ast::ExprAttribute) -> Option<NameId> {
        let path =
            std::iter::successors(Some(&*attribute.value), |node| Some(&*node.as_attribute_expr()?.value));
        let root = path.take(MAX_PATH).find(|node| node.is_name_expr())?;
        (self.names.uses.last()?.span == span_of(root)).then(|| (self.names.uses.len() - 1) as NameId)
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
        Expr::BinOp(binary) => binary_op(binary.op)
            .map_or(PLACEHOLDER, |op| ExprKind::Binary(operands.next(), op, operands.next())),
        Expr::UnaryOp(unary) => ExprKind::Unary(unary_op(unary.op), operands.next()),
        Expr::Compare(compare) => ExprKind::Compare(
            operands.next(),
            compare.ops.iter().map(|&op| (compare_op(op), operands.next())).collect(),
        ),
        Expr::IfExp(_) => {
            ExprKind::Conditional { test: operands.next(), then: operands.next(), otherwise: operands.next() }
        }
        Expr::List(_) => ExprKind::List(operands.0.into()),
        Expr::Tuple(_) => ExprKind::Tuple(operands.0.into()),
        Expr::Set(_) => ExprKind::Set(operands.0.into()),
        Expr::Dict(dict) => ExprKind::Dict(
            dict.keys.iter().map(|key| (key.as_ref().map(|_| operands.next()), operands.next())).collect(),
        ),
        Expr::Starred(_) => ExprKind::Starred(operands.next()),
        Expr::Subscript(_) => ExprKind::Subscript(operands.next(), operands.next()),
        Expr::Slice(slice) => ExprKind::Slice(Box::new(
            [&slice.lower, &slice.upper, &slice.step].map(|bound| bound.as_ref().map(|_| operands.next())),
        )),
        Expr::Call(call) => ExprKind::Call(Box::new(Call {
            callee: operands.next(),
            arguments: operands.take(call.args.len()).into(),
            keywords: call
                .keywords
                .iter()
                .map(|keyword| (keyword.arg.as_ref().map(|name| name.as_str().into()), operands.next()))
                .collect(),
        })),
        Expr::Lambda(lambda) => ExprKind::Function(Box::new(Function {
            name: "<lambda>".into(),
            scope,
            signature: signature(&lambda.args),
            defaults: defaults(&lambda.args).map(|(index, _)| (index, operands.next())).collect(),
            body: Body::Lambda(operands.next()),
        })),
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

pub(super) fn binary_op(op: Operator) -> Option<BinaryOp> {
    Some(match op {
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
        Operator::MatMult => return None,
    })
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

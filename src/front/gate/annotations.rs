//! Annotations are dropped, so they may hold only what plainly has no effect.

use rustpython_parser::ast::{self, Expr, Operator, UnaryOp};

use super::Gate;
use crate::front::names::{is_type_name, predefined};
use crate::front::span_of;
use crate::lang::{Feature, Predefined};
use crate::profile::Profile;

impl Gate<'_> {
    pub(super) fn annotation(&mut self, node: &Expr) {
        let span = span_of(node);
        match node {
            Expr::Name(ast::ExprName { id, .. }) => {
                let is_withheld =
                    predefined(id, self.profile().max(Profile::Script)) == Some(Predefined::Withheld);
                if self.identifier(id, span) && is_withheld && !is_type_name(id) {
                    self.refuse_withheld(id, "name", span);
                }
            }
            Expr::Attribute(attribute)
                if !self.identifier(&attribute.attr, self.attribute_span(attribute)) => {}
            Expr::Call(call) if self.is_inert(node) => self.keywords(&call.keywords),
            _ if self.is_inert(node) => {}
            Expr::Call(_) => self.require(Feature { code: "call", ..Feature::COMPUTED_ANNOTATION }, span),
            Expr::Attribute(_) => {
                self.require(Feature { code: "attribute", ..Feature::COMPUTED_ANNOTATION }, span)
            }
            _ => self.require(Feature::COMPUTED_ANNOTATION, span),
        }
    }

    /// Whether this node can be part of a type such as `typing.Optional[tuple[int, ...]] | None`.
    pub fn is_inert(&self, node: &Expr) -> bool {
        let is_full = self.profile() >= Profile::Full;
        match node {
            Expr::Name(_) | Expr::Constant(_) | Expr::Subscript(_) | Expr::Tuple(_) | Expr::List(_) => true,
            // People also write `int or str`, `{str: int}` and `dict[str: int]`.
            Expr::BoolOp(_) | Expr::Dict(_) | Expr::Set(_) | Expr::Slice(_) => true,
            Expr::Attribute(attribute) => {
                is_full || attribute.value.is_name_expr() || attribute.value.is_attribute_expr()
            }
            Expr::BinOp(binary) => is_full || binary.op == Operator::BitOr,
            Expr::UnaryOp(unary) => {
                is_full || (unary.op == UnaryOp::USub && unary.operand.is_constant_expr())
            }
            Expr::Starred(_) | Expr::Compare(_) | Expr::IfExp(_) => is_full,
            // Then CPython does not make the call either.
            Expr::Call(_) => is_full && self.postpones_annotations,
            _ => false,
        }
    }
}

//! The literals of patterns, which the parser reads more freely than CPython does.

use num_bigint::BigInt;
use num_traits::FromPrimitive;
use rustpython_parser::ast::{self, Expr};

use super::Lowering;
use crate::front::lexer::slot;
use crate::front::span_of;
use crate::lang::tree::{Constant, ExprKind};

/// A literal, in a form in which those that Python finds equal are equal.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Literal {
    None,
    Str(Box<str>),
    Bytes(Box<[u8]>),
    Whole(BigInt),
    /// The bits of the real and the imaginary part.
    Inexact(u64, u64),
}

impl Lowering<'_> {
    pub(super) fn constant(&self, node: &Expr) -> Option<&Constant> {
        match &self.notes.exprs[slot(node)? as usize].kind {
            ExprKind::Constant(constant) => Some(constant),
            _ => None,
        }
    }

    /// Checks a literal pattern, which to the parser is any sum of any two literals. A dotted name gives nothing.
    pub(super) fn literal(&mut self, node: &Expr) -> Option<Literal> {
        let literal = match (node, self.constant(node)) {
            (Expr::Attribute(_), _) => return None,
            (_, Some(Constant::None)) => Some(Literal::None),
            (_, Some(Constant::Bool(value))) => Some(Literal::Whole(u8::from(*value).into())),
            (_, Some(Constant::Str(text))) => Some(Literal::Str(text.clone())),
            (_, Some(Constant::Bytes(bytes))) => Some(Literal::Bytes(bytes.clone())),
            (Expr::BinOp(sum), _) => self.complex(sum),
            _ => self.signed(node).and_then(|(sign, number)| match *number {
                Constant::Int(value) => Some(Literal::Whole(BigInt::from(value) * sign)),
                Constant::BigInt(ref value) => Some(Literal::Whole(&**value * sign)),
                Constant::Float(value) => Some(Literal::number(value * f64::from(sign), 0.0)),
                Constant::Imaginary(value) => Some(Literal::number(0.0, value * f64::from(sign))),
                _ => None,
            }),
        };
        if literal.is_none() {
            self.gate.invalid("patterns may only match literals and attribute lookups", span_of(node));
        }
        literal
    }

    fn signed(&self, node: &Expr) -> Option<(i8, &Constant)> {
        let (sign, number) = node.as_unary_op_expr().map_or((1, node), |negated| (-1, &negated.operand));
        Some((sign, self.constant(number)?))
    }

    fn complex(&self, sum: &ast::ExprBinOp) -> Option<Literal> {
        let ((sign, real), &Constant::Imaginary(imaginary)) =
            (self.signed(&sum.left)?, self.constant(&sum.right)?)
        else {
            return None;
        };
        let real = match real {
            Constant::Int(value) => *value as f64,
            Constant::BigInt(value) => num_traits::ToPrimitive::to_f64(&**value)?,
            Constant::Float(value) => *value,
            _ => return None,
        };
        Some(Literal::number(
            real * f64::from(sign),
            if sum.op == ast::Operator::Sub { -imaginary } else { imaginary },
        ))
    }
}

impl Literal {
    fn number(real: f64, imaginary: f64) -> Literal {
        let whole = BigInt::from_f64(real).filter(|_| imaginary == 0.0 && real.fract() == 0.0);
        // Adding zero turns a negative zero into a positive one.
        whole.map_or(Literal::Inexact((real + 0.0).to_bits(), (imaginary + 0.0).to_bits()), Literal::Whole)
    }
}

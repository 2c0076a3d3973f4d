//! Which expressions each profile admits.

use rustpython_parser::ast::{self, CmpOp, Expr, Operator, UnaryOp};

use super::{Gate, violation};
use crate::front::hints::{self, python_spelling};
use crate::front::lexer::slot;
use crate::front::span_of;
use crate::lang::Feature;
use crate::lang::tree::{self, Constant, ExprId, ExprKind};
use crate::library;
use crate::profile::Profile;
use crate::span::Span;
use crate::text::fits_identifier;

/// What its parent does with an expression.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::front) enum Usage {
    Value,
    /// A value where `*` may stand: in a display, or among arguments.
    Item,
    Callee,
    Target,
    /// A target where `*` may stand.
    TargetItem,
    Updated,
    Deleted,
    /// Never evaluated.
    Annotation,
}

impl Usage {
    pub fn is_target(self) -> bool {
        matches!(self, Usage::Target | Usage::TargetItem | Usage::Updated | Usage::Deleted)
    }
}

impl Gate<'_> {
    /// Judges one expression, but not those inside it. `literals` are the lexer's slots.
    pub fn expression(&mut self, node: &Expr, usage: Usage, literals: &[tree::Expr]) {
        self.expression_syntax(node, usage);
        let span = span_of(node);
        if usage == Usage::Annotation {
            return self.annotation(node);
        }
        let feature = match node {
            Expr::Constant(_) if slot(node).is_some() => return,
            Expr::Constant(_) => Feature::ELLIPSIS,
            Expr::List(_) | Expr::Tuple(_) | Expr::Set(_) | Expr::BoolOp(_) => return,
            Expr::Dict(dict) if dict.keys.iter().all(Option::is_some) => return,
            Expr::Dict(_) | Expr::Starred(_) => Feature::UNPACKING,
            Expr::UnaryOp(unary) => match unary.op {
                UnaryOp::UAdd | UnaryOp::USub | UnaryOp::Not => return,
                UnaryOp::Invert => Feature::BIT_OPERATOR,
            },
            Expr::BinOp(binary) => match binary.op {
                Operator::Add | Operator::Sub | Operator::Mult | Operator::Div => return,
                Operator::FloorDiv | Operator::Mod | Operator::Pow => return,
                Operator::LShift | Operator::RShift | Operator::BitAnd | Operator::BitOr => {
                    Feature::BIT_OPERATOR
                }
                Operator::BitXor => Feature::CARET,
                Operator::MatMult => Feature::MATRIX_PRODUCT,
            },
            Expr::Compare(compare) => return self.comparison(compare, literals),
            Expr::Name(name) => return self.name(&name.id, usage, span),
            Expr::Attribute(attribute) => return self.attribute(attribute, usage),
            Expr::Call(call) if template(call, literals).is_some() => Feature::F_STRING,
            Expr::Call(call) => return self.call(call),
            Expr::Subscript(_) if usage.is_target() => Feature::ITEM_ASSIGNMENT,
            Expr::Subscript(_) => Feature::SUBSCRIPT,
            // Only ever inside a subscript, which has been judged.
            Expr::Slice(_) => return,
            Expr::IfExp(_) => Feature::CONDITIONAL,
            Expr::Lambda(_) => Feature::LAMBDA,
            Expr::NamedExpr(_) => Feature::WALRUS,
            Expr::ListComp(ast::ExprListComp { generators, .. })
            | Expr::SetComp(ast::ExprSetComp { generators, .. })
            | Expr::DictComp(ast::ExprDictComp { generators, .. })
            | Expr::GeneratorExp(ast::ExprGeneratorExp { generators, .. }) => {
                if generators.iter().any(|clause| clause.is_async) {
                    Feature::AWAIT
                } else {
                    Feature::COMPREHENSION
                }
            }
            Expr::Await(_) => Feature::AWAIT,
            Expr::Yield(_) | Expr::YieldFrom(_) => Feature::YIELD,
            // The lexer reads f-strings itself, so the parser makes neither.
            Expr::JoinedStr(_) | Expr::FormattedValue(_) => return self.invalid("invalid syntax", span),
        };
        self.require(feature, span);
    }

    /// Whether the name is bound, and to what, is judged later, in `globals`.
    fn name(&mut self, name: &str, usage: Usage, span: Span) {
        if name == "__name__" && !usage.is_target() {
            let hint = "remove the `if __name__` line, and keep what it guards";
            let main_check =
                Feature { profile: Some(Profile::Script), name: "`__name__`", hint, ..Feature::DUNDER };
            return self.require(main_check, span);
        }
        // The statement answers for its target, and the call for its callee.
        if !self.identifier(name, span) || usage.is_target() || usage == Usage::Callee {
            return;
        }
        if !self.admits(Feature::NAME) {
            let profile = self.profile();
            self.refuse(span, || {
                let finding = violation(Feature::NAME, Some(name), profile);
                match python_spelling(name) {
                    Some(python) => finding.hint(format!("Python spells it `{python}`")),
                    None => finding,
                }
            });
        }
    }

    fn call(&mut self, call: &ast::ExprCall) {
        let span = span_of(call);
        let name = call.func.as_name_expr().map(|name| name.id.as_str());
        let hint = hints::without_call(&call.func).unwrap_or(Feature::CALL.hint);
        self.require_for(Feature { hint, ..Feature::CALL }, name, span);
        self.keywords(&call.keywords);
    }

    pub(super) fn keywords(&mut self, keywords: &[ast::Keyword]) {
        for keyword in keywords {
            keyword.arg.iter().for_each(|name| _ = self.identifier(name, span_of(keyword)));
        }
    }

    /// Below `full`, one that is no method must be in `math`. Members of modules are judged later, in `globals`.
    fn attribute(&mut self, attribute: &ast::ExprAttribute, usage: Usage) {
        let (name, span) = (attribute.attr.as_str(), self.attribute_span(attribute));
        if !self.identifier(name, span) {
            return;
        }
        let feature = match library::attribute(name).map(|method| method.profile) {
            _ if usage.is_target() => Feature::ATTRIBUTE_ASSIGNMENT,
            _ if self.options.fields && usage != Usage::Callee => Feature::ATTRIBUTE,
            Some(Profile::Script) => Feature::MUTATING_METHOD,
            _ => Feature::ATTRIBUTE,
        };
        self.require_for(feature, Some(name), span);
    }

    /// The name after the dot.
    pub fn attribute_span(&self, attribute: &ast::ExprAttribute) -> Span {
        let span = span_of(attribute);
        let text = self.source.get(..span.end as usize).unwrap_or_default();
        Span { start: text.trim_end_matches(|c| fits_identifier(c, false)).len() as u32, ..span }
    }

    fn comparison(&mut self, compare: &ast::ExprCompare, literals: &[tree::Expr]) {
        let is_singleton = |node: &Expr| {
            let kind = slot(node).map(|id| &literals[id as usize].kind);
            matches!(kind, Some(ExprKind::Constant(Constant::None | Constant::Bool(_))))
        };
        let mut left = &*compare.left;
        for (op, right) in compare.ops.iter().zip(&compare.comparators) {
            match op {
                CmpOp::Eq
                | CmpOp::NotEq
                | CmpOp::Lt
                | CmpOp::LtE
                | CmpOp::Gt
                | CmpOp::GtE
                | CmpOp::In
                | CmpOp::NotIn => {}
                CmpOp::Is | CmpOp::IsNot if is_singleton(left) || is_singleton(right) => {}
                CmpOp::Is | CmpOp::IsNot => {
                    let has_literal = is_literal(left) || is_literal(right);
                    let span = Span { start: span_of(left).start, end: span_of(right).end };
                    self.require(
                        if has_literal { Feature::LITERAL_IDENTITY } else { Feature::IDENTITY },
                        span,
                    );
                }
            }
            left = right;
        }
    }
}

/// The f-string that this call stands for, if the lexer made it of one.
pub(in crate::front) fn template(call: &ast::ExprCall, literals: &[tree::Expr]) -> Option<ExprId> {
    slot(&call.func).filter(|&id| matches!(literals[id as usize].kind, ExprKind::Template(_)))
}

fn is_literal(node: &Expr) -> bool {
    match node {
        Expr::UnaryOp(unary) => unary.operand.is_constant_expr(),
        _ => {
            matches!(node, Expr::Constant(_) | Expr::Tuple(_) | Expr::List(_) | Expr::Set(_) | Expr::Dict(_))
        }
    }
}

//! Reads a source that is one sum of literals, such as `result = (48 + 72) / 2`, without the parser.
//!
//! That is nearly every calculator request, and the parser's reductions would take half of its time.
//! Every profile admits `+ - * /` on literals, so the sum becomes one slot, as a display of literals
//! does. The gate still judges the statement.

use rustpython_parser::text_size::TextRange;
use rustpython_parser::{Tok, ast};

use super::lexer::Token;
use super::span;
use crate::lang::BinaryOp;
use crate::lang::tree::{Expr, ExprId, ExprKind};

/// Brackets are read by recursion. Deeper ones are left to the parser.
const MAX_BRACKETS: u32 = 8;

/// The statement that the parser would give, if the tokens are of this form. Otherwise nothing changes.
pub(super) fn statement(tokens: &[Token], exprs: &mut Vec<Expr>) -> Option<ast::Stmt> {
    let (target, tokens) = match tokens {
        [(Tok::Name { name }, range), (Tok::Equal, _), rest @ ..] => (Some((name, *range)), rest),
        _ => (None, tokens),
    };
    let known = exprs.len();
    let mut reader = Reader { tokens, exprs };
    let sum = reader.chain(0, 0).filter(|_| matches!(reader.tokens, [(Tok::Newline, _)]));
    let Some((id, range)) = sum else {
        exprs.truncate(known);
        return None;
    };
    let slot = ast::ExprConstant { range, value: ast::Constant::Float(id.into()), kind: None };
    let value = Box::new(slot.into());
    let Some((name, start)) = target else { return Some(ast::StmtExpr { range, value }.into()) };
    let name = ast::ExprName { range: start, id: name.as_str().into(), ctx: ast::ExprContext::Store };
    let (range, targets) = (start.cover(range), vec![name.into()]);
    Some(ast::StmtAssign { range, targets, value, type_comment: None }.into())
}

fn operator(token: &Tok) -> Option<(BinaryOp, u8)> {
    match token {
        Tok::Plus => Some((BinaryOp::Add, 1)),
        Tok::Minus => Some((BinaryOp::Sub, 1)),
        Tok::Star => Some((BinaryOp::Mul, 2)),
        Tok::Slash => Some((BinaryOp::Div, 2)),
        _ => None,
    }
}

/// A node, and its place with any brackets around it.
type Operand = (ExprId, TextRange);

struct Reader<'a> {
    tokens: &'a [Token],
    exprs: &'a mut Vec<Expr>,
}

impl Reader<'_> {
    /// Reads operands as long as the operators between them bind more tightly than `outer`.
    fn chain(&mut self, outer: u8, depth: u32) -> Option<Operand> {
        let mut left = self.operand(depth)?;
        while let Some((op, precedence)) = operator(&self.tokens.first()?.0)
            && precedence > outer
        {
            self.tokens = &self.tokens[1..];
            let right = self.chain(precedence, depth)?;
            left = self.join(left, op, right);
        }
        Some(left)
    }

    fn operand(&mut self, depth: u32) -> Option<Operand> {
        match self.tokens.split_off_first()? {
            &(Tok::Float { value: slot }, range) => Some((slot as ExprId, range)),
            (Tok::Lpar, open) if depth < MAX_BRACKETS => {
                let (id, _) = self.chain(0, depth + 1)?;
                let (token, close) = self.tokens.split_off_first()?;
                matches!(token, Tok::Rpar).then_some((id, open.cover(*close)))
            }
            _ => None,
        }
    }

    fn join(&mut self, left: Operand, op: BinaryOp, right: Operand) -> Operand {
        let range = left.1.cover(right.1);
        let span = span(range.start().into(), range.end().into());
        self.exprs.push(Expr { kind: ExprKind::Binary(left.0, op, right.0), span });
        ((self.exprs.len() - 1) as ExprId, range)
    }
}

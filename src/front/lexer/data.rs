//! A display that holds nothing but literals becomes one slot.
//!
//! The parser spends about 20 reductions on each item, which would be most of the time and memory that a
//! large literal takes. Every profile admits such a display, so the gate has nothing to judge in it.

use rustpython_parser::Tok;

use super::{Lexer, Token};
use crate::front::span;
use crate::lang::UnaryOp;
use crate::lang::tree::{Expr, ExprId, ExprKind};

/// One item of a display, before it has a node.
enum Item {
    Slot(ExprId),
    Negated(ExprId),
    /// `[]` and `()` can be assigned to, so they are not slots by themselves.
    EmptyList,
    EmptyTuple,
    EmptyDict,
}

impl Lexer<'_> {
    /// Folds the display whose opening bracket is token `open` and which ends here. Says whether it could.
    pub(super) fn fold_display(&mut self, open: usize) -> bool {
        let [(bracket, range), contents @ ..] = &self.tokens[open..] else { return false };
        let is_dict =
            matches!(bracket, Tok::Lbrace) && matches!(item(contents), Some((_, _, [(Tok::Colon, _), ..])));
        let Some(count) = count_items(contents, is_dict) else { return false };
        let is_grouping =
            count == 1 && matches!(bracket, Tok::Lpar) && !matches!(contents, [.., (Tok::Comma, _)]);
        // `[[], ()] = x` is an assignment.
        let is_target_part =
            |(token, _): &Token| matches!(token, Tok::Lsqb | Tok::Rsqb | Tok::Lpar | Tok::Rpar | Tok::Comma);
        if is_grouping || contents.iter().all(is_target_part) {
            return false;
        }
        let ids = nodes(contents, count, &mut self.notes.exprs);
        let kind = match bracket {
            Tok::Lpar => ExprKind::Tuple(ids.into()),
            Tok::Lsqb => ExprKind::List(ids.into()),
            _ if is_dict => {
                ExprKind::Dict(ids.chunks_exact(2).map(|pair| (Some(pair[0]), pair[1])).collect())
            }
            _ => ExprKind::Set(ids.into()),
        };
        let start = range.start().into();
        self.tokens.truncate(open);
        self.push_slot(kind, start);
        true
    }
}

/// The item that the tokens start with, its last token, and the tokens after it.
fn item(tokens: &[Token]) -> Option<(Item, &Token, &[Token])> {
    Some(match tokens {
        [last @ (Tok::Float { value }, _), rest @ ..] => (Item::Slot(*value as ExprId), last, rest),
        [(Tok::Minus, _), last @ (Tok::Float { value }, _), rest @ ..] => {
            (Item::Negated(*value as ExprId), last, rest)
        }
        [(Tok::Lsqb, _), last @ (Tok::Rsqb, _), rest @ ..] => (Item::EmptyList, last, rest),
        [(Tok::Lpar, _), last @ (Tok::Rpar, _), rest @ ..] => (Item::EmptyTuple, last, rest),
        [(Tok::Lbrace, _), last @ (Tok::Rbrace, _), rest @ ..] => (Item::EmptyDict, last, rest),
        _ => return None,
    })
}

/// How many items there are, keys included, if the tokens are only items and the right separators.
fn count_items(mut tokens: &[Token], is_dict: bool) -> Option<usize> {
    let mut count = 0;
    while !tokens.is_empty() {
        let is_key = is_dict && count % 2 == 0;
        tokens = match item(tokens)?.2 {
            [(Tok::Colon, _), rest @ ..] if is_key && !rest.is_empty() => rest,
            [(Tok::Comma, _), rest @ ..] | rest @ [] if !is_key => rest,
            _ => return None,
        };
        count += 1;
    }
    Some(count)
}

fn nodes(mut tokens: &[Token], count: usize, exprs: &mut Vec<Expr>) -> Vec<ExprId> {
    let mut ids = Vec::with_capacity(count);
    while let Some((found, (_, last), rest)) = item(tokens) {
        let mut add = |kind| {
            exprs.push(Expr { kind, span: span(tokens[0].1.start().into(), last.end().into()) });
            (exprs.len() - 1) as ExprId
        };
        ids.push(match found {
            Item::Slot(id) => id,
            Item::Negated(id) => add(ExprKind::Unary(UnaryOp::Minus, id)),
            Item::EmptyList => add(ExprKind::List(Box::default())),
            Item::EmptyTuple => add(ExprKind::Tuple(Box::default())),
            Item::EmptyDict => add(ExprKind::Dict(Box::default())),
        });
        tokens = rest.get(1..).unwrap_or_default();
    }
    ids
}

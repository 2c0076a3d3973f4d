//! Keeps the parser from recursing through a deep target, such as `[*[*[a]]] = b`.
//!
//! The parser marks a target by recursion, with about a kibibyte of stack for each list, tuple and `*`, but it does
//! not look inside an attribute. So deep displays get a *fence* every few levels: an attribute with no name, which
//! no source can write. Nothing reads the parser's marks, and lowering looks straight through a fence.

use rustpython_parser::Tok;
use rustpython_parser::ast::Expr;
use rustpython_parser::text_size::TextRange;

use super::lexer::{Token, ends_operand};

/// The most brackets that the parser goes through without meeting a fence.
const SPACING: usize = 16;

struct Bracket {
    /// The index of its token.
    token: usize,
    /// It opens a list, a tuple or a grouping.
    is_display: bool,
    /// The levels of brackets inside it, down to the nearest fences.
    height: usize,
}

pub(super) fn insert(tokens: Vec<Token>) -> Vec<Token> {
    let mut places = places(&tokens).into_iter().peekable();
    if places.peek().is_none() {
        return tokens;
    }
    let mut fenced = Vec::with_capacity(tokens.len() + 2 * places.len());
    for (index, token) in tokens.into_iter().enumerate() {
        let end = TextRange::empty(token.1.end());
        fenced.push(token);
        if places.next_if_eq(&index).is_some() {
            fenced.extend([(Tok::Dot, end), (Tok::Name { name: String::new() }, end)]);
        }
    }
    fenced
}

/// The node that the source has here. Only an item of a list or tuple, or the operand of `*`, can be a fence.
pub(super) fn behind(node: &Expr) -> &Expr {
    match node {
        Expr::Attribute(fence) if fence.attr.is_empty() => &fence.value,
        _ => node,
    }
}

/// The closing brackets that need a fence after them.
fn places(tokens: &[Token]) -> Vec<usize> {
    let (mut places, mut open) = (Vec::new(), Vec::<Bracket>::new());
    if tokens.len() < 2 * SPACING {
        return places;
    }
    // A pattern is not marked, and has no syntax for a fence.
    let mut in_pattern = false;
    for (index, (token, _)) in tokens.iter().enumerate() {
        match token {
            Tok::Case => in_pattern = true,
            Tok::If | Tok::Colon if open.is_empty() => in_pattern = false,
            Tok::Lpar | Tok::Lsqb | Tok::Lbrace => {
                let is_trailer = tokens[..index].last().is_some_and(|(previous, _)| ends_operand(previous));
                let is_display = !(is_trailer || in_pattern || matches!(token, Tok::Lbrace));
                open.push(Bracket { token: index, is_display, height: 0 });
            }
            Tok::Rpar | Tok::Rsqb | Tok::Rbrace => {
                let (Some(inner), Some(outer)) = (open.pop(), open.last_mut()) else { continue };
                let is_due = inner.height + 1 >= SPACING && inner.is_display && outer.is_display;
                if is_due && is_whole_item(&tokens[..inner.token], &tokens[index + 1..]) {
                    places.push(index);
                } else {
                    outer.height = outer.height.max(inner.height + 1);
                }
            }
            _ => {}
        }
    }
    places
}

/// Whether what stands between these tokens is all of an item of a list or tuple, apart from a `*` before it.
fn is_whole_item(before: &[Token], after: &[Token]) -> bool {
    let before = match before {
        [rest @ .., (Tok::Star, _)] => rest,
        _ => before,
    };
    matches!(
        (before, after),
        ([.., (Tok::Lsqb | Tok::Comma, _)], [(Tok::Comma | Tok::Rsqb | Tok::Rpar, _), ..])
            | ([.., (Tok::Lpar, _)], [(Tok::Comma, _), ..])
    )
}

//! Python 3.13's tokens, read from the text as sent.
//!
//! The parser supplies the grammar and nothing else. Literals are decoded here, straight into nodes of the
//! closed tree, and the parser sees each as a *slot*: a float token whose value is the node's index. An
//! f-string is a slot that is called with its fields, so `f"{a}-{b}"` is parsed as `slot((a), (b),)`.

mod data;
mod escapes;
mod layout;
mod literals;
mod lookalikes;
mod numbers;
mod operators;
mod strings;
mod words;

use std::collections::BTreeSet;
use std::ops::Range;

use rustpython_parser::Tok;
use rustpython_parser::ast;
use rustpython_parser::text_size::TextRange;

pub(super) use words::{identifier, is_keyword};

use super::{Refusal, span};
use crate::error::Finding;
use crate::lang::tree::{Constant, Expr, ExprId, ExprKind};
use crate::limits::Limits;
use crate::profile::HAS_PROGRAMS;

pub(super) type Token = (Tok, TextRange);

/// What the lexer learns that the parser's tree does not keep.
#[derive(Default)]
pub(super) struct Notes {
    /// The literals, by slot. Lowering adds the other nodes.
    pub exprs: Vec<Expr>,
    pub warnings: Vec<Finding>,
    /// The end of each call whose own parentheses hold a `for`, in rising order.
    pub generator_calls: Vec<u32>,
    /// If there is an `import *`, the names that the source mentions.
    pub mentions: BTreeSet<String>,
    /// The start of each `match` whose subject ends in a comma, in rising order.
    pub comma_subjects: Vec<u32>,
}

/// The slot that a node of the parser stands for, if it is one.
pub(super) fn slot(node: &ast::Expr) -> Option<ExprId> {
    match node {
        ast::Expr::Constant(ast::ExprConstant { value: ast::Constant::Float(index), .. }) => {
            Some(*index as ExprId)
        }
        _ => None,
    }
}

struct Bracket {
    /// The opening character.
    mark: u8,
    start: usize,
    /// The index of its token.
    token: usize,
    /// It follows an operand, so it opens a call or a subscript.
    is_trailer: bool,
    holds_for: bool,
}

pub(super) struct Lexer<'a> {
    source: &'a str,
    /// The source, up to the end of the block being read.
    text: &'a str,
    at: usize,
    limits: &'a Limits,
    /// Fuel's worth of work spent on very long decimal literals.
    work: u64,
    has_star_import: bool,
    /// The line is a `case`, where brackets hold patterns and not values.
    in_case: bool,
    /// JSON's constants and escapes are read too.
    is_json: bool,
    brackets: Vec<Bracket>,
    tokens: Vec<Token>,
    notes: Notes,
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a str, limits: &'a Limits) -> Self {
        let expected = (source.len() / 4).min(1024) + 8;
        Lexer {
            source,
            text: source,
            at: 0,
            limits,
            work: 0,
            has_star_import: false,
            in_case: false,
            is_json: false,
            brackets: Vec::new(),
            tokens: Vec::with_capacity(expected),
            notes: Notes { exprs: Vec::with_capacity(expected), ..Notes::default() },
        }
    }

    /// Adds the tokens of one block of whole statements.
    pub fn read(&mut self, block: Range<usize>) -> Result<(), Refusal> {
        self.text = &self.source[..block.end];
        self.at = block.start;
        if let Some(offset) = self.rest().find('\0') {
            let at = self.at + offset;
            return Err(Refusal::syntax("source code string cannot contain null bytes", span(at, at + 1)));
        }
        self.lines()
    }

    pub fn finish(mut self) -> (Vec<Token>, Notes) {
        if HAS_PROGRAMS && self.has_star_import {
            let names = self.tokens.iter().filter_map(|(token, _)| match token {
                Tok::Name { name } => Some(name),
                _ => None,
            });
            self.notes.mentions.extend(names.cloned());
        }
        (self.tokens, self.notes)
    }

    fn token(&mut self) -> Result<(), Refusal> {
        match self.peek(0) {
            b'0'..=b'9' => self.number(),
            b'.' if self.peek(1).is_ascii_digit() => self.number(),
            b'\'' | b'"' => self.strings(),
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80.. => self.word(),
            b'(' | b'[' | b'{' => self.open_bracket(),
            b')' | b']' | b'}' => self.close_bracket(),
            _ => self.operator(),
        }
    }

    /// The byte `ahead` bytes on, or zero past the end. The text itself has no zero.
    fn peek(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.at + ahead).copied().unwrap_or(0)
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn skip_while(&mut self, is_skipped: impl Fn(u8) -> bool) {
        let rest = &self.text.as_bytes()[self.at..];
        self.at += rest.iter().position(|&byte| !is_skipped(byte)).unwrap_or(rest.len());
    }

    fn previous(&self) -> Option<&Tok> {
        self.tokens.last().map(|(token, _)| token)
    }

    /// Adds a token that runs from `start` to here.
    fn push(&mut self, token: Tok, start: usize) {
        self.push_at(token, start, self.at);
    }

    fn push_at(&mut self, token: Tok, start: usize, end: usize) {
        self.tokens.push((token, TextRange::new((start as u32).into(), (end as u32).into())));
    }

    /// Adds a node that runs from `start` to here.
    fn node(&mut self, kind: ExprKind, start: usize) -> ExprId {
        self.notes.exprs.push(Expr { kind, span: span(start, self.at) });
        (self.notes.exprs.len() - 1) as ExprId
    }

    fn push_constant(&mut self, constant: Constant, start: usize) {
        self.push_slot(ExprKind::Constant(constant), start);
    }

    fn push_slot(&mut self, kind: ExprKind, start: usize) {
        let id = self.node(kind, start);
        self.push(Tok::Float { value: id.into() }, start);
    }

    /// A syntax error from `start` to here, or at the one character there.
    fn error(&self, message: impl Into<String>, start: usize) -> Refusal {
        Refusal::syntax(message, span(start, self.at.max(start + 1)))
    }
}

/// Whether an operand can end with this token.
pub(super) fn ends_operand(token: &Tok) -> bool {
    matches!(
        token,
        Tok::Name { .. } | Tok::Float { .. } | Tok::Ellipsis | Tok::Rpar | Tok::Rsqb | Tok::Rbrace
    )
}

//! Bounds the size and depth of the syntax tree before it is built. The parser drops trees by recursion.
//!
//! Bracket depth is not tree depth: `1+1+…`, `---1`, `a.b.c…` and `elif` chains are all deep, while a long list
//! or `and` chain is flat. So this runs an operator-precedence pass that computes heights and builds nothing.
//! It only has to be right up to the first syntax error, where the parser stops.

use rustpython_parser::Tok;

use super::lexer::{Token, ends_operand};
use super::{Refusal, span};
use crate::limits::MAX_TREE_DEPTH;

/// Parameters of one function, or keywords of one call. The parser checks them for duplicates with a hash
/// that a hostile source could flood.
const MAX_NAMED: usize = 1000;

/// The syntax trees take up to 160 bytes for a token, so this many leave a run its share of 256 MiB. A source of
/// over a megabyte may have one for each of its bytes.
const MANY_TOKENS: usize = 1_100_000;
/// Statements, comparisons, calls and dicts have larger nodes, and each counts as this many more tokens.
const LARGE_NODE: usize = 2;

/// How tightly a token binds, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Bracket,
    /// From `lambda` to its colon.
    Parameters,
    Separator,
    Conditional,
    Or,
    And,
    Not,
    Comparison,
    BitOr,
    BitXor,
    BitAnd,
    Shift,
    Sum,
    Product,
    Unary,
    Power,
}

/// A node that still waits for its last operand.
struct Pending {
    level: Level,
    /// The height of its tallest operand so far.
    height: usize,
}

#[derive(Default)]
struct Guard {
    pending: Vec<Pending>,
    /// For each open bracket or `lambda`: whether it lists parameters, and how many names it has so far.
    lists: Vec<(bool, usize)>,
    /// The height of the operand just read.
    height: usize,
    /// Blocks and `elif`s around this statement.
    statement_depth: usize,
    /// The depth at which the present block started.
    block_depth: usize,
    /// Both of those, for each enclosing block.
    outer_blocks: Vec<(usize, usize)>,
    in_def_header: bool,
    /// The tokens so far, weighted.
    size: usize,
}

pub(super) fn check(tokens: &[Token], source_bytes: usize) -> Result<(), Refusal> {
    // Every level of a tree takes a token.
    if tokens.len() <= MAX_TREE_DEPTH {
        return Ok(());
    }
    let most_tokens = MANY_TOKENS.max(source_bytes);
    let mut guard = Guard::default();
    let mut previous = &Tok::Newline;
    for (token, range) in tokens {
        let place = span(range.start().into(), range.end().into());
        guard.weigh(previous, token);
        guard.statement(previous, token);
        guard.expression(previous, token);
        if guard.depth() > MAX_TREE_DEPTH + 2 {
            return Err(Refusal::nesting(MAX_TREE_DEPTH, "levels of syntax", place));
        }
        if guard.lists.last().is_some_and(|&(_, names)| names > MAX_NAMED) {
            return Err(Refusal::nesting(MAX_NAMED, "parameters or keywords", place));
        }
        if guard.size > most_tokens {
            return Err(Refusal::nesting(most_tokens, "tokens", place));
        }
        previous = token;
    }
    Ok(())
}

impl Guard {
    /// The depth of the tree at the present token, down to the bottom of the last operand.
    fn depth(&self) -> usize {
        let operand = self.pending.last().map_or(0, |node| node.height).max(self.height);
        self.statement_depth + self.pending.len() + operand
    }

    fn weigh(&mut self, previous: &Tok, token: &Tok) {
        let marks_large_node = match token {
            Tok::Newline | Tok::Semi | Tok::Def | Tok::While | Tok::Try | Tok::Elif | Tok::Lbrace => true,
            Tok::If | Tok::For => matches!(previous, Tok::Newline | Tok::Indent | Tok::Dedent),
            Tok::Lpar => ends_operand(previous),
            _ => false,
        };
        self.size += 1 + if marks_large_node { LARGE_NODE } else { 0 };
    }

    fn statement(&mut self, previous: &Tok, token: &Tok) {
        match token {
            Tok::Indent => {
                self.outer_blocks.push((self.statement_depth, self.block_depth));
                self.statement_depth += 1;
                self.block_depth = self.statement_depth;
            }
            Tok::Dedent => {
                (self.statement_depth, self.block_depth) = self.outer_blocks.pop().unwrap_or_default()
            }
            Tok::Elif => self.statement_depth += 1,
            Tok::Else => {}
            _ if matches!(previous, Tok::Newline | Tok::Dedent) => self.statement_depth = self.block_depth,
            _ => {}
        }
    }

    fn expression(&mut self, previous: &Tok, token: &Tok) {
        let follows_operand = ends_operand(previous);
        match token {
            Tok::Name { .. } | Tok::Float { .. } | Tok::Ellipsis => {}
            Tok::Dot => self.height += 1,
            Tok::Lpar | Tok::Lsqb | Tok::Lbrace => {
                self.open(Level::Bracket, self.in_def_header && self.lists.is_empty())
            }
            Tok::Rpar | Tok::Rsqb | Tok::Rbrace => {
                self.lists.pop();
                self.finish_while(|level| level > Level::Bracket);
                self.finish();
            }
            Tok::Lambda => self.open(Level::Parameters, true),
            Tok::Colon => self.colon(),
            Tok::Newline | Tok::Semi => {
                self.finish_while(|_| true);
                (self.height, self.in_def_header) = (0, false);
            }
            Tok::Def => self.in_def_header = true,
            Tok::If if follows_operand => self.right_associative(Level::Conditional),
            Tok::Else if follows_operand => self.flat(Level::Conditional),
            Tok::Or => self.flat(Level::Or),
            Tok::And => self.flat(Level::And),
            Tok::Not if !follows_operand && !matches!(previous, Tok::Is) => self.start(Level::Not),
            Tok::Not | Tok::In | Tok::Is | Tok::EqEqual | Tok::NotEqual => self.flat(Level::Comparison),
            Tok::Less | Tok::LessEqual | Tok::Greater | Tok::GreaterEqual => self.flat(Level::Comparison),
            Tok::Plus | Tok::Minus | Tok::Tilde | Tok::Await if !follows_operand => self.start(Level::Unary),
            Tok::Vbar => self.left_associative(Level::BitOr),
            Tok::CircumFlex => self.left_associative(Level::BitXor),
            Tok::Amper => self.left_associative(Level::BitAnd),
            Tok::LeftShift | Tok::RightShift => self.left_associative(Level::Shift),
            Tok::Plus | Tok::Minus => self.left_associative(Level::Sum),
            Tok::Star | Tok::Slash | Tok::DoubleSlash | Tok::Percent | Tok::At => {
                self.left_associative(Level::Product)
            }
            Tok::DoubleStar => self.right_associative(Level::Power),
            _ => self.separator(token),
        }
    }

    fn open(&mut self, level: Level, lists_parameters: bool) {
        self.lists.push((lists_parameters, 0));
        self.start(level);
    }

    fn colon(&mut self) {
        self.finish_while(|level| level > Level::Separator);
        if self
            .pending
            .iter()
            .rev()
            .find(|node| node.level != Level::Separator)
            .is_some_and(|node| node.level == Level::Parameters)
        {
            self.finish_while(|level| level == Level::Separator);
            self.finish();
            self.height -= 1;
            self.lists.pop();
            self.start(Level::Conditional);
        } else {
            self.flat(Level::Separator);
        }
    }

    fn separator(&mut self, token: &Tok) {
        if let Some((lists_parameters, names)) = self.lists.last_mut() {
            let is_name =
                if *lists_parameters { matches!(token, Tok::Comma) } else { matches!(token, Tok::Equal) };
            *names += usize::from(is_name);
        }
        self.flat(Level::Separator);
    }

    fn left_associative(&mut self, level: Level) {
        self.finish_while(|other| other >= level);
        self.start(level);
    }

    fn right_associative(&mut self, level: Level) {
        self.finish_while(|other| other > level);
        self.start(level);
    }

    /// An operator whose node takes any number of operands.
    fn flat(&mut self, level: Level) {
        self.finish_while(|other| other > level);
        if let Some(node) = self.pending.pop_if(|node| node.level == level) {
            self.height = self.height.max(node.height);
        } else if level == Level::Comparison {
            self.size += LARGE_NODE;
        }
        self.start(level);
    }

    fn start(&mut self, level: Level) {
        self.pending.push(Pending { level, height: std::mem::take(&mut self.height) });
    }

    fn finish(&mut self) {
        if let Some(node) = self.pending.pop() {
            self.height = self.height.max(node.height) + 1;
        }
    }

    fn finish_while(&mut self, is_finished: impl Fn(Level) -> bool) {
        while self.pending.last().is_some_and(|node| is_finished(node.level)) {
            self.finish();
        }
    }
}

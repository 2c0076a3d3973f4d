//! Reads plain arithmetic, such as `result = (48 + 72) / 2` or `total = price * count`, without the parser.
//!
//! That is nearly every calculator request and most lines of a short program, and the parser's reductions would take
//! half of their time. The statements are those that the parser would give, and the gate judges them alike. Every
//! profile admits `+ - * /` on literals, so such a part becomes one slot, as a display of literals does.

use rustpython_parser::Tok;
use rustpython_parser::ast::{self, Operator, Ranged, Stmt};
use rustpython_parser::text_size::TextRange;

use super::lexer::Token;
use super::lower::binary_op;
use super::span;
use crate::lang::tree::{Expr, ExprId, ExprKind};

/// Brackets are read by recursion. Deeper ones are left to the parser.
const MAX_BRACKETS: u32 = 8;
/// A line that is taken out has two statements for a while, so a long source is left whole.
const MAX_TOKENS: usize = 10_000;

/// The one statement of a source that is only that.
pub(super) fn whole(tokens: &[Token], exprs: &mut Vec<Expr>) -> Option<Stmt> {
    Reader { tokens, exprs }.statement(true).map(|(statement, _)| statement)
}

/// Replaces each line that it can read with `pass`, and gives their statements in order.
pub(super) fn take_out(tokens: &mut Vec<Token>, exprs: &mut Vec<Expr>) -> Vec<Stmt> {
    let (mut statements, mut kept, mut next) = (Vec::new(), 0, 0);
    if tokens.len() > MAX_TOKENS {
        return statements;
    }
    while next < tokens.len() {
        let starts_line = matches!(tokens[..kept], [] | [.., (Tok::Newline | Tok::Indent | Tok::Dedent, _)]);
        if starts_line
            && let Some((statement, len)) = (Reader { tokens: &tokens[next..], exprs }).statement(false)
        {
            (tokens[kept], next) = ((Tok::Pass, statement.range()), next + len);
            statements.push(statement);
        } else {
            tokens.swap(kept, next);
            next += 1;
        }
        kept += 1;
    }
    tokens.truncate(kept);
    statements
}

/// Undoes [`take_out`], in the parser's tree.
pub(super) fn put_back(module: &mut [Stmt], mut statements: Vec<Stmt>) {
    let mut blocks = if statements.is_empty() { Vec::new() } else { vec![module] };
    while let Some(block) = blocks.pop() {
        for statement in block {
            match statement {
                Stmt::Pass(ast::StmtPass { range }) => {
                    if let Ok(index) = statements.binary_search_by_key(&range.start(), Stmt::start) {
                        std::mem::swap(statement, &mut statements[index]);
                    }
                }
                Stmt::FunctionDef(ast::StmtFunctionDef { body, .. })
                | Stmt::AsyncFunctionDef(ast::StmtAsyncFunctionDef { body, .. })
                | Stmt::ClassDef(ast::StmtClassDef { body, .. })
                | Stmt::With(ast::StmtWith { body, .. })
                | Stmt::AsyncWith(ast::StmtAsyncWith { body, .. }) => blocks.push(body),
                Stmt::If(ast::StmtIf { body, orelse, .. })
                | Stmt::While(ast::StmtWhile { body, orelse, .. })
                | Stmt::For(ast::StmtFor { body, orelse, .. })
                | Stmt::AsyncFor(ast::StmtAsyncFor { body, orelse, .. }) => {
                    blocks.extend([&mut body[..], orelse])
                }
                Stmt::Try(ast::StmtTry { body, handlers, orelse, finalbody, .. })
                | Stmt::TryStar(ast::StmtTryStar { body, handlers, orelse, finalbody, .. }) => {
                    blocks.extend([&mut body[..], orelse, finalbody]);
                    blocks.extend(
                        handlers
                            .iter_mut()
                            .map(|ast::ExceptHandler::ExceptHandler(handler)| &mut handler.body[..]),
                    );
                }
                Stmt::Match(choice) => blocks.extend(choice.cases.iter_mut().map(|case| &mut case.body[..])),
                Stmt::Return(_)
                | Stmt::Delete(_)
                | Stmt::Assign(_)
                | Stmt::TypeAlias(_)
                | Stmt::AugAssign(_) => {}
                Stmt::AnnAssign(_)
                | Stmt::Raise(_)
                | Stmt::Assert(_)
                | Stmt::Import(_)
                | Stmt::ImportFrom(_) => {}
                Stmt::Global(_) | Stmt::Nonlocal(_) | Stmt::Expr(_) | Stmt::Break(_) | Stmt::Continue(_) => {}
            }
        }
    }
}

fn operator(token: &Tok) -> Option<(Operator, u8)> {
    match token {
        Tok::Plus => Some((Operator::Add, 1)),
        Tok::Minus => Some((Operator::Sub, 1)),
        Tok::Star => Some((Operator::Mult, 2)),
        Tok::Slash => Some((Operator::Div, 2)),
        Tok::DoubleSlash => Some((Operator::FloorDiv, 2)),
        Tok::Percent => Some((Operator::Mod, 2)),
        _ => None,
    }
}

enum Node {
    Slot(ExprId, TextRange),
    Tree(Box<ast::Expr>),
}

impl Node {
    fn into_tree(self) -> Box<ast::Expr> {
        match self {
            Node::Slot(id, range) => Box::new(
                ast::ExprConstant { range, value: ast::Constant::Float(id.into()), kind: None }.into(),
            ),
            Node::Tree(tree) => tree,
        }
    }
}

fn name(name: &str, range: TextRange, ctx: ast::ExprContext) -> ast::Expr {
    ast::ExprName { range, id: name.into(), ctx }.into()
}

/// A node, and its place with any brackets around it.
type Term = (Node, TextRange);

struct Reader<'a> {
    tokens: &'a [Token],
    exprs: &'a mut Vec<Expr>,
}

impl Reader<'_> {
    /// A statement, and how many tokens it has before the end of its line. With `None`, nothing has changed.
    #[inline(always)]
    fn statement(mut self, is_whole: bool) -> Option<(Stmt, usize)> {
        let (all, known) = (self.tokens, self.exprs.len());
        self.tokens = match all {
            [(Tok::Name { .. }, _), (Tok::Equal, _), rest @ ..] | [(Tok::Return, _), rest @ ..] => rest,
            _ if is_whole => all,
            _ => return None,
        };
        let has_head = self.tokens.len() < all.len();
        let sum = self.chain(0, 0).filter(
            |_| matches!(self.tokens, [(Tok::Newline, _), rest @ ..] if rest.is_empty() || !is_whole),
        );
        let Some((value, end)) = sum else {
            self.exprs.truncate(known);
            return None;
        };
        let (value, range) = (value.into_tree(), all[0].1.cover(end));
        let statement = match &all[0] {
            (Tok::Name { name: target }, place) if has_head => ast::StmtAssign {
                range,
                targets: vec![name(target, *place, ast::ExprContext::Store)],
                value,
                type_comment: None,
            }
            .into(),
            _ if has_head => ast::StmtReturn { range, value: Some(value) }.into(),
            _ => ast::StmtExpr { range, value }.into(),
        };
        Some((statement, all.len() - self.tokens.len()))
    }

    /// Reads operands as long as the operators between them bind more tightly than `outer`.
    fn chain(&mut self, outer: u8, depth: u32) -> Option<Term> {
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

    fn operand(&mut self, depth: u32) -> Option<Term> {
        match self.tokens.split_off_first()? {
            &(Tok::Float { value: slot }, range) => Some((Node::Slot(slot as ExprId, range), range)),
            (Tok::Name { name: id }, range) => {
                Some((Node::Tree(Box::new(name(id, *range, ast::ExprContext::Load))), *range))
            }
            (Tok::Lpar, open) if depth < MAX_BRACKETS => {
                let (node, _) = self.chain(0, depth + 1)?;
                let (token, close) = self.tokens.split_off_first()?;
                matches!(token, Tok::Rpar).then_some((node, open.cover(*close)))
            }
            _ => None,
        }
    }

    fn join(&mut self, left: Term, op: Operator, right: Term) -> Term {
        let range = left.1.cover(right.1);
        let node = match (left.0, right.0) {
            (Node::Slot(left, _), Node::Slot(right, _))
                if !matches!(op, Operator::FloorDiv | Operator::Mod) =>
            {
                let span = span(range.start().into(), range.end().into());
                self.exprs.push(Expr { kind: ExprKind::Binary(left, binary_op(op), right), span });
                Node::Slot((self.exprs.len() - 1) as ExprId, range)
            }
            (left, right) => Node::Tree(Box::new(
                ast::ExprBinOp { range, left: left.into_tree(), op, right: right.into_tree() }.into(),
            )),
        };
        (node, range)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::{lexer::Lexer, parse};
    use super::*;
    use crate::limits::Limits;

    const PLACES: &[&str] = &[
        "@",
        "def f():\n @\n pass\n @",
        "if a:\n @\nelif b:\n @\nelse:\n @\n@",
        "try:\n @\nexcept E:\n @\nelse:\n @\nfinally:\n @",
        "class C:\n with a:\n  while b:\n   @\n  else:\n   @",
        "match a:\n case 1:\n  for b in c:\n   @",
        "match a:\n @",
        "@\n @",
    ];

    proptest! {
        /// No two literals meet, as those would become one slot.
        #[test]
        fn it_gives_the_tree_or_the_error_of_the_parser(
            place in proptest::sample::select(PLACES),
            line in r"(x = |return |x \+= |)((a|2|\(b - 1\)|\(\(c\)\))( (\+|-|\*|/|//|%|\*\*|<|,) (a|\(b \* 3\))){0,2}|\(a\)|a \+|a b)",
        ) {
            let (source, limits) = (place.replace('@', &line), Limits::default());
            let mut lexer = Lexer::new(&source, &limits);
            prop_assume!(lexer.read(0..source.len()).is_ok());
            let (mut tokens, mut notes) = lexer.finish();
            let parsed = parse::module(&source, tokens.clone());
            if let Some(statement) = whole(&tokens, &mut notes.exprs) {
                prop_assert_eq!(parsed.as_ref().ok(), Some(&vec![statement]));
            }
            let lines = take_out(&mut tokens, &mut notes.exprs);
            let mut read = parse::module(&source, tokens);
            read.iter_mut().zip([lines]).for_each(|(module, lines)| put_back(module, lines));
            prop_assert_eq!(format!("{read:?}"), format!("{parsed:?}"));
        }
    }
}

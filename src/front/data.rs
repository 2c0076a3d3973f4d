//! Literals and tool calls: a gate of its own, which admits no name and no computation.
//!
//! It admits what `ast.literal_eval` does. What passes is a closed tree like any other, and runs under the meter.

use rustpython_parser::ast::{self, Expr as Node, Operator, Stmt as Line};

use super::lexer::{Lexer, slot};
use super::{Admitted, Refusal, fences, guard, markdown, parse, span, span_of};
use crate::error::{ErrorKind, Finding};
use crate::lang::tree::{Constant, Expr, ExprId, ExprKind, Scope, Stmt, StmtKind, Tree};
use crate::lang::{BinaryOp, UnaryOp};
use crate::options::{Options, Reading};
use crate::span::Span;

const ONLY_LITERALS: &str =
    "write only numbers, strings, True, False, None, lists, tuples, sets and dicts; put text in quotes";
const NO_ARITHMETIC: &str = "write the number itself, or put it in quotes if it is text";
const CALL_FORM: &str = "write `name(1, key='text')`, or a list of such calls";

pub(super) fn admit(source: &str, options: &Options) -> Result<Admitted, Refusal> {
    read(source, options).map_err(|refusal| match refusal.findings.first() {
        _ if refusal.kind == ErrorKind::Limit => refusal,
        _ if !options.markdown && markdown::has_fence(source) => {
            refusal.hint("this looks like Markdown: send only the data, or set the `markdown` option")
        }
        Some(Finding { hint: None, .. }) if options.reading == Reading::Calls => refusal.hint(CALL_FORM),
        Some(Finding { hint: None, .. }) => refusal.hint(ONLY_LITERALS),
        _ => refusal,
    })
}

fn read(source: &str, options: &Options) -> Result<Admitted, Refusal> {
    let is_literal = options.reading == Reading::Literal;
    let mut lexer = Lexer::new(source, &options.limits);
    let mut end = source.len();
    for block in markdown::data_blocks(source, options.markdown) {
        end = block.text.start + source[block.text.clone()].trim_end().len();
        lexer.read_data(block.text, options.json || block.is_json, is_literal && !options.markdown)?;
        // Only a closing bracket shows that nothing was to follow.
        if !block.is_closed && !source[..end].ends_with([')', ']', '}']) {
            return Err(Refusal::cut_short("the fence was never closed", span(end, end)));
        }
    }
    let (tokens, notes) = lexer.finish();
    if let Some((_, semicolon)) = tokens.iter().find(|(token, _)| is_literal && token.is_semi()) {
        let place = span(semicolon.start().into(), semicolon.end().into());
        return Err(Refusal::syntax("invalid syntax", place).hint("remove the `;`"));
    }
    guard::check(&tokens, source.len())?;
    let lines = parse::module(source, fences::insert(tokens)).map_err(|refusal| {
        match refusal.findings.first().and_then(|finding| finding.span) {
            Some(place) if place.start as usize >= end => Refusal::cut_short("a value is missing", place),
            _ => refusal,
        }
    })?;
    let mut data = Data { exprs: notes.exprs };
    let whole = span(0, end);
    let value = match &lines[..] {
        [] => return Err(Refusal::syntax("the text is empty", span(end, end))),
        [line] if is_literal => data.literal(expression(line)?)?,
        [_, second, ..] if is_literal => {
            return Err(refuse(
                "there is more than one value",
                span_of(second),
                "send one value, such as a list",
            ));
        }
        _ => data.calls(&lines, whole)?,
    };
    data.check_signs()?;
    data.keep_order_of_sets();
    let body = vec![Stmt { kind: StmtKind::Expr(value), span: whole }];
    let tree = Tree { body, exprs: data.exprs, scopes: vec![Scope::default()], ..Tree::default() };
    Ok(Admitted { tree, warnings: Vec::new(), legacy: Vec::new() })
}

fn expression(line: &Line) -> Result<&Node, Refusal> {
    let not_a_value =
        || refuse("a statement is not data", span_of(line), "send the value alone, with no `=`");
    line.as_expr_stmt().map(|line| &*line.value).ok_or_else(not_a_value)
}

fn refuse(message: impl Into<String>, span: Span, hint: &str) -> Refusal {
    Refusal::new(ErrorKind::Rejected, Finding::new("literal", message).at(span).hint(hint))
}

struct Data {
    /// The lexer's slots, and then the other nodes.
    exprs: Vec<Expr>,
}

impl Data {
    fn add(&mut self, kind: ExprKind, span: Span) -> ExprId {
        self.exprs.push(Expr { kind, span });
        (self.exprs.len() - 1) as ExprId
    }

    fn text(&mut self, text: &str, span: Span) -> ExprId {
        self.add(ExprKind::Constant(Constant::Str(text.into())), span)
    }

    /// Nodes get their numbers before their contents, so no recursion is needed.
    fn literal(&mut self, root: &Node) -> Result<ExprId, Refusal> {
        let mut pending = Vec::new();
        let root = self.reserve(root, &mut pending);
        while let Some((node, id)) = pending.pop() {
            let first = pending.len();
            self.exprs[id as usize].kind = self.contents(node, &mut pending)?;
            pending[first..].reverse();
        }
        Ok(root)
    }

    fn reserve<'n>(&mut self, node: &'n Node, pending: &mut Vec<(&'n Node, ExprId)>) -> ExprId {
        let node = fences::behind(node);
        slot(node).unwrap_or_else(|| {
            let id = self.add(ExprKind::Constant(Constant::None), span_of(node));
            pending.push((node, id));
            id
        })
    }

    fn contents<'n>(
        &mut self,
        node: &'n Node,
        pending: &mut Vec<(&'n Node, ExprId)>,
    ) -> Result<ExprKind, Refusal> {
        let mut inner = |node: &'n Node| self.reserve(node, pending);
        Ok(match node {
            Node::Constant(_) => ExprKind::Constant(Constant::Ellipsis),
            Node::List(list) => ExprKind::List(list.elts.iter().map(inner).collect()),
            Node::Tuple(tuple) => ExprKind::Tuple(tuple.elts.iter().map(inner).collect()),
            Node::Set(set) => ExprKind::Set(set.elts.iter().map(inner).collect()),
            Node::Dict(dict) if dict.keys.iter().all(Option::is_some) => {
                let entries = dict.keys.iter().zip(&dict.values);
                ExprKind::Dict(
                    entries.map(|(key, value)| (key.as_ref().map(&mut inner), inner(value))).collect(),
                )
            }
            Node::Call(call) if is_empty_set(call) => ExprKind::Set(Box::default()),
            Node::UnaryOp(unary) if unary.op.is_u_sub() => {
                ExprKind::Unary(UnaryOp::Minus, inner(&unary.operand))
            }
            Node::UnaryOp(unary) if unary.op.is_u_add() => {
                ExprKind::Unary(UnaryOp::Plus, inner(&unary.operand))
            }
            Node::BinOp(sum @ ast::ExprBinOp { op: Operator::Add | Operator::Sub, .. }) => {
                let op = if sum.op.is_add() { BinaryOp::Add } else { BinaryOp::Sub };
                ExprKind::Binary(inner(&sum.left), op, inner(&sum.right))
            }
            Node::Name(name) => return Err(refuse_name(&name.id, span_of(node))),
            Node::BinOp(_) => {
                return Err(refuse("arithmetic is not a literal", span_of(node), NO_ARITHMETIC));
            }
            Node::Call(call) if slot(&call.func).is_none() => {
                return Err(refuse("a call is not a literal", span_of(node), "write the value itself"));
            }
            _ => return Err(refuse("this is not a literal", span_of(node), ONLY_LITERALS)),
        })
    }

    /// A sign needs a number, and the only sum is `real ± imaginary`. This sees the lexer's own nodes too.
    fn check_signs(&self) -> Result<(), Refusal> {
        let constant = |id: ExprId| match &self.exprs[id as usize].kind {
            ExprKind::Constant(constant) => Some(constant),
            _ => None,
        };
        let is_imaginary = |id| matches!(constant(id), Some(Constant::Imaginary(_)));
        let is_real =
            |id| matches!(constant(id), Some(Constant::Int(_) | Constant::BigInt(_) | Constant::Float(_)));
        let unsigned = |id: ExprId| {
            if let ExprKind::Unary(_, operand) = self.exprs[id as usize].kind { operand } else { id }
        };
        let offenders = self.exprs.iter().filter(|expr| match expr.kind {
            ExprKind::Unary(_, operand) => !is_real(operand) && !is_imaginary(operand),
            ExprKind::Binary(left, _, right) => !is_real(unsigned(left)) || !is_imaginary(right),
            _ => false,
        });
        let first = offenders.min_by_key(|expr| expr.span.start);
        first.map_or(Ok(()), |expr| Err(refuse("arithmetic is not a literal", expr.span, NO_ARITHMETIC)))
    }

    /// CPython's compiler folds a set of constants, which changes its order, and `literal_eval` does not.
    fn keep_order_of_sets(&mut self) {
        for id in 0..self.exprs.len() {
            if let Expr { kind: ExprKind::Set(items), span } = &mut self.exprs[id] {
                let (items, span) = (std::mem::take(items), *span);
                let list = self.add(ExprKind::List(items), span);
                self.exprs[id].kind = ExprKind::Set([self.add(ExprKind::Starred(list), span)].into());
            }
        }
    }

    /// Each line is a call, or a list or tuple of calls.
    fn calls(&mut self, lines: &[Line], whole: Span) -> Result<ExprId, Refusal> {
        let mut calls = Vec::new();
        for line in lines {
            let nodes = match expression(line).map_err(|refusal| refusal.hint(CALL_FORM))? {
                Node::List(ast::ExprList { elts, .. }) | Node::Tuple(ast::ExprTuple { elts, .. }) => elts,
                node => std::slice::from_ref(node),
            };
            for node in nodes {
                calls.push(self.call(fences::behind(node))?);
            }
        }
        Ok(self.add(ExprKind::List(calls.into()), whole))
    }

    fn call(&mut self, node: &Node) -> Result<ExprId, Refusal> {
        let span = span_of(node);
        let named = node.as_call_expr().and_then(|call| Some((call, dotted_name(&call.func)?)));
        let (call, name) = named.ok_or_else(|| refuse("this is not a call of a name", span, CALL_FORM))?;
        let args = call.args.iter().map(|argument| self.literal(argument)).collect::<Result<_, _>>()?;
        let mut kwargs = Vec::new();
        for keyword in &call.keywords {
            let unpacked = || refuse("`**` is not a literal", span_of(keyword), "write each keyword out");
            let key = self.text(keyword.arg.as_ref().ok_or_else(unpacked)?, span);
            kwargs.push((Some(key), self.literal(&keyword.value)?));
        }
        let name = self.text(&name, span);
        let (args, kwargs) =
            (self.add(ExprKind::List(args), span), self.add(ExprKind::Dict(kwargs.into()), span));
        let entries = [("name", name), ("args", args), ("kwargs", kwargs)];
        let entries = entries.map(|(key, value)| (Some(self.text(key, span)), value));
        Ok(self.add(ExprKind::Dict(entries.into()), span))
    }
}

fn is_empty_set(call: &ast::ExprCall) -> bool {
    call.func.as_name_expr().is_some_and(|name| name.id.as_str() == "set")
        && call.args.is_empty()
        && call.keywords.is_empty()
}

fn dotted_name(mut node: &Node) -> Option<String> {
    let mut parts = Vec::new();
    while let Node::Attribute(attribute) = node {
        parts.push(attribute.attr.as_str());
        node = &attribute.value;
    }
    parts.push(&node.as_name_expr()?.id);
    parts.reverse();
    Some(parts.join("."))
}

fn refuse_name(name: &str, span: Span) -> Refusal {
    let hint = match (name, super::hints::python_spelling(name)) {
        ("true" | "false" | "null", Some(python)) => format!("write `{python}`, or set the `json` option"),
        (_, Some(python)) => format!("Python spells it `{python}`"),
        ("nan" | "NaN" | "inf" | "Infinity", _) => "write `None`, or `1e999` for infinity".to_owned(),
        _ => "put text in quotes".to_owned(),
    };
    refuse(format!("the name `{name}` is not a literal"), span, &hint)
}

//! Runs the parser, and words its errors.

use rustpython_parser::lexer::LexicalErrorType;
use rustpython_parser::{Parse, ParseError, ParseErrorType, Tok, ast};

use super::lexer::Token;
use super::typos::likely_cause;
use super::{Refusal, span};

pub(super) fn module(source: &str, tokens: Vec<Token>) -> Result<Vec<ast::Stmt>, Refusal> {
    ast::Suite::parse_tokens(tokens.into_iter().map(Ok), "").map_err(|error| refusal(source, &error))
}

fn refusal(source: &str, error: &ParseError) -> Refusal {
    let at = source.floor_char_boundary(error.offset.into());
    let (before, after) = source.split_at(at);
    let word = after.find(|next: char| !next.is_alphanumeric() && next != '_').unwrap_or(after.len());
    let is_line_end = after.is_empty() || after.starts_with(['\n', '\r']);
    let place = span(at, if is_line_end { at } else { at + word.max(1) });
    let message = match &error.error {
        ParseErrorType::UnrecognizedToken(Tok::Indent, _) => "unexpected indent".to_owned(),
        other if other.is_indentation_error() => "expected an indented block".to_owned(),
        ParseErrorType::Lexical(LexicalErrorType::OtherError(message)) => message.clone(),
        ParseErrorType::Lexical(other) => other.to_string(),
        _ => {
            let refusal = Refusal::syntax("invalid syntax", place);
            let line = before.rsplit(['\n', '\r']).next().unwrap_or(before);
            return match likely_cause(line.trim(), &after[..word], after) {
                Some(hint) => refusal.hint(hint),
                None => refusal,
            };
        }
    };
    Refusal::syntax(message, place)
}

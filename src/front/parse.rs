//! Runs the parser, and words its errors.

use rustpython_parser::lexer::LexicalErrorType;
use rustpython_parser::{Parse, ParseError, ParseErrorType, Tok, ast};

use super::lexer::{Token, identifier};
use super::typos::likely_cause;
use super::{Refusal, span};

/// The memory of the tokens that have been read is given back this many at a time, for the tree to use.
const TOKENS_FREED: usize = 1 << 16;

pub(super) fn module(source: &str, mut tokens: Vec<Token>) -> Result<Vec<ast::Stmt>, Refusal> {
    tokens.reverse();
    let next = || {
        if tokens.capacity() - tokens.len() >= TOKENS_FREED.max(tokens.len() / 16) {
            tokens.shrink_to_fit();
        }
        tokens.pop().map(Ok)
    };
    ast::Suite::parse_tokens(std::iter::from_fn(next), "").map_err(|error| refusal(source, &error))
}

fn refusal(source: &str, error: &ParseError) -> Refusal {
    let at = source.floor_char_boundary(error.offset.into());
    let (before, after) = source.split_at(at);
    let word = after.find(|next: char| !next.is_alphanumeric() && next != '_').unwrap_or(after.len());
    let is_line_end = after.is_empty() || after.starts_with(['\n', '\r']);
    let place = span(at, if is_line_end { at } else { at + word.max(1) });
    let line = before.rsplit(['\n', '\r']).next().unwrap_or(before);
    let message = match &error.error {
        ParseErrorType::UnrecognizedToken(Tok::Indent, _) => "unexpected indent".to_owned(),
        other if other.is_indentation_error() => "expected an indented block".to_owned(),
        ParseErrorType::Lexical(mistake) => wording(mistake),
        ParseErrorType::UnrecognizedToken(Tok::Equal, _) if is_in_type_parameters(line) => {
            return Refusal::unsupported("a default for a type parameter is not supported", place)
                .hint("remove the default");
        }
        _ => {
            let refusal = Refusal::syntax("invalid syntax", place);
            return match likely_cause(line.trim(), &after[..word], after) {
                Some(hint) => refusal.hint(hint),
                None => refusal,
            };
        }
    };
    Refusal::syntax(message, place)
}

/// The grammar's own checks. The other kinds come from the parser's lexer, which never runs.
fn wording(mistake: &LexicalErrorType) -> String {
    use LexicalErrorType::*;
    match mistake {
        OtherError(message) => message.clone(),
        DefaultArgumentError => "parameter without a default follows parameter with a default".to_owned(),
        DuplicateArgumentError(name) => format!("duplicate argument '{name}' in function definition"),
        DuplicateKeywordArgumentError(name) => format!("keyword argument repeated: {name}"),
        PositionalArgumentError => "positional argument follows keyword argument".to_owned(),
        UnpackedArgumentError => "iterable argument unpacking follows keyword argument unpacking".to_owned(),
        _ => "invalid syntax".to_owned(),
    }
}

/// Whether a line that starts like this is inside the brackets of `def f[`. The parser predates defaults there.
fn is_in_type_parameters(line: &str) -> bool {
    let header = line.split_once('[').map_or("", |(header, _)| header);
    let is_open = line.matches('[').count() > line.matches(']').count();
    let mut words = header.split_whitespace();
    is_open
        && matches!((words.next(), words.next()), (Some("def" | "class" | "type"), Some(name)) if identifier(name).is_some())
}

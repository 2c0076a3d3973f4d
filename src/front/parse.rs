//! Runs the parser, and words its errors.

use rustpython_parser::lexer::LexicalErrorType;
use rustpython_parser::{Parse, ParseError, ParseErrorType, Tok, ast};

use super::lexer::Token;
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
            return match hint(line.trim(), &after[..word], after) {
                Some(hint) => refusal.hint(hint),
                None => refusal,
            };
        }
    };
    Refusal::syntax(message, place)
}

/// A likely cause, from the line up to the error, the word there, and the text from there on.
fn hint(before: &str, word: &str, after: &str) -> Option<&'static str> {
    const HEADERS: [&str; 9] = ["if", "elif", "else", "for", "while", "def", "try", "except", "finally"];
    let ends_in_digit = |text: &str| text.ends_with(|last: char| last.is_ascii_digit());
    let first_word = before.split([' ', '(']).next().unwrap_or(before);
    let is_header = HEADERS.contains(&first_word);
    let is_line_end = after.is_empty() || after.starts_with(['\n', '\r']);
    let percentage = before.strip_suffix(" of").unwrap_or(before).strip_suffix('%');
    Some(match word {
        _ if percentage.is_some_and(|number| ends_in_digit(number.trim_end())) => {
            "`%` is the remainder; write a percentage as a fraction, as in `5 / 100`"
        }
        "x" | "X" if ends_in_digit(before) || before.ends_with(')') => "write `*` to multiply",
        _ if before == "print" => "write `print(...)` with parentheses",
        _ if is_header && is_line_end => "end the line with `:`",
        _ if is_header && after.starts_with('=') => "to compare, write `==`",
        _ if before.ends_with('&') && after.starts_with('&') => "write `and`",
        _ if before.ends_with('|') && after.starts_with('|') => "write `or`",
        _ if before.is_empty() && after.starts_with(">>>") => "remove the `>>>` prompts",
        _ if before.is_empty() && after.starts_with("//") => "start a comment with `#`",
        _ if before.ends_with('=') && is_line_end => "give a value after `=`, or remove it",
        _ if !word.is_empty() && (ends_in_digit(before) || before.ends_with(')')) => {
            "an operator or a comma may be missing; leave units and words out"
        }
        _ => return None,
    })
}

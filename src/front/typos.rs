//! Hints for "invalid syntax", from the text around the token that the parser stopped at.

use super::lexer::is_keyword;

const HEADERS: [&str; 9] = ["if", "elif", "else", "for", "while", "def", "try", "except", "finally"];

/// Operators of other languages: what Python has read, what it stops at, and the hint.
const FOREIGN_OPERATORS: [(&str, char, &str); 8] = [
    ("&", '&', "write `and`"),
    ("|", '|', "write `or`"),
    ("==", '=', "write `==`"),
    ("!=", '=', "write `!=`"),
    ("<", '>', "write `!=`"),
    ("=", '>', "write `>=` to compare, or `lambda x: ...` for a function"),
    ("=", '<', "write `<=`"),
    ("/", '*', "start a comment with `#`"),
];

/// `before` is the line up to the error, `word` is the word there, and `after` is the text from there on.
pub(super) fn likely_cause(before: &str, word: &str, after: &str) -> Option<&'static str> {
    let ends_in_digit = |text: &str| text.ends_with(|last: char| last.is_ascii_digit());
    let is_in_word = |character: char| character.is_alphanumeric() || character == '_';
    let first_word = before.split([' ', '(']).next().unwrap_or(before);
    let last_word = &before[before.trim_end_matches(is_in_word).len()..];
    let is_header = HEADERS.contains(&first_word);
    let is_line_end = after.is_empty() || after.starts_with(['\n', '\r']);
    let percentage = before.strip_suffix(" of").unwrap_or(before).strip_suffix('%');
    let follows_number = ends_in_digit(before) || before.ends_with(')');
    let follows_operand =
        before.ends_with([')', ']', '}', '\'', '"']) || !(last_word.is_empty() || is_keyword(last_word));
    let starts_operand = after.starts_with(['\'', '"', '{']) || !(word.is_empty() || is_keyword(word));
    let foreign =
        FOREIGN_OPERATORS.iter().find(|(read, next, _)| before.ends_with(read) && after.starts_with(*next));
    Some(match word {
        _ if percentage.is_some_and(|number| ends_in_digit(number.trim_end())) => {
            "`%` is the remainder; write a percentage as a fraction, as in `5 / 100`"
        }
        "x" | "X" if follows_number => "write `*` to multiply",
        "mod" if follows_operand => "write `%` for the remainder",
        "if" if before == "else" => "write `elif`",
        _ if let Some((_, _, hint)) = foreign => hint,
        _ if is_keyword_as_name(last_word, word, after) => {
            "a keyword cannot be a name; add an underscore, as in `lambda_`"
        }
        _ if before == "print" => "write `print(...)` with parentheses",
        _ if matches!(before, "let" | "var" | "const") => "write the assignment alone: `name = value`",
        _ if first_word == "except" && after.starts_with(',') => {
            "put the classes in parentheses: `except (A, B):`"
        }
        _ if is_line_end && (before.ends_with("++") || before.ends_with("--")) => {
            "write `x += 1` or `x -= 1`"
        }
        _ if is_line_end && before.ends_with('=') => "give a value after `=`, or remove it",
        _ if is_line_end && before.ends_with(['+', '-', '*', '/']) => {
            "finish the expression on this line, or put all of it in parentheses"
        }
        _ if is_header && is_line_end => "end the line with `:`",
        _ if is_header && after.starts_with('=') => "to compare, write `==`",
        _ if is_line_end && before.contains(" if ") && !before.contains(" else ") => {
            "write `a if condition else b`"
        }
        _ if before.is_empty() && after.starts_with(">>>") => "remove the `>>>` prompts",
        _ if before.is_empty() && after.starts_with("//") => "start a comment with `#`",
        _ if follows_number && !word.is_empty() => {
            "an operator or a comma may be missing; leave units and words out"
        }
        _ if follows_operand && starts_operand => {
            "an operator or a comma may be missing; a name has no spaces, and prose goes after `#`"
        }
        _ => return None,
    })
}

/// Whether the line around `at` starts like a sentence, whose apostrophes and dollar signs are then beside the point.
pub(super) fn is_in_prose(source: &str, at: usize) -> bool {
    let start = source[..source.floor_char_boundary(at)].rfind(['\n', '\r']).map_or(0, |end| end + 1);
    let line = source[start..].trim_start_matches(' ');
    let is_word = |word: &&str| {
        let letters = word.trim_end_matches(',');
        !letters.is_empty() && letters.chars().all(|next| next.is_alphabetic() || next == '\'')
    };
    let words: Vec<_> = line.split(' ').take(3).take_while(is_word).collect();
    // No expression has two names in a row.
    let is_name = |word: &str| !is_keyword(word) && !word.ends_with(',');
    line.starts_with(char::is_uppercase)
        && words.len() == 3
        && words.windows(2).any(|pair| is_name(pair[0]) && !is_keyword(pair[1]))
}

/// As in `lambda = 0.5`, `def f(lambda):` and `from = 1`.
fn is_keyword_as_name(last_word: &str, word: &str, after: &str) -> bool {
    let is_assigned = |rest: &str| {
        rest.trim_start_matches(' ').strip_prefix('=').is_some_and(|rest| !rest.starts_with('='))
    };
    let is_stray_lambda = word == "lambda"
        && !after[word.len()..]
            .trim_start_matches(' ')
            .starts_with(|next: char| next.is_alphabetic() || next == ':');
    (is_keyword(last_word) && is_assigned(after))
        || (is_keyword(word) && is_assigned(&after[word.len()..]))
        || (last_word == "lambda" && word.is_empty())
        || is_stray_lambda
}

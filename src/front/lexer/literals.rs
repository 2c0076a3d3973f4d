//! Text that is data and not code: where CPython's `eval` mode is stricter, and how to tell that it was cut short.

use std::ops::Range;

use super::Lexer;
use crate::front::{Refusal, span};

/// How the messages start that more text could have prevented.
const UNFINISHED: [&str; 4] = ["unterminated", "truncated", "malformed", "unexpected EOF"];

impl Lexer<'_> {
    /// Like [`Lexer::read`]. With `has_margin`, only the first line may be indented.
    pub fn read_data(&mut self, block: Range<usize>, is_json: bool, has_margin: bool) -> Result<(), Refusal> {
        self.is_json = is_json;
        let (text, first_token) = (&self.source[block.clone()], self.tokens.len());
        self.read(block.clone()).map_err(|refusal| self.explain(refusal))?;
        let Some((_, first)) = self.tokens.get(first_token).filter(|_| has_margin) else { return Ok(()) };
        let before = self.source[block.start..first.start().into()].trim_start_matches([' ', '\t']);
        let last_line = text.rsplit_once(['\n', '\r']).map_or("", |(_, line)| line);
        let is_indent = |line: &str| line.ends_with([' ', '\t']) && line.trim_ascii().is_empty();
        let indented = match before.rsplit(['\n', '\r']).next() {
            Some(line) if is_indent(line) => first.start().into(),
            _ if is_indent(last_line) => block.end,
            _ => return Ok(()),
        };
        let refusal = Refusal::syntax("unexpected indent", span(indented, indented));
        Err(refusal.hint("strip the spaces around the value"))
    }

    fn explain(&self, refusal: Refusal) -> Refusal {
        let Some(finding) = refusal.findings.first().filter(|finding| finding.code == "syntax") else {
            return refusal;
        };
        let is_open = !self.brackets.is_empty() && !finding.message.starts_with("closing parenthesis");
        let is_unfinished = is_open || UNFINISHED.iter().any(|start| finding.message.starts_with(start));
        // The lexer stops at the start of a number's unfinished exponent.
        let rest = self.text.get(self.at..).unwrap_or_default().trim_ascii_end();
        let is_at_end = matches!(rest.as_bytes(), [] | [b'e' | b'E' | b'_'] | [b'e' | b'E', b'+' | b'-']);
        match finding.span {
            Some(place) if is_unfinished && is_at_end => Refusal::cut_short(&finding.message, place),
            _ => refusal,
        }
    }
}

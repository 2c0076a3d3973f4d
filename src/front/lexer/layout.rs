//! Lines, indentation, comments and the space between tokens.

use rustpython_parser::Tok;

use super::{Lexer, Token};
use crate::front::{Refusal, span};

/// Levels of indentation. CPython stops at the same place.
const MAX_INDENTS: usize = 99;
const FORM_FEED: u8 = 0x0c;

/// The width of an indent with tabs of 8 columns and of 1. Two indents must compare alike by both.
#[derive(Clone, Copy, Default, PartialEq)]
struct Indent {
    wide: u64,
    narrow: u64,
}

#[derive(Clone, Copy)]
struct Level {
    indent: Indent,
    /// It is the body of a `match`, where `case` is a keyword.
    holds_cases: bool,
}

impl Lexer<'_> {
    pub(super) fn lines(&mut self) -> Result<(), Refusal> {
        // The first line sets the margin, so a source may be indented as a whole.
        let Some(indent) = self.next_indent()? else { return Ok(()) };
        let mut level = Level { indent, holds_cases: false };
        let mut outer = Vec::new();
        loop {
            let first = self.tokens.len();
            self.in_case = level.holds_cases;
            self.logical_line()?;
            let opens_match = mark_soft_keyword(&mut self.tokens[first..], level.holds_cases);
            if let [(Tok::Match, keyword), .., (Tok::Comma, _), _, _] = self.tokens[first..] {
                self.notes.comma_subjects.push(keyword.start().into());
            }
            let Some(indent) = self.next_indent()? else { break };
            if indent.wide > level.indent.wide && indent.narrow > level.indent.narrow {
                if outer.len() == MAX_INDENTS {
                    return Err(Refusal::nesting(
                        MAX_INDENTS,
                        "levels of indentation",
                        span(self.at, self.at + 1),
                    ));
                }
                outer.push(std::mem::replace(&mut level, Level { indent, holds_cases: opens_match }));
                self.push(Tok::Indent, self.at);
            }
            while indent.wide < level.indent.wide {
                match outer.pop() {
                    Some(enclosing) if indent.wide <= enclosing.indent.wide => level = enclosing,
                    _ => {
                        return Err(
                            self.error("unindent does not match any outer indentation level", self.at)
                        );
                    }
                }
                self.push(Tok::Dedent, self.at);
            }
            if indent != level.indent {
                return Err(self.error("inconsistent use of tabs and spaces in indentation", self.at));
            }
        }
        outer.iter().for_each(|_| self.push(Tok::Dedent, self.at));
        Ok(())
    }

    fn logical_line(&mut self) -> Result<(), Refusal> {
        while !matches!(self.peek(0), 0 | b'\n' | b'\r') {
            self.token()?;
            self.skip_space()?;
        }
        if let Some(open) = self.brackets.last() {
            let message = format!("'{}' was never closed", char::from(open.mark));
            return Err(Refusal::syntax(message, span(open.start, open.start + 1)));
        }
        self.push(Tok::Newline, self.at);
        self.skip_newline();
        Ok(())
    }

    /// Moves to the first token of the next line that has one, and measures its indent.
    fn next_indent(&mut self) -> Result<Option<Indent>, Refusal> {
        let mut indent = Indent::default();
        // An indent that a backslash cuts short is the one that counts.
        let mut continued = None;
        loop {
            match self.peek(0) {
                b' ' => indent = Indent { wide: indent.wide + 1, narrow: indent.narrow + 1 },
                b'\t' => indent = Indent { wide: (indent.wide / 8 + 1) * 8, narrow: indent.narrow + 1 },
                FORM_FEED => indent = Indent::default(),
                b'\n' | b'\r' => (indent, continued) = (Indent::default(), None),
                b'#' => {
                    self.skip_comment();
                    continue;
                }
                b'\\' => {
                    continued =
                        continued.or((indent.wide > 0).then_some(Indent { narrow: indent.wide, ..indent }));
                    self.skip_continuation()?;
                    continue;
                }
                0 => return Ok(None),
                _ => return Ok(Some(continued.unwrap_or(indent))),
            }
            self.at += 1;
        }
    }

    /// Moves to the next token, or to the end of the logical line.
    pub(super) fn skip_space(&mut self) -> Result<(), Refusal> {
        loop {
            match self.peek(0) {
                b' ' | b'\t' | FORM_FEED => self.at += 1,
                b'\n' | b'\r' if !self.brackets.is_empty() => self.at += 1,
                b'#' => self.skip_comment(),
                b'\\' => self.skip_continuation()?,
                _ => return Ok(()),
            }
        }
    }

    fn skip_comment(&mut self) {
        self.skip_while(|byte| byte != b'\n' && byte != b'\r');
    }

    fn skip_continuation(&mut self) -> Result<(), Refusal> {
        let start = self.at;
        self.at += 1;
        if !self.skip_newline() && self.peek(0) != 0 {
            let refusal = self.error("unexpected character after line continuation character", start);
            return Err(refusal.hint(
                "outside a string, a backslash can only end a line; write Python, not LaTeX or escapes",
            ));
        }
        if self.peek(0) == 0 { Err(self.error("unexpected EOF while parsing", start)) } else { Ok(()) }
    }

    /// Steps over one LF, CRLF or CR.
    pub(super) fn skip_newline(&mut self) -> bool {
        self.at += match (self.peek(0), self.peek(1)) {
            (b'\r', b'\n') => 2,
            (b'\r' | b'\n', _) => 1,
            _ => return false,
        };
        true
    }
}

/// Turns a leading `match` or `case` into a keyword where it is one. Says whether it was `match`.
fn mark_soft_keyword(line: &mut [Token], holds_cases: bool) -> bool {
    let keyword = match &*line {
        [(Tok::Name { name }, _), ..] if holds_cases && name == "case" => Tok::Case,
        [(Tok::Name { name }, _), _, .., (Tok::Colon, _), _] if name == "match" => Tok::Match,
        _ => return false,
    };
    line[0].0 = keyword;
    matches!(line[0].0, Tok::Match)
}

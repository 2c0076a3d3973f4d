//! String, bytes and f-string literals, joined where they are adjacent. F-strings follow PEP 701.

use std::mem::take;

use rustpython_parser::Tok;

use super::Lexer;
use crate::front::{Refusal, span};
use crate::lang::Conversion;
use crate::lang::tree::{Constant, ExprId, ExprKind};

/// Fields that may enclose a field by their format specs, as in CPython.
const MAX_SPEC_DEPTH: u8 = 2;

/// What the prefix and the opening quote of a literal say.
#[derive(Clone, Copy, Default)]
pub(super) struct Style {
    pub is_raw: bool,
    pub is_bytes: bool,
    is_template: bool,
    is_triple: bool,
    pub quote: u8,
    start: usize,
}

/// A literal or a format spec, as far as it has been read.
#[derive(Default)]
struct Parts {
    nodes: Vec<ExprId>,
    /// The text since the last field.
    text: String,
}

impl Lexer<'_> {
    /// If a literal starts here, its style and the length of its prefix.
    pub(super) fn string_prefix(&self) -> Option<(Style, usize)> {
        let length = (0..3).find(|&ahead| matches!(self.peek(ahead), b'\'' | b'"'))?;
        let letter = |index| if index < length { self.peek(index).to_ascii_lowercase() } else { b'\'' };
        let (is_raw, is_bytes, is_template) = match &[letter(0), letter(1)] {
            b"''" | b"u'" => (false, false, false),
            b"r'" => (true, false, false),
            b"b'" => (false, true, false),
            b"f'" => (false, false, true),
            b"br" | b"rb" => (true, true, false),
            b"fr" | b"rf" => (true, false, true),
            _ => return None,
        };
        let quote = self.peek(length);
        let is_triple = self.peek(length + 1) == quote && self.peek(length + 2) == quote;
        Some((Style { is_raw, is_bytes, is_template, is_triple, quote, start: self.at }, length))
    }

    pub(super) fn strings(&mut self) -> Result<(), Refusal> {
        let (start, mut end) = (self.at, self.at);
        let mut parts = Parts::default();
        let mut is_bytes = None;
        let mut template = None;
        while let Some((style, prefix)) = self.string_prefix() {
            if *is_bytes.get_or_insert(style.is_bytes) != style.is_bytes {
                return Err(self.error("cannot mix bytes and nonbytes literals", start));
            }
            if style.is_template && template.is_none() {
                template = Some(self.open_template(start));
            }
            self.at += prefix + style.quote_length();
            self.contents(style, 0, &mut parts)?;
            end = self.at;
            self.skip_space()?;
        }
        self.at = end;
        if let Some(id) = template {
            let kind = self.template(parts, start);
            let node = &mut self.notes.exprs[id as usize];
            (node.kind, node.span) = (kind, span(start, end));
            self.push(Tok::Rpar, end);
        } else if is_bytes == Some(true) {
            self.push_constant(Constant::Bytes(parts.text.chars().map(|byte| byte as u8).collect()), start);
        } else {
            self.push_constant(Constant::Str(parts.text.into()), start);
        }
        Ok(())
    }

    fn open_template(&mut self, start: usize) -> ExprId {
        let id = self.node(ExprKind::Template(Box::default()), start);
        self.push_at(Tok::Float { value: id.into() }, start, start);
        self.push_at(Tok::Lpar, start, start);
        id
    }

    fn template(&mut self, mut parts: Parts, start: usize) -> ExprKind {
        self.end_text(&mut parts, start);
        ExprKind::Template(parts.nodes.into())
    }

    fn end_text(&mut self, parts: &mut Parts, start: usize) {
        if !parts.text.is_empty() {
            let text = Constant::Str(take(&mut parts.text).into());
            parts.nodes.push(self.node(ExprKind::Constant(text), start));
        }
    }

    /// Reads past the closing quote or, inside `depth` format specs, up to the closing brace.
    fn contents(&mut self, style: Style, depth: u8, parts: &mut Parts) -> Result<(), Refusal> {
        loop {
            let start = self.at;
            self.skip_while(|byte| !matches!(byte, b'\'' | b'"' | b'\\' | b'\n' | b'\r' | b'{' | b'}'));
            let run = &self.text[start..self.at];
            if style.is_bytes && !run.is_ascii() {
                return Err(self.error("bytes can only contain ASCII literal characters", style.start));
            }
            parts.text.push_str(run);
            match self.peek(0) {
                b'\\' => self.escape(style, &mut parts.text)?,
                b'\n' | b'\r' if style.is_triple => {
                    self.skip_newline();
                    parts.text.push('\n');
                }
                0 | b'\n' | b'\r' => return Err(self.unterminated(style)),
                b'}' if depth > 0 => return Ok(()),
                brace @ (b'{' | b'}') if style.is_template && self.peek(1) == brace => {
                    if depth > 0 {
                        // CPython reads these as a brace or as a field, depending on its release and on what came before.
                        return Err(Refusal::unsupported(
                            "a format spec cannot hold `{{`",
                            span(self.at, self.at + 2),
                        ));
                    }
                    parts.text.push(char::from(brace));
                    self.at += 2;
                }
                b'{' if style.is_template => self.field(style, depth, parts)?,
                b'}' if style.is_template => {
                    return Err(self.error("f-string: single '}' is not allowed", self.at));
                }
                _ if (0..style.quote_length()).all(|ahead| self.peek(ahead) == style.quote) => {
                    if depth > 0 {
                        return Err(self.unclosed_field(self.at));
                    }
                    self.at += style.quote_length();
                    return Ok(());
                }
                other => {
                    parts.text.push(char::from(other));
                    self.at += 1;
                }
            }
        }
    }

    fn unterminated(&self, style: Style) -> Refusal {
        let triple = if style.is_triple { "triple-quoted " } else { "" };
        let kind = if style.is_template { "f-string" } else { "string" };
        let refusal = self.error(format!("unterminated {triple}{kind} literal"), style.start);
        refusal
            .hint("close the string; inside it, write a quote as `\\'` or `\\\"`, and a line break as `\\n`")
    }

    fn unclosed_field(&self, start: usize) -> Refusal {
        self.error("f-string: expecting '}'", start).hint("for a brace itself, write two")
    }

    /// Reads `{value=!r:spec}`. This recurses, and the bound on brackets bounds it.
    fn field(&mut self, style: Style, depth: u8, parts: &mut Parts) -> Result<(), Refusal> {
        let start = self.at;
        if depth > MAX_SPEC_DEPTH {
            return Err(self.error("f-string: expressions nested too deeply", start));
        }
        // The parser sees two brackets: the call's, and the one around the value.
        self.enter(b'{')?;
        self.enter(b'{')?;
        self.field_value()?;
        let is_echoed = self.peek(0) == b'=';
        if is_echoed {
            self.echo(start + 1, &mut parts.text)?;
        }
        self.end_text(parts, style.start);
        let conversion = self.conversion()?;
        let spec = if self.peek(0) == b':' { Some(self.spec(style, depth + 1)?) } else { None };
        if self.peek(0) != b'}' {
            return Err(self.unclosed_field(start));
        }
        self.at += 1;
        self.brackets.truncate(self.brackets.len() - 2);
        let conversion = conversion.or((is_echoed && spec.is_none()).then_some(Conversion::Repr));
        // Lowering fills the value in.
        parts.nodes.push(self.node(ExprKind::Field { value: 0, conversion, spec }, start));
        Ok(())
    }

    fn field_value(&mut self) -> Result<(), Refusal> {
        let (start, level) = (self.at, self.brackets.len());
        self.at += 1;
        self.push(Tok::Lpar, start);
        let first = self.tokens.len();
        loop {
            self.skip_space()?;
            let is_outermost = self.brackets.len() == level;
            match self.peek(0) {
                0 => return Err(self.unclosed_field(start)),
                b'}' | b':' if is_outermost => break,
                b'!' | b'=' if is_outermost && self.peek(1) != b'=' => break,
                _ => self.token()?,
            }
        }
        if self.tokens.len() == first || self.brackets.last().is_some_and(|field| field.holds_for) {
            return Err(self.error("f-string: valid expression required before '}'", start));
        }
        self.push(Tok::Rpar, self.at);
        self.push(Tok::Comma, self.at);
        Ok(())
    }

    /// Reads the `=` of `{value = }`, and adds the field's own text.
    fn echo(&mut self, start: usize, text: &mut String) -> Result<(), Refusal> {
        self.at += 1;
        self.skip_space()?;
        let written = &self.text[start..self.at];
        // Releases of CPython 3.13 disagree on the first three. Nested echoes would multiply the text.
        if written.contains(['#', '\\', '\r', '{']) {
            let message =
                "an f-string field with `=` cannot hold a `#`, a backslash, a brace or a carriage return";
            return Err(Refusal::unsupported(message, span(start, self.at)).hint("write the label as text"));
        }
        text.push_str(written);
        Ok(())
    }

    fn conversion(&mut self) -> Result<Option<Conversion>, Refusal> {
        let conversion = match [self.peek(0), self.peek(1)] {
            [b'!', b's'] => Conversion::Str,
            [b'!', b'r'] => Conversion::Repr,
            [b'!', b'a'] => Conversion::Ascii,
            [b'!', _] => {
                return Err(
                    self.error("f-string: invalid conversion character: expected 's', 'r', or 'a'", self.at)
                );
            }
            _ => return Ok(None),
        };
        self.at += 2;
        self.skip_space()?;
        Ok(Some(conversion))
    }

    fn spec(&mut self, style: Style, depth: u8) -> Result<ExprId, Refusal> {
        self.at += 1;
        let start = self.at;
        let mut parts = Parts::default();
        self.contents(style, depth, &mut parts)?;
        let kind = if parts.nodes.is_empty() {
            ExprKind::Constant(Constant::Str(parts.text.into()))
        } else {
            self.template(parts, start)
        };
        Ok(self.node(kind, start))
    }
}

impl Style {
    fn quote_length(self) -> usize {
        if self.is_triple { 3 } else { 1 }
    }
}

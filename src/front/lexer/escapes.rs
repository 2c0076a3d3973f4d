//! Backslashes in string literals.

use super::Lexer;
use super::strings::Style;
use crate::front::{Refusal, span};
use crate::text::named_character;

impl Lexer<'_> {
    /// Decodes the backslash here and what it escapes. Bytes are gathered as the characters U+0000 to U+00FF.
    pub(super) fn escape(&mut self, style: Style, text: &mut String) -> Result<(), Refusal> {
        let start = self.at;
        self.at += 1;
        if self.skip_newline() {
            text.push_str(if style.is_raw { "\\\n" } else { "" });
            return Ok(());
        }
        let letter = self.peek(0);
        self.at += 1;
        let character = match letter {
            b'\\' | b'\'' | b'"' => {
                text.push_str(if style.is_raw { "\\" } else { "" });
                char::from(letter)
            }
            _ if style.is_raw => self.plain_backslash(),
            b'/' if self.is_json && style.quote == b'"' && !style.is_bytes => '/',
            b'a' => '\x07',
            b'b' => '\x08',
            b'f' => '\x0c',
            b'n' => '\n',
            b'r' => '\r',
            b't' => '\t',
            b'v' => '\x0b',
            b'0'..=b'7' => self.octal_escape(letter),
            b'x' => self.hex_escape(2, start)?,
            b'u' if !style.is_bytes => self.hex_escape(4, start)?,
            b'U' if !style.is_bytes => self.hex_escape(8, start)?,
            b'N' if !style.is_bytes => self.named_escape(start)?,
            _ => self.plain_backslash(),
        };
        text.push(character);
        Ok(())
    }

    /// The backslash escapes nothing, so what follows it is read again.
    fn plain_backslash(&mut self) -> char {
        self.at -= 1;
        '\\'
    }

    fn octal_escape(&mut self, first: u8) -> char {
        let mut code = u32::from(first - b'0');
        for _ in 0..2 {
            let Some(digit) = char::from(self.peek(0)).to_digit(8) else { break };
            code = code * 8 + digit;
            self.at += 1;
        }
        char::from_u32(code).unwrap_or_default()
    }

    fn hex_escape(&mut self, digits: usize, start: usize) -> Result<char, Refusal> {
        let mut code = 0;
        for _ in 0..digits {
            let Some(digit) = char::from(self.peek(0)).to_digit(16) else {
                let message =
                    format!("truncated {}{} escape", &self.text[start..start + 2], "X".repeat(digits));
                return Err(self.error(message, start).hint("for a backslash itself, write two"));
            };
            code = code * 16 + digit;
            self.at += 1;
        }
        if let (true, 0xd800..=0xdbff, Some(low)) = (self.is_json, code, self.low_surrogate()) {
            code = 0x10000 + ((code - 0xd800) << 10) + (low - 0xdc00);
            self.at += "\\udc00".len();
        }
        char::from_u32(code).ok_or_else(|| match code {
            0xd800..=0xdfff => Refusal::unsupported("a string cannot hold a surrogate", span(start, self.at))
                .hint("write the character itself, or its whole code point, as in \\U0001F600"),
            _ => self.error("illegal Unicode character", start),
        })
    }

    /// The second half of a pair, if its escape comes next.
    fn low_surrogate(&self) -> Option<u32> {
        let digits = self.rest().strip_prefix("\\u")?.get(..4)?;
        u32::from_str_radix(digits, 16).ok().filter(|code| (0xdc00..=0xdfff).contains(code))
    }

    fn named_escape(&mut self, start: usize) -> Result<char, Refusal> {
        if self.peek(0) == b'{' {
            self.at += 1;
            let name = self.at;
            self.skip_while(|byte| byte.is_ascii_alphanumeric() || byte == b' ' || byte == b'-');
            if self.peek(0) == b'}' {
                self.at += 1;
                let character = named_character(&self.text[name..self.at - 1]);
                return character.ok_or_else(|| self.error("unknown Unicode character name", start));
            }
        }
        Err(self.error("malformed \\N character escape", start))
    }
}

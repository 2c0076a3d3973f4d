//! Names and keywords.

use rustpython_parser::Tok;
use unicode_normalization::UnicodeNormalization;

use super::Lexer;
use super::lookalikes::invalid_character;
use crate::front::Refusal;
use crate::lang::tree::Constant;
use crate::text::fits_identifier;

impl Lexer<'_> {
    pub(super) fn word(&mut self) -> Result<(), Refusal> {
        if self.string_prefix().is_some() {
            return self.strings();
        }
        let start = self.at;
        self.skip_while(is_word_byte);
        let word = &self.text[start..self.at];
        if let Some(keyword) = keyword(word) {
            if let (Tok::For, Some(bracket)) = (&keyword, self.brackets.last_mut()) {
                bracket.holds_for = true;
            }
            self.push(keyword, start);
        } else if let Some(constant) = constant(word).or_else(|| json_constant(word).filter(|_| self.is_json))
        {
            self.push_constant(constant, start);
        } else if word.is_ascii() {
            self.push_name(word.to_owned(), start);
        } else if let Some((offset, character)) = first_invalid(word) {
            return Err(invalid_character(character, start + offset));
        } else {
            let name = identifier(word).ok_or_else(|| self.error("invalid syntax", start))?;
            self.push_name(name, start);
        }
        Ok(())
    }

    fn push_name(&mut self, name: String, start: usize) {
        // Only as a keyword can `type` come right before a name.
        if let Some((previous, _)) = self.tokens.last_mut()
            && matches!(previous, Tok::Name { name } if name == "type")
        {
            *previous = Tok::Type;
        }
        self.push(Tok::Name { name }, start);
    }
}

/// The name that `word` spells, in the normal form (NFKC) by which Python compares names.
pub(in crate::front) fn identifier(word: &str) -> Option<String> {
    if word.is_empty() || first_invalid(word).is_some() || keyword(word).is_some() {
        return None;
    }
    let name = if word.is_ascii() { word.to_owned() } else { word.nfkc().collect() };
    constant(&name).is_none().then_some(name)
}

pub(in crate::front) fn is_keyword(word: &str) -> bool {
    keyword(word).is_some()
}

pub(super) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte >= 0x80
}

fn first_invalid(word: &str) -> Option<(usize, char)> {
    word.char_indices().find(|&(offset, character)| !fits_identifier(character, offset == 0))
}

fn constant(word: &str) -> Option<Constant> {
    match word {
        "None" => Some(Constant::None),
        "True" => Some(Constant::Bool(true)),
        "False" => Some(Constant::Bool(false)),
        _ => None,
    }
}

fn json_constant(word: &str) -> Option<Constant> {
    match word {
        "null" => Some(Constant::None),
        "true" => Some(Constant::Bool(true)),
        "false" => Some(Constant::Bool(false)),
        _ => None,
    }
}

fn keyword(word: &str) -> Option<Tok> {
    Some(match word {
        "and" => Tok::And,
        "as" => Tok::As,
        "assert" => Tok::Assert,
        "async" => Tok::Async,
        "await" => Tok::Await,
        "break" => Tok::Break,
        "class" => Tok::Class,
        "continue" => Tok::Continue,
        "def" => Tok::Def,
        "del" => Tok::Del,
        "elif" => Tok::Elif,
        "else" => Tok::Else,
        "except" => Tok::Except,
        "finally" => Tok::Finally,
        "for" => Tok::For,
        "from" => Tok::From,
        "global" => Tok::Global,
        "if" => Tok::If,
        "import" => Tok::Import,
        "in" => Tok::In,
        "is" => Tok::Is,
        "lambda" => Tok::Lambda,
        "nonlocal" => Tok::Nonlocal,
        "not" => Tok::Not,
        "or" => Tok::Or,
        "pass" => Tok::Pass,
        "raise" => Tok::Raise,
        "return" => Tok::Return,
        "try" => Tok::Try,
        "while" => Tok::While,
        "with" => Tok::With,
        "yield" => Tok::Yield,
        _ => return None,
    })
}

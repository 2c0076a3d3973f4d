//! The host's choice of which value is the answer.

use super::lexer::identifier;
use crate::error::Error;
use crate::lang::is_dunder;

/// `name` or `name()`.
pub(super) struct Entry {
    pub name: String,
    pub is_call: bool,
}

impl Entry {
    pub fn parse(text: &str) -> Result<Entry, Error> {
        let callee = text.strip_suffix("()");
        match identifier(callee.unwrap_or(text)) {
            Some(name) if !is_dunder(&name) => Ok(Entry { name, is_call: callee.is_some() }),
            _ => Err(Error::request(format!(
                "invalid entry {text:?}; give a variable such as \"result\", or a call such as \"solve()\""
            ))),
        }
    }
}

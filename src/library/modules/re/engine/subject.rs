//! The text that is searched.

use super::program::Anchor;
use crate::text::is_word;

/// The bytes of a str or of a bytes object, up to where the search must end.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub bytes: &'a [u8],
    /// Whether a character can take several bytes.
    pub is_utf8: bool,
}

impl Subject<'_> {
    /// The character that starts at `at`, and where it ends.
    #[inline]
    pub(super) fn character(self, at: usize) -> Option<(char, usize)> {
        let lead = *self.bytes.get(at)?;
        if lead < 0x80 || !self.is_utf8 {
            return Some((lead.into(), at + 1));
        }
        let size = lead.leading_ones() as usize;
        let rest = self.bytes.get(at + 1..at + size)?;
        let code = rest
            .iter()
            .fold(u32::from(lead) & 0x7f >> size, |code, &byte| code << 6 | u32::from(byte & 0x3f));
        Some((char::from_u32(code)?, at + size))
    }

    #[inline]
    pub(super) fn is_inside_character(self, at: usize) -> bool {
        self.is_utf8 && self.bytes.get(at).is_some_and(|byte| byte & 0xc0 == 0x80)
    }

    /// Where the character before `at` starts.
    #[inline]
    pub(super) fn before(self, at: usize) -> Option<usize> {
        (0..at).rev().find(|&start| !self.is_inside_character(start))
    }

    #[inline]
    fn is_word_at(self, at: usize, is_unicode: bool) -> bool {
        self.character(at).is_some_and(|(c, _)| {
            if c.is_ascii() { c.is_ascii_alphanumeric() || c == '_' } else { is_unicode && is_word(c) }
        })
    }

    #[inline]
    pub(super) fn is_at(self, anchor: Anchor, at: usize) -> bool {
        let (end, next) = (self.bytes.len(), self.bytes.get(at));
        match anchor {
            Anchor::Start => at == 0,
            Anchor::LineStart => at == 0 || self.bytes.get(at - 1) == Some(&b'\n'),
            Anchor::End => at == end,
            Anchor::LastLineEnd => at == end || at + 1 == end && next == Some(&b'\n'),
            Anchor::LineEnd => at == end || next == Some(&b'\n'),
            Anchor::Boundary { is_wanted, is_unicode } => {
                let follows_word = self.before(at).is_some_and(|start| self.is_word_at(start, is_unicode));
                // Until Python 3.14, `\B` does not match an empty subject.
                end > 0 && (follows_word != self.is_word_at(at, is_unicode)) == is_wanted
            }
        }
    }
}

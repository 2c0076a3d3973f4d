//! What CPython 3.13 knows about each character. `char`'s own methods follow a newer Unicode.

use super::tables::{self, BRANCH_BITS, BRANCHES, EXPANSIONS, LEAF_BITS, LEAVES, RECORDS, ROOTS, ZEROS};

/// The length of the longest name in Unicode.
const MAX_NAME_BYTES: usize = 88;

/// The order is that of the columns in the tables.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Case {
    Lower,
    Upper,
    Title,
    Folded,
}

/// A character in another case.
pub(super) enum Recased {
    One(char),
    Many(&'static str),
}

#[derive(Clone, Copy)]
pub(crate) struct Properties(&'static (u16, [u16; 4]));

impl Properties {
    /// Those of a byte outside ASCII.
    pub(super) const NONE: Properties = Properties(&(0, [0; 4]));

    #[inline]
    pub(super) fn of(c: char) -> Self {
        let code = c as usize;
        let low = |value: usize, bits: usize| value & ((1 << bits) - 1);
        let branch = usize::from(ROOTS[code >> (LEAF_BITS + BRANCH_BITS)]) << BRANCH_BITS;
        let leaf = usize::from(BRANCHES[branch | low(code >> LEAF_BITS, BRANCH_BITS)]) << LEAF_BITS;
        Properties(&RECORDS[usize::from(LEAVES[leaf | low(code, LEAF_BITS)])])
    }

    /// Whether any of the flags is set.
    #[inline]
    pub(super) fn has(self, flags: u16) -> bool {
        self.0.0 & flags != 0
    }

    #[inline]
    pub(super) fn is_cased(self) -> bool {
        self.has(tables::LOWER | tables::UPPER | tables::TITLE)
    }

    /// `c`, whose properties these are, in another case.
    #[inline]
    pub(super) fn recase(self, c: char, case: Case) -> Recased {
        if self.has(tables::EXPANDS)
            && let Ok(row) = EXPANSIONS.binary_search_by_key(&c, |row| row.0)
        {
            return Recased::Many(EXPANSIONS[row].1[case as usize]);
        }
        let within_plane = (c as u16).wrapping_add(self.0.1[case as usize]);
        Recased::One(char::from_u32((u32::from(c) & !0xffff) | u32::from(within_plane)).unwrap_or(c))
    }
}

/// The value of a decimal digit in any script.
pub(crate) fn decimal_value(c: char) -> Option<u32> {
    if c.is_ascii() {
        return c.to_digit(10);
    }
    let code = u32::from(c);
    let zero = ZEROS[..ZEROS.partition_point(|&zero| zero <= code)].last()?;
    Some(code - zero).filter(|&value| value < 10)
}

/// `c.isspace()`.
#[inline]
pub(crate) fn is_space(c: char) -> bool {
    Properties::of(c).has(tables::SPACE)
}

/// Whether a name can have this character, at its start or further on.
pub(crate) fn fits_identifier(c: char, is_first: bool) -> bool {
    Properties::of(c).has(if is_first { tables::IDENTIFIER_START } else { tables::IDENTIFIER_CONTINUE })
}

/// The character that `\N{name}` means. The table of names follows a newer Unicode.
pub(crate) fn named_character(name: &str) -> Option<char> {
    let is_plausible = name.len() <= MAX_NAME_BYTES
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b' ' || byte == b'-');
    is_plausible
        .then(|| unicode_names2::character(name))?
        .filter(|&c| Properties::of(c).has(tables::ASSIGNED))
}

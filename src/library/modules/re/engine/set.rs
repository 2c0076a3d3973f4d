//! Sets of characters: a table for ASCII, and ranges and classes for the rest.

use super::program::{Folding, Program};
use crate::buffer::weighs;
use crate::fault::Result;
use crate::meter::Meter;
use crate::text::{decimal_value, fold, is_space, is_word};

/// No character past this one has a case.
const LAST_CASED: u32 = 0x1e943;

#[derive(Clone, Copy, Default)]
pub(super) struct ByteSet([u64; 4]);

impl ByteSet {
    #[inline]
    pub fn has(&self, byte: u8) -> bool {
        self.0[usize::from(byte >> 6)] >> (byte & 63) & 1 != 0
    }

    pub fn insert(&mut self, byte: u8) {
        self.0[usize::from(byte >> 6)] |= 1 << (byte & 63);
    }

    pub fn extend(&mut self, other: ByteSet) {
        self.0 = std::array::from_fn(|word| self.0[word] | other.0[word]);
    }

    pub fn meets(&self, other: ByteSet) -> bool {
        self.0.iter().zip(other.0).any(|(ours, theirs)| ours & theirs != 0)
    }
}

/// The codes from the first to the second, inclusive.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Span(pub u32, pub u32);

impl Span {
    const fn ascii(self) -> u128 {
        let last = if self.1 < 127 { self.1 } else { 127 };
        if self.0 > 127 { 0 } else { u128::MAX << self.0 & u128::MAX >> (127 - last) }
    }
}

const DIGITS: u128 = Span(0x30, 0x39).ascii();
const CAPITALS: u128 = Span(0x41, 0x5a).ascii();
const WORD: u128 = DIGITS | CAPITALS | CAPITALS << 32 | 1 << b'_';
const SPACES: u128 = Span(9, 13).ascii() | 1 << b' ';
/// These are spaces to Unicode only.
const SEPARATORS: u128 = Span(0x1c, 0x1f).ascii();

/// Some of `\d`, `\s`, `\w` in the low three bits, and of `\D`, `\S`, `\W` in the next three.
#[derive(Clone, Copy, Default)]
pub(super) struct Classes(pub u8);

impl Classes {
    pub fn of(letter: char) -> Option<Classes> {
        "dswDSW".find(letter).map(|bit| Classes(1 << bit))
    }

    fn ascii(self, is_unicode: bool) -> u128 {
        let spaces = if is_unicode { SPACES | SEPARATORS } else { SPACES };
        let masks = [DIGITS, spaces, WORD, !DIGITS, !spaces, !WORD];
        (0..6).filter(|bit| self.0 >> bit & 1 != 0).fold(0, |all, bit| all | masks[bit])
    }

    fn has_wide(self, c: char, is_unicode: bool) -> bool {
        if !is_unicode || self.0 == 0 {
            return self.0 >> 3 != 0;
        }
        let is_digit = self.0 & 0b001_001 != 0 && decimal_value(c).is_some();
        let holds = u8::from(is_digit) | u8::from(is_space(c)) << 1 | u8::from(is_word(c)) << 2;
        self.0 & (holds | (holds ^ 0b111) << 3) != 0
    }
}

/// A set as it is written, but for its ranges.
#[derive(Clone, Copy)]
pub(super) struct Recipe {
    pub classes: Classes,
    pub is_negated: bool,
    pub is_unicode: bool,
    pub folding: Folding,
}

/// What a set leaves out, where that lets a run be measured in bulk.
#[derive(Clone, Copy)]
pub(super) enum Gap {
    Nothing,
    Byte(u8),
    More,
}

#[derive(Clone, Copy)]
pub(super) struct Set {
    /// The members below 128.
    pub ascii: ByteSet,
    pub gap: Gap,
    /// False if it surely has no other members.
    pub is_wide: bool,
    spans: [u32; 2],
    recipe: Recipe,
}

weighs!(ByteSet = 32, Span = 8, Set = 48);

impl Set {
    /// The bytes that a member can start with.
    pub fn first_bytes(&self) -> ByteSet {
        let high = if self.is_wide { u64::MAX } else { 0 };
        ByteSet([self.ascii.0[0], self.ascii.0[1], high, high])
    }

    /// The fuel for `has_wide`.
    pub fn wide_price(&self) -> u64 {
        let probes = u32::BITS - (self.spans[1] - self.spans[0]).leading_zeros();
        let folding = if self.recipe.folding == Folding::Unicode { 6 } else { 0 };
        2 + u64::from(probes + 2 * self.recipe.classes.0.count_ones()) + folding
    }

    /// Whether it has a character that is not ASCII.
    pub fn has_wide(&self, program: &Program, c: char) -> bool {
        let Recipe { classes, is_negated, is_unicode, folding } = self.recipe;
        let code = u32::from(if folding == Folding::Unicode { fold(c) } else { c });
        let spans = &program.spans[self.spans[0] as usize..self.spans[1] as usize];
        let nearest = spans.get(spans.partition_point(|span| span.1 < code));
        (nearest.is_some_and(|span| span.0 <= code) || classes.has_wide(c, is_unicode)) != is_negated
    }
}

impl Program {
    /// Makes a set of the spans from `first` on, and returns its index.
    pub(super) fn add_set(&mut self, meter: &Meter, first: usize, recipe: Recipe) -> Result<u32> {
        meter.charge(24)?;
        self.merge_spans(meter, first)?;
        if recipe.folding == Folding::Unicode {
            self.add_folded(meter, first)?;
            self.merge_spans(meter, first)?;
        }
        let spans = &self.spans[first..];
        let mut ascii =
            spans.iter().fold(recipe.classes.ascii(recipe.is_unicode), |all, span| all | span.ascii());
        if recipe.folding != Folding::Exact {
            ascii |= (ascii & CAPITALS) << 32 | ascii >> 32 & CAPITALS;
        }
        let lists_wide = recipe.classes.0 >> if recipe.is_unicode { 0 } else { 3 } != 0
            || spans.last().is_some_and(|span| span.1 > 127)
            || recipe.folding == Folding::Unicode && ascii & CAPITALS != 0;
        let gap = match ascii.count_ones() {
            0 if recipe.is_negated && !lists_wide => Gap::Nothing,
            1 if recipe.is_negated && !lists_wide => Gap::Byte(ascii.trailing_zeros() as u8),
            _ => Gap::More,
        };
        let ascii = if recipe.is_negated { !ascii } else { ascii };
        let set = Set {
            ascii: ByteSet([ascii as u64, (ascii >> 64) as u64, 0, 0]),
            gap,
            is_wide: lists_wide || recipe.is_negated,
            spans: [first as u32, self.spans.len() as u32],
            recipe,
        };
        self.sets.push(meter, set)?;
        Ok(self.sets.len() as u32 - 1)
    }

    /// Adds the folded form of each member, which is what a character is looked up by.
    fn add_folded(&mut self, meter: &Meter, first: usize) -> Result<()> {
        for index in first..self.spans.len() {
            let Span(low, high) = self.spans[index];
            meter.charge(4 * u64::from((high.min(LAST_CASED) + 1).saturating_sub(low)))?;
            for c in (low..=high.min(LAST_CASED)).filter_map(char::from_u32) {
                let folded = u32::from(fold(c));
                if !(low..=high).contains(&folded) {
                    self.spans.push(meter, Span(folded, folded))?;
                }
            }
        }
        Ok(())
    }

    fn merge_spans(&mut self, meter: &Meter, first: usize) -> Result<()> {
        let count = (self.spans.len() - first) as u64;
        meter.charge(count * u64::from(count.max(2).ilog2() + 1))?;
        self.spans[first..].sort_unstable();
        let mut end = first;
        for index in first..self.spans.len() {
            let span = self.spans[index];
            match self.spans[first..end].last_mut() {
                Some(last) if span.0 <= last.1 + 1 => last.1 = last.1.max(span.1),
                _ => {
                    self.spans[end] = span;
                    end += 1;
                }
            }
        }
        self.spans.truncate(end);
        Ok(())
    }
}

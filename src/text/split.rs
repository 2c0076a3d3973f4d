//! Where `split`, `splitlines` and `strip` cut, as byte ranges.

use std::ops::Range;

use super::{Chars, Direction, Matches, span};
use crate::buffer::Buffer;
use crate::fault::Result;
use crate::meter::Meter;

/// In the order in which they were found.
pub(crate) type Pieces = Buffer<Range<usize>>;

/// The pieces around at most `cuts` matches of a separator that is not empty.
pub(crate) fn split_at(
    meter: &Meter,
    text: &[u8],
    separator: &[u8],
    cuts: u64,
    from: Direction,
) -> Result<Pieces> {
    let (mut pieces, mut rest) = (Pieces::default(), 0..text.len());
    let mut matches = Matches::new(meter, text, separator, from)?;
    while (pieces.len() as u64) < cuts
        && let Some(at) = matches.next()?
    {
        let (before, after) = (rest.start..at, at + separator.len()..rest.end);
        let piece;
        (piece, rest) = if from == Direction::Forward { (before, after) } else { (after, before) };
        pieces.push(meter, piece)?;
    }
    pieces.push(meter, rest)?;
    Ok(pieces)
}

/// The first `cuts` words, then whatever is left.
pub(crate) fn split_words<T: Chars + ?Sized>(
    meter: &Meter,
    text: &T,
    cuts: u64,
    from: Direction,
) -> Result<Pieces> {
    if cuts == u64::MAX && from == Direction::Forward {
        return all_words(meter, text);
    }
    let (mut pieces, mut rest) = (Pieces::default(), 0..text.size());
    loop {
        take_run(meter, text, &mut rest, from, T::is_space)?;
        if rest.is_empty() {
            return Ok(pieces);
        }
        if pieces.len() as u64 == cuts {
            return pieces.push(meter, rest).map(|()| pieces);
        }
        pieces.push(meter, take_run(meter, text, &mut rest, from, |c| !T::is_space(c))?)?;
    }
}

/// The usual case reads all of the text, and so can pay at once.
fn all_words<T: Chars + ?Sized>(meter: &Meter, text: &T) -> Result<Pieces> {
    meter.charge(text.size() as u64)?;
    let (mut pieces, mut start, mut at) = (Pieces::default(), 0, 0);
    for c in text.characters() {
        let next = at + T::size_of(c);
        // No printable ASCII character is a space.
        if !c.is_ascii_graphic() && T::is_space(c) {
            if start < at {
                pieces.push(meter, start..at)?;
            }
            start = next;
        }
        at = next;
    }
    if start < at {
        pieces.push(meter, start..at)?;
    }
    Ok(pieces)
}

pub(crate) fn split_lines<T: Chars + ?Sized>(meter: &Meter, text: &T, keep_ends: bool) -> Result<Pieces> {
    let ends_line = |c| match c {
        '\n' | '\r' => true,
        '\x0b' | '\x0c' | '\x1c'..='\x1e' | '\u{85}' | '\u{2028}' | '\u{2029}' => T::IS_UNICODE,
        _ => false,
    };
    let (mut pieces, mut rest) = (Pieces::default(), 0..text.size());
    while !rest.is_empty() {
        let line = take_run(meter, text, &mut rest, Direction::Forward, |c| !ends_line(c))?;
        let after = &text[rest.start..];
        rest.start += match after.as_ref() {
            [b'\r', b'\n', ..] => 2,
            _ => after.characters().next().map_or(0, T::size_of),
        };
        pieces.push(meter, if keep_ends { line.start..rest.start } else { line })?;
    }
    Ok(pieces)
}

/// What is left once whitespace, or the characters of `set`, are taken off the given ends.
pub(crate) fn strip<T: Chars + ?Sized>(
    meter: &Meter,
    text: &T,
    set: Option<&T>,
    ends: &[Direction],
) -> Result<Range<usize>> {
    let set = set.map(|set| CharSet::new(meter, set)).transpose()?;
    let mut rest = 0..text.size();
    for &end in ends {
        take_run(meter, text, &mut rest, end, |c| {
            set.as_ref().map_or_else(|| T::is_space(c), |set| set.has(c))
        })?;
    }
    set.into_iter().for_each(|set| set.beyond.discard(meter));
    Ok(rest)
}

/// Cuts the characters that pass `test` off one end of `rest`, and returns their range.
#[inline]
fn take_run<T: Chars + ?Sized>(
    meter: &Meter,
    text: &T,
    rest: &mut Range<usize>,
    from: Direction,
    test: impl FnMut(char) -> bool,
) -> Result<Range<usize>> {
    let (Range { start, end }, characters) = (rest.clone(), text[rest.clone()].characters());
    if from == Direction::Forward {
        rest.start += span::<T>(meter, characters, test)?;
        Ok(start..rest.start)
    } else {
        rest.end -= span::<T>(meter, characters.rev(), test)?;
        Ok(rest.end..end)
    }
}

/// One bit for each character up to the greatest member, so a test takes constant time.
pub(crate) struct CharSet {
    latin1: [u32; 8],
    beyond: Buffer<u32>,
}

impl CharSet {
    pub fn new<T: Chars + ?Sized>(meter: &Meter, members: &T) -> Result<CharSet> {
        meter.charge(2 + members.size() as u64)?;
        let mut set = CharSet { latin1: [0; 8], beyond: Buffer::default() };
        if let Some(greatest @ '\u{100}'..) = members.characters().max() {
            set.beyond = Buffer::filled(meter, 0, u64::from(greatest) / 32 + 1)?;
        }
        for code in members.characters().map(|c| c as usize) {
            let words: &mut [u32] = if code < 256 { &mut set.latin1 } else { &mut set.beyond };
            words[code / 32] |= 1 << (code % 32);
        }
        Ok(set)
    }

    #[inline]
    pub fn has(&self, c: char) -> bool {
        let code = c as usize;
        self.latin1
            .get(code / 32)
            .or(self.beyond.get(code / 32))
            .is_some_and(|word| word >> (code % 32) & 1 == 1)
    }
}

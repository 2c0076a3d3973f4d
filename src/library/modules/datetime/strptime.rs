//! Matches a text against a `strptime` format. CPython makes a regular expression of it, so fields backtrack.

use smallvec::SmallVec;

use super::civil::{MONTHS, WEEKDAYS};
use crate::fault::{Fault, Result};
use crate::meter::Meter;
use crate::text::{decimal_value, is_space};

const PIECE_FUEL: u64 = 6;

/// A directive's letter, the text that it matched, and the number that this is or names.
#[derive(Clone, Copy)]
pub(crate) struct Found<'a> {
    pub letter: char,
    pub text: &'a str,
    pub value: i64,
}

#[derive(Clone, Copy)]
enum Piece {
    Literal(char),
    Blank,
    Field(char),
}

/// The rest of a format, and of the composite directive that it is in.
#[derive(Clone, Copy)]
struct Pieces<'a> {
    whole: &'a str,
    rest: &'a str,
    inner: &'a str,
}

impl Pieces<'_> {
    fn next(&mut self) -> Result<Option<Piece>> {
        let source = if self.inner.is_empty() { &mut self.rest } else { &mut self.inner };
        let mut chars = source.chars();
        let Some(first) = chars.next() else { return Ok(None) };
        *source = chars.as_str();
        if is_space(first) {
            *source = source.trim_start_matches(is_space);
            return Ok(Some(Piece::Blank));
        }
        if first != '%' {
            return Ok(Some(Piece::Literal(first)));
        }
        let name =
            source.trim_start_matches(['-', '_', '0', '#']).trim_start_matches(|c: char| c.is_ascii_digit());
        let mut chars = name.chars();
        let letter = chars.next().unwrap_or(' ');
        *source = chars.as_str();
        self.inner = match letter {
            'c' => "%a %b %d %H:%M:%S %Y",
            'r' => "%I:%M:%S %p",
            'R' => "%H:%M",
            'T' | 'X' => "%H:%M:%S",
            'x' => "%m/%d/%y",
            '%' => return Ok(Some(Piece::Literal('%'))),
            'e' => return Ok(Some(Piece::Field('d'))),
            'k' => return Ok(Some(Piece::Field('H'))),
            'l' => return Ok(Some(Piece::Field('I'))),
            'P' => return Ok(Some(Piece::Field('p'))),
            'a' | 'A' | 'b' | 'B' | 'p' | 'z' | 'Z' => return Ok(Some(Piece::Field(letter))),
            _ if number_form(letter).is_some() => return Ok(Some(Piece::Field(letter))),
            _ => return Err(bad_directive(name, self.whole)),
        };
        self.next()
    }
}

fn bad_directive(from_name: &str, format: &str) -> Fault {
    let length = if from_name.starts_with(['E', 'O']) { 2 } else { 1 };
    let name: String = from_name.chars().take(length).take_while(|&c| !is_space(c)).collect();
    match name.as_bytes() {
        [] => Fault::value_error(format!("stray % in format '{format}'")),
        [b'O', letter] if b"CdeHImMpSwy".contains(letter) => {
            Fault::unsupported(format!("%{name} in strptime is not supported"))
        }
        _ => Fault::value_error(format!(
            "'{}' is a bad directive in format '{format}'",
            name.replace('\'', "[")
        )),
    }
}

/// The fewest and the most digits of a number, and its least and greatest value.
fn number_form(letter: char) -> Option<([usize; 2], [i64; 2])> {
    Some(match letter {
        'd' => ([1, 2], [1, 31]),
        'f' => ([1, 6], [0, 999_999]),
        'G' | 'Y' => ([4, 4], [0, 9999]),
        'H' => ([1, 2], [0, 23]),
        'I' | 'm' => ([1, 2], [1, 12]),
        'j' => ([1, 3], [1, 366]),
        'M' => ([1, 2], [0, 59]),
        'S' => ([1, 2], [0, 61]),
        'u' => ([1, 1], [1, 7]),
        'U' | 'V' | 'W' => ([1, 2], [0, 53]),
        'w' => ([1, 1], [0, 6]),
        'y' => ([2, 2], [0, 99]),
        _ => return None,
    })
}

/// The lengths at which a field can end, each with its value. The last is the first to try.
type Readings = SmallVec<[(usize, i64); 8]>;

fn number_readings(letter: char, text: &str) -> Readings {
    let mut readings = Readings::new();
    let Some(([fewest, most], [least, greatest])) = number_form(letter) else { return readings };
    let is_padded = text.starts_with(' ') && matches!(letter, 'd' | 'H' | 'I');
    let (blanks, mut value) = (usize::from(is_padded), 0);
    for (digit, count) in text.bytes().skip(blanks).take_while(u8::is_ascii_digit).zip(1..=most - blanks) {
        value = value * 10 + i64::from(digit - b'0');
        if count >= fewest && (least..=greatest).contains(&value) && (letter, count, value) != ('V', 2, 0) {
            readings.push((blanks + count, value));
        }
    }
    readings
}

/// `Z`, or a sign, hours and minutes, and then perhaps seconds and their fraction.
fn offset_readings(text: &[u8]) -> Readings {
    let sixtieths = |at: usize| {
        let at = at + usize::from(text.get(at) == Some(&b':'));
        matches!(text.get(at..at + 2)?, [b'0'..=b'5', b'0'..=b'9']).then_some(at + 2)
    };
    let minutes = match text {
        [b'Z', ..] => return Readings::from_slice(&[(1, 0)]),
        [b'+' | b'-', b'0'..=b'9', b'0'..=b'9', ..] => sixtieths(3),
        _ => None,
    };
    let seconds = minutes.and_then(sixtieths);
    let fractions = seconds.filter(|&at| text.get(at) == Some(&b'.')).into_iter().flat_map(|point| {
        text[point + 1..]
            .iter()
            .take_while(|byte| byte.is_ascii_digit())
            .zip(point + 2..point + 8)
            .map(|it| it.1)
    });
    minutes.into_iter().chain(seconds).chain(fractions).map(|end| (end, 0)).collect()
}

fn name_readings(names: &[&str], most: usize, text: &[u8]) -> Readings {
    let names = names.iter().map(|name| &name.as_bytes()[..name.len().min(most)]).zip(0..);
    let begins = |name: &[u8]| text.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name));
    names.filter(|(name, _)| begins(name)).map(|(name, place)| (name.len(), place)).collect()
}

/// The same for characters that are alike when case is ignored.
fn folded(c: char) -> char {
    let lower = c.to_lowercase().next().unwrap_or(c);
    let mut upper = lower.to_uppercase();
    if upper.len() == 1 { upper.next().unwrap_or(lower) } else { lower }
}

struct Matcher<'a, 'm> {
    meter: &'m Meter,
    local_name: &'m str,
    found: Vec<Found<'a>>,
}

impl<'a> Matcher<'a, '_> {
    fn readings(&self, letter: char, text: &str) -> Readings {
        let bytes = text.as_bytes();
        let most = if letter.is_ascii_lowercase() { 3 } else { usize::MAX };
        match letter {
            'a' | 'A' => name_readings(&WEEKDAYS, most, bytes),
            'b' | 'B' => name_readings(&MONTHS, most, bytes),
            'p' => name_readings(&["am", "pm"], most, bytes),
            'z' => offset_readings(bytes),
            'Z' => name_readings(&["utc", "gmt", self.local_name], most, bytes),
            _ => number_readings(letter, text),
        }
    }

    /// What is left after the first way to match. It recurses once for each field, and no field is there twice.
    fn rest_after(&mut self, mut pieces: Pieces, mut text: &'a str) -> Result<Option<&'a str>> {
        loop {
            let before = (pieces.rest.len(), text.len());
            let Some(piece) = pieces.next()? else { return Ok(Some(text)) };
            let mut chars = text.chars();
            text = match (piece, chars.next()) {
                (Piece::Blank, Some(c)) if is_space(c) => text.trim_start_matches(is_space),
                (Piece::Literal(wanted), Some(c)) if c == wanted => chars.as_str(),
                (Piece::Literal(wanted), Some(c))
                    if folded(c) == folded(wanted) || (wanted, c) == ('\'', 'ʼ') =>
                {
                    self.meter.charge(4 * PIECE_FUEL)?;
                    chars.as_str()
                }
                _ => {
                    self.meter.charge(2 * PIECE_FUEL + (before.0 - pieces.rest.len()) as u64)?;
                    let Piece::Field(letter) = piece else { return Ok(None) };
                    return self.rest_after_field(letter, pieces, text);
                }
            };
            self.meter.charge(1 + (before.0 - pieces.rest.len() + before.1 - text.len()) as u64)?;
        }
    }

    fn rest_after_field(&mut self, letter: char, pieces: Pieces, text: &'a str) -> Result<Option<&'a str>> {
        for &(length, value) in self.readings(letter, text).iter().rev() {
            let (matched, rest) = text.split_at(length);
            self.found.push(Found { letter, text: matched, value });
            if let Some(rest) = self.rest_after(pieces, rest)? {
                return Ok(Some(rest));
            }
            self.found.pop();
        }
        Ok(None)
    }
}

/// The fields in the format's order and the text that is left over, or `None` if the text does not match.
pub(crate) fn match_format<'a>(
    meter: &Meter,
    text: &'a str,
    format: &str,
    local_name: &str,
) -> Result<Option<(Vec<Found<'a>>, &'a str)>> {
    meter.charge((text.len() + 3 * format.len()) as u64)?;
    // A message may quote both.
    meter.reserve_briefly((text.len() + format.len()) as u64)?;
    let pieces = Pieces { whole: format, rest: format, inner: "" };
    let (mut checked, mut seen, mut repeated) = (pieces, 0_u128, None);
    while let Some(piece) = checked.next()? {
        if let Piece::Field(letter) = piece {
            meter.charge(PIECE_FUEL)?;
            repeated = repeated.or((seen >> letter as u8 & 1 == 1).then_some(letter));
            seen |= 1 << letter as u8;
        }
    }
    if let Some(letter) = repeated {
        return Err(Fault::unsupported(format!("a strptime format with %{letter} twice is not supported")));
    }
    if !text.is_ascii() && text.chars().any(|c| !c.is_ascii() && decimal_value(c).is_some()) {
        return Err(Fault::unsupported("digits outside ASCII in strptime are not supported"));
    }
    let mut matcher = Matcher { meter, local_name, found: Vec::with_capacity(seen.count_ones() as usize) };
    Ok(matcher.rest_after(pieces, text)?.map(|rest| (matcher.found, rest)))
}

//! ISO 8601 text. The reader is as lenient as CPython's, which overlooks some stray characters.

use super::civil::{Date, TimeOfDay, total_microseconds};

/// How many of the hour, minute and second to write, and how many digits of the fraction.
#[derive(Clone, Copy)]
pub(crate) struct Precision(usize, u32);

impl Precision {
    pub fn named(timespec: &str, time: TimeOfDay) -> Option<Precision> {
        Some(match timespec {
            "auto" => Precision::needed(time),
            "hours" => Precision(1, 0),
            "minutes" => Precision(2, 0),
            "seconds" => Precision(3, 0),
            "milliseconds" => Precision(3, 3),
            "microseconds" => Precision(3, 6),
            _ => return None,
        })
    }

    pub fn needed(time: TimeOfDay) -> Precision {
        Precision(3, if time.microsecond == 0 { 0 } else { 6 })
    }
}

/// Appends the last `count` digits of `value`.
pub(crate) fn push_digits(out: &mut String, value: u32, count: u32) {
    out.extend((0..count).rev().map(|place| char::from(b'0' + (value / 10_u32.pow(place) % 10) as u8)));
}

pub(crate) fn push_date(out: &mut String, date: Date) {
    push_digits(out, date.year as u32, 4);
    for field in [date.month, date.day] {
        out.push('-');
        push_digits(out, field.into(), 2);
    }
}

pub(crate) fn push_time(
    out: &mut String,
    time: TimeOfDay,
    Precision(fields, digits): Precision,
    colon: &str,
) {
    push_digits(out, time.hour.into(), 2);
    for field in [time.minute, time.second].into_iter().take(fields - 1) {
        out.push_str(colon);
        push_digits(out, field.into(), 2);
    }
    if digits > 0 {
        out.push('.');
        push_digits(out, time.microsecond / 10_u32.pow(6 - digits), digits);
    }
}

/// Appends an offset from UTC, which is in microseconds and under a day.
pub(crate) fn push_offset(out: &mut String, offset: i64, colon: &str) {
    out.push(if offset < 0 { '-' } else { '+' });
    let time = TimeOfDay::from_microseconds(offset.abs());
    let is_in_minutes = time.second == 0 && time.microsecond == 0;
    push_time(out, time, if is_in_minutes { Precision(2, 0) } else { Precision::needed(time) }, colon);
}

/// A time whose fields are not yet checked, and its offset in microseconds.
pub(crate) type ParsedTime = ([i64; 4], Option<i64>);

/// A place in a text that goes on in zero bytes.
struct Reader<'a> {
    text: &'a [u8],
    at: usize,
}

impl Reader<'_> {
    fn peek(&self) -> u8 {
        self.text.get(self.at).copied().unwrap_or(0)
    }

    fn take(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == byte;
        self.at += usize::from(is_next);
        is_next
    }

    fn number(&mut self, digits: usize) -> Option<i64> {
        let field = self.text.get(self.at..self.at + digits)?;
        self.at += digits;
        field.iter().try_fold(0, |value, &byte| Some(value * 10 + i64::from(char::from(byte).to_digit(10)?)))
    }

    /// The year, month and day. A week date has a weekday if it goes on to `end`.
    fn date(&mut self, end: usize) -> Option<[i64; 3]> {
        let year = self.number(4)?;
        let has_hyphens = self.take(b'-');
        let is_week = self.take(b'W');
        let middle = self.number(2)?;
        let day = if is_week && self.at >= end {
            1
        } else if has_hyphens && !self.take(b'-') {
            return None;
        } else {
            self.number(if is_week { 1 } else { 2 })?
        };
        if !is_week {
            return Some([year, middle, day]);
        }
        let date = Date::from_iso_week(year, middle, day).ok()?;
        Some([date.year, date.month.into(), date.day.into()])
    }

    /// The fields before `end`, and whether the text ends with them.
    fn clock(&mut self, end: usize) -> Option<([i64; 4], bool)> {
        let mut fields = [0; 4];
        let has_colons = self.text.get(self.at + 2) == Some(&b':');
        for field in &mut fields[..3] {
            *field = self.number(2)?;
            if self.take(b'.') || self.take(b',') {
                break;
            }
            if self.at + 1 >= end {
                return Some((fields, self.peek() == 0));
            }
            if has_colons && !self.take(b':') {
                return None;
            }
        }
        let digits = end.checked_sub(self.at).filter(|&digits| digits > 0)?.min(6);
        fields[3] = self.number(digits)? * 10_i64.pow(6 - digits as u32);
        while self.peek().is_ascii_digit() {
            self.at += 1;
        }
        Some((fields, self.peek() == 0))
    }
}

pub(crate) fn parse_date(text: &str) -> Option<[i64; 3]> {
    matches!(text.len(), 7 | 8 | 10).then(|| Reader { text: text.as_bytes(), at: 0 }.date(text.len()))?
}

pub(crate) fn parse_time(text: &str) -> Option<ParsedTime> {
    let text = text.as_bytes();
    let zone = memchr::memchr3(b'Z', b'+', b'-', text);
    let (fields, is_last) = Reader { text, at: 0 }.clock(zone.unwrap_or(text.len()))?;
    let Some(zone) = zone else { return is_last.then_some((fields, None)) };
    let mut reader = Reader { text, at: zone + 1 };
    let (offset, is_last) =
        if text[zone] == b'Z' { ([0; 4], reader.peek() == 0) } else { reader.clock(text.len())? };
    let sign = if text[zone] == b'-' { -1 } else { 1 };
    is_last.then_some((fields, Some(sign * total_microseconds(offset))))
}

/// Where the date ends. Any character can follow it, a digit too, so a week date is a guess.
fn date_length(text: &[u8]) -> usize {
    match text.get(4..).unwrap_or_default() {
        [_, _, _] => 7,
        [b'-', b'W', _, _, b'-', _, next, ..] if next.is_ascii_digit() => 8,
        [b'-', b'W', _, _, b'-', ..] => 10,
        [b'-', b'W', ..] => 8,
        [b'-', ..] => 10,
        [b'W', _, _, rest @ ..] => match rest.iter().take_while(|byte| byte.is_ascii_digit()).count() {
            digits @ 0..2 => 7 + digits,
            digits => 8 - digits % 2,
        },
        _ => 8,
    }
}

pub(crate) fn parse_datetime(text: &str) -> Option<([i64; 3], ParsedTime)> {
    let length = date_length(text.as_bytes());
    let date = Reader { text: text.as_bytes(), at: 0 }.date(length)?;
    let mut rest = text.get(length..)?.chars();
    Some((date, if rest.next().is_some() { parse_time(rest.as_str())? } else { ([0; 4], None) }))
}

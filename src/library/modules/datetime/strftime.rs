//! `strftime` as glibc has it in the C locale, with its flags and widths.

use std::iter::repeat_n;

use super::civil::{DAY_SECONDS, Date, EPOCH, MONTHS, Moment, WEEKDAYS, iso_week};
use super::local::LocalZone;
use crate::buffer::Text;
use crate::fault::{Fault, Result};
use crate::meter::Meter;

/// Past this width, the answer depends on the size of CPython's buffer.
const MAX_WIDTH: usize = 999;
/// No directive but `%Z` writes more, before it is padded.
const MAX_FIELD: usize = 40;
const DIRECTIVE_FUEL: u64 = 8;

/// C's `struct tm`, counted as `struct_time` counts. For formatting, each field but the year is in its range.
#[derive(Clone, Copy)]
pub(crate) struct Fields<'a> {
    pub year: i64,
    pub month: i64,
    pub day: i64,
    pub hour: i64,
    pub minute: i64,
    pub second: i64,
    pub weekday: i64,
    pub day_of_year: i64,
    pub is_dst: i64,
    pub zone: &'a str,
    pub offset_seconds: i64,
}

impl Fields<'_> {
    pub fn of(Moment { date, time }: Moment, is_dst: i64) -> Self {
        let [hour, minute, second, _] = time.fields();
        let [year, month, day] = [date.year, date.month.into(), date.day.into()];
        Fields::from_items([
            year,
            month,
            day,
            hour,
            minute,
            second,
            date.weekday(),
            date.day_of_year(),
            is_dst,
        ])
    }

    pub fn from_items(
        [year, month, day, hour, minute, second, weekday, day_of_year, is_dst]: [i64; 9],
    ) -> Self {
        Fields {
            year,
            month,
            day,
            hour,
            minute,
            second,
            weekday,
            day_of_year,
            is_dst,
            zone: "",
            offset_seconds: 0,
        }
    }

    pub fn items(&self) -> [i64; 9] {
        let Fields { year, month, day, hour, minute, second, weekday, day_of_year, is_dst, .. } = *self;
        [year, month, day, hour, minute, second, weekday, day_of_year, is_dst]
    }

    /// C's `mktime`, which carries fields that are out of range, and takes summer time to be an hour ahead.
    pub fn timestamp(&self, zone: LocalZone) -> i64 {
        let months = self.year * 12 + self.month - 1;
        let first = Date { year: months.div_euclid(12), month: months.rem_euclid(12) as u8 + 1, day: 1 };
        let hours = self.hour - i64::from(self.is_dst > 0);
        let seconds = (hours * 60 + self.minute) * 60 + self.second - zone.offset_seconds;
        (first.ordinal() - EPOCH + self.day - 1) * DAY_SECONDS + seconds
    }
}

/// What a directive stands for.
enum Field<'a> {
    /// With its usual number of digits and padding.
    Number(i64, usize, char),
    Word(&'a str),
    /// Other directives.
    Template(&'static str),
}

fn field<'a>(letter: u8, at: &Fields) -> Option<Field<'a>> {
    use Field::{Number, Template, Word};
    let (weekday, month) = (WEEKDAYS[at.weekday as usize], MONTHS[at.month as usize - 1]);
    let iso = || iso_week(at.year, at.day_of_year, at.weekday);
    let (from_sunday, of_twelve) = ((at.weekday + 1) % 7, (at.hour + 11) % 12 + 1);
    Some(match letter {
        b'a' => Word(&weekday[..3]),
        b'A' => Word(weekday),
        b'b' | b'h' => Word(&month[..3]),
        b'B' => Word(month),
        b'c' => Template("%a %b %e %T %Y"),
        b'C' => Number(at.year.div_euclid(100), 1, '0'),
        b'd' => Number(at.day, 2, '0'),
        b'D' | b'x' => Template("%m/%d/%y"),
        b'e' => Number(at.day, 2, ' '),
        b'F' => Template("%Y-%m-%d"),
        b'g' => Number(iso().0.rem_euclid(100), 2, '0'),
        b'G' => Number(iso().0, 1, '0'),
        b'H' => Number(at.hour, 2, '0'),
        b'I' => Number(of_twelve, 2, '0'),
        b'j' => Number(at.day_of_year, 3, '0'),
        b'k' => Number(at.hour, 2, ' '),
        b'l' => Number(of_twelve, 2, ' '),
        b'm' => Number(at.month, 2, '0'),
        b'M' => Number(at.minute, 2, '0'),
        b'n' => Word("\n"),
        b'p' | b'P' => Word(if at.hour < 12 { "AM" } else { "PM" }),
        b'r' => Template("%I:%M:%S %p"),
        b'R' => Template("%H:%M"),
        b'S' => Number(at.second, 2, '0'),
        b't' => Word("\t"),
        b'T' | b'X' => Template("%H:%M:%S"),
        b'u' => Number(at.weekday + 1, 1, '0'),
        b'U' => Number((at.day_of_year + 6 - from_sunday) / 7, 2, '0'),
        b'V' => Number(iso().1, 2, '0'),
        b'w' => Number(from_sunday, 1, '0'),
        b'W' => Number((at.day_of_year + 6 - at.weekday) / 7, 2, '0'),
        b'y' => Number(at.year.rem_euclid(100), 2, '0'),
        b'Y' => Number(at.year, 1, '0'),
        b'%' => Word("%"),
        _ => return None,
    })
}

/// From `%` to the letter.
#[derive(Default)]
struct Directive {
    /// The last of the flags `-`, `_` and `0`.
    padding: Option<u8>,
    is_upper: bool,
    swaps_case: bool,
    width: usize,
    modifier: Option<u8>,
    /// None at the end of the format, and before a character that CPython keeps from C.
    letter: Option<u8>,
    length: usize,
}

impl Directive {
    fn parse(format: &[u8]) -> Directive {
        let mut it = Directive { length: 1, ..Directive::default() };
        for &byte in format[1..].iter().take_while(|&&byte| byte.is_ascii() && byte != 0) {
            it.length += 1;
            match (byte, it.width, it.modifier) {
                (b'-' | b'_' | b'0', 0, None) => it.padding = Some(byte),
                (b'^', 0, None) => it.is_upper = true,
                (b'#', 0, None) => it.swaps_case = true,
                (b'0'..=b'9', _, None) => {
                    it.width = (it.width * 10 + usize::from(byte - b'0')).min(MAX_WIDTH + 1)
                }
                (b'E' | b'O', _, None) => it.modifier = Some(byte),
                _ => return Directive { letter: Some(byte), ..it },
            }
        }
        it
    }

    /// The letter, unless it does not go with the modifier.
    fn valid_letter(&self) -> Option<u8> {
        self.letter.filter(|letter| match self.modifier {
            Some(b'E') => b"cCnpPrRstTuxXyYzZ%".contains(letter),
            Some(_) => !b"aAcDFxXY".contains(letter),
            None => true,
        })
    }

    fn push_number(&self, out: &mut String, value: i64, digits: usize, usual: char) {
        let (width, fill) = match self.padding {
            Some(b'-') => (self.width, ' '),
            Some(flag) => (self.width.max(digits), if flag == b'0' { '0' } else { ' ' }),
            None => (self.width.max(digits), usual),
        };
        let (sign, magnitude) = (if value < 0 { "-" } else { "" }, value.unsigned_abs());
        let count = magnitude.checked_ilog10().unwrap_or(0) + 1;
        out.push_str(if fill == '0' { sign } else { "" });
        out.extend(repeat_n(fill, width.saturating_sub(count as usize + sign.len())));
        out.push_str(if fill == '0' { "" } else { sign });
        let digit = |place| char::from(b'0' + (magnitude / 10_u64.pow(place) % 10) as u8);
        out.extend((0..count).rev().map(digit));
    }

    fn push_word(&self, out: &mut String, word: &str) {
        let fill = if self.padding == Some(b'0') { '0' } else { ' ' };
        out.extend(repeat_n(fill, self.width.saturating_sub(word.len())));
        let start = out.len();
        out.push_str(word);
        match (self.letter, self.swaps_case, self.valid_letter().is_some()) {
            (Some(b'P'), ..) | (Some(b'p' | b'Z'), true, _) => out[start..].make_ascii_lowercase(),
            (Some(b'b' | b'h'), true, _) | (Some(b'a' | b'A' | b'B'), true, true) => {
                out[start..].make_ascii_uppercase();
            }
            _ if self.is_upper => out[start..].make_ascii_uppercase(),
            _ => {}
        }
    }

    fn push_field(&self, out: &mut String, field: Field, at: &Fields) {
        match field {
            Field::Number(value, digits, usual) => self.push_number(out, value, digits, usual),
            Field::Word(word) => self.push_word(out, word),
            Field::Template(template) => self.push_word(out, &expand(template, at)),
        }
    }
}

/// Fills one of our own templates, whose directives are bare.
pub(crate) fn expand(template: &str, at: &Fields) -> String {
    let mut out = String::with_capacity(MAX_FIELD);
    for piece in template.split('%').skip(1) {
        if let Some(field) = field(piece.as_bytes()[0], at) {
            Directive::default().push_field(&mut out, field, at);
        }
        out.push_str(&piece[1..]);
    }
    out
}

/// Only `%s`, and `%Z` for a time that names no zone, need the local one.
pub(crate) fn strftime(
    meter: &Meter,
    mut format: &str,
    at: &Fields,
    local: Option<LocalZone>,
) -> Result<Text> {
    meter.charge(format.len() as u64 / 2)?;
    let mut out = Text::with_capacity(meter, (format.len() + MAX_FIELD) as u64)?;
    while let Some(percent) = format.bytes().position(|byte| byte == b'%') {
        out.push_str(meter, &format[..percent])?;
        let directive = Directive::parse(&format.as_bytes()[percent..]);
        let (spelling, rest) = format[percent..].split_at(directive.length);
        format = rest;
        if directive.width > MAX_WIDTH {
            return Err(Fault::unsupported("a width of over 999 in strftime is not supported"));
        }
        let made;
        let field = match directive.valid_letter() {
            Some(b'z') if at.is_dst < 0 => continue,
            Some(b'z') => {
                let sign = if at.offset_seconds < 0 { "-" } else { "+" };
                out.append(meter, directive.width as u64 + 1, |out| directive.push_word(out, sign))?;
                let minutes = (at.offset_seconds / 60).abs();
                Field::Number(minutes / 60 * 100 + minutes % 60, 4, '0')
            }
            Some(b'Z') if at.zone.is_empty() && at.is_dst >= 0 => {
                made = LocalZone::required(local)?.name();
                Field::Word(&made)
            }
            Some(b'Z') => Field::Word(at.zone),
            Some(b's') => {
                made = at.timestamp(LocalZone::required(local)?).to_string();
                Field::Word(&made)
            }
            letter => letter.and_then(|letter| field(letter, at)).unwrap_or(Field::Word(spelling)),
        };
        let (size, parts) = match field {
            Field::Number(value, ..) => (if value.abs() < 10_000 { 5 } else { MAX_FIELD }, 1),
            Field::Word(word) => (word.len(), 1),
            Field::Template(_) => (MAX_FIELD, 8),
        };
        meter.charge(parts * DIRECTIVE_FUEL + directive.width as u64 / 4)?;
        out.append(meter, (size + directive.width) as u64, |out| directive.push_field(out, field, at))?;
    }
    out.push_str(meter, format)?;
    Ok(out)
}

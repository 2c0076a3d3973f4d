//! One exact text for each value that JSON and JavaScript have no type for.

use std::fmt::Write;
use std::str::FromStr;

use num_bigint::BigInt;

use super::times::{DAY, SECOND};
use super::{Date, Time, TimeDelta, ValueBuilder, View};
use crate::num::parse::{split_digits, split_sign};

/// Each tag, and what is wrong with a text that does not fit it.
const TAGS: [(&str, &str); 6] = [
    ("decimal", "a decimal that is not written like 1.10, -1E+3 or NaN"),
    ("fraction", "a fraction that is not written like -1/3"),
    ("date", "a date that is not written like 2027-03-01"),
    ("time", "a time that is not written like 09:30:00 or 09:30:00.25+01:00"),
    ("datetime", "a datetime that is not written like 2027-03-01T09:30:00 or 2027-03-01T09:30:00+01:00"),
    ("timedelta", "a timedelta that is not written like P1DT2H3M4.5S or -PT1S"),
];
const FOLD: &str = "[fold=1]";
const NAME: &str = "[name=";

/// The tag that a JSON key such as `$date` names.
pub(crate) fn tag_of_key(key: &str) -> Option<&'static str> {
    let name = key.strip_prefix('$')?;
    TAGS.iter().map(|&(tag, _)| tag).find(|&tag| tag == name)
}

impl View<'_> {
    /// For a `Decimal`, a `Fraction`, a date, a time or a duration: a tag, and a text that loses nothing.
    ///
    /// | Tag | Text |
    /// |---|---|
    /// | `decimal` | `1.10` |
    /// | `fraction` | `1/3` |
    /// | `date` | `2027-03-01` |
    /// | `time` | `09:30:00.250000+01:00` |
    /// | `datetime` | `2027-03-01T09:30:00+01:00` |
    /// | `timedelta` | `P1DT2.5S`, `-PT1S` |
    ///
    /// A time or a datetime goes on with `[fold=1]` if it has that, and then with `[name=CET]` if its zone has a name.
    pub fn tagged(&self) -> Option<(&'static str, String)> {
        Some(match *self {
            View::Decimal(text) => ("decimal", text.to_owned()),
            View::Fraction(top, bottom) => ("fraction", format!("{top}/{bottom}")),
            View::Date(date) => ("date", date.to_string()),
            View::Time(time) => ("time", time_text(time)),
            View::DateTime(date, time) => ("datetime", format!("{date}T{}", time_text(time))),
            View::TimeDelta(delta) => ("timedelta", duration_text(delta)),
            _ => return None,
        })
    }
}

impl ValueBuilder {
    /// Adds the value that [`View::tagged`] gives this tag and text.
    ///
    /// ```
    /// let mut due = noexec::ValueBuilder::new();
    /// due.push_tagged("date", "2027-03-01");
    /// assert_eq!(due.finish()?.repr(), "datetime.date(2027, 3, 1)");
    /// # Ok::<(), noexec::Error>(())
    /// ```
    pub fn push_tagged(&mut self, tag: &str, text: &str) -> &mut Self {
        let terms;
        let view = match tag {
            "decimal" => Some(View::Decimal(text)),
            "fraction" => {
                terms = read_fraction(text);
                terms.as_ref().map(|[top, bottom]| View::Fraction(top, bottom))
            }
            "date" => read_date(text).map(View::Date),
            "time" => read_time(text).map(View::Time),
            "datetime" => text.split_at_checked(10).and_then(|(date, rest)| {
                Some(View::DateTime(read_date(date)?, read_time(rest.strip_prefix(['T', ' '])?)?))
            }),
            "timedelta" => read_duration(text).map(View::TimeDelta),
            _ => None,
        };
        match view {
            Some(view) => self.push(view),
            None => self.refuse(TAGS.iter().find(|row| row.0 == tag).map_or("an unknown tag", |row| row.1)),
        }
    }
}

fn time_text(time: Time) -> String {
    let name = time.zone_name.map(|name| format!("{NAME}{name}]")).unwrap_or_default();
    format!("{time}{}{name}", if time.fold { FOLD } else { "" })
}

fn duration_text(delta: TimeDelta) -> String {
    let [days, seconds, microseconds] = delta.fields();
    let rest = seconds * SECOND + microseconds;
    let (mut text, days, rest) = match (days, rest) {
        (0.., _) => ("P".to_owned(), days, rest),
        (_, 0) => ("-P".to_owned(), -days, 0),
        _ => ("-P".to_owned(), -days - 1, DAY - rest),
    };
    // Writing to a `String` cannot fail.
    if days != 0 {
        let _ = write!(text, "{days}D");
    }
    if rest != 0 || days == 0 {
        let fraction = format!(".{:06}", rest % SECOND);
        let _ = write!(text, "T{}{}S", rest / SECOND, fraction.trim_end_matches('0').trim_end_matches('.'));
    }
    text
}

/// Digits alone, with no sign or underscore.
fn natural<T: FromStr>(text: &str) -> Option<T> {
    split_digits(text, 10).1.is_empty().then(|| text.parse().ok())?
}

fn two_digits(text: &str) -> Option<u8> {
    natural(text).filter(|_| text.len() == 2)
}

fn read_fraction(text: &str) -> Option<[BigInt; 2]> {
    let (is_negative, unsigned) = split_sign(text);
    let (top, bottom) = unsigned.split_once('/').unwrap_or((unsigned, "1"));
    let top: BigInt = natural(top)?;
    Some([if is_negative { -top } else { top }, natural(bottom)?])
}

fn read_date(text: &str) -> Option<Date> {
    let (year, rest) = text.split_once('-').filter(|(year, _)| year.len() == 4)?;
    let (month, day) = rest.split_once('-')?;
    Some(Date { year: natural(year)?, month: two_digits(month)?, day: two_digits(day)? })
}

/// What stands before a point, and the microseconds after it. Finer digits must be zeros.
fn split_microseconds(text: &str) -> Option<(&str, u32)> {
    let Some((whole, fraction)) = text.split_once('.') else { return Some((text, 0)) };
    let (kept, finer) = fraction.split_at_checked(fraction.len().min(6))?;
    let microseconds = natural::<u32>(kept)? * 10_u32.pow(6 - kept.len() as u32);
    finer.bytes().all(|digit| digit == b'0').then_some((whole, microseconds))
}

/// `HH:MM`, `HH:MM:SS` or `HH:MM:SS.ffffff`.
fn read_clock(text: &str) -> Option<Time<'static>> {
    let (hour, rest) = text.split_once(':')?;
    let (minute, seconds) = rest.split_once(':').unwrap_or((rest, "00"));
    let (second, microsecond) = split_microseconds(seconds)?;
    let [hour, minute, second] = [two_digits(hour)?, two_digits(minute)?, two_digits(second)?];
    Some(Time { hour, minute, second, microsecond, ..Time::default() })
}

fn read_time(text: &str) -> Option<Time<'_>> {
    let (text, zone_name) = match text.split_once(NAME) {
        Some((before, name)) => (before, Some(name.strip_suffix(']')?)),
        None => (text, None),
    };
    let (text, fold) = text.strip_suffix(FOLD).map_or((text, false), |before| (before, true));
    let (clock, zone) = text.split_at(text.find(['+', '-', 'Z']).unwrap_or(text.len()));
    let offset = match zone {
        "" => None,
        "Z" => Some(0),
        _ => {
            let (is_west, size) = split_sign(zone);
            let size = read_clock(size).filter(|size| size.is_valid())?.microseconds();
            Some(if is_west { -size } else { size })
        }
    };
    Some(Time { fold, offset, zone_name, ..read_clock(clock)? })
}

/// An ISO 8601 duration. Months and years have no fixed length, and are not read.
fn read_duration(text: &str) -> Option<TimeDelta> {
    let (is_negative, unsigned) = split_sign(text);
    let parts = unsigned.strip_prefix('P').filter(|parts| !parts.is_empty() && !parts.ends_with('T'))?;
    let (long, short) = parts.split_once('T').unwrap_or((parts, ""));
    let size = add_units(long, &[('W', 7 * 86_400), ('D', 86_400)])?
        + add_units(short, &[('H', 3600), ('M', 60), ('S', 1)])?;
    let total = if is_negative { -size } else { size };
    let days = total.div_euclid(DAY.into()).try_into().ok()?;
    Some(TimeDelta { days, ..TimeDelta::of(total.rem_euclid(DAY.into()) as i64) })
}

/// The microseconds in some amounts, each followed by the letter of its unit of seconds.
fn add_units(mut text: &str, units: &[(char, i128)]) -> Option<i128> {
    let mut total = 0;
    for &(letter, seconds) in units {
        if let Some((amount, rest)) = text.split_once(letter) {
            let (whole, millionths) = split_microseconds(amount)?;
            total +=
                (i128::from(natural::<u64>(whole)?) * i128::from(SECOND) + i128::from(millionths)) * seconds;
            text = rest;
        }
    }
    text.is_empty().then_some(total)
}

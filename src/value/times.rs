//! Dates, times and durations as hosts hold them, with the texts that Python gives them.

use std::fmt::{self, Write};

use crate::text;

pub(super) const SECOND: i64 = 1_000_000;
pub(super) const DAY: i64 = 86_400 * SECOND;
const MAX_DAYS: u32 = 999_999_999;

/// A `datetime.date`, or the date of a `datetime.datetime`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Date {
    /// From 1 to 9999.
    pub year: u16,
    /// From 1.
    pub month: u8,
    /// From 1.
    pub day: u8,
}

/// A `datetime.time`, or the time of a `datetime.datetime`. The default is a naive midnight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Time<'a> {
    /// Up to 23.
    pub hour: u8,
    /// Up to 59.
    pub minute: u8,
    /// Up to 59.
    pub second: u8,
    /// Up to 999,999.
    pub microsecond: u32,
    /// Whether it is the second of two moments at which a clock that was put back shows this time.
    pub fold: bool,
    /// The offset of its `datetime.timezone`, in microseconds east of UTC and under a day. A naive time has none.
    pub offset: Option<i64>,
    /// The name that its `datetime.timezone` was given, if any.
    pub zone_name: Option<&'a str>,
}

/// A `datetime.timedelta`. As in Python, only the days have a sign.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TimeDelta {
    /// At most 999,999,999 either way.
    pub days: i32,
    /// Up to 86,399.
    pub seconds: u32,
    /// Up to 999,999.
    pub microseconds: u32,
}

impl Date {
    fn month_lengths(self) -> [u8; 12] {
        let divides = |years| self.year.is_multiple_of(years);
        let is_leap = divides(4) && (!divides(100) || divides(400));
        [31, 28 + u8::from(is_leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
    }

    pub(super) fn is_valid(self) -> bool {
        let length = self.month_lengths().get(usize::from(self.month.wrapping_sub(1))).copied();
        (1..=9999).contains(&self.year) && (1..=length.unwrap_or(0)).contains(&self.day)
    }

    /// `toordinal()`, of a valid date.
    pub(super) fn ordinal(self) -> i64 {
        let years = i64::from(self.year) - 1;
        let months = self.month_lengths().into_iter().take(usize::from(self.month) - 1);
        let in_year = months.map(i64::from).sum::<i64>() + i64::from(self.day);
        365 * years + years / 4 - years / 100 + years / 400 + in_year
    }

    pub(super) fn write_repr(self, out: &mut String) -> fmt::Result {
        write!(out, "datetime.date({}, {}, {})", self.year, self.month, self.day)
    }
}

/// `isoformat()`.
impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04}-{:02}-{:02}", self.year, self.month, self.day)
    }
}

impl Time<'_> {
    pub(super) fn is_valid(self) -> bool {
        let has_zone = |offset: i64| offset.unsigned_abs() < DAY as u64;
        self.hour < 24
            && self.minute < 60
            && self.second < 60
            && i64::from(self.microsecond) < SECOND
            && self.offset.map_or(self.zone_name.is_none(), has_zone)
    }

    /// Since midnight.
    pub(super) fn microseconds(self) -> i64 {
        let seconds = (i64::from(self.hour) * 60 + i64::from(self.minute)) * 60 + i64::from(self.second);
        seconds * SECOND + i64::from(self.microsecond)
    }

    /// That of a `time`, or with a date, of a `datetime`. They give the fold and the zone in opposite orders.
    pub(super) fn write_repr(self, out: &mut String, date: Option<Date>) -> fmt::Result {
        match date {
            Some(Date { year, month, day }) => write!(out, "datetime.datetime({year}, {month}, {day}, ")?,
            None => out.push_str("datetime.time("),
        }
        write!(out, "{}, {}", self.hour, self.minute)?;
        match (self.second, self.microsecond) {
            (0, 0) => {}
            (second, 0) => write!(out, ", {second}")?,
            (second, microsecond) => write!(out, ", {second}, {microsecond}")?,
        }
        let fold = |is_here: bool| if self.fold && is_here { ", fold=1" } else { "" };
        out.push_str(fold(date.is_some()));
        match (self.offset, self.zone_name) {
            (None, _) => {}
            (Some(0), None) => out.push_str(", tzinfo=datetime.timezone.utc"),
            (Some(offset), name) => {
                out.push_str(", tzinfo=datetime.timezone(");
                TimeDelta::of(offset).write_repr(out)?;
                if let Some(name) = name {
                    out.push_str(", ");
                    text::push_str_repr(out, name);
                }
                out.push(')');
            }
        }
        write!(out, "{})", fold(date.is_none()))
    }
}

/// `isoformat()`.
impl fmt::Display for Time<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:02}:{:02}", self.hour, self.minute)?;
        write_seconds(f, self.second.into(), self.microsecond.into())?;
        let Some(offset) = self.offset else { return Ok(()) };
        let (sign, size) = (if offset < 0 { '-' } else { '+' }, offset.unsigned_abs());
        let (seconds, microseconds) = (size / SECOND as u64, size % SECOND as u64);
        write!(f, "{sign}{:02}:{:02}", seconds / 3600, seconds / 60 % 60)?;
        if (seconds % 60, microseconds) == (0, 0) {
            Ok(())
        } else {
            write_seconds(f, seconds % 60, microseconds)
        }
    }
}

fn write_seconds(f: &mut fmt::Formatter<'_>, seconds: u64, microseconds: u64) -> fmt::Result {
    write!(f, ":{seconds:02}")?;
    if microseconds == 0 { Ok(()) } else { write!(f, ".{microseconds:06}") }
}

impl TimeDelta {
    /// Any 64-bit count is in range.
    pub(super) fn of(microseconds: i64) -> TimeDelta {
        let rest = microseconds.rem_euclid(DAY);
        TimeDelta {
            days: microseconds.div_euclid(DAY) as i32,
            seconds: (rest / SECOND) as u32,
            microseconds: (rest % SECOND) as u32,
        }
    }

    pub(super) fn is_valid(self) -> bool {
        self.days.unsigned_abs() <= MAX_DAYS && self.seconds < 86_400 && i64::from(self.microseconds) < SECOND
    }

    pub(crate) fn fields(self) -> [i64; 3] {
        [self.days.into(), self.seconds.into(), self.microseconds.into()]
    }

    pub(super) fn write_repr(self, out: &mut String) -> fmt::Result {
        out.push_str("datetime.timedelta(");
        let mut separator = "";
        for (name, count) in ["days", "seconds", "microseconds"].into_iter().zip(self.fields()) {
            if count != 0 {
                write!(out, "{}{name}={count}", std::mem::replace(&mut separator, ", "))?;
            }
        }
        out.write_str(if separator.is_empty() { "0)" } else { ")" })
    }
}

/// `str()`.
impl fmt::Display for TimeDelta {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.days {
            0 => {}
            days @ (1 | -1) => write!(f, "{days} day, ")?,
            days => write!(f, "{days} days, ")?,
        }
        write!(f, "{}:{:02}", self.seconds / 3600, self.seconds / 60 % 60)?;
        write_seconds(f, (self.seconds % 60).into(), self.microseconds.into())
    }
}

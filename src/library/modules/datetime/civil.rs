//! The proleptic Gregorian calendar, and the time of day.

use crate::fault::{Fault, Result};

pub(crate) const MAX_YEAR: i64 = 9999;
pub(crate) const SECOND: i64 = 1_000_000;
pub(crate) const DAY_SECONDS: i64 = 86_400;
pub(crate) const DAY: i64 = DAY_SECONDS * SECOND;
/// The ordinal of 1970-01-01.
pub(crate) const EPOCH: i64 = 719_163;
const MAX_ORDINAL: i64 = 3_652_059;
/// The calendar repeats after 400 years.
const ERA_DAYS: i64 = 146_097;
/// From 0000-03-01 to ordinal 0. Years that start in March end with their leap day.
const MARCH_TO_ORDINAL: i64 = 305;

/// From Monday. The first three letters of a name are its short form.
pub(crate) const WEEKDAYS: [&str; 7] =
    ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
pub(crate) const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

fn is_leap(year: i64) -> bool {
    year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)
}

pub(crate) fn days_in_year(year: i64) -> i64 {
    365 + i64::from(is_leap(year))
}

fn days_in_month(year: i64, month: i64) -> i64 {
    match month {
        2 => 28 + i64::from(is_leap(year)),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

/// The ISO year and week of a day, which are those of the Thursday in its week.
pub(crate) fn iso_week(year: i64, day_of_year: i64, weekday: i64) -> (i64, i64) {
    let (year, thursday) = match day_of_year - 1 - weekday + 3 {
        day if day < 0 => (year - 1, day + days_in_year(year - 1)),
        day if day >= days_in_year(year) => (year + 1, day - days_in_year(year)),
        day => (year, day),
    };
    (year, thursday / 7 + 1)
}

/// A day of any year. Those in `date` objects have passed [`Date::in_range`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Date {
    pub year: i64,
    pub month: u8,
    pub day: u8,
}

impl Date {
    pub const MIN: Date = Date::new_year(1);
    pub const MAX: Date = Date { year: MAX_YEAR, month: 12, day: 31 };

    pub const fn new_year(year: i64) -> Date {
        Date { year, month: 1, day: 1 }
    }

    pub fn new(year: i64, month: i64, day: i64) -> Result<Date> {
        Date::new_year(year).in_range()?;
        if !(1..=12).contains(&month) {
            return Err(Fault::value_error("month must be in 1..12"));
        }
        if !(1..=days_in_month(year, month)).contains(&day) {
            return Err(Fault::value_error("day is out of range for month"));
        }
        Ok(Date { year, month: month as u8, day: day as u8 })
    }

    pub fn in_range(self) -> Result<Date> {
        if (1..=MAX_YEAR).contains(&self.year) {
            Ok(self)
        } else {
            Err(Fault::value_error(format!("year {} is out of range", self.year)))
        }
    }

    pub fn from_ordinal(ordinal: i64) -> Date {
        let days = ordinal + MARCH_TO_ORDINAL;
        let (era, day) = (days.div_euclid(ERA_DAYS), days.rem_euclid(ERA_DAYS));
        let year = (day - day / 1460 + day / 36_524 - day / (ERA_DAYS - 1)) / 365;
        let day = day - (365 * year + year / 4 - year / 100);
        // From March on, each five months have 153 days.
        let month = (5 * day + 2) / 153;
        Date {
            year: era * 400 + year + i64::from(month >= 10),
            month: ((month + 2) % 12 + 1) as u8,
            day: (day - (153 * month + 2) / 5 + 1) as u8,
        }
    }

    pub fn ordinal(self) -> i64 {
        let year = self.year - i64::from(self.month <= 2);
        let (era, year) = (year.div_euclid(400), year.rem_euclid(400));
        let month = (i64::from(self.month) + 9) % 12;
        let day = (153 * month + 2) / 5 + i64::from(self.day) - 1;
        era * ERA_DAYS + 365 * year + year / 4 - year / 100 + day - MARCH_TO_ORDINAL
    }

    /// The day may be in the year after the last.
    pub fn from_iso_week(year: i64, week: i64, weekday: i64) -> Result<Date> {
        if !(1..=MAX_YEAR).contains(&year) {
            return Err(Fault::value_error(format!("Year is out of range: {year}")));
        }
        // The first week always holds January 4, and the last December 28.
        let (in_first, in_last) = (Date { year, month: 1, day: 4 }, Date { year, month: 12, day: 28 });
        if !(1..=in_last.iso_week().1).contains(&week) {
            return Err(Fault::value_error(format!("Invalid week: {week}")));
        }
        if !(1..=7).contains(&weekday) {
            return Err(Fault::value_error(format!("Invalid day: {weekday} (range is [1, 7])")));
        }
        Ok(Date::from_ordinal(in_first.ordinal() - in_first.weekday() + 7 * (week - 1) + weekday - 1))
    }

    pub fn iso_week(self) -> (i64, i64) {
        iso_week(self.year, self.day_of_year(), self.weekday())
    }

    /// Monday is 0.
    pub fn weekday(self) -> i64 {
        (self.ordinal() - 1).rem_euclid(7)
    }

    /// January 1 is 1.
    pub fn day_of_year(self) -> i64 {
        self.ordinal() - Date::new_year(self.year).ordinal() + 1
    }

    pub fn after(self, days: i64) -> Result<Date> {
        match (days, self.ordinal() + days) {
            (0, _) => Ok(self),
            (_, ordinal @ 1..=MAX_ORDINAL) => Ok(Date::from_ordinal(ordinal)),
            _ => Err(Fault::overflow("date value out of range")),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TimeOfDay {
    pub hour: u8,
    pub minute: u8,
    pub second: u8,
    pub microsecond: u32,
}

impl TimeOfDay {
    pub const MIN: TimeOfDay = TimeOfDay::from_microseconds(0);
    pub const MAX: TimeOfDay = TimeOfDay::from_microseconds(DAY - 1);

    pub fn new(fields: [i64; 4]) -> Result<TimeOfDay> {
        let bounds = [("hour", 23), ("minute", 59), ("second", 59), ("microsecond", SECOND - 1)];
        for (field, (name, most)) in fields.into_iter().zip(bounds) {
            if !(0..=most).contains(&field) {
                return Err(Fault::value_error(format!("{name} must be in 0..{most}")));
            }
        }
        let [hour, minute, second, _] = fields.map(|field| field as u8);
        Ok(TimeOfDay { hour, minute, second, microsecond: fields[3] as u32 })
    }

    pub fn fields(self) -> [i64; 4] {
        [self.hour.into(), self.minute.into(), self.second.into(), self.microsecond.into()]
    }

    /// Of less than a day.
    pub const fn from_microseconds(count: i64) -> TimeOfDay {
        let seconds = (count / SECOND) as u32;
        TimeOfDay {
            hour: (seconds / 3600) as u8,
            minute: (seconds / 60 % 60) as u8,
            second: (seconds % 60) as u8,
            microsecond: (count % SECOND) as u32,
        }
    }

    pub fn microseconds(self) -> i64 {
        total_microseconds(self.fields())
    }
}

/// Adds up hours, minutes, seconds and microseconds.
pub(crate) fn total_microseconds([hours, minutes, seconds, microseconds]: [i64; 4]) -> i64 {
    ((hours * 60 + minutes) * 60 + seconds) * SECOND + microseconds
}

/// What a calendar and a clock show, in no particular zone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Moment {
    pub date: Date,
    pub time: TimeOfDay,
}

impl Moment {
    pub fn from_unix(seconds: i64, microsecond: i64) -> Moment {
        Moment {
            date: Date::from_ordinal(seconds.div_euclid(DAY_SECONDS) + EPOCH),
            time: TimeOfDay::from_microseconds(seconds.rem_euclid(DAY_SECONDS) * SECOND + microsecond),
        }
    }

    /// Since 1970, for a date that is in range.
    pub fn unix_microseconds(self) -> i64 {
        (self.date.ordinal() - EPOCH) * DAY + self.time.microseconds()
    }

    pub fn after(self, days: i64, microseconds: i64) -> Result<Moment> {
        let time = self.time.microseconds() + microseconds;
        let date = self.date.after(days + time.div_euclid(DAY))?;
        Ok(Moment { date, time: TimeOfDay::from_microseconds(time.rem_euclid(DAY)) })
    }
}

//! Makes a date and a time of the fields that `strptime` found.

use super::civil::{Date, SECOND, days_in_year, total_microseconds};
use super::local::LocalZone;
use super::strftime::Fields;
use super::strptime::{Found, match_format};
use crate::buffer::Text;
use crate::fault::{Fault, Result};
use crate::meter::Meter;
use crate::text::push_repr;

const RESOLVE_FUEL: u64 = 40;
const AND_A_WEEKDAY: &str = "and a weekday directive ('%A', '%a', '%w', or '%u').";

pub(crate) struct Parsed<'a> {
    pub fields: Fields<'a>,
    pub microsecond: i64,
    /// From UTC, in microseconds.
    pub offset: Option<i64>,
}

/// The ways in which a format can name a day.
#[derive(Default)]
struct DayParts {
    year: Option<i64>,
    month: Option<i64>,
    day: Option<i64>,
    day_of_year: Option<i64>,
    weekday: Option<i64>,
    /// With the weekday on which weeks start.
    week: Option<(i64, i64)>,
    iso_year: Option<i64>,
    iso_week: Option<i64>,
}

impl DayParts {
    fn check_iso(&self) -> Result<()> {
        let message = match (self.iso_year, self.iso_week, self.weekday) {
            (Some(_), ..) if self.day_of_year.is_some() => {
                "Day of the year directive '%j' is not compatible with ISO year directive '%G'. Use '%Y' instead.".into()
            }
            (Some(_), Some(_), Some(_)) | (None, None, _) => return Ok(()),
            (Some(_), ..) => {
                format!("ISO year directive '%G' must be used with the ISO week directive '%V' {AND_A_WEEKDAY}")
            }
            (None, _, Some(_)) if self.year.is_some() => {
                "ISO week directive '%V' is incompatible with the year directive '%Y'. Use the ISO year '%G' instead."
                    .into()
            }
            _ => format!("ISO week directive '%V' must be used with the ISO year directive '%G' {AND_A_WEEKDAY}"),
        };
        Err(Fault::value_error(message))
    }

    /// The date, with a weekday and a day of the year that need not agree with it.
    fn resolve(&self) -> Result<(Date, i64, i64)> {
        self.check_iso()?;
        // February 29 of no year is worked out in a leap year, and then put in 1900 all the same.
        let is_leap_day = self.year.is_none() && (self.month, self.day) == (Some(2), Some(29));
        let mut year = self.year.unwrap_or(if is_leap_day { 1904 } else { 1900 });
        let day_of_year = match (self.day_of_year, self.weekday, self.week, self.iso_year.zip(self.iso_week))
        {
            (None, Some(weekday), Some((week, first_weekday)), _) => {
                let into_week = |weekday: i64| (weekday - first_weekday).rem_euclid(7);
                let new_year = into_week(Date::new(year, 1, 1)?.weekday());
                let week_start = if week == 0 { -new_year } else { (7 - new_year) % 7 + 7 * (week - 1) };
                let day = 1 + week_start + into_week(weekday);
                year -= i64::from(day <= 0);
                if day <= 0 { day + days_in_year(year) } else { day }
            }
            (None, Some(weekday), None, Some((iso_year, week))) => {
                let date = Date::from_iso_week(iso_year, week, weekday + 1)?;
                year = date.year;
                date.day_of_year()
            }
            (Some(day), ..) => day,
            _ => Date::new(year, self.month.unwrap_or(1), self.day.unwrap_or(1))?.day_of_year(),
        };
        let date = Date::from_ordinal(Date::new(year, 1, 1)?.ordinal() + day_of_year - 1).in_range()?;
        let weekday = self.weekday.unwrap_or(date.weekday());
        Ok((if is_leap_day { Date { year: 1900, ..date } } else { date }, weekday, day_of_year))
    }
}

fn fraction(digits: &str) -> i64 {
    digits.parse::<i64>().map_or(0, |value| value * SECOND / 10_i64.pow(digits.len() as u32))
}

/// What `%z` matched, in microseconds.
fn offset(text: &str) -> Result<i64> {
    let (clock, digits) = text[1..].split_once('.').unwrap_or((&text[1..], ""));
    match clock.as_bytes() {
        [_, _, b':', _, _, _, _] => {
            return Err(Fault::value_error(format!("Inconsistent use of : in {text}")));
        }
        [_, _, _, _, b':', ..] => {
            return Err(Fault::value_error(format!(
                "invalid literal for int() with base 10: '{}'",
                &clock[4..6]
            )));
        }
        _ => {}
    }
    let clock = clock.replace(':', "");
    let field = |at: usize| clock.get(at..at + 2).and_then(|field| field.parse().ok()).unwrap_or(0);
    let size = total_microseconds([field(0), field(2), field(4), fraction(digits)]);
    Ok(if text.starts_with('-') { -size } else { size })
}

fn mismatch(meter: &Meter, text: &str, format: &str) -> Result<Fault> {
    let mut message = Text::copied(meter, "time data ")?;
    push_repr(meter, &mut message, text)?;
    message.push_str(meter, " does not match format ")?;
    push_repr(meter, &mut message, format)?;
    Ok(Fault::value_error(message.into_string()))
}

pub(crate) fn strptime<'a>(
    meter: &Meter,
    text: &'a str,
    format: &str,
    local: Option<LocalZone>,
) -> Result<Parsed<'a>> {
    meter.charge(RESOLVE_FUEL)?;
    let local_name = local.filter(|_| format.contains('Z')).map(LocalZone::name);
    let found = match match_format(meter, text, format, local_name.as_deref().unwrap_or("utc"))? {
        Some((found, "")) => found,
        Some((_, rest)) => return Err(Fault::value_error(format!("unconverted data remains: {rest}"))),
        None => return Err(mismatch(meter, text, format)?),
    };
    let is_afternoon = found.iter().any(|field| field.letter == 'p' && field.value == 1);
    let mut parsed =
        Parsed { fields: Fields::from_items([0, 0, 0, 0, 0, 0, 0, 0, -1]), microsecond: 0, offset: None };
    let (mut parts, fields) = (DayParts::default(), &mut parsed.fields);
    for Found { letter, text, value } in found {
        match letter {
            'a' | 'A' => parts.weekday = Some(value),
            'b' | 'B' => parts.month = Some(value + 1),
            'd' => parts.day = Some(value),
            'f' => parsed.microsecond = fraction(text),
            'G' => parts.iso_year = Some(value),
            'H' => fields.hour = value,
            'I' => fields.hour = value % 12 + if is_afternoon { 12 } else { 0 },
            'j' => parts.day_of_year = Some(value),
            'm' => parts.month = Some(value),
            'M' => fields.minute = value,
            'S' => fields.second = value,
            'u' | 'w' => parts.weekday = Some((value + 6) % 7),
            'U' => parts.week = Some((value, 6)),
            'V' => parts.iso_week = Some(value),
            'W' => parts.week = Some((value, 0)),
            'y' => parts.year = Some(value + if value <= 68 { 2000 } else { 1900 }),
            'Y' => parts.year = Some(value),
            'z' => parsed.offset = Some(offset(text)?),
            'Z' => (fields.zone, fields.is_dst) = (text, 0),
            _ => {}
        }
    }
    let date;
    (date, fields.weekday, fields.day_of_year) = parts.resolve()?;
    (fields.year, fields.month, fields.day) = (date.year, date.month.into(), date.day.into());
    Ok(parsed)
}

//! Decimals, fractions, dates and times on their way into a run and out of it.

use super::datetime::civil::{self, Moment, SECOND, TimeOfDay};
use super::datetime::duration::Duration;
use super::datetime::stamp::{Kind, Stamp};
use super::datetime::timedelta;
use super::datetime::zone::{self, FixedZone};
use super::decimal;
use super::fractions::Fraction;
use crate::fault::Result;
use crate::heap::{Boundary, Heap, Val};
use crate::ops::number;
use crate::value::{Date, Time, TimeDelta, Value, View};

pub(crate) static BOUNDARY: Option<Boundary> = Some(Boundary { import, export });

fn import(heap: &mut Heap, view: &View) -> Result<Option<Val>> {
    let made = match *view {
        View::Decimal(text) => decimal::import(heap, text)?,
        View::Fraction(top, bottom) => {
            heap.meter.charge_bytes((top.bits() + bottom.bits()) / 8)?;
            Fraction::reduced(heap, [top.clone(), bottom.clone()])?.store(heap)?
        }
        View::Date(date) => Stamp::date(import_date(date)).value(heap)?,
        View::Time(time) => import_time(heap, time)?.value(heap)?,
        View::DateTime(date, time) => {
            let stamp = import_time(heap, time)?;
            let moment = Moment { date: import_date(date), ..stamp.moment };
            Stamp { kind: Kind::DateTime, moment, ..stamp }.value(heap)?
        }
        View::TimeDelta(delta) => {
            let [days, seconds, microseconds] = delta.fields();
            timedelta::new(heap, Duration::new(days, seconds * SECOND + microseconds)?)?
        }
        _ => return Ok(None),
    };
    Ok(Some(made))
}

fn import_date(Date { year, month, day }: Date) -> civil::Date {
    civil::Date { year: year.into(), month, day }
}

fn import_time(heap: &mut Heap, time: Time) -> Result<Stamp> {
    let Time { hour, minute, second, microsecond, fold, offset, zone_name } = time;
    let tzinfo = offset.map_or(Ok(Val::None), |offset| zone::fixed(heap, offset, zone_name))?;
    Ok(Stamp { fold, ..Stamp::time(TimeOfDay { hour, minute, second, microsecond }, tzinfo) })
}

fn export(heap: &mut Heap, value: Val) -> Result<Option<(Value, bool)>> {
    if let Some((text, is_as_usual)) = decimal::export(heap, value)? {
        let copy = Value::of_scalar(View::Decimal(&text));
        text.discard(&heap.meter);
        return Ok(Some((copy, is_as_usual)));
    }
    let copy = if let Some(Fraction(terms)) = Fraction::of(heap, value) {
        let [top, bottom] = terms.map(|term| number::as_int(heap, term).unwrap_or_default());
        Some(Value::of_scalar(View::Fraction(&top, &bottom)))
    } else if let Some(duration) = timedelta::duration(heap, value) {
        let [days, seconds, microseconds] = duration.fields();
        let delta =
            TimeDelta { days: days as i32, seconds: seconds as u32, microseconds: microseconds as u32 };
        Some(Value::of_scalar(View::TimeDelta(delta)))
    } else {
        Stamp::of(heap, value).and_then(|stamp| view_of(heap, stamp)).map(Value::of_scalar)
    };
    Ok(copy.map(|copy| (copy, true)))
}

/// `None` if the zone is the program's own, which no host could rebuild.
fn view_of(heap: &Heap, stamp: Stamp) -> Option<View<'_>> {
    let Moment { date: civil::Date { year, month, day }, time } = stamp.moment;
    let zone = if let Val::None = stamp.tzinfo { None } else { Some(FixedZone::of(heap, stamp.tzinfo)?) };
    let zone_name = match zone.and_then(|zone| zone.name) {
        Some(name) => Some(heap.str(name.as_str()?)),
        None => None,
    };
    let TimeOfDay { hour, minute, second, microsecond } = time;
    let offset = zone.map(|zone| zone.offset);
    let time = Time { hour, minute, second, microsecond, fold: stamp.fold, offset, zone_name };
    let date = Date { year: year as u16, month, day };
    Some(match stamp.kind {
        Kind::Date => View::Date(date),
        Kind::Time => View::Time(time),
        Kind::DateTime => View::DateTime(date, time),
    })
}

//! The local zone and the clocks. Both come from the `now` option and from fuel, never from the host.

use super::civil::{DAY_SECONDS, Moment, SECOND};
use super::iso::push_offset;
use crate::buffer::weighs;
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Marker, Object, Val};
use crate::lang::Exception;
use crate::num::float::to_i64;
use crate::ops;

const NANOSECONDS_PER_FUEL: i64 = 4;
/// The date moves in steps of this many microseconds, so that a short run sees `now` itself.
const TICK: i64 = 1000;
const READING_FUEL: u64 = 6;

/// A fixed offset from UTC, with no summer time.
#[derive(Clone, Copy)]
pub(crate) struct LocalZone {
    pub offset_seconds: i64,
}

impl LocalZone {
    pub const UTC: LocalZone = LocalZone { offset_seconds: 0 };

    pub fn known(heap: &Heap) -> Option<LocalZone> {
        heap.settings.now.map(|now| LocalZone { offset_seconds: now.offset_seconds.into() })
    }

    pub fn required(zone: Option<LocalZone>) -> Result<LocalZone> {
        zone.ok_or_else(|| needs_now("the local time zone"))
    }

    pub fn of(heap: &Heap) -> Result<LocalZone> {
        LocalZone::required(LocalZone::known(heap))
    }

    /// `UTC`, or a name such as `+03` or `-0930`, which the tz database gives to a zone that has no other.
    pub fn name(self) -> String {
        let mut name = String::new();
        push_offset(&mut name, self.offset_seconds * SECOND, "");
        match self.offset_seconds {
            0 => "UTC".to_owned(),
            offset if offset % 3600 == 0 => name[..3].to_owned(),
            _ => name,
        }
    }

    /// C's `localtime`, whose year is an `int`.
    pub fn moment(self, seconds: i64, microsecond: i64) -> Result<Moment> {
        let moment = Moment::from_unix(seconds.saturating_add(self.offset_seconds), microsecond);
        if i32::try_from(moment.date.year - 1900).is_ok() {
            return Ok(moment);
        }
        Err(Fault::raise(Exception::OsError, "[Errno 75] Value too large for defined data type"))
    }

    /// Microseconds since 1970. CPython looks a day away for a change of offset, which fails at the calendar's ends.
    pub fn timestamp(self, moment: Moment, fold: bool) -> Result<i64> {
        for shift in [self.offset_seconds, if fold { DAY_SECONDS } else { -DAY_SECONDS }] {
            Moment::from_unix(moment.unix_microseconds().div_euclid(SECOND) + shift, 0).date.in_range()?;
        }
        Ok(moment.unix_microseconds() - self.offset_seconds * SECOND)
    }
}

fn needs_now(what: &str) -> Fault {
    Fault::unsupported(format!(
        "{what} is not known: pass the `now` option, or use a fixed date, or `time.perf_counter()` to measure time"
    ))
}

/// An int or a float argument, which may not be a NaN.
pub(crate) fn seconds_argument(heap: &mut Heap, value: Val) -> Result<Val> {
    match heap.plain(value) {
        Val::Float(seconds) if seconds.get().is_nan() => {
            Err(Fault::value_error("Invalid value NaN (not a number)"))
        }
        float @ Val::Float(_) => Ok(float),
        _ => match ops::to_index(heap, value)? {
            big @ Val::BigInt(_) => Ok(big),
            other => ops::index(heap, other).map(Val::Int),
        },
    }
}

/// The seconds and microseconds of a timestamp, whose microseconds `round` makes whole.
pub(crate) fn split_timestamp(heap: &mut Heap, value: Val, round: fn(f64) -> f64) -> Result<(i64, i64)> {
    let (seconds, microseconds) = match seconds_argument(heap, value)? {
        Val::Float(seconds) => (to_i64(seconds.get().trunc()), round(seconds.get().fract() * 1e6) as i64),
        int => (int.small_int(), 0),
    };
    let seconds = seconds.ok_or_else(|| Fault::overflow("timestamp out of range for platform time_t"))?;
    Ok((seconds + microseconds.div_euclid(SECOND), microseconds.rem_euclid(SECOND)))
}

/// The time that has passed in a run. Durations are in nanoseconds.
#[derive(Default)]
pub(crate) struct Clocks {
    pub slept: i64,
    pub worked: i64,
    /// The meter's count at the last reading.
    fuel: u64,
    /// The value of `now`, and the time that had passed when it was given.
    origin: Option<(i64, i64)>,
    /// The last reading of the date, in microseconds.
    latest: i64,
    was_timed: bool,
}

weighs!(Clocks = 64);

impl Object for Clocks {
    fn trace(&self, _: &mut Marker) {}
}

impl Clocks {
    pub fn read(heap: &mut Heap) -> Result<&mut Clocks> {
        heap.meter.charge(READING_FUEL)?;
        let handle =
            heap.singleton(|heap| heap.add_object(&crate::heap::classes::OBJECT, Clocks::default()))?;
        let fuel = heap.meter.usage().fuel;
        let clocks = &mut heap[handle];
        // Each call in a session counts its fuel from zero.
        let spent = fuel.checked_sub(clocks.fuel).unwrap_or(fuel);
        clocks.worked = clocks.worked.saturating_add((spent as i64).saturating_mul(NANOSECONDS_PER_FUEL));
        clocks.fuel = fuel;
        Ok(clocks)
    }

    pub fn elapsed(&self) -> i64 {
        self.worked.saturating_add(self.slept)
    }

    /// Microseconds since 1970. Two readings `as_timer` always differ, since programs divide by the difference.
    pub fn date(heap: &mut Heap, as_timer: bool) -> Result<i64> {
        let now = heap.settings.now.ok_or_else(|| needs_now("the current time"))?.unix_microseconds;
        let clocks = Clocks::read(heap)?;
        let start = match clocks.origin {
            Some((given, start)) if given == now => start,
            earlier => {
                (clocks.latest, clocks.was_timed) = (now, false);
                if earlier.is_some() { clocks.elapsed() } else { 0 }
            }
        };
        let ticked = now.saturating_add((clocks.elapsed() - start) / 1000 / TICK * TICK);
        clocks.latest = ticked.max(clocks.latest.saturating_add((as_timer && clocks.was_timed).into()));
        clocks.was_timed |= as_timer;
        clocks.origin = Some((now, start));
        Ok(clocks.latest)
    }
}

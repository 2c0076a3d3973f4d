//! Between datetimes, timestamps and zones.

use super::civil::{DAY_SECONDS, Moment, SECOND};
use super::local::{Clocks, LocalZone, split_timestamp};
use super::stamp::{Kind, Stamp};
use super::strftime::Fields;
use super::zone::{self, FixedZone, Question, ask_offset, check_tzinfo};
use super::{record, timedelta};
use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, Val};
use crate::ops;

const CONVERSION_FUEL: u64 = 24;

fn read_clock(heap: &mut Heap) -> Result<(i64, i64)> {
    Clocks::date(heap, false).map(|now| (now.div_euclid(SECOND), now.rem_euclid(SECOND)))
}

fn moment_in(heap: &mut Heap, zone: LocalZone, (seconds, microsecond): (i64, i64)) -> Result<Moment> {
    heap.meter.charge(CONVERSION_FUEL / 2)?;
    let moment = zone.moment(seconds, microsecond)?;
    moment.date.in_range().map(|_| moment)
}

/// `tzinfo.fromutc`, for a time that has it already. `make` gives an instance of the right class.
fn from_utc(heap: &mut Heap, utc: Stamp, make: &dyn Fn(&mut Heap, Stamp) -> Result<Val>) -> Result<Val> {
    if let Some(zone) = FixedZone::of(heap, utc.tzinfo) {
        return make(heap, utc.after(0, zone.offset)?);
    }
    let value = make(heap, utc)?;
    let step = ops::attribute::call_method(heap, utc.tzinfo, "fromutc", &[value])?;
    ops::settle(heap, step)
}

fn at_instant(heap: &mut Heap, args: &Args, instant: (i64, i64), tzinfo: Val) -> Result<Val> {
    if !matches!(tzinfo, Val::None) {
        let utc = Stamp::datetime(moment_in(heap, LocalZone::UTC, instant)?, tzinfo);
        return from_utc(heap, utc, &|heap, stamp| stamp.for_class(heap, args));
    }
    let zone = LocalZone::of(heap)?;
    let moment = moment_in(heap, zone, instant)?;
    // CPython looks a day back for a fold, which fails on the calendar's first day.
    moment_in(heap, zone, (instant.0 - DAY_SECONDS, 0))?;
    Stamp::datetime(moment, tzinfo).for_class(heap, args)
}

pub(super) fn today(heap: &mut Heap, args: &Args) -> Result<Val> {
    let instant = read_clock(heap)?;
    if args.receiver.as_class().is_some_and(|class| heap.layout(class).is(Kind::DateTime.class())) {
        return at_instant(heap, args, instant, Val::None);
    }
    local_date(heap, args, instant)
}

pub(super) fn date_from_timestamp(heap: &mut Heap, args: &Args) -> Result<Val> {
    let instant = split_timestamp(heap, args[0], f64::floor)?;
    local_date(heap, args, instant)
}

fn local_date(heap: &mut Heap, args: &Args, instant: (i64, i64)) -> Result<Val> {
    Stamp::date(moment_in(heap, LocalZone::of(heap)?, instant)?.date).for_class(heap, args)
}

pub(super) fn now(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (tzinfo, instant) = (check_tzinfo(heap, args.get(0).unwrap_or(Val::None))?, read_clock(heap)?);
    at_instant(heap, args, instant, tzinfo)
}

pub(super) fn from_timestamp(heap: &mut Heap, args: &Args) -> Result<Val> {
    let tzinfo = check_tzinfo(heap, args.get(1).unwrap_or(Val::None))?;
    let instant = split_timestamp(heap, args[0], f64::round_ties_even)?;
    at_instant(heap, args, instant, tzinfo)
}

pub(super) fn utc_now(heap: &mut Heap, args: &Args) -> Result<Val> {
    let instant = read_clock(heap)?;
    Stamp::datetime(moment_in(heap, LocalZone::UTC, instant)?, Val::None).for_class(heap, args)
}

pub(super) fn utc_from_timestamp(heap: &mut Heap, args: &Args) -> Result<Val> {
    let instant = split_timestamp(heap, args[0], f64::round_ties_even)?;
    Stamp::datetime(moment_in(heap, LocalZone::UTC, instant)?, Val::None).for_class(heap, args)
}

pub(super) fn timestamp(heap: &mut Heap, args: &Args) -> Result<Val> {
    heap.meter.charge(CONVERSION_FUEL)?;
    let stamp = Stamp::this(heap, args)?;
    if let Val::None = stamp.tzinfo {
        let count = LocalZone::of(heap)?.timestamp(stamp.moment, stamp.fold)?;
        return Ok(Val::float(count.div_euclid(SECOND) as f64 + count.rem_euclid(SECOND) as f64 / 1e6));
    }
    let offset = ask_offset(heap, args.receiver, Question::Offset)?
        .ok_or_else(|| Fault::type_error("can't subtract offset-naive and offset-aware datetimes"))?;
    timedelta::quotient(heap, (stamp.moment.unix_microseconds() - offset).into(), SECOND.into())
}

pub(super) fn as_timezone(heap: &mut Heap, args: &Args) -> Result<Val> {
    heap.meter.charge(CONVERSION_FUEL)?;
    let (stamp, target) = (Stamp::this(heap, args)?, args.given(0));
    if target
        .map(|target| check_tzinfo(heap, target))
        .transpose()?
        .is_some_and(|it| it.is_identical(stamp.tzinfo))
    {
        return Ok(args.receiver);
    }
    let offset = match ask_offset(heap, args.receiver, Question::Offset)? {
        Some(offset) => offset,
        None => {
            let zone = LocalZone::of(heap)?;
            zone.timestamp(stamp.moment, stamp.fold)?;
            stamp.moment.unix_microseconds() - zone.timestamp(stamp.moment, !stamp.fold)?
        }
    };
    let utc = stamp.after(0, -offset)?;
    let tzinfo = match target {
        Some(target) => target,
        None => {
            let zone = LocalZone::of(heap)?;
            zone::fixed(heap, zone.offset_seconds * SECOND, Some(&zone.name()))?
        }
    };
    from_utc(heap, Stamp { tzinfo, ..utc }, &|heap, stamp| stamp.like(heap, args.receiver))
}

/// What `timetuple` gives. A time is not asked about summer time.
pub(super) fn fields(heap: &mut Heap, args: &Args) -> Result<Fields<'static>> {
    heap.meter.charge(CONVERSION_FUEL / 2)?;
    let stamp = Stamp::this(heap, args)?;
    let summer =
        if stamp.kind == Kind::Time { None } else { ask_offset(heap, args.receiver, Question::Dst)? };
    Ok(Fields::of(stamp.moment, summer.map_or(-1, |shift| (shift != 0).into())))
}

pub(super) fn time_tuple(heap: &mut Heap, args: &Args) -> Result<Val> {
    let items = fields(heap, args)?.items();
    record::struct_time(heap, items, [Val::None; 2])
}

pub(super) fn utc_time_tuple(heap: &mut Heap, args: &Args) -> Result<Val> {
    heap.meter.charge(CONVERSION_FUEL)?;
    let offset = ask_offset(heap, args.receiver, Question::Offset)?.unwrap_or(0);
    let utc = Stamp::this(heap, args)?.moment.after(0, -offset)?;
    record::struct_time(heap, Fields::of(utc, 0).items(), [Val::None; 2])
}

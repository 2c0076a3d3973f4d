//! Comparing, hashing, adding and subtracting dates and times.

use super::civil::{DAY, EPOCH};
use super::duration::Duration;
use super::stamp::{Kind, Stamp};
use super::zone::{Question, ask_offset, is_fixed};
use super::{holds, timedelta};
use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, Val};
use crate::lang::CompareOp;
use crate::num::hash::mix;

/// For going from a date to its ordinal and back.
const CALENDAR_FUEL: u64 = 6;

/// Both operands, if they are dates and not datetimes.
fn dates(heap: &Heap, args: &Args) -> Option<(Stamp, Stamp)> {
    Stamp::of_kind(heap, args.this, Kind::Date).zip(Stamp::of_kind(heap, args[0], Kind::Date))
}

pub(super) fn compare_dates(heap: &mut Heap, args: &Args, op: CompareOp) -> Result<Val> {
    Ok(dates(heap, args).map_or(Val::NotImplemented, |(a, b)| holds(op, a.moment.date.cmp(&b.moment.date))))
}

/// The offset that a time would have on the other side of a fold.
fn offset_across_fold(heap: &mut Heap, stamp: Stamp, model: Val) -> Result<Option<i64>> {
    let mut across = Stamp { fold: !stamp.fold, ..stamp }.value(heap)?;
    if let Val::Instance(_) = model {
        across = Val::Instance(heap.new_instance(heap.class_of(model), across)?);
    }
    ask_offset(heap, across, Question::Offset)
}

/// The operands' offsets from UTC. They cancel if both have the same `tzinfo` object, which is then not asked.
fn offsets(heap: &mut Heap, args: &Args, [a, b]: [Stamp; 2]) -> Result<[Option<i64>; 2]> {
    if a.tzinfo.is_identical(b.tzinfo) {
        return Ok([None; 2]);
    }
    Ok([ask_offset(heap, args.receiver, Question::Offset)?, ask_offset(heap, args[0], Question::Offset)?])
}

/// `a - b` in microseconds, unless just one of them is naive.
fn difference([a, b]: [Stamp; 2], [p, q]: [Option<i64>; 2]) -> Option<i64> {
    let local = a.moment.unix_microseconds() - b.moment.unix_microseconds();
    (p.is_some() == q.is_some()).then(|| local - p.unwrap_or(0) + q.unwrap_or(0))
}

pub(super) fn compare(heap: &mut Heap, args: &Args, op: CompareOp) -> Result<Val> {
    let a = Stamp::this(heap, args)?;
    let Some(b) = Stamp::of_kind(heap, args[0], a.kind) else { return Ok(Val::NotImplemented) };
    if a.tzinfo.is_identical(b.tzinfo) {
        return Ok(holds(op, a.moment.cmp(&b.moment)));
    }
    heap.meter.charge(CALENDAR_FUEL)?;
    let (offsets, is_equality) =
        (offsets(heap, args, [a, b])?, matches!(op, CompareOp::Eq | CompareOp::NotEq));
    let difference = match difference([a, b], offsets) {
        Some(difference) => difference,
        None if is_equality => 1,
        None => {
            let class = a.kind.class().short_name();
            return Err(Fault::type_error(format!("can't compare offset-naive and offset-aware {class}s")));
        }
    };
    if difference == 0 && is_equality && a.kind == Kind::DateTime {
        // A hash ignores `fold`, so a time whose offset depends on it equals none in another zone.
        for (stamp, value, offset) in [(a, args.receiver, offsets[0]), (b, args[0], offsets[1])] {
            if !is_fixed(heap, stamp.tzinfo) && offset_across_fold(heap, stamp, value)? != offset {
                return Ok(Val::bool(op == CompareOp::NotEq));
            }
        }
    }
    Ok(holds(op, difference.cmp(&0)))
}

pub(super) fn hash(heap: &mut Heap, args: &Args) -> Result<i64> {
    heap.meter.charge(CALENDAR_FUEL)?;
    let stamp = Stamp::this(heap, args)?;
    let offset = match stamp.fold {
        true => offset_across_fold(heap, stamp, args.receiver)?,
        false => ask_offset(heap, args.receiver, Question::Offset)?,
    };
    let count = match stamp.kind {
        Kind::Time => stamp.moment.time.microseconds(),
        Kind::Date | Kind::DateTime => stamp.moment.unix_microseconds() + EPOCH * DAY,
    };
    match offset {
        Some(offset) => timedelta::hash(heap, Duration::of(count - offset)),
        // CPython hashes its bytes, differently in each process. Whole days have no low bits to offer.
        None => Ok((mix(0, count as u64) >> 1 ^ mix(1, count as u64) >> 33) as i64),
    }
}

pub(super) fn add_days(heap: &mut Heap, args: &Args, sign: i64) -> Result<Val> {
    let (Some(date), Some(step)) =
        (Stamp::of_kind(heap, args.this, Kind::Date), timedelta::duration(heap, args[0]))
    else {
        return Ok(Val::NotImplemented);
    };
    heap.meter.charge(CALENDAR_FUEL)?;
    date.after(sign * step.days, 0)?.like(heap, args.receiver)
}

pub(super) fn subtract_from_date(heap: &mut Heap, args: &Args) -> Result<Val> {
    let Some((a, b)) = dates(heap, args) else { return add_days(heap, args, -1) };
    heap.meter.charge(CALENDAR_FUEL)?;
    timedelta::new(heap, Duration { days: a.moment.date.ordinal() - b.moment.date.ordinal(), rest: 0 })
}

pub(super) fn add(heap: &mut Heap, args: &Args, sign: i64) -> Result<Val> {
    let Some(step) = timedelta::duration(heap, args[0]) else { return Ok(Val::NotImplemented) };
    heap.meter.charge(CALENDAR_FUEL)?;
    Stamp::this(heap, args)?.after(sign * step.days, sign * step.rest)?.like(heap, args.receiver)
}

pub(super) fn subtract(heap: &mut Heap, args: &Args) -> Result<Val> {
    let Some(b) = Stamp::of_kind(heap, args[0], Kind::DateTime) else { return add(heap, args, -1) };
    heap.meter.charge(CALENDAR_FUEL)?;
    let operands = [Stamp::this(heap, args)?, b];
    let difference = difference(operands, offsets(heap, args, operands)?)
        .ok_or_else(|| Fault::type_error("can't subtract offset-naive and offset-aware datetimes"))?;
    timedelta::new(heap, Duration::of(difference))
}

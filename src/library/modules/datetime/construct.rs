//! Makes a `date`, a `time` or a `datetime` of its fields, or of text.

use super::civil::{Date, Moment, TimeOfDay};
use super::local::LocalZone;
use super::stamp::{Kind, Stamp};
use super::text::str_argument;
use super::{iso, parsed, worded_as, zone};
use crate::buffer::Text;
use crate::call::arguments;
use crate::fault::{Cause, Fault, Result};
use crate::heap::{Args, Heap, Member, Val};
use crate::lang::Exception;
use crate::ops;

const FIELDS_FUEL: u64 = 8;

/// An argument that CPython holds in a C `int`.
pub(crate) fn c_int(heap: &mut Heap, value: Val) -> Result<i64> {
    let int = match ops::to_index(heap, value)? {
        Val::BigInt(_) => return Err(Fault::overflow("Python int too large to convert to C long")),
        other => ops::index(heap, other)?,
    };
    match i32::try_from(int) {
        Ok(_) => Ok(int),
        Err(_) if int < 0 => Err(Fault::overflow("signed integer is less than minimum")),
        Err(_) => Err(Fault::overflow("signed integer is greater than maximum")),
    }
}

fn checked(kind: Kind, [year, month, day, clock @ ..]: [i64; 7], tzinfo: Val) -> Result<Stamp> {
    let moment = Moment { date: Date::new(year, month, day)?, time: TimeOfDay::new(clock)? };
    Ok(Stamp { kind, moment, tzinfo, fold: false })
}

/// `start`, with the fields that the arguments give.
fn overridden(heap: &mut Heap, args: &Args, start: Stamp, kind: Kind) -> Result<Stamp> {
    heap.meter.charge(FIELDS_FUEL)?;
    let (mut fields, count) = (start.fields(), kind.fields().len());
    for (parameter, field) in fields[kind.fields()].iter_mut().enumerate() {
        *field = args.get(parameter).map_or(Ok(*field), |value| c_int(heap, value))?;
    }
    let fold = args.get(count + 1).map_or(Ok(start.fold.into()), |value| c_int(heap, value))?;
    let stamp = checked(kind, fields, args.get(count).unwrap_or(start.tzinfo))?;
    if !matches!(fold, 0 | 1) {
        return Err(Fault::value_error("fold must be either 0 or 1"));
    }
    zone::check_tzinfo(heap, stamp.tzinfo)?;
    Ok(Stamp { fold: fold == 1, ..stamp })
}

pub(super) fn new(heap: &mut Heap, args: &Args, kind: Kind) -> Result<Val> {
    static NEW: [Member; 3] = [
        worded_as("function(year, month, day)"),
        worded_as("function(hour=, minute=, second=, microsecond=, tzinfo=, *, fold=)"),
        worded_as("function(year, month, day, hour=, minute=, second=, microsecond=, tzinfo=, *, fold=)"),
    ];
    let (new, start) = (&NEW[kind as usize], Stamp::time(TimeOfDay::MIN, Val::None));
    let (values, _) =
        arguments::bind(heap, new, &new.signature, args.rest, args.keywords).map_err(nameless)?;
    overridden(heap, &Args { values: &values, ..*args }, start, kind)?.value(heap)
}

/// CPython's messages about a bad call of these constructors say just "function".
fn nameless(mut fault: Fault) -> Fault {
    if let Cause::Raise(_, message) = &mut *fault.0 {
        let name = if message.starts_with("function() got") { "this function" } else { "function" };
        *message = message.replacen("function()", name, 1);
    }
    fault
}

pub(super) fn replace(heap: &mut Heap, args: &Args, kind: Kind) -> Result<Val> {
    let own = Stamp::this(heap, args)?;
    let start = if kind == Kind::Date { Stamp::date(own.moment.date) } else { own };
    overridden(heap, args, start, kind)?.like(heap, args.receiver)
}

pub(super) fn from_ordinal(heap: &mut Heap, args: &Args) -> Result<Val> {
    heap.meter.charge(FIELDS_FUEL)?;
    match c_int(heap, args[0])? {
        ..1 => Err(Fault::value_error("ordinal must be >= 1")),
        ordinal => Stamp::date(Date::from_ordinal(ordinal).in_range()?).for_class(heap, args),
    }
}

pub(super) fn from_iso_calendar(heap: &mut Heap, args: &Args) -> Result<Val> {
    heap.meter.charge(3 * FIELDS_FUEL)?;
    let mut component = |index: usize| match c_int(heap, args[index]) {
        Err(fault) if heap.is_raised(&fault, Exception::OverflowError) => {
            Err(Fault::value_error("ISO calendar component out of range"))
        }
        other => other,
    };
    let date = Date::from_iso_week(component(0)?, component(1)?, component(2)?)?;
    Stamp::date(date.in_range()?).for_class(heap, args)
}

pub(super) fn combine(heap: &mut Heap, args: &Args) -> Result<Val> {
    let wrong = |index: usize, class: &str| {
        let given = super::text::argument_type(heap, args[index]);
        Fault::type_error(format!("combine() argument {} must be datetime.{class}, not {given}", index + 1))
    };
    let date = Stamp::of(heap, args[0]).filter(|it| it.kind != Kind::Time).ok_or_else(|| wrong(0, "date"))?;
    let time = Stamp::of_kind(heap, args[1], Kind::Time).ok_or_else(|| wrong(1, "time"))?;
    let tzinfo = zone::check_tzinfo(heap, args.get(2).unwrap_or(time.tzinfo))?;
    let moment = Moment { date: date.moment.date, ..time.moment };
    Stamp { fold: time.fold, ..Stamp::datetime(moment, tzinfo) }.for_class(heap, args)
}

pub(super) fn from_iso(heap: &mut Heap, args: &Args, kind: Kind) -> Result<Val> {
    let id = args[0].as_str().ok_or_else(|| Fault::type_error("fromisoformat: argument must be str"))?;
    let text = heap.str(id);
    heap.meter.charge(2 * FIELDS_FUEL + text.len() as u64 / 2)?;
    let parts = match kind {
        Kind::Date => iso::parse_date(text).map(|date| (date, ([0; 4], None))),
        Kind::Time => {
            iso::parse_time(text.strip_prefix('T').unwrap_or(text)).map(|time| ([1900, 1, 1], time))
        }
        Kind::DateTime => iso::parse_datetime(text),
    };
    let Some(([year, month, day], ([hour, minute, second, microsecond], offset))) = parts else {
        let mut message = Text::copied(&heap.meter, "Invalid isoformat string: ")?;
        crate::text::push_repr(&heap.meter, &mut message, text)?;
        return Err(Fault::value_error(message.into_string()));
    };
    let tzinfo = offset.map_or(Ok(Val::None), |offset| zone::fixed(heap, offset, None))?;
    checked(kind, [year, month, day, hour, minute, second, microsecond], tzinfo)?.for_class(heap, args)
}

pub(super) fn strptime(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (text, format) = (str_argument(heap, args, 0)?, str_argument(heap, args, 1)?);
    let found = parsed::strptime(&heap.meter, heap.str(text), heap.str(format), LocalZone::known(heap))?;
    let (name, offset) = (found.fields.zone.to_owned(), found.offset);
    let [year, month, day, hour, minute, second, ..] = found.fields.items();
    let fields = [year, month, day, hour, minute, second, found.microsecond];
    if let (Val::Class(_), None) = (args.receiver, offset) {
        // Only here does CPython give a subclass no `tzinfo` argument.
        return ops::call_now(heap, args.receiver, &fields.map(Val::Int));
    }
    let name = Some(name.as_str()).filter(|name| !name.is_empty());
    let tzinfo = offset.map_or(Ok(Val::None), |offset| zone::fixed(heap, offset, name))?;
    checked(Kind::DateTime, fields, tzinfo)?.for_class(heap, args)
}

//! `tzinfo` and `timezone`, and asking either about a time.

use super::civil::{DAY, SECOND};
use super::duration::Duration;
use super::stamp::{Kind, Stamp};
use super::text::{argument_type, str_argument};
use super::{constant, iso, timedelta};
use crate::buffer::{Text, weighs};
use crate::fault::{Fault, Result};
use crate::heap::{Args, Handle, Heap, Marker, NativeClass, Object, Table, Val, classes, natives};
use crate::lang::Exception;
use crate::ops;

const OFFSET_RANGE: &str =
    "offset must be a timedelta strictly between -timedelta(hours=24) and timedelta(hours=24)";
const WIDEST_OFFSET: i64 = DAY - 60 * SECOND;

pub(crate) static TZINFO: NativeClass = NativeClass {
    name: "datetime.tzinfo",
    tables: &[natives![of &TZINFO;
        constructor "__new__(*values, **keywords)" => |heap, _| heap.new_object(&TZINFO, AbstractZone);
        method "utcoffset(dt, /)" => not_implemented;
        method "dst(dt, /)" => not_implemented;
        method "tzname(dt, /)" => not_implemented;
        method "fromutc(dt, /)" => from_utc;
    ]],
    ..NativeClass::PLAIN
};

pub(crate) static TIMEZONE: NativeClass = NativeClass {
    name: "datetime.timezone",
    bases: &[&TZINFO],
    tables: &[OF_TIMEZONE],
    is_final: true,
    ..NativeClass::PLAIN
};

static OF_TIMEZONE: Table = natives![of &TIMEZONE;
    constructor "__new__(offset, name=)" => construct;
    constant "utc" => |heap, _| utc(heap);
    constant "min" => |heap, args| constant(heap, args, |heap| fixed(heap, -WIDEST_OFFSET, None));
    constant "max" => |heap, args| constant(heap, args, |heap| fixed(heap, WIDEST_OFFSET, None));
    method "utcoffset(dt, /)" => |heap, args| answer(heap, args, Question::Offset);
    method "dst(dt, /)" => |heap, args| answer(heap, args, Question::Dst);
    method "tzname(dt, /)" => |heap, args| answer(heap, args, Question::Name);
    method "fromutc(dt, /)" => |heap, args| {
        utc_argument(heap, args)?.after(0, this(heap, args)?.offset)?.like(heap, args[0])
    };
    method "__eq__(other, /)" => |heap, args| equality(heap, args, true);
    method "__ne__(other, /)" => |heap, args| equality(heap, args, false);
    method "__hash__()" => |heap, args| timedelta::hash(heap, Duration::of(this(heap, args)?.offset));
    method "__repr__()" => repr;
    method "__str__()" => |heap, args| this(heap, args)?.answer(heap, Question::Name);
];

struct AbstractZone;

#[derive(Clone, Copy)]
pub(crate) struct FixedZone {
    /// In microseconds.
    pub offset: i64,
    timedelta: Val,
    pub name: Option<Val>,
}

struct Utc(Val);

weighs!(AbstractZone = 1, FixedZone = 40, Utc = 16);

impl Object for AbstractZone {
    fn trace(&self, _: &mut Marker) {}
}

impl Object for FixedZone {
    fn trace(&self, marker: &mut Marker) {
        marker.mark_all(&[self.timedelta, self.name.unwrap_or_default()]);
    }
}

impl Object for Utc {
    fn trace(&self, marker: &mut Marker) {
        marker.mark(self.0);
    }
}

/// One of the methods of a `tzinfo`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Question {
    Offset,
    Dst,
    Name,
}

impl FixedZone {
    pub fn of(heap: &Heap, tzinfo: Val) -> Option<FixedZone> {
        heap.downcast(tzinfo).map(|handle| heap[handle])
    }

    fn answer(self, heap: &mut Heap, question: Question) -> Result<Val> {
        match (question, self.name) {
            (Question::Offset, _) => Ok(self.timedelta),
            (Question::Dst, _) => Ok(Val::None),
            (Question::Name, Some(name)) => Ok(name),
            (Question::Name, None) => {
                heap.meter.charge(20)?;
                let mut name = String::from("UTC");
                if self.offset != 0 {
                    iso::push_offset(&mut name, self.offset, ":");
                }
                heap.str_of(&name)
            }
        }
    }
}

pub(crate) fn utc(heap: &mut Heap) -> Result<Val> {
    let utc: Handle<Utc> = heap.singleton(|heap| {
        let timedelta = timedelta::new(heap, Duration::default())?;
        let zone = heap.new_object(&TIMEZONE, FixedZone { offset: 0, timedelta, name: None })?;
        heap.add_object(&classes::OBJECT, Utc(zone))
    })?;
    Ok(heap[utc].0)
}

/// A `timezone` whose offset is this many microseconds.
pub(crate) fn fixed(heap: &mut Heap, offset: i64, name: Option<&str>) -> Result<Val> {
    let timedelta = timedelta::new(heap, Duration::of(offset))?;
    let name = name.map(|name| heap.str_of(name)).transpose()?;
    new_fixed(heap, timedelta, name)
}

fn within_a_day(heap: &Heap, timedelta: Val) -> Option<i64> {
    let offset = timedelta::duration(heap, timedelta)?.microseconds();
    (offset.abs() < DAY.into()).then_some(offset as i64)
}

fn new_fixed(heap: &mut Heap, timedelta: Val, name: Option<Val>) -> Result<Val> {
    match within_a_day(heap, timedelta) {
        Some(0) if name.is_none() => utc(heap),
        Some(offset) => heap.new_object(&TIMEZONE, FixedZone { offset, timedelta, name }),
        None => Err(Fault::value_error(format!("{OFFSET_RANGE}, not {}.", &*ops::repr(heap, timedelta)?))),
    }
}

fn construct(heap: &mut Heap, args: &Args) -> Result<Val> {
    if timedelta::duration(heap, args[0]).is_none() {
        let given = argument_type(heap, args[0]);
        return Err(Fault::type_error(format!(
            "timezone() argument 1 must be datetime.timedelta, not {given}"
        )));
    }
    args.get(1).map(|_| str_argument(heap, args, 1)).transpose()?;
    new_fixed(heap, args[0], args.get(1))
}

fn this(heap: &Heap, args: &Args) -> Result<FixedZone> {
    args.object(heap).map(|handle| heap[handle])
}

fn answer(heap: &mut Heap, args: &Args, question: Question) -> Result<Val> {
    if args.given(0).is_some() && Stamp::of_kind(heap, args[0], Kind::DateTime).is_none() {
        let (method, given) = (args.member.name, heap.type_name(args[0]));
        return Err(Fault::type_error(format!(
            "{method}(dt) argument must be a datetime instance or None, not {given}"
        )));
    }
    this(heap, args)?.answer(heap, question)
}

fn equality(heap: &Heap, args: &Args, if_equal: bool) -> Result<Val> {
    let own = this(heap, args)?;
    let other = FixedZone::of(heap, args[0]);
    Ok(other.map_or(Val::NotImplemented, |other| Val::bool((own.offset == other.offset) == if_equal)))
}

fn repr(heap: &mut Heap, args: &Args) -> Result<Val> {
    let zone = this(heap, args)?;
    if zone.offset == 0 && zone.name.is_none() {
        return heap.str_of("datetime.timezone.utc");
    }
    let mut text = Text::copied(&heap.meter, "datetime.timezone(")?;
    ops::push_repr(heap, &mut text, zone.timedelta)?;
    if let Some(name) = zone.name {
        text.push_str(&heap.meter, ", ")?;
        ops::push_repr(heap, &mut text, name)?;
    }
    text.push(&heap.meter, ')')?;
    heap.new_str(text)
}

fn not_implemented(_: &mut Heap, args: &Args) -> Result<Val> {
    let message = format!("a tzinfo subclass must implement {}()", args.member.name);
    Err(Fault::raise(Exception::NotImplementedError, message))
}

fn utc_argument(heap: &Heap, args: &Args) -> Result<Stamp> {
    heap.meter.charge(8)?;
    match Stamp::of_kind(heap, args[0], Kind::DateTime) {
        Some(stamp) if stamp.tzinfo.is_identical(args.receiver) => Ok(stamp),
        Some(_) => Err(Fault::value_error("fromutc: dt.tzinfo is not self")),
        None => Err(Fault::type_error("fromutc: argument must be a datetime")),
    }
}

/// Goes to standard time, and then adds the summer time that holds there.
fn from_utc(heap: &mut Heap, args: &Args) -> Result<Val> {
    let required = |heap: &mut Heap, time, question, message: &str| {
        ask_offset(heap, time, question)?.ok_or_else(|| Fault::value_error(format!("fromutc: {message}")))
    };
    let utc = utc_argument(heap, args)?;
    let offset = required(heap, args[0], Question::Offset, "non-None utcoffset() result required")?;
    let standard =
        utc.after(0, offset - required(heap, args[0], Question::Dst, "non-None dst() result required")?)?;
    let value = standard.like(heap, args[0])?;
    match required(heap, value, Question::Dst, "tz.dst() gave inconsistent results; cannot convert")? {
        0 => Ok(value),
        summer => standard.after(0, summer)?.like(heap, value),
    }
}

pub(super) fn check_tzinfo(heap: &Heap, value: Val) -> Result<Val> {
    if matches!(value, Val::None) || heap.is_instance(value, &TZINFO) {
        return Ok(value);
    }
    let given = heap.type_name(value);
    Err(Fault::type_error(format!(
        "tzinfo argument must be None or of a tzinfo subclass, not type '{given}'"
    )))
}

/// Whether a `tzinfo`, or the lack of one, gives every time the same answers.
pub(super) fn is_fixed(heap: &Heap, tzinfo: Val) -> bool {
    matches!(tzinfo, Val::None) || FixedZone::of(heap, tzinfo).is_some()
}

/// What the `tzinfo` of a time or a datetime says about it, once that is checked.
pub(super) fn ask(heap: &mut Heap, time: Val, question: Question) -> Result<Val> {
    let Some(stamp) = Stamp::of(heap, time).filter(|stamp| !matches!(stamp.tzinfo, Val::None)) else {
        return Ok(Val::None);
    };
    heap.meter.charge(3)?;
    if let Some(zone) = FixedZone::of(heap, stamp.tzinfo) {
        return zone.answer(heap, question);
    }
    let method = ["utcoffset", "dst", "tzname"][question as usize];
    let argument = if stamp.kind == Kind::Time { Val::None } else { time };
    let step = ops::attribute::call_method(heap, stamp.tzinfo, method, &[argument])?;
    let answer = ops::settle(heap, step)?;
    let wanted = match (question, heap.plain(answer)) {
        (_, Val::None) | (Question::Name, Val::Str(_)) => return Ok(answer),
        (Question::Name, _) => "a string",
        _ if within_a_day(heap, answer).is_some() => return Ok(answer),
        _ if timedelta::duration(heap, answer).is_some() => {
            return Err(Fault::value_error(format!("{OFFSET_RANGE}.")));
        }
        _ => "timedelta",
    };
    Err(Fault::type_error(format!(
        "tzinfo.{method}() must return None or {wanted}, not '{}'",
        heap.type_name(answer)
    )))
}

/// [`ask`], for an answer in microseconds.
pub(super) fn ask_offset(heap: &mut Heap, time: Val, question: Question) -> Result<Option<i64>> {
    ask(heap, time, question).map(|answer| within_a_day(heap, answer))
}

//! `time`. Its clocks run on fuel, and `sleep` only moves them on.

use super::datetime::civil::{Moment, SECOND};
use super::datetime::construct::c_int;
use super::datetime::local::{Clocks, LocalZone, seconds_argument, split_timestamp};
use super::datetime::parsed;
use super::datetime::record::{self, STRUCT_TIME};
use super::datetime::strftime::{self, Fields};
use super::datetime::text::{CTIME_FUEL, str_argument};
use crate::buffer::weighs;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, Marker, Module, NativeClass, Object, Table, Val, natives};
use crate::lang::Exception;
use crate::num::float::to_i64;
use crate::ops;

const NANOSECONDS: i64 = 1_000_000_000;
const FIELDS_FUEL: u64 = 20;

pub(crate) static MODULE: Module = Module {
    name: "time",
    tables: &[MEMBERS],
    absent: "clock_settime clock_settime_ns pthread_getcpuclockid tzset",
    ..Module::PLAIN
};

static MEMBERS: Table = natives![in "time";
    function "time()" => |heap, _| Clock::Date.seconds(heap);
    function "time_ns()" => |heap, _| Clock::Date.nanoseconds(heap);
    function "monotonic()" => |heap, _| Clock::Elapsed.seconds(heap);
    function "monotonic_ns()" => |heap, _| Clock::Elapsed.nanoseconds(heap);
    function "perf_counter()" => |heap, _| Clock::Elapsed.seconds(heap);
    function "perf_counter_ns()" => |heap, _| Clock::Elapsed.nanoseconds(heap);
    function "process_time()" => |heap, _| Clock::Work.seconds(heap);
    function "process_time_ns()" => |heap, _| Clock::Work.nanoseconds(heap);
    function "thread_time()" => |heap, _| Clock::Work.seconds(heap);
    function "thread_time_ns()" => |heap, _| Clock::Work.nanoseconds(heap);
    function "clock_gettime(clock, /)" => |heap, args| Clock::numbered(heap, args[0])?.seconds(heap);
    function "clock_gettime_ns(clock, /)" => |heap, args| Clock::numbered(heap, args[0])?.nanoseconds(heap);
    function "clock_getres(clock, /)" => |heap, args| Clock::numbered(heap, args[0]).map(|_| RESOLUTION);
    function "get_clock_info(name, /)" => clock_info;
    function "sleep(seconds, /)" => sleep;
    function "gmtime(seconds=, /)" => |heap, args| broken_down(heap, args, LocalZone::UTC, "GMT");
    function "localtime(seconds=, /)" => |heap, args| {
        let zone = LocalZone::of(heap)?;
        broken_down(heap, args, zone, &zone.name())
    };
    function "mktime(fields, /)" => make_time;
    function "asctime(fields=, /)" => |heap, args| {
        let fields = fields_or_now(heap, args, 0)?;
        ascii_time(heap, &fields)
    };
    function "ctime(seconds=, /)" => |heap, args| {
        let moment = moment(heap, args.given(0), LocalZone::of(heap)?)?;
        ascii_time(heap, &Fields::of(moment, 0))
    };
    function "strftime(format, fields=, /)" => format_time;
    function "strptime(text: plain, format: plain=, /)" => parse_time;
    class "struct_time" => &STRUCT_TIME;
    constant "timezone" => |heap, _| Ok(-LocalZone::of(heap)?.offset_seconds);
    constant "altzone" => |heap, _| Ok(-LocalZone::of(heap)?.offset_seconds);
    constant "daylight" => |heap, _| LocalZone::of(heap).map(|_| 0);
    constant "tzname" => |heap, _| {
        let name = heap.str_of(&LocalZone::of(heap)?.name())?;
        heap.tuple_of(&[name; 2])
    };
    constant "CLOCK_REALTIME" => |_, _| Ok(0);
    constant "CLOCK_MONOTONIC" => |_, _| Ok(1);
    constant "CLOCK_PROCESS_CPUTIME_ID" => |_, _| Ok(2);
    constant "CLOCK_THREAD_CPUTIME_ID" => |_, _| Ok(3);
    constant "CLOCK_MONOTONIC_RAW" => |_, _| Ok(4);
    constant "CLOCK_BOOTTIME" => |_, _| Ok(7);
    constant "CLOCK_TAI" => |_, _| Ok(11);
];

const RESOLUTION: Val = Val::float(1e-9);

#[derive(Clone, Copy)]
enum Clock {
    Date,
    Elapsed,
    Work,
}

impl Clock {
    /// By Linux's numbers.
    fn numbered(heap: &mut Heap, number: Val) -> Result<Clock> {
        match c_int(heap, number)? {
            0 | 5 | 11 => Ok(Clock::Date),
            1 | 4 | 6 | 7 => Ok(Clock::Elapsed),
            2 | 3 => Ok(Clock::Work),
            _ => Err(Fault::raise(Exception::OsError, "[Errno 22] Invalid argument")),
        }
    }

    fn read(self, heap: &mut Heap) -> Result<i128> {
        Ok(match self {
            Clock::Date => i128::from(Clocks::date(heap, true)?) * 1000,
            Clock::Elapsed => Clocks::read(heap)?.elapsed().into(),
            Clock::Work => Clocks::read(heap)?.worked.into(),
        })
    }

    fn nanoseconds(self, heap: &mut Heap) -> Result<Val> {
        self.read(heap).and_then(|count| heap.new_i128(count))
    }

    fn seconds(self, heap: &mut Heap) -> Result<Val> {
        let count = self.read(heap)?;
        super::datetime::timedelta::quotient(heap, count, NANOSECONDS.into())
    }
}

static CLOCK_INFO: NativeClass = NativeClass {
    name: "types.SimpleNamespace",
    tables: &[natives![of &CLOCK_INFO;
        field "implementation" => |heap, args| heap.str_of(&ClockInfo::of(heap, args)?.implementation());
        field "monotonic" => |heap, args| Ok(!ClockInfo::of(heap, args)?.is_date());
        field "adjustable" => |heap, args| Ok(ClockInfo::of(heap, args)?.is_date());
        field "resolution" => |_, _| Ok(RESOLUTION);
        method "__repr__()" => |heap, args| {
            let info = ClockInfo::of(heap, args)?;
            let (monotonic, adjustable) = if info.is_date() { ("False", "True") } else { ("True", "False") };
            heap.meter.charge(CTIME_FUEL)?;
            heap.str_of(&format!(
                "namespace(implementation='{}', monotonic={monotonic}, adjustable={adjustable}, resolution=1e-09)",
                info.implementation()
            ))
        };
    ]],
    is_final: true,
    ..NativeClass::PLAIN
};

/// The name of the clock that CPython reads on Linux.
#[derive(Clone, Copy)]
struct ClockInfo(&'static str);

weighs!(ClockInfo = 16);

impl Object for ClockInfo {
    fn trace(&self, _: &mut Marker) {}
}

impl ClockInfo {
    fn of(heap: &Heap, args: &Args) -> Result<ClockInfo> {
        args.object(heap).map(|handle| heap[handle])
    }

    fn is_date(self) -> bool {
        self.0 == "REALTIME"
    }

    fn implementation(self) -> String {
        format!("clock_gettime(CLOCK_{})", self.0)
    }
}

fn clock_info(heap: &mut Heap, args: &Args) -> Result<Val> {
    let name = match heap.str(str_argument(heap, args, 0)?) {
        "time" => "REALTIME",
        "monotonic" | "perf_counter" => "MONOTONIC",
        "process_time" => "PROCESS_CPUTIME_ID",
        "thread_time" => "THREAD_CPUTIME_ID",
        _ => return Err(Fault::value_error("unknown clock")),
    };
    heap.new_object(&CLOCK_INFO, ClockInfo(name))
}

fn sleep(heap: &mut Heap, args: &Args) -> Result<()> {
    let nanoseconds = match seconds_argument(heap, args[0])? {
        Val::Float(seconds) => to_i64((seconds.get().abs() * 1e9).ceil().copysign(seconds.get())),
        int => int.small_int().and_then(|seconds| seconds.checked_mul(NANOSECONDS)),
    };
    match nanoseconds {
        None => Err(Fault::overflow("timestamp out of range for C PyTime_t")),
        Some(..0) => Err(Fault::value_error("sleep length must be non-negative")),
        Some(length) => Clocks::read(heap).map(|clocks| clocks.slept = clocks.slept.saturating_add(length)),
    }
}

/// A timestamp, or else the present, as a zone shows it.
fn moment(heap: &mut Heap, timestamp: Option<Val>, zone: LocalZone) -> Result<Moment> {
    heap.meter.charge(FIELDS_FUEL)?;
    let seconds = match timestamp {
        Some(timestamp) => split_timestamp(heap, timestamp, f64::floor)?.0,
        None => Clocks::date(heap, false)?.div_euclid(SECOND),
    };
    zone.moment(seconds, 0)
}

fn broken_down(heap: &mut Heap, args: &Args, zone: LocalZone, name: &str) -> Result<Val> {
    let items = Fields::of(moment(heap, args.given(0), zone)?, 0).items();
    let name = heap.str_of(name)?;
    record::struct_time(heap, items, [name, Val::Int(zone.offset_seconds)])
}

/// The fields of a time tuple, which may be out of their ranges.
fn unchecked_fields(heap: &mut Heap, args: &Args, parameter: usize) -> Result<Fields<'static>> {
    heap.meter.charge(FIELDS_FUEL)?;
    let Val::Tuple(tuple) = heap.plain(args[parameter]) else {
        return Err(Fault::type_error("Tuple or struct_time argument required"));
    };
    let mut items = [0; 9];
    if heap[tuple].len() != items.len() {
        return Err(Fault::type_error(format!("{}(): illegal time tuple argument", args.member.name)));
    }
    for (index, item) in items.iter_mut().enumerate() {
        *item = c_int(heap, heap[tuple][index])?;
    }
    if i32::try_from(items[0] - 1900).is_err() {
        return Err(Fault::overflow("year out of range"));
    }
    let offset_seconds = match record::extras(heap, args[parameter])[1] {
        Val::None => 0,
        offset => ops::index(heap, offset)?,
    };
    Ok(Fields { offset_seconds, ..Fields::from_items(items) })
}

/// The fields of a time tuple, in which a month or a day of zero is the first. With no tuple, those of the present.
fn fields_or_now(heap: &mut Heap, args: &Args, parameter: usize) -> Result<Fields<'static>> {
    if args.get(parameter).is_none() {
        Clocks::date(heap, false)?;
        let zone = LocalZone::of(heap)?;
        return Ok(Fields {
            offset_seconds: zone.offset_seconds,
            ..Fields::of(moment(heap, None, zone)?, 0)
        });
    }
    let given = unchecked_fields(heap, args, parameter)?;
    let from_sunday = (given.weekday + 1) % 7;
    let bounds = [
        ("month", given.month, 12),
        ("day of month", given.day, 31),
        ("hour", given.hour, 23),
        ("minute", given.minute, 59),
        ("seconds", given.second, 61),
        ("day of week", from_sunday, 6),
        ("day of year", given.day_of_year, 366),
    ];
    if let Some((name, ..)) = bounds.into_iter().find(|&(_, field, most)| !(0..=most).contains(&field)) {
        return Err(Fault::value_error(format!("{name} out of range")));
    }
    let [month, day, day_of_year] = [given.month, given.day, given.day_of_year].map(|field| field.max(1));
    Ok(Fields { month, day, day_of_year, weekday: (from_sunday + 6) % 7, ..given })
}

fn make_time(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (fields, zone) = (unchecked_fields(heap, args, 0)?, LocalZone::of(heap)?);
    let seconds = fields.timestamp(zone);
    zone.moment(seconds, 0).map_err(|_| Fault::overflow("mktime argument out of range"))?;
    Ok(Val::float(seconds as f64))
}

fn ascii_time(heap: &mut Heap, fields: &Fields) -> Result<Val> {
    heap.meter.charge(CTIME_FUEL)?;
    heap.str_of(&strftime::expand("%c", fields))
}

fn format_time(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (format, fields) = (str_argument(heap, args, 0)?, fields_or_now(heap, args, 1)?);
    let zone = match heap.plain(record::extras(heap, args[1])[0]) {
        Val::Str(name) => heap.str(name),
        Val::None => "",
        _ => return Err(Fault::type_error("bad argument type for built-in operation")),
    };
    let text = strftime::strftime(
        &heap.meter,
        heap.str(format),
        &Fields { zone, ..fields },
        LocalZone::known(heap),
    )?;
    heap.new_str(text)
}

fn parse_time(heap: &mut Heap, args: &Args) -> Result<Val> {
    let text = |index: usize| {
        args[index].as_str().map(|id| heap.str(id)).ok_or_else(|| {
            let given = heap.type_name(args[index]);
            Fault::type_error(format!("strptime() argument {index} must be str, not <class '{given}'>"))
        })
    };
    let (text, format) = (text(0)?, args.get(1).map_or(Ok("%a %b %d %H:%M:%S %Y"), |_| text(1))?);
    let found = parsed::strptime(&heap.meter, text, format, LocalZone::known(heap))?;
    let (items, name) = (found.fields.items(), found.fields.zone.to_owned());
    let offset = found.offset.map_or(Val::None, |offset| Val::Int(offset / SECOND));
    let name = if name.is_empty() { Val::None } else { heap.str_of(&name)? };
    record::struct_time(heap, items, [name, offset])
}

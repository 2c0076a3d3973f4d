//! The declarations of `date`, `time` and `datetime`.

use super::civil::{DAY, Date, Moment, TimeOfDay};
use super::duration::Duration;
use super::stamp::{Kind, Stamp};
use super::zone::Question;
use super::{comparisons, constant, construct, convert, operators, text, timedelta, zone};
use crate::fault::Result;
use crate::heap::{Args, Heap, NativeClass, Table, Val, natives};
use crate::lang::CompareOp;

/// What a `time` and a `datetime` have in common.
macro_rules! clock_members {
    ($class:expr) => {
        natives![of $class;
            field "hour" => |heap, args| field(heap, args, 3);
            field "minute" => |heap, args| field(heap, args, 4);
            field "second" => |heap, args| field(heap, args, 5);
            field "microsecond" => |heap, args| field(heap, args, 6);
            field "tzinfo" => |heap, args| Ok(Stamp::this(heap, args)?.tzinfo);
            field "fold" => |heap, args| Ok(i64::from(Stamp::this(heap, args)?.fold));
            method "utcoffset()" => |heap, args| zone::ask(heap, args.receiver, Question::Offset);
            method "dst()" => |heap, args| zone::ask(heap, args.receiver, Question::Dst);
            method "tzname()" => |heap, args| zone::ask(heap, args.receiver, Question::Name);
        ]
    };
}

/// What a `date` and a `time` have in common, and a `datetime` inherits.
macro_rules! shared_members {
    ($class:expr) => {
        natives![of $class;
            method "strftime(format: plain)" => text::strftime;
            method "__format__(format: plain, /)" => text::format;
            method "__hash__()" => operators::hash;
        ]
    };
}

pub(crate) static DATE: NativeClass = NativeClass {
    name: "datetime.date",
    absent: "__rsub__",
    tables: &[OF_DATE, shared_members!(&DATE), comparisons!(&DATE, operators::compare_dates)],
    ..NativeClass::PLAIN
};

pub(crate) static TIME: NativeClass = NativeClass {
    name: "datetime.time",
    tables: &[
        OF_TIME,
        clock_members!(&TIME),
        shared_members!(&TIME),
        comparisons!(&TIME, operators::compare),
    ],
    ..NativeClass::PLAIN
};

pub(crate) static DATETIME: NativeClass = NativeClass {
    name: "datetime.datetime",
    bases: &[&DATE],
    tables: &[OF_DATETIME, clock_members!(&DATETIME), comparisons!(&DATETIME, operators::compare)],
    ..NativeClass::PLAIN
};

static OF_DATE: Table = natives![of &DATE;
    constructor "__new__(*arguments, **keywords)" => |heap, args| construct::new(heap, args, Kind::Date);
    field "year" => |heap, args| field(heap, args, 0);
    field "month" => |heap, args| field(heap, args, 1);
    field "day" => |heap, args| field(heap, args, 2);
    constant "min" => |heap, args| constant(heap, args, |heap| Stamp::date(Date::MIN).value(heap));
    constant "max" => |heap, args| constant(heap, args, |heap| Stamp::date(Date::MAX).value(heap));
    constant "resolution" => |heap, args| constant(heap, args, |heap| timedelta::new(heap, Duration::of(DAY)));
    classmethod "today()" => convert::today;
    classmethod "fromtimestamp(timestamp, /)" => convert::date_from_timestamp;
    classmethod "fromordinal(ordinal, /)" => construct::from_ordinal;
    classmethod "fromisocalendar(year, week, day)" => construct::from_iso_calendar;
    classmethod "fromisoformat(text: plain, /)" => |heap, args| construct::from_iso(heap, args, Kind::Date);
    method "replace(year=, month=, day=)" => |heap, args| construct::replace(heap, args, Kind::Date);
    method "__replace__(*, year=, month=, day=)" => |heap, args| construct::replace(heap, args, Kind::Date);
    method "toordinal()" => |heap, args| Ok(date(heap, args)?.ordinal());
    method "weekday()" => |heap, args| Ok(date(heap, args)?.weekday());
    method "isoweekday()" => |heap, args| Ok(date(heap, args)?.weekday() + 1);
    method "isocalendar()" => |heap, args| super::record::iso_calendar_date(heap, date(heap, args)?);
    method "timetuple()" => convert::time_tuple;
    method "isoformat()" => text::iso_date;
    method "ctime()" => text::ctime;
    method "__add__(other, /)" => |heap, args| operators::add_days(heap, args, 1);
    method "__radd__(other, /)" => |heap, args| operators::add_days(heap, args, 1);
    method "__sub__(other, /)" => operators::subtract_from_date;
    method "__repr__()" => |heap, args| text::repr(heap, args, Kind::Date);
    method "__str__()" => |heap, args| text::str(heap, args, Kind::Date);
];

static OF_TIME: Table = natives![of &TIME;
    constructor "__new__(*arguments, **keywords)" => |heap, args| construct::new(heap, args, Kind::Time);
    constant "min" => |heap, args| constant(heap, args, |heap| Stamp::time(TimeOfDay::MIN, Val::None).value(heap));
    constant "max" => |heap, args| constant(heap, args, |heap| Stamp::time(TimeOfDay::MAX, Val::None).value(heap));
    constant "resolution" => |heap, args| constant(heap, args, |heap| timedelta::new(heap, Duration::of(1)));
    classmethod "fromisoformat(text: plain, /)" => |heap, args| construct::from_iso(heap, args, Kind::Time);
    method "replace(hour=, minute=, second=, microsecond=, tzinfo=, *, fold=)" => |heap, args| {
        construct::replace(heap, args, Kind::Time)
    };
    method "__replace__(*, hour=, minute=, second=, microsecond=, tzinfo=, fold=)" => |heap, args| {
        construct::replace(heap, args, Kind::Time)
    };
    method "isoformat(timespec: plain=)" => text::iso_time;
    method "__repr__()" => |heap, args| text::repr(heap, args, Kind::Time);
    method "__str__()" => |heap, args| text::str(heap, args, Kind::Time);
];

static OF_DATETIME: Table = natives![of &DATETIME;
    constructor "__new__(*arguments, **keywords)" => |heap, args| construct::new(heap, args, Kind::DateTime);
    constant "min" => |heap, args| constant(heap, args, |heap| naive(heap, Date::MIN, TimeOfDay::MIN));
    constant "max" => |heap, args| constant(heap, args, |heap| naive(heap, Date::MAX, TimeOfDay::MAX));
    constant "resolution" => |heap, args| constant(heap, args, |heap| timedelta::new(heap, Duration::of(1)));
    classmethod "now(tz=)" => convert::now;
    classmethod "utcnow()" => convert::utc_now;
    classmethod "fromtimestamp(timestamp, tz=)" => convert::from_timestamp;
    classmethod "utcfromtimestamp(timestamp, /)" => convert::utc_from_timestamp;
    classmethod "combine(date, time, tzinfo=)" => construct::combine;
    classmethod "fromisoformat(text: plain, /)" => |heap, args| construct::from_iso(heap, args, Kind::DateTime);
    classmethod "strptime(text: plain, format: plain, /)" => construct::strptime;
    method "replace(year=, month=, day=, hour=, minute=, second=, microsecond=, tzinfo=, *, fold=)" => |heap, args| {
        construct::replace(heap, args, Kind::DateTime)
    };
    method "__replace__(*, year=, month=, day=, hour=, minute=, second=, microsecond=, tzinfo=, fold=)" => |heap, args| {
        construct::replace(heap, args, Kind::DateTime)
    };
    method "date()" => |heap, args| Stamp::date(date(heap, args)?).value(heap);
    method "time()" => |heap, args| time_part(Stamp { tzinfo: Val::None, ..Stamp::this(heap, args)? }).value(heap);
    method "timetz()" => |heap, args| time_part(Stamp::this(heap, args)?).value(heap);
    method "astimezone(tz=)" => convert::as_timezone;
    method "timestamp()" => convert::timestamp;
    method "utctimetuple()" => convert::utc_time_tuple;
    method "isoformat(sep: plain=, timespec: plain=)" => text::iso_datetime;
    method "__add__(other, /)" => |heap, args| operators::add(heap, args, 1);
    method "__radd__(other, /)" => |heap, args| operators::add(heap, args, 1);
    method "__sub__(other, /)" => operators::subtract;
    method "__repr__()" => |heap, args| text::repr(heap, args, Kind::DateTime);
    method "__str__()" => |heap, args| text::str(heap, args, Kind::DateTime);
];

fn field(heap: &Heap, args: &Args, index: usize) -> Result<i64> {
    Ok(Stamp::this(heap, args)?.fields()[index])
}

fn date(heap: &Heap, args: &Args) -> Result<Date> {
    heap.meter.charge(3)?;
    Ok(Stamp::this(heap, args)?.moment.date)
}

fn naive(heap: &mut Heap, date: Date, time: TimeOfDay) -> Result<Val> {
    Stamp::datetime(Moment { date, time }, Val::None).value(heap)
}

fn time_part(whole: Stamp) -> Stamp {
    Stamp { fold: whole.fold, ..Stamp::time(whole.moment.time, whole.tzinfo) }
}

//! `Decimal`, `Fraction`, and the types of `datetime`. Their modules are imported when first needed.

use noexec::{BigInt, Date, Time, TimeDelta, View};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{IntoPyDict, PyTuple, PyType};

const MICROSECONDS_PER_SECOND: i64 = 1_000_000;
const SECONDS_PER_DAY: i64 = 86_400;

macro_rules! classes {
    ($($function:ident: $module:literal $name:literal,)*) => {$(
        fn $function(py: Python<'_>) -> PyResult<&Bound<'_, PyType>> {
            static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
            CLASS.import(py, $module, $name)
        }
    )*};
}

classes! {
    decimal: "decimal" "Decimal",
    fraction: "fractions" "Fraction",
    lowest_terms: "noexec._plain" "LowestTerms",
    date: "datetime" "date",
    time: "datetime" "time",
    datetime: "datetime" "datetime",
    timedelta: "datetime" "timedelta",
    timezone: "datetime" "timezone",
}

/// The contents of an object of one of those types.
pub enum Standard {
    Decimal(String),
    Fraction(BigInt, BigInt),
    Date(Date),
    /// A `time` or a `datetime`, with the name of its zone, which the `Time` leaves out.
    Moment(Option<Date>, Time<'static>, Option<String>),
    TimeDelta(TimeDelta),
}

impl Standard {
    /// None for any other type, and for a zone that is not a `timezone`, whose rules a run would not have.
    pub fn read(object: &Bound<'_, PyAny>) -> PyResult<Option<Standard>> {
        let (py, class) = (object.py(), object.get_type());
        Ok(Some(if class.is(decimal(py)?) {
            Standard::Decimal(object.str()?.to_str()?.into())
        } else if class.is(date(py)?) {
            Standard::Date(read_date(object)?)
        } else if class.is(datetime(py)?) {
            return read_moment(Some(read_date(object)?), object);
        } else if class.is(time(py)?) {
            return read_moment(None, object);
        } else if class.is(timedelta(py)?) {
            Standard::TimeDelta(read_delta(object)?)
        } else if class.is(fraction(py)?) {
            let (numerator, denominator) = object.call_method0(intern!(py, "as_integer_ratio"))?.extract()?;
            Standard::Fraction(numerator, denominator)
        } else {
            return Ok(None);
        }))
    }

    pub fn view(&self) -> View<'_> {
        match self {
            Standard::Decimal(text) => View::Decimal(text),
            Standard::Fraction(numerator, denominator) => View::Fraction(numerator, denominator),
            Standard::Date(day) => View::Date(*day),
            Standard::Moment(day, clock, zone_name) => {
                let clock = Time { zone_name: zone_name.as_deref(), ..*clock };
                day.map_or(View::Time(clock), |day| View::DateTime(day, clock))
            }
            Standard::TimeDelta(delta) => View::TimeDelta(*delta),
        }
    }

    /// About what its copy takes.
    pub fn bytes(&self) -> u64 {
        const BOX: u64 = 32;
        BOX + match self {
            Standard::Decimal(text) | Standard::Moment(_, _, Some(text)) => text.len() as u64,
            Standard::Fraction(numerator, denominator) => (numerator.bits() + denominator.bits()) / 8,
            _ => 0,
        }
    }
}

macro_rules! field {
    ($object:ident . $name:ident) => {
        $object.getattr(intern!($object.py(), stringify!($name)))?.extract()?
    };
}

fn read_date(day: &Bound<'_, PyAny>) -> PyResult<Date> {
    Ok(Date { year: field!(day.year), month: field!(day.month), day: field!(day.day) })
}

fn read_delta(delta: &Bound<'_, PyAny>) -> PyResult<TimeDelta> {
    Ok(TimeDelta {
        days: field!(delta.days),
        seconds: field!(delta.seconds),
        microseconds: field!(delta.microseconds),
    })
}

fn read_moment(day: Option<Date>, moment: &Bound<'_, PyAny>) -> PyResult<Option<Standard>> {
    let py = moment.py();
    let zone = moment.getattr(intern!(py, "tzinfo"))?;
    let (offset, zone_name) = if zone.is_none() {
        (None, None)
    } else if zone.get_type().is(timezone(py)?) {
        // Only this tells a name that was given from one that `tzname` makes up.
        let arguments = zone.call_method0(intern!(py, "__getinitargs__"))?;
        let TimeDelta { days, seconds, microseconds } = read_delta(&arguments.get_item(0)?)?;
        let seconds = i64::from(days) * SECONDS_PER_DAY + i64::from(seconds);
        let name = if arguments.len()? > 1 { arguments.get_item(1)?.extract().ok() } else { None };
        (Some(seconds * MICROSECONDS_PER_SECOND + i64::from(microseconds)), name)
    } else {
        return Ok(None);
    };
    let fold: u8 = field!(moment.fold);
    let clock = Time {
        hour: field!(moment.hour),
        minute: field!(moment.minute),
        second: field!(moment.second),
        microsecond: field!(moment.microsecond),
        fold: fold != 0,
        offset,
        zone_name: None,
    };
    Ok(Some(Standard::Moment(day, clock, zone_name)))
}

/// None if the view is of no such type.
pub fn make<'py>(py: Python<'py>, view: &View<'_>) -> PyResult<Option<Bound<'py, PyAny>>> {
    match *view {
        View::Decimal(text) => decimal(py)?.call1((text,)),
        View::Fraction(numerator, denominator) => {
            fraction(py)?.call1((lowest_terms(py)?.call1((numerator, denominator))?,))
        }
        View::Date(Date { year, month, day }) => date(py)?.call1((year, month, day)),
        View::Time(clock) => make_moment(time(py)?, &[], &clock),
        View::DateTime(Date { year, month, day }, clock) => {
            make_moment(datetime(py)?, &[year.into(), month.into(), day.into()], &clock)
        }
        View::TimeDelta(TimeDelta { days, seconds, microseconds }) => {
            timedelta(py)?.call1((days, seconds, microseconds))
        }
        _ => return Ok(None),
    }
    .map(Some)
}

fn make_moment<'py>(
    class: &Bound<'py, PyType>,
    day: &[u32],
    clock: &Time<'_>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = class.py();
    let keywords = [(intern!(py, "fold"), u8::from(clock.fold))].into_py_dict(py)?;
    if let Some(microseconds) = clock.offset {
        let offset = timedelta(py)?.call1((0, 0, microseconds))?;
        let zone = match clock.zone_name {
            Some(name) => timezone(py)?.call1((offset, name)),
            None => timezone(py)?.call1((offset,)),
        };
        keywords.set_item(intern!(py, "tzinfo"), zone?)?;
    }
    let fields = [day, &[clock.hour.into(), clock.minute.into(), clock.second.into(), clock.microsecond]];
    class.call(PyTuple::new(py, fields.concat())?, Some(&keywords))
}

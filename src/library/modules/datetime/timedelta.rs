//! `datetime.timedelta`.

use num_bigint::Sign;

use super::civil::{DAY, SECOND};
use super::duration::{Amount, Duration, HUGE, Total};
use super::{comparisons, constant, worded_as};
use crate::buffer::weighs;
use crate::call::arguments;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, Marker, Member, NativeClass, Object, Table, Val, natives};
use crate::lang::CompareOp;
use crate::num::int::{ratio, ratio_i64};
use crate::ops;

/// For a division in 128 bits.
const SCALING_FUEL: u64 = 24;
const TEXT_FUEL: u64 = 60;

pub(crate) static TIMEDELTA: NativeClass = NativeClass {
    name: "datetime.timedelta",
    absent: "__rdivmod__ __rfloordiv__ __rmod__ __rtruediv__",
    tables: &[MEMBERS, comparisons!(&TIMEDELTA, compare)],
    ..NativeClass::PLAIN
};

static MEMBERS: Table = natives![of &TIMEDELTA;
    constructor "__new__(*arguments, **keywords)" => construct;
    field "days" => |heap, args| Ok(this(heap, args)?.days);
    field "seconds" => |heap, args| Ok(this(heap, args)?.fields()[1]);
    field "microseconds" => |heap, args| Ok(this(heap, args)?.fields()[2]);
    constant "min" => |heap, args| constant(heap, args, |heap| new(heap, Duration::MIN));
    constant "max" => |heap, args| constant(heap, args, |heap| new(heap, Duration::MAX));
    constant "resolution" => |heap, args| constant(heap, args, |heap| new(heap, Duration::of(1)));
    method "total_seconds()" => |heap, args| quotient(heap, this(heap, args)?.microseconds(), SECOND.into());
    method "__add__(other, /)" => |heap, args| sum(heap, args, [1, 1]);
    method "__radd__(other, /)" => |heap, args| sum(heap, args, [1, 1]);
    method "__sub__(other, /)" => |heap, args| sum(heap, args, [1, -1]);
    method "__rsub__(other, /)" => |heap, args| sum(heap, args, [-1, 1]);
    method "__mul__(other, /)" => multiply;
    method "__rmul__(other, /)" => multiply;
    method "__truediv__(other, /)" => divide;
    method "__floordiv__(other, /)" => floor_divide;
    method "__mod__(other, /)" => remainder;
    method "__divmod__(other, /)" => div_mod;
    method "__pos__()" => |heap, args| signed(heap, args, |_| 1);
    method "__neg__()" => |heap, args| signed(heap, args, |_| -1);
    method "__abs__()" => |heap, args| signed(heap, args, |days| if days < 0 { -1 } else { 1 });
    method "__bool__()" => |heap, args| Ok(this(heap, args)? != Duration::default());
    method "__hash__()" => |heap, args| hash(heap, this(heap, args)?);
    method "__repr__()" => repr;
    method "__str__()" => |heap, args| {
        heap.meter.charge(TEXT_FUEL)?;
        heap.str_of(&this(heap, args)?.to_string())
    };
];

weighs!(Duration = 16);

impl Object for Duration {
    fn trace(&self, _: &mut Marker) {}
}

pub(crate) fn new(heap: &mut Heap, duration: Duration) -> Result<Val> {
    heap.new_object(&TIMEDELTA, duration)
}

pub(crate) fn duration(heap: &Heap, value: Val) -> Option<Duration> {
    heap.downcast(value).map(|handle| heap[handle])
}

fn this(heap: &Heap, args: &Args) -> Result<Duration> {
    args.object(heap).map(|handle| heap[handle])
}

fn amount(heap: &Heap, value: Val) -> Option<Amount> {
    Some(match heap.plain(value) {
        Val::Float(amount) => Amount::Float(amount.get()),
        Val::BigInt(id) => {
            let far = if heap[id].sign() == Sign::Minus { -HUGE } else { HUGE };
            Amount::Int(i128::try_from(&heap[id]).map_or(far, |amount| amount.clamp(-HUGE, HUGE)))
        }
        other => Amount::Int(other.small_int()?.into()),
    })
}

fn construct(heap: &mut Heap, args: &Args) -> Result<Val> {
    const UNITS: [(usize, &str, i64); 7] = [
        (2, "microseconds", 1),
        (3, "milliseconds", 1000),
        (1, "seconds", SECOND),
        (4, "minutes", 60 * SECOND),
        (5, "hours", 3600 * SECOND),
        (0, "days", DAY),
        (6, "weeks", 7 * DAY),
    ];
    static NEW: Member =
        worded_as("__new__(days=, seconds=, microseconds=, milliseconds=, minutes=, hours=, weeks=)");
    let (values, _) = arguments::bind(heap, &NEW, &NEW.signature, args.rest, args.keywords)?;
    let (args, mut total) = (Args { values: &values, ..*args }, Total::default());
    for (parameter, name, unit) in UNITS {
        let Some(value) = args.get(parameter) else { continue };
        heap.meter.charge(6)?;
        let wrong = || format!("unsupported type for timedelta {name} component: {}", heap.type_name(value));
        total.add(amount(heap, value).ok_or_else(|| Fault::type_error(wrong()))?, unit)?;
    }
    new(heap, total.finish()?)
}

fn compare(heap: &mut Heap, args: &Args, op: CompareOp) -> Result<Val> {
    let own = this(heap, args)?;
    Ok(duration(heap, args[0]).map_or(Val::NotImplemented, |other| super::holds(op, own.cmp(&other))))
}

/// That of the tuple of its fields, as in CPython, so that sets have the same order.
pub(super) fn hash(heap: &mut Heap, duration: Duration) -> Result<i64> {
    let fields = heap.tuple_of(&duration.fields().map(Val::Int))?;
    Ok(ops::hash(heap, fields)? as i64)
}

fn sum(heap: &mut Heap, args: &Args, [p, q]: [i64; 2]) -> Result<Val> {
    let (a, Some(b)) = (this(heap, args)?, duration(heap, args[0])) else { return Ok(Val::NotImplemented) };
    new(heap, Duration::new(p * a.days + q * b.days, p * a.rest + q * b.rest)?)
}

fn signed(heap: &mut Heap, args: &Args, sign_for_days: fn(i64) -> i64) -> Result<Val> {
    let Duration { days, rest } = this(heap, args)?;
    new(heap, Duration::new(sign_for_days(days) * days, sign_for_days(days) * rest)?)
}

fn multiply(heap: &mut Heap, args: &Args) -> Result<Val> {
    let Some(factor) = amount(heap, args[0]) else { return Ok(Val::NotImplemented) };
    heap.meter.charge(SCALING_FUEL / 2)?;
    new(heap, this(heap, args)?.times(factor)?)
}

pub(crate) fn quotient(heap: &Heap, dividend: i128, divisor: i128) -> Result<Val> {
    heap.meter.charge(SCALING_FUEL / 2)?;
    let quotient = match (i64::try_from(dividend), i64::try_from(divisor)) {
        (Ok(dividend), Ok(divisor)) => ratio_i64(dividend, divisor),
        _ => ratio(&heap.meter, &dividend.into(), &divisor.into()),
    };
    quotient.map(Val::float)
}

fn divide(heap: &mut Heap, args: &Args) -> Result<Val> {
    let own = this(heap, args)?;
    if let Some(divisor) = duration(heap, args[0]) {
        return quotient(heap, own.microseconds(), divisor.microseconds());
    }
    let Some(divisor) = amount(heap, args[0]) else { return Ok(Val::NotImplemented) };
    heap.meter.charge(SCALING_FUEL)?;
    new(heap, own.divided(divisor)?)
}

fn floor_divide(heap: &mut Heap, args: &Args) -> Result<Val> {
    heap.meter.charge(SCALING_FUEL)?;
    match (this(heap, args)?, duration(heap, args[0]), amount(heap, args[0])) {
        (own, Some(divisor), _) => heap.new_i128(own.div_mod(divisor.microseconds())?.0),
        (own, _, Some(Amount::Int(divisor))) => {
            new(heap, Duration::from_microseconds(own.div_mod(divisor)?.0)?)
        }
        _ => Ok(Val::NotImplemented),
    }
}

fn remainder(heap: &mut Heap, args: &Args) -> Result<Val> {
    let Some(divisor) = duration(heap, args[0]) else { return Ok(Val::NotImplemented) };
    heap.meter.charge(SCALING_FUEL)?;
    let parts = this(heap, args)?.div_mod(divisor.microseconds());
    let (_, rest) = parts.map_err(|_| Fault::zero_division("integer modulo by zero"))?;
    new(heap, Duration::from_microseconds(rest)?)
}

fn div_mod(heap: &mut Heap, args: &Args) -> Result<Val> {
    let Some(divisor) = duration(heap, args[0]) else { return Ok(Val::NotImplemented) };
    heap.meter.charge(SCALING_FUEL)?;
    let (times, rest) = this(heap, args)?.div_mod(divisor.microseconds())?;
    let pair = [heap.new_i128(times)?, new(heap, Duration::from_microseconds(rest)?)?];
    heap.tuple_of(&pair)
}

fn repr(heap: &mut Heap, args: &Args) -> Result<Val> {
    heap.meter.charge(2 * TEXT_FUEL)?;
    let mut text = format!("{}(", heap.type_name(args.receiver));
    this(heap, args)?.push_arguments(&mut text);
    heap.str_of(&(text + ")"))
}

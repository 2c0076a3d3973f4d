//! The class `Decimal`, apart from its arithmetic.

use std::borrow::Cow;

use num_bigint::BigInt;

use super::arithmetic::{Decimal, Kind, Notation, Rounding};
use super::compare::compare;
use super::{construct, current, format, make_hidden, operations};
use crate::buffer::{Text, weighs};
use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, Marker, NativeClass, Object, Seq, Step, Table, Val, natives};
use crate::lang::CompareOp;
use crate::num::{Complex, int};
use crate::ops;

pub(crate) static DECIMAL: NativeClass = NativeClass {
    name: "decimal.Decimal",
    tables: &[operations::OF_DECIMAL, operations::DECIMAL_ONLY, operations::DECIMAL_TESTS, MEMBERS],
    ..NativeClass::PLAIN
};

static MEMBERS: Table = natives![of &DECIMAL;
    constructor "__new__(value=, context=)" => construct::new;
    classmethod "from_float(f, /)" => construct::from_float;
    field "real" => |_, args| Ok(args.receiver);
    field "imag" => |heap, _| store(heap, 0.into());
    method "conjugate()" => |_, args| Ok(args.receiver);
    method "canonical()" => |_, args| Ok(args.receiver);
    method "is_canonical()" => |_, _| Ok(true);
    method "radix()" => |heap, _| store(heap, 10.into());
    method "adjusted()" => |heap, args| this(heap, args).map(|value| if value.is_finite() { value.adjusted() } else { 0 });
    method "as_tuple()" => as_tuple;
    method "as_integer_ratio()" => as_integer_ratio;
    method "to_eng_string(context=)" => |heap, args| spell(heap, args.this, args.given(0), Notation::Engineering, ["", ""]);
    method "__str__()" => |heap, args| spell(heap, args.this, None, Notation::General, ["", ""]);
    method "__repr__()" => |heap, args| spell(heap, args.this, None, Notation::General, ["Decimal('", "')"]);
    method "__format__(format_spec: plain, /)" => format::format;
    method "__copy__()" => |_, args| Ok(args.receiver);
    method "__deepcopy__(memo, /)" => |_, args| Ok(args.receiver);
    method "__hash__()" => hash;
    method "__bool__()" => |heap, args| Ok(!this(heap, args)?.is_zero());
    method "__float__()" => |heap, args| Ok(heap.new_float(this(heap, args)?.to_float(&heap.meter)?));
    method "__complex__()" => |heap, args| heap.new_complex(Complex::real(this(heap, args)?.to_float(&heap.meter)?));
    method "__int__()" => |heap, args| to_int(heap, args, Rounding::Down);
    method "__trunc__()" => |heap, args| to_int(heap, args, Rounding::Down);
    method "__floor__()" => |heap, args| to_int(heap, args, Rounding::Floor);
    method "__ceil__()" => |heap, args| to_int(heap, args, Rounding::Ceiling);
    method "__round__(ndigits: plain=, /)" => |heap, args| match args.get(0) {
        Some(places) => operations::round(heap, args.this, places),
        None => to_int(heap, args, Rounding::HalfEven),
    };
    method "__eq__(other, /)" => |heap, args| compare(heap, args, CompareOp::Eq);
    method "__ne__(other, /)" => |heap, args| compare(heap, args, CompareOp::NotEq);
    method "__lt__(other, /)" => |heap, args| compare(heap, args, CompareOp::Lt);
    method "__le__(other, /)" => |heap, args| compare(heap, args, CompareOp::LtEq);
    method "__gt__(other, /)" => |heap, args| compare(heap, args, CompareOp::Gt);
    method "__ge__(other, /)" => |heap, args| compare(heap, args, CompareOp::GtEq);
];

weighs!(Decimal = 64);

impl Object for Decimal {
    fn trace(&self, _: &mut Marker) {}

    fn bytes(&self) -> u64 {
        self.coefficient.bytes()
    }
}

#[inline]
pub(super) fn store(heap: &mut Heap, mut value: Decimal) -> Result<Val> {
    heap.meter.charge(4)?;
    value.coefficient.shrink();
    heap.meter.reserve(value.bytes())?;
    heap.new_object(&DECIMAL, value)
}

#[inline]
pub(super) fn held(heap: &Heap, value: Val) -> Option<&Decimal> {
    heap.downcast::<Decimal>(value).map(|handle| &heap[handle])
}

pub(super) fn this<'h>(heap: &'h Heap, args: &Args) -> Result<&'h Decimal> {
    Ok(&heap[args.object::<Decimal>(heap)?])
}

/// A decimal or an int, which are what arithmetic takes.
#[inline]
pub(super) fn operand(heap: &Heap, value: Val) -> Result<Option<Cow<'_, Decimal>>> {
    Ok(match heap.plain(value) {
        Val::BigInt(id) => Some(Cow::Owned(Decimal::from_int(&heap.meter, &heap[id])?)),
        int if let Some(small) = int.small_int() => Some(Cow::Owned(small.into())),
        other => held(heap, other).map(Cow::Borrowed),
    })
}

#[inline]
pub(super) fn required(heap: &Heap, value: Val) -> Result<Cow<'_, Decimal>> {
    let wrong = || {
        Fault::type_error(format!("conversion from {} to Decimal is not supported", heap.type_name(value)))
    };
    operand(heap, value)?.ok_or_else(wrong)
}

/// A decimal's numerator and denominator, not in lowest terms. `None` for any other value.
pub(crate) fn ratio(heap: &Heap, value: Val) -> Result<Option<[BigInt; 2]>> {
    held(heap, value).map(|value| value.to_ratio(&heap.meter)).transpose()
}

pub(super) fn spell(
    heap: &mut Heap,
    value: Val,
    context: Option<Val>,
    notation: Notation,
    around: [&str; 2],
) -> Result<Val> {
    let letter = current::context(heap, context).map(|context| heap[context].letter())?;
    let mut out = Text::copied(&heap.meter, around[0])?;
    required(heap, value)?.push(&heap.meter, &mut out, notation, letter)?;
    out.push_str(&heap.meter, around[1])?;
    heap.new_str(out)
}

fn to_int(heap: &mut Heap, args: &Args, rounding: Rounding) -> Result<Val> {
    heap.new_int(this(heap, args)?.to_int(&heap.meter, rounding)?)
}

fn hash(heap: &mut Heap, args: &Args) -> Result<i64> {
    let value = this(heap, args)?;
    match value.kind {
        Kind::SignalingNan => Err(Fault::type_error("Cannot hash a signaling NaN value")),
        Kind::QuietNan => Ok(ops::hash_identity(heap, args.receiver) as i64),
        Kind::Finite | Kind::Infinite => value.hash(&heap.meter),
    }
}

fn as_integer_ratio(heap: &mut Heap, args: &Args) -> Result<Val> {
    let [top, bottom] = this(heap, args)?.to_ratio(&heap.meter)?;
    let common = int::gcd(&heap.meter, &top, &bottom)?;
    let mut lowest = |term| heap.new_int(int::div_mod(&heap.meter, term, &common)?.0);
    let terms = [lowest(&top)?, lowest(&bottom)?];
    heap.tuple_of(&terms)
}

fn as_tuple(heap: &mut Heap, args: &Args) -> Result<Step> {
    let value = this(heap, args)?;
    let text = value.coefficient.to_text(&heap.meter)?;
    let shown = if value.is_nan() { text.trim_start_matches('0') } else { &text };
    let mut digits = Seq::filled(&heap.meter, Val::None, shown.len() as u64)?;
    digits.iter_mut().zip(shown.bytes()).for_each(|(place, digit)| *place = Val::Int((digit - b'0').into()));
    text.discard(&heap.meter);
    let sign = Val::Int(value.negative.into());
    let exponent = match value.kind {
        Kind::Finite => Val::Int(value.exponent),
        Kind::Infinite => heap.new_char('F')?,
        Kind::QuietNan => heap.new_char('n')?,
        Kind::SignalingNan => heap.new_char('N')?,
    };
    let digits = heap.new_tuple(digits)?;
    make_hidden(heap, "DecimalTuple", &[sign, digits, exponent])
}

//! `fractions`.

mod construct;
mod format;
mod operators;
mod parse;
mod ratio;
mod rounding;

use std::borrow::Cow;
use std::cmp::Ordering;

use num_bigint::BigInt;
use num_traits::Signed;

use crate::buffer::{Text, weighs};
use crate::fault::Result;
use crate::heap::{Args, Heap, Marker, Module, NativeClass, Object, Table, Val, natives};
use crate::lang::{BinaryOp, CompareOp, UnaryOp};
use crate::meter::Meter;
use crate::num::{Complex, hash, int};
use crate::ops::number;
use operators::{compare, forward, reflected};

pub(super) static MODULE: Module = Module {
    name: "fractions",
    tables: &[natives![in "fractions"; class "Fraction" => &FRACTION;]],
    absent: "Decimal functools math numbers operator re sys",
    ..Module::PLAIN
};

pub(crate) static FRACTION: NativeClass = NativeClass {
    name: "Fraction",
    module: "fractions",
    tables: &[MEMBERS],
    absent: "_numerator _denominator _from_coprime_ints",
    ..NativeClass::PLAIN
};

static MEMBERS: Table = natives![of &FRACTION;
    field "numerator" => |heap, args| Ok(Fraction::this(heap, args)?.0[0]);
    field "denominator" => |heap, args| Ok(Fraction::this(heap, args)?.0[1]);
    field "real" => |heap, args| Fraction::this(heap, args)?.store(heap);
    field "imag" => |_, _| Ok(0);
    constructor "__new__(numerator=, denominator=)" => construct::new;
    classmethod "from_float(f)" => construct::from_float;
    classmethod "from_decimal(dec)" => construct::from_decimal;
    method "limit_denominator(max_denominator=)" => rounding::limit_denominator;
    method "as_integer_ratio()" => |heap, args| heap.tuple_of(&Fraction::this(heap, args)?.0);
    method "is_integer()" => |heap, args| Ok(Fraction::this(heap, args)?.is_integer());
    method "conjugate()" => |heap, args| Fraction::this(heap, args)?.store(heap);
    method "__repr__()" => repr;
    method "__str__()" => str;
    method "__format__(format_spec: plain, /)" => format::format;
    method "__hash__()" => |heap, args| Fraction::this(heap, args)?.hash(heap);
    method "__bool__()" => |heap, args| Ok(Fraction::this(heap, args)?.sign(heap).is_ne());
    method "__copy__()" => construct::copy;
    method "__deepcopy__(memo)" => construct::copy;
    method "__pos__()" => |heap, args| Fraction::this(heap, args)?.store(heap);
    method "__neg__()" => |heap, args| Fraction::this(heap, args)?.negated(heap)?.store(heap);
    method "__abs__()" => abs;
    method "__float__()" => |heap, args| Fraction::this(heap, args)?.to_float(heap).map(Val::float);
    method "__complex__()" => |heap, args| heap.new_complex(Complex::real(Fraction::this(heap, args)?.to_float(heap)?));
    method "__int__()" => rounding::truncate;
    method "__trunc__()" => rounding::truncate;
    method "__floor__()" => |heap, args| Fraction::this(heap, args)?.floor(heap);
    method "__ceil__()" => |heap, args| Fraction::this(heap, args)?.ceiling(heap);
    method "__round__(ndigits: plain=)" => rounding::round;
    method "__eq__(other, /)" => |heap, args| compare(heap, args, CompareOp::Eq);
    method "__lt__(other, /)" => |heap, args| compare(heap, args, CompareOp::Lt);
    method "__le__(other, /)" => |heap, args| compare(heap, args, CompareOp::LtEq);
    method "__gt__(other, /)" => |heap, args| compare(heap, args, CompareOp::Gt);
    method "__ge__(other, /)" => |heap, args| compare(heap, args, CompareOp::GtEq);
    method "__add__(other, /)" => |heap, args| forward(heap, args, BinaryOp::Add);
    method "__radd__(other, /)" => |heap, args| reflected(heap, args, BinaryOp::Add);
    method "__sub__(other, /)" => |heap, args| forward(heap, args, BinaryOp::Sub);
    method "__rsub__(other, /)" => |heap, args| reflected(heap, args, BinaryOp::Sub);
    method "__mul__(other, /)" => |heap, args| forward(heap, args, BinaryOp::Mul);
    method "__rmul__(other, /)" => |heap, args| reflected(heap, args, BinaryOp::Mul);
    method "__truediv__(other, /)" => |heap, args| forward(heap, args, BinaryOp::Div);
    method "__rtruediv__(other, /)" => |heap, args| reflected(heap, args, BinaryOp::Div);
    method "__floordiv__(other, /)" => |heap, args| forward(heap, args, BinaryOp::FloorDiv);
    method "__rfloordiv__(other, /)" => |heap, args| reflected(heap, args, BinaryOp::FloorDiv);
    method "__mod__(other, /)" => |heap, args| forward(heap, args, BinaryOp::Mod);
    method "__rmod__(other, /)" => |heap, args| reflected(heap, args, BinaryOp::Mod);
    method "__divmod__(other, /)" => |heap, args| operators::div_mod(heap, [args.this, args[0]]);
    method "__rdivmod__(other, /)" => |heap, args| operators::div_mod(heap, [args[0], args.this]);
    method "__pow__(other, /)" => |heap, args| forward(heap, args, BinaryOp::Pow);
    method "__rpow__(other, /)" => operators::reflected_power;
];

/// A numerator and a positive denominator with no common factor. Each is an `Int` or a `BigInt`.
#[derive(Clone, Copy)]
pub(crate) struct Fraction(pub [Val; 2]);

weighs!(Fraction = 32);

impl Object for Fraction {
    fn trace(&self, marker: &mut Marker) {
        marker.mark_all(&self.0);
    }
}

impl Fraction {
    /// A fraction or an int.
    #[inline]
    pub fn of(heap: &Heap, value: Val) -> Option<Self> {
        match heap.plain(value) {
            truth @ (Val::False | Val::True) => Some(Fraction([Val::Int(truth.small_int()?), Val::Int(1)])),
            int @ (Val::Int(_) | Val::BigInt(_)) => Some(Fraction([int, Val::Int(1)])),
            other => heap.downcast::<Fraction>(other).map(|handle| heap[handle]),
        }
    }

    #[inline]
    fn this(heap: &Heap, args: &Args) -> Result<Self> {
        Ok(heap[args.object::<Fraction>(heap)?])
    }

    /// From terms that are already lowest.
    fn of_terms(heap: &mut Heap, [top, bottom]: [BigInt; 2]) -> Result<Self> {
        Ok(Fraction([heap.new_int(top)?, heap.new_int(bottom)?]))
    }

    /// From any terms but a denominator of zero.
    pub fn reduced(heap: &mut Heap, [top, bottom]: [BigInt; 2]) -> Result<Self> {
        let [top, bottom] = ratio::reduce(&heap.meter, [&top, &bottom])?;
        Ok(Fraction([heap.copy_int(&top)?, heap.copy_int(&bottom)?]))
    }

    #[inline]
    pub fn store(self, heap: &mut Heap) -> Result<Val> {
        heap.meter.charge(4)?;
        heap.new_object(&FRACTION, self)
    }

    #[inline]
    fn small(self) -> Option<[i64; 2]> {
        if let [Val::Int(top), Val::Int(bottom)] = self.0 { Some([top, bottom]) } else { None }
    }

    fn terms(self, heap: &Heap) -> [Cow<'_, BigInt>; 2] {
        self.0.map(|term| number::as_int(heap, term).unwrap_or_default())
    }

    /// Lends the terms of two fractions, however small, as big ints.
    fn with<T>(
        self,
        heap: &Heap,
        other: Self,
        work: impl FnOnce(&Meter, ratio::Terms, ratio::Terms) -> T,
    ) -> T {
        let (left, right) = (self.terms(heap), other.terms(heap));
        work(&heap.meter, [&left[0], &left[1]], [&right[0], &right[1]])
    }

    fn is_integer(self) -> bool {
        matches!(self.0[1], Val::Int(1))
    }

    fn sign(self, heap: &Heap) -> Ordering {
        match self.0[0] {
            Val::BigInt(id) if heap[id].is_negative() => Ordering::Less,
            top => top.small_int().unwrap_or(1).cmp(&0),
        }
    }

    fn negated(self, heap: &mut Heap) -> Result<Self> {
        Ok(Fraction([number::unary(heap, UnaryOp::Minus, self.0[0])?.unwrap_or_default(), self.0[1]]))
    }

    fn to_float(self, heap: &Heap) -> Result<f64> {
        heap.meter.charge(4)?;
        if let Some([top, bottom]) = self.small() {
            return int::ratio_i64(top, bottom);
        }
        let [top, bottom] = self.terms(heap);
        int::ratio(&heap.meter, &top, &bottom)
    }

    fn hash(self, heap: &Heap) -> Result<i64> {
        let [top, bottom] = self.terms(heap);
        let residues = [hash::residue(&heap.meter, &top)?, hash::residue(&heap.meter, &bottom)?];
        ratio::hash(&heap.meter, residues, top.is_negative())
    }
}

fn abs(heap: &mut Heap, args: &Args) -> Result<Val> {
    let fraction = Fraction::this(heap, args)?;
    if fraction.sign(heap).is_lt() { fraction.negated(heap)? } else { fraction }.store(heap)
}

fn repr(heap: &mut Heap, args: &Args) -> Result<Val> {
    let mut out = Text::copied(&heap.meter, heap.short_class_name(heap.class_of(args.receiver)))?;
    for (before, term) in ["(", ", "].into_iter().zip(Fraction::this(heap, args)?.0) {
        out.push_str(&heap.meter, before)?;
        number::push_repr(heap, &mut out, term)?;
    }
    out.push(&heap.meter, ')')?;
    heap.new_str(out)
}

fn str(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (fraction, mut out) = (Fraction::this(heap, args)?, Text::default());
    number::push_repr(heap, &mut out, fraction.0[0])?;
    if !fraction.is_integer() {
        out.push(&heap.meter, '/')?;
        number::push_repr(heap, &mut out, fraction.0[1])?;
    }
    heap.new_str(out)
}

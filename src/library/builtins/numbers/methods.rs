//! The methods and fields of int, float and complex.

use super::{bytes, classes, integer, without_bool};
use crate::fault::{Fault, Result};
use crate::heap::classes::{BOOL, COMPLEX, FLOAT, INT};
use crate::heap::{Args, Heap, Step, Table, Val, natives};
use crate::library::builtins::forward::forwards;
use crate::num::{Complex, float, hex, int};
use crate::ops::{self, number};

const HEX_FUEL: u64 = 40;

pub(in crate::library) static INT_MEMBERS: &[Table] = &[
    natives![of &INT;
        constructor "__new__(*arguments, **keywords)" in Calc => classes::int, usually classes::usual_int;
        method "as_integer_ratio()" in Calc => |heap, args| heap.tuple_of(&[without_bool(args.this), Val::Int(1)]);
        method "bit_count()" in Calc => |heap, args| Ok(int::bit_count(&heap.meter, &*integer(heap, args.this)?)? as i64);
        method "bit_length()" in Calc => |heap, args| Ok(integer(heap, args.this)?.bits() as i64);
        method "conjugate()" in Calc => itself;
        method "is_integer()" in Calc => |_, _| Ok(true);
        method "to_bytes(length: index=, byteorder: plain=, *, signed=)" in Calc => bytes::to_bytes;
        classmethod "from_bytes(bytes: items, byteorder: plain=, *, signed=)" in Calc => bytes::from_bytes;
        field "real" in Calc => itself;
        field "imag" in Calc => |_, _| Ok(0);
        field "numerator" in Calc => itself;
        field "denominator" in Calc => |_, _| Ok(1);
    ],
    forwards![of &INT;
        Repr Format Hash Bool Eq Ne Lt Le Gt Ge Neg Pos Abs Invert Int Float Index Round Trunc Floor Ceil
        Add Sub Mul TrueDiv FloorDiv Mod DivMod Pow LShift RShift And Or Xor
        ReflectedAdd ReflectedSub ReflectedMul ReflectedTrueDiv ReflectedFloorDiv ReflectedMod ReflectedDivMod ReflectedPow
        ReflectedLShift ReflectedRShift ReflectedAnd ReflectedOr ReflectedXor
    ],
];

pub(in crate::library) static BOOL_MEMBERS: &[Table] = &[natives![of &BOOL;
    constructor "__new__(value=, /)" in Calc => |heap, args| ops::truth(heap, args.get(0).unwrap_or(Val::None));
]];

pub(in crate::library) static FLOAT_MEMBERS: &[Table] = &[
    natives![of &FLOAT;
        constructor "__new__(value: real=, /)" in Calc => classes::float;
        method "as_integer_ratio()" in Calc => |heap, args| number::integer_ratio(heap, parts(heap, args).re).and_then(|terms| heap.tuple_of(&terms));
        method "conjugate()" in Calc => itself;
        method "hex()" in Calc => |heap, args| heap.meter.charge(HEX_FUEL).and_then(|()| heap.str_of(&hex::format(parts(heap, args).re)));
        method "is_integer()" in Calc => |heap, args| Ok(float::is_integer(parts(heap, args).re));
        classmethod "fromhex(text: plain, /)" in Calc => from_hex;
        field "real" in Calc => itself;
        field "imag" in Calc => |_, _| Ok(Val::float(0.0));
    ],
    forwards![of &FLOAT;
        Repr Format Hash Bool Eq Ne Lt Le Gt Ge Neg Pos Abs Int Float Round Trunc Floor Ceil
        Add Sub Mul TrueDiv FloorDiv Mod DivMod Pow
        ReflectedAdd ReflectedSub ReflectedMul ReflectedTrueDiv ReflectedFloorDiv ReflectedMod ReflectedDivMod ReflectedPow
    ],
];

pub(in crate::library) static COMPLEX_MEMBERS: &[Table] = &[
    natives![of &COMPLEX;
        constructor "__new__(real=, imag=)" in Calc => classes::complex;
        method "conjugate()" in Calc => |heap, args| heap.new_complex(parts(heap, args).conjugate());
        field "real" in Calc => |heap, args| Ok(heap.new_float(parts(heap, args).re));
        field "imag" in Calc => |heap, args| Ok(heap.new_float(parts(heap, args).im));
    ],
    forwards![of &COMPLEX;
        Repr Format Hash Bool Eq Ne Neg Pos Abs Complex Add Sub Mul TrueDiv Pow
        ReflectedAdd ReflectedSub ReflectedMul ReflectedTrueDiv ReflectedPow
    ],
];

fn itself(_: &mut Heap, args: &Args) -> Result<Val> {
    Ok(without_bool(args.this))
}

/// The receiver, which is a float or a complex number.
fn parts(heap: &Heap, args: &Args) -> Complex {
    match args.this {
        Val::Complex(id) => heap[id],
        Val::Float(value) => Complex::real(value.get()),
        _ => Complex::default(),
    }
}

fn from_hex(heap: &mut Heap, args: &Args) -> Result<Step> {
    let Val::Str(id) = args[0] else {
        return Err(Fault::type_error("bad argument type for built-in operation"));
    };
    heap.meter.charge(HEX_FUEL + heap.str(id).len() as u64)?;
    let value = heap.new_float(hex::parse(heap.str(id))?);
    ops::call(heap, args.receiver, &[value])
}

//! `decimal`. The mathematics is in `arithmetic`, and the rest binds it to values.

mod arithmetic;
mod boundary;
mod compare;
mod construct;
mod context;
mod current;
mod format;
mod layout;
mod number;
mod operations;
mod signals;

use crate::fault::Result;
use crate::heap::{Heap, Module, Step, Table, Val, natives};
use crate::ops;
use arithmetic::{MAX_EXPONENT, Rounding, Settings};
pub(super) use boundary::{export, import};
pub(super) use compare::compare_ratio;
pub(super) use layout::Layout;
pub(crate) use number::DECIMAL;
pub(super) use number::ratio;

pub(super) static MODULE: Module =
    Module { name: "decimal", tables: &[MEMBERS, current::FUNCTIONS, signals::CLASSES], ..Module::PLAIN };

/// The classes that few programs need, which are made on first use.
pub(super) static HIDDEN: Module = Module {
    name: "_decimal",
    tables: &[signals::HELPERS],
    source: include_str!("decimal.py"),
    exports: "DecimalTuple SignalDict",
    ..Module::PLAIN
};

static MEMBERS: Table = natives![in "decimal";
    class "Decimal" => &DECIMAL;
    class "Context" => &context::CONTEXT;
    constant "DecimalTuple" => |heap, _| hidden_class(heap, "DecimalTuple");
    constant "ROUND_HALF_UP" => |heap, _| heap.str_of(Rounding::HalfUp.name());
    constant "ROUND_HALF_EVEN" => |heap, _| heap.str_of(Rounding::HalfEven.name());
    constant "ROUND_HALF_DOWN" => |heap, _| heap.str_of(Rounding::HalfDown.name());
    constant "ROUND_UP" => |heap, _| heap.str_of(Rounding::Up.name());
    constant "ROUND_DOWN" => |heap, _| heap.str_of(Rounding::Down.name());
    constant "ROUND_CEILING" => |heap, _| heap.str_of(Rounding::Ceiling.name());
    constant "ROUND_FLOOR" => |heap, _| heap.str_of(Rounding::Floor.name());
    constant "ROUND_05UP" => |heap, _| heap.str_of(Rounding::ZeroFiveUp.name());
    constant "MAX_PREC" => |_, _| Ok(MAX_EXPONENT);
    constant "MAX_EMAX" => |_, _| Ok(MAX_EXPONENT);
    constant "MIN_EMIN" => |_, _| Ok(-MAX_EXPONENT);
    constant "MIN_ETINY" => |_, _| Ok(Settings::WIDEST.tiny());
    constant "HAVE_THREADS" => |_, _| Ok(true);
    constant "HAVE_CONTEXTVAR" => |_, _| Ok(true);
];

fn hidden_class(heap: &mut Heap, name: &str) -> Result<Val> {
    let step = crate::call::import(heap, &HIDDEN)?;
    ops::settle(heap, step)?;
    ops::attribute::get_now(heap, Val::Module(&HIDDEN), name)
}

fn make_hidden(heap: &mut Heap, class: &str, arguments: &[Val]) -> Result<Step> {
    hidden_class(heap, class).and_then(|class| ops::call(heap, class, arguments))
}

//! `datetime`. The first group of files works on plain values, and `time` shares it.

pub(crate) mod civil;
pub(crate) mod duration;
pub(super) mod iso;
pub(super) mod parsed;
pub(super) mod strftime;
mod strptime;

pub(super) mod construct;
mod convert;
pub(super) mod local;
mod members;
mod operators;
pub(super) mod record;
pub(crate) mod stamp;
pub(super) mod text;
pub(crate) mod timedelta;
pub(crate) mod zone;

use std::cmp::Ordering;

use crate::buffer::{Buffer, weighs};
use crate::fault::Result;
use crate::heap::{Args, Heap, Marker, Member, Module, Object, Owner, Role, Step, Val, classes, natives};
use crate::lang::CompareOp;
use crate::profile::Profile;

pub(crate) static MODULE: Module = Module {
    name: "datetime",
    tables: &[natives![in "datetime";
        class "date" => &members::DATE;
        class "datetime" => &members::DATETIME;
        class "time" => &members::TIME;
        class "timedelta" => &timedelta::TIMEDELTA;
        class "timezone" => &zone::TIMEZONE;
        class "tzinfo" => &zone::TZINFO;
        constant "MINYEAR" => |_, _| Ok(1);
        constant "MAXYEAR" => |_, _| Ok(civil::MAX_YEAR);
        constant "UTC" => |heap, _| zone::utc(heap);
    ]],
    absent: "datetime_CAPI",
    ..Module::PLAIN
};

/// The table of a class's six comparisons, from one `fn(&mut Heap, &Args, CompareOp)`.
macro_rules! comparisons {
    ($class:expr, $compare:expr) => {
        natives![of $class;
            method "__eq__(other, /)" => |heap, args| $compare(heap, args, CompareOp::Eq);
            method "__ne__(other, /)" => |heap, args| $compare(heap, args, CompareOp::NotEq);
            method "__lt__(other, /)" => |heap, args| $compare(heap, args, CompareOp::Lt);
            method "__le__(other, /)" => |heap, args| $compare(heap, args, CompareOp::LtEq);
            method "__gt__(other, /)" => |heap, args| $compare(heap, args, CompareOp::Gt);
            method "__ge__(other, /)" => |heap, args| $compare(heap, args, CompareOp::GtEq);
        ]
    };
}
pub(super) use comparisons;

/// A row that only lends its name to the messages about a bad call, where CPython's do not name the class.
const fn worded_as(declaration: &'static str) -> Member {
    Member::new(Owner::Module(""), Role::Function, declaration, Profile::Full, |_, _| {
        Ok(Step::Value(Val::None))
    })
}

fn holds(op: CompareOp, order: Ordering) -> Val {
    Val::bool(match op {
        CompareOp::Lt => order.is_lt(),
        CompareOp::LtEq => order.is_le(),
        CompareOp::Gt => order.is_gt(),
        CompareOp::GtEq => order.is_ge(),
        CompareOp::Eq | CompareOp::Is | CompareOp::In => order.is_eq(),
        CompareOp::NotEq | CompareOp::IsNot | CompareOp::NotIn => order.is_ne(),
    })
}

/// The constants made so far, each after its row.
#[derive(Default)]
struct Constants(Buffer<Val>);

weighs!(Constants = 24);

impl Object for Constants {
    fn trace(&self, marker: &mut Marker) {
        marker.mark_all(&self.0);
    }

    fn bytes(&self) -> u64 {
        self.0.bytes()
    }
}

/// The value of a constant that is one object throughout a run, so that `best is date.max` holds.
fn constant(heap: &mut Heap, args: &Args, make: fn(&mut Heap) -> Result<Val>) -> Result<Val> {
    heap.meter.charge(8)?;
    let known = heap.singleton(|heap| heap.add_object(&classes::OBJECT, Constants::default()))?;
    let row = Val::Native(args.member);
    if let Some(pair) = heap[known].0.chunks(2).find(|pair| pair[0].is_identical(row)) {
        return Ok(pair[1]);
    }
    let made = make(heap)?;
    let (known, meter) = heap.edit_object(known);
    known.0.extend(meter, &[row, made]).map(|()| made)
}

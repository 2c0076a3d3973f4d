//! The class `Context`, apart from its arithmetic.

use std::ops::RangeInclusive;

use super::arithmetic::{MAX_EXPONENT, Rounding, Settings, Signals};
use super::{construct, current, make_hidden, operations, signals};
use crate::buffer::weighs;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, Marker, NativeClass, Object, Table, Val, natives};
use crate::ops;

pub(super) static CONTEXT: NativeClass = NativeClass {
    name: "decimal.Context",
    tables: &[MEMBERS, operations::OF_CONTEXT, operations::CONTEXT_ONLY, operations::CONTEXT_TESTS],
    absent: "_apply",
    ..NativeClass::PLAIN
};

static MEMBERS: Table = natives![of &CONTEXT;
    field "prec" => |heap, args| Ok(this(heap, args)?.settings.precision);
    field "rounding" => |heap, args| heap.str_of(this(heap, args)?.settings.rounding.name());
    field "Emin" => |heap, args| Ok(this(heap, args)?.settings.min_exponent);
    field "Emax" => |heap, args| Ok(this(heap, args)?.settings.max_exponent);
    field "capitals" => |heap, args| Ok(i64::from(this(heap, args)?.capitals));
    field "clamp" => |heap, args| Ok(i64::from(this(heap, args)?.settings.clamp));
    field "flags" => |heap, args| make_hidden(heap, "SignalDict", &[args.this, Val::False]);
    field "traps" => |heap, args| make_hidden(heap, "SignalDict", &[args.this, Val::True]);
    setter "prec(value)" => assign;
    setter "rounding(value)" => assign;
    setter "Emin(value)" => assign;
    setter "Emax(value)" => assign;
    setter "capitals(value)" => assign;
    setter "clamp(value)" => assign;
    setter "flags(value)" => assign;
    setter "traps(value)" => assign;
    constructor "__new__(prec=, rounding=, Emin=, Emax=, capitals=, clamp=, flags=, traps=)" => |heap, args| {
        current::defaults(heap)?.changed(heap, args, 0)?.store(heap)
    };
    method "__init__(prec=, rounding=, Emin=, Emax=, capitals=, clamp=, flags=, traps=)" => |heap, args| {
        this(heap, args)?.changed(heap, args, 0).and_then(|changed| replace(heap, args, changed))
    };
    method "__repr__()" => repr;
    method "__copy__()" => |heap, args| this(heap, args)?.store(heap);
    method "__deepcopy__(memo, /)" => |heap, args| this(heap, args)?.store(heap);
    method "copy()" => |heap, args| this(heap, args)?.store(heap);
    method "clear_flags()" => |heap, args| replace(heap, args, Context { flags: Signals::NONE, ..this(heap, args)? });
    method "clear_traps()" => |heap, args| replace(heap, args, Context { traps: Signals::NONE, ..this(heap, args)? });
    method "Etiny()" => |heap, args| Ok(this(heap, args)?.settings.tiny());
    method "Etop()" => |heap, args| Ok(this(heap, args)?.settings.top());
    method "create_decimal(num=, /)" => construct::create;
    method "create_decimal_from_float(f, /)" => construct::create_from_float;
];

#[derive(Clone, Copy)]
pub(super) struct Context {
    pub settings: Settings,
    pub capitals: bool,
    pub flags: Signals,
    pub traps: Signals,
}

weighs!(Context = 40);

impl Object for Context {
    fn trace(&self, _: &mut Marker) {}
}

impl Context {
    pub fn store(self, heap: &mut Heap) -> Result<Val> {
        heap.new_object(&CONTEXT, self)
    }

    /// The letter before an exponent.
    pub fn letter(self) -> char {
        if self.capitals { 'E' } else { 'e' }
    }

    /// With the attributes that a call gives, from its parameter at `first` on.
    pub fn changed(mut self, heap: &mut Heap, args: &Args, first: usize) -> Result<Self> {
        heap.meter.charge(60)?;
        for (index, name) in args.member.signature.names().enumerate().skip(first) {
            if let Some(value) = args.given(index) {
                self.set(heap, name, value, true)?;
            }
        }
        Ok(self)
    }

    fn set(&mut self, heap: &mut Heap, name: &str, value: Val, allows_list: bool) -> Result<()> {
        let within = |range: RangeInclusive<i64>, words: [&str; 2]| {
            if !heap.plain(value).is_int() {
                return Err(Fault::type_error("an integer is required"));
            }
            let int = Some(ops::index(heap, value)?).filter(|int| range.contains(int));
            int.ok_or_else(|| Fault::value_error(format!("valid {} for {name} {}", words[0], words[1])))
        };
        match name {
            "prec" => self.settings.precision = within(1..=MAX_EXPONENT, ["range", "is [1, MAX_PREC]"])?,
            "Emin" => self.settings.min_exponent = within(-MAX_EXPONENT..=0, ["range", "is [MIN_EMIN, 0]"])?,
            "Emax" => self.settings.max_exponent = within(0..=MAX_EXPONENT, ["range", "is [0, MAX_EMAX]"])?,
            "capitals" => self.capitals = within(0..=1, ["values", "are 0 or 1"])? == 1,
            "clamp" => self.settings.clamp = within(0..=1, ["values", "are 0 or 1"])? == 1,
            "rounding" => self.settings.rounding = rounding(heap, value)?,
            "flags" => self.flags = signals::read(heap, value, allows_list)?,
            _ => self.traps = signals::read(heap, value, allows_list)?,
        }
        Ok(())
    }
}

pub(super) fn rounding(heap: &Heap, name: Val) -> Result<Rounding> {
    heap.meter.charge(6)?;
    let name = heap.plain(name).as_str().map(|id| heap.str(id));
    Rounding::ALL.into_iter().find(|rounding| Some(rounding.name()) == name).ok_or_else(|| {
        Fault::type_error(
            "valid values for rounding are:\n  [ROUND_CEILING, ROUND_FLOOR, ROUND_UP, ROUND_DOWN,\n   \
             ROUND_HALF_UP, ROUND_HALF_DOWN, ROUND_HALF_EVEN,\n   ROUND_05UP]",
        )
    })
}

fn this(heap: &Heap, args: &Args) -> Result<Context> {
    Ok(heap[args.object::<Context>(heap)?])
}

fn replace(heap: &mut Heap, args: &Args, context: Context) -> Result<()> {
    args.object::<Context>(heap).map(|handle| heap[handle] = context)
}

fn assign(heap: &mut Heap, args: &Args) -> Result<()> {
    let mut context = this(heap, args)?;
    context.set(heap, args.member.name, args[0], false)?;
    replace(heap, args, context)
}

fn repr(heap: &mut Heap, args: &Args) -> Result<Val> {
    let Context { settings, capitals, flags, traps } = this(heap, args)?;
    let Settings { precision, min_exponent, max_exponent, rounding, clamp } = settings;
    heap.meter.charge(150)?;
    heap.str_of(&format!(
        "Context(prec={precision}, rounding={}, Emin={min_exponent}, Emax={max_exponent}, capitals={}, clamp={}, \
         flags=[{}], traps=[{}])",
        rounding.name(),
        u8::from(capitals),
        u8::from(clamp),
        signals::names(flags),
        signals::names(traps),
    ))
}

//! The exception classes, and how an operation's conditions become flags and exceptions.

use super::arithmetic::Signals;
use super::context::Context;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Handle, Heap, NativeClass, Seq, Table, Val, classes, natives};
use crate::lang::Exception;
use crate::ops::{self, attribute};

macro_rules! exceptions {
    ($($class:ident $name:literal: $($base:expr),+;)*) => {
        $(static $class: NativeClass = NativeClass { name: concat!("decimal.", $name), bases: &[$($base),+], ..NativeClass::PLAIN };)*
        pub(super) static CLASSES: Table = natives![in "decimal"; $(class $name => &$class;)*];
    };
}

exceptions! {
    ROOT "DecimalException": classes::exception(Exception::ArithmeticError);
    CLAMPED "Clamped": &ROOT;
    ROUNDED "Rounded": &ROOT;
    INEXACT "Inexact": &ROOT;
    SUBNORMAL "Subnormal": &ROOT;
    UNDERFLOW "Underflow": &INEXACT, &ROUNDED, &SUBNORMAL;
    OVERFLOW "Overflow": &INEXACT, &ROUNDED;
    DIVISION_BY_ZERO "DivisionByZero": &ROOT, classes::exception(Exception::ZeroDivisionError);
    FLOAT "FloatOperation": &ROOT, classes::exception(Exception::TypeError);
    INVALID "InvalidOperation": &ROOT;
    SYNTAX "ConversionSyntax": &INVALID;
    IMPOSSIBLE "DivisionImpossible": &INVALID;
    UNDEFINED "DivisionUndefined": &INVALID, classes::exception(Exception::ZeroDivisionError);
    INVALID_CONTEXT "InvalidContext": &INVALID;
}

/// Of several that are trapped, the first is raised.
static SIGNALS: [(Signals, &NativeClass); 9] = [
    (Signals::ANY_INVALID, &INVALID),
    (Signals::FLOAT, &FLOAT),
    (Signals::DIVISION_BY_ZERO, &DIVISION_BY_ZERO),
    (Signals::OVERFLOW, &OVERFLOW),
    (Signals::UNDERFLOW, &UNDERFLOW),
    (Signals::SUBNORMAL, &SUBNORMAL),
    (Signals::INEXACT, &INEXACT),
    (Signals::ROUNDED, &ROUNDED),
    (Signals::CLAMPED, &CLAMPED),
];

static INVALID_CONDITIONS: [(Signals, &NativeClass); 4] = [
    (Signals::INVALID, &INVALID),
    (Signals::SYNTAX, &SYNTAX),
    (Signals::IMPOSSIBLE, &IMPOSSIBLE),
    (Signals::UNDEFINED, &UNDEFINED),
];

pub(super) static HELPERS: Table = natives![in "_decimal";
    function "all_signals()" => |heap, _| heap.tuple_of(&SIGNALS.map(|(_, class)| Val::NativeClass(class)));
    function "has_signal(context, is_traps, signal, /)" => |heap, args| {
        let signal = of_class(heap, args[2])?;
        Ok(viewed(heap, args)?.has(signal))
    };
    function "set_signal(context, is_traps, signal, is_set, /)" => |heap, args| {
        let signal = of_class(heap, args[2])?;
        viewed(heap, args).map(|set| *set = if let Val::True = args[3] { *set | signal } else { set.without(signal) })
    };
];

fn viewed<'h>(heap: &'h mut Heap, args: &Args) -> Result<&'h mut Signals> {
    let handle =
        heap.downcast::<Context>(args[0]).ok_or_else(|| Fault::value_error("invalid signal dict"))?;
    let context = &mut heap[handle];
    Ok(if let Val::True = args[1] { &mut context.traps } else { &mut context.flags })
}

/// Sets the context's flags, and raises if it traps any of them.
#[inline]
pub(super) fn report(heap: &mut Heap, context: Handle<Context>, signals: Signals) -> Result<()> {
    if signals == Signals::NONE {
        return Ok(());
    }
    let context = &mut heap[context];
    context.flags |= signals;
    let trapped = signals & context.traps;
    let Some(&(_, class)) = SIGNALS.iter().find(|(signal, _)| trapped.has(*signal)) else { return Ok(()) };
    let mut causes = Seq::default();
    for (_, cause) in
        INVALID_CONDITIONS.iter().chain(&SIGNALS[1..]).filter(|(signal, _)| trapped.has(*signal))
    {
        causes.push(&heap.meter, Val::NativeClass(cause))?;
    }
    let causes = heap.new_list(causes)?;
    Err(heap.throw_native(class, &[causes]))
}

/// The names of some signals, as a context's repr has them: each where the first of its conditions stands.
pub(super) fn names(signals: Signals) -> String {
    let order = [
        (Signals::CLAMPED, &CLAMPED),
        (Signals::SYNTAX, &INVALID),
        (Signals::DIVISION_BY_ZERO, &DIVISION_BY_ZERO),
        (Signals::IMPOSSIBLE | Signals::UNDEFINED, &INVALID),
        (Signals::INEXACT, &INEXACT),
        (Signals::INVALID, &INVALID),
        (Signals::FLOAT, &FLOAT),
        (Signals::OVERFLOW, &OVERFLOW),
        (Signals::ROUNDED, &ROUNDED),
        (Signals::SUBNORMAL, &SUBNORMAL),
        (Signals::UNDERFLOW, &UNDERFLOW),
    ];
    let mut names = Vec::new();
    for (condition, class) in order {
        if signals.has(condition) && !names.contains(&class.short_name()) {
            names.push(class.short_name());
        }
    }
    names.join(", ")
}

fn key_error(message: &str) -> Fault {
    Fault::raise(Exception::KeyError, message)
}

fn of_class(heap: &Heap, class: Val) -> Result<Signals> {
    heap.meter.charge(4)?;
    let found = SIGNALS.iter().find(|(_, known)| class.is_identical(Val::NativeClass(known)));
    found.map(|&(signal, _)| signal).ok_or_else(|| {
        key_error(
            "valid values for signals are:\n  [InvalidOperation, FloatOperation, DivisionByZero,\n   \
             Overflow, Underflow, Subnormal, Inexact, Rounded,\n   Clamped]",
        )
    })
}

/// The signals in a list, if lists are allowed, or those that are true in a dict of them all.
pub(super) fn read(heap: &mut Heap, given: Val, allows_list: bool) -> Result<Signals> {
    let table = match heap.plain(given) {
        Val::List(list) if allows_list => {
            return heap[list].iter().try_fold(Signals::NONE, |all, &class| Ok(all | of_class(heap, class)?));
        }
        _ if heap.type_name(given) == "SignalDict" => {
            attribute::call_method(heap, given, "copy", &[]).and_then(|step| ops::settle(heap, step))?
        }
        other => other,
    };
    let table = table.as_dict().ok_or_else(|| Fault::type_error("argument must be a signal dict"))?;
    let mut all = Signals::NONE;
    for (signal, class) in SIGNALS {
        heap.meter.charge(20)?;
        let value = ops::dict::get(heap, table, Val::NativeClass(class))?
            .filter(|_| heap[table].len() == SIGNALS.len());
        if ops::truth(heap, value.ok_or_else(|| key_error("invalid signal dict"))?)? {
            all |= signal;
        }
    }
    Ok(all)
}

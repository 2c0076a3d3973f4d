//! The run's current context, and the three that the module offers as templates.

use super::arithmetic::{Rounding, Settings, Signals};
use super::context::{CONTEXT, Context};
use crate::buffer::weighs;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Handle, Heap, Marker, NativeClass, Object, Table, Val, classes, natives};

pub(super) static FUNCTIONS: Table = natives![in "decimal";
    function "getcontext()" => |heap, _| current(heap).map(|current| heap[current].value);
    function "setcontext(c, /)" => |heap, args| install(heap, args[0]);
    function "localcontext(ctx=, prec=, rounding=, Emin=, Emax=, capitals=, clamp=, flags=, traps=)" => localcontext;
    constant "DefaultContext" => |heap, _| Ok(templates(heap)?[0].value());
    constant "BasicContext" => |heap, _| Ok(templates(heap)?[1].value());
    constant "ExtendedContext" => |heap, _| Ok(templates(heap)?[2].value());
];

static MANAGER: NativeClass = NativeClass {
    name: "decimal.ContextManager",
    tables: &[natives![of &MANAGER;
        method "__enter__()" => |heap, args| {
            let inner = heap[args.object::<Manager>(heap)?].inner;
            install(heap, inner).map(|()| inner)
        };
        method "__exit__(*exception)" => |heap, args| install(heap, heap[args.object::<Manager>(heap)?].outer);
    ]],
    is_final: true,
    ..NativeClass::PLAIN
};

struct Templates([Handle<Context>; 3]);

struct Current {
    /// It may be an instance of a subclass, which wraps the context.
    value: Val,
    context: Handle<Context>,
}

struct Manager {
    inner: Val,
    outer: Val,
}

weighs!(Templates = 24, Current = 24, Manager = 32);

impl Object for Templates {
    fn trace(&self, marker: &mut Marker) {
        marker.mark_all(&self.0.map(Handle::value));
    }
}

impl Object for Current {
    fn trace(&self, marker: &mut Marker) {
        marker.mark(self.value);
    }
}

impl Object for Manager {
    fn trace(&self, marker: &mut Marker) {
        marker.mark_all(&[self.inner, self.outer]);
    }
}

fn templates(heap: &mut Heap) -> Result<[Handle<Context>; 3]> {
    let made = heap.singleton(|heap| {
        let mut make = |precision, rounding, traps| {
            let settings =
                Settings { precision, max_exponent: 999_999, min_exponent: -999_999, rounding, clamp: false };
            heap.add_object(&CONTEXT, Context { settings, capitals: true, flags: Signals::NONE, traps })
        };
        let errors = Signals::ANY_INVALID | Signals::DIVISION_BY_ZERO | Signals::OVERFLOW;
        let all = [
            make(28, Rounding::HalfEven, errors)?,
            make(9, Rounding::HalfUp, errors | Signals::UNDERFLOW | Signals::CLAMPED)?,
            make(9, Rounding::HalfEven, Signals::NONE)?,
        ];
        heap.add_object(&classes::OBJECT, Templates(all))
    })?;
    Ok(heap[made].0)
}

/// What `DefaultContext` holds now.
pub(super) fn defaults(heap: &mut Heap) -> Result<Context> {
    templates(heap).map(|[default, ..]| heap[default])
}

#[inline]
fn current(heap: &mut Heap) -> Result<Handle<Current>> {
    heap.singleton(|heap| {
        let fresh = Context { flags: Signals::NONE, ..defaults(heap)? };
        let context = heap.add_object(&CONTEXT, fresh)?;
        heap.add_object(&classes::OBJECT, Current { value: context.value(), context })
    })
}

/// The context that an optional argument gives, or else the current one.
#[inline]
pub(super) fn context(heap: &mut Heap, given: Option<Val>) -> Result<Handle<Context>> {
    match given {
        Some(given) => {
            heap.downcast(given).ok_or_else(|| Fault::type_error("optional argument must be a context"))
        }
        None => current(heap).map(|current| heap[current].context),
    }
}

fn install(heap: &mut Heap, mut value: Val) -> Result<()> {
    let mut context =
        heap.downcast::<Context>(value).ok_or_else(|| Fault::type_error("argument must be a context"))?;
    if templates(heap)?.iter().any(|template| template.value().is_identical(value)) {
        context = heap.add_object(&CONTEXT, Context { flags: Signals::NONE, ..heap[context] })?;
        value = context.value();
    }
    current(heap).map(|current| heap[current] = Current { value, context })
}

fn localcontext(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (outer, model) = (current(heap).map(|current| heap[current].value)?, context(heap, args.given(0))?);
    let inner = heap[model].changed(heap, args, 1)?.store(heap)?;
    heap.new_object(&MANAGER, Manager { inner, outer })
}

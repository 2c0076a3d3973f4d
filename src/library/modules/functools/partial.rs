//! `functools.partial`.

use crate::buffer::weighs;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Dict, Heap, Id, Keyword, Marker, NativeClass, Object, Seq, Step, Val, natives};
use crate::library::builtins::generics::class_getitem;
use crate::library::modules::holding::{keyword_dict, keyword_list, push_call};
use crate::ops;

pub(super) static PARTIAL: NativeClass = NativeClass {
    name: "functools.partial",
    tables: &[natives![of &PARTIAL;
        constructor "__new__(*arguments, **keywords)" => |heap, args| match args.rest {
            [] => Err(Fault::type_error("type 'partial' takes at least one argument")),
            [function, arguments @ ..] => partial(heap, *function, arguments, args.keywords),
        };
        method "__call__(*arguments, **keywords)" => call;
        method "__repr__()" => repr;
        field "func" => |heap, args| Ok(heap[args.object::<Partial>(heap)?].function);
        field "args" => |heap, args| Ok(Val::Tuple(heap[args.object::<Partial>(heap)?].arguments));
        field "keywords" => |heap, args| Ok(Val::Dict(heap[args.object::<Partial>(heap)?].keywords));
        classmethod "__class_getitem__(item, /)" => class_getitem;
    ]],
    ..NativeClass::PLAIN
};

#[derive(Clone, Copy)]
struct Partial {
    function: Val,
    arguments: Id<Seq>,
    keywords: Id<Dict>,
    attributes: Option<Id<Dict>>,
}

weighs!(Partial = 48);

impl Object for Partial {
    fn trace(&self, marker: &mut Marker) {
        marker.mark_all(&[self.function, Val::Tuple(self.arguments), Val::Dict(self.keywords)]);
        marker.keep_any(self.attributes);
    }

    fn attributes(&mut self) -> Option<&mut Option<Id<Dict>>> {
        Some(&mut self.attributes)
    }
}

impl Partial {
    fn arguments_with(self, heap: &Heap, more: &[Val]) -> Result<Seq> {
        let mut all = Seq::with_capacity(&heap.meter, (heap[self.arguments].len() + more.len()) as u64)?;
        all.extend(&heap.meter, &heap[self.arguments])?;
        all.extend(&heap.meter, more).map(|()| all)
    }

    fn keywords_with(self, heap: &mut Heap, more: &[Keyword]) -> Result<Id<Dict>> {
        let all = ops::dict::copy(heap, self.keywords)?;
        more.iter()
            .try_for_each(|&(name, value)| ops::dict::insert(heap, all, Val::Str(name), value))
            .map(|()| all)
    }
}

pub(super) fn partial(
    heap: &mut Heap,
    function: Val,
    arguments: &[Val],
    keywords: &[Keyword],
) -> Result<Val> {
    if !ops::is_callable(heap, function)? {
        return Err(Fault::type_error("the first argument must be callable"));
    }
    // A partial of a plain partial is one of that one's function.
    let inner = heap
        .downcast::<Partial>(function)
        .filter(|inner| inner.value().is_identical(function))
        .map(|inner| heap[inner]);
    let (function, arguments, keywords) = match inner.filter(|inner| inner.attributes.is_none()) {
        Some(inner) => {
            (inner.function, inner.arguments_with(heap, arguments)?, inner.keywords_with(heap, keywords)?)
        }
        None => (function, Seq::copied(&heap.meter, arguments)?, keyword_dict(heap, keywords)?),
    };
    let arguments = heap.add(arguments)?;
    heap.new_object(&PARTIAL, Partial { function, arguments, keywords, attributes: None })
}

fn call(heap: &mut Heap, args: &Args) -> Result<Step> {
    let partial: Partial = heap[args.object(heap)?];
    heap.meter.charge(4)?;
    let arguments = partial.arguments_with(heap, args.rest)?;
    let result = if heap[partial.keywords].len() == 0 {
        ops::call_with(heap, partial.function, &arguments, args.keywords)
    } else {
        let keywords = if args.keywords.is_empty() {
            partial.keywords
        } else {
            partial.keywords_with(heap, args.keywords)?
        };
        let keywords = keyword_list(heap, Val::Dict(keywords))?;
        ops::call_with(heap, partial.function, &arguments, &keywords)
    };
    arguments.discard(&heap.meter);
    result
}

fn repr(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (partial, name): (Partial, _) =
        (heap[args.object(heap)?], ops::qualified_class_name(heap, heap.class_of(args.receiver))?);
    let mut shown = Seq::copied(&heap.meter, &[partial.function])?;
    shown.extend(&heap.meter, &heap[partial.arguments])?;
    ops::guarded_repr(heap, args.this, "...", |heap, out| {
        push_call(heap, out, &name, &shown, Val::Dict(partial.keywords))
    })
}

//! The fields and methods of named tuples.

use super::shape::{Shape, wrap};
use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, NativeClass, Seq, Table, Val, classes, natives};
use crate::lang::Exception;
use crate::library::modules::holding::{call_repr, class_name, holds, items_in};
use crate::ops;

pub(super) static METHODS: Table = natives![of &classes::TUPLE;
    classmethod "_make(iterable: items)" => make;
    method "_asdict()" => as_dict;
    method "_replace(**changes)" => replace;
    method "__replace__(**changes)" => replace;
    method "__repr__()" => |heap, args| as_dict(heap, args).and_then(|fields| call_repr(heap, &class_name(heap, args.receiver)?, &[], fields));
];

static FIELD: NativeClass = NativeClass {
    name: "collections._tuplegetter",
    tables: &[natives![of &FIELD;
        method "__get__(instance, owner=, /)" => get;
        method "__set__(instance, value, /)" => |_, _| Err::<(), _>(Fault::raise(Exception::AttributeError, "can't set attribute"));
        method "__delete__(instance, /)" => |_, _| Err::<(), _>(Fault::raise(Exception::AttributeError, "can't delete attribute"));
        method "__repr__()" => |heap, args| {
            let arguments = [Val::count(heap[args.object::<Field>(heap)?].index), doc(heap, args)?];
            call_repr(heap, "_tuplegetter", &arguments, Val::Unbound)
        };
        field "__doc__" => doc;
        setter "__doc__(value)" => |heap, args| args.object::<Field>(heap).map(|field| heap[field].doc = args[0]);
    ]],
    is_final: true,
    ..NativeClass::PLAIN
};

struct Field {
    index: usize,
    /// Unbound for the usual text.
    doc: Val,
}

holds!(Field = 24; doc);

pub(super) fn field_getter(heap: &mut Heap, index: usize) -> Result<Val> {
    heap.new_object(&FIELD, Field { index, doc: Val::Unbound })
}

fn get(heap: &mut Heap, args: &Args) -> Result<Val> {
    heap.meter.charge(10)?;
    let index = heap[args.object::<Field>(heap)?].index;
    match heap.plain(args[0]) {
        Val::Tuple(items) => {
            heap[items].get(index).copied().ok_or_else(|| Fault::index_error("tuple index out of range"))
        }
        Val::None => Ok(args.this),
        _ => {
            let given = heap.type_name(args[0]);
            Err(Fault::type_error(format!(
                "descriptor for index '{index}' for tuple subclasses doesn't apply to '{given}' object"
            )))
        }
    }
}

fn doc(heap: &mut Heap, args: &Args) -> Result<Val> {
    match heap[args.object(heap)?] {
        Field { index, doc: Val::Unbound } => heap.str_of(&format!("Alias for field number {index}")),
        Field { doc, .. } => Ok(doc),
    }
}

fn make(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (shape, items) =
        (Shape::of(heap, args.receiver.as_class().unwrap_or_default())?, ops::items(heap, args[0])?);
    let (expected, given) = (heap[items_in(shape.fields)?].len(), heap[items].len());
    if given != expected {
        return Err(Fault::type_error(format!("Expected {expected} arguments, got {given}")));
    }
    wrap(heap, args.receiver, Seq::copied(&heap.meter, &heap[items])?)
}

fn as_dict(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (fields, items) =
        (items_in(Shape::of(heap, heap.class_of(args.receiver))?.fields)?, items_in(args.this)?);
    let dict = heap.new_dict()?;
    for index in 0..heap[fields].len().min(heap[items].len()) {
        heap.meter.charge(2)?;
        ops::dict::insert(heap, dict, heap[fields][index], heap[items][index])?;
    }
    Ok(Val::Dict(dict))
}

fn replace(heap: &mut Heap, args: &Args) -> Result<Val> {
    let class = heap.class_of(args.receiver);
    let (shape, mut items, mut unknown) =
        (Shape::of(heap, class)?, Seq::copied(&heap.meter, &heap[items_in(args.this)?])?, Seq::default());
    for &(field, value) in args.keywords {
        match shape.index_of(heap, Val::Str(field))?.and_then(|index| items.get_mut(index)) {
            Some(item) => *item = value,
            None => unknown.push(&heap.meter, Val::Str(field))?,
        }
    }
    if !unknown.is_empty() {
        let unknown = heap.new_list(unknown)?;
        return Err(Fault::type_error(format!(
            "Got unexpected field names: {}",
            &*ops::repr(heap, unknown)?
        )));
    }
    wrap(heap, class.value(), items)
}

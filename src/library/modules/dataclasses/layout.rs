//! `_dataclasses_layout`: the work that the methods of a dataclass do on each call.

use crate::buffer::{Buffer, weighs};
use crate::call::unexpected_keyword;
use crate::fault::{Fault, Result};
use crate::heap::{
    Args, Handle, Heap, Id, Marker, Module, NativeClass, Object, Seq, Step, Symbol, Table, Val, natives,
};
use crate::lang::CompareOp;
use crate::ops::{self, attribute, attribute::Shortcut};

pub(in crate::library) static MODULE: Module =
    Module { name: "_dataclasses_layout", tables: &[MEMBERS], ..Module::PLAIN };

static MEMBERS: Table = natives![in "_dataclasses_layout"; class "Layout" => &LAYOUT;];

static LAYOUT: NativeClass =
    NativeClass { name: "Layout", tables: &[METHODS], is_final: true, ..NativeClass::PLAIN };

static METHODS: Table = natives![of &LAYOUT;
    constructor "__new__(names, /)" => new_layout;
    method "bind(arguments, keywords, positional, defaults, missing, /)" => bind;
    method "compare(left, right, operator, /)" => compare;
    method "equal(left, right, /)" => |heap, args| match [args[0], args[1]] {
        [left, right] if left.is_identical(right) => Ok(true.into()),
        [left, right] if heap.class_of(left) != heap.class_of(right) => Ok(Val::NotImplemented.into()),
        [left, right] => equal_from(heap, [args.this, left, right], 0),
    };
    method "reject(function, keyword, /)" => reject;
    method "store(object, values, places, /)" => store;
    method "values(object, /)" => values;
];

#[derive(Clone, Copy)]
struct Field {
    name: Symbol,
    /// Its index in an instance, if it is a plain attribute there.
    index: Option<u32>,
}

/// Some attributes, and where they are in the instances of the class that was seen last.
struct Layout {
    fields: Buffer<Field>,
    shape_and_epoch: (u64, u64),
}

weighs!(Field = 24, Layout = 40);

impl Object for Layout {
    fn trace(&self, marker: &mut Marker) {
        self.fields.iter().for_each(|field| marker.mark(Val::Str(field.name.text)));
    }

    fn bytes(&self) -> u64 {
        self.fields.bytes()
    }
}

fn sequence(value: Val) -> Result<Id<Seq>> {
    value.as_seq().ok_or_else(|| Fault::type_error("a list or a tuple is required"))
}

/// A program can rename a `Field`, so the names are checked like any others that it gives.
fn new_layout(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (names, mut fields) = (sequence(args[0])?, Buffer::default());
    for index in 0..heap[names].len() {
        heap.meter.charge(8)?;
        let name = attribute::checked_name(heap, heap[names][index])?;
        fields.push(&heap.meter, Field { name, index: None })?;
    }
    heap.new_object(&LAYOUT, Layout { fields, shape_and_epoch: (0, 0) })
}

/// The field at this place, as it is in this object.
#[inline]
fn field_of(heap: &mut Heap, layout: Handle<Layout>, object: Val, place: usize) -> Result<Field> {
    heap.meter.charge(2)?;
    let current = (heap.shape(object), heap.class_epoch);
    if heap[layout].shape_and_epoch != current {
        locate_fields(heap, layout, object)?;
        heap[layout].shape_and_epoch = current;
    }
    Ok(heap[layout].fields[place])
}

#[cold]
fn locate_fields(heap: &mut Heap, layout: Handle<Layout>, object: Val) -> Result<()> {
    for place in 0..heap[layout].fields.len() {
        heap.meter.charge(8)?;
        heap[layout].fields[place].index =
            match attribute::shortcut(heap, object, heap[layout].fields[place].name)? {
                Some(Shortcut::Field(index)) => Some(index as u32),
                _ => None,
            };
    }
    Ok(())
}

#[inline]
fn read(heap: &mut Heap, layout: Handle<Layout>, object: Val, place: usize) -> Result<Val> {
    let field = field_of(heap, layout, object, place)?;
    if let (Val::Instance(id), Some(index)) = (object, field.index)
        && let Some(&value) = heap[id].fields.get(index as usize).filter(|value| !value.is_unbound())
    {
        return Ok(value);
    }
    attribute::get(heap, object, field.name).and_then(|step| ops::settle(heap, step))
}

fn values(heap: &mut Heap, args: &Args) -> Result<Val> {
    let layout = args.object::<Layout>(heap)?;
    let mut values = Seq::with_capacity(&heap.meter, heap[layout].fields.len() as u64)?;
    for place in 0..heap[layout].fields.len() {
        let value = read(heap, layout, args[0], place)?;
        values.push(&heap.meter, value)?;
    }
    heap.new_tuple(values)
}

/// Assigns `values[places[i]]` to each field `i`, past the guard of a frozen class.
fn store(heap: &mut Heap, args: &Args) -> Result<()> {
    let (layout, object, values, places) =
        (args.object::<Layout>(heap)?, args[0], sequence(args[1])?, sequence(args[2])?);
    for place in 0..heap[layout].fields.len() {
        let source = heap[places].get(place).and_then(|source| source.small_int());
        let value = source.and_then(|source| heap[values].get(source as usize).copied()).unwrap_or(Val::None);
        let field = field_of(heap, layout, object, place)?;
        match (object, field.index) {
            (Val::Instance(id), Some(index)) if heap[id].fields.len() == index as usize => {
                let (instance, meter) = heap.edit(id);
                instance.fields.push(meter, value)?;
            }
            _ => {
                heap.meter.charge(8)?;
                attribute::set_plainly(heap, object, field.name, Some(value))
                    .and_then(|step| ops::settle(heap, step))?;
            }
        }
    }
    Ok(())
}

/// A copy of `defaults` with a call's arguments in their places, or `None` if they do not fit. The layout names
/// the parameters, and a default that is `missing` is none.
fn bind(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (layout, given, defaults) = (args.object::<Layout>(heap)?, sequence(args[0])?, sequence(args[3])?);
    let (count, keywords) = (heap[given].len(), args[1].as_dict().unwrap_or_default());
    if count > heap[defaults].len().min(args[2].small_int().unwrap_or(0) as usize) {
        return Ok(Val::None);
    }
    let mut unused = heap[keywords].len();
    if count == heap[defaults].len() && unused == 0 {
        return heap.new_list(Seq::copied(&heap.meter, &heap[given])?);
    }
    let mut values = Seq::copied(&heap.meter, &heap[defaults])?;
    values[..count].copy_from_slice(&heap[given]);
    for place in count..values.len().min(heap[layout].fields.len()) {
        heap.meter.charge(2)?;
        let name = Val::Str(heap[layout].fields[place].name.text);
        match if unused == 0 { None } else { ops::dict::get(heap, keywords, name)? } {
            Some(value) => (values[place], unused) = (value, unused - 1),
            None if values[place].is_identical(args[4]) => return Ok(Val::None),
            None => {}
        }
    }
    if unused == 0 { heap.new_list(values) } else { Ok(Val::None) }
}

/// Raises the error for a keyword that names no parameter.
fn reject(heap: &mut Heap, args: &Args) -> Result<()> {
    let layout = args.object::<Layout>(heap)?;
    let [function, keyword] = [0, 1].map(|index| heap.plain(args[index]).as_str().unwrap_or_default());
    let names = heap[layout].fields.iter().map(|field| heap.str(field.name.text));
    Err(unexpected_keyword(heap, heap.str(function), keyword, names))
}

/// `left.a == right.a and left.b == right.b`. A field's own `__eq__` runs in the VM, so a long chain of nodes compares.
fn equal_from(heap: &mut Heap, [layout, left, right]: [Val; 3], start: usize) -> Result<Step> {
    let Some(handle) = heap.downcast::<Layout>(layout) else { return Ok(Val::NotImplemented.into()) };
    let count = heap[handle].fields.len();
    for place in start..count {
        let (ours, theirs) = (read(heap, handle, left, place)?, read(heap, handle, right, place)?);
        match ops::begin_compare(heap, CompareOp::Eq, ours, theirs)? {
            answer if place + 1 == count => return Ok(answer),
            Step::Value(answer) if ops::truth(heap, answer)? => {}
            answer @ Step::Value(_) => return Ok(answer),
            pending => {
                let held = [layout, left, right, Val::count(place + 1)];
                return pending.then(heap, held, |heap, [layout, left, right, next], answer| {
                    let next = next.small_int().unwrap_or(0) as usize;
                    if ops::truth(heap, answer)? {
                        equal_from(heap, [layout, left, right], next)
                    } else {
                        Ok(answer.into())
                    }
                });
            }
        }
    }
    Ok(true.into())
}

/// Orders two instances as the tuples of their fields would be. The operator is an index into `<`, `<=`, `>`, `>=`.
fn compare(heap: &mut Heap, args: &Args) -> Result<Step> {
    const OPERATORS: [CompareOp; 4] = [CompareOp::Lt, CompareOp::LtEq, CompareOp::Gt, CompareOp::GtEq];
    let (layout, left, right) = (args.object::<Layout>(heap)?, args[0], args[1]);
    let operator = OPERATORS[args[2].small_int().unwrap_or(0) as usize % OPERATORS.len()];
    if heap.class_of(left) != heap.class_of(right) {
        return Ok(Val::NotImplemented.into());
    }
    for place in 0..heap[layout].fields.len() {
        let (ours, theirs) = (read(heap, layout, left, place)?, read(heap, layout, right, place)?);
        if !ops::same(heap, ours, theirs)? {
            return ops::begin_compare(heap, operator, ours, theirs);
        }
    }
    Ok(matches!(operator, CompareOp::LtEq | CompareOp::GtEq).into())
}

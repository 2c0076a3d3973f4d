//! A named tuple class's `__new__`, which also tells its methods what the fields are.

use crate::buffer::Text;
use crate::call::arguments::plural;
use crate::call::unexpected_keyword;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Class, Heap, NativeClass, Seq, Val, classes, natives};
use crate::library::modules::holding::{holds, items_in, never_initialised, state};
use crate::ops;

/// The class attribute that holds it, which no program can reach.
pub(super) const KEY: &str = "<shape";

pub(super) static SHAPE: NativeClass = NativeClass {
    name: "function",
    tables: &[natives![of &SHAPE; method "__call__(class, /, *values, **named)" => construct;]],
    is_final: true,
    ..NativeClass::PLAIN
};

#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub name: Val,
    pub fields: Val,
    /// Those of the last fields.
    pub defaults: Val,
    /// A dict from a field to its index.
    pub indexes: Val,
}

holds!(Shape = 64; name, fields, defaults, indexes);

impl Shape {
    pub fn of(heap: &mut Heap, class: Class) -> Result<Shape> {
        let key = heap.intern(KEY)?;
        Ok(heap[state(heap, heap.find_in_class(class, key, 0)?.ok_or_else(never_initialised)?)?])
    }

    pub fn index_of(self, heap: &mut Heap, field: Val) -> Result<Option<usize>> {
        let index = ops::dict::get(heap, self.indexes.as_dict().ok_or_else(never_initialised)?, field)?;
        Ok(index.and_then(Val::small_int).map(|index| index as usize))
    }

    fn constructor_name(self, heap: &mut Heap) -> Result<String> {
        Ok(format!("{}.__new__", &*ops::str(heap, self.name)?))
    }

    #[cold]
    fn bad_call(self, heap: &mut Heap, complaint: &str) -> Fault {
        self.constructor_name(heap)
            .map_or_else(|fault| fault, |name| Fault::type_error(format!("{name}() {complaint}")))
    }
}

/// `tuple.__new__(class, items)`.
#[inline]
pub(super) fn wrap(heap: &mut Heap, class: Val, items: Seq) -> Result<Val> {
    match class
        .as_class()
        .filter(|&class| matches!(class, Class::Defined(_)) && heap.layout(class).is(&classes::TUPLE))
    {
        Some(class) => {
            heap.new_tuple(items).and_then(|tuple| heap.new_instance(class, tuple)).map(Val::Instance)
        }
        None => Err(Fault::type_error("a named tuple's __new__() needs a subtype of tuple")),
    }
}

fn construct(heap: &mut Heap, args: &Args) -> Result<Val> {
    let shape: Shape = heap[args.object(heap)?];
    let is_plain = args.keywords.is_empty() && args.rest.len() == heap[items_in(shape.fields)?].len();
    let items = if is_plain { Seq::copied(&heap.meter, args.rest)? } else { bind(heap, shape, args)? };
    wrap(heap, args[0], items)
}

/// Matches a call to the fields, with the errors of a function written in Python.
fn bind(heap: &mut Heap, shape: Shape, args: &Args) -> Result<Seq> {
    let (fields, defaults) = (items_in(shape.fields)?, items_in(shape.defaults)?);
    let (count, required) = (heap[fields].len(), heap[fields].len() - heap[defaults].len());
    let mut items = Seq::filled(&heap.meter, Val::Unbound, count as u64)?;
    items.iter_mut().zip(args.rest).for_each(|(item, &given)| *item = given);
    for &(keyword, value) in args.keywords {
        heap.meter.charge(3)?;
        let Some(index) = shape.index_of(heap, Val::Str(keyword))? else {
            let name = shape.constructor_name(heap)?;
            return Err(unexpected_keyword(
                heap,
                &name,
                keyword,
                heap[fields].iter().map(|&field| super::spelling(heap, field)),
            ));
        };
        if !std::mem::replace(&mut items[index], value).is_unbound() {
            return Err(
                shape.bad_call(heap, &format!("got multiple values for argument '{}'", heap.str(keyword)))
            );
        }
    }
    if args.rest.len() > count {
        let range = if required < count { format!("from {} to ", required + 1) } else { String::new() };
        let (most, given) = (count + 1, args.rest.len() + 1);
        return Err(shape.bad_call(
            heap,
            &format!("takes {range}{most} positional argument{} but {given} were given", plural(most)),
        ));
    }
    items[required..]
        .iter_mut()
        .zip(heap[defaults].iter())
        .filter(|(item, _)| item.is_unbound())
        .for_each(|(item, &default)| *item = default);
    let missing = items.iter().filter(|item| item.is_unbound()).count();
    if missing == 0 {
        return Ok(items);
    }
    let mut names = Text::default();
    for (place, (index, _)) in items.iter().enumerate().filter(|(_, item)| item.is_unbound()).enumerate() {
        let last = if missing == 2 { " and " } else { ", and " };
        names.push_str(
            &heap.meter,
            if place == 0 {
                ""
            } else if place + 1 == missing {
                last
            } else {
                ", "
            },
        )?;
        ops::push_repr(heap, &mut names, heap[fields][index])?;
    }
    Err(shape.bad_call(
        heap,
        &format!("missing {missing} required positional argument{}: {}", plural(missing), &*names),
    ))
}

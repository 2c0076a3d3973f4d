//! `collections.namedtuple`: checking the names, and making the class.

mod members;
mod shape;

use crate::buffer::Text;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Dict, Heap, Id, Seq, Val, classes, is_listed};
use crate::library::builtins::classes::build_class;
use crate::library::modules::holding::items_in;
use crate::ops::{self, attribute};
use shape::Shape;

const KEYWORDS: &str = "False None True and as assert async await break class continue def del elif else except finally \
    for from global if import in is lambda nonlocal not or pass raise return try while with yield";

pub(super) fn namedtuple(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (fields, name) = (field_names(heap, args[1])?, text_of(heap, args[0])?);
    if ops::truth(heap, args.get(2).unwrap_or(Val::None))? {
        rename(heap, fields)?;
    }
    check_spelling(heap, name)?;
    (0..heap[fields].len()).try_for_each(|index| check_spelling(heap, heap[fields][index]))?;
    let seen = heap.new_dict()?;
    for index in 0..heap[fields].len() {
        let field = heap[fields][index];
        if is_private(heap, field) && !ops::truth(heap, args.get(2).unwrap_or(Val::None))? {
            return Err(invalid(heap, "Field names cannot start with an underscore", field)?);
        } else if is_repeated(heap, seen, field)? {
            return Err(invalid(heap, "Encountered duplicate field name", field)?);
        }
    }
    let defaults = args.given(3).map_or_else(|| heap.tuple_of(&[]), Ok)?;
    let defaults = ops::gather(heap, defaults).and_then(|step| ops::settle(heap, step))?;
    if heap[items_in(defaults)?].len() > heap[fields].len() {
        return Err(Fault::type_error("Got more default values than field names"));
    }
    let module = args.given(4).map_or_else(|| heap.str_of("__main__"), Ok)?;
    make_class(heap, name, fields, items_in(defaults)?, module)
}

/// A named tuple class of the library's own. The fields are between spaces.
pub(in crate::library) fn record_class(
    heap: &mut Heap,
    module: &str,
    name: &str,
    fields: &str,
) -> Result<Val> {
    let (module, name, fields) = (heap.str_of(module)?, heap.str_of(name)?, heap.str_of(fields)?);
    let (fields, defaults) = (field_names(heap, fields)?, heap.add(Seq::default())?);
    make_class(heap, name, fields, defaults, module)
}

fn text_of(heap: &mut Heap, value: Val) -> Result<Val> {
    ops::begin_str(heap, value).and_then(|step| ops::settle(heap, step))
}

fn call_text_method(heap: &mut Heap, text: Val, method: &str, arguments: &[Val]) -> Result<Val> {
    attribute::call_method(heap, text, method, arguments).and_then(|step| ops::settle(heap, step))
}

/// A new sequence of strs.
fn field_names(heap: &mut Heap, mut given: Val) -> Result<Id<Seq>> {
    if let text @ Val::Str(_) = heap.plain(given) {
        let separators = [heap.new_char(',')?, heap.new_char(' ')?];
        given = call_text_method(heap, text, "replace", &separators)
            .and_then(|text| call_text_method(heap, text, "split", &[]))?;
    }
    let items = ops::items(heap, given)?;
    let mut names = Seq::copied(&heap.meter, &heap[items])?;
    for name in names.iter_mut() {
        heap.meter.charge(400)?;
        *name = text_of(heap, *name)?;
    }
    heap.add(names)
}

fn spelling(heap: &Heap, name: Val) -> &str {
    name.as_str().map_or("", |name| heap.str(name))
}

fn is_private(heap: &Heap, name: Val) -> bool {
    spelling(heap, name).starts_with('_')
}

fn is_repeated(heap: &mut Heap, seen: Id<Dict>, name: Val) -> Result<bool> {
    let before = heap[seen].len();
    ops::dict::insert(heap, seen, name, Val::None).map(|()| heap[seen].len() == before)
}

fn misspelling(heap: &mut Heap, name: Val) -> Result<Option<&'static str>> {
    Ok(if !matches!(call_text_method(heap, name, "isidentifier", &[])?, Val::True) {
        Some("Type names and field names must be valid identifiers")
    } else {
        is_listed(KEYWORDS, spelling(heap, name)).then_some("Type names and field names cannot be a keyword")
    })
}

fn check_spelling(heap: &mut Heap, name: Val) -> Result<()> {
    match misspelling(heap, name)? {
        Some(complaint) => Err(invalid(heap, complaint, name)?),
        None => Ok(()),
    }
}

fn invalid(heap: &mut Heap, complaint: &str, name: Val) -> Result<Fault> {
    Ok(Fault::value_error(format!("{complaint}: {}", &*ops::repr(heap, name)?)))
}

fn rename(heap: &mut Heap, fields: Id<Seq>) -> Result<()> {
    let seen = heap.new_dict()?;
    for index in 0..heap[fields].len() {
        let field = heap[fields][index];
        if is_repeated(heap, seen, field)? || is_private(heap, field) || misspelling(heap, field)?.is_some() {
            heap[fields][index] = heap.str_of(&format!("_{index}"))?;
        }
    }
    Ok(())
}

/// `Point(x, y)`.
fn summary(heap: &mut Heap, name: Val, fields: Id<Seq>) -> Result<Val> {
    let mut out = Text::copied(&heap.meter, spelling(heap, name))?;
    out.push(&heap.meter, '(')?;
    for (index, &field) in heap[fields].iter().enumerate() {
        out.push_str(&heap.meter, if index == 0 { "" } else { ", " })?;
        out.push_str(&heap.meter, spelling(heap, field))?;
    }
    out.push_str(&heap.meter, if heap[fields].len() == 1 { ",)" } else { ")" })?;
    heap.new_str(out)
}

fn make_class(heap: &mut Heap, name: Val, fields: Id<Seq>, defaults: Id<Seq>, module: Val) -> Result<Val> {
    let (namespace, by_name, indexes) = (heap.new_dict()?, heap.new_dict()?, heap.new_dict()?);
    let required = heap[fields].len() - heap[defaults].len();
    for index in 0..heap[fields].len() {
        let (field, getter) = (heap[fields][index], members::field_getter(heap, index)?);
        ops::dict::insert(heap, namespace, field, getter)?;
        ops::dict::insert(heap, indexes, field, Val::count(index))?;
        if index >= required {
            ops::dict::insert(heap, by_name, field, heap[defaults][index - required])?;
        }
    }
    let shape = heap.new_object(
        &shape::SHAPE,
        Shape {
            name,
            fields: Val::Tuple(fields),
            defaults: Val::Tuple(defaults),
            indexes: Val::Dict(indexes),
        },
    )?;
    let attributes = [
        ("__doc__", summary(heap, name, fields)?),
        ("__module__", module),
        ("__slots__", heap.tuple_of(&[])?),
        ("__match_args__", Val::Tuple(fields)),
        ("__new__", shape),
        (shape::KEY, shape),
        ("_fields", Val::Tuple(fields)),
        ("_field_defaults", Val::Dict(by_name)),
    ];
    for (key, value) in
        attributes.into_iter().chain(members::METHODS.iter().map(|method| (method.name, Val::Native(method))))
    {
        let key = Val::Str(heap.intern(key)?.text);
        ops::dict::insert(heap, namespace, key, value)?;
    }
    let bases = heap.tuple_of(&[Val::NativeClass(&classes::TUPLE)])?;
    let values = &[name, bases, Val::Dict(namespace)];
    build_class(
        heap,
        &Args {
            member: &members::METHODS[0],
            this: Val::None,
            receiver: Val::None,
            values,
            rest: &[],
            keywords: &[],
        },
    )
}

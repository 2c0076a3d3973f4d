//! `property`, `staticmethod`, `classmethod` and `super`.

use crate::buffer::weighs;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Class, Dict, Heap, Id, Marker, NativeClass, Object, Step, Table, Val, natives};
use crate::lang::Exception;
use crate::ops::{self, attribute};

pub(super) static BUILTINS: Table = natives![in "";
    class "classmethod" => &CLASS_METHOD;
    class "property" => &PROPERTY;
    class "staticmethod" => &STATIC_METHOD;
    class "super" => &SUPER;
];

static PROPERTY: NativeClass =
    NativeClass { name: "property", tables: &[PROPERTY_MEMBERS], ..NativeClass::PLAIN };
static PROPERTY_MEMBERS: Table = natives![of &PROPERTY;
    constructor "__new__(fget=, fset=, fdel=, doc=)" => |heap, args| heap.new_object(&PROPERTY, Property::of(args));
    method "__init__(fget=, fset=, fdel=, doc=)" => |heap, args| args.object(heap).map(|this| heap[this] = Property::of(args));
    method "__get__(instance, owner=, /)" => |heap, args| match args[0] {
        Val::None => Ok(args.receiver.into()),
        _ => access(heap, args, GETTER, &args.values[..1]),
    };
    method "__set__(instance, value, /)" => |heap, args| access(heap, args, SETTER, args.values);
    method "__delete__(instance, /)" => |heap, args| access(heap, args, DELETER, args.values);
    method "__set_name__(owner, name, /)" => |heap, args| args.object::<Property>(heap).map(|this| heap[this].name = args[1]);
    method "getter(function, /)" => |heap, args| with_part(heap, args, GETTER);
    method "setter(function, /)" => |heap, args| with_part(heap, args, SETTER);
    method "deleter(function, /)" => |heap, args| with_part(heap, args, DELETER);
    field "fget" => |heap, args| part(heap, args, GETTER);
    field "fset" => |heap, args| part(heap, args, SETTER);
    field "fdel" => |heap, args| part(heap, args, DELETER);
    field "__doc__" => |heap, args| match (part(heap, args, DOC)?, part(heap, args, GETTER)?) {
        (Val::None, getter @ Val::Function(_)) => attribute::get_now(heap, getter, "__doc__"),
        (doc, _) => Ok(doc),
    };
    field "__name__" => |heap, args| args.object::<Property>(heap).and_then(|this| name_of(heap, heap[this]));
];

const GETTER: usize = 0;
const SETTER: usize = 1;
const DELETER: usize = 2;
const DOC: usize = 3;

#[derive(Clone, Copy)]
struct Property {
    parts: [Val; 4],
    name: Val,
}

impl Property {
    fn of(args: &Args) -> Self {
        Property { parts: args.all().map(|part| part.unwrap_or(Val::None)), name: Val::None }
    }
}

impl Object for Property {
    fn trace(&self, marker: &mut Marker) {
        marker.mark_all(&self.parts);
        marker.mark(self.name);
    }
}

fn part(heap: &Heap, args: &Args, which: usize) -> Result<Val> {
    Ok(heap[args.object::<Property>(heap)?].parts[which])
}

fn name_of(heap: &mut Heap, property: Property) -> Result<Val> {
    if let Val::None = property.name {
        attribute::get_now(heap, property.parts[GETTER], "__name__")
    } else {
        Ok(property.name)
    }
}

fn access(heap: &mut Heap, args: &Args, which: usize, arguments: &[Val]) -> Result<Step> {
    let property: Property = heap[args.object::<Property>(heap)?];
    let Val::None = property.parts[which] else { return ops::call(heap, property.parts[which], arguments) };
    let name = match (property.name, property.parts[GETTER]) {
        (Val::None, Val::None) => String::new(),
        _ => format!("{} ", &*name_of(heap, property).and_then(|name| ops::repr(heap, name))?),
    };
    let class = if let Class::Defined(id) = heap.class_of(args[0]) {
        heap.str(heap[id].qualified_name)
    } else {
        heap.type_name(args[0])
    };
    // `hasattr` drops the message, so nothing later pays for it.
    heap.meter.charge_bytes(class.len() as u64)?;
    heap.meter.reserve_briefly((class.len() + name.len()) as u64)?;
    let lacking = ["getter", "setter", "deleter"][which];
    Err(Fault::raise(
        Exception::AttributeError,
        format!("property {name}of '{class}' object has no {lacking}"),
    ))
}

fn with_part(heap: &mut Heap, args: &Args, which: usize) -> Result<Step> {
    let mut parts = heap[args.object::<Property>(heap)?].parts;
    parts[which] = args[0];
    ops::call(heap, heap.class_of(args.receiver).value(), &parts)
}

/// A function in a `staticmethod` or a `classmethod`.
struct Wrapped {
    function: Val,
    attributes: Option<Id<Dict>>,
}

impl Object for Wrapped {
    fn trace(&self, marker: &mut Marker) {
        marker.mark(self.function);
        marker.keep_any(self.attributes);
    }

    fn attributes(&mut self) -> Option<&mut Option<Id<Dict>>> {
        Some(&mut self.attributes)
    }
}

macro_rules! wrapper_members {
    ($class:expr) => {
        natives![of $class;
            field "__func__" => wrapped;
            field "__wrapped__" => wrapped;
            field "__name__" => |heap, args| wrapped(heap, args).and_then(|function| attribute::get_now(heap, function, "__name__"));
            field "__doc__" => |heap, args| wrapped(heap, args).and_then(|function| attribute::get_now(heap, function, "__doc__"));
            method "__repr__()" => wrapper_repr;
        ]
    };
}

static STATIC_METHOD: NativeClass = NativeClass {
    name: "staticmethod",
    tables: &[STATIC_METHOD_MEMBERS, wrapper_members!(&STATIC_METHOD)],
    ..NativeClass::PLAIN
};
static STATIC_METHOD_MEMBERS: Table = natives![of &STATIC_METHOD;
    constructor "__new__(function, /)" => |heap, args| static_method(heap, args[0]);
    method "__get__(instance, owner=, /)" => wrapped;
    method "__call__(*arguments, **keywords)" => |heap, args| wrapped(heap, args).and_then(|function| ops::call_with(heap, function, args.rest, args.keywords));
];

static CLASS_METHOD: NativeClass = NativeClass {
    name: "classmethod",
    tables: &[CLASS_METHOD_MEMBERS, wrapper_members!(&CLASS_METHOD)],
    ..NativeClass::PLAIN
};
static CLASS_METHOD_MEMBERS: Table = natives![of &CLASS_METHOD;
    constructor "__new__(function, /)" => |heap, args| class_method(heap, args[0]);
    method "__get__(instance, owner=, /)" => |heap, args| {
        let (function, class) = (wrapped(heap, args)?, args.given(1).unwrap_or_else(|| heap.class_of(args[0]).value()));
        heap.bind(function, class)
    };
];

pub(super) fn static_method(heap: &mut Heap, function: Val) -> Result<Val> {
    heap.new_object(&STATIC_METHOD, Wrapped { function, attributes: None })
}

pub(super) fn class_method(heap: &mut Heap, function: Val) -> Result<Val> {
    heap.new_object(&CLASS_METHOD, Wrapped { function, attributes: None })
}

fn wrapped(heap: &mut Heap, args: &Args) -> Result<Val> {
    Ok(heap[args.object::<Wrapped>(heap)?].function)
}

fn wrapper_repr(heap: &mut Heap, args: &Args) -> Result<Val> {
    let function = wrapped(heap, args).and_then(|function| ops::repr(heap, function))?;
    heap.str_of(&format!("<{}({})>", heap.type_name(args.this), &*function))
}

static SUPER: NativeClass =
    NativeClass { name: "super", tables: &[SUPER_MEMBERS], is_final: true, ..NativeClass::PLAIN };
static SUPER_MEMBERS: Table = natives![of &SUPER;
    constructor "__new__(class=, instance=, /)" => new_super;
    method "__getattribute__(name, /)" => super_attribute;
    method "__repr__()" => |heap, args| {
        let Super { after, start, .. } = heap[args.object::<Super>(heap)?];
        heap.str_of(&format!("<super: <class '{}'>, <{} object>>", heap.class_name(after), heap.class_name(start)))
    };
];

/// Finds attributes among the ancestors of `start` that come after `after`.
struct Super {
    after: Class,
    start: Class,
    instance: Option<Val>,
}

weighs!(Property = 80, Wrapped = 32, Super = 48);

impl Object for Super {
    fn trace(&self, marker: &mut Marker) {
        marker.mark_all(&[self.after.value(), self.start.value(), self.instance.unwrap_or_default()]);
    }
}

fn new_super(heap: &mut Heap, args: &Args) -> Result<Val> {
    let Some(class) = args.get(0) else {
        return Err(Fault::raise(Exception::RuntimeError, "super(): no arguments"));
    };
    let after = class.as_class().ok_or_else(|| {
        Fault::type_error(format!("super() argument 1 must be a type, not {}", heap.type_name(class)))
    })?;
    let object =
        args.given(1).ok_or_else(|| Fault::unsupported("super() with one argument is not supported"))?;
    let (start, instance) = match object.as_class() {
        Some(start) if heap.is_subclass(start, after) => (start, None),
        _ if heap.is_subclass(heap.class_of(object), after) => (heap.class_of(object), Some(object)),
        other => {
            let what = other.map_or(format!("instance of {}", heap.type_name(object)), |class| {
                format!("type {}", heap.class_name(class))
            });
            let class = heap.class_name(after);
            return Err(Fault::type_error(format!(
                "super(type, obj): obj ({what}) is not an instance or subtype of type ({class})."
            )));
        }
    };
    heap.new_object(&SUPER, Super { after, start, instance })
}

fn super_attribute(heap: &mut Heap, args: &Args) -> Result<Step> {
    let Super { after, start, instance } = heap[args.object::<Super>(heap)?];
    let name =
        heap.intern_str(args[0].as_str().ok_or_else(|| Fault::type_error("attribute name must be string"))?)?;
    let skipped = heap.ancestors(start).position(|ancestor| ancestor == after).map_or(0, |place| place + 1);
    heap.meter.charge(skipped as u64)?;
    match heap.find_in_class(start, name, skipped)? {
        Some(found) if heap.str(name.text) != "__class__" => ops::bind(heap, found, instance, start),
        _ => attribute::get_plainly(heap, args.this, name)?
            .ok_or_else(|| attribute::missing_from_super(heap, args.this, start, name)),
    }
}

//! `array`.

mod item;
mod sequence;
mod storage;

use super::datetime::comparisons;
use super::datetime::text::argument_type;
use crate::buffer::{Buffer, Text};
use crate::fault::{Fault, Result};
use crate::heap::{
    Args, Collection, Handle, Heap, Marker, Module, NativeClass, Seq, Step, Table, Val, natives,
};
use crate::lang::{CompareOp, Exception, Special};
use crate::library::builtins::generics::class_getitem;
use crate::ops::{self, Consumer};
use item::{TYPE_CODES, TypeCode, character};
use sequence::{Cursor, ITERATOR, append_bytes, clamped, find, in_bounds, splice};
pub(crate) use storage::Array;

const ANYWHERE: std::ops::Range<usize> = 0..usize::MAX;

pub(crate) static MODULE: Module = Module {
    name: "array",
    tables: &[natives![in "array";
        class "array" => &ARRAY;
        class "ArrayType" => &ARRAY;
        constant "typecodes" => |heap, _| heap.str_of(TYPE_CODES);
    ]],
    ..Module::PLAIN
};

pub(crate) static ARRAY: NativeClass = NativeClass {
    name: "array.array",
    tables: &[MEMBERS, comparisons!(&ARRAY, sequence::compare)],
    kind: Some(Collection::Sequence),
    absent: "buffer_info fromfile tofile",
    ..NativeClass::PLAIN
};

static MEMBERS: Table = natives![of &ARRAY;
    constructor "__new__(typecode: plain, initializer=, /, **keywords)" => construct;
    field "typecode" => |heap, args| heap.new_char(this(heap, args)?.code.0);
    field "itemsize" => |heap, args| Ok(Val::count(this(heap, args)?.code.size()));
    classmethod "__class_getitem__(item, /)" => class_getitem;
    constant "__hash__" => |_, _| Ok(Val::None);
    method "append(item, /)" => |heap, args| storage::push(heap, args.object(heap)?, args[0]);
    method "extend(iterable, /)" => |heap, args| match heap.downcast::<Array>(args[0]) {
        Some(_) => sequence::append_array(heap, args).map(Step::from),
        None => ops::consume(heap, args[0], Filling { array: args.object(heap)?, answer: Val::None }),
    };
    method "insert(index: index, item, /)" => insert;
    method "pop(index: index=, /)" => pop;
    method "remove(item, /)" => remove;
    method "clear()" => |heap, args| set_bytes(heap, args, Buffer::default());
    method "count(item, /)" => count;
    method "index(item, start: index=, stop: index=, /)" => index;
    method "reverse()" => |heap, args| rearrange(heap, args, <[u8]>::reverse);
    method "byteswap()" => |heap, args| rearrange(heap, args, |_| {});
    method "frombytes(buffer, /)" => |heap, args| from_bytes(heap, args.object(heap)?, args[0]);
    method "fromlist(list, /)" => from_list;
    method "fromunicode(text: plain, /)" => |heap, args| from_text(heap, args.object(heap)?, args[0]);
    method "tobytes()" => |heap, args| heap.new_bytes(Buffer::copied(&heap.meter, &this(heap, args)?.bytes)?);
    method "tolist()" => to_list;
    method "tounicode()" => to_text;
    method "__len__()" => |heap, args| Ok(Val::count(this(heap, args)?.len()));
    method "__getitem__(key, /)" => sequence::get;
    method "__setitem__(key, item, /)" => sequence::set;
    method "__delitem__(key, /)" => sequence::delete;
    method "__contains__(item, /)" => |heap, args| Ok(find(heap, args.object(heap)?, ANYWHERE, args[0])?.is_some());
    method "__iter__()" => |heap, args| heap.new_object(&ITERATOR, Cursor(Some((args.object(heap)?, 0))));
    method "__add__(other, /)" => sequence::concatenate;
    method "__iadd__(other, /)" => |heap, args| sequence::append_array(heap, args).map(|()| args.receiver);
    method "__mul__(times: index, /)" => multiply;
    method "__rmul__(times: index, /)" => multiply;
    method "__imul__(times: index, /)" => |heap, args| {
        let bytes = sequence::repeated(heap, args)?;
        set_bytes(heap, args, bytes).map(|()| args.receiver)
    };
    method "__copy__()" => |heap, args| sequence::copy(heap, args).map(Handle::value);
    method "__deepcopy__(memo, /)" => |heap, args| sequence::copy(heap, args).map(Handle::value);
    method "__repr__()" => repr;
];

pub(super) fn required_bytes(heap: &Heap, value: Val) -> Result<&[u8]> {
    heap.bytes_like(value).ok_or_else(|| {
        Fault::type_error(format!("a bytes-like object is required, not '{}'", heap.type_name(value)))
    })
}

fn this<'h>(heap: &'h Heap, args: &Args) -> Result<&'h Array> {
    args.object::<Array>(heap).map(|array| &heap[array])
}

struct Filling {
    array: Handle<Array>,
    answer: Val,
}

impl Consumer for Filling {
    fn take(&mut self, heap: &mut Heap, item: Val) -> Result<Option<Val>> {
        storage::push(heap, self.array, item).map(|()| None)
    }

    fn finish(&mut self, _: &mut Heap) -> Result<Step> {
        Ok(self.answer.into())
    }

    fn trace(&self, marker: &mut Marker) {
        marker.mark(self.array.value());
    }
}

fn construct(heap: &mut Heap, args: &Args) -> Result<Step> {
    // Keywords are for a subclass's own `__init__`.
    if !args.keywords.is_empty()
        && heap
            .special_of(args.receiver.as_class().unwrap_or_default(), Special::Init)?
            .is_none_or(ops::is_default)
    {
        return Err(Fault::type_error("array.array() takes no keyword arguments"));
    }
    let Some(letter) =
        args[0].as_str().filter(|&id| heap.char_count(id) == 1).and_then(|id| heap.str(id).chars().next())
    else {
        let given = argument_type(heap, args[0]);
        return Err(Fault::type_error(format!(
            "array() argument 1 must be a unicode character, not {given}"
        )));
    };
    let (code, source) = (TypeCode(letter), heap.plain(args[1]));
    let source_code = heap.downcast::<Array>(source).map(|source| heap[source].code);
    if !code.is_text() && (source.as_str().is_some() || source_code.is_some_and(TypeCode::is_text)) {
        let given = if source_code.is_some() { "unicode array" } else { "str" };
        return Err(Fault::type_error(format!(
            "cannot use a {given} to initialize an array with typecode '{letter}'"
        )));
    }
    if !TYPE_CODES.contains(letter) {
        return Err(Fault::value_error("bad typecode (must be b, B, u, w, h, H, i, I, l, L, q, Q, f or d)"));
    }
    let expected = source.as_seq().map_or(0, |items| heap[items].len() as u64 * code.size() as u64);
    let array = Array::add(heap, code, Buffer::with_capacity(&heap.meter, expected)?)?;
    match source {
        Val::Unbound => {}
        Val::Str(_) => from_text(heap, array, source)?,
        _ if source_code == Some(code) => append_bytes(heap, array, source)?,
        _ if source_code.is_none() && heap.bytes_like(source).is_some() => from_bytes(heap, array, source)?,
        _ => return ops::consume(heap, args[1], Filling { array, answer: array.value() }),
    }
    Ok(array.value().into())
}

fn set_bytes(heap: &mut Heap, args: &Args, bytes: Buffer<u8>) -> Result<()> {
    let array = args.object::<Array>(heap)?;
    heap[array].bytes = bytes;
    Ok(())
}

fn multiply(heap: &mut Heap, args: &Args) -> Result<Val> {
    let bytes = sequence::repeated(heap, args)?;
    Array::add(heap, this(heap, args)?.code, bytes).map(Handle::value)
}

fn insert(heap: &mut Heap, args: &Args) -> Result<()> {
    let (array, index) = (args.object::<Array>(heap)?, ops::index(heap, args[0])?);
    let code = heap[array].code;
    let bytes = code.encode(heap, args[1])?.to_le_bytes();
    let index = clamped(index, heap[array].len());
    splice(heap, array, index..index, &bytes[..code.size()])
}

fn pop(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (array, index) =
        (args.object::<Array>(heap)?, args.get(0).map_or(Ok(-1), |index| ops::index(heap, index))?);
    let if_outside = if heap[array].len() == 0 { "pop from empty array" } else { "pop index out of range" };
    let index = in_bounds(index, heap[array].len()).ok_or_else(|| Fault::index_error(if_outside))?;
    let item = storage::item(heap, array, index)?.unwrap_or(Val::None);
    splice(heap, array, index..index + 1, &[]).map(|()| item)
}

fn not_in_array(args: &Args) -> Fault {
    Fault::value_error(format!("array.{}(x): x not in array", args.member.name))
}

fn remove(heap: &mut Heap, args: &Args) -> Result<()> {
    let array = args.object(heap)?;
    let index = find(heap, array, ANYWHERE, args[0])?.ok_or_else(|| not_in_array(args))?;
    let len = heap[array].len();
    splice(heap, array, index.min(len)..(index + 1).min(len), &[])
}

fn count(heap: &mut Heap, args: &Args) -> Result<i64> {
    let (array, mut count, mut start) = (args.object(heap)?, 0, 0);
    while let Some(index) = find(heap, array, start..usize::MAX, args[0])? {
        (count, start) = (count + 1, index + 1);
    }
    Ok(count)
}

fn index(heap: &mut Heap, args: &Args) -> Result<Val> {
    let array = args.object::<Array>(heap)?;
    let bound = |parameter, default| match args.get(parameter) {
        None => Ok(default),
        Some(given) if given.is_int() => {
            Ok(clamped(ops::slice_bound(heap, given)?.unwrap_or(0), heap[array].len()))
        }
        Some(_) => Err(Fault::type_error("slice indices must be integers or have an __index__ method")),
    };
    let among = bound(1, 0)?..bound(2, usize::MAX)?;
    find(heap, array, among, args[0])?.map(Val::count).ok_or_else(|| not_in_array(args))
}

/// Does `first` to all the bytes, and then reverses those of each item.
fn rearrange(heap: &mut Heap, args: &Args, first: fn(&mut [u8])) -> Result<()> {
    let (array, meter) = heap.edit_object(args.object::<Array>(heap)?);
    meter.charge((array.bytes.len() / 4 + array.len()) as u64)?;
    first(&mut array.bytes);
    array.bytes.chunks_exact_mut(array.code.size()).for_each(<[u8]>::reverse);
    Ok(())
}

fn from_bytes(heap: &mut Heap, array: Handle<Array>, source: Val) -> Result<()> {
    if heap.downcast::<Array>(source).is_some_and(|source| heap[source].code.size() > 1) {
        return Err(Fault::type_error("a bytes-like object is required"));
    }
    if !required_bytes(heap, source)?.len().is_multiple_of(heap[array].code.size()) {
        return Err(Fault::value_error("bytes length not a multiple of item size"));
    }
    append_bytes(heap, array, source)
}

/// Adds all the items or none.
fn from_list(heap: &mut Heap, args: &Args) -> Result<()> {
    let (array, Val::List(list)) = (args.object::<Array>(heap)?, heap.plain(args[0])) else {
        return Err(Fault::type_error("arg must be list"));
    };
    let (added, len) = (Array::add(heap, heap[array].code, Buffer::default())?, heap[list].len());
    for index in 0..len {
        storage::push(heap, added, heap[list][index])?;
        if heap[list].len() != len {
            return Err(Fault::raise(Exception::RuntimeError, "list changed size during iteration"));
        }
    }
    append_bytes(heap, array, added.value())
}

fn require_text(array: &Array, method: &str) -> Result<()> {
    let message = || format!("{method}() may only be called on unicode type arrays ('u' or 'w')");
    if array.code.is_text() { Ok(()) } else { Err(Fault::value_error(message())) }
}

fn from_text(heap: &mut Heap, array: Handle<Array>, text: Val) -> Result<()> {
    let wrong = || format!("fromunicode() argument must be str, not {}", argument_type(heap, text));
    let id = text.as_str().ok_or_else(|| Fault::type_error(wrong()))?;
    require_text(&heap[array], "fromunicode")?;
    let mut bytes = Buffer::with_capacity(&heap.meter, 4 * heap.char_count(id) as u64)?;
    heap.str(id).chars().try_for_each(|c| bytes.extend(&heap.meter, &u32::from(c).to_le_bytes()))?;
    splice(heap, array, heap[array].len()..heap[array].len(), &bytes).map(|()| bytes.discard(&heap.meter))
}

fn to_text(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (array, mut text) = (this(heap, args)?, Text::default());
    require_text(array, "tounicode")?;
    heap.meter.charge(array.len() as u64)?;
    (0..)
        .map_while(|index| array.bits(index))
        .try_for_each(|bits| text.push(&heap.meter, character(bits)?))?;
    heap.new_str(text)
}

fn to_list(heap: &mut Heap, args: &Args) -> Result<Val> {
    let array = args.object::<Array>(heap)?;
    let mut items = Seq::with_capacity(&heap.meter, heap[array].len() as u64)?;
    while let Some(item) = storage::item(heap, array, items.len())? {
        items.push(&heap.meter, item)?;
    }
    heap.new_list(items)
}

fn repr(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (code, class) = (this(heap, args)?.code, heap.short_class_name(heap.class_of(args.receiver)));
    let mut text = Text::copied(&heap.meter, class)?;
    ['(', '\'', code.0, '\''].into_iter().try_for_each(|c| text.push(&heap.meter, c))?;
    if this(heap, args)?.len() > 0 {
        let items = if code.is_text() { to_text(heap, args)? } else { to_list(heap, args)? };
        text.push_str(&heap.meter, ", ")?;
        ops::push_repr(heap, &mut text, items)?;
    }
    text.push(&heap.meter, ')')?;
    heap.new_str(text)
}

//! `bytearray`, and the constructor that it shares with `bytes`.
//!
//! A bytearray is an instance that wraps a bytes of its own and changes it in place. So whatever reads a bytes
//! reads a bytearray too, and must neither keep it nor hand it to the program.

mod create;
mod edit;

use super::forward::forwards;
use super::text::BYTES_MEMBERS;
use crate::buffer::Text;
use crate::fault::{Fault, Result};
use crate::heap::classes::BYTEARRAY_ITERATOR;
use crate::heap::{
    Args, Bytes, Class, Heap, Id, IterState, Member, NativeClass, Owner, Role, Step, Table, Val, classes,
    natives,
};
use crate::lang::BinaryOp;
use crate::ops::{self, format::Textual};
use crate::profile::Profile;
pub(super) use create::{new_bytes, of_items};

pub(super) static BUILTINS: Table = natives![in "";
    class "bytearray" => &BYTEARRAY;
    class "bytes" => &classes::BYTES;
];

/// Methods that leave their arguments, and their work, to the method of `bytes` that has the same name.
macro_rules! like_bytes {
    ($($name:literal)*) => {
        &[$(Member { name: $name, ..LIKE_BYTES },)*]
    };
}

const LIKE_BYTES: Member = Member::new(
    Owner::Class(&BYTEARRAY),
    Role::Method,
    "(*arguments, **keywords)",
    Profile::Full,
    like_bytes,
);

static BYTEARRAY: NativeClass = NativeClass {
    name: "bytearray",
    absent: "__rmod__",
    tables: &[
        MEMBERS,
        edit::MEMBERS,
        forwards![of &BYTEARRAY; Len Contains Eq Ne Lt Le Gt Ge],
        natives![of &BYTEARRAY; function "maketrans(from, to, /)" => |heap, args| call_on_bytes(heap, args, Val::None);],
        like_bytes![
            "capitalize" "center" "count" "decode" "endswith" "expandtabs" "find" "hex" "index" "isalnum" "isalpha"
            "isascii" "isdigit" "islower" "isspace" "istitle" "isupper" "join" "ljust" "lower" "lstrip" "partition"
            "removeprefix" "removesuffix" "replace" "rfind" "rindex" "rjust" "rpartition" "rsplit" "rstrip" "split"
            "splitlines" "startswith" "strip" "swapcase" "title" "translate" "upper" "zfill"
        ],
    ],
    ..NativeClass::PLAIN
};

static MEMBERS: Table = natives![of &BYTEARRAY;
    constructor "__new__(source=, encoding=, errors=)" => |heap, args| create::contents(heap, args, "bytearray").and_then(|bytes| wrap(heap, bytes));
    method "__init__(source=, encoding=, errors=)" => |heap, args| {
        let id = this(heap, args);
        heap[id].clear();
        create::contents(heap, args, "bytearray").map(|bytes| heap[id] = bytes)
    };
    classmethod "fromhex(text, /)" => |heap, args| {
        call_on_bytes(heap, args, Val::None)?.then(heap, [args.receiver], |heap, [class], bytes| ops::call(heap, class, &[bytes]))
    };
    method "copy()" => |heap, args| copy(heap, this(heap, args));
    constant "__hash__" => |_, _| Ok(());
    method "__iter__()" => |heap, args| {
        let state = IterState::Bytes { bytes: this(heap, args), start: 0, end: u32::MAX, reversed: false };
        heap.new_iterator(&BYTEARRAY_ITERATOR, state)
    };
    method "__add__(other: plain, /)" => |heap, args| operate(heap, BinaryOp::Add, this(heap, args), args[0]);
    method "__mul__(count: index, /)" => |heap, args| operate(heap, BinaryOp::Mul, this(heap, args), args[0]);
    method "__rmul__(count: index, /)" => |heap, args| operate(heap, BinaryOp::Mul, this(heap, args), args[0]);
    // A value's special method may change the template while it is being filled.
    method "__mod__(values, /)" => |heap, args| {
        let template = heap.add(Bytes::copied(&heap.meter, &heap[this(heap, args)])?)?;
        operate(heap, BinaryOp::Mod, template, args[0])
    };
    method "__repr__()" => repr;
];

#[inline]
fn this(heap: &Heap, args: &Args) -> Id<Bytes> {
    <[u8]>::id(heap.plain(args.this)).unwrap_or_default()
}

fn wrap(heap: &mut Heap, bytes: Bytes) -> Result<Val> {
    let base = heap.new_bytes(bytes)?;
    adopt(heap, base)
}

fn copy(heap: &mut Heap, id: Id<Bytes>) -> Result<Val> {
    wrap(heap, Bytes::copied(&heap.meter, &heap[id])?)
}

/// Makes a bytearray of a bytes that nothing else refers to.
fn adopt(heap: &mut Heap, base: Val) -> Result<Val> {
    heap.new_instance(Class::Native(&BYTEARRAY), base).map(Val::Instance)
}

fn operate(heap: &mut Heap, op: BinaryOp, left: Id<Bytes>, right: Val) -> Result<Val> {
    ops::inline_binary(heap, op, Val::Bytes(left), right)?
        .map_or(Ok(Val::NotImplemented), |made| adopt(heap, made))
}

/// Calls the member of `bytes` that has this native's name.
fn call_on_bytes(heap: &mut Heap, args: &Args, receiver: Val) -> Result<Step> {
    heap.meter.charge(12)?;
    let original = BYTES_MEMBERS.iter().copied().flatten().find(|row| row.name == args.member.name);
    let original = original.ok_or_else(|| Fault::unsupported("this method of bytearray is not supported"))?;
    match receiver {
        Val::None => crate::call::call_member(heap, original, args.values, &[]),
        _ => crate::call::call_method(heap, original, receiver, args.rest, args.keywords),
    }
}

/// What the method of `bytes` gives, with a new bytearray for each bytes.
fn like_bytes(heap: &mut Heap, args: &Args) -> Result<Step> {
    let own = Val::Bytes(this(heap, args));
    call_on_bytes(heap, args, own)?.then(heap, [own], |heap, [own], answer| {
        let convert = |heap: &mut Heap, part| match part {
            Val::Bytes(id) if part.is_identical(own) => copy(heap, id),
            Val::Bytes(_) => adopt(heap, part),
            _ => Ok(part),
        };
        if let Some(parts) = answer.as_seq() {
            for index in 0..heap[parts].len() {
                heap[parts][index] = convert(heap, heap[parts][index])?;
            }
        }
        convert(heap, answer).map(Step::Value)
    })
}

fn repr(heap: &mut Heap, args: &Args) -> Result<Val> {
    let quoted = ops::repr(heap, Val::Bytes(this(heap, args)))?;
    let (meter, mut out) = (&heap.meter, Text::copied(&heap.meter, heap.type_name(args.receiver))?);
    out.push(meter, '(')?;
    // Unlike a bytes, it escapes a single quotation mark between double ones too.
    let escape = if quoted.ends_with('"') { "\\'" } else { "'" };
    for (index, piece) in quoted.split('\'').enumerate() {
        [if index > 0 { escape } else { "" }, piece].iter().try_for_each(|part| out.push_str(meter, part))?;
    }
    out.push(meter, ')')?;
    quoted.discard(meter);
    heap.new_str(out)
}

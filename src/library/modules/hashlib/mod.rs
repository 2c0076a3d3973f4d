//! `hashlib`: MD5, SHA-1 and SHA-2.

mod hasher;

use super::array::required_bytes;
use super::datetime::text::argument_type;
use crate::buffer::{Buffer, Text, weighs};
use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, Marker, Module, NativeClass, Object, Table, Val, natives};
use crate::ops;
use crate::text::hex_digit;
use hasher::{ALGORITHMS, Algorithm, Hasher, Output};

/// How the names that OpenSSL knows begin.
const KNOWN_NAMES: [&str; 12] =
    ["1.", "2.", "blake2", "keccak", "md", "null", "ripemd", "rmd", "sha", "sm3", "ssl3", "whirlpool"];

pub(crate) static MODULE: Module = Module {
    name: "hashlib",
    tables: &[natives![in "hashlib";
        function "md5(data=, *, usedforsecurity=, string=)" => named_by_row;
        function "sha1(data=, *, usedforsecurity=, string=)" => named_by_row;
        function "sha224(data=, *, usedforsecurity=, string=)" => named_by_row;
        function "sha256(data=, *, usedforsecurity=, string=)" => named_by_row;
        function "sha384(data=, *, usedforsecurity=, string=)" => named_by_row;
        function "sha512(data=, *, usedforsecurity=, string=)" => named_by_row;
        function "new(name: plain, data=, *, usedforsecurity=, string=)" => |heap, args| {
            let algorithm = named_by_argument(heap, args, "name")?;
            start(heap, algorithm, args.get(1), args.get(3))
        };
        function "pbkdf2_hmac(hash_name: plain, password, salt, iterations: index, dklen: index=)" => derive_key;
    ]],
    absent: "algorithms_available algorithms_guaranteed blake2b blake2s file_digest scrypt \
        sha3_224 sha3_256 sha3_384 sha3_512 shake_128 shake_256",
    ..Module::PLAIN
};

static HASH: NativeClass =
    NativeClass { name: "_hashlib.HASH", tables: &[MEMBERS], is_final: true, ..NativeClass::PLAIN };

static MEMBERS: Table = natives![of &HASH;
    field "name" => |heap, args| heap.str_of(this(heap, args)?.algorithm.name);
    field "block_size" => |heap, args| Ok(Val::count(this(heap, args)?.algorithm.block_size));
    field "digest_size" => |heap, args| Ok(Val::count(digest(heap, args)?.len()));
    method "update(data, /)" => |heap, args| {
        let (handle, mut hasher) = (args.object::<Hasher>(heap)?, this(heap, args)?.clone());
        heap.meter.charge(STATE_FUEL)?;
        hasher.update(&heap.meter, hashable(heap, args[0])?).map(|()| heap[handle] = hasher)
    };
    method "copy()" => |heap, args| {
        heap.meter.charge(STATE_FUEL)?;
        heap.new_object(&HASH, this(heap, args)?.clone())
    };
    method "digest()" => |heap, args| heap.new_bytes(Buffer::copied(&heap.meter, &digest(heap, args)?)?);
    method "hexdigest()" => |heap, args| {
        let digest = digest(heap, args)?;
        heap.meter.charge(digest.len() as u64 / 2)?;
        let mut text = Text::default();
        let digits = digest.iter().flat_map(|byte| [hex_digit(byte >> 4), hex_digit(byte & 0xf)]);
        text.append(&heap.meter, 2 * digest.len() as u64, |out| out.extend(digits))?;
        heap.new_str(text)
    };
    method "__repr__()" => |heap, args| {
        heap.meter.charge(30)?;
        heap.str_of(&format!("<{} _hashlib.HASH object>", this(heap, args)?.algorithm.name))
    };
];

/// For making or copying a hash's state.
const STATE_FUEL: u64 = 10;

weighs!(Hasher = 256);

impl Object for Hasher {
    fn trace(&self, _: &mut Marker) {}
}

fn this<'h>(heap: &'h Heap, args: &Args) -> Result<&'h Hasher> {
    args.object::<Hasher>(heap).map(|handle| &heap[handle])
}

fn digest(heap: &Heap, args: &Args) -> Result<Output> {
    this(heap, args)?.digest_with(&heap.meter, &[])
}

fn hashable(heap: &Heap, data: Val) -> Result<&[u8]> {
    heap.bytes_like(data).ok_or_else(|| match heap.plain(data) {
        Val::Str(_) => Fault::type_error("Strings must be encoded before hashing"),
        _ => Fault::type_error("object supporting the buffer API required"),
    })
}

fn start(
    heap: &mut Heap,
    algorithm: &'static Algorithm,
    data: Option<Val>,
    string: Option<Val>,
) -> Result<Val> {
    if data.is_some() && string.is_some() {
        return Err(Fault::type_error(
            "'data' and 'string' are mutually exclusive and support for 'string' keyword parameter is slated for \
             removal in a future version.",
        ));
    }
    heap.meter.charge(2 * STATE_FUEL)?;
    let mut hasher = Hasher::new(algorithm);
    data.or(string).map_or(Ok(()), |data| hasher.update(&heap.meter, hashable(heap, data)?))?;
    heap.new_object(&HASH, hasher)
}

fn find(name: &str) -> Result<&'static Algorithm> {
    let known = |algorithm: &&Algorithm| algorithm.name.eq_ignore_ascii_case(name);
    ALGORITHMS
        .iter()
        .find(known)
        .ok_or_else(|| Fault::unsupported("this hash is not supported: use md5, sha1 or sha2"))
}

fn named_by_row(heap: &mut Heap, args: &Args) -> Result<Val> {
    start(heap, find(args.member.name)?, args.get(0), args.get(2))
}

fn named_by_argument(heap: &Heap, args: &Args, parameter: &str) -> Result<&'static Algorithm> {
    let Val::Str(id) = args[0] else {
        let (function, given) = (args.member.name, argument_type(heap, args[0]));
        return Err(Fault::type_error(format!(
            "{function}() argument '{parameter}' must be str, not {given}"
        )));
    };
    let name = heap.str(id);
    heap.meter.charge(30 + name.len() as u64)?;
    heap.meter.reserve_briefly(2 * name.len() as u64)?;
    let lower = name.to_ascii_lowercase();
    match lower.strip_prefix("sha-") {
        Some(size @ ("1" | "224" | "256" | "384" | "512")) => find(&format!("sha{size}")),
        _ if lower.contains('_') && lower != name => find(""),
        _ if KNOWN_NAMES.iter().any(|start| lower.starts_with(start)) || parameter != "name" => find(name),
        _ => Err(Fault::value_error(format!("unsupported hash type {name}"))),
    }
}

fn positive(heap: &Heap, value: Val, what: &str) -> Result<u64> {
    match value {
        Val::BigInt(_) => Err(Fault::overflow("Python int too large to convert to C long")),
        _ => match ops::index(heap, value)? {
            ..1 => Err(Fault::value_error(format!("{what} must be greater than 0."))),
            0x8000_0000.. => Err(Fault::overflow(format!("{what} is too great."))),
            count => Ok(count as u64),
        },
    }
}

fn derive_key(heap: &mut Heap, args: &Args) -> Result<Val> {
    let empty = Hasher::new(named_by_argument(heap, args, "hash_name")?);
    let secrets = [required_bytes(heap, args[1])?, required_bytes(heap, args[2])?];
    let iterations = positive(heap, args[3], "iteration value")?;
    let length = match args.given(4) {
        Some(length) => positive(heap, length, "key length")?,
        None => empty.digest_with(&heap.meter, &[])?.len() as u64,
    };
    heap.new_bytes(hasher::pbkdf2(&heap.meter, &empty, secrets, iterations, length)?)
}

//! `json`. The classes and the options are in Python, and the reading and writing in Rust.

mod decode;
mod encode;
mod strings;

use crate::heap::{Module, natives};

/// About where CPython's own recursion gives out.
const MAX_DEPTH: usize = 10_000;

pub(super) static MODULE: Module = Module {
    name: "json",
    source: include_str!("source.py"),
    exports: "JSONDecodeError JSONDecoder JSONEncoder decoder detect_encoding dump dumps encoder load loads",
    absent: "codecs scanner tool",
    ..Module::PLAIN
};

pub(super) static DECODER: Module = Module {
    name: "json.decoder",
    source: include_str!("decoder.py"),
    exports: "JSONDecodeError JSONDecoder",
    absent: "BACKSLASH FLAGS HEXDIGITS JSONArray JSONObject NaN NegInf PosInf STRINGCHUNK WHITESPACE \
        WHITESPACE_STR c_scanstring py_scanstring re scanner scanstring",
    ..Module::PLAIN
};

pub(super) static ENCODER: Module = Module {
    name: "json.encoder",
    source: include_str!("encoder.py"),
    exports: "JSONEncoder encode_basestring encode_basestring_ascii",
    absent: "ESCAPE ESCAPE_ASCII ESCAPE_DCT HAS_UTF8 INFINITY c_encode_basestring c_encode_basestring_ascii \
        c_make_encoder py_encode_basestring py_encode_basestring_ascii re",
    ..Module::PLAIN
};

pub(super) static NATIVES: Module = Module {
    name: "_json",
    tables: &[natives![in "_json";
        function "decode(text: plain, start: index, error, strict=, object=, pairs=, float=, int=, constant=)"
            => decode::decode;
        function "encode(value, default=, ensure_ascii=, indent: plain=, key_separator: plain=, \
            item_separator: plain=, sort_keys=, skipkeys=, allow_nan=, check_circular=)" => encode::encode;
    ]],
    ..Module::PLAIN
};

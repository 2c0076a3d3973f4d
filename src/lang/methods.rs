//! The attributes that a program can name. No other attribute exists at run time.

use super::Type;
use crate::profile::Profile::{self, Calc, Script};

const STR: u16 = 1 << 0;
const BYTES: u16 = 1 << 1;
const LIST: u16 = 1 << 2;
const TUPLE: u16 = 1 << 3;
const RANGE: u16 = 1 << 4;
const DICT: u16 = 1 << 5;
const SET: u16 = 1 << 6;
const FROZENSET: u16 = 1 << 7;
const INT: u16 = 1 << 8;
const FLOAT: u16 = 1 << 9;
const COMPLEX: u16 = 1 << 10;
const SLICE: u16 = 1 << 11;
const VIEW: u16 = 1 << 12;
const EXCEPTION: u16 = 1 << 13;

table! {
    /// A method or a read-only field, with its lowest profile and the classes that have it in CPython.
    Method, row: (Profile, u16) {
        Add "add" (Script, SET),
        Append "append" (Script, LIST),
        Args "args" (Script, EXCEPTION),
        AsIntegerRatio "as_integer_ratio" (Calc, INT | FLOAT),
        BitCount "bit_count" (Calc, INT),
        BitLength "bit_length" (Calc, INT),
        Capitalize "capitalize" (Calc, STR | BYTES),
        Casefold "casefold" (Calc, STR),
        Center "center" (Calc, STR | BYTES),
        Clear "clear" (Script, LIST | DICT | SET),
        Conjugate "conjugate" (Calc, INT | FLOAT | COMPLEX),
        Copy "copy" (Calc, LIST | DICT | SET | FROZENSET),
        Count "count" (Calc, STR | BYTES | LIST | TUPLE | RANGE),
        Decode "decode" (Calc, BYTES),
        Denominator "denominator" (Calc, INT),
        Difference "difference" (Calc, SET | FROZENSET),
        DifferenceUpdate "difference_update" (Script, SET),
        Discard "discard" (Script, SET),
        Encode "encode" (Calc, STR),
        Endswith "endswith" (Calc, STR | BYTES),
        Expandtabs "expandtabs" (Calc, STR | BYTES),
        Extend "extend" (Script, LIST),
        Find "find" (Calc, STR | BYTES),
        Format "format" (Calc, STR),
        FormatMap "format_map" (Calc, STR),
        FromBytes "from_bytes" (Calc, INT),
        Fromhex "fromhex" (Calc, BYTES | FLOAT),
        Fromkeys "fromkeys" (Calc, DICT),
        Get "get" (Calc, DICT),
        Hex "hex" (Calc, BYTES | FLOAT),
        Imag "imag" (Calc, INT | FLOAT | COMPLEX),
        Index "index" (Calc, STR | BYTES | LIST | TUPLE | RANGE),
        Insert "insert" (Script, LIST),
        Intersection "intersection" (Calc, SET | FROZENSET),
        IntersectionUpdate "intersection_update" (Script, SET),
        IsInteger "is_integer" (Calc, INT | FLOAT),
        Isalnum "isalnum" (Calc, STR | BYTES),
        Isalpha "isalpha" (Calc, STR | BYTES),
        Isascii "isascii" (Calc, STR | BYTES),
        Isdecimal "isdecimal" (Calc, STR),
        Isdigit "isdigit" (Calc, STR | BYTES),
        Isdisjoint "isdisjoint" (Calc, SET | FROZENSET | VIEW),
        Isidentifier "isidentifier" (Calc, STR),
        Islower "islower" (Calc, STR | BYTES),
        Isnumeric "isnumeric" (Calc, STR),
        Isprintable "isprintable" (Calc, STR),
        Isspace "isspace" (Calc, STR | BYTES),
        Issubset "issubset" (Calc, SET | FROZENSET),
        Issuperset "issuperset" (Calc, SET | FROZENSET),
        Istitle "istitle" (Calc, STR | BYTES),
        Isupper "isupper" (Calc, STR | BYTES),
        Items "items" (Calc, DICT),
        Join "join" (Calc, STR | BYTES),
        Keys "keys" (Calc, DICT),
        Ljust "ljust" (Calc, STR | BYTES),
        Lower "lower" (Calc, STR | BYTES),
        Lstrip "lstrip" (Calc, STR | BYTES),
        Maketrans "maketrans" (Calc, STR | BYTES),
        Numerator "numerator" (Calc, INT),
        Partition "partition" (Calc, STR | BYTES),
        Pop "pop" (Script, LIST | DICT | SET),
        Popitem "popitem" (Script, DICT),
        Real "real" (Calc, INT | FLOAT | COMPLEX),
        Remove "remove" (Script, LIST | SET),
        Removeprefix "removeprefix" (Calc, STR | BYTES),
        Removesuffix "removesuffix" (Calc, STR | BYTES),
        Replace "replace" (Calc, STR | BYTES),
        Reverse "reverse" (Script, LIST),
        Rfind "rfind" (Calc, STR | BYTES),
        Rindex "rindex" (Calc, STR | BYTES),
        Rjust "rjust" (Calc, STR | BYTES),
        Rpartition "rpartition" (Calc, STR | BYTES),
        Rsplit "rsplit" (Calc, STR | BYTES),
        Rstrip "rstrip" (Calc, STR | BYTES),
        Setdefault "setdefault" (Script, DICT),
        Sort "sort" (Script, LIST),
        Split "split" (Calc, STR | BYTES),
        Splitlines "splitlines" (Calc, STR | BYTES),
        Start "start" (Calc, RANGE | SLICE),
        Startswith "startswith" (Calc, STR | BYTES),
        Step "step" (Calc, RANGE | SLICE),
        Stop "stop" (Calc, RANGE | SLICE),
        Strip "strip" (Calc, STR | BYTES),
        Swapcase "swapcase" (Calc, STR | BYTES),
        SymmetricDifference "symmetric_difference" (Calc, SET | FROZENSET),
        SymmetricDifferenceUpdate "symmetric_difference_update" (Script, SET),
        Title "title" (Calc, STR | BYTES),
        ToBytes "to_bytes" (Calc, INT),
        Translate "translate" (Calc, STR | BYTES),
        Union "union" (Calc, SET | FROZENSET),
        Update "update" (Script, DICT | SET),
        Upper "upper" (Calc, STR | BYTES),
        Values "values" (Calc, DICT),
        Zfill "zfill" (Calc, STR | BYTES),
    }
}

impl Method {
    pub fn profile(self) -> Profile {
        self.row().0
    }

    /// Whether instances of `class` have this attribute.
    pub fn belongs_to(self, class: Type) -> bool {
        let owner = match class {
            Type::Str => STR,
            Type::Bytes => BYTES,
            Type::List => LIST,
            Type::Tuple => TUPLE,
            Type::Range => RANGE,
            Type::Dict => DICT,
            Type::Set => SET,
            Type::FrozenSet => FROZENSET,
            Type::Int | Type::Bool => INT,
            Type::Float => FLOAT,
            Type::Complex => COMPLEX,
            Type::Slice => SLICE,
            Type::DictKeys | Type::DictItems => VIEW,
            _ => 0,
        };
        self.row().1 & owner != 0
    }

    pub fn belongs_to_exceptions(self) -> bool {
        self.row().1 & EXCEPTION != 0
    }

    /// Whether this is data, like `z.real`, rather than something to call.
    pub fn is_field(self) -> bool {
        use Method::{Args, Denominator, Imag, Numerator, Real, Start, Step, Stop};
        matches!(self, Args | Denominator | Imag | Numerator | Real | Start | Step | Stop)
    }

    /// Whether this ignores the instance that it is called on, like `dict.fromkeys`.
    pub fn is_static(self) -> bool {
        matches!(self, Method::FromBytes | Method::Fromhex | Method::Fromkeys | Method::Maketrans)
    }
}

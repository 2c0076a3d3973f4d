//! Builtins and methods on str and bytes.

mod codecs;
mod edit;
mod functions;
mod hex;
mod method;
mod search;
mod split;
mod translate;

use super::forward::forwards;
use crate::heap::classes::{BYTES, STR};
use crate::heap::{Args, Heap, Id, Table, Val, natives};
use crate::ops::format::{Fields, Textual, fill_template};
use crate::text::Direction::{Backward, Forward};
use crate::text::{Align, Case, Casing, Class};
pub(super) use codecs::Coding;
use method::TextMethod;

pub(super) static BUILTINS: Table = natives![in "";
    class "str" in Calc => &STR;
    function "chr(code: index, /)" in Calc => functions::chr;
    function "format(value, spec=, /)" in Calc => functions::format;
    function "ord(character: plain, /)" in Calc => functions::ord;
];

/// The methods that work alike on str and bytes. Only str has shortcuts.
macro_rules! shared_members {
    ($class:expr, $text:ty $(, [$split:expr, $lower:expr, $upper:expr])?) => {
        natives![of $class;
            method "capitalize()" in Calc => |heap, args| on::<$text>(heap, args).recase(Casing::Capitalized);
            method "center(width: index, fill: plain=, /)" in Calc => |heap, args| on::<$text>(heap, args).justify(Align::Center);
            method "count(part: plain, start: index=, end: index=, /)" in Calc => |heap, args| on::<$text>(heap, args).count();
            method "endswith(part: plain, start: index=, end: index=, /)" in Calc => |heap, args| on::<$text>(heap, args).has_affix(Backward);
            method "expandtabs(tabsize: index=)" in Calc => |heap, args| on::<$text>(heap, args).expand_tabs();
            method "find(part: plain, start: index=, end: index=, /)" in Calc => |heap, args| on::<$text>(heap, args).find(Forward);
            method "index(part: plain, start: index=, end: index=, /)" in Calc => |heap, args| on::<$text>(heap, args).index(Forward);
            method "isalnum()" in Calc => |heap, args| on::<$text>(heap, args).is(Class::Alphanumeric);
            method "isalpha()" in Calc => |heap, args| on::<$text>(heap, args).is(Class::Alphabetic);
            method "isascii()" in Calc => |heap, args| on::<$text>(heap, args).is(Class::Ascii);
            method "isdigit()" in Calc => |heap, args| on::<$text>(heap, args).is(Class::Digit);
            method "islower()" in Calc => |heap, args| on::<$text>(heap, args).is(Class::Lower);
            method "isspace()" in Calc => |heap, args| on::<$text>(heap, args).is(Class::Space);
            method "istitle()" in Calc => |heap, args| on::<$text>(heap, args).is(Class::Title);
            method "isupper()" in Calc => |heap, args| on::<$text>(heap, args).is(Class::Upper);
            method "join(iterable: items, /)" in Calc => |heap, args| on::<$text>(heap, args).join();
            method "ljust(width: index, fill: plain=, /)" in Calc => |heap, args| on::<$text>(heap, args).justify(Align::Left);
            method "lower()" in Calc => |heap, args| on::<$text>(heap, args).recase(Casing::All(Case::Lower)) $(, usually $lower)?;
            method "lstrip(characters: plain=, /)" in Calc => |heap, args| on::<$text>(heap, args).strip(&[Forward]);
            method "partition(separator: plain, /)" in Calc => |heap, args| on::<$text>(heap, args).partition(Forward);
            method "removeprefix(prefix: plain, /)" in Calc => |heap, args| on::<$text>(heap, args).remove_affix(Forward);
            method "removesuffix(suffix: plain, /)" in Calc => |heap, args| on::<$text>(heap, args).remove_affix(Backward);
            method "rfind(part: plain, start: index=, end: index=, /)" in Calc => |heap, args| on::<$text>(heap, args).find(Backward);
            method "rindex(part: plain, start: index=, end: index=, /)" in Calc => |heap, args| on::<$text>(heap, args).index(Backward);
            method "rjust(width: index, fill: plain=, /)" in Calc => |heap, args| on::<$text>(heap, args).justify(Align::Right);
            method "rpartition(separator: plain, /)" in Calc => |heap, args| on::<$text>(heap, args).partition(Backward);
            method "rsplit(sep: plain=, maxsplit: index=)" in Calc => |heap, args| on::<$text>(heap, args).split(Backward);
            method "rstrip(characters: plain=, /)" in Calc => |heap, args| on::<$text>(heap, args).strip(&[Backward]);
            method "split(sep: plain=, maxsplit: index=)" in Calc => |heap, args| on::<$text>(heap, args).split(Forward) $(, usually $split)?;
            method "splitlines(keepends=)" in Calc => |heap, args| on::<$text>(heap, args).split_lines();
            method "startswith(part: plain, start: index=, end: index=, /)" in Calc => |heap, args| on::<$text>(heap, args).has_affix(Forward);
            method "strip(characters: plain=, /)" in Calc => |heap, args| on::<$text>(heap, args).strip(&[Forward, Backward]);
            method "swapcase()" in Calc => |heap, args| on::<$text>(heap, args).recase(Casing::Swapped);
            method "title()" in Calc => |heap, args| on::<$text>(heap, args).recase(Casing::Titled);
            method "upper()" in Calc => |heap, args| on::<$text>(heap, args).recase(Casing::All(Case::Upper)) $(, usually $upper)?;
            method "zfill(width: index, /)" in Calc => |heap, args| on::<$text>(heap, args).zero_fill();
        ]
    };
}

pub(super) static STR_MEMBERS: &[Table] = &[
    shared_members!(&STR, str, [split::at_character, edit::lower_short, edit::upper_short]),
    natives![of &STR;
        constructor "__new__(*arguments, **keywords)" in Calc => functions::str, usually |heap, arguments| match *arguments {
            [Val::Int(value)] if heap.meter.prints_small_ints() => heap.meter.charge(2).and_then(|()| heap.str_of_int(value)).ok(),
            _ => None,
        };
        method "casefold()" in Calc => |heap, args| on::<str>(heap, args).recase(Casing::All(Case::Folded));
        method "isdecimal()" in Calc => |heap, args| on::<str>(heap, args).is(Class::Decimal);
        method "isidentifier()" in Calc => |heap, args| on::<str>(heap, args).is(Class::Identifier);
        method "isnumeric()" in Calc => |heap, args| on::<str>(heap, args).is(Class::Numeric);
        method "isprintable()" in Calc => |heap, args| on::<str>(heap, args).is(Class::Printable);
        method "replace(old: plain, new: plain, /, count: index=)" in Calc => |heap, args| on::<str>(heap, args).replace();
        method "encode(encoding=, errors=)" in Calc => |heap, args| codecs::encode(heap, this::<str>(args), args);
        method "format(*values, **keywords)" in Calc => |heap, args| fill_template(heap, this::<str>(args), Fields::Arguments(args.rest, args.keywords));
        method "format_map(mapping, /)" in Calc => |heap, args| fill_template(heap, this::<str>(args), Fields::Mapping(args[0]));
        method "translate(table, /)" in Calc => |heap, args| translate::translate_str(heap, this::<str>(args), args[0]);
        function "maketrans(from: plain, to=, deleted=, /)" in Calc => translate::str_table;
    ],
    forwards![of &STR; Len GetItem Contains Iter Repr Str Format Hash Eq Ne Lt Le Gt Ge Add Mul ReflectedMul Mod],
];

pub(super) static BYTES_MEMBERS: &[Table] = &[
    shared_members!(&BYTES, [u8]),
    natives![of &BYTES;
        constructor "__new__(source=, encoding=, errors=)" => super::bytearray::new_bytes;
        method "replace(old: plain, new: plain, count: index=, /)" in Calc => |heap, args| on::<[u8]>(heap, args).replace();
        method "decode(encoding=, errors=)" in Calc => |heap, args| codecs::decode(heap, this::<[u8]>(args), args);
        method "hex(sep: plain=, bytes_per_sep: index=)" in Calc => |heap, args| hex::to_hex(heap, this::<[u8]>(args), args);
        method "translate(table, /, delete=)" in Calc => |heap, args| translate::translate_bytes(heap, this::<[u8]>(args), args);
        function "fromhex(text, /)" in Calc => |heap, args| hex::from_hex(heap, args[0]);
        function "maketrans(from, to, /)" in Calc => translate::bytes_table;
    ],
    forwards![of &BYTES; Len GetItem Contains Iter Repr Bytes Hash Eq Ne Lt Le Gt Ge Add Mul ReflectedMul Mod],
];

#[inline]
fn on<'a, T: Textual + ?Sized>(heap: &'a mut Heap, args: &'a Args) -> TextMethod<'a, T> {
    TextMethod::new(heap, args)
}

fn this<T: Textual + ?Sized>(args: &Args) -> Id<T::Object> {
    T::id(args.this).unwrap_or_default()
}

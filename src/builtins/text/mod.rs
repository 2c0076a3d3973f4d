//! Builtins and methods on str and bytes.

mod call;
mod codecs;
mod edit;
mod functions;
mod hex;
mod search;
mod split;
mod translate;

use crate::builtins::Args;
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Val};
use crate::lang::{Method, Type};
use crate::ops::format::{Fields, Textual, fill_template};
use crate::text::Direction::{Backward, Forward};
use crate::text::{Align, Case, Casing, Class};
use call::Call;
pub(crate) use functions::{chr, format, ord, str};

/// Calls a method that belongs to the receiver's class. For a static one, the receiver is the `Val::Type`.
pub(crate) fn method(heap: &mut Heap, method: Method, receiver: Val, args: Args) -> Result<Val> {
    heap.meter.charge(4)?;
    match (receiver, method) {
        (Val::Type(Type::Str), Method::Maketrans) => translate::str_table(heap, args),
        (Val::Str(id), Method::Encode) => codecs::encode(heap, id, args),
        (Val::Str(id), Method::Format) => {
            fill_template(heap, id, Fields::Arguments(args.positional, args.keywords))
        }
        (Val::Str(id), Method::FormatMap) => {
            fill_template(heap, id, Fields::Mapping(args.one("str.format_map")?))
        }
        (Val::Str(id), Method::Translate) => translate::translate_str(heap, id, args.one("str.translate")?),
        (Val::Str(id), _) => shared(Call::<str> { heap, id, method, args }),
        (Val::Type(Type::Bytes), Method::Fromhex) => hex::from_hex(heap, args.one("bytes.fromhex")?),
        (Val::Type(Type::Bytes), Method::Maketrans) => translate::bytes_table(heap, args),
        (Val::Bytes(id), Method::Decode) => codecs::decode(heap, id, args),
        (Val::Bytes(id), Method::Hex) => hex::to_hex(heap, id, args),
        (Val::Bytes(id), Method::Translate) => translate::translate_bytes(heap, id, args),
        (Val::Bytes(id), _) => shared(Call::<[u8]> { heap, id, method, args }),
        _ => Err(no_such_method(method)),
    }
}

/// The methods that work alike on str and bytes.
fn shared<T: Textual + ?Sized>(call: Call<T>) -> Result<Val> {
    match call.method {
        Method::Capitalize => call.recase(Casing::Capitalized),
        Method::Casefold => call.recase(Casing::All(Case::Folded)),
        Method::Center => call.justify(Align::Center),
        Method::Count => call.count(),
        Method::Endswith => call.has_affix(Backward),
        Method::Expandtabs => call.expand_tabs(),
        Method::Find => call.find(Forward),
        Method::Index => call.index(Forward),
        Method::Isalnum => call.is(Class::Alphanumeric),
        Method::Isalpha => call.is(Class::Alphabetic),
        Method::Isascii => call.is(Class::Ascii),
        Method::Isdecimal => call.is(Class::Decimal),
        Method::Isdigit => call.is(Class::Digit),
        Method::Isidentifier => call.is(Class::Identifier),
        Method::Islower => call.is(Class::Lower),
        Method::Isnumeric => call.is(Class::Numeric),
        Method::Isprintable => call.is(Class::Printable),
        Method::Isspace => call.is(Class::Space),
        Method::Istitle => call.is(Class::Title),
        Method::Isupper => call.is(Class::Upper),
        Method::Join => call.join(),
        Method::Ljust => call.justify(Align::Left),
        Method::Lower => call.recase(Casing::All(Case::Lower)),
        Method::Lstrip => call.strip(&[Forward]),
        Method::Partition => call.partition(Forward),
        Method::Removeprefix => call.remove_affix(Forward),
        Method::Removesuffix => call.remove_affix(Backward),
        Method::Replace => call.replace(),
        Method::Rfind => call.find(Backward),
        Method::Rindex => call.index(Backward),
        Method::Rjust => call.justify(Align::Right),
        Method::Rpartition => call.partition(Backward),
        Method::Rsplit => call.split(Backward),
        Method::Rstrip => call.strip(&[Backward]),
        Method::Split => call.split(Forward),
        Method::Splitlines => call.split_lines(),
        Method::Startswith => call.has_affix(Forward),
        Method::Strip => call.strip(&[Forward, Backward]),
        Method::Swapcase => call.recase(Casing::Swapped),
        Method::Title => call.recase(Casing::Titled),
        Method::Upper => call.recase(Casing::All(Case::Upper)),
        Method::Zfill => call.zero_fill(),
        other => Err(no_such_method(other)),
    }
}

fn no_such_method(method: Method) -> Fault {
    Fault::unsupported(format!("{}() is not supported on this value", method.name()))
}

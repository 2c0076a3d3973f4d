//! The core classes: those whose values the heap holds inline. The library's registry gives them their members.

use super::{Collection, Heap, NativeClass, Step, Val};
use crate::fault::Result;
use crate::lang::Exception;

macro_rules! classes {
    ($($class:ident $name:literal $($field:ident: $value:expr),*;)*) => {
        $(pub(crate) static $class: NativeClass = NativeClass { name: $name, $($field: $value,)* ..NativeClass::PLAIN };)*
    };
}

/// The VM and `ops::next` advance these themselves.
const CORE_NEXT: Option<fn(&mut Heap, Val) -> Result<Step>> = Some(|_, iterator| Ok(Step::Next(iterator)));

/// CPython's core iterators can say how many items are left.
const HINT: &str = "__length_hint__";

classes! {
    OBJECT "object";
    TYPE "type" absent: "mro";
    NONE "NoneType" is_final: true;
    NOT_IMPLEMENTED "NotImplementedType" is_final: true;
    ELLIPSIS "ellipsis" is_final: true;
    INT "int";
    BOOL "bool" is_final: true, bases: &[&INT];
    FLOAT "float";
    COMPLEX "complex";
    STR "str" absent: "__rmod__";
    BYTES "bytes" absent: "__rmod__";
    LIST "list" kind: Some(Collection::Sequence);
    TUPLE "tuple" kind: Some(Collection::Sequence);
    DICT "dict" kind: Some(Collection::Mapping);
    SET "set";
    FROZENSET "frozenset";
    SLICE "slice" is_final: true;
    FUNCTION "function" is_final: true;
    METHOD "method" is_final: true;
    BUILTIN_FUNCTION "builtin_function_or_method" is_final: true;
    METHOD_DESCRIPTOR "method_descriptor" is_final: true;
    FIELD_DESCRIPTOR "getset_descriptor" is_final: true;
    MODULE_CLASS "module" is_final: true;
    CELL "cell" is_final: true;
    GENERATOR "generator" is_final: true, next: CORE_NEXT,
        absent: "__class_getitem__ gi_code gi_frame gi_running gi_suspended gi_yieldfrom";
    BYTEARRAY_ITERATOR "bytearray_iterator" is_final: true, next: CORE_NEXT, absent: HINT;
    BYTES_ITERATOR "bytes_iterator" is_final: true, next: CORE_NEXT, absent: HINT;
    DICT_ITEM_ITERATOR "dict_itemiterator" is_final: true, next: CORE_NEXT, absent: HINT;
    DICT_KEY_ITERATOR "dict_keyiterator" is_final: true, next: CORE_NEXT, absent: HINT;
    DICT_VALUE_ITERATOR "dict_valueiterator" is_final: true, next: CORE_NEXT, absent: HINT;
    DICT_REVERSE_ITEM_ITERATOR "dict_reverseitemiterator" is_final: true, next: CORE_NEXT, absent: HINT;
    DICT_REVERSE_KEY_ITERATOR "dict_reversekeyiterator" is_final: true, next: CORE_NEXT, absent: HINT;
    DICT_REVERSE_VALUE_ITERATOR "dict_reversevalueiterator" is_final: true, next: CORE_NEXT, absent: HINT;
    LIST_ITERATOR "list_iterator" is_final: true, next: CORE_NEXT, absent: HINT;
    LIST_REVERSE_ITERATOR "list_reverseiterator" is_final: true, next: CORE_NEXT, absent: HINT;
    RANGE_ITERATOR "range_iterator" is_final: true, next: CORE_NEXT, absent: HINT;
    REVERSED "reversed" next: CORE_NEXT, absent: HINT;
    SET_ITERATOR "set_iterator" is_final: true, next: CORE_NEXT, absent: HINT;
    STR_ASCII_ITERATOR "str_ascii_iterator" is_final: true, next: CORE_NEXT, absent: HINT;
    STR_ITERATOR "str_iterator" is_final: true, next: CORE_NEXT, absent: HINT;
    TUPLE_ITERATOR "tuple_iterator" is_final: true, next: CORE_NEXT, absent: HINT;
}

const COUNT: usize = Exception::ALL.len();

/// Each exception class, for use as the one base of another.
static AS_BASES: [&NativeClass; COUNT] = {
    let (mut all, mut index) = ([&OBJECT; COUNT], 0);
    while index < COUNT {
        all[index] = &EXCEPTIONS[index];
        index += 1;
    }
    all
};

static EXCEPTIONS: [NativeClass; COUNT] = {
    let (mut all, mut index) = ([const { NativeClass::PLAIN }; COUNT], 0);
    while index < COUNT {
        all[index].name = Exception::ALL[index].name();
        all[index].absent = match Exception::ALL[index] {
            Exception::AttributeError => "name obj",
            Exception::ImportError => "msg name name_from path",
            Exception::NameError => "name",
            Exception::OsError => "characters_written",
            Exception::SyntaxError => "end_lineno end_offset offset print_file_and_line text",
            Exception::UnicodeDecodeError | Exception::UnicodeEncodeError => {
                "encoding end object reason start"
            }
            _ => "",
        };
        if let Some(base) = Exception::ALL[index].base() {
            all[index].bases = std::slice::from_ref(&AS_BASES[base as usize]);
        }
        index += 1;
    }
    all
};

pub(crate) const fn exception(class: Exception) -> &'static NativeClass {
    &EXCEPTIONS[class as usize]
}

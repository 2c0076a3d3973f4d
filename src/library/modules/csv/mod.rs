//! `csv`. Reading and writing are in Rust, and what is built on them is in Python.

mod dialect;
mod reader;
mod writer;

use crate::fault::Fault;
use crate::heap::{Heap, Module, NativeClass, classes, natives};
use crate::lang::Exception;

pub(super) static MODULE: Module = Module {
    name: "csv",
    source: include_str!("source.py"),
    exports: "Dialect DictReader DictWriter Error QUOTE_ALL QUOTE_MINIMAL QUOTE_NONE QUOTE_NONNUMERIC \
        QUOTE_NOTNULL QUOTE_STRINGS Sniffer excel excel_tab field_size_limit get_dialect list_dialects reader \
        register_dialect unix_dialect unregister_dialect writer",
    absent: "StringIO re types",
    ..Module::PLAIN
};

pub(super) static SNIFFER: Module = Module {
    name: "_sniffer",
    source: include_str!("sniffer.py"),
    exports: "around_quotes by_frequency has_header lines",
    ..Module::PLAIN
};

pub(super) static NATIVES: Module = Module {
    name: "_csv",
    tables: &[natives![in "_csv";
        class "Dialect" => &dialect::DIALECT;
        class "Error" => &ERROR;
        function "dialect(delimiter: plain=, doublequote=, escapechar: plain=, lineterminator: plain=, \
            quotechar: plain=, quoting=, skipinitialspace=, strict=)" => dialect::new;
        function "field_size_limit(new_limit=)" => reader::field_size_limit;
        function "reader(lines, dialect)" => reader::new;
        function "writer(write, dialect)" => writer::new;
    ]],
    ..Module::PLAIN
};

static ERROR: NativeClass = NativeClass {
    name: "_csv.Error",
    bases: &[classes::exception(Exception::Ordinary)],
    ..NativeClass::PLAIN
};

#[cold]
fn error(heap: &mut Heap, message: &str) -> Fault {
    heap.str_of(message).map_or_else(|fault| fault, |message| heap.throw_native(&ERROR, &[message]))
}

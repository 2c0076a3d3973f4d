//! `__future__`. The front end sees to what `annotations` changes.

use crate::heap::Module;

pub(super) static MODULE: Module = Module {
    name: "__future__",
    source: include_str!("future.py"),
    exports: "absolute_import all_feature_names annotations division generator_stop generators nested_scopes \
              print_function unicode_literals with_statement",
    absent: "barry_as_FLUFL CO_FUTURE_ABSOLUTE_IMPORT CO_FUTURE_ANNOTATIONS CO_FUTURE_BARRY_AS_BDFL CO_FUTURE_DIVISION \
             CO_FUTURE_GENERATOR_STOP CO_FUTURE_PRINT_FUNCTION CO_FUTURE_UNICODE_LITERALS CO_FUTURE_WITH_STATEMENT \
             CO_GENERATOR_ALLOWED CO_NESTED",
    ..Module::PLAIN
};

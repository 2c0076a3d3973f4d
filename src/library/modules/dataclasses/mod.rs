//! `dataclasses`.

pub(super) mod layout;

use super::declarations::{exported, parts};
use crate::heap::Module;

pub(super) static MODULE: Module = Module {
    name: "dataclasses",
    tables: &[
        exported![in "dataclasses", &CONVERT; asdict astuple replace],
        exported![in "dataclasses", &DECORATOR; dataclass make_dataclass],
        exported![in "dataclasses", &FIELDS; Field InitVar KW_ONLY MISSING field fields is_dataclass],
        exported![in "dataclasses", &METHODS; FrozenInstanceError],
    ],
    absent: "abc copy inspect itertools keyword re recursive_repr sys types",
    ..Module::PLAIN
};

parts! {
    CONVERT "_dataclasses_convert" include_str!("convert.py");
    DECORATOR "_dataclasses_decorator" include_str!("decorator.py");
    FIELDS "_dataclasses_fields" include_str!("fields.py");
    METHODS "_dataclasses_methods" include_str!("methods.py");
    PROXY "_dataclasses_proxy" include_str!("proxy.py");
}

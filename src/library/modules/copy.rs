//! `copy`.

use crate::heap::Module;

pub(super) static MODULE: Module = Module {
    name: "copy",
    source: include_str!("copy.py"),
    exports: "Error copy deepcopy error replace",
    absent: "dispatch_table",
    ..Module::PLAIN
};

//! `enum`.

use super::declarations::{exported, parts};
use crate::heap::Module;

pub(super) static MODULE: Module = Module {
    name: "enum",
    tables: &[
        exported![in "enum", &BASES;
            Enum EnumMeta EnumType IntEnum ReprEnum StrEnum property unique
        ],
        exported![in "enum", &CHECKS; CONTINUOUS EnumCheck NAMED_FLAGS UNIQUE verify],
        exported![in "enum", &FLAGS;
            CONFORM EJECT Flag FlagBoundary IntFlag KEEP STRICT bin show_flag_values
        ],
        exported![in "enum", &MEMBERS; auto member nonmember],
    ],
    absent: "EnumDict global_enum global_enum_repr global_flag_repr global_str pickle_by_enum_name \
             pickle_by_global_name DynamicClassAttribute MappingProxyType bltns partial sys",
    ..Module::PLAIN
};

parts! {
    BASES "_enum_bases" include_str!("bases.py");
    CHECKS "_enum_checks" include_str!("checks.py");
    FLAGS "_enum_flags" include_str!("flags.py");
    MEMBERS "_enum_members" include_str!("members.py");
    METACLASS "_enum_metaclass" include_str!("metaclass.py");
}

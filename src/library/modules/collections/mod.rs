//! `collections`.

mod counter;
mod defaultdict;
mod deque;
mod front;
mod mappings;
mod namedtuple;
mod ordered;

use super::declarations::read;
use crate::call;
use crate::heap::{Module, natives};
pub(super) use front::first_position;
pub(super) use namedtuple::record_class;

pub(crate) static MODULE: Module = Module {
    name: "collections",
    tables: &[natives![in "collections";
        class "Counter" => &counter::COUNTER;
        class "OrderedDict" => &ordered::ORDERED_DICT;
        class "defaultdict" => &defaultdict::DEFAULT_DICT;
        class "deque" => &deque::DEQUE;
        function "namedtuple(typename, field_names: items, *, rename=, defaults: items=, module=)" => namedtuple::namedtuple;
        constant "abc" => |heap, _| call::import(heap, &super::collections_abc::MODULE);
        constant "ChainMap" => |heap, args| read(heap, &CHAIN_MAP, args.member.name);
        constant "UserDict" => |heap, args| read(heap, &WRAPPERS, args.member.name);
        constant "UserList" => |heap, args| read(heap, &WRAPPERS, args.member.name);
        constant "UserString" => |heap, args| read(heap, &WRAPPERS, args.member.name);
    ]],
    ..Module::PLAIN
};

pub(crate) static CHAIN_MAP: Module = Module {
    name: "_collections_chain_map",
    source: include_str!("chain_map.py"),
    exports: "ChainMap",
    ..Module::PLAIN
};

pub(crate) static WRAPPERS: Module = Module {
    name: "_collections_wrappers",
    source: include_str!("wrappers.py"),
    exports: "UserDict UserList UserString",
    ..Module::PLAIN
};

//! `collections`.

mod counter;
mod defaultdict;
mod deque;
mod front;
mod mappings;
mod namedtuple;
mod ordered;

use crate::call;
use crate::fault::Fault;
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
        constant "abc" => |heap, _| {
            let abc = heap.registry.modules.iter().find(|module| module.name == "collections.abc");
            call::import(heap, abc.ok_or_else(|| Fault::unsupported("this build lacks `collections.abc`"))?)
        };
    ]],
    absent: "ChainMap UserDict UserList UserString",
    ..Module::PLAIN
};

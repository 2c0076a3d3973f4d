//! `collections.abc`.

use super::declarations::{exported, parts};
use crate::heap::Module;

pub(super) static MODULE: Module = Module {
    name: "collections.abc",
    tables: &[
        exported![in "collections.abc", &INTERFACES;
            AsyncGenerator AsyncIterable AsyncIterator Awaitable Buffer Callable Collection Container
            Coroutine Generator Hashable Iterable Iterator Reversible Sized
        ],
        exported![in "collections.abc", &MAPPINGS;
            ItemsView KeysView Mapping MappingView MutableMapping ValuesView
        ],
        exported![in "collections.abc", &SEQUENCES; ByteString MutableSequence Sequence],
        exported![in "collections.abc", &SETS; MutableSet Set],
    ],
    ..Module::PLAIN
};

parts! {
    INTERFACES "_abc_interfaces" include_str!("interfaces.py");
    MAPPINGS "_abc_mappings" include_str!("mappings.py");
    SEQUENCES "_abc_sequences" include_str!("sequences.py");
    SETS "_abc_sets" include_str!("sets.py");
}

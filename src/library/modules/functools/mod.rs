//! `functools`.

mod cache;
mod keys;
mod partial;
mod reduce;
mod wrapping;

use super::declarations::read;
use crate::heap::{Module, Val, natives};

pub(crate) static MODULE: Module = Module {
    name: "functools",
    tables: &[natives![in "";
        function "cache(user_function, /)" => |heap, args| cache::wrap(heap, args[0], None, Val::False);
        function "lru_cache(maxsize=, typed=)" => cache::lru_cache;
        function "cmp_to_key(mycmp)" => |heap, args| keys::key(heap, args[0], Val::Unbound);
        function "reduce(function, iterable, initial=, /)" => reduce::reduce;
        function "update_wrapper(wrapper, wrapped, assigned=, updated=)" => |heap, args| wrapping::update_wrapper(heap, args[0], args[1], args.get(2), args.get(3));
        function "wraps(wrapped, assigned=, updated=)" => wrapping::wraps;
        class "partial" => &partial::PARTIAL;
        constant "WRAPPER_ASSIGNMENTS" => |heap, _| wrapping::names(heap, wrapping::ASSIGNED);
        constant "WRAPPER_UPDATES" => |heap, _| wrapping::names(heap, &["__dict__"]);
        constant "cached_property" => |heap, args| read(heap, &DECORATORS, args.member.name);
        constant "partialmethod" => |heap, args| read(heap, &DECORATORS, args.member.name);
        constant "singledispatch" => |heap, args| read(heap, &DECORATORS, args.member.name);
        constant "singledispatchmethod" => |heap, args| read(heap, &DECORATORS, args.member.name);
        constant "total_ordering" => |heap, args| read(heap, &DECORATORS, args.member.name);
    ]],
    absent: "GenericAlias RLock get_cache_token namedtuple recursive_repr",
    ..Module::PLAIN
};

pub(crate) static DECORATORS: Module = Module {
    name: "_functools_decorators",
    source: include_str!("decorators.py"),
    exports: "cached_property partialmethod singledispatch singledispatchmethod total_ordering",
    ..Module::PLAIN
};

//! `itertools`.

/// Declares an iterator's class, given its constructor, its `next` and any other rows.
macro_rules! iterator {
    ($class:ident $name:literal, $signature:literal => $new:expr, $next:expr; $($rows:tt)*) => {
        pub(in crate::library) static $class: $crate::heap::NativeClass = $crate::heap::NativeClass {
            name: concat!("itertools.", $name),
            tables: &[$crate::heap::natives![of &$class; constructor $signature => $new; $($rows)*]],
            next: Some($next),
            ..$crate::heap::NativeClass::PLAIN
        };
    };
}

mod combinatorics;
mod endless;
mod filters;
mod groups;
mod joins;
mod tee;
mod transforms;

use crate::heap::{Module, natives};
pub(super) use endless::REPEAT;
pub(super) use joins::chained;
pub(super) use transforms::star_mapped;

pub(crate) static MODULE: Module = Module {
    name: "itertools",
    tables: &[natives![in "itertools";
        class "accumulate" => &transforms::ACCUMULATE;
        class "batched" => &groups::BATCHED;
        class "chain" => &joins::CHAIN;
        class "combinations" => &combinatorics::COMBINATIONS;
        class "combinations_with_replacement" => &combinatorics::MULTISETS;
        class "compress" => &filters::COMPRESS;
        class "count" => &endless::COUNT;
        class "cycle" => &endless::CYCLE;
        class "dropwhile" => &filters::DROP_WHILE;
        class "filterfalse" => &filters::FILTER_FALSE;
        class "groupby" => &groups::GROUP_BY;
        class "islice" => &filters::SLICE;
        class "pairwise" => &groups::PAIRWISE;
        class "permutations" => &combinatorics::PERMUTATIONS;
        class "product" => &combinatorics::PRODUCT;
        class "repeat" => &endless::REPEAT;
        class "starmap" => &transforms::STAR_MAP;
        class "takewhile" => &filters::TAKE_WHILE;
        function "tee(iterable, n: index=, /)" => tee::tee;
        class "zip_longest" => &joins::ZIP_LONGEST;
    ]],
    ..Module::PLAIN
};

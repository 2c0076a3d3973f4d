//! `random`. The generator and the uniform choices are here, and the distributions are in `random.py`.

mod choose;
mod source;
mod state;
mod twister;

use crate::buffer::weighs;
use crate::heap::{Marker, Module, NativeClass, Object, Table, Val, natives};
use twister::Twister;

pub(super) static MODULE: Module = Module {
    name: "random",
    source: include_str!("random.py"),
    exports: "Random betavariate binomialvariate choice choices expovariate gammavariate gauss getrandbits getstate \
              lognormvariate normalvariate paretovariate randbytes randint random randrange sample seed setstate shuffle \
              triangular uniform vonmisesvariate weibullvariate",
    absent: "SystemRandom BPF LOG4 NV_MAGICCONST RECIP_BPF SG_MAGICCONST TWOPI main",
    ..Module::PLAIN
};

pub(super) static HIDDEN: Module = Module { name: "_random", tables: &[FUNCTIONS], ..Module::PLAIN };

static FUNCTIONS: Table = natives![in "_random";
    class "Twister" => &TWISTER;
    function "reseed(generator, seed, /)" => state::reseed;
    function "snapshot(generator, /)" => state::snapshot;
    function "restore(generator, words: plain, /)" => state::restore;
    function "distinct_positions(generator, size, count: index, /)" => choose::distinct_positions;
    function "choose_evenly(generator, size, count: index, /)" => choose::evenly;
    function "choose_weighted(generator, ends, total, count: index, /)" => choose::weighted;
];

static TWISTER: NativeClass = NativeClass {
    name: "_random.Random",
    tables: &[METHODS],
    absent: "_randbelow _randbelow_with_getrandbits _randbelow_without_getrandbits",
    ..NativeClass::PLAIN
};

static METHODS: Table = natives![of &TWISTER;
    constructor "__new__(*arguments, **keywords)" => |heap, _| {
        heap.meter.charge(100)?;
        heap.new_object(&TWISTER, Twister::UNSEEDED)
    };
    method "random()" => |heap, args| source::own_float(heap, args.object(heap)?).map(Val::float);
    method "getrandbits(k: index, /)" => source::getrandbits;
    method "randrange(start: index, stop: index=, step: index=)" => choose::randrange;
    method "randint(a: index, b: index)" => choose::randint;
    method "choice(seq)" => choose::choice;
    method "shuffle(x)" => choose::shuffle;
    method "uniform(a, b)" => choose::uniform;
];

weighs!(Twister = 2504);

impl Object for Twister {
    fn trace(&self, _: &mut Marker) {}
}

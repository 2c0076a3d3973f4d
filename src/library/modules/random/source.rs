//! Where a generator's draws come from: its twister, or the methods with which a subclass replaces that.

use num_bigint::{BigInt, BigUint};
use num_traits::Signed;

use super::TWISTER;
use super::twister::Twister;
use crate::buffer::Buffer;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Class, Handle, Heap, Val};
use crate::lang::CompareOp;
use crate::num::binary64::bit_length;
use crate::ops::{self, attribute, number};

/// One word, with its share of renewing the state.
const WORD_FUEL: u64 = 2;
/// How many different floats `random()` gives.
const FLOATS: i64 = 1 << 53;

pub(super) fn twister(heap: &Heap, generator: Val) -> Result<Handle<Twister>> {
    heap.downcast(generator).ok_or_else(|| Fault::type_error("a method of Random needs a Random"))
}

#[inline]
pub(super) fn own_float(heap: &mut Heap, twister: Handle<Twister>) -> Result<f64> {
    heap.meter.charge(2 * WORD_FUEL)?;
    Ok(heap[twister].float())
}

fn own_bits(heap: &mut Heap, twister: Handle<Twister>, count: u64) -> Result<BigInt> {
    let (twister, meter) = heap.edit_object(twister);
    meter.reserve_briefly(count / 2)?;
    meter.charge(16 + WORD_FUEL * count.div_ceil(32))?;
    let mut words = Buffer::with_capacity(meter, count.div_ceil(32))?;
    for drawn in (0..count).step_by(32) {
        words.push(meter, twister.bits((count - drawn).min(32) as u32) as u32)?;
    }
    let bits = BigUint::from_slice(&words);
    words.discard(meter);
    Ok(bits.into())
}

pub(super) fn getrandbits(heap: &mut Heap, args: &Args) -> Result<Val> {
    let twister = args.object::<Twister>(heap)?;
    match ops::index(heap, args[0])? {
        ..0 => Err(Fault::value_error("number of bits must be non-negative")),
        count @ 0..64 => {
            heap.meter.charge(2 * WORD_FUEL).map(|()| Val::Int(heap[twister].bits(count as u32) as i64))
        }
        count => own_bits(heap, twister, count as u64).and_then(|bits| heap.new_int(bits)),
    }
}

#[derive(Clone, Copy)]
pub(super) enum Source {
    Own(Handle<Twister>),
    /// An instance of a subclass, and the method on which its ints rest.
    Subclass(Val, &'static str),
}

impl Source {
    #[inline]
    pub fn of(heap: &mut Heap, generator: Val) -> Result<Self> {
        let (own, class) = (twister(heap, generator)?, heap.class_of(generator));
        if heap.ancestor(class, 1) == Some(Class::Native(&TWISTER)) {
            return Ok(Source::Own(own));
        }
        for index in 0.. {
            let Some(Class::Defined(ancestor)) = heap.ancestor(class, index) else { break };
            for method in ["_randbelow", "getrandbits", "random"] {
                let name = heap.intern(method)?;
                heap.meter.charge(10)?;
                if heap.get_symbol(heap[ancestor].namespace, name)?.is_some() {
                    return Ok(Source::Subclass(generator, method));
                }
            }
        }
        Ok(Source::Own(own))
    }

    #[inline]
    pub fn float(self, heap: &mut Heap) -> Result<f64> {
        match self {
            Source::Own(twister) => own_float(heap, twister),
            Source::Subclass(generator, _) => match ask(heap, generator, "random", &[])? {
                Val::Float(share) => Ok(share.get()),
                other => number::to_float(heap, other)?.ok_or_else(|| misbehaves("random")),
            },
        }
    }

    /// An int from zero up to a positive bound, by drawing as many bits as it has until they are less.
    #[inline]
    pub fn below(self, heap: &mut Heap, bound: i64) -> Result<i64> {
        let Source::Own(twister) = self else {
            return self
                .below_any(heap, Val::Int(bound))?
                .small_int()
                .ok_or_else(|| misbehaves("getrandbits"));
        };
        let (twister, meter) = heap.edit_object(twister);
        loop {
            meter.charge(2 * WORD_FUEL)?;
            let drawn = twister.bits(bit_length(bound as u64)) as i64;
            if drawn < bound {
                return Ok(drawn);
            }
        }
    }

    /// [`Source::below`], for an int of any size.
    pub fn below_any(self, heap: &mut Heap, bound: Val) -> Result<Val> {
        let count = number::as_int(heap, bound).map_or(0, |bound| bound.bits());
        loop {
            let drawn = match self {
                Source::Own(twister) => own_bits(heap, twister, count).and_then(|bits| heap.new_int(bits))?,
                Source::Subclass(_, "random") => return self.below_by_floats(heap, bound),
                Source::Subclass(generator, "getrandbits") => {
                    ask(heap, generator, "getrandbits", &[Val::Int(count as i64)])?
                }
                Source::Subclass(generator, method) => ask(heap, generator, method, &[bound])?,
            };
            if number::as_int(heap, drawn).is_none_or(|drawn| drawn.is_negative()) {
                return Err(misbehaves("getrandbits"));
            }
            if ops::holds(heap, CompareOp::Lt, drawn, bound)? {
                return Ok(drawn);
            }
        }
    }

    fn below_by_floats(self, heap: &mut Heap, bound: Val) -> Result<Val> {
        let Some(bound) = bound.small_int().filter(|&bound| bound < FLOATS) else {
            return Err(Fault::unsupported("a range of 2**53 or more needs a generator with getrandbits()"));
        };
        loop {
            let drawn = (self.float(heap)? * FLOATS as f64).floor() as i64;
            if drawn < FLOATS - FLOATS % bound {
                return Ok(Val::Int(drawn.rem_euclid(bound)));
            }
        }
    }
}

fn ask(heap: &mut Heap, generator: Val, method: &str, arguments: &[Val]) -> Result<Val> {
    let step = attribute::call_method(heap, generator, method, arguments)?;
    ops::settle(heap, step).map(|answer| heap.plain(answer))
}

fn misbehaves(method: &str) -> Fault {
    Fault::unsupported(format!(
        "a generator whose {method}() gives a value out of its range is not supported"
    ))
}

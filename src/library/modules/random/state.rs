//! Seeding a generator, and saving and restoring it.

use num_bigint::BigInt;

use super::TWISTER;
use super::source::twister;
use super::twister::{Twister, WORDS};
use crate::buffer::weighs;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, Marker, Object, Seq, Val};
use crate::ops::{self, number};

/// Three passes over the state, in which each step waits for the last.
const SEED_FUEL: u64 = 2 * WORDS as u64;

/// How many times this run has seeded with `None`.
struct Unseeded(u32);

weighs!(Unseeded = 4);

impl Object for Unseeded {
    fn trace(&self, _: &mut Marker) {}
}

/// The first is the run's seed itself. Later ones differ from it, as fresh entropy would.
fn fresh_seed(heap: &mut Heap) -> Result<BigInt> {
    let count = heap.singleton(|heap| heap.add_object(&TWISTER, Unseeded(0)))?;
    let earlier = heap[count].0;
    heap[count].0 = earlier.wrapping_add(1);
    Ok((u128::from(earlier) << 64 | u128::from(heap.settings.seed.unsigned_abs())).into())
}

pub(super) fn reseed(heap: &mut Heap, args: &Args) -> Result<()> {
    let seed = match heap.plain(args[1]) {
        Val::None => fresh_seed(heap).and_then(|seed| heap.new_int(seed))?,
        int if int.is_int() => int,
        Val::Str(_) | Val::Bytes(_) => {
            return Err(Fault::unsupported("this seed is a string's hash, which CPython randomises"));
        }
        _ => ops::hash(heap, args[1]).and_then(|hash| heap.new_i128(hash.into()))?,
    };
    let (twister, seed) = (twister(heap, args[0])?, number::as_int(heap, seed).unwrap_or_default());
    heap.meter.reserve_briefly(seed.bits() / 8)?;
    heap.meter.charge(SEED_FUEL + seed.bits() / 24)?;
    let key = seed.magnitude().to_u32_digits();
    heap[twister].seed(&key);
    Ok(())
}

pub(super) fn snapshot(heap: &mut Heap, args: &Args) -> Result<Val> {
    let Twister { state, position } = &heap[twister(heap, args[0])?];
    let mut words = Seq::filled(&heap.meter, Val::count(*position), WORDS as u64 + 1)?;
    words.iter_mut().zip(state).for_each(|(place, &word)| *place = Val::Int(word.into()));
    heap.new_tuple(words)
}

pub(super) fn restore(heap: &mut Heap, args: &Args) -> Result<()> {
    let Val::Tuple(saved) = args[1] else { return Err(Fault::type_error("state vector must be a tuple")) };
    let Some((&position, words)) = heap[saved].split_last().filter(|(_, words)| words.len() == WORDS) else {
        return Err(Fault::value_error("state vector is the wrong size"));
    };
    heap.meter.charge(SEED_FUEL)?;
    let mut restored = Twister::UNSEEDED;
    for (place, &word) in restored.state.iter_mut().zip(words) {
        let word = number::as_int(heap, heap.plain(word))
            .ok_or_else(|| Fault::type_error("an integer is required"))?;
        *place = u64::try_from(&*word).map_err(|_| {
            let is_negative = *word < BigInt::ZERO;
            Fault::overflow(if is_negative {
                "can't convert negative value to unsigned int"
            } else {
                "Python int too large to convert to C unsigned long"
            })
        })? as u32;
    }
    let position = usize::try_from(ops::index(heap, position)?).ok().filter(|&position| position <= WORDS);
    restored.position = position.ok_or_else(|| Fault::value_error("invalid state"))?;
    let twister = twister(heap, args[0])?;
    heap[twister] = restored;
    Ok(())
}

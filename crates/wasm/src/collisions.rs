//! What it will cost V8 to fill the `Set`s and `Map`s of a result.
//!
//! V8 hashes numbers with no seed, and a `BigInt` by its lowest 64 bits alone. So keys that Python spreads well,
//! such as those of `{i << 64 for i in range(10**5)}`, can all share a bucket there and take quadratic time.

use noexec::{Container, Items, View};

/// Keys passed on the way to a new key's place, in one result. Keys that spread well pass fewer than two each.
const MAX_STEPS: u64 = 20_000_000;
/// A table this small is quick however its keys fall.
const FEW_KEYS: usize = 16;

pub struct Budget(u64);

impl Budget {
    pub fn new() -> Self {
        Budget(MAX_STEPS)
    }

    /// Pays for one container, if what is left is enough.
    pub fn covers(&mut self, kind: Container, items: &Items) -> bool {
        let stride = if kind == Container::Dict { 2 } else { 1 };
        if matches!(kind, Container::List | Container::Tuple) || items.len() / stride <= FEW_KEYS {
            return true;
        }
        let hashes: Vec<u32> = items.clone().step_by(stride).filter_map(|key| hash(&key)).collect();
        self.0.checked_sub(steps(&hashes)).map(|left| self.0 = left).is_some()
    }
}

/// A table has a bucket for every two places, and doubles when it is full.
fn steps(hashes: &[u32]) -> u64 {
    let (mut steps, mut filled) = (0, FEW_KEYS);
    while filled < hashes.len() {
        let mut buckets = vec![0_u32; filled];
        for (index, &hash) in hashes.iter().enumerate().take(2 * filled) {
            let bucket = &mut buckets[hash as usize % filled];
            steps += if index < filled { 0 } else { u64::from(*bucket) };
            *bucket += 1;
        }
        filled *= 2;
    }
    steps
}

/// `None` for a key whose hash a program cannot steer.
fn hash(key: &View) -> Option<u32> {
    let of_number = |number: f64| match number as i32 {
        small if f64::from(small) == number => wang_32(small.cast_unsigned()),
        _ => wang_64(number.to_bits()),
    };
    match *key {
        View::Int(int) if int.unsigned_abs() < 1 << 53 => Some(of_number(int as f64)),
        View::Int(int) => Some(wang_64(int.unsigned_abs())),
        View::BigInt(int) => int.iter_u64_digits().next().map(wang_64),
        View::Float(float) => Some(of_number(float)),
        _ => None,
    }
}

/// Thomas Wang's mixing function for 32 bits.
fn wang_32(key: u32) -> u32 {
    let fold = |value: u32, shift: u32| value ^ (value >> shift);
    let first = fold(key.wrapping_mul((1 << 15) - 1).wrapping_sub(1), 12);
    fold(fold(first.wrapping_mul(5), 4).wrapping_mul(2057), 16)
}

/// His function from 64 bits to 32.
fn wang_64(key: u64) -> u32 {
    let fold = |value: u64, shift: u32| value ^ (value >> shift);
    let first = fold(key.wrapping_mul((1 << 18) - 1).wrapping_sub(1), 31);
    fold(fold(first.wrapping_mul(21), 11).wrapping_mul(65), 22) as u32
}

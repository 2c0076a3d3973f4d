//! RustCrypto's hashes behind one metered type.

use sha2::Digest;
use smallvec::SmallVec;

use crate::buffer::Buffer;
use crate::fault::Result;
use crate::meter::Meter;

/// How much is hashed between two charges, so that a run can be cancelled.
const CHUNK_BYTES: usize = 1 << 16;

pub(super) type Output = SmallVec<[u8; 64]>;

pub(super) struct Algorithm {
    pub name: &'static str,
    pub block_size: usize,
    /// Priced for a processor that has no instructions for hashing.
    block_fuel: u64,
    start: fn() -> State,
}

macro_rules! algorithms {
    ($($variant:ident($type:ty) $name:literal $block_size:literal $block_fuel:literal,)*) => {
        #[derive(Clone)]
        enum State { $($variant($type),)* }

        pub(super) static ALGORITHMS: &[Algorithm] = &[$(Algorithm {
            name: $name,
            block_size: $block_size,
            block_fuel: $block_fuel,
            start: || State::$variant(<$type>::new()),
        },)*];

        impl State {
            fn update(&mut self, data: &[u8]) {
                match self { $(State::$variant(state) => state.update(data),)* }
            }

            fn finish(self) -> Output {
                match self { $(State::$variant(state) => Output::from_slice(&state.finalize()),)* }
            }
        }
    };
}

algorithms! {
    Md5(md5::Md5) "md5" 64 32,
    Sha1(sha1::Sha1) "sha1" 64 32,
    Sha224(sha2::Sha224) "sha224" 64 64,
    Sha256(sha2::Sha256) "sha256" 64 64,
    Sha384(sha2::Sha384) "sha384" 128 96,
    Sha512(sha2::Sha512) "sha512" 128 96,
    Sha512To224(sha2::Sha512_224) "sha512_224" 128 96,
    Sha512To256(sha2::Sha512_256) "sha512_256" 128 96,
}

#[derive(Clone)]
pub(super) struct Hasher {
    pub algorithm: &'static Algorithm,
    state: State,
}

impl Hasher {
    pub fn new(algorithm: &'static Algorithm) -> Hasher {
        Hasher { algorithm, state: (algorithm.start)() }
    }

    pub fn update(&mut self, meter: &Meter, data: &[u8]) -> Result<()> {
        for chunk in data.chunks(CHUNK_BYTES) {
            meter.charge(
                4 + chunk.len() as u64 * self.algorithm.block_fuel / self.algorithm.block_size as u64,
            )?;
            self.state.update(chunk);
        }
        Ok(())
    }

    /// The digest of what it has been given so far, and then of `more`.
    pub fn digest_with(&self, meter: &Meter, more: &[&[u8]]) -> Result<Output> {
        meter.charge(8 + self.algorithm.block_fuel)?;
        let mut copy = self.clone();
        more.iter().try_for_each(|data| copy.update(meter, data))?;
        Ok(copy.state.finish())
    }
}

/// RFC 8018's key derivation, on RFC 2104's HMAC. Their crates would be compiled once for each hash.
pub(super) fn pbkdf2(
    meter: &Meter,
    empty: &Hasher,
    [password, salt]: [&[u8]; 2],
    iterations: u64,
    length: u64,
) -> Result<Buffer<u8>> {
    let block_size = empty.algorithm.block_size;
    let hashed = (password.len() > block_size).then(|| empty.digest_with(meter, &[password])).transpose()?;
    let key = hashed.as_deref().unwrap_or(password);
    let keyed = |pad: u8| {
        let block: Vec<u8> = (0..block_size).map(|index| key.get(index).unwrap_or(&0) ^ pad).collect();
        let mut hasher = empty.clone();
        hasher.update(meter, &block).map(|()| hasher)
    };
    let (inner, outer) = (keyed(0x36)?, keyed(0x5c)?);
    let hmac = |message: &[&[u8]]| outer.digest_with(meter, &[&inner.digest_with(meter, message)?]);
    let (mut derived, mut number) = (Buffer::with_capacity(meter, length)?, 0_u32);
    while (derived.len() as u64) < length {
        number += 1;
        let mut last = hmac(&[salt, &number.to_be_bytes()])?;
        let mut block = last.clone();
        for _ in 1..iterations {
            last = hmac(&[&last])?;
            block.iter_mut().zip(&last).for_each(|(byte, next)| *byte ^= next);
        }
        derived.extend(meter, &block[..block.len().min(length as usize - derived.len())])?;
    }
    Ok(derived)
}

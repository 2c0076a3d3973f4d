//! MT19937, by Matsumoto and Nishimura.

pub(super) const WORDS: usize = 624;
const MIDDLE: usize = 397;
const TOP_BIT: u32 = 1 << 31;
const MATRIX: u32 = 0x9908_b0df;

pub(super) struct Twister {
    pub state: [u32; WORDS],
    /// The word to give next. At `WORDS`, the state is used up.
    pub position: usize,
}

impl Twister {
    pub const UNSEEDED: Twister = Twister { state: [0; WORDS], position: WORDS };

    /// The authors' `init_by_array`. An empty key stands for one word of zero.
    pub fn seed(&mut self, key: &[u32]) {
        let spread = |word: u32, factor: u32| (word ^ word >> 30).wrapping_mul(factor);
        let state = &mut self.state;
        state[0] = 19_650_218;
        for at in 1..WORDS {
            state[at] = spread(state[at - 1], 1_812_433_253).wrapping_add(at as u32);
        }
        let key = if key.is_empty() { &[0] } else { key };
        let mut places = (1..WORDS).cycle();
        let mut stir = |at: usize, factor: u32, addend: u32| {
            state[at] = (state[at] ^ spread(state[at - 1], factor)).wrapping_add(addend);
            if at == WORDS - 1 {
                state[0] = state[at];
            }
        };
        for ((index, word), at) in key.iter().enumerate().cycle().take(key.len().max(WORDS)).zip(&mut places)
        {
            stir(at, 1_664_525, word.wrapping_add(index as u32));
        }
        for at in places.take(WORDS - 1) {
            stir(at, 1_566_083_941, (at as u32).wrapping_neg());
        }
        state[0] = TOP_BIT;
        self.position = WORDS;
    }

    #[cold]
    fn twist(&mut self) {
        let wrapped = |at: usize| if at >= WORDS { at - WORDS } else { at };
        for at in 0..WORDS {
            let joined = self.state[at] & TOP_BIT | self.state[wrapped(at + 1)] & !TOP_BIT;
            self.state[at] = self.state[wrapped(at + MIDDLE)] ^ joined >> 1 ^ ((joined & 1) * MATRIX);
        }
        self.position = 0;
    }

    #[inline]
    pub fn word(&mut self) -> u32 {
        if self.position >= WORDS {
            self.twist();
        }
        let mut word = self.state[self.position];
        self.position += 1;
        word ^= word >> 11;
        word ^= word << 7 & 0x9d2c_5680;
        word ^= word << 15 & 0xefc6_0000;
        word ^ word >> 18
    }

    /// A multiple of `2**-53` below one.
    pub fn float(&mut self) -> f64 {
        let (high, low) = (self.word() >> 5, self.word() >> 6);
        (u64::from(high) << 26 | u64::from(low)) as f64 / (1u64 << 53) as f64
    }

    /// Up to 64 bits. The first word drawn is the lowest, and a partial word gives its high bits.
    #[inline]
    pub fn bits(&mut self, count: u32) -> u64 {
        match count {
            0 => 0,
            1..=32 => (self.word() >> (32 - count)).into(),
            _ => u64::from(self.word()) | u64::from(self.word() >> (64 - count)) << 32,
        }
    }
}

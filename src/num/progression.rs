//! Ints a step apart: the arithmetic of ranges and slices.

#[derive(Clone, Copy, Debug)]
pub(crate) struct Progression {
    pub start: i128,
    pub stop: i128,
    /// Never zero.
    pub step: i128,
}

impl Progression {
    /// No field of a range is larger than this, so sums and differences of fields cannot overflow.
    pub const BOUND: i128 = 1 << 124;

    pub fn is_empty(&self) -> bool {
        if self.step > 0 { self.start >= self.stop } else { self.start <= self.stop }
    }

    #[inline]
    pub fn len(&self) -> i128 {
        match (self.stop - self.start).abs() {
            _ if self.is_empty() => 0,
            span if self.step.abs() == 1 => span,
            span => (span - 1) / self.step.abs() + 1,
        }
    }

    /// The item at an index below `len`.
    pub fn item(&self, index: i128) -> i128 {
        self.start + index * self.step
    }

    pub fn index_of(&self, item: i128) -> Option<i128> {
        let offset = item.checked_sub(self.start)?;
        let index = offset.checked_div(self.step)?;
        (offset % self.step == 0 && (0..self.len()).contains(&index)).then_some(index)
    }
}

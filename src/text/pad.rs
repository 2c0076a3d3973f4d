//! Filling text out to a width.

use super::Chars;
use crate::fault::Result;
use crate::meter::Meter;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Align {
    Left,
    Right,
    /// An odd fill character goes on the right.
    Center,
    /// Between a number's sign and its digits.
    AfterSign,
}

#[derive(Clone, Copy)]
pub(crate) struct Padding {
    pub fill: char,
    pub align: Align,
    pub width: u64,
}

impl Padding {
    /// How many fill characters go before and after `chars` others.
    pub fn around(self, chars: u64) -> (u64, u64) {
        let spare = self.width.saturating_sub(chars);
        match self.align {
            Align::Left => (0, spare),
            Align::Right | Align::AfterSign => (spare, 0),
            Align::Center => (spare / 2, spare - spare / 2),
        }
    }

    /// Reserves the whole field at once, for content of `chars` characters in `bytes` bytes.
    pub fn make_room<T: Chars + ?Sized>(
        self,
        meter: &Meter,
        out: &mut T::Builder,
        chars: u64,
        bytes: u64,
    ) -> Result<()> {
        let fill = self.width.saturating_sub(chars).saturating_mul(T::size_of(self.fill) as u64);
        T::make_room(meter, out, fill.saturating_add(bytes))
    }

    /// Appends `text`, cut to `at_most` characters, and padded.
    pub fn push<T: Chars + ?Sized>(
        self,
        meter: &Meter,
        out: &mut T::Builder,
        text: &T,
        at_most: Option<u64>,
    ) -> Result<()> {
        let text = match at_most {
            Some(chars) => &text[..measure(meter, text, chars)?.1],
            None => text,
        };
        let (chars, _) = measure(meter, text, self.width)?;
        let (before, after) = self.around(chars);
        self.make_room::<T>(meter, out, chars, text.size() as u64)?;
        T::push_repeated(meter, out, self.fill, before)?;
        T::push(meter, out, text)?;
        T::push_repeated(meter, out, self.fill, after)
    }
}

/// The characters and bytes in the first `at_most` characters.
fn measure<T: Chars + ?Sized>(meter: &Meter, text: &T, at_most: u64) -> Result<(u64, usize)> {
    let at_most = at_most.min(text.size() as u64);
    meter.charge(at_most / 2)?;
    let first = text.characters().take(at_most as usize);
    Ok(first.fold((0, 0), |(chars, bytes), c| (chars + 1, bytes + T::size_of(c))))
}

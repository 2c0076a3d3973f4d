//! `replace` and `expandtabs`.

use super::{Chars, Direction, Matches};
use crate::fault::Result;
use crate::meter::Meter;

/// `text` with up to `count` matches of `old` replaced, or `None` if there are none.
pub(crate) fn replace<T: Chars + ?Sized>(
    meter: &Meter,
    text: &T,
    old: &T,
    new: &T,
    count: u64,
) -> Result<Option<T::Builder>> {
    if old.size() == 0 {
        return interleave(meter, text, new, count).map(Some);
    }
    let (mut out, mut copied) = (None, 0);
    let mut matches = Matches::new(meter, text.as_ref(), old.as_ref(), Direction::Forward)?;
    for _ in 0..count {
        let Some(at) = matches.next()? else { break };
        let out = match &mut out {
            Some(out) => out,
            None => out.insert(T::builder(meter, (text.size() - old.size()) as u64 + new.size() as u64)?),
        };
        T::push(meter, out, &text[copied..at])?;
        T::push(meter, out, new)?;
        copied = at + old.size();
    }
    out.map(|mut out| T::push(meter, &mut out, &text[copied..]).map(|()| out)).transpose()
}

/// An empty needle matches before each character, and at the end.
fn interleave<T: Chars + ?Sized>(meter: &Meter, text: &T, new: &T, count: u64) -> Result<T::Builder> {
    meter.charge(text.size() as u64 / 2)?;
    let count = count.min(text.characters().count() as u64 + 1);
    let mut out = T::builder(meter, text.size() as u64 + count * new.size() as u64)?;
    let (mut characters, mut copied) = (text.characters(), 0);
    for _ in 0..count {
        T::push(meter, &mut out, new)?;
        if let Some(c) = characters.next() {
            T::push_char(meter, &mut out, c)?;
            copied += T::size_of(c);
        }
    }
    T::push(meter, &mut out, &text[copied..])?;
    Ok(out)
}

/// With a `tab_size` of zero, tabs vanish.
pub(crate) fn expand_tabs<T: Chars + ?Sized>(meter: &Meter, text: &T, tab_size: u64) -> Result<T::Builder> {
    let mut out = T::builder(meter, text.size() as u64)?;
    let mut column: u64 = 0;
    for c in text.characters() {
        if c == '\t' {
            meter.charge(2)?;
            let spaces = column.checked_rem(tab_size).map_or(0, |past_stop| tab_size - past_stop);
            T::push_repeated(meter, &mut out, ' ', spaces)?;
            column = 0;
        } else {
            T::push_char(meter, &mut out, c)?;
            column = if matches!(c, '\n' | '\r') { 0 } else { column + 1 };
        }
    }
    Ok(out)
}

//! Changes of case.

use super::unicode::{Case, Properties, Recased};
use super::{Chars, tables};
use crate::fault::Result;
use crate::meter::Meter;

#[derive(Clone, Copy)]
pub(crate) enum Casing {
    All(Case),
    Swapped,
    Capitalized,
    Titled,
}

impl Casing {
    /// The case for a character, given the one before it. `None` leaves it as it is.
    #[inline]
    fn case(self, previous: Option<Properties>, current: Properties) -> Option<Case> {
        match self {
            Casing::All(case) => Some(case),
            Casing::Swapped if current.has(tables::UPPER) => Some(Case::Lower),
            Casing::Swapped => current.has(tables::LOWER).then_some(Case::Upper),
            Casing::Capitalized if previous.is_some() => Some(Case::Lower),
            Casing::Titled if previous.is_some_and(Properties::is_cased) => Some(Case::Lower),
            Casing::Capitalized | Casing::Titled => Some(Case::Title),
        }
    }
}

pub(crate) fn recase<T: Chars + ?Sized>(meter: &Meter, text: &T, casing: Casing) -> Result<T::Builder> {
    let mut out = T::builder(meter, text.size() as u64)?;
    meter.charge_bytes(text.size() as u64)?;
    if let Casing::All(case) = casing
        && text.as_ref().is_ascii()
    {
        T::push(meter, &mut out, text)?;
        T::recase_ascii(&mut out, matches!(case, Case::Upper | Case::Title));
        return Ok(out);
    }
    meter.charge(text.size() as u64)?;
    let (mut previous, mut offset) = (None, 0);
    for c in text.characters() {
        let properties = T::properties(c);
        let recased = match casing.case(previous, properties) {
            Some(Case::Lower) if c == 'Σ' && ends_word(meter, text, offset)? => Recased::One('ς'),
            Some(case) => properties.recase(c, case),
            None => Recased::One(c),
        };
        match recased {
            Recased::One(c) => T::push_char(meter, &mut out, c)?,
            Recased::Many(several) => {
                meter.charge(4)?;
                T::push(meter, &mut out, T::from_str(several))?;
            }
        }
        (previous, offset) = (Some(properties), offset + T::size_of(c));
    }
    Ok(out)
}

/// Whether the sigma at `offset` follows a cased letter and has none after it.
fn ends_word<T: Chars + ?Sized>(meter: &Meter, text: &T, offset: usize) -> Result<bool> {
    Ok(reaches_cased(meter, text[..offset].characters().rev())?
        && !reaches_cased(meter, text[offset..].characters().skip(1))?)
}

fn reaches_cased(meter: &Meter, characters: impl Iterator<Item = char>) -> Result<bool> {
    for properties in characters.map(Properties::of) {
        meter.charge(1)?;
        if !properties.has(tables::CASE_IGNORABLE) {
            return Ok(properties.is_cased());
        }
    }
    Ok(false)
}

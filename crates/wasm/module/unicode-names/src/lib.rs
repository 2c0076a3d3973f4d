//! The one function of `unicode_names2` that noexec calls, for `\N{…}`.
//!
//! That crate's hash tables hardly compress, and would be over a third of the download. This holds the same
//! names as a list, written by `tools/unicode-names.js`, and indexes them when the first is looked up.

use std::borrow::Cow;
use std::sync::{LazyLock, OnceLock};

unsafe extern "Rust" {
    /// In `../src/names.rs`. It is linked by name so that both modules can share one build of the parser.
    safe fn noexec_character_names() -> Cow<'static, str>;
}

/// The first line has the bounds of each range of CJK ideographs. Each other line is one name, relative to
/// the line before: the step in code point, the length of the shared prefix, and the rest.
static TABLE: OnceLock<Cow<'static, str>> = OnceLock::new();

static BY_NAME: LazyLock<Vec<(String, u32)>> = LazyLock::new(|| {
    let mut all: Vec<_> = listed().collect();
    all.extend(hangul());
    all.sort_unstable();
    all
});

fn table() -> Option<&'static str> {
    if TABLE.get().is_none() {
        TABLE.set(Some(noexec_character_names()).filter(|table| !table.is_empty())?).ok()?;
    }
    TABLE.get().map(|table| &**table)
}

/// The character that has this name or alias, in any case.
pub fn character(name: &str) -> Option<char> {
    table()?;
    let name = name.to_ascii_uppercase();
    let code = match name.strip_prefix("CJK UNIFIED IDEOGRAPH-") {
        Some(digits) => ideograph(digits)?,
        None => BY_NAME[BY_NAME.binary_search_by(|(listed, _)| listed.cmp(&name)).ok()?].1,
    };
    char::from_u32(code)
}

fn ideograph(digits: &str) -> Option<u32> {
    if digits.len() > 5 || !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        return None;
    }
    let code = u32::from_str_radix(digits, 16).ok()?;
    let bounds: Vec<u32> = table()?.lines().next()?.split(' ').flat_map(str::parse).collect();
    bounds.chunks_exact(2).any(|range| (range[0]..=range[1]).contains(&code)).then_some(code)
}

fn listed() -> impl Iterator<Item = (String, u32)> {
    table().unwrap_or_default().lines().skip(1).scan((String::new(), 0_u32), |(name, code), line| {
        let mut fields = line.splitn(3, ' ');
        *code = code.checked_add_signed(fields.next()?.parse().ok()?)?;
        name.truncate(fields.next()?.parse().ok()?);
        name.push_str(fields.next()?);
        Some((name.clone(), *code))
    })
}

/// Syllables are named by rule, from the short names of their parts.
fn hangul() -> impl Iterator<Item = (String, u32)> {
    const LEADING: &str = "G,GG,N,D,DD,R,M,B,BB,S,SS,,J,JJ,C,K,T,P,H";
    const VOWELS: &str = "A,AE,YA,YAE,EO,E,YEO,YE,O,WA,WAE,OE,YO,U,WEO,WE,WI,YU,EU,YI,I";
    const TRAILING: &str = ",G,GG,GS,N,NJ,NH,D,L,LG,LM,LB,LS,LT,LP,LH,M,B,BS,S,SS,NG,J,C,K,T,P,H";
    let starts = LEADING.split(',').flat_map(|leading| VOWELS.split(',').map(move |vowel| (leading, vowel)));
    let names = starts.flat_map(|(leading, vowel)| {
        TRAILING.split(',').map(move |trailing| format!("HANGUL SYLLABLE {leading}{vowel}{trailing}"))
    });
    names.zip(0xac00..)
}

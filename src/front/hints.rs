//! "Did you mean" hints.

use std::cmp::Reverse;

use super::names::predefined_names;
use crate::lang::MathMember;
use crate::options::Options;
use crate::profile::Profile;

/// Bounds on the search, which compares a name with every candidate.
const MAX_CANDIDATES: usize = 1000;
const MAX_NAME_BYTES: usize = 40;

/// A "did you mean" hint for a name that turned out to be unbound at run time.
pub(crate) fn suggest<'a>(
    name: &str,
    known: impl Iterator<Item = &'a str>,
    options: &Options,
) -> Option<String> {
    for_name(name, known, options.profile)
}

pub(super) fn for_name<'a>(
    name: &str,
    known: impl Iterator<Item = &'a str>,
    profile: Profile,
) -> Option<String> {
    if let Some(python) = python_spelling(name) {
        return Some(format!("Python spells it `{python}`"));
    }
    if profile == Profile::Strict {
        return None;
    }
    let in_math = |member: &str| {
        format!("did you mean `{}{member}`?", if profile == Profile::Script { "math." } else { "" })
    };
    let lowercase = name.to_ascii_lowercase();
    match lowercase.as_str() {
        "ln" => return Some(in_math("log")),
        "π" => return Some(in_math("pi")),
        "mean" | "avg" | "average" => return Some("write `sum(xs) / len(xs)`".to_owned()),
        _ if profile == Profile::Script && MathMember::named(name).is_some() => return Some(in_math(name)),
        _ => {}
    }
    let candidates =
        known.take(MAX_CANDIDATES).chain(predefined_names(profile).map(|name| -> &'a str { name }));
    did_you_mean(name, candidates)
        .or_else(|| MathMember::named(&lowercase).map(|member| in_math(member.name())))
}

/// Python's word for a constant of JSON or another language.
pub(super) fn python_spelling(name: &str) -> Option<&'static str> {
    match name {
        "true" | "TRUE" => Some("True"),
        "false" | "FALSE" => Some("False"),
        "null" | "NULL" | "none" | "nil" | "undefined" => Some("None"),
        _ => None,
    }
}

/// Names the candidate nearest to `name`, if one differs only in case or in about a third of its letters.
pub(super) fn did_you_mean<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> Option<String> {
    if name.len() > MAX_NAME_BYTES {
        return None;
    }
    let (lowercase, most) = (name.to_lowercase(), name.chars().count() / 3);
    let near = candidates.filter(|&other| other != name && other.len().abs_diff(name.len()) <= most);
    let scored = near.map(|other| (strsim::osa_distance(&lowercase, &other.to_lowercase()), other));
    // Of two that are as near, the one that starts the same way is likelier: `sqr` is `sqrt`, not `str`.
    let shared =
        |other: &str| Reverse(other.bytes().zip(lowercase.bytes()).take_while(|(a, b)| a == b).count());
    let (_, best) = scored
        .filter(|&(distance, _)| distance <= most)
        .min_by_key(|&(distance, other)| (distance, shared(other)))?;
    Some(format!("did you mean `{best}`?"))
}

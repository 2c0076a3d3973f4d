//! What a model may write, as prose and as a grammar.

use crate::profile::Profile;

/// A short text for a prompt that tells a model what the profile admits.
pub fn describe(_profile: Profile) -> String {
    String::new()
}

/// A GBNF grammar for constrained decoding, for the profiles that have one.
pub fn grammar(_profile: Profile) -> Option<&'static str> {
    None
}

//! From text to the closed tree. The only folder that names the parser.

use crate::error::{Error, Finding};
use crate::lang::tree::Tree;
use crate::options::Options;

/// A source that passed the gate.
pub(crate) struct Admitted {
    pub tree: Tree,
    pub warnings: Vec<Finding>,
}

/// Judges the whole source, and lowers it if the profile admits it.
pub(crate) fn admit(_source: &str, _options: &Options) -> Result<Admitted, Error> {
    Err(Error::request("the gate is not built yet"))
}

/// A "did you mean" hint for a name that turned out to be unbound at run time.
pub(crate) fn suggest<'a>(
    _name: &str,
    _known: impl Iterator<Item = &'a str>,
    _options: &Options,
) -> Option<String> {
    None
}

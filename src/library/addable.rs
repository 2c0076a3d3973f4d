//! The modules that a host can add to `calc` and `script`, and the names that each brings.

use super::MODULES;
use crate::heap::{Module, Role};
use crate::lang::ModuleId;

pub(crate) struct Addable {
    pub name: &'static str,
    /// Whether its members need no `module.` before them. Those of `re` and `json` are too common as words.
    pub has_bare_names: bool,
    /// The attributes of the classes that it writes in Python.
    attributes: &'static str,
}

static ADDABLE: [Addable; 6] = [
    Addable { name: "decimal", has_bare_names: true, attributes: "digits exponent sign" },
    Addable { name: "datetime", has_bare_names: true, attributes: "week" },
    Addable { name: "fractions", has_bare_names: true, attributes: "" },
    Addable {
        name: "statistics",
        has_bare_names: true,
        attributes: "cdf from_samples intercept inv_cdf mean median mode overlap pdf quantiles samples slope stdev \
                     variance zscore",
    },
    Addable { name: "re", has_bare_names: false, attributes: "colno lineno msg" },
    Addable {
        name: "json",
        has_bare_names: false,
        attributes: "colno doc iterencode lineno msg pos raw_decode",
    },
];

/// Those that this build has.
pub(crate) fn addable_names() -> impl Iterator<Item = &'static str> {
    ADDABLE.iter().map(|module| module.name).filter(|name| super::module(name).is_some())
}

pub(crate) fn addable(name: &str) -> Option<(ModuleId, &'static Addable)> {
    Some((super::module(name)?, ADDABLE.iter().find(|module| module.name == name)?))
}

impl Addable {
    /// The methods and fields of its types.
    pub fn attributes(&self) -> impl Iterator<Item = &'static str> {
        let members =
            MODULES.iter().filter(|module| module.name == self.name).copied().flat_map(Module::members);
        let classes = members
            .filter_map(|member| if let Role::Class(class) = member.role { Some(class) } else { None });
        let rows = classes.flat_map(|class| class.tables).copied().flatten();
        self.attributes.split_ascii_whitespace().chain(rows.map(|row| row.name))
    }

    pub fn has_attribute(&self, name: &str) -> bool {
        self.attributes().any(|attribute| attribute == name)
    }
}

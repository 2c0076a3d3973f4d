//! Which modules a program may name. A module is a place in the library's registry, so nothing is ever searched for.

use super::Gate;
use crate::error::{Finding, MAX_DIAGNOSTICS};
use crate::front::Refusal;
use crate::front::hints::{for_member, for_module};
use crate::front::names::{Origin, TYPING_NAMES};
use crate::lang::{Feature, ModuleId};
use crate::library::{self, Presence};
use crate::profile::{HAS_PROGRAMS, Profile};
use crate::span::Span;

/// Each `import *` becomes an assignment for every member that the source mentions.
const MAX_STAR_IMPORTS: usize = 100;
/// Models import these from habit, so `script` lets a program import them and never use them.
const TOLERATED: [&str; 4] = ["numpy", "pandas", "scipy", "sympy"];
pub(in crate::front) const FUTURE: &str = "__future__";

/// A module, or a member of one, that is not to be had. Whether it is used is judged later, in `globals`.
#[derive(Clone, Copy)]
pub(super) struct Missing<'a> {
    pub module: &'a str,
    pub member: Option<&'a str>,
}

/// The module of this name, if a program in `full` can import it by default.
pub(in crate::front) fn public_module(name: &str) -> Option<ModuleId> {
    library::module(name).filter(|_| name == FUTURE || !name.starts_with('_'))
}

fn package(module: &str) -> &str {
    module.split('.').next().unwrap_or(module)
}

impl<'a> Gate<'a> {
    /// The module of this name, if this source may use it.
    pub(super) fn available(&self, name: &str) -> Option<ModuleId> {
        if self.library.is_some() {
            return library::module(name);
        }
        let is_chosen =
            |chosen: &[String]| chosen.iter().any(|chosen| chosen == name || chosen == package(name));
        public_module(name)
            .filter(|_| name == FUTURE || self.options.modules.as_deref().is_none_or(is_chosen))
    }

    /// Judges the module of an `import` or a `from`. A relative one is `.`.
    pub fn import(&mut self, module: &'a str, span: Span) -> Origin {
        let is_full = self.admits(Feature::LIBRARY_IMPORT) && module != ".";
        if module == FUTURE {
            self.require(
                Feature { name: "`__future__`", hint: "remove the import", ..Feature::SPECIAL_NAME },
                span,
            );
        } else {
            module.split('.').for_each(|name| _ = self.identifier(name, span));
        }
        match module {
            _ if is_full => match self.available(module) {
                Some(id) => Origin::Module(id),
                None if self.available(package(module)).is_some() => self.missing(module, None),
                None => self.missing(package(module), None),
            },
            "math"
                if self.admits(Feature::MATH_IMPORT)
                    && let Some(math) = library::module(module) =>
            {
                Origin::Module(math)
            }
            _ if let Some(id) = self.added_module(module) => Origin::Module(id),
            "typing" if self.admits(Feature::TYPING_IMPORT) => Origin::Typing,
            _ if self.profile() == Profile::Script && TOLERATED.contains(&package(module)) => {
                self.missing(package(module), None)
            }
            _ => {
                self.refuse_import(module, span);
                Origin::Refused
            }
        }
    }

    /// Judges one name after `from … import`. It gives nothing for a member that the module has.
    pub fn imported_member(&mut self, origin: Origin, name: &'a str, span: Span) -> Option<Origin> {
        self.identifier(name, span);
        let module = match origin {
            _ if !HAS_PROGRAMS => return Some(origin),
            Origin::Module(id) => {
                let (module, is_full) = (library::module_name(id), self.profile() >= Profile::Full);
                match library::presence(id, name) {
                    _ if is_full && let Some(inner) = self.available(&format!("{module}.{name}")) => {
                        return Some(Origin::Module(inner));
                    }
                    Presence::Present => return None,
                    _ if self.library.is_some() => return None,
                    _ if is_full && is_withheld(id, name) => return Some(self.missing(module, Some(name))),
                    Presence::Absent | Presence::Unknown => module,
                }
            }
            Origin::Typing if !TYPING_NAMES.contains(&name) => "typing",
            Origin::Typing | Origin::Missing(_) | Origin::Refused => return Some(origin),
        };
        self.refuse(span, || Finding {
            hint: for_member(module, name),
            ..Finding::new(Feature::IMPORT.code, format!("`{module}` has no member `{name}`"))
        });
        Some(Origin::Refused)
    }

    /// Says whether the `import *` is within bounds.
    pub fn star_import(&mut self, origin: Origin, span: Span) -> bool {
        if self.star_imports.len() == MAX_STAR_IMPORTS {
            self.fail(Refusal::nesting(MAX_STAR_IMPORTS, "uses of `import *`", span));
            return false;
        }
        self.star_imports.push((origin, span));
        true
    }

    fn missing(&mut self, module: &'a str, member: Option<&'a str>) -> Origin {
        self.missing.push(Missing { module, member });
        Origin::Missing(self.missing.len() as u32 - 1)
    }

    /// The verdict on an import of something missing.
    pub(super) fn missing_import(
        &mut self,
        number: u32,
        is_used: bool,
        span: Span,
        warnings: &mut Vec<Finding>,
    ) {
        let Missing { module, member } = self.missing[number as usize];
        match member {
            None if is_used => self.refuse_module(module, span),
            Some(member) if is_used => self.refuse_member(module, member, Feature::IMPORT.code, span),
            _ if warnings.len() < MAX_DIAGNOSTICS
                && warnings.last().is_none_or(|last| last.span != Some(span)) =>
            {
                let name = member.map_or(module.to_owned(), |member| format!("{module}.{member}"));
                let finding = Finding::new(
                    "unused-import",
                    format!("`{name}` is not available, but nothing uses this import"),
                );
                warnings.push(finding.hint("remove the import").at(span));
            }
            _ => {}
        }
    }

    pub(super) fn refuse_module(&mut self, module: &str, span: Span) {
        let (profile, modules) = (self.profile(), self.options.modules.as_deref());
        self.refuse(span, || {
            let finding = Finding::new("unsupported-module", format!("`{module}` is not available"));
            Finding { module: Some(module.to_owned()), ..finding.hint(for_module(module, profile, modules)) }
        });
    }

    pub(super) fn refuse_member(&mut self, module: &str, member: &str, code: &'static str, span: Span) {
        self.refuse(span, || {
            Finding::new(code, format!("`{module}.{member}` is not available"))
                .hint("compute the answer without it")
        });
    }

    fn refuse_import(&mut self, module: &str, span: Span) {
        let (profile, modules) = (self.profile(), self.options.modules.as_deref());
        let hint = || match (profile, module) {
            (Profile::Strict, "math") => Feature::MATH_IMPORT.hint.to_owned(),
            (Profile::Strict, _) | (_, "typing" | FUTURE) => Feature::TYPING_IMPORT.hint.to_owned(),
            _ => for_module(module, profile, modules),
        };
        let wider = match module {
            "math" => " (calc does)",
            _ if module == FUTURE || public_module(module).is_some() => " (full does)",
            _ => "",
        };
        self.refuse(span, || {
            let message = format!("`{module}`: the {profile} profile does not allow this import{wider}");
            Finding::new(Feature::IMPORT.code, message).hint(hint())
        });
    }
}

/// Whether CPython's module may have this name, although noexec's does not give it out.
pub(super) fn is_withheld(module: ModuleId, name: &str) -> bool {
    match library::presence(module, name) {
        Presence::Present => false,
        Presence::Absent => true,
        Presence::Unknown => name.starts_with('_'),
    }
}

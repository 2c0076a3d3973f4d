//! The verdicts that need every name resolved: unbound globals, members of modules, and imports that go unused.

use std::collections::BTreeMap;

use super::imports::is_withheld;
use super::{Gate, public_module};
use crate::error::{Finding, MAX_DIAGNOSTICS};
use crate::front::hints::{for_function, for_member, for_method};
use crate::front::names::{MODULE, Origin, Resolved, Role, TYPING_NAMES, Use, is_plausible_input};
use crate::lang::tree::NameId;
use crate::lang::{Predefined, is_dunder};
use crate::library::{self, Presence};
use crate::profile::Profile;
use crate::span::Span;

/// Builtins that `import *` from one of the tolerated packages leaves alone.
const UNSHADOWED: [&str; 12] =
    ["dict", "enumerate", "float", "int", "len", "list", "print", "range", "set", "sorted", "str", "zip"];

/// An attribute that may be a member of a module: below `full`, any that is not a method.
pub(in crate::front) struct Member<'a> {
    pub name: &'a str,
    pub span: Span,
    /// The name that the dotted path starts with, if it starts with one.
    pub root: Option<NameId>,
    /// The path is just `root.name`.
    pub is_direct: bool,
    /// It may be a dict's key, under the `fields` option.
    pub is_field: bool,
}

impl Gate<'_> {
    pub fn globals(
        &mut self,
        resolved: &Resolved,
        uses: &[Use],
        members: &[Member],
        warnings: &mut Vec<Finding>,
    ) {
        // `strict` has refused every name, call, attribute and import already.
        if self.profile() == Profile::Strict {
            return;
        }
        self.room = self.violations.len() + MAX_DIAGNOSTICS;
        let starred = self.absent_from_stars();
        for (id, occurrence) in (0..).zip(uses) {
            match occurrence.role {
                Role::Import(Origin::Missing(number)) => {
                    self.missing_import(number, resolved.uses_import(id), occurrence.span, warnings);
                }
                role if role.reads() => self.read(resolved, id, occurrence, &starred),
                _ => {}
            }
        }
        self.room += MAX_DIAGNOSTICS;
        let judge = if self.profile() >= Profile::Full { Self::module_member } else { Self::member };
        members.iter().for_each(|member| judge(self, resolved, member));
        for (origin, span) in std::mem::take(&mut self.star_imports) {
            if let Origin::Missing(number) = origin {
                let is_used = self.is_cell() || resolved.may_use_star_import(uses, span);
                self.missing_import(number, is_used, span, warnings);
            }
        }
    }

    /// The names that CPython's `import *` would have bound and noexec's did not, each with its module.
    fn absent_from_stars(&self) -> BTreeMap<&'static str, &'static str> {
        let mut absent = BTreeMap::new();
        for &(origin, _) in &self.star_imports {
            if let Origin::Module(module) = origin {
                absent.extend(library::absent(module).map(|name| (name, library::module_name(module))));
            }
        }
        absent
    }

    fn read(&mut self, resolved: &Resolved, id: NameId, occurrence: &Use, starred: &BTreeMap<&str, &str>) {
        let (variable, history) = resolved.meaning(id);
        let (name, span, is_call) = (&*variable.name, occurrence.span, occurrence.role == Role::Call);
        let code = if is_call { "call" } else { "name" };
        let is_unbound = variable.scope == MODULE && history.first_binding.is_none() && !history.is_given;
        if history.origin == Some(Origin::Refused) && self.refuse_lacking(name, code, span) {
            return;
        }
        let has_star =
            |wanted: fn(&Origin) -> bool| self.star_imports.iter().any(|(origin, _)| wanted(origin));
        if history.origin == Some(Origin::Typing)
            || (is_unbound && has_star(|origin| *origin == Origin::Typing) && TYPING_NAMES.contains(&name))
        {
            let message = || {
                format!(
                    "`{name}` comes from `typing`, so the script profile allows it only in an annotation (full allows it anywhere)"
                )
            };
            return self.refuse(span, || Finding::new(code, message()).hint("remove the type"));
        }
        match variable.predefined {
            // A later cell may define it before the function is called.
            None if self.is_cell() && occurrence.is_nested() && !starred.contains_key(name) => {}
            None if self.is_undeclared(variable, history) && !is_call => {
                self.refuse_undeclared(resolved, name, code, span)
            }
            _ if !is_unbound || is_dunder(name) => {}
            _ if let Some(module) = starred.get(name) => self.refuse_member(module, name, code, span),
            Some(Predefined::Withheld) if is_call || !is_plausible_input(name) => {
                self.refuse_withheld(name, code, span)
            }
            Some(Predefined::Withheld) if self.options.names.is_some() => {
                self.refuse_undeclared(resolved, name, code, span)
            }
            Some(Predefined::Module(_))
                if self.profile() >= Profile::Full && self.available(name).is_none() =>
            {
                self.refuse_module(name, span)
            }
            // Calling what nothing defines is then CPython's `NameError`.
            None if self.profile() >= Profile::Full && self.options.names.is_none() => {}
            // Such an `import *` is refused, and may be where the name comes from.
            None if is_call && !has_star(|origin| matches!(origin, Origin::Missing(_) | Origin::Refused)) => {
                let bound = resolved
                    .bound_names()
                    .chain(self.options.functions.all().iter().map(|function| &*function.name));
                let options = self.options;
                self.refuse(span, || Finding {
                    hint: for_function(name, bound, options),
                    ..Finding::new(code, format!("`{name}` is not a known function"))
                });
            }
            _ => {}
        }
    }

    pub(super) fn refuse_withheld(&mut self, name: &str, code: &'static str, span: Span) {
        let profile = self.profile();
        self.refuse(span, || {
            let message = match library::builtin(name).map(|(_, builtin)| builtin.profile) {
                Some(lowest) => {
                    format!("`{name}`: the {profile} profile does not allow this builtin ({lowest} does)")
                }
                None => format!("`{name}`: no profile allows this builtin"),
            };
            Finding::new(code, message).hint(match name {
                _ if code == "name" && profile < Profile::Full => {
                    "compute the answer without it; for an input of this name, declare it in `names`"
                }
                "print" => "assign the answer to `result` instead",
                "open" if profile >= Profile::Full => {
                    "there are no files; read `sys.stdin`, or write the values in the code"
                }
                "input" | "open" => "nothing can be read; write the values in the code",
                "eval" | "exec" | "compile" => "write the code itself, not a string that holds it",
                "exit" | "quit" => "let the program run to its end",
                _ => "compute the answer without it",
            })
        });
    }

    /// A member that CPython has and noexec lacks is refused here if the module is plain to see, and else when it is read.
    fn module_member(&mut self, resolved: &Resolved, member: &Member) {
        if let Some((_, history)) = member.root.map(|id| resolved.meaning(id))
            && let (Some(Origin::Module(module)), false) = (history.origin, history.is_rebound)
            && self.library.is_none()
            && is_withheld(module, member.name)
        {
            self.refuse_member(library::module_name(module), member.name, "attribute", member.span);
        }
    }

    fn member(&mut self, resolved: &Resolved, member: &Member) {
        let root = member.root.map(|id| resolved.meaning(id));
        let origin = root.and_then(|(_, history)| history.origin);
        if matches!(origin, Some(Origin::Typing | Origin::Missing(_) | Origin::Refused)) {
            // Reading the root is refused, and one finding says it all.
            return;
        }
        let module = match (origin, root) {
            _ if !member.is_direct => None,
            (Some(Origin::Module(module)), _) => Some(module),
            (_, Some((variable, _))) if &*variable.name == "math" => library::module("math"),
            (_, Some((variable, _))) => self.added_module(&variable.name),
            (_, None) => None,
        };
        let (name, options) = (member.name, self.options);
        let is_member = module.is_some_and(|module| library::presence(module, name) == Presence::Present);
        let is_module = origin.is_some() || root.is_some_and(|(variable, _)| variable.predefined.is_some());
        if is_member || self.admits_attribute(name) || (member.is_field && !(module.is_some() && is_module)) {
            return;
        }
        if let Some(module) = module.map(library::module_name) {
            self.refuse(member.span, || Finding {
                hint: for_member(module, name),
                ..Finding::new("attribute", format!("`{module}` has no member `{name}`"))
            });
        } else {
            let unbound = root.filter(|(variable, history)| {
                let is_added = matches!(
                    variable.predefined,
                    Some(Predefined::Export(_) | Predefined::Module(_) | Predefined::Member(_))
                ) && self.options.added_modules().next().is_some();
                history.first_binding.is_none() && !history.is_given && !is_added
            });
            let (root, has_class) = (unbound.map(|(variable, _)| &*variable.name), self.has_class);
            self.refuse(member.span, || {
                let hint = for_method(name, root, has_class, options);
                let is_in_full = root.is_none_or(|root| public_module(root).is_none());
                let wider =
                    if is_in_full { " (full allows any attribute)" } else { " (full has the module)" };
                Finding::new("attribute", format!("`{name}` is not a known method{wider}")).hint(hint)
            });
        }
    }
}

impl Resolved {
    /// Whether the program or the host may read what the import at `id` binds.
    fn uses_import(&self, id: NameId) -> bool {
        // `from sympy import solve` is often followed by `def solve()`.
        let (_, history) = self.meaning(id);
        history.is_read || self.is_attribute(id) || (self.is_answer(id) && history.last_binding == Some(id))
    }

    /// Whether some global that the program reads could have come from the `import *` at `span`.
    fn may_use_star_import(&self, uses: &[Use], span: Span) -> bool {
        let mut variables = self.tree.variables.iter().zip(&self.histories);
        variables.any(|(variable, history)| {
            let is_bound_after =
                history.first_binding.is_some_and(|id| uses[id as usize].span.start > span.start);
            let is_own = (is_bound_after && !history.is_read_early) || UNSHADOWED.contains(&&*variable.name);
            variable.scope == MODULE && history.is_read && !is_own
        })
    }
}

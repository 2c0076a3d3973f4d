//! The verdicts that need every name resolved: unbound globals, members of `math`, and imports that go unused.

use super::Gate;
use crate::error::{Finding, MAX_DIAGNOSTICS};
use crate::front::hints::{for_function, for_math_member, for_method, for_module};
use crate::front::names::{
    History, MODULE, Origin, Resolved, Role, TYPING_NAMES, Use, is_plausible_input, math_member, predefined,
};
use crate::lang::tree::{Answer, NameId, Variable};
use crate::lang::{Predefined, is_dunder};
use crate::profile::Profile;
use crate::span::Span;

/// Builtins that `import *` from one of the tolerated packages leaves alone.
const UNSHADOWED: [&str; 12] =
    ["dict", "enumerate", "float", "int", "len", "list", "print", "range", "set", "sorted", "str", "zip"];

/// An attribute that is not in the table of methods.
pub(in crate::front) struct Member<'a> {
    pub name: &'a str,
    pub span: Span,
    /// The name that the dotted path starts with, if it starts with one.
    pub root: Option<NameId>,
    /// The path is just `root.name`.
    pub is_direct: bool,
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
        if self.profile == Profile::Strict {
            return;
        }
        self.room = self.violations.len() + MAX_DIAGNOSTICS;
        for (id, occurrence) in (0..).zip(uses) {
            match occurrence.role {
                Role::Import(Origin::Package(package)) => {
                    self.package(package.name(), resolved.uses_import(id), occurrence.span, warnings);
                }
                role if role.reads() => self.read(resolved, id, occurrence),
                _ => {}
            }
        }
        self.room += MAX_DIAGNOSTICS;
        members.iter().for_each(|member| self.member(resolved, member));
        for (origin, span) in std::mem::take(&mut self.star_imports) {
            if let Origin::Package(package) = origin {
                self.package(package.name(), resolved.may_use_star_import(uses, span), span, warnings);
            }
        }
    }

    fn read(&mut self, resolved: &Resolved, id: NameId, occurrence: &Use) {
        let (variable, history) = resolved.meaning(id);
        let (name, span, is_call) = (&*variable.name, occurrence.span, occurrence.role == Role::Call);
        let code = if is_call { "call" } else { "name" };
        let is_unbound = variable.scope == MODULE && history.first_binding.is_none();
        let has_star =
            |wanted: fn(&Origin) -> bool| self.star_imports.iter().any(|(origin, _)| wanted(origin));
        if history.origin == Some(Origin::Typing)
            || (is_unbound && has_star(|origin| *origin == Origin::Typing) && TYPING_NAMES.contains(&name))
        {
            let message = || format!("`{name}` comes from `typing`, so it can only be used in an annotation");
            return self.refuse(span, || Finding::new(code, message()).hint("remove the type"));
        }
        match variable.predefined {
            _ if !is_unbound || is_dunder(name) => {}
            Some(Predefined::Withheld) if is_call || !is_plausible_input(name) => {
                self.refuse_withheld(name, code, span)
            }
            // Such an `import *` is refused, and may be where the name comes from.
            None if is_call && !has_star(|origin| matches!(origin, Origin::Package(_) | Origin::Refused)) => {
                let known = resolved.tree.variables.iter().zip(&resolved.histories);
                let bound = known
                    .filter(|(_, history)| history.first_binding.is_some())
                    .map(|(variable, _)| &*variable.name);
                let profile = self.profile;
                self.refuse(span, || Finding {
                    hint: for_function(name, bound, profile),
                    ..Finding::new(code, format!("`{name}` is not a known function"))
                });
            }
            _ => {}
        }
    }

    pub(super) fn refuse_withheld(&mut self, name: &str, code: &'static str, span: Span) {
        let profile = self.profile;
        self.refuse(span, || {
            let message = match predefined(name, Profile::Script) {
                Some(Predefined::Withheld) => format!("`{name}`: no profile allows this builtin"),
                _ => format!("`{name}`: the {profile} profile does not allow this builtin (script does)"),
            };
            Finding::new(code, message).hint(match name {
                "print" => "assign the answer to `result` instead",
                "input" | "open" => "nothing can be read; write the values in the code",
                "eval" | "exec" | "compile" => "write the code itself, not a string that holds it",
                "exit" | "quit" => "let the program run to its end",
                _ => "compute the answer without it",
            })
        });
    }

    fn member(&mut self, resolved: &Resolved, member: &Member) {
        let root = member.root.map(|id| resolved.meaning(id));
        let origin = root.and_then(|(_, history)| history.origin);
        if matches!(origin, Some(Origin::Typing | Origin::Package(_) | Origin::Refused)) {
            // Reading the root is refused, and one finding says it all.
            return;
        }
        let is_math = member.is_direct
            && (origin.is_some() || root.is_some_and(|(variable, _)| &*variable.name == "math"));
        let (name, profile) = (member.name, self.profile);
        if !is_math {
            let unbound = root.filter(|(_, history)| history.first_binding.is_none());
            let (root, has_class) = (unbound.map(|(variable, _)| &*variable.name), self.has_class);
            self.refuse(member.span, || {
                let hint = for_method(name, root, has_class, profile);
                Finding::new("attribute", format!("`{name}` is not a known method")).hint(hint)
            });
        } else if math_member(name).is_none() {
            self.refuse(member.span, || Finding {
                hint: for_math_member(name),
                ..Finding::new("attribute", format!("`math` has no member `{name}`"))
            });
        }
    }

    fn package(&mut self, package: &str, is_used: bool, span: Span, warnings: &mut Vec<Finding>) {
        if is_used {
            self.refuse(span, || {
                let finding = Finding::new("unsupported-module", format!("`{package}` is not available"));
                finding.hint(for_module(package))
            });
        } else if warnings.len() < MAX_DIAGNOSTICS
            && warnings.last().is_none_or(|last| last.span != Some(span))
        {
            let finding = Finding::new(
                "unused-import",
                format!("`{package}` is not available, but nothing uses this import"),
            );
            warnings.push(finding.hint("remove the import").at(span));
        }
    }
}

impl Resolved {
    fn meaning(&self, id: NameId) -> (&Variable, &History) {
        let variable = self.tree.uses[id as usize] as usize;
        (&self.tree.variables[variable], &self.histories[variable])
    }

    /// Whether the program or the host may read what the import at `id` binds.
    fn uses_import(&self, id: NameId) -> bool {
        let is_answer = match self.tree.answer {
            Answer::Last => false,
            Answer::ResultOrLast(answer) | Answer::Variable(answer) | Answer::Call(answer) => {
                answer == self.tree.uses[id as usize]
            }
        };
        // `from sympy import solve` is often followed by `def solve()`.
        let (_, history) = self.meaning(id);
        history.is_read || (is_answer && history.last_binding == Some(id))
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

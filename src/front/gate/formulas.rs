//! What the options of a formula change: declared `names`, `fields`, and `modules` added to `calc` or `script`.

use super::Gate;
use crate::error::Finding;
use crate::front::hints::for_undeclared;
use crate::front::names::{History, MODULE, Resolved};
use crate::lang::tree::Variable;
use crate::lang::{ModuleId, Predefined};
use crate::library::{self, Addable, Presence};
use crate::profile::Profile;
use crate::span::Span;

impl Gate<'_> {
    fn added(&self) -> impl Iterator<Item = (ModuleId, &'static Addable)> {
        self.options.added_modules().filter_map(library::addable)
    }

    pub fn added_module(&self, name: &str) -> Option<ModuleId> {
        self.added().find(|(_, module)| module.name == name).map(|(id, _)| id)
    }

    /// What an added module makes of a name that is no builtin. A bare `datetime` is the class.
    fn added_name(&self, name: &str) -> Option<Predefined> {
        let mut bare = self.added().filter(|(_, module)| module.has_bare_names).map(|(id, _)| id);
        match bare.find(|&id| library::presence(id, name) == Presence::Present) {
            Some(id) => Some(match library::member(id, name) {
                Some((member, _)) if !library::has_source(id) => Predefined::Member(member),
                _ => Predefined::Export(id),
            }),
            None => self.added_module(name).map(Predefined::Module),
        }
    }

    /// Whether a program may read an attribute of this name from any value.
    pub fn admits_attribute(&self, name: &str) -> bool {
        match library::attribute(name) {
            _ if self.profile() >= Profile::Full => true,
            Some(method) => method.profile <= self.profile(),
            None => self.added().any(|(_, module)| module.has_attribute(name)),
        }
    }

    /// Gives the globals the meanings that the host has chosen.
    pub fn declare(&self, resolved: &mut Resolved) {
        let options = self.options;
        if options.names.is_none() && options.constants.is_none() && options.modules.is_none() {
            return;
        }
        let variables = resolved.tree.variables.iter_mut().zip(&mut resolved.histories);
        for (variable, history) in variables.filter(|(variable, _)| variable.scope == MODULE) {
            let is_constant = options.is_constant(&variable.name);
            if is_constant || options.names.as_ref().is_some_and(|names| names.contains(&*variable.name)) {
                (variable.predefined, history.is_given) = (None, true);
                variable.input = !is_constant && history.is_needed();
            } else if variable.predefined.is_none()
                && let Some(meaning) = self.added_name(&variable.name)
            {
                (variable.predefined, variable.shared, variable.input) = (Some(meaning), true, false);
            }
            // A record's undeclared key must not take the place of a builtin.
            variable.is_set_first |= options.names.is_some() && variable.predefined.is_some();
        }
    }

    /// Whether the host has declared the inputs, and this global can have no value where it is read.
    pub(super) fn is_undeclared(&self, variable: &Variable, history: &History) -> bool {
        // With no loop, nothing binds a name before the text does.
        let is_too_early = self.profile() == Profile::Calc && history.is_read_early;
        self.options.names.is_some()
            && variable.input
            && !history.is_given
            && (history.first_binding.is_none() || is_too_early)
    }

    pub(super) fn refuse_undeclared(
        &mut self,
        resolved: &Resolved,
        name: &str,
        code: &'static str,
        span: Span,
    ) {
        let options = self.options;
        self.refuse(span, || {
            Finding::new(code, format!("`{name}` is not one of the inputs")).hint(for_undeclared(
                name,
                resolved.bound_names(),
                options,
            ))
        });
    }
}

//! What the host's functions, and the earlier cells of a session, add to the names that a source may use.

use super::Gate;
use super::imports::Missing;
use crate::front::names::{MODULE, Origin, Resolved, Role, TYPING_NAMES, Use};
use crate::lang::ModuleId;
use crate::lang::tree::Answer;
use crate::library;
use crate::profile::HAS_PROGRAMS;
use crate::span::Span;

/// What a session has under a global's name.
pub(crate) enum Earlier<'a> {
    /// Some cell reads it, and it has no value.
    Wanted,
    Bound,
    Module(ModuleId),
    Lacking(&'a Lack),
}

/// An import that bound nothing. A later cell that uses the name is refused, as the importing one would have been.
#[derive(Clone)]
pub(crate) enum Lack {
    Module(Box<str>),
    Member(Box<str>, Box<str>),
    /// From `typing`, in `script`.
    Typing,
}

/// A session, as its next cell sees it.
pub(crate) trait Notebook {
    fn earlier(&self, name: &str) -> Option<Earlier<'_>>;
}

/// The globals that a cell may bind or delete, each with the import that leaves it without a value, if one does.
pub(crate) type Legacy = Vec<(Box<str>, Option<Lack>)>;

impl Gate<'_> {
    pub fn is_cell(&self) -> bool {
        HAS_PROGRAMS && self.notebook.is_some()
    }

    pub fn is_from_earlier_cell(&self, name: &str) -> bool {
        self.notebook.is_some_and(|notebook| notebook.earlier(name).is_some())
    }

    /// Adds what is known from outside to each global's history.
    pub fn recall(&self, resolved: &mut Resolved) {
        if !self.is_cell() && self.options.functions.all().is_empty() {
            return;
        }
        if self.ignores_result && matches!(resolved.tree.answer, Answer::ResultOrLast(_)) {
            resolved.tree.answer = Answer::Last;
        }
        let variables = resolved.tree.variables.iter_mut().zip(&mut resolved.histories);
        for (variable, history) in variables.filter(|(variable, _)| variable.scope == MODULE) {
            if self.options.functions.get(&variable.name).is_some() {
                (variable.shared, variable.input, history.is_given) = (true, false, true);
            }
            variable.shared |= self.is_cell();
            let inherits = history.first_binding.is_none();
            match self.notebook.and_then(|notebook| notebook.earlier(&variable.name)) {
                None => {}
                Some(Earlier::Wanted) => history.is_read = true,
                Some(Earlier::Module(module)) if inherits => {
                    (history.origin, history.is_given) = (Some(Origin::Module(module)), true);
                }
                Some(Earlier::Bound | Earlier::Module(_)) => history.is_given = true,
                Some(Earlier::Lacking(lack)) if inherits || history.is_read_early => {
                    let is_typing = matches!(lack, Lack::Typing);
                    history.origin = Some(if is_typing { Origin::Typing } else { Origin::Refused });
                }
                Some(Earlier::Lacking(_)) => {}
            }
        }
    }

    /// Refuses a name that an earlier cell's import could not bind, and says whether it did.
    pub(super) fn refuse_lacking(&mut self, name: &str, code: &'static str, span: Span) -> bool {
        match self.notebook.and_then(|notebook| notebook.earlier(name)) {
            Some(Earlier::Lacking(Lack::Module(module))) => self.refuse_module(module, span),
            Some(Earlier::Lacking(Lack::Member(module, member))) => {
                self.refuse_member(module, member, code, span)
            }
            _ => return false,
        }
        true
    }

    pub fn legacy(&self, resolved: &Resolved, uses: &[Use]) -> Legacy {
        let mut legacy = Legacy::new();
        if !self.is_cell() {
            return legacy;
        }
        for &(origin, _) in &self.star_imports {
            match origin {
                Origin::Module(id) => legacy.extend(library::absent(id).map(|name| {
                    (name.into(), Some(Lack::Member(library::module_name(id).into(), name.into())))
                })),
                Origin::Typing => {
                    legacy.extend(TYPING_NAMES.iter().map(|&name| (name.into(), Some(Lack::Typing))))
                }
                Origin::Missing(_) | Origin::Refused => {}
            }
        }
        for (variable, history) in resolved.tree.variables.iter().zip(&resolved.histories) {
            if variable.scope == MODULE && (variable.volatile || history.last_binding.is_some()) {
                let lack = match history.last_binding.map(|id| uses[id as usize].role) {
                    Some(Role::Import(Origin::Typing)) => Some(Lack::Typing),
                    Some(Role::Import(Origin::Missing(number))) => {
                        Some(match self.missing[number as usize] {
                            Missing { module, member: None } => Lack::Module(module.into()),
                            Missing { module, member: Some(member) } => {
                                Lack::Member(module.into(), member.into())
                            }
                        })
                    }
                    _ => None,
                };
                legacy.push((variable.name.clone(), lack));
            }
        }
        legacy
    }
}

//! What a program does with each of its variables, which the gate and the compiler both need to know.

use super::{MODULE, Names, Origin, Role, predefined};
use crate::lang::tree::{Answer, NameId, Tree, Variable};
use crate::lang::{Predefined, is_dunder};
use crate::profile::Profile;

/// What the program does with one variable.
#[derive(Clone, Copy, Default)]
pub(in crate::front) struct History {
    pub first_use: Option<NameId>,
    pub first_binding: Option<NameId>,
    pub last_binding: Option<NameId>,
    pub is_read: bool,
    /// The module's own code reads it before anything binds it.
    pub is_read_early: bool,
    /// An import that binds it.
    pub origin: Option<Origin>,
    /// Something other than that import binds it.
    pub is_rebound: bool,
    /// The host or an earlier cell gives it a value.
    pub is_given: bool,
}

impl History {
    /// Whether the program may read it before it has bound it.
    pub fn is_needed(&self) -> bool {
        self.is_read_early || (self.is_read && self.first_binding.is_none())
    }
}

/// A tree with its names filled in, and the history of each of its variables.
pub(in crate::front) struct Resolved {
    pub tree: Tree,
    pub histories: Vec<History>,
}

impl Resolved {
    pub fn meaning(&self, id: NameId) -> (&Variable, &History) {
        let variable = self.tree.uses[id as usize] as usize;
        (&self.tree.variables[variable], &self.histories[variable])
    }

    /// Whether the variable of this name may be read: by the program, as the answer, or as a class's attribute.
    pub fn is_needed(&self, id: NameId) -> bool {
        self.meaning(id).1.is_read || self.is_answer(id) || self.is_attribute(id)
    }

    pub fn bound_names(&self) -> impl Iterator<Item = &str> {
        let bound = self
            .tree
            .variables
            .iter()
            .zip(&self.histories)
            .filter(|(_, history)| history.first_binding.is_some());
        bound.map(|(variable, _)| &*variable.name)
    }

    pub fn is_attribute(&self, id: NameId) -> bool {
        self.tree.class_variables.contains_key(&self.tree.uses[id as usize])
    }

    pub fn is_answer(&self, id: NameId) -> bool {
        match self.tree.answer {
            Answer::Last => false,
            Answer::ResultOrLast(answer) | Answer::Variable(answer) | Answer::Call(answer) => {
                answer == self.tree.uses[id as usize]
            }
        }
    }
}

impl Names<'_> {
    pub(super) fn describe_variables(&self, tree: &mut Tree, profile: Profile) -> Vec<History> {
        let mut histories = vec![History::default(); tree.variables.len()];
        for (index, (occurrence, &id)) in (0..).zip(self.uses.iter().zip(&tree.uses)) {
            let (variable, history) = (&mut tree.variables[id as usize], &mut histories[id as usize]);
            let is_global = variable.scope == MODULE;
            let in_function = || self.statement_scope(occurrence.scope) != MODULE;
            history.first_use.get_or_insert(index);
            if occurrence.role.reads() {
                history.is_read = true;
                history.is_read_early |= is_global && history.first_binding.is_none() && !in_function();
            }
            if occurrence.role.binds() {
                history.first_binding.get_or_insert(index);
                history.last_binding = Some(index);
            }
            match occurrence.role {
                Role::Walrus | Role::Delete | Role::Catch => variable.volatile = true,
                Role::Import(origin) if matches!(history.origin, None | Some(Origin::Module(_))) => {
                    history.is_rebound |= history.origin.replace(origin).is_some_and(|other| other != origin);
                    continue;
                }
                _ => {}
            }
            history.is_rebound |= occurrence.role.binds();
        }
        for (&variable, &global) in &tree.class_variables {
            let is_read = histories[variable as usize].is_read;
            let global = &mut histories[global as usize];
            global.is_read |= is_read && global.first_binding.is_some();
        }
        // `strict` reads no name, and is spared the library's tables.
        for (variable, history) in tree.variables.iter_mut().zip(&histories) {
            if variable.scope == MODULE && profile > Profile::Strict {
                variable.predefined = predefined(&variable.name, profile);
                variable.shared |= variable.predefined.is_some();
                let is_open = matches!(variable.predefined, None | Some(Predefined::Withheld));
                variable.input = history.is_needed() && is_open && !is_dunder(&variable.name);
            }
        }
        histories
    }
}

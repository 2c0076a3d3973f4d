//! Decides which variable each occurrence of a name means.

use std::collections::{BTreeMap, BTreeSet};

use super::{MODULE, Names, Origin, Role, ScopeKind, Use, predefined};
use crate::front::Refusal;
use crate::front::entry::Entry;
use crate::lang::Predefined;
use crate::lang::tree::{Answer, NameId, Scope, ScopeId, Tree, Variable, VariableId};
use crate::profile::Profile;

/// Scopes that names may be passed through, in all. Depth times width would otherwise be quadratic.
const MAX_CAPTURES: usize = 200_000;

/// What the program does with one variable.
#[derive(Clone, Copy, Default)]
pub(in crate::front) struct History {
    pub first_binding: Option<NameId>,
    pub last_binding: Option<NameId>,
    pub is_read: bool,
    /// The module's own code reads it before anything binds it.
    pub is_read_early: bool,
    /// An import that binds it.
    pub origin: Option<Origin>,
}

/// A tree with its names filled in, and the history of each of its variables.
pub(in crate::front) struct Resolved {
    pub tree: Tree,
    pub histories: Vec<History>,
}

struct Resolver<'n, 'a> {
    names: &'n Names<'a>,
    /// What a symbol means in a scope: its own variables, and outer ones once they have been looked up.
    meanings: BTreeMap<(ScopeId, u32), VariableId>,
    /// The scope and symbol of every `global` and `nonlocal`.
    declared: BTreeMap<(ScopeId, u32), Role>,
    passed_through: usize,
    tree: Tree,
}

impl<'a> Names<'a> {
    pub fn resolve(&mut self, entry: Option<&'a Entry>, profile: Profile) -> Result<Resolved, Refusal> {
        let entry = entry.map(|entry| (self.symbol(&entry.name), entry.is_call));
        let scopes = (0..=self.nested.len()).map(|_| Scope::default()).collect();
        let tree = Tree { scopes, uses: Vec::with_capacity(self.uses.len()), ..Tree::default() };
        let mut resolver = Resolver {
            names: self,
            meanings: BTreeMap::new(),
            declared: BTreeMap::new(),
            passed_through: 0,
            tree,
        };
        resolver.read_declarations()?;
        resolver.create_locals();
        for occurrence in &self.uses {
            let variable = resolver.look_up(occurrence)?;
            resolver.tree.uses.push(variable);
        }
        let mut histories = resolver.describe_variables(profile);
        resolver.tree.answer = resolver.answer(entry, &histories);
        histories.resize(resolver.tree.variables.len(), History::default());
        Ok(Resolved { tree: resolver.tree, histories })
    }

    /// The scope in which an occurrence binds its name: `:=` reaches out of comprehensions.
    fn home(&self, occurrence: &Use) -> ScopeId {
        if occurrence.role == Role::Walrus {
            self.statement_scope(occurrence.scope)
        } else {
            occurrence.scope
        }
    }

    fn error(&self, occurrence: &Use, before: &str, after: &str) -> Refusal {
        Refusal::syntax(
            format!("{before} '{}'{after}", self.spellings[occurrence.symbol as usize]),
            occurrence.span,
        )
    }
}

impl Resolver<'_, '_> {
    fn read_declarations(&mut self) -> Result<(), Refusal> {
        let names = self.names;
        let is_declaration = |occurrence: &Use| matches!(occurrence.role, Role::Global | Role::Nonlocal);
        if !names.uses.iter().any(is_declaration) {
            return Ok(());
        }
        let mut seen = BTreeSet::new();
        for occurrence in &names.uses {
            let key @ (scope, symbol) = (names.home(occurrence), occurrence.symbol);
            if !is_declaration(occurrence) {
                if occurrence.role == Role::Annotate && scope != MODULE && self.declared.contains_key(&key) {
                    return Err(names.error(occurrence, "annotated name", " can't be global or nonlocal"));
                }
                // CPython lets a declaration follow an import.
                if !matches!(occurrence.role, Role::Import(_) | Role::ImportMember) {
                    seen.insert(key);
                }
            } else if seen.contains(&key) {
                return Err(names.error(
                    occurrence,
                    "name",
                    " is used prior to its global or nonlocal declaration",
                ));
            } else if *self.declared.entry(key).or_insert(occurrence.role) != occurrence.role {
                return Err(names.error(occurrence, "name", " is nonlocal and global"));
            } else if occurrence.role == Role::Global {
                let global = self.own(MODULE, symbol);
                self.tree.variables[global as usize].shared |= scope != MODULE;
                self.meanings.insert(key, global);
            }
        }
        Ok(())
    }

    fn create_locals(&mut self) {
        for occurrence in self.names.uses.iter().filter(|occurrence| occurrence.role.makes_local()) {
            let scope = self.names.home(occurrence);
            if !self.declared.contains_key(&(scope, occurrence.symbol)) {
                self.own(scope, occurrence.symbol);
            }
        }
    }

    /// The variable of this name in `scope`, which is created if need be.
    fn own(&mut self, scope: ScopeId, symbol: u32) -> VariableId {
        *self.meanings.entry((scope, symbol)).or_insert_with(|| {
            let id = self.tree.variables.len() as VariableId;
            let name = self.names.spellings[symbol as usize].into();
            self.tree.variables.push(Variable {
                name,
                scope,
                captured: false,
                shared: false,
                volatile: false,
                predefined: None,
                input: false,
            });
            self.tree.scopes[scope as usize].variables.push(id);
            id
        })
    }

    fn look_up(&mut self, occurrence: &Use) -> Result<VariableId, Refusal> {
        let names = self.names;
        let mut found_in = occurrence.scope;
        let id = loop {
            let Some(nested) = names.nested(found_in) else { break self.own(MODULE, occurrence.symbol) };
            match self.meanings.get(&(found_in, occurrence.symbol)) {
                Some(&id) => break id,
                None => found_in = nested.parent,
            }
        };
        self.pass_inwards(id, found_in, occurrence)?;
        let owner = self.tree.variables[id as usize].scope;
        match occurrence.role {
            Role::Nonlocal if owner == MODULE => {
                Err(names.error(occurrence, "no binding for nonlocal", " found"))
            }
            Role::Walrus if names.statement_scope(owner) != owner => Err(names.error(
                occurrence,
                "assignment expression cannot rebind comprehension iteration variable",
                "",
            )),
            _ => Ok(id),
        }
    }

    /// Makes a variable known in each scope from that of the occurrence out to `found_in`.
    fn pass_inwards(&mut self, id: VariableId, found_in: ScopeId, occurrence: &Use) -> Result<(), Refusal> {
        let variable = &mut self.tree.variables[id as usize];
        let mut scope = occurrence.scope;
        while let Some(nested) = self.names.nested(scope).filter(|_| scope != found_in) {
            self.meanings.insert((scope, occurrence.symbol), id);
            if nested.kind != ScopeKind::Inline && variable.scope == MODULE {
                variable.shared = true;
            } else if nested.kind != ScopeKind::Inline {
                variable.captured = true;
                self.tree.scopes[scope as usize].captures.push(id);
            }
            self.passed_through += usize::from(scope != occurrence.scope);
            scope = nested.parent;
        }
        if self.passed_through > MAX_CAPTURES {
            return Err(Refusal::nesting(MAX_CAPTURES, "names passed through scopes", occurrence.span));
        }
        Ok(())
    }

    fn describe_variables(&mut self, profile: Profile) -> Vec<History> {
        let mut histories = vec![History::default(); self.tree.variables.len()];
        for (index, (occurrence, &id)) in (0..).zip(self.names.uses.iter().zip(&self.tree.uses)) {
            let (variable, history) = (&mut self.tree.variables[id as usize], &mut histories[id as usize]);
            let is_global = variable.scope == MODULE;
            let in_function = || self.names.statement_scope(occurrence.scope) != MODULE;
            if occurrence.role.reads() {
                history.is_read = true;
                history.is_read_early |= is_global && history.first_binding.is_none() && !in_function();
            }
            if occurrence.role.binds() {
                history.first_binding.get_or_insert(index);
                history.last_binding = Some(index);
                variable.volatile |= is_global && in_function();
            }
            match occurrence.role {
                Role::Walrus | Role::Delete | Role::Catch => variable.volatile = true,
                Role::Import(origin) if matches!(history.origin, None | Some(Origin::MathModule)) => {
                    history.origin = Some(origin)
                }
                _ => {}
            }
        }
        for (variable, history) in self.tree.variables.iter_mut().zip(&histories) {
            if variable.scope == MODULE {
                // `strict` reads no name, and is spared the library's tables.
                if profile > Profile::Strict {
                    variable.predefined = predefined(&variable.name, profile);
                }
                variable.shared |= variable.predefined.is_some();
                let is_needed = history.is_read_early || (history.is_read && history.first_binding.is_none());
                variable.input =
                    is_needed && matches!(variable.predefined, None | Some(Predefined::Withheld));
            }
        }
        histories
    }

    fn answer(&mut self, entry: Option<(u32, bool)>, histories: &[History]) -> Answer {
        match entry {
            Some((symbol, true)) => Answer::Call(self.own(MODULE, symbol)),
            Some((symbol, false)) => Answer::Variable(self.own(MODULE, symbol)),
            None => {
                let result =
                    self.names.symbols.get("result").and_then(|&symbol| self.meanings.get(&(MODULE, symbol)));
                let assigned = result.filter(|&&id| histories[id as usize].first_binding.is_some());
                assigned.map_or(Answer::Last, |&id| Answer::ResultOrLast(id))
            }
        }
    }
}

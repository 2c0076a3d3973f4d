//! Decides which variable each occurrence of a name means.

use std::collections::{BTreeMap, BTreeSet};

use super::{History, MODULE, Names, Resolved, Role, ScopeKind, Use};
use crate::front::Refusal;
use crate::front::entry::Entry;
use crate::lang::tree::{Answer, Scope, ScopeId, Tree, Variable, VariableId};
use crate::profile::{HAS_PROGRAMS, Profile};

/// Scopes that names may be passed through, in all. Depth times width would otherwise be quadratic.
const MAX_CAPTURES: usize = 200_000;

struct Resolver<'n, 'a> {
    names: &'n Names<'a>,
    /// What a symbol means in a scope: its own variables, and outer ones once they have been looked up.
    meanings: BTreeMap<(ScopeId, u32), VariableId>,
    /// What a symbol means in a class's body alone: its variables, and the globals that it declares.
    of_classes: BTreeMap<(ScopeId, u32), VariableId>,
    /// The scope and symbol of every `global` and `nonlocal`.
    declared: BTreeMap<(ScopeId, u32), Role>,
    passed_through: usize,
    tree: Tree,
}

impl<'a> Names<'a> {
    pub fn resolve(&mut self, entry: Option<&'a Entry>, profile: Profile) -> Result<Resolved, Refusal> {
        let entry = entry.map(|entry| (self.symbol(entry.name.as_str().into()), entry.is_call));
        let scopes = (0..=self.nested.len()).map(|_| Scope::default()).collect();
        let tree = Tree {
            scopes,
            uses: Vec::with_capacity(self.uses.len()),
            is_library: self.is_library,
            ..Tree::default()
        };
        let mut resolver = Resolver {
            names: self,
            meanings: BTreeMap::new(),
            of_classes: BTreeMap::new(),
            declared: BTreeMap::new(),
            passed_through: 0,
            tree,
        };
        if HAS_PROGRAMS {
            resolver.read_declarations()?;
            resolver.create_locals();
        }
        for occurrence in &self.uses {
            // `strict` admits no scope but the module.
            let variable = if HAS_PROGRAMS {
                resolver.look_up(occurrence)?
            } else {
                resolver.own(MODULE, occurrence.symbol)
            };
            resolver.tree.uses.push(variable);
        }
        let mut histories = self.describe_variables(&mut resolver.tree, profile);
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
                let is_class = names.kind(scope) == Some(ScopeKind::Class);
                if is_class { &mut self.of_classes } else { &mut self.meanings }.insert(key, global);
            }
        }
        Ok(())
    }

    fn create_locals(&mut self) {
        for occurrence in self.names.uses.iter().filter(|occurrence| occurrence.role.makes_local()) {
            let (scope, symbol) = (self.names.home(occurrence), occurrence.symbol);
            if self.declared.contains_key(&(scope, symbol)) {
                continue;
            }
            if self.names.kind(scope) != Some(ScopeKind::Class) {
                self.own(scope, symbol);
            } else if !self.of_classes.contains_key(&(scope, symbol)) {
                let (id, global) = (self.create(scope, symbol), self.own(MODULE, symbol));
                self.of_classes.insert((scope, symbol), id);
                self.tree.class_variables.insert(id, global);
                self.tree.variables[global as usize].shared = true;
            }
        }
    }

    /// The variable of this name in `scope`, which is created if need be.
    fn own(&mut self, scope: ScopeId, symbol: u32) -> VariableId {
        if let Some(&id) = self.meanings.get(&(scope, symbol)) {
            return id;
        }
        let id = self.create(scope, symbol);
        self.meanings.insert((scope, symbol), id);
        self.tree.scopes[scope as usize].variables.push(id);
        id
    }

    fn create(&mut self, scope: ScopeId, symbol: u32) -> VariableId {
        self.tree.variables.push(Variable {
            name: (*self.names.spellings[symbol as usize]).into(),
            scope,
            captured: false,
            shared: scope == MODULE && self.names.is_library,
            volatile: false,
            predefined: None,
            input: false,
            is_set_first: false,
        });
        (self.tree.variables.len() - 1) as VariableId
    }

    /// The cell through which a class's methods read `__class__`.
    fn class_cell(&mut self, class: ScopeId, symbol: u32) -> VariableId {
        if let Some(&id) = self.tree.scopes[class as usize].variables.first() {
            return id;
        }
        let id = self.create(class, symbol);
        self.tree.variables[id as usize].captured = true;
        self.tree.scopes[class as usize].variables.push(id);
        id
    }

    fn look_up(&mut self, occurrence: &Use) -> Result<VariableId, Refusal> {
        let (names, symbol) = (self.names, occurrence.symbol);
        let mut found_in = occurrence.scope;
        let mut sees_class = true;
        let id = loop {
            let Some(nested) = names.nested(found_in) else { break self.own(MODULE, symbol) };
            if nested.kind == ScopeKind::Class {
                if sees_class && let Some(&id) = self.of_classes.get(&(found_in, symbol)) {
                    return Ok(id);
                } else if !sees_class && names.spellings[symbol as usize] == "__class__" {
                    if names.frame_scope(occurrence.scope) != found_in {
                        break self.class_cell(found_in, symbol);
                    }
                    // A comprehension in the body is no method, and sees only a global of that name.
                    let global = self.own(MODULE, symbol);
                    self.tree.variables[global as usize].shared = true;
                    return Ok(global);
                }
            }
            match self.meanings.get(&(found_in, symbol)) {
                Some(&id) => break id,
                None => found_in = nested.parent,
            }
            sees_class &= nested.kind == ScopeKind::TypeParameters;
        };
        self.pass_inwards(id, found_in, occurrence)?;
        let owner = self.tree.variables[id as usize].scope;
        match occurrence.role {
            Role::Nonlocal if owner == MODULE => {
                Err(names.error(occurrence, "no binding for nonlocal", " found"))
            }
            Role::Nonlocal if names.kind(owner) == Some(ScopeKind::TypeParameters) => {
                Err(names.error(occurrence, "nonlocal binding not allowed for type parameter", ""))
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
            // What type parameters see depends on who is asking, so they remember nothing.
            if nested.kind != ScopeKind::TypeParameters {
                self.meanings.insert((scope, occurrence.symbol), id);
                self.passed_through += usize::from(scope != occurrence.scope);
            }
            if nested.kind.has_frame() && variable.scope == MODULE {
                variable.shared = true;
            } else if nested.kind.has_frame() {
                variable.captured = true;
                self.tree.scopes[scope as usize].captures.push(id);
            }
            scope = nested.parent;
        }
        if self.passed_through > MAX_CAPTURES {
            return Err(Refusal::nesting(MAX_CAPTURES, "names passed through scopes", occurrence.span));
        }
        Ok(())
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

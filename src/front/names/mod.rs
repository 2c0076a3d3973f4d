//! Every occurrence of a name, recorded during lowering and resolved afterwards by Python's scope rules.

mod predefined;
mod resolve;

use std::collections::BTreeMap;

#[cfg(test)]
pub(crate) use predefined::WITHHELD;
pub(super) use predefined::{
    TYPING_NAMES, is_plausible_input, is_type_name, math_member, math_names, predefined, predefined_names,
};
pub(super) use resolve::{History, Resolved};

use crate::lang::tree::{NameId, ScopeId};
use crate::span::Span;

pub(super) const MODULE: ScopeId = 0;

/// What an occurrence does with its name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Read,
    Call,
    Assign,
    /// `x += 1`.
    Update,
    Walrus,
    Delete,
    /// `except E as x`.
    Catch,
    Parameter,
    /// `x: int`, which makes `x` local and binds nothing.
    Annotate,
    Global,
    Nonlocal,
    Import(Origin),
    /// `from math import x`.
    ImportMember,
}

/// Where an imported name comes from, when it is not simply a member of `math`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    MathModule,
    Typing,
    /// A package that `script` lets a program import and never use.
    Package(Package),
    /// The gate has refused the import already.
    Refused,
}

/// An index into [`Package::NAMES`].
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Package(u8);

impl Package {
    /// Models import these from habit.
    const NAMES: [&str; 4] = ["numpy", "pandas", "scipy", "sympy"];

    pub fn named(name: &str) -> Option<Self> {
        (0..).zip(Self::NAMES).find_map(|(index, known)| (known == name).then_some(Package(index)))
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[usize::from(self.0)]
    }
}

impl Role {
    pub fn reads(self) -> bool {
        matches!(self, Role::Read | Role::Call | Role::Update | Role::Delete)
    }

    pub fn binds(self) -> bool {
        matches!(
            self,
            Role::Assign
                | Role::Update
                | Role::Walrus
                | Role::Catch
                | Role::Parameter
                | Role::Import(_)
                | Role::ImportMember
        )
    }

    fn makes_local(self) -> bool {
        self.binds() || matches!(self, Role::Delete | Role::Annotate)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Use {
    /// An index into [`Names::spellings`].
    symbol: u32,
    scope: ScopeId,
    pub role: Role,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ScopeKind {
    Function,
    Generator,
    /// A list, set or dict comprehension, which runs in its parent's frame.
    Inline,
}

/// A scope other than the module.
#[derive(Clone, Copy)]
struct Nested {
    kind: ScopeKind,
    parent: ScopeId,
    depth: usize,
}

#[derive(Default)]
pub(super) struct Names<'a> {
    symbols: BTreeMap<&'a str, u32>,
    spellings: Vec<&'a str>,
    /// In order of evaluation.
    pub uses: Vec<Use>,
    nested: Vec<Nested>,
}

impl<'a> Names<'a> {
    pub fn record(&mut self, name: &'a str, scope: ScopeId, role: Role, span: Span) -> NameId {
        let symbol = self.symbol(name);
        self.uses.push(Use { symbol, scope, role, span });
        (self.uses.len() - 1) as NameId
    }

    fn symbol(&mut self, name: &'a str) -> u32 {
        *self.symbols.entry(name).or_insert_with(|| {
            self.spellings.push(name);
            (self.spellings.len() - 1) as u32
        })
    }

    /// Adds a scope inside `parent`, and says how many scopes deep it is.
    pub fn open_scope(&mut self, kind: ScopeKind, parent: ScopeId) -> (ScopeId, usize) {
        let depth = self.nested(parent).map_or(0, |scope| scope.depth) + 1;
        self.nested.push(Nested { kind, parent, depth });
        (self.nested.len() as ScopeId, depth)
    }

    fn nested(&self, scope: ScopeId) -> Option<Nested> {
        self.nested.get((scope as usize).checked_sub(1)?).copied()
    }

    /// The function or module that `scope` is, or that its comprehension is in.
    fn statement_scope(&self, mut scope: ScopeId) -> ScopeId {
        while let Some(Nested { kind: ScopeKind::Generator | ScopeKind::Inline, parent, .. }) =
            self.nested(scope)
        {
            scope = parent;
        }
        scope
    }
}

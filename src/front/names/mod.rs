//! Every occurrence of a name, recorded during lowering and resolved afterwards by Python's scope rules.

mod history;
mod predefined;
mod resolve;

use std::borrow::Cow;
use std::collections::BTreeMap;

pub(super) use history::{History, Resolved};
#[cfg(test)]
pub(crate) use predefined::WITHHELD;
pub(super) use predefined::{
    TYPING_NAMES, is_plausible_input, is_type_name, math_member, math_names, predefined, predefined_names,
};

use crate::lang::ModuleId;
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
    /// `from module import x`, where the library has both.
    ImportMember,
}

/// Where an imported name comes from, when it is not simply a member of a module.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Module(ModuleId),
    /// `typing` in `script`, which only annotations can use.
    Typing,
    /// Something that a program may import, and never use. This is its number in the gate's list.
    Missing(u32),
    /// The gate has refused the import already.
    Refused,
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

impl Use {
    pub fn is_nested(&self) -> bool {
        self.scope != MODULE
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ScopeKind {
    Function,
    Generator,
    /// A comprehension that runs in its parent's frame.
    Inline,
    /// A class's body, whose variables the scopes inside it cannot see.
    Class,
    /// The type parameters of a definition. It runs in its parent's frame, and sees a class's variables.
    TypeParameters,
}

impl ScopeKind {
    fn has_frame(self) -> bool {
        !matches!(self, ScopeKind::Inline | ScopeKind::TypeParameters)
    }
}

/// A scope other than the module.
#[derive(Clone, Copy)]
pub(super) struct Nested<'a> {
    pub kind: ScopeKind,
    parent: ScopeId,
    depth: usize,
    /// The name of the innermost class that it is, or is in.
    pub class: Option<&'a str>,
    pub first_parameter: Option<&'a str>,
    pub yields: bool,
}

#[derive(Default)]
pub(super) struct Names<'a> {
    symbols: BTreeMap<Cow<'a, str>, u32>,
    spellings: Vec<Cow<'a, str>>,
    /// In order of evaluation.
    pub uses: Vec<Use>,
    nested: Vec<Nested<'a>>,
    is_library: bool,
}

impl<'a> Names<'a> {
    pub fn new(is_library: bool) -> Self {
        Names { is_library, ..Names::default() }
    }

    pub fn record(&mut self, name: &'a str, scope: ScopeId, role: Role, span: Span) -> NameId {
        let symbol = self.symbol(self.mangle(name, scope));
        self.uses.push(Use { symbol, scope, role, span });
        (self.uses.len() - 1) as NameId
    }

    /// In class `C`, `__x` means `_C__x`. Anywhere in the library it means `<x>`, which no program can name.
    pub fn mangle<'n>(&self, name: &'n str, scope: ScopeId) -> Cow<'n, str> {
        let Some(private) = name.strip_prefix("__").filter(|_| !name.ends_with("__")) else {
            return name.into();
        };
        match self.nested(scope).and_then(|scope| scope.class).map(|class| class.trim_start_matches('_')) {
            _ if self.is_library => format!("<{private}>").into(),
            None | Some("") => name.into(),
            Some(class) => format!("_{class}{name}").into(),
        }
    }

    fn symbol(&mut self, name: Cow<'a, str>) -> u32 {
        *self.symbols.entry(name).or_insert_with_key(|name| {
            self.spellings.push(name.clone());
            (self.spellings.len() - 1) as u32
        })
    }

    /// For each symbol, whether any scope has a variable of that name.
    pub fn bound_symbols(&self) -> Vec<bool> {
        let mut is_bound = vec![false; self.spellings.len()];
        self.uses
            .iter()
            .for_each(|occurrence| is_bound[occurrence.symbol as usize] |= occurrence.role.makes_local());
        is_bound
    }

    pub fn spelling_unless(&self, name: NameId, is_excluded: &[bool]) -> Option<&str> {
        let symbol = self.uses[name as usize].symbol as usize;
        (!is_excluded[symbol]).then(|| &*self.spellings[symbol])
    }

    /// Adds a scope inside `parent`, and says how many scopes deep it is.
    pub fn open_scope(&mut self, kind: ScopeKind, parent: ScopeId) -> (ScopeId, usize) {
        let (depth, class) = self.nested(parent).map_or((1, None), |scope| (scope.depth + 1, scope.class));
        self.nested.push(Nested { kind, parent, depth, class, first_parameter: None, yields: false });
        (self.nested.len() as ScopeId, depth)
    }

    pub fn nested(&self, scope: ScopeId) -> Option<Nested<'a>> {
        self.nested.get((scope as usize).checked_sub(1)?).copied()
    }

    pub fn update(&mut self, scope: ScopeId, change: impl FnOnce(&mut Nested<'a>)) {
        if let Some(nested) = (scope as usize).checked_sub(1).and_then(|index| self.nested.get_mut(index)) {
            change(nested);
        }
    }

    pub fn kind(&self, scope: ScopeId) -> Option<ScopeKind> {
        self.nested(scope).map(|scope| scope.kind)
    }

    /// The function, class or module that `scope` is, or that its comprehension is in.
    pub fn statement_scope(&self, scope: ScopeId) -> ScopeId {
        self.skip(scope, |kind| matches!(kind, ScopeKind::Generator | ScopeKind::Inline))
    }

    /// The scope in whose frame `scope` runs.
    pub fn frame_scope(&self, scope: ScopeId) -> ScopeId {
        self.skip(scope, |kind| !kind.has_frame())
    }

    fn skip(&self, mut scope: ScopeId, is_skipped: fn(ScopeKind) -> bool) -> ScopeId {
        while let Some(nested) = self.nested(scope).filter(|nested| is_skipped(nested.kind)) {
            scope = nested.parent;
        }
        scope
    }
}

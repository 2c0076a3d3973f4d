//! What the gate, `describe` and the grammars ask of the library's declarations.

use std::sync::OnceLock;

use super::{CORE_MEMBERS, MODULES};
use crate::heap::{Member, Module, Role};
use crate::lang::{MemberId, ModuleId, is_dunder};
use crate::profile::{HAS_PROGRAMS, Profile};

/// A name that a module or a class declares.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Declared {
    pub name: &'static str,
    /// The lowest profile that admits it.
    pub profile: Profile,
    /// Whether it is for calling, unlike `math.pi` or `z.real`.
    pub is_callable: bool,
    pub is_exception: bool,
}

/// What a module has under a name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Presence {
    Present,
    /// CPython has it, and noexec does not.
    Absent,
    Unknown,
}

fn declared(member: &'static Member) -> Declared {
    Declared {
        name: member.name,
        profile: member.profile,
        is_callable: !matches!(member.role, Role::Field | Role::Constant | Role::Setter),
        is_exception: matches!(member.role, Role::Class(class) if class.is_exception()),
    }
}

fn declaration(module: ModuleId) -> Option<&'static Module> {
    MODULES.get(usize::from(module.0)).copied()
}

/// The module of this dotted name. One that begins with `_` is for the compiler and the library's own sources.
pub(crate) fn module(name: &str) -> Option<ModuleId> {
    MODULES.iter().position(|module| module.name == name).map(|index| ModuleId(index as u8))
}

pub(crate) fn module_name(module: ModuleId) -> &'static str {
    declaration(module).map_or("", |module| module.name)
}

/// The names of the modules that a program in `full` can import.
pub(crate) fn public_modules() -> impl Iterator<Item = &'static str> {
    MODULES.iter().map(|module| module.name).filter(|&name| is_dunder(name) || !name.starts_with('_'))
}

/// Whether its natives work only once its source has run.
pub(crate) fn has_source(module: ModuleId) -> bool {
    declaration(module).is_some_and(|module| !module.source.is_empty())
}

/// A module's natives, in the order of its tables.
pub(crate) fn members(module: ModuleId) -> impl Iterator<Item = (MemberId, Declared)> {
    let tables = declaration(module).map_or(&[][..], |module| module.tables);
    tables.iter().zip(0..).flat_map(move |(rows, table)| {
        rows.iter()
            .zip(0..=u8::MAX)
            .map(move |(member, row)| (MemberId { module, table, row }, declared(member)))
    })
}

pub(crate) fn member(module: ModuleId, name: &str) -> Option<(MemberId, Declared)> {
    members(module).find(|(_, member)| member.name == name)
}

/// Every name that a module gives a program: its natives, and what its source exports.
pub(crate) fn exports(module: ModuleId) -> impl Iterator<Item = &'static str> {
    let of_source = declaration(module).map_or("", |module| module.exports).split_whitespace();
    let natives = declaration(module)
        .into_iter()
        .flat_map(Module::members)
        .filter(|member| !matches!(member.role, Role::Setter));
    natives.map(|member| member.name).chain(of_source)
}

/// The names that CPython's module has and this one lacks.
pub(crate) fn absent(module: ModuleId) -> impl Iterator<Item = &'static str> {
    declaration(module).map_or("", |module| module.absent).split_whitespace()
}

pub(crate) fn presence(module: ModuleId, name: &str) -> Presence {
    if exports(module).any(|export| export == name) {
        Presence::Present
    } else if declaration(module).is_some_and(|module| module.lacks(name)) {
        Presence::Absent
    } else {
        Presence::Unknown
    }
}

/// The builtins of every profile, sorted by name.
pub(crate) fn builtins() -> &'static [(MemberId, Declared)] {
    static SORTED: OnceLock<Vec<(MemberId, Declared)>> = OnceLock::new();
    if !HAS_PROGRAMS {
        return &[];
    }
    SORTED.get_or_init(|| {
        let mut all: Vec<_> = module("_builtins").into_iter().flat_map(members).collect();
        all.sort_unstable_by_key(|(_, builtin)| builtin.name);
        all
    })
}

pub(crate) fn builtin(name: &str) -> Option<(MemberId, Declared)> {
    builtins().binary_search_by_key(&name, |(_, builtin)| builtin.name).ok().map(|index| builtins()[index])
}

/// The methods and fields that `calc` or `script` can name, sorted. `full` can name any attribute.
pub(crate) fn attributes() -> &'static [Declared] {
    static SORTED: OnceLock<Vec<Declared>> = OnceLock::new();
    if !HAS_PROGRAMS {
        return &[];
    }
    SORTED.get_or_init(|| {
        let core = CORE_MEMBERS.iter().flat_map(|(_, tables)| tables.iter());
        let builtins = MODULES.iter().take(1).flat_map(|builtins| builtins.members());
        let classes = builtins
            .filter_map(|member| if let Role::Class(class) = member.role { Some(class) } else { None });
        let others = super::NAMELESS_CLASSES.iter().copied().chain(classes);
        let all = core.chain(others.flat_map(|class| class.tables)).copied().flatten().map(declared);
        let mut all: Vec<_> = all.filter(|row| row.profile < Profile::Full && !is_dunder(row.name)).collect();
        all.sort_unstable_by_key(|row| (row.name, row.profile));
        all.dedup_by_key(|row| row.name);
        all
    })
}

pub(crate) fn attribute(name: &str) -> Option<Declared> {
    attributes().binary_search_by_key(&name, |row| row.name).ok().map(|index| attributes()[index])
}

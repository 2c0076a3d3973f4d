//! How compiled code refers to the library, whose registry gives these numbers their meaning.

/// A module's place in the registry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ModuleId(pub u8);

/// A row in one of a module's tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MemberId {
    pub module: ModuleId,
    pub table: u8,
    pub row: u8,
}

/// What a global name means while neither the program nor an input has bound it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Predefined {
    Member(MemberId),
    /// A module that needs no import.
    Module(ModuleId),
    /// What a module has under the global's own name, once it is imported.
    Export(ModuleId),
    /// A name that CPython predefines and this profile does not. Reading it is a refusal, not a `NameError`.
    Withheld,
}

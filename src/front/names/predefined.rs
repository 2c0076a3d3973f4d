//! What names mean before a program binds them.

use crate::lang::{MemberId, Predefined};
use crate::library::{self, Declared};
use crate::profile::Profile;

/// The builtins of CPython 3.13 that `script` lacks, sorted.
#[rustfmt::skip]
pub(crate) const WITHHELD: &[&str] = &[
    "BaseExceptionGroup", "BlockingIOError", "BrokenPipeError", "BufferError", "BytesWarning",
    "ChildProcessError", "ConnectionAbortedError", "ConnectionError", "ConnectionRefusedError",
    "ConnectionResetError", "DeprecationWarning", "EOFError", "Ellipsis", "EncodingWarning",
    "EnvironmentError", "ExceptionGroup", "FileExistsError", "FileNotFoundError", "FutureWarning",
    "GeneratorExit", "IOError", "ImportWarning", "IndentationError", "InterruptedError",
    "IsADirectoryError", "ModuleNotFoundError", "NotADirectoryError", "NotImplemented", "OSError",
    "PendingDeprecationWarning", "PermissionError", "ProcessLookupError", "PythonFinalizationError",
    "ReferenceError", "ResourceWarning", "RuntimeWarning", "StopAsyncIteration", "SyntaxError",
    "SyntaxWarning", "SystemError", "TabError", "TimeoutError", "UnicodeTranslateError", "UnicodeWarning",
    "UserWarning", "Warning", "_IncompleteInputError", "aiter", "anext", "ascii", "breakpoint", "bytearray",
    "bytes", "callable", "classmethod", "compile", "copyright", "credits", "delattr", "dir", "eval", "exec",
    "exit", "getattr", "globals", "hasattr", "hash", "help", "id", "input", "issubclass", "license",
    "locals", "memoryview", "object", "open", "property", "quit", "setattr", "staticmethod", "super",
    "vars",
];

/// `typing.__all__` in CPython 3.13.
#[rustfmt::skip]
pub(in crate::front) const TYPING_NAMES: &[&str] = &[
    "AbstractSet", "Annotated", "Any", "AnyStr", "AsyncContextManager", "AsyncGenerator", "AsyncIterable",
    "AsyncIterator", "Awaitable", "BinaryIO", "ByteString", "Callable", "ChainMap", "ClassVar",
    "Collection", "Concatenate", "Container", "ContextManager", "Coroutine", "Counter", "DefaultDict",
    "Deque", "Dict", "Final", "ForwardRef", "FrozenSet", "Generator", "Generic", "Hashable", "IO",
    "ItemsView", "Iterable", "Iterator", "KeysView", "List", "Literal", "LiteralString", "Mapping",
    "MappingView", "Match", "MutableMapping", "MutableSequence", "MutableSet", "NamedTuple", "Never",
    "NewType", "NoDefault", "NoReturn", "NotRequired", "Optional", "OrderedDict", "ParamSpec",
    "ParamSpecArgs", "ParamSpecKwargs", "Pattern", "Protocol", "ReadOnly", "Required", "Reversible", "Self",
    "Sequence", "Set", "Sized", "SupportsAbs", "SupportsBytes", "SupportsComplex", "SupportsFloat",
    "SupportsIndex", "SupportsInt", "SupportsRound", "TYPE_CHECKING", "Text", "TextIO", "Tuple", "Type",
    "TypeAlias", "TypeAliasType", "TypeGuard", "TypeIs", "TypeVar", "TypeVarTuple", "TypedDict", "Union",
    "Unpack", "ValuesView", "assert_never", "assert_type", "cast", "clear_overloads", "dataclass_transform",
    "final", "get_args", "get_origin", "get_overloads", "get_protocol_members", "get_type_hints",
    "is_protocol", "is_typeddict", "no_type_check", "no_type_check_decorator", "overload", "override",
    "reveal_type", "runtime_checkable",
];

pub(in crate::front) fn predefined(name: &str, profile: Profile) -> Option<Predefined> {
    match library::builtin(name) {
        Some((member, builtin)) if builtin.profile <= profile => Some(Predefined::Member(member)),
        Some(_) => Some(Predefined::Withheld),
        None if WITHHELD.binary_search(&name).is_ok() => Some(Predefined::Withheld),
        None if name == "math" && profile > Profile::Strict => library::module(name).map(Predefined::Module),
        None if profile == Profile::Calc => math_member(name).map(|(member, _)| Predefined::Member(member)),
        None => None,
    }
}

/// Every name that the profile gives a value.
pub(in crate::front) fn predefined_names(profile: Profile) -> impl Iterator<Item = &'static str> {
    let builtins = library::builtins().iter().map(|(_, builtin)| builtin.name);
    let all = builtins.chain(["math"]).chain(math_names());
    all.filter(move |name| !matches!(predefined(name, profile), None | Some(Predefined::Withheld)))
}

pub(in crate::front) fn math_member(name: &str) -> Option<(MemberId, Declared)> {
    library::member(library::module("math")?, name)
}

pub(in crate::front) fn math_names() -> impl Iterator<Item = &'static str> {
    library::module("math").into_iter().flat_map(library::exports)
}

/// Whether a withheld name is also an everyday word, which a host may well supply as an input.
pub(in crate::front) fn is_plausible_input(name: &str) -> bool {
    matches!(
        name,
        "bytes"
            | "copyright"
            | "credits"
            | "dir"
            | "hash"
            | "help"
            | "id"
            | "input"
            | "license"
            | "object"
            | "property"
    )
}

/// Whether a withheld name is one that people write as a type.
pub(in crate::front) fn is_type_name(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
        || matches!(name, "bytearray" | "bytes" | "callable" | "memoryview" | "object")
}

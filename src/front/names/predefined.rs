//! What names mean before a program binds them.

use crate::lang::{Builtin, Exception, MathMember, Predefined, Type};
use crate::profile::Profile;

/// The builtins of CPython 3.13 that no profile has, sorted.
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
    let (meaning, lowest) = if let Some(function) = Builtin::named(name) {
        (Predefined::Function(function), Some(function.profile()))
    } else if let Some(class) = Type::named(name).filter(|class| class.profile().is_some()) {
        (Predefined::Type(class), class.profile())
    } else if let Some(class) = Exception::named(name) {
        (Predefined::Exception(class), Some(Profile::Script))
    } else if WITHHELD.binary_search(&name).is_ok() {
        (Predefined::Withheld, None)
    } else {
        return match profile {
            Profile::Strict => None,
            _ if name == "math" => Some(Predefined::MathModule),
            Profile::Calc => MathMember::named(name).map(Predefined::Math),
            Profile::Script => None,
        };
    };
    Some(if lowest.is_some_and(|lowest| lowest <= profile) { meaning } else { Predefined::Withheld })
}

/// Every name that the profile gives a value.
pub(in crate::front) fn predefined_names(profile: Profile) -> impl Iterator<Item = &'static str> {
    let functions = Builtin::ALL.iter().map(|function| function.name());
    let classes =
        Type::ALL.iter().map(|class| class.name()).chain(Exception::ALL.iter().map(|class| class.name()));
    let all = functions.chain(classes).chain(["math"]).chain(MathMember::all().map(MathMember::name));
    all.filter(move |name| !matches!(predefined(name, profile), None | Some(Predefined::Withheld)))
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
